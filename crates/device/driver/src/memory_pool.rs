//! Memory pools. One keeps nothing in reserve here, so it is only a limit, some settings and an account.

use std::ffi::{c_int, c_uint};
use std::os::fd::RawFd;
use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, Result, require};
use ptxkit_memory::{Content, Owner, SharedFile};
use rustc_hash::FxHashMap;

use crate::context::fresh_owner;
use crate::handle::Table;
use crate::location::{FILE_DESCRIPTOR, access};
use crate::{Access, Driver, Handle, Location, Placement, sharing};

/// `CUmemPool_attribute`.
mod attribute {
    pub const FIRST_OF_REUSE: u32 = 1;
    pub const LAST_OF_REUSE: u32 = 3;
    pub const RELEASE_THRESHOLD: u32 = 4;
    pub const RESERVED: u32 = 5;
    pub const MOST_RESERVED: u32 = 6;
    pub const USED: u32 = 7;
    pub const MOST_USED: u32 = 8;
}

/// `CUmemPoolProps`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PoolProperties {
    pub placement: Placement,
    windows_only: usize,
    /// Zero for no limit.
    max_size: usize,
    reserved: [u8; 56],
}

pub struct Pool {
    pub(crate) handle: Handle<Pool>,
    pub(crate) device: c_int,
    pub(crate) owner: Owner,
    /// What stands for a shareable pool in other processes. Each allocation that is exported has a file of its own.
    pub(crate) file: Option<SharedFile>,
    pub(crate) is_imported: bool,
    max_size: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    used: u64,
    /// By attribute.
    values: FxHashMap<c_uint, u64>,
    /// By device.
    peer_access: FxHashMap<c_int, c_uint>,
}

pub(crate) struct Pools {
    table: Table<Pool>,
    /// For each device, its default pool and the one that the program last chose.
    devices: Vec<(Handle<Pool>, Mutex<Handle<Pool>>)>,
}

impl Driver {
    pub fn create_pool(&self, properties: &PoolProperties) -> Result<Handle<Pool>> {
        let (device, max_size) = (self.device_for(properties.placement)?, properties.max_size);
        let file = match properties.placement.handle_types {
            0 => None,
            _ => Some(SharedFile::create(Content::Pool, self.board(device)?, 0).map_err(sharing::refusal)?),
        };
        Ok(self.pools.table.add_with(|handle| Pool { file, max_size, ..Pool::new(handle, device) }))
    }

    /// What was allocated from the pool stays until it is freed.
    pub fn destroy_pool(&self, handle: Handle<Pool>) -> Result<()> {
        require(self.default_pool(self.pool(handle)?.device)? != handle)?;
        self.pools.table.remove(handle).map(drop)
    }

    pub fn pool(&self, handle: Handle<Pool>) -> Result<Arc<Pool>> {
        self.pools.table.get(handle).or(Err(Error::INVALID_VALUE))
    }

    pub fn default_pool(&self, device: c_int) -> Result<Handle<Pool>> {
        Ok(self.pools.devices[self.check_device(device)? as usize].0)
    }

    pub fn current_pool(&self, device: c_int) -> Result<Handle<Pool>> {
        let (default, chosen) = &self.pools.devices[self.check_device(device)? as usize];
        Ok(self.pool(*chosen.lock()).map_or(*default, |pool| pool.handle))
    }

    pub fn set_current_pool(&self, device: c_int, handle: Handle<Pool>) -> Result<()> {
        require(self.check_device(device)? == self.own_pool(handle)?.device)?;
        *self.pools.devices[device as usize].1.lock() = handle;
        Ok(())
    }

    pub fn pool_access(&self, handle: Handle<Pool>, location: Location) -> Result<c_uint> {
        let (pool, device) = (self.pool(handle)?, self.device_at(location)?);
        let default = if device == pool.device { access::READ_WRITE } else { access::NONE };
        Ok(pool.state.lock().peer_access.get(&device).copied().unwrap_or(default))
    }

