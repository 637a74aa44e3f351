//! Where the lanes of each access and check lie, from the terms of its address and their shapes.

use ptxkit_ir::{
    Access, BasicBlockId, Function, Guard, IdVec, IntOp, Op, Operation, Reg, Space, Value, Width, sign_extend,
};
use ptxkit_opt::analysis::{Address, Area, Definitions, Term};
use ptxkit_opt::checks::is_plain_access;
use ptxkit_opt::shape::{Shape, Shapes};
use ptxkit_warp::SHARED_MARGIN;
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor::anchor_of;
use crate::manifest::Anchor;

/// Lanes that are further apart than this are checked one by one.
const WIDEST_PATTERN: i64 = 1 << 24;
const LARGEST_SCALE: u64 = 1 << 24;

/// For each instruction of each block.
pub type Places = IdVec<BasicBlockId, Vec<Option<Place>>>;

/// The address is `constant` plus the terms, in `width` bits, and counts from the start of the area.
#[derive(Clone, Debug)]
pub struct Place {
    pub area: Area,
    pub width: Width,
    pub constant: u64,
    pub uniform: Vec<Term>,
    /// The uniform term that the address counts from, if the launch fixes it.
    pub anchor: Option<(Anchor, Reg)>,
    /// The registers of the other terms.
    pub registers: Vec<Reg>,
    pub parts: Vec<Part>,
    pub spread: Spread,
}

/// A term that differs between lanes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub width: Width,
    pub signed: bool,
    pub scale: u64,
    /// What each lane adds to a scalar. `None` for a vector.
    pub offsets: Option<Vec<u64>>,
    /// Whether it is narrow, and could wrap between two lanes. PTX arithmetic wraps, so that cannot be assumed away.
    pub may_wrap: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spread {
    /// All lanes mean the same bytes.
    Scalar,
    /// Each lane is so many bytes from the first, unless a part wraps.
    Pattern(Vec<i64>),
    /// Each lane has an address of its own. If they are likely to be adjacent, that is tested for.
    Each { may_be_adjacent: bool },
}

impl Place {
    pub fn of_all(function: &Function, shapes: &Shapes, is_interleaved: bool, parameter_bytes: u32) -> Places {
        let (definitions, follows_lanes) = (Definitions::of(function), follows_lanes(function, shapes));
        let mut checked: FxHashMap<Reg, Place> = FxHashMap::default();
        // A hoisted check runs once for its loop, and so has no use for an anchor.
        let hoisted = FxHashSet::from_iter(function.ops().filter_map(|op| match (op, op.access()) {
            (Op::Check(check), _) if check.reach != Value::ZERO => Some(check.dsts),
            (_, Some(&Access { guard: Guard::Passed(results), .. })) => Some(results),
            _ => None,
        }));
        let mut place_of = |op: &Op| {
            let (space, base, offset, align) = match (op, op.access()) {
                (Op::Check(check), _) => (check.space, check.base, check.offset, check.align),
                (_, Some(access)) if is_plain_access(op) => (access.space, access.base, access.offset, access.size()),
                _ => return None,
            };
            let mut address = Address::of(op, &definitions)?;
            let is_linear = |reg: Reg| shapes.of_reg(reg).linear().is_some();
            let passed = if let Op::Check(check) = op { Some(check.dsts) } else { op.access()?.guard.results() };
            let is_in_place = passed.is_some_and(|results| !hoisted.contains(&results));
            let anchor = anchor_of(&address, &definitions, &function.registers, parameter_bytes).filter(|&(_, reg)| {
                let keeps_shape =
                    !base.reg().is_some_and(is_linear) || address.terms.iter().all(|it| is_linear(it.reg));
                is_in_place && shapes.of_reg(reg).is_uniform() && keeps_shape
            });
            if let Some(reg) = base.reg().filter(|&reg| anchor.is_none() && is_linear(reg)) {
                address.constant = (offset as u64).wrapping_sub(address.area.window(space));
                address.terms = [Term { reg, signed: false, scale: 1 }].into_iter().collect();
            }
            let mut place = Self { anchor, ..Self::new(&address, function, shapes) };
            let may_be_adjacent = place.registers.iter().any(|&reg| follows_lanes[reg]);
            let has_own_stack = address.area == Area::Local && !is_interleaved && shapes.gang.lanes > 1;
            place.spread = match place.pattern(align, shapes.gang.lanes) {
                _ if has_own_stack => Spread::Each { may_be_adjacent: false },
                _ if place.parts.is_empty()
                    && (shapes.gang.lanes == 1
                        || address.area != Area::Ranges
                        || !shapes.is_per_thread(space, base, offset)) =>
                {
                    Spread::Scalar
                }
                Some(offsets) if place.parts.is_empty() || matches!(address.area, Area::Shared | Area::Ranges) => {
                    Spread::Pattern(offsets)
                }
                _ => Spread::Each {
                    may_be_adjacent: may_be_adjacent && matches!(address.area, Area::Shared | Area::Ranges),
                },
            };
            // A pattern touches the bytes of idle lanes too, so its check has to have been for the same one.
            let check = op.access().and_then(|access| checked.get(&access.guard.results()?[0]));
            let is_covered = |check: &Self| {
                (&check.spread, &check.parts) == (&place.spread, &place.parts)
                    && (check.registers == place.registers || !place.may_wrap())
            };
            if address.area == Area::Ranges
                && matches!(place.spread, Spread::Pattern(_))
                && check.is_some_and(|it| !is_covered(it))
            {
                place.spread = Spread::Each { may_be_adjacent: false };
            }
            if let Op::Check(check) = op {
                checked.insert(check.dsts[0], place.clone());
            }
            Some(place)
        };
        function.blocks.iter().map(|block| block.instructions.iter().map(|it| place_of(&it.op)).collect()).collect()
    }

