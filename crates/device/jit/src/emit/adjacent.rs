//! Moves the elements of adjacent lanes as wide vectors, where only the active lanes have been checked.

use ptxkit_opt::analysis::Area;
use ptxkit_opt::shape::Layout;

use super::Emitter;
use super::access::{Kind, Transfer};
use super::addresses::Indexed;
use super::pattern::Idle;
use crate::llvm::{Type, Val};

impl Transfer {
    /// How many elements each lane has to itself, if lanes that are `stride` bytes apart leave no gap. With one, a load
    /// may have further elements, which are its neighbours'.
    pub fn share_of_lane(&self, stride: u64) -> Option<u32> {
        let (size, count) = (self.width.bytes(), self.elements.len() as u32);
        let are_own = self.elements.iter().copied().eq((0..count).map(|index| index * size)) && count.is_power_of_two();
        match self.kind {
            Kind::Load | Kind::Store if are_own && stride == u64::from(size * count) => Some(count),
            Kind::Load if stride == u64::from(size) => Some(1),
            _ => None,
        }
    }
}

impl Emitter<'_, '_> {
    /// An index that went through a clamp has no known stride, and yet its lanes are mostly adjacent. Testing for that
    /// costs little beside a gather.
    pub fn if_adjacent(
        &mut self,
        transfer: &Transfer,
        (places, area): (&Indexed, Area),
        values: &[Val],
        otherwise: impl FnOnce(&mut Self) -> Vec<Val>,
    ) -> Vec<Val> {
        let (gang, size) = (self.body.shapes.gang, u64::from(transfer.width.bytes()));
        let strides = [places.scale, size * transfer.elements.len() as u64, size];
        let fitting = |stride: u64| Some((stride / places.scale, transfer.share_of_lane(stride)?));
        let Some((step, share)) = strides.into_iter().filter(|it| it.is_multiple_of(places.scale)).find_map(fitting)
        else {
            return otherwise(self);
        };
        let length = Some(gang.block_size[0])
            .filter(|&row| gang.layout == Layout::Linear && matches!(row, 8 | 16))
            .map_or(self.lanes, |row| row.min(self.lanes));
        let (mut is_adjacent, has_masks) =
            (self.are_adjacent(places, length, step), self.vectors.has_masked_moves(transfer.width));
        if !self.gang.is_full && !has_masks {
            let is_full = self.are_all_active();
            is_adjacent = self.text.binary("and", &is_adjacent, &is_full);
        }
        let move_rows = |this: &mut Self, idle: Idle| {
            let start_of_row = |first: u32| {
                let address = this.address_of_lane(places, &Type::I32.constant(first.into()));
                let pointer = this.text.cast("inttoptr", &address, Type::POINTER);
                if area == Area::Ranges && transfer.kind == Kind::Load {
                    this.prefetch_for_next_gang(&pointer, u64::from(length * share) * size);
                }
                pointer
            };
            let rows = Vec::from_iter((0..gang.lanes).step_by(length as usize).map(start_of_row));
            this.move_rows(transfer, &rows, share, values, idle)
        };
        let adjacent = |this: &mut Self| match () {
            _ if this.gang.is_full || !has_masks => move_rows(this, Idle::None),
            _ if this.vectors.has_mask_registers() => move_rows(this, Idle::Masked),
            _ => {
                let is_full = this.are_all_active();
                this.either(&is_full, false, |this| move_rows(this, Idle::None), |this| move_rows(this, Idle::Masked))
            }
        };
        self.either(&is_adjacent, false, adjacent, otherwise)
    }

    /// Whether the index of each active lane is `step` more than its neighbour's, within rows of `length` lanes.
    fn are_adjacent(&mut self, places: &Indexed, length: u32, step: u64) -> Val {
        let starts = self.text.pick(&places.indices, (0..self.lanes).map(|lane| lane / length * length));
        let steps = places.indices.ty.list((0..self.lanes).map(|lane| u64::from(lane % length) * step));
        let expected = self.text.binary("add", &starts, &steps);
        let differences = self.text.binary("xor", &places.indices, &expected);
        let (mut all, sign) =
            (self.lack_bits(&differences, u64::MAX), u64::from(places.signed) << (expected.ty.bits() - 1));
        // No row may start so high that its indices wrap.
        for first in (0..self.lanes).step_by(length as usize) {
            let start = self.text.extract(&places.indices, &Type::I32.constant(first.into()));
            let raised = self.text.binary_with("xor", &start, sign);
            let has_room = self.text.compare_with("ult", &raised, (u64::from(length) * step).wrapping_neg());
            all = self.text.binary("and", &all, &has_room);
        }
        all
    }

    /// Takes the host's pointer for the first lane of each row, and each lane's [share](Transfer::share_of_lane).
    pub fn move_rows(&mut self, transfer: &Transfer, rows: &[Val], share: u32, values: &[Val], idle: Idle) -> Vec<Val> {
        let (length, size) = (self.lanes / rows.len() as u32, transfer.width.bytes());
        let mut parts = vec![Vec::<Val>::new(); transfer.outputs.len()];
        for (first, pointer) in (0..).step_by(length as usize).zip(rows) {
            if transfer.kind == Kind::Store {
                self.store_run(pointer, &Vec::from_iter(first..first + length), values, idle);
            }
            for (index, (parts, &element)) in (0..).zip(parts.iter_mut().zip(&transfer.elements)) {
                let (offset, own) = if share == 1 { (element, 0) } else { (0, index) };
                let (place, wide) =
                    (self.text.offset_by(pointer, offset.into()), Type::of(transfer.width).times(length * share));
                let loaded = if idle == Idle::None {
                    self.text.load(wide, &place)
                } else {
                    let (mask, align) =
                        (self.element_mask(first..first + length, share), Type::I32.constant(size.into()));
                    self.text.intrinsic(
                        "masked.load",
                        &[wide, place.ty],
                        Some(wide),
                        &[&place, &align, &mask, &wide.zero()],
                    )
                };
                parts.push(self.text.pick(&loaded, (0..length).map(|lane| lane * share + own)));
            }
        }
        parts.iter().map(|parts| self.text.concatenate(parts)).collect()
    }
}
