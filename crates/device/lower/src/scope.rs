//! The names that are declared inside a function.

use ptxkit_ir::{BasicBlockId, Reg, VariableId};
use ptxkit_ptx::ast;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Scopes<'a> {
    open: Vec<Scope<'a>>,
}

#[derive(Default)]
struct Scope<'a> {
    names: FxHashMap<&'a str, Binding<'a>>,
    /// Declarations like `%r<100>`, by prefix. Their registers are made on first use.
    families: FxHashMap<&'a str, &'a ast::Variable>,
}

#[derive(Clone)]
pub enum Binding<'a> {
    /// One register for each element of the declared vector, and their declared type.
    Registers(SmallVec<[Reg; 1]>, ast::Type),
    /// A `.param` variable that is no parameter of the kernel.
    Cells(Cells),
    /// One of open length, which is in the caller's frame.
    OpenParameter {
        address: Reg,
    },
    KernelParameter {
        offset: u32,
    },
    Local {
        offset: u32,
    },
    Shared(&'a ast::Variable),
    Variable(VariableId),
    Label(BasicBlockId),
    BranchTargets(&'a [ast::Name]),
    Prototype(&'a ast::Signature),
    CallTargets(&'a [ast::Name]),
}

/// The registers that hold an argument or a result, eight bytes in each.
#[derive(Clone)]
pub struct Cells {
    pub registers: SmallVec<[Reg; 2]>,
    pub align: u32,
}

impl<'a> Scopes<'a> {
    pub fn enter(&mut self) {
        self.open.push(Scope::default());
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// False if the innermost scope has the name already.
    pub fn bind(&mut self, name: &'a str, binding: Binding<'a>) -> bool {
        self.open.last_mut().is_some_and(|scope| scope.names.insert(name, binding).is_none())
    }

    pub fn bind_family(&mut self, declaration: &'a ast::Variable) -> bool {
        self.open.last_mut().is_some_and(|scope| scope.families.insert(&declaration.name, declaration).is_none())
    }

    /// The type and the number of the registers that a name stands for, if it has been used. This is faster than
    /// [`Self::find`].
    pub fn used_registers(&self, name: &str) -> Option<(ast::Type, usize)> {
        match self.open.iter().rev().find_map(|scope| scope.names.get(name))? {
            Binding::Registers(registers, ty) => Some((*ty, registers.len())),
            _ => None,
        }
    }

    /// `declare` makes the member of a family that has not been used before.
    pub fn find<E>(
        &mut self,
        name: &'a str,
        declare: impl FnOnce(&'a ast::Variable) -> Result<Binding<'a>, E>,
    ) -> Result<Option<Binding<'a>>, E> {
        for scope in self.open.iter_mut().rev() {
            if let Some(binding) = scope.names.get(name) {
                return Ok(Some(binding.clone()));
            }
            if scope.families.is_empty() {
                continue;
            }
            let first_digit = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
            let family = (first_digit..name.len()).find_map(|split| {
                let family = *scope.families.get(&name[..split])?;
                (name[split..].parse::<u32>().ok()? < family.count?).then_some(family)
            });
            if let Some(family) = family {
                let binding = declare(family)?;
                scope.names.insert(name, binding.clone());
                return Ok(Some(binding));
            }
        }
        Ok(None)
    }
}
