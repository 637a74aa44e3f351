//! Cuts a kernel at its barriers into regions, each of which all the block's threads run before the next starts.
//!
//! A region is a function. It ends in a barrier and a call of the next region, whose arguments are what the thread has
//! to keep meanwhile. What follows cheaply from the thread's index is not kept, but computed again.

use fixedbitset::FixedBitSet;
use ptxkit_ir::{
    BarrierKind, BasicBlock, BasicBlockId, Call, Callee, Function, FunctionId, Id, IdVec, Instruction, IntOp, Op,
    Operation, Reg, Terminator, Value, Width,
};

use super::{construct, shows_nan};
use crate::analysis::{Definitions, Loop, Loops};
use crate::edit::size;
use crate::shape::{Gang, Layout, Safepoint, Setting, Shapes};

/// The most instructions that are repeated for one register.
const MOST_REPEATED: u32 = 32;

pub struct Regions {
    /// The first starts the kernel.
    pub all: Vec<Region>,
    pub slots: Vec<Slot>,
}

pub struct Region {
    pub function: Function,
    /// For each parameter, the slot in which it is kept.
    pub slots: Vec<usize>,
    /// Whether only some of a gang's threads may have exited before it.
    pub may_lack_lanes: bool,
}

/// Where a value waits at a barrier. An argument that is the region's own parameter in the same slot is there already.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub width: Width,
    /// Whether all threads have the same, so that the block needs only one.
    pub is_uniform: bool,
    /// See [`shows_nan`].
    pub shows_nan: bool,
}

/// `kernel` has been [split at its stops](crate::split_at_stops). Region `n` is called as function `first + n`.
///
/// `None` unless each barrier is for the whole block, all its live threads come to it together, and the regions share
/// little code.
pub fn split_regions(
    kernel: &Function,
    block_size: [u32; 3],
    has_local_pointers: bool,
    first: FunctionId,
) -> Option<Regions> {
    let barrier = |block: &BasicBlock| block.instructions.first().is_some_and(|it| matches!(it.op, Op::Barrier { .. }));
    let barriers = Vec::from_iter(kernel.blocks.ids().filter(|&id| barrier(&kernel.blocks[id])));
    if barriers.is_empty() {
        return Some(Regions {
            all: vec![Region { function: kernel.clone(), slots: Vec::new(), may_lack_lanes: false }],
            slots: Vec::new(),
        });
    }
    let gang = Gang { block_size, lanes: 1, layout: Layout::Block };
    let setting =
        Setting { gang, is_kernel: true, may_lack_lanes: false, has_local_pointers, is_uniform_parameter: &|_| false };
    let safepoints =
        kernel.blocks.iter().map(|it| if barrier(it) { Safepoint::Gather } else { Safepoint::None }).collect();
    let shapes = Shapes::with_safepoints(kernel, setting, safepoints);
    let entries = barriers.iter().map(|&id| shapes.flow.entries[id].as_ref()).collect::<Option<Vec<_>>>()?;
    let is_plain = |op: &Op| matches!(op, Op::Barrier { kind: BarrierKind::Wait, id: Value::ZERO, threads: None, .. });
    if entries.iter().any(|entry| !entry.waiting.is_empty())
        || !barriers.iter().all(|&id| is_plain(&kernel.blocks[id].instructions[0].op))
    {
        return None;
    }

    let definitions = Definitions::of(kernel);
    let is_repeated = repeatable(kernel, &barriers, &definitions, &shapes);
    let needs = Vec::from_iter(barriers.iter().map(|&id| Needs::at(id, &definitions, &shapes, &is_repeated)));
    let (slots, slot_of) = assign_slots(kernel, &definitions, &shapes, &needs);
    let cutter = Cutter { kernel, barriers: &barriers, needs: &needs, first };
    let mut all = vec![Region {
        function: cutter.region(BasicBlockId::ENTRY, &Needs::default()),
        slots: Vec::new(),
        may_lack_lanes: false,
    }];
    let mut budget = (2 * size(kernel) + 200).checked_sub(size(&all[0].function))?;
    for ((&id, needs), entry) in barriers.iter().zip(&needs).zip(entries) {
        let function = cutter.region(kernel.blocks[id].terminator.successors().next()?, needs);
        budget = (budget + needs.repeated.len()).checked_sub(size(&function))?;
        all.push(Region {
            function,
            slots: needs.kept.iter().map(|&reg| slot_of[reg]).collect(),
            may_lack_lanes: entry.may_lack_lanes,
        });
    }
    all.iter_mut().for_each(|region| construct(&mut region.function));
    Some(Regions { all, slots })
}

