//! The copy of a scalar loop that makes no calls, so that LLVM can hoist its ranges.
//!
//! It checks neighbouring accesses together. A lane that fails a check goes back to its last store, and on in the
//! slow copy.

use std::collections::BTreeSet;

use ptxkit_ir::{Access, BasicBlockId, Instruction, IntOp, Op, Operation, Reg, SiteId, Value, Width};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::bounds::{Addresses, Region};
use super::prefetch::CacheLevel;
use super::shaped::Shaped;
use super::value::Type;

/// The furthest apart that accesses are checked together.
const NEIGHBOURHOOD: u64 = 1024;
/// A lane that walks through an array is likely to be followed by the next lane.
const PREFETCH_DISTANCE: u64 = 4096;
/// No such step leads from inside a range round the address space.
const LONGEST_STEP: u64 = 1 << 24;

/// What is known of the accesses that have yet to come in a block.
#[derive(Default)]
pub struct Checked {
    /// The sites that a neighbour's check covers.
    wholly: FxHashMap<SiteId, Region>,
    /// Those that only have to lie before the end of their range.
    from_below: BTreeSet<SiteId>,
}

impl Emitter<'_> {
    /// Before a loop's first trip. A pointer that only goes up, by whole elements, stays aligned and past the start.
    pub fn check_walks(&mut self, head: BasicBlockId, latch: BasicBlockId, otherwise: &str) -> Checked {
        let (kernel, mut checked, mut followers) = (self.kernel, Checked::default(), BTreeSet::new());
        let body = (head.0..=latch.0).flat_map(|block| &kernel.blocks[BasicBlockId(block)].instructions);
        let instructions = &kernel.blocks[head].instructions;
        for (index, Instruction { op, .. }) in instructions.iter().enumerate() {
            let Some(access) = op.access().filter(|it| it.base_width == Width::B64) else { continue };
            if followers.contains(&access.site) || !walks_upwards(access, body.clone()) {
                continue;
            }
            let (group, (address, region)) = (neighbours(&instructions[index..], access), self.locate(access));
            followers.extend(group.iter().map(|other| other.site));
            let first = self.text.binary_with("add", address.base(0), reach(&group)[0] as u64);
            let is_good = self.covers(&region, &first, access.size());
            self.text.expect(&is_good, otherwise);
            checked.from_below.insert(access.site);
        }
        checked
    }

    /// Carries out some of a block's instructions, of which only the last may have an effect.
    pub fn fast_stretch(&mut self, rest: &[Instruction], length: usize, checked: &mut Checked, slow: &str) {
        let retry = self.retry_from_here(&rest[..length], slow);
        (0..length).for_each(|index| self.fast_instruction(&rest[index..], checked, &retry));
    }

    /// A label that undoes what `stretch` has written, and goes to `slow`. If the slow copy went on from the failed
    /// check, each loaded value and each address would need a register of the host until then.
    fn retry_from_here(&mut self, stretch: &[Instruction], slow: &str) -> String {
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
        before.into_iter().for_each(|(reg, shaped)| self.overwrite(reg, shaped));
        self.text.jump(slow);
        self.text.begin(&onwards);
        retry
    }

    /// Carries out the first of `rest`.
    fn fast_instruction(&mut self, rest: &[Instruction], checked: &mut Checked, otherwise: &str) {
        let op = &rest[0].op;
        let Some(access) = op.access().filter(|access| self.parameter_offset(access).is_none()) else {
            return self.instruction(&rest[0]);
        };
        let (address, mut region) = self.locate(access);
        let address = address.base(0);
        if let Some(leaders) = checked.wholly.remove(&access.site) {
            region = leaders;
        } else {
            let group = neighbours(rest, access);
            let [lowest, highest] = reach(&group);
            let is_good = match self.indexed_address(access, &region).filter(|_| lowest == highest) {
                _ if checked.from_below.contains(&access.site) => {
                    let (first, count) = region.elements(access.size());
                    let bytes = self.text.binary_with("mul", &count, access.size().into());
                    let (end, last) = (
                        self.text.binary("add", &first, &bytes),
                        self.text.binary_with("add", address, highest as u64),
                    );
                    self.text.compare("ult", &last, &end)
                }
                Some(indexed) => self.covers_from_zero(&region, &indexed, access.size()),
                None => {
                    let first = self.text.binary_with("add", address, lowest as u64);
                    let further = Type::I64.constant((highest - lowest) as u64 / u64::from(access.size()));
                    self.covers_run(&region, &first, &further, access.size())
                }
            };
            self.text.expect(&is_good, otherwise);
            checked.wholly.extend(group.iter().skip(1).map(|other| (other.site, region.clone())));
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
        op.writes().iter().zip(results).for_each(|(&dst, result)| self.write(dst, &Shaped::single(result)));
    }
}

/// Whether the loop changes the access's base, and only by adding a few whole elements.
fn walks_upwards<'a>(access: &Access, body: impl Iterator<Item = &'a Instruction>) -> bool {
    let is_step = |op: &Op| match *op {
        Op::Compute { operation: Operation::Int(IntOp::Add, _), args: [base, Value::Const(step), _], .. } => {
            base == access.base && step < LONGEST_STEP && step.is_multiple_of(access.size().into())
        }
        _ => false,
    };
    let writes_base = |op: &&Op| access.base.reg().is_some_and(|base: Reg| op.writes().contains(&base));
    body.map(|instruction| &instruction.op).filter(writes_base).map(is_step).reduce(|a, b| a && b) == Some(true)
}

/// How far the lowest and the highest of a group are from its first.
fn reach(group: &[&Access]) -> [i64; 2] {
    let distances = group.iter().map(|other| other.offset.wrapping_sub(group[0].offset));
    [distances.clone().min(), distances.max()].map(Option::unwrap_or_default)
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
