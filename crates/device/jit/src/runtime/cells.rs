//! Moves values between the scratch area and registers as the interpreter has them.

use ptxkit_ir::Width;

use crate::manifest::{Cell, Input};

impl Cell {
    /// Fills `lanes` from the bytes of one cell.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], lanes: &mut [u64]) {
        let word = u64::from_le_bytes(*bytes.first_chunk().expect("a cell has a word at least"));
        match self.width {
            _ if self.is_scalar => lanes.fill(word),
            Width::Pred => (0..).zip(lanes).for_each(|(lane, bit)| *bit = word >> lane & 1),
            Width::B8 => unpack::<1>(bytes, lanes),
            Width::B16 => unpack::<2>(bytes, lanes),
            Width::B32 => unpack::<4>(bytes, lanes),
            Width::B64 => unpack::<8>(bytes, lanes),
        }
    }

    /// A scalar comes from the lane with the number `chosen`.
    #[inline(always)]
    pub fn write(self, bytes: &mut [u8], lanes: &[u64], chosen: usize) {
        match self.width {
            _ if self.is_scalar => pack::<8>(bytes, &[lanes[chosen]]),
            Width::Pred => pack::<8>(bytes, &[lanes.iter().rfold(0, |mask, &bit| mask << 1 | u64::from(bit != 0))]),
            Width::B8 => pack::<1>(bytes, lanes),
            Width::B16 => pack::<2>(bytes, lanes),
            Width::B32 => pack::<4>(bytes, lanes),
            Width::B64 => pack::<8>(bytes, lanes),
        }
    }
}

impl Input {
    /// Sets the lanes of its register, or adds to them if it is a term of an address.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8], lanes: &mut [u64]) {
        let Some(term) = &self.term else { return self.cell.read(bytes, lanes) };
        let (mut own, mask) = (ptxkit_warp::Lanes::default(), self.cell.width.mask());
        let sign = if term.signed { self.cell.width.sign_bit() } else { 0 };
        self.cell.read(bytes, &mut own[..lanes.len()]);
        for (value, offset) in own.iter_mut().zip(&term.offsets) {
            *value = value.wrapping_add(*offset);
        }
        for (sum, &value) in lanes.iter_mut().zip(own.iter()) {
            let extended = (value & mask ^ sign).wrapping_sub(sign);
            *sum = sum.wrapping_add(if term.scale == 1 { extended } else { extended.wrapping_mul(term.scale) });
        }
    }
}

#[inline(always)]
fn unpack<const N: usize>(bytes: &[u8], lanes: &mut [u64]) {
    for (lane, chunk) in lanes.iter_mut().zip(bytes.as_chunks::<N>().0) {
        let mut word = [0; 8];
        word[..N].copy_from_slice(chunk);
        *lane = u64::from_le_bytes(word);
    }
}

#[inline(always)]
fn pack<const N: usize>(bytes: &mut [u8], lanes: &[u64]) {
    for (chunk, value) in bytes.as_chunks_mut::<N>().0.iter_mut().zip(lanes) {
        chunk.copy_from_slice(&value.to_le_bytes()[..N]);
    }
}