/// What the code after a barrier needs of the code before it.
#[derive(Default)]
struct Needs {
    kept: Vec<Reg>,
    repeated: Vec<Instruction>,
}

impl Needs {
    fn at(
        barrier: BasicBlockId,
        definitions: &Definitions<'_>,
        shapes: &Shapes,
        is_repeated: &IdVec<Reg, bool>,
    ) -> Self {
        let (mut needs, mut is_done) = (Self::default(), is_repeated.table(false));
        shapes.live_in(barrier).for_each(|reg| needs.add(reg, definitions, is_repeated, &mut is_done));
        needs
    }

    fn add(
        &mut self,
        reg: Reg,
        definitions: &Definitions<'_>,
        is_repeated: &IdVec<Reg, bool>,
        is_done: &mut IdVec<Reg, bool>,
    ) {
        if std::mem::replace(&mut is_done[reg], true) {
            return;
        }
        let Some(op) = definitions.op(reg).filter(|_| is_repeated[reg]) else { return self.kept.push(reg) };
        op.reads().for_each(|input| self.add(input, definitions, is_repeated, is_done));
        self.repeated.push(Instruction { op: op.clone(), origin: ptxkit_ir::OriginId(0) });
    }
}

/// The registers that follow in a few steps from the thread's index, the launch and what all threads agree on.
fn repeatable(
    kernel: &Function,
    barriers: &[BasicBlockId],
    definitions: &Definitions<'_>,
    shapes: &Shapes,
) -> IdVec<Reg, bool> {
    // Threads may leave a loop without a barrier at different times, and then no longer agree on its values.
    let loops = Loops::of(kernel);
    let has_barrier =
        |it: Loop| barriers.get(barriers.partition_point(|&id| id < it.head)).is_some_and(|&id| it.contains(id));
    let stays_uniform = |reg: Reg| {
        shapes.of_reg(reg).is_uniform()
            && definitions.writes(reg).iter().all(|&(block, _)| loops.around(block).next().is_none_or(has_barrier))
    };
    let mut costs = kernel.registers.table(None::<u32>);
    for op in kernel.ops().filter(|op| op.effects().is_pure) {
        let is_cheap = match *op {
            Op::Compute { operation: Operation::Int(IntOp::Div { .. } | IntOp::Rem { .. }, _), args, .. } => {
                args[1].reg().is_none()
            }
            Op::Compute { operation, .. } => matches!(
                operation,
                Operation::Int(..) | Operation::Resize { .. } | Operation::IntCompare(..) | Operation::Select(_)
            ),
            Op::Special { special, .. } => special.is_fixed(),
            _ => op.access().is_some(),
        };
        let cost_of = |reg: Reg| costs[reg].or(stays_uniform(reg).then_some(1));
        let cost = op.reads().map(cost_of).sum::<Option<u32>>().filter(|&cost| is_cheap && cost < MOST_REPEATED);
        op.writes()
            .iter()
            .filter(|&&reg| definitions.op(reg).is_some())
            .for_each(|&reg| costs[reg] = cost.map(|it| it + 1));
    }
    costs.iter().map(Option::is_some).collect()
}

