//! The widths of registers, the floating-point formats that arithmetic has, and its rounding modes.

/// The size of a register. A value is its bits, zero-extended to 64; only operations tell integers from floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Pred,
    B8,
    B16,
    B32,
    B64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

impl Width {
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B8 => 8,
            Self::B16 => 16,
            Self::B32 => 32,
            Self::B64 => 64,
        }
    }

    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The narrowest width that holds this many bytes, up to eight.
    pub const fn holding(bytes: u32) -> Self {
        match bytes {
            0..=1 => Self::B8,
            2 => Self::B16,
            3..=4 => Self::B32,
            _ => Self::B64,
        }
    }

    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }
}

impl Format {
    pub const fn width(self) -> Width {
        match self {
            Self::F32 => Width::B32,
            Self::F64 => Width::B64,
        }
    }

    /// The bit that makes a NaN quiet.
    pub const fn quiet_bit(self) -> u64 {
        self.min_normal() >> 1
    }

    /// The NaN that arithmetic makes. Hosts differ in theirs, and so would the engines.
    pub const fn nan(self) -> u64 {
        match self {
            Self::F32 => 0x7fff_ffff,
            Self::F64 => 0xfff8_0000_0000_0000,
        }
    }

    /// The bits of the nearest number in this format.
    pub const fn bits_of(self, number: f64) -> u64 {
        match self {
            Self::F32 => (number as f32).to_bits() as u64,
            Self::F64 => number.to_bits(),
        }
    }

    /// The bits of the smallest normal number.
    pub const fn min_normal(self) -> u64 {
        match self {
            Self::F32 => 1 << 23,
            Self::F64 => 1 << 52,
        }
    }
}
