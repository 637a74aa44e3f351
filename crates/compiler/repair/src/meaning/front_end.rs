//! What clang's front end writes that the other edits and the optimiser cannot take as it is.

use crate::Kind;
use crate::edits::Edits;
use crate::lexer::Token;
use crate::module::{Global, Instruction, Module};
use crate::syntax::{Tokens, inside};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, kind: Kind) {
    for (_, instruction) in module.instructions() {
        cast_between_spaces(instruction, edits);
        give_values(instruction, edits);
    }
    if kind == Kind::WholeProgram {
        module.globals.iter().for_each(|function| inline_if_defined_elsewhere(module, function, edits));
    }
}

/// clang 19 passes the table for a virtual base by a `bitcast` into global memory, which is not valid IR.
fn cast_between_spaces(instruction: &Instruction<'_>, edits: &mut Edits) {
    let tokens = &instruction.tokens;
    for at in (0..tokens.len()).filter(|&at| tokens[at].is("bitcast")) {
        let is_constant = tokens.get(at + 1).is_some_and(|next| next.is("("));
        let cast = if is_constant { inside(tokens, at + 1) } else { &tokens[at + 1..] };
        let Some(to) = cast.iter().rposition(|token| token.is("to")) else { continue };
        if space_of(cast).zip(space_of(&cast[to + 1..])).is_some_and(|(from, to)| from != to) {
            edits.replace_one(&tokens[at], "addrspacecast");
        }
    }
}

/// The address space, if the tokens start with a pointer's type.
fn space_of(tokens: Tokens<'_>) -> Option<&str> {
    match tokens {
        [ty, ..] if !ty.is("ptr") => None,
        [_, keyword, _, number, ..] if keyword.is("addrspace") => Some(number.text()),
        _ => Some("0"),
    }
}

/// The front end folds a constant that is divided by zero to `poison`, which would spoil whatever depends on it. It
/// builds vectors and structures from `poison` too, and those stay.
fn give_values(instruction: &Instruction<'_>, edits: &mut Edits) {
    let is_poison = |token: &&Token<'_>| token.is("poison");
    let built_from = match instruction.opcode() {
        "shufflevector" => return,
        "insertelement" | "insertvalue" => {
            instruction.operands().first().map_or(0, |it| it.iter().filter(is_poison).count())
        }
        _ => 0,
    };
    instruction
        .tokens
        .iter()
        .filter(is_poison)
        .skip(built_from)
        .for_each(|it| edits.replace_one(it, "zeroinitializer"));
}

/// C's `inline` and GNU C's `extern inline` give a body for inlining alone. Programs that have no other definition rely
/// on the optimiser's choice, which the other edits would sway.
fn inline_if_defined_elsewhere(module: &Module<'_>, function: &Global<'_>, edits: &mut Edits) {
    if function.has("available_externally") && module.has_attribute(function, "inlinehint") {
        let group = function.head.iter().position(|token| token.text().starts_with('#'));
        group.into_iter().for_each(|at| edits.insert_before(&function.head[at..=at], "alwaysinline "));
    }
}

/// LLVM refuses to link modules that state different sizes for `wchar_t`, and the device's libraries state 4. Only its
/// folding of `wcslen` goes by that size, and on this target it folds no calls of the C library.
pub(crate) fn with_libraries_wchar(ir: String) -> String {
    // No string of the user's can hold this, since the IR escapes quotes.
    const SHORT: &str = "!\"wchar_size\", i32 2}";
    if ir.contains(SHORT) { ir.replace(SHORT, &SHORT.replace("2}", "4}")) } else { ir }
}
