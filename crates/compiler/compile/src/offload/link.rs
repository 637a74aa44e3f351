//! Links the device code of OpenMP objects, once for each architecture, and writes the C source that registers it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ptxkit_link::fatbin::{self, Image};
use ptxkit_target::{Arch, DEVICE_TRIPLE};

use super::{Optimiser, Unit, container, marks_in};
use crate::c_literal::c_string;
use crate::compiled::{Compiled, common_architectures};
use crate::device_target::DeviceTarget;
use crate::workers::side_by_side;
use crate::{Error, device_module};

pub(crate) struct OffloadLink {
    /// The objects of this build, each with the source that names it in messages.
    pub objects: Vec<(PathBuf, PathBuf)>,
    pub given: Vec<Unit>,
    /// The program linked without device code, which shows the archive members that its host code needs.
    pub trial: Option<PathBuf>,
    /// The boards that the result has to run on.
    pub required: Vec<Arch>,
    pub optimiser: Optimiser,
}

impl OffloadLink {
    /// Returns the C source.
    pub fn run(&self) -> Result<String, Error> {
        let mut own = Vec::new();
        for (object, source) in &self.objects {
            own.extend(with_object(object, |file| Unit::of_object(file, source.display().to_string(), false))?);
        }
        let marks =
            self.trial.as_ref().map(|program| with_object(program, |file| marks_in(file).to_vec())).transpose()?;
        let is_root = |unit: &Unit| {
            !unit.is_member || marks.as_ref().is_none_or(|marks| memchr::memmem::find(marks, &unit.mark).is_some())
        };
        // The same object may be in two archives.
        let mut seen = HashSet::new();
        let units = own.iter().chain(&self.given).filter(|unit| seen.insert(&unit.containers) || !unit.is_member);
        let (roots, others): (Vec<_>, Vec<_>) = units.partition(|unit| is_root(unit));
        if !roots.iter().any(|unit| unit.has_entries) {
            return Ok(String::new());
        }

        let (roots, others) = (modules_of(&roots)?, modules_of(&others)?);
        let architectures = Vec::from_iter(common_architectures(&Vec::from_iter(&roots), &self.required)?);
        let images = side_by_side(&architectures, |&arch| self.link(&roots, &others, arch))?;
        Ok(format!("#define OPENMP_FATBIN {}\n{}", c_string(&fatbin::write(&images)), include_str!("registration.c")))
    }

    fn link(&self, roots: &[Compiled], others: &[Compiled], arch: Arch) -> Result<Image<'static>, Error> {
        let [roots, others] =
            [roots, others].map(|all| Vec::from_iter(all.iter().filter_map(|one| one.code_for(arch))));
        let isa = roots.iter().map(|&(_, isa)| isa).max().unwrap_or(ptxkit_target::IsaVersion::PORTABLE);
        let [roots, others] = [roots, others].map(|all| Vec::from_iter(all.into_iter().map(|(bitcode, _)| bitcode)));
        let ptx = self.optimiser.link(&roots, &others, DeviceTarget { triple: DEVICE_TRIPLE, arch, isa })?;

        // This drops the functions that no kernel reaches, and finds those that are missing.
        let input = ptxkit_link::Input { name: "the device code", bytes: ptx.as_bytes() };
        let failed = |problem| Error::DeviceLink { arch, problem };
        let text =
            ptxkit_link::link(&[input], &ptxkit_link::Options::default()).map_err(|error| failed(explain(&error)))?;
        device_module::image_of(&text, true).map_err(failed)
    }
}

/// One for each source that went into the units.
fn modules_of<'a>(units: &[&'a Unit]) -> Result<Vec<Compiled<'a>>, Error> {
    let mut modules: Vec<Compiled> = Vec::new();
    for unit in units {
        let damaged = |problem| Error::DeviceCode { file: unit.name.clone().into(), problem };
        let first = modules.len();
        for variant in container::read(&unit.containers).map_err(damaged)? {
            // Each source's architectures rise, so one that does not starts the next source of an `ld -r`.
            match modules[first..].last_mut().filter(|module| module.variants.iter().all(|old| old.arch < variant.arch))
            {
                Some(module) => module.variants.push(variant),
                None => modules.push(Compiled { name: unit.name.clone(), format: "bitcode", variants: vec![variant] }),
            }
        }
    }
    Ok(modules)
}

fn explain(error: &ptxkit_link::Error) -> String {
    let ptxkit_link::Error::Undefined(symbols) = error else { return error.to_string() };
    let lines = symbols.iter().map(|symbol| {
        let user = symbol.uses.first().map(|user| format!(", but {} uses it", describe(&user.symbol)));
        format!("`{}` is not defined for the device{}\n", ptxkit_ptx::demangle(&symbol.name), user.unwrap_or_default())
    });
    lines.collect::<String>()
        + "note: define it under `#pragma omp declare target`, in a source or static library that is built with \
           -fopenmp; the device has only a small part of the C library, and no code from shared libraries"
}

fn describe(function: &str) -> String {
    ptxkit_ptx::target_region(function).unwrap_or_else(|| format!("`{}`", ptxkit_ptx::demangle(function)))
}

fn with_object<T>(path: &Path, read: impl FnOnce(&object::File) -> T) -> Result<T, Error> {
    let unreadable = |cause| Error::Input { path: path.to_owned(), cause };
    let bytes = std::fs::read(path).map_err(unreadable)?;
    Ok(read(&object::File::parse(&*bytes).map_err(|error| unreadable(std::io::Error::other(error)))?))
}
