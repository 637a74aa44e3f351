//! Checks an access once for a whole run of blocks, where its address follows from the indices and the parameters.
//!
//! Such an address is a base plus a multiple of each of the thread's indices and of the block's x, so the corners cover
//! every thread. Where they do not, as at the edge of an array, each warp makes its own check.

use std::mem::offset_of;

use ptxkit_ir::{Access, IdVec, IntOp, Op, Operation, Reg, Space, Special, Value, Width};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::operation::is_inline;
use super::round::BLOCK_X;
use super::value::{Type, Val};
use crate::analysis::Shape;
use crate::run::Context;

/// An `i32` variable, with a bit for each site that needs no check.
pub const HOISTED: &str = "%hoisted";

/// With fewer warps, their own checks cost less.
const FEWEST_WARPS: u32 = 4;
const MAX_DEPTH: u32 = 32;
/// Steps with no more bits than this cannot take a run round the address space.
const STEP_BITS: u32 = 40;

/// A register's value throughout the run. The sum wraps at the register's width.
#[derive(Clone)]
struct Affine {
    base: Val,
    /// For the thread's indices, and then the block's x. `None` for one that makes no difference.
    steps: [Option<Val>; 4],
    /// False if an index wraps somewhere in the run before it is extended.
    holds: Val,
}

struct Forms<'a> {
    /// For the registers that have only one.
    definitions: IdVec<Reg, Option<&'a Op>>,
    known: FxHashMap<Reg, Option<Affine>>,
}

impl Affine {
    fn uniform(base: Val) -> Self {
        Self { base, steps: Default::default(), holds: Type::BOOL.constant(1) }
    }

    fn counting(base: Val, axis: u8) -> Self {
        let mut form = Self::uniform(base);
        form.steps[usize::from(axis)] = Some(Type::I32.constant(1));
        form
    }

    fn is_uniform(&self) -> bool {
        self.steps.iter().all(Option::is_none)
    }
}

