//! The syntax tree as PTX text. Constants print as their bits, so nothing is lost to rounding.

use std::fmt::{Display, Formatter, Result};

use crate::ast::{
    Address, Attribute, Function, FunctionDirective, Initializer, Instruction, Item, Linkage, Literal, Location,
    Module, Operand, Section, SectionLine, SectionValue, Signature, SourceFile, SourcePosition, Statement,
    SymbolAddress, Variable,
};
use crate::string::Quoted;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, ".version {}\n.target {}", self.version, self.target.arch)?;
        for option in &self.target.options {
            write!(f, ", {option}")?;
        }
        writeln!(f, "\n.address_size {}\n", self.address_size)?;
        self.items.iter().try_for_each(|item| writeln!(f, "{item}"))
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Variable(variable) => write!(f, "{variable};"),
            Self::Function(function) => function.fmt(f),
            Self::Alias { alias, aliasee, .. } => write!(f, ".alias {alias}, {aliasee};"),
            Self::File(file) => file.fmt(f),
            Self::Section(section) => section.fmt(f),
            Self::Pragma(strings) => Pragma(strings).fmt(f),
        }
    }
}

impl Display for SourceFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, ".file {} {}", self.index, Quoted(&self.path))?;
        self.timestamp_and_size.map_or(Ok(()), |(timestamp, size)| write!(f, ", {timestamp}, {size}"))
    }
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, ".section {}\n{{", self.name)?;
        for line in &self.lines {
            match line {
                SectionLine::Label(label) => writeln!(f, "{label}:")?,
                SectionLine::Data { ty, values } => writeln!(f, "\t.{} {}", ty.name(), Commas(values))?,
            }
        }
        f.write_str("}")
    }
}

impl Display for SectionValue {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Symbol(name, offset) => write!(f, "{name}{}", Offset(*offset)),
            Self::Difference(end, start) => write!(f, "{end}-{start}"),
        }
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write_linkage(f, self.linkage)?;
        write!(f, ".{}", self.space.name())?;
        write_attributes(f, &self.attributes)?;
        write_alignment(f, self.align)?;
        if self.vector != 1 {
            write!(f, " .v{}", self.vector)?;
        }
        write!(f, " .{}", self.ty.name())?;
        if let Some(pointer) = self.pointer {
            f.write_str(" .ptr")?;
            for name in pointer.space.map(|space| space.name()).into_iter().chain(pointer.opaque.map(|ty| ty.name())) {
                write!(f, " .{name}")?;
            }
            write_alignment(f, pointer.align)?;
        }
        write!(f, " {}", self.name)?;
        if let Some(count) = self.count {
            write!(f, "<{count}>")?;
        }
        for dimension in &self.dimensions {
            match dimension {
                Some(length) => write!(f, "[{length}]")?,
                None => f.write_str("[]")?,
            }
        }
        self.initializer.iter().try_for_each(|initializer| write!(f, " = {initializer}"))
    }
}

fn write_linkage(f: &mut Formatter<'_>, linkage: Linkage) -> Result {
    if linkage == Linkage::Internal { Ok(()) } else { write!(f, ".{} ", linkage.name()) }
}

fn write_attributes(f: &mut Formatter<'_>, attributes: &[Attribute]) -> Result {
    if attributes.is_empty() { Ok(()) } else { write!(f, " .attribute({})", Commas(attributes)) }
}

fn write_alignment(f: &mut Formatter<'_>, align: Option<u32>) -> Result {
    align.map_or(Ok(()), |bytes| write!(f, " .align {bytes}"))
}

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Managed => f.write_str(".managed"),
            Self::Unified(high, low) => write!(f, ".unified({high:#x}, {low:#x})"),
        }
    }
}

impl Display for Initializer {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Literal(literal) => literal.fmt(f),
            Self::Address(address) => address.fmt(f),
            Self::AddressByte(address, byte) => write!(f, "0xFF{}({address})", "00".repeat(usize::from(*byte))),
            Self::List(elements) => write!(f, "{{{}}}", Commas(elements)),
            Self::Numbers(numbers) => Commas(numbers.iter()).fmt(f),
            Self::Fields(fields) => {
                write!(f, "{{{}}}", Commas(fields.iter().map(|(field, value)| format!("{field} = {value}"))))
            }
        }
    }
}

impl Display for SymbolAddress {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (name, offset) = (&self.name, Offset(self.offset));
        if self.generic { write!(f, "generic({name}){offset}") } else { write!(f, "{name}{offset}") }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Self::Integer(bits) => write!(f, "{}", bits as i64),
            Self::F32(bits) => write!(f, "0f{bits:08X}"),
            Self::F64(bits) => write!(f, "0d{bits:016X}"),
        }
    }
}

impl Function {
    /// Prints as all that comes before the body.
    pub fn head(&self) -> impl Display {
        Head(self)
    }
}

