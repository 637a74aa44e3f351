//! What a region keeps for the next.
//!
//! A value that differs between threads is an array in the spill area, whatever the gangs are. The others are read
//! from `%kept` and written to `%next`, so that each gang of a region finds what the first did.

use ptxkit_ir::{Value, Width};
use ptxkit_opt::ssa::Slot;

use super::Emitter;
use super::special::{BLOCK_INDEX, THREAD_INDEX};
use crate::llvm::{Type, Val, joined};
use crate::plan::GridPlan;

impl<'p> Emitter<'_, 'p> {
    fn grid(&self) -> &'p GridPlan {
        self.plan.grid.as_ref().expect("a region is part of a grid's plan")
    }

    /// Gives its further parameters.
    pub fn start_region(&mut self, index: usize) -> String {
        for (&reg, &slot) in self.body.function.parameters.iter().zip(&self.grid().regions.all[index].slots) {
            self.registers.keep_in_slot(reg, slot);
        }
        self.text.store(&Type::int(self.lanes).constant(0), &self.variables.arrived);
        let indices = joined(THREAD_INDEX.iter().chain(&BLOCK_INDEX).map(|name| format!("i32 {name}")));
        format!("{indices}, ptr noalias %kept, ptr noalias %next, ptr noalias %spill, ptr noalias %stack")
    }

    /// The gang's place in a slot, and the type of what is there. A predicate takes a byte for each thread.
    fn kept_place(&mut self, index: usize, scalars: &str) -> (Val, Type) {
        let Slot { width, is_uniform, .. } = self.grid().regions.slots[index];
        let element = Type::of(width.max(Width::B8));
        if is_uniform {
            return (self.text.offset_by(&Type::POINTER.named(scalars), 8 * index as u64), Type::I64);
        }
        let array = self.text.offset_by(&Type::POINTER.named("%spill"), self.output.spill_offsets[index].into());
        let thread = self.text.resize(&self.gang.thread, 64, false);
        (self.text.element(&array, element, &thread), self.per_lane(element))
    }

    pub fn read_slot(&mut self, index: usize) -> Val {
        let ((place, ty), width) = (self.kept_place(index, "%kept"), self.grid().regions.slots[index].width);
        let value = self.text.load(ty, &place);
        if width == Width::Pred && ty.lanes.is_some() {
            let lanes = self.text.compare_with("ne", &value, 0);
            return self.mask_of(&lanes);
        }
        self.text.resize(&value, width.bits(), false)
    }

    pub fn go_to_region(&mut self, region: usize, arguments: &[Value]) {
        let regions = &self.grid().regions;
        let changed = arguments
            .iter()
            .zip(&regions.all[region].slots)
            .filter(|&(&value, &slot)| self.registers.slot_of(value) != Some(slot));
        let mut values = Vec::new();
        for (&value, &slot) in Vec::from_iter(changed) {
            let Slot { width, is_uniform, .. } = regions.slots[slot];
            values
                .push((slot, if is_uniform { self.of_first_active(value, width) } else { self.vector(value, width) }));
        }
        for (slot, value) in values {
            let (place, ty) = self.kept_place(slot, "%next");
            let value = self.text.resize(&value, ty.bits(), false);
            self.text.store(&value, &place);
        }
        let place = self.text.offset_by(&Type::POINTER.named("%next"), 8 * regions.slots.len() as u64);
        self.text.store(&Type::I64.constant(region as u64), &place);
        self.text.store(&self.gang.active, &self.variables.arrived);
    }
}
