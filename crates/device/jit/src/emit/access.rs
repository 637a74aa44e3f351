//! Loads, stores and atomics, with their guards.
//!
//! When a check fails, Rust finds the addresses instead. So it either reports the fault, or does what the check was too
//! simple for, such as to serve lanes that are in different ranges.

use std::mem::offset_of;

use ptxkit_ir::{Access, AtomicOp, Guard, Id, Instruction, Intent, Op, Order, Reg, Space, Value, Width, window};
use ptxkit_opt::analysis::Area;
use ptxkit_opt::checks::CLUSTER_BYTES;

use super::Emitter;
use super::addresses::Addresses;
use super::check::Request;
use crate::llvm::{Type, Val};
use crate::manifest::{Action, Cell, Input, OpText, TermOf};
use crate::plan::{Place, Spread};
use crate::runtime::{Context, Refill};

/// What is done at each lane's address.
#[derive(Clone, Hash)]
pub struct Transfer {
    pub kind: Kind,
    pub width: Width,
    /// The bytes from the address to each element.
    pub elements: Vec<u32>,
    pub outputs: Vec<bool>,
    /// The size of each access that it stands for. They are a multiple of that apart.
    pub align: u32,
    /// Whether the lanes may point into their stacks.
    pub may_be_in_stack: bool,
}

impl Transfer {
    /// What it asks of each lane's address. `op` is one of its accesses.
    pub fn request(&self, op: &Op) -> Request {
        let (access, intent) = op.access().zip(op.intent()).expect("it is an access");
        Request { space: access.space, intent, bytes: self.bytes(), align: self.align }
    }

