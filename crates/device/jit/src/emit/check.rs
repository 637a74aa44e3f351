//! The code of a bounds check: one comparison for a scalar or a pattern, and a vector of them for other lanes.
//!
//! Shared memory, the stack and the parameters have known sizes. For any other memory, each check has a slot in the
//! context that remembers the last range, and Rust refills that on a miss.

use std::mem::offset_of;

use ptxkit_ir::{Check, Intent, Space, Width};
use ptxkit_opt::analysis::Area;

use super::addresses::{Addresses, Indexed};
use super::{Emitter, context};
use crate::llvm::{Type, Val};
use crate::manifest::{Action, Refill};
use crate::plan::{Place, Spread};
use crate::runtime::{Context, FAILED, Slot};

/// What a check asks of each lane's address.
#[derive(Clone, Copy, Hash)]
pub struct Request {
    pub space: Space,
    pub intent: Intent,
    pub bytes: u32,
    pub align: u32,
}

/// The addresses that pass: `count` of them from `first`, with the alignment between them.
struct Good {
    first: Val,
    count: Val,
}

impl Place {
    /// The distances from the first lane to the lowest and to the highest.
    pub fn extent(&self) -> (i64, i64) {
        let Spread::Pattern(offsets) = &self.spread else { return (0, 0) };
        (offsets.iter().copied().min().unwrap_or(0), offsets.iter().copied().max().unwrap_or(0))
    }
}

impl Emitter<'_, '_> {
    /// Gives a check's two results. `index` is its place in the current block.
    pub fn check(&mut self, check: &Check, place: &Place, index: usize) -> Vec<Val> {
        let request = Request { space: check.space, intent: check.intent, bytes: check.bytes, align: check.align };
        let (addresses, refill) = (self.addresses(place, 0), self.new_slot(place, request));
        self.variables.refills.extend(refill.map(|refill| (check.dsts[0], refill)));
        if !self.shape(check.reach).is_uniform() {
            return vec![Type::BOOL.constant(0), Type::I64.constant(0)];
        }
        // A scalar access that has a check to itself refills the slot as it finds its own address.
        let rest = &self.body.function.blocks[self.block].instructions[index..];
        let users = rest
            .iter()
            .filter(|it| it.op.access().is_some_and(|access| access.guard.results() == Some(check.dsts)))
            .take(2)
            .count();
        let step = refill
            .filter(|_| place.spread != Spread::Scalar || users != 1)
            .map(|it| self.add_step(Vec::new(), Vec::new(), Action::Refill(it)));
        let (reach, slot) = (self.held(check.reach, Width::B64), self.slot_place(refill));
        let [mut passed, delta] = self.test(&addresses, request, &reach, &slot, step.as_ref());
        if check.condition != ptxkit_ir::Value::Const(1) {
            let holds = self.varying(check.condition, Width::Pred);
            let fails = self.text.binary_with("xor", &holds, u64::MAX);
            let holds = self.none_active(&fails);
            passed = self.text.binary("and", &passed, &holds);
        }
        vec![passed, delta]
    }

    /// `None` for an area whose size is known.
    pub fn new_slot(&mut self, place: &Place, Request { space, intent, bytes, align }: Request) -> Option<Refill> {
        let ((low, high), slots) = (place.extent(), &mut self.output.header.slots);
        let refill = Refill { slot: *slots, space, intent, bytes: bytes + high.abs_diff(low) as u32, align };
        (place.area == Area::Ranges).then(|| (*slots += 1, refill).1)
    }

    pub fn slot_place(&mut self, refill: Option<Refill>) -> Val {
        let offset = refill.map_or(0, |it| size_of::<Context>() + it.slot as usize * size_of::<Slot>());
        self.text.offset_by(&self.gang.context, offset as u64)
    }

