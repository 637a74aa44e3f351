//! Matrices that are spread over the registers of a warp. PTX ISA, "Warp Level Matrix Multiply-Accumulate".

use crate::{Rounding, SmallFloat, Width};

/// `D = A * B + C`. The arguments are the registers of A, B and C, and the results those of D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixProduct {
    pub a: Fragment,
    /// Transposed, so that its lines run along the inner dimension as A's do.
    pub b: Fragment,
    pub c: Fragment,
    pub d: Fragment,
    pub arithmetic: MatrixArithmetic,
    /// If A is sparse, its selector. A then has only the elements that are kept, and the metadata is a last argument.
    pub sparsity_selector: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixArithmetic {
    Single,
    Double(Rounding),
    Integer {
        saturates: bool,
    },
    /// Counts the bits in which two words differ, or else those that both have.
    CountBits {
        differing: bool,
    },
}

/// One matrix as `lines` of `length` elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fragment {
    pub element: Element,
    pub lines: u8,
    pub length: u8,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Small(SmallFloat),
    Tf32,
    F32,
    F64,
    Int {
        bits: u8,
        signed: bool,
    },
    /// 32 elements of `.b1`.
    BitWord,
}

/// Which lane has which elements. In the first three, four lanes share each line, and eight lines make a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A register's worth at a time. Further registers go to the tile below, then along, and then down again.
    A,
    /// Likewise, but first along.
    B,
    /// As A, two elements at a time.
    Accumulator,
    /// The rest are for `mma.m8n8k4` on `.f16`, four products at once. They lie along the diagonal of one larger
    /// product, eight lines each. Here a lane has one line.
    QuadLines,
    /// A lane has one element of each of four lines.
    QuadAcross,
    /// A lane has one line of its own product's result.
    QuadHalves,
    QuadSingles,
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::Small(format) => format.width().bits(),
            Self::Int { bits, .. } => bits.into(),
            Self::Tf32 | Self::F32 | Self::BitWord => 32,
            Self::F64 => 64,
        }
    }

    pub fn register_width(self) -> Width {
        if self == Self::F64 { Width::B64 } else { Width::B32 }
    }

    pub fn per_register(self) -> u32 {
        self.register_width().bits() / self.bits()
    }
}

impl Fragment {
    /// How many elements each lane has.
    pub fn share(self) -> u32 {
        match self.layout {
            Layout::QuadHalves | Layout::QuadSingles => 8,
            _ => u32::from(self.lines) * u32::from(self.length) / 32,
        }
    }

    pub fn registers(self) -> u32 {
        self.share() / self.element.per_register()
    }

    /// How many adjacent elements of a line a lane has, in the layouts that have tiles.
    pub fn run(self) -> u32 {
        if self.layout == Layout::Accumulator { 2 } else { self.element.per_register() }
    }

    /// The line of a lane's element, and its place along that line.
    #[inline]
    pub fn place(self, lane: u32, index: u32) -> (u32, u32) {
        let (first_of_product, upper_half) = (lane / 4 % 4 * 8, lane / 16 * 4);
        let quad_line = |line| first_of_product + upper_half + line;
        let (run, tiles_down) = (self.run(), u32::from(self.lines) / 8);
        let in_tile = |down: u32, along: u32| (8 * down + lane / 4, (4 * along + lane % 4) * run + index % run);
        match (self.layout, index / run) {
            (Layout::A | Layout::Accumulator | Layout::B, tile) => {
                let stacked = if self.layout == Layout::B { 1 } else { tiles_down.min(2) };
                let (stack, tiles_along) = (tile / stacked, u32::from(self.length) / (4 * run));
                in_tile(stack / tiles_along * stacked + tile % stacked, stack % tiles_along)
            }
            (Layout::QuadLines, _) => (quad_line(lane % 4), index),
            (Layout::QuadAcross, _) => (quad_line(index), lane % 4),
            (Layout::QuadHalves, _) => (quad_line(lane % 4), first_of_product + index),
            (Layout::QuadSingles, _) => (quad_line(lane & 1 | index & 2), first_of_product + (index & 5 | lane & 2)),
        }
    }
}

impl MatrixProduct {
    /// Four bits of metadata describe a chunk of a sparse row, of which half is kept.
    pub fn kept_per_chunk(&self) -> u8 {
        match self.a.element.bits() {
            32 => 1,
            4 => 4,
            _ => 2,
        }
    }

    /// How many lanes of each four supply metadata.
    pub fn metadata_lanes(&self) -> u8 {
        self.a.length / self.kept_per_chunk() / 4
    }
}
