//! The function that a [`Mark::TwinOf`](crate::Mark::TwinOf) asks for. C++ code calls it before it passes an object by
//! value through a pointer to a function.

use ptxkit_ptx::ast::{Linkage, Name, Signature};
use ptxkit_ptx::quirks::TWIN_SUFFIX;

use crate::resolve::{Program, SymbolId};

/// The definition of a function's twin, if the link has one.
pub(crate) fn of(program: &Program, function: SymbolId) -> Option<SymbolId> {
    program.prototype(function)?;
    let symbol = program.symbol(function);
    let name = format!("{}{TWIN_SUFFIX}", symbol.name);
    let twin = match symbol.linkage {
        Linkage::Internal => SymbolId { index: program.objects[function.object].find(&name)?, ..function },
        _ => program.exported(&name)?,
    };
    Some(program.definition(twin)?.0)
}

/// The body of the look-up. `pairs` are the final names of each function and its twin.
pub(crate) fn look_up<'a>(signature: &Signature, pairs: impl Iterator<Item = (&'a Name, &'a Name)>) -> String {
    let (Some(given), Some(result)) = (signature.parameters.first(), signature.results.first()) else {
        return "{\n\ttrap;\n}".to_owned();
    };
    let mut text = format!(
        "{{\n\t.reg .b64 %target, %known, %twin;\n\t.reg .pred %is;\n\tld.param.b64 %target, [{}];\n\tmov.u64 %twin, 0;\n",
        given.name
    );
    for (function, twin) in pairs {
        text += &format!("\tmov.u64 %known, {function};\n\tsetp.eq.b64 %is, %target, %known;\n");
        text += &format!("\t@%is mov.u64 %twin, {twin};\n");
    }
    text + &format!("\tst.param.b64 [{}], %twin;\n\tret;\n}}", result.name)
}