    /// Gives whether the addresses pass, and their delta. On a miss it takes the `refill` step, if there is one.
    pub fn test(
        &mut self,
        addresses: &Addresses<'_>,
        request: Request,
        reach: &Val,
        slot: &Val,
        refill: Option<&Val>,
    ) -> [Val; 2] {
        let (place, (low, high)) = (addresses.place, addresses.place.extent());
        let whole = Request { bytes: request.bytes + high.abs_diff(low) as u32, ..request };
        let (good, delta) = (self.good(place.area, whole, reach, slot), self.delta(place.area, slot));
        if let Spread::Each { .. } = place.spread {
            let indexed = self.indexed(addresses);
            let has_plain_indices =
                indexed.indices.ty.bits() == 32 && indexed.scale.is_multiple_of(request.align.into());
            let passed = match place.area {
                Area::Ranges if has_plain_indices => self.covers_extremes(&good, &indexed, request.align),
                _ => self.covers_each(&good, &indexed, request.align),
            };
            if let Some(step) = refill {
                self.unless(&passed, |this| {
                    let lane = this.text.lowest_bit(&this.gang.active);
                    let address = this.address_of_lane(&indexed, &lane);
                    this.call_on_miss("refill", offset_of!(Context, refill), step, [&address, reach]);
                });
            }
            return [passed, delta];
        }
        let first = self.first_address(addresses);
        let (lowest, keeps_pattern) = (self.text.binary_with("add", &first, low as u64), self.keeps_pattern(addresses));
        let is_covered = self.covers(&good, &lowest, request.align);
        let passed =
            if keeps_pattern.is_constant() { is_covered } else { self.text.binary("and", &is_covered, &keeps_pattern) };
        let yes = |_: &mut Self| vec![Type::BOOL.constant(1), delta.clone()];
        let results = match refill {
            Some(step) => self.either(&passed, true, yes, |this| {
                let delta = this.call_on_miss("refill", offset_of!(Context, refill), step, [&lowest, reach]);
                let is_found = this.text.compare_with("ne", &delta, FAILED);
                vec![this.text.binary("and", &is_found, &keeps_pattern), delta]
            }),
            // Idle lanes often lie outside, and the margins of shared memory allow for that.
            None if place.area == Area::Shared && low != high && !self.gang.is_full => {
                self.either(&passed, false, yes, |this| {
                    let (good, indexed) = (this.good(place.area, request, reach, slot), this.indexed(addresses));
                    vec![this.covers_each(&good, &indexed, request.align), delta.clone()]
                })
            }
            None => return [passed, delta],
        };
        [results[0].clone(), results[1].clone()]
    }

    fn good(&mut self, area: Area, Request { bytes, align, .. }: Request, reach: &Val, slot: &Val) -> Good {
        let (info, context) = (&self.plan.program.info, self.gang.context.clone());
        let size = match area {
            Area::Shared if info.uses_dynamic_shared => Some(context!(self.text, &context, Type::I64, shared_bytes)),
            Area::Shared => Some(Type::I64.constant(info.dynamic_shared_address().into())),
            Area::Param => Some(Type::I64.constant(info.parameter_bytes.into())),
            Area::Local => Some(self.stack_bytes()),
            Area::Ranges => None,
        };
        let (mut first, mut count) = match size.as_ref().map(|size| (size, size.name.parse::<u64>())) {
            Some((_, Ok(size))) => (
                Type::I64.constant(0),
                Type::I64.constant((size + u64::from(align)).saturating_sub(bytes.into()) / u64::from(align)),
            ),
            Some((size, Err(_))) => {
                let raised = self.text.binary_with("add", size, align.into());
                let room = self.text.call("usub.sat", &[&raised, &Type::I64.constant(bytes.into())]);
                (Type::I64.constant(0), self.text.binary_with("lshr", &room, align.ilog2().into()))
            }
            None => (self.slot_field(slot, offset_of!(Slot, first)), self.slot_field(slot, offset_of!(Slot, count))),
        };
        if reach.name != "0" {
            let (backwards, length) = (
                self.text.call("smin", &[reach, &Type::I64.constant(0)]),
                self.text.call("abs", &[reach, &Type::BOOL.constant(0)]),
            );
            let steps = self.text.binary_with("lshr", &length, align.ilog2().into());
            (first, count) =
                (self.text.binary("sub", &first, &backwards), self.text.call("usub.sat", &[&count, &steps]));
        }
        Good { first, count }
    }

    fn slot_field(&mut self, slot: &Val, offset: usize) -> Val {
        let place = self.text.offset_by(slot, offset as u64);
        self.text.load(Type::I64, &place)
    }

    /// Only scalar code remembers the threads' stacks as a range.
    fn delta(&mut self, area: Area, slot: &Val) -> Val {
        if area != Area::Ranges {
            return Type::I64.constant(0);
        }
        let (delta, gang) = (self.slot_field(slot, offset_of!(Slot, delta)), self.body.shapes.gang);
        if gang.lanes > 1 || gang.threads() == 1 || !self.plan.has_local_pointers {
            return delta;
        }
        let place = self.text.offset_by(slot, offset_of!(Slot, thread_stride) as u64);
        let stride = self.text.load(Type::I32, &place);
        let [stride, thread] = [stride, self.gang.thread.clone()].map(|factor| self.text.resize(&factor, 64, false));
        let offset = self.text.binary("mul", &stride, &thread);
        self.text.binary("add", &delta, &offset)
    }

    fn covers(&mut self, good: &Good, address: &Val, align: u32) -> Val {
        let offset = self.text.binary("sub", address, &good.first);
        // This form is the one that LLVM can decide from the range of an index.
        if let Ok(count) = good.count.name.parse::<u64>() {
            let is_inside = self.text.compare_with("ult", &offset, count * u64::from(align));
            let misalignment = self.text.binary_with("and", &offset, (align - 1).into());
            let is_aligned = self.text.compare_with("eq", &misalignment, 0);
            return self.text.binary("and", &is_inside, &is_aligned);
        }
        // The rotation turns the low bits of a misaligned address into a huge index.
        let index = self.text.call("fshr", &[&offset, &offset, &Type::I64.constant(align.ilog2().into())]);
        self.text.compare("ult", &index, &good.count)
    }

