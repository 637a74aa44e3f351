//! What a row of the table of opcodes can say, and how an instruction finds its row.
//!
//! Rows describe modifiers by slots, with spaces between. A slot is names with bars between, and any one fills it.

use std::sync::LazyLock;

use ptxkit_target::{Arch, IsaVersion};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Result;
use crate::function::Lowerer;
use crate::instruction::Instruction;
use crate::opcodes::{MODIFIER_ARCHS, MODIFIER_VERSIONS, OPCODES};
use crate::signature::{self, Expected, OperandType};

/// One instruction of the manual, or several that differ only in their mnemonics.
pub struct Row {
    pub mnemonics: &'static str,
    pub selector: &'static str,
    pub forms: &'static [&'static [&'static str]],
    restriction: fn(&Spelling<'_>) -> bool,
    pub operands: &'static str,
    archs: Archs,
    versions: Versions,
    pub lowering: Option<Lowering>,
    lowers_listed_forms_only: bool,
}

pub type Archs = &'static [(u16, Condition)];
pub type Versions = &'static [((u8, u8), Condition)];

/// Appends the IR for an instruction. It has to take every modifier: one that is left makes the opcode unsupported.
pub type Lowering = for<'a> fn(&mut Lowerer<'a, '_>, &mut Instruction<'a>) -> Result<()>;

#[derive(Clone, Copy)]
pub enum Condition {
    /// The opcode fills each of these slots, and none of those that start with `!`.
    Has(&'static str),
    Test(fn(&Spelling<'_>) -> bool),
}

pub const ALWAYS: Condition = Condition::Has("");

/// An instruction as it is written.
pub struct Spelling<'a> {
    pub mnemonic: &'a str,
    modifiers: SmallVec<[&'a str; 8]>,
    pub operand_count: usize,
    pub target: Arch,
    pub version: IsaVersion,
}

/// What the table says of one opcode with some number of operands.
pub struct Resolved {
    pub row: &'static Row,
    pub is_allowed: bool,
    pub oldest_arch: u16,
    pub oldest_version: IsaVersion,
    /// `None` if there are too many or too few.
    pub operands: Option<SmallVec<[Expected; 4]>>,
}

/// A row for these mnemonics, with bars between, which have no modifiers and no operands so far. Until it is given a
/// lowering, the CPU device refuses them by name.
pub const fn row(mnemonics: &'static str) -> Row {
    Row {
        mnemonics,
        selector: "",
        forms: &[&[]],
        restriction: |_| true,
        operands: "",
        archs: &[],
        versions: &[],
        lowering: None,
        lowers_listed_forms_only: false,
    }
}

impl Row {
    /// Narrows the row to opcodes that fill these slots. Of the rows of a mnemonic, the first that fits is taken.
    pub const fn with(self, selector: &'static str) -> Self {
        Self { selector, ..self }
    }

    /// The forms that PTX has. Lowering would find a meaning for `add.b32`, but a GPU's compiler refuses it.
    ///
    /// The slots of a form take the modifiers in turn, each the first that fits. One that starts with `?` may stay
    /// empty. Modifiers may come in any order, except that types keep theirs, and that a slot with `^` is part of the
    /// instruction's name and takes only the next one.
    pub const fn forms(self, forms: &'static [&'static [&'static str]]) -> Self {
        Self { forms, ..self }
    }

    /// Narrows the forms to those that pass a test.
    pub const fn only_if(self, restriction: fn(&Spelling<'_>) -> bool) -> Self {
        Self { restriction, ..self }
    }

    /// The operands, as `signature.rs` describes them.
    pub const fn operands(self, operands: &'static str) -> Self {
        Self { operands, ..self }
    }

    /// The oldest `.target` is the highest whose condition holds. From the manual's "Target ISA Notes".
    pub const fn archs(self, archs: Archs) -> Self {
        Self { archs, ..self }
    }

    /// The oldest `.version` is the highest whose condition holds. From the manual's "PTX ISA Notes".
    pub const fn versions(self, versions: Versions) -> Self {
        Self { versions, ..self }
    }

    pub const fn lower(self, lowering: Lowering) -> Self {
        Self { lowering: Some(lowering), ..self }
    }

    /// For a lowering that takes the shape of its work from the opcode, which therefore has to be one that exists.
    pub const fn lower_listed_forms(self, lowering: Lowering) -> Self {
        Self { lowers_listed_forms_only: true, ..self.lower(lowering) }
    }

    /// `None` if the CPU device does not run the opcode.
    pub fn lowering(&self, is_allowed: bool) -> Option<Lowering> {
        self.lowering.filter(|_| is_allowed || !self.lowers_listed_forms_only)
    }

    pub fn oldest_version(&self, spelling: &Spelling<'_>) -> IsaVersion {
        let (major, minor) = spelling.highest(self.versions).max(spelling.highest(MODIFIER_VERSIONS));
        IsaVersion::new(major, minor)
    }
}

static ROWS: LazyLock<FxHashMap<&str, SmallVec<[&Row; 4]>>> = LazyLock::new(|| {
    let mut rows = FxHashMap::<_, SmallVec<_>>::default();
    for row in OPCODES {
        row.mnemonics.split('|').for_each(|mnemonic| rows.entry(mnemonic).or_default().push(row));
    }
    rows
});

impl<'a> Spelling<'a> {
    pub fn new(opcode: &'a str, operand_count: usize, target: Arch, version: IsaVersion) -> Self {
        let mut parts = opcode.split('.');
        Self { mnemonic: parts.next().unwrap_or_default(), modifiers: parts.collect(), operand_count, target, version }
    }

    /// `None` if PTX has no such mnemonic.
    pub fn row(&self) -> Option<&'static Row> {
        ROWS.get(self.mnemonic)?.iter().copied().find(|row| self.has(row.selector))
    }

    pub fn resolve(&self) -> Option<Resolved> {
        let row = self.row()?;
        Some(Resolved {
            row,
            is_allowed: row.forms.iter().any(|form| self.fits(form)) && (row.restriction)(self),
            oldest_arch: self.highest(row.archs).max(self.highest(MODIFIER_ARCHS)),
            oldest_version: row.oldest_version(self),
            operands: signature::with_count(signature::expected(row.operands, self), self.operand_count),
        })
    }

    pub fn modifiers(&self) -> impl Iterator<Item = &'a str> {
        self.modifiers.iter().copied()
    }

    pub fn types(&self) -> impl Iterator<Item = OperandType> {
        self.modifiers().filter_map(OperandType::named)
    }

    /// See [`Condition::Has`].
    pub fn has(&self, slots: &str) -> bool {
        let holds = |slot: &str| self.place_of(slot.trim_start_matches('!')).is_some() != slot.starts_with('!');
        slots.split_ascii_whitespace().all(holds)
    }

    /// The index of the first modifier that fills a slot.
    pub fn place_of(&self, slot: &str) -> Option<usize> {
        self.modifiers.iter().position(|modifier| fills(modifier, slot))
    }

    /// Whether the last modifier, which in a conversion is the source's type, fills a slot.
    pub fn ends_with(&self, slot: &str) -> bool {
        self.modifiers.last().is_some_and(|modifier| fills(modifier, slot))
    }

    fn meets(&self, condition: Condition) -> bool {
        match condition {
            Condition::Has(slots) => self.has(slots),
            Condition::Test(test) => test(self),
        }
    }

    fn highest<T: Copy + Ord + Default>(&self, rules: &[(T, Condition)]) -> T {
        rules.iter().filter(|(_, condition)| self.meets(*condition)).map(|&(value, _)| value).max().unwrap_or_default()
    }

    fn fits(&self, form: &[&str]) -> bool {
        let mut left = self.modifiers.clone();
        let is_type = |modifier: &&str| OperandType::named(modifier).is_some();
        let mut fill = |slot: &str| {
            let place = left.iter().position(|modifier| fills(modifier, slot_names(slot))).filter(|&place| {
                let skips_type = is_type(&left[place]) && left[..place].iter().any(is_type);
                place == 0 || !skips_type && !slot.contains('^')
            });
            place.map(|place| left.remove(place)).is_some() || slot.starts_with('?')
        };
        form.iter().flat_map(|slots| slots.split(' ')).all(&mut fill) && left.is_empty()
    }
}

/// A form's slot without its marks.
pub fn slot_names(slot: &str) -> &str {
    slot.trim_start_matches(['?', '^'])
}

fn fills(modifier: &str, slot: &str) -> bool {
    slot.as_bytes().split(|&byte| byte == b'|').any(|name| name == modifier.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mnemonic_has_one_row_for_any_modifiers_and_that_is_its_last() {
        for (mnemonic, rows) in ROWS.iter() {
            assert_eq!(rows.iter().position(|row| row.selector.is_empty()), Some(rows.len() - 1), "{mnemonic}");
        }
    }
}
