//! The inline check of an access: once for each row if its address is linear, and else one vector comparison.

use std::mem::offset_of;

use ptxkit_ir::{Access, IntOp, Operation, SiteId, Space, Value, Width, window};
use ptxkit_warp::Remembered;

use super::Emitter;
use super::indexed::Indexed;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::Wrap;
use crate::rows::LANES;
use crate::run::Context;

/// Below this a row cannot reach round the address space, so its two ends cover all between.
const MAX_STRIDE: u64 = 1 << 24;

/// The memory in which an access is expected to fall.
#[derive(Clone)]
pub enum Region {
    /// The first `size` bytes of a state space, which starts at `host`.
    Fixed { size: u32, host: Val, is_per_thread: bool },
    /// What the site last touched.
    Remembered { first: Val, count: Val, delta: Val },
}

/// The 64-bit addresses of the active lanes, counted from the start of the region if that is fixed.
pub enum Addresses {
    /// For the warp or for each row. The stride is a multiple of the access's size.
    Strided {
        bases: Vec<Val>,
        stride: i64,
    },
    Each(Indexed),
}

impl Region {
    pub fn is_per_thread(&self) -> bool {
        matches!(self, Self::Fixed { is_per_thread: true, .. })
    }

    /// The first good address for accesses of this size, and how many there are.
    pub fn elements(&self, size: u32) -> (Val, Val) {
        match self {
            Self::Fixed { size: limit, .. } => (Type::I64.zero(), Type::I64.constant((limit / size).into())),
            Self::Remembered { first, count, .. } => (first.clone(), count.clone()),
        }
    }
}

