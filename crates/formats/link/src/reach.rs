//! Keeps what the host can name and all that it leads to, and gives each symbol its final name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ptxkit_ptx::ast::{Item, Linkage, Name, StateSpace};
use ptxkit_ptx::demangle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Body;
use crate::constructor::Constructor;
use crate::error::{Undefined, Use};
use crate::kept::Kept;
use crate::object::{State, set_apart};
use crate::prototype::Prototype;
use crate::references::{self, Usage};
use crate::resolve::{Program, SymbolId, system_call};
use crate::{DRIVER_PREFIX, Error, Options, SYSTEM_CALLS, adapter, agreement, tables, twins};

pub(crate) fn run(program: &mut Program, options: &Options) -> Result<BTreeMap<SymbolId, Kept>, Error> {
    let mut search = Search { adapts_calls: options.whole_program, ..Search::default() };
    for name in &options.keep {
        match program.exported(name).and_then(|id| emitted_for(program, id)) {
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
        let found = match search.write_adapter(program, id) {
            Some(adapter) => adapter,
            None => search.visit(program, id, item, text)?,
        };
        kept.insert(id, found);
        if search.waiting.is_empty() {
            search.reach_twins(program);
        }
    }
    if search.undefined.is_empty() {
        search.write_dispatchers(program, &mut kept);
        search.write_twin_look_ups(program, &mut kept);
        program.tables.into_iter().for_each(|object| tables::fill(program, object, &mut kept));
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
        let is_named = program.objects[id.object].origin.member.is_none();
        let is_exported = symbol.linkage != Linkage::Internal;
        match program.item(id) {
            _ if !matches!(symbol.state, State::Defined | State::Alias(..)) => false,
            Item::Variable(variable) if variable.space == StateSpace::Shared => false,
            Item::Variable(variable) if Constructor::of(variable).is_some() => true,
            Item::Variable(_) => is_named && (is_exported || !is_made_up(&symbol.name)),
            _ => is_kernel(id) || (keeps_functions && is_named && is_exported),
        }
    };
    program.symbols().filter(is_root).filter_map(|id| emitted_for(program, id)).collect()
}

/// As compilers name string literals. GCC's `name$0` is a variable of the program, which the host may ask for.
fn is_made_up(name: &str) -> bool {
    name.starts_with("$LC") || name.starts_with("$str") || name.contains("_$_")
}

/// An alias that PTX has no directive for leaves only its target in the output.
fn emitted_for(program: &Program, id: SymbolId) -> Option<SymbolId> {
    match program.item(program.winner(id)?) {
        Item::Variable(_) => Some(program.definition(id)?.0),
        _ => program.winner(id),
    }
}

#[derive(Default)]
struct Search {
    adapts_calls: bool,
    /// The functions that a call through a pointer could reach with the wrong prototype.
    address_taken: BTreeSet<SymbolId>,
    /// The twins of all functions whose addresses are taken, by their function.
    twins: BTreeMap<SymbolId, SymbolId>,
    /// Whether any code that is kept looks for those.
    looks_up_twins: bool,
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
        if self.adapted(program, id).is_some() {
            name = format!("adapter${name}").into();
        } else if symbol.state == State::Dispatcher {
            name = "call$through$pointer".into();
        } else if symbol.state == State::TwinOf {
            name = "twin$of".into();
            self.looks_up_twins = true;
        }
        if is_private(program, id) {
            while program.exported(&name).is_some()
                || SYSTEM_CALLS.contains(&name.as_str())
                || !self.local_names.insert(name.clone())
            {
                name = set_apart(&name, id.object);
            }
        } else if let Some(system_call) = system_call(&name) {
            name = system_call.into();
        }
        self.waiting.push_back(id);
        self.names.insert(id, name.clone());
        name
    }

    /// The function that calls of this declaration must reach through an adapter.
    fn adapted(&self, program: &Program, id: SymbolId) -> Option<SymbolId> {
        let (definition, _) = program.definition(id)?;
        let (caller, callee) = (program.prototype(id)?, program.prototype(definition)?);
        let is_allowed = self.adapts_calls || program.objects[id.object].is_marked;
        let is_declaration = matches!(program.symbol(id).state, State::Declared | State::Redeclared(_));
        (is_allowed && is_declaration && !caller.fits(callee) && caller.adapts_to(callee)).then_some(definition)
    }

    fn write_adapter(&mut self, program: &Program, id: SymbolId) -> Option<Kept> {
        let definition = self.adapted(program, id)?;
        let mut item = program.item(id).clone();
        let Item::Function(function) = &mut item else { return None };
        (function.linkage, function.body) = (Linkage::Internal, Some(Default::default()));
        (function.name, function.signature) = (self.reach(program, id), adapter::signature(&function.signature));
        let caller = Prototype { signature: &function.signature, ..program.prototype(id)? };
        let text = adapter::adapter(caller, program.prototype(definition)?, &self.reach(program, definition));
        Some(Kept { item, body: Some(Body { text, ..Body::default() }), uses: vec![definition] })
    }

    /// These wait until it is known whose addresses are taken.
    fn write_dispatchers(&self, program: &Program, kept: &mut BTreeMap<SymbolId, Kept>) {
        let target = |&id: &SymbolId| Some((self.names.get(&id)?.clone(), program.prototype(id)?));
        let targets: Vec<_> = self.address_taken.iter().filter_map(target).collect();
        for (&id, kept) in kept.iter_mut().filter(|(id, _)| program.symbol(**id).state == State::Dispatcher) {
            let (Item::Function(function), Some(declared)) = (&mut kept.item, program.prototype(id)) else { continue };
            (function.body, function.signature) = (Some(Default::default()), adapter::signature(&function.signature));
            let text = adapter::dispatcher(Prototype { signature: &function.signature, ..declared }, &targets);
            kept.body = Some(Body { text, ..Body::default() });
            kept.uses = self.address_taken.iter().copied().collect();
        }
    }

    fn reach_twins(&mut self, program: &Program) {
        if self.looks_up_twins {
            for twin in Vec::from_iter(self.twins.values().copied()) {
                self.reach(program, twin);
            }
        }
    }

    fn write_twin_look_ups(&self, program: &Program, kept: &mut BTreeMap<SymbolId, Kept>) {
        for (_, kept) in kept.iter_mut().filter(|(id, _)| program.symbol(**id).state == State::TwinOf) {
            let Item::Function(function) = &mut kept.item else { continue };
            (function.body, function.signature) = (Some(Default::default()), adapter::signature(&function.signature));
            let names = self.twins.iter().filter_map(|(id, twin)| self.names.get(id).zip(self.names.get(twin)));
            kept.body = Some(Body { text: twins::look_up(&function.signature, names), ..Body::default() });
            kept.uses = self.twins.iter().flat_map(|(&id, &twin)| [id, twin]).collect();
        }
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
        let mut mentions = BTreeSet::new();
        let mut bind = |index, usage: Usage| {
            let mentioned = SymbolId { index, ..id };
            mentions.insert((mentioned, usage));
            let (target, offset) = self.target(program, mentioned, usage)?;
            Some((self.reach(program, target), offset))
        };
        let linkage = |declared| if is_private(program, id) { Linkage::Internal } else { declared };
        let mut body = None;
        if let Item::Function(function) = &mut item {
            // A call needs a function even if the program tests for null first and never makes it.
            if program.is_null(id) {
                function.body = Some(Default::default());
                text = Some("{\n\ttrap;\n}".to_owned());
            }
            let found =
                text.map(|text| references::in_function(&function.signature, text, object, &program.names, &mut bind));
            body = found.transpose().map_err(|diagnostic| object.fault_in(&function.name, &diagnostic))?;
            function.name = name;
            function.linkage = linkage(function.linkage);
        } else if let Item::Variable(variable) = &mut item {
            let bound = variable
                .initializer
                .iter_mut()
                .try_for_each(|value| references::in_initializer(value, object, &mut bind));
            bound.map_err(|unknown| {
                let (variable, unknown) = (demangle(&variable.name), demangle(&unknown));
                Error::invalid(
                    &object.file,
                    format_args!("the initializer of `{variable}` names `{unknown}`, which is not declared"),
                )
            })?;
            variable.name = name;
            variable.linkage = linkage(variable.linkage);
        }

        let mut uses = Vec::new();
        if let State::Alias(index, _) = program.symbol(id).state {
            uses.push(SymbolId { index, ..id });
            self.reach(program, uses[0]);
        }
        for (mentioned, usage) in mentions {
            if let Some((target, _)) = self.target(program, mentioned, usage) {
                agreement::check(program, mentioned, target, usage)?;
                uses.push(target);
                if usage == Usage::Address {
                    self.twins.extend(twins::of(program, target).map(|twin| (target, twin)));
                }
                // What only a vtable names is only called rightly.
                if usage == Usage::Address && !program.symbol(id).name.starts_with("_ZTV") {
                    self.address_taken.extend(program.prototype(target).map(|_| target));
                }
            } else if !program.is_null(mentioned) {
                let user = Use { symbol: program.symbol(id).name.to_string(), file: program.file(id).to_owned() };
                let users = self.undefined.entry(program.symbol(mentioned).name.clone()).or_default();
                if users.last() != Some(&user) {
                    users.push(user);
                }
            }
        }
        Ok(Kept { item, body, uses })
    }

    /// What a mention becomes. The stub or adapter that a call may need takes the place of the caller's declaration.
    fn target(&self, program: &Program, mentioned: SymbolId, usage: Usage) -> Option<(SymbolId, i64)> {
        match usage == Usage::Call && (program.is_null(mentioned) || self.adapted(program, mentioned).is_some()) {
            true => Some((mentioned, 0)),
            false => program.definition(mentioned),
        }
    }
}

/// Whether a kept symbol is file-local in the output. Stubs and adapters are; so is a weak definition that lost but
/// has an alias, and a function that must leave its name to the driver's.
fn is_private(program: &Program, id: SymbolId) -> bool {
    let symbol = program.symbol(id);
    let is_displaced = symbol.state != State::Declared
        && SYSTEM_CALLS.contains(&symbol.name.as_str())
        && program.exported(&format!("{DRIVER_PREFIX}{}", symbol.name)).is_some();
    symbol.linkage == Linkage::Internal || program.winner(id) != Some(id) || is_displaced
}
