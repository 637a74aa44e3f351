//! The syntax tree. It keeps all that a module says except comments and layout.
//!
//! Instructions share one shape, an opcode with operands, so the tree holds instructions that no engine runs yet.
//! What an opcode means is decided when it is lowered.

use ptxkit_target::{Arch, IsaVersion};

pub use crate::body::Body;
pub use crate::numbers::Numbers;

pub type Name = compact_str::CompactString;

/// A range of bytes in the text that was parsed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub version: IsaVersion,
    pub version_span: Span,
    pub target: Target,
    /// 32 or 64. A module that does not say has 32-bit addresses.
    pub address_size: u8,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub arch: Arch,
    /// Such as `debug` and `texmode_independent`.
    pub options: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Variable(Variable),
    Function(Function),
    Alias { alias: Name, aliasee: Name, span: Span },
    File(SourceFile),
    Section(Section),
    Pragma(Vec<String>),
}

/// A `.file` directive.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    pub index: u32,
    /// Escapes are decoded, and a separate directory is joined on.
    pub path: String,
    pub timestamp_and_size: Option<(u64, u64)>,
}

/// Debug data.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// With its dot, as in `.debug_info`.
    pub name: Name,
    pub lines: Vec<SectionLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SectionLine {
    Label(Name),
    Data { ty: Type, values: Vec<SectionValue> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SectionValue {
    Integer(i64),
    /// A label, variable or section, plus an offset.
    Symbol(Name, i64),
    /// The distance from the second label to the first.
    Difference(Name, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// No directive: private to the module.
    Internal,
    Visible,
    Extern,
    Weak,
    Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateSpace {
    Reg,
    Const,
    Global,
    Local,
    Param,
    Shared,
    Tex,
}

/// A type that a declaration can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Type {
    Pred,
    B8, B16, B32, B64, B128,
    U8, U16, U32, U64,
    S8, S16, S32, S64,
    F16, F16x2, Bf16, Bf16x2, F32, F64,
    Texref, Samplerref, Surfref,
}

/// One declared name. `.reg .b32 a, b;` gives two of these.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub linkage: Linkage,
    pub space: StateSpace,
    pub attributes: Vec<Attribute>,
    pub align: Option<u32>,
    /// The 4 of `.v4`, and 1 for a scalar.
    pub vector: u8,
    pub ty: Type,
    pub pointer: Option<PointerAttribute>,
    pub name: Name,
    /// `%r<5>` declares `%r0` to `%r4`.
    pub count: Option<u32>,
    /// Array lengths, outermost first. `None` is `[]`.
    pub dimensions: Vec<Option<u64>>,
    pub initializer: Option<Initializer>,
    /// The span of the name.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Managed,
    Unified(u64, u64),
}

/// The `.ptr` attribute of a kernel parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerAttribute {
    pub space: Option<StateSpace>,
    /// In `.ptr .texref`, which clang writes for an image handle.
    pub opaque: Option<Type>,
    pub align: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    Literal(Literal),
    Address(SymbolAddress),
    /// `0xFF00(x)`: the byte of an address that the mask selects. Byte 0 is the lowest.
    AddressByte(SymbolAddress, u8),
    List(Vec<Initializer>),
    /// Consecutive elements of a [`Self::List`] that are constants.
    Numbers(Numbers),
    /// `{ filter_mode = nearest, width = 4 }`, for the opaque types.
    Fields(Vec<(Name, Operand)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SymbolAddress {
    pub name: Name,
    /// Written `generic(name)`.
    pub generic: bool,
    pub offset: i64,
}

/// The value of a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    /// Two's complement bits.
    Integer(u64),
    /// The bits of a `0f` constant.
    F32(u32),
    /// The bits of a `0d` or decimal constant.
    F64(u64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub linkage: Linkage,
    /// `.entry` rather than `.func`.
    pub is_kernel: bool,
    pub attributes: Vec<Attribute>,
    pub name: Name,
    pub signature: Signature,
    /// `None` in a declaration.
    pub body: Option<Body>,
    /// The span of the name.
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub results: Vec<Variable>,
    pub parameters: Vec<Variable>,
    pub directives: Vec<FunctionDirective>,
}

/// What may follow a parameter list.
#[derive(Clone, Debug, PartialEq)]
pub enum FunctionDirective {
    /// Such as `.maxntid 256, 1, 1` or `.noreturn`. The name has no dot.
    Tuning {
        name: Name,
        values: Vec<u32>,
    },
    Pragma(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Instruction(Instruction),
    Label(Name, Span),
    Variable(Box<Variable>),
    /// Braces, which open a scope.
    Block(Vec<Statement>),
    Location(Location),
    Pragma(Vec<String>),
    CallPrototype {
        label: Name,
        signature: Box<Signature>,
    },
    CallTargets {
        label: Name,
        targets: Vec<Name>,
    },
    BranchTargets {
        label: Name,
        targets: Vec<Name>,
    },
}

/// A `.loc` directive.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub position: SourcePosition,
    pub inlined: Option<Box<Inlined>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    /// The index of a [`SourceFile`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Inlined {
    /// A label in `.debug_str`, plus an offset.
    pub function_name: (Name, i64),
    pub at: SourcePosition,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub guard: Option<Guard>,
    /// With all its modifiers, as in `ld.global.L1::evict_last.v2.f32`.
    pub opcode: Name,
    pub operands: Vec<Operand>,
    /// From the opcode to the last operand.
    pub span: Span,
}

/// `@p` or `@!p`.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub predicate: Name,
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A register, variable, function or label, with any selector: `%r1`, `%tid.x`, `a.b0`.
    Name(Name),
    Literal(Literal),
    /// `_`
    Sink,
    /// `!p`
    Not(Name),
    /// `-a`, in video instructions.
    Negated(Name),
    /// `name+4`
    Offset(Name, i64),
    /// `name[2]` or `name[%r1+2]`: an array element. The index counts elements.
    Element(Name, Box<Address>),
    /// `[%rd1+8]`
    Address(Address),
    /// `[%rd1+8].unified`
    UnifiedAddress(Address),
    /// `[texture, sampler, {x, y}]`: brackets with more than one operand.
    Coordinates(Vec<Operand>),
    /// `{a, b}`
    Vector(Vec<Operand>),
    /// `(a, b)`, in calls.
    List(Vec<Operand>),
    /// `d|p`
    Pair(Box<(Operand, Operand)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// A register or a variable. `None` in an absolute address.
    pub base: Option<Name>,
    pub offset: i64,
}
