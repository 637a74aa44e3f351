//! Keeps the host program's floating-point mode away from kernels, and their exception flags away from the program.
//!
//! A program may change its rounding mode, and one linked with `-ffast-math` flushes subnormals from the start. Our
//! threads inherit that, and a short launch runs on the program's own.

use std::marker::PhantomData;

use self::environment::Environment;

/// Holds this thread in the default mode until it is dropped.
pub struct DefaultFloatMode {
    saved: Environment,
    _on_one_thread: PhantomData<*const ()>,
}

impl DefaultFloatMode {
    pub fn enter() -> Self {
        Self { saved: Environment::replace_with_default(), _on_one_thread: PhantomData }
    }
}

impl Drop for DefaultFloatMode {
    fn drop(&mut self) {
        self.saved.restore();
    }
}

/// No kernel uses the x87 unit, whose state is what makes `fegetenv` and `fesetenv` slow.
#[cfg(target_arch = "x86_64")]
mod environment {
    use std::arch::asm;

    /// Round to nearest, keep subnormals and mask every exception.
    const DEFAULT: u32 = 0x1f80;
    const EXCEPTION_FLAGS: u32 = 0x3f;

    /// The value of MXCSR.
    pub struct Environment(u32);

    impl Environment {
        pub fn replace_with_default() -> Self {
            let saved = read();
            if saved & !EXCEPTION_FLAGS != DEFAULT {
                write(DEFAULT);
            }
            Self(saved)
        }

        pub fn restore(&self) {
            if read() != self.0 {
                write(self.0);
            }
        }
    }

    fn read() -> u32 {
        let mut value = 0;
        // SAFETY: the instruction only writes `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack, preserves_flags)) };
        value
    }

    fn write(value: u32) {
        // SAFETY: the value is the default mode, which Rust assumes, or the one that the thread had.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod environment {
    use std::ffi::c_int;

    /// Room for C's `fenv_t` on any host.
    #[repr(C, align(16))]
    pub struct Environment([u8; 64]);

    /// `FE_DFL_ENV` in glibc and musl.
    const DEFAULT: *const Environment = std::ptr::without_provenance(usize::MAX);

    #[link(name = "m")]
    unsafe extern "C" {
        fn fegetenv(environment: *mut Environment) -> c_int;
        fn fesetenv(environment: *const Environment) -> c_int;
    }

    impl Environment {
        pub fn replace_with_default() -> Self {
            let mut saved = Self([0; 64]);
            // SAFETY: `saved` is large enough, and the default mode is the one that Rust assumes.
            unsafe {
                fegetenv(&mut saved);
                fesetenv(DEFAULT);
            }
            saved
        }

        pub fn restore(&self) {
            // SAFETY: this is the mode that the thread had.
            unsafe { fesetenv(self) };
        }
    }
}
