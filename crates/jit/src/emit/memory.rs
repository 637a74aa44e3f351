//! Loads, stores, and atomics on shared memory.
//!
//! When the inline check fails Rust does the access instead, and so either reports the fault or remembers the right
//! range for the next time.

use std::mem::offset_of;

use ptxkit_ir::{Access, AtomicOp, FloatOp, Format, Instruction, Op, Operation, Order, Rounding, Space, Value, Width};

use super::Emitter;
use super::bounds::{Addresses, Region};
use super::held::Held;
use super::text::{Element, Type, Val};
use crate::rows::LANES;
use crate::run::Context;

/// Variables of the function, each with room for 64 bits in every lane.
pub const LANE_PLACES: &str = "%lane_places";
pub const LANE_VALUES: &str = "%lane_values";

/// Up to this many elements from lane to lane, one wide access and a shuffle beat a gather.
const MAX_INTERLEAVE: i64 = 4;
const CACHE_LINE: usize = 64;
const PREFETCH_DISTANCE: u32 = 256;

/// Where the lanes of an access are on the host.
enum Places {
    /// One for each row, or one for the warp, with the same for all its lanes.
    Flat(Vec<Val>),
    /// The first lane of each row, and the elements from one lane to the next.
    Rows(Vec<Val>, u32),
    Scattered(Val),
}

