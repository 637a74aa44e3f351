//! Gives device memory back without making regions take turns. The driver's `cuMemFree` waits for every kernel on the
//! device, so what a construct is done with is held while another thread's region runs.

use parking_lot::Mutex;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Result};

/// An allocation of the driver's, which the host never touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub address: Address,
    pub size: usize,
}

pub struct Releaser {
    /// With more bytes than this held, it is better to wait.
    most_bytes: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    running_kernels: usize,
    held: Vec<Address>,
    held_bytes: usize,
}

impl Releaser {
    pub fn new(device_bytes: usize) -> Self {
        Self { most_bytes: device_bytes / 16, state: Mutex::default() }
    }

    /// `kernel` launches one and waits for it.
    pub fn during<T>(&self, kernel: impl FnOnce() -> T) -> T {
        self.state.lock().running_kernels += 1;
        let outcome = kernel();
        self.state.lock().running_kernels -= 1;
        outcome
    }

    /// Frees these and all that is held, unless that would wait for a kernel. Each region ends with a call of this.
    pub fn release(&self, driver: &Driver, allocations: &[Allocation]) -> Result<()> {
        let mut state = self.state.lock();
        state.held.extend(allocations.iter().map(|allocation| allocation.address));
        state.held_bytes += allocations.iter().map(|allocation| allocation.size).sum::<usize>();
        if state.running_kernels == 0 {
            // The lock keeps a kernel from starting meanwhile.
            return free(driver, state.take());
        }
        let is_too_much = state.held_bytes > self.most_bytes;
        drop(state);
        if is_too_much { self.release_now(driver) } else { Ok(()) }
    }

    /// Frees all that is held, even if that waits.
    pub fn release_now(&self, driver: &Driver) -> Result<()> {
        let held = self.state.lock().take();
        free(driver, held)
    }
}

impl State {
    fn take(&mut self) -> Vec<Address> {
        self.held_bytes = 0;
        std::mem::take(&mut self.held)
    }
}

fn free(driver: &Driver, addresses: Vec<Address>) -> Result<()> {
    // SAFETY: the host never touches an `Allocation`.
    addresses.into_iter().try_for_each(|address| unsafe { driver.free(address) })
}
