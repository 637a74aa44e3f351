//! What unoptimised code does with the address of an object.

use rustc_hash::{FxHashMap, FxHashSet};

use super::structures;
use crate::call::Call;
use crate::lexer::{Kind, text};
use crate::module::{Global, Instruction, Module};
use crate::syntax::{Tokens, attribute, find, inside};

pub(super) struct Addresses<'a> {
    module: &'a Module<'a>,
    /// The answers of [`Self::keeps`] so far.
    kept: FxHashMap<(&'a str, usize), bool>,
}

impl<'a> Addresses<'a> {
    pub fn of(module: &'a Module<'a>) -> Self {
        Self { module, kept: FxHashMap::default() }
    }

    /// The variables that are passed by value, and for which a copy of the bytes will not do: they are destroyed, or
    /// returned in place as only such classes are, or their constructor may keep their address. In C++ each of them is a
    /// temporary that exists for the one call.
    pub fn tied_temporaries(&mut self, function: &'a Global<'a>) -> FxHashSet<&'a str> {
        let calls: Vec<_> = function.body.iter().filter_map(Call::or_invoke).collect();
        let copied = calls.iter().flat_map(|call| &call.arguments).filter(|it| find(it, "byval").is_some());
        let copied: FxHashSet<_> = copied.filter_map(|argument| Some(argument.last()?.text())).collect();
        let values = function.values();
        let mut tied = FxHashSet::default();
        for call in &calls {
            let Some(first) = call.arguments.first().filter(|first| find(first, "byval").is_none()) else { continue };
            let Some(variable) = variable_of(&values, first).filter(|name| copied.contains(name)) else { continue };
            let name = call.direct().map(|name| name.unquoted()).unwrap_or_default();
            let is_member = name.starts_with("_ZN") || name.starts_with("_ZZ");
            if find(first, "sret").is_some() || is_member && (is_destructor(&name) || self.keeps(call.name(), 0)) {
                tied.insert(variable);
            }
        }
        tied
    }

    /// Whether a function might behave otherwise with a copy of a structure than with the original. It cannot if it
    /// only reads the structure, and that has no pointer by which to reach the original.
    pub fn can_tell_a_copy(&self, function: &'a Global<'a>) -> bool {
        let uses = Uses::of(function);
        structures(function).into_iter().any(|parameter| {
            attribute(parameter, "byval").is_some_and(|by_value| self.has_pointer(inside(by_value, 1)))
                || parameter.last().is_some_and(|name| !uses.only_read(name.text()))
        })
    }

    fn has_pointer(&self, ty: Tokens<'_>) -> bool {
        ty.iter().any(|token| match self.module.definitions.get(token.text()) {
            Some(definition) if token.kind == Kind::Local => self.has_pointer(&definition[1..]),
            _ => token.is("ptr"),
        })
    }

    /// Whether a function may store the address that it gets as an argument where it outlasts the call.
    fn keeps(&mut self, name: &'a str, index: usize) -> bool {
        if let Some(&known) = self.kept.get(&(name, index)) {
            return known;
        }
        // A recursive call is taken to keep it.
        self.kept.insert((name, index), true);
        let function = self.module.global(name).filter(|function| !function.body.is_empty());
        let parameter = function.and_then(|it| Some(it.prototype()?.parameters.get(index)?.last()?.text()));
        let keeps = function.zip(parameter).is_none_or(|(function, parameter)| self.escapes(function, parameter));
        self.kept.insert((name, index), keeps);
        keeps
    }

    fn escapes(&mut self, function: &'a Global<'a>, parameter: &'a str) -> bool {
        let uses = Uses::of(function);
        let (mut waiting, mut seen) = (vec![parameter], FxHashSet::default());
        while let Some(address) = waiting.pop() {
            if !seen.insert(address) {
                continue;
            }
            for line in uses.of_value(address) {
                match (line.opcode(), Call::or_invoke(line)) {
                    (_, Some(call)) if call.intrinsic().is_some() => waiting.extend(line.result()),
                    (_, Some(call)) => {
                        let is_given = |it: Tokens<'_>| ends_in(it, address) && find(it, "byval").is_none();
                        let mut given = (0..call.arguments.len()).filter(|&index| is_given(call.arguments[index]));
                        if given.any(|index| self.keeps(call.name(), index)) {
                            return true;
                        }
                        waiting.extend(line.result().filter(|_| text(call.result) == "ptr"));
                    }
                    ("getelementptr" | "addrspacecast" | "phi" | "select", _) => waiting.extend(line.result()),
                    ("store", _) if ends_in(line.operands()[0], address) => match uses.reloads(line) {
                        Some(loads) => waiting.extend(loads),
                        None => return true,
                    },
                    ("load" | "store" | "icmp" | "ret", _) => {}
                    _ => return true,
                }
            }
        }
        false
    }
}

