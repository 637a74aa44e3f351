//! The names and habits of the toolchains whose PTX we meet: clang, GCC, NVIDIA's, and our own linker and libraries.
//!
//! They are here, and not with lowering, because the compiler driver and the device have to agree on them.

use crate::demangle;

/// Added to the column of a `.loc` that gives the place of an inlined call, and not that of the code itself.
/// clang 19 writes no `inlined_at`, so a build for checking says it this way.
pub const CALL_SITE_COLUMN: u32 = 1 << 15;

/// Our linker makes a private name unique by adding this and the object's number.
pub const PRIVATE_NAME_MARK: &str = "$in";

/// Ends the name of a C++ function's twin: a copy that takes by address the structures that the function takes by value.
pub const TWIN_SUFFIX: &str = "$ref";

/// How line tables name the sources of our C library.
const C_LIBRARY_SOURCES: &str = "ptxkit/libc/";

/// Parts of the paths of the system's headers, clang's, Thrust's and ours, and of the libraries that GCC links.
#[rustfmt::skip]
const LIBRARY_FOLDERS: &[&str] = &[
    "/usr/include/", "/usr/lib/", "/lib/clang/", "/include/c++/", "/include/thrust/", "/include/cub/",
    "/ptxkit/runtime/", "/ptxkit/toolchain/", "/ptxkit/include/", "/ptxkit/cuda/", "/newlib/libc/",
    "/newlib/libm/",
];

/// Whether a path in a line table is a library's, and not the user's own.
pub fn is_library_source(path: &str) -> bool {
    path.starts_with(C_LIBRARY_SOURCES)
        || path.starts_with("ptxkit/math/")
        || is_libgomp_source(path)
        || LIBRARY_FOLDERS.iter().any(|folder| path.contains(folder))
}

/// Whether a path is in GCC's OpenMP runtime, which keeps its own state with plain accesses.
pub fn is_libgomp_source(path: &str) -> bool {
    path.contains("/libgomp/") && !path.contains("/testsuite/")
}

/// Whether a path is that of our C library's `malloc`, `free` and so on.
pub fn is_allocator_source(path: &str) -> bool {
    path.starts_with(C_LIBRARY_SOURCES) && path.ends_with("/malloc.c")
}

/// A symbol as its object spelt it, before our linker made it unique.
pub fn name_in_object(symbol: &str) -> &str {
    symbol.split_once(PRIVATE_NAME_MARK).map_or(symbol, |(name, _)| name)
}

/// Whether a function in a backtrace of the host is ours, or the stub that clang writes to launch a kernel.
pub fn is_host_plumbing(function: &str) -> bool {
    ["ptxkit_", "__device_stub__"].iter().any(|name| function.contains(name))
}

/// Whether a backtrace of the host goes through our loader of whole programs.
pub fn passes_through_loader(backtrace: &str) -> bool {
    backtrace.contains("ptxkit_loader")
}

/// Whether a function is one of NVIDIA's device runtime, with which kernels launch kernels.
pub fn is_device_runtime_function(name: &str) -> bool {
    name.starts_with("cuda") || name.starts_with("__cudaCDP")
}

/// Whether clang or GCC made a kernel of an OpenMP or OpenACC region.
pub fn is_offload_kernel(name: &str) -> bool {
    name.contains("_omp_")
}

/// How messages name an OpenMP kernel, or a part of one.
pub fn target_region(function: &str) -> Option<String> {
    place_of_region(function).map(|(outer, line)| format!("the target region at line {line} of `{}`", demangle(outer)))
}

/// The function that a target region is in, and its line. clang names the kernel
/// `__omp_offloading_DEVICE_INODE_FUNCTION_lLINE`, and its parts by adding to that.
pub fn place_of_region(function: &str) -> Option<(&str, u32)> {
    let place = function.strip_prefix("__omp_offloading_")?.splitn(3, '_').nth(2)?;
    place.rmatch_indices("_l").find_map(|(at, _)| {
        let line = place[at + 2..].split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()?;
        Some((&place[..at], line))
    })
}

/// Whether GCC made this function of an OpenMP region.
pub fn is_gcc_outlined_region(function: &str) -> bool {
    function.contains("$_omp_fn$")
}

/// Whether a shared variable shows that GCC has the lanes of a warp run the same code on the same data.
pub fn marks_gcc_uniform_simt(variable: &str) -> bool {
    variable == "__nvptx_uni"
}

/// Closes a race in GCC's OpenACC code that a GPU's timing hides. Lines keep their numbers.
///
/// Before it calls a `worker` routine, one thread puts its frame in a shared buffer, and after a barrier all copy it.
/// The routine then reuses the buffer, with no barrier between. A GPU's warps leave a barrier together, and so copy in
/// time. The CPU device's take turns, and the first would spoil the buffer for the rest. So the barrier of each such
/// fork is repeated just before its call.
pub fn with_gcc_races_closed(ptx: &str) -> String {
    /// In the mask that GCC notes at each fork, this bit marks a call.
    const FORKS_FOR_CALL: u32 = 8;
    let mut closed = String::with_capacity(ptx.len());
    let (mut previous, mut barrier) = ("", None);
    for line in ptx.split_inclusive('\n') {
        let code = line.trim();
        if let Some(mask) = code.strip_prefix("// forked ").and_then(|mask| mask.strip_suffix(';')?.parse::<u32>().ok())
        {
            let is_barrier = previous.starts_with("barrier.sync") || previous.starts_with("bar.sync");
            barrier = Some(previous).filter(|_| is_barrier && mask & FORKS_FOR_CALL != 0);
        } else if code.starts_with("call") {
            closed.extend(barrier.take());
        }
        closed.push_str(line);
        previous = code;
    }
    closed
}
