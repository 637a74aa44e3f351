//! Runs the rest of a loop one lane at a time, when that is cheaper than its last vector trip was.
//!
//! The loop is written twice more, with every register a scalar: a [fast](super::fast_loop) copy, and a slow one in
//! which each access is checked alone and may call Rust.

use std::collections::BTreeSet;

use ptxkit_ir::{BasicBlockId, Instruction, Op, Reg, SiteId, Terminator, Width};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::bounds::Region;
use super::fast_loop::Checked;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::{GATHER_COST, ScalarLoop};
use crate::rows::LANES;

/// The lane that is running alone.
pub struct Lane<'a> {
    pub number: Val,
    pub code: &'a ScalarLoop,
    /// In the fast copy, what the sites remembered when the loop began.
    pub ranges: Option<FxHashMap<SiteId, Region>>,
}

/// How many gathers the loop's last vector trip made.
fn gather_count(code: &ScalarLoop) -> String {
    format!("%gathers{}", code.main_head.0)
}

fn waiting_lanes(code: &ScalarLoop) -> String {
    format!("%left{}", code.head.0)
}

fn exit_mask(code: &ScalarLoop, exit: BasicBlockId) -> String {
    format!("%exit{}.{}", code.head.0, exit.0)
}

fn label(code: &ScalarLoop, is_fast: bool, block: BasicBlockId) -> String {
    format!("{}{}.{}", if is_fast { "fast" } else { "slow" }, code.head.0, block.0)
}

