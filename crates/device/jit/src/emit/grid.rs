//! The entry of a unit that runs whole thread blocks: loops over the blocks, the regions and the gangs.

use std::collections::BTreeSet;
use std::mem::offset_of;

use ptxkit_ir::{Callee, FRAME_ALIGN, FunctionId, Op, Terminator};
use ptxkit_opt::shape::{Gang, Layout, WARP_LANES};
use ptxkit_opt::size;

use super::special::coordinate;
use super::{Output, context};
use crate::llvm::{Counter, Head, Text, Type, Val};
use crate::manifest::Form;
use crate::plan::{Body, GridPlan, Role, Way};
use crate::runtime::Context;

/// A loop over gangs is unrolled up to so many instructions, which lets LLVM decide its tests of `%tid`.
const MOST_UNROLLED: usize = 250;

struct GridWriter<'a, 'p> {
    text: &'a mut Text,
    output: &'a mut Output<'p>,
    grid: &'p GridPlan,
    context: Val,
    /// See [`super::region`]. The last word of each has the next region's number.
    kept: Val,
    next: Val,
    /// A bit for each thread that has not exited, if any can do so before others come to a barrier.
    alive: Option<Val>,
    block: [Val; 3],
    /// The loops that have been started, each with its step, its end and whether to unroll it.
    open: Vec<(Counter, u32, Val, bool)>,
}

impl<'p> Output<'p> {
    /// Gives the entry's name.
    pub fn grid(&mut self, text: &mut Text, grid: &'p GridPlan) -> String {
        let (plan, gangs) = (self.plan, &grid.mapping.gangs);
        let threads = gangs[0].threads().next_multiple_of(WARP_LANES);
        let slot_bytes =
            grid.regions.slots.iter().map(|slot| if slot.is_uniform { 0 } else { slot.width.bytes() * threads });
        let stacks = if gangs.len() > 1 { threads } else { gangs[0].lanes };
        let stack_bytes =
            if grid.interleaves { plan.program.info.local_bytes.next_multiple_of(FRAME_ALIGN) * stacks } else { 0 };
        self.spill_offsets = slot_bytes
            .chain([stack_bytes])
            .map(|bytes| if bytes == 0 { 0 } else { self.reserve_spill(bytes) })
            .collect();
        gangs.iter().enumerate().for_each(|(index, &gang)| {
            self.function(
                text,
                &Body::of_region(
                    plan,
                    grid,
                    index,
                    Way { gang, speculates: grid.mapping.speculating.contains(&index) },
                ),
            )
        });

        let (outer, context) = (text.start_function(), Type::POINTER.named("%context"));
        let scope = self.lines.as_mut().map(|lines| lines.function(&plan.program.kernel().name, text));
        text.location = self.lines.as_mut().zip(scope).map(|(lines, scope)| lines.location(scope, None, text));
        let [kept, next] = [(); 2].map(|()| text.array(Type::I64, grid.regions.slots.len() as u32 + 1));
        let is_exit = |block: &ptxkit_ir::BasicBlock| {
            block.terminator.successors().next().is_none() && successor(block, grid).is_none()
        };
        let exits_early = (0..gangs.len()).any(|index| {
            !successors(grid, index).is_empty() && grid.regions.all[index].function.blocks.iter().any(is_exit)
        });
        let alive = exits_early.then(|| text.array(Type::I32, threads / WARP_LANES));
        let block = std::array::from_fn(|axis| context!(text, &context, Type::I32, first_block + 4 * axis));
        let mut writer = GridWriter { text, output: self, grid, context, kept, next, alive, block, open: Vec::new() };
        match gangs[0].layout {
            Layout::Along(axis) => writer.rows(axis.into()),
            _ => writer.blocks(),
        }
        writer.close_loops(0);
        text.line(format_args!("ret i32 0"));
        let (name, after) = (
            self.symbol(FunctionId::KERNEL, format_args!("grid")),
            scope.map_or(String::new(), |scope| format!("!dbg !{scope}")),
        );
        text.end_function(
            Head { before: "internal i32", name: &name, parameters: super::ENTRY_PARAMETERS, after: &after },
            outer,
        );

        let Gang { layout, lanes, .. } = gangs[0];
        let axis = if let Layout::Along(axis) = layout { axis } else { 0 };
        let widths = crate::llvm::joined(gangs.iter().map(|gang| gang.lanes).collect::<BTreeSet<_>>().into_iter());
        self.header.form = Form::Grid {
            is_linear: layout == Layout::Linear
                || lanes == 1
                || axis == 0 && gangs[0].is_always_full() && gangs[0].blocks_at_once() == 1,
            axis,
            blocks_at_once: gangs[0].blocks_at_once(),
            mappings: grid.mapping_count as u32,
            description: format!(
                "{widths} lanes{}{}",
                if layout == Layout::Linear { "" } else { [" along x", " along y"][usize::from(axis)] },
                if grid.mapping.speculating.is_empty() { "" } else { ", speculating" }
            ),
        };
        name
    }
}

