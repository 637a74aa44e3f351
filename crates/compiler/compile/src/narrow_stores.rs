//! Avoids a miscompilation by NVIDIA's PTX compiler, seen in driver 580 on an H100.
//!
//! LLVM 21 and later keep floats in untyped registers, and store the low bytes of one with `st.b8 [p], %rd1`. If a
//! floating-point instruction has written the register, that store gets the value converted to an integer instead of
//! its bits, whatever the store's type. A store of a copy of the register is compiled rightly.

use std::borrow::Cow;
use std::collections::HashSet;

/// LLVM's names for its registers, each of which has a number after it, and their widths.
const REGISTERS: [(&str, u32); 3] = [("%rs", 16), ("%r", 32), ("%rd", 64)];
const FLOAT_TYPES: [&str; 4] = [".f16", ".bf16", ".f32", ".f64"];

/// Makes each store that is narrower than a floating-point instruction's register take a copy of that register.
pub(crate) fn with_floats_copied_for_narrow_stores(ptx: &str) -> String {
    let lines = Vec::from_iter(ptx.split_inclusive('\n'));
    let starts_function = |line: &str| line.starts_with('.') && (line.contains(".func") || line.contains(".entry"));
    let mut output = String::with_capacity(ptx.len());
    for function in lines.chunk_by(|_, next| !starts_function(next)) {
        let has_floats = |line: &&&str| line.contains('%') && FLOAT_TYPES.iter().any(|name| line.contains(name));
        let floats = HashSet::from_iter(function.iter().filter(has_floats).flat_map(|line| words(line)));
        output.extend(function.iter().map(|&line| with_copies(line, &floats).map_or(Cow::from(line), Cow::from)));
    }
    output
}

/// `None` unless the line is one store that cuts some of `floats` short.
fn with_copies(line: &str, floats: &HashSet<&str>) -> Option<String> {
    let store = line.trim().strip_suffix(';').filter(|it| it.starts_with("st.") && !it.contains(';'))?;
    let (head, sources) = store.split_once(']')?;
    let bits: u32 = head.split_whitespace().next()?.rsplit('.').next()?.strip_prefix(['b', 'u', 's'])?.parse().ok()?;
    let mut copies = String::new();
    let copy = |(index, piece): (usize, &str)| {
        let is_cut = |source: &&str| floats.contains(source) && width_of(source) > bits;
        let Some(source) = words(piece).find(is_cut) else { return piece.to_owned() };
        let width = width_of(source);
        copies += &format!(".reg .b{width} %bits{index}; mov.b{width} %bits{index}, {source}; ");
        piece.replace(source, &format!("%bits{index}"))
    };
    let sources = String::from_iter(sources.split_inclusive(',').enumerate().map(copy));
    (!copies.is_empty()).then(|| format!("\t{{ {copies}{head}]{sources}; }}\n"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter != '%' && !letter.is_ascii_alphanumeric()).filter(|word| word.starts_with('%'))
}

/// 0 for what is not one of LLVM's registers.
fn width_of(register: &str) -> u32 {
    let class = register.trim_end_matches(|letter: char| letter.is_ascii_digit());
    REGISTERS.iter().find(|(name, _)| *name == class).map_or(0, |&(_, width)| width)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOATS: &str = ".func f()\nrcp.rn.f64 %rd2, %rd3;\nadd.f32 %r2, %r3, %r3;\n";

    #[test]
    fn a_store_that_cuts_a_float_short_takes_a_copy() {
        for (store, expected) in [
            ("st.b32 [%rd2+4], %rd2;", ".reg .b64 %bits1; mov.b64 %bits1, %rd2; st.b32 [%rd2+4], %bits1;"),
            ("st.v2.u8 [p], {%r21, %r2};", ".reg .b32 %bits2; mov.b32 %bits2, %r2; st.v2.u8 [p], {%r21, %bits2};"),
        ] {
            let output = with_floats_copied_for_narrow_stores(&format!("{FLOATS}\t{store}\n"));
            assert_eq!(output, format!("{FLOATS}\t{{ {expected} }}\n"));
        }
    }

    #[test]
    fn other_stores_stay() {
        for rest in ["st.b32 [%rd2], %r2;", "st.b8 [%rd2], %rd21;", "st.b8 [p], 7;", ".func g()\nst.b8 [p], %rd2;"] {
            let ptx = format!("{FLOATS}{rest}\n");
            assert_eq!(with_floats_copied_for_narrow_stores(&ptx), ptx);
        }
    }
}
