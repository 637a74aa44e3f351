//! What an object tells the linker beyond what PTX can say. Each mark is the name of a declaration, so that the
//! object stays valid PTX: `__ptxkit1_alias$name`.

use std::fmt;

const PREFIX: &str = "__ptxkit";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark<'a> {
    /// Every variadic function of this object has a [`Variadic`](Self::Variadic) mark.
    Marked,
    /// The last parameter of this function points at its further arguments.
    Variadic(&'a str),
    /// This variable is no variable, but another name for the address in its initializer.
    Alias(&'a str),
    /// Stands for the symbol of this name, file-local or not. The number lets one symbol have many declarations.
    Reference(&'a str, usize),
    /// The same, but null if nothing defines the name.
    WeakReference(&'a str, usize),
    /// A function that calls its first argument with the others, whatever prototype that one has.
    Dispatcher(usize),
    /// A function that takes a function's address, and returns that of its [twin](ptxkit_ptx::quirks::TWIN_SUFFIX) or null.
    TwinOf,
}

impl<'a> Mark<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (VERSION, rest) = split_version(name)? else { return None };
        let (head, subject) = rest.split_once('$')?;
        let (kind, number) = head.split_at(head.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        Some(match kind {
            "marked" => Self::Marked,
            "variadic" => Self::Variadic(subject),
            "alias" => Self::Alias(subject),
            "reference" => Self::Reference(subject, number.parse().ok()?),
            "weak" => Self::WeakReference(subject, number.parse().ok()?),
            "dispatcher" => Self::Dispatcher(number.parse().ok()?),
            "twin" => Self::TwinOf,
            _ => return None,
        })
    }

    pub(crate) fn is_from_the_future(name: &str) -> bool {
        split_version(name).is_some_and(|(version, _)| version > VERSION)
    }
}

fn split_version(name: &str) -> Option<(u32, &str)> {
    let (version, rest) = name.strip_prefix(PREFIX)?.split_once('_')?;
    Some((version.parse().ok()?, rest))
}

impl fmt::Display for Mark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{VERSION}_")?;
        match self {
            Self::Marked => write!(f, "marked$"),
            Self::Variadic(name) => write!(f, "variadic${name}"),
            Self::Alias(name) => write!(f, "alias${name}"),
            Self::Reference(name, number) => write!(f, "reference{number}${name}"),
            Self::WeakReference(name, number) => write!(f, "weak{number}${name}"),
            Self::Dispatcher(number) => write!(f, "dispatcher{number}$"),
            Self::TwinOf => write!(f, "twin$"),
        }
    }
}
