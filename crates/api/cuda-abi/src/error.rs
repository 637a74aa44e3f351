//! Error codes. The driver API and the runtime API number theirs alike, and differ only in the names.

use std::ffi::CStr;
use std::fmt;
use std::num::NonZeroU32;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A code other than success. It need not be a known one, since a newer driver may have more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error(NonZeroU32);

/// `CUresult` and `cudaError_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(pub u32);

/// Why a driver refused to load or link device code.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot load device code: {error}\n{log}")]
pub struct LoadFailure {
    pub error: Error,
    /// What the driver's compiler said, if anything.
    pub log: String,
}

/// Checks an argument: gives `INVALID_VALUE` unless it is valid.
pub fn require(is_valid: bool) -> Result<()> {
    if is_valid { Ok(()) } else { Err(Error::INVALID_VALUE) }
}

struct Names {
    driver: Option<&'static CStr>,
    runtime: Option<&'static CStr>,
    description: &'static CStr,
}

impl Status {
    pub const SUCCESS: Self = Self(0);

    pub fn into_result(self) -> Result<()> {
        NonZeroU32::new(self.0).map_or(Ok(()), |code| Err(Error(code)))
    }

    /// The driver's name for the code, such as `CUDA_ERROR_OUT_OF_MEMORY`.
    pub fn driver_name(self) -> Option<&'static CStr> {
        names_of(self)?.driver
    }

    /// The runtime's name for the code, such as `cudaErrorMemoryAllocation`.
    pub fn runtime_name(self) -> Option<&'static CStr> {
        names_of(self)?.runtime
    }

    pub fn description(self) -> Option<&'static CStr> {
        Some(names_of(self)?.description)
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        Self(error.0.get())
    }
}