/// The region that a block goes on to.
fn successor(block: &ptxkit_ir::BasicBlock, grid: &GridPlan) -> Option<usize> {
    block.instructions.iter().filter(|_| block.terminator == Terminator::Return).find_map(|instruction| {
        match &instruction.op {
            Op::Call(call) if let Callee::Direct(id) = call.callee => {
                id.0.checked_sub(grid.first.0).map(|index| index as usize)
            }
            _ => None,
        }
    })
}

fn successors(grid: &GridPlan, region: usize) -> BTreeSet<usize> {
    grid.regions.all[region].function.blocks.iter().filter_map(|block| successor(block, grid)).collect()
}

impl GridWriter<'_, '_> {
    /// Gives the counter. A loop of one trip is left out.
    fn open_loop(&mut self, first: &Val, step: u32, end: &Val, unrolls: bool) -> Val {
        if first.name == "0" && end.name.parse::<u32>().is_ok_and(|end| end <= step) {
            return first.clone();
        }
        let counter = self.text.start_loop(first);
        let value = counter.value.clone();
        self.open.push((counter, step, end.clone(), unrolls));
        value
    }

    fn count_to(&mut self, end: u32, step: u32, unrolls: bool) -> Val {
        let counter = self.open_loop(&Type::I32.constant(0), step, &Type::I32.constant(end.into()), unrolls);
        // The mask tells LLVM the range and the alignment of every index that comes from it.
        self.text.binary_with("and", &counter, (end.next_power_of_two().max(step) - step).into())
    }

    fn close_loops(&mut self, kept: usize) {
        for (counter, step, end, unrolls) in self.open.split_off(kept).into_iter().rev() {
            let hints = self.text.loop_hints(if unrolls { "unroll.full" } else { "unroll.disable" });
            self.text.end_loop(counter, step, &end, hints);
        }
    }

    /// Goes through the blocks along an axis, `step` at a time. With more than one, it may start before the first.
    fn over_blocks(&mut self, axis: usize, step: u32) -> [Val; 2] {
        let (first, end) =
            (self.block[axis].clone(), context!(self.text, &self.context, Type::I32, end_block + 4 * axis));
        // The shapes count on a first block that is a multiple of the step.
        let excess = self.text.binary_with("urem", &first, step.into());
        let start = self.text.binary("sub", &first, &excess);
        self.block[axis] = self.open_loop(&start, step, &end, false);
        let place = self.text.offset_by(&self.context, (offset_of!(Context, block) + 4 * axis) as u64);
        self.text.store(&self.block[axis], &place);
        [first, end]
    }

    /// Runs one block after another, and each region of it for all its gangs.
    fn blocks(&mut self) {
        [1, 0].into_iter().for_each(|axis| _ = self.over_blocks(axis, 1));
        let (slots, threads) = (self.grid.regions.slots.len() as u64, self.grid.mapping.gangs[0].threads());
        if let Some(alive) = &self.alive {
            let words = Type::I32.times(threads.div_ceil(WARP_LANES));
            self.text.store(&words.constant(u64::MAX), alive);
        }
        self.text.jump("region0");
        for index in 0..self.grid.regions.all.len() {
            self.text.begin(&format!("region{index}"));
            let chosen = self.text.offset_by(&self.next, 8 * slots);
            self.text.store(&Type::I64.constant(0), &chosen);
            self.gangs(index);
            let (next, mut cases) = (self.text.load(Type::I64, &chosen), String::new());
            let targets = successors(self.grid, index);
            let written = BTreeSet::from_iter(targets.iter().flat_map(|&target| &self.grid.regions.all[target].slots));
            for &slot in written.into_iter().filter(|&&slot| self.grid.regions.slots[slot].is_uniform) {
                let [from, to] = [&self.next, &self.kept].map(|array| self.text.offset_by(array, 8 * slot as u64));
                let value = self.text.load(Type::I64, &from);
                self.text.store(&value, &to);
            }
            cases.extend(targets.iter().map(|target| format!(" i64 {target}, label %region{target}")));
            let hints = self.text.loop_hints("unroll.disable");
            self.text.line(format_args!("switch {next}, label %block_done [{cases} ], !llvm.loop !{hints}"));
        }
        self.text.begin("block_done");
    }

