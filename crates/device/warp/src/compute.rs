//! Applies an operation to a warp, lane by lane. Common operations have [steps](crate::Step) that are faster.

use ptxkit_ir::{Evaluator, Id, Operation, Reg, Value};

use crate::{LaneMask, Lanes};

#[inline(never)]
pub fn compute(operation: Operation, dst: Reg, args: &[Value; 3], active: LaneMask, registers: &mut [Lanes]) {
    operation.evaluate_with(OnWarp { dst, args, active, registers });
}

struct OnWarp<'a> {
    dst: Reg,
    args: &'a [Value; 3],
    active: LaneMask,
    registers: &'a mut [Lanes],
}

impl Evaluator for OnWarp<'_> {
    type Output = ();

    fn cheap(self, function: impl Fn(u64, u64, u64) -> u64) {
        self.costly(&function);
    }

    fn costly(self, function: &dyn Fn(u64, u64, u64) -> u64) {
        for lane in self.active.iter() {
            let [a, b, c] = self.args.map(|value| Lanes::one_of(value, self.registers, lane));
            self.registers[self.dst.index()][lane] = function(a, b, c);
        }
    }
}
