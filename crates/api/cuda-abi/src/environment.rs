//! The environment variables that both the driver and the runtime heed.

use std::sync::OnceLock;

/// Whether `CUDA_MODULE_LOADING` asks for all device code to be loaded before any of it runs.
pub fn loads_eagerly() -> bool {
    static IS_EAGER: OnceLock<bool> = OnceLock::new();
    *IS_EAGER.get_or_init(|| std::env::var_os("CUDA_MODULE_LOADING").is_some_and(|mode| mode == "EAGER"))
}