    fn new(address: &Address, function: &Function, shapes: &Shapes) -> Self {
        let (uniform, others): (Vec<Term>, Vec<Term>) =
            address.terms.iter().partition(|term| shapes.of_reg(term.reg).is_uniform());
        let part = |&Term { reg, signed, scale }: &Term| {
            let (width, linear) = (function.registers[reg], shapes.of_reg(reg).linear());
            let may_wrap = width < address.width && linear.is_some_and(|it| !shapes.cannot_wrap(it, width));
            Part { width, signed, scale, offsets: linear.map(|it| shapes.offsets(it).to_vec()), may_wrap }
        };
        let (registers, parts) = (others.iter().map(|term| term.reg).collect(), others.iter().map(part).collect());
        Self {
            area: address.area,
            width: address.width,
            constant: address.constant,
            uniform,
            anchor: None,
            registers,
            parts,
            spread: Spread::Scalar,
        }
    }

    /// Each lane's distance from the first, if those are constant, aligned and near enough.
    fn pattern(&self, align: u32, lanes: u32) -> Option<Vec<i64>> {
        let mut distances = vec![0i64; lanes as usize];
        for part in &self.parts {
            let offsets = part.offsets.as_ref().filter(|_| part.width >= Width::B32 || !part.may_wrap)?;
            for (distance, &offset) in distances.iter_mut().zip(offsets) {
                let offset =
                    Some(sign_extend(offset, part.width)).filter(|it| it.unsigned_abs() < WIDEST_PATTERN as u64)?;
                *distance = distance.checked_add(offset.checked_mul(sign_extend(part.scale, self.width))?)?;
            }
        }
        // Idle lanes may lie outside shared memory, but only as far as its margins.
        let widest = if self.area == Area::Shared { i64::from(SHARED_MARGIN) / 2 } else { WIDEST_PATTERN };
        let extent = distances.iter().max()?.checked_sub(*distances.iter().min()?)?;
        (extent < widest && distances.iter().all(|distance| distance % i64::from(align) == 0)).then_some(distances)
    }

    /// Whether the lanes bring pointers of their own, which are often into different ranges.
    pub fn has_own_pointers(&self) -> bool {
        let is_pointer = |part: &Part| part.width == Width::B64 && part.scale == 1 && part.offsets.is_none();
        (self.area, self.width) == (Area::Ranges, Width::B64) && self.parts.iter().any(is_pointer)
    }

    pub fn may_wrap(&self) -> bool {
        self.parts.iter().any(|part| part.may_wrap)
    }

    /// The one part, if the lanes can be told by 32-bit indices.
    pub fn index(&self) -> Option<&Part> {
        let [part] = &self.parts[..] else { return None };
        (self.width == Width::B64 && part.width <= Width::B32 && (1..LARGEST_SCALE).contains(&part.scale))
            .then_some(part)
    }

    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        self.uniform.iter().map(|term| term.reg).chain(self.registers.iter().copied())
    }
}

/// The registers that go back to a count of the lanes by steps that tend to keep neighbours adjacent, such as a clamp.
/// A wrong guess only costs time.
fn follows_lanes(function: &Function, shapes: &Shapes) -> IdVec<Reg, bool> {
    let is_source = |reg: Reg| match shapes.of_reg(reg) {
        Shape::Linear(linear) => !linear.is_flat(),
        _ => function.parameters.contains(&reg),
    };
    let mut follows = function.spread(function.ops(), |op, follows| {
        let passes_on = match *op {
            Op::Compute { operation: Operation::Int(IntOp::Mul | IntOp::Shl, _), args, .. } => {
                matches!(args[1], Value::Const(..=16))
            }
            Op::Compute { operation: Operation::Int(op, _), .. } => {
                !matches!(op, IntOp::Xor | IntOp::Shr { .. } | IntOp::Div { .. } | IntOp::MulHigh { .. })
            }
            Op::Compute { operation, .. } => {
                matches!(operation, Operation::Move(_) | Operation::Select(_) | Operation::Resize { .. })
            }
            _ => false,
        };
        let is_opaque = matches!(op, Op::Special { .. } | Op::Call(_))
            || op
                .access()
                .is_some_and(|it| it.width >= Width::B32 && it.space == Space::Generic && shapes.has_local_pointers);
        if is_opaque || passes_on && op.reads().any(|reg| follows[reg] || is_source(reg)) {
            op.writes().to_vec()
        } else {
            Vec::new()
        }
    });
    for reg in function.registers.ids() {
        follows[reg] = (follows[reg] || is_source(reg)) && !shapes.of_reg(reg).is_uniform();
    }
    follows
}