/// The complete or the base destructor, perhaps with an ABI tag.
fn is_destructor(name: &str) -> bool {
    name.ends_with("Ev") && ["D1E", "D2E", "D1B", "D2B"].iter().any(|part| name.contains(part))
}

/// The `alloca` that an operand points into.
fn variable_of<'a>(values: &FxHashMap<&'a str, &'a Instruction<'a>>, operand: Tokens<'a>) -> Option<&'a str> {
    let mut line = values.get(operand.last()?.text())?;
    for _ in 0..values.len() {
        if line.opcode() != "getelementptr" {
            break;
        }
        line = values.get(line.operands().get(1)?.last()?.text())?;
    }
    line.result().filter(|_| line.opcode() == "alloca")
}

fn ends_in(operand: Tokens<'_>, value: &str) -> bool {
    operand.last().is_some_and(|last| last.is(value))
}

/// The instructions of a function that name each value, the one that defines it included.
struct Uses<'a>(FxHashMap<&'a str, Vec<&'a Instruction<'a>>>);

impl<'a> Uses<'a> {
    fn of(function: &'a Global<'a>) -> Self {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for line in function.body.iter().filter(|line| !line.opcode().starts_with("#dbg")) {
            for token in line.tokens.iter().filter(|token| token.kind == Kind::Local) {
                uses.entry(token.text()).or_default().push(line);
            }
        }
        Self(uses)
    }

    fn of_value(&self, value: &str) -> impl Iterator<Item = &'a Instruction<'a>> {
        self.0.get(value).into_iter().flatten().copied().filter(move |line| line.result() != Some(value))
    }

    /// The results of the loads that may read what `store` writes, if that goes to a variable that is only loaded and
    /// stored, as `this.addr` is.
    fn reloads(&self, store: &'a Instruction<'a>) -> Option<Vec<&'a str>> {
        let variable = store.operands().get(1)?.last()?.text();
        self.0.get(variable)?.first().filter(|line| line.opcode() == "alloca")?;
        let is_plain = |line: &Instruction<'_>| match line.opcode() {
            "load" => true,
            "store" => !ends_in(line.operands()[0], variable),
            _ => Call::of(line).is_some_and(|call| call.intrinsic() == Some("lifetime")),
        };
        self.of_value(variable).all(is_plain).then(|| self.of_value(variable).filter_map(Instruction::result).collect())
    }

    fn only_read(&self, address: &'a str) -> bool {
        let (mut waiting, mut seen) = (vec![address], FxHashSet::default());
        while let Some(address) = waiting.pop() {
            for line in self.of_value(address) {
                let copies_from = |call: Call<'_>| call.intrinsic() == Some("memcpy") && call.value(0) != Some(address);
                if line.opcode() == "getelementptr" {
                    waiting.extend(line.result().filter(|&field| seen.insert(field)));
                } else if line.opcode() != "load" && !Call::of(line).is_some_and(copies_from) {
                    return false;
                }
            }
        }
        true
    }
}
