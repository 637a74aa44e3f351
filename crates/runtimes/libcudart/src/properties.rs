//! The structures that gather many attributes of a device or a kernel.

use std::ffi::{CStr, c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Device, Error, Function, Result, Uuid};

/// A field that is made of attributes.
trait Field: Sized {
    type Attributes;
    fn read(attributes: Self::Attributes, query: &dyn Fn(c_uint) -> Result<c_int>) -> Result<Self>;
}

impl Field for c_int {
    type Attributes = c_uint;

    fn read(attribute: c_uint, query: &dyn Fn(c_uint) -> Result<c_int>) -> Result<Self> {
        match query(attribute) {
            // A driver that is older than the attribute lacks the feature.
            Err(Error::INVALID_VALUE) => Ok(0),
            value => value,
        }
    }
}

impl Field for usize {
    type Attributes = c_uint;

    fn read(attribute: c_uint, query: &dyn Fn(c_uint) -> Result<c_int>) -> Result<Self> {
        Ok(c_int::read(attribute, query)?.cast_unsigned() as Self)
    }
}

impl<const N: usize> Field for [c_int; N] {
    type Attributes = [c_uint; N];

    fn read(attributes: [c_uint; N], query: &dyn Fn(c_uint) -> Result<c_int>) -> Result<Self> {
        let mut values = [0; N];
        for (value, attribute) in values.iter_mut().zip(attributes) {
            *value = c_int::read(attribute, query)?;
        }
        Ok(values)
    }
}

/// Declares a C structure. Each field has its C name and the numbers of the attributes that fill it.
macro_rules! gathered {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty = $attributes:expr,)* } reserved $reserved:literal) => {
        $(#[$doc])*
        #[repr(C)]
        #[expect(non_snake_case, reason = "the C names")]
        pub struct $name {
            $($field: $type,)*
            reserved: [c_int; $reserved],
        }

        impl $name {
            fn gather(query: &dyn Fn(c_uint) -> Result<c_int>) -> Result<Self> {
                Ok(Self { $($field: Field::read($attributes, query)?,)* reserved: [0; $reserved] })
            }
        }
    };
}

/// `cudaDeviceProp`.
#[repr(C)]
pub struct DeviceProperties {
    name: [u8; 256],
    uuid: Uuid,
    /// These two mean something only on Windows.
    luid: [u8; 8],
    luid_node_mask: c_uint,
    total_memory: usize,
    attributes: DeviceAttributes,
}

gathered! {
    /// The rest of `cudaDeviceProp`, from `cudaDeviceAttr`.
    DeviceAttributes {
        sharedMemPerBlock: usize = 8, regsPerBlock: c_int = 12, warpSize: c_int = 10, memPitch: usize = 11,
        maxThreadsPerBlock: c_int = 1, maxThreadsDim: [c_int; 3] = [2, 3, 4], maxGridSize: [c_int; 3] = [5, 6, 7],
        clockRate: c_int = 13, totalConstMem: usize = 9, major: c_int = 75, minor: c_int = 76,
        textureAlignment: usize = 14, texturePitchAlignment: usize = 51, deviceOverlap: c_int = 15,
        multiProcessorCount: c_int = 16, kernelExecTimeoutEnabled: c_int = 17, integrated: c_int = 18,
        canMapHostMemory: c_int = 19, computeMode: c_int = 20,

        maxTexture1D: c_int = 21, maxTexture1DMipmap: c_int = 77, maxTexture1DLinear: c_int = 69,
        maxTexture2D: [c_int; 2] = [22, 23], maxTexture2DMipmap: [c_int; 2] = [73, 74],
        maxTexture2DLinear: [c_int; 3] = [70, 71, 72], maxTexture2DGather: [c_int; 2] = [45, 46],
        maxTexture3D: [c_int; 3] = [24, 25, 26], maxTexture3DAlt: [c_int; 3] = [47, 48, 49],
        maxTextureCubemap: c_int = 52, maxTexture1DLayered: [c_int; 2] = [42, 43],
        maxTexture2DLayered: [c_int; 3] = [27, 28, 29], maxTextureCubemapLayered: [c_int; 2] = [53, 54],
        maxSurface1D: c_int = 55, maxSurface2D: [c_int; 2] = [56, 57], maxSurface3D: [c_int; 3] = [58, 59, 60],
        maxSurface1DLayered: [c_int; 2] = [61, 62], maxSurface2DLayered: [c_int; 3] = [63, 64, 65],
        maxSurfaceCubemap: c_int = 66, maxSurfaceCubemapLayered: [c_int; 2] = [67, 68], surfaceAlignment: usize = 30,

        concurrentKernels: c_int = 31, ECCEnabled: c_int = 32, pciBusID: c_int = 33, pciDeviceID: c_int = 34,
        pciDomainID: c_int = 50, tccDriver: c_int = 35, asyncEngineCount: c_int = 40, unifiedAddressing: c_int = 41,
        memoryClockRate: c_int = 36, memoryBusWidth: c_int = 37, l2CacheSize: c_int = 38,
        persistingL2CacheMaxSize: c_int = 108, maxThreadsPerMultiProcessor: c_int = 39,
        streamPrioritiesSupported: c_int = 78, globalL1CacheSupported: c_int = 79, localL1CacheSupported: c_int = 80,
        sharedMemPerMultiprocessor: usize = 81, regsPerMultiprocessor: c_int = 82, managedMemory: c_int = 83,
        isMultiGpuBoard: c_int = 84, multiGpuBoardGroupID: c_int = 85, hostNativeAtomicSupported: c_int = 86,
        singleToDoublePrecisionPerfRatio: c_int = 87, pageableMemoryAccess: c_int = 88,
        concurrentManagedAccess: c_int = 89, computePreemptionSupported: c_int = 90,
        canUseHostPointerForRegisteredMem: c_int = 91, cooperativeLaunch: c_int = 95,
        cooperativeMultiDeviceLaunch: c_int = 96, sharedMemPerBlockOptin: usize = 97,
        pageableMemoryAccessUsesHostPageTables: c_int = 100, directManagedMemAccessFromHost: c_int = 101,
        maxBlocksPerMultiProcessor: c_int = 106, accessPolicyMaxWindowSize: c_int = 109,
        reservedSharedMemPerBlock: usize = 111, hostRegisterSupported: c_int = 99,
        sparseCudaArraySupported: c_int = 112, hostRegisterReadOnlySupported: c_int = 113,
        timelineSemaphoreInteropSupported: c_int = 114, memoryPoolsSupported: c_int = 115,
        gpuDirectRDMASupported: c_int = 116, gpuDirectRDMAFlushWritesOptions: c_int = 117,
        gpuDirectRDMAWritesOrdering: c_int = 118, memoryPoolSupportedHandleTypes: c_int = 119,
        deferredMappingCudaArraySupported: c_int = 121, ipcEventSupported: c_int = 125, clusterLaunch: c_int = 120,
        unifiedFunctionPointers: c_int = 129,
        // CUDA 13's fields take the place of reserved ones.
        deviceNumaConfig: c_int = 130, deviceNumaId: c_int = 131, mpsEnabled: c_int = 133, hostNumaId: c_int = 134,
        gpuPciDeviceID: c_int = 139, gpuPciSubsystemID: c_int = 140, hostNumaMultinodeIpcSupported: c_int = 143,
    } reserved 56
}