    /// A pool's own device cannot give up its access.
    pub fn set_pool_access(&self, handle: Handle<Pool>, changes: &[Access]) -> Result<()> {
        let pool = self.pool(handle)?;
        let check = |&Access { location, flags }: &Access| {
            let device = self.device_at(location)?;
            require(flags == access::READ_WRITE || (flags == access::NONE && device != pool.device))?;
            Ok((device, flags))
        };
        let changes = changes.iter().map(check).collect::<Result<Vec<_>>>()?;
        pool.state.lock().peer_access.extend(changes);
        self.memory.set_audience(pool.owner, pool.audience());
        Ok(())
    }

    pub fn export_pool(&self, handle: Handle<Pool>, handle_type: c_uint) -> Result<RawFd> {
        sharing::export(self.pool(handle)?.file.as_ref(), handle_type)
    }

    pub fn import_pool(&self, descriptor: usize, handle_type: c_uint) -> Result<Handle<Pool>> {
        let (file, device) = self.import_file(descriptor, handle_type, Content::Pool)?;
        Ok(self.pools.table.add_with(|handle| Pool {
            file: Some(file),
            is_imported: true,
            ..Pool::new(handle, device)
        }))
    }

    /// A pool from which this process can allocate.
    pub(crate) fn own_pool(&self, handle: Handle<Pool>) -> Result<Arc<Pool>> {
        self.pool(handle).and_then(|pool| require(!pool.is_imported).map(|()| pool))
    }
}

impl PoolProperties {
    pub fn of_device(id: c_int) -> Self {
        Self { placement: Placement::on_device(id, 0), windows_only: 0, max_size: 0, reserved: [0; 56] }
    }
}

impl Pools {
    pub fn new(device_count: usize) -> Self {
        let table = Table::default();
        let defaults = (0..device_count as c_int).map(|device| table.add_with(|handle| Pool::new(handle, device)));
        Self { devices: defaults.map(|pool| (pool, Mutex::new(pool))).collect(), table }
    }
}

impl Pool {
    fn new(handle: Handle<Self>, device: c_int) -> Self {
        let (file, is_imported, max_size, state) = Default::default();
        Self { handle, device, owner: fresh_owner(), file, is_imported, max_size, state }
    }

    pub(crate) fn handle_types(&self) -> c_uint {
        if self.file.is_some() { FILE_DESCRIPTOR } else { 0 }
    }

    /// A bit for each device that may touch the pool's memory.
    pub(crate) fn audience(&self) -> u64 {
        let state = self.state.lock();
        let peers = state.peer_access.iter().filter(|(_, flags)| **flags != access::NONE);
        peers.fold(1 << self.device, |bits, (device, _)| bits | 1 << device)
    }

    /// Whether the attribute is an `int`. The others have 64 bits.
    pub fn is_flag(attribute: c_uint) -> bool {
        (attribute::FIRST_OF_REUSE..=attribute::LAST_OF_REUSE).contains(&attribute)
    }

    pub fn attribute(&self, attribute: c_uint) -> Result<u64> {
        use attribute::*;
        let state = self.state.lock();
        match attribute {
            RESERVED | USED => Ok(state.used),
            FIRST_OF_REUSE..=MOST_USED => Ok(*state.values.get(&attribute).unwrap_or(&Self::is_flag(attribute).into())),
            _ => Err(Error::INVALID_VALUE),
        }
    }

    pub fn set_attribute(&self, attribute: c_uint, value: u64) -> Result<()> {
        use attribute::*;
        let mut state = self.state.lock();
        let value = match attribute {
            FIRST_OF_REUSE..=RELEASE_THRESHOLD => value,
            MOST_RESERVED | MOST_USED if value == 0 => state.used,
            _ => return Err(Error::INVALID_VALUE),
        };
        state.values.insert(attribute, value);
        Ok(())
    }

    /// Takes bytes into the account, even if they are over the limit: [`Self::repay`] follows either way.
    pub(crate) fn charge(&self, size: u64) -> Result<()> {
        let mut state = self.state.lock();
        state.used += size;
        let used = state.used;
        if self.max_size != 0 && used > self.max_size as u64 {
            return Err(Error::OUT_OF_MEMORY);
        }
        for attribute in [attribute::MOST_RESERVED, attribute::MOST_USED] {
            state.values.entry(attribute).and_modify(|most| *most = used.max(*most)).or_insert(used);
        }
        Ok(())
    }

    pub(crate) fn repay(&self, size: u64) {
        self.state.lock().used -= size;
    }
}
