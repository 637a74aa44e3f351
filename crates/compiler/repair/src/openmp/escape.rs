//! Escape analysis: whether the address of a local variable can reach another thread, or an atomic instruction, which
//! PTX does not allow on the stack.
//!
//! The address is followed into callees, and through the other locals that hold it. Fields are not told apart.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::call::Call;
use crate::lexer::{Kind, Token};
use crate::module::{Global, Instruction, Module};

/// An address that is held through more locals than this counts as escaped.
const MOST_LOADS: u8 = 6;

pub(super) struct Escapes<'a> {
    module: &'a Module<'a>,
    functions: FxHashMap<&'a str, Values<'a>>,
}

struct Values<'a> {
    definitions: FxHashMap<&'a str, &'a Instruction<'a>>,
    users: FxHashMap<&'a str, Vec<&'a Instruction<'a>>>,
}

/// A value that gives the address after so many loads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder<'a> {
    function: &'a str,
    value: &'a str,
    loads: u8,
}

struct Escaped;

impl<'a> Escapes<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, functions: FxHashMap::default() }
    }

    pub fn escapes(&mut self, function: &'a Global<'a>, variable: &'a str) -> bool {
        let mut pending = vec![Holder { function: function.name.text(), value: variable, loads: 0 }];
        let mut seen = FxHashSet::default();
        while let Some(holder) = pending.pop() {
            let Some(function) = self.module.global(holder.function).filter(|_| seen.insert(holder)) else { continue };
            let values = self.functions.entry(holder.function).or_insert_with(|| Values::of(function));
            for user in values.users.get(holder.value).into_iter().flatten() {
                if holder.loads > MOST_LOADS || follow(self.module, values, holder, user, &mut pending).is_err() {
                    return true;
                }
            }
        }
        false
    }
}

/// Adds the holders that `user` makes of `holder`.
fn follow<'a>(
    module: &'a Module<'a>,
    values: &Values<'a>,
    holder: Holder<'a>,
    user: &'a Instruction<'a>,
    found: &mut Vec<Holder<'a>>,
) -> Result<(), Escaped> {
    let operand = |at: usize| user.operands().get(at).and_then(|operand| pointer_in(operand));
    let result = |loads| user.result().map(|value| Holder { value, loads, ..holder });
    let local_at = |pointer, loads| Ok(Holder { value: values.local_of(pointer).ok_or(Escaped)?, loads, ..holder });
    match (user.opcode(), Call::of(user)) {
        ("icmp" | "sub" | "br" | "switch", _) => {}
        ("load", _) => {
            let may_be_address =
                user.operands()[0].iter().any(|it| it.is("ptr") || it.is("i64") || it.kind == Kind::Local);
            found.extend(holder.loads.checked_sub(1).filter(|_| may_be_address).and_then(result));
        }
        ("store", _) if operand(0) == Some(holder.value) => found.push(local_at(operand(1), holder.loads + 1)?),
        ("store", _) => {}
        // What is done to an index does not touch the memory that it is added to.
        ("getelementptr", _) if operand(1) != Some(holder.value) => {}
        ("ret" | "atomicrmw" | "cmpxchg", _) => return Err(Escaped),
        (_, Some(call)) => match call.intrinsic() {
            Some("memcpy" | "memmove") if holder.loads > 0 && call.value(1) == Some(holder.value) => {
                found.push(local_at(call.value(0), holder.loads)?);
            }
            Some("nvvm") => return Err(Escaped),
            Some(_) => found.extend(result(holder.loads)),
            None if call.name() == "@vprintf" => {}
            None => {
                let callee = module.global(call.name()).filter(|callee| !callee.body.is_empty()).ok_or(Escaped)?;
                let parameters = callee.prototype().ok_or(Escaped)?.parameters;
                for at in (0..call.arguments.len()).filter(|&at| call.value(at) == Some(holder.value)) {
                    let value = parameters.get(at).and_then(|parameter| parameter.last()).ok_or(Escaped)?.text();
                    found.push(Holder { function: callee.name.text(), value, ..holder });
                }
            }
        },
        _ => found.extend(result(holder.loads)),
    }
    Ok(())
}

/// The value of an operand, which an atomic access follows with its order.
fn pointer_in<'a>(operand: &[Token<'a>]) -> Option<&'a str> {
    operand.iter().rfind(|token| token.kind == Kind::Local).map(|token| token.text())
}

impl<'a> Values<'a> {
    fn of(function: &'a Global<'a>) -> Self {
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for instruction in function.body.iter().filter(|line| !line.opcode().starts_with('#')) {
            for used in instruction.operation().iter().filter(|token| token.kind == Kind::Local) {
                users.entry(used.text()).or_default().push(instruction);
            }
        }
        Self { definitions: function.values(), users }
    }

    /// The variable of this function that `pointer` is within.
    fn local_of(&self, pointer: Option<&'a str>) -> Option<&'a str> {
        let definition = self.definitions.get(pointer?)?;
        match definition.opcode() {
            "alloca" => pointer,
            "getelementptr" => self.local_of(pointer_in(definition.operands().get(1)?)),
            _ => None,
        }
    }
}
