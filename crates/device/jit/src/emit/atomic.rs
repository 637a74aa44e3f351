//! Atomics. Those on shared memory need no lock, since no other core sees it.

use ptxkit_ir::{Access, AtomicOp, FloatOp, Format, IntOp, Operation, Rounding, Space, Value, Width, window};

use super::Emitter;
use super::bounds::{Addresses, Region};
use super::text::Text;
use super::value::{Type, Val};

/// Where the lanes' values lie among the vectors that are passed.
const OPERANDS: u32 = 0;
const REPLACEMENTS: u32 = 1;
const FOUND: u32 = 2;

#[derive(Clone, Copy)]
struct Update {
    op: AtomicOp,
    width: Width,
    is_locked: bool,
}

/// What one lane brings to an update.
struct Operands<'a> {
    operand: Val,
    replacement: Val,
    /// Whether the cell is in shared memory.
    is_shared: &'a Val,
}

impl Emitter<'_> {
    /// Lets the active lanes update their cells in turn, and gives what each found if that is wanted.
    pub fn update(
        &mut self,
        (op, access, args, wants_old): (AtomicOp, &Access, &[Value; 2], bool),
        addresses: &Addresses,
        region: &Region,
    ) -> Vec<Val> {
        let update = Update { op, width: access.width, is_locked: access.space != Space::Shared };
        let is_shared = match (access.space, region) {
            (Space::Generic, Region::Remembered { first, .. }) => {
                let offset = self.text.binary_with("sub", first, window::SHARED);
                self.text.compare_with("ult", &offset, window::SIZE)
            }
            (space, _) => Type::BOOL.constant((space == Space::Shared).into()),
        };
        let args = args.map(|value| self.read(value, access.width));
        let one_cell = match addresses {
            Addresses::Strided { bases, stride: 0 } if bases.len() == 1 && !region.is_per_thread() => {
                Some(self.pointer(region, &bases[0]))
            }
            _ => None,
        };
        if let (Some(cell), Some(_)) = (&one_cell, &self.lane) {
            let [operand, replacement] = args.map(|arg| arg.base(0).clone());
            let found = update.apply(&mut self.text, cell, &Operands { operand, replacement, is_shared: &is_shared });
            return Vec::from_iter(wants_old.then_some(found));
        }

        let used = if op == AtomicOp::CompareAndSwap { 2 } else { 1 };
        let vectors: Vec<Val> = args[..used].iter().map(|arg| self.vector(arg)).collect();
        let (values, ty, active) = (self.pass_values(&vectors), Type::of(access.width), self.active.clone());
        let kind: String = format!("{op:?}").chars().filter(char::is_ascii_alphabetic).collect();
        let name = format!("update.{kind}.{ty}.{}.{wants_old}", update.is_locked);
        let turn = |text: &mut Text, parameters: &[Val], lane: &Val, step: &dyn Fn(&mut Text, &Operands) -> Val| {
            let [operand, replacement] =
                [OPERANDS, REPLACEMENTS].map(|vector| text.load_lane(&parameters[0], ty, vector, lane));
            let found = step(text, &Operands { operand, replacement, is_shared: &parameters[2] });
            if wants_old {
                let place = text.lane_place(&parameters[0], ty, FOUND, lane);
                text.store(&found, &place);
            }
        };
        if let Some(cell) = one_cell {
            // Counters and sums are common, and one locked instruction can serve the whole warp.
            self.text.call_own(&name, None, &[&values, &active, &is_shared, &cell], |text, parameters| {
                let copy = text.value(Type::POINTER, format_args!("alloca {ty}"));
                let on_copy = |text: &mut Text, operands: &Operands| {
                    Update { is_locked: false, ..update }.apply(text, &copy, operands)
                };
                update.modify(text, &parameters[3], |text, old| {
                    text.store(old, &copy);
                    text.for_each_lane(&parameters[1], |text, lane| turn(text, parameters, lane, &on_copy));
                    text.load(ty, &copy)
                });
                None
            });
        } else {
            let places = self.scattered_places(addresses, region);
            let (indexing, [origin, indices]) = self.pass_places(&places);
            let arguments = [&values, &active, &is_shared, &origin, &indices];
            self.text.call_own(&format!("{name}.{}", indexing.name()), None, &arguments, |text, parameters| {
                let each = |text: &mut Text, lane: &Val| {
                    let cell = indexing.place(text, [&parameters[3], &parameters[4]], lane);
                    turn(text, parameters, lane, &|text, operands| update.apply(text, &cell, operands));
                };
                match update.is_locked {
                    true => text.for_each_lane(&parameters[1], each),
                    false => text.for_each_lane_unrolled(&parameters[1], each),
                }
                None
            });
        }
        let found = self.text.lane_place(&values, ty, FOUND, &Type::I32.zero());
        Vec::from_iter(wants_old.then(|| self.text.load(ty.per_lane(), &found)))
    }
}