/// A phi shares a slot with its sources, unless they are kept at one barrier. A value that a region leaves alone is
/// then not copied.
fn assign_slots(
    kernel: &Function,
    definitions: &Definitions<'_>,
    shapes: &Shapes,
    needs: &[Needs],
) -> (Vec<Slot>, IdVec<Reg, usize>) {
    let mut kept_at = kernel.registers.table(FixedBitSet::new());
    for (barrier, needs) in needs.iter().enumerate() {
        needs.kept.iter().for_each(|&reg| kept_at[reg].grow_and_insert(barrier));
    }
    let mut leaders: IdVec<Reg, Reg> = kernel.registers.ids().collect();
    let leader = |leaders: &IdVec<Reg, Reg>, reg| {
        std::iter::successors(Some(reg), |&it| Some(leaders[it]).filter(|&next| next != it)).last().unwrap_or(reg)
    };
    let is_uniform = |reg| shapes.of_reg(reg).is_uniform();
    for reg in kernel.registers.ids() {
        for source in definitions.phi_sources(reg).into_iter().flatten().filter_map(|(_, value)| value.reg()) {
            let (a, b) = (leader(&leaders, reg), leader(&leaders, source));
            if a != b && is_uniform(a) == is_uniform(b) && kept_at[a].is_disjoint(&kept_at[b]) {
                let merged = std::mem::take(&mut kept_at[b]);
                kept_at[a].union_with(&merged);
                leaders[b] = a;
            }
        }
    }
    let shown = shows_nan(kernel, |_, _| true);
    let (mut slots, mut numbers, mut slot_of) = (Vec::new(), leaders.table(None), leaders.table(0));
    for &reg in needs.iter().flat_map(|needs| &needs.kept) {
        slot_of[reg] = *numbers[leader(&leaders, reg)].get_or_insert_with(|| {
            slots.push(Slot { width: kernel.registers[reg], is_uniform: is_uniform(reg), shows_nan: false });
            slots.len() - 1
        });
        slots[slot_of[reg]].shows_nan |= shown[reg];
    }
    (slots, slot_of)
}

struct Cutter<'a> {
    kernel: &'a Function,
    barriers: &'a [BasicBlockId],
    needs: &'a [Needs],
    first: FunctionId,
}

impl Cutter<'_> {
    /// Copies the blocks from `start` up to the next barriers. The result is not yet in SSA form.
    fn region(&self, start: BasicBlockId, needs: &Needs) -> Function {
        let Function { name, registers, frame, blocks, .. } = self.kernel;
        let mut region = Function {
            name: name.clone(),
            registers: registers.clone(),
            parameters: needs.kept.clone(),
            frame: *frame,
            ..Function::default()
        };
        let origin = crate::edit::origin_in(self.kernel, start);
        let instructions = needs.repeated.iter().map(|it| Instruction { origin, ..it.clone() }).collect();
        region.blocks.push(BasicBlock { instructions, terminator: Terminator::Jump(start) });
        let (mut copies, mut done) = (blocks.table(None), 0);
        while done < region.blocks.len() {
            let mut terminator = region.blocks[BasicBlockId::new(done)].terminator;
            terminator.retarget(|target| *copies[target].get_or_insert_with(|| region.blocks.push(self.copy(target))));
            region.blocks[BasicBlockId::new(done)].terminator = terminator;
            done += 1;
        }
        region
    }

    fn copy(&self, id: BasicBlockId) -> BasicBlock {
        let mut block = self.kernel.blocks[id].clone();
        if let Ok(index) = self.barriers.binary_search(&id) {
            let callee = Callee::Direct(FunctionId::new(self.first.index() + 1 + index));
            let arguments = self.needs[index].kept.iter().copied().map(Value::Reg).collect();
            let op = Op::Call(Box::new(Call { callee, arguments, results: Vec::new() }));
            block.instructions.push(Instruction { op, origin: block.instructions[0].origin });
            block.terminator = Terminator::Return;
        }
        block
    }
}
