//! Local variables that are named in an `allocate` directive or clause. For most allocators clang makes a global
//! variable of one, which all threads would share. Here it is a local again, since every memory space is the same.

use super::directives::{Directive, names_in};
use super::locals::MARK;
use crate::edits::Edits;
use crate::lexer::{Token, text};
use crate::module::{Global, Instruction, Module, Sort};
use crate::syntax::{after, group_end};

pub(super) fn run(module: &Module<'_>, edits: &mut Edits, directives: &[Directive<'_>]) {
    let allocating = Vec::from_iter(directives.iter().filter(|it| it.has("allocate")));
    for variable in module.all(Sort::Variable).filter(|it| is_made_for_allocator(it)) {
        // Programs ask for a team's memory with the directive. The clause is for a copy that is private to a thread.
        let is_private =
            |directive: &&Directive<'_>| variable.address_space() != "addrspace(3)" || directive.name() != "allocate";
        if !allocating
            .iter()
            .copied()
            .filter(is_private)
            .any(|directive| allocates(directive, &variable.name.unquoted()))
        {
            continue;
        }
        let uses = |function: &&Global<'_>| function.body.iter().any(|line| position_in(line, variable).is_some());
        // A variable that several functions use is no local.
        if let [function] = Vec::from_iter(module.globals.iter().filter(uses))[..]
            && localise(function, variable, edits).is_none()
        {
            edits.give_up(module, function, None, "allocated variable");
        }
    }
}

fn is_made_for_allocator(variable: &Global<'_>) -> bool {
    variable.has("internal") && variable.content().is_some_and(|(_, value)| text(value) == "poison")
}

/// LLVM adds digits to a name that is taken.
fn allocates(directive: &Directive<'_>, variable: &str) -> bool {
    let is_same = |name| {
        variable.strip_prefix(name).is_some_and(|rest: &str| rest.chars().all(|it| it.is_numeric() || it == '.'))
    };
    directive.arguments("allocate").flat_map(names_in).any(is_same)
}

fn position_in(line: &Instruction<'_>, variable: &Global<'_>) -> Option<usize> {
    line.tokens.iter().position(|token| token.is(variable.name.text()))
}

fn localise(function: &Global<'_>, variable: &Global<'_>, edits: &mut Edits) -> Option<()> {
    let local = format!("{MARK}allocated.{}", edits.number());
    let align = after(&variable.head, "align").map_or("16", Token::text);
    let mut entry = format!("{local} = alloca {}, align {align}\n  ", text(variable.content()?.0));
    for line in function.body.iter().filter(|line| position_in(line, variable).is_some()) {
        let rewritten = with_local(&line.tokens, variable, &local, &mut entry, edits);
        edits.replace(&line.tokens, rewritten);
    }
    edits.insert_before(&function.first_instruction()?.tokens, entry);
    Some(())
}

/// The text of `tokens` with the local for the variable. The constant expressions that it was in become instructions, which
/// are added to `entry`.
fn with_local(
    tokens: &[Token<'_>],
    variable: &Global<'_>,
    local: &str,
    entry: &mut String,
    edits: &mut Edits,
) -> String {
    const FLAGS: [&str; 3] = ["inbounds", "nuw", "nusw"];
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let open = at + 1 + tokens[at + 1..].iter().take_while(|it| FLAGS.iter().any(|flag| it.is(flag))).count();
        let is_expression = ["getelementptr", "addrspacecast", "ptrtoint"].iter().any(|it| token.is(it))
            && tokens.get(open).is_some_and(|it| it.is("("));
        let end = if is_expression { group_end(tokens, open) } else { at + 1 };
        words.push(if !tokens[at..end].iter().any(|it| it.is(variable.name.text())) {
            text(&tokens[at..end]).to_owned()
        } else if token.is("addrspacecast") || !is_expression {
            local.to_owned()
        } else {
            let (name, operands) =
                (edits.name(), with_local(&tokens[open + 1..end - 1], variable, local, entry, edits));
            entry.push_str(&format!("{name} = {} {operands}\n  ", text(&tokens[at..open])));
            name
        });
        at = end;
    }
    words.join(" ")
}
