//! The variables by which LLVM lists a module's constructors and destructors, since PTX has no sections for that.

use ptxkit_ptx::ast::{Initializer, Variable};

/// A function that a loader runs before `main`, or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constructor<'a> {
    pub function: &'a str,
    pub priority: u32,
    pub is_destructor: bool,
}

impl<'a> Constructor<'a> {
    /// Reads `__init_array_object_<function>_<hash>_<priority> = function`, and the same with `fini`.
    pub fn of(variable: &'a Variable) -> Option<Self> {
        let is_destructor = variable.name.starts_with("__fini_array_object_");
        if !is_destructor && !variable.name.starts_with("__init_array_object_") {
            return None;
        }
        let Initializer::Address(address) = variable.initializer.as_ref()? else { return None };
        let priority = variable.name.rsplit('_').next()?.parse().ok()?;
        Some(Self { function: &address.name, priority, is_destructor })
    }
}
