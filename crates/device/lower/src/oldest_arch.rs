//! The oldest `.target` that has an instruction, from the manual's "Target ISA Notes".
//!
//! Only matrix instructions and those newer than sm_70 are listed. Programs reach them by inline PTX, past the compiler's
//! own check.

use crate::instruction::Instruction;

pub fn oldest_arch(inst: &Instruction<'_>) -> u16 {
    let has = |names: &str| names.split('|').any(|name| inst.has(name));
    let is_brain = || has("bf16|bf16x2");
    match inst.mnemonic {
        "stmatrix" | "elect" | "griddepcontrol" => 90,
        "atom" | "red" if has("v2|v4|v8") => 90,
        "mbarrier" if has("try_wait") => 90,
        "mbarrier" | "cp" | "redux" | "discard" | "applypriority" | "createpolicy" => 80,
        "ldmatrix" | "movmatrix" => 75,
        "add" | "sub" | "mul" | "set" | "setp" | "tanh" | "ex2" | "atom" | "red" if is_brain() => 90,
        "tanh" => 75,
        "ex2" if has("f16|f16x2") => 75,
        "min" | "max" if has("xorsign") => 86,
        "min" | "max" if has("NaN|f16|f16x2") || is_brain() => 80,
        "fma" | "neg" | "abs" if is_brain() || has("relu") => 80,
        "cvt" if has("e4m3x2|e5m2x2") => 89,
        "cvt" if is_brain() && !has("f32") || has("tf32") && !has("rna") => 90,
        "cvt" if is_brain() || has("tf32|f16x2|relu") => 80,
        "cvt" if has("pack") => {
            if has("u2|s2|u4|s4") {
                75
            } else {
                72
            }
        }
        "mma" | "wmma" if has("e4m3|e5m2") => 89,
        "mma" if has("f64") && !has("m8n8k4") => 90,
        "mma" | "wmma" if has("bf16|tf32|f64|and|sp|sp::ordered_metadata") => 80,
        "mma" if has("m16n8k8|m8n8k16|m8n8k32|m8n8k128") => 75,
        "mma" if !has("m8n8k4") => 80,
        "wmma" if has("m8n8k32|m8n8k128") => 75,
        "wmma" if has("s8|u8|s32") => 72,
        "mma" | "wmma" => 70,
        _ => 0,
    }
}
