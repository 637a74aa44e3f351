//! Commands that can be both printed and run.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::process::{Command, Stdio};

use crate::Error;

pub(crate) struct Invocation {
    variables: Vec<(OsString, OsString)>,
    /// The program and its arguments.
    words: Vec<OsString>,
}

impl From<Command> for Invocation {
    fn from(command: Command) -> Self {
        let variables = command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_owned);
        Self { variables: variables.collect(), words: words.collect() }
    }
}

impl Invocation {
    pub fn push(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// `task` says what the command does, as in "linking".
    pub fn run(&self, task: &str) -> Result<(), Error> {
        log::info!("{task}");
        log::debug!("{self}");
        let mut command = Command::new(&self.words[0]);
        // Under `run`, stdin is for the program.
        command.args(&self.words[1..]).envs(self.variables.clone()).stdin(Stdio::null());
        match command.status().map_err(|cause| not_started(&command, cause))? {
            status if status.success() => Ok(()),
            status => Err(Error::Failed { task: task.to_owned(), status }),
        }
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables = self.variables.iter().map(|(name, value)| format!("{}={}", name.display(), quoted(value)));
        f.write_str(&variables.chain(self.words.iter().map(quoted)).collect::<Vec<_>>().join(" "))
    }
}

/// Puts a question to a tool, and returns what it prints on both streams.
pub(crate) fn answer_of(command: &mut Command) -> Result<String, Error> {
    let output = command.env("LC_ALL", "C").output().map_err(|cause| not_started(command, cause))?;
    let answer = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    match output.status.success() {
        true => Ok(answer),
        false => Err(Error::NoAnswer { program: command.get_program().into(), status: output.status, said: answer }),
    }
}

pub(crate) fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).unwrap_or_default().into_owned()
}

fn not_started(command: &Command, cause: std::io::Error) -> Error {
    Error::Start { program: command.get_program().display().to_string(), cause }
}
