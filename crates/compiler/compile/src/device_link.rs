//! Links relocatable device code, once for each architecture, and writes the C source that registers the result.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use ptxkit_link::fatbin::{self, Image};
use ptxkit_target::Arch;

use crate::c_literal::c_string;
use crate::compiled::{Compiled, common_architectures};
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
    compiled: Compiled<'a>,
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
                let variants = fatbin::read(fatbin).map_err(damaged)?.into_iter().map(Into::into).collect();
                let compiled = Compiled { name: unit.full_name(), format: "PTX", variants };
                // With no program to look at, any member that host code could use may end up in it.
                let is_used = in_program.as_ref().map_or(unit.has_host_symbols, |used| used.contains(fatbin));
                modules.push(Module { unit, compiled, is_root: unit.archive.is_none() || is_used });
            }
        }
        let roots: Vec<_> = modules.iter().filter(|module| module.is_root).map(|module| &module.compiled).collect();
        let architectures = common_architectures(&roots, &self.required)?;
        let images = architectures.into_iter().map(|arch| self.link(&modules, arch)).collect::<Result<Vec<_>, _>>()?;
        Ok(registration(&modules, &images))
    }

    fn link(&self, modules: &[Module], arch: Arch) -> Result<Image<'static>, Error> {
        let mut files = Vec::new();
        let mut archives: Vec<(&str, ar::Builder<Vec<u8>>)> = Vec::new();
        let mut notes = BTreeSet::new();
        for module in modules {
            let Some((ptx, _)) = module.compiled.code_for(arch) else {
                notes.insert(module.compiled.lacks(arch).to_string());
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
    let mut source = format!("#define OBJECTS {objects}\n#define FATBIN {}\n", c_string(&fatbin::write(images)));
    source += include_str!("registration.c");
    source.extend(
        hooks.iter().map(|(hook, &is_root)| format!("{}({hook})\n", if is_root { "LINKED" } else { "UNUSED" })),
    );
    source
}
