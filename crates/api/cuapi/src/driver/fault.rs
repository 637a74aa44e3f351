//! What the CPU device knows of a fault, beyond its code. Left alone, it prints that at once.

use std::sync::OnceLock;

use super::Driver;

static EXPLANATION: OnceLock<String> = OnceLock::new();

impl Driver {
    /// Keeps the explanation of the process's first fault for [`Self::fault_explanation`], and has none printed.
    pub fn hold_fault_explanations(&self) {
        unsafe extern "C" fn hold(text: *const u8, length: usize) {
            // SAFETY: the driver passes that many bytes.
            let text = unsafe { std::slice::from_raw_parts(text, length) };
            EXPLANATION.get_or_init(|| String::from_utf8_lossy(text).into_owned());
        }
        // SAFETY: `hold` may be called at any time, on any thread.
        // A GPU's driver lacks the function, and has nothing to explain.
        _ = unsafe { self.symbols.ptxkitSetFaultListener(hold) };
    }

    pub fn fault_explanation(&self) -> Option<String> {
        EXPLANATION.get().cloned()
    }
}
