//! Vectors that each lane [moves in one piece](Access::is_indivisible_vector).

use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, Ordering};

use portable_atomic::AtomicU128;
use ptxkit_ir::{Access, Id, Reg, Value};

use crate::access::Cell;
use crate::{LaneMask, Lanes};

/// # Safety
/// The access has 2, 4, 8 or 16 bytes. Each active lane's host address is that of so many live bytes, and aligned to them.
pub unsafe fn load(access: &Access, dsts: &[Reg], host: &Lanes, active: LaneMask, registers: &mut [Lanes]) {
    for lane in active.iter() {
        // SAFETY: the caller's promise.
        let whole: u128 = unsafe {
            match access.size() {
                2 => AtomicU16::at(host[lane]).get().into(),
                4 => AtomicU32::at(host[lane]).get().into(),
                8 => AtomicU64::at(host[lane]).get().into(),
                _ => widest_at(host[lane]).load(Ordering::Relaxed),
            }
        };
        for (offset, dst) in access.element_offsets().zip(dsts) {
            registers[dst.index()][lane] = (whole >> (8 * offset)) as u64 & access.width.mask();
        }
    }
}

/// # Safety
/// As for [`load`].
pub unsafe fn store(access: &Access, values: &[Value], host: &Lanes, active: LaneMask, registers: &[Lanes]) {
    for lane in active.iter() {
        let whole = access.element_offsets().zip(values).fold(0, |whole, (offset, &value)| {
            whole | u128::from(Lanes::one_of(value, registers, lane) & access.width.mask()) << (8 * offset)
        });
        // SAFETY: the caller's promise.
        unsafe {
            match access.size() {
                2 => AtomicU16::at(host[lane]).set(whole as u64),
                4 => AtomicU32::at(host[lane]).set(whole as u64),
                8 => AtomicU64::at(host[lane]).set(whole as u64),
                _ => widest_at(host[lane]).store(whole, Ordering::Relaxed),
            }
        }
    }
}

/// # Safety
/// As for [`Cell::at`].
unsafe fn widest_at<'a>(address: u64) -> &'a AtomicU128 {
    // SAFETY: the caller's promise.
    unsafe { &*std::ptr::with_exposed_provenance(address as usize) }
}
