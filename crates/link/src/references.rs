//! Finds where a function or an initializer names one of its object's symbols, and writes the final name there.

use ptxkit_ptx::ast::{Initializer, Instruction, Item, Literal, Name, Operand, Statement, Variable};

use crate::object::Object;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Call,
    Address,
}

/// Stands where the name of a missing weak function stood. It prints as the number, and no name can equal it.
const NULL: &str = "0";

/// `bind` gets the index of a symbol of `object`, and answers with its final name, or `None` if it is null.
pub(crate) fn rewrite(item: &mut Item, object: &Object, bind: impl FnMut(usize, Usage) -> Option<Name>) {
    let mut rewriter = Rewriter { object, bind, hidden: Vec::new(), ranges: Vec::new() };
    match item {
        Item::Variable(variable) => rewriter.initializer(variable),
        Item::Function(function) => {
            for parameter in function.signature.results.iter().chain(&function.signature.parameters) {
                rewriter.hide(&parameter.name);
            }
            rewriter.block(function.body.as_deref_mut().unwrap_or_default());
        }
        _ => {}
    }
}

/// Visits each name in an operand.
pub(crate) fn each_name(operand: &mut Operand, visit: &mut impl FnMut(&mut Name)) {
    match operand {
        Operand::Name(name) | Operand::Not(name) | Operand::Negated(name) | Operand::Offset(name, _) => visit(name),
        Operand::Element(name, index) => std::iter::once(name).chain(&mut index.base).for_each(visit),
        Operand::Address(address) | Operand::UnifiedAddress(address) => address.base.iter_mut().for_each(visit),
        Operand::Coordinates(operands) | Operand::Vector(operands) | Operand::List(operands) => {
            operands.iter_mut().for_each(|operand| each_name(operand, visit));
        }
        Operand::Pair(pair) => [&mut pair.0, &mut pair.1].into_iter().for_each(|operand| each_name(operand, visit)),
        Operand::Literal(_) | Operand::Sink => {}
    }
}

struct Rewriter<'a, F> {
    object: &'a Object,
    bind: F,
    /// The symbols whose names a parameter, label or local variable has taken in the open scopes.
    hidden: Vec<usize>,
    /// Declarations such as `r<5>` in the open scopes.
    ranges: Vec<(Name, u32)>,
}

impl<F: FnMut(usize, Usage) -> Option<Name>> Rewriter<'_, F> {
    fn block(&mut self, statements: &mut [Statement]) {
        let outer = (self.hidden.len(), self.ranges.len());
        // A label can be used before it is defined.
        for statement in &*statements {
            if let Statement::Label(label, _)
            | Statement::CallPrototype { label, .. }
            | Statement::CallTargets { label, .. }
            | Statement::BranchTargets { label, .. } = statement
            {
                self.hide(label);
            }
        }
        for statement in statements {
            match statement {
                Statement::Instruction(instruction) => self.instruction(instruction),
                Statement::Block(inner) => self.block(inner),
                Statement::Variable(variable) => {
                    self.initializer(variable);
                    match variable.count {
                        Some(count) => self.ranges.push((variable.name.clone(), count)),
                        None => self.hide(&variable.name),
                    }
                }
                Statement::CallTargets { targets, .. } => targets.retain_mut(|target| {
                    self.name(target, Usage::Call);
                    *target != NULL
                }),
                _ => {}
            }
        }
        self.hidden.truncate(outer.0);
        self.ranges.truncate(outer.1);
    }

    fn instruction(&mut self, instruction: &mut Instruction) {
        let is_call = instruction.opcode == "call" || instruction.opcode.starts_with("call.");
        let mut calls_null = false;
        for operand in &mut instruction.operands {
            match operand {
                Operand::Name(callee) if is_call => {
                    self.name(callee, Usage::Call);
                    calls_null |= *callee == NULL;
                }
                _ => each_name(operand, &mut |name| self.name(name, Usage::Address)),
            }
        }
        if calls_null {
            instruction.opcode = "trap".into();
            instruction.operands.clear();
        }
    }

    fn initializer(&mut self, variable: &mut Variable) {
        variable.initializer.iter_mut().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &mut Initializer) {
        match value {
            Initializer::Address(address) | Initializer::AddressByte(address, _) => {
                self.name(&mut address.name, Usage::Address);
                if address.name == NULL {
                    *value = Initializer::Literal(Literal::Integer(0));
                }
            }
            Initializer::List(elements) => elements.iter_mut().for_each(|element| self.value(element)),
            Initializer::Literal(_) | Initializer::Fields(_) => {}
        }
    }

    fn name(&mut self, name: &mut Name, usage: Usage) {
        // A vector's name can have a selector, as in `origin.x`.
        let (stem, selector) = name.split_at(name.bytes().position(|byte| byte == b'.').unwrap_or(name.len()));
        let Some(symbol) = self.object.find(stem) else { return };
        let is_in = |(prefix, count): &(Name, u32)| {
            stem.strip_prefix(prefix.as_str()).and_then(|number| number.parse().ok()).is_some_and(|n: u32| n < *count)
        };
        if !self.hidden.contains(&symbol) && !self.ranges.iter().any(is_in) {
            *name = (self.bind)(symbol, usage).map_or(NULL.into(), |bound| bound + selector);
        }
    }

    fn hide(&mut self, name: &str) {
        self.hidden.extend(self.object.find(name));
    }
}
