//! Escape analysis: what may be done with a local variable, through any pointer to it.
//!
//! The address is followed into callees and parallel regions, and through the other locals that hold it. Fields are not
//! told apart.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::CHUNK_PARAMETER;
use super::references::{References, value_in};
use super::{LIST_ARGUMENT, REGION_ARGUMENT, THREAD_PARAMETERS, is_parallel};
use crate::call::Call;
use crate::lexer::{Kind, Token};
use crate::module::{Global, Instruction, Module};

/// An address that is held through more locals than this counts as escaped.
const MOST_LOADS: u8 = 6;

/// The first and last labels of the code with which a construct copies out its reduction and lastprivate variables.
const COPIES_OUT: [(&str, &str); 2] =
    [(".omp.reduction.then", ".omp.reduction.done"), (".omp.lastprivate.then", ".omp.lastprivate.done")];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Read,
    Write,
    /// PTX has no atomic instructions for the stack.
    Atomic,
    /// The variable's own function puts the address where other threads may find it.
    Published,
    /// The address goes where it cannot be followed.
    Escaped,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// The code of the thread that has the variable.
    Own,
    /// A parallel region that captures it.
    Region,
    /// The end of a construct in that region, where one thread gives it a result.
    CopyOut,
}

pub(super) type Uses = FxHashSet<(Phase, Use)>;

pub(super) struct Analysis<'a> {
    module: &'a Module<'a>,
    functions: FxHashMap<&'a str, Values<'a>>,
    /// What a call through a pointer may call.
    address_taken: OnceCell<Vec<&'a Global<'a>>>,
}

struct Values<'a> {
    definitions: FxHashMap<&'a str, &'a Instruction<'a>>,
    /// Each with whether it is in code that copies out.
    users: FxHashMap<&'a str, Vec<(&'a Instruction<'a>, bool)>>,
    /// The function of each parallel region, by the array of what it captures.
    regions: FxHashMap<&'a str, &'a str>,
}

/// A value that gives the address after so many loads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder<'a> {
    function: &'a str,
    value: &'a str,
    loads: u8,
    phase: Phase,
}

impl<'a> Analysis<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, functions: FxHashMap::default(), address_taken: OnceCell::new() }
    }

    pub fn uses(&mut self, owner: &'a Global<'a>, variable: &'a str) -> Uses {
        let mut pending = vec![Holder { function: owner.name.text(), value: variable, loads: 0, phase: Phase::Own }];
        let (mut seen, mut uses) = (FxHashSet::default(), Uses::default());
        while let Some(holder) = pending.pop() {
            let Some(function) = self.module.global(holder.function).filter(|_| seen.insert(holder)) else { continue };
            self.functions.entry(holder.function).or_insert_with(|| Values::of(function));
            let values = &self.functions[holder.function];
            for &(user, copies_out) in values.users.get(holder.value).into_iter().flatten() {
                let phase = if copies_out && holder.phase == Phase::Region { Phase::CopyOut } else { holder.phase };
                let found = match self.follow(values, Holder { phase, ..holder }, user, &mut pending) {
                    Some(Use::Published) if holder.function != owner.name.text() => Some(Use::Escaped),
                    // What is done to a holder is not done to the variable.
                    Some(Use::Read | Use::Write) if holder.loads > 0 => None,
                    found => found,
                };
                uses.extend(found.map(|found| (phase, found)));
            }
        }
        uses
    }

    /// Says what `user` does, and adds the holders that it makes of `holder`.
    fn follow(
        &self,
        values: &Values<'a>,
        holder: Holder<'a>,
        user: &'a Instruction<'a>,
        found: &mut Vec<Holder<'a>>,
    ) -> Option<Use> {
        let is_operand = |at: usize| user.operands().get(at).and_then(|it| value_in(it)) == Some(holder.value);
        let result = |loads| user.result().map(|value| Holder { value, loads, ..holder });
        match (user.opcode(), Call::of(user)) {
            (_, Some(call)) => {
                found.extend(
                    result(holder.loads).filter(|_| may_hold_address(call.result) && !call.result[0].is("i64")),
                );
                return self.follow_call(values, holder, &call, found);
            }
            ("icmp" | "sub" | "br" | "switch" | "ret", _) => {}
            ("load", _) => {
                found.extend(
                    holder.loads.checked_sub(1).filter(|_| may_hold_address(user.operands()[0])).and_then(result),
                );
                return Some(Use::Read);
            }
            ("store", _) if is_operand(0) => {
                let destination = user.operands().get(1).and_then(|it| value_in(it));
                if let Some((region, index)) = destination.and_then(|slot| values.capture_at(slot)) {
                    let parameter = self.module.global(region).and_then(|it| parameter(it, THREAD_PARAMETERS + index));
                    let Some(value) = parameter else { return Some(Use::Escaped) };
                    found.push(Holder { function: region, value, phase: Phase::Region, ..holder });
                    return None;
                }
                return values.keep_in(destination, Holder { loads: holder.loads + 1, ..holder }, found);
            }
            ("store", _) => return Some(Use::Write),
            ("atomicrmw" | "cmpxchg", _) => return Some(if is_operand(0) { Use::Atomic } else { Use::Published }),
            // An index does not lead to the memory that it came from.
            ("getelementptr", _) if !is_operand(1) => {}
            _ => found.extend(result(holder.loads)),
        }
        None
    }

    fn follow_call(
        &self,
        values: &Values<'a>,
        holder: Holder<'a>,
        call: &Call<'a>,
        found: &mut Vec<Holder<'a>>,
    ) -> Option<Use> {
        let is_argument = |at: &usize| call.value(*at) == Some(holder.value);
        let callees = match (call.intrinsic(), call.name()) {
            (Some("memcpy" | "memmove"), _) if is_argument(&1) && holder.loads > 0 => {
                return values.keep_in(call.value(0), holder, found);
            }
            (Some("memcpy" | "memmove" | "memset"), _) => {
                return Some(if is_argument(&0) { Use::Write } else { Use::Read });
            }
            (Some("nvvm"), _) => return Some(Use::Atomic),
            (Some(_), _) => return None,
            (_, "@vprintf" | "@__llvm_omp_vprintf") => return Some(Use::Read),
            (_, "@__kmpc_copyprivate") => return Some(Use::Published),
            _ if call.is_assembly() => return Some(Use::Escaped),
            (_, "") => {
                let fits =
                    |it: &&Global<'_>| it.prototype().is_some_and(|it| it.parameters.len() == call.arguments.len());
                Vec::from_iter(self.address_taken().iter().copied().filter(fits))
            }
            (_, name) => Vec::from_iter(self.module.global(name)),
        };
        for at in (0..call.arguments.len()).filter(is_argument) {
            for callee in &callees {
                let Some(value) = parameter(callee, at) else { return Some(Use::Escaped) };
                found.push(Holder { function: callee.name.text(), value, ..holder });
            }
        }
        // The callee may be in another source.
        callees.is_empty().then_some(Use::Escaped)
    }

    fn address_taken(&self) -> &[&'a Global<'a>] {
        self.address_taken.get_or_init(|| {
            let addresses = self.module.globals.iter().flat_map(|it| References::of(self.module, it).addresses);
            let names = FxHashSet::from_iter(addresses.map(Token::text));
            Vec::from_iter(self.module.globals.iter().filter(|it| names.contains(it.name.text())))
        })
    }
}