gathered! {
    /// `cudaFuncAttributes`, from `CUfunction_attribute`.
    FunctionAttributes {
        sharedSizeBytes: usize = 1, constSizeBytes: usize = 2, localSizeBytes: usize = 3,
        maxThreadsPerBlock: c_int = 0, numRegs: c_int = 4, ptxVersion: c_int = 5, binaryVersion: c_int = 6,
        cacheModeCA: c_int = 7, maxDynamicSharedSizeBytes: c_int = 8, preferredShmemCarveout: c_int = 9,
        clusterDimMustBeSet: c_int = 10, requiredClusterWidth: c_int = 11, requiredClusterHeight: c_int = 12,
        requiredClusterDepth: c_int = 13, clusterSchedulingPolicyPreference: c_int = 15,
        nonPortableClusterSizeAllowed: c_int = 14,
    } reserved 16
}

impl DeviceProperties {
    pub fn of(driver: &Driver, device: Device) -> Result<Self> {
        let mut name = [0; 256];
        // The last byte stays NUL.
        name[..255].iter_mut().zip(driver.device_name(device)?.bytes()).for_each(|(slot, byte)| *slot = byte);
        Ok(Self {
            name,
            uuid: driver.device_uuid(device)?,
            luid: [0; 8],
            luid_node_mask: 0,
            total_memory: driver.device_memory(device)?,
            attributes: DeviceAttributes::gather(&|attribute| driver.device_attribute(device, attribute))?,
        })
    }

    /// Which wishes the device fails to meet, the weightiest first. A field that is zero is no wish.
    pub fn shortfall(&self, wanted: &Self) -> [bool; 5] {
        let (has, wants) = (&self.attributes, &wanted.attributes);
        let name = |properties: &Self| CStr::from_bytes_until_nul(&properties.name).ok().map(CStr::to_owned);
        [
            wanted.name[0] != 0 && name(self) != name(wanted),
            (has.major, has.minor) < (wants.major, wants.minor),
            self.total_memory < wanted.total_memory,
            has.multiProcessorCount < wants.multiProcessorCount,
            has.sharedMemPerBlockOptin < wants.sharedMemPerBlockOptin,
        ]
    }
}

impl FunctionAttributes {
    pub fn of(driver: &Driver, function: Function) -> Result<Self> {
        Self::gather(&|attribute| driver.function_attribute(function, attribute))
    }
}

// The sizes in CUDA 12.
const _: () = assert!(size_of::<DeviceProperties>() == 1032 && size_of::<FunctionAttributes>() == 144);
