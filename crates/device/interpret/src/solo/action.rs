//! One instruction as a closure over packed registers, with its operation and its kinds of operand built in.
//!
//! Each closure ends by calling the next, so a run of them has no loop around it and each jump is predicted apart.

use std::rc::Rc;

use ptxkit_ir::{
    Access, BasicBlockId, Control, Evaluator, Function, Id, Instruction, Op, Operation, OriginId, Reg, Special, Value,
    Width,
};
use ptxkit_warp::{Cause, Fault, Grid, LaneMask, Lanes, SingleAccess, ThreadBlock, WARP_SIZE};

use crate::frame::FRAME_ADDRESS;
use crate::spin_budget::SpinBudget;

/// It is given the registers of the current call.
pub type Action = Rc<dyn Fn(&mut [u64], &mut Thread<'_, '_>) -> Next>;

/// Why a run of actions has ended. It fits in two machine registers, which the jumps between actions depend on.
#[derive(Clone, Copy)]
pub enum Next {
    Block(BasicBlockId),
    /// At the latch of a loop.
    Head(BasicBlockId),
    /// At the latch of a loop that may be waiting.
    AfterTrip(BasicBlockId),
    /// At the instruction with this number in the function, which may be the scheduler's business.
    Instruction(u32),
    Return,
    Exit,
    /// See [`Thread::take_fault`].
    Fault,
}

/// What an action can reach besides registers.
pub struct Thread<'a, 'b> {
    pub block: &'a mut ThreadBlock<'b>,
    pub spin_budget: &'a mut SpinBudget,
    pub stack_bytes: u32,
    /// Within the block.
    index: u32,
    /// The operands of an instruction that runs as if for a whole warp.
    operands: Vec<Lanes>,
    fault: Option<Box<Fault>>,
}

impl<'a, 'b> Thread<'a, 'b> {
    pub fn new(block: &'a mut ThreadBlock<'b>, spin_budget: &'a mut SpinBudget, warp: u32, lane: usize) -> Self {
        let (stack_bytes, index) = (block.grid.stack_bytes(), warp * WARP_SIZE as u32 + lane as u32);
        Self { block, spin_budget, stack_bytes, index, operands: Vec::new(), fault: None }
    }

    #[cold]
    pub fn fault(&self, cause: Cause, origin: OriginId) -> Box<Fault> {
        self.block.fault(cause, self.warp(), self.lane(), origin)
    }

    pub fn take_fault(&mut self) -> Box<Fault> {
        self.fault.take().expect("an action that faults leaves the fault here")
    }

    fn warp(&self) -> u32 {
        self.index / WARP_SIZE as u32
    }

    fn lane(&self) -> usize {
        self.index as usize % WARP_SIZE
    }
}

#[inline(always)]
pub fn read(value: Value, registers: &[u64]) -> u64 {
    match value {
        Value::Reg(reg) => registers[reg.index()],
        Value::Const(bits) => bits,
    }
}

/// Whether a run of actions has to end before the op. A lone lane is all the members of a collective.
pub fn needs_scheduler(op: &Op) -> bool {
    match op.effects().control {
        Control::Call | Control::Stack | Control::Barrier => true,
        Control::InPlace | Control::Collective | Control::Frame => false,
    }
}

pub fn ending(next: Next) -> Action {
    Rc::new(move |_, _| next)
}

/// Goes on to `next` if `condition` is `stays_if`, and else leaves for the block `other`.
pub fn branching(condition: Reg, stays_if: bool, other: BasicBlockId, next: Action) -> Action {
    Rc::new(move |registers, thread| match (registers[condition.index()] != 0) == stays_if {
        true => next(registers, thread),
        false => Next::Block(other),
    })
}

/// For an instruction that does not [need the scheduler](needs_scheduler).
pub fn decode(instruction: &Instruction, function: &Function, grid: &Grid<'_>, next: Action) -> Action {
    let origin = instruction.origin;
    match instruction.op {
        ref op if op.effects().touches_copies => as_for_a_warp(instruction.clone(), next),
        Op::Compute { operation, dst, args } => operation.evaluate_with(Compute { operation, dst, args, next }),
        Op::Special { special: Special::Address(variable), dst } => {
            let address = grid.variables[variable];
            assigning(dst, move |_| address, next)
        }
        Op::Special { special, dst } if let Some(offset) = special.frame_offset() => {
            let register = function.registers.len() + FRAME_ADDRESS;
            assigning(dst, move |registers| registers[register] + offset, next)
        }
        Op::Load { access, .. } | Op::Store { access, .. } if access.is_indivisible_vector() => {
            as_for_a_warp(instruction.clone(), next)
        }
        Op::Load { access, ref dsts } => {
            let general = load(access, dsts.to_vec(), origin, Rc::clone(&next));
            match (plain_base(&access), access.width) {
                (Some(base), Width::B8) => plain_load::<1>(access, base, dsts[0], general, next),
                (Some(base), Width::B16) => plain_load::<2>(access, base, dsts[0], general, next),
                (Some(base), Width::B32) => plain_load::<4>(access, base, dsts[0], general, next),
                (Some(base), Width::B64) => plain_load::<8>(access, base, dsts[0], general, next),
                _ => general,
            }
        }
        Op::Store { access, ref values } => {
            let general = store(access, values.to_vec(), origin, Rc::clone(&next));
            match (plain_base(&access), access.width) {
                (Some(base), Width::B8) => plain_store::<1>(access, base, values[0], general, next),
                (Some(base), Width::B16) => plain_store::<2>(access, base, values[0], general, next),
                (Some(base), Width::B32) => plain_store::<4>(access, base, values[0], general, next),
                (Some(base), Width::B64) => plain_store::<8>(access, base, values[0], general, next),
                _ => general,
            }
        }
        _ => as_for_a_warp(instruction.clone(), next),
    }
}

