//! The sizes of types and the places of their fields, as PTX's data layout has them.

use super::Module;
use crate::lexer::{Kind, Token, text};
use crate::syntax::{Tokens, inside, integer_width, split_commas, split_type};

/// No integer or vector is aligned to more.
const WIDEST_INTEGER: u64 = 16;
/// Far more than real types nest. A type that holds itself is no valid IR.
const MOST_LEVELS: u32 = 2000;

/// A type, with any name looked up.
pub(crate) enum Shape<'a> {
    Scalar(Tokens<'a>),
    Array { length: u64, element: Tokens<'a>, is_vector: bool },
    Structure { fields: Vec<Tokens<'a>>, is_packed: bool },
}

/// In bytes. The size includes the padding at the end.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: u64,
}

impl<'a> Module<'a> {
    /// `None`, here and below, for an opaque structure and for what is no type.
    pub fn shape<'t>(&'t self, mut ty: Tokens<'t>) -> Option<Shape<'t>> {
        if let [name @ Token { kind: Kind::Local, .. }] = ty {
            ty = split_type(self.definitions.get(name.text())?.get(1..)?)?.0;
        }
        Some(match ty {
            [open, length, times, element @ .., _] if times.is("x") => {
                Shape::Array { length: length.text().parse().ok()?, element, is_vector: open.is("<") }
            }
            [open, ..] if open.is("<") => Shape::Structure { fields: split_commas(inside(ty, 1)), is_packed: true },
            [open, ..] if open.is("{") => Shape::Structure { fields: split_commas(inside(ty, 0)), is_packed: false },
            _ => Shape::Scalar(ty),
        })
    }

    pub fn layout(&self, ty: Tokens<'_>) -> Option<Layout> {
        self.layout_within(ty, MOST_LEVELS)
    }

    /// The offset of each field.
    pub fn offsets(&self, fields: &[Tokens<'_>], is_packed: bool) -> Option<Vec<u64>> {
        Some(self.place(fields, is_packed, MOST_LEVELS)?.0)
    }

    fn layout_within(&self, ty: Tokens<'_>, levels: u32) -> Option<Layout> {
        let name = ty.first().filter(|first| first.kind == Kind::Local).map(Token::text);
        if let Some(&known) = name.and_then(|name| self.layouts.borrow().get(name).copied()).as_ref() {
            return Some(known);
        }
        let levels = levels.checked_sub(1)?;
        let layout = match self.shape(ty)? {
            Shape::Scalar(ty) => {
                let bytes = self.scalar_size(ty)?;
                let align = bytes.next_power_of_two().min(WIDEST_INTEGER);
                Layout { size: bytes.next_multiple_of(align), align }
            }
            Shape::Array { length, element, is_vector } => {
                let element = self.layout_within(element, levels)?;
                let size = element.size.checked_mul(length)?;
                let align = if is_vector { size.checked_next_power_of_two()? } else { element.align };
                Layout { size: size.next_multiple_of(align), align }
            }
            Shape::Structure { fields, is_packed } => self.place(&fields, is_packed, levels)?.1,
        };
        self.layouts.borrow_mut().extend(name.map(|name| (name.to_owned(), layout)));
        Some(layout)
    }

    fn place(&self, fields: &[Tokens<'_>], is_packed: bool, levels: u32) -> Option<(Vec<u64>, Layout)> {
        let (mut offsets, mut end, mut widest) = (Vec::new(), 0u64, 1);
        for field in fields {
            let Layout { size, align } = self.layout_within(field, levels)?;
            let align = if is_packed { 1 } else { align };
            let start = end.checked_next_multiple_of(align)?;
            offsets.push(start);
            (end, widest) = (start.checked_add(size)?, widest.max(align));
        }
        Some((offsets, Layout { size: end.checked_next_multiple_of(widest)?, align: widest }))
    }

    /// The bytes that a store of the type writes.
    pub fn scalar_size(&self, ty: Tokens<'_>) -> Option<u64> {
        match ty.first()?.text() {
            "half" | "bfloat" => Some(2),
            "float" => Some(4),
            "double" => Some(8),
            "fp128" => Some(16),
            "ptr" => Some(self.pointer_size(ty.get(3).map_or("", Token::text))),
            _ => integer_width(text(ty)).map(|bits| bits.div_ceil(8).into()),
        }
    }

    /// The data layout lists the narrow pointers: `p:32:32` for every address space, or `p3:32:32` for one.
    fn pointer_size(&self, space: &str) -> u64 {
        let layout = self.definitions.get("datalayout").and_then(|line| line.last()).map_or("", Token::text);
        let is_narrow =
            |part: &str| part.strip_prefix('p')?.strip_suffix(":32:32").map(|it| it.is_empty() || it == space);
        if layout.split('-').any(|part| is_narrow(part) == Some(true)) { 4 } else { 8 }
    }
}
