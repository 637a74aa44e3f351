//! The `.version` that a module needs. A compiler writes the version that it was asked for, whatever its inline
//! assembly and its kernels' parameters take, and a driver then refuses the whole module.

use ptxkit_target::IsaVersion;
use ptxkit_target::limits::SMALL_PARAMETER_BYTES;

use crate::ast::{Function, Item};
use crate::{Names, Outline, Piece, skim};

/// What came after [`IsaVersion::PORTABLE`], from "PTX ISA Notes" and "Release Notes" in the manual. A row has
/// mnemonics, modifiers and a version. An instruction matches if it has one of each group of alternatives.
#[rustfmt::skip]
const ADDITIONS: &[(&str, &str, (u8, u8))] = &[
    ("st|red", "async", (8, 1)),
    ("fma", "oob", (8, 1)),
    ("cvt", "satfinite f16|bf16|f16x2|bf16x2|tf32 f32", (8, 1)),
    ("atom|red", "v2|v4|v8", (8, 1)),
    ("sured", "min|max u64|s64", (8, 1)),
    ("multimem", "", (8, 1)),
    ("ld|st", "mmio", (8, 2)),
    ("lop3", "or|and", (8, 2)),
    ("multimem", "acc::f32", (8, 2)),
    ("wgmma", "sp", (8, 2)),
    ("isspacep|cvta|ld|st", "param::entry|param::func", (8, 3)),
    ("ld|ldu|st|mov|atom", "b128", (8, 3)),
    ("tensormap", "", (8, 3)),
    ("fence", "tensormap::generic", (8, 3)),
    ("ld|st|atom", "b128 sys", (8, 4)),
    ("wgmma", "u8 s8", (8, 4)),
    ("mma", "e4m3|e5m2", (8, 4)),
    ("mma", "sp::ordered_metadata", (8, 5)),
    ("cp", "cp_mask|cta_group::1|cta_group::2|tile::scatter4|tile::gather4|im2col::w|im2col::w::128", (8, 6)),
    ("fence", "sync_restrict::shared::cta|sync_restrict::shared::cluster", (8, 6)),
    ("ldmatrix|stmatrix", "m16n16|m8n16|m16n8|b8|b8x16", (8, 6)),
    ("clusterlaunchcontrol|tcgen05", "", (8, 6)),
    ("add|sub|fma", "f32 f16|bf16", (8, 6)),
    ("add|sub|mul|fma", "f32x2", (8, 6)),
    ("cvt", "satfinite tf32 rn|rz", (8, 6)),
    ("cvt", "e2m1x2|e3m2x2|e2m3x2|ue8m0x2", (8, 6)),
    ("multimem", "acc::f16|e5m2|e5m2x2|e5m2x4|e4m3|e4m3x2|e4m3x4", (8, 6)),
    ("tensormap", "swizzle_atomicity", (8, 6)),
    ("st", "bulk", (8, 6)),
    ("redux", "f32", (8, 6)),
    ("tcgen05", "kind::mxf4nvf4|scale_vec::4X", (8, 7)),
    ("mma", "e4m3|e5m2 f16|m16n8k16", (8, 7)),
    ("mma", "e3m2|e2m3|e2m1|kind::f8f6f4|block_scale", (8, 7)),
    ("cvt", "rs", (8, 7)),
    ("st|red", "async mmio|release|global", (8, 7)),
    ("tcgen05", "block16|block32|red", (8, 8)),
    ("ld|st", "v8 b32|u32|s32|f32", (8, 8)),
    ("ld|st", "v4 b64|u64|s64|f64", (8, 8)),
    ("ld|st", "volatile local", (9, 1)),
    ("cvt", "s2f6x2", (9, 1)),
    ("mma", "kind::mxf4nvf4 scale_vec::4X ue8m0", (9, 1)),
    ("multimem", "cp", (9, 1)),
];

/// Words that need a version wherever they are in a function.
const WORDS: [(&str, (u8, u8)); 4] = [
    ("%aggr_smem_size", (8, 1)),
    ("\"used_bytes_mask", (8, 3)),
    ("\"enable_smem_spilling", (9, 0)),
    ("\"frequency", (9, 0)),
];

/// The oldest version that has all that the module uses, and no older than it says. Only what came after
/// [`IsaVersion::PORTABLE`] is looked for.
pub fn needed_version(outline: &Outline) -> IsaVersion {
    let board = outline.module.target.arch.number();
    let mut needed = None;
    for body in &outline.bodies {
        needed = WORDS.iter().filter(|(word, _)| body.contains(word)).map(|&(_, version)| version).max().max(needed);
        // A body that does not parse is for its reader to report.
        let _ = skim(body, Names::WithoutPercent, |piece| {
            if let Piece::Instruction(range) = piece {
                needed = needed.max(version_of(&body[range], board));
            }
        });
    }
    let is_large = |item: &Item| matches!(item, Item::Function(f) if f.is_kernel && f.parameter_bytes() > SMALL_PARAMETER_BYTES.into());
    needed = needed.max(outline.module.items.iter().any(is_large).then_some((8, 1)));
    needed.map(|(major, minor)| IsaVersion::new(major, minor)).into_iter().fold(outline.module.version, Ord::max)
}

fn version_of(instruction: &str, board: u16) -> Option<(u8, u8)> {
    let is_in_opcode = |letter: char| letter.is_ascii_alphanumeric() || "._:".contains(letter);
    let (opcode, operands) =
        instruction.split_at(instruction.find(|it| !is_in_opcode(it)).unwrap_or(instruction.len()));
    let (mnemonic, modifiers) = opcode.split_once('.')?;
    let has =
        |alternatives: &str| modifiers.split('.').any(|modifier| alternatives.split('|').any(|it| it == modifier));
    let place = |modifier| modifiers.split('.').position(|it| it == modifier);
    let is_from = |types: &str| modifiers.rsplit('.').next().is_some_and(|last| types.split('|').any(|it| it == last));
    // These go by more than the set of modifiers.
    let special = match mnemonic {
        "cvt"
            if has("e4m3x2|e5m2x2") && is_from("bf16x2") || has("e2m1x2|e2m3x2|e3m2x2") && is_from("f16x2|bf16x2") =>
        {
            (9, 1)
        }
        "cvt" if has("e4m3x2|e5m2x2") && board < 90 => (8, 1),
        "min" | "max" if operands.matches(',').count() == 3 => (8, 8),
        "fence" if has("acquire|release") && !has("proxy|mbarrier_init") => (8, 6),
        "mbarrier"
            if has("relaxed") && !has("expect_tx|complete_tx") || has("relaxed") && has("arrive|arrive_drop") =>
        {
            (8, 6)
        }
        "cp" if has("bulk")
            && !has("reduce")
            && place("shared::cta").zip(place("global")).is_some_and(|(to, from)| to < from) =>
        {
            (8, 6)
        }
        _ => (0, 0),
    };
    let rows = ADDITIONS
        .iter()
        .filter(|(mnemonics, ..)| mnemonics.contains(mnemonic) && mnemonics.split('|').any(|it| it == mnemonic));
    rows.filter(|(_, groups, _)| groups.split_whitespace().all(has))
        .map(|&(.., version)| version)
        .chain([special])
        .max()
}

impl Function {
    /// The bytes that its parameters take, with the padding between them.
    pub fn parameter_bytes(&self) -> u64 {
        self.signature.parameters.iter().fold(0, |end: u64, parameter| {
            let start = end.checked_next_multiple_of(parameter.alignment().unwrap_or(1).into()).unwrap_or(u64::MAX);
            start.saturating_add(parameter.size().unwrap_or(0))
        })
    }
}