fn assigning(dst: Reg, value: impl Fn(&[u64]) -> u64 + 'static, next: Action) -> Action {
    Rc::new(move |registers, thread| {
        registers[dst.index()] = value(registers);
        next(registers, thread)
    })
}

fn fallible(
    step: impl Fn(&mut [u64], &mut Thread<'_, '_>) -> Result<(), Box<Fault>> + 'static,
    next: Action,
) -> Action {
    Rc::new(move |registers, thread| match step(registers, thread) {
        Ok(()) => next(registers, thread),
        Err(fault) => {
            thread.fault = Some(fault);
            Next::Fault
        }
    })
}

struct Compute {
    operation: Operation,
    dst: Reg,
    args: [Value; 3],
    next: Action,
}

impl Evaluator for Compute {
    type Output = Action;

    fn cheap(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> Action {
        use Value::{Const, Reg};
        let Self { dst, args, next, .. } = self;
        match args {
            [Reg(a), Const(b), Const(c)] => assigning(dst, move |r| function(r[a.index()], b, c), next),
            [Reg(a), Reg(b), Const(c)] => assigning(dst, move |r| function(r[a.index()], r[b.index()], c), next),
            [a, b, c] => assigning(dst, move |r| function(read(a, r), read(b, r), read(c, r)), next),
        }
    }

    fn costly(self, _: &dyn Fn(u64, u64, u64) -> u64) -> Action {
        let Self { operation, dst, args, next } = self;
        assigning(dst, move |registers| operation.evaluate(args.map(|arg| read(arg, registers))), next)
    }
}

/// The register that holds the address, if the access is of the commonest kind.
fn plain_base(access: &Access) -> Option<Reg> {
    access.base.reg().filter(|_| access.count == 1 && access.semantics.is_weak() && access.base_width == Width::B64)
}

/// `general` takes over where the address is outside the range that the instruction last touched.
fn plain_load<const BYTES: u32>(access: Access, base: Reg, dst: Reg, general: Action, next: Action) -> Action {
    let Access { site, offset, .. } = access;
    Rc::new(move |registers, thread| {
        let address = registers[base.index()].wrapping_add_signed(offset);
        let Some(bits) = thread.block.load_remembered::<BYTES>(site, thread.index, address) else {
            return general(registers, thread);
        };
        registers[dst.index()] = bits;
        next(registers, thread)
    })
}

fn plain_store<const BYTES: u32>(access: Access, base: Reg, value: Value, general: Action, next: Action) -> Action {
    let Access { site, offset, .. } = access;
    Rc::new(move |registers, thread| {
        let address = registers[base.index()].wrapping_add_signed(offset);
        match thread.block.store_remembered::<BYTES>(site, thread.index, address, read(value, registers)) {
            Some(()) => next(registers, thread),
            None => general(registers, thread),
        }
    })
}

fn load(access: Access, dsts: Vec<Reg>, origin: OriginId, next: Action) -> Action {
    let step = move |registers: &mut [u64], thread: &mut Thread<'_, '_>| {
        let single = SingleAccess { access: &access, thread: thread.index, base: read(access.base, registers) };
        let loaded = thread.block.load_single(single, |index, bits| registers[dsts[index].index()] = bits);
        loaded.map_err(|cause| thread.fault(*cause, origin))?;
        if !access.semantics.is_weak() {
            thread.spin_budget.observe(dsts.iter().map(|dst| registers[dst.index()]));
        }
        Ok(())
    };
    fallible(step, next)
}

fn store(access: Access, values: Vec<Value>, origin: OriginId, next: Action) -> Action {
    let step = move |registers: &mut [u64], thread: &mut Thread<'_, '_>| {
        let single = SingleAccess { access: &access, thread: thread.index, base: read(access.base, registers) };
        let stored = thread.block.store_single(single, |index| read(values[index], registers));
        stored.map_err(|cause| thread.fault(*cause, origin))
    };
    fallible(step, next)
}

/// The rarer instructions have one implementation, so their operands are copied to registers of 32 lanes.
fn as_for_a_warp(mut instruction: Instruction, next: Action) -> Action {
    let mut operands = Vec::new();
    let mut renumber = |reg| {
        operands.push(reg);
        Reg::new(operands.len() - 1)
    };
    let result_count = instruction.op.writes().len();
    instruction.op.writes_mut().iter_mut().for_each(|dst| *dst = renumber(*dst));
    instruction.op.rename_reads(renumber);
    let step = move |registers: &mut [u64], thread: &mut Thread<'_, '_>| {
        let (warp, lane) = (thread.warp(), thread.lane());
        if thread.operands.len() < operands.len() {
            thread.operands.resize(operands.len(), Lanes::default());
        }
        for (register, reg) in thread.operands.iter_mut().zip(&operands) {
            register[lane] = registers[reg.index()];
        }
        thread.block.execute(&instruction, warp, LaneMask(1 << lane), &mut thread.operands)?;
        let results = thread.operands[..result_count].iter().map(|register| register[lane]);
        results.clone().zip(&operands).for_each(|(bits, dst)| registers[dst.index()] = bits);
        thread.spin_budget.observe_op(&instruction.op, results);
        Ok(())
    };
    fallible(step, next)
}
