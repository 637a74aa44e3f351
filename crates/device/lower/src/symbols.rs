//! What a module's names stand for.

use std::sync::OnceLock;

use ptxkit_ir::{IdVec, VariableId};
use ptxkit_ptx::ast::{self, Initializer, Item, Linkage, Name, Operand, StateSpace, Statement};
use rustc_hash::FxHashMap;

use crate::{Error, Result};

/// A module with its names indexed.
#[derive(Debug)]
pub struct Symbols {
    module: ast::Module,
    /// The item that defines each name, or else the one that declares it.
    items: FxHashMap<Name, usize>,
    /// The item of each `.file`, by its index.
    files: FxHashMap<u32, usize>,
    variables: IdVec<VariableId, ModuleVariable>,
    variable_ids: FxHashMap<Name, VariableId>,
    first_function_address: u64,
    address_taken: OnceLock<Vec<usize>>,
}

/// A `.global` or `.const` variable, which has memory for as long as the module is loaded.
#[derive(Debug)]
pub struct ModuleVariable {
    pub declaration: ast::Variable,
    pub size: u64,
    pub align: u32,
}

pub(crate) enum Symbol<'a> {
    Variable(VariableId),
    Shared(&'a ast::Variable),
    /// With the index of its item.
    Function(usize, &'a ast::Function),
}

/// Function addresses are this far apart. C++ member pointers need the low bit clear.
const FUNCTION_SPACING: u64 = 16;

impl Symbols {
    /// The module's function pointers count from `first_function_address`.
    pub fn new(mut module: ast::Module, first_function_address: u64) -> Result<Self> {
        let items = index_items(&module)?;
        let mut variables = IdVec::default();
        let (mut variable_ids, mut files) = (FxHashMap::default(), FxHashMap::default());
        for (index, item) in module.items.iter_mut().enumerate() {
            match item {
                Item::Variable(variable) if items[&variable.name] == index && needs_memory(variable) => {
                    // A table may be large, so it is moved.
                    let initializer = variable.initializer.take();
                    let declaration = ast::Variable { initializer, ..variable.clone() };
                    variable_ids.insert(variable.name.clone(), variables.push(ModuleVariable::new(declaration)?));
                }
                Item::File(file) => _ = files.entry(file.index).or_insert(index),
                Item::Function(function) if function.body.as_ref().is_some_and(ast::Body::may_declare_globals) => {
                    for statement in statements(function) {
                        match statement {
                            Statement::Variable(variable) if needs_memory(variable) => {
                                variables.push(ModuleVariable::new(ast::Variable::clone(variable))?);
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(Self {
            module,
            items,
            files,
            variables,
            variable_ids,
            first_function_address,
            address_taken: OnceLock::new(),
        })
    }

    /// The module, without the initializers that [`Self::variables`] has.
    pub fn module(&self) -> &ast::Module {
        &self.module
    }

    pub fn variables(&self) -> &IdVec<VariableId, ModuleVariable> {
        &self.variables
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variable_ids.get(name).copied()
    }

    pub fn kernel(&self, name: &str) -> Option<&ast::Function> {
        match &self.module.items[*self.items.get(name)?] {
            Item::Function(function) if function.is_kernel && function.body.is_some() => Some(function),
            _ => None,
        }
    }

    /// The path that a `.file` directive gave to this index.
    pub fn source_file(&self, index: u32) -> Option<&str> {
        match &self.module.items[*self.files.get(&index)?] {
            Item::File(file) => Some(&file.path),
            _ => None,
        }
    }

    pub(crate) fn item(&self, name: &str) -> Option<&Item> {
        self.items.get(name).map(|&index| &self.module.items[index])
    }

    pub(crate) fn resolve(&self, name: &str, span: ast::Span) -> Result<Symbol<'_>> {
        let &index = self.items.get(name).ok_or_else(|| Error::invalid(format!("`{name}` is not declared"), span))?;
        match &self.module.items[index] {
            Item::Function(function) => Ok(Symbol::Function(index, function)),
            Item::Variable(variable) if variable.space == StateSpace::Shared => Ok(Symbol::Shared(variable)),
            Item::Variable(variable) if needs_memory(variable) => Ok(Symbol::Variable(self.variable_ids[name])),
            Item::Variable(variable) if variable.linkage == Linkage::Extern => Err(undefined(name, span)),
            Item::Variable(variable) if is_opaque(variable) => Err(Error::unsupported("textures and surfaces", span)),
            _ => Err(Error::unsupported(format_args!("`{name}` in that state space outside a function"), span)),
        }
    }

    /// A variable that is declared inside a function.
    pub(crate) fn variable_declared_at(&self, span: ast::Span) -> Option<VariableId> {
        self.variables.entries().find(|(_, variable)| variable.declaration.span == span).map(|(id, _)| id)
    }

    pub(crate) fn function_address(&self, item: usize) -> u64 {
        self.first_function_address + item as u64 * FUNCTION_SPACING
    }

    /// The functions that an indirect call could reach. Any kernel may store a pointer for any other to call.
    pub(crate) fn address_taken(&self) -> impl Iterator<Item = (usize, &ast::Function)> {
        self.addressed().filter(|(_, function)| !function.is_kernel)
    }

    /// The kernels that a kernel could launch, each with its address.
    pub fn launchable_kernels(&self) -> impl Iterator<Item = (u64, &str)> {
        let kernels = self.addressed().filter(|(_, function)| function.is_kernel);
        kernels.map(|(item, kernel)| (self.function_address(item), kernel.name.as_str()))
    }

    fn addressed(&self) -> impl Iterator<Item = (usize, &ast::Function)> {
        let defined = |index: usize| match &self.module.items[index] {
            Item::Function(function) if function.body.is_some() => Some((index, function)),
            _ => None,
        };
        let find = || {
            let mut names = Vec::new();
            for initializer in self.variables.iter().filter_map(|variable| variable.declaration.initializer.as_ref()) {
                names_in(initializer, &mut names);
            }
            let functions = self.module.items.iter().filter_map(|item| match item {
                Item::Function(function) => Some(function),
                _ => None,
            });
            for statement in functions.flat_map(statements) {
                if let Statement::Instruction(instruction) = statement
                    && !instruction.opcode.starts_with("call")
                    && let [.., Operand::Name(name)] = &instruction.operands[..]
                {
                    names.push(name);
                }
            }
            let mut items: Vec<_> =
                names.into_iter().filter_map(|name| defined(*self.items.get(name)?)).map(|(index, _)| index).collect();
            items.sort_unstable();
            items.dedup();
            items
        };
        self.address_taken.get_or_init(find).iter().filter_map(move |&index| defined(index))
    }
}

impl ModuleVariable {
    fn new(declaration: ast::Variable) -> Result<Self> {
        let (size, align) = layout(&declaration)?;
        Ok(Self { declaration, size, align })
    }
}

pub(crate) fn undefined(name: &str, span: ast::Span) -> Error {
    Error::invalid(format!("`{name}` is declared, but this module does not define it"), span)
}

/// A variable's size and alignment.
pub(crate) fn layout(variable: &ast::Variable) -> Result<(u64, u32)> {
    let bad = |problem| Error::invalid(format!("`{}` {problem}", variable.name), variable.span);
    let (size, align) = variable.size().zip(variable.alignment()).ok_or_else(|| bad("is a predicate, or too large"))?;
    if align.is_power_of_two() { Ok((size, align)) } else { Err(bad("has an alignment that is not a power of two")) }
}

fn index_items(module: &ast::Module) -> Result<FxHashMap<Name, usize>> {
    let mut items = FxHashMap::default();
    let mut define = |name: &Name, index: usize, is_definition: bool, span| {
        let (item, defined) = items.entry(name.clone()).or_insert((index, false));
        if is_definition && std::mem::replace(defined, true) {
            return Err(Error::invalid(format!("`{name}` is defined twice"), span));
        }
        if is_definition {
            *item = index;
        }
        Ok(())
    };
    for (index, item) in module.items.iter().enumerate() {
        match item {
            Item::Variable(variable) => {
                define(&variable.name, index, variable.linkage != Linkage::Extern, variable.span)?
            }
            Item::Function(function) => define(&function.name, index, function.body.is_some(), function.span)?,
            _ => {}
        }
    }
    for item in &module.items {
        if let Item::Alias { alias, aliasee, span } = item {
            let target = items.get(aliasee).copied().filter(|&(_, defined)| defined);
            items.insert(alias.clone(), target.ok_or_else(|| undefined(aliasee, *span))?);
        }
    }
    Ok(items.into_iter().map(|(name, (index, _))| (name, index)).collect())
}

fn needs_memory(variable: &ast::Variable) -> bool {
    matches!(variable.space, StateSpace::Global | StateSpace::Const)
        && variable.linkage != Linkage::Extern
        && !is_opaque(variable)
}

fn is_opaque(variable: &ast::Variable) -> bool {
    matches!(variable.ty, ast::Type::Texref | ast::Type::Samplerref | ast::Type::Surfref)
}

/// Every statement of a function, at any depth.
fn statements(function: &ast::Function) -> impl Iterator<Item = &Statement> {
    let mut open = vec![function.body.as_deref().unwrap_or_default().iter()];
    std::iter::from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(Statement::Block(inner)) => open.push(inner.iter()),
                Some(statement) => return Some(statement),
                None => drop(open.pop()),
            }
        }
    })
}

fn names_in<'a>(initializer: &'a Initializer, names: &mut Vec<&'a Name>) {
    match initializer {
        Initializer::Address(address) | Initializer::AddressByte(address, _) => names.push(&address.name),
        Initializer::List(elements) => elements.iter().for_each(|element| names_in(element, names)),
        Initializer::Literal(_) | Initializer::Numbers(_) | Initializer::Fields(_) => {}
    }
}
