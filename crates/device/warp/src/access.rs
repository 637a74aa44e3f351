//! Loads and stores.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering, fence};

use ptxkit_ir::{Access, Id, Reg, Value};

use crate::fault::LaneResult;
use crate::lanes::{HALF_WARP, HalfWarp};
use crate::translate::{AddressSpaces, Request};
use crate::{LaneMask, Lanes, indivisible};

/// An integer in device memory. Kernels may race, so even weak accesses are relaxed atomics, one cell at a time.
///
/// The exception is half a warp of adjacent cells, which moves as one vector, as it does in generated code. If a kernel
/// races with that, Rust's rules call the result undefined, and we cannot rule that out: Rust has no atomic vectors.
/// On every host it gives some mix of old and new bytes, which we only ever treat as a kernel's data.
pub trait Cell: Sized + 'static {
    /// # Safety
    /// As for [`Self::at`], for half a warp of cells.
    unsafe fn get_half(address: u64) -> HalfWarp;
    /// # Safety
    /// As for [`Self::get_half`].
    unsafe fn set_half(address: u64, half: &HalfWarp);
    /// # Safety
    /// `address` is aligned for the type, and its bytes stay alive while the reference is used.
    unsafe fn at<'a>(address: u64) -> &'a Self;
    fn get(&self) -> u64;
    fn set(&self, bits: u64);
    /// Gives the old value.
    fn modify(&self, new: impl Fn(u64) -> u64) -> u64;
}

macro_rules! cells {
    ($($atomic:ty: $plain:ty),*) => {$(
        impl Cell for $atomic {
            #[inline(always)]
            unsafe fn get_half(address: u64) -> HalfWarp {
                // SAFETY: the caller's promise.
                let cells = unsafe { std::ptr::with_exposed_provenance::<[$plain; HALF_WARP]>(address as usize).read() };
                let mut half = [0; HALF_WARP];
                half.iter_mut().zip(cells).for_each(|(bits, cell)| *bits = cell.into());
                half
            }

            #[inline(always)]
            unsafe fn set_half(address: u64, half: &HalfWarp) {
                let mut cells = [0; HALF_WARP];
                cells.iter_mut().zip(half).for_each(|(cell, &bits)| *cell = bits as $plain);
                // SAFETY: the caller's promise.
                unsafe { std::ptr::with_exposed_provenance_mut::<[$plain; HALF_WARP]>(address as usize).write(cells) };
            }

            #[inline(always)]
            unsafe fn at<'a>(address: u64) -> &'a Self {
                // SAFETY: the caller's promise.
                unsafe { &*std::ptr::with_exposed_provenance(address as usize) }
            }

            #[inline(always)]
            fn get(&self) -> u64 {
                self.load(Ordering::Relaxed).into()
            }

            #[inline(always)]
            fn set(&self, bits: u64) {
                self.store(bits as _, Ordering::Relaxed);
            }

            #[inline(always)]
            fn modify(&self, new: impl Fn(u64) -> u64) -> u64 {
                // Writing back what is there would only take the cache line from whoever is being waited for.
                let changed = |old: _| Some(new(u64::from(old)) as _).filter(|&new| new != old);
                let (Ok(old) | Err(old)) = self.fetch_update(Ordering::AcqRel, Ordering::Acquire, changed);
                old.into()
            }
        }
    )*};
}

cells!(AtomicU8: u8, AtomicU16: u16, AtomicU32: u32, AtomicU64: u64);

/// Evaluates `$body` with `$cell` as the [`Cell`] of a width.
macro_rules! with_cell {
    ($width:expr, $cell:ident => $body:expr) => {
        match $width {
            Width::Pred | Width::B8 => with_cell!(@ AtomicU8, $cell, $body),
            Width::B16 => with_cell!(@ AtomicU16, $cell, $body),
            Width::B32 => with_cell!(@ AtomicU32, $cell, $body),
            Width::B64 => with_cell!(@ AtomicU64, $cell, $body),
        }
    };
    (@ $atomic:ident, $cell:ident, $body:expr) => {{
        type $cell = std::sync::atomic::$atomic;
        $body
    }};
}
pub(crate) use with_cell;

#[inline(always)]
pub fn host_addresses(
    spaces: &mut AddressSpaces<'_>,
    access: &Access,
    writes: bool,
    warp: u32,
    active: LaneMask,
    registers: &[Lanes],
) -> LaneResult<Lanes> {
    translate(spaces, access, Request::of(access, writes), warp, active, registers)
}

/// Checks the active lanes' addresses for a request, and gives those that the host knows the bytes by.
#[inline(always)]
pub fn translate(
    spaces: &mut AddressSpaces<'_>,
    access: &Access,
    request: Request,
    warp: u32,
    active: LaneMask,
    registers: &[Lanes],
) -> LaneResult<Lanes> {
    let (base, mask) = (Lanes::of(access.base, registers), access.base_width.mask());
    let addresses = Lanes::from_fn(|lane| base[lane].wrapping_add_signed(access.offset) & mask);
    spaces.translate(access.site, request, warp, active, &addresses)
}

impl AddressSpaces<'_> {
    /// `C` is the cell of the access's width.
    #[inline(always)]
    pub fn load<C: Cell>(
        &mut self,
        access: &Access,
        dsts: &[Reg],
        warp: u32,
        active: LaneMask,
        registers: &mut [Lanes],
    ) -> LaneResult<()> {
        let host = host_addresses(self, access, false, warp, active, registers)?;
        if access.is_indivisible_vector() {
            // SAFETY: `host_addresses` checked the whole access, and its alignment.
            unsafe { indivisible::load(access, dsts, &host, active, registers) };
        } else {
            for (offset, dst) in access.element_offsets().zip(dsts) {
                let dst = &mut registers[dst.index()];
                // SAFETY: as above.
                active.for_each(|lane| dst[lane] = unsafe { C::at(host[lane] + offset) }.get());
            }
        }
        if access.semantics.order.acquires() {
            fence(Ordering::Acquire);
        }
        Ok(())
    }

    /// As [`Self::load`].
    #[inline(always)]
    pub fn store<C: Cell>(
        &mut self,
        access: &Access,
        values: &[Value],
        warp: u32,
        active: LaneMask,
        registers: &[Lanes],
    ) -> LaneResult<()> {
        let host = host_addresses(self, access, true, warp, active, registers)?;
        if access.semantics.order.releases() {
            fence(Ordering::Release);
        }
        if access.is_indivisible_vector() {
            // SAFETY: `host_addresses` checked the whole access, and its alignment.
            unsafe { indivisible::store(access, values, &host, active, registers) };
        } else {
            for (offset, &value) in access.element_offsets().zip(values) {
                let value = Lanes::of(value, registers);
                // SAFETY: as above.
                active.for_each(|lane| unsafe { C::at(host[lane] + offset) }.set(value[lane]));
            }
        }
        Ok(())
    }
}
