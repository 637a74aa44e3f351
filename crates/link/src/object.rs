//! One parsed module and the table of its own names.

use std::collections::hash_map::Entry;

use ptxkit_ptx::ast::{Item, Linkage, Module, Name, Variable};
use ptxkit_ptx::{Diagnostic, Names, Outline, demangle};
use rustc_hash::FxHashMap;

use crate::Error;

pub(crate) struct Object {
    pub file: String,
    pub is_from_archive: bool,
    pub module: Module,
    /// In the order of first mention.
    pub symbols: Vec<Symbol>,
    pub names_to_skim: Names,
    by_name: FxHashMap<Name, usize>,
}

pub(crate) struct Symbol {
    pub name: Name,
    pub linkage: Linkage,
    pub state: State,
    /// The function or variable that defines it, or else declares it.
    item: usize,
    /// The text of a function that is defined.
    body: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Declared,
    Defined,
    /// Another name for the function that is this symbol of the same object.
    Alias(usize),
}

impl Object {
    pub fn new(file: String, is_from_archive: bool, outline: Outline) -> Result<Self, Error> {
        let Outline { module, bodies } = outline;
        let mut object = Self {
            file,
            is_from_archive,
            module,
            symbols: Vec::new(),
            names_to_skim: Names::All,
            by_name: FxHashMap::default(),
        };
        object.list_symbols(bodies)?;
        object.bind_aliases()?;
        if !object.symbols.iter().any(|symbol| symbol.name.starts_with('%')) {
            object.names_to_skim = Names::WithoutPercent;
        }
        Ok(object)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// A function or a variable.
    pub fn item(&self, symbol: usize) -> &Item {
        &self.module.items[self.symbols[symbol].item]
    }

    pub fn item_mut(&mut self, symbol: usize) -> &mut Item {
        &mut self.module.items[self.symbols[symbol].item]
    }

    /// Moves a definition out, with a function's text. What stays is enough to compare declarations with.
    pub fn take(&mut self, symbol: usize) -> (Item, Option<String>) {
        let item = match self.item_mut(symbol) {
            Item::Variable(variable) => {
                let initializer = variable.initializer.take();
                Item::Variable(Variable { initializer, ..variable.clone() })
            }
            function => function.clone(),
        };
        (item, self.symbols[symbol].body.take())
    }

    pub fn fault_in(&self, function: &str, fault: &Diagnostic) -> Error {
        Error::invalid(&self.file, format_args!("`{}` is not valid PTX: {fault}", demangle(function)))
    }

    fn list_symbols(&mut self, bodies: Vec<String>) -> Result<(), Error> {
        let mut bodies = bodies.into_iter();
        for (index, item) in self.module.items.iter().enumerate() {
            let (name, linkage, is_defined) = match item {
                Item::Function(function) => (&function.name, function.linkage, function.body.is_some()),
                Item::Variable(variable) => (&variable.name, variable.linkage, variable.linkage != Linkage::Extern),
                _ => continue,
            };
            let state = if is_defined { State::Defined } else { State::Declared };
            let body = if is_defined && matches!(item, Item::Function(_)) { bodies.next() } else { None };
            let symbol = Symbol { name: name.clone(), linkage, state, item: index, body };
            match self.by_name.entry(name.clone()) {
                Entry::Vacant(entry) => {
                    entry.insert(self.symbols.len());
                    self.symbols.push(symbol);
                }
                Entry::Occupied(entry) if is_defined => {
                    if std::mem::replace(&mut self.symbols[*entry.get()], symbol).state == State::Defined {
                        return Err(Error::invalid(&self.file, format_args!("`{}` is defined twice", demangle(name))));
                    }
                }
                Entry::Occupied(_) => {}
            }
        }
        Ok(())
    }

    /// PTX ISA, ".alias": a declared function stands for one that the same module defines, and not weakly.
    fn bind_aliases(&mut self) -> Result<(), Error> {
        for item in &self.module.items {
            let Item::Alias { alias, aliasee, .. } = item else { continue };
            let function = |name: &str, state| {
                let is_function = |&symbol: &usize| matches!(self.item(symbol), Item::Function(f) if !f.is_kernel);
                self.find(name).filter(is_function).filter(|&symbol| self.symbols[symbol].state == state)
            };
            let target = function(aliasee, State::Defined).filter(|&to| self.symbols[to].linkage != Linkage::Weak);
            let (Some(symbol), Some(target)) = (function(alias, State::Declared), target) else {
                let (alias, aliasee) = (demangle(alias), demangle(aliasee));
                let rule = "must be a declared function, and its target one that this file defines and is not weak";
                return Err(Error::invalid(&self.file, format_args!("the alias `{alias}` of `{aliasee}` {rule}")));
            };
            self.symbols[symbol].state = State::Alias(target);
        }
        Ok(())
    }
}