impl<'a> Emitter<'a> {
    /// The `i32` variables.
    pub fn scalar_loop_variables(&self) -> Vec<String> {
        let of_loop = |code: &'a ScalarLoop| {
            code.exits
                .iter()
                .map(|&exit| exit_mask(code, exit))
                .chain([waiting_lanes(code)])
                .chain(code.is_main().then(|| gather_count(code)))
        };
        self.analysis.scalar_loops.iter().flat_map(of_loop).collect()
    }

    pub fn declare_scalar_registers(&mut self) {
        let loops = self.analysis.scalar_loops.iter();
        for reg in BTreeSet::from_iter(loops.flat_map(|code| code.inputs.iter().chain(&code.written))) {
            self.text.line(format_args!("%s{} = alloca {}", reg.0, Type::of(self.kernel.registers[*reg])));
            self.text.line(format_args!(
                "{} = alloca {}, align 64",
                cells_of(*reg).name,
                self.cell_type(*reg).per_lane()
            ));
        }
    }

    /// Notes that the vector code takes a gather's time here.
    pub fn count_gather(&mut self) {
        if let Some(code) = self.analysis.scalar_loops.iter().find(|code| code.is_main() && code.contains(self.block)) {
            self.add_to(&gather_count(code), &Type::I32.constant(1));
        }
    }

    /// At the head of a loop. The code goes on from here if the next trip is to be made with vectors.
    pub fn consider_scalar_loop(&mut self, code: &'a ScalarLoop, waiting: &BTreeSet<BasicBlockId>) {
        let (gathers, lanes) = (self.get(&gather_count(code)), self.text.call("ctpop", &[&self.active]));
        let gathering = self.text.binary_with("mul", &gathers, GATHER_COST.into());
        let together = self.text.binary_with("add", &gathering, code.vector_cost.into());
        let apart = self.text.binary_with("mul", &lanes, code.lane_cost.into());
        let (is_cheaper, scalar, vector) =
            (self.text.compare("ult", &apart, &together), self.text.fresh("scalar"), self.text.fresh("vector"));
        self.text.branch(&is_cheaper, &scalar, &vector);

        self.text.begin(&scalar);
        let (active, has_all_lanes) = (self.active.clone(), std::mem::take(&mut self.has_all_lanes));
        self.run_each_lane(code);
        (self.block, self.active, self.has_all_lanes) = (code.head, active, has_all_lanes);
        for &reg in &code.outputs {
            let cells = self.text.load(self.cell_type(reg).per_lane(), &cells_of(reg));
            let values = self.text.resize(&cells, self.kernel.registers[reg].bits(), false);
            self.overwrite(reg, Shaped::single(values));
        }
        let targets: Vec<_> = match code.exits[..] {
            [only] => vec![(only, self.active.clone())],
            _ => code.exits.iter().map(|&exit| (exit, self.get(&exit_mask(code, exit)))).collect(),
        };
        self.send(waiting, &targets);

        self.text.begin(&vector);
        self.forget_registers();
        if code.is_main() {
            self.set(&gather_count(code), &Type::I32.zero());
        }
    }

    fn run_each_lane(&mut self, code: &'a ScalarLoop) {
        let mut uniform = FxHashMap::default();
        for &reg in code.inputs.iter().chain(code.outputs.iter().filter(|reg| !code.inputs.contains(reg))) {
            let shaped = self.read_register(reg);
            if shaped.shape.is_uniform() {
                uniform.insert(reg, shaped);
            } else {
                let values = self.vector(&shaped);
                let cells = self.text.resize(&values, self.cell_type(reg).bits(), false);
                self.text.store(&cells, &cells_of(reg));
            }
        }
        self.set(&waiting_lanes(code), &self.active.clone());
        code.exits.iter().for_each(|&exit| self.set(&exit_mask(code, exit), &Type::I32.zero()));
        let [reload, next, done] = ["reload", "lane", "lanes_done"].map(|stem| self.text.fresh(stem));
        self.text.jump(&reload);

        self.text.begin(&reload);
        let instructions = code.blocks().flat_map(|block| &self.kernel.blocks[block].instructions);
        let accesses: Vec<_> = instructions.filter_map(|instruction| instruction.op.access()).collect();
        let ranges = accesses.into_iter().map(|access| (access.site, self.remembered(access))).collect();
        self.text.jump(&next);

        self.text.begin(&next);
        let left = self.get(&waiting_lanes(code));
        let (number, lower) = (self.text.lowest_bit(&left), self.text.binary_with("sub", &left, 1));
        let rest = self.text.binary("and", &left, &lower);
        self.set(&waiting_lanes(code), &rest);
        self.active = self.text.binary("xor", &left, &rest);
        self.lane = Some(Lane { number, code, ranges: Some(ranges) });
        for &reg in &code.inputs {
            let shaped = uniform.remove(&reg).unwrap_or_else(|| {
                let place = self.cell_of(reg);
                let cell = self.text.load(self.cell_type(reg), &place);
                Shaped::single(self.text.resize(&cell, self.kernel.registers[reg].bits(), false))
            });
            self.overwrite(reg, shaped);
        }
        self.text.jump(&label(code, true, code.head));

        for (is_fast, again) in [(true, &next), (false, &reload)] {
            code.blocks().for_each(|block| self.scalar_block(block, is_fast));
            for &exit in &code.exits {
                self.text.begin(&format!("{}.to{}", label(code, is_fast, code.head), exit.0));
                self.leave_scalar_loop(code, exit);
                let has_more = self.text.compare_with("ne", &rest, 0);
                self.text.branch(&has_more, again, &done);
            }
            self.lane.iter_mut().for_each(|lane| lane.ranges = None);
        }
        self.lane = None;
        self.text.begin(&done);
        self.forget_registers();
    }

    fn scalar_block(&mut self, block: BasicBlockId, is_fast: bool) {
        let code = self.lane.as_ref().expect("a lane is running").code;
        self.text.begin(&label(code, is_fast, block));
        self.block = block;
        self.forget_registers();
        let (kernel, mut checked) = (self.kernel, Checked::default());
        let again = |head| format!("{}.again", label(code, is_fast, head));
        let leads_back = |&other: &BasicBlockId| {
            other >= block && kernel.blocks[other].terminator.successors().any(|it| it == block)
        };
        if let Some(latch) = code.blocks().filter(leads_back).last() {
            if is_fast {
                checked = self.check_walks(block, latch, &label(code, false, block));
            }
            self.text.jump(&again(block));
            self.text.begin(&again(block));
            self.forget_registers();
        }
        let instructions = &kernel.blocks[block].instructions;
        let has_effect = |it: &Instruction| matches!(it.op, Op::Store { .. } | Op::Atomic { .. });
        let mut start = 0;
        for stretch in instructions.split_inclusive(has_effect) {
            let slow = format!("{}.{start}", label(code, false, block));
            if is_fast {
                self.fast_stretch(&instructions[start..], stretch.len(), &mut checked, &slow);
            } else {
                self.text.jump(&slow);
                self.text.begin(&slow);
                self.forget_registers();
                stretch.iter().for_each(|instruction| self.instruction(instruction));
            }
            start += stretch.len();
        }
        let target = |next: BasicBlockId| match code.contains(next) {
            true if next <= block => again(next),
            true => label(code, is_fast, next),
            false => format!("{}.to{}", label(code, is_fast, code.head), next.0),
        };
        match kernel.blocks[block].terminator {
            Terminator::Jump(next) => self.text.jump(&target(next)),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.read_register(condition);
                self.text.branch(condition.base(0), &target(then), &target(otherwise));
            }
            Terminator::Return | Terminator::Exit => unreachable!("each block of a loop leads to its latch"),
        }
    }

    fn leave_scalar_loop(&mut self, code: &ScalarLoop, exit: BasicBlockId) {
        self.forget_registers();
        for reg in self.analysis.live_in(exit).filter(|reg| code.outputs.contains(reg)) {
            let (value, place) = (self.read_register(reg), self.cell_of(reg));
            let cell = self.text.resize(value.base(0), self.cell_type(reg).bits(), false);
            self.text.store(&cell, &place);
        }
        self.add_to(&exit_mask(code, exit), &self.active.clone());
    }

    fn cell_type(&self, reg: Reg) -> Type {
        Type::of(self.kernel.registers[reg].max(Width::B8))
    }

    /// The running lane's place among [`cells_of`].
    fn cell_of(&mut self, reg: Reg) -> Val {
        let lane = self.lane.as_ref().expect("a lane is running").number.clone();
        self.text.element(&cells_of(reg), self.cell_type(reg), &lane)
    }

    /// The number of the running lane's thread within its block.
    pub fn lone_thread(&mut self) -> Option<Val> {
        let lane = self.lane.as_ref()?.number.clone();
        let first = self.text.binary_with("mul", &self.warp, LANES.into());
        Some(self.text.binary("add", &first, &lane))
    }
}

/// An array with each lane's value of a register.
fn cells_of(reg: Reg) -> Val {
    Type::POINTER.named(format!("%each{}", reg.0))
}
