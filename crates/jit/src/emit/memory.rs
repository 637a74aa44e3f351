//! Loads and stores.
//!
//! Each access is checked inline, once for each row if its address is linear. When the check fails Rust does the
//! access instead, and so either reports the fault or remembers the right range for the next time.

use std::mem::offset_of;

use ptxkit_ir::{Access, Instruction, IntOp, Op, Operation, Order, Space, Value, Width, window};
use ptxkit_machine::Remembered;

use super::Emitter;
use super::held::Held;
use super::text::{Element, Type, Val};
use crate::analysis::{Linear, Wrap};
use crate::rows::LANES;
use crate::run::Context;

/// Up to this many elements from lane to lane, one wide access and a shuffle beat a gather.
const MAX_INTERLEAVE: i64 = 4;
/// Below this a row cannot reach round the address space, so its two ends vouch for all between.
const MAX_STRIDE: u64 = 1 << 24;

/// The memory in which an access is expected to fall.
enum Region {
    /// The first `size` bytes of a state space, which starts at `host`.
    Fixed { size: u32, host: Val, is_per_thread: bool },
    /// What the site last touched.
    Remembered { first: Val, count: Val, delta: Val },
}

/// Where the lanes of an access are on the host.
enum Places {
    /// One for each row, or one for the warp, with the same for all its lanes.
    Flat(Vec<Val>),
    /// The first lane of each row, and the elements from one lane to the next.
    Rows(Vec<Val>, u32),
    Scattered(Val),
}

