//! The code of a bounds check: one comparison for a scalar or a pattern, and a vector of them for other lanes.
//!
//! Shared memory, the stack and the parameters have known sizes. For any other memory, a check that has no
//! [anchor](super::anchor) has a slot in the context that remembers the last range, and Rust refills that on a miss.

use std::mem::offset_of;

use ptxkit_ir::{Check, Intent, Op, Space, Width};
use ptxkit_opt::analysis::Area;

use super::addresses::{Addresses, Indexed};
use super::{Emitter, context};
use crate::llvm::{Type, Val};
use crate::manifest::Cell;
use crate::plan::{Place, Spread};
use crate::runtime::{Context, FAILED, Refill, Slot};

/// What a check asks of each lane's address.
#[derive(Clone, Copy, Hash)]
pub struct Request {
    pub space: Space,
    pub intent: Intent,
    pub bytes: u32,
    pub align: u32,
}

/// The addresses that pass: `count` of them from `first`, with the alignment between them.
pub struct Good {
    pub first: Val,
    pub count: Val,
}

impl Request {
    /// What a pattern asks of its lowest address.
    pub fn for_all_lanes(self, place: &Place) -> Self {
        let (low, high) = place.extent();
        Self { bytes: self.bytes + high.abs_diff(low) as u32, ..self }
    }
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
        let [mut passed, delta] = match place.anchor {
            Some((anchor, _)) => {
                self.variables.anchors.insert(check.dsts[0], anchor);
                self.test_from_anchor(anchor, place, request)
            }
            None => self.test_with_own_slot(check, place, request, index),
        };
        if check.condition != ptxkit_ir::Value::Const(1) {
            let holds = self.varying(check.condition, Width::Pred);
            let fails = self.text.binary_with("xor", &holds, u64::MAX);
            let holds = self.none_active(&fails);
            passed = self.text.binary("and", &passed, &holds);
        }
        vec![passed, delta]
    }

    fn test_with_own_slot(&mut self, check: &Check, place: &Place, request: Request, index: usize) -> [Val; 2] {
        let (addresses, refill) = (self.addresses(place, 0), self.new_slot(place, request));
        self.variables.refills.insert(check.dsts[0], refill);
        if !self.shape(check.reach).is_uniform() {
            return [Type::BOOL.constant(0), Type::I64.constant(0)];
        }
        let (reach, word) = (self.held(check.reach, Width::B64), Type::I64.constant(refill.0));
        if place.has_own_pointers() {
            return self.test_each_pointer(check, &addresses, request, &reach, &word);
        }
        // An access that has a check to itself refills the slot as it finds its own address.
        let rest = &self.body.function.blocks[self.block].instructions[index..];
        let is_user = |op: &&Op| op.access().is_some_and(|access| access.guard.results() == Some(check.dsts));
        let is_shared = rest.iter().map(|it| &it.op).filter(is_user).take(2).count() != 1;
        let refills = refill != Refill::NONE && (is_shared || matches!(place.spread, Spread::Pattern(_)));
        self.test(&addresses, request, &reach, &word, refills)
    }

    /// Lanes that bring their own pointers may each be in another range. Their deltas are kept aside, as a vector.
    fn test_each_pointer(
        &mut self,
        check: &Check,
        addresses: &Addresses<'_>,
        request: Request,
        reach: &Val,
        refill: &Val,
    ) -> [Val; 2] {
        let [passed, delta] = self.test(addresses, request, reach, refill, false);
        let in_one_range = |this: &mut Self| vec![Type::BOOL.constant(1), this.text.splat(&delta, this.lanes)];
        let results = self.either(&passed, true, in_one_range, |this| {
            let (indexed, scratch, active) = (this.indexed(addresses), this.scratch(), this.active_word());
            let bases = this.text.splat(&indexed.base, this.lanes);
            let all = this.text.binary("add", &bases, &indexed.indices);
            this.text.store(&all, &scratch);
            let answer = this.call_on_miss("refill_each", offset_of!(Context, refill_each), &[refill, &active, reach]);
            vec![this.text.compare_with("ne", &answer, FAILED), this.text.load(all.ty, &scratch)]
        });
        let (header, place) = (&mut self.output.header, self.text.variable(results[1].ty));
        header.scratch_bytes = header.scratch_bytes.max(Cell::bytes(self.lanes));
        self.text.store(&results[1], &place);
        self.variables.deltas.insert(check.dsts[0], place);
        [results[0].clone(), delta]
    }

    /// An area whose size is known needs none.
    pub fn new_slot(&mut self, place: &Place, request: Request) -> Refill {
        if place.area != Area::Ranges {
            return Refill::NONE;
        }
        let (Request { space, intent, bytes, align }, slot) = (request.for_all_lanes(place), self.output.header.slots);
        self.output.header.slots += 1;
        Refill::new(
            slot,
            space,
            intent != Intent::Read,
            (bytes, align),
            self.remembers_stacks() && intent != Intent::Update,
        )
    }

    /// Only scalar code remembers the threads' stacks as a range.
    fn remembers_stacks(&self) -> bool {
        self.lanes == 1 && (self.plan.has_local_pointers || self.body.shapes.gang.threads() == 1)
    }

    /// Gives whether the addresses pass, and their delta. `refill` is the word that names the slot.
    pub fn test(
        &mut self,
        addresses: &Addresses<'_>,
        request: Request,
        reach: &Val,
        refill: &Val,
        refills_on_miss: bool,
    ) -> [Val; 2] {
        let offset = self.text.binary_with("and", refill, Refill::OFFSET_MASK);
        let slots = self.text.offset_by(&self.gang.context, size_of::<Context>() as u64);
        let (slot, thread) = (&self.text.offset(&slots, &offset), self.gang.thread.clone());
        let (place, (low, high)) = (addresses.place, addresses.place.extent());
        let (good, delta) =
            (self.good(place.area, request.for_all_lanes(place), reach, slot), self.delta(place.area, slot));
        let passed = self.covers_all(&good, addresses, request.align);
        if let Spread::Each { .. } = place.spread {
            if refills_on_miss {
                self.unless(&passed, |this| {
                    let (indexed, lane) = (this.indexed(addresses), this.text.lowest_bit(&this.gang.active));
                    let address = this.address_of_lane(&indexed, &lane);
                    this.call_on_miss("refill", offset_of!(Context, refill), &[refill, &thread, &address, reach]);
                });
            }
            return [passed, delta];
        }
        let yes = |_: &mut Self| vec![Type::BOOL.constant(1), delta.clone()];
        let results = match refills_on_miss {
            true => self.either(&passed, true, yes, |this| {
                let (lowest, keeps_pattern) = (this.lowest_address(addresses), this.keeps_pattern(addresses));
                let delta =
                    this.call_on_miss("refill", offset_of!(Context, refill), &[refill, &thread, &lowest, reach]);
                let is_found = this.text.compare_with("ne", &delta, FAILED);
                vec![this.text.binary("and", &is_found, &keeps_pattern), delta]
            }),
            // Idle lanes often lie outside, and the margins of shared memory allow for that.
            false if place.area == Area::Shared && low != high && !self.gang.is_full => {
                self.either(&passed, false, yes, |this| {
                    let (good, indexed) =
                        (this.good(place.area, request, reach, slot), this.along_pattern(addresses, request.align));
                    vec![this.covers_each(&good, &indexed, request.align), delta.clone()]
                })
            }
            false => return [passed, delta],
        };
        [results[0].clone(), results[1].clone()]
    }

    fn lowest_address(&mut self, addresses: &Addresses<'_>) -> Val {
        let first = self.first_address(addresses);
        self.text.binary_with("add", &first, addresses.place.extent().0 as u64)
    }

    /// Whether the lanes' addresses are good. For a pattern, `good` is about its lowest.
    pub fn covers_all(&mut self, good: &Good, addresses: &Addresses<'_>, align: u32) -> Val {
        if let Spread::Each { .. } = addresses.place.spread {
            let indexed = self.indexed(addresses);
            return self.covers_each(good, &indexed, align);
        }
        let (lowest, keeps_pattern) = (self.lowest_address(addresses), self.keeps_pattern(addresses));
        let is_covered = self.covers(good, &lowest, align);
        if keeps_pattern.is_constant() { is_covered } else { self.text.binary("and", &is_covered, &keeps_pattern) }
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

    fn delta(&mut self, area: Area, slot: &Val) -> Val {
        if area != Area::Ranges {
            return Type::I64.constant(0);
        }
        let (delta, gang) = (self.slot_field(slot, offset_of!(Slot, delta)), self.body.shapes.gang);
        if !self.remembers_stacks() || gang.threads() == 1 {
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
        // In this form LLVM can decide each half from what it knows of an index.
        if good.first.is_constant() {
            let bytes = self.text.binary_with("mul", &good.count, align.into());
            let is_inside = self.text.compare("ult", &offset, &bytes);
            let misalignment = self.text.binary_with("and", &offset, (align - 1).into());
            let is_aligned = self.text.compare_with("eq", &misalignment, 0);
            return self.text.binary("and", &is_inside, &is_aligned);
        }
        // The rotation turns the low bits of a misaligned address into a huge index.
        let index = self.text.call("fshr", &[&offset, &offset, &Type::I64.constant(align.ilog2().into())]);
        self.text.compare("ult", &index, &good.count)
    }

    /// Whether every active lane's address is good.
    fn covers_each(&mut self, good: &Good, indexed: &Indexed, align: u32) -> Val {
        let (bytes, start) = (
            self.text.binary_with("mul", &good.count, align.into()),
            self.text.binary("sub", &indexed.base, &good.first),
        );
        let misalignment = u64::from(align - 1);
        if indexed.indices.ty.bits() == 64 {
            // Neither distance from an end may be negative.
            let last = self.text.binary_with("sub", &bytes, align.into());
            let [starts, lasts] = [&start, &last].map(|scalar| self.text.splat(scalar, self.lanes));
            let after_first = self.text.binary("add", &starts, &indexed.indices);
            let before_last = self.text.binary("sub", &lasts, &after_first);
            let either = self.text.binary("or", &after_first, &before_last);
            return self.lack_bits(&either, Width::B64.sign_bit() | misalignment);
        }
        let is_aligned = if indexed.scale.is_multiple_of(align.into()) {
            let stray = self.text.binary_with("and", &start, misalignment);
            self.text.compare_with("eq", &stray, 0)
        } else {
            let start = self.text.resize(&start, 32, false);
            let (starts, scaled) =
                (self.text.splat(&start, self.lanes), self.text.binary_with("mul", &indexed.indices, indexed.scale));
            let offsets = self.text.binary("add", &starts, &scaled);
            self.lack_bits(&offsets, misalignment)
        };
        let (lowest, count) = self.good_indices(indexed, &start, &bytes);
        let lowests = self.text.splat(&lowest, self.lanes);
        let distances = self.text.binary("sub", &indexed.indices, &lowests);
        let are_inside = self.are_below(&distances, &count);
        self.text.binary("and", &is_aligned, &are_inside)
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