    /// As [`Self::covers_each`], by the lowest and the highest index. Accesses with the same indices share those.
    fn covers_extremes(&mut self, good: &Good, indexed: &Indexed, align: u32) -> Val {
        let ends = match indexed.signed {
            true => [("smin", i32::MAX as u64), ("smax", 1 << 31)],
            false => [("umin", u32::MAX.into()), ("umax", 0)],
        };
        let [lowest, highest] = ends.map(|(extreme, neutral)| {
            let index = self.reduce_active(extreme, &indexed.indices, neutral);
            let address = self.address_at(indexed, &index);
            self.covers(good, &address, align)
        });
        self.text.binary("and", &lowest, &highest)
    }

    /// Whether every active lane's address is good.
    fn covers_each(&mut self, good: &Good, indexed: &Indexed, align: u32) -> Val {
        let (bytes, start) = (
            self.text.binary_with("mul", &good.count, align.into()),
            self.text.binary("sub", &indexed.base, &good.first),
        );
        let is_bad = if indexed.indices.ty.bits() == 64 {
            // Neither distance from an end may be negative.
            let last = self.text.binary_with("sub", &bytes, align.into());
            let [starts, lasts] = [&start, &last].map(|scalar| self.text.splat(scalar, self.lanes));
            let after_first = self.text.binary("add", &starts, &indexed.indices);
            let before_last = self.text.binary("sub", &lasts, &after_first);
            let either = self.text.binary("or", &after_first, &before_last);
            let stray = self.text.binary_with("and", &either, Width::B64.sign_bit() | u64::from(align - 1));
            self.text.compare_with("ne", &stray, 0)
        } else {
            let (mut lowest, mut count) = self.good_indices(indexed, &start, &bytes);
            let mut indices = indexed.indices.clone();
            if indexed.scale.is_multiple_of(align.into()) {
                let misalignment = self.text.binary_with("and", &start, (align - 1).into());
                let is_aligned = self.text.compare_with("eq", &misalignment, 0);
                count = self.text.select(&is_aligned, &count, &Type::I32.constant(0));
            } else {
                // A misaligned lane gets an index that is never good.
                let start = self.text.resize(&start, 32, false);
                let (starts, scaled) =
                    (self.text.splat(&start, self.lanes), self.text.binary_with("mul", &indices, indexed.scale));
                let offsets = self.text.binary("add", &starts, &scaled);
                let misalignment = self.text.binary_with("and", &offsets, (align - 1).into());
                let (is_aligned, lowests) =
                    (self.text.compare_with("eq", &misalignment, 0), self.text.splat(&lowest, self.lanes));
                let distances = self.text.binary("sub", &indices, &lowests);
                (indices, lowest) = (
                    self.text.select(&is_aligned, &distances, &distances.ty.constant(u64::MAX)),
                    Type::I32.constant(0),
                );
            }
            let [lowests, counts] = [&lowest, &count].map(|scalar| self.text.splat(scalar, self.lanes));
            let distances = self.text.binary("sub", &indices, &lowests);
            self.text.compare("uge", &distances, &counts)
        };
        let bad = self.mask_of(&is_bad);
        self.none_active(&bad)
    }

    /// The first 32-bit index that takes `start` into the first `bytes` addresses, and how many do.
    fn good_indices(&mut self, Indexed { signed, scale, .. }: &Indexed, start: &Val, bytes: &Val) -> (Val, Val) {
        // No index reaches further, and nothing overflows from here on.
        let start = self.clamp(start, -(1 << 60), 1 << 60);
        let (least, most) = if *signed { (i32::MIN.into(), i32::MAX.into()) } else { (0, u32::MAX.into()) };
        let [lowest, end] = [&Type::I64.constant(0), bytes].map(|bound| {
            let distance = self.text.binary("sub", bound, &start);
            let raised = self.text.binary_with("add", &distance, scale - 1);
            let index = if scale.is_power_of_two() {
                self.text.binary_with("ashr", &raised, scale.ilog2().into())
            } else {
                let bias = (1u64 << 61) / scale;
                let positive = self.text.binary_with("add", &raised, bias * scale);
                let quotient = self.text.binary_with("udiv", &positive, *scale);
                self.text.binary_with("sub", &quotient, bias)
            };
            self.clamp(&index, least, most)
        });
        let count = self.text.binary("sub", &end, &lowest);
        (self.text.resize(&lowest, 32, false), self.text.resize(&count, 32, false))
    }

    fn clamp(&mut self, value: &Val, least: i64, most: i64) -> Val {
        let raised = self.text.call("smax", &[value, &Type::I64.constant(least as u64)]);
        self.text.call("smin", &[&raised, &Type::I64.constant(most as u64)])
    }
}
