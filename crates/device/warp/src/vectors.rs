//! Picks the instruction set for loops over lanes.

/// Compiles a function, and all that is inlined into it, for each width of vector. A call takes the widest.
///
/// A closure that is written in the function is compiled likewise, which the `multiversion` crate does not offer.
macro_rules! for_each_vector_width {
    ($(#[$meta:meta])* $visibility:vis fn $name:ident[$($generics:tt)*]($argument:ident: $ty:ty) -> $result:ty $body:block) => {
        $(#[$meta])*
        #[inline(always)]
        $visibility fn $name<$($generics)*>($argument: $ty) -> $result {
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl,avx512cd,bmi1,bmi2,popcnt,lzcnt")]
                fn avx512<$($generics)*>($argument: $ty) -> $result $body
                #[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,popcnt,lzcnt")]
                fn avx2<$($generics)*>($argument: $ty) -> $result $body
                match *$crate::vectors::HOST_VECTOR_BITS {
                    // SAFETY: the host has these features.
                    512 => return unsafe { avx512($argument) },
                    // SAFETY: as above.
                    256 => return unsafe { avx2($argument) },
                    _ => {}
                }
            }
            #[inline(never)]
            fn baseline<$($generics)*>($argument: $ty) -> $result $body
            baseline($argument)
        }
    };
}
pub(crate) use for_each_vector_width;

#[cfg(not(target_arch = "x86_64"))]
pub static HOST_VECTOR_BITS: &u32 = &128;
#[cfg(target_arch = "x86_64")]
pub static HOST_VECTOR_BITS: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    match () {
        _ if !has!("avx2", "fma", "f16c", "bmi1", "bmi2", "popcnt", "lzcnt") => 128,
        _ if !has!("avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512cd") => 256,
        _ => 512,
    }
});

for_each_vector_width! {
    /// Mark the closure `#[inline(always)]`, or it will not be compiled for them.
    pub fn in_widest_vectors[R, F: FnOnce() -> R](work: F) -> R {
        work()
    }
}