impl Emitter<'_> {
    /// Gives what has been read.
    pub fn access(&mut self, instruction: &Instruction, access: &Access) -> Vec<Held> {
        if let (Op::Load { .. }, Some(offset)) = (&instruction.op, self.parameter_offset(access)) {
            let parameters = self.context(Type::POINTER, offset_of!(Context, parameters));
            let load =
                |element| Held::single(self.text.load_invariant(Type::of(access.width), &parameters, offset + element));
            return access.element_offsets().map(load).collect();
        }
        // Both paths need the operands, so they are fetched before the paths part.
        instruction.op.reads().for_each(|reg| drop(self.read_register(reg)));
        let (slow, done) = (self.text.fresh("slow"), self.text.fresh("done"));
        self.order(access);
        let (addresses, region) = self.addresses(access, &slow);
        let mut paths = Vec::new();
        let mut end_path = |this: &mut Self, results: Vec<Val>| {
            paths.push((this.text.label.clone(), results));
            this.text.jump(&done);
        };
        if let Op::Atomic { op, args, .. } = instruction.op {
            self.check(&addresses, &region, access.size(), &slow);
            let (pointers, operation) = (self.pointers(&addresses, &region), plain_update(op, access));
            let found = self.update(&pointers, operation.expect("other atomics are left to Rust"), args[0]);
            end_path(self, vec![found]);
        } else {
            let scattered = self.text.fresh("scattered");
            if let Some(adjacent) = self.try_as_adjacent(&addresses, &region, access, &scattered) {
                self.check(&adjacent, &region, access.size(), &slow);
                let results = self.transfer(&instruction.op, access, &adjacent, &region);
                end_path(self, results);
                self.text.begin(&scattered);
            }
            self.check(&addresses, &region, access.size(), &slow);
            let results = self.transfer(&instruction.op, access, &addresses, &region);
            end_path(self, results);
        }
        self.text.begin(&slow);
        let results = self.slow_step(instruction).iter().map(|held| held.parts[0].clone()).collect();
        end_path(self, results);

        self.text.begin(&done);
        let join = |index: usize| self.text.phi(paths.iter().map(|(label, results)| (label.as_str(), &results[index])));
        let results = (0..instruction.op.writes().len()).map(join).map(Held::single).collect();
        self.order(access);
        results
    }

    fn transfer(&mut self, op: &Op, access: &Access, addresses: &Addresses, region: &Region) -> Vec<Val> {
        let places = self.places(addresses, region, access);
        if let (Places::Rows(starts, step), Space::Global | Space::Generic) = (&places, access.space) {
            starts.iter().for_each(|start| self.prefetch_after(start, self.rows.length * step * access.width.bytes()));
        }
        let Op::Store { values, .. } = op else {
            return self.load(&places, access, self.analysis.written_shape(op, self.kernel).is_uniform());
        };
        self.store(&places, values, access);
        Vec::new()
    }

    /// The bytes after a row are for a warp or block that runs soon. The host's prefetcher misses that where a warp
    /// walks down a tile or round a grid-stride loop, touching many pages in between.
    fn prefetch_after(&mut self, row: &Val, row_bytes: u32) {
        let [for_reading, into_second_level, as_data] = [0, 2, 1].map(|choice| Type::I32.constant(choice));
        for offset in (0..row_bytes).step_by(CACHE_LINE) {
            let place = self.text.offset_by(row, (row_bytes.max(PREFETCH_DISTANCE) + offset).into());
            self.text.intrinsic("prefetch", &[place.ty], None, &[&place, &for_reading, &into_second_level, &as_data]);
        }
    }

    /// An index that went through a division or a clamp has no known stride, and yet its lanes are mostly adjacent.
    /// Testing for that costs little beside a gather and the check of each lane.
    /// The code goes to `otherwise` if they are not.
    fn try_as_adjacent(
        &mut self,
        addresses: &Addresses,
        region: &Region,
        access: &Access,
        otherwise: &str,
    ) -> Option<Addresses> {
        let (Addresses::Each(addresses), false) = (addresses, region.is_per_thread()) else { return None };
        let (stride, length) = (i64::from(access.size()), self.rows.length);
        let steps = self.counting(&[Type::I64.zero()], stride);
        let implied_bases = self.text.binary("sub", addresses, &steps);
        let base_of_row = |first: u32| {
            let from_row = self.text.binary_with("lshr", &self.active, first.into());
            let with_last = self.text.binary_with("or", &from_row, 1 << (length - 1));
            let column = self.text.count_zeros("cttz", &with_last);
            let lane = self.text.binary_with("add", &column, first.into());
            self.text.extract(&implied_bases, &lane)
        };
        let mut bases: Vec<Val> = (0..LANES).step_by(length as usize).map(base_of_row).collect();
        let expected = self.counting(&bases, 0);
        let agrees = self.text.compare("eq", &implied_bases, &expected);
        let (all_agree, adjacent) = (self.holds_in_active_lanes(agrees), self.text.fresh("adjacent"));
        self.text.branch(&all_agree, &adjacent, otherwise);
        self.text.begin(&adjacent);
        self.fill_idle_rows(&mut bases);
        Some(Addresses::Strided { bases, stride })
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

    fn places(&mut self, addresses: &Addresses, region: &Region, access: &Access) -> Places {
        let (Addresses::Strided { bases, stride }, false) = (addresses, region.is_per_thread()) else {
            return Places::Scattered(self.pointers(addresses, region));
        };
        let step = stride / i64::from(access.width.bytes());
        let count = if step == 0 { bases.len() } else { self.rows.count() as usize };
        let starts: Vec<Val> = bases.iter().cycle().take(count).map(|base| self.pointer(region, base)).collect();
        if step == 0 {
            return Places::Flat(starts);
        }
        if (1..=MAX_INTERLEAVE.max(access.count.into())).contains(&step) {
            return Places::Rows(starts, step as u32);
        }
        let offsets = Type::I32.list((0..self.rows.length).map(|lane| (stride * i64::from(lane)) as u64));
        let rows: Vec<Val> = starts.iter().map(|start| self.text.offset(start, &offsets)).collect();
        Places::Scattered(self.text.concatenate(&rows))
    }

    /// One for each lane.
    fn pointers(&mut self, addresses: &Addresses, region: &Region) -> Val {
        let addresses = match addresses {
            Addresses::Strided { bases, stride } => self.counting(bases, *stride),
            Addresses::Each(addresses) => addresses.clone(),
        };
        self.pointer(region, &addresses)
    }

    /// For a scalar address or a vector of them.
    fn pointer(&mut self, region: &Region, address: &Val) -> Val {
        match region {
            Region::Fixed { host, .. } if address.ty.lanes.is_none() => self.text.offset(host, address),
            Region::Fixed { host, is_per_thread, .. } => {
                // A gather takes twice as many 32-bit offsets at once.
                let mut offsets = self.text.resize(address, 32, false);
                if *is_per_thread {
                    let (threads, stack_bytes) =
                        (self.thread_numbers(), self.context(Type::I32, offset_of!(Context, stack_bytes)));
                    let stack_bytes = self.text.splat(&stack_bytes, LANES);
                    let stacks = self.text.binary("mul", &threads, &stack_bytes);
                    offsets = self.text.binary("add", &stacks, &offsets);
                }
                self.text.offset(host, &offsets)
            }
            Region::Remembered { delta, .. } => {
                let delta = self.text.splat_like(delta, address);
                let host = self.text.binary("add", address, &delta);
                self.text.cast("inttoptr", &host, host.ty.with(Element::Pointer))
            }
        }
    }

    /// Lets the active lanes update shared memory in turn, and gives what each found.
    fn update(&mut self, pointers: &Val, operation: Operation, operand: Value) -> Val {
        let operand = self.read(operand, operation.result_width());
        let (operands, places, values) =
            (self.vector(&operand), Type::POINTER.named(LANE_PLACES), Type::POINTER.named(LANE_VALUES));
        self.text.store(pointers, &places);
        self.text.store(&operands, &values);
        let (before, turn, after) = (self.text.label.clone(), self.text.fresh("turn"), self.text.fresh("updated"));
        self.text.jump(&turn);
        self.text.begin(&turn);
        let left = self
            .text
            .value(Type::I32, format_args!("phi i32 [{}, %{before}], [%{turn}.left, %{turn}]", self.active.name));
        let lane = self.text.count_zeros("cttz", &left);
        let [place, value] = [(&places, 8), (&values, operands.ty.bits() / 8)].map(|(array, size)| {
            let offset = self.text.binary_with("mul", &lane, size.into());
            self.text.offset(array, &offset)
        });
        let cell = self.text.load(Type::POINTER, &place);
        let sides = [&cell, &value].map(|side| self.text.load(operands.ty.scalar(), side));
        let new = self.text.operation(operation, &sides, true);
        self.text.store(&new, &cell);
        self.text.store(&sides[0], &value);
        let lower = self.text.binary_with("sub", &left, 1);
        self.text.line(format_args!("%{turn}.left = and {left}, {}", lower.name));
        let is_done = self.text.compare_with("eq", &Type::I32.named(format!("%{turn}.left")), 0);
        self.text.branch(&is_done, &after, &turn);
        self.text.begin(&after);
        self.text.load(operands.ty, &values)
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

/// What an atomic does to its cell, if it can be done without a lock: no other core sees a block's shared memory.
pub fn plain_update(op: AtomicOp, access: &Access) -> Option<Operation> {
    let format = if access.width == Width::B64 { Format::F64 } else { Format::F32 };
    match op {
        _ if access.space != Space::Shared => None,
        AtomicOp::Int(op) => Some(Operation::Int(op, access.width)),
        AtomicOp::FloatAdd => Some(Operation::Float(FloatOp::Add, format, Rounding::Nearest)),
        _ => None,
    }
}
