use std::fmt;

use ptxkit_ptx::demangle;

/// Why a link failed. It prints as the whole message, with names demangled.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("there is no PTX object to link; an archive supplies only what an object asks for")]
    NoObjects,
    /// An input is damaged, or is neither PTX nor an archive of PTX.
    #[error("{file}: {problem}")]
    Invalid { file: String, problem: String },
    /// Two inputs are valid, but one module cannot hold both.
    #[error("{0}")]
    Incompatible(String),
    #[error("{}", Lines(.0))]
    Duplicate(Vec<Duplicate>),
    #[error("{}", Lines(.0))]
    Undefined(Vec<Undefined>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub name: String,
    pub files: [String; 2],
}

#[derive(Debug, PartialEq, Eq)]
pub struct Undefined {
    pub name: String,
    /// Empty if only [`Options::keep`](crate::Options::keep) asked for it.
    pub uses: Vec<Use>,
}

/// A function or variable that refers to a symbol.
#[derive(Debug, PartialEq, Eq)]
pub struct Use {
    pub symbol: String,
    pub file: String,
}

impl Error {
    pub(crate) fn invalid(file: &str, problem: impl fmt::Display) -> Self {
        Self::Invalid { file: file.to_owned(), problem: problem.to_string() }
    }
}

impl fmt::Display for Duplicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = &self.files;
        write!(f, "duplicate symbol `{}`\n  defined in {first}\n  defined in {second}", demangle(&self.name))
    }
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_USES: usize = 8;
        write!(f, "undefined symbol `{}`", demangle(&self.name))?;
        for Use { symbol, file } in self.uses.iter().take(MOST_USES) {
            write!(f, "\n  used by `{}` in {file}", demangle(symbol))?;
        }
        match self.uses.len().saturating_sub(MOST_USES) {
            0 => Ok(()),
            more => write!(f, "\n  and by {more} more"),
        }
    }
}

struct Lines<'a, T>(&'a [T]);

impl<T: fmt::Display> fmt::Display for Lines<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        self.0.iter().try_for_each(|line| write!(f, "{}{line}", std::mem::replace(&mut separator, "\n")))
    }
}
