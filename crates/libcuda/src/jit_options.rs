//! The options of `cuModuleLoadDataEx`. Only the logs and the timer matter here; the rest tune a GPU's code.

use std::ffi::c_uint;
use std::time::Instant;

use ptxkit_cuapi::abi::jit_option::*;
use ptxkit_cuapi::boundary::say;
use ptxkit_cuapi::{Error, LoadFailure, Result, require};

use crate::api::write_c_string;

#[derive(Default)]
pub struct JitOptions<'a> {
    names: &'a [c_uint],
    /// Each is a number or a pointer, as its option says. Some are overwritten with results.
    values: &'a mut [usize],
}

impl JitOptions<'_> {
    /// # Safety
    /// The two arrays are null or have `count` items, and each log buffer is as long as its size option says.
    pub unsafe fn new(count: c_uint, names: *const c_uint, values: *mut usize) -> Result<Self> {
        if count == 0 {
            return Ok(Self::default());
        }
        require(!names.is_null() && !values.is_null())?;
        // SAFETY: the contract above.
        let (names, values) = unsafe {
            (std::slice::from_raw_parts(names, count as usize), std::slice::from_raw_parts_mut(values, count as usize))
        };
        if let Some(name) = names.iter().find(|&&name| name > CACHE_MODE) {
            say(format_args!("the CPU device does not support CUjit_option {name}"));
            return Err(Error::NOT_SUPPORTED);
        }
        Ok(Self { names, values })
    }

    /// Runs `load` and fills in the results. The reason for a failure goes to the caller's log, or else to stderr.
    pub fn load<T>(mut self, load: impl FnOnce() -> Result<T, LoadFailure>) -> Result<T> {
        let start = Instant::now();
        let result = load();
        if let Some(slot) = self.value(WALL_TIME) {
            *slot = (start.elapsed().as_secs_f32() * 1000.0).to_bits() as usize;
        }
        self.write_log(INFO_LOG_BUFFER, INFO_LOG_BUFFER_SIZE, "");
        let reason = result.as_ref().err().map_or("", |failure| &failure.log);
        if !self.write_log(ERROR_LOG_BUFFER, ERROR_LOG_BUFFER_SIZE, reason) && !reason.is_empty() {
            say(reason);
        }
        result.map_err(|failure| failure.error)
    }

    /// Returns whether the caller gave such a log.
    fn write_log(&mut self, buffer_name: c_uint, size_name: c_uint, text: &str) -> bool {
        let Some(buffer @ 1..) = self.value(buffer_name).copied() else { return false };
        let Some(size) = self.value(size_name) else { return false };
        // The size is an `unsigned int` in a pointer's place, so the rest of the slot may hold anything.
        let capacity = *size as c_uint as usize;
        // SAFETY: the contract of `new`.
        *size = unsafe { write_c_string(std::ptr::with_exposed_provenance_mut(buffer), capacity, text) };
        capacity > 0
    }

    fn value(&mut self, name: c_uint) -> Option<&mut usize> {
        self.values.get_mut(self.names.iter().position(|&other| other == name)?)
    }
}
