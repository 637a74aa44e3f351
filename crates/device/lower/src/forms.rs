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
    const F16: &str = "f16|f16x2";
    const BF16: &str = "bf16|bf16x2";
    const HALF: &str = "f16|bf16";
    const FP8: &str = "e4m3x2|e5m2x2";
    Some(match mnemonic {
        "add" | "sub" => &[
            &[INT], &["sat", "s32"], &["cc", WORD], &[MAY_ROUND, "?ftz", "?sat", "f32"], &[MAY_ROUND, "f64"],
            &["?rn", "?ftz", "?sat", F16], &["?rn", BF16],
        ],
        "addc" | "subc" => &[&[INT], &["cc", WORD]],
        "mul" => &[
            &["lo|hi|wide", INT], &[MAY_ROUND, "?ftz", "?sat", "f32"], &[MAY_ROUND, "f64"],
            &["?rn", "?ftz", "?sat", F16], &["?rn", BF16],
        ],
        "mad" => &[
            &["lo|hi|wide", INT], &["hi", "sat", "s32"], &["lo|hi", "cc", WORD],
            &[ROUND, "?ftz", "?sat", "f32"], &[ROUND, "f64"],
        ],
        "madc" => &[&["lo|hi", "?cc", WORD]],
        "mul24" => &[&["lo|hi", "u32|s32"]],
        "mad24" => &[&["lo|hi", "u32|s32"], &["hi", "sat", "s32"]],
        "fma" => &[
            &[ROUND, "?ftz", "?sat", "f32"], &[ROUND, "f64"], &["rn", "?ftz", "?sat|relu", F16], &["rn", "?relu", BF16],
        ],
        "div" => &[&[INT], &["approx|full|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "f64"]],
        "rem" | "sad" => &[&[INT]],
        "abs" | "neg" => &[&["s16|s32|s64|f64"], &["?ftz", "f32|f16|f16x2"], &[BF16]],
        "min" | "max" => &[
            &[INT], &["relu", "s32"], &["f64"],
            &["?ftz", "?NaN", "?abs", "f32"], &["?ftz", "?NaN", "xorsign", "abs", "f32|f16|f16x2"],
            &["?ftz", "?NaN", F16], &["?NaN", BF16], &["?NaN", "xorsign", "abs", BF16],
        ],
        "sqrt" => &[&["approx|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "f64"]],
        "rcp" => &[&["approx|rn|rz|rm|rp", "?ftz", "f32"], &[ROUND, "?ftz", "f64"], &["approx", "ftz", "f64"]],
        "rsqrt" => &[&["approx", "?ftz", "f32|f64"]],
        "sin" | "cos" | "lg2" => &[&["approx", "?ftz", "f32"]],
        "ex2" => &[&["approx", "?ftz", "f32"], &["approx", F16], &["approx", "ftz", BF16]],
        "tanh" => &[&["approx", "f32"], &["approx", F16], &["approx", BF16]],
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
            &[FLOAT_ORDER, COMBINE, "?ftz", "f32|f16|f16x2"], &[FLOAT_ORDER, COMBINE, "f64|bf16|bf16x2"],
        ],
        "set" => &[
            &["eq|ne", COMBINE, TRUTH, BITS], &[SIGNED_ORDER, COMBINE, TRUTH, INT],
            &[UNSIGNED_ORDER, COMBINE, TRUTH, "u16|u32|u64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", TRUTH, "f32"], &[FLOAT_ORDER, COMBINE, TRUTH, "f64"],
            &[SIGNED_ORDER, COMBINE, HALF, ANY], &[FLOAT_ORDER, COMBINE, "?ftz", HALF, "f16|f32|f64"],
            &[FLOAT_ORDER, COMBINE, "?ftz", "u16|s16|u32|s32", "f16"], &[FLOAT_ORDER, COMBINE, "u16|s16|u32|s32", "bf16"],
            &[FLOAT_ORDER, COMBINE, "?ftz", "f16x2|u32|s32", "f16x2"], &[FLOAT_ORDER, COMBINE, "bf16x2|u32|s32", "bf16x2"],
        ],
        "cvt" => &[
            &["?sat", ANY_INT, ANY_INT],
            &[ROUND, "?ftz", "?sat", "f32", ANY_INT], &[ROUND, "?sat", "f64", ANY_INT],
            &[TO_INT, "?ftz", "?sat", ANY_INT, "f32"], &[TO_INT, "?sat", ANY_INT, "f64"],
            &["?rni|rzi|rmi|rpi", "?ftz", "?sat", "f32", "f32"], &["?rni|rzi|rmi|rpi", "?sat", "f64", "f64"],
            &[MAY_ROUND, "?ftz", "?sat", "f32|f64", "f32|f64"],
            &[ROUND, "?sat", HALF, ANY_INT], &[TO_INT, "?sat", ANY_INT, HALF], &["?rni|rzi|rmi|rpi", "?sat", HALF, HALF],
            &[MAY_ROUND, "?ftz", "?sat", HALF, "f32|f64|f16|bf16"],
            &["rn|rz", "?relu", "?satfinite", "f16|f16x2|bf16|bf16x2|tf32", "f32"], &["rna", "?satfinite", "tf32", "f32"],
            &["rn", "satfinite", "?relu", FP8, "f32|f16x2"], &["rn", "?relu", "f16x2", FP8],
            &["pack", "sat", "u16|s16", "s32"], &["pack", "sat", "u2|s2|u4|s4|u8|s8", "s32", "b32"],
        ],
        _ => return None,
    })
}

#[rustfmt::skip]
fn matrix_forms(mnemonic: &str, modifiers: &[&str]) -> &'static [&'static [&'static str]] {
    const ORDER: &str = "row|col";
    const SPARSE: &str = "sp|sp::ordered_metadata";
    const K16: &str = "m16n16k16|m8n32k16|m32n8k16";
    const BYTE: &str = "s8|u8";
    const NIBBLE: &str = "s4|u4";
    const FP8: &str = "e4m3|e5m2";
    const SUM: &str = "f16|f32";
    const SPACE: &str = "?global|shared|shared::cta";
    const ROUND: &str = "?rn|rz|rm|rp";
    macro_rules! forms {
        ($common:tt: $($form:tt)*) => { &[$(forms!(@ $common $form)),*] };
        (@ [$($common:expr),*] [$($own:expr),*]) => { &["sync", "?aligned", $($common,)* $($own),*] };
    }
    match (mnemonic, modifiers.first().copied()) {
        ("mma", _) if modifiers.iter().any(|modifier| is_one_of(modifier, SPARSE)) => forms!([SPARSE, "row", "col"]:
            ["m16n8k16|m16n8k32", SUM, "f16", "f16", SUM] ["m16n8k16|m16n8k32", "f32", "bf16", "bf16", "f32"]
            ["m16n8k8|m16n8k16", "f32", "tf32", "tf32", "f32"] ["m16n8k64", "f32", FP8, FP8, "f32"]
            ["m16n8k32|m16n8k64", "?satfinite", "s32", BYTE, BYTE, "s32"]
            ["m16n8k64|m16n8k128", "?satfinite", "s32", NIBBLE, NIBBLE, "s32"]),
        ("mma", _) if modifiers.contains(&"m8n8k4") && modifiers.contains(&"f16") => forms!([ORDER, ORDER]:
            ["m8n8k4", SUM, "f16", "f16", SUM]),
        ("mma", _) => forms!(["row", "col"]:
            ["m16n8k8|m16n8k16", SUM, "f16", "f16", SUM] ["m16n8k8|m16n8k16", "f32", "bf16", "bf16", "f32"]
            ["m16n8k4|m16n8k8", "f32", "tf32", "tf32", "f32"] ["m16n8k16|m16n8k32", SUM, FP8, FP8, SUM]
            ["m8n8k4|m16n8k4|m16n8k8|m16n8k16", ROUND, "f64", "f64", "f64", "f64"]
            ["m8n8k16|m16n8k16|m16n8k32", "?satfinite", "s32", BYTE, BYTE, "s32"]
            ["m8n8k32|m16n8k32|m16n8k64", "?satfinite", "s32", NIBBLE, NIBBLE, "s32"]
            ["m8n8k128|m16n8k128|m16n8k256", "s32", "b1", "b1", "s32", "xor|and", "popc"]),
        (_, Some("mma")) => forms!(["mma"]:
            [ORDER, ORDER, K16, SUM, SUM] [ORDER, ORDER, K16, "f32", "bf16", "bf16", "f32"]
            [ORDER, ORDER, K16, "?satfinite", "s32", BYTE, BYTE, "s32"]
            [ORDER, ORDER, "m16n16k8", "f32", "tf32", "tf32", "f32"]
            [ORDER, ORDER, "m8n8k4", ROUND, "f64", "f64", "f64", "f64"]
            ["row", "col", "m8n8k32", "?satfinite", "s32", NIBBLE, NIBBLE, "s32"]
            ["row", "col", "m8n8k128", "s32", "b1", "b1", "s32", "xor|and", "popc"]),
        _ if modifiers.contains(&"a") || modifiers.contains(&"b") => forms!(["load", SPACE]:
            ["a|b", ORDER, K16, "f16|bf16|s8|u8"] ["a|b", ORDER, "m16n16k8", "tf32"] ["a|b", ORDER, "m8n8k4", "f64"]
            ["a", "row", "m8n8k32", NIBBLE] ["b", "col", "m8n8k32", NIBBLE]
            ["a", "row", "m8n8k128", "b1"] ["b", "col", "m8n8k128", "b1"]),
        _ => forms!(["load|store", "c|d", SPACE, ORDER]:
            [K16, "f16|f32|s32"] ["m16n16k8", "f32"] ["m8n8k4", "f64"] ["m8n8k32|m8n8k128", "s32"]),
    }
}

/// For an opcode whose modifiers all have a meaning.
pub fn is_allowed(mnemonic: &str, modifiers: &[&str]) -> bool {
    let has = |names: &str| modifiers.iter().any(|modifier| is_one_of(modifier, names));
    let is_ordered = has("relaxed|acquire|release");
    match mnemonic {
        "ld" | "st" if is_ordered && (has("local|const") || !has("cta|cluster|gpu|sys")) => false,
        "mma" | "wmma" => matrix_forms(mnemonic, modifiers).iter().any(|form| fits(form, modifiers)),
        "ld" | "ldu" => !has("release|acq_rel|wb|wt"),
        "st" => !has("const|acquire|acq_rel|nc|ca|lu|cv"),
        "atom" | "red" => {
            let types = match () {
                _ if has("cas") => "b16|b32|b64",
                _ if has("and|or|xor|exch") => "b32|b64",
                _ if has("inc|dec") => "u32",
                _ if has("noftz") => "f16|f16x2|bf16|bf16x2",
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
