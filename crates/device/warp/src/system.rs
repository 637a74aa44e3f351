//! The functions that a driver provides to kernels.

use ptxkit_ir::{Call, Id, SystemCall, Value};
use ptxkit_memory::{HeapUser, Kind};

use crate::fault::LaneResult;
use crate::printf::{self, ThreadMemory};
use crate::{Cause, LaneMask, Lanes, ThreadBlock, WARP_SIZE, matrix};

impl ThreadBlock<'_> {
    pub(crate) fn system_call(
        &mut self,
        function: SystemCall,
        call: &Call,
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> LaneResult<()> {
        match function {
            SystemCall::MultiplyMatrices(product) if active == LaneMask::ALL => {
                matrix::multiply(&product, call, self.grid.board, registers);
            }
            SystemCall::Malloc => self.malloc(call, active, registers),
            SystemCall::Free => self.free(call, active, registers)?,
            SystemCall::Texture(lookup) => self.look_up_texels(lookup, call, active, registers)?,
            _ => self.call_in_each_lane(function, call, warp, active, registers)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn call_in_each_lane(
        &mut self,
        function: SystemCall,
        call: &Call,
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> LaneResult<()> {
        for lane in active.iter() {
            let argument = |index| call.arguments.get(index).map_or(0, |&value| Lanes::one_of(value, registers, lane));
            let thread = warp * WARP_SIZE as u32 + lane as u32;
            let memory = ThreadMemory { spaces: &self.spaces, thread };
            let result = match function {
                SystemCall::Vprintf => self.vprintf(&memory, argument(0), argument(1)),
                SystemCall::AssertFail => {
                    assertion(&memory, argument(0), argument(1), argument(2)).and_then(|text| Err(Cause::Assert(text)))
                }
                SystemCall::Malloc | SystemCall::Free | SystemCall::Texture(_) => {
                    unreachable!("the whole warp calls it at once")
                }
                SystemCall::Launch => self.launch(thread, argument),
                SystemCall::LastError { clears } => Ok(self.last_error(thread, clears)),
                SystemCall::IsConstant => {
                    Ok(self.grid.memory.find(argument(0)).is_some_and(|range| range.kind() == Kind::Constant).into())
                }
                SystemCall::Surface(place) => self.spaces.locate_in_surface(place, argument),
                SystemCall::TextureQuery(query) => {
                    self.spaces.query_texture(query, argument(0), argument(1) as u32).map(u64::from)
                }
                SystemCall::MultiplyMatrices(_) => Err(Cause::IncompleteWarp),
            };
            let result = result.map_err(|cause| Box::new((lane, cause)))?;
            if let Some(dst) = call.results.first() {
                registers[dst.index()][lane] = result;
            }
        }
        Ok(())
    }

    /// Unlike C's, it gives the number of arguments, and -1 for a null format.
    fn vprintf(&self, memory: &ThreadMemory<'_>, format: u64, arguments: u64) -> Result<u64, Cause> {
        if format == 0 {
            return Ok(u32::MAX.into());
        }
        let (text, argument_count) = printf::format(memory, format, arguments)?;
        (self.grid.print)(&text);
        Ok(argument_count.into())
    }

    #[inline(never)]
    fn malloc(&mut self, call: &Call, active: LaneMask, registers: &mut [Lanes]) {
        self.spaces.drop_released();
        let (grid, size) = (self.grid, only_argument(call));
        let user = HeapUser { owner: grid.owner, device: grid.device, limit: grid.limits.heap_bytes };
        let mut heap = grid.memory.lock_heap();
        for lane in active.iter() {
            let start = heap.malloc(user, Lanes::one_of(size, registers, lane)).unwrap_or(0);
            if let Some(dst) = call.results.first() {
                registers[dst.index()][lane] = start;
            }
        }
    }

    #[inline(never)]
    fn free(&mut self, call: &Call, active: LaneMask, registers: &[Lanes]) -> LaneResult<()> {
        self.spaces.drop_released();
        self.spaces.forget_heap();
        let (start, mut heap) = (only_argument(call), self.grid.memory.lock_heap());
        for lane in active.iter() {
            let start = Lanes::one_of(start, registers, lane);
            if start != 0 {
                heap.free(start).map_err(|_| Box::new((lane, Cause::InvalidFree(start))))?;
                self.spaces.release(start);
            }
        }
        Ok(())
    }
}

fn only_argument(call: &Call) -> Value {
    call.arguments.first().copied().unwrap_or(Value::Const(0))
}

fn assertion(memory: &ThreadMemory<'_>, condition: u64, file: u64, line: u64) -> Result<String, Cause> {
    let text = |address| memory.string(address, usize::MAX).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(format!("`{}` ({}:{line})", text(condition)?, text(file)?))
}
