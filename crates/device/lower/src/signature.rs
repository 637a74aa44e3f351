//! How a row of the table of opcodes lists its operands. They have spaces between, and each is one of these:
//!
//! | Written | The operand |
//! |---|---|
//! | `u32`, `pred` and so on | A register or a constant of this type |
//! | `T`, `U`, `L` | The same, of the opcode's first, second or last type. `W` is twice as wide as the first |
//! | `#u32` | A constant |
//! | `{T}` | A vector, or one element alone. The lowering checks the length |
//! | `{A}`, `{B}` | The fragments of a matrix product's factors |
//! | `[]`, `[global]` | An address. A variable there is in the opcode's state space, or else in one of those given |
//! | `[s32]` | A texture or surface object, and its coordinates |
//! | `label` and other words | What the lowering alone checks |
//!
//! Marks after a type say what else will do:
//!
//! | Mark | Meaning |
//! |---|---|
//! | `+` | A wider register |
//! | `%`, `&` | A special register; the name of a variable or function |
//! | `_`, `*` | The sink; a predicate |
//! | `.` | A video instruction's selector or minus sign |
//! | `/` | A vector of the value's parts, where the type is one of plain bits |
//! | `,`, `,,` | A predicate as a second result, which with two commas is required |
//! | `=`, `!` | Less than usual: no constant; no vector of integers for one of floats |
//! | `~` | To ptxas, more than the manual allows. What does not fit is therefore unsupported, and not invalid |
//!
//! `?` before an operand makes it optional, and `@slot` after it says that only opcodes which fill the slot have it.

use ptxkit_ptx::ast::Type;
use smallvec::SmallVec;

use crate::table::Spelling;

