//! A stack of its own for compiled code, on which it can be suspended or given up.
//!
//! Whenever a fiber is suspended, its frames own nothing. So it can be reset without unwinding.

use std::mem::ManuallyDrop;

use corosensei::stack::{DefaultStack, Stack as _, StackPointer};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use parking_lot::Mutex;
use ptxkit_ir::{FRAME_ALIGN, OriginId};
use ptxkit_memory::Claim;
use ptxkit_warp::Grid;

use super::{Context, Entry, NO_CALL};
use crate::manifest::Header;

/// What Rust's part of a call back may take.
const FOR_RUST: u64 = 256 << 10;
const LARGEST_STACK: u64 = 1 << 30;
/// What each call through the scheduler takes besides the callee's frame.
const FOR_OUTSIDE_CALL: u64 = 1024;

/// Stacks that are kept for later launches. The pages that a large one has touched are better given back.
static SPARE_STACKS: Mutex<Vec<Stack>> = Mutex::new(Vec::new());
const MOST_SPARE_STACKS: usize = 256;
const LARGEST_SPARE_STACK: u64 = 16 << 20;

pub struct Stack {
    memory: DefaultStack,
    /// Keeps kernels that may touch all of the process's memory off it.
    _claim: Claim,
    /// The origins of the calls under way, which compiled code keeps. Only its capacity is used.
    calls: Vec<u32>,
}

pub struct Fiber {
    coroutine: ManuallyDrop<Coroutine<Order, Report, (), Stack>>,
    pub lowest_address: u64,
    pub calls: *mut u32,
}

/// What a suspended fiber is to do.
#[derive(Clone, Copy)]
pub enum Order {
    /// To call a unit, and to report when that has returned.
    Enter { entry: Entry, context: *mut Context, thread: u32, mask: u32, top: u64, calls: *mut u32 },
    /// To return this from the step at which it stands.
    Answer(u32),
}

#[derive(Clone, Copy)]
pub enum Report {
    Returned {
        is_deoptimised: bool,
    },
    /// It stands at a step that needs the scheduler.
    Step {
        number: u32,
        mask: u32,
    },
    /// The server has the reason. The fiber cannot go on.
    Failed,
    /// It has no room to enter a unit.
    Overflowed,
}

pub type Link = Yielder<Order, Report>;

// SAFETY: it is the `DefaultStack` within, which has its guard page.
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> StackPointer {
        self.memory.base()
    }

    fn limit(&self) -> StackPointer {
        self.memory.limit()
    }
}

impl Stack {
    /// One that is enough for a unit in this launch, or else as large as the host has room for.
    pub fn for_unit(header: &Header, grid: &Grid<'_>, spares: &mut Vec<Self>) -> Option<Self> {
        let depth = (grid.stack_bytes() / FRAME_ALIGN) as usize + 3;
        let for_each_call =
            header.native_bytes_for_each_call.max(if grid.threads_per_block() == 1 { FOR_OUTSIDE_CALL } else { 0 });
        let least = 2 * Self::reserve(header);
        let wanted = (least + depth as u64 * for_each_call).min(LARGEST_STACK).max(least);
        let take =
            |spares: &mut Vec<Self>| Some(spares.swap_remove(spares.iter().rposition(|it| it.bytes() >= wanted)?));
        let mut sizes = std::iter::successors(Some(wanted.next_power_of_two()), |size| Some(size / 2))
            .take_while(|&size| size >= least);
        let mut stack =
            take(spares).or_else(|| take(&mut SPARE_STACKS.lock())).or_else(|| sizes.find_map(Self::new))?;
        stack.calls.try_reserve(depth).ok()?;
        Some(stack)
    }

    /// What has to be left when a unit starts, or one of its recursive functions does.
    pub fn reserve(header: &Header) -> u64 {
        FOR_RUST + header.native_bytes
    }

    fn new(bytes: u64) -> Option<Self> {
        let memory = DefaultStack::new(bytes as usize).ok()?;
        let _claim = Claim::new(memory.limit().get() as u64, memory.base().get() - memory.limit().get());
        Some(Self { memory, _claim, calls: Vec::new() })
    }

    fn bytes(&self) -> u64 {
        (self.base().get() - self.limit().get()) as u64
    }

    pub fn keep_for_later(self) {
        let mut spares = SPARE_STACKS.lock();
        if self.bytes() <= LARGEST_SPARE_STACK && spares.len() < MOST_SPARE_STACKS {
            spares.push(self);
        }
    }
}

impl Fiber {
    pub fn new(mut stack: Stack) -> Self {
        let (lowest_address, calls) = (stack.limit().get() as u64, stack.calls.as_mut_ptr());
        // SAFETY: `for_unit` has reserved room for some.
        unsafe { calls.write(NO_CALL) };
        let coroutine = Coroutine::with_stack(stack, |link: &Link, order| _ = obey(link, order));
        Self { coroutine: ManuallyDrop::new(coroutine), lowest_address, calls }
    }

    /// # Safety
    /// A unit that the order enters or goes back to is given a context that is ready for it, and so is what it calls.
    #[inline]
    pub unsafe fn resume(&mut self, order: Order) -> Report {
        match self.coroutine.resume(order) {
            CoroutineResult::Yield(report) => report,
            CoroutineResult::Return(()) => unreachable!("a fiber that stands at no step was given an answer"),
        }
    }

    /// The calls under way from the entry at `first` on, innermost first.
    ///
    /// # Safety
    /// `first` was given to a unit on this fiber, which has not returned.
    pub unsafe fn callers(&self, first: *const u32) -> Vec<OriginId> {
        // SAFETY: compiled code ends the list within its room, whenever it is suspended.
        let entries = (0..).map(|index| unsafe { first.add(index).read() });
        let mut callers = Vec::from_iter(entries.take_while(|&origin| origin != NO_CALL).map(OriginId));
        callers.reverse();
        callers
    }

    /// Gives up whatever was running.
    pub fn into_stack(self) -> Stack {
        let mut this = ManuallyDrop::new(self);
        // SAFETY: `this` is not used again.
        unsafe { this.take_stack() }
    }

    /// # Safety
    /// The fiber is not used again.
    unsafe fn take_stack(&mut self) -> Stack {
        // SAFETY: the frames of a suspended fiber own nothing, and the caller promises the rest.
        unsafe {
            self.coroutine.force_reset();
            ManuallyDrop::take(&mut self.coroutine).into_stack()
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: this is its end.
        unsafe { self.take_stack() }.keep_for_later();
    }
}

/// Enters units for as long as it is told to, and gives the answer that follows.
pub fn obey(link: &Link, mut order: Order) -> u32 {
    loop {
        let report = match order {
            Order::Answer(answer) => return answer,
            // SAFETY: whoever has resumed the fiber vouches for the context.
            Order::Enter { context, .. } if (&raw const order as u64) < unsafe { (*context).native_limit } => {
                Report::Overflowed
            }
            // SAFETY: as above.
            Order::Enter { entry, context, thread, mask, top, calls } => unsafe {
                super::server::attach(context, link);
                calls.write(NO_CALL);
                Report::Returned { is_deoptimised: entry(context, thread, mask, top, calls) != 0 }
            },
        };
        order = link.suspend(report);
    }
}
