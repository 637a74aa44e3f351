//! The kinds of kernel. One statement can rule out a way of compiling a whole kernel, so each way has a genre.

use fastrand::Rng;

use super::{Generator, Scope};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Genre {
    #[default]
    Mixed,
    /// Threads have nothing to do with one another, so a gang may go along any axis, and take several blocks.
    Independent,
    /// Shared memory and plain barriers, which cut it into regions.
    Tiled,
    /// Recursive and indirect calls, with barriers and waits inside.
    Calling,
    /// Like the last, with loops at whose heads compiled code takes over.
    Long,
}

/// Writes one statement, or nothing if the scope does not allow it.
pub(super) type StatementKind = fn(&mut Generator, &Scope);

/// The weight from which a kind is in every kernel of a genre.
const ESSENTIAL: usize = 6;

/// The weights in mixed, independent, tiled and calling kernels.
const STATEMENTS: &[([usize; 4], StatementKind)] = &[
    ([12, 6, 6, 6], Generator::arithmetic),
    ([3, 2, 2, 1], Generator::index_arithmetic),
    ([8, 3, 3, 1], Generator::definitions),
    ([3, 1, 1, 1], Generator::advance),
    ([6, 6, 4, 6], Generator::branch),
    ([5, 3, 3, 2], Generator::counted_loop),
    ([4, 3, 3, 2], Generator::jump),
    ([2, 1, 1, 1], Generator::escapable_block),
    ([1, 1, 1, 1], Generator::switch),
    ([1, 1, 1, 1], Generator::irreducible_loop),
    ([2, 2, 2, 12], Generator::call),
    ([7, 3, 2, 2], Generator::read_only_load),
    ([4, 2, 1, 1], Generator::wrapping_load),
    ([3, 1, 1, 1], Generator::checked_load),
    ([2, 6, 3, 1], Generator::guessable_load),
    ([2, 0, 1, 2], Generator::heap_block),
    ([2, 0, 2, 1], Generator::asynchronous_copy),
    ([3, 6, 4, 2], Generator::clustered_loads),
    ([3, 8, 4, 2], Generator::table_walk),
    ([2, 4, 2, 1], Generator::record_access),
    ([7, 4, 4, 3], Generator::private_access),
    ([4, 6, 6, 5], Generator::local_access),
    ([1, 0, 1, 1], Generator::mixed_space_access),
    ([1, 1, 1, 1], Generator::uniform_store),
    ([1, 1, 1, 1], Generator::overlapping_store),
    ([2, 2, 1, 1], Generator::pointer_walk),
    ([2, 2, 2, 1], Generator::atomic),
    ([3, 0, 6, 3], Generator::exchange),
    ([1, 0, 6, 1], Generator::staged_loop),
    ([2, 0, 0, 2], Generator::barrier),
    ([3, 0, 1, 2], Generator::shuffle),
    ([2, 0, 1, 2], Generator::vote),
    ([1, 0, 0, 1], Generator::voting_loop),
    ([0, 0, 0, 3], Generator::critical_section),
];

#[rustfmt::skip]
const BLOCKS: &[[u32; 3]] = &[
    [256, 1, 1], [128, 1, 1], [64, 1, 1], [32, 1, 1], [100, 1, 1], [33, 1, 1], [1, 1, 1], [1, 40, 1],
    [16, 16, 1], [8, 8, 1], [32, 4, 1], [64, 2, 1], [32, 2, 2], [8, 4, 2], [5, 3, 7], [24, 3, 1],
];

#[rustfmt::skip]
const SMALL_BLOCKS: &[[u32; 3]] = &[
    [1, 1, 1], [2, 1, 1], [3, 1, 1], [4, 4, 1], [7, 1, 1], [8, 1, 1], [16, 1, 1], [12, 1, 1],
    [1, 8, 1], [2, 16, 1], [3, 5, 1], [8, 3, 1], [16, 2, 1], [4, 2, 3], [17, 2, 1], [2, 33, 1],
];

/// The input has room for the strides of so many.
const MOST_THREADS: u32 = 1536;

impl Genre {
    pub fn choose(rng: &mut Rng) -> Self {
        match rng.u32(..16) {
            0..4 => Self::Mixed,
            4..9 => Self::Independent,
            9..12 => Self::Tiled,
            12..15 => Self::Calling,
            _ => Self::Long,
        }
    }

    /// The sizes of the block and of the grid.
    pub fn launch(self, rng: &mut Rng) -> [[u32; 3]; 2] {
        let mut any = |blocks: &[[u32; 3]]| blocks[rng.usize(..blocks.len())];
        let (usual, small, long) =
            (any(BLOCKS), any(SMALL_BLOCKS), any(&[[1; 3], [1; 3], [5, 2, 1], [32, 1, 1], [40, 1, 1]]));
        let (block, mut grid) = match self {
            // With 16 warps, the interpreter runs a program that is specialised for the launch.
            Self::Long if long[0] < 8 && rng.u32(..3) == 0 => (long, [16, 1, 1]),
            Self::Long => (long, [rng.u32(1..3), 1, 1]),
            Self::Independent if rng.u32(..3) > 0 => (small, [rng.u32(1..20), rng.u32(1..12), rng.u32(2..6) / 2]),
            Self::Calling if rng.u32(..4) == 0 => ([1; 3], [rng.u32(1..4), 1, 1]),
            _ => (if rng.u32(..5) == 0 { small } else { usual }, [rng.u32(1..4), rng.u32(1..3), 1]),
        };
        while block.iter().chain(&grid).product::<u32>() > MOST_THREADS {
            grid[usize::from(grid[1] > grid[0])] -= 1;
        }
        [block, grid]
    }

    /// Each kernel does without some kinds of statement, so that the others meet in ways that a full mix would hide.
    pub(super) fn statement_kinds(self, rng: &mut Rng) -> Vec<StatementKind> {
        let column = (self as usize).min(Self::Calling as usize);
        let kept = STATEMENTS.iter().filter(|(weights, _)| weights[column] >= ESSENTIAL || rng.bool());
        kept.flat_map(|&(weights, kind)| std::iter::repeat_n(kind, weights[column])).collect()
    }

    pub fn has_shared_memory(self) -> bool {
        self != Self::Independent
    }

    pub fn has_real_calls(self) -> bool {
        matches!(self, Self::Calling | Self::Long)
    }
}
