//! Stream memory operations: a stream writes a word of memory, or waits for one to have a value.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, Result, require};
use ptxkit_memory::{Kind, MemoryTable, Range};
use ptxkit_schedule::Usage;

use crate::stream_threads::{WorkKind, poll_until};
use crate::trail::Announced;
use crate::{Context, Driver, Handle, NodeKind, Stream, output};

const LARGEST_BATCH: usize = 255;

/// `CUstreamWaitValue_flags`.
mod wait {
    pub const AT_LEAST: u32 = 0;
    pub const EQUAL: u32 = 1;
    pub const AND: u32 = 2;
    pub const NOR: u32 = 3;
    pub const FLUSH: u32 = 1 << 30;
}

/// `CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER`, which only permits what the device does not do.
const NO_BARRIER: c_uint = 1;

/// `CUstreamBatchMemOpParams`, with the fields of a wait or a write.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MemoryOperation {
    kind: c_uint,
    address: Address,
    /// An operation on 32 bits has only the low half.
    value: u64,
    flags: c_uint,
    unused: [u64; 2],
}

/// Operations that have been checked, and that run in order.
pub struct Batch {
    pub context: Handle<Context>,
    pub operations: Vec<MemoryOperation>,
}

impl Driver {
    pub fn operate_on_memory(&self, operations: &[MemoryOperation], stream: Handle<Stream>) -> Result<()> {
        let batch = self.batch(operations, self.stream_or_captured(stream)?.context())?;
        if self.capture(stream, || Ok(NodeKind::Batch(Arc::clone(&batch))))? {
            return Ok(());
        }
        self.submit_batch(&batch, &self.stream(stream)?)
    }

    /// The null handle means the current context.
    pub fn batch(&self, operations: &[MemoryOperation], context: Handle<Context>) -> Result<Arc<Batch>> {
        let context = self.context(context)?;
        require(operations.len() <= LARGEST_BATCH)?;
        operations.iter().try_for_each(|operation| self.range_of(operation, &context).map(drop))?;
        Ok(Arc::new(Batch { context: context.handle, operations: operations.to_vec() }))
    }

    /// The addresses are checked again, since they may have been freed.
    pub(crate) fn submit_batch(&self, batch: &Batch, stream: &Stream) -> Result<()> {
        let context = self.context(batch.context)?;
        for &operation in &batch.operations {
            if self.range_of(&operation, &context)?.is_none() {
                continue;
            }
            let (memory, work) = (Arc::clone(&self.memory), stream.announce());
            stream.submit_suspendable(None, WorkKind::Device, move |context| {
                let context = Arc::clone(context);
                poll_until(move || operation.attempt(&memory, &work, &context) || context.stops_waiting())
            })?;
        }
        Ok(())
    }

    /// The range that holds the operation's word. A barrier has none, and nothing to do: writes are in order.
    fn range_of(&self, operation: &MemoryOperation, context: &Context) -> Result<Option<Arc<Range>>> {
        let &MemoryOperation { kind, address, flags, .. } = operation;
        match kind {
            MemoryOperation::BARRIER => return Ok(None),
            MemoryOperation::WRITE_32 | MemoryOperation::WRITE_64 => require(flags <= NO_BARRIER)?,
            _ if operation.is_wait() && flags & wait::FLUSH == 0 => require(flags <= wait::NOR)?,
            _ if operation.is_wait() || kind == MemoryOperation::FLUSH => {
                say("the CPU device cannot flush remote writes");
                return Err(Error::NOT_SUPPORTED);
            }
            0 => return Err(Error::INVALID_VALUE),
            _ => {
                say(format_args!("the CPU device does not support CUstreamBatchMemOpType {kind}"));
                return Err(Error::NOT_SUPPORTED);
            }
        }
        let (range, size) = (self.memory.find(address).ok_or(Error::INVALID_VALUE)?, operation.size() as u64);
        require(range.contains(address, size) && address.is_multiple_of(size))?;
        require(range.entitled(!operation.is_wait()) >> context.device & 1 != 0)?;
        // The reference rules out managed memory for 32 bits only.
        require(range.kind() != Kind::Heap && (range.kind() != Kind::Managed || size == 8))?;
        Ok(Some(range))
    }
}

