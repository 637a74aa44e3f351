//! One instruction as a closure over packed registers, with its operation and its kinds of operand built in.

use ptxkit_ir::{
    Access, Evaluator, Function, Id, Instruction, Op, Operation, Order, OriginId, Reg, Special, Value, Width,
};
use ptxkit_machine::{Block, Cause, Fault, Grid, LaneMask, Lanes, SingleAccess, WARP_SIZE};

use crate::frame::FRAME_ADDRESS;
use crate::patience::Patience;

/// It is given the registers of the current call.
pub type Action = Box<dyn Fn(&mut [u64], &mut Thread<'_, '_>) -> Result<(), Box<Fault>>>;

/// What an action can reach besides registers.
pub struct Thread<'a, 'b> {
    pub block: &'a mut Block<'b>,
    pub patience: &'a mut Patience,
    pub stack_bytes: u32,
    /// Within the block.
    index: u32,
    /// The operands of an instruction that runs as if for a whole warp.
    rows: Vec<Lanes>,
}

impl<'a, 'b> Thread<'a, 'b> {
    pub fn new(block: &'a mut Block<'b>, patience: &'a mut Patience, warp: u32, lane: usize) -> Self {
        let (stack_bytes, index) = (block.grid.stack_bytes(), warp * WARP_SIZE as u32 + lane as u32);
        Self { block, patience, stack_bytes, index, rows: Vec::new() }
    }