impl Emitter<'_> {
    /// Gives what a load has read.
    pub fn load_or_store(&mut self, instruction: &Instruction, access: &Access) -> Vec<Held> {
        if let (Op::Load { .. }, Some(offset)) = (&instruction.op, self.parameter_offset(access)) {
            let parameters = self.context(Type::POINTER, offset_of!(Context, parameters));
            let load =
                |element| Held::single(self.text.load_invariant(Type::of(access.width), &parameters, offset + element));
            return access.element_offsets().map(load).collect();
        }
        // Both paths need the operands, so they are fetched before the paths part.
        instruction.op.reads().for_each(|reg| drop(self.read_register(reg)));
        let (address, region) = self.locate(access);
        let (slow, done) = (self.text.fresh("slow"), self.text.fresh("done"));
        self.order(access);
        let is_good = self.check(&address, &region, access.size());
        self.text.expect(&is_good, &slow);
        let places = self.places(&address, &region, access);
        let fast_results = match &instruction.op {
            Op::Store { values, .. } => {
                self.store(&places, values, access);
                Vec::new()
            }
            op => self.load(&places, access, self.analysis.written_shape(op, self.kernel).is_uniform()),
        };
        let fast_end = self.text.label.clone();
        self.text.jump(&done);

        self.text.begin(&slow);
        let slow_results = self.slow_step(instruction);
        let slow_end = self.text.label.clone();
        self.text.jump(&done);

        self.text.begin(&done);
        let join = |(fast, slow): (&Val, &Held)| {
            let phi = format!("phi {} [{}, %{fast_end}], [{}, %{slow_end}]", fast.ty, fast.name, slow.parts[0].name);
            Held::single(self.text.value(fast.ty, format_args!("{phi}")))
        };
        let results = fast_results.iter().zip(&slow_results).map(join).collect();
        self.order(access);
        results
    }

    /// Where an access that is sure to be good lies among the kernel's parameters.
    fn parameter_offset(&self, access: &Access) -> Option<u64> {
        let offset =
            access.base.constant().filter(|_| access.space == Space::Param)?.checked_add_signed(access.offset)?;
        let size = u64::from(access.size());
        (offset.is_multiple_of(size)
            && offset < self.info.parameter_bytes.into()
            && offset + size <= self.info.parameter_bytes.into())
        .then_some(offset)
    }

    /// Keeps LLVM from moving or merging an access that is not weak, and the host too if it synchronises.
    fn order(&mut self, access: &Access) {
        match access.order {
            Order::Weak => {}
            Order::Relaxed => self.text.line(format_args!("fence syncscope(\"singlethread\") seq_cst")),
            Order::Synchronizing => self.text.line(format_args!("fence acq_rel")),
        }
    }

    /// The 64-bit address, counted from the start of the region if that is fixed.
    fn locate(&mut self, access: &Access) -> (Held, Region) {
        let is_generic_local = (access.space, access.base_width) == (Space::Generic, Width::B64)
            && match access.base {
                Value::Reg(reg) => self.analysis.points_to_local[reg],
                Value::Const(bits) => window::holding(bits) == window::LOCAL,
            };
        let width = access.base_width;
        let offset = (access.offset as u64).wrapping_sub(if is_generic_local { window::LOCAL } else { 0 });
        let terms = [self.read(access.base, width), Held::constant(offset & width.mask(), width)];
        let mut address = self.apply(Operation::Int(IntOp::Add, width), &terms, false);
        if width != Width::B64 {
            address = self.apply(Operation::Resize { from: width, to: Width::B64, signed: false }, &[address], false);
        }
        let (info, frame) = (self.info, self.kernel.frame);
        let mut fixed = |size, field, is_per_thread| Region::Fixed {
            size,
            host: self.context(Type::POINTER, field),
            is_per_thread,
        };
        let region = match access.space {
            Space::Shared if !info.uses_dynamic_shared => {
                fixed(info.static_shared_bytes, offset_of!(Context, shared), false)
            }
            space if space == Space::Local || is_generic_local => fixed(frame.size, offset_of!(Context, stacks), true),
            _ => {
                let table = self.context(Type::POINTER, offset_of!(Context, remembered));
                let fields = [
                    offset_of!(Remembered, first),
                    offset_of!(Remembered, common_count),
                    offset_of!(Remembered, delta),
                ];
                let [first, count, delta] = fields.map(|field| {
                    let place =
                        self.text.offset_by(&table, (access.site.0 as usize * size_of::<Remembered>() + field) as u64);
                    self.text.load(Type::I64, &place)
                });
                Region::Remembered {
                    first,
                    count,
                    delta: if access.space == Space::Global { Type::I64.zero() } else { delta },
                }
            }
        };
        (address, region)
    }

    /// Whether every active lane's address is aligned and in the region. It may say no where they all are.
    fn check(&mut self, address: &Held, region: &Region, size: u32) -> Val {
        let Some(linear) = aligned_stride(address, size) else {
            let addresses = self.vector(address);
            let good = Held::single(self.covers(region, &addresses, size));
            let good = self.mask_of(&good);
            let good_and_active = self.text.binary("and", &good, &self.active);
            return self.text.compare("eq", &good_and_active, &self.active);
        };
        let ends = self.row_ends(linear);
        let mut conditions = Vec::new();
        for row in 0..address.base_count() {
            for lane in &ends {
                let distance = self.text.binary_with("mul", lane, linear.stride as u64);
                let end = self.text.binary("add", address.base(row), &distance);
                conditions.push(self.covers(region, &end, size));
            }
            conditions
                .extend(linear.wrap.zip(address.narrow(row)).map(|(wrap, narrow)| self.does_not_wrap(wrap, narrow)));
        }
        conditions.into_iter().reduce(|all, one| self.text.binary("and", &all, &one)).expect("a warp has a row")
    }

    /// The lanes of a row between which all its active ones lie.
    fn row_ends(&mut self, linear: Linear) -> Vec<Val> {
        if linear.stride == 0 {
            return vec![Type::I64.zero()];
        }
        if self.has_all_lanes || self.rows.count() > 1 {
            return vec![Type::I64.zero(), Type::I64.constant((self.rows.length - 1).into())];
        }
        // Idle lanes often point past the end of an array.
        let is_zero_poison = Type::BOOL.constant(1);
        let [first, after_last] = ["cttz", "ctlz"].map(|name| self.text.call(name, &[&self.active, &is_zero_poison]));
        let last = self.text.binary_with("xor", &after_last, (LANES - 1).into());
        [first, last].map(|lane| self.text.resize(&lane, 64, false)).into()
    }

    fn does_not_wrap(&mut self, wrap: Wrap, narrow: &Val) -> Val {
        let span = wrap.stride.unsigned_abs() * u64::from(self.rows.length - 1);
        let biased = self.text.binary_with("xor", narrow, wrap.bias());
        if wrap.stride < 0 {
            self.text.compare_with("uge", &biased, span)
        } else {
            self.text.compare_with("ule", &biased, wrap.width.mask() - span)
        }
    }

    /// For a scalar address or a vector of them.
    fn covers(&mut self, region: &Region, address: &Val, size: u32) -> Val {
        match region {
            // This form is the one that LLVM can decide from the range of an index.
            Region::Fixed { size: limit, .. } => {
                let is_inside = self.text.compare_with("ult", address, (limit / size * size).into());
                let misalignment = self.text.binary_with("and", address, (size - 1).into());
                let is_aligned = self.text.compare_with("eq", &misalignment, 0);
                self.text.binary("and", &is_inside, &is_aligned)
            }
            Region::Remembered { first, count, .. } => {
                let [first, count] = [first, count]
                    .map(|bound| address.ty.lanes.map_or(bound.clone(), |lanes| self.text.splat(bound, lanes)));
                let offset = self.text.binary("sub", address, &first);
                let index =
                    self.text.call("fshr", &[&offset, &offset, &offset.ty.constant(size.trailing_zeros().into())]);
                self.text.compare("ult", &index, &count)
            }
        }
    }

    /// The check has passed, so a linear address does not wrap.
    fn places(&mut self, address: &Held, region: &Region, access: &Access) -> Places {
        let origin = match region {
            Region::Fixed { host, .. } => host.clone(),
            Region::Remembered { delta, .. } => self.text.cast("inttoptr", delta, Type::POINTER),
        };
        if let Region::Fixed { is_per_thread: true, .. } = region {
            let (threads, stack_bytes) =
                (self.thread_numbers(), self.context(Type::I32, offset_of!(Context, stack_bytes)));
            let (stack_bytes, addresses) = (self.text.splat(&stack_bytes, LANES), self.vector(address));
            let (stacks, addresses) =
                (self.text.binary("mul", &threads, &stack_bytes), self.text.resize(&addresses, 32, false));
            let offsets = self.text.binary("add", &stacks, &addresses);
            return Places::Scattered(self.text.offset(&origin, &offsets));
        }
        let Some(linear) = aligned_stride(address, access.size()) else {
            let addresses = self.vector(address);
            return Places::Scattered(self.pointer(region, &origin, &addresses));
        };
        let step = linear.stride / i64::from(access.width.bytes());
        let count = if step == 0 { address.base_count() } else { self.rows.count() as usize };
        let starts: Vec<Val> = (0..count).map(|row| self.pointer(region, &origin, address.base(row))).collect();
        if step == 0 {
            return Places::Flat(starts);
        }
        if (1..=MAX_INTERLEAVE.max(access.count.into())).contains(&step) {
            return Places::Rows(starts, step as u32);
        }
        let offsets = Type::I32.list((0..self.rows.length).map(|lane| (linear.stride * i64::from(lane)) as u64));
        let rows: Vec<Val> = starts.iter().map(|start| self.text.offset(start, &offsets)).collect();
        Places::Scattered(self.text.concatenate(&rows))
    }

    fn pointer(&mut self, region: &Region, origin: &Val, address: &Val) -> Val {
        match region {
            Region::Fixed { .. } if address.ty.lanes.is_some() => {
                // A gather takes twice as many 32-bit offsets at once.
                let offsets = self.text.resize(address, 32, false);
                self.text.offset(origin, &offsets)
            }
            Region::Fixed { .. } => self.text.offset(origin, address),
            Region::Remembered { delta, .. } => {
                let delta = address.ty.lanes.map_or(delta.clone(), |lanes| self.text.splat(delta, lanes));
                let host = self.text.binary("add", address, &delta);
                self.text.cast("inttoptr", &host, host.ty.with(Element::Pointer))
            }
        }
    }

    fn load(&mut self, places: &Places, access: &Access, is_uniform: bool) -> Vec<Val> {
        let (ty, align) = (Type::of(access.width), Type::I32.constant(access.width.bytes().into()));
        let element = |this: &mut Self, offset| match places {
            Places::Flat(rows) => {
                let scalars: Vec<Val> = rows.iter().map(|row| this.text.offset_by(row, offset)).collect();
                let scalars: Vec<Val> = scalars.iter().map(|place| this.text.load(ty, place)).collect();
                if is_uniform { scalars[0].clone() } else { this.counting(&scalars, 0) }
            }
            Places::Scattered(pointers) => {
                let (pointers, active, ty) =
                    (this.text.offset_by(pointers, offset), this.active_lanes(), ty.per_lane());
                let lanes = this.text.intrinsic(
                    "masked.gather",
                    &[ty, pointers.ty],
                    Some(ty),
                    &[&pointers, &align, &active, &ty.zero()],
                );
                if is_uniform { this.last_active(&lanes) } else { lanes }
            }
            Places::Rows(..) => unreachable!("rows are loaded whole"),
        };
        let Places::Rows(starts, step) = places else {
            return access.element_offsets().map(|offset| element(self, offset)).collect();
        };
        let mut rows = Vec::new();
        for (row, start) in (0..).zip(starts) {
            let (mask, ty) = (self.row_mask(row, *step, access.count), ty.times(self.rows.length * step));
            rows.push(self.text.intrinsic(
                "masked.load",
                &[ty, start.ty],
                Some(ty),
                &[start, &align, &mask, &ty.zero()],
            ));
        }
        let all = self.text.concatenate(&rows);
        (0..access.count.into())
            .map(|element: u32| self.text.pick(&all, (0..LANES).map(|lane| lane * step + element)))
            .collect()
    }

    fn store(&mut self, places: &Places, values: &[Value], access: &Access) {
        let align = Type::I32.constant(access.width.bytes().into());
        let values: Vec<Held> = values.iter().map(|&value| self.read(value, access.width)).collect();
        if let Places::Flat(rows) = places
            && let [place] = &rows[..]
        {
            for (offset, value) in access.element_offsets().zip(&values) {
                let winner = if value.shape.is_uniform() { value.base(0).clone() } else { self.vector(value) };
                let (winner, place) = (self.last_active(&winner), self.text.offset_by(place, offset));
                self.text.store(&winner, &place);
            }
            return;
        }
        let vectors: Vec<Val> = values.iter().map(|value| self.vector(value)).collect();
        let pointers = match places {
            Places::Flat(rows) => self.counting(rows, 0),
            Places::Scattered(pointers) => pointers.clone(),
            Places::Rows(starts, step) => {
                let (all, length, last) =
                    (self.text.concatenate(&vectors), self.rows.length, u32::from(access.count) - 1);
                for (row, start) in (0..).zip(starts) {
                    let sources =
                        (0..length * step).map(|index| (index % step).min(last) * LANES + row * length + index / step);
                    let (elements, mask) = (self.text.pick(&all, sources), self.row_mask(row, *step, access.count));
                    self.text.intrinsic(
                        "masked.store",
                        &[elements.ty, start.ty],
                        None,
                        &[&elements, start, &align, &mask],
                    );
                }
                return;
            }
        };
        for (offset, vector) in access.element_offsets().zip(&vectors) {
            let (pointers, active) = (self.text.offset_by(&pointers, offset), self.active_lanes());
            self.text.intrinsic(
                "masked.scatter",
                &[vector.ty, pointers.ty],
                None,
                &[vector, &pointers, &align, &active],
            );
        }
    }

    /// Which of a row's elements are accessed: the first `count` of every `step`, for the active lanes.
    fn row_mask(&mut self, row: u32, step: u32, count: u8) -> Val {
        let (active, length) = (self.active_lanes(), self.rows.length);
        let lanes = (0..length * step)
            .map(|index| if index % step < count.into() { row * length + index / step } else { LANES });
        self.text.shuffle(&active, &active.ty.zero(), lanes)
    }

    /// What the highest active lane holds. A scalar is that already.
    fn last_active(&mut self, value: &Val) -> Val {
        if value.ty.lanes.is_none() {
            return value.clone();
        }
        let idle_above = self.text.count_zeros("ctlz", &self.active.clone());
        let lane = self.text.binary_with("xor", &idle_above, (LANES - 1).into());
        self.text.extract(value, &lane)
    }
}

/// The shape of an address whose lanes are all aligned if one is.
fn aligned_stride(address: &Held, size: u32) -> Option<Linear> {
    address
        .shape
        .linear()
        .filter(|linear| linear.stride % i64::from(size) == 0 && linear.stride.unsigned_abs() < MAX_STRIDE)
}
