//! How a register's value changes from lane to lane.

use ptxkit_ir::Width;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// No write has been seen yet.
    Unknown,
    /// Kept in a scalar.
    Linear(Linear),
    /// Kept in a vector.
    Varying,
}

/// Each lane holds what the first does, plus a constant of its own. Only the first lane's value is kept at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear {
    pub pattern: Pattern,
    /// How many low bits of the first lane's value are known, and what they are.
    pub known: u32,
    pub low: u64,
}

/// The constants of the lanes, as a number in [`Patterns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(usize);

pub struct Patterns {
    all: Vec<Box<[u64]>>,
    numbers: FxHashMap<Box<[u64]>, Pattern>,
}

/// A mask of the lowest `count` bits.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count.min(64)).unwrap_or(0)
}

impl Shape {
    pub const UNIFORM: Self = Self::Linear(Linear::UNIFORM);

    pub fn linear(self) -> Option<Linear> {
        if let Self::Linear(linear) = self { Some(linear) } else { None }
    }

    pub fn is_uniform(self) -> bool {
        self.linear().is_some_and(Linear::is_flat)
    }

    /// A shape that can hold values of both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, shape) | (shape, Self::Unknown) => shape,
            (Self::Linear(a), Self::Linear(b)) if a.pattern == b.pattern => {
                Self::Linear(a.knowing(a.known.min(b.known).min((a.low ^ b.low).trailing_zeros()), a.low))
            }
            _ => Self::Varying,
        }
    }
}

impl Linear {
    pub const UNIFORM: Self = Self { pattern: Pattern(0), known: 0, low: 0 };

    pub fn constant(bits: u64, width: Width) -> Self {
        Self::UNIFORM.knowing(width.bits(), bits)
    }

    pub fn knowing(self, known: u32, low: u64) -> Self {
        Self { known, low: low & low_bits(known), ..self }
    }

    pub fn is_flat(self) -> bool {
        self.pattern == Pattern(0)
    }

    /// How many low bits of the first lane's value are known to be zero.
    pub fn zeros(self) -> u32 {
        self.low.trailing_zeros().min(self.known)
    }
}

impl Patterns {
    pub fn new(lanes: u32) -> Self {
        let flat: Box<[u64]> = vec![0; lanes as usize].into();
        Self { all: vec![flat.clone()], numbers: FxHashMap::from_iter([(flat, Pattern(0))]) }
    }

    /// What each lane adds to the first one's value, modulo the register's width.
    pub fn offsets(&self, linear: Linear) -> &[u64] {
        &self.all[linear.pattern.0]
    }

    /// The shape of a register whose lanes differ as these do, and whose `known` low bits are as in these.
    pub fn like(&mut self, values: &[u64], width: Width, known: u32) -> Linear {
        let offsets: Box<[u64]> = values.iter().map(|value| value.wrapping_sub(values[0]) & width.mask()).collect();
        let pattern = *self.numbers.entry(offsets).or_insert_with_key(|offsets| {
            self.all.push(offsets.clone());
            Pattern(self.all.len() - 1)
        });
        Linear { pattern, ..Linear::UNIFORM }.knowing(known.min(width.bits()), values[0])
    }

    /// Each lane's value, if the first lane's unknown bits were zero.
    pub fn values(&self, linear: Linear, width: Width) -> Vec<u64> {
        self.offsets(linear).iter().map(|offset| linear.low.wrapping_add(*offset) & width.mask()).collect()
    }
}
