//! `libcuda.so.1` for the CPU device: C entry points that convert their arguments and call `ptxkit-driver`.

mod api;
mod arguments;
mod call;
mod jit_options;