impl Emitter<'_> {
    /// At the start of each block. It tries again for as long as some site has not passed its hoisted check.
    pub fn hoist_checks(&mut self) {
        let [decide, attempt, done] = ["decide", "hoist", "hoisted"].map(|stem| self.text.fresh(stem));
        self.text.jump(&decide);
        self.text.begin(&attempt);
        let (kernel, writes) = (self.kernel, self.kernel.write_counts());
        let mut forms = Forms { definitions: kernel.registers.table(None), known: FxHashMap::default() };
        for op in kernel.ops() {
            op.writes().iter().filter(|&&reg| writes[reg] == 1).for_each(|&reg| forms.definitions[reg] = Some(op));
        }
        let mut mask = Type::I32.zero();
        for access in kernel.ops().filter_map(Op::access) {
            if self.may_hoist(access)
                && let Some(address) = self.affine(&mut forms, access.base, Width::B64, MAX_DEPTH)
            {
                let (is_good, bit) = (self.covers_corners(access, &address), 1 << self.hoisted.len());
                let own = self.text.select(&is_good, &Type::I32.constant(bit), &Type::I32.zero());
                mask = self.text.binary("or", &mask, &own);
                self.hoisted.insert(access.site, bit);
            }
        }
        self.set(HOISTED, &mask);
        self.text.jump(&done);
        self.text.begin(&decide);
        let mask = self.get(HOISTED);
        let has_all = self.text.compare_with("eq", &mask, self.hoisted.values().sum());
        self.text.expect(&has_all, &attempt);
        self.text.jump(&done);
        self.text.begin(&done);
    }

    /// Whether the access needs no check. `None` if it always does.
    pub fn is_hoisted(&mut self, access: &Access) -> Option<Val> {
        let bit = *self.hoisted.get(&access.site).filter(|_| self.lane.is_none())?;
        let mask = self.get(HOISTED);
        let own = self.text.binary_with("and", &mask, bit);
        Some(self.text.compare_with("ne", &own, 0))
    }

    /// For after a call of Rust, which may have let go of a range.
    pub fn invalidate_hoisted_checks(&mut self) {
        self.set(HOISTED, &Type::I32.zero());
    }

    fn may_hoist(&self, access: &Access) -> bool {
        self.rows.warps() >= FEWEST_WARPS
            && self.hoisted.len() < Type::I32.bits() as usize
            && matches!((access.space, access.base_width), (Space::Global | Space::Generic, Width::B64))
            && !self.is_generic_local(access)
    }

    fn covers_corners(&mut self, access: &Access, address: &Affine) -> Val {
        let (region, size, mut holds) = (self.remembered(access), access.size(), address.holds.clone());
        for step in address.steps.iter().flatten() {
            let raised = self.text.binary_with("add", step, 1 << (STEP_BITS - 1));
            let stray = self.text.binary_with("and", &raised, u64::MAX << STEP_BITS | u64::from(size - 1));
            let is_modest = self.text.compare_with("eq", &stray, 0);
            holds = self.text.binary("and", &holds, &is_modest);
        }
        for end in self.extremes(address) {
            let end = self.text.binary_with("add", &end, access.offset as u64);
            let is_inside = self.covers(&region, &end, size);
            holds = self.text.binary("and", &holds, &is_inside);
        }
        holds
    }

    /// The least and the greatest value in the run, for a form of 64 bits whose steps are modest.
    fn extremes(&mut self, form: &Affine) -> [Val; 2] {
        let (now, last) = (self.get(BLOCK_X), self.context(Type::I32, offset_of!(Context, last_block_x)));
        let further_blocks = self.text.binary("sub", &last, &now);
        let [x, y, z] = self.rows.block_size.map(|length| Type::I64.constant((length - 1).into()));
        let furthest = [x, y, z, self.text.resize(&further_blocks, 64, false)];
        ["smin", "smax"].map(|side| {
            let mut sum = form.base.clone();
            for (step, index) in form.steps.iter().zip(&furthest).filter_map(|(step, it)| Some((step.as_ref()?, it))) {
                let whole = self.text.binary("mul", step, index);
                let reach = self.text.call(side, &[&whole, &Type::I64.zero()]);
                sum = self.text.binary("add", &sum, &reach);
            }
            sum
        })
    }

    fn affine(&mut self, forms: &mut Forms<'_>, value: Value, width: Width, depth: u32) -> Option<Affine> {
        let reg = match value {
            Value::Const(bits) => return Some(Affine::uniform(Type::of(width).constant(bits))),
            Value::Reg(reg) => reg,
        };
        if !forms.known.contains_key(&reg) {
            let form = self.define(forms, reg, depth.checked_sub(1)?);
            forms.known.insert(reg, form);
        }
        forms.known[&reg].clone()
    }

    fn define(&mut self, forms: &mut Forms<'_>, reg: Reg, depth: u32) -> Option<Affine> {
        match *forms.definitions[reg]? {
            Op::Special { special: Special::ThreadIndex(axis), .. } => Some(Affine::counting(Type::I32.zero(), axis)),
            Op::Special { special: Special::BlockIndex(0), .. } => Some(Affine::counting(self.get(BLOCK_X), 3)),
            Op::Special {
                special: special @ (Special::BlockIndex(_) | Special::GridSize(_) | Special::Address(_)),
                ..
            } => Some(Affine::uniform(self.special(special, Shape::UNIFORM)?.base(0).clone())),
            Op::Load { ref access, ref dsts } => {
                let element = dsts.iter().position(|&dst| dst == reg)?;
                Some(Affine::uniform(self.load_parameter(access)?[element].base(0).clone()))
            }
            Op::Compute { operation, args, .. } if is_inline(operation) => {
                let argument = |index| self.affine(forms, args[index], operation.argument_width(index), depth);
                let arguments: Vec<Affine> = (0..operation.arity()).map(argument).collect::<Option<_>>()?;
                self.combine(operation, &arguments, self.analysis.shows_nan[reg])
            }
            _ => None,
        }
    }

    fn combine(&mut self, operation: Operation, args: &[Affine], shows_nan: bool) -> Option<Affine> {
        let (a, b) = (&args[0], &args[args.len() - 1]);
        let mut apply = |arguments: &[Val]| self.text.operation(operation, arguments, shows_nan);
        let mut scale = |form: &Affine, by: &Affine| {
            form.steps.clone().map(|step| step.map(|step| apply(&[step, by.base.clone()])))
        };
        let steps = match operation {
            _ if args.iter().all(Affine::is_uniform) => Default::default(),
            Operation::Move(_) => a.steps.clone(),
            Operation::Int(IntOp::Mul | IntOp::Shl, _) if b.is_uniform() => scale(a, b),
            Operation::Int(IntOp::Mul, _) if a.is_uniform() => scale(b, a),
            Operation::Int(IntOp::Add | IntOp::Sub, _) => std::array::from_fn(|axis| {
                let terms = [a, b].map(|form| form.steps[axis].clone());
                terms.iter().any(Option::is_some).then(|| apply(&terms.map(|term| term.unwrap_or(a.base.ty.zero()))))
            }),
            Operation::Resize { from: Width::B32, to: Width::B64, signed } => return Some(self.extend(a, signed)),
            Operation::Resize { from, to, .. } if to < from => a.steps.clone().map(|step| Some(apply(&[step?]))),
            _ => return None,
        };
        let base = apply(&Vec::from_iter(args.iter().map(|form| form.base.clone())));
        let holds = args[1..].iter().fold(a.holds.clone(), |all, form| self.text.binary("and", &all, &form.holds));
        Some(Affine { base, steps, holds })
    }

    fn extend(&mut self, narrow: &Affine, signed: bool) -> Affine {
        let steps = narrow.steps.clone().map(|step| Some(self.text.resize(&step?, 64, true)));
        let mut wide = Affine { base: self.text.resize(&narrow.base, 64, signed), steps, holds: narrow.holds.clone() };
        for end in self.extremes(&wide) {
            let from_least = self.text.binary_with("add", &end, if signed { Width::B32.sign_bit() } else { 0 });
            let fits = self.text.compare_with("ule", &from_least, Width::B32.mask());
            wide.holds = self.text.binary("and", &wide.holds, &fits);
        }
        wide
    }
}
