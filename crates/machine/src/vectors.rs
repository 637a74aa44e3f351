//! Picks the instruction set for loops over lanes.

/// Compiles a function, and all that is inlined into it, for each width of vector. A call takes the widest.
macro_rules! for_each_vector_width {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512dq+avx512bw+avx512vl+avx512cd+bmi1+bmi2+popcnt+lzcnt",
            "x86_64+avx2+fma+f16c+bmi1+bmi2+popcnt+lzcnt"
        ))]
        $function
    };
}
pub(crate) use for_each_vector_width;

for_each_vector_width! {
    /// Mark the closure `#[inline(always)]`, or it will not be compiled for them.
    pub fn in_widest_vectors<R, F: FnOnce() -> R>(work: F) -> R {
        work()
    }
}
