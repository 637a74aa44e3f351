//! Runs the rest of a loop one lane at a time, when that is cheaper than its last vector trip was.
//!
//! The loop is written twice more, with every register a scalar. The hasty copy makes no calls, so that LLVM can hoist
//! the ranges, and it checks neighbouring accesses together. A lane that fails such a check goes back to its last
//! store and on in the careful copy, where each access is checked alone and may call Rust.

use std::collections::BTreeSet;

use ptxkit_ir::{Access, BlockId, Instruction, Op, Reg, SiteId, Terminator, Width};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::bounds::{Addresses, Region};
use super::held::Held;
use super::prefetch::CacheLevel;
use super::value::{Type, Val};
use crate::analysis::{GATHER_COST, ScalarLoop};
use crate::rows::LANES;

/// The furthest apart that accesses are checked together.
const NEIGHBOURHOOD: u64 = 1024;
/// A lane that walks through an array is likely to be followed by the next lane.
const PREFETCH_DISTANCE: u64 = 4096;

/// The lane that is running alone.
pub struct Lane<'a> {
    pub number: Val,
    pub code: &'a ScalarLoop,
    /// In the hasty copy, what the sites remembered when the loop began.
    pub ranges: Option<FxHashMap<SiteId, Region>>,
}

/// How many gathers the loop's last vector trip made.
fn gather_count(code: &ScalarLoop) -> String {
    format!("%gathers{}", code.main_head.0)
}

fn waiting_lanes(code: &ScalarLoop) -> String {
    format!("%left{}", code.head.0)
}

fn exit_mask(code: &ScalarLoop, exit: BlockId) -> String {
    format!("%exit{}.{}", code.head.0, exit.0)
}