/// What one operand has to be.
#[derive(Clone, Copy)]
pub struct Expected {
    pub shape: Shape,
    pub ty: OperandType,
    /// The state spaces that a variable may be in, with bars between. Empty for any.
    pub spaces: &'static str,
    pub is_optional: bool,
    pub is_fragment: bool,
    pub may_be_wider: bool,
    pub may_be_special: bool,
    pub may_be_symbol: bool,
    pub may_be_sink: bool,
    pub may_be_predicate: bool,
    pub may_select: bool,
    pub may_be_parts: bool,
    pub is_loosely_checked: bool,
    pub may_be_pair: bool,
    pub needs_pair: bool,
    pub needs_register: bool,
    /// Even for one element.
    pub needs_vector: bool,
    pub needs_exact_kind: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Vector,
    Constant,
    Address,
    Coordinates {
        has_layer: bool,
    },
    /// With the row's word for it.
    Other(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OperandType {
    pub kind: Kind,
    pub bits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    Bits,
    Integer,
    Float,
    /// `.f16x2`
    Halves,
    /// A format such as `.bf16`, which only a register of plain bits can hold.
    Alternate,
}

pub const PREDICATE: OperandType = OperandType { kind: Kind::Predicate, bits: 1 };

impl OperandType {
    /// What a modifier means as a type.
    pub fn named(name: &str) -> Option<Self> {
        let (kind, bits) = match name {
            "tf32" => (Kind::Alternate, 32),
            "e4m3x2" | "e5m2x2" => (Kind::Alternate, 16),
            "e4m3" | "e5m2" => (Kind::Alternate, 8),
            "u4" | "s4" => (Kind::Integer, 4),
            "u2" | "s2" => (Kind::Integer, 2),
            "b1" => (Kind::Bits, 1),
            _ => return Type::from_name(name).filter(|ty| !ty.is_opaque()).map(Self::of),
        };
        Some(Self { kind, bits })
    }

    pub fn of(ty: Type) -> Self {
        use Type::*;
        let kind = match ty {
            Pred => Kind::Predicate,
            U8 | U16 | U32 | U64 | S8 | S16 | S32 | S64 => Kind::Integer,
            F16 | F32 | F64 => Kind::Float,
            F16x2 => Kind::Halves,
            Bf16 | Bf16x2 => Kind::Alternate,
            B8 | B16 | B32 | B64 | B128 | Texref | Samplerref | Surfref => Kind::Bits,
        };
        Self { kind, bits: ty.size().map_or(1, |bytes| 8 * bytes) }
    }

    pub fn can_be_integer(self) -> bool {
        matches!(self.kind, Kind::Bits | Kind::Integer)
    }

    /// The registers in which a matrix instruction holds elements of this type. `operand` is the row's letter. ptxas
    /// checks only the width of some.
    fn in_fragment(self, operand: &str, spelling: &Spelling<'_>) -> Self {
        let (is_wmma, is_factor) = (spelling.mnemonic == "wmma", matches!(operand, "A" | "B"));
        let is_sparse_float = spelling.has("sp|sp::ordered_metadata !s32|e4m3|e5m2");
        let kind = match (self.kind, self.bits) {
            (Kind::Float, 16) => Kind::Halves,
            (Kind::Float, 64) if !is_wmma || !is_factor && spelling.has("mma") => Kind::Bits,
            _ if is_sparse_float => Kind::Bits,
            (_, ..8) if is_wmma && spelling.has("mma") => Kind::Integer,
            (Kind::Alternate, 8) if operand == "A" && spelling.has("f32 !sp|sp::ordered_metadata") => Kind::Integer,
            (_, bits @ ..=8) if bits < 8 || !is_wmma && !spelling.has("m8n8k16") => Kind::Bits,
            (kind, _) => kind,
        };
        Self { kind, bits: self.bits.max(32) }
    }
}

/// The operands that a row's list gives to this opcode.
pub fn expected(list: &'static str, spelling: &Spelling<'_>) -> SmallVec<[Expected; 4]> {
    let words = list.split_ascii_whitespace().map(|word| word.split_once('@').unwrap_or((word, "")));
    words.filter(|(_, slot)| spelling.has(slot)).map(|(word, _)| parse(word, spelling)).collect()
}

fn parse(word: &'static str, spelling: &Spelling<'_>) -> Expected {
    let name = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let ty = match name {
        "T" => spelling.types().next(),
        "W" => spelling.types().next().map(|ty| OperandType { bits: 2 * ty.bits, ..ty }),
        // `wmma` does not name the type of factors that are `.f16`.
        "A" | "B" if spelling.types().count() == 2 => Some(OperandType::of(Type::F16)),
        "U" | "A" | "B" => spelling.types().nth(1),
        "L" => spelling.types().last(),
        _ => OperandType::named(name),
    };
    let may_split = word.contains('/') && spelling.has("!v2|v4");
    let shape = match (word.trim_start_matches('?').as_bytes(), ty) {
        ([b'[', ..], None) => Shape::Address,
        ([b'[', ..], Some(_)) => Shape::Coordinates { has_layer: spelling.has("a1d|a2d|acube") },
        (_, None) => Shape::Other(name),
        ([b'#', ..], _) => Shape::Constant,
        _ if may_split && ty.is_some_and(|ty| ty.kind != Kind::Bits) => Shape::Scalar,
        ([b'{', ..], _) => Shape::Vector,
        _ => Shape::Scalar,
    };
    let (ty, is_fragment) = (ty.unwrap_or(PREDICATE), shape == Shape::Vector && spelling.mnemonic.ends_with("mma"));
    let has_alternate_format = spelling.types().any(|ty| ty.kind == Kind::Alternate);
    let stated = || {
        let stated = |space: &&str| spelling.modifiers().any(|modifier| modifier.starts_with(*space));
        let mut spaces = ["global", "shared", "local", "const", "param"].into_iter().filter(stated);
        spaces.next().filter(|_| spaces.next().is_none())
    };
    Expected {
        shape,
        ty: if is_fragment { ty.in_fragment(name, spelling) } else { ty },
        spaces: match shape {
            Shape::Address => stated().unwrap_or(if name.is_empty() { "global|shared|local" } else { name }),
            _ if word.contains('&') => stated().unwrap_or_default(),
            _ => "",
        },
        is_optional: word.starts_with('?'),
        is_fragment,
        // PTX ISA, "Operand Size Exceeding Instruction-Type Size".
        may_be_wider: word.contains('+') && !has_alternate_format,
        may_be_special: word.contains('%')
            && (!word.contains('+') || spelling.types().all(OperandType::can_be_integer)),
        may_be_symbol: word.contains('&'),
        may_be_sink: word.contains('_'),
        may_be_predicate: word.contains('*'),
        may_select: word.contains('.'),
        may_be_parts: may_split && ty.kind == Kind::Bits,
        is_loosely_checked: word.contains('~'),
        may_be_pair: word.contains(','),
        needs_exact_kind: word.contains('!'),
        needs_vector: is_fragment || shape == Shape::Vector && spelling.mnemonic.ends_with("matrix"),
        needs_pair: word.contains(",,"),
        // Beside an alternate format, ptxas takes no constant for a predicate.
        needs_register: word.contains('=') || ty == PREDICATE && has_alternate_format,
    }
}

/// Drops optional operands, the last first, until `count` are left. `None` if that cannot be.
pub fn with_count(mut operands: SmallVec<[Expected; 4]>, count: usize) -> Option<SmallVec<[Expected; 4]>> {
    while operands.len() > count {
        operands.remove(operands.iter().rposition(|operand| operand.is_optional)?);
    }
    (operands.len() == count).then_some(operands)
}
