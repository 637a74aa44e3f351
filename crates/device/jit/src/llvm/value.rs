//! LLVM's types, constants and named values, as text.

use std::fmt::{self, Display};

use ptxkit_ir::{Format, Width};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    pub element: Element,
    /// `None` for a scalar.
    pub lanes: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element {
    Int(u32),
    Float(Format),
    Half,
    Pointer,
}

/// An LLVM value. It prints with its type, and its `name` without.
#[derive(Clone)]
pub struct Val {
    pub ty: Type,
    pub name: String,
}

impl Type {
    pub const BOOL: Self = Self::int(1);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const POINTER: Self = Self { element: Element::Pointer, lanes: None };

    pub const fn int(bits: u32) -> Self {
        Self { element: Element::Int(bits), lanes: None }
    }

    pub const fn of(width: Width) -> Self {
        Self::int(width.bits())
    }

    pub const fn times(self, lanes: u32) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    pub const fn scalar(self) -> Self {
        Self { lanes: None, ..self }
    }

    /// As many elements, of another kind.
    pub const fn with(self, element: Element) -> Self {
        Self { element, ..self }
    }

    /// Of one element.
    pub fn bits(self) -> u32 {
        match self.element {
            Element::Int(bits) => bits,
            Element::Float(format) => format.width().bits(),
            Element::Half => 16,
            Element::Pointer => 64,
        }
    }

    /// The same in every element. The type is an integer.
    pub fn constant(self, bits: u64) -> Val {
        let number = self.scalar().literal(bits);
        let name = if self.lanes.is_some() { format!("splat ({} {number})", self.scalar()) } else { number };
        Val { ty: self, name }
    }

    /// A constant vector of these integers.
    pub fn list(self, elements: impl Iterator<Item = u64>) -> Val {
        let elements: Vec<String> = elements.map(|bits| self.scalar().constant(bits).to_string()).collect();
        Val { ty: self.times(elements.len() as u32), name: format!("<{}>", elements.join(", ")) }
    }

    pub fn zero(self) -> Val {
        self.named("zeroinitializer")
    }

    pub fn named(self, name: impl Into<String>) -> Val {
        Val { ty: self, name: name.into() }
    }

    /// As it appears in the name of an intrinsic.
    pub fn suffix(self) -> String {
        let lanes = self.lanes.map_or(String::new(), |lanes| format!("v{lanes}"));
        match self.element {
            Element::Int(bits) => format!("{lanes}i{bits}"),
            Element::Float(_) | Element::Half => format!("{lanes}f{}", self.bits()),
            Element::Pointer => format!("{lanes}p0"),
        }
    }

    fn literal(self, bits: u64) -> String {
        (bits & u64::MAX >> 64u32.saturating_sub(self.bits())).to_string()
    }
}

impl Val {
    pub fn is_constant(&self) -> bool {
        !self.name.starts_with('%')
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.element) {
            (Some(lanes), _) => write!(f, "<{lanes} x {}>", self.scalar()),
            (None, Element::Int(bits)) => write!(f, "i{bits}"),
            (None, Element::Float(Format::F32)) => f.write_str("float"),
            (None, Element::Float(Format::F64)) => f.write_str("double"),
            (None, Element::Half) => f.write_str("half"),
            (None, Element::Pointer) => f.write_str("ptr"),
        }
    }
}

impl Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}
