//! The device code of OpenMP objects.
//!
//! An object keeps it as clang does under `-foffload-lto`: bitcode for each architecture, in the section
//! `.llvm.offloading`. It becomes PTX only when a program or shared library is linked, since the optimiser needs
//! the whole of a kernel and the device runtime before it can drop what the kernel does not use.

pub(crate) mod amended;
pub(crate) mod container;
mod link;
mod names;
mod optimiser;

use object::{File, Object, ObjectSection};

pub(crate) use self::link::OffloadLink;
pub(crate) use self::names::make_local_regions_unique;
pub(crate) use self::optimiser::Optimiser;
use crate::Error;
use crate::compiled::Variant;

/// What the object that carries the linked code calls.
pub(crate) const REGISTER: &str = "__tgt_register_lib";

/// Linkers leave this section out of their output.
const CODE_SECTION: &str = ".llvm.offloading";
/// The host's table of kernels and variables: up to clang 20, and from 21 on.
const ENTRY_SECTIONS: [&str; 2] = ["omp_offloading_entries", "llvm_offload_entries"];
/// A name for the object, which linkers keep, so a program shows which members it took. See `openmp/host.h`.
const MARK_SECTION: &str = ".ptxkit.openmp.1";

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    name: String,
    pub is_member: bool,
    containers: Vec<u8>,
    mark: Vec<u8>,
    has_entries: bool,
}

impl Unit {
    /// `name` is for messages.
    pub fn of_object(file: &File, name: String, is_member: bool) -> Option<Self> {
        let containers = contents(file, CODE_SECTION)?.to_vec();
        let has_entries = ENTRY_SECTIONS.iter().any(|section| contents(file, section).is_some());
        Some(Self { name, is_member, containers, mark: marks_in(file).to_vec(), has_entries })
    }
}

/// A line for each piece of OpenMP device code that `object` has, and that awaits a link.
pub fn describe_openmp_object(name: &str, object: &[u8]) -> Result<Vec<String>, Error> {
    let section = File::parse(object).ok().and_then(|file| contents(&file, CODE_SECTION)).unwrap_or_default();
    let variants = container::read(section).map_err(|problem| Error::DeviceCode { file: name.into(), problem })?;
    let describe = |variant: Variant| match variant.code {
        Some(bitcode) => format!("OpenMP bitcode for {}, {} bytes", variant.arch, bitcode.len()),
        None => format!("OpenMP machine code for {}", variant.arch),
    };
    Ok(variants.into_iter().map(describe).collect())
}

fn marks_in<'a>(file: &File<'a>) -> &'a [u8] {
    contents(file, MARK_SECTION).unwrap_or_default()
}

fn contents<'a>(file: &File<'a>, section: &str) -> Option<&'a [u8]> {
    file.section_by_name(section)?.data().ok()
}
