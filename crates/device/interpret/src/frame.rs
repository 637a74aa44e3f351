//! What a call takes of a warp's registers and of a thread's stack.

use ptxkit_ir::{BasicBlockId, FRAME_ALIGN, Function, FunctionId, Program};
use ptxkit_warp::Cause;

use crate::group::Position;

/// The hidden registers that follow a call's registers.
pub const FRAME_ADDRESS: usize = 0;
pub const CALLERS_STACK_TOP: usize = 1;
pub const EXTRA_REGISTERS: usize = 2;

/// Registers are not saved on the stack, so its size alone would let endless recursion exhaust the host.
const MAX_REGISTER_BYTES: usize = 1 << 30;

#[inline(always)]
pub fn extra_registers(program: &Program, position: Position) -> usize {
    position.first_register as usize + program.functions[position.function].registers.len()
}

/// How many registers this call and its callers take.
#[inline(always)]
pub fn registers_used(program: &Program, position: Position) -> usize {
    extra_registers(program, position) + EXTRA_REGISTERS
}

#[inline(always)]
pub fn entry(program: &Program, caller: Position, function: FunctionId) -> Position {
    Position { function, block: BasicBlockId::ENTRY, index: 0, first_register: registers_used(program, caller) as u32 }
}

#[inline(always)]
pub fn reserve_registers<Register: Clone + Default>(registers: &mut Vec<Register>, count: usize) -> Result<(), Cause> {
    if registers.len() < count {
        if count * size_of::<Register>() > MAX_REGISTER_BYTES {
            return Err(Cause::StackOverflow);
        }
        registers.try_reserve(count - registers.len()).map_err(|_| Cause::OutOfHostMemory)?;
        registers.resize(count, Register::default());
    }
    Ok(())
}

/// Even a call without a frame takes some stack, so that endless recursion overflows it.
#[inline(always)]
pub fn bytes_of_call(callee: &Function) -> u64 {
    u64::from(callee.frame.size) + u64::from(FRAME_ALIGN)
}

/// Takes room on a stack, and gives its address. `align` is a power of two.
#[inline(always)]
pub fn grow_stack(top: &mut u64, size: u64, align: u32, stack_bytes: u32) -> Result<u64, Cause> {
    let (limit, padding) = (u64::from(stack_bytes), u64::from(align) - 1);
    let start = ((*top).min(limit) + padding) & !padding;
    *top = start.saturating_add(size);
    if *top > limit { Err(Cause::StackOverflow) } else { Ok(start) }
}

/// The function that an indirect call with so many arguments and results reaches.
pub fn callable(program: &Program, address: u64, arguments: usize, results: usize) -> Result<FunctionId, Cause> {
    let fits = |id: &FunctionId| {
        let callee = &program.functions[*id];
        callee.parameters.len() == arguments && callee.results.len() >= results
    };
    program.callable.get(&address).copied().filter(fits).ok_or(Cause::InvalidCall(address))
}
