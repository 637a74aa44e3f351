//! The flags for the preprocessor and the compiler.

use super::{Dialect, Parser};
use crate::Error;
use crate::action::in_working_folder;
use crate::options::flags::{Meaning, find, unsupported};
use crate::options::table::FLAGS;
use crate::options::tools::is_only_for_gcc;
use crate::options::{Goal, Mode, lists};

/// The kinds of warning that nvcc's `-Werror` takes, each with clang's flag. clang gives no warning of the others.
const WARNING_KINDS: [(&str, Option<&str>); 8] = [
    ("all-warnings", Some("-Werror")),
    ("conversion", Some("-Werror=conversion")),
    ("deprecated-declarations", Some("-Werror=deprecated-declarations")),
    ("reorder", Some("-Werror=reorder")),
    ("cross-execution-space-call", None),
    ("default-stream-launch", None),
    ("ext-lambda-captures-this", None),
    ("missing-launch-bounds", None),
];

/// nvcc's host compiler preprocesses for both sides, so what these flags tell it reaches both.
const FOR_BOTH_SIDES: [&str; 7] = ["-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"];

pub(in crate::options) fn are_warning_kinds(list: &str) -> bool {
    list.split(',').all(|kind| WARNING_KINDS.iter().any(|(name, _)| *name == kind))
}

impl Parser {
    pub(in crate::options) fn define(&mut self, list: &str) -> Result<(), Error> {
        let definitions = if self.dialect == Dialect::Nvcc { lists::definitions(list) } else { vec![list.to_owned()] };
        if definitions.iter().any(|it| it.split('=').next() == Some("HIP_API_PER_THREAD_DEFAULT_STREAM")) {
            self.set_default_stream("per-thread")?;
        }
        self.pass_each("-D", definitions)
    }

    pub(in crate::options) fn undefine(&mut self, list: &str) -> Result<(), Error> {
        self.pass_each("-U", lists::items(list))
    }

    pub(in crate::options) fn include(&mut self, list: &str) -> Result<(), Error> {
        self.pass_each("-include", lists::paths(list))
    }

    /// `flag` is clang's name for a kind of search path.
    pub(in crate::options) fn search(&mut self, flag: &str, list: &str) -> Result<(), Error> {
        self.pass_each(flag, lists::paths(list))
    }

    fn pass_each(&mut self, flag: &str, values: Vec<String>) -> Result<(), Error> {
        for value in values {
            self.options.search_dirs.extend((!["-D", "-U", "-include"].contains(&flag)).then(|| (&value).into()));
            self.options.library_dirs.extend((flag == "-L").then(|| (&value).into()));
            self.options.common_flags.extend([flag.to_owned(), value]);
        }
        Ok(())
    }

    pub(in crate::options) fn ask_for_rules(&mut self, flags: &[&str]) -> Result<(), Error> {
        if self.options.mode == Mode::Run {
            return Err(Error::Usage(format!("`{}` is for `ptxkit cc`; `run` tracks headers itself", self.name)));
        }
        self.options.dependencies.flags.extend(flags.iter().map(|&flag| flag.into()));
        if self.options.dependencies.are_the_output() {
            self.options.stop_at(Goal::Preprocessed);
        }
        Ok(())
    }

    pub(in crate::options) fn write_rules_to(&mut self, file: &str) -> Result<(), Error> {
        self.options.dependencies.file = Some(file.into());
        self.ask_for_rules(&[])
    }

    pub(in crate::options) fn set_default_stream(&mut self, stream: &str) -> Result<(), Error> {
        match stream {
            "per-thread" => self.options.common_flags.push("-DCUDA_API_PER_THREAD_DEFAULT_STREAM".into()),
            "legacy" | "null" => {}
            _ => return Err(self.takes("legacy or per-thread", stream)),
        }
        Ok(())
    }

