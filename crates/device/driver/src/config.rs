//! What the environment says the device should be.

use std::fmt::Display;
use std::ops::RangeInclusive;

use ptxkit_schedule::Engine;
use ptxkit_target::{Arch, Variant};

const DEVICE_COUNTS: RangeInclusive<u8> = 1..=64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub arch: Arch,
    /// For each device that the process sees, its number among all of them.
    pub boards: Vec<u8>,
    pub engine: Engine,
    /// Whether a launch returns only once its kernel has ended.
    pub launches_block: bool,
    /// Whether kernels may overrun an allocation as far as they could on a GPU.
    pub has_slack: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad {variable}: {reason}")]
pub struct ConfigError {
    variable: &'static str,
    reason: String,
}

impl Config {
    pub fn from_environment() -> Result<Self, ConfigError> {
        Self::from_variables(&|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
    }

    fn from_variables(lookup: &dyn Fn(&str) -> Option<String>) -> Result<Self, ConfigError> {
        // Unless a number of devices is asked for, the list is about GPUs, and must not hide the fallback.
        let boards = match read(lookup, "PTXKIT_CPU_DEVICES", parse_device_count)? {
            Some(count) => {
                lookup("CUDA_VISIBLE_DEVICES").map_or_else(|| (0..count).collect(), |list| visible(&list, count))
            }
            None => vec![0],
        };
        Ok(Self {
            arch: read(lookup, "PTXKIT_CPU_ARCH", parse_board)?.unwrap_or(Arch::CPU_DEFAULT),
            boards,
            engine: read(lookup, "PTXKIT_ENGINE", str::parse)?.unwrap_or(Engine::Auto),
            launches_block: lookup("CUDA_LAUNCH_BLOCKING").is_some_and(|value| value == "1"),
            has_slack: read(lookup, "PTXKIT_CPU_SLACK", parse_switch)?.unwrap_or(false),
        })
    }
}

/// `None` if the variable is unset or empty.
fn read<T, E: Display>(
    lookup: &dyn Fn(&str) -> Option<String>,
    variable: &'static str,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, ConfigError> {
    let parsed = lookup(variable).filter(|text| !text.is_empty()).map(|text| parse(&text));
    parsed.transpose().map_err(|reason| ConfigError { variable, reason: reason.to_string() })
}

fn parse_board(text: &str) -> Result<Arch, String> {
    let arch = text.parse::<Arch>().map_err(|error| error.to_string())?;
    if arch.variant() != Variant::Portable {
        return Err(format!("`{text}` names a kind of code; the board that runs it is sm_{}", arch.number()));
    }
    Ok(arch)
}

fn parse_switch(text: &str) -> Result<bool, String> {
    match text {
        "0" | "1" => Ok(text == "1"),
        _ => Err(format!("`{text}` is not 0 or 1")),
    }
}

fn parse_device_count(text: &str) -> Result<u8, String> {
    let count = text.parse().ok().filter(|count| DEVICE_COUNTS.contains(count));
    count.ok_or_else(|| format!("`{text}` is not a number from {} to {}", DEVICE_COUNTS.start(), DEVICE_COUNTS.end()))
}

/// As in NVIDIA's driver, the list ends at the first item that names no device, and a repeated one spoils it.
fn visible(list: &str, count: u8) -> Vec<u8> {
    let boards: Vec<u8> = list.split(',').map_while(|item| item.trim().parse().ok().filter(|&n| n < count)).collect();
    let repeats = boards.iter().enumerate().any(|(index, board)| boards[..index].contains(board));
    if repeats { Vec::new() } else { boards }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(variable: &str, value: &str) -> Result<Config, String> {
        Config::from_variables(&|name| (name == variable).then(|| value.to_owned())).map_err(|error| error.to_string())
    }

    #[test]
    fn an_empty_variable_is_an_unset_one() {
        let default = Config {
            arch: Arch::CPU_DEFAULT,
            boards: vec![0],
            engine: Engine::Auto,
            launches_block: false,
            has_slack: false,
        };
        assert_eq!(with("PTXKIT_CPU_ARCH", ""), Ok(default.clone()));
        assert_eq!(with("PTXKIT_CPU_ARCH", "sm_61"), Ok(Config { arch: Arch::of_board(6, 1), ..default.clone() }));
        assert_eq!(with("PTXKIT_CPU_DEVICES", "3"), Ok(Config { boards: vec![0, 1, 2], ..default }));
    }

    #[test]
    fn the_list_of_visible_devices_picks_among_those_asked_for() {
        let lists: [(&str, &[u8]); 6] =
            [("2", &[2]), ("3, 0", &[3, 0]), ("1,4,2", &[1]), ("1,1", &[]), ("-1", &[]), ("", &[])];
        for (list, boards) in lists {
            assert_eq!(visible(list, 4), boards, "{list}");
            assert_eq!(with("CUDA_VISIBLE_DEVICES", list).unwrap().boards, [0]);
        }
    }

    #[test]
    fn a_bad_value_is_quoted_with_its_variable() {
        let bad = [("PTXKIT_CPU_ARCH", ["80", "sm_90a", "native"]), ("PTXKIT_CPU_DEVICES", ["0", "65", "two"])];
        for (variable, values) in bad {
            for value in values {
                let message = with(variable, value).unwrap_err();
                assert!(message.starts_with(&format!("bad {variable}: `{value}`")), "{message}");
            }
        }
    }
}
