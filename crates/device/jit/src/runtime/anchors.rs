//! Looks up the ranges of a unit's [anchors](Anchor), as a launch starts.

use ptxkit_warp::ThreadBlock;

use crate::manifest::{Anchor, AnchorFact};

/// What compiled code is to know of an anchor. It holds for as long as the block lives.
pub fn look_up((anchor, fact): (Anchor, AnchorFact), block: &mut ThreadBlock<'_>) -> u64 {
    let address = match anchor {
        Anchor::Variable(number) => block.grid.variables[ptxkit_ir::VariableId(number)],
        Anchor::Parameter(offset) => u64::from_le_bytes(
            *block.grid.parameters[offset as usize..].first_chunk().expect("the launch has the kernel's parameters"),
        ),
    };
    match fact {
        AnchorFact::Host => block.lasting_span(address, false).map_or(0, |span| address.wrapping_add(span.delta)),
        AnchorFact::Count { writes, bytes, align } => {
            let span = block.lasting_span(address, writes).filter(|_| address.is_multiple_of(align.into()));
            let room = span.and_then(|span| (span.start + span.length - address).checked_sub(bytes.into()));
            room.map_or(0, |room| (room >> align.trailing_zeros()) + 1)
        }
    }
}
