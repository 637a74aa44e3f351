//! Takes the command line apart, a flag at a time. The modules hold what the rows of the table do.

mod compiler;
mod linker;
mod openmp;
mod targets;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

pub(super) use self::compiler::are_warning_kinds;
use super::architectures::ArchRequest;
use super::flags::{Form, Found, Meaning, Passes, find, unsupported};
use super::table::FLAGS;
use super::tools::{Tool, is_only_for_gcc};
use super::{Archiver, Input, Language, Mode, Options, Source, is_linkable, language_of, lists, missing_value};
use crate::Error;

/// Whose command line it is, where nvcc and clang would read it differently.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    #[default]
    Nvcc,
    Clang,
}

pub(super) fn parse(arguments: &[String], mode: Mode, dialect: Dialect) -> Result<Options, Error> {
    let options = Options { mode, ..Options::default() };
    let mut parser = Parser { options, dialect, rest: arguments.iter().cloned().collect(), ..Parser::default() };
    let mut unknown_flag = None;
    while let Some(argument) = parser.rest.pop_front() {
        let after_unknown_flag = unknown_flag.take();
        if !argument.starts_with('-') {
            parser.note_file(argument, after_unknown_flag);
        } else if let Some(found) = find(FLAGS, &argument) {
            parser.take(found, &argument)?;
        } else if is_only_for_gcc(&argument) {
            parser.options.gcc_flags.push(argument);
        } else {
            unknown_flag = could_take_a_value(&argument).then(|| argument.clone());
            parser.options.common_flags.push(argument);
        }
    }
    parser.finish_files()?;
    parser.finish_tools()?;
    parser.finish_compiler()?;
    parser.finish_openmp()?;
    parser.finish_linker();
    parser.finish_architectures()?;
    Ok(parser.options)
}

/// The fields after `options` hold what can be settled only at the end.
#[derive(Default)]
pub(super) struct Parser {
    rest: VecDeque<String>,
    dialect: Dialect,
    /// The flag that is being taken, as the user spelled it.
    name: String,
    options: Options,
    files: Vec<File>,
    /// `-x`, and how many files came before it.
    forced_language: Option<(Forced, usize)>,
    /// `--hipcc`
    is_hipcc: bool,
    /// `-code`
    code: Vec<ArchRequest>,
    tool_options: BTreeMap<Tool, VecDeque<String>>,
    /// A flag of `-Xcompiler` that waits for its value.
    host_words: VecDeque<String>,
    archiver: Archiver,
    /// `-G`
    debugs_device: bool,
    /// `-dopt`
    optimises_device: bool,
    /// `-lcudart`
    names_runtime: bool,
    /// The flags that mean something only with `-fopenmp`.
    for_openmp: Vec<String>,
    /// Those of them that say how device code is packed.
    packaging: Vec<String>,
}

/// What `-x` says of a source.
#[derive(Clone, Copy)]
struct Forced {
    language: Language,
    is_hip: bool,
}

/// An argument that is no flag.
struct File {
    /// Its place among the inputs.
    index: usize,
    name: String,
    forced_language: Option<Forced>,
    /// The argument before it, if that is a flag that no table has.
    unknown_flag: Option<String>,
}

impl Parser {
    fn take(&mut self, found: Found<'_>, argument: &str) -> Result<(), Error> {
        let Found { flag, name, value } = found;
        let value = match (flag.form, value) {
            (Form::Switch, _) => None,
            (_, Some(value)) => Some(value.to_owned()),
            (Form::Optional(is_value), None) if !self.rest.front().is_some_and(|next| is_value(next)) => {
                Some(String::new())
            }
            (_, None) => Some(self.next_value(name)?),
        };
        let (joined, text) = (value.as_deref().unwrap_or_default(), value.as_deref().unwrap_or(argument));
        let options = &mut self.options;
        match flag.meaning {
            Meaning::NoEffect => {}
            Meaning::Only(values, _) if values.contains(&text) => {}
            Meaning::Refused(feature) if value.is_none() => return Err(unsupported(feature, argument)),
            Meaning::Refused(feature) | Meaning::Only(_, feature) => {
                return Err(unsupported(feature, &format!("{name}={text}")));
            }
            Meaning::StopsAt(goal) => _ = options.stop_at(goal),
            Meaning::Clang(Passes::Both, start) => options.common_flags.push([start, joined].concat()),
            Meaning::Clang(Passes::Host, start) => options.host_flags.push([start, joined].concat()),
            Meaning::Clang(Passes::Device, start) => options.device_flags.push([start, joined].concat()),
            Meaning::PassedOn => options.common_flags.extend([name, text].map(String::from)),
            Meaning::Sets(set) => set(options, text),
            Meaning::Toggles(set) => set(
                options,
                text.parse().map_err(|_| Error::Usage(format!("`{name}` is true or false, not `{text}`")))?,
            ),
            Meaning::Does(act) => {
                self.name = name.to_owned();
                act(self, text)?;
            }
        }
        Ok(())
    }

    fn next_value(&mut self, flag: &str) -> Result<String, Error> {
        self.rest.pop_front().ok_or_else(|| missing_value(flag))
    }

