//! Rewrites a counter that each thread starts somewhere else as that start plus a counter that all threads share.
//!
//! The shared one is a scalar, and the start leaves the loop. So a pointer that walks is one vector for the whole
//! loop, and can be computed again after a barrier instead of being saved.

use ptxkit_ir::{BasicBlockId, Function, IdVec, IntOp, Op, Reg, Special, Value, Width};
use rustc_hash::FxHashMap;

use crate::analysis::{Address, Definitions, Loop, Loops, Term, predecessors};
use crate::edit::{Builder, origin_in};

/// A phi at a loop's head, to which each trip adds the same.
pub struct Induction {
    /// What each way into the loop starts it with.
    pub starts: Vec<(BasicBlockId, Value)>,
    /// Its terms do not change in the loop.
    pub step: Address,
}

impl Induction {
    pub fn of(reg: Reg, width: Width, within: Loop, definitions: &Definitions<'_>) -> Option<Self> {
        let sources = definitions
            .phi_sources(reg)
            .filter(|_| width >= Width::B16 && definitions.writes(reg)[0].0 == within.head)?;
        let (back, starts): (Vec<_>, Vec<_>) = sources.partition(|&(block, _)| within.contains(block));
        let &[(_, next)] = &back[..] else { return None };
        let mut step = Address::of_value(next, width, definitions);
        let own = step.terms.iter().position(|term| *term == Term { reg, signed: false, scale: 1 })?;
        step.terms.remove(own);
        let is_invariant = |term: &Term| definitions.writes(term.reg).iter().all(|&(block, _)| !within.contains(block));
        step.terms.iter().all(is_invariant).then_some(Self { starts, step })
    }
}

impl Builder<'_> {
    /// Computes a sum that the analysis of addresses has taken apart.
    pub fn sum(&mut self, sum: &Address) -> Value {
        sum.terms.iter().fold(Value::Const(sum.constant), |so_far, term| {
            let extended = self.resize(Value::Reg(term.reg), self.registers[term.reg], sum.width, term.signed);
            let scaled = self.int(IntOp::Mul, sum.width, extended, Value::Const(term.scale));
            self.int(IntOp::Add, sum.width, so_far, scaled)
        })
    }
}

/// Tells whether it has found any, and then the form needs restoring.
pub fn separate_inductions(function: &mut Function) -> bool {
    let (definitions, edges, differs) =
        (Definitions::of(function), predecessors(function), differs_by_thread(function));
    let mut found = Vec::new();
    for within in Loops::of(function).iter().filter(|it| it.is_reducible(&edges)) {
        for &reg in function.blocks[within.head].instructions.iter().flat_map(|it| it.op.writes()) {
            let induction = Induction::of(reg, function.registers[reg], within, &definitions);
            let gains = |it: &Induction| differs[reg] && !it.step.terms.iter().any(|term| differs[term.reg]);
            found.extend(induction.filter(gains).map(|induction| (within, reg, induction)));
        }
    }
    drop(definitions);
    let mut counters = FxHashMap::default();
    for (within, reg, Induction { starts, step }) in &found {
        let (width, origin) = (step.width, origin_in(function, within.head));
        let Function { registers, blocks, .. } = function;
        let mut append = |registers: &mut IdVec<Reg, Width>, block: BasicBlockId, build: &dyn Fn(&mut Builder<'_>)| {
            let mut builder = Builder::new(registers, origin);
            build(&mut builder);
            blocks[block].instructions.extend(builder.code);
        };
        let counter = *counters.entry((within.head, width, step.constant, step.terms.clone())).or_insert_with(|| {
            let counter = registers.push(width);
            starts.iter().for_each(|&(block, _)| append(registers, block, &|it| it.assign(counter, Value::ZERO)));
            append(registers, within.latch, &|builder| {
                let step = builder.sum(step);
                let next = builder.int(IntOp::Add, width, Value::Reg(counter), step);
                builder.assign(counter, next);
            });
            counter
        });
        let start = registers.push(width);
        starts.iter().for_each(|&(block, value)| append(registers, block, &|it| it.assign(start, value)));
        let phi = blocks[within.head].instructions.iter_mut().find(|it| it.op.writes() == [*reg]);
        let args = [Value::Reg(start), Value::Reg(counter), Value::ZERO];
        phi.expect("the phi is at the head").op =
            Op::Compute { operation: ptxkit_ir::Operation::Int(IntOp::Add, width), dst: *reg, args };
    }
    !found.is_empty()
}

/// The registers whose operands go back to something that is each thread's own.
fn differs_by_thread(function: &Function) -> IdVec<Reg, bool> {
    function.spread(function.ops(), |op, differs| {
        let is_source = match op {
            Op::Special { special, .. } => matches!(special, Special::ThreadIndex(_) | Special::Lane | Special::Warp),
            _ => !matches!(op, Op::Compute { .. } | Op::Load { .. }),
        };
        let follows = op.reads().any(|reg| differs[reg] || function.parameters.contains(&reg));
        if is_source || follows { op.writes().to_vec() } else { Vec::new() }
    })
}
