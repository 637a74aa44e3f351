//! Tells whether a store would change anything. Threads that race to store the same value do no harm.

use ptxkit_ir::{Op, window};

use super::Watch;
use super::access::Use;

impl Watch<'_, '_> {
    /// Whether the access is a store of what the last store there has left. That may be by a lower lane of this one.
    pub(super) fn stores_same_value(&self, used: &Use<'_>, lane: usize) -> bool {
        let (threads, address) = (used.threads, used.addresses[lane]);
        let Op::Store { access, values } = &threads.instruction(self.launch.code.program).op else { return false };
        let earlier = (0..lane).rfind(|&other| threads.lanes.has(other) && used.addresses[other] == address);
        values.iter().zip(access.element_offsets()).all(|(&value, offset)| {
            let held = match earlier {
                Some(other) => Some(threads.read(value, other)),
                None => self.peek(address + offset, access.width.bytes() as usize),
            };
            held.is_some_and(|held| (held ^ threads.read(value, lane)) & access.width.mask() == 0)
        })
    }

    /// Reads up to 8 bytes of global or shared memory, as they will be once the copies in flight have landed.
    fn peek(&self, address: u64, size: usize) -> Option<u64> {
        let mut bytes = [0; 8];
        if window::holding(address) != window::SHARED {
            let range = self.launch.grid.range_at(address).filter(|range| range.contains(address, size as u64))?;
            range.read(address - range.start(), &mut bytes[..size]);
            return Some(u64::from_le_bytes(bytes));
        }
        if let Some(word) = self.block.copies.word_in_flight(address).filter(|_| size == 4) {
            return Some(word.into());
        }
        let offset = address - window::SHARED;
        if offset + size as u64 > self.launch.grid.shared_bytes().into() {
            return None;
        }
        let source = std::ptr::with_exposed_provenance::<u8>((self.block.shared_on_host + offset) as usize);
        // SAFETY: the bytes are within the shared memory of the block whose turn it is, which only this thread touches.
        unsafe { source.copy_to(bytes.as_mut_ptr(), size) };
        Some(u64::from_le_bytes(bytes))
    }
}
