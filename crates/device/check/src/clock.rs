//! Vector clocks for millions of threads.
//!
//! A clock is an immutable tree over the threads' numbers, with 32 branches at each level: lanes, warps, and then the
//! digits of the block's number. A time at a node holds for all below it, so a barrier is one entry. Clocks share
//! their subtrees, so handing one on costs nothing, and a join only visits what differs.

use std::rc::Rc;

use ptxkit_warp::LaneMask;

use crate::time::Time;

const LEVEL_BITS: u32 = 5;
const BRANCHES: usize = 1 << LEVEL_BITS;
const THREAD_BITS: u32 = 2 * LEVEL_BITS;

/// For each thread, the time before which its accesses are known.
#[derive(Clone, Default)]
pub struct Clock(Option<Rc<Node>>);

struct Node {
    floor: Time,
    /// The greatest time here or below.
    latest: Time,
    /// Empty, or [`BRANCHES`] long.
    children: Box<[Clock]>,
}

/// The depth that all the clocks of a launch have.
#[derive(Clone, Copy)]
pub struct Shape {
    block_bits: u32,
}

impl Shape {
    pub fn for_blocks(count: u64) -> Self {
        Self { block_bits: (u64::BITS - count.saturating_sub(1).leading_zeros()).next_multiple_of(LEVEL_BITS).min(50) }
    }

    pub fn of_block(self, block: u64, time: Time) -> Clock {
        Clock::uniform(time).under(block, self.block_bits)
    }

    pub fn of_lanes(self, block: u64, warp: u32, lanes: LaneMask, time: Time) -> Clock {
        let mut clock = Clock::uniform(time);
        if lanes != LaneMask::ALL {
            let children = (0..BRANCHES).map(|lane| if lanes.has(lane) { clock.clone() } else { Clock::default() });
            clock = Clock(Some(Rc::new(Node { floor: 0, latest: time, children: children.collect() })));
        }
        clock.under(block << LEVEL_BITS | u64::from(warp), self.block_bits + LEVEL_BITS)
    }

    pub fn time_of(self, mut clock: &Clock, block: u64, thread: u32) -> Time {
        let (key, mut bits, mut time) = (block << THREAD_BITS | u64::from(thread), self.block_bits + THREAD_BITS, 0);
        while let Some(node) = &clock.0 {
            time = time.max(node.floor);
            if node.children.is_empty() {
                break;
            }
            bits -= LEVEL_BITS;
            clock = &node.children[(key >> bits) as usize % BRANCHES];
        }
        time
    }
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn join(&mut self, other: &Self) {
        if !other.is_empty() && !self.is(other) {
            *self = self.joined(other);
        }
    }

    fn uniform(time: Time) -> Self {
        Self(Some(Rc::new(Node { floor: time, latest: time, children: Box::default() })))
    }

    /// This as the subtree at the end of a path with so many bits.
    fn under(self, path: u64, bits: u32) -> Self {
        let latest = self.0.as_ref().map_or(0, |node| node.latest);
        (0..bits).step_by(LEVEL_BITS as usize).fold(self, |child, shift| {
            let mut children = vec![Self::default(); BRANCHES].into_boxed_slice();
            children[(path >> shift) as usize % BRANCHES] = child;
            Self(Some(Rc::new(Node { floor: 0, latest, children })))
        })
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// One of the two where it can be, so that later joins find them the same.
    fn joined(&self, other: &Self) -> Self {
        let (a, b) = match (&self.0, &other.0) {
            (None, _) => return other.clone(),
            (Some(a), Some(b)) if !Rc::ptr_eq(a, b) && a.floor < b.latest => (a, b),
            _ => return self.clone(),
        };
        if b.floor >= a.latest {
            return other.clone();
        }
        let children: Box<[Self]> = match (&*a.children, &*b.children) {
            ([], only) | (only, []) => only.into(),
            (ours, theirs) => ours.iter().zip(theirs).map(|(ours, theirs)| ours.joined(theirs)).collect(),
        };
        let floor = a.floor.max(b.floor);
        let is_like = |node: &Node| {
            node.floor == floor
                && node.children.len() == children.len()
                && node.children.iter().zip(&children).all(|(old, new)| old.is(new))
        };
        match () {
            _ if is_like(a) => self.clone(),
            _ if is_like(b) => other.clone(),
            _ => Self(Some(Rc::new(Node { floor, latest: a.latest.max(b.latest), children }))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_agree_with_a_plain_table() {
        const BLOCKS: usize = 40;
        let (shape, mut random) = (Shape::for_blocks(BLOCKS as u64), fastrand::Rng::with_seed(1));
        let mut clocks = vec![(Clock::default(), vec![0; BLOCKS * 64]); 4];
        for _ in 0..300 {
            let (block, warp, time) = (random.usize(..BLOCKS), random.u32(..2), random.u64(1..100));
            let lanes = if random.bool() { LaneMask::ALL } else { LaneMask(random.u32(..)) };
            let table = |holds: &dyn Fn(usize) -> bool| {
                Vec::from_iter((0..BLOCKS * 64).map(|at| if at / 64 == block && holds(at % 64) { time } else { 0 }))
            };
            let (other, others_table) = match random.u8(..3) {
                0 => (shape.of_block(block as u64, time), table(&|_| true)),
                1 => (
                    shape.of_lanes(block as u64, warp, lanes, time),
                    table(&|thread| thread / 32 == warp as usize && lanes.has(thread % 32)),
                ),
                _ => clocks[random.usize(..4)].clone(),
            };
            let (clock, table) = &mut clocks[random.usize(..4)];
            clock.join(&other);
            for (at, (time, others)) in table.iter_mut().zip(others_table).enumerate() {
                *time = others.max(*time);
                assert_eq!(shape.time_of(clock, at as u64 / 64, at as u32 % 64), *time);
            }
        }
    }
}
