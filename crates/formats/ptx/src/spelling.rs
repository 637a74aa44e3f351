//! How a symbol of the source is spelled in PTX, whose names are narrower than those of C and of LLVM.

use std::borrow::Cow;
use std::ffi::{CStr, CString};

/// The names that ptxas refuses, though they fit the grammar.
const RESERVED: [&str; 6] = ["WARP_SZ", "function_name", "inlined_at", "A7", "_", "$"];

/// The name that our compiler gives a symbol. It is borrowed if PTX takes `name` as it is.
pub fn spelling(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if RESERVED.contains(&name) {
        return format!("{name}$0").into();
    }
    if starts_well && name.bytes().all(is_plain) {
        return name.into();
    }
    let mut spelled = String::from(if starts_well { "" } else { "$" });
    // LLVM puts this byte before a name that is to get no prefix, and PTX has none.
    for byte in name.trim_start_matches('\u{1}').bytes() {
        match byte {
            b'.' => spelled += "_$_",
            _ if is_plain(byte) => spelled.push(byte.into()),
            _ => spelled += &format!("${byte:02x}"),
        }
    }
    spelled.into()
}

/// [`spelling`], for a name that host code registers and that the driver is asked for.
pub fn c_spelling(name: &CStr) -> CString {
    CString::new(spelling(&name.to_string_lossy()).as_bytes())
        .expect("a spelling has only letters, digits, `_` and `$`")
}
