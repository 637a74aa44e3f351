//! The file that holds a program.

use std::collections::HashSet;
use std::ffi::CString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem;
use object::elf::{ELFMAG, FileHeader64};
use object::read::elf::{ElfFile64, FileHeader};
use object::{Endianness, Object, ObjectSymbol};
use ptxkit_cuapi::{CompilerOptions, Driver};
use ptxkit_cuda_abi::Module;

const EM_CUDA: u16 = 190;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A linked program, as PTX or as a cubin.
pub struct Image {
    path: PathBuf,
    code: Code,
}

enum Code {
    /// GCC's linker leaves several modules, with NULs between them, for the driver to link.
    Ptx(Vec<CString>),
    Cubin(Vec<u8>),
}

impl Image {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let code = Code::of(bytes).with_context(|| format!("cannot run {}", path.display()))?;
        Ok(Self { path: path.to_owned(), code })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn load(&self, driver: &Driver, compiler: CompilerOptions) -> Result<Module> {
        let start = match &self.code {
            Code::Ptx(modules) if modules.len() > 1 || compiler != CompilerOptions::default() => {
                return Ok(driver.load_linked(modules, compiler)?);
            }
            Code::Ptx(modules) => modules[0].as_ptr().cast(),
            Code::Cubin(_) if driver.is_ours() => bail!(
                "it is a cubin, which holds machine code for a GPU, and the CPU device runs only PTX; compile with \
                 -flto and link with `clang-nvlink-wrapper --lto-emit-asm`, or build with `ptxkit cc`"
            ),
            Code::Cubin(bytes) => bytes.as_ptr().cast(),
        };
        // SAFETY: it is text that ends in a NUL, or a cubin whose headers have been checked, as `malloc` aligned it.
        Ok(unsafe { driver.load_module(start) }?)
    }

    /// Whether some name has `word` in it.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        match &self.code {
            Code::Ptx(modules) => modules.iter().any(|text| memmem::find(text.to_bytes(), word.as_bytes()).is_some()),
            Code::Cubin(bytes) => memmem::find(bytes, word.as_bytes()).is_some(),
        }
    }

    /// The names that start with `prefix`, in link order, since a driver cannot list a module's variables. From PTX
    /// they may include words that name nothing, such as those in comments.
    pub(crate) fn names_starting_with(&self, prefix: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        match &self.code {
            Code::Ptx(modules) => {
                let is_in_name = |letter: &char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$');
                for text in modules.iter().map(|module| module.to_bytes()) {
                    let letters_from = |start: usize| text[start..].iter().map(|&byte| char::from(byte));
                    let name_at = |start| letters_from(start).take_while(is_in_name).collect::<String>();
                    names.extend(memmem::find_iter(text, prefix).map(name_at));
                }
            }
            Code::Cubin(bytes) => {
                let cubin = ElfFile64::<Endianness>::parse(&bytes[..])?;
                let all = cubin.symbols().filter_map(|symbol| symbol.name().ok());
                names.extend(all.filter(|name| name.starts_with(prefix)).map(str::to_owned));
            }
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        Ok(names)
    }
}

impl Code {
    fn of(bytes: Vec<u8>) -> Result<Self> {
        const HOW_TO_BUILD: &str = "`ptxkit cc --target=nvptx64-nvidia-cuda` builds an image";
        if bytes.starts_with(&ELFMAG) {
            let header = FileHeader64::<Endianness>::parse(&bytes[..]).context("it is not a 64-bit cubin")?;
            ensure!(header.e_machine(header.endian()?) == EM_CUDA, "it holds code for the host; {HOW_TO_BUILD}");
            ElfFile64::<Endianness>::parse(&bytes[..]).context("the cubin is damaged")?;
            return Ok(Self::Cubin(bytes));
        }
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let modules = text.split(|&byte| byte == 0).filter(|module| !module.trim_ascii().is_empty());
        let modules: Vec<_> = modules.map(CString::new).collect::<Result<_, _>>()?;
        let first = modules.first().context("it is empty")?.to_bytes();
        let is_ptx = memmem::find(first, b".version").is_some() && !bytes.starts_with(&object::archive::MAGIC);
        ensure!(is_ptx, "it is neither PTX nor a cubin; {HOW_TO_BUILD}");
        Ok(Self::Ptx(modules))
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_cubin_has_its_names_in_its_symbol_table() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.c"), "int table_b = 1, other = 2, table_a = 3;").unwrap();
        assert!(Command::new("cc").args(["-c", "a.c"]).current_dir(&folder).status().unwrap().success());
        let mut bytes = std::fs::read(folder.path().join("a.o")).unwrap();
        bytes[18..20].copy_from_slice(&EM_CUDA.to_le_bytes());
        let image = Image { path: PathBuf::new(), code: Code::of(bytes).unwrap() };
        assert_eq!(image.names_starting_with("table_").unwrap(), ["table_b", "table_a"]);
        assert!(image.mentions("the") && !image.mentions("table_c"));
    }
}
