//! Applies an operation to a whole warp, in the widest vectors that the host has.

use multiversion::multiversion;
use ptxkit_ir::{Evaluator, Id, Operation, Reg, Value};

use crate::{LaneMask, Lanes};

#[multiversion(targets(
    "x86_64+avx512f+avx512dq+avx512bw+avx512vl+bmi2+lzcnt+popcnt",
    "x86_64+avx2+fma+bmi2+lzcnt+popcnt"
))]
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
        let (a, b, c) = (self.args[0], self.args[1], self.args[2]);
        let (a, b, c) = (Lanes::of(a, self.registers), Lanes::of(b, self.registers), Lanes::of(c, self.registers));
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
