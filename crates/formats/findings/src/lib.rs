//! How a run asks for checking, and where its findings go. The `ptxkit` command tells the CPU device through the
//! environment.
#![forbid(unsafe_code)]

mod suppressions;

use std::path::PathBuf;
use std::str::FromStr;

pub use crate::suppressions::Suppressions;

/// The exit status of a run in which the checker has found an error.
pub const FOUND: u8 = 66;

pub const KINDS_VARIABLE: &str = "PTXKIT_CHECK";
pub const SEED_VARIABLE: &str = "PTXKIT_CHECK_SEED";
pub const JSON_VARIABLE: &str = "PTXKIT_CHECK_JSON";
pub const SUPPRESSIONS_VARIABLE: &str = "PTXKIT_CHECK_SUPPRESSIONS";
/// Where each process leaves a file of its findings, for the `ptxkit` that started it.
pub const FOLDER_VARIABLE: &str = "PTXKIT_CHECK_FOLDER";
/// The version of the findings' JSON.
pub const FORMAT_VERSION: u32 = 1;

/// The kinds of finding, as reports name them.
#[rustfmt::skip]
const KIND_NAMES: [&str; 11] = [
    "out-of-bounds", "use-after-free", "misaligned", "uninitialized", "race", "barrier", "deadlock", "trap", "launch",
    "host-access", "leak",
];

#[derive(Clone, Debug)]
pub struct Settings {
    pub kinds: Kinds,
    pub seed: Option<u64>,
    pub json: Option<PathBuf>,
    pub folder: Option<PathBuf>,
    pub suppressions: Suppressions,
}

/// The checks that can be left out. After any other finding, the program's results would be wrong without a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds {
    pub races: bool,
    pub uninitialized: bool,
    pub barriers: bool,
    pub leaks: bool,
}

/// Whether the environment asks for checking, rightly spelt or not.
pub fn is_wanted() -> bool {
    variable(KINDS_VARIABLE).is_some_and(|kinds| kinds != "0")
}

impl Settings {
    /// `None` if nothing is to be checked.
    pub fn from_environment() -> Result<Option<Self>, String> {
        let Some(kinds) = variable(KINDS_VARIABLE).filter(|_| is_wanted()) else { return Ok(None) };
        let seed = variable(SEED_VARIABLE).map(|seed| seed.parse()).transpose();
        let path = |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let suppressions = path(SUPPRESSIONS_VARIABLE).map(|file| Suppressions::read(&file)).transpose()?;
        Ok(Some(Self {
            kinds: kinds.parse().map_err(|reason| format!("bad {KINDS_VARIABLE}: {reason}"))?,
            seed: seed.map_err(|reason| format!("bad {SEED_VARIABLE}: {reason}"))?,
            json: path(JSON_VARIABLE),
            folder: path(FOLDER_VARIABLE),
            suppressions: suppressions.unwrap_or_default(),
        }))
    }
}

impl FromStr for Kinds {
    type Err = String;

    /// `1` is the usual checks, and so is a list that asks only for leaks as well.
    fn from_str(list: &str) -> Result<Self, String> {
        let (mut kinds, mut is_usual) = (Self::default(), true);
        for name in list.split(',').map(str::trim) {
            match name {
                "1" | "all" => (kinds.races, kinds.uninitialized, kinds.barriers) = (true, true, true),
                "race" | "races" => kinds.races = true,
                "uninitialized" => kinds.uninitialized = true,
                "barrier" | "barriers" => kinds.barriers = true,
                "leak" | "leaks" => kinds.leaks = true,
                _ if KIND_NAMES.contains(&name) => {}
                _ => return Err(format!("`{name}` is no check; there are {} and all", KIND_NAMES.join(", "))),
            }
            kinds.leaks |= name == "all";
            is_usual &= name.starts_with("leak");
        }
        Ok(if is_usual { Self { races: true, uninitialized: true, barriers: true, leaks: true } } else { kinds })
    }
}

fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().into_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_narrows_the_checks_and_leaks_add_to_them() {
        let usual = Kinds { races: true, uninitialized: true, barriers: true, leaks: false };
        assert_eq!("1".parse(), Ok(usual));
        assert_eq!("leaks".parse(), Ok(Kinds { leaks: true, ..usual }));
        assert_eq!("all".parse(), Ok(Kinds { leaks: true, ..usual }));
        assert_eq!("races, leak".parse(), Ok(Kinds { races: true, leaks: true, ..Kinds::default() }));
        assert_eq!("out-of-bounds".parse(), Ok(Kinds::default()));
        assert!("rice".parse::<Kinds>().unwrap_err().starts_with("`rice` is no check"));
    }
}
