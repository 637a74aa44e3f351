//! Atomics. LLVM 19 fails on fences and on ordered loads and stores, and both 19 and 22 drop the ordering of a
//! read-modify-write.

use crate::edits::{Code, Edits};
use crate::lexer::{Kind, text};
use crate::module::{Instruction, Module};
use crate::syntax::{Tokens, attribute, find, integer_width, split_type};

const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// Leaves only relaxed operations, between fences. In PTX a volatile access is a relaxed one.
pub(super) fn order_with_fences(module: &Module<'_>, edits: &mut Edits) {
    for (_, instruction) in module.instructions() {
        let operation = instruction.operation();
        let replacement = match instruction.opcode() {
            "fence" => None,
            "load" | "store" if find(operation, "atomic").is_some() => Some(spell(instruction, "")),
            "atomicrmw" | "cmpxchg" if find(operation, "syncscope").is_some() || orders(operation) != [false; 2] => {
                Some(spell(instruction, "monotonic"))
            }
            _ => continue,
        };
        let mut code = edits.code_for(instruction);
        match replacement {
            Some(relaxed) => between_fences(module, &mut code, operation, relaxed),
            None => fence(module, &mut code, operation),
        }
        code.replace();
    }
}

/// PTX forbids `atom` on local memory, where C allows an atomic variable. No other thread can reach that memory, so
/// a function tests the address and uses plain accesses there.
pub(super) fn allow_on_the_stack(module: &Module<'_>, edits: &mut Edits) {
    for (_, instruction) in module.instructions() {
        let Some(update) = Update::of(instruction) else { continue };
        let Update { name, ty, .. } = update;
        let (function, result) = (format!("@atomic${name}${ty}"), update.result());
        edits.add(module, &function, update.definition(&function));
        edits.add(module, IS_LOCAL, format!("declare i1 {IS_LOCAL}(ptr)"));
        let mut code = edits.code_for(instruction);
        let call = format!("call {result} {function}({})", update.arguments.join(", "));
        between_fences(module, &mut code, instruction.operation(), call);
        code.replace();
    }
}

const IS_LOCAL: &str = "@llvm.nvvm.isspacep.local";

/// A read-modify-write through a pointer that may be to the stack.
struct Update<'a> {
    name: &'a str,
    ty: &'a str,
    arguments: Vec<&'a str>,
    /// Computes `%new` from `%old` and `%value`.
    plain: String,
}

impl<'a> Update<'a> {
    fn of(instruction: &'a Instruction<'a>) -> Option<Self> {
        let opcode @ ("atomicrmw" | "cmpxchg") = instruction.opcode() else { return None };
        let operands = instruction.operands();
        let (pointer_type, pointer) = split_type(operands[0])?;
        let start = operands[0].len() - pointer.len() - pointer_type.len();
        let ty = split_type(operands.get(1)?)?.0;
        if pointer_type.len() > 1 || pointer.first()?.kind != Kind::Local || ty.len() > 1 {
            return None;
        }
        let (name, ty) = (if opcode == "cmpxchg" { opcode } else { operands[0][start - 1].text() }, text(ty));
        let choose =
            |test: &str| format!("%is = {test} {ty} %value, %old\n  %new = select i1 %is, {ty} %value, {ty} %old");
        let plain = match name {
            _ if integer_width(ty).is_some_and(|width| width > 64) => return None,
            "add" | "sub" | "and" | "or" | "xor" | "fadd" | "fsub" => format!("%new = {name} {ty} %old, %value"),
            "nand" => format!("%both = and {ty} %old, %value\n  %new = xor {ty} %both, -1"),
            "xchg" => format!("%new = freeze {ty} %value"),
            "max" => choose("icmp sgt"),
            "min" => choose("icmp slt"),
            "umax" => choose("icmp ugt"),
            "umin" => choose("icmp ult"),
            "fmax" => choose("fcmp ogt"),
            "fmin" => choose("fcmp olt"),
            "cmpxchg" => format!("%is = icmp eq {ty} %old, %expected\n  %new = select i1 %is, {ty} %value, {ty} %old"),
            _ => return None,
        };
        let values = operands[1..].iter().filter(|operand| !operand[0].is("align")).map(|value| before_ordering(value));
        Some(Self { name, ty, arguments: [&operands[0][start..]].into_iter().chain(values).map(text).collect(), plain })
    }