/// The name of a parameter of a function that is defined.
fn parameter<'a>(function: &'a Global<'a>, at: usize) -> Option<&'a str> {
    Some(function.prototype().filter(|_| !function.body.is_empty())?.parameters.get(at)?.last()?.text())
}

fn may_hold_address(ty: &[Token<'_>]) -> bool {
    ty.iter().any(|token| token.is("ptr") || token.is("i64") || token.kind == Kind::Local)
}

impl<'a> Values<'a> {
    fn of(function: &'a Global<'a>) -> Self {
        // Only in a `distribute parallel for` does the serial code know which thread had the last iteration.
        let is_distributed = function.head.iter().any(|parameter| parameter.is(CHUNK_PARAMETER));
        let stretches = &COPIES_OUT[..1 + usize::from(is_distributed)];
        let (mut users, mut copies_out) = (FxHashMap::<_, Vec<_>>::default(), false);
        for instruction in function.body.iter().filter(|line| !line.opcode().starts_with('#')) {
            for (first, last) in stretches.iter().filter(|_| instruction.is_label()) {
                let label = instruction.tokens[0].text();
                copies_out = label.starts_with(first) || (copies_out && !label.starts_with(last));
            }
            for used in instruction.operation().iter().filter(|token| token.kind == Kind::Local) {
                users.entry(used.text()).or_default().push((instruction, copies_out));
            }
        }
        let calls = function.body.iter().filter_map(Call::of).filter(is_parallel);
        let regions = calls.filter_map(|call| call.value(LIST_ARGUMENT).zip(call.value(REGION_ARGUMENT))).collect();
        Self { definitions: function.values(), users, regions }
    }

    /// The region and the index, if `slot` is in an array of what a region captures.
    fn capture_at(&self, slot: &str) -> Option<(&'a str, usize)> {
        let operands = self.definitions.get(slot).filter(|it| it.opcode() == "getelementptr")?.operands();
        Some((self.regions.get(value_in(operands.get(1)?)?)?, operands.last()?.last()?.text().parse().ok()?))
    }

    /// For a write that makes the memory at `destination` a holder like `like`.
    fn keep_in(&self, destination: Option<&'a str>, like: Holder<'a>, found: &mut Vec<Holder<'a>>) -> Option<Use> {
        let Some(value) = destination.and_then(|it| self.local_of(it)) else { return Some(Use::Published) };
        found.extend((like.loads <= MOST_LOADS).then_some(Holder { value, ..like }));
        (like.loads > MOST_LOADS).then_some(Use::Escaped)
    }

    /// The variable of this function that `pointer` is within.
    fn local_of(&self, mut pointer: &'a str) -> Option<&'a str> {
        for _ in 0..self.definitions.len() {
            let definition = self.definitions.get(pointer)?;
            match definition.opcode() {
                "alloca" => return Some(pointer),
                "getelementptr" => pointer = value_in(definition.operands().get(1)?)?,
                _ => break,
            }
        }
        None
    }
}
