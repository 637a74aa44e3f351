//! Checks that what one object takes a symbol for is what another defines. The rules are those of ptxas.

use ptxkit_ptx::ast::{Function, Item, Linkage, Signature, Variable};
use ptxkit_ptx::demangle;

use crate::Error;
use crate::references::Usage;
use crate::resolve::{Program, SymbolId};

pub(crate) fn check(program: &Program, used: SymbolId, defined: SymbolId, usage: Usage) -> Result<(), Error> {
    let problem = match (program.item(used), program.item(defined)) {
        _ if used == defined => return Ok(()),
        // clang declares another file's kernel as a `.func` when it only needs the address.
        (Item::Function(expected), Item::Function(actual))
            if usage == Usage::Call && expected.is_kernel != actual.is_kernel =>
        {
            "is a kernel in one file and a device function in another"
        }
        // A pointer to a function is called through a prototype of its own.
        (Item::Function(_), Item::Function(_)) if usage == Usage::Call && !fits_as_it_is(program, used, defined) => {
            "is called with a prototype that does not match its definition"
        }
        (Item::Variable(expected), Item::Variable(actual)) if expected.space != actual.space => {
            "is in different state spaces"
        }
        (Item::Function(_), Item::Function(_)) | (Item::Variable(_), Item::Variable(_)) => return Ok(()),
        _ => "is a function in one file and a variable in another",
    };
    let name = demangle(&program.symbol(used).name);
    let [used, defined] = [used, defined].map(|id| format!("{} has `{}`", program.file(id), outline(program.item(id))));
    Err(Error::Incompatible(format!("`{name}` {problem}\n  {used}\n  {defined}")))
}

fn fits_as_it_is(program: &Program, used: SymbolId, defined: SymbolId) -> bool {
    program.prototype(used).zip(program.prototype(defined)).is_some_and(|(caller, callee)| caller.fits(callee))
}

/// The declaration, without what has no bearing on a mismatch.
fn outline(item: &Item) -> String {
    let bare = |variable: &Variable| {
        let text = Variable { linkage: Linkage::Internal, name: "".into(), initializer: None, ..variable.clone() };
        text.to_string().replace(" [", "[").trim_end().to_owned()
    };
    let list = |variables: &[Variable]| {
        variables.iter().map(|variable| bare(variable).replace(".param ", "")).collect::<Vec<_>>().join(", ")
    };
    match item {
        Item::Variable(variable) => bare(variable),
        Item::Function(Function { is_kernel, signature: Signature { results, parameters, .. }, .. }) => {
            let kind = if *is_kernel { ".entry" } else { ".func" };
            let returns = if results.is_empty() { "" } else { " -> " };
            format!("{kind} ({}){returns}{}", list(parameters), list(results))
        }
        other => other.to_string(),
    }
}
