//! Keeps what the host can name and all that it leads to, and gives each symbol its final name.

use std::collections::{BTreeMap, VecDeque};

use ptxkit_ptx::ast::{Item, Linkage, Name, StateSpace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Body;
use crate::constructor::Constructor;
use crate::error::{Undefined, Use};
use crate::object::State;
use crate::references::{self, Usage};
use crate::resolve::{Program, SymbolId};
use crate::{Error, Options, SYSTEM_CALLS, agreement};

/// A function, variable or alias of the output, with every name in it final.
pub(crate) struct Kept {
    pub item: Item,
    pub body: Option<Body>,
    /// The symbols that it refers to.
    pub uses: Vec<SymbolId>,
}

pub(crate) fn run(program: &mut Program, options: &Options) -> Result<BTreeMap<SymbolId, Kept>, Error> {
    let mut search = Search::default();
    for name in &options.keep {
        match program.exported(name) {
            Some(id) => _ = search.reach(program, id),
            None => _ = search.undefined.insert(name.into(), Vec::new()),
        }
    }
    for id in roots(program) {
        search.reach(program, id);
    }
    let mut kept = BTreeMap::new();
    while let Some(id) = search.waiting.pop_front() {
        let (item, text) = program.objects[id.object].take(id.index);
        kept.insert(id, search.visit(program, id, item, text)?);
    }
    if search.undefined.is_empty() {
        return Ok(kept);
    }
    let undefined = search.undefined.into_iter().map(|(name, uses)| Undefined { name: name.into(), uses });
    Err(Error::Undefined(undefined.collect()))
}

/// What is kept though no code refers to it.
fn roots(program: &Program) -> Vec<SymbolId> {
    let is_kernel = |id| matches!(program.item(id), Item::Function(f) if f.is_kernel && f.body.is_some());
    // Such a link makes a library, and would otherwise come out empty.
    let keeps_functions = !program.symbols().any(is_kernel);
    let is_root = |&id: &SymbolId| {
        let symbol = program.symbol(id);
        let is_named = !program.objects[id.object].is_from_archive;
        let is_exported = symbol.linkage != Linkage::Internal;
        match program.item(id) {
            _ if symbol.state == State::Declared => false,
            Item::Variable(variable) if variable.space == StateSpace::Shared => false,
            Item::Variable(variable) if Constructor::of(variable).is_some() => true,
            // Compilers put a `$` in the names that they make up, as for string literals.
            Item::Variable(_) => is_named && (is_exported || !symbol.name.contains('$')),
            _ => is_kernel(id) || (keeps_functions && is_named && is_exported),
        }
    };
    program.symbols().filter(is_root).filter_map(|id| program.winner(id)).collect()
}

#[derive(Default)]
struct Search {
    names: FxHashMap<SymbolId, Name>,
    /// The names that file-local symbols have been given.
    local_names: FxHashSet<Name>,
    waiting: VecDeque<SymbolId>,
    undefined: BTreeMap<Name, Vec<Use>>,
}

impl Search {
    /// Keeps a symbol, and returns its final name.
    fn reach(&mut self, program: &Program, id: SymbolId) -> Name {
        if let Some(name) = self.names.get(&id) {
            return name.clone();
        }
        let symbol = program.symbol(id);
        let mut name = symbol.name.clone();
        if symbol.linkage == Linkage::Internal || program.is_null(id) {
            while program.exported(&name).is_some()
                || SYSTEM_CALLS.contains(&name.as_str())
                || !self.local_names.insert(name.clone())
            {
                name = set_apart(&name, id.object);
            }
        }
        self.waiting.push_back(id);
        self.names.insert(id, name.clone());
        name
    }

    fn visit(
        &mut self,
        program: &Program,
        id: SymbolId,
        mut item: Item,
        mut text: Option<String>,
    ) -> Result<Kept, Error> {
        let object = &program.objects[id.object];
        let name = self.reach(program, id);
        // The most demanding use of each symbol.
        let mut mentions = BTreeMap::new();
        let mut bind = |index, usage: Usage| {
            let mentioned = SymbolId { index, ..id };
            mentions.entry(mentioned).and_modify(|most| *most = usage.max(*most)).or_insert(usage);
            let stub = (usage == Usage::Call && program.is_null(mentioned)).then_some(mentioned);
            Some(self.reach(program, program.definition(mentioned).or(stub)?))
        };
        let mut body = None;
        if let Item::Function(function) = &mut item {
            // A call needs a function even if the program tests for null first and never makes it.
            if program.is_null(id) {
                (function.linkage, function.body) = (Linkage::Internal, Some(Vec::new()));
                text = Some("{\n\ttrap;\n}".to_owned());
            }
            let found =
                text.map(|text| references::in_function(&function.signature, text, object, &program.names, &mut bind));
            body = found.transpose().map_err(|diagnostic| object.fault_in(&function.name, &diagnostic))?;
            function.name = name;
        } else if let Item::Variable(variable) = &mut item {
            variable.initializer.iter_mut().for_each(|value| references::in_initializer(value, object, &mut bind));
            variable.name = name;
        }

        let mut uses = Vec::new();
        if let State::Alias(index) = program.symbol(id).state {
            uses.push(SymbolId { index, ..id });
            self.reach(program, uses[0]);
        }
        for (mentioned, usage) in mentions {
            let symbol = program.symbol(mentioned);
            if let Some(definition) = program.definition(mentioned) {
                agreement::check(program, mentioned, definition, usage)?;
                uses.push(definition);
            } else if program.is_null(mentioned) {
                uses.extend((usage == Usage::Call).then_some(mentioned));
            } else {
                let user = Use { symbol: program.symbol(id).name.to_string(), file: program.file(id).to_owned() };
                self.undefined.entry(symbol.name.clone()).or_default().push(user);
            }
        }
        Ok(Kept { item, body, uses })
    }
}

/// A form of `name` that belongs to one object.
pub(crate) fn set_apart(name: &str, object: usize) -> Name {
    format!("{name}$in{object}").into()
}
