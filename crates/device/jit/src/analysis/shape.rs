//! How a register's value changes from lane to lane.

use ptxkit_ir::{Width, sign_extend};

use crate::rows::Rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// No write has been seen yet.
    Unknown,
    /// Kept in scalars.
    Linear(Linear),
    /// Kept in a vector.
    Varying,
}

/// Lane `x` of a row holds `base + stride * x`. Only the base is kept at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear {
    /// Whether each row has a base of its own.
    pub per_row: bool,
    /// Sign-extended from the register's width.
    pub stride: i64,
    /// How many low bits of the base are known to be zero.
    pub zeros: u32,
    pub wrap: Option<Wrap>,
}

/// The value was extended from a narrower index, which may wrap between two lanes and so break the stride.
///
/// PTX arithmetic wraps, so that cannot be assumed away. The narrow index's base is kept too. With it an access can
/// test for wrapping in one comparison, and the exact value of every lane can still be had:
/// `base + scale * (extend(narrow + stride * x) - extend(narrow))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub width: Width,
    pub signed: bool,
    pub stride: i64,
    pub scale: i64,
}

impl Shape {
    pub const UNIFORM: Self = Self::Linear(Linear::UNIFORM);

    pub fn linear(self) -> Option<Linear> {
        match self {
            Self::Linear(linear) => Some(linear),
            _ => None,
        }
    }

    pub fn is_uniform(self) -> bool {
        self.linear().is_some_and(|linear| linear.is_flat() && !linear.per_row)
    }

    /// A shape that can hold values of both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, shape) | (shape, Self::Unknown) => shape,
            (Self::Linear(a), Self::Linear(b))
                if a.stride == b.stride && a.wrap.zip(b.wrap).is_none_or(|(a, b)| a == b) =>
            {
                Self::Linear(Linear {
                    per_row: a.per_row || b.per_row,
                    zeros: a.zeros.min(b.zeros),
                    wrap: a.wrap.or(b.wrap),
                    ..a
                })
            }
            _ => Self::Varying,
        }
    }
}

impl Linear {
    pub const UNIFORM: Self = Self { per_row: false, stride: 0, zeros: 0, wrap: None };

    /// Whether all the lanes of a row hold the same.
    pub fn is_flat(self) -> bool {
        self.stride == 0 && self.wrap.is_none()
    }

    pub fn base_count(self, rows: Rows) -> usize {
        if self.per_row { rows.count() as usize } else { 1 }
    }

    /// The value in lane `x` of a row, before it is cut to the register's width.
    pub fn value_at(self, x: u32, base: u64, narrow: u64) -> u64 {
        let step = |stride: i64| stride.wrapping_mul(x.into());
        base.wrapping_add_signed(self.wrap.map_or(step(self.stride), |wrap| {
            let extend =
                |bits: u64| if wrap.signed { sign_extend(bits, wrap.width) } else { (bits & wrap.width.mask()) as i64 };
            (extend(narrow.wrapping_add_signed(step(wrap.stride))) - extend(narrow)).wrapping_mul(wrap.scale)
        }))
    }
}

impl Wrap {
    /// A narrow base from which no row wraps.
    pub fn harmless_base(self) -> u64 {
        (if self.stride < 0 { self.width.mask() } else { 0 }) ^ (if self.signed { self.width.sign_bit() } else { 0 })
    }
}