impl Update {
    /// Gives what the cell held.
    fn apply(self, text: &mut Text, cell: &Val, operands: &Operands<'_>) -> Val {
        if self.is_locked && self.op == AtomicOp::Int(IntOp::Add) {
            return text.value(operands.operand.ty, format_args!("atomicrmw add {cell}, {} acq_rel", operands.operand));
        }
        self.modify(text, cell, |text, old| self.new_value(text, old, operands))
    }

    fn modify(self, text: &mut Text, cell: &Val, new_value: impl FnOnce(&mut Text, &Val) -> Val) -> Val {
        let ty = Type::of(self.width);
        if !self.is_locked {
            let old = text.load(ty, cell);
            let new = new_value(text, &old);
            text.store(&new, cell);
            return old;
        }
        let [attempt, swap, done] = ["attempt", "swap", "swapped"].map(|stem| text.fresh(stem));
        text.jump(&attempt);
        text.begin(&attempt);
        let old = text.value(ty, format_args!("load atomic {ty}, {cell} acquire, align {}", self.width.bytes()));
        let new = new_value(text, &old);
        // Writing back what is there would only take the cache line from whoever is being waited for.
        let is_same = text.compare("eq", &old, &new);
        text.branch(&is_same, &done, &swap);
        text.begin(&swap);
        let outcome = text.value(ty, format_args!("cmpxchg weak {cell}, {old}, {new} acq_rel acquire"));
        let went_through = text.value(Type::BOOL, format_args!("extractvalue {{{ty}, i1}} {}, 1", outcome.name));
        text.branch(&went_through, &done, &attempt);
        text.begin(&done);
        old
    }

    fn new_value(self, text: &mut Text, old: &Val, Operands { operand, replacement, is_shared }: &Operands) -> Val {
        let sides = [old.clone(), operand.clone()];
        let float = |op, format| Operation::Float(op, format, Rounding::Nearest);
        match self.op {
            AtomicOp::Int(op) => text.operation(Operation::Int(op, self.width), &sides, true),
            AtomicOp::FloatAdd if self.width == Width::B64 => {
                text.operation(float(FloatOp::Add, Format::F64), &sides, true)
            }
            // Single precision flushes subnormals, except in shared memory.
            AtomicOp::FloatAdd => {
                let flush = |text: &mut Text, bits: Val| {
                    let flushed =
                        text.operation(float(FloatOp::Flush, Format::F32), std::slice::from_ref(&bits), false);
                    text.select(is_shared, &bits, &flushed)
                };
                let sides = sides.map(|side| flush(text, side));
                let sum = text.operation(float(FloatOp::Add, Format::F32), &sides, true);
                flush(text, sum)
            }
            AtomicOp::Increment => {
                let (wraps, next) = (text.compare("uge", old, operand), text.binary_with("add", old, 1));
                text.select(&wraps, &old.ty.zero(), &next)
            }
            AtomicOp::Decrement => {
                let previous = text.binary_with("sub", old, 1);
                text.call("umin", &[&previous, operand])
            }
            AtomicOp::Exchange => operand.clone(),
            AtomicOp::CompareAndSwap => {
                let matches = text.compare("eq", old, operand);
                text.select(&matches, replacement, old)
            }
            AtomicOp::HalfAdd(_) | AtomicOp::Arrive { .. } => unreachable!("{:?} is left to Rust", self.op),
        }
    }
}
