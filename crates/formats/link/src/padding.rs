//! PTX has no atomics on single bytes, so LLVM works on the whole word round a small variable. A whole program's
//! variables are padded, so that this word is theirs.

use ptxkit_ptx::ast::{Initializer, Item, StateSpace, Variable};

use crate::kept::Kept;

const WORD: u32 = 4;

pub(crate) fn run<'a>(kept: impl Iterator<Item = &'a mut Kept>) {
    for Kept { item, .. } in kept {
        // LLVM's string literals are never written to, and a read past their end should still be a fault.
        if let Item::Variable(variable) = item
            && variable.space == StateSpace::Global
            && !variable.name.starts_with("_$_str")
        {
            pad(variable);
        }
    }
}

fn pad(variable: &mut Variable) {
    let Some(element @ ..WORD) = variable.ty.size().filter(|_| variable.vector == 1) else { return };
    let length = match variable.dimensions[..] {
        [] => {
            variable.initializer = variable.initializer.take().map(|value| Initializer::List(vec![value]));
            1
        }
        [Some(length)] => length,
        _ => return,
    };
    variable.dimensions = vec![length.checked_next_multiple_of((WORD / element).into())];
    variable.align = variable.align.max(Some(WORD));
}
