//! C++ objects that are passed by value. The language has the callee work on the very object that the caller made and
//! will destroy. For this target clang marks every class `byval`, so the callee gets a copy of its bytes instead.
//!
//! The IR does not say which classes may be copied so, and older objects call and define the `byval` functions. So those
//! stay as they are, and a function gets a *twin*: a copy that takes each structure by its address. A call goes to the
//! twin if one of its arguments is [tied to its address](Addresses::tied_temporaries). If the callee is in another
//! file, or behind a pointer, the call takes the twin if the link has one.

mod addresses;
pub(crate) mod pointers;
mod twin;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use self::addresses::Addresses;
use self::twin::Twins;
use crate::Kind;
use crate::call::{Call, typed_value};
use crate::edits::Edits;
use crate::kernels::Kernels;
use crate::lexer::{self, text};
use crate::module::{Global, Instruction, Module};
use crate::syntax::{Tokens, attribute, find};

/// Tokens, and the text that takes their place.
type Change<'a> = (Tokens<'a>, String);

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits, kind: Kind) {
    // C mangles only the names of its overloaded static functions.
    let is_mangled =
        |global: &Global<'_>| global.name.unquoted().strip_prefix("_Z").is_some_and(|it| !it.starts_with('L'));
    if !module.globals.iter().any(is_mangled) {
        return;
    }
    let mut pass = Pass {
        module,
        edits,
        is_alone: kind == Kind::Cuda,
        kernels: Kernels::of(module),
        addresses: Addresses::of(module),
        wanted: BTreeSet::new(),
        choosers: FxHashMap::default(),
        looks_up_twins: false,
    };
    for function in &module.globals {
        for (tokens, new) in pass.redirect_calls(function, FxHashSet::default()) {
            pass.edits.replace(tokens, new);
        }
    }
    let mut twins = Twins::of(module);
    if !pass.is_alone {
        let is_exported =
            |it: &&Global<'_>| !["internal", "linkonce_odr", "available_externally"].iter().any(|word| it.has(word));
        let exported: Vec<_> = module.globals.iter().filter(is_exported).filter(|it| pass.may_need_twin(it)).collect();
        exported.into_iter().for_each(|function| _ = pass.twin_of(function));
    }
    pass.write_wanted(&mut twins);
    if !pass.is_alone || pass.looks_up_twins {
        // A PTX linker finds the twin of another file's function by its name.
        let is_listed = |function: &&Global<'_>| match function.is_defined() {
            true => pass.may_need_twin(function),
            false => kind == Kind::OpenMp,
        };
        let listed: Vec<_> = pointed_at(module).into_iter().filter(is_listed).collect();
        let pairs: Vec<_> = listed.into_iter().map(|function| (function.name.text(), pass.twin_of(function))).collect();
        pointers::list(pass.edits, &pairs);
        pass.write_wanted(&mut twins);
    }
}

struct Pass<'a, 'e> {
    module: &'a Module<'a>,
    edits: &'e mut Edits,
    /// Whether no other file's code can call this one's, or be called by it.
    is_alone: bool,
    kernels: Kernels<'a>,
    addresses: Addresses<'a>,
    /// The functions whose twins are yet to be written.
    wanted: BTreeSet<&'a str>,
    /// The functions that [`Self::chooser`] has written, by their text.
    choosers: FxHashMap<String, String>,
    looks_up_twins: bool,
}