impl Emitter<'_> {
    /// Goes to `otherwise` unless every active lane's address is sure to be aligned and in the region.
    pub fn check(&mut self, addresses: &Addresses, region: &Region, size: u32, otherwise: &str) {
        let (bases, stride) = match addresses {
            Addresses::Strided { bases, stride } => (bases, *stride),
            Addresses::Each(address) => {
                let are_all_good = match address.indices.ty.bits() {
                    32 => self.covers_indices(region, address, size),
                    _ => self.covers_lanes(region, &address.indices, size),
                };
                return self.text.expect(&are_all_good, otherwise);
            }
        };
        let [first, last] = self.row_ends();
        let (lanes, lowest) = (self.text.binary("sub", &last, &first), if stride < 0 { last } else { first });
        let skipped = self.text.binary_with("mul", &lowest, stride as u64);
        let further = match stride {
            0 => Type::I64.constant(0),
            _ => self.text.binary_with("mul", &lanes, stride.unsigned_abs() / u64::from(size)),
        };
        for (row, base) in (0..).zip(bases) {
            let start = self.text.binary("add", base, &skipped);
            let is_good = self.covers_run(region, &start, &further, size);
            if self.has_all_lanes || bases.len() == 1 || stride == 0 {
                self.text.expect(&is_good, otherwise);
                continue;
            }
            // A row with no active lane may point anywhere.
            let (outside, next) = (self.text.fresh("outside"), self.text.fresh("row"));
            self.text.expect(&is_good, &outside);
            self.text.jump(&next);
            self.text.begin(&outside);
            let is_busy = self.is_row_busy(row);
            self.text.branch(&is_busy, otherwise, &next);
            self.text.begin(&next);
        }
    }

    /// Strided addresses come checked: the code goes to `otherwise` if they fail, or if a narrow index wraps.
    pub fn addresses(&mut self, access: &Access, otherwise: &str) -> (Addresses, Region) {
        let ((address, region), size) = (self.locate(access), access.size());
        let is_regular = |stride: i64| stride % i64::from(size) == 0 && stride.unsigned_abs() < MAX_STRIDE;
        let Some(linear) = address.shape.linear().filter(|linear| is_regular(linear.stride)) else {
            let indexed = self.indexed_address(access, &region);
            return (Addresses::Each(indexed.unwrap_or_else(|| Indexed::whole(self.vector(&address)))), region);
        };
        let mut bases: Vec<Val> = (0..address.base_count()).map(|row| address.base(row).clone()).collect();
        // Rows that are read as scalars would have to be stood in for where they have no threads.
        let is_masked = linear.stride != 0 || self.rows.threads().is_multiple_of(LANES);
        let shortcut = self.is_hoisted(access).filter(|_| is_masked).map(|is_hoisted| {
            let [unsure, good] = ["unsure", "good"].map(|stem| self.text.fresh(stem));
            self.text.expect(&is_hoisted, &unsure);
            let unchecked = self.text.label.clone();
            self.text.jump(&good);
            self.text.begin(&unsure);
            (unchecked, good, bases.clone())
        });
        if let Some(wrap) = linear.wrap {
            let (ends, mut all) = (self.row_ends(), Type::BOOL.constant(1));
            for (base, narrow) in bases.iter_mut().zip((0..).map_while(|row| address.narrow(row))) {
                let is_straight = self.straighten(base, narrow, wrap, &ends);
                all = self.text.binary("and", &all, &is_straight);
            }
            self.text.expect(&all, otherwise);
        }
        if linear.stride == 0 {
            self.fill_idle_rows(&mut bases);
        }
        self.check(&Addresses::Strided { bases: bases.clone(), stride: linear.stride }, &region, size, otherwise);
        if let Some((unchecked, good, plain)) = shortcut {
            let checked = self.text.label.clone();
            self.text.jump(&good);
            self.text.begin(&good);
            for (base, plain) in bases.iter_mut().zip(&plain) {
                *base = self.text.phi([(unchecked.as_str(), plain), (&checked, base)].into_iter());
            }
        }
        (Addresses::Strided { bases, stride: linear.stride }, region)
    }

    pub fn is_generic_local(&self, access: &Access) -> bool {
        (access.space, access.base_width) == (Space::Generic, Width::B64)
            // An atomic on local memory is a fault, which the call back finds.
            && !access.semantics.order.is_atomic()
            && match access.base {
                Value::Reg(reg) => self.analysis.points_to_local[reg],
                Value::Const(bits) => window::holding(bits) == window::LOCAL,
            }
    }

    /// What to add to the access's base.
    pub fn offset_in_region(&self, access: &Access) -> u64 {
        (access.offset as u64).wrapping_sub(if self.is_generic_local(access) { window::LOCAL } else { 0 })
    }

    pub fn locate(&mut self, access: &Access) -> (Shaped, Region) {
        let (width, offset) = (access.base_width, self.offset_in_region(access));
        let terms = [self.read(access.base, width), Shaped::constant(offset & width.mask(), width)];
        let mut address = self.apply(Operation::Int(IntOp::Add, width), &terms, false);
        if width != Width::B64 {
            address = self.apply(Operation::Resize { from: width, to: Width::B64, signed: false }, &[address], false);
        }
        let (size, host, is_per_thread) = match access.space {
            Space::Shared if !self.info.uses_dynamic_shared => {
                (self.info.static_shared_bytes, offset_of!(Context, shared), false)
            }
            space if space == Space::Local || self.is_generic_local(access) => {
                (self.kernel.frame.size, offset_of!(Context, stacks), true)
            }
            _ => return (address, self.remembered(access)),
        };
        let host = self.context(Type::POINTER, host);
        let Some(thread) = is_per_thread.then(|| self.lone_thread()).flatten() else {
            return (address, Region::Fixed { size, host, is_per_thread });
        };
        let stack = self.stack_offsets(&thread);
        (address, Region::Fixed { size, host: self.text.offset(&host, &stack), is_per_thread: false })
    }

    /// Where the stack of a thread starts, or those of a vector of them.
    pub fn stack_offsets(&mut self, threads: &Val) -> Val {
        let bytes = self.context(Type::I32, offset_of!(Context, stack_bytes));
        let bytes = self.text.splat_like(&bytes, threads);
        self.text.binary("mul", threads, &bytes)
    }

    /// The site whose remembered range this one uses.
    pub fn range_holder(&self, site: SiteId) -> SiteId {
        self.range_holders.get(&site).copied().unwrap_or(site)
    }

    pub fn remembered(&mut self, access: &Access) -> Region {
        if let Some(ranges) = self.lane.as_ref().and_then(|lane| lane.ranges.as_ref()) {
            return ranges[&access.site].clone();
        }
        let table = self.context(Type::POINTER, offset_of!(Context, remembered));
        let fields =
            [offset_of!(Remembered, first), offset_of!(Remembered, common_count), offset_of!(Remembered, delta)];
        let holder = self.range_holder(access.site);
        let [first, count, delta] = fields.map(|field| {
            let place = self.text.offset_by(&table, (holder.0 as usize * size_of::<Remembered>() + field) as u64);
            self.text.load(Type::I64, &place)
        });
        Region::Remembered { first, count, delta }
    }

    /// The first and the last lane that is active in any row. Idle lanes often point outside an array.
    fn row_ends(&mut self) -> [Val; 2] {
        let length = self.rows.length;
        if self.has_all_lanes {
            return [0, length - 1].map(|lane| Type::I64.constant(lane.into()));
        }
        let mut columns = self.active.clone();
        for shift in (length..LANES).step_by(length as usize) {
            let row = self.text.binary_with("lshr", &self.active, shift.into());
            columns = self.text.binary("or", &columns, &row);
        }
        let (columns, is_zero_poison) =
            (self.text.binary_with("and", &columns, (1 << length) - 1), Type::BOOL.constant(1));
        let [first, idle_above] = ["cttz", "ctlz"].map(|name| self.text.call(name, &[&columns, &is_zero_poison]));
        let last = self.text.binary_with("xor", &idle_above, (LANES - 1).into());
        [first, last].map(|lane| self.text.resize(&lane, 64, false))
    }

    fn is_row_busy(&mut self, row: u32) -> Val {
        let lanes = self.active_in_row(row);
        self.text.compare_with("ne", &lanes, 0)
    }

    /// A row that is read as a scalar has no mask. So if it has no active lane, it takes the base of one that has some.
    fn fill_idle_rows(&mut self, bases: &mut [Val]) {
        if self.has_all_lanes || bases.len() == 1 {
            return;
        }
        let are_busy: Vec<Val> = (0..self.rows.count()).map(|row| self.is_row_busy(row)).collect();
        let of_a_busy_row = bases
            .iter()
            .zip(&are_busy)
            .skip(1)
            .fold(bases[0].clone(), |other, (base, is_busy)| self.text.select(is_busy, base, &other));
        for (base, is_busy) in bases.iter_mut().zip(&are_busy) {
            *base = self.text.select(is_busy, base, &of_a_busy_row);
        }
    }

    /// Whether the narrow index does not wrap among a row's active lanes. `base` is made right for them.
    fn straighten(&mut self, base: &mut Val, narrow: &Val, wrap: Wrap, [first, last]: &[Val; 2]) -> Val {
        let (mut start, mut lanes) = (narrow.clone(), Type::I64.constant((self.rows.length - 1).into()));
        // An unsigned index such as `tid - 1` wraps in an idle lane all the time. A signed one hardly ever does.
        if !wrap.signed && !self.has_all_lanes {
            let (skipped, at_zero) =
                (self.text.binary_with("mul", first, wrap.stride as u64), self.text.resize(narrow, 64, false));
            let unwrapped = self.text.binary("add", &at_zero, &skipped);
            let lost = self.text.binary_with("and", &unwrapped, !wrap.width.mask());
            let correction = self.text.binary_with("mul", &lost, wrap.scale as u64);
            *base = self.text.binary("sub", base, &correction);
            (start, lanes) =
                (self.text.resize(&unwrapped, wrap.width.bits(), false), self.text.binary("sub", last, first));
        }
        let lanes = self.text.resize(&lanes, wrap.width.bits(), false);
        let span = self.text.binary_with("mul", &lanes, wrap.stride.unsigned_abs());
        // Counted so that it falls as the index moves towards the point where it wraps.
        let room = self.text.binary_with("xor", &start, wrap.harmless_base() ^ wrap.width.mask());
        self.text.compare("uge", &room, &span)
    }

    /// Whether the region has the element at `start`, and `further` more after it.
    pub fn covers_run(&mut self, region: &Region, start: &Val, further: &Val, size: u32) -> Val {
        if let Region::Remembered { first, count, delta } = region {
            let count = self.text.call("usub.sat", &[count, further]);
            return self.covers(&Region::Remembered { first: first.clone(), count, delta: delta.clone() }, start, size);
        }
        let bytes = self.text.binary_with("mul", further, size.into());
        let last = self.text.binary("add", start, &bytes);
        let [first, last] = [start, &last].map(|end| self.covers(region, end, size));
        self.text.binary("and", &first, &last)
    }

    /// Whether the region has every active lane's address.
    fn covers_lanes(&mut self, region: &Region, addresses: &Val, size: u32) -> Val {
        if self.analysis.vectors.has_mask_registers() {
            let is_good = self.covers(region, addresses, size);
            return self.holds_in_active_lanes(is_good);
        }
        // Other hosts neither rotate nor compare unsigned numbers. Neither distance from an end may be negative.
        let (first, count) = region.elements(size);
        let further = self.text.binary_with("sub", &count, 1);
        let span = self.text.binary_with("mul", &further, size.into());
        let [first, span] = [first, span].map(|bound| self.text.splat(&bound, LANES));
        let after_first = self.text.binary("sub", addresses, &first);
        let before_last = self.text.binary("sub", &span, &after_first);
        let either = self.text.binary("or", &after_first, &before_last);
        let any = self.reduce_active("or", &either);
        let stray = self.text.binary_with("and", &any, Width::B64.sign_bit() | u64::from(size - 1));
        self.text.compare_with("eq", &stray, 0)
    }

    /// For a scalar address or a vector of them.
    pub fn covers(&mut self, region: &Region, address: &Val, size: u32) -> Val {
        match region {
            // This form is the one that LLVM can decide from the range of an index.
            Region::Fixed { size: limit, .. } => {
                let is_inside = self.text.compare_with("ult", address, (limit / size * size).into());
                let misalignment = self.text.binary_with("and", address, (size - 1).into());
                let is_aligned = self.text.compare_with("eq", &misalignment, 0);
                self.text.binary("and", &is_inside, &is_aligned)
            }
            Region::Remembered { first, count, .. } => {
                let [first, count] = [first, count].map(|bound| self.text.splat_like(bound, address));
                let offset = self.text.binary("sub", address, &first);
                let index =
                    self.text.call("fshr", &[&offset, &offset, &offset.ty.constant(size.trailing_zeros().into())]);
                self.text.compare("ult", &index, &count)
            }
        }
    }
}
