//! The flags that each run of clang gets, whatever kind of program it works on. The user's flags go after these.

/// Keeps the front end from promising the optimiser what real programs do not keep to. nvcc promises none of it.
pub const MEANING: &[&str] = &[
    // A store through a pointer of one type is seen through a pointer of another.
    "-fno-strict-aliasing",
    // A function that ends without its `return` still returns.
    "-fno-strict-return",
    // A float beyond an integer's range is clamped.
    "-fno-strict-float-cast-overflow",
    // An access through a null pointer is made, and faults, and a test for null after an access is made too.
    "-fno-delete-null-pointer-checks",
    // A loop that never ends is not skipped.
    "-fno-finite-loops",
];

/// For CUDA's front end, after [`MEANING`]. They make it name the type of each assignment of a structure, which is the
/// only sign of a `float4` that is copied within an array of `float`. [`prepare`](crate::prepare) then removes all
/// information on types.
pub const CUDA_FRONT_END: &[&str] = &["-fstrict-aliasing", "-Xclang", "-new-struct-path-tbaa"];

/// For the optimiser and the back end on CUDA's IR.
#[rustfmt::skip]
pub const CUDA_IR: &[&str] = &[
    // As clang has it for CUDA sources.
    "-mllvm", "-enable-memcpyopt-without-libcalls",
    // That pass would split the load of a `float4` into those of the fields that are used.
    "-mllvm", "-disable-vector-combine",
    // A loop is unrolled even if it takes a division to count its trips, as for a grid-stride loop.
    "-mllvm", "-scev-cheap-expansion-budget=24",
    // The trips that are left over come last, so that until then the lanes of a warp keep in step.
    "-mllvm", "-unroll-runtime-epilog",
];

/// For each run that reads IR. The inliner names labels after functions, and long ones collide if LLVM cuts them.
pub const LONG_LABELS: &[&str] = &["-mllvm", "-non-global-value-max-name-size=-1"];

/// Stops the front end at IR that nothing has optimised, for [`prepare`](crate::prepare).
pub const FRONT_END: &[&str] = &["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];

/// For each run of the optimiser.
#[rustfmt::skip]
pub const OPTIMISER: &[&str] = &[
    "-emit-llvm",
    // In the other code models, LLVM turns tables of pointers into tables of offsets, which PTX cannot initialise.
    "-Xclang", "-mcmodel=large",
    // Device code puts `#pragma unroll` on loops of unknown length too, and nvcc says nothing.
    "-Wno-pass-failed",
];

/// For the optimiser under `--check`. It then makes no access that the source does not, and keeps those of different
/// lines apart.
#[rustfmt::skip]
pub const CHECKING: &[&str] = &[
    "-mllvm", "-force-attribute=sanitize_thread",
    "-mllvm", "-simplifycfg-sink-common=false",
    "-mllvm", "-simplifycfg-hoist-common=false",
];

/// For the run that turns repaired IR into PTX. The optimiser stays off, since it would undo repairs.
pub const BACK_END: &[&str] = &["-S", "-fno-verbose-asm", "-Xclang", "-disable-llvm-passes", "-x", "ir"];

/// To add to a second run of a whole program's front end, if [`lacks_variable_length_arrays`]. clang takes such arrays
/// on this target only as a SYCL compiler. The other flags undo what else that means.
#[rustfmt::skip]
pub const VARIABLE_LENGTH_ARRAYS: &[&str] = &[
    "-Xclang", "-fsycl-is-device",
    // Or else clang 22 writes out only what a SYCL kernel uses.
    "-femit-all-decls",
    "-U__SYCL_DEVICE_ONLY__", "-USYCL_LANGUAGE_VERSION",
];

/// Whether a failed run of the front end, which wrote `stderr`, refused a variable-length array.
pub fn lacks_variable_length_arrays(stderr: &str) -> bool {
    stderr.contains("variable length arrays are not supported for the current target")
}
