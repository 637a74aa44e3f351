//! A running block, and the instructions that its warps can carry out alone.

use std::sync::atomic::{AtomicU64, Ordering, fence};

use ptxkit_ir::{Callee, Id, Instruction, Intent, Op, OriginId, Special, Width};

use crate::access::with_cell;
use crate::copies::PendingCopies;
use crate::grid::coordinates;
use crate::nested::LastErrors;
use crate::texture::TextureWorkspace;
use crate::translate::{AddressSpaces, Request};
use crate::{Cause, Fault, Grid, LaneMask, Lanes, Overrun, WARP_SIZE, collective, compute, in_widest_vectors};

/// The memory of a running thread block. It serves one block of the grid after another.
pub struct ThreadBlock<'a> {
    pub grid: &'a Grid<'a>,
    pub index: [u32; 3],
    multiprocessor: u32,
    identity: u64,
    pub(crate) spaces: AddressSpaces<'a>,
    pub(crate) copies: PendingCopies,
    pub(crate) last_errors: LastErrors,
    /// `None` until the first look-up.
    pub(crate) texture_workspace: Option<Box<TextureWorkspace>>,
    /// `%tid` for each warp that has asked.
    thread_indices: Vec<[Lanes; 3]>,
}

static MADE: AtomicU64 = AtomicU64::new(0);

impl<'a> ThreadBlock<'a> {
    /// `None` if the host has no memory for it.
    pub fn new(grid: &'a Grid<'a>, multiprocessor: u32) -> Option<Self> {
        Some(Self {
            grid,
            index: [0; 3],
            multiprocessor,
            identity: MADE.fetch_add(1, Ordering::Relaxed),
            spaces: AddressSpaces::new(grid)?,
            copies: PendingCopies::default(),
            last_errors: LastErrors::default(),
            texture_workspace: None,
            thread_indices: Vec::new(),
        })
    }

    /// A number that no other has had, by which whoever keeps its addresses can tell that they are still its own.
    #[inline]
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// Becomes the block with this number, ready for a program with this many memory instructions.
    #[inline]
    pub fn start(&mut self, number: u64, site_count: u32) {
        self.index = coordinates(number, self.grid.size);
        self.spaces.reserve_sites(site_count);
    }

    /// The host addresses of shared memory, of the first thread's stack, and of the parameters.
    #[inline]
    pub fn host_addresses(&self) -> [u64; 3] {
        self.spaces.host_addresses()
    }

    /// Where one thread's access finds its bytes on the host. They stay there until this is next called or executes.
    pub fn locate(
        &mut self,
        instruction: &Instruction,
        warp: u32,
        lane: usize,
        address: u64,
    ) -> Result<u64, Box<Fault>> {
        let (access, intent) = instruction.op.access().zip(instruction.op.intent()).expect("it is an access");
        let request = Request { is_atomic: intent == Intent::Update, ..Request::of(access, intent != Intent::Read) };
        let earlier_overruns = self.spaces.overruns.len();
        let host = self.spaces.translate_single(access.site, request, warp * WARP_SIZE as u32 + lane as u32, address);
        self.spaces.overruns[earlier_overruns..].iter_mut().for_each(|it| it.origin = Some(instruction.origin));
        host.map_err(|cause| self.fault(*cause, warp, lane, instruction.origin))
    }

