//! Links relocatable device code, once for each architecture, and writes the C source that registers the result.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::PathBuf;

use ptxkit_link::fatbin::{self, Image, Kind};
use ptxkit_target::Arch;

use crate::relocatable::Unit;
use crate::{Error, device_module};

pub(crate) struct DeviceLink {
    /// The objects of this build, each with the source that names it in messages.
    pub objects: Vec<(PathBuf, PathBuf)>,
    pub given: Vec<Unit>,
    /// The program linked without device code, which shows the archive members that its host code needs.
    pub trial: Option<PathBuf>,
    /// The boards that the result has to run on.
    pub required: Vec<Arch>,
    pub shared_libraries: Vec<PathBuf>,
}

/// One compiled source.
struct Module<'a> {
    unit: &'a Unit,
    images: Vec<Image<'a>>,
    /// Whether it is linked even if no device code asks for it.
    is_root: bool,
}

impl DeviceLink {
    /// Returns the C source.
    pub fn run(&self) -> Result<String, Error> {
        let mut own = Vec::new();
        for (object, source) in &self.objects {
            own.extend(Unit::of_file(object, &source.display().to_string())?);
        }
        let trial = self.trial.as_ref().map(|program| Unit::of_file(program, "the program")).transpose()?;
        let in_program: Option<HashSet<_>> = trial.map(|unit| unit.unwrap_or_default().fatbins.into_iter().collect());

        let (mut modules, mut seen) = (Vec::new(), HashSet::new());
        for unit in own.iter().chain(&self.given) {
            for fatbin in &unit.fatbins {
                // The same object may be in two archives.
                if !seen.insert((fatbin, &unit.hooks)) && unit.archive.is_some() {
                    continue;
                }
                let damaged = |error: fatbin::Error| problem_in(unit, error.to_string());
                let images = fatbin::read(fatbin).map_err(damaged)?;
                // With no program to look at, any member that host code could use may end up in it.
                let is_used = in_program.as_ref().map_or(unit.has_host_symbols, |used| used.contains(fatbin));
                modules.push(Module { unit, images, is_root: unit.archive.is_none() || is_used });
            }
        }
        let architectures = self.architectures(&modules)?;
        let images = architectures.into_iter().map(|arch| self.link(&modules, arch)).collect::<Result<Vec<_>, _>>()?;
        Ok(registration(&modules, &images))
    }

    /// Each architecture that a root was compiled for and every other root can serve.
    fn architectures(&self, modules: &[Module]) -> Result<BTreeSet<Arch>, Error> {
        let roots = || modules.iter().filter(|module| module.is_root);
        let obstacle = |arch| roots().find(|module| module.ptx_for(arch).is_none()).map(|module| module.lacks(arch));
        let compiled: BTreeSet<_> = roots().flat_map(|module| &module.images).map(|image| image.arch).collect();
        let linkable: BTreeSet<_> = compiled.iter().copied().filter(|&arch| obstacle(arch).is_none()).collect();
        let unserved = self.required.iter().filter(|&&board| !linkable.iter().any(|arch| arch.runs_on(board)));
        let mut failures = unserved.chain(compiled.last().filter(|_| linkable.is_empty()));
        failures.find_map(|&arch| obstacle(arch)).map_or(Ok(linkable), Err)
    }

    fn link(&self, modules: &[Module], arch: Arch) -> Result<Image<'static>, Error> {
        let mut files = Vec::new();
        let mut archives: Vec<(&str, ar::Builder<Vec<u8>>)> = Vec::new();
        let mut notes = BTreeSet::new();
        for module in modules {
            let Some(ptx) = module.ptx_for(arch).map(|image| &*image.data) else {
                notes.insert(module.lacks(arch).to_string());
                continue;
            };
            let Some(name) = module.unit.archive.as_deref().filter(|_| !module.is_root) else {
                files.push((module.unit.full_name(), ptx.to_vec()));
                continue;
            };
            if archives.last().is_none_or(|(last, _)| *last != name) {
                archives.push((name, ar::Builder::new(Vec::new())));
            }
            if let Some((_, archive)) = archives.last_mut() {
                archive.append(&ar::Header::new(module.unit.name.clone().into(), ptx.len() as u64), ptx)?;
            }
        }
        for (name, archive) in archives {
            files.push((name.to_owned(), archive.into_inner()?));
        }
        let inputs: Vec<_> = files.iter().map(|(name, bytes)| ptxkit_link::Input { name, bytes }).collect();
        let text = ptxkit_link::link(&inputs, &ptxkit_link::Options::default()).map_err(|error| {
            let with_device_code = |library: &&PathBuf| matches!(Unit::of_file(library, ""), Ok(Some(_)));
            notes.extend(self.shared_libraries.iter().filter(with_device_code).map(|library| {
                format!("the device code of {} is its own, as in any shared library", library.display())
            }));
            let notes = notes.iter().filter(|_| matches!(error, ptxkit_link::Error::Undefined(_)));
            Error::DeviceLink { arch, problem: notes.fold(error.to_string(), |text, note| text + "\nnote: " + note) }
        })?;
        device_module::image_of(&text, true).map_err(|problem| Error::DeviceLink { arch, problem })
    }
}

impl Module<'_> {
    /// Code that is tied to some boards goes only into a module that is tied likewise.
    fn ptx_for(&self, target: Arch) -> Option<&Image<'_>> {
        let fits = |arch: Arch| arch.runs_on(target) && arch.variant() <= target.variant();
        self.images.iter().filter(|image| image.kind == Kind::Ptx && fits(image.arch)).max_by_key(|image| image.arch)
    }

    fn lacks(&self, target: Arch) -> Error {
        let ptx = self.images.iter().filter(|image| image.kind == Kind::Ptx);
        let has: Vec<_> = ptx.map(|image| image.arch.to_string()).collect();
        let has = if has.is_empty() { "machine code".to_owned() } else { has.join(", ") };
        problem_in(self.unit, format!("there is no PTX that runs on {target}, only {has}"))
    }
}

fn problem_in(unit: &Unit, problem: String) -> Error {
    Error::DeviceCode { file: unit.full_name().into(), problem }
}

fn registration(modules: &[Module], images: &[Image]) -> String {
    // Two archives may hold different builds of one source, and so one hook twice.
    let mut hooks = BTreeMap::new();
    for module in modules {
        module.unit.hooks.iter().for_each(|hook| *hooks.entry(hook).or_insert(false) |= module.is_root);
    }
    let objects = modules.iter().filter(|module| module.is_root && !module.unit.hooks.is_empty()).count();
    let mut source = format!("#define OBJECTS {objects}\n#define FATBIN \"");
    for byte in fatbin::write(images) {
        // Writing to a string cannot fail.
        let _ = match byte {
            b' '..=b'~' if !b"\"\\?".contains(&byte) => source.write_char(byte.into()),
            _ => write!(source, "\\{byte:03o}"),
        };
    }
    source += concat!("\"\n", include_str!("registration.c"));
    source.extend(
        hooks.iter().map(|(hook, &is_root)| format!("{}({hook})\n", if is_root { "LINKED" } else { "UNUSED" })),
    );
    source
}
