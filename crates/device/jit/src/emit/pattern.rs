//! Accesses whose lanes lie at known distances. They are wide loads, stores and shuffles.

use std::ops::Range;

use ptxkit_opt::analysis::Area;

use super::Emitter;
use super::access::{Kind, Transfer};
use super::addresses::Indexed;
use crate::llvm::{Type, Val};

/// Up to so many registers are loaded for one, where that beats loading each lane.
const MOST_SPARSE: i64 = 4;
/// The fewest lanes that are worth a vector store.
const SHORTEST_RUN: u32 = 4;

/// How a vector store leaves the bytes of idle lanes alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Idle {
    None,
    /// It writes back what it has read, which only does for memory that no other core sees.
    Rewritten,
    Masked,
}

impl Emitter<'_, '_> {
    /// `pointer` is the first lane's. All bytes from the lowest lane's to the highest's can be read, even idle ones'.
    pub fn transfer_pattern(
        &mut self,
        transfer: &Transfer,
        pointer: &Val,
        offsets: &[i64],
        area: Area,
        values: &[Val],
    ) -> Vec<Val> {
        if area == Area::Ranges {
            self.prefetch(transfer, pointer, offsets);
        }
        if transfer.kind == Kind::Load {
            return self.load_pattern(transfer, pointer, offsets);
        }
        let store =
            |this: &mut Self, idle| (this.store_pattern(transfer, pointer, offsets, values, idle), Vec::new()).1;
        match () {
            _ if self.gang.is_full => store(self, Idle::None),
            _ if self.vectors.has_mask_registers() => store(self, Idle::Masked),
            _ => {
                let (is_full, idle) =
                    (self.are_all_active(), if area == Area::Shared { Idle::Rewritten } else { Idle::Masked });
                self.either(&is_full, false, |this| store(this, Idle::None), |this| store(this, idle))
            }
        }
    }

    /// How many lanes of this type a register holds.
    pub fn lanes_in_register(&self, ty: Type) -> u32 {
        (self.vectors.bits() / ty.bits()).min(self.lanes)
    }

    fn load_pattern(&mut self, transfer: &Transfer, pointer: &Val, offsets: &[i64]) -> Vec<Val> {
        let (ty, size) = (Type::of(transfer.width), i64::from(transfer.width.bytes()));
        let position = |lane: u32, element: u32| (offsets[lane as usize] + i64::from(element)) / size;
        if (0..self.lanes).all(|lane| position(lane, 0) == position(0, 0) + i64::from(lane)) {
            return transfer
                .elements
                .iter()
                .map(|&element| self.load_at(ty.times(self.lanes), pointer, element.into()))
                .collect();
        }
        let span = |lanes: Range<u32>| {
            let all = lanes.flat_map(|lane| transfer.elements.iter().map(move |&element| position(lane, element)));
            all.clone().min().unwrap_or(0)..all.max().unwrap_or(0) + 1
        };
        let (length, whole) = (self.lanes_in_register(ty), span(0..self.lanes));
        let chunks = Vec::from_iter((0..self.lanes).step_by(length as usize).map(|first| first..first + length));
        if chunks.iter().map(|lanes| span(lanes.clone())).any(|it| it.end - it.start > MOST_SPARSE * i64::from(length))
        {
            return self.load_lanes(transfer.width, &transfer.elements, |this, lane| {
                this.text.offset_by(pointer, offsets[lane as usize] as u64)
            });
        }
        let mut parts = vec![Vec::<Val>::new(); transfer.elements.len()];
        for lanes in chunks {
            // A whole number of registers is one instruction each, if the pattern has the room for it.
            let needed = span(lanes.clone());
            let rounded = ((needed.end - needed.start) as u64).next_power_of_two() as i64;
            let start = needed.start.min(whole.end - rounded);
            let window = if start >= whole.start { start..start + rounded } else { needed };
            let loaded = self.load_at(ty.times((window.end - window.start) as u32), pointer, window.start * size);
            for (parts, &element) in parts.iter_mut().zip(&transfer.elements) {
                parts.push(
                    self.text.pick(&loaded, lanes.clone().map(|lane| (position(lane, element) - window.start) as u32)),
                );
            }
        }
        parts.iter().map(|parts| self.text.concatenate(parts)).collect()
    }

