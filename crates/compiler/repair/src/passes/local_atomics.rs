//! PTX forbids `atom` on local memory, where C allows an atomic variable. No other thread can reach that memory, so
//! a function tests the address and uses plain accesses there.

use super::atomics::{before_ordering, between_fences};
use crate::edits::Edits;
use crate::lexer::{Kind, text};
use crate::module::{Instruction, Module};
use crate::syntax::{integer_width, split_type};

const IS_LOCAL: &str = "@llvm.nvvm.isspacep.local";

pub(crate) fn run(module: &Module<'_>, edits: &mut Edits) {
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
                "%half = insertvalue {result} poison, {ty} %old, 0
  %both = insertvalue {result} %half, i1 %is, 1
  ret {result} %both"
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
