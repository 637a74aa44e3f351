//! Which source lines are the user's own. The compiler driver and the checker have to agree on that.

/// Added to the column where a build for checking puts the user's line in place of an inlined library's.
pub const INLINED_LIBRARY_COLUMN: u32 = 1 << 15;

/// How line tables name the sources of our C library.
pub const C_LIBRARY_SOURCES: &str = "ptxkit/libc/";

/// Parts of the paths of the system's headers, clang's, Thrust's and ours, and of the libraries that GCC links.
#[rustfmt::skip]
const LIBRARY_FOLDERS: &[&str] = &[
    "/usr/include/", "/usr/lib/", "/lib/clang/", "/include/c++/", "/include/thrust/", "/include/cub/",
    "/ptxkit/runtime/", "/ptxkit/toolchain/", "/ptxkit/include/", "/ptxkit/cuda/", "/newlib/libc/",
    "/newlib/libm/",
];

pub fn is_library_source(path: &str) -> bool {
    path.starts_with(C_LIBRARY_SOURCES)
        || path.starts_with("ptxkit/math/")
        || is_libgomp_source(path)
        || LIBRARY_FOLDERS.iter().any(|folder| path.contains(folder))
}

pub fn is_libgomp_source(path: &str) -> bool {
    path.contains("/libgomp/") && !path.contains("/testsuite/")
}
