//! Why a module cannot become PTX.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::location::Location;

/// The program may be valid, but cannot be built for the device. It prints as a line for each place.
#[derive(Debug, PartialEq, Eq)]
pub struct Unsupported(pub(crate) Vec<String>);

#[derive(Default)]
pub(crate) struct Refusals(Vec<(Location, String)>);

impl Refusals {
    pub fn add(&mut self, location: Location, problem: impl Into<String>) {
        self.0.push((location, problem.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails if there are any.
    pub fn check(&self) -> Result<(), Unsupported> {
        // Optimising copies code, and some copies lose their lines.
        let with_line: FxHashSet<_> = self.0.iter().filter(|(at, _)| at.line.is_some()).map(|(_, why)| why).collect();
        let told = self.0.iter().filter(|(location, problem)| location.line.is_some() || !with_line.contains(problem));
        let mut seen = FxHashSet::default();
        let lines = told.map(|(location, problem)| format!("{location}: {problem}"));
        let lines: Vec<_> = lines.filter(|line| seen.insert(line.clone())).collect();
        if lines.is_empty() { Ok(()) } else { Err(Unsupported(lines)) }
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for Unsupported {}
