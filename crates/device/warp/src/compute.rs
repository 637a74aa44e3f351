//! Applies an operation to a warp. Common operations go lane by lane, since they have [steps](crate::Step) that are faster.

use ptxkit_ir::{Evaluator, Id, Operation, Reg, Value};

use crate::{LaneMask, Lanes, in_widest_vectors};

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

    fn rare(self, function: impl Fn(u64, u64, u64) -> u64) {
        in_widest_vectors(
            #[inline(always)]
            || {
                let [mut spare_a, mut spare_b, mut spare_c] = [None; 3];
                let a = Lanes::borrow(self.args[0], self.registers, &mut spare_a);
                let b = Lanes::borrow(self.args[1], self.registers, &mut spare_b);
                let c = Lanes::borrow(self.args[2], self.registers, &mut spare_c);
                let results = Lanes::from_fn(
                    #[inline(always)]
                    |lane| function(a[lane], b[lane], c[lane]),
                );
                self.registers[self.dst.index()].assign(self.active, &results);
            },
        );
    }

    fn costly(self, function: &dyn Fn(u64, u64, u64) -> u64) {
        for lane in self.active.iter() {
            let [a, b, c] = self.args.map(|value| Lanes::one_of(value, self.registers, lane));
            self.registers[self.dst.index()][lane] = function(a, b, c);
        }
    }
}
