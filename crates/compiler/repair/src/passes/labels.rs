//! Computed goto. PTX has no address for a label, so each gets a number and the jump becomes a switch.

use rustc_hash::FxHashMap;

use crate::edits::Edits;
use crate::lexer::text;
use crate::module::Module;
use crate::syntax::{inside, split_commas};

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
    let mut numbers = FxHashMap::default();
    for tokens in module.statements() {
        for address in tokens.windows(6).filter(|words| words[0].is("blockaddress")) {
            let number = *numbers.entry((address[2].text(), address[4].text())).or_insert_with(|| edits.number());
            edits.replace(address, format!("inttoptr (i64 {number} to ptr)"));
        }
    }

    for (function, jump) in module.instructions().filter(|(_, instruction)| instruction.opcode() == "indirectbr") {
        let [pointer, labels] = jump.operands()[..] else {
            edits.give_up(module, function, Some(jump), "computed goto");
            continue;
        };
        // A label that is listed twice needs two cases, because its phis count the edges.
        let mut unlisted = numbers.clone();
        let mut cases = String::new();
        for label in split_commas(inside(labels, 0)) {
            let number = unlisted.remove(&(function.name.text(), text(&label[1..]))).unwrap_or_else(|| edits.number());
            cases += &format!(" i64 {number}, {}", text(label));
        }
        // The pointer stays where it is, since it may itself be a label's address.
        let id = edits.number();
        edits.replace_one(&pointer[0], format!("%repair.{id} = ptrtoint"));
        let switch =
            format!(" to i64\n  switch i64 %repair.{id}, label %stray.{id} [{cases} ]\nstray.{id}:\n  unreachable");
        edits.replace(&jump.tokens[pointer.len()..pointer.len() + 1 + labels.len()], switch);
    }
}
