//! Finds the relocatable device code in the inputs of a link.
//!
//! An object keeps it as a fatbin in the section `__nv_relfatbin`, and its constructor calls
//! `__cudaRegisterLinkedBinary<id>`, which the device link defines. clang and nvcc both work this way.
//! The same walk over the files finds the bitcode of OpenMP objects.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};
use ptxkit_link::fatbin;

use crate::offload;
use crate::options::{Input, Options, is_linkable};
use crate::{Error, device_module};

const HOOK_PREFIX: &str = "__cudaRegisterLinkedBinary";

/// The relocatable device code of one object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    /// The file's name, without that of its archive.
    pub name: String,
    pub archive: Option<String>,
    /// More than one if `ld -r` has joined objects.
    pub fatbins: Vec<Vec<u8>>,
    /// The functions that its constructors call.
    pub hooks: BTreeSet<String>,
    /// Whether host code can name a kernel or variable of it.
    pub has_host_symbols: bool,
}

/// What the files on the command line bring to a device link.
#[derive(Debug, Default)]
pub(crate) struct Given {
    /// Those that no `-dlink` object among the files has linked.
    pub units: Vec<Unit>,
    /// Whether a host link would miss something without a device link.
    pub needs_link: bool,
    pub shared_libraries: Vec<PathBuf>,
    /// The OpenMP objects that no `-dlink` object has linked.
    pub offloading: Vec<offload::Unit>,
    /// Whether any of the objects is an OpenMP one.
    pub calls_openmp: bool,
}

#[derive(Default)]
struct Scan {
    units: Vec<Unit>,
    /// The hooks that `-dlink` objects define.
    linked_by_objects: HashSet<String>,
    linked_by_members: HashSet<String>,
    offloading: Vec<offload::Unit>,
    has_offload_registration: bool,
}

impl Given {
    /// A file that is damaged or missing is passed over: the host's linker is going to explain it.
    pub fn find(options: &Options) -> Result<Self, Error> {
        let (mut scan, mut shared_libraries, mut seen) = (Scan::default(), Vec::new(), HashSet::new());
        for path in files_to_link(options) {
            let name = path.display().to_string();
            if name.ends_with(".so") || name.contains(".so.") {
                shared_libraries.push(path);
            } else if path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                scan.file(&path, &name)?;
            }
        }
        let Scan { mut units, linked_by_objects, linked_by_members, mut offloading, has_offload_registration } = scan;
        let calls_openmp = !offloading.is_empty();
        offloading.retain(|_| !has_offload_registration);
        let is_among = |unit: &Unit, linked: &HashSet<_>| unit.hooks.iter().all(|hook| linked.contains(hook));
        units.retain(|unit| !is_among(unit, &linked_by_objects));
        let mut needs_link = units.iter().any(|unit| !is_among(unit, &linked_by_members));
        for input in &options.inputs {
            if let Input::Ptx(path) = input {
                let fatbins = vec![fatbin::write(&[device_module::load(path, path, true)?])];
                units.push(Unit { name: path.display().to_string(), fatbins, ..Unit::default() });
                needs_link = true;
            }
        }
        Ok(Self { units, needs_link, shared_libraries, offloading, calls_openmp })
    }

    pub fn has_openmp(&self) -> bool {
        !self.offloading.is_empty()
    }

    /// Whether it matters to the device link which archive members the host's linker takes.
    pub fn depends_on_host_link(&self) -> bool {
        self.units.iter().any(|unit| unit.archive.is_some()) || self.offloading.iter().any(|unit| unit.is_member)
    }
}

impl Unit {
    /// Reads an object, or a program that has been linked from such objects. `name` is for messages.
    pub fn of_file(path: &Path, name: &str) -> Result<Option<Self>, Error> {
        let mut scan = Scan::default();
        scan.object(&fs_err::read(path)?, name, None)?;
        Ok(scan.units.pop())
    }

    pub fn full_name(&self) -> String {
        self.archive.as_ref().map_or_else(|| self.name.clone(), |archive| format!("{archive}({})", self.name))
    }
}

