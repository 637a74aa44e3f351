//! A function's statements. A tree is several times the size of its text, and most functions of a large module never
//! run. So parsing checks all of a body's grammar, but its tree is built when it is first looked at.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use crate::ast::Statement;
use crate::parser::checked_block;

#[derive(Clone)]
pub struct Body {
    /// The module's text, and where the opening brace is.
    place: (Arc<str>, usize),
    statements: OnceLock<Vec<Statement>>,
    may_declare_globals: bool,
}

impl Body {
    pub(crate) fn checked(module: Arc<str>, start: usize, declares_globals: bool) -> Self {
        Self { place: (module, start), statements: OnceLock::new(), may_declare_globals: declares_globals }
    }

    /// Whether a `.global` or `.const` variable could be among the statements. Asking builds no tree.
    pub fn may_declare_globals(&self) -> bool {
        self.may_declare_globals
    }
}

/// An empty body.
impl Default for Body {
    fn default() -> Self {
        Self { place: (Arc::default(), 0), statements: Vec::new().into(), may_declare_globals: false }
    }
}

impl Deref for Body {
    type Target = [Statement];

    fn deref(&self) -> &[Statement] {
        self.statements.get_or_init(|| checked_block(&self.place.0, self.place.1))
    }
}

impl DerefMut for Body {
    fn deref_mut(&mut self) -> &mut [Statement] {
        self.may_declare_globals = true;
        let _build = self.len();
        self.statements.get_mut().map_or(&mut [], Vec::as_mut_slice)
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
