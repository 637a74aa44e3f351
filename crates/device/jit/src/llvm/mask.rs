//! Turns the result of a comparison into a mask: an integer with a bit for each lane.

use super::text::Text;
use super::value::{Type, Val};

/// The bits of a register of AVX2.
const REGISTER: u32 = 256;

/// Whether LLVM's own code is slow. It packs several registers into one, with a permutation at each step.
fn needs_assembly() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && !is_x86_feature_detected!("avx512f");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl Text {
    /// Takes a vector of `i1`.
    pub fn mask(&mut self, flags: &Val) -> Val {
        let (lanes, compared) = (flags.ty.lanes.unwrap_or(1), self.compared_bits.get(&flags.name).copied());
        let Some(bits) = compared.filter(|&bits| bits >= 32 && bits * lanes > REGISTER && needs_assembly()) else {
            return self.cast("bitcast", flags, Type::int(lanes));
        };
        let (signs, length) = (self.resize(flags, bits, true), REGISTER / bits);
        let form = if bits == 64 { "pd" } else { "ps" };
        let all = (0..lanes).step_by(length as usize).fold(Type::I32.constant(0), |so_far, first| {
            let part = self.pick(&signs, first..first + length);
            let assembly = format!(r#""vmovmsk{form} $1, $0", "=r,x"({part})"#);
            let own = self.value(Type::I32, format_args!("call i32 asm {assembly} nounwind willreturn memory(none)"));
            let placed = self.binary_with("shl", &own, first.into());
            self.binary("or", &placed, &so_far)
        });
        self.resize(&all, lanes, false)
    }

    /// The same integer, by way of an instruction that LLVM cannot move. That keeps the branch round it a branch.
    pub fn opaque(&mut self, mask: &Val) -> Val {
        self.value(mask.ty, format_args!(r#"call {} asm sideeffect "", "=r,0"({mask}) nounwind"#, mask.ty))
    }

    /// Combines the halves of a vector by `op` until it has `length` elements.
    pub fn fold_to(&mut self, vector: &Val, length: u32, op: impl Fn(&mut Self, &Val, &Val) -> Val) -> Val {
        let mut folded = vector.clone();
        while let Some(lanes) = folded.ty.lanes.filter(|&lanes| lanes > length) {
            let [low, high] = [0..lanes / 2, lanes / 2..lanes].map(|half| self.pick(&folded, half));
            folded = op(self, &low, &high);
        }
        folded
    }
}