    /// Carries out an instruction for the `active` lanes. A collective finds all its members among them.
    ///
    /// # Panics
    /// If the op needs an engine: its [`ptxkit_ir::Control`] is neither `InPlace` nor `Collective`.
    #[inline(never)]
    pub fn execute(
        &mut self,
        instruction: &Instruction,
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> Result<(), Box<Fault>> {
        if instruction.op.effects().touches_copies {
            let is_done = self.follow_copies(&instruction.op, warp, active, registers);
            if is_done.map_err(|fault| self.fault(fault.1, warp, fault.0, instruction.origin))? {
                return Ok(());
            }
        }
        let earlier_overruns = self.spaces.overruns.len();
        let result = in_widest_vectors(
            #[inline(always)]
            || self.execute_inline(instruction, warp, active, registers),
        );
        self.spaces.overruns[earlier_overruns..].iter_mut().for_each(|it| it.origin = Some(instruction.origin));
        result
    }

    /// The first access at each site that has used an allocation's slack, since this was last called.
    #[inline]
    pub fn take_overruns(&mut self) -> Vec<Overrun> {
        std::mem::take(&mut self.spaces.overruns)
    }

    #[inline(always)]
    fn execute_inline(
        &mut self,
        instruction: &Instruction,
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> Result<(), Box<Fault>> {
        let result = match &instruction.op {
            Op::Compute { operation, dst, args } => {
                compute::compute(*operation, *dst, args, active, registers);
                Ok(())
            }
            Op::Special { special, dst } => {
                registers[dst.index()].assign(active, &self.special(*special, warp, active));
                Ok(())
            }
            Op::Collective { kind, members, dst, args, .. } => {
                let [members, first, second] = [*members, args[0], args[1]].map(|value| Lanes::of(value, registers));
                registers[dst.index()].assign(active, &collective::exchange(*kind, active, &members, &[first, second]));
                Ok(())
            }
            Op::Load { access, dsts } => {
                with_cell!(access.width, C => self.spaces.load::<C>(access, dsts, warp, active, registers))
            }
            Op::Store { access, values } => {
                with_cell!(access.width, C => self.spaces.store::<C>(access, values, warp, active, registers))
            }
            Op::Atomic { op, access, dst, args } => {
                self.spaces.update((*op, access, *dst, args), warp, active, registers)
            }
            Op::Call(call) => match call.callee {
                Callee::System(function) => self.system_call(function, call, warp, active, registers),
                _ => unreachable!("a call needs a scheduler"),
            },
            Op::Check(check) => {
                check.dsts.iter().for_each(|dst| registers[dst.index()].assign(active, &Lanes::splat(0)));
                Ok(())
            }
            &(Op::FirstLane { dst, value } | Op::LeadingLanes { dst, predicate: value, .. }) => {
                let own = Lanes::of(value, registers);
                registers[dst.index()].assign(active, &own);
                Ok(())
            }
            Op::Fence { .. } => {
                fence(Ordering::SeqCst);
                Ok(())
            }
            Op::AsyncCommit | Op::AsyncWait { .. } => unreachable!("{} only concerns the copies", instruction.op),
            Op::Sleep => {
                std::hint::spin_loop();
                Ok(())
            }
            Op::Trap => Err(Box::new((active.lowest(), Cause::Trap))),
            Op::Barrier { .. } | Op::Alloca { .. } | Op::RestoreStack { .. } => {
                unreachable!("{} needs a scheduler", instruction.op)
            }
        };
        result.map_err(|fault| self.fault(fault.1, warp, fault.0, instruction.origin))
    }

    #[cold]
    pub fn fault(&self, cause: Cause, warp: u32, lane: usize, origin: OriginId) -> Box<Fault> {
        Box::new(Fault { cause, block: self.index, thread: self.thread_index(warp, lane), origin, callers: Vec::new() })
    }

    fn thread_index(&self, warp: u32, lane: usize) -> [u32; 3] {
        coordinates(u64::from(warp) * WARP_SIZE as u64 + lane as u64, self.grid.block_size)
    }

    #[inline(always)]
    pub(crate) fn special(&mut self, special: Special, warp: u32, active: LaneMask) -> Lanes {
        let grid = self.grid;
        Lanes::splat(match special {
            Special::ThreadIndex(axis) => return self.thread_indices_of(warp)[usize::from(axis)],
            Special::Lane => return Lanes::from_fn(|lane| lane as u64),
            Special::BlockSize(axis) => grid.block_size[usize::from(axis)].into(),
            Special::BlockIndex(axis) => self.index[usize::from(axis)].into(),
            Special::GridSize(axis) => grid.size[usize::from(axis)].into(),
            Special::Warp => warp.into(),
            Special::Multiprocessor => self.multiprocessor.into(),
            Special::Multiprocessors => grid.multiprocessors.into(),
            Special::GridId => grid.id,
            Special::IsCooperative => grid.is_cooperative.into(),
            Special::DynamicSharedSize => grid.dynamic_shared_bytes.into(),
            Special::ActiveMask => active.0.into(),
            Special::Nanoseconds => nanoseconds_since_boot(),
            Special::Address(variable) => grid.variables[variable],
            Special::DynamicSharedAddress => unreachable!("lowering has made it a constant"),
            Special::FrameAddress | Special::FramePart { .. } | Special::StackTop => {
                unreachable!("{special:?} needs a scheduler")
            }
        })
    }

    #[inline(always)]
    pub(crate) fn thread_indices_of(&mut self, warp: u32) -> &[Lanes; 3] {
        if self.thread_indices.len() <= warp as usize {
            self.add_thread_indices(warp);
        }
        &self.thread_indices[warp as usize]
    }

    #[cold]
    fn add_thread_indices(&mut self, last_warp: u32) {
        for warp in self.thread_indices.len() as u32..=last_warp {
            let threads: [_; WARP_SIZE] = std::array::from_fn(|lane| self.thread_index(warp, lane));
            self.thread_indices.push([0, 1, 2].map(|axis| Lanes::from_fn(|lane| threads[lane][axis].into())));
        }
    }
}

/// A GPU's timer does not start with the program, and some programs count on that.
fn nanoseconds_since_boot() -> u64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable, and every Linux has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}
