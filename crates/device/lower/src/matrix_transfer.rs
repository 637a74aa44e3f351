//! PTX ISA, "wmma.load", "wmma.store", "ldmatrix", "stmatrix" and "movmatrix", as each lane's own loads and stores.

use ptxkit_ir::matrix::{Element, Layout};
use ptxkit_ir::{Access, CollectiveUse, Space, Special, Width};
use ptxkit_ptx::ast::Operand;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};
use crate::matrix::{Shape, register_type, take_element, take_is_by_rows, wmma_registers};
use crate::memory::{Form, take_space};

/// Where the parts of one register are in memory, the lowest first.
type Parts = Vec<Access>;

impl<'a> Lowerer<'a, '_> {
    pub fn wmma_transfer(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let stores = inst.require_one(&[("load", false), ("store", true)])?;
        let sum = Layout::Accumulator;
        let layout = inst.require_one(&[("a", Layout::A), ("b", Layout::B), ("c", sum), ("d", sum)])?;
        let (shape, space) = (Shape::take(inst)?, take_space(inst));
        let fragment = shape.fragment(layout, take_element(inst).ok_or_else(|| inst.unsupported())?);
        let lines_are_columns = layout == Layout::B || layout == sum && shape.is_transposed();
        let lines_are_adjacent = take_is_by_rows(inst)? != lines_are_columns;
        let ([first, second], stride) = inst.operands_and_optional()?;
        let (address, registers) = if stores { (first, second) } else { (second, first) };

        let bits = u64::from(fragment.element.bits());
        let stride_bits = match stride {
            Some(stride) => {
                let stride = self.read_bits(stride, Width::B32)?;
                let stride = self.b.resize(stride, Width::B64, false);
                self.b.mul(stride, if fragment.element == Element::BitWord { 1 } else { bits })
            }
            None if lines_are_adjacent => Term::constant(u64::from(fragment.length) * bits, Width::B64),
            None => Term::constant(u64::from(fragment.lines) * bits, Width::B64),
        };
        let stride = self.b.shr(stride_bits, 3);
        let (start, space) = self.whole_address(address, space)?;
        let [group, member] = self.lane_in_groups_of_four(Width::B64);
        let member = self.b.mul(member, u64::from(fragment.run()));
        let (far, near) = if lines_are_adjacent { (group, member) } else { (member, group) };
        let (far_bytes, near_bits) = (self.b.mul(far, stride), self.b.mul(near, bits));
        let near_bytes = self.b.shr(near_bits, 3);
        let own = self.b.add(far_bytes, near_bytes);
        let own = self.b.add(start, own);

        let (ty, per_register) = (register_type(fragment), fragment.element.per_register());
        let (part_count, width) =
            if lines_are_adjacent { (1, ty.width) } else { (per_register, Width::holding(bits as u32 / 8)) };
        let mut part = |index: u32| {
            let (line, along) = fragment.place(0, index);
            let (far, near) = if lines_are_adjacent { (line, along) } else { (along, line) };
            let far_bytes = self.b.mul(stride, u64::from(far));
            let base = self.b.add(own, far_bytes);
            self.access_at(base, (u64::from(near) * bits / 8) as i64, Form::plain(space, width))
        };
        let parts = |register| (0..part_count).map(|index| part(register * per_register + index)).collect();
        let places: Vec<Parts> = (0..fragment.registers()).map(parts).collect();
        self.gather_warp(inst, CollectiveUse::OrdersMemory)?;
        self.transfer(stores, registers, wmma_registers(fragment) as usize, ty, &places)
    }

    /// `ldmatrix` and `stmatrix`. Each of the first lanes names one row of 16 bytes.
    pub fn matrix_rows(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let count: u64 = inst.require_one(&[("x1", 1), ("x2", 2), ("x4", 4)])?;
        let (is_transposed, space, stores) = (inst.take("trans"), take_space(inst), inst.mnemonic == "stmatrix");
        inst.require("m8n8")?;
        inst.require("b16")?;
        let [first, second] = inst.operands()?;
        let (address, registers) = if stores { (first, second) } else { (second, first) };
        let (row, space) = self.whole_address(address, space)?;
        // A row that is not aligned as a whole has to fault, so it is made odd.
        let excess = self.b.and(row, 15);
        let excess = self.b.min_unsigned(excess, 1);
        let row = self.b.or(row, excess);
        let words = [0, 32].map(|first_bit| self.b.extract(row, first_bit, Width::B32));
        let words = &words[..if space == Space::Shared { 1 } else { 2 }];

        self.gather_warp(inst, CollectiveUse::OrdersMemory)?;
        let [group, member] = self.lane_in_groups_of_four(Width::B32);
        let pair = self.b.shl(member, 1);
        let (first_row, column, rows, width) =
            if is_transposed { (pair, group, 2, Width::B16) } else { (group, pair, 1, Width::B32) };
        let column_bytes = self.b.place(column, 1, Width::B64);
        let mut part = |row: u64| {
            let owner = self.b.add(first_row, row);
            let words: Vec<_> =
                words.iter().map(|&word| self.shuffle_whole_warp(word, owner, CollectiveUse::OrdersMemory)).collect();
            let start = self.b.pack(&words);
            let start = self.b.resize(start, Width::B64, false);
            let base = self.b.add(start, column_bytes);
            self.access_at(base, 0, Form::plain(space, width))
        };
        let places: Vec<Parts> = (0..count).map(|tile| (0..rows).map(|row| part(8 * tile + row)).collect()).collect();
        self.transfer(stores, registers, places.len(), ScalarType::bits(Width::B32), &places)
    }

    pub fn movmatrix(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        ["m8n8", "trans", "b16"].into_iter().try_for_each(|modifier| inst.require(modifier))?;
        let [d, a] = inst.operands()?;
        let a = self.read_bits(a, Width::B32)?;
        self.gather_warp(inst, CollectiveUse::Exchange)?;
        let [group, member] = self.lane_in_groups_of_four(Width::B32);
        let (first_lane, lane_in_row, is_odd) = (self.b.shl(member, 3), self.b.shr(group, 1), self.b.and(group, 1));
        let (owner, first_bit) = (self.b.add(first_lane, lane_in_row), self.b.shl(is_odd, 4));
        let halves = [0, 4].map(|next_row: u64| {
            let owner = self.b.add(owner, next_row);
            let pair = self.shuffle_whole_warp(a, owner, CollectiveUse::Exchange);
            let half = self.b.shr(pair, first_bit);
            self.b.resize(half, Width::B16, false)
        });
        let result = self.b.pack(&halves);
        self.write(d, result)
    }

    /// Registers beyond `places` repeat the first ones.
    fn transfer(
        &mut self,
        stores: bool,
        registers: &'a Operand,
        count: usize,
        ty: ScalarType,
        places: &[Parts],
    ) -> Result<()> {
        if stores {
            for (register, parts) in self.read_vector(registers, count, ty)?.into_iter().zip(places) {
                for (index, &access) in (0..).zip(parts) {
                    let part = self.b.extract(register, index * access.width.bits(), access.width);
                    self.b.store(access, &[part]);
                }
            }
            return Ok(());
        }
        let load = |parts: &Parts| {
            let parts: Vec<_> = parts.iter().flat_map(|&access| self.b.load(access)).collect();
            self.b.pack(&parts)
        };
        let loaded: Vec<_> = places.iter().map(load).collect();
        self.write_vector(registers, &loaded.into_iter().cycle().take(count).collect::<Vec<_>>(), ty)
    }

    /// The lane's group, and its place in that.
    fn lane_in_groups_of_four(&mut self, width: Width) -> [Term; 2] {
        let lane = self.b.special(Special::Lane);
        let lane = self.b.resize(lane, width, false);
        [self.b.shr(lane, 2), self.b.and(lane, 3)]
    }
}
