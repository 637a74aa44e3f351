//! What has to change inside DWARF data, where PTX shows only bytes: the numbers of source files, and the codes of
//! abbreviations. ptxas reads every unit by one table of abbreviations, whatever the unit says.

use std::collections::BTreeMap;
use std::ops::Range;

use gimli::{Abbreviation, AttributeValue, DW_AT_call_file, DW_AT_decl_file, DebugAbbrev, DebugInfo, LittleEndian};
use ptxkit_ptx::ast::{Section, SectionLine, SectionValue, Type};
use rustc_hash::FxHashMap;

const INFO: &str = ".debug_info";
const ABBREVIATIONS: &str = ".debug_abbrev";
/// Indexes into `.debug_info`. They would go stale, and a debugger does without them.
const INDEXES: [&str; 2] = [".debug_pubnames", ".debug_pubtypes"];

/// The table that all objects share.
#[derive(Default)]
pub(crate) struct Abbreviations {
    codes: FxHashMap<Vec<u8>, u64>,
    lines: Vec<SectionLine>,
}

/// What is to change in one object's `.debug_info`, by offset.
#[derive(Default)]
struct Changes {
    files: Vec<(Range<usize>, u64)>,
    /// Fields that hold the distance between two places.
    distances: Vec<(Range<usize>, Range<usize>)>,
    /// The old length of each entry's code, and its new bytes.
    codes: BTreeMap<usize, (usize, Vec<u8>)>,
    /// Where the data has moved by a new amount, because a code changed its length.
    shifts: Vec<(usize, isize)>,
}

impl Abbreviations {
    /// Takes over one object's abbreviations, and rewrites its entries for them and for the new file `numbers`.
    pub fn adopt(&mut self, sections: &mut Vec<Section>, numbers: &FxHashMap<u32, u32>) -> gimli::Result<()> {
        let own = sections.iter().find(|section| section.name == ABBREVIATIONS).map(assemble).unwrap_or_default();
        sections.retain(|section| section.name != ABBREVIATIONS && !INDEXES.contains(&section.name.as_str()));
        let Some(info) = sections.iter_mut().find(|section| section.name == INFO) else { return Ok(()) };
        let mut bytes = assemble(info);
        let changes = self.find_changes(&bytes, &own)?;

        let mut put = |field: &Range<usize>, value: u64| {
            // A file number that has outgrown its field becomes 0, "no file".
            let fits = value.checked_shr(8 * field.len() as u32).is_none_or(|rest| rest == 0);
            bytes[field.clone()].copy_from_slice(&if fits { value } else { 0 }.to_le_bytes()[..field.len()]);
        };
        for (field, old) in &changes.files {
            put(field, u32::try_from(*old).ok().and_then(|old| numbers.get(&old)).map_or(0, |&new| new.into()));
        }
        for (field, Range { start, end }) in &changes.distances {
            put(field, changes.moved(*end).wrapping_sub(changes.moved(*start)) as u64);
        }
        changes.write_back(&bytes, info);
        Ok(())
    }

    /// `None` if no object had any.
    pub fn into_section(mut self) -> Option<Section> {
        self.lines.push(line_of(&[0]));
        (!self.codes.is_empty()).then(|| Section { name: ABBREVIATIONS.into(), lines: self.lines })
    }

    fn find_changes(&mut self, info: &[u8], own: &[u8]) -> gimli::Result<Changes> {
        let mut changes = Changes::default();
        let mut units = DebugInfo::new(info, LittleEndian).units();
        while let Some(unit) = units.next()? {
            let abbreviations = unit.abbreviations(&DebugAbbrev::new(own, LittleEndian))?;
            let base = unit.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
            let contents = base + usize::from(unit.format().initial_length_size());
            let length_field = contents - usize::from(unit.format().word_size())..contents;
            changes.distances.push((length_field, contents..contents + unit.unit_length()));

            let mut entries = unit.entries_raw(&abbreviations, None)?;
            while !entries.is_empty() {
                let start = base + entries.next_offset().0;
                let Some(entry) = entries.read_abbreviation()? else { continue };
                changes.recode(start..base + entries.next_offset().0, self.code_for(entry)?);
                for &specification in entry.attributes() {
                    let start = base + entries.next_offset().0;
                    let attribute = entries.read_attribute(specification)?;
                    let size = specification.size(&unit).filter(|size| (1..=8).contains(size));
                    let field = size.map(|size| start..start + size).ok_or(gimli::Error::UnsupportedAttributeForm);
                    if let AttributeValue::UnitRef(target) = attribute.raw_value() {
                        changes.distances.push((field?, base..base.saturating_add(target.0)));
                    } else if [DW_AT_decl_file, DW_AT_call_file].contains(&attribute.name()) {
                        changes.files.push((field?, attribute.udata_value().unwrap_or(0)));
                    }
                }
            }
        }
        Ok(changes)
    }

