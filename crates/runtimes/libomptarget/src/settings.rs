//! The environment variables, read once. A value that makes no sense is an error, as it would otherwise go unheeded.

use std::env;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};

use crate::fatal::die;

pub struct Settings {
    pub is_disabled: bool,
    pub teams: Option<NonZeroU32>,
    pub team_threads: Option<NonZeroU32>,
    /// Whether a pointer is attached even if it and its pointee were both present, as with clang 21 and earlier.
    pub attaches_always: bool,
    pub info: u32,
    pub debug: bool,
    pub stack_bytes: Option<usize>,
    pub heap_bytes: Option<usize>,
    /// The size of the largest block that the pool keeps.
    pub pooled_bytes: Option<usize>,
    pub dynamic_shared_bytes: u32,
}

pub fn settings() -> &'static Settings {
    static SETTINGS: OnceLock<Settings> = OnceLock::new();
    SETTINGS.get_or_init(|| read().unwrap_or_else(|error| die(&error)))
}

fn read() -> Result<Settings> {
    const COUNT: &str = "a whole number above 0";
    const BYTES: &str = "a number of bytes";
    const NUMBER: &str = "a decimal number";
    let is_disabled = match text("OMP_TARGET_OFFLOAD") {
        None => false,
        Some(policy) => match &*policy.to_lowercase() {
            "default" | "mandatory" => false,
            "disabled" => true,
            _ => bail!("OMP_TARGET_OFFLOAD is `{policy}`; it takes default, mandatory or disabled"),
        },
    };
    Ok(Settings {
        is_disabled,
        teams: number("OMP_NUM_TEAMS", COUNT)?,
        team_threads: number("OMP_TEAMS_THREAD_LIMIT", COUNT)?,
        attaches_always: switch("LIBOMPTARGET_TREAT_ATTACH_AUTO_AS_ALWAYS")?,
        // Both -1 and 4294967295 are in use for "everything".
        info: number::<i64>("LIBOMPTARGET_INFO", NUMBER)?.unwrap_or(0) as u32,
        debug: number::<i64>("LIBOMPTARGET_DEBUG", NUMBER)?.is_some_and(|level| level != 0),
        stack_bytes: number("LIBOMPTARGET_STACK_SIZE", BYTES)?,
        heap_bytes: number("LIBOMPTARGET_HEAP_SIZE", BYTES)?,
        pooled_bytes: number("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", BYTES)?,
        dynamic_shared_bytes: number("LIBOMPTARGET_SHARED_MEMORY_SIZE", BYTES)?.unwrap_or(0),
    })
}

/// An empty variable counts as unset.
fn text(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|text| !text.is_empty())
}

fn switch(name: &str) -> Result<bool> {
    let Some(text) = text(name) else { return Ok(false) };
    match &*text.to_lowercase() {
        "1" | "true" | "on" | "yes" => Ok(true),
        "0" | "false" | "off" | "no" => Ok(false),
        _ => bail!("{name} is `{text}`; it takes true or false"),
    }
}

fn number<T: FromStr>(name: &str, kind: &str) -> Result<Option<T>> {
    text(name).map(|text| text.parse().map_err(|_| anyhow!("{name} is `{text}`; it takes {kind}"))).transpose()
}
