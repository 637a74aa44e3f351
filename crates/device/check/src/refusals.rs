//! Launches that were refused, and whose error the program has yet to read.

use std::collections::BTreeMap;

use crate::host_call::HostCall;
use crate::report::{Finding, Key, Kind, Ledger, Mark};

/// A thread that goes on launching in vain has only so many of its refusals kept.
const MOST_PER_THREAD: usize = 100;

/// By the host's thread, since each has a last error of its own.
#[derive(Default)]
pub struct Refusals(BTreeMap<libc::pid_t, Vec<Refusal>>);

pub struct Refusal {
    pub call: HostCall,
    pub kernel: Option<String>,
    pub error: String,
}

impl Refusals {
    pub fn add(&mut self, refusal: Refusal) {
        let unread = self.0.entry(this_thread()).or_default();
        if unread.len() < MOST_PER_THREAD {
            unread.push(refusal);
        }
    }

    pub fn forget_this_threads(&mut self) {
        self.0.remove(&this_thread());
    }

    /// Makes findings of those that are left.
    pub fn report(&mut self, ledger: &mut Ledger) {
        for Refusal { call, kernel, error } in std::mem::take(&mut self.0).into_values().flatten() {
            let place = call.place();
            ledger.record(Key::new(Kind::Launch, (&place, &kernel)), 1, || Finding {
                marks: vec![Mark::new(place, "launched here")],
                kernel,
                ..Finding::new(Kind::Launch, format!("a launch was refused, and nothing read the error: {error}"))
                    .noting("the kernel never ran; cudaGetLastError() after the launch gives the error")
            });
        }
    }
}

fn this_thread() -> libc::pid_t {
    // glibc has a function for this only from 2.30 on.
    // SAFETY: it has no preconditions. Rust's own thread id is not there late in a thread's life.
    unsafe { libc::syscall(libc::SYS_gettid) as libc::pid_t }
}