impl MemoryOperation {
    /// `CUstreamBatchMemOpType`.
    pub const WAIT_32: c_uint = 1;
    pub const WRITE_32: c_uint = 2;
    const FLUSH: c_uint = 3;
    pub const WAIT_64: c_uint = 4;
    pub const WRITE_64: c_uint = 5;
    const BARRIER: c_uint = 6;

    pub fn new(kind: c_uint, address: Address, value: u64, flags: c_uint) -> Self {
        Self { kind, address, value, flags, unused: [0; 2] }
    }

    /// Says whether the operation is done. No range is held between attempts, since that would hold up its export.
    fn attempt(&self, memory: &MemoryTable, work: &Option<Announced>, context: &Context) -> bool {
        let (address, size) = (self.address, self.size());
        let Some(range) = memory.find(address).filter(|range| range.contains(address, size as u64)) else {
            let reason = format!("a stream's memory operation is on {address:#x}, which has been freed");
            context.fail(Error::ILLEGAL_ADDRESS, || output::explain_fault(&reason));
            return true;
        };
        if self.is_wait() {
            let is_done = self.is_satisfied_by(range.load_word(address - range.start(), size));
            work.iter().filter(|_| is_done).for_each(|work| work.uses(Usage::Poll, address, size));
            return is_done;
        }
        if let Some(work) = work {
            work.uses(Usage::Signal, address, size);
            work.tool.host_wrote(address, None, size);
        }
        range.store_word(address - range.start(), size, self.value);
        true
    }

    fn is_wait(&self) -> bool {
        matches!(self.kind, Self::WAIT_32 | Self::WAIT_64)
    }

    fn size(&self) -> usize {
        if matches!(self.kind, Self::WAIT_64 | Self::WRITE_64) { 8 } else { 4 }
    }

    fn is_satisfied_by(&self, word: u64) -> bool {
        // With the word at the top, one sign bit serves both sizes.
        let unused_bits = u64::BITS - 8 * self.size() as u32;
        let (word, value) = (word << unused_bits, self.value << unused_bits);
        match self.flags {
            wait::AT_LEAST => word.wrapping_sub(value).cast_signed() >= 0,
            wait::EQUAL => word == value,
            wait::AND => word & value != 0,
            _ => !(word | value) >> unused_bits != 0,
        }
    }
}

impl Batch {
    pub(crate) fn waits(&self) -> bool {
        self.operations.iter().any(MemoryOperation::is_wait)
    }

    /// Whether an instantiated graph can take the change.
    pub(crate) fn may_become(&self, new: &Self) -> bool {
        let kinds = |batch: &Self| Vec::from_iter(batch.operations.iter().map(|operation| operation.kind));
        self.context == new.context && kinds(self) == kinds(new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_compares_cyclically_and_looks_only_at_its_own_bits() {
        let holds = |kind, flags, value, word| MemoryOperation::new(kind, 0, value, flags).is_satisfied_by(word);
        let (narrow, wide) = (MemoryOperation::WAIT_32, MemoryOperation::WAIT_64);
        assert!(holds(narrow, wait::AT_LEAST, 0xffff_fff0, 3) && !holds(wide, wait::AT_LEAST, 0xffff_fff0, 3));
        assert!(holds(narrow, wait::AT_LEAST, 3, 3) && !holds(narrow, wait::AT_LEAST, 4, 3));
        assert!(holds(narrow, wait::EQUAL, 1 << 40 | 5, 5) && !holds(wide, wait::EQUAL, 1 << 40 | 5, 5));
        assert!(holds(narrow, wait::AND, 6, 2) && !holds(narrow, wait::AND, 6, 9));
        assert!(!holds(narrow, wait::NOR, 0xffff_0000, 0xffff) && holds(wide, wait::NOR, 0xffff_0000, 0xffff));
    }
}
