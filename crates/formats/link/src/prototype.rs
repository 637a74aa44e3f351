//! Whether a call matches its function. The rules are those of ptxas.

use ptxkit_ptx::ast::{Signature, Type, Variable};

#[derive(Clone, Copy)]
pub(crate) struct Prototype<'a> {
    pub signature: &'a Signature,
    /// Whether the function is variadic, or `None` if its object does not say.
    pub is_variadic: Option<bool>,
}

impl Prototype<'_> {
    /// Whether a call of this prototype can go to `callee` with no adapter.
    pub fn fits(self, callee: Self) -> bool {
        can_call(self.signature, callee.signature)
            && self.is_variadic.zip(callee.is_variadic).is_none_or(|(caller, callee)| caller == callee)
    }
}

fn can_call(caller: &Signature, callee: &Signature) -> bool {
    let all_fit = |given: &[Variable], taken: &[Variable]| {
        given.len() == taken.len() && given.iter().zip(taken).all(|(given, taken)| fits(given, taken))
    };
    // A last parameter of open length may be left out.
    let required = match &callee.parameters[..] {
        [required @ .., last] if last.dimensions == [None] => required,
        all => all,
    };
    all_fit(&caller.results, &callee.results)
        && (all_fit(&caller.parameters, &callee.parameters) || all_fit(&caller.parameters, required))
}

fn fits(given: &Variable, taken: &Variable) -> bool {
    let is_float = |ty| match ty {
        Type::B8 | Type::B16 | Type::B32 | Type::B64 | Type::B128 => None,
        _ => Some(matches!(ty, Type::F16 | Type::F16x2 | Type::Bf16 | Type::Bf16x2 | Type::F32 | Type::F64)),
    };
    let same_length =
        given.dimensions == taken.dimensions || (taken.dimensions == [None] && given.dimensions.len() == 1);
    same_length
        && (given.ty.size(), given.vector, given.alignment()) == (taken.ty.size(), taken.vector, taken.alignment())
        && is_float(given.ty).zip(is_float(taken.ty)).is_none_or(|(given, taken)| given == taken)
}
