//! One parsed module and the table of its own names.

use std::collections::hash_map::Entry;

use ptxkit_ptx::ast::{Initializer, Item, Linkage, Module, Name, Variable};
use ptxkit_ptx::{Diagnostic, Names, Outline, demangle};
use rustc_hash::FxHashMap;

use crate::{Constructor, Error, Mark};

pub(crate) struct Object {
    pub file: String,
    pub origin: Origin,
    /// Whether it says which of its functions are variadic.
    pub is_marked: bool,
    pub module: Module,
    /// In the order of first mention.
    pub symbols: Vec<Symbol>,
    pub names_to_skim: Names,
    by_name: FxHashMap<Name, usize>,
}

/// Where an object stands among the inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub input: usize,
    /// Its place in an archive.
    pub member: Option<usize>,
}

pub(crate) struct Symbol {
    pub name: Name,
    pub linkage: Linkage,
    pub state: State,
    pub is_variadic: bool,
    /// The function or variable that defines it, or else declares it.
    item: usize,
    /// The text of a function that is defined.
    body: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Declared,
    Defined,
    /// Another name for this symbol of the same object, plus an offset.
    Alias(usize, i64),
    /// Another declaration of this file-local symbol.
    Redeclared(usize),
    /// A function whose body the linker writes. See [`Mark::Dispatcher`].
    Dispatcher,
    /// Another such function. See [`Mark::TwinOf`].
    TwinOf,
}

impl Object {
    pub fn new(file: String, origin: Origin, outline: Outline) -> Result<Self, Error> {
        let Outline { module, bodies } = outline;
        let mut object = Self {
            file,
            origin,
            is_marked: false,
            module,
            symbols: Vec::new(),
            names_to_skim: Names::All,
            by_name: FxHashMap::default(),
        };
        object.list_symbols(bodies)?;
        object.bind_aliases()?;
        object.read_marks()?;
        object.bind_exported_statics();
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
            Item::Variable(variable) if Constructor::of(variable).is_none() => {
                let initializer = variable.initializer.take();
                Item::Variable(Variable { initializer, ..variable.clone() })
            }
            small => small.clone(),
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
            let symbol = Symbol { name: name.clone(), linkage, state, is_variadic: false, item: index, body };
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
            self.symbols[symbol].state = State::Alias(target, 0);
        }
        Ok(())
    }

    /// With `-fgpu-rdc`, clang 19 renames a static variable when it meets the host's use of it, and leaves the earlier
    /// uses with an external declaration of the old name.
    fn bind_exported_statics(&mut self) {
        for index in 0..self.symbols.len() {
            if let Some((old_name, _)) = self.symbols[index].name.rsplit_once("__static__")
                && let Some(old) = self.find(old_name).filter(|&old| self.symbols[old].state == State::Declared)
            {
                self.symbols[old].state = State::Redeclared(index);
            }
        }
    }

    fn read_marks(&mut self) -> Result<(), Error> {
        for index in 0..self.symbols.len() {
            let name = self.symbols[index].name.clone();
            if Mark::is_from_the_future(&name) {
                return Err(Error::invalid(&self.file, "a newer ptxkit made this object; compile it again"));
            }
            let Some(mark) = Mark::parse(&name) else { continue };
            // So that it takes no archive member.
            self.symbols[index].linkage = Linkage::Internal;
            match mark {
                Mark::Marked => self.is_marked = true,
                Mark::Variadic(name) => self.find(name).into_iter().for_each(|at| self.symbols[at].is_variadic = true),
                Mark::Alias(name) => self.bind_marked_alias(name)?,
                Mark::Reference(name, _) => self.redeclare(index, name, Linkage::Extern),
                Mark::WeakReference(name, _) => self.redeclare(index, name, Linkage::Weak),
                Mark::Dispatcher(_) => self.symbols[index].state = State::Dispatcher,
                Mark::TwinOf => self.symbols[index].state = State::TwinOf,
            }
        }
        Ok(())
    }

    fn bind_marked_alias(&mut self, name: &str) -> Result<(), Error> {
        let find = || {
            let alias = self.find(name)?;
            let Item::Variable(variable) = self.item(alias) else { return None };
            let Initializer::Address(address) = variable.initializer.as_ref()? else { return None };
            let target = self.find(&address.name).filter(|&target| self.symbols[target].state == State::Defined)?;
            Some((alias, State::Alias(target, address.offset)))
        };
        let problem = format!("the alias `{}` must stand for something that this file defines", demangle(name));
        let (alias, state) = find().ok_or_else(|| Error::invalid(&self.file, problem))?;
        self.symbols[alias].state = state;
        Ok(())
    }

    fn redeclare(&mut self, index: usize, name: &str, linkage: Linkage) {
        let is_local = |&own: &usize| self.symbols[own].linkage == Linkage::Internal && Mark::parse(name).is_none();
        let local = self.find(name).filter(is_local);
        let symbol = &mut self.symbols[index];
        (symbol.name, symbol.linkage) = (name.into(), linkage);
        symbol.state = local.map_or(State::Declared, State::Redeclared);
    }
}

/// A form of `name` that belongs to one object.
pub(crate) fn set_apart(name: &str, object: usize) -> Name {
    format!("{name}{}{object}", ptxkit_ptx::quirks::PRIVATE_NAME_MARK).into()
}
