use std::fmt;
use std::str::FromStr;

/// A version of the PTX instruction set, as in `.version 8.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IsaVersion {
    pub major: u8,
    pub minor: u8,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a PTX ISA version; one looks like 8.5")]
pub struct BadIsaVersion(String);

impl IsaVersion {
    /// The newest version whose grammar ptxkit reads.
    pub const NEWEST: Self = Self::new(9, 1);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for IsaVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for IsaVersion {
    type Err = BadIsaVersion;

    fn from_str(text: &str) -> Result<Self, BadIsaVersion> {
        text.split_once('.')
            .and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| BadIsaVersion(text.to_owned()))
    }
}
