//! The `.version` that a module needs. A compiler writes the version that it was asked for, whatever its inline
//! assembly and its kernels' parameters take, and a driver then refuses the whole module.

use ptxkit_ptx::ast::Item;
use ptxkit_ptx::{Names, Outline, Piece, skim};
use ptxkit_target::limits::SMALL_PARAMETER_BYTES;
use ptxkit_target::{Arch, IsaVersion};

use crate::table::Spelling;

/// Words that need a version wherever they are in a function.
const WORDS: [(&str, IsaVersion); 4] = [
    ("%aggr_smem_size", IsaVersion::new(8, 1)),
    ("\"used_bytes_mask", IsaVersion::new(8, 3)),
    ("\"enable_smem_spilling", IsaVersion::new(9, 0)),
    ("\"frequency", IsaVersion::new(9, 0)),
];

/// The oldest version that has all that the module uses, and no older than it says.
pub fn needed_version(outline: &Outline) -> IsaVersion {
    let target = outline.module.target.arch;
    let mut needed = None;
    for body in &outline.bodies {
        needed = WORDS.iter().filter(|(word, _)| body.contains(word)).map(|&(_, version)| version).max().max(needed);
        // A body that does not parse is for its reader to report.
        let _ = skim(body, Names::WithoutPercent, |piece| {
            if let Piece::Instruction(range) = piece {
                needed = needed.max(version_of(&body[range], target));
            }
        });
    }
    let is_large = |item: &Item| matches!(item, Item::Function(f) if f.is_kernel && f.parameter_bytes() > SMALL_PARAMETER_BYTES.into());
    needed = needed.max(outline.module.items.iter().any(is_large).then_some(IsaVersion::new(8, 1)));
    needed.into_iter().fold(outline.module.version, Ord::max)
}

fn version_of(instruction: &str, target: Arch) -> Option<IsaVersion> {
    let is_in_opcode = |letter: char| letter.is_ascii_alphanumeric() || "._:".contains(letter);
    let (opcode, operands) =
        instruction.split_at(instruction.find(|it| !is_in_opcode(it)).unwrap_or(instruction.len()));
    let spelling = Spelling::new(opcode, operands.matches(',').count() + 1, target, IsaVersion::NEWEST);
    Some(spelling.row()?.oldest_version(&spelling))
}
