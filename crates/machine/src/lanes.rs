use std::ops::{BitAnd, BitOr, BitOrAssign, Deref, DerefMut};

use ptxkit_ir::{Id, Value};

pub const WARP_SIZE: usize = ptxkit_target::limits::WARP_SIZE as usize;

/// The lanes of one warp. Bit `n` stands for `%laneid == n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneMask(pub u32);

/// One register of one warp.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; WARP_SIZE]);

impl LaneMask {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// The lanes of a warp that has `count` threads left to it.
    pub fn first(count: u32) -> Self {
        Self(1u32.checked_shl(count).map_or(u32::MAX, |bit| bit - 1))
    }

    #[inline(always)]
    pub fn from_fn(holds: impl Fn(usize) -> bool) -> Self {
        let mut mask = 0;
        for lane in 0..WARP_SIZE {
            mask |= u32::from(holds(lane)) << lane;
        }
        Self(mask)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        u64::from(self.0) >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Lane 0, if there is none.
    #[inline(always)]
    pub fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize % WARP_SIZE
    }

    /// With every lane present the loop has a fixed length, and so becomes vector code.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        if self == Self::ALL {
            for lane in 0..WARP_SIZE {
                visit(lane);
            }
        } else {
            for lane in self.iter() {
                visit(lane);
            }
        }
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = (!self.is_empty()).then(|| self.lowest());
            self.0 &= self.0.wrapping_sub(1);
            lane
        })
    }
}

impl BitAnd for LaneMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for LaneMask {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Lanes {
    #[inline(always)]
    pub fn splat(bits: u64) -> Self {
        Self([bits; WARP_SIZE])
    }

    #[inline(always)]
    pub fn from_fn(of_lane: impl Fn(usize) -> u64) -> Self {
        let mut lanes = Self::default();
        for (lane, bits) in lanes.iter_mut().enumerate() {
            *bits = of_lane(lane);
        }
        lanes
    }

    /// An operand in every lane.
    #[inline(always)]
    pub fn of(value: Value, registers: &[Lanes]) -> Self {
        match value {
            Value::Reg(reg) => registers[reg.index()],
            Value::Const(bits) => Self::splat(bits),
        }
    }

    /// As [`Self::of`], with no copy of a register. A constant is put in `spare`.
    #[inline(always)]
    pub fn borrow<'a>(value: Value, registers: &'a [Lanes], spare: &'a mut Option<Lanes>) -> &'a Self {
        match value {
            Value::Reg(reg) => &registers[reg.index()],
            Value::Const(bits) => spare.insert(Self::splat(bits)),
        }
    }

    /// An operand in one lane.
    #[inline(always)]
    pub fn one_of(value: Value, registers: &[Lanes], lane: usize) -> u64 {
        match value {
            Value::Reg(reg) => registers[reg.index()][lane],
            Value::Const(bits) => bits,
        }
    }

    #[inline(always)]
    pub fn assign(&mut self, active: LaneMask, new: &Self) {
        if active == LaneMask::ALL {
            *self = *new;
        } else {
            *self = Self::from_fn(|lane| if active.has(lane) { new[lane] } else { self[lane] });
        }
    }
}

impl Deref for Lanes {
    type Target = [u64; WARP_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
