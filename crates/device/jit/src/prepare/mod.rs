//! Rewrites a kernel into the form that is compiled. The result is still a program that the interpreter can run.

mod nan;
mod recompute;

use ptxkit_ir::{FunctionId, Program, order_blocks, verify_after};
use ptxkit_opt::simplify;

use crate::Declined;
use crate::analysis::Analysis;
use crate::host::Vectors;
use crate::rows::Rows;

const MOST_REGISTERS: usize = 250_000;

pub fn prepare(original: &Program, rows: Rows, vectors: Vectors) -> Result<Program, Declined> {
    let mut program = original.clone();
    let mut kernel = ptxkit_opt::inline_calls(original, &mut program.site_count)?;
    if kernel.registers.len() > MOST_REGISTERS {
        return Err(Declined::Registers(MOST_REGISTERS));
    }
    // Just enough for the analysis to see constant strides and no false uses. LLVM does the rest.
    simplify::fold_constants(&mut kernel, |op| simplify::known_from_block_size(op, rows.block_size));
    simplify::remove_dead_code(&mut kernel);
    order_blocks(&mut kernel).map_err(|_| Declined::TooTangled)?;
    nan::run(&mut kernel);
    ptxkit_opt::split_at_stops(&mut kernel);
    kernel.waiting_latches = ptxkit_ir::waiting_latches(&kernel);
    if kernel.ops().any(|op| matches!(op, ptxkit_ir::Op::Barrier { .. })) {
        let analysis = Analysis::of(&kernel, rows, vectors);
        recompute::run(&mut kernel, &analysis);
        simplify::remove_dead_code(&mut kernel);
    }
    program.functions[FunctionId::KERNEL] = kernel;
    verify_after("preparing for the JIT", &program);
    Ok(program)
}
