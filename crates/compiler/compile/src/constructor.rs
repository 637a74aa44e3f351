//! Has a CUDA object register its device code before any static constructor of the program runs.
//!
//! clang lists its `__cuda_module_ctor` after the file's own constructors, so they could launch no kernel, and nor could
//! the destructors. Our header lists an empty function at an early priority, and the two change places in the object.

use std::mem::offset_of;
use std::ops::Range;
use std::path::Path;

use object::elf::{FileHeader32, FileHeader64, SHT_INIT_ARRAY, SHT_REL, SHT_RELA};
use object::pe::{AnonObjectHeaderBigobj, ImageFileHeader, ImageRelocation};
use object::read::coff::{CoffFile, CoffHeader};
use object::read::elf::{ElfFile, FileHeader, SectionHeader};
use object::{Endianness, LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationTarget};

use crate::Error;

const REGISTRATION: &str = "__cuda_module_ctor";
/// In `ptxkit/qualifiers.h`.
const PLACEHOLDER: &str = "__ptxkit_registration_slot";

/// A pointer in a list of constructors, as bytes of the file: the pointer, and what its relocation says of the target.
type Entry = [Range<usize>; 2];

pub(crate) fn register_first(object: &Path) -> Result<(), Error> {
    let mut bytes = fs_err::read(object)?;
    let found = entries::<FileHeader64<Endianness>>(&bytes).or_else(|| entries::<FileHeader32<Endianness>>(&bytes));
    let found = found.or_else(|| coff_entries::<ImageFileHeader>(&bytes));
    let found = found.or_else(|| coff_entries::<AnonObjectHeaderBigobj>(&bytes));
    let (late, early) = match found {
        Some([Some(late), Some(early)]) => (late, early),
        Some([Some(_), None]) => {
            let problem =
                format!("its list of constructors lacks `{PLACEHOLDER}`, so static objects could not launch kernels");
            return Err(Error::DeviceCode { file: object.to_owned(), problem });
        }
        // It has no kernels or variables, or is for a host whose objects are neither ELF nor COFF.
        _ => return Ok(()),
    };
    for (one, other) in late.into_iter().flatten().zip(early.into_iter().flatten()) {
        bytes.swap(one, other);
    }
    Ok(fs_err::write(object, bytes)?)
}

fn entries<Elf: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Option<[Option<Entry>; 2]> {
    let file = ElfFile::<Elf>::parse(bytes).ok()?;
    Some([REGISTRATION, PLACEHOLDER].map(|function| entry_of(&file, function)))
}

fn entry_of<Elf: FileHeader<Endian = Endianness>>(file: &ElfFile<'_, Elf>, function: &str) -> Option<Entry> {
    let (function, endian, word) = (file.symbol_by_name(function)?, file.endian(), size_of::<Elf::Word>());
    let lists = file.sections().filter(|it| it.elf_section_header().sh_type(endian) == SHT_INIT_ARRAY);
    lists.into_iter().find_map(|list| {
        let (index, (offset, _)) = list.relocations().enumerate().find(|(_, (offset, relocation))| {
            let RelocationTarget::Symbol(target) = relocation.target() else { return false };
            let Ok(target) = file.symbol_by_index(target) else { return false };
            // The 32-bit hosts that keep the addend in the pointer are little-endian.
            let stored = || Some(u32::from_le_bytes(*list.data().ok()?.get(*offset as usize..)?.first_chunk()?));
            let addend =
                if relocation.has_implicit_addend() { stored().unwrap_or(0).into() } else { relocation.addend() };
            target.section() == function.section() && target.address().wrapping_add_signed(addend) == function.address()
        })?;
        let table = file.elf_section_table().iter().find(|table| {
            [SHT_REL, SHT_RELA].contains(&table.sh_type(endian)) && table.sh_info(endian) as usize == list.index().0
        })?;
        let (start, size): (u64, u64) = (table.sh_offset(endian).into(), table.sh_entsize(endian).into());
        let (relocation, pointer) = ((start + index as u64 * size) as usize, (list.file_range()?.0 + offset) as usize);
        // A relocation starts with the place that it applies to.
        Some([pointer..pointer + word, relocation + word..relocation + size as usize])
    })
}

/// In COFF, a pointer's relocation names the function itself. The lists are `.CRT$XC*` for MSVC and `.ctors*` for MinGW.
fn coff_entries<Coff: CoffHeader>(bytes: &[u8]) -> Option<[Option<Entry>; 2]> {
    let file = CoffFile::<_, Coff>::parse(bytes).ok()?;
    let entry_of = |function: &str| {
        // On 32-bit x86, a symbol has an underscore before its name.
        let is_it = |name: &str| name == function || name.strip_prefix('_') == Some(function);
        let function = file.symbols().find(|symbol| symbol.name().is_ok_and(is_it))?.index();
        let is_list = |name: &str| name.starts_with(".CRT$XC") || name.starts_with(".ctors");
        file.sections().filter(|section| section.name().is_ok_and(is_list)).find_map(|list| {
            let relocation = list.coff_relocations().ok()?.iter().find(|it| it.symbol() == function)?;
            let pointer = list.file_range()?.0 as usize + relocation.virtual_address.get(LittleEndian) as usize;
            let start = std::ptr::from_ref(relocation).addr() - bytes.as_ptr().addr();
            let target = start + offset_of!(ImageRelocation, symbol_table_index);
            Some([pointer..pointer + size_of::<u32>(), target..start + size_of::<ImageRelocation>()])
        })
    };
    Some([REGISTRATION, PLACEHOLDER].map(entry_of))
}
