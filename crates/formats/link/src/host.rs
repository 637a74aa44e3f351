//! The device code in a host object, shared library or executable.

use ::object::{File, FileKind, Object, ObjectSection};

use crate::{Error, Input, fatbin};

/// Where compilers put the fatbins of whole modules, and of those that await a device link.
/// A program for Windows keeps only eight bytes of a section's name.
const SECTIONS: [(&str, bool); 4] =
    [(".nv_fatbin", false), ("__nv_relfatbin", true), (".nv_fatb", false), ("__nv_rel", true)];

/// The device code of one source file, or of one device link.
#[derive(Clone, Copy, Debug)]
pub struct Embedded<'a> {
    pub fatbin: &'a [u8],
    pub is_relocatable: bool,
}

impl<'a> Input<'a> {
    /// Whether this is a host file or a cubin.
    pub fn is_elf(&self) -> bool {
        self.bytes.starts_with(&::object::elf::ELFMAG)
    }

    /// Whether this is an object, a library or a program for Windows.
    pub fn is_coff(&self) -> bool {
        matches!(FileKind::parse(self.bytes), Ok(FileKind::Coff | FileKind::CoffBig | FileKind::Pe32 | FileKind::Pe64))
    }

    pub fn is_cubin(&self) -> bool {
        /// `e_machine`, at its place in the header.
        const CUDA: (usize, [u8; 2]) = (18, 190u16.to_le_bytes());
        self.is_elf() && self.bytes.get(CUDA.0..).is_some_and(|rest| rest.starts_with(&CUDA.1))
    }

    /// The fatbins of an ELF or COFF file.
    pub fn embedded(&self) -> Result<Vec<Embedded<'a>>, Error> {
        let format = if self.is_coff() { "COFF" } else { "ELF" };
        let damaged = |cause| Error::invalid(self.name, format_args!("this is not a whole {format} file ({cause})"));
        let mut found = Vec::new();
        for section in File::parse(self.bytes).map_err(damaged)?.sections() {
            let name = section.name().map_err(damaged)?;
            let Some(&(_, is_relocatable)) = SECTIONS.iter().find(|(known, _)| *known == name) else { continue };
            let fatbins = fatbin::split(section.data().map_err(damaged)?)
                .map_err(|cause| Error::invalid(self.name, format_args!("in {name}, {cause}")))?;
            found.extend(fatbins.into_iter().map(|fatbin| Embedded { fatbin, is_relocatable }));
        }
        Ok(found)
    }
}
