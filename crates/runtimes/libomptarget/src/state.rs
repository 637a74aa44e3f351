//! What each device holds: its table of mappings and its modules.
//!
//! One lock guards both. It is held while data moves, so that no thread finds a mapping that is half made, and never
//! while a target region runs.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use parking_lot::{Mutex, MutexGuard};

use crate::device::{self, Device};
use crate::module::Module;
use crate::session::Session;
use crate::table::Table;
use crate::{image, unified};

#[derive(Default)]
pub struct State {
    pub table: Table,
    pub modules: Vec<Module>,
    seen_changes: u64,
}

impl Device {
    /// The device's state as it is, with no module for an image that has been registered since its last use.
    pub fn stale_state(&self) -> MutexGuard<'static, State> {
        static STATES: OnceLock<Vec<Mutex<State>>> = OnceLock::new();
        let states = STATES.get_or_init(|| (0..device::known_count()).map(|_| Mutex::default()).collect());
        states[self.number as usize].lock()
    }
}

impl Session {
    /// The device's state, with a module for each image that is registered now.
    pub fn lock(&self) -> Result<MutexGuard<'static, State>> {
        let mut state = self.device.stale_state();
        let changes = image::changes();
        if state.seen_changes != changes {
            state.catch_up(self)?;
            state.seen_changes = changes;
        }
        Ok(state)
    }
}

impl State {
    fn catch_up(&mut self, session: &Session) -> Result<()> {
        let images = image::registered();
        image::keep_at_exit();
        if image::need_unified_memory() {
            unified::require_access(session)?;
            self.table.is_unified = true;
        }
        let is_gone = |module: &mut Module| !images.iter().any(|image| Arc::ptr_eq(image, &module.image));
        let gone: Vec<_> = self.modules.extract_if(.., is_gone).collect();
        for module in gone.into_iter().rev() {
            module.unload(session, &mut self.table)?;
        }
        for image in images {
            if !self.modules.iter().any(|module| Arc::ptr_eq(&image, &module.image)) {
                self.modules.push(Module::load(session, image, &mut self.table)?);
            }
        }
        // A later image may have brought unified shared memory to the earlier ones.
        self.modules.iter().try_for_each(|module| module.refer_to_host(session, &mut self.table))
    }
}
