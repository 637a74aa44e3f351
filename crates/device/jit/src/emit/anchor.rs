//! Checks of addresses that count from an [anchor](Anchor). They never call Rust, and their bounds never change.
//!
//! An address below its anchor fails, as does any whose anchor is in no range. The access then checks itself.

use ptxkit_ir::{Instruction, Intent, Reg, Value, Width};
use ptxkit_opt::analysis::Area;

use super::access::Transfer;
use super::addresses::Addresses;
use super::check::{Good, Request};
use super::pattern::Idle;
use super::{Emitter, context};
use crate::llvm::{Type, Val};
use crate::manifest::{Anchor, AnchorFact};
use crate::plan::{Place, Spread};

impl Emitter<'_, '_> {
    /// Gives whether the addresses pass, and the host's address for the anchor.
    pub fn test_from_anchor(&mut self, anchor: Anchor, place: &Place, request: Request) -> [Val; 2] {
        debug_assert_eq!(place.area, Area::Ranges);
        let Request { intent, bytes, align, .. } = request.for_all_lanes(place);
        let count = self.fact(anchor, AnchorFact::Count { writes: intent != Intent::Read, bytes, align });
        let offsets = self.offsets(place, 0);
        [
            self.covers_all(&Good { first: Type::I64.constant(0), count }, &offsets, align),
            self.fact(anchor, AnchorFact::Host),
        ]
    }

    /// Makes an access, given the results of its check. `moved` has been added to the constant of its addresses.
    pub fn transfer_from_anchor(
        &mut self,
        cluster: &[Instruction],
        transfer: &Transfer,
        (addresses, moved): (&Addresses<'_>, i64),
        [passed, host]: [Reg; 2],
        values: &[Val],
    ) -> Vec<Val> {
        let (passed, host) = (self.held(Value::Reg(passed), Width::Pred), self.held(Value::Reg(host), Width::B64));
        // Where the two ways meet, LLVM would keep a float that came as an integer among the integers' registers.
        let typed = |this: &mut Self, results: Vec<Val>| {
            let each = |(&dst, result): (&Reg, Val)| match this.body.formats[dst] {
                Some(format) => this.text.as_float(&result, format),
                None => result,
            };
            Vec::from_iter(cluster.iter().flat_map(|it| it.op.writes()).zip(results).map(each))
        };
        let hit = |this: &mut Self| {
            let offsets = this.offsets(addresses.place, moved);
            let results = this.transfer(transfer, &offsets, &host, values);
            typed(this, results)
        };
        let miss = |this: &mut Self| {
            let results = this.after_missed_anchor(cluster, transfer, addresses, values);
            typed(this, results)
        };
        self.either(&passed, true, hit, miss).iter().map(|result| self.text.as_bits(result)).collect()
    }

    /// Makes an access whose check has failed. At the end of an array, that is mostly for the sake of idle lanes.
    fn after_missed_anchor(
        &mut self,
        cluster: &[Instruction],
        transfer: &Transfer,
        addresses: &Addresses<'_>,
        values: &[Val],
    ) -> Vec<Val> {
        let place = addresses.place;
        let stride = match &place.spread {
            Spread::Pattern(offsets) if (0..).zip(offsets).all(|(lane, &it)| it == lane * offsets[1]) => {
                offsets[1] as u64
            }
            _ => 0,
        };
        let can_mask = !self.gang.is_full && self.vectors.has_masked_moves(transfer.width);
        let Some(share) = transfer.share_of_lane(stride).filter(|_| can_mask) else {
            return self.checking_itself(cluster, transfer, addresses, values);
        };
        let (request, one_lane) = (transfer.request(&cluster[0].op), Place { spread: Spread::Scalar, ..place.clone() });
        let refill = self.new_slot(&one_lane, request);
        let miss = self.slow_step(cluster, addresses, values, refill);
        let arguments =
            [miss.to_vec(), vec![addresses.base.clone()], addresses.parts.clone(), values.to_vec()].concat();
        let key = (transfer, request, &place.parts, stride);
        self.outlined(key, &self.transferred_types(transfer), &arguments, |this, arguments| {
            let (parts, values) = arguments[3..].split_at(place.parts.len());
            let addresses = Addresses { place, base: arguments[2].clone(), parts: parts.to_vec() };
            // The check goes from the lowest active lane to the highest.
            let active = this.gang.active.clone();
            let [lowest, highest] = [this.text.lowest_bit(&active), this.text.highest_bit(&active)].map(|lane| {
                let lane = this.text.resize(&lane, 64, false);
                this.text.binary_with("mul", &lane, stride)
            });
            let (base, reach) =
                (this.text.binary("add", &addresses.base, &lowest), this.text.binary("sub", &highest, &lowest));
            let from_lowest = Addresses { place: &one_lane, base, parts: parts.to_vec() };
            let [passed, delta] = this.test(&from_lowest, request, &reach, &arguments[1], false);
            let masked = |this: &mut Self| {
                let first = this.first_address(&addresses);
                let (row, vectors) = (
                    this.pointer(place.area, &first, &delta),
                    Vec::from_iter(values.iter().map(|it| this.as_vector(it))),
                );
                this.move_rows(transfer, &[row], share, &vectors, Idle::Masked)
            };
            this.either(&passed, true, masked, |this| {
                this.after_failed_check(transfer, &addresses, values, &arguments[0])
            })
        })
    }

    /// It is loaded as the function starts, from where LLVM can move it out of every loop.
    fn fact(&mut self, anchor: Anchor, fact: AnchorFact) -> Val {
        let (listed, key) = (&mut self.output.header.anchors, (anchor, fact));
        let load = || {
            let index = listed.iter().position(|it| *it == key).unwrap_or_else(|| (listed.len(), listed.push(key)).0);
            self.text.on_entry(|text| {
                let words = context!(text, &self.gang.context, Type::POINTER, anchors);
                text.load_invariant(Type::I64, &words, 8 * index as u64)
            })
        };
        self.variables.anchor_facts.entry(key).or_insert_with(load).clone()
    }
}