    fn gangs(&mut self, index: usize) {
        let (gang, region, depth) = (self.grid.mapping.gangs[index], &self.grid.regions.all[index], self.open.len());
        let has_loops = region.function.loop_depths().iter().any(|&depth| depth > 0);
        let unrolls = !has_loops
            && !self.grid.mapping.speculating.contains(&index)
            && gang.lanes > 1
            && size(&region.function) * gang.threads().div_ceil(gang.lanes) as usize <= MOST_UNROLLED;
        let thread = self.count_to(gang.threads(), gang.lanes, unrolls);
        let mut lanes = self.lanes_of_row(gang, &thread);
        let indices = [0, 1, 2].map(|axis| coordinate(self.text, gang.block_size, &thread, axis));
        let Some(alive) = self.alive.clone() else {
            self.run(index, &thread, &lanes, &indices);
            return self.close_loops(depth);
        };
        let (warp, shift) = (self.text.binary_with("lshr", &thread, 5), self.text.binary_with("and", &thread, 31));
        let place = self.text.element(&alive, Type::I32, &warp);
        let word = self.text.load(Type::I32, &place);
        let [run, done] = ["gang", "gang_done"].map(|stem| self.text.fresh(stem));
        if index > 0 {
            let own = self.text.binary("lshr", &word, &shift);
            let own = self.text.resize(&own, gang.lanes, false);
            let living = self.text.binary("and", &own, &lanes);
            let has_any = self.text.compare_with("ne", &living, 0);
            lanes = if region.may_lack_lanes { living } else { lanes };
            self.text.branch(&has_any, &run, &done);
            self.text.begin(&run);
        }
        let arrived = self.run(index, &thread, &lanes, &indices);
        let exited = self.text.binary("xor", &lanes, &arrived);
        let exited = self.text.resize(&exited, 32, false);
        let exited = self.text.binary("shl", &exited, &shift);
        let staying = self.text.binary_with("xor", &exited, u64::MAX);
        let word = self.text.binary("and", &word, &staying);
        self.text.store(&word, &place);
        self.text.jump(&done);
        self.text.begin(&done);
        self.close_loops(depth);
    }

    /// The lanes that have a thread, of the gang that starts `first` threads into its row.
    fn lanes_of_row(&mut self, gang: Gang, first: &Val) -> Val {
        if gang.is_always_full() {
            return Type::int(gang.lanes).constant(u64::MAX);
        }
        let left = self.text.binary("sub", &Type::I32.constant(gang.row_length().into()), first);
        self.first_lanes(&left, gang.lanes)
    }

    fn first_lanes(&mut self, count: &Val, lanes: u32) -> Val {
        let count = self.text.call("umin", &[count, &Type::I32.constant(lanes.into())]);
        let count = self.text.resize(&count, 64, false);
        self.text.first_lanes(&count, lanes)
    }

    /// Runs a kernel without barriers, whose gangs lie along an axis.
    fn rows(&mut self, axis: usize) {
        let (gang, is_row_major, other) = (self.grid.mapping.gangs[0], self.grid.mapping.is_row_major, 1 - axis);
        let (size, at_once, length) = (gang.block_size, gang.blocks_at_once(), gang.row_length());
        self.over_blocks(other, 1);
        let early = (!is_row_major).then(|| self.over_blocks(axis, at_once));
        let mut indices = [(); 3].map(|()| Type::I32.constant(0));
        [2, other].into_iter().for_each(|across| indices[across] = self.count_to(size[across], 1, false));
        let [first, end] = early.unwrap_or_else(|| self.over_blocks(axis, at_once));
        indices[axis] = self.count_to(length, gang.lanes, false);
        let mut lanes = self.lanes_of_row(gang, &indices[axis]);
        if at_once > 1 {
            let [before, up_to] = [first, end].map(|bound| {
                let blocks = self.text.call("usub.sat", &[&bound, &self.block[axis]]);
                let blocks = self.text.call("umin", &[&blocks, &Type::I32.constant(at_once.into())]);
                let threads = self.text.binary_with("mul", &blocks, length.into());
                self.first_lanes(&threads, gang.lanes)
            });
            lanes = self.text.binary("xor", &before, &up_to);
        }
        let thread = [2, 1, 0].into_iter().fold(Type::I32.constant(0), |so_far, axis| {
            let scaled = self.text.binary_with("mul", &so_far, size[axis].into());
            self.text.binary("add", &scaled, &indices[axis])
        });
        self.run(0, &thread, &lanes, &indices);
    }

    /// Calls a region for one gang, and gives the lanes that have come to a barrier.
    fn run(&mut self, index: usize, thread: &Val, lanes: &Val, indices: &[Val; 3]) -> Val {
        let (gang, id) = (self.grid.mapping.gangs[index], FunctionId(self.grid.first.0 + index as u32));
        let spill = context!(self.text, &self.context, Type::POINTER, spill);
        let mut stack = self.text.offset_by(&spill, self.output.spill_offsets[self.grid.regions.slots.len()].into());
        if self.grid.interleaves && self.grid.regions.all.len() > 1 {
            let (warp, lane) = (self.text.binary_with("and", thread, !31), self.text.binary_with("and", thread, 31));
            let bytes = self.text.binary_with(
                "mul",
                &warp,
                self.output.plan.program.info.local_bytes.next_multiple_of(FRAME_ALIGN).into(),
            );
            let bytes = self.text.resize(&bytes, 64, false);
            stack = self.text.offset(&stack, &bytes);
            stack = self.text.element(&stack, Type::I32, &lane);
        }
        let (top, calls) = (Type::I64.constant(0), Type::POINTER.named("%calls"));
        let rest = [&self.kept, &self.next, &spill, &stack];
        let arguments = Vec::from_iter(
            [&self.context, thread, lanes, &top, &calls].into_iter().chain(indices).chain(&self.block).chain(rest),
        );
        let name = self.output.function_name(id, Role::Region(index), gang);
        self.text.invoke_for_all(&name, &[lanes.ty], &arguments).remove(0)
    }
}
