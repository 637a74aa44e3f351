//! Loads the objects and the archive members that they need, and picks the definition of each exported name.

use ptxkit_ptx::Bodies;
use ptxkit_ptx::ast::{Item, Linkage, Name, StateSpace, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Duplicate;
use crate::library::Library;
use crate::object::{Object, Origin, State, Symbol, set_apart};
use crate::prototype::Prototype;
use crate::{Constructor, DRIVER_PREFIX, Error, Input, Options, SYSTEM_CALLS};

/// Symbols sort in link order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SymbolId {
    pub object: usize,
    pub index: usize,
}

#[derive(Default)]
pub(crate) struct Program {
    /// The named objects in their order, then archive members as they were asked for.
    pub objects: Vec<Object>,
    /// The names of all their symbols.
    pub names: FxHashSet<Name>,
    /// The object that the linker made for the tables of a whole program.
    pub tables: Option<usize>,
    /// The definition that won, or a declaration of what the driver supplies.
    exported: FxHashMap<Name, SymbolId>,
    duplicates: Vec<Duplicate>,
}

impl Program {
    pub fn load(inputs: &[Input<'_>], options: &Options) -> Result<Self, Error> {
        let mut program = Self::default();
        let mut library = Library::default();
        for (position, input) in inputs.iter().enumerate() {
            match input.is_archive() {
                true => library.add(input, position)?,
                false => program.add(input, Origin { input: position, member: None })?,
            }
        }
        for name in &options.keep {
            program.fetch(name, &mut library)?;
        }
        let mut next = 0;
        while let Some(object) = program.objects.get(next) {
            let wanted = object.symbols.iter().filter(|symbol| searches_archives(symbol, options));
            for name in wanted.map(|symbol| symbol.name.clone()).collect::<Vec<_>>() {
                program.fetch(&name, &mut library)?;
            }
            next += 1;
        }
        Ok(program)
    }

    /// Ends the loading: refuses names that are defined twice, and leaves to the driver what it supplies.
    pub fn resolve(mut self) -> Result<Self, Error> {
        if !self.duplicates.is_empty() {
            return Err(Error::Duplicate(self.duplicates));
        }
        self.leave_to_driver();
        Ok(self)
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> + use<> {
        let counts: Vec<_> = self.objects.iter().map(|object| object.symbols.len()).collect();
        counts
            .into_iter()
            .enumerate()
            .flat_map(|(object, count)| (0..count).map(move |index| SymbolId { object, index }))
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.objects[id.object].symbols[id.index]
    }

    pub fn item(&self, id: SymbolId) -> &Item {
        self.objects[id.object].item(id.index)
    }

    pub fn file(&self, id: SymbolId) -> &str {
        &self.objects[id.object].file
    }

    pub fn exported(&self, name: &str) -> Option<SymbolId> {
        self.exported.get(name).copied()
    }

    /// The symbol that holds this one's name in the whole program. It may be an alias.
    pub fn winner(&self, id: SymbolId) -> Option<SymbolId> {
        let symbol = self.symbol(id);
        match (symbol.state, symbol.linkage) {
            (State::Redeclared(index), _) => self.winner(SymbolId { index, ..id }),
            (state, Linkage::Internal) => (state != State::Declared).then_some(id),
            _ => self.exported(&symbol.name),
        }
    }

    /// What a use of this symbol refers to, and how far into that.
    pub fn definition(&self, id: SymbolId) -> Option<(SymbolId, i64)> {
        let winner = self.winner(id)?;
        match self.symbol(winner).state {
            State::Alias(index, offset) => Some((SymbolId { index, ..winner }, offset)),
            _ => Some((winner, 0)),
        }
    }

    /// The prototype of a device function, or `None` for a kernel or a variable.
    pub fn prototype(&self, id: SymbolId) -> Option<Prototype<'_>> {
        let is_variadic = self.objects[id.object].is_marked.then_some(self.symbol(id).is_variadic);
        match self.item(id) {
            Item::Function(f) if !f.is_kernel => Some(Prototype { signature: &f.signature, is_variadic }),
            _ => None,
        }
    }

    /// Whether this is a weak declaration that nothing defines.
    pub fn is_null(&self, id: SymbolId) -> bool {
        self.symbol(id).linkage == Linkage::Weak && self.winner(id).is_none()
    }

    fn fetch(&mut self, name: &str, library: &mut Library<'_>) -> Result<(), Error> {
        if !self.exported.contains_key(name)
            && let Some((member, origin)) = library.take(name)
        {
            self.add(&Input { name: &member.name(), bytes: member.bytes }, origin)?;
        }
        Ok(())
    }

    pub fn add(&mut self, input: &Input<'_>, origin: Origin) -> Result<(), Error> {
        // Checking a library at every link would take most of its time.
        let bodies = if origin.member.is_some() { Bodies::Trusted } else { Bodies::Checked };
        for outline in input.outlines(bodies)? {
            let object = self.objects.len();
            self.objects.push(Object::new(input.name.to_owned(), origin, outline)?);
            for index in 0..self.objects[object].symbols.len() {
                self.export(SymbolId { object, index });
            }
        }
        Ok(())
    }

    fn export(&mut self, id: SymbolId) {
        self.set_constructor_apart(id);
        let symbol = &self.objects[id.object].symbols[id.index];
        self.names.insert(symbol.name.clone());
        if matches!(symbol.state, State::Declared | State::Redeclared(_)) || symbol.linkage == Linkage::Internal {
            return;
        }
        let (name, linkage) = (symbol.name.clone(), symbol.linkage);
        let rival = *self.exported.entry(name.clone()).or_insert(id);
        let wins = match (self.symbol(rival).linkage, linkage) {
            _ if rival == id => return,
            (_, Linkage::Weak) => false,
            (Linkage::Weak, _) => true,
            (Linkage::Common, Linkage::Common) => self.size(id) > self.size(rival),
            (_, Linkage::Common) => false,
            (Linkage::Common, _) => true,
            _ => {
                let files = [rival, id].map(|id| self.file(id).to_owned());
                return self.duplicates.push(Duplicate { name: name.into(), files });
            }
        };
        let (winner, loser) = if wins { (id, rival) } else { (rival, id) };
        self.exported.insert(name, winner);
        self.align_for(winner, loser);
    }

    /// Two files of one name can list constructors of one name. The priority must stay last.
    fn set_constructor_apart(&mut self, id: SymbolId) {
        if matches!(self.item(id), Item::Variable(variable) if Constructor::of(variable).is_some()) {
            let name = &mut self.objects[id.object].symbols[id.index].name;
            while let Some((stem, priority)) = name.rsplit_once('_').filter(|_| self.exported.contains_key(name)) {
                *name = format!("{}_{priority}", set_apart(stem, id.object)).into();
            }
        }
    }

    /// What nothing defines and the driver supplies is represented by its first declaration.
    fn leave_to_driver(&mut self) {
        for id in self.symbols() {
            let symbol = self.symbol(id);
            let is_supplied = match self.item(id) {
                Item::Variable(variable) => is_dynamic_shared(variable),
                _ => symbol.linkage == Linkage::Extern && system_call(&symbol.name).is_some(),
            };
            if is_supplied && symbol.state == State::Declared {
                let winner = *self.exported.entry(symbol.name.clone()).or_insert(id);
                self.align_for(winner, id);
            }
        }
        // The two names of a system call share one declaration.
        for name in SYSTEM_CALLS {
            if let Some(declaration) = self.exported(&format!("{DRIVER_PREFIX}{name}"))
                && self.exported(name).is_some_and(|plain| self.symbol(plain).state == State::Declared)
            {
                self.exported.insert(name.into(), declaration);
            }
        }
    }

    /// The loser's code was compiled for the loser's alignment.
    fn align_for(&mut self, winner: SymbolId, loser: SymbolId) {
        let Item::Variable(other) = self.item(loser) else { return };
        let needed = other.alignment();
        if let Item::Variable(variable) = self.objects[winner.object].item_mut(winner.index)
            && variable.alignment() < needed
        {
            variable.align = needed;
        }
    }

    fn size(&self, id: SymbolId) -> Option<u64> {
        match self.item(id) {
            Item::Variable(variable) => variable.size(),
            _ => None,
        }
    }
}

/// The driver's name for the function, if it is one that the driver supplies.
pub(crate) fn system_call(name: &str) -> Option<&str> {
    Some(name.strip_prefix(DRIVER_PREFIX).unwrap_or(name)).filter(|name| SYSTEM_CALLS.contains(name))
}

/// As with ELF, a weak reference takes no member. Nor does `vprintf`, outside a whole program: newlib has a function
/// of that name, yet all its output ends in a call that is meant for the driver's.
fn searches_archives(symbol: &Symbol, options: &Options) -> bool {
    symbol.state == State::Declared
        && matches!(symbol.linkage, Linkage::Extern | Linkage::Visible)
        && (options.whole_program || symbol.name != "vprintf")
        && !symbol.name.starts_with(DRIVER_PREFIX)
}

/// An external shared array of no length is the memory that a launch asks for.
fn is_dynamic_shared(variable: &Variable) -> bool {
    variable.space == StateSpace::Shared && variable.dimensions.first() == Some(&None)
}