    fn result(&self) -> String {
        if self.name == "cmpxchg" { format!("{{ {}, i1 }}", self.ty) } else { self.ty.to_owned() }
    }

    fn definition(&self, function: &str) -> String {
        let (Self { name, ty, plain, .. }, result) = (self, self.result());
        let (parameters, atomic, answer);
        if *name == "cmpxchg" {
            parameters = format!("ptr %at, {ty} %expected, {ty} %value");
            atomic = format!("cmpxchg {parameters} monotonic monotonic");
            answer = format!(
                "%half = insertvalue {result} poison, {ty} %old, 0\n  %both = insertvalue {result} %half, i1 %is, 1\n  ret {result} %both"
            );
        } else {
            parameters = format!("ptr %at, {ty} %value");
            atomic = format!("atomicrmw {name} {parameters} monotonic");
            answer = format!("ret {ty} %old");
        }
        format!(
            "define internal {result} {function}({parameters}) {{
  %is_local = call i1 {IS_LOCAL}(ptr %at)
  br i1 %is_local, label %local, label %common
local:
  %old = load {ty}, ptr %at
  {plain}
  store {ty} %new, ptr %at
  {answer}
common:
  %seen = {atomic}
  ret {result} %seen
}}"
        )
    }
}

fn before_ordering(operand: Tokens<'_>) -> Tokens<'_> {
    let end = ORDERINGS.iter().chain(&["syncscope"]).filter_map(|word| find(operand, word)).min();
    &operand[..end.unwrap_or(operand.len())]
}

/// The operation without its scope, and with another ordering or else as a volatile access.
fn spell(instruction: &Instruction<'_>, ordering: &str) -> String {
    let operand = |whole: Tokens<'_>| {
        let orderings = whole.iter().filter(|token| ORDERINGS.contains(&token.text())).map(|_| ordering);
        match before_ordering(whole) {
            [opcode, atomic, rest @ ..] if atomic.is("atomic") => {
                format!("{} {}{}", opcode.text(), if rest[0].is("volatile") { "" } else { "volatile " }, text(rest))
            }
            kept => [text(kept)].into_iter().chain(orderings).collect::<Vec<_>>().join(" ").trim_end().to_owned(),
        }
    };
    instruction.operands().into_iter().map(operand).collect::<Vec<_>>().join(", ")
}

/// Whether it needs a fence before it, and one after it.
fn orders(operation: Tokens<'_>) -> [bool; 2] {
    let has = |ordering| find(operation, ordering).is_some();
    let is_both = has("acq_rel") || has("seq_cst");
    [is_both || has("release"), (is_both || has("acquire")) && !operation[0].is("store")]
}

fn between_fences(module: &Module<'_>, code: &mut Code<'_>, operation: Tokens<'_>, relaxed: String) {
    let [before, after] = orders(operation);
    if before {
        fence(module, code, operation);
    }
    code.result(relaxed);
    if after {
        fence(module, code, operation);
    }
}

fn fence(module: &Module<'_>, code: &mut Code<'_>, operation: Tokens<'_>) {
    let call = match attribute(operation, "syncscope").and_then(|scope| scope.get(2)) {
        Some(scope) if scope.unquoted() == "singlethread" => r#"call void asm sideeffect "", "~{memory}"()"#.to_owned(),
        _ => code.call(module, "void", "@llvm.nvvm.membar.sys", &[]),
    };
    code.line(call);
}