struct Head<'a>(&'a Function);

impl Display for Head<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write_linkage(f, self.0.linkage)?;
        f.write_str(if self.0.is_kernel { ".entry" } else { ".func" })?;
        write_attributes(f, &self.0.attributes)?;
        write_signature(f, &self.0.name, &self.0.signature)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.head().fmt(f)?;
        match &self.body {
            Some(body) => {
                f.write_str("\n")?;
                write_block(f, body, 0)
            }
            None => f.write_str(";"),
        }
    }
}

fn write_signature(f: &mut Formatter<'_>, name: &str, signature: &Signature) -> Result {
    if !signature.results.is_empty() {
        write!(f, " ({})", Commas(&signature.results))?;
    }
    write!(f, " {name}({})", Commas(&signature.parameters))?;
    signature.directives.iter().try_for_each(|directive| match directive {
        FunctionDirective::Tuning { name, values } if values.is_empty() => write!(f, " .{name}"),
        FunctionDirective::Tuning { name, values } => write!(f, " .{name} {}", Commas(values)),
        FunctionDirective::Pragma(strings) => write!(f, " {}", Pragma(strings)),
    })
}

fn write_block(f: &mut Formatter<'_>, statements: &[Statement], depth: usize) -> Result {
    let indent = |f: &mut Formatter<'_>, depth| (0..depth).try_for_each(|_| f.write_str("\t"));
    f.write_str("{\n")?;
    for statement in statements {
        indent(f, if matches!(statement, Statement::Label(..)) { depth } else { depth + 1 })?;
        match statement {
            Statement::Instruction(instruction) => write!(f, "{instruction};")?,
            Statement::Label(label, _) => write!(f, "{label}:")?,
            Statement::Variable(variable) => write!(f, "{variable};")?,
            Statement::Block(inner) => write_block(f, inner, depth + 1)?,
            Statement::Location(location) => location.fmt(f)?,
            Statement::Pragma(strings) => Pragma(strings).fmt(f)?,
            Statement::CallPrototype { label, signature } => {
                write!(f, "{label}: .callprototype")?;
                write_signature(f, "_", signature)?;
                f.write_str(";")?;
            }
            Statement::CallTargets { label, targets } => write!(f, "{label}: .calltargets {};", Commas(targets))?,
            Statement::BranchTargets { label, targets } => write!(f, "{label}: .branchtargets {};", Commas(targets))?,
        }
        f.write_str("\n")?;
    }
    indent(f, depth)?;
    f.write_str("}")
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, ".loc {}", self.position)?;
        self.inlined.iter().try_for_each(|inlined| {
            let (label, offset) = &inlined.function_name;
            write!(f, ", function_name {label}{}, inlined_at {}", Offset(*offset), inlined.at)
        })
    }
}

impl Display for SourcePosition {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{} {} {}", self.file, self.line, self.column)
    }
}

/// Without the semicolon.
impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(guard) = &self.guard {
            write!(f, "@{}{} ", if guard.negated { "!" } else { "" }, guard.predicate)?;
        }
        f.write_str(&self.opcode)?;
        if self.operands.is_empty() { Ok(()) } else { write!(f, " {}", Commas(&self.operands)) }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Literal(literal) => literal.fmt(f),
            Self::Sink => f.write_str("_"),
            Self::Not(name) => write!(f, "!{name}"),
            Self::Negated(name) => write!(f, "-{name}"),
            Self::Offset(name, offset) => write!(f, "{name}+{offset}"),
            Self::Element(name, index) => write!(f, "{name}{index}"),
            Self::Address(address) => address.fmt(f),
            Self::UnifiedAddress(address) => write!(f, "{address}.unified"),
            Self::Coordinates(operands) => write!(f, "[{}]", Commas(operands)),
            Self::Vector(operands) => write!(f, "{{{}}}", Commas(operands)),
            Self::List(operands) => write!(f, "({})", Commas(operands)),
            Self::Pair(pair) => write!(f, "{}|{}", pair.0, pair.1),
        }
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.base {
            Some(base) => write!(f, "[{base}{}]", Offset(self.offset)),
            None => write!(f, "[{}]", self.offset),
        }
    }
}

/// Nothing for zero. A negative offset prints as `+-8`, because ptxas refuses `[a-8]`.
struct Offset(i64);

impl Display for Offset {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.0 == 0 { Ok(()) } else { write!(f, "+{}", self.0) }
    }
}

struct Pragma<'a>(&'a [String]);

impl Display for Pragma<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, ".pragma {};", Commas(self.0.iter().map(|string| Quoted(string))))
    }
}

struct Commas<I>(I);

impl<I: IntoIterator<Item: Display> + Clone> Display for Commas<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut separator = "";
        self.0.clone().into_iter().try_for_each(|item| write!(f, "{}{item}", std::mem::replace(&mut separator, ", ")))
    }
}
