//! Respells the names that PTX cannot spell, reserves, or would confuse with those that the back end makes up. A name
//! alone decides its new spelling, so that all files agree.

use crate::edits::Edits;
use crate::lexer::Kind;
use crate::module::Module;

/// What ptxas refuses, and the back end's names inside functions.
const RESERVED: [&str; 7] = ["WARP_SZ", "function_name", "inlined_at", "A7", "_", "$", "temp_param_reg"];
const RESERVED_BEFORE_A_NUMBER: [&str; 5] = ["param", "retval", "func_retval", "prototype_", "__local_depot"];

pub(super) fn run(module: &Module<'_>, edits: &mut Edits) {
    for token in module.tokens().filter(|token| matches!(token.kind, Kind::Global | Kind::Comdat)) {
        if let Some(name) = respelled(&token.unquoted()) {
            edits.replace_one(token, format!("{}{name}", &token.text()[..1]));
        }
    }
}

fn respelled(name: &str) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_reserved = RESERVED.contains(&name)
        || (stem != name && (RESERVED_BEFORE_A_NUMBER.contains(&stem) || stem.ends_with("_param_")));
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if name.starts_with("llvm.") || (starts_well && !is_reserved && name.bytes().all(is_plain)) {
        return None;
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
    Some(if is_reserved { spelled + "$0" } else { spelled })
}
