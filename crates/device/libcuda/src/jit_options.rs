//! The options of `cuModuleLoadDataEx` and `cuLinkCreate`. Only the logs and the timer matter here; the rest tune a
//! GPU's code.

use std::ffi::c_uint;
use std::ptr::with_exposed_provenance_mut;
use std::time::{Duration, Instant};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::jit_option::*;
use ptxkit_cuda_abi::{Error, LoadFailure, Result, require};

use crate::pointers::write_c_string;

/// Where the caller wants results. A linker keeps this between calls, so it holds addresses and no borrows.
#[derive(Default)]
pub struct JitOptions {
    wall_time: Option<Slot>,
    info_log: Option<Log>,
    error_log: Option<Log>,
    elapsed: Duration,
    errors: String,
}

/// The address of an item in the caller's array of values.
#[derive(Clone, Copy)]
struct Slot(usize);

#[derive(Clone, Copy)]
struct Log {
    buffer: usize,
    capacity: usize,
    /// Gave the capacity, and takes the length.
    size: Slot,
}

impl JitOptions {
    /// # Safety
    /// The two arrays are null or have `count` items, and each log buffer is as long as its size option says. If
    /// there is a log or a timer, `values` and the buffers outlive the result.
    pub unsafe fn new(count: c_uint, names: *const c_uint, values: *mut usize) -> Result<Self> {
        if count == 0 {
            return Ok(Self::default());
        }
        require(!names.is_null() && !values.is_null())?;
        // SAFETY: the contract above.
        let names = unsafe { std::slice::from_raw_parts(names, count as usize) };
        if let Some(name) = names.iter().find(|&&name| name > CACHE_MODE) {
            say(format_args!("the CPU device does not support CUjit_option {name}"));
            return Err(Error::NOT_SUPPORTED);
        }
        let value = |name| names.iter().position(|&other| other == name).map(|index| values.wrapping_add(index));
        let slot = |name| value(name).map(|value| Slot(value.expose_provenance()));
        let log = |buffer_name, size_name| {
            // SAFETY: both are among the `count` values.
            let (buffer, size) = unsafe { (*value(buffer_name)?, *value(size_name)?) };
            // The size is an `unsigned int` in a pointer's place, so the rest of the slot may hold anything.
            let log = Log { buffer, capacity: size as c_uint as usize, size: slot(size_name)? };
            (buffer != 0).then_some(log)
        };
        Ok(Self {
            wall_time: slot(WALL_TIME),
            info_log: log(INFO_LOG_BUFFER, INFO_LOG_BUFFER_SIZE),
            error_log: log(ERROR_LOG_BUFFER, ERROR_LOG_BUFFER_SIZE),
            ..Self::default()
        })
    }

    /// Whether the caller asked for a log or the timer.
    pub fn wants_results(&self) -> bool {
        self.wall_time.is_some() || self.info_log.is_some() || self.error_log.is_some()
    }

    /// Runs `load` and fills in the results.
    pub fn load<T>(mut self, load: impl FnOnce() -> Result<T, LoadFailure>) -> Result<T> {
        let start = Instant::now();
        let result = load();
        self.report(start.elapsed(), result.as_ref().err().map_or("", |failure| &failure.log));
        result.map_err(|failure| failure.error)
    }

    /// Adds one step to the results. The reason for a failure goes to the caller's log, or else to stderr.
    pub fn report(&mut self, elapsed: Duration, reason: &str) {
        self.elapsed += elapsed;
        if let Some(slot) = self.wall_time {
            slot.write((self.elapsed.as_secs_f32() * 1000.0).to_bits() as usize);
        }
        if !reason.is_empty() {
            if self.error_log.is_none_or(|log| log.capacity == 0) {
                say(reason);
            }
            self.errors.extend([if self.errors.is_empty() { "" } else { "\n" }, reason]);
        }
        self.info_log.inspect(|log| log.write(""));
        self.error_log.inspect(|log| log.write(&self.errors));
    }
}

impl Slot {
    fn write(self, value: usize) {
        // SAFETY: the contract of `JitOptions::new`, which alone makes slots.
        unsafe { with_exposed_provenance_mut::<usize>(self.0).write(value) }
    }
}

impl Log {
    fn write(self, text: &str) {
        // SAFETY: the contract of `JitOptions::new`, which alone makes logs.
        self.size.write(unsafe { write_c_string(with_exposed_provenance_mut(self.buffer), self.capacity, text) });
    }
}
