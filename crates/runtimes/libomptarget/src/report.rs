//! What the library says: the lines of `LIBOMPTARGET_INFO` and `LIBOMPTARGET_DEBUG`.
//!
//! People and scripts know the lines of LLVM's library, so the ones here have the same shapes.

use std::fmt::{self, Display};
use std::io::Write;

use parking_lot::RwLock;
use ptxkit_cuda_abi::Address;

use crate::settings::settings;

/// The bits of `LIBOMPTARGET_INFO`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Arguments = 1,
    MappingExists = 2,
    Table = 4,
    MappingChanged = 8,
    Launch = 16,
    Transfer = 32,
    NoCounterpart = 64,
}

/// What the program has put in place of `LIBOMPTARGET_INFO`.
static CHOSEN_TOPICS: RwLock<Option<u32>> = RwLock::new(None);

pub fn choose_topics(bits: u32) {
    *CHOSEN_TOPICS.write() = Some(bits);
}

impl Topic {
    pub fn is_wanted(self) -> bool {
        settings().debug || self.is_chosen()
    }

    fn is_chosen(self) -> bool {
        CHOSEN_TOPICS.read().unwrap_or(settings().info) & self as u32 != 0
    }

    /// Writes lines on this topic. If only `LIBOMPTARGET_DEBUG` asks for it, they get that variable's prefix.
    pub fn write(self, device: i32, lines: &str) {
        match self {
            _ if !self.is_chosen() => write_debug(lines),
            Self::Launch => write_stderr(&prefixed(format_args!("\"PluginInterface\" device {device} info: "), lines)),
            _ => write_stderr(&as_info(device, lines)),
        }
    }
}

/// Writes lines on a [`Topic`] about a device. The arguments are evaluated only if someone wants to read them.
macro_rules! info {
    ($topic:ident, $device:expr, $($format:tt)*) => {
        if $crate::report::Topic::$topic.is_wanted() {
            $crate::report::Topic::$topic.write($device, &format!($($format)*));
        }
    };
}

macro_rules! debug {
    ($($format:tt)*) => {
        if $crate::settings::settings().debug {
            $crate::report::write_debug(&format!($($format)*));
        }
    };
}

pub(crate) use {debug, info};

pub fn as_info(device: i32, lines: &str) -> String {
    prefixed(format_args!("omptarget device {device} info: "), lines)
}

pub fn write_debug(lines: &str) {
    write_stderr(&prefixed("omptarget --> ", lines));
}

fn prefixed(prefix: impl Display, lines: &str) -> String {
    lines.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn write_stderr(text: &str) {
    // One write keeps the lines together. If stderr is closed there is no one to tell.
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// An address, in the width that the lines have.
pub struct Hex(pub Address);

impl Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#018x}", self.0)
    }
}
