use std::fmt;
use std::str::FromStr;

use crate::IsaVersion;

/// A GPU architecture, as in `sm_80` or `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arch {
    number: u16,
    variant: Variant,
}

/// Which boards can run code for an architecture. PTX ISA, ".target".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variant {
    /// That architecture and every later one.
    Portable,
    /// The `f` suffix: later boards of the same major version.
    Family,
    /// The `a` suffix: that architecture alone.
    Specific,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a known GPU architecture; one looks like sm_80")]
pub struct UnknownArch(String);

/// Each architecture with the first ISA version that has it.
#[rustfmt::skip]
const ARCHITECTURES: &[(u16, (u8, u8))] = &[
    (20, (2, 0)), (21, (2, 0)),
    (30, (3, 0)), (32, (4, 0)), (35, (3, 1)), (37, (4, 1)),
    (50, (4, 0)), (52, (4, 1)), (53, (4, 2)),
    (60, (5, 0)), (61, (5, 0)), (62, (5, 0)),
    (70, (6, 0)), (72, (6, 1)), (75, (6, 3)),
    (80, (7, 0)), (86, (7, 1)), (87, (7, 4)), (88, (7, 3)), (89, (7, 8)),
    (90, (7, 8)),
    (100, (8, 6)), (101, (8, 6)), (103, (8, 8)), (110, (9, 0)),
    (120, (8, 7)), (121, (8, 8)),
];

impl Arch {
    /// What the CPU device presents unless `PTXKIT_CPU_ARCH` says otherwise.
    pub const CPU_DEFAULT: Self = Self::portable(80);

    /// The architecture of a board. Boards newer than the table are fine: they run portable code.
    pub const fn of_board(major: u16, minor: u16) -> Self {
        Self::portable(major * 10 + minor)
    }

    /// As [`str::parse`], but the name may also be that of a board that the table lacks.
    pub fn parse_board(text: &str) -> Result<Self, UnknownArch> {
        let number = text.strip_prefix("sm_").and_then(|digits| digits.parse().ok()).filter(|&number| number >= 10);
        number.map_or_else(|| text.parse(), |number| Ok(Self::portable(number)))
    }

    /// As [`str::parse`], for a project's list. From sm_100 on, a name that the table lacks stands for its board.
    pub fn parse_listed(text: &str) -> Result<Self, UnknownArch> {
        text.parse().or_else(|unknown| {
            let board = Self::parse_board(text.replace("compute_", "sm_").trim_end_matches(['a', 'f']));
            board.ok().filter(|board| (100..300).contains(&board.number)).ok_or(unknown)
        })
    }

    /// The board that this is code for: itself, without an `a` or `f`.
    pub const fn board(self) -> Self {
        Self::portable(self.number)
    }

    /// Every known portable architecture, oldest first.
    pub fn known() -> impl DoubleEndedIterator<Item = Self> {
        ARCHITECTURES.iter().map(|&(number, _)| Self::portable(number))
    }

    /// The 80 of `sm_80`.
    pub const fn number(self) -> u16 {
        self.number
    }

    pub const fn major(self) -> u16 {
        self.number / 10
    }

    pub const fn minor(self) -> u16 {
        self.number % 10
    }

    /// Whether the lanes of a warp can wait for each other, as they can from Volta on.
    pub const fn has_independent_thread_scheduling(self) -> bool {
        self.number() >= 70
    }

    pub const fn variant(self) -> Variant {
        self.variant
    }

    /// The oldest `.version` that may name this architecture, if it is a known one.
    pub fn first_isa(self) -> Option<IsaVersion> {
        let &(_, (major, minor)) = ARCHITECTURES.iter().find(|(number, _)| *number == self.number)?;
        let portable = IsaVersion::new(major, minor);
        match self.variant {
            Variant::Portable => Some(portable),
            Variant::Specific => (self.number >= 90).then_some(portable.max(IsaVersion::new(8, 0))),
            Variant::Family => (self.number >= 100).then_some(portable.max(IsaVersion::new(8, 8))),
        }
    }

