//! A place in the source or in the PTX, as a report shows it.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// In bytes from 1, or 0 for the whole line.
    pub column: u32,
    /// The line, if it is in PTX, which is in no file.
    pub text: Option<String>,
}

impl Place {
    pub fn new(file: &str, line: u32, column: u32) -> Self {
        // The compiler was given `file`, and its line tables may have put the working folder before it.
        let folder = std::env::current_dir().unwrap_or_default();
        let file = std::path::Path::new(file).strip_prefix(folder).map_or(file.into(), |it| it.display().to_string());
        Self { file, line, column, text: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
