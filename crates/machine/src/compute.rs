//! Applies an operation to a whole warp.

use ptxkit_ir::{Evaluator, Id, Operation, Reg, Value};

use crate::{LaneMask, Lanes};

#[inline(always)]
pub fn compute(operation: Operation, dst: Reg, args: &[Value; 3], active: LaneMask, registers: &mut [Lanes]) {
    operation.evaluate_with(OnWarp { dst, args, active, registers });
}

struct OnWarp<'a> {
    dst: Reg,
    args: &'a [Value; 3],
    active: LaneMask,
    registers: &'a mut [Lanes],
}

impl OnWarp<'_> {
    #[inline(always)]
    fn on_lane(&mut self, lane: usize, function: impl Fn(u64, u64, u64) -> u64) {
        let argument = |index: usize| Lanes::one_of(self.args[index], self.registers, lane);
        self.registers[self.dst.index()][lane] = function(argument(0), argument(1), argument(2));
    }
}

impl Evaluator for OnWarp<'_> {
    type Output = ();

    #[inline(always)]
    fn cheap(mut self, function: impl Fn(u64, u64, u64) -> u64) {
        if self.active.0.is_power_of_two() {
            return self.on_lane(self.active.lowest(), function);
        }
        let (mut spare_a, mut spare_b, mut spare_c) = (None, None, None);
        let a = Lanes::borrow(self.args[0], self.registers, &mut spare_a);
        let b = Lanes::borrow(self.args[1], self.registers, &mut spare_b);
        let c = Lanes::borrow(self.args[2], self.registers, &mut spare_c);
        let result = Lanes::from_fn(|lane| function(a[lane], b[lane], c[lane]));
        self.registers[self.dst.index()].assign(self.active, &result);
    }

    #[inline(always)]
    fn costly(mut self, function: &dyn Fn(u64, u64, u64) -> u64) {
        for lane in self.active.iter() {
            self.on_lane(lane, function);
        }
    }
}
