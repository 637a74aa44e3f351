//! Access between devices. They share the host's memory, so any two can be peers once they ask.

use std::ffi::{c_int, c_uint};
use std::sync::Arc;

use ptxkit_cuda_abi::{Copy3d, Error, Result, require};

use crate::{Context, Driver, Handle, Stream};

/// `CUdevice_P2PAttribute`.
mod attribute {
    pub const PERFORMANCE_RANK: u32 = 1;
    pub const ACCESS: u32 = 2;
    pub const NATIVE_ATOMICS: u32 = 3;
    pub const ARRAY_ACCESS: u32 = 4;
    pub const ONLY_SOME_NATIVE_ATOMICS: u32 = 5;
}

impl Driver {
    pub fn can_access_peer(&self, device: c_int, peer: c_int) -> Result<bool> {
        Ok(self.check_device(device)? != self.check_device(peer)?)
    }

    pub fn peer_attribute(&self, attribute: c_uint, device: c_int, peer: c_int) -> Result<c_int> {
        match attribute {
            _ if !self.can_access_peer(device, peer)? => Err(Error::INVALID_DEVICE),
            attribute::ACCESS | attribute::NATIVE_ATOMICS | attribute::ARRAY_ACCESS => Ok(1),
            attribute::PERFORMANCE_RANK | attribute::ONLY_SOME_NATIVE_ATOMICS => Ok(0),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    pub fn enable_peer_access(&self, peer: Handle<Context>, flags: c_uint) -> Result<()> {
        let (context, peer) = (self.current()?, self.peer(peer)?);
        require(flags == 0)?;
        if context.device == peer.device {
            let is_itself = Arc::ptr_eq(&context, &peer);
            return Err(if is_itself { Error::INVALID_CONTEXT } else { Error::PEER_ACCESS_UNSUPPORTED });
        }
        let is_new = context.peers.lock().insert(peer.owner);
        self.update_audience(&peer);
        if is_new { Ok(()) } else { Err(Error::PEER_ACCESS_ALREADY_ENABLED) }
    }

    pub fn disable_peer_access(&self, peer: Handle<Context>) -> Result<()> {
        let (context, peer) = (self.current()?, self.peer(peer)?);
        let was_enabled = context.peers.lock().remove(&peer.owner);
        self.update_audience(&peer);
        if was_enabled { Ok(()) } else { Err(Error::PEER_ACCESS_NOT_ENABLED) }
    }

    /// With no stream, the copy takes its turn in both contexts as well as in the current one.
    ///
    /// # Safety
    /// As for [`Self::copy`].
    pub unsafe fn copy_between_peers(
        &self,
        copy: &Copy3d,
        [from, to]: [Handle<Context>; 2],
        stream: Option<Handle<Stream>>,
    ) -> Result<()> {
        let contexts = [self.peer(from)?.handle, self.peer(to)?.handle, Handle::NULL];
        let wait = || contexts.into_iter().filter(|_| stream.is_none()).try_for_each(|it| self.synchronize(it));
        // SAFETY: the contract above.
        wait().and_then(|()| unsafe { self.copy(copy, stream) }).and_then(|()| wait())
    }

    /// Opens a context's memory to its own device, and to those of the contexts that have asked for it.
    fn update_audience(&self, context: &Context) {
        let peers = self.contexts.all().into_iter().filter(|other| other.peers.lock().contains(&context.owner));
        self.memory.set_audience(context.owner, peers.fold(1 << context.device, |bits, peer| bits | 1 << peer.device));
    }

    fn peer(&self, handle: Handle<Context>) -> Result<Arc<Context>> {
        self.contexts.get(handle).or(Err(Error::INVALID_CONTEXT))
    }
}
