//! What all the blocks of a launch have in common.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ptxkit_ir::{FRAME_ALIGN, IdVec, KernelInfo, Op, Special, VariableId};
use ptxkit_memory::{MemoryTable, Owner, Range};
use ptxkit_opt::simplify::known_from_block_size;
use ptxkit_target::Arch;

use crate::{LaneMask, Launcher, WARP_SIZE};

pub struct Grid<'a> {
    pub kernel: &'a KernelInfo,
    pub size: [u32; 3],
    pub block_size: [u32; 3],
    pub dynamic_shared_bytes: u32,
    pub parameters: &'a [u8],
    /// Where the module's variables are.
    pub variables: &'a IdVec<VariableId, u64>,
    pub memory: &'a MemoryTable,
    /// Who owns what the kernel allocates.
    pub owner: Owner,
    /// The ordinal of the device, and the architecture that it presents.
    pub device: u8,
    pub board: Arch,
    pub limits: Limits,
    pub id: u64,
    pub is_cooperative: bool,
    pub multiprocessors: u32,
    pub print: &'a (dyn Fn(&[u8]) + Sync),
    /// `None` if the kernel may launch no others.
    pub launcher: Option<&'a dyn Launcher>,
    /// Set from outside the launch.
    pub cancelled: &'a AtomicBool,
    /// Set once a block has failed.
    pub failed: &'a AtomicBool,
}

/// How far a thread block has got in one turn on an engine. Unless it has finished, it can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Finished,
    /// Stalled, and all that its threads did was to sleep and look again.
    Asleep,
    /// It has polled for a while, perhaps for a block that has yet to run.
    Stalled,
    /// It has run for a while.
    Busy,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The stack of each thread, for recursion and `alloca`. A GPU's frames also hold registers, so they are no smaller.
    pub stack_bytes: u32,
    /// What `malloc` in kernels may hand out.
    pub heap_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { stack_bytes: 1024, heap_bytes: 8 << 20 }
    }
}

impl Grid<'_> {
    pub fn threads_per_block(&self) -> u32 {
        self.block_size.iter().product()
    }

    pub fn warps_per_block(&self) -> u32 {
        self.threads_per_block().div_ceil(WARP_SIZE as u32)
    }

    pub fn lanes_of(&self, warp: u32) -> LaneMask {
        LaneMask::first(self.threads_per_block() - warp * WARP_SIZE as u32)
    }

    pub fn block_count(&self) -> u64 {
        self.size.iter().map(|&length| u64::from(length)).product()
    }

    /// Where the block's shared memory ends.
    pub fn shared_bytes(&self) -> u32 {
        self.kernel.dynamic_shared_address() + self.dynamic_shared_bytes
    }

    #[inline]
    pub fn stack_bytes(&self) -> u32 {
        let dynamic = if self.kernel.has_dynamic_stack { self.limits.stack_bytes } else { 0 };
        (self.kernel.local_bytes + dynamic).next_multiple_of(FRAME_ALIGN)
    }

    /// The range of the table, or else the pageable memory, that holds an address.
    pub fn range_at(&self, address: u64) -> Option<Arc<Range>> {
        self.memory.find(address).or_else(|| self.memory.find_pageable(address, self.id))
    }

    /// The result of an op, if it is the same throughout the launch.
    pub fn known_result(&self, op: &Op) -> Option<u64> {
        match *op {
            Op::Special { special: Special::GridSize(axis), .. } => Some(self.size[usize::from(axis)].into()),
            Op::Special { special: Special::Address(variable), .. } => Some(self.variables[variable]),
            Op::Load { access, .. } if access.semantics.is_weak() && access.count == 1 => {
                let start = access.parameter_offset(self.parameters.len() as u64)?;
                let bytes = &self.parameters[start as usize..][..access.size() as usize];
                Some(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            _ => known_from_block_size(op, self.block_size),
        }
    }

    #[inline]
    pub fn should_stop(&self) -> bool {
        self.failed.load(Ordering::Relaxed) || self.cancelled.load(Ordering::Relaxed)
    }
}

/// Turns a number into coordinates, x running fastest.
#[inline]
pub fn coordinates(number: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    if number < x {
        [number as u32, 0, 0]
    } else {
        [number % x, number / x % y, number / x / y].map(|axis| axis as u32)
    }
}