impl<'a> Pass<'a, '_> {
    /// The changes that send a function's calls to twins. `tied` has the parameters that must be passed on as they are.
    fn redirect_calls(&mut self, function: &'a Global<'a>, mut tied: FxHashSet<&'a str>) -> Vec<Change<'a>> {
        let passes_structure = |line: &&Instruction<'_>| line.tokens.iter().any(|token| token.is("byval"));
        let lines: Vec<_> = function.body.iter().filter(passes_structure).collect();
        if !lines.is_empty() {
            tied.extend(self.addresses.tied_temporaries(function));
        }
        let mut changes = Vec::new();
        for line in lines {
            let Some(call) = Call::or_invoke(line) else { continue };
            let is_tied = |argument: &Tokens<'_>| {
                find(argument, "byval").and(argument.last()).is_some_and(|value| tied.contains(value.text()))
            };
            if call.prototype().parameters.iter().any(is_tied) {
                changes.extend(self.redirect(line, &call));
            }
        }
        changes
    }

    fn redirect(&mut self, line: &'a Instruction<'a>, call: &Call<'a>) -> Vec<Change<'a>> {
        let callee = call.direct().and_then(|name| self.module.global(name.text()));
        let mut changes = by_reference(&call.prototype().parameters);
        match callee {
            Some(callee) if self.can_have_twin(callee) => changes.push((call.callee, self.twin_of(callee))),
            Some(callee) if callee.is_defined() || self.is_alone || !takes_structure(callee) => return Vec::new(),
            // Such a call passes on its caller's variadic arguments, which no function in between could.
            _ if line.opcode() == "musttail" => return Vec::new(),
            _ => {
                let twin = callee.map(|callee| self.twin_of(callee));
                changes = by_reference(&call.arguments);
                changes.push((call.callee, self.chooser(line, call, twin)));
                changes.push((&call.list[..1], format!("(ptr {}, ", text(call.callee))));
                changes.extend((!call.variadic_type.is_empty()).then(|| (call.variadic_type, String::new())));
            }
        }
        changes
    }

    /// Names a function that takes a callee and its arguments, and calls the twin unless that is null. Without a `twin`
    /// it looks one up. It is always inlined.
    fn chooser(&mut self, line: &Instruction<'_>, call: &Call<'_>, twin: Option<String>) -> String {
        let (mut parameters, mut copied, mut in_place) = (String::new(), Vec::new(), Vec::new());
        let fixed = call.prototype().parameters.len();
        for (index, argument) in call.arguments.iter().enumerate() {
            let (ty, value) = typed_value(argument).unwrap_or_default();
            let passed = format!("{}%a{index}", text(argument).strip_suffix(value).unwrap_or_default());
            parameters += &format!(", {ty} %a{index}");
            let by_value = attribute(argument, "byval").filter(|_| index < fixed);
            in_place.push(by_value.map_or_else(|| passed.clone(), |it| passed.replacen(text(it), "", 1)));
            copied.push(passed);
        }
        let (copied, in_place, result) = (copied.join(", "), in_place.join(", "), text(call.result));
        let extension = ["signext", "zeroext"].into_iter().find(|it| find(line.operation(), it).is_some());
        let start = format!("call {} {result} {}", extension.unwrap_or_default(), text(call.variadic_type));
        let start = start.split_whitespace().collect::<Vec<_>>().join(" ");
        let branch = |label: &str, callee: &str, arguments: &str| match result {
            "void" => format!("{label}:\n  {start} {callee}({arguments})\n  ret void"),
            _ => format!("{label}:\n  %{label}.result = {start} {callee}({arguments})\n  ret {result} %{label}.result"),
        };
        let (callee, twin, look_up) = match twin {
            Some(twin) => (text(call.callee), twin, String::new()),
            None => {
                self.looks_up_twins = true;
                let look_up =
                    format!("  %twin = call ptr {}(ptr %callee)\n", pointers::declare(self.module, self.edits));
                ("%callee", "%twin".to_owned(), look_up)
            }
        };
        let rest = format!(
            "(ptr %callee{parameters}) alwaysinline convergent {{\n{look_up}  %found = icmp ne ptr {twin}, null\n  \
             br i1 %found, label %in_place, label %copied\n{}\n{}\n}}",
            branch("in_place", &twin, &in_place),
            branch("copied", callee, &copied),
        );
        let name = self.choosers.entry(rest).or_insert_with_key(|rest| {
            let name = format!("@__ptxkit_choose{}", self.edits.number());
            self.edits.append(format!("define internal {result} {name}{rest}"));
            name
        });
        name.clone()
    }

    /// Another definition may replace a weak one, and a computed goto would jump from the twin into the original.
    fn can_have_twin(&self, function: &Global<'_>) -> bool {
        !function.body.is_empty()
            && takes_structure(function)
            && !self.kernels.contains(function)
            && !function.has("weak")
            && !function.body.iter().any(|line| line.opcode() == "indirectbr")
    }

    /// Whether a caller that this file does not see could tell the function from its twin.
    fn may_need_twin(&self, function: &'a Global<'a>) -> bool {
        self.can_have_twin(function) && self.addresses.can_tell_a_copy(function)
    }

    /// Names the twin, and sees to it that it is defined or declared.
    fn twin_of(&mut self, function: &'a Global<'a>) -> String {
        self.wanted.insert(function.name.text());
        twin::name(function)
    }

    fn write_wanted(&mut self, twins: &mut Twins<'a>) {
        while let Some(function) = self.wanted.pop_first().and_then(|name| self.module.global(name)) {
            if twins.is_new(function) {
                let changes = self.redirect_calls(function, forwarded(function));
                twins.write(function, changes, self.edits);
            }
        }
    }
}

/// The parameters that may be passed on without a new object: those of a thunk, of a constructor that delegates or is
/// inherited, and of a lambda's static invoker. All of these are members.
fn forwarded<'a>(function: &'a Global<'a>) -> FxHashSet<&'a str> {
    let is_member = ["_ZN", "_ZZ", "_ZT"].iter().any(|start| function.name.unquoted().starts_with(start));
    structures(function).into_iter().filter(|_| is_member).filter_map(|it| Some(it.last()?.text())).collect()
}

/// A function's `byval` parameters.
fn structures<'a>(function: &'a Global<'a>) -> Vec<Tokens<'a>> {
    let parameters = function.prototype().map_or_else(Vec::new, |prototype| prototype.parameters);
    parameters.into_iter().filter(|parameter| find(parameter, "byval").is_some()).collect()
}

fn takes_structure(function: &Global<'_>) -> bool {
    function.head.iter().any(|token| token.is("byval"))
}

/// Removes `byval` from each parameter or argument.
fn by_reference<'a>(parameters: &[Tokens<'a>]) -> Vec<Change<'a>> {
    parameters.iter().filter_map(|parameter| Some((attribute(parameter, "byval")?, String::new()))).collect()
}

/// The functions that take a structure and whose addresses are taken, in their order.
fn pointed_at<'a>(module: &'a Module<'a>) -> Vec<&'a Global<'a>> {
    let mut positions = BTreeSet::new();
    let heads = module.globals.iter().map(|global| &global.head);
    for tokens in heads.chain(module.instructions().map(|(_, line)| &line.tokens)) {
        // A parenthesis follows the name in a call, and in the function's own first line.
        let is_address =
            |&at: &usize| tokens[at].kind == lexer::Kind::Global && tokens.get(at + 1).is_none_or(|next| !next.is("("));
        positions.extend((0..tokens.len()).filter(is_address).filter_map(|at| module.position(tokens[at].text())));
    }
    positions.into_iter().map(|at| &module.globals[at]).filter(|function| takes_structure(function)).collect()
}
