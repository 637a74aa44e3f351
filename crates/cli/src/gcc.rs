//! What GCC leaves in a program that it builds for offloading.

use std::ffi::OsStr;
use std::process::Command;

use object::{File, Object, ObjectSection, ReadCache};

/// libgomp opens it, and it opens the driver.
const PLUGIN: &str = "libgomp-plugin-nvptx.so.1";

/// The PTX modules in an ELF file. Each is a C string among the constants.
pub fn modules(elf: &[u8]) -> Vec<&[u8]> {
    let constants = File::parse(elf).ok().and_then(|file| file.section_by_name(".rodata")?.data().ok());
    let strings = constants.unwrap_or_default().split(|&byte| byte == 0);
    strings
        .filter_map(|string| Some(&string[memchr::memmem::find(string, b"// BEGIN PREAMBLE\n.version")?..]))
        .collect()
}

/// Why a program that has offload regions cannot reach any device. libgomp would not say.
pub fn why_host_only(program: &OsStr) -> Option<String> {
    let path = which::which(program).ok()?;
    let contents = ReadCache::new(std::fs::File::open(&path).ok()?);
    let imports = File::parse(&contents).ok()?.imports().ok()?;
    let calls = |name: &str| imports.iter().any(|import| import.name() == name.as_bytes());
    if !calls("GOMP_target_ext") && !calls("GOACC_parallel_keyed") {
        return None;
    }
    if !calls("GOMP_offload_register_ver") {
        return Some("it holds no device code; build it with -foffload=nvptx-none".to_owned());
    }
    // As under `ldd`, the dynamic loader lists what it finds and runs nothing.
    let listing = Command::new(path).env("LD_TRACE_LOADED_OBJECTS", "1").env("LD_PRELOAD", PLUGIN).output().ok()?;
    let is_found = String::from_utf8_lossy(&listing.stdout).contains(PLUGIN);
    (!is_found).then(|| format!("{PLUGIN} is not installed; on Debian it is in libgomp-plugin-nvptx1"))
}
