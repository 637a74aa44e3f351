//! Commands that can be both printed and run.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::Error;
use crate::device_target::DeviceTarget;

/// How clang's report of its own crash starts.
const CRASH_SIGNS: [&str; 3] = ["error in backend", "LLVM ERROR", "PLEASE submit a bug report"];

#[derive(Clone)]
pub(crate) struct Invocation {
    variables: Vec<(OsString, OsString)>,
    /// The program and its arguments.
    words: Vec<OsString>,
    /// Whether its diagnostics are read for a crash before they are shown.
    is_device_compiler: bool,
}

impl From<Command> for Invocation {
    fn from(command: Command) -> Self {
        let variables = command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        let words = [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_owned);
        Self { variables: variables.collect(), words: words.collect(), is_device_compiler: false }
    }
}

impl Invocation {
    pub fn push(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    pub fn without(&self, word: &str) -> Self {
        Self { words: self.words.iter().filter(|&it| it != word).cloned().collect(), ..self.clone() }
    }

    /// Drops the `plain` flags, and those `with_values`, whose value is joined to them or is the next word.
    pub fn without_flags(&self, plain: &[&str], with_values: &[&str]) -> Self {
        let (mut kept, mut words) = (Vec::new(), self.words.iter());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if with_values.contains(&&*text) {
                words.next();
            } else if ["-Xclang", "-mllvm", "-o"].contains(&&*text) {
                kept.extend([word].into_iter().chain(words.next()).cloned());
            } else if !plain.contains(&&*text) && !with_values.iter().any(|flag| text.starts_with(flag)) {
                kept.push(word.clone());
            }
        }
        Self { words: kept, ..self.clone() }
    }

    /// The file that the command compiles, if it does so as CUDA.
    pub fn cuda_source(&self) -> Option<&Path> {
        Some(self.words[self.place_of_cuda_source()?].as_ref())
    }

    pub fn with_cuda_source(&self, source: &Path) -> Self {
        let mut command = self.clone();
        self.place_of_cuda_source().into_iter().for_each(|place| command.words[place] = source.into());
        command
    }

    fn place_of_cuda_source(&self) -> Option<usize> {
        Some(self.words.windows(3).rposition(|words| words[..2] == ["-x", "cuda"])? + 2)
    }

    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    /// Makes clang a compiler for the device alone. The dead-end path keeps it from finding a toolkit.
    pub fn compile_for(&mut self, target: DeviceTarget) -> &mut Self {
        self.push([format!("--target={}", target.triple), format!("-march={}", target.arch)]);
        self.push(["--cuda-path=/dev/null"]).use_isa_of(target)
    }

    pub fn use_isa_of(&mut self, target: DeviceTarget) -> &mut Self {
        self.hold_diagnostics().push([format!("--cuda-feature={}", target.isa_feature())])
    }

    /// Has clang's diagnostics read before they are shown, so that of a crash only the reason is.
    pub fn hold_diagnostics(&mut self) -> &mut Self {
        self.is_device_compiler = true;
        self.push(["-fno-crash-diagnostics"])
    }

    /// Takes from `library` what the source uses, and makes it private.
    pub fn link_bitcode(&mut self, library: &Path) -> &mut Self {
        self.push(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).push([library])
    }

    pub fn embed_fatbin(&mut self, fatbin: &Path) -> &mut Self {
        self.push(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"]).push([fatbin])
    }

    /// `task` says what the command does, as in "linking".
    pub fn run(&self, task: &str) -> Result<(), Error> {
        report(&self.start(task, self.is_device_compiler)?, task)
    }

    /// Runs the command again with more `flags` if it fails with diagnostics that call for them.
    pub fn run_or_retry(&self, task: &str, calls_for_them: fn(&str) -> bool, flags: &[&str]) -> Result<(), Error> {
        let output = self.start(task, self.is_device_compiler)?;
        if !output.status.success() && calls_for_them(&String::from_utf8_lossy(&output.stderr)) {
            return self.clone().push(flags).run(task);
        }
        report(&output, task)
    }

    /// Runs clang, and leaves its diagnostics and its status to [`report`].
    pub fn held(&self, task: &str) -> Result<Output, Error> {
        self.start(task, true)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.variables.iter().map(|(name, value)| (name, value)));
        command
    }

    fn start(&self, task: &str, holds_diagnostics: bool) -> Result<Output, Error> {
        log::info!("{task}");
        log::debug!("{self}");
        let mut command = Command::new(&self.words[0]);
        let has_colours = holds_diagnostics && io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        command.args(has_colours.then_some("-fcolor-diagnostics"));
        // Under `run`, stdin is for the program.
        command.args(&self.words[1..]).envs(self.variables.clone()).stdin(Stdio::null()).stdout(Stdio::inherit());
        command.stderr(if holds_diagnostics { Stdio::piped() } else { Stdio::inherit() });
        command.output().map_err(|cause| not_started(&command, cause))
    }
}

/// Shows the diagnostics that were held back, or of a crash only the reason.
pub(crate) fn report(output: &Output, task: &str) -> Result<(), Error> {
    let (status, task, said) = (output.status, task.to_owned(), String::from_utf8_lossy(&output.stderr));
    if has_crashed(output) {
        return Err(Error::Crashed { task, reason: ptxkit_repair::explain_back_end_failure(&said) });
    }
    // There is nowhere left to report a failure to print.
    let _ = io::stderr().write_all(&output.stderr);
    if status.success() { Ok(()) } else { Err(Error::Failed { task, status }) }
}

pub(crate) fn has_crashed(output: &Output) -> bool {
    !output.status.success() && CRASH_SIGNS.iter().any(|sign| String::from_utf8_lossy(&output.stderr).contains(sign))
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

fn not_started(command: &Command, cause: io::Error) -> Error {
    Error::Start { program: command.get_program().display().to_string(), cause }
}