fn label(code: &ScalarLoop, is_hasty: bool, block: BlockId) -> String {
    format!("{}{}.{}", if is_hasty { "hasty" } else { "careful" }, code.head.0, block.0)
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
    pub fn consider_scalar_loop(&mut self, code: &'a ScalarLoop, waiting: &BTreeSet<BlockId>) {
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
            self.overwrite(reg, Held::single(values));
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
            let held = self.read_register(reg);
            if held.shape.is_uniform() {
                uniform.insert(reg, held);
            } else {
                let values = self.vector(&held);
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
            let held = uniform.remove(&reg).unwrap_or_else(|| {
                let place = self.cell_of(reg);
                let cell = self.text.load(self.cell_type(reg), &place);
                Held::single(self.text.resize(&cell, self.kernel.registers[reg].bits(), false))
            });
            self.overwrite(reg, held);
        }
        self.text.jump(&label(code, true, code.head));

        for (is_hasty, again) in [(true, &next), (false, &reload)] {
            code.blocks().for_each(|block| self.scalar_block(block, is_hasty));
            for &exit in &code.exits {
                self.text.begin(&format!("{}.to{}", label(code, is_hasty, code.head), exit.0));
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

    fn scalar_block(&mut self, block: BlockId, is_hasty: bool) {
        let code = self.lane.as_ref().expect("a lane is running").code;
        self.text.begin(&label(code, is_hasty, block));
        self.block = block;
        self.forget_registers();
        let (kernel, mut checked) = (self.kernel, FxHashMap::default());
        let instructions = &kernel.blocks[block].instructions;
        let has_effect = |it: &Instruction| matches!(it.op, Op::Store { .. } | Op::Atomic { .. });
        let mut start = 0;
        for stretch in instructions.split_inclusive(has_effect) {
            let careful = format!("{}.{start}", label(code, false, block));
            if is_hasty {
                let retry = self.retry_from_here(stretch, &careful);
                (start..start + stretch.len())
                    .for_each(|index| self.hasty_instruction(&instructions[index..], &mut checked, &retry));
            } else {
                self.text.jump(&careful);
                self.text.begin(&careful);
                self.forget_registers();
                stretch.iter().for_each(|instruction| self.instruction(instruction));
            }
            start += stretch.len();
        }
        let target = |next: BlockId| match code.contains(next) {
            true => label(code, is_hasty, next),
            false => format!("{}.to{}", label(code, is_hasty, code.head), next.0),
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

    /// A label that undoes what `stretch` has written, and goes to `careful`. If the careful copy went on from the failed
    /// check, each loaded value and each address would need a register of the host until then.
    fn retry_from_here(&mut self, stretch: &[Instruction], careful: &str) -> String {
        let mut written = BTreeSet::new();
        let mut inputs = BTreeSet::new();
        for Instruction { op, .. } in stretch {
            inputs.extend(op.reads().filter(|reg| !written.contains(reg)));
            written.extend(op.writes().iter().copied());
        }
        let before = Vec::from_iter(inputs.intersection(&written).map(|&reg| (reg, self.read_register(reg))));
        let [retry, onwards] = ["retry", "onwards"].map(|stem| self.text.fresh(stem));
        self.text.jump(&onwards);
        self.text.begin(&retry);
        before.into_iter().for_each(|(reg, held)| self.overwrite(reg, held));
        self.text.jump(careful);
        self.text.begin(&onwards);
        retry
    }

    /// Carries out the first of `rest`. `checked` has the later accesses for which an earlier check has vouched.
    fn hasty_instruction(&mut self, rest: &[Instruction], checked: &mut FxHashMap<SiteId, Region>, otherwise: &str) {
        let op = &rest[0].op;
        let Some(access) = op.access().filter(|access| self.parameter_offset(access).is_none()) else {
            return self.instruction(&rest[0]);
        };
        let (address, mut region) = self.locate(access);
        let address = address.base(0);
        if let Some(leaders) = checked.remove(&access.site) {
            region = leaders;
        } else {
            let group = neighbours(rest, access);
            let distances = group.iter().map(|other| other.offset.wrapping_sub(access.offset));
            let (lowest, highest) = (distances.clone().min().unwrap_or(0), distances.max().unwrap_or(0));
            let is_good = match self.indexed_address(access, &region).filter(|_| lowest == highest) {
                Some(indexed) => self.covers_from_zero(&region, &indexed, access.size()),
                None => {
                    let first = self.text.binary_with("add", address, lowest as u64);
                    let further = Type::I64.constant((highest - lowest) as u64 / u64::from(access.size()));
                    self.covers_run(&region, &first, &further, access.size())
                }
            };
            self.text.expect(&is_good, otherwise);
            checked.extend(group.iter().skip(1).map(|other| (other.site, region.clone())));
            let code = self.lane.as_ref().expect("a lane is running").code;
            let walks = access.base.reg().is_some_and(|reg| code.carried.contains(&reg));
            if walks && matches!(region, Region::Remembered { .. }) {
                let pointer = self.pointer(&region, address);
                self.prefetch(&pointer, PREFETCH_DISTANCE, CacheLevel::Second);
            }
        }
        self.order(access);
        let results =
            self.transfer(op, access, &Addresses::Strided { bases: vec![address.clone()], stride: 0 }, &region);
        self.order(access);
        op.writes().iter().zip(results).for_each(|(&dst, result)| self.write(dst, &Held::single(result)));
    }

    fn leave_scalar_loop(&mut self, code: &ScalarLoop, exit: BlockId) {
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

/// The first access of `rest`, and those like it that are a whole number of elements away.
fn neighbours<'a>(rest: &'a [Instruction], first: &Access) -> Vec<&'a Access> {
    let kind = |op: &Op, access: &Access| (std::mem::discriminant(op), access.space, access.base, access.size());
    let is_near = |other: &Access| {
        let distance = other.offset.abs_diff(first.offset);
        distance < NEIGHBOURHOOD && distance.is_multiple_of(first.size().into())
    };
    let mut group = Vec::new();
    for Instruction { op, .. } in rest {
        group.extend(op.access().filter(|other| kind(op, other) == kind(&rest[0].op, first) && is_near(other)));
        // A sum of 32 bits could wrap between two of them.
        if first.base_width != Width::B64 || first.base.reg().is_none_or(|base| op.writes().contains(&base)) {
            break;
        }
    }
    group
}