    pub fn bytes(&self) -> u32 {
        self.elements.iter().max().map_or(0, |last| last + self.width.bytes())
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Kind {
    Load,
    Store,
    Atomic(AtomicOp),
}

impl Emitter<'_, '_> {
    /// Writes the access with this index in the current block, and the loads of its cluster. Tells how many those are.
    pub fn access(&mut self, index: usize, place: &Place) -> usize {
        let rest = &self.body.function.blocks[self.block].instructions[index..];
        let cluster = &rest[..self.cluster_length(rest, place)];
        let (op, accesses) = (&cluster[0].op, || cluster.iter().filter_map(|instruction| instruction.op.access()));
        let (access, lowest) =
            (*op.access().expect("it is an access"), accesses().map(|it| it.offset).min().unwrap_or(0));
        let is_scalar = self.is_through_pointer(place) && !matches!(op, Op::Atomic { .. }) || self.lanes == 1;
        let may_be_in_stack = self.plan.has_local_pointers
            && (access.space, access.base_width, place.area) == (Space::Generic, Width::B64, Area::Ranges)
            && !matches!(op, Op::Atomic { .. });
        let transfer = Transfer {
            align: access.size(),
            may_be_in_stack,
            kind: match *op {
                Op::Load { .. } => Kind::Load,
                Op::Atomic { op, .. } => Kind::Atomic(op),
                _ => Kind::Store,
            },
            width: access.width,
            elements: accesses()
                .flat_map(|it| it.element_offsets().map(move |offset| (it.offset - lowest) as u32 + offset as u32))
                .collect(),
            outputs: cluster.iter().flat_map(|it| it.op.writes()).map(|_| is_scalar).collect(),
        };
        let anchor = access.guard.results().and_then(|[passed, _]| self.variables.anchors.get(&passed).copied());
        let deltas = access.guard.results().and_then(|[passed, _]| self.variables.deltas.get(&passed));
        let deltas = deltas.map(|place| self.text.load(Type::I64.times(self.lanes), place));
        let moved = lowest - access.offset;
        let addresses = self.addresses(place, moved);
        let values = Vec::from_iter(op.inputs().skip(1).map(|value| self.operand(value, access.width)));
        self.order(&access);
        self.variables.is_hoisted = matches!(access.guard, Guard::Passed(_));
        let results = match access.guard {
            // The check's second result is the anchor's host address. It is no use for an access with another anchor.
            Guard::If(results) if anchor.is_some() && anchor == place.anchor.map(|it| it.0) => {
                self.transfer_from_anchor(cluster, &transfer, (&addresses, moved), results, &values)
            }
            _ if anchor.is_some() || deltas.is_some() && !place.has_own_pointers() => {
                self.checking_itself(cluster, &transfer, &addresses, &values)
            }
            Guard::Proven => self.transfer(&transfer, &addresses, &Type::I64.constant(0), &values),
            Guard::Passed([_, delta]) => {
                let delta = deltas.unwrap_or_else(|| self.held(Value::Reg(delta), Width::B64));
                self.transfer(&transfer, &addresses, &delta, &values)
            }
            Guard::If([passed, delta]) => {
                let miss = self.slow_step(cluster, &addresses, &values, self.variables.refills[&passed]);
                let delta = deltas.unwrap_or_else(|| self.held(Value::Reg(delta), Width::B64));
                let checked = [self.held(Value::Reg(passed), Width::Pred), delta];
                self.guarded(&transfer, &addresses, &checked, &values, &miss)
            }
            Guard::None => self.checking_itself(cluster, &transfer, &addresses, &values),
        };
        self.order(&access);
        let mut results = results.into_iter();
        for Instruction { op, .. } in cluster {
            // A load with one address for the gang may still have gone lane by lane.
            let narrowed = |(&dst, result): (&Reg, Val)| match result
                .ty
                .lanes
                .filter(|_| self.shape(Value::Reg(dst)).is_uniform())
            {
                Some(_) => {
                    let lane = self.text.lowest_bit(&self.gang.active);
                    self.text.extract(&result, &lane)
                }
                None => result,
            };
            let own = op.writes().iter().zip(results.by_ref()).map(narrowed).collect();
            self.finish(op, own);
        }
        cluster.len()
    }

    /// How many loads from the first on can be made together. Each has the first one's base and guard.
    fn cluster_length(&self, code: &[Instruction], place: &Place) -> usize {
        let Op::Load { access: first, .. } = code[0].op else { return 1 };
        let (mut low, mut high) = (first.offset, first.offset.saturating_add(first.size().into()));
        let joins = |instruction: &&Instruction| {
            let Op::Load { access, .. } = instruction.op else { return false };
            (low, high) = (low.min(access.offset), high.max(access.offset.saturating_add(access.size().into())));
            let key = |it: &Access| (it.base, it.guard, it.space, it.width, it.count, it.semantics.is_weak());
            key(&access) == key(&first)
                && access.offset.abs_diff(first.offset).is_multiple_of(access.size().into())
                && high.abs_diff(low) <= CLUSTER_BYTES as u64
                && ptxkit_opt::checks::is_plain_access(&instruction.op)
        };
        let may_have_others = first.guard != Guard::None && first.semantics.is_weak() && place.spread != Spread::Scalar;
        1 + code[1..].iter().take_while(joins).count() * usize::from(may_have_others)
    }

    /// Whether the whole gang means one place on the host.
    pub fn is_through_pointer(&self, place: &Place) -> bool {
        place.spread == Spread::Scalar && !self.is_interleaved(place)
    }

    pub fn is_interleaved(&self, place: &Place) -> bool {
        place.area == Area::Local && self.plan.grid.as_ref().is_some_and(|grid| grid.interleaves)
    }

    /// Keeps LLVM from moving or merging an access that is not weak, and the host too if it synchronises.
    fn order(&mut self, access: &Access) {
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

    /// Calls a function that checks and transfers, and that all accesses of this form share.
    pub fn checking_itself(
        &mut self,
        cluster: &[Instruction],
        transfer: &Transfer,
        addresses: &Addresses<'_>,
        values: &[Val],
    ) -> Vec<Val> {
        let (op, place) = (&cluster[0].op, addresses.place);
        let request = transfer.request(op);
        let refill = self.new_slot(place, request);
        let miss = self.slow_step(cluster, addresses, values, refill);
        let arguments =
            [miss.to_vec(), vec![addresses.base.clone()], addresses.parts.clone(), values.to_vec()].concat();
        let key = (transfer, request, place.area, place.width, &place.parts, &place.spread);
        self.outlined(key, &self.transferred_types(transfer), &arguments, |this, arguments| {
            let (parts, values) = arguments[3..].split_at(place.parts.len());
            let addresses = Addresses { place, base: arguments[2].clone(), parts: parts.to_vec() };
            let checked = this.test(&addresses, request, &Type::I64.constant(0), &arguments[1], false);
            this.guarded(transfer, &addresses, &checked, values, &arguments[..2])
        })
    }

    pub fn transferred_types(&self, transfer: &Transfer) -> Vec<Type> {
        transfer
            .outputs
            .iter()
            .map(|&is_scalar| if is_scalar { Type::of(transfer.width) } else { self.varying_type(transfer.width) })
            .collect()
    }

    /// `miss` is from [`Self::slow_step`].
    fn guarded(
        &mut self,
        transfer: &Transfer,
        addresses: &Addresses<'_>,
        [passed, delta]: &[Val; 2],
        values: &[Val],
        miss: &[Val],
    ) -> Vec<Val> {
        let (step, refill) = (&miss[0], &miss[1]);
        if !self.is_through_pointer(addresses.place) {
            return self.either(
                passed,
                true,
                |this| this.transfer(transfer, addresses, delta, values),
                |this| this.after_failed_check(transfer, addresses, values, step),
            );
        }
        let address = self.first_address(addresses);
        let on_miss = |this: &mut Self| {
            let (active, thread) = (this.active_word(), this.gang.thread.clone());
            let host =
                this.call_on_miss("locate", offset_of!(Context, locate), &[refill, &thread, &address, step, &active]);
            vec![this.text.cast("inttoptr", &host, Type::POINTER)]
        };
        let pointer = self
            .either(passed, true, |this| vec![this.pointer(addresses.place.area, &address, delta)], on_miss)
            .remove(0);
        self.transfer_at(transfer, &pointer, addresses.place.area, values)
    }

    /// A slot cannot remember the lanes' stacks, which are a range for each. So they are tried here, before Rust is asked.
    pub fn after_failed_check(
        &mut self,
        transfer: &Transfer,
        addresses: &Addresses<'_>,
        values: &[Val],
        step: &Val,
    ) -> Vec<Val> {
        let cells = Vec::from_iter(transfer.outputs.iter().map(|&is_scalar| Cell { width: transfer.width, is_scalar }));
        let arguments = [&[step.clone(), addresses.base.clone()], &addresses.parts[..], values].concat();
        let ask_rust = |this: &mut Self, all: &[Val]| this.take_step(&all[0], &Vec::from_iter(&all[1..]), &cells).1;
        if !transfer.may_be_in_stack {
            return ask_rust(self, &arguments);
        }
        let place =
            Place { area: Area::Local, spread: Spread::Each { may_be_adjacent: false }, ..addresses.place.clone() };
        self.outlined((transfer, &place.parts), &self.transferred_types(transfer), &arguments, |this, arguments| {
            let (parts, values) = arguments[2..].split_at(place.parts.len());
            let base = this.text.binary_with("sub", &arguments[1], window::LOCAL);
            let addresses = Addresses { place: &place, base, parts: parts.to_vec() };
            let (bytes, align) = (transfer.bytes(), transfer.align);
            let (request, slot) = (
                Request { space: Space::Generic, intent: Intent::Write, bytes, align },
                Type::I64.constant(Refill::NONE.0),
            );
            let [passed, delta] = this.test(&addresses, request, &Type::I64.constant(0), &slot, false);
            let in_stack = |this: &mut Self| this.transfer(transfer, &addresses, &delta, values);
            this.either(&passed, true, in_stack, |this| ask_rust(this, arguments))
        })
    }

    /// Lists the step in which Rust makes the accesses. Register 0 is their address, counted from the area's start.
    /// Gives the step's number and the word for its slot.
    pub fn slow_step(
        &mut self,
        cluster: &[Instruction],
        addresses: &Addresses<'_>,
        values: &[Val],
        refill: Refill,
    ) -> [Val; 2] {
        let (place, lowest) =
            (addresses.place, cluster.iter().filter_map(|it| Some(it.op.access()?.offset)).min().unwrap_or(0));
        let term = |offsets, signed, scale| Some(TermOf { offsets, signed, scale });
        let mut inputs = vec![Input {
            cell: Cell { width: Width::B64, is_scalar: true },
            register: 0,
            term: term(Vec::new(), false, 1),
        }];
        for (part, value) in place.parts.iter().zip(&addresses.parts) {
            let term = term(part.offsets.clone().unwrap_or_default(), part.signed, part.scale);
            inputs.push(Input { cell: self.cell(value.ty, part.width), register: 0, term });
        }
        let (mut ops, mut outputs, mut registers) = (Vec::new(), Vec::new(), (1..).map(Reg::new));
        for Instruction { op, origin } in cluster {
            let (mut op, width) = (op.clone(), op.access().map_or(Width::B64, |access| access.width));
            for ((input, value), register) in op.inputs_mut().skip(1).zip(values).zip(registers.by_ref()) {
                inputs.push(Input { cell: self.cell(value.ty, width), register: register.0, term: None });
                *input = Value::Reg(register);
            }
            for (dst, register) in op.writes_mut().iter_mut().zip(registers.by_ref()) {
                outputs.push((register.0, Cell { width, is_scalar: self.lanes == 1 }));
                *dst = register;
            }
            if let Some(access) = op.access_mut() {
                let offset = (access.offset - lowest).wrapping_add_unsigned(place.area.window(access.space));
                (access.base, access.offset, access.guard) = (Value::Reg(Reg(0)), offset, Guard::None);
            }
            ops.push(OpText(Instruction { op, origin: *origin }));
        }
        [self.add_step(inputs, outputs, Action::Execute { ops, refill }), Type::I64.constant(refill.0)]
    }

    /// Carries out an access that has been checked.
    pub fn transfer(
        &mut self,
        transfer: &Transfer,
        addresses: &Addresses<'_>,
        delta: &Val,
        values: &[Val],
    ) -> Vec<Val> {
        let place = addresses.place;
        if self.is_interleaved(place) {
            return self.transfer_interleaved(transfer, addresses, values);
        }
        if place.spread == Spread::Scalar {
            let address = self.first_address(addresses);
            let pointer = self.pointer(place.area, &address, delta);
            return self.transfer_at(transfer, &pointer, place.area, values);
        }
        let vectors = Vec::from_iter(values.iter().map(|value| self.as_vector(value)));
        if let (Spread::Pattern(offsets), Kind::Load | Kind::Store) = (&place.spread, transfer.kind) {
            let mut address = self.first_address(addresses);
            if place.area != Area::Ranges {
                // The first lane may be idle and have wrapped. Modulo 2^32, the pattern holds all the same.
                address = self.text.resize(&address, 32, false);
                address = self.text.resize(&address, 64, true);
            }
            let pointer = self.pointer(place.area, &address, delta);
            return self.transfer_pattern(transfer, &pointer, offsets, place.area, &vectors);
        }
        let places = self.on_host(addresses, delta);
        let one_by_one = |this: &mut Self| match transfer.kind {
            Kind::Load => this.gather(&places, transfer.width, &transfer.elements),
            Kind::Store => (this.scatter(&places, &vectors), Vec::new()).1,
            Kind::Atomic(op) => this.update_each(op, transfer, &places, place.area, &vectors),
        };
        match place.spread {
            Spread::Each { may_be_adjacent: true } => {
                self.if_adjacent(transfer, (&places, place.area), &vectors, one_by_one)
            }
            _ => one_by_one(self),
        }
    }

    pub fn as_vector(&mut self, value: &Val) -> Val {
        if value.ty.lanes.is_some() || self.lanes == 1 { value.clone() } else { self.text.splat(value, self.lanes) }
    }

    /// For one place that the whole gang means. Of lanes that store to it, the highest wins.
    fn transfer_at(&mut self, transfer: &Transfer, pointer: &Val, area: Area, values: &[Val]) -> Vec<Val> {
        let (ty, mut results) = (Type::of(transfer.width), Vec::new());
        for (index, &offset) in transfer.elements.iter().enumerate() {
            match transfer.kind {
                Kind::Atomic(op) => return self.update_one(op, transfer, pointer, area, values),
                Kind::Load if area == Area::Param => results.push(self.text.load_invariant(ty, pointer, offset.into())),
                Kind::Load => {
                    let place = self.text.offset_by(pointer, offset.into());
                    results.push(self.text.load(ty, &place));
                }
                Kind::Store => {
                    let (winner, place) =
                        (self.of_last_active(&values[index]), self.text.offset_by(pointer, offset.into()));
                    self.text.store(&winner, &place);
                }
            }
        }
        results
    }

    fn of_last_active(&mut self, value: &Val) -> Val {
        if value.ty.lanes.is_none() {
            return value.clone();
        }
        let lane = self.text.highest_bit(&self.gang.active);
        self.text.extract(value, &lane)
    }
}