    /// Build systems pass 0 for no limit. No board gives a thread more than 255 registers.
    pub(in crate::options) fn limit_registers(&mut self, count: &str) -> Result<(), Error> {
        let registers = count.parse().map_err(|_| self.takes("a number of registers", count))?;
        self.options.max_registers = Some(registers).filter(|registers| (1..=255).contains(registers));
        Ok(())
    }

    pub(in crate::options) fn debug_device(&mut self, _: &str) -> Result<(), Error> {
        self.debugs_device = true;
        self.define("__CUDACC_DEBUG__")
    }

    pub(in crate::options) fn optimise_device(&mut self, setting: &str) -> Result<(), Error> {
        self.optimises_device = true;
        if setting == "on" { Ok(()) } else { Err(self.takes("on", setting)) }
    }

    pub(in crate::options) fn report_inlining(&mut self, kind: &str) -> Result<(), Error> {
        self.options.device_flags.push("-Rpass=inline".into());
        if kind == "inline" { Ok(()) } else { Err(self.takes("inline", kind)) }
    }

    /// A kind that nvcc does not have is one of clang's warnings.
    pub(in crate::options) fn make_errors(&mut self, kinds: &str) -> Result<(), Error> {
        let flag_for = |kind: &str| match WARNING_KINDS.iter().find(|(name, _)| *name == kind) {
            Some((_, flag)) => flag.map(String::from),
            None if kind.is_empty() => Some("-Werror".to_owned()),
            None => Some(format!("-Werror={kind}")),
        };
        self.options.common_flags.extend(kinds.split(',').filter_map(flag_for));
        Ok(())
    }

    pub(in crate::options) fn add_host_flags(&mut self, list: &str) -> Result<(), Error> {
        self.host_words.extend(lists::words(list));
        while let Some(flag) = self.host_words.pop_front() {
            if let Some(start) = FOR_BOTH_SIDES.into_iter().find(|start| flag.starts_with(start)) {
                let Some(value) =
                    (flag != start).then(|| flag[start.len()..].to_owned()).or_else(|| self.host_words.pop_front())
                else {
                    // Its value is in the next -Xcompiler.
                    self.host_words.push_back(flag);
                    break;
                };
                self.pass_each(start, vec![value])?;
            } else if ["-m32", "-mx32", "-target", "--target="].iter().any(|start| flag.starts_with(start)) {
                return Err(Error::Usage(format!("`{flag}` concerns the device too; give it without -Xcompiler")));
            } else if let Some(found) = find(FLAGS, &flag).filter(|found| {
                let is_shared = ["-fopenmp", "-fno-openmp", "-stdlib", "--stdlib"].contains(&found.name)
                    || flag.starts_with("-std=");
                is_shared || matches!(found.flag.meaning, Meaning::Refused(_))
            }) {
                self.take(found, &flag)?;
            } else if is_only_for_gcc(&flag) {
                self.options.gcc_flags.push(flag);
            } else {
                self.options.host_flags.push(flag);
            }
        }
        Ok(())
    }

    pub(super) fn finish_compiler(&mut self) -> Result<(), Error> {
        if let Some(flag) = self.host_words.front() {
            return Err(crate::options::missing_value(flag));
        }
        let options = &mut self.options;
        if self.debugs_device && !self.optimises_device {
            options.device_flags.insert(0, "-O0".into());
        }
        let Some(folder) = &options.output_dir else { return Ok(()) };
        if !options.dependencies.are_the_output() {
            options.output =
                options.output.take().map(|file| if file.as_os_str() == "-" { file } else { folder.join(file) });
        } else if !options.dependencies.name_a_target() {
            // Here the folder is that of the object that the rule is for.
            let [source] = options.sources().collect::<Vec<_>>()[..] else {
                return Err(unsupported(
                    "writing rules for several sources' objects in another folder",
                    "-M and -odir",
                ));
            };
            let object = folder.join(in_working_folder(&source.path, "o"));
            options.dependencies.flags.extend(["-MQ".to_owned(), object.display().to_string()]);
        }
        Ok(())
    }
}
