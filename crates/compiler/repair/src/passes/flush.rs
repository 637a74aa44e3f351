//! `--ftz=true`. The back end flushes subnormal floats in LLVM's own operations, but NVVM's intrinsics say for
//! themselves whether they do, and the math library is compiled once for both settings.

use crate::call::Call;
use crate::edits::Edits;
use crate::lexer::text;
use crate::module::{Global, Module};
use crate::syntax::after;

/// The intrinsics that have a flushing form, whose name has `ftz` before the type or else at the end.
#[rustfmt::skip]
const ARITHMETIC: [&str; 13] =
    ["add", "sub", "mul", "div", "fma", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "saturate"];
const CONVERSIONS: [&str; 5] = ["d2f", "f2i", "f2ui", "f2ll", "f2ull"];

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    for function in module.globals.iter().filter(|function| !function.body.is_empty() && flushes(module, function)) {
        for call in function.body.iter().filter_map(Call::of) {
            let Some(name) = flushing_form(call.name()) else { continue };
            edits.add(
                module,
                &name,
                format!("declare {} {name}({})", text(call.result), call.prototype().list().join(", ")),
            );
            edits.replace(call.callee, name);
        }
    }
}

pub(super) fn flushes(module: &Module<'_>, function: &Global<'_>) -> bool {
    let attributes = module.attributes(function);
    let mode = attributes.iter().position(|key| key.is(r#""denormal-fp-math-f32""#));
    mode.and_then(|key| after(&attributes[key..], "=")).is_some_and(|mode| mode.unquoted().starts_with("preserve-sign"))
}

fn flushing_form(callee: &str) -> Option<String> {
    let parts = Vec::from_iter(callee.strip_prefix("@llvm.nvvm.").filter(|name| !name.contains("ftz"))?.split('.'));
    match parts[..] {
        [operation, _] if CONVERSIONS.contains(&operation) => Some(format!("{callee}.ftz")),
        // This one already goes by the function's mode.
        ["sqrt", "f"] => None,
        [operation, .., ty @ ("f" | "f32")] if ARITHMETIC.contains(&operation) => {
            Some(format!("{}ftz.{ty}", callee.strip_suffix(ty)?))
        }
        _ => None,
    }
}
