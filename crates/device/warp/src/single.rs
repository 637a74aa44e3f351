//! What a thread does when it is the only one of its warp, with no work spent on the other lanes.

use std::sync::atomic::{Ordering, fence};

use ptxkit_ir::{Access, SiteId, Width};

use crate::access::{Cell, with_cell};
use crate::translate::{Request, SiteKey};
use crate::{Cause, ThreadBlock};

/// An access by one thread of the block.
#[derive(Clone, Copy)]
pub struct SingleAccess<'a> {
    pub access: &'a Access,
    pub thread: u32,
    /// The value of the access's base.
    pub base: u64,
}

impl ThreadBlock<'_> {
    /// A weak load of up to 8 bytes. `None` unless the site's last access was such a load, from the same range.
    #[inline(always)]
    pub fn load_remembered<const BYTES: u32>(&self, site: SiteId, thread: u32, address: u64) -> Option<u64> {
        let host = self.spaces.recall(site, SiteKey::new(BYTES, false), thread, address)?;
        // SAFETY: `recall` gives only an aligned address that was checked for a load of this size.
        Some(with_cell!(Width::holding(BYTES), C => unsafe { C::at(host) }.get()))
    }

    /// As [`Self::load_remembered`], for a store.
    #[inline(always)]
    pub fn store_remembered<const BYTES: u32>(&self, site: SiteId, thread: u32, address: u64, bits: u64) -> Option<()> {
        let host = self.spaces.recall(site, SiteKey::new(BYTES, true), thread, address)?;
        // SAFETY: `recall` gives only an aligned address that was checked for a store of this size.
        with_cell!(Width::holding(BYTES), C => unsafe { C::at(host) }.set(bits));
        Some(())
    }

    /// Hands each element to `put`, with its index.
    #[inline(always)]
    pub fn load_single(&mut self, single: SingleAccess<'_>, mut put: impl FnMut(usize, u64)) -> Result<(), Box<Cause>> {
        let (access, host) = (single.access, self.host_address(single, false)?);
        for (index, offset) in access.element_offsets().enumerate() {
            // SAFETY: `host_address` checked the whole access, and its alignment.
            put(index, with_cell!(access.width, C => unsafe { C::at(host + offset) }.get()));
        }
        if access.semantics.order.acquires() {
            fence(Ordering::Acquire);
        }
        Ok(())
    }

    /// Takes each element from `get`, by its index.
    #[inline(always)]
    pub fn store_single(&mut self, single: SingleAccess<'_>, get: impl Fn(usize) -> u64) -> Result<(), Box<Cause>> {
        let (access, host) = (single.access, self.host_address(single, true)?);
        if access.semantics.order.releases() {
            fence(Ordering::Release);
        }
        for (index, offset) in access.element_offsets().enumerate() {
            // SAFETY: `host_address` checked the whole access, and its alignment.
            with_cell!(access.width, C => unsafe { C::at(host + offset) }.set(get(index)));
        }
        Ok(())
    }

    #[inline(always)]
    fn host_address(&mut self, single: SingleAccess<'_>, writes: bool) -> Result<u64, Box<Cause>> {
        let SingleAccess { access, thread, base } = single;
        let address = base.wrapping_add_signed(access.offset) & access.base_width.mask();
        let request = Request::of(access, writes);
        self.spaces.translate_single(access.site, request, thread, address)
    }
}
