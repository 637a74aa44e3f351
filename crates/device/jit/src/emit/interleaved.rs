//! Local memory whose addresses never leave the kernel. Each word of the stack is a row with a place for each lane, so
//! an index that the lanes agree on is one vector, and no two lanes ever share a word.

use ptxkit_ir::Width;
use ptxkit_opt::shape::WARP_LANES;

use super::Emitter;
use super::access::{Kind, Transfer};
use super::addresses::{Addresses, Indexed};
use crate::llvm::{Type, Val};
use crate::plan::Spread;

const WORD: u32 = 4;

impl Emitter<'_, '_> {
    pub fn transfer_interleaved(&mut self, transfer: &Transfer, addresses: &Addresses<'_>, values: &[Val]) -> Vec<Val> {
        let start = match addresses.place.spread {
            Spread::Scalar => {
                let address = self.first_address(addresses);
                self.text.resize(&address, 32, false)
            }
            _ => self.narrow(addresses).indices,
        };
        let mut results = Vec::new();
        for (index, &element) in transfer.elements.iter().enumerate() {
            let offset = self.text.binary_with("add", &start, element.into());
            if transfer.kind == Kind::Load {
                results.push(self.load_element(&offset, transfer.width));
            } else {
                let value = self.as_vector(&values[index]);
                self.store_element(&offset, &value);
            }
        }
        results
    }

    fn load_element(&mut self, offset: &Val, width: Width) -> Val {
        let word = self.load_word(offset, width >= Width::B32);
        if width == Width::B64 {
            let next = self.text.binary_with("add", offset, WORD.into());
            let high = self.load_word(&next, true);
            let [low, high] = [word, high].map(|half| self.text.resize(&half, 64, false));
            let high = self.text.binary_with("shl", &high, 32);
            return self.text.binary("or", &low, &high);
        }
        let lowered = if width == Width::B32 { word } else { self.shift_by_byte("lshr", &word, offset) };
        self.text.resize(&lowered, width.bits(), false)
    }

    fn store_element(&mut self, offset: &Val, value: &Val) {
        let mut word = self.text.resize(value, 32, false);
        if value.ty.bits() == 64 {
            let (next, high) =
                (self.text.binary_with("add", offset, WORD.into()), self.text.binary_with("lshr", value, 32));
            let high = self.text.resize(&high, 32, false);
            self.store_word(&next, true, &high);
        } else if value.ty.bits() < 32 {
            let own = self.shift_by_byte("shl", &word.ty.constant((1 << value.ty.bits()) - 1), offset);
            let (old, others) = (self.load_word(offset, false), self.text.binary_with("xor", &own, u64::MAX));
            let (kept, placed) = (self.text.binary("and", &old, &others), self.shift_by_byte("shl", &word, offset));
            word = self.text.binary("or", &kept, &placed);
        }
        self.store_word(offset, value.ty.bits() >= 32, &word);
    }

    fn shift_by_byte(&mut self, op: &str, words: &Val, offset: &Val) -> Val {
        let byte = self.text.binary_with("and", offset, (WORD - 1).into());
        let bits = self.text.binary_with("shl", &byte, 3);
        let bits = self.as_vector(&bits);
        self.text.binary(op, words, &bits)
    }

    /// The bytes from the bottom of the stacks to the row that holds each offset.
    fn row(&mut self, offset: &Val, is_aligned: bool) -> Val {
        let has_barriers = self.plan.grid.as_ref().is_some_and(|grid| grid.regions.all.len() > 1);
        let word = if is_aligned { offset.clone() } else { self.text.binary_with("and", offset, !u64::from(WORD - 1)) };
        self.text.binary_with("mul", &word, if has_barriers { WARP_LANES } else { self.lanes }.into())
    }

    fn row_place(&mut self, row: &Val) -> Val {
        let row = self.text.resize(row, 64, false);
        self.text.offset(&self.gang.stack, &row)
    }

    fn lane_places(&mut self, rows: &Val) -> Indexed {
        let indices = self.text.binary("add", rows, &Type::I32.list((0..self.lanes).map(|lane| (lane * WORD).into())));
        Indexed { base: self.text.cast("ptrtoint", &self.gang.stack, Type::I64), indices, signed: true, scale: 1 }
    }

    fn load_word(&mut self, offset: &Val, is_aligned: bool) -> Val {
        let row = self.row(offset, is_aligned);
        if row.ty.lanes.is_some() {
            let places = self.lane_places(&row);
            return self.gather(&places, Width::B32, &[0]).remove(0);
        }
        let place = self.row_place(&row);
        self.text.load(self.per_lane(Type::I32), &place)
    }

    fn store_word(&mut self, offset: &Val, is_aligned: bool, words: &Val) {
        let row = self.row(offset, is_aligned);
        if row.ty.lanes.is_some() {
            let places = self.lane_places(&row);
            return self.scatter(&places, std::slice::from_ref(words));
        }
        // A lane that is idle and waits nowhere has no thread any more.
        let (place, shapes) = (self.row_place(&row), &self.body.shapes);
        if self.gang.is_full
            || self.variables.is_inline && shapes.flow.waiting_during(self.block, &shapes.safepoints).is_empty()
        {
            return self.text.store(words, &place);
        }
        let old = self.text.load_to_rewrite(words.ty, &place);
        let new = self.blend(&self.gang.active.clone(), words, &old);
        self.text.store(&new, &place);
    }
}