impl Scan {
    fn file(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        let Ok(bytes) = std::fs::read(path) else { return Ok(()) };
        let Ok(archive) = ArchiveFile::parse(&*bytes) else { return self.object(&bytes, name, None) };
        for member in archive.members().map_while(Result::ok) {
            let member_name = Path::new(OsStr::from_bytes(member.name()));
            let outside = member.is_thin().then(|| std::fs::read(path.with_file_name("").join(member_name)));
            let contents = match &outside {
                Some(file) => file.as_deref().unwrap_or_default(),
                None => member.data(&*bytes).unwrap_or_default(),
            };
            self.object(contents, &member_name.display().to_string(), Some(name))?;
        }
        Ok(())
    }

    fn object(&mut self, bytes: &[u8], name: &str, archive: Option<&str>) -> Result<(), Error> {
        let Ok(file) = object::File::parse(bytes) else { return Ok(()) };
        let mut unit = Unit { name: name.to_owned(), archive: archive.map(str::to_owned), ..Unit::default() };
        let linked = if archive.is_some() { &mut self.linked_by_members } else { &mut self.linked_by_objects };
        for symbol in file.symbols() {
            match symbol.name().unwrap_or_default() {
                "__cudaRegisterFunction" | "__cudaRegisterVar" => unit.has_host_symbols = true,
                offload::REGISTER if archive.is_none() => self.has_offload_registration = true,
                hook if !hook.starts_with(HOOK_PREFIX) => {}
                hook if symbol.is_undefined() => drop(unit.hooks.insert(hook.to_owned())),
                // A weak one only stands in for an object that was left out.
                hook if !symbol.is_weak() => drop(linked.insert(hook.to_owned())),
                _ => {}
            }
        }
        self.offloading.extend(offload::Unit::of_object(&file, unit.full_name(), archive.is_some()));
        let embedded = ptxkit_link::Input { name: &unit.full_name(), bytes }
            .embedded()
            .map(|all| all.iter().filter(|code| code.is_relocatable).map(|code| code.fatbin.to_vec()).collect());
        unit.fatbins = embedded?;
        if !unit.fatbins.is_empty() {
            self.units.push(unit);
        }
        Ok(())
    }
}

/// Puts `id` in place of the one in an object's symbols. clang's is a hash of the source's path as it was typed, so
/// objects that Make builds from `part.cu` in two folders could not be linked together.
pub(crate) fn rename_hook(object: &Path, id: &str) -> Result<(), Error> {
    let unit = Unit::of_file(object, &object.display().to_string())?.unwrap_or_default();
    let Some(old) = unit.hooks.first().and_then(|hook| hook.strip_prefix(HOOK_PREFIX)) else { return Ok(()) };
    // With the length unchanged, nothing in the file moves.
    let new = format!("__nv_{id}");
    let mut bytes = fs_err::read(object)?;
    for start in memchr::memmem::find_iter(&bytes, old).collect::<Vec<_>>() {
        bytes[start..][..old.len()].iter_mut().zip(new.bytes()).for_each(|(byte, new)| *byte = new);
    }
    Ok(fs_err::write(object, bytes)?)
}

/// The objects and libraries that the link names.
fn files_to_link(options: &Options) -> Vec<PathBuf> {
    let folders = options.library_search_path();
    let mut takes_shared = true;
    let find = |word: &str| {
        match word {
            "-Bstatic" => takes_shared = false,
            "-Bdynamic" => takes_shared = true,
            _ => {}
        }
        let names = match word.strip_prefix("-l").map(|name| (name, name.strip_prefix(':'))) {
            Some((_, Some(file))) => vec![file.to_owned()],
            Some((name, None)) if takes_shared => vec![format!("lib{name}.so"), format!("lib{name}.a")],
            Some((name, None)) => vec![format!("lib{name}.a")],
            None => return is_linkable(word).then(|| PathBuf::from(word)),
        };
        folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|file| file.is_file())
    };
    options.linker_words().filter_map(find).collect()
}
