//! Atomics. Those on shared memory need no lock, since no other core sees it.

use ptxkit_ir::{AtomicOp, FloatOp, Format, IntOp, Operation, Rounding, Width};
use ptxkit_opt::analysis::Area;

use super::access::Transfer;
use super::addresses::Indexed;
use super::{Emitter, context};
use crate::llvm::{Text, Type, Val};

/// Where the lanes' values lie among the vectors that are passed.
const OPERANDS: u32 = 0;
const REPLACEMENTS: u32 = 1;
const FOUND: u32 = 2;

#[derive(Clone, Copy)]
struct Update {
    op: AtomicOp,
    width: Width,
    is_locked: bool,
    wants_old: bool,
    lanes: u32,
}

/// What one lane brings to an update.
struct Operands<'a> {
    operand: Val,
    replacement: Val,
    /// Whether the cell is in shared memory.
    is_shared: &'a Val,
}

impl Emitter<'_, '_> {
    fn update(&self, op: AtomicOp, transfer: &Transfer, area: Area) -> Update {
        Update {
            op,
            width: transfer.width,
            is_locked: area != Area::Shared,
            wants_old: !transfer.outputs.is_empty(),
            lanes: self.lanes,
        }
    }

    /// For one cell that the whole gang means. Gives what each lane found, if that is wanted.
    pub fn update_one(&mut self, op: AtomicOp, transfer: &Transfer, cell: &Val, area: Area, args: &[Val]) -> Vec<Val> {
        let (update, ty, context) =
            (self.update(op, transfer, area), Type::of(transfer.width), self.gang.context.clone());
        if self.lanes == 1 {
            let is_shared = update.is_shared(self.text, &context, cell);
            let found = update.apply(
                self.text,
                cell,
                &Operands { operand: args[0].clone(), replacement: args[1].clone(), is_shared: &is_shared },
            );
            return Vec::from_iter(update.wants_old.then_some(found));
        }
        let vectors = Vec::from_iter(args.iter().map(|arg| self.as_vector(arg)));
        let (values, active) = (self.pass_operands(update, &vectors), self.active_word());
        // Counters and sums are common, and one locked instruction can serve the whole gang.
        self.text.call_own(&update.name(), None, &[&values, &active, &context, cell], |text, parameters| {
            let (copy, is_shared) = (text.variable(ty), update.is_shared(text, &parameters[2], &parameters[3]));
            update.modify(text, &parameters[3], |text, old| {
                text.store(old, &copy);
                let on_copy = Update { is_locked: false, ..update };
                text.for_each_lane(&parameters[1], |text, lane| {
                    on_copy.take_turn(text, &parameters[0], lane, &copy, &is_shared)
                });
                text.load(ty, &copy)
            });
            None
        });
        self.found(update, &values)
    }

    /// Lets the active lanes update their cells in turn, and gives what each found if that is wanted.
    pub fn update_each(
        &mut self,
        op: AtomicOp,
        transfer: &Transfer,
        places: &Indexed,
        area: Area,
        args: &[Val],
    ) -> Vec<Val> {
        let (update, context) = (self.update(op, transfer, area), self.gang.context.clone());
        let (values, active, (indexing, [base, indices])) =
            (self.pass_operands(update, args), self.active_word(), self.pass_places(places));
        let name = format!("{}.{}", update.name(), indexing.name());
        self.text.call_own(&name, None, &[&values, &active, &context, &base, &indices], |text, parameters| {
            let cell_of = |text: &mut Text, lane: &Val| indexing.place(text, [&parameters[3], &parameters[4]], lane);
            let each = |text: &mut Text, lane: &Val| {
                let cell = cell_of(text, lane);
                let is_shared = update.is_shared(text, &parameters[2], &cell);
                update.take_turn(text, &parameters[0], lane, &cell, &is_shared);
            };
            if !update.is_locked {
                text.for_each_lane_unrolled(&parameters[1], update.lanes, each);
                return None;
            }
            // A locked instruction waits for its cache line alone, unless that has been asked for already.
            text.for_each_lane(&parameters[1], |text, lane| {
                let ([for_writing, level, as_data], cell) =
                    ([1, 3, 1].map(|choice| Type::I32.constant(choice)), cell_of(text, lane));
                text.intrinsic("prefetch", &[cell.ty], None, &[&cell, &for_writing, &level, &as_data]);
            });
            text.for_each_lane(&parameters[1], each);
            None
        });
        self.found(update, &values)
    }

    fn pass_operands(&mut self, update: Update, vectors: &[Val]) -> Val {
        let used = if update.op == AtomicOp::CompareAndSwap { 2 } else { 1 };
        self.pass_values(&vectors[..used], FOUND + 1 - used as u32)
    }

    fn found(&mut self, update: Update, values: &Val) -> Vec<Val> {
        let ty = Type::of(update.width).times(self.lanes);
        let place = self.text.lane_place(values, ty, FOUND, &Type::I32.constant(0));
        Vec::from_iter(update.wants_old.then(|| self.text.load(ty, &place)))
    }
}

impl Update {
    fn name(self) -> String {
        let kind: String = format!("{:?}", self.op).chars().filter(char::is_ascii_alphabetic).collect();
        format!(
            "update.{kind}.{}.{}.{}",
            Type::of(self.width).times(self.lanes).suffix(),
            self.is_locked,
            self.wants_old
        )
    }

    fn is_shared(self, text: &mut Text, context: &Val, cell: &Val) -> Val {
        if !self.is_locked || self.op != AtomicOp::FloatAdd {
            return Type::BOOL.constant((!self.is_locked).into());
        }
        let (start, size) =
            (context!(text, context, Type::I64, shared), context!(text, context, Type::I64, shared_bytes));
        let address = text.cast("ptrtoint", cell, Type::I64);
        let offset = text.binary("sub", &address, &start);
        text.compare("ult", &offset, &size)
    }

    /// Updates a cell with one lane's operands, which are among `values`.
    fn take_turn(self, text: &mut Text, values: &Val, lane: &Val, cell: &Val, is_shared: &Val) {
        let ty = Type::of(self.width).times(self.lanes);
        let [operand, replacement] = [OPERANDS, REPLACEMENTS].map(|vector| {
            let place = text.lane_place(values, ty, vector, lane);
            text.load(ty.scalar(), &place)
        });
        let found = self.apply(text, cell, &Operands { operand, replacement, is_shared });
        if self.wants_old {
            let place = text.lane_place(values, ty, FOUND, lane);
            text.store(&found, &place);
        }
    }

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