    /// The error for a value that the current flag does not take.
    fn takes(&self, allowed: &str, value: &str) -> Error {
        Error::Usage(format!("`{}` takes {allowed}, not `{value}`", self.name))
    }

    fn note_file(&mut self, name: String, unknown_flag: Option<String>) {
        let forced_language = self.forced_language.map(|(language, _)| language);
        let index = self.options.inputs.len();
        self.options.inputs.push(Input::Linkable(PathBuf::from(&name)));
        self.files.push(File { index, name, forced_language, unknown_flag });
    }

    pub(super) fn force_language(&mut self, name: &str) -> Result<(), Error> {
        let language = match name {
            "cu" | "cuda" | "hip" => Some(Language::Cuda),
            "c" => Some(Language::C),
            "c++" => Some(Language::Cxx),
            "none" => None,
            _ => return Err(self.takes("cu, hip, c, c++ or none", name)),
        };
        self.forced_language = language.map(|language| (Forced { language, is_hip: name == "hip" }, self.files.len()));
        Ok(())
    }

    pub(super) fn act_as_hipcc(&mut self, _: &str) -> Result<(), Error> {
        self.is_hipcc = true;
        Ok(())
    }

    /// Tells each file's kind. As with nvcc, an `-x` that no source follows is for those before it.
    fn finish_files(&mut self) -> Result<(), Error> {
        if let [File { name, forced_language: None, .. }] = &self.files[..]
            && self.options.runs_program
            && !is_linkable(name)
            && language_of(Path::new(name)).is_none()
        {
            // nvcc starts it through a shell, and Meson quotes it for that.
            self.options.built_program = Some(name.trim_matches('"').into());
            return Ok(());
        }
        let is_last = |before: usize| self.files[before..].iter().all(|file| is_linkable(&file.name));
        let trailing = self.forced_language.filter(|(_, before)| is_last(*before)).map(|(language, _)| language);
        for File { index, name, forced_language, unknown_flag } in &self.files {
            let path = PathBuf::from(name);
            let is_ptx = name.ends_with(".ptx") || name.ends_with(".s") && self.options.whole_program;
            let forced = forced_language.or(trailing);
            let by_name =
                language_of(&path).map(|it| if self.is_hipcc && it == Language::Cxx { Language::Cuda } else { it });
            let language = forced.map(|forced| forced.language).or(by_name);
            let says_hip = self.is_hipcc || name.ends_with(".hip") || forced.is_some_and(|forced| forced.is_hip);
            let has_kind = is_linkable(name) || is_ptx || language.is_some();
            if let Some(flag) = unknown_flag
                && (!has_kind || is_absent_value(flag, &path))
            {
                return Err(Error::Usage(format!(
                    "`{flag}` is not a known flag that takes a value, such as `{name}` after it; join a value for \
                     clang to its flag with `=`"
                )));
            }
            self.options.inputs[*index] = match language {
                _ if is_linkable(name) => Input::Linkable(path),
                _ if is_ptx => Input::Ptx(path),
                Some(language) => {
                    Input::Source(Source { path, language, is_hip: says_hip && language == Language::Cuda })
                }
                None => {
                    return Err(Error::Usage(format!(
                        "cannot tell what kind of file `{name}` is: inputs end in .cu, .hip, .c, .cpp, .cc, .cxx, .ptx, \
                         .o, .a or .so, or follow `-x cu`, and a program's own arguments follow `--`"
                    )));
                }
            };
        }
        Ok(())
    }

    pub(super) fn add_tool_options(&mut self, tool: Tool, list: &str) -> Result<(), Error> {
        self.tool_options.entry(tool).or_default().extend(lists::words(list));
        Ok(())
    }

    /// A tool's options are read together, since an option's value may come in the next `-Xptxas`.
    fn finish_tools(&mut self) -> Result<(), Error> {
        for (tool, words) in std::mem::take(&mut self.tool_options) {
            self.rest = words;
            while let Some(option) = self.rest.pop_front() {
                match find(tool.options(), &option) {
                    Some(found) => self.take(found, &option)?,
                    // The commas of a list of diagnostics have split it.
                    None if tool == Tool::Cudafe && !option.starts_with('-') => {}
                    None => {
                        return Err(Error::Usage(format!(
                            "`{}={option}` is for a tool that ptxkit does not run, and leaving it out could change results",
                            tool.flag()
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn add_program_arguments(&mut self, list: &str) -> Result<(), Error> {
        self.options.program_arguments.extend(lists::words(list));
        Ok(())
    }
}

/// In clang's and GCC's families of switches, a value is always joined on.
fn could_take_a_value(flag: &str) -> bool {
    !flag.contains('=') && !["-W", "-f", "-m"].iter().any(|family| flag.starts_with(family))
}

/// Whether a name that could be an input's is more likely the value of the unknown `flag` before it.
fn is_absent_value(flag: &str, path: &Path) -> bool {
    let is_source = language_of(path).is_some();
    !is_source && (flag.starts_with("--") || !is_linkable(&path.to_string_lossy())) && !path.exists()
}
