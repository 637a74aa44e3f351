//! The functions that a driver provides to kernels.

use ptxkit_ir::{Call, Id, SystemCall};
use ptxkit_memory::Kind;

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
        if let (SystemCall::MultiplyMatrices(product), LaneMask::ALL) = (function, active) {
            matrix::multiply(&product, call, self.grid.board, registers);
            return Ok(());
        }
        for lane in active.iter() {
            let argument = |index| call.arguments.get(index).map_or(0, |&value| Lanes::one_of(value, registers, lane));
            let thread = warp * WARP_SIZE as u32 + lane as u32;
            let memory = ThreadMemory { spaces: &self.spaces, thread };
            let result = match function {
                SystemCall::Vprintf => self.vprintf(&memory, argument(0), argument(1)),
                SystemCall::AssertFail => {
                    assertion(&memory, argument(0), argument(1), argument(2)).and_then(|text| Err(Cause::Assert(text)))
                }
                SystemCall::Malloc => Ok(self.malloc(argument(0))),
                SystemCall::Free => self.free(argument(0)).map(|()| 0),
                SystemCall::Launch => self.launch(thread, argument),
                SystemCall::LastError { clears } => Ok(self.last_error(thread, clears)),
                SystemCall::IsConstant => {
                    Ok(self.grid.memory.find(argument(0)).is_some_and(|range| range.kind() == Kind::Constant).into())
                }
                SystemCall::Texture(lookup) => {
                    let texel = self.spaces.look_up_texel(lookup, argument).map_err(|cause| Box::new((lane, cause)))?;
                    call.results.iter().zip(texel).for_each(|(dst, bits)| registers[dst.index()][lane] = bits.into());
                    continue;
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

    fn malloc(&self, size: u64) -> u64 {
        // With a minimum, the heap's limit also bounds the number of ranges.
        let (grid, size) = (self.grid, size.max(16));
        if size > grid.limits.heap_bytes.saturating_sub(grid.memory.used_by(grid.owner, Kind::Heap)) {
            return 0;
        }
        grid.memory.allocate(size, Kind::Heap, grid.owner).map_or(0, |range| range.start())
    }

    fn free(&mut self, address: u64) -> Result<(), Cause> {
        if address == 0 {
            return Ok(());
        }
        self.spaces.forget(address);
        self.grid.memory.free(address, &[Kind::Heap]).map_err(|_| Cause::InvalidFree(address))
    }
}

fn assertion(memory: &ThreadMemory<'_>, condition: u64, file: u64, line: u64) -> Result<String, Cause> {
    let text = |address| memory.string(address, usize::MAX).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(format!("`{}` ({}:{line})", text(condition)?, text(file)?))
}