    fn code_for(&mut self, abbreviation: &Abbreviation) -> gimli::Result<u64> {
        let mut numbers = vec![abbreviation.tag().0, abbreviation.has_children().into()];
        for attribute in abbreviation.attributes() {
            // From DWARF 5, which ptxas does not read.
            if attribute.implicit_const_value().is_some() {
                return Err(gimli::Error::UnsupportedAttributeForm);
            }
            numbers.extend([attribute.name().0, attribute.form().0]);
        }
        let encoded = numbers.into_iter().chain([0, 0]).flat_map(|number| leb128(number.into())).collect();
        let next = self.codes.len() as u64 + 1;
        Ok(*self.codes.entry(encoded).or_insert_with_key(|encoded| {
            self.lines.extend([line_of(&leb128(next)), line_of(encoded)]);
            next
        }))
    }
}

impl Changes {
    fn recode(&mut self, old: Range<usize>, code: u64) {
        let new = leb128(code);
        if new.len() != old.len() {
            let earlier = self.shifts.last().map_or(0, |&(_, shift)| shift);
            self.shifts.push((old.end, earlier + new.len() as isize - old.len() as isize));
        }
        self.codes.insert(old.start, (old.len(), new));
    }

    fn moved(&self, offset: usize) -> usize {
        let before = &self.shifts[..self.shifts.partition_point(|&(from, _)| from <= offset)];
        offset.wrapping_add_signed(before.last().map_or(0, |&(_, shift)| shift))
    }

    /// Gives the section the numbers in `bytes`, and the new codes. Its labels and symbols stay.
    fn write_back(&self, bytes: &[u8], info: &mut Section) {
        let (mut offset, mut replaced_until) = (0, 0);
        for line in std::mem::take(&mut info.lines) {
            let SectionLine::Data { ty, values } = line else {
                info.lines.push(line);
                continue;
            };
            for value in values {
                let field = offset..offset + width(ty);
                offset = field.end;
                if let Some((old_length, code)) = self.codes.get(&field.start) {
                    info.lines.push(line_of(code));
                    replaced_until = field.start + old_length;
                }
                let value = match value {
                    _ if field.start < replaced_until => continue,
                    SectionValue::Integer(_) => {
                        SectionValue::Integer(bytes[field].iter().rfold(0, |bits, &byte| bits << 8 | i64::from(byte)))
                    }
                    SectionValue::Symbol(name, _) if name == ABBREVIATIONS => SectionValue::Symbol(name, 0),
                    SectionValue::Symbol(name, at) if name == INFO => {
                        SectionValue::Symbol(name, self.moved(at as usize) as i64)
                    }
                    other => other,
                };
                match info.lines.last_mut() {
                    Some(SectionLine::Data { ty: Type::B8, values }) if ty == Type::B8 && values.len() < 32 => {
                        values.push(value);
                    }
                    _ => info.lines.push(SectionLine::Data { ty, values: vec![value] }),
                }
            }
        }
    }
}

/// In bytes.
pub(crate) fn size(section: &Section) -> usize {
    let size_of_line = |line: &SectionLine| match line {
        SectionLine::Label(_) => 0,
        SectionLine::Data { ty, values } => width(*ty) * values.len(),
    };
    section.lines.iter().map(size_of_line).sum()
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

fn line_of(bytes: &[u8]) -> SectionLine {
    SectionLine::Data { ty: Type::B8, values: bytes.iter().map(|&byte| SectionValue::Integer(byte.into())).collect() }
}

fn leb128(number: u64) -> Vec<u8> {
    let groups = (u64::BITS - number.leading_zeros()).div_ceil(7).max(1);
    (0..groups).map(|group| (number >> (7 * group)) as u8 & 0x7f | u8::from(group + 1 < groups) << 7).collect()
}