impl From<Result<()>> for Status {
    fn from(result: Result<()>) -> Self {
        result.map_or_else(Self::from, |()| Self::SUCCESS)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = Status::from(*self).description().unwrap_or(c"unrecognized error");
        write!(f, "{} (CUDA error {})", description.to_string_lossy(), self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

macro_rules! c_string {
    ($($part:expr),*) => {
        const {
            match CStr::from_bytes_with_nul(concat!($($part,)* "\0").as_bytes()) {
                Ok(string) => string,
                Err(_) => panic!("a name has a NUL in it"),
            }
        }
    };
}

/// Defines the errors. Each row has the code, the driver's name and the runtime's without their prefixes,
/// and a description.
macro_rules! errors {
    (both { $($both:tt)* } driver { $($driver:tt)* } runtime { $($runtime:tt)* }) => {
        errors!(@constants $($both)* $($driver)* $($runtime)*);

        fn names_of(status: Status) -> Option<Names> {
            if status == Status::SUCCESS {
                let (driver, runtime) = (Some(c"CUDA_SUCCESS"), Some(c"cudaSuccess"));
                return Some(Names { driver, runtime, description: c"no error" });
            }
            errors!(@find status $($both)*)
                .or_else(|| Some(Names { runtime: None, ..errors!(@find status $($driver)*)? }))
                .or_else(|| Some(Names { driver: None, ..errors!(@find status $($runtime)*)? }))
        }
    };
    (@constants $($code:literal $constant:ident $runtime:ident $description:literal)*) => {
        impl Error {
            $(pub const $constant: Self = Self(NonZeroU32::new($code).unwrap());)*
        }
    };
    (@find $status:ident $($code:literal $constant:ident $runtime:ident $description:literal)*) => {
        match $status.0 {
            $($code => Some(Names {
                driver: Some(c_string!("CUDA_ERROR_", stringify!($constant))),
                runtime: Some(c_string!("cudaError", stringify!($runtime))),
                description: c_string!($description),
            }),)*
            _ => None,
        }
    };
}

errors! {
    both {
        1 INVALID_VALUE InvalidValue "invalid argument"
        2 OUT_OF_MEMORY MemoryAllocation "out of memory"
        3 NOT_INITIALIZED InitializationError "initialization error"
        4 DEINITIALIZED CudartUnloading "the driver is shutting down"
        5 PROFILER_DISABLED ProfilerDisabled "the profiler is disabled"
        6 PROFILER_NOT_INITIALIZED ProfilerNotInitialized "the profiler is not initialized"
        7 PROFILER_ALREADY_STARTED ProfilerAlreadyStarted "the profiler has already started"
        8 PROFILER_ALREADY_STOPPED ProfilerAlreadyStopped "the profiler has already stopped"
        34 STUB_LIBRARY StubLibrary "the driver is only a stub"
        36 CALL_REQUIRES_NEWER_DRIVER CallRequiresNewerDriver "this call needs a newer driver"
        46 DEVICE_UNAVAILABLE DevicesUnavailable "the device is busy or unavailable"
        100 NO_DEVICE NoDevice "no CUDA-capable device is detected"
        101 INVALID_DEVICE InvalidDevice "invalid device ordinal"
        102 DEVICE_NOT_LICENSED DeviceNotLicensed "the device has no licence"
        200 INVALID_IMAGE InvalidKernelImage "invalid kernel image"
        201 INVALID_CONTEXT DeviceUninitialized "invalid device context"
        205 MAP_FAILED MapBufferObjectFailed "a buffer could not be mapped"
        206 UNMAP_FAILED UnmapBufferObjectFailed "a buffer could not be unmapped"
        207 ARRAY_IS_MAPPED ArrayIsMapped "the array is mapped"
        208 ALREADY_MAPPED AlreadyMapped "the resource is already mapped"
        209 NO_BINARY_FOR_GPU NoKernelImageForDevice "no kernel image suits the device"
        210 ALREADY_ACQUIRED AlreadyAcquired "the resource is already acquired"
        211 NOT_MAPPED NotMapped "the resource is not mapped"
        212 NOT_MAPPED_AS_ARRAY NotMappedAsArray "the resource is not mapped as an array"
        213 NOT_MAPPED_AS_POINTER NotMappedAsPointer "the resource is not mapped as a pointer"
        214 ECC_UNCORRECTABLE ECCUncorrectable "uncorrectable ECC error"
        215 UNSUPPORTED_LIMIT UnsupportedLimit "the device does not have this limit"
        216 CONTEXT_ALREADY_IN_USE DeviceAlreadyInUse "another thread is using the device"
        217 PEER_ACCESS_UNSUPPORTED PeerAccessUnsupported "these devices cannot be peers"
        218 INVALID_PTX InvalidPtx "the PTX did not compile"
        219 INVALID_GRAPHICS_CONTEXT InvalidGraphicsContext "invalid graphics context"
        220 NVLINK_UNCORRECTABLE NvlinkUncorrectable "uncorrectable NVLink error"
        221 JIT_COMPILER_NOT_FOUND JitCompilerNotFound "the PTX compiler was not found"
        222 UNSUPPORTED_PTX_VERSION UnsupportedPtxVersion "the PTX is newer than the driver"
        223 JIT_COMPILATION_DISABLED JitCompilationDisabled "compiling PTX is disabled"
        224 UNSUPPORTED_EXEC_AFFINITY UnsupportedExecAffinity "unsupported execution affinity"
        225 UNSUPPORTED_DEVSIDE_SYNC UnsupportedDevSideSync "synchronizing in a kernel is unsupported"
        226 CONTAINED Contained "a device exception was contained"
        300 INVALID_SOURCE InvalidSource "invalid kernel source"
        301 FILE_NOT_FOUND FileNotFound "file not found"
        302 SHARED_OBJECT_SYMBOL_NOT_FOUND SharedObjectSymbolNotFound "a shared object lacks a symbol"
        303 SHARED_OBJECT_INIT_FAILED SharedObjectInitFailed "a shared object failed to initialize"
        304 OPERATING_SYSTEM OperatingSystem "a system call failed"
        400 INVALID_HANDLE InvalidResourceHandle "invalid resource handle"
        401 ILLEGAL_STATE IllegalState "the resource is in the wrong state"
        402 LOSSY_QUERY LossyQuery "the query would lose information"
        500 NOT_FOUND SymbolNotFound "named symbol not found"
        600 NOT_READY NotReady "device not ready"
        700 ILLEGAL_ADDRESS IllegalAddress "an illegal memory access was encountered"
        701 LAUNCH_OUT_OF_RESOURCES LaunchOutOfResources "too many resources requested for launch"
        702 LAUNCH_TIMEOUT LaunchTimeout "the launch timed out"
        703 LAUNCH_INCOMPATIBLE_TEXTURING LaunchIncompatibleTexturing "the launch uses an incompatible texturing mode"
        704 PEER_ACCESS_ALREADY_ENABLED PeerAccessAlreadyEnabled "peer access is already enabled"
        705 PEER_ACCESS_NOT_ENABLED PeerAccessNotEnabled "peer access is not enabled"
        708 PRIMARY_CONTEXT_ACTIVE SetOnActiveProcess "the primary context is already active"
        709 CONTEXT_IS_DESTROYED ContextIsDestroyed "the context is destroyed"
        710 ASSERT Assert "device-side assert triggered"
        711 TOO_MANY_PEERS TooManyPeers "too many peers"
        712 HOST_MEMORY_ALREADY_REGISTERED HostMemoryAlreadyRegistered "the host memory is already registered"
        713 HOST_MEMORY_NOT_REGISTERED HostMemoryNotRegistered "the host memory is not registered"
        714 HARDWARE_STACK_ERROR HardwareStackError "a kernel overflowed or corrupted its stack"
        715 ILLEGAL_INSTRUCTION IllegalInstruction "an illegal instruction was encountered"
        716 MISALIGNED_ADDRESS MisalignedAddress "misaligned address"
        717 INVALID_ADDRESS_SPACE InvalidAddressSpace "the operation is invalid in that address space"
        718 INVALID_PC InvalidPc "invalid program counter"
        719 LAUNCH_FAILED LaunchFailure "unspecified launch failure"
        720 COOPERATIVE_LAUNCH_TOO_LARGE CooperativeLaunchTooLarge "too many blocks for a cooperative launch"
        721 TENSOR_MEMORY_LEAK TensorMemoryLeak "a kernel leaked tensor memory"
        800 NOT_PERMITTED NotPermitted "operation not permitted"
        801 NOT_SUPPORTED NotSupported "operation not supported"
        802 SYSTEM_NOT_READY SystemNotReady "the system is not ready"
        803 SYSTEM_DRIVER_MISMATCH SystemDriverMismatch "the driver library does not match the kernel module"
        804 COMPAT_NOT_SUPPORTED_ON_DEVICE CompatNotSupportedOnDevice "the device has no forward compatibility"
        805 MPS_CONNECTION_FAILED MpsConnectionFailed "cannot connect to the MPS server"
        806 MPS_RPC_FAILURE MpsRpcFailure "a call to the MPS server failed"
        807 MPS_SERVER_NOT_READY MpsServerNotReady "the MPS server is not ready"
        808 MPS_MAX_CLIENTS_REACHED MpsMaxClientsReached "too many MPS clients"
        809 MPS_MAX_CONNECTIONS_REACHED MpsMaxConnectionsReached "too many MPS connections"
        810 MPS_CLIENT_TERMINATED MpsClientTerminated "the MPS server ended this client"
        811 CDP_NOT_SUPPORTED CdpNotSupported "dynamic parallelism is not supported"
        812 CDP_VERSION_MISMATCH CdpVersionMismatch "versions of dynamic parallelism were mixed"
        900 STREAM_CAPTURE_UNSUPPORTED StreamCaptureUnsupported "not permitted while a stream is capturing"
        901 STREAM_CAPTURE_INVALIDATED StreamCaptureInvalidated "an earlier error invalidated the capture"
        902 STREAM_CAPTURE_MERGE StreamCaptureMerge "two captures would merge"
        903 STREAM_CAPTURE_UNMATCHED StreamCaptureUnmatched "the capture did not begin in this stream"
        904 STREAM_CAPTURE_UNJOINED StreamCaptureUnjoined "the capture has a fork that was not joined"
        905 STREAM_CAPTURE_ISOLATION StreamCaptureIsolation "a dependency would cross the capture's boundary"
        906 STREAM_CAPTURE_IMPLICIT StreamCaptureImplicit "the default stream would depend on a capture"
        907 CAPTURED_EVENT CapturedEvent "the event was last recorded in a capture"
        908 STREAM_CAPTURE_WRONG_THREAD StreamCaptureWrongThread "the capture began in another thread"
        909 TIMEOUT Timeout "the wait timed out"
        910 GRAPH_EXEC_UPDATE_FAILURE GraphExecUpdateFailure "the graph cannot be updated that way"
        911 EXTERNAL_DEVICE ExternalDevice "an external device failed"
        912 INVALID_CLUSTER_SIZE InvalidClusterSize "invalid cluster size"
        913 FUNCTION_NOT_LOADED FunctionNotLoaded "the function is not loaded"
        914 INVALID_RESOURCE_TYPE InvalidResourceType "invalid resource type"
        915 INVALID_RESOURCE_CONFIGURATION InvalidResourceConfiguration "invalid resource configuration"
        917 STREAM_DETACHED StreamDetached "the stream is detached"
        999 UNKNOWN Unknown "unknown error"
    }
    driver {
        202 CONTEXT_ALREADY_CURRENT ContextAlreadyCurrent "the context is current already"
        916 KEY_ROTATION KeyRotation "a key could not be rotated"
    }
    runtime {
        9 INVALID_CONFIGURATION InvalidConfiguration "invalid configuration argument"
        12 INVALID_PITCH_VALUE InvalidPitchValue "invalid pitch argument"
        13 INVALID_SYMBOL InvalidSymbol "invalid device symbol"
        16 INVALID_HOST_POINTER InvalidHostPointer "invalid host pointer"
        17 INVALID_DEVICE_POINTER InvalidDevicePointer "invalid device pointer"
        18 INVALID_TEXTURE InvalidTexture "invalid texture"
        19 INVALID_TEXTURE_BINDING InvalidTextureBinding "invalid texture binding"
        20 INVALID_CHANNEL_DESCRIPTOR InvalidChannelDescriptor "invalid channel descriptor"
        21 INVALID_MEMCPY_DIRECTION InvalidMemcpyDirection "invalid copy direction"
        22 ADDRESS_OF_CONSTANT AddressOfConstant "the address of a constant was taken"
        23 TEXTURE_FETCH_FAILED TextureFetchFailed "a texture fetch failed"
        24 TEXTURE_NOT_BOUND TextureNotBound "the texture is not bound"
        25 SYNCHRONIZATION_ERROR SynchronizationError "a synchronization failed"
        26 INVALID_FILTER_SETTING InvalidFilterSetting "invalid texture filter"
        27 INVALID_NORM_SETTING InvalidNormSetting "invalid texture normalization"
        28 MIXED_DEVICE_EXECUTION MixedDeviceExecution "device and emulated execution were mixed"
        31 NOT_YET_IMPLEMENTED NotYetImplemented "not implemented"
        32 MEMORY_VALUE_TOO_LARGE MemoryValueTooLarge "a size or pointer is too large"
        35 INSUFFICIENT_DRIVER InsufficientDriver "the driver is too old for this runtime"
        37 INVALID_SURFACE InvalidSurface "invalid surface"
        43 DUPLICATE_VARIABLE_NAME DuplicateVariableName "two variables have one name"
        44 DUPLICATE_TEXTURE_NAME DuplicateTextureName "two textures have one name"
        45 DUPLICATE_SURFACE_NAME DuplicateSurfaceName "two surfaces have one name"
        49 INCOMPATIBLE_DRIVER_CONTEXT IncompatibleDriverContext "the current context does not suit the runtime"
        52 MISSING_CONFIGURATION MissingConfiguration "the launch has no configuration"
        53 PRIOR_LAUNCH_FAILURE PriorLaunchFailure "an earlier launch failed"
        65 LAUNCH_MAX_DEPTH_EXCEEDED LaunchMaxDepthExceeded "launches are nested too deeply"
        66 LAUNCH_FILE_SCOPED_TEX LaunchFileScopedTex "a nested launch uses a file-scope texture"
        67 LAUNCH_FILE_SCOPED_SURF LaunchFileScopedSurf "a nested launch uses a file-scope surface"
        68 SYNC_DEPTH_EXCEEDED SyncDepthExceeded "synchronization is nested too deeply"
        69 LAUNCH_PENDING_COUNT_EXCEEDED LaunchPendingCountExceeded "too many nested launches are pending"
        98 INVALID_DEVICE_FUNCTION InvalidDeviceFunction "invalid device function"
        103 SOFTWARE_VALIDITY_NOT_ESTABLISHED SoftwareValidityNotEstablished "the software failed its self-test"
        127 STARTUP_FAILURE StartupFailure "the runtime failed to start"
        10000 API_FAILURE_BASE ApiFailureBase "unhandled driver error"
    }
}
