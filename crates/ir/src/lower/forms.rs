//! Which modifiers and types go together.
//!
//! Lowering would find a meaning for `add.b32` or `div.f32`, but a GPU's compiler refuses them, and so must we.

/// Each form is a list of slots. A slot is one of the names between its bars, and may be left out if it has a `?`.
/// The slots take the opcode's modifiers in turn, each the first that fits.
#[rustfmt::skip]
fn forms(mnemonic: &str) -> Option<&'static [&'static [&'static str]]> {
    const INT: &str = "u16|u32|u64|s16|s32|s64";
    const WORD: &str = "u32|u64|s32|s64";
    const BITS: &str = "b16|b32|b64";
    const ANY_INT: &str = "u8|u16|u32|u64|s8|s16|s32|s64";
    const ANY: &str = "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64";
    const ROUND: &str = "rn|rz|rm|rp";
    const MAY_ROUND: &str = "?rn|rz|rm|rp";
    const TO_INT: &str = "rni|rzi|rmi|rpi";
    const COMBINE: &str = "?and|or|xor";
    const SIGNED_ORDER: &str = "eq|ne|lt|le|gt|ge";
    const UNSIGNED_ORDER: &str = "eq|ne|lt|le|gt|ge|lo|ls|hi|hs";
    const FLOAT_ORDER: &str = "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan";
    const TRUTH: &str = "u32|s32|f32";
    const VIDEO: &str = "u32|s32";
    const SECONDARY: &str = "?add|min|max";
    Some(match mnemonic {
        "add" | "sub" => &[&[INT], &["sat", "s32"], &["cc", WORD], &[MAY_ROUND, "?ftz", "?sat", "f32"], &[MAY_ROUND, "f64"]],
        "addc" | "subc" => &[&[INT], &["cc", WORD]],
        "mul" => &[&["lo|hi|wide", INT], &[MAY_ROUND, "?ftz", "?sat", "f32"], &[MAY_ROUND, "f64"]],
        "mad" => &[
            &["lo|hi|wide", INT], &["hi", "sat", "s32"], &["lo|hi", "cc", WORD],
            &[ROUND, "?ftz", "?sat", "f32"], &[ROUND, "f64"],
        ],
        "madc" => &[&["lo|hi", "?cc", WORD]],
        "mul24" => &[&["lo|hi", "u32|s32"]],
        "mad24" => &[&["lo|hi", "u32|s32"], &["hi", "sat", "s32"]],
        "fma" => &[&[ROUND, "?ftz", "?sat", "f32"], &[ROUND, "f64"]],
        "div" => &[&[INT], &["approx|full|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "f64"]],
        "rem" | "sad" => &[&[INT]],
        "abs" | "neg" => &[&["s16|s32|s64|f64"], &["?ftz", "f32"]],
        "min" | "max" => &[
            &[INT], &["relu", "s32"], &["f64"],
            &["?ftz", "?NaN", "?abs", "f32"], &["?ftz", "?NaN", "xorsign", "abs", "f32"],
        ],
        "sqrt" => &[&["approx|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "f64"]],
        "rcp" => &[&["approx|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "?ftz", "f64"], &["approx", "ftz", "f64"]],
        "rsqrt" => &[&["approx", "?ftz", "f32|f64"]],
        "sin" | "cos" | "lg2" | "ex2" => &[&["approx", "?ftz", "f32"]],
        "tanh" => &[&["approx", "f32"]],
        "dp4a" | "dp2a" => &[&["?lo|hi", "u32|s32", "u32|s32"]],
        "vshl" | "vshr" => &[&[VIDEO, VIDEO, "u32", "?sat", "clamp|wrap", SECONDARY]],
        "vset" => &[&[VIDEO, VIDEO, SIGNED_ORDER, SECONDARY]],
        "vset2" | "vset4" => &[&[VIDEO, VIDEO, SIGNED_ORDER, "?add"]],
        "vadd2" | "vsub2" | "vavrg2" | "vabsdiff2" | "vmin2" | "vmax2"
        | "vadd4" | "vsub4" | "vavrg4" | "vabsdiff4" | "vmin4" | "vmax4" => &[&[VIDEO, VIDEO, VIDEO, "?sat|add"]],
        "and" | "or" | "xor" | "not" => &[&[BITS], &["pred"]],
        "cnot" | "shl" => &[&[BITS]],
        "shr" => &[&[BITS], &[INT]],
        "popc" | "clz" | "brev" | "bfi" => &[&["b32|b64"]],
        "bfe" => &[&[WORD]],
        "bfind" => &[&["?shiftamt", WORD]],
        "bmsk" => &[&["clamp|wrap", "b32"]],
        "szext" => &[&["clamp|wrap", "u32|s32"]],
        "selp" => &[&[ANY]],
        "slct" => &[&[ANY, "s32"], &["?ftz", ANY, "f32"]],
        "setp" => &[
            &["eq|ne", COMBINE, BITS], &[SIGNED_ORDER, COMBINE, INT], &[UNSIGNED_ORDER, COMBINE, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", "f32"], &[FLOAT_ORDER, COMBINE, "f64"],
        ],
        "set" => &[
            &["eq|ne", COMBINE, TRUTH, BITS], &[SIGNED_ORDER, COMBINE, TRUTH, INT],
            &[UNSIGNED_ORDER, COMBINE, TRUTH, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", TRUTH, "f32"], &[FLOAT_ORDER, COMBINE, TRUTH, "f64"],
        ],
        "cvt" => &[
            &["?sat", ANY_INT, ANY_INT],
            &[ROUND, "?ftz", "?sat", "f32", ANY_INT], &[ROUND, "?sat", "f64", ANY_INT],
            &[TO_INT, "?ftz", "?sat", ANY_INT, "f32"], &[TO_INT, "?sat", ANY_INT, "f64"],
            &["?rni|rzi|rmi|rpi", "?ftz", "?sat", "f32", "f32"], &["?rni|rzi|rmi|rpi", "?sat", "f64", "f64"],
            &[MAY_ROUND, "?ftz", "?sat", "f32|f64", "f32|f64"],
        ],
        _ => return None,
    })
}

/// For an opcode whose modifiers all have a meaning.
pub fn is_allowed(mnemonic: &str, modifiers: &[&str]) -> bool {
    let has = |names: &str| modifiers.iter().any(|modifier| is_one_of(modifier, names));
    let is_ordered = has("relaxed|acquire|release");
    match mnemonic {
        "ld" | "st" if is_ordered && (has("local|const") || !has("cta|cluster|gpu|sys")) => false,
        "ld" | "ldu" => !has("release|acq_rel|wb|wt"),
        "st" => !has("const|acquire|acq_rel|nc|ca|lu|cv"),
        "atom" | "red" => {
            let types = match () {
                _ if has("cas") => "b16|b32|b64",
                _ if has("and|or|xor|exch") => "b32|b64",
                _ if has("inc|dec") => "u32",
                _ if has("add") => "u32|s32|u64|f32|f64",
                _ => "u32|s32|u64|s64",
            };
            has(types)
                && !has("const|local|param|weak|volatile")
                && !(mnemonic == "red" && has("cas|exch|acquire|acq_rel"))
        }
        _ => forms(mnemonic).is_none_or(|forms| forms.iter().any(|form| fits(form, modifiers))),
    }
}

fn fits(form: &[&str], modifiers: &[&str]) -> bool {
    let mut left = smallvec::SmallVec::<[&str; 8]>::from_slice(modifiers);
    let mut fill = |slot: &&str| {
        let position = left.iter().position(|modifier| is_one_of(modifier, slot.trim_start_matches('?')));
        position.map(|position| left.remove(position)).is_some() || slot.starts_with('?')
    };
    form.iter().all(&mut fill) && left.is_empty()
}

fn is_one_of(modifier: &str, names: &str) -> bool {
    names.split('|').any(|name| name == modifier)
}