    fn load_at(&mut self, ty: Type, pointer: &Val, offset: i64) -> Val {
        let place = self.text.offset_by(pointer, offset as u64);
        self.text.load(ty, &place)
    }

    fn store_pattern(&mut self, transfer: &Transfer, pointer: &Val, offsets: &[i64], values: &[Val], idle: Idle) {
        let lane_bytes = i64::from(transfer.width.bytes()) * values.len() as i64;
        // The lanes of a run in the order of their addresses, if they leave no gap.
        let in_order = |lanes: Range<u32>| {
            let mut sorted = Vec::from_iter(lanes);
            sorted.sort_by_key(|&lane| offsets[lane as usize]);
            sorted
                .windows(2)
                .all(|pair| offsets[pair[1] as usize] - offsets[pair[0] as usize] == lane_bytes)
                .then_some(sorted)
        };
        let lengths = std::iter::successors(Some(self.lanes), |length| Some(length / 2))
            .take_while(|&length| length >= SHORTEST_RUN);
        let runs_of = |length: u32| {
            (0..self.lanes)
                .step_by(length as usize)
                .map(|first| in_order(first..first + length))
                .collect::<Option<Vec<_>>>()
        };
        let can_mask = idle != Idle::Masked || self.vectors.has_masked_moves(transfer.width);
        match lengths.filter(|_| can_mask).find_map(runs_of) {
            Some(runs) => {
                for lanes in runs {
                    let place = self.text.offset_by(pointer, offsets[lanes[0] as usize] as u64);
                    self.store_run(&place, &lanes, values, idle);
                }
            }
            None if idle == Idle::None && !self.plan.is_quick => {
                for (lane, &offset) in (0..).zip(offsets) {
                    for (value, &element) in values.iter().zip(&transfer.elements) {
                        let own = self.text.extract(value, &Type::I32.constant(lane));
                        let place = self.text.offset_by(pointer, (offset + i64::from(element)) as u64);
                        self.text.store(&own, &place);
                    }
                }
            }
            None => {
                let (base, indices) = (
                    self.text.cast("ptrtoint", pointer, Type::I64),
                    Type::I32.list(offsets.iter().map(|&it| it as u64)),
                );
                self.scatter(&Indexed { base, indices, signed: true, scale: 1 }, values);
            }
        }
    }

    /// Stores the elements of these lanes one after another.
    pub fn store_run(&mut self, place: &Val, lanes: &[u32], values: &[Val], idle: Idle) {
        let (all, count, total) = (self.text.concatenate(values), values.len() as u32, self.lanes);
        let elements =
            self.text.pick(&all, lanes.iter().flat_map(|lane| (0..count).map(move |element| element * total + lane)));
        if idle == Idle::None {
            return self.text.store(&elements, place);
        }
        let mask = self.element_mask(lanes.iter().copied(), count);
        if idle == Idle::Rewritten {
            let old = self.text.load_to_rewrite(elements.ty, place);
            let new = self.text.select(&mask, &elements, &old);
            return self.text.store(&new, place);
        }
        let align = Type::I32.constant((elements.ty.bits() / 8).into());
        self.text.intrinsic("masked.store", &[elements.ty, place.ty], None, &[&elements, place, &align, &mask]);
    }

    pub fn element_mask(&mut self, lanes: impl Iterator<Item = u32> + Clone, count: u32) -> Val {
        let active = self.active_lanes();
        self.text.pick(&active, lanes.flat_map(|lane| (0..count).map(move |_| lane)))
    }
}
