//! Respells the names that PTX cannot spell, reserves, or would confuse with those that the back end makes up. A name
//! alone decides its new spelling, so that all files agree, and so that the host's runtime finds it.

use std::borrow::Cow;

use ptxkit_ptx::spelling;

use crate::edits::Edits;
use crate::lexer::{Kind, Token};
use crate::module::Module;

/// The back end's names inside functions.
const MADE_UP: &str = "temp_param_reg";
const MADE_UP_BEFORE_A_NUMBER: [&str; 5] = ["param", "retval", "func_retval", "prototype_", "__local_depot"];

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, kind: crate::Kind) {
    // Any client of the driver may ask for these by name.
    let is_for_the_host = |name: &Token<'_>| {
        let global = || module.global(&format!("@{}", &name.text()[1..]));
        kind != crate::Kind::WholeProgram && global().is_some_and(|it| !it.has("internal") && !it.has("private"))
    };
    for token in module.tokens().filter(|token| matches!(token.kind, Kind::Global | Kind::Comdat)) {
        let name = token.unquoted();
        let respelled = match spelling(&name) {
            _ if name.starts_with("llvm.") => continue,
            Cow::Owned(respelled) => respelled,
            _ if is_made_up(&name) && !is_for_the_host(token) => format!("{name}$0"),
            _ => continue,
        };
        edits.replace_one(token, format!("{}{respelled}", &token.text()[..1]));
    }
}

fn is_made_up(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    name == MADE_UP || stem != name && (MADE_UP_BEFORE_A_NUMBER.contains(&stem) || stem.ends_with("_param_"))
}
