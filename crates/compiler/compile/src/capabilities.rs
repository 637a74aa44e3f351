//! Which architectures and PTX versions a tool has. Only the tool itself knows, so it is asked.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use ptxkit_target::{Arch, DEVICE_TRIPLE, IsaVersion, Variant};
use ptxkit_toolchain::Clang;

use crate::invocation::answer_of;
use crate::key::key_of;
use crate::{Environment, Error, write_output};

/// `-arch=all` starts here, as the device math library does.
const OLDEST_OF_ALL: Arch = Arch::of_board(5, 0);

#[derive(Debug)]
pub struct Capabilities {
    /// The tool's name, for messages.
    tool: String,
    pub(crate) architectures: BTreeSet<Arch>,
    pub(crate) isa_versions: BTreeSet<IsaVersion>,
    /// Unlike PTX, machine code runs only within its own major version.
    makes_machine_code: bool,
}

impl Capabilities {
    /// `tool` is the name or path of a clang, a GCC or a ptxas. Plain `clang` is the one that ptxkit uses.
    pub fn of_tool(tool: &str) -> Result<Self, Error> {
        if tool == "clang" {
            return Self::of_clang(Clang::find()?.command());
        }
        let version = answer_of(Command::new(tool).arg("--version"))?;
        if version.contains("clang version") {
            Self::of_clang(Command::new(tool))
        } else if version.contains("ptxas") {
            let help = answer_of(Command::new(tool).arg("--help"))?;
            let entry = help.split("\n--").find(|entry| entry.starts_with("gpu-name")).unwrap_or_default();
            Ok(Self { makes_machine_code: true, ..Self::named_in(entry, tool)? })
        } else if version.contains("Free Software Foundation") {
            Self::of_gcc(tool)
        } else {
            Err(Error::Usage(format!("`{tool}` is not clang, gcc or ptxas")))
        }
    }

    pub(crate) fn of_our_clang(environment: &Environment) -> Result<Self, Error> {
        remembered("targets", environment, list_of_clang, Self::in_clangs_list)
    }

    fn of_clang(clang: Command) -> Result<Self, Error> {
        Self::in_clangs_list(&list_of_clang(clang)?)
    }

    fn in_clangs_list(list: &str) -> Result<Self, Error> {
        let mut capabilities = Self::named_in(list, "clang")?;
        // The list is the back end's. The front end refuses these.
        capabilities.architectures.retain(|arch| arch.variant() != Variant::Family);
        Ok(capabilities)
    }

    /// A host's GCC leaves device code to a second compiler, which is installed beside it.
    fn of_gcc(gcc: &str) -> Result<Self, Error> {
        let ask = |program: &Path, question| answer_of(Command::new(program).arg(question));
        let host = Path::new(gcc);
        let machine = ask(host, "-dumpmachine")?;
        let compilers = if machine.starts_with("nvptx") {
            vec![host.to_owned()]
        } else {
            let name = format!("{machine}-accel-nvptx-none-gcc");
            let versioned = format!("{name}-{}", ask(host, "-dumpversion")?);
            vec![host.with_file_name(versioned), host.with_file_name(name)]
        };
        let flags =
            compilers.iter().find_map(|compiler| ask(compiler, "--completion=-misa=").ok()).ok_or_else(|| {
                Error::Usage(format!("`{gcc}` has no nvptx offload compiler: {} does not run", compilers[0].display()))
            })?;
        Self::named_in(&flags, gcc)
    }

    /// Picks out words such as `sm_80` and `ptx85`.
    pub(crate) fn named_in(answer: &str, tool: &str) -> Result<Self, Error> {
        let words = || answer.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let architectures: BTreeSet<_> = words().filter_map(|word| Arch::parse_board(word).ok()).collect();
        if architectures.is_empty() {
            return Err(Error::Usage(format!("`{tool}` names no NVIDIA architecture")));
        }
        let isa_versions = words().filter_map(|word| word.strip_prefix("ptx")?.parse::<u8>().ok());
        let isa_versions = isa_versions.map(|number| IsaVersion::new(number / 10, number % 10)).collect();
        Ok(Self { tool: tool.to_owned(), architectures, isa_versions, makes_machine_code: false })
    }

    /// The architectures of `-arch=all`, oldest first.
    pub fn all(&self) -> impl Iterator<Item = Arch> {
        self.architectures.iter().copied().filter(|arch| arch.variant() == Variant::Portable && *arch >= OLDEST_OF_ALL)
    }

    /// The architecture that makes the most of `board`.
    pub fn best_for(&self, board: Arch) -> Result<Arch, Error> {
        let usable = self.architectures.iter().filter(|arch| !self.makes_machine_code || arch.major() == board.major());
        board.best_of(usable.copied()).ok_or_else(|| self.lacks(&format!("nothing that runs on {board}")))
    }

    pub(crate) fn lacks(&self, what: &str) -> Error {
        let known: Vec<_> = self.architectures.iter().map(Arch::to_string).collect();
        Error::Usage(format!("`{}` has {what}; it has {}", self.tool, known.join(", ")))
    }
}

/// Asks each clang a question only once, since that takes as long as compiling a small source. An answer in the cache
/// that `read` refuses is asked for again.
pub(crate) fn remembered<T>(
    question: &str,
    environment: &Environment,
    ask: impl FnOnce(Command) -> Result<String, Error>,
    read: fn(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let file = environment.cache.join("clang").join(key_of([question, &environment.clang.identity()]));
    if let Ok(known) = std::fs::read_to_string(&file).map_err(Error::Io).and_then(|text| read(&text)) {
        return Ok(known);
    }
    let answer = ask(environment.clang.command())?;
    let remember =
        || fs_err::create_dir_all(file.with_file_name("")).and_then(|()| write_output(&file, answer.as_bytes(), 0o666));
    remember().unwrap_or_else(|reason| log::warn!("the next build will ask clang again: {reason}"));
    read(&answer)
}

fn list_of_clang(mut clang: Command) -> Result<String, Error> {
    clang.args([&format!("--target={DEVICE_TRIPLE}"), "-march=sm_50", "--cuda-path=/dev/null"]);
    answer_of(clang.args(["-Xclang", "-target-feature", "-Xclang", "+help", "-S", "-x", "c", "/dev/null", "-o", "-"]))
}