    #[cold]
    pub fn fault(&self, cause: Cause, origin: OriginId) -> Box<Fault> {
        self.block.fault(cause, self.warp(), self.lane(), origin)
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

/// `None` if the instruction is the scheduler's business.
pub fn decode(instruction: &Instruction, function: &Function, grid: &Grid<'_>) -> Option<Action> {
    let (op, origin) = (&instruction.op, instruction.origin);
    if op.enters_function() || op.uses_stack_top() || matches!(op, Op::Barrier { .. }) {
        return None;
    }
    Some(match *op {
        Op::Compute { operation, dst, args } => operation.evaluate_with(Compute { operation, dst, args }),
        Op::Special { special: Special::Address(variable), dst } => {
            let address = grid.variables[variable];
            assigning(dst, move |_| address)
        }
        Op::Special { special: Special::FrameAddress, dst } => {
            let row = function.registers.len() + FRAME_ADDRESS;
            assigning(dst, move |registers| registers[row])
        }
        Op::Load { access, ref dsts } => match access.width {
            Width::B32 if is_plain(&access) => plain_load::<4>(access, dsts[0], origin),
            Width::B64 if is_plain(&access) => plain_load::<8>(access, dsts[0], origin),
            Width::B8 if is_plain(&access) => plain_load::<1>(access, dsts[0], origin),
            _ => load(access, dsts.to_vec(), origin),
        },
        Op::Store { access, ref values } => match access.width {
            Width::B32 if is_plain(&access) => plain_store::<4>(access, values[0], origin),
            Width::B64 if is_plain(&access) => plain_store::<8>(access, values[0], origin),
            Width::B8 if is_plain(&access) => plain_store::<1>(access, values[0], origin),
            _ => store(access, values.to_vec(), origin),
        },
        _ => as_for_a_warp(instruction.clone()),
    })
}

fn assigning(dst: Reg, value: impl Fn(&[u64]) -> u64 + 'static) -> Action {
    Box::new(move |registers, _| {
        registers[dst.index()] = value(registers);
        Ok(())
    })
}

struct Compute {
    operation: Operation,
    dst: Reg,
    args: [Value; 3],
}

impl Evaluator for Compute {
    type Output = Action;

    fn cheap(self, function: impl Fn(u64, u64, u64) -> u64 + 'static) -> Action {
        use Value::{Const, Reg};
        match self.args {
            [Reg(a), Const(b), Const(c)] => assigning(self.dst, move |r| function(r[a.index()], b, c)),
            [Reg(a), Reg(b), Const(c)] => assigning(self.dst, move |r| function(r[a.index()], r[b.index()], c)),
            [a, b, c] => assigning(self.dst, move |r| function(read(a, r), read(b, r), read(c, r))),
        }
    }

    fn costly(self, _: &dyn Fn(u64, u64, u64) -> u64) -> Action {
        let Self { operation, dst, args } = self;
        assigning(dst, move |registers| operation.evaluate(args.map(|arg| read(arg, registers))))
    }
}

fn is_plain(access: &Access) -> bool {
    access.count == 1 && access.order == Order::Weak && access.base_width == Width::B64
}

/// Restates what [`is_plain`] found as constants, for the compiler to fold.
#[inline(always)]
fn plain<const BYTES: u32>(access: &Access) -> Access {
    Access { width: Width::holding(BYTES), count: 1, order: Order::Weak, base_width: Width::B64, ..*access }
}

fn plain_load<const BYTES: u32>(access: Access, dst: Reg, origin: OriginId) -> Action {
    Box::new(move |registers, thread| thread.load(&plain::<BYTES>(&access), &[dst], registers, origin))
}

fn plain_store<const BYTES: u32>(access: Access, value: Value, origin: OriginId) -> Action {
    Box::new(move |registers, thread| thread.store(&plain::<BYTES>(&access), &[value], registers, origin))
}

fn load(access: Access, dsts: Vec<Reg>, origin: OriginId) -> Action {
    Box::new(move |registers, thread| thread.load(&access, &dsts, registers, origin))
}

fn store(access: Access, values: Vec<Value>, origin: OriginId) -> Action {
    Box::new(move |registers, thread| thread.store(&access, &values, registers, origin))
}

impl Thread<'_, '_> {
    #[inline(always)]
    fn load(&mut self, access: &Access, dsts: &[Reg], registers: &mut [u64], at: OriginId) -> Result<(), Box<Fault>> {
        let single = SingleAccess { access, thread: self.index, base: read(access.base, registers) };
        let loaded = self.block.load_single(single, |index, bits| registers[dsts[index].index()] = bits);
        loaded.map_err(|cause| self.fault(*cause, at))?;
        if access.order > Order::Weak {
            self.patience.observe(dsts.iter().map(|dst| registers[dst.index()]));
        }
        Ok(())
    }

    #[inline(always)]
    fn store(&mut self, access: &Access, values: &[Value], registers: &[u64], at: OriginId) -> Result<(), Box<Fault>> {
        let single = SingleAccess { access, thread: self.index, base: read(access.base, registers) };
        let stored = self.block.store_single(single, |index| read(values[index], registers));
        stored.map_err(|cause| self.fault(*cause, at))
    }
}

/// The rarer instructions have one implementation, so their operands are lent rows of 32 lanes.
fn as_for_a_warp(mut instruction: Instruction) -> Action {
    let mut operands = Vec::new();
    let mut lend_row = |reg| {
        operands.push(reg);
        Reg::new(operands.len() - 1)
    };
    let result_count = instruction.op.writes().len();
    instruction.op.writes_mut().iter_mut().for_each(|dst| *dst = lend_row(*dst));
    instruction.op.rename_reads(lend_row);
    Box::new(move |registers, thread| {
        let (warp, lane) = (thread.warp(), thread.lane());
        if thread.rows.len() < operands.len() {
            thread.rows.resize(operands.len(), Lanes::default());
        }
        for (row, reg) in thread.rows.iter_mut().zip(&operands) {
            row[lane] = registers[reg.index()];
        }
        thread.block.execute(&instruction, warp, LaneMask(1 << lane), &mut thread.rows)?;
        let results = thread.rows[..result_count].iter().map(|row| row[lane]);
        results.clone().zip(&operands).for_each(|(bits, dst)| registers[dst.index()] = bits);
        thread.patience.observe_op(&instruction.op, results);
        Ok(())
    })
}
