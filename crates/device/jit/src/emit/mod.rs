//! Writes the LLVM function that runs some blocks in a row of the grid.
//!
//! For each it goes round the block's warps, and runs each from where it stopped to its next barrier or its end.
//! Registers and masks are `alloca`s, which LLVM turns into SSA form.

mod atomic;
mod bounds;
mod collective;
mod control;
mod fast_loop;
mod hoist;
mod indexed;
mod instruction;
mod interleaved;
mod mask;
mod matrix;
mod memory;
mod operation;
mod prefetch;
mod round;
mod safepoint;
mod scalar;
mod scattered;
mod shaped;
mod special;
mod spin_budget;
mod text;
mod value;

use ptxkit_ir::{BasicBlockId, Function, FunctionId, IdVec, KernelInfo, Program, Reg, SiteId};
use rustc_hash::FxHashMap;

use self::indexed::Indexed;
pub use self::instruction::is_call_for_miss;
use self::scalar::Lane;
use self::shaped::Shaped;
use self::text::{ATTRIBUTES, METADATA, Text};
use self::value::{Type, Val};
use crate::analysis::{Analysis, range_holders};
use crate::frame::{FrameLayout, SlowStep};
use crate::rows::Rows;
use crate::run::Context;

pub const ENTRY_NAME: &str = "run_blocks";

/// A larger kernel takes clang seconds as it is.
const MOST_OPS_TO_COPY: usize = 4000;

struct Emitter<'a> {
    kernel: &'a Function,
    info: &'a KernelInfo,
    analysis: &'a Analysis,
    layout: &'a FrameLayout,
    rows: Rows,
    outlives_block: IdVec<Reg, bool>,
    loop_depths: IdVec<BasicBlockId, u32>,
    /// Whether blocks may be written a second time, for when all lanes are active.
    has_whole_copies: bool,
    text: Text,
    slow_steps: Vec<SlowStep>,
    range_holders: FxHashMap<SiteId, SiteId>,
    /// The sites that are checked for the whole block, each with its bit.
    hoisted: FxHashMap<SiteId, u64>,
    /// For each vector of predicates that was made from a mask, that mask.
    masks: FxHashMap<String, Val>,
    /// The number of the running warp, and its frame.
    warp: Val,
    frame: Val,
    /// The block that is being written, its mask, and the registers that it has read or written so far.
    block: BasicBlockId,
    active: Val,
    has_all_lanes: bool,
    registers: FxHashMap<Reg, Shaped>,
    /// Those of them that have this form in the active lanes.
    indexed: FxHashMap<Reg, Indexed>,
    /// The address register and the offset of the block's last prefetch.
    last_prefetch: Option<(Reg, i64)>,
    /// Set within a scalar loop, where every register counts as uniform.
    lane: Option<Lane<'a>>,
}

pub fn emit(program: &Program, analysis: &Analysis, layout: &FrameLayout) -> (String, Vec<SlowStep>) {
    let kernel = &program.functions[FunctionId::KERNEL];
    let mut outlives_block = kernel.registers.table(false);
    kernel.blocks.ids().flat_map(|block| analysis.live_in(block)).for_each(|reg| outlives_block[reg] = true);
    let mut emitter = Emitter {
        kernel,
        info: &program.info,
        analysis,
        layout,
        rows: analysis.rows,
        outlives_block,
        loop_depths: kernel.loop_depths(),
        has_whole_copies: !analysis.vectors.has_mask_registers() && kernel.ops().count() <= MOST_OPS_TO_COPY,
        text: Text::default(),
        slow_steps: Vec::new(),
        range_holders: range_holders(kernel),
        hoisted: FxHashMap::default(),
        masks: FxHashMap::default(),
        warp: Type::I32.zero(),
        frame: Type::POINTER.zero(),
        block: BasicBlockId::ENTRY,
        active: Type::I32.zero(),
        has_all_lanes: false,
        registers: FxHashMap::default(),
        indexed: FxHashMap::default(),
        last_prefetch: None,
        lane: None,
    };
    emitter.function();
    let Text { body, declarations, functions, .. } = emitter.text;
    let context = format!("ptr noalias readonly dereferenceable({}) %context", size_of::<Context>());
    let header = format!("define i32 @{ENTRY_NAME}({context}, ptr noalias align 64 %frames) {ATTRIBUTES}");
    let rest = String::from_iter(functions.into_values().chain(declarations));
    (format!("{header} {{\n{body}}}\n{rest}{METADATA}"), emitter.slow_steps)
}

impl Emitter<'_> {
    /// Reads the field of the [`Context`] at this offset.
    fn context(&mut self, ty: Type, offset: usize) -> Val {
        self.text.load_invariant(ty, &Type::POINTER.named("%context"), offset as u64)
    }
}