    /// As [`Self::first_isa`], for LLVM, which aborts on an older one. It takes sm_88 to be newer than ptxas does.
    pub fn first_isa_in_llvm(self) -> Option<IsaVersion> {
        if self.number == 88 { Some(IsaVersion::new(9, 0)) } else { self.first_isa() }
    }

    /// The newest of `choices` that runs wherever this does. An `a` or `f` variant is chosen only by its own name.
    pub fn best_of(self, choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        let serves = |choice: &Self| *choice == self || choice.variant == Variant::Portable && choice.runs_on(self);
        choices.into_iter().filter(serves).max()
    }

    /// Whether PTX written for this architecture loads on `board`.
    pub fn runs_on(self, board: Self) -> bool {
        match self.variant {
            Variant::Portable => self.number <= board.number,
            Variant::Family => self.major() == board.major() && self.number <= board.number,
            Variant::Specific => self.number == board.number,
        }
    }

    const fn portable(number: u16) -> Self {
        Self { number, variant: Variant::Portable }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.variant {
            Variant::Portable => "",
            Variant::Family => "f",
            Variant::Specific => "a",
        };
        write!(f, "sm_{}{suffix}", self.number)
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    /// Reads `sm_80` and its synonym `compute_80`.
    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        let parse = || {
            let name = text.strip_prefix("sm_").or_else(|| text.strip_prefix("compute_"))?;
            let (digits, variant) = match (name.strip_suffix('a'), name.strip_suffix('f')) {
                (Some(digits), _) => (digits, Variant::Specific),
                (_, Some(digits)) => (digits, Variant::Family),
                _ => (name, Variant::Portable),
            };
            let arch = Self { number: digits.parse().ok()?, variant };
            arch.first_isa().map(|_| arch)
        };
        parse().ok_or_else(|| UnknownArch(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arch(name: &str) -> Arch {
        name.parse().unwrap()
    }

    #[test]
    fn names_round_trip_and_unknown_ones_are_refused() {
        for name in ["sm_52", "sm_90a", "sm_100f"] {
            assert_eq!(arch(name).to_string(), name);
        }
        assert_eq!(arch("compute_75"), arch("sm_75"));
        for name in ["sm_81", "sm_80a", "sm_90f", "80", "sm_"] {
            assert!(name.parse::<Arch>().is_err(), "{name}");
        }
    }

    #[test]
    fn a_list_may_name_boards_that_are_still_to_come() {
        assert_eq!(Arch::parse_listed("sm_100a"), Ok(arch("sm_100a")));
        assert_eq!(Arch::parse_listed("compute_130f"), Ok(Arch::of_board(13, 0)));
        assert!(["sm_81", "sm_800", "gfx900"].iter().all(|name| Arch::parse_listed(name).is_err()));
    }

    #[test]
    fn a_variant_is_never_chosen_unasked() {
        let choices = ["sm_75", "sm_90", "sm_90a", "sm_100f"].map(arch);
        let best = |board| Arch::parse_board(board).unwrap().best_of(choices);
        assert_eq!(best("sm_70"), None);
        assert_eq!(best("sm_89"), Some(arch("sm_75")));
        assert_eq!(best("sm_90a"), Some(arch("sm_90a")));
        for board in ["sm_90", "sm_100", "sm_100a", "sm_135"] {
            assert_eq!(best(board), Some(arch("sm_90")), "{board}");
        }
    }

    #[test]
    fn the_suffix_decides_which_boards_run_the_code() {
        assert!(arch("sm_75").runs_on(arch("sm_120")));
        assert!(!arch("sm_86").runs_on(arch("sm_80")));
        assert!(arch("sm_90a").runs_on(arch("sm_90")));
        assert!(!arch("sm_90a").runs_on(arch("sm_100")));
        assert!(arch("sm_100f").runs_on(arch("sm_103")));
        assert!(!arch("sm_100f").runs_on(arch("sm_120")));
    }
}
