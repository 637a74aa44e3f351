//! Which of the bytes that a load reads have to have been written. A copy of a structure takes its padding along.

use std::ops::Range;

use ptxkit_ir::{
    AtomicOp, BasicBlock, BasicBlockId, Function, IdVec, IntOp, Op, Operation, Program, Reg, Terminator, Width,
};

/// How far a loop that copies bytes may find nothing but padding.
const LONGEST_PADDING: i64 = 128;

#[derive(Clone, Default)]
pub struct Reading {
    /// Bit `n` stands for element `n`, which is used whole.
    pub inspected: u8,
    /// Some byte in this stretch around the address has to have been written. `None` if the value plays no part.
    pub window: Option<Range<i64>>,
}

pub struct Readings {
    inspected: IdVec<Reg, bool>,
    read_counts: IdVec<Reg, u32>,
}

impl Readings {
    pub fn of(function: &Function) -> Self {
        let inspected = function.spread(function.ops().rev(), |op, inspected| match op {
            Op::Compute { operation: Operation::Move(_), dst, .. } if inspected[*dst] => op.reads().collect(),
            Op::Compute { operation, .. } if is_arithmetic(*operation) => op.reads().collect(),
            _ => op.access().and_then(|access| access.base.reg()).into_iter().collect(),
        });
        Self { inspected, read_counts: function.read_counts() }
    }

    /// Whether anything reads what the op gives.
    pub fn is_result_used(&self, op: &Op) -> bool {
        op.writes().iter().any(|&reg| self.read_counts[reg] != 0)
    }

    pub fn of_instruction(&self, program: &Program, code: &BasicBlock, block: BasicBlockId, index: usize) -> Reading {
        let (access, dsts) = match &code.instructions[index].op {
            Op::Load { access, dsts } => (access, dsts),
            Op::Atomic { op: AtomicOp::Exchange, dst, .. } if dst.is_none_or(|dst| self.read_counts[dst] == 0) => {
                return Reading::default();
            }
            // It may be after one byte of its word.
            Op::Atomic { op: AtomicOp::CompareAndSwap | AtomicOp::Int(IntOp::And | IntOp::Or), access, .. } => {
                return Reading { inspected: 0, window: Some(0..access.size().into()) };
            }
            Op::Atomic { access, .. } => return Reading { inspected: 1, window: Some(0..access.size().into()) },
            _ => return Reading::default(),
        };
        let inspected = dsts.iter().rev().fold(0, |bits, &dst| bits << 1 | u8::from(self.inspected[dst]));
        if inspected == 0 && sets_bit_field(code, index) {
            return Reading::default();
        }
        let position = |instruction: &ptxkit_ir::Instruction| program.origins[instruction.origin].location;
        let mut window = 0..i64::from(access.size());
        // The loads of one copy stand together, and are of one line.
        let around = &code.instructions[index.saturating_sub(512)..code.instructions.len().min(index + 512)];
        for other in around.iter().filter(|it| position(it) == position(&code.instructions[index])) {
            if let Op::Load { access: sibling, .. } = other.op
                && sibling.base == access.base
            {
                let offset = sibling.offset.wrapping_sub(access.offset).clamp(-4096, 4096);
                window = window.start.min(offset)..window.end.max(offset + i64::from(sibling.size()));
            }
        }
        // The back end copies large structures byte by byte, in a loop of one block whose latch follows it.
        let goes_round = matches!(code.terminator, Terminator::Branch { .. })
            && code.terminator.successors().any(|next| next == block || next.0 == block.0 + 1);
        if access.width == Width::B8 && access.count == 1 && goes_round && code.instructions.len() < 16 {
            window = -LONGEST_PADDING..LONGEST_PADDING;
        }
        Reading { inspected, window: Some(window) }
    }
}

/// The rest only move bits about, as a compiler does to get at the fields in a word.
fn is_arithmetic(operation: Operation) -> bool {
    use Operation::*;
    match operation {
        Int(op, _) => !matches!(op, IntOp::And | IntOp::Or | IntOp::Shl | IntOp::Shr { .. }),
        Move(_) | Select(_) | Resize { .. } | Bits(..) => false,
        _ => true,
    }
}

/// Whether the load at `index` is masked, and a store to the same place follows.
fn sets_bit_field(code: &BasicBlock, index: usize) -> bool {
    let Op::Load { access, dsts } = &code.instructions[index].op else { return false };
    let (mut carriers, mut is_masked) = (dsts.to_vec(), false);
    for op in code.instructions[index + 1..].iter().take(64).map(|instruction| &instruction.op) {
        match op {
            _ if !op.reads().any(|reg| carriers.contains(&reg)) => {}
            Op::Store { access: to, .. } => return is_masked && (to.base, to.offset) == (access.base, access.offset),
            Op::Compute { operation, dst, args } if !is_arithmetic(*operation) => {
                is_masked |= matches!(operation, Operation::Int(IntOp::And | IntOp::Or, _)) && args[1].reg().is_none();
                carriers.push(*dst);
            }
            _ => return false,
        }
    }
    false
}
