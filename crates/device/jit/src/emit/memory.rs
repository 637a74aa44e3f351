//! Loads and stores, and the way into an atomic.
//!
//! When the inline check fails Rust does the access instead, and so either reports the fault or remembers the right
//! range for the next time.

use std::mem::offset_of;

use ptxkit_ir::{Access, Instruction, Op, Order, Space, Value};

use super::Emitter;
use super::bounds::{Addresses, Region};
use super::indexed::Indexed;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::host::has_fast_gathers;
use crate::rows::LANES;
use crate::run::Context;

/// Where the lanes of an access are on the host.
enum Places {
    /// One for each row, or one for the warp, with the same for all its lanes.
    Flat(Vec<Val>),
    /// The first lane of each row, and the elements from one lane to the next.
    Rows(Vec<Val>, u32),
    /// The first lane of a whole warp, and the bytes from one lane to the next.
    Spaced(Val, i64),
    Scattered(Indexed),
}

impl Emitter<'_> {
    /// Gives what has been read.
    pub fn access(&mut self, instruction: &Instruction, access: &Access) -> Vec<Shaped> {
        if let Op::Load { .. } = instruction.op
            && let Some(elements) = self.load_parameter(access)
        {
            return elements;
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
        let scattered = self.text.fresh("scattered");
        if !matches!(instruction.op, Op::Atomic { .. })
            && let Some(adjacent) = self.try_as_adjacent(&addresses, &region, access, &scattered)
        {
            self.check(&adjacent, &region, access.size(), &slow);
            let results = self.transfer(&instruction.op, access, &adjacent, &region);
            end_path(self, results);
            self.text.begin(&scattered);
        }
        if let Addresses::Each(_) = addresses {
            self.check(&addresses, &region, access.size(), &slow);
        }
        let results = self.transfer(&instruction.op, access, &addresses, &region);
        end_path(self, results);
        self.text.begin(&slow);
        let results = self.slow_step(instruction).iter().map(|shaped| shaped.parts[0].clone()).collect();
        end_path(self, results);

        self.text.begin(&done);
        let join = |index: usize| self.text.phi(paths.iter().map(|(label, results)| (label.as_str(), &results[index])));
        let results = (0..instruction.op.writes().len()).map(join).map(Shaped::single).collect();
        self.order(access);
        results
    }

    /// Carries out an access that has been checked.
    pub fn transfer(&mut self, op: &Op, access: &Access, addresses: &Addresses, region: &Region) -> Vec<Val> {
        if let Op::Atomic { op, args, dst, .. } = op {
            return self.update((*op, access, args, dst.is_some()), addresses, region);
        }
        let places = self.places(op, access, addresses, region);
        if let (Places::Rows(starts, step), Space::Global | Space::Generic) = (&places, access.space) {
            self.prefetch_for(op, access, starts, self.rows.length * step * access.width.bytes());
        }
        let Op::Store { values, .. } = op else {
            return self.load(&places, access, self.written_shape(op).is_uniform());
        };
        self.store(&places, values, access);
        Vec::new()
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
        let (Addresses::Each(address), false) = (addresses, region.is_per_thread()) else { return None };
        let (size, length, indices) = (u64::from(access.size()), self.rows.length, &address.indices);
        let step = Some(size >> address.shift).filter(|&step| step != 0)?;
        let (mut bases, mut starts, mut all_agree) = (Vec::new(), Vec::new(), Type::BOOL.constant(1));
        for first in (0..LANES).step_by(length as usize) {
            let from_row = self.text.binary_with("lshr", &self.active, first.into());
            let with_last = self.text.binary_with("or", &from_row, 1 << (length - 1));
            let column = self.text.lowest_bit(&with_last);
            let lane = self.text.binary_with("add", &column, first.into());
            let index = self.text.extract(indices, &lane);
            if index.ty.bits() == 32 {
                let (less, most) = if address.signed { ("slt", i32::MAX as u32) } else { ("ult", u32::MAX) };
                let cannot_wrap = self.text.compare_with(less, &index, (most - LANES).into());
                all_agree = self.text.binary("and", &all_agree, &cannot_wrap);
            }
            let (index, column) = (self.text.resize(&index, 64, address.signed), self.text.resize(&column, 64, false));
            let skipped = self.text.binary_with("mul", &column, step);
            let start = self.text.binary("sub", &index, &skipped);
            let offset = self.text.binary_with("shl", &start, address.shift.into());
            bases.push(self.text.binary("add", &address.base, &offset));
            starts.push(self.text.resize(&start, indices.ty.bits(), false));
        }
        let expected = self.counting(&starts, step as i64);
        let agrees = self.text.compare("eq", indices, &expected);
        let lanes_agree = self.holds_in_active_lanes(agrees);
        let all_agree = self.text.binary("and", &all_agree, &lanes_agree);
        let adjacent = self.text.fresh("adjacent");
        self.text.branch(&all_agree, &adjacent, otherwise);
        self.text.begin(&adjacent);
        Some(Addresses::Strided { bases, stride: size as i64 })
    }

    /// `None` unless the load is sure to be a good one of the kernel's parameters.
    pub fn load_parameter(&mut self, access: &Access) -> Option<Vec<Shaped>> {
        let offset = self.parameter_offset(access)?;
        let parameters = self.context(Type::POINTER, offset_of!(Context, parameters));
        let load =
            |element| Shaped::single(self.text.load_invariant(Type::of(access.width), &parameters, offset + element));
        Some(access.element_offsets().map(load).collect())
    }

    /// Where an access that is sure to be good lies among the kernel's parameters.
    pub fn parameter_offset(&self, access: &Access) -> Option<u64> {
        access.parameter_offset(self.info.parameter_bytes.into())
    }

    /// Keeps LLVM from moving or merging an access that is not weak, and the host too if it synchronises.
    pub fn order(&mut self, access: &Access) {
        match access.semantics.order {
            Order::Weak => {}
            Order::Volatile | Order::Relaxed => {
                self.text.line(format_args!("fence syncscope(\"singlethread\") seq_cst"))
            }
            Order::Acquire | Order::Release | Order::AcquireRelease | Order::SequentiallyConsistent => {
                self.text.line(format_args!("fence acq_rel"))
            }
        }
    }

    fn places(&mut self, op: &Op, access: &Access, addresses: &Addresses, region: &Region) -> Places {
        if let (Addresses::Strided { bases, stride }, false) = (addresses, region.is_per_thread()) {
            let step = stride / i64::from(access.width.bytes());
            if step == 0 {
                return Places::Flat(bases.iter().map(|base| self.pointer(region, base)).collect());
            }
            if self.suits_rows(op, access, step) {
                let rows = bases.iter().cycle().take(self.rows.count() as usize);
                return Places::Rows(rows.map(|base| self.pointer(region, base)).collect(), step as u32);
            }
            if self.has_all_lanes && self.rows.count() == 1 && !has_fast_gathers() {
                return Places::Spaced(self.pointer(region, &bases[0]), *stride);
            }
        }
        Places::Scattered(self.scattered_places(addresses, region))
    }

    pub fn scattered_places(&mut self, addresses: &Addresses, region: &Region) -> Indexed {
        let address = match addresses {
            Addresses::Strided { bases, stride } => Indexed::whole(self.counting(bases, *stride)),
            Addresses::Each(address) => address.clone(),
        };
        self.on_host(address, region)
    }

    /// For a scalar address, in a region that is the same for all the active lanes.
    pub fn pointer(&mut self, region: &Region, address: &Val) -> Val {
        match region {
            Region::Fixed { host, .. } => self.text.offset(host, address),
            Region::Remembered { delta, .. } => {
                let host = self.text.binary("add", address, delta);
                self.text.cast("inttoptr", &host, Type::POINTER)
            }
        }
    }

    fn load(&mut self, places: &Places, access: &Access, is_uniform: bool) -> Vec<Val> {
        match places {
            Places::Flat(rows) => {
                let element = |offset| {
                    let places: Vec<Val> = rows.iter().map(|row| self.text.offset_by(row, offset)).collect();
                    let scalars: Vec<Val> =
                        places.iter().map(|it| self.text.load(Type::of(access.width), it)).collect();
                    if is_uniform { scalars[0].clone() } else { self.counting(&scalars, 0) }
                };
                access.element_offsets().map(element).collect()
            }
            Places::Rows(starts, step) => self.load_rows(starts, *step, access),
            Places::Spaced(first, stride) => self.gather_spaced(first, *stride, access),
            Places::Scattered(places) => {
                let vectors = self.gather(places, access);
                if is_uniform {
                    vectors.iter().map(|it| self.last_of(it, &self.active.clone())).collect()
                } else {
                    vectors
                }
            }
        }
    }

    fn store(&mut self, places: &Places, values: &[Value], access: &Access) {
        let values: Vec<Shaped> = values.iter().map(|&value| self.read(value, access.width)).collect();
        let vectors = |this: &mut Self| Vec::from_iter(values.iter().map(|value| this.vector(value)));
        match places {
            Places::Flat(rows) if rows.len() == 1 => self.store_last(&rows[0], &values, &self.active.clone(), access),
            Places::Flat(rows) => {
                for (row, place) in (0..).zip(rows) {
                    let [busy, done] = ["busy", "stored"].map(|stem| self.text.fresh(stem));
                    let lanes = self.active_in_row(row);
                    let is_busy = self.text.compare_with("ne", &lanes, 0);
                    self.text.branch(&is_busy, &busy, &done);
                    self.text.begin(&busy);
                    self.store_last(place, &values, &lanes, access);
                    self.text.jump(&done);
                    self.text.begin(&done);
                }
            }
            Places::Rows(starts, step) => {
                let vectors = vectors(self);
                self.store_rows(starts, *step, &vectors, access);
            }
            Places::Spaced(first, stride) => {
                let vectors = vectors(self);
                self.scatter_spaced(first, *stride, &vectors);
            }
            Places::Scattered(places) => {
                let vectors = vectors(self);
                self.scatter(places, &vectors);
            }
        }
    }

    /// Of lanes that store to one place, the highest wins.
    fn store_last(&mut self, place: &Val, values: &[Shaped], lanes: &Val, access: &Access) {
        for (offset, value) in access.element_offsets().zip(values) {
            let each = if value.shape.is_uniform() { value.base(0).clone() } else { self.vector(value) };
            let (winner, place) = (self.last_of(&each, lanes), self.text.offset_by(place, offset));
            self.text.store(&winner, &place);
        }
    }

    /// What the highest of some lanes holds. A scalar is that already.
    fn last_of(&mut self, value: &Val, lanes: &Val) -> Val {
        if value.ty.lanes.is_none() {
            return value.clone();
        }
        let idle_above = self.text.count_zeros("ctlz", lanes);
        let lane = self.text.binary_with("xor", &idle_above, (LANES - 1).into());
        self.text.extract(value, &lane)
    }
}
