//! How threads map to lanes.

use ptxkit_ir::Special;

pub const WARP_LANES: u32 = 32;

/// The threads that compiled code runs together, one in each lane. A gang of one lane is scalar code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gang {
    pub block_size: [u32; 3],
    /// A power of two, up to a warp.
    pub lanes: u32,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Threads of one block in the order of their numbers, as in a warp.
    Linear,
    /// Threads that differ only along this axis. Where blocks are shorter than the gang, it takes several.
    Along(u8),
    /// The whole block, however many lanes that takes. It is only for analysis.
    Block,
}

impl Gang {
    pub fn warp(block_size: [u32; 3]) -> Self {
        Self { block_size, lanes: WARP_LANES, layout: Layout::Linear }
    }

    pub fn threads(self) -> u32 {
        self.block_size.iter().product()
    }

    /// The threads of a block that gangs take in turn: all of them, or one row along the axis.
    pub fn row_length(self) -> u32 {
        if let Layout::Along(axis) = self.layout { self.block_size[usize::from(axis)] } else { self.threads() }
    }

    pub fn blocks_at_once(self) -> u32 {
        if let Layout::Along(_) = self.layout { (self.lanes / self.row_length()).max(1) } else { 1 }
    }

    /// Whether every gang has a thread in every lane.
    pub fn is_always_full(self) -> bool {
        self.layout == Layout::Block || self.row_length().is_multiple_of(self.lanes)
    }

    /// What a special register holds in each lane, for enough gangs to show all that they have in common. `None` if
    /// the lanes of a gang agree on it.
    pub fn samples(self, special: Special) -> Option<impl Iterator<Item = Vec<u64>>> {
        let (lanes, length, size) = (self.lanes, self.row_length(), self.block_size);
        // A lane's value is its thread's number, divided by the first and modulo the second.
        let (divisor, modulus) = match (self.layout, special) {
            (Layout::Linear, Special::ThreadIndex(axis)) => {
                let (inner, outer) = size.split_at(axis.into());
                (inner.iter().product(), if outer[1..].iter().all(|&it| it == 1) { u32::MAX } else { outer[0] })
            }
            (Layout::Linear, Special::Lane) => (1, WARP_LANES),
            (Layout::Along(own), Special::ThreadIndex(axis)) if axis == own => {
                (1, if length < lanes { length } else { u32::MAX })
            }
            (Layout::Along(own), Special::BlockIndex(axis)) if axis == own && self.blocks_at_once() > 1 => {
                (length, u32::MAX)
            }
            _ => return None,
        };
        let (count, step) = match special {
            Special::BlockIndex(_) => (2, self.blocks_at_once() * length),
            _ => (length.div_ceil(lanes), lanes),
        };
        Some(
            (0..count)
                .map(move |gang| (0..lanes).map(|lane| ((gang * step + lane) / divisor % modulus).into()).collect()),
        )
    }
}
