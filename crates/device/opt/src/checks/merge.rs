//! Lets accesses that lie at known distances within a basic block share a check, and neighbouring loads a transfer.

use ptxkit_ir::{Check, Function, Guard, Op, Reg};
use rustc_hash::FxHashMap;

use crate::analysis::{Address, Definitions};

/// Addresses that are further apart are likely to be in different ranges.
const MOST_BYTES: i64 = 1 << 20;
/// How many earlier checks of the block are looked at for each.
const MOST_CANDIDATES: usize = 16;

/// One lane's loads from so many bytes are made together.
pub const CLUSTER_BYTES: i64 = 16;

/// For each instruction of each block.
fn addresses(function: &Function) -> Vec<Vec<Option<Address>>> {
    let definitions = Definitions::of(function);
    function
        .blocks
        .iter()
        .map(|block| block.instructions.iter().map(|it| Address::of(&it.op, &definitions)).collect())
        .collect()
}

pub fn merge_checks(function: &mut Function) {
    for (addresses, block) in addresses(function).into_iter().zip(function.blocks.iter_mut()) {
        // The index of each check that can take more, and the address at which it starts.
        let mut open: Vec<(usize, Address)> = Vec::new();
        let (mut code, mut merged) = (Vec::<ptxkit_ir::Instruction>::new(), FxHashMap::<Reg, Reg>::default());
        for (mut instruction, address) in std::mem::take(&mut block.instructions).into_iter().zip(addresses) {
            instruction.op.rename_reads(|reg| merged.get(&reg).copied().unwrap_or(reg));
            match (&instruction.op, address) {
                (Op::Check(new), Some(address)) => {
                    let widened = open.iter_mut().rev().take(MOST_CANDIDATES).find_map(|(index, start)| {
                        let Op::Check(old) = &mut code[*index].op else { return None };
                        let lowered = widen(old, new, start.distance_to(&address)?)?;
                        start.constant = start.constant.wrapping_add_signed(lowered) & start.width.mask();
                        Some(old.dsts)
                    });
                    if let Some(dsts) = widened {
                        merged.extend(new.dsts.into_iter().zip(dsts));
                        continue;
                    }
                    open.push((code.len(), address));
                }
                // A callee might free a range, and so might another warp meanwhile.
                (Op::Call(_) | Op::Barrier { .. }, _) => open.clear(),
                _ => {}
            }
            code.push(instruction);
        }
        block.instructions = code;
    }
}

/// Makes `old` cover `new` too, which starts `distance` after it. Tells how far its start has moved.
fn widen(old: &mut Check, new: &Check, distance: i64) -> Option<i64> {
    let (is_near, fits) =
        (distance.unsigned_abs() < MOST_BYTES as u64, distance % i64::from(old.align.min(new.align)) == 0);
    if old.space != new.space || !is_near || !fits {
        return None;
    }
    // The start has to be aligned as the more demanding one is.
    let (anchor, align) = if new.align > old.align { (distance, new.align) } else { (0, old.align) };
    let start = anchor - ((anchor - distance.min(0)) as u64).next_multiple_of(align.into()) as i64;
    let bytes = i64::from(old.bytes).max(distance + i64::from(new.bytes)) - start;
    if bytes > MOST_BYTES {
        return None;
    }
    *old = Check {
        offset: old.offset.wrapping_add(start),
        bytes: bytes as u32,
        align,
        intent: old.intent.max(new.intent),
        ..*old
    };
    Some(start)
}

/// Moves each weak load up to an earlier one with the same guard and a nearby address, and gives it that one's base.
pub fn cluster_loads(function: &mut Function) {
    for (addresses, block) in addresses(function).into_iter().zip(function.blocks.iter_mut()) {
        // Instructions that stay together. An open one has its first load's address, and the offsets that it spans.
        let mut clusters: Vec<Vec<ptxkit_ir::Instruction>> = Vec::new();
        let mut open: Vec<(usize, Address, std::ops::Range<i64>)> = Vec::new();
        for (mut instruction, address) in std::mem::take(&mut block.instructions).into_iter().zip(addresses) {
            match (&mut instruction.op, address) {
                (Op::Load { access, .. }, Some(address))
                    if access.semantics.is_weak() && access.guard != Guard::None =>
                {
                    let size = i64::from(access.size());
                    let joined = open.iter_mut().rev().take(MOST_CANDIDATES).find_map(|(index, first, span)| {
                        let (leader, distance) = (*clusters[*index][0].op.access()?, first.distance_to(&address)?);
                        let wider = span.start.min(distance)..span.end.max(distance.checked_add(size)?);
                        let is_alike =
                            (leader.guard, leader.space, leader.width) == (access.guard, access.space, access.width);
                        (is_alike && wider.end.checked_sub(wider.start)? <= CLUSTER_BYTES).then(|| {
                            (access.base, access.offset, *span) =
                                (leader.base, leader.offset.wrapping_add(distance), wider);
                            *index
                        })
                    });
                    if let Some(index) = joined {
                        clusters[index].push(instruction);
                        continue;
                    }
                    open.push((clusters.len(), address, 0..size));
                }
                (op, _) if op.effects().is_pure => {}
                _ => open.clear(),
            }
            clusters.push(vec![instruction]);
        }
        block.instructions = clusters.concat();
    }
}
