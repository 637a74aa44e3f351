//! The numbers of source files inside DWARF data, where PTX shows them as plain bytes.

use std::ops::Range;

use gimli::{DW_AT_call_file, DW_AT_decl_file, DebugAbbrev, DebugInfo, LittleEndian};
use ptxkit_ptx::ast::{Section, SectionLine, SectionValue, Type};
use rustc_hash::FxHashMap;

/// Changes the file numbers in one object's sections. One that no longer fits its field becomes 0, "no file".
pub(crate) fn renumber_files(sections: &mut [Section], numbers: &FxHashMap<u32, u32>) -> gimli::Result<()> {
    let position = |name: &str| sections.iter().position(|section| section.name == name);
    let (Some(info), Some(abbreviations)) = (position(".debug_info"), position(".debug_abbrev")) else { return Ok(()) };
    if numbers.iter().all(|(old, new)| old == new) {
        return Ok(());
    }
    let mut bytes = assemble(&sections[info]);
    for (field, old) in file_fields(&bytes, &assemble(&sections[abbreviations]))? {
        let new = u32::try_from(old).ok().and_then(|old| numbers.get(&old)).map_or(0, |&new| u64::from(new));
        let fits = new.checked_shr(8 * field.len() as u32).is_none_or(|rest| rest == 0);
        bytes[field.clone()].copy_from_slice(&if fits { new } else { 0 }.to_le_bytes()[..field.len()]);
    }
    let mut bytes = bytes.into_iter();
    for line in &mut sections[info].lines {
        let SectionLine::Data { ty, values } = line else { continue };
        for value in values {
            let bits = bytes.by_ref().take(width(*ty)).zip(0..).map(|(byte, place)| i64::from(byte) << (8 * place));
            if let (bits, SectionValue::Integer(integer)) = (bits.sum(), value) {
                *integer = bits;
            }
        }
    }
    Ok(())
}

/// In bytes.
pub(crate) fn size(section: &Section) -> usize {
    let size_of_line = |line: &SectionLine| match line {
        SectionLine::Label(_) => 0,
        SectionLine::Data { ty, values } => width(*ty) * values.len(),
    };
    section.lines.iter().map(size_of_line).sum()
}

/// Where each file number is, and its value.
fn file_fields(info: &[u8], abbreviations: &[u8]) -> gimli::Result<Vec<(Range<usize>, u64)>> {
    let mut fields = Vec::new();
    let mut units = DebugInfo::new(info, LittleEndian).units();
    while let Some(unit) = units.next()? {
        let abbreviations = unit.abbreviations(&DebugAbbrev::new(abbreviations, LittleEndian))?;
        let base = unit.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
        let mut entries = unit.entries_raw(&abbreviations, None)?;
        while !entries.is_empty() {
            let Some(entry) = entries.read_abbreviation()? else { continue };
            for &specification in entry.attributes() {
                let start = base + entries.next_offset().0;
                let attribute = entries.read_attribute(specification)?;
                if [DW_AT_decl_file, DW_AT_call_file].contains(&attribute.name()) {
                    let size = specification.size(&unit).filter(|size| (1..=8).contains(size));
                    let size = size.ok_or(gimli::Error::UnsupportedAttributeForm)?;
                    fields.extend(attribute.udata_value().map(|number| (start..start + size, number)));
                }
            }
        }
    }
    Ok(fields)
}

/// The bytes of a section, as if it were alone. A name that is not one of its labels counts as zero.
fn assemble(section: &Section) -> Vec<u8> {
    let mut labels = FxHashMap::default();
    let mut offset = 0;
    for line in &section.lines {
        match line {
            SectionLine::Label(label) => _ = labels.insert(label, offset as i64),
            SectionLine::Data { ty, values } => offset += width(*ty) * values.len(),
        }
    }
    let address = |name| labels.get(name).copied().unwrap_or(0);
    let mut bytes = Vec::with_capacity(offset);
    for line in &section.lines {
        let SectionLine::Data { ty, values } = line else { continue };
        for value in values {
            let bits = match value {
                SectionValue::Integer(integer) => *integer,
                SectionValue::Symbol(name, offset) => address(name).wrapping_add(*offset),
                SectionValue::Difference(end, start) => address(end) - address(start),
            };
            bytes.extend(&bits.to_le_bytes()[..width(*ty)]);
        }
    }
    bytes
}

fn width(ty: Type) -> usize {
    ty.size().unwrap_or(0) as usize
}
