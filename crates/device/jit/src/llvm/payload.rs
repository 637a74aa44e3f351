//! The NaNs of double arithmetic. A result takes the payload of its first NaN argument, but LLVM feels free to swap them.

use ptxkit_ir::{FloatOp, Format};

use super::text::{Text, joined};
use super::value::{Element, Type, Val};

/// How many doubles a register holds, on a host whose own instructions follow the rule.
fn doubles_in_a_register() -> Option<u32> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("fma") {
        return Some(if is_x86_feature_detected!("avx512f") { 8 } else { 4 });
    }
    None
}

impl Text {
    /// The operation as inline assembly, which keeps its operands in order and so needs no test for NaNs.
    pub(super) fn in_order(&mut self, op: FloatOp, args: &[Val]) -> Option<Val> {
        let (mnemonic, constraints) = match op {
            FloatOp::Add => ("vadd", "=v,v,v"),
            FloatOp::Sub => ("vsub", "=v,v,v"),
            FloatOp::Mul => ("vmul", "=v,v,v"),
            FloatOp::Fma => ("vfmadd231", "=v,v,v,0"),
            _ => return None,
        };
        let (lanes, per_register) = (args[0].ty.lanes, doubles_in_a_register()?);
        let form = if lanes.is_some() { "pd" } else { "sd" };
        let apply = |text: &mut Self, args: &[Val]| {
            let (ty, args) = (args[0].ty, joined(args.iter()));
            let assembly = format!(r#""{mnemonic}{form} $2, $1, $0", "{constraints}""#);
            text.value(ty, format_args!("call {ty} asm {assembly}({args}) nounwind willreturn memory(none)"))
        };
        let Some(lanes) = lanes else { return Some(apply(self, args)) };
        let part = |first: u32| {
            let args = Vec::from_iter(args.iter().map(|arg| self.pick(arg, first..lanes.min(first + per_register))));
            apply(self, &args)
        };
        let parts = Vec::from_iter((0..lanes).step_by(per_register as usize).map(part));
        Some(self.concatenate(&parts))
    }

    /// Gives each NaN among double results the payload of its first NaN argument. NaNs are rare, so the work is
    /// off the usual path.
    pub(super) fn with_payload(&mut self, result: &Val, is_nan: &Val, args: &[Val]) -> Val {
        let [mend, done] = ["payload", "no_payload"].map(|stem| self.fresh(stem));
        let flags = self.cast("bitcast", is_nan, Type::I32.with(Element::Int(is_nan.ty.lanes.unwrap_or(1))));
        let has_none = self.compare_with("eq", &flags, 0);
        self.expect(&has_none, &mend);
        let usual = self.label.clone();
        self.jump(&done);
        self.begin(&mend);
        let name = format!("payload.{}.{}", args.len(), result.ty.lanes.unwrap_or(0));
        let mended =
            self.call_own(&name, Some(result.ty), &Vec::from_iter(args.iter().chain([result])), |text, values| {
                let (result, args) = values.split_last()?;
                let mut or = |first: &Val, rest: &Val, is_result: bool| {
                    let number = text.as_float(first, Format::F64);
                    let is_nan = text.compare("uno", &number, &number);
                    let quiet = text.binary_with("or", first, Format::F64.quiet_bit());
                    text.select(&is_nan, &if is_result { first.ty.constant(Format::F64.nan()) } else { quiet }, rest)
                };
                let canonical = or(result, result, true);
                Some(args.iter().rfold(canonical, |rest, arg| or(arg, &rest, false)))
            });
        let rare = self.label.clone();
        self.jump(&done);
        self.begin(&done);
        self.phi([(usual.as_str(), result), (rare.as_str(), &mended)].into_iter())
    }
}
