//! How a warp lies in its block.

use ptxkit_warp::WARP_SIZE;

/// A warp is seen as rows of lanes, along each of which only `%tid.x` changes.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub block_size: [u32; 3],
    /// Lanes in a row.
    pub length: u32,
    /// False where the block's rows do not tile a warp. The warp is then one row, in which any index may change.
    pub are_regular: bool,
}

pub const LANES: u32 = WARP_SIZE as u32;

impl Rows {
    pub fn new(block_size @ [x, y, z]: [u32; 3]) -> Self {
        let (length, are_regular) = match x {
            _ if x.is_multiple_of(LANES) || y * z == 1 => (LANES, true),
            // With shorter rows, a scalar for each would cost more than a vector.
            8 | 16 => (x, true),
            _ => (LANES, false),
        };
        Self { block_size, length, are_regular }
    }

    pub fn count(self) -> u32 {
        LANES / self.length
    }

    pub fn threads(self) -> u32 {
        self.block_size.iter().product()
    }

    pub fn warps(self) -> u32 {
        self.threads().div_ceil(LANES)
    }
}
