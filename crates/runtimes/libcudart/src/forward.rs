//! Calls that go to the driver as they are, or nearly, and that no other client of it needs.

/// A handle or a pointer that the runtime passes on and does not look at.
pub type Opaque = usize;

/// Calls a function of the driver by its exported name. It is unsafe: the arguments have that function's C types.
macro_rules! call_driver {
    ($driver:expr, $name:ident($($argument:expr),* $(,)?)) => {{
        type Untyped = unsafe extern "C" fn();
        static FUNCTION: ptxkit_cuapi::entry_point::EntryPoint<Untyped> =
            ptxkit_cuapi::entry_point::EntryPoint::unresolved();
        let function = FUNCTION.of($driver, stringify!($name))?;
        let function: unsafe extern "C" fn($(call_driver!(@type $argument)),*) -> ptxkit_cuda_abi::Status =
            std::mem::transmute(function);
        function($($argument),*).into_result()
    }};
    (@type $argument:expr) => { _ };
}

/// Defines entry points that differ from the driver's only in name. With a suffix, each has a per-thread twin.
macro_rules! forwarded {
    ($suffix:literal $($name:ident = $target:ident($($parameter:ident: $type:ty),*);)*) => {
        ptxkit_cuda_abi::with_per_thread_twin! { $suffix $(
            fn $name($($parameter: $type),*) {
                // SAFETY: the two have one contract.
                $crate::call::in_context(|driver| unsafe { call_driver!(driver, $target($($parameter),*)) })
            }
        )*}
    };
    ($($name:ident = $target:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> ptxkit_cuda_abi::Status {
            // SAFETY: the two have one contract.
            $crate::call::in_context(|driver| unsafe { call_driver!(driver, $target($($parameter),*)) })
        }
    )*};
}

pub(crate) use {call_driver, forwarded};
