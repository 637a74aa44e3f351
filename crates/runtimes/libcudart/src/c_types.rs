//! The Rust type for each C type in the runtime's rows of the table, where it is not one of the driver's.

#![expect(non_camel_case_types, reason = "the C names")]

use ptxkit_cuda_abi::KernelParameters;
pub use ptxkit_cuda_abi::c_types::*;

use crate::{api, properties, registry, shapes, textures};

ptxkit_cuda_abi::c_types! {
    __cudaBinaryHandle = registry::BinaryHandle;
    __cudaFatbinWrapper = api::FatbinWrapper;
    cudaChannelFormatDesc = textures::Channels;
    cudaDeviceProp = properties::DeviceProperties;
    cudaExtent = shapes::Extent;
    cudaFuncAttributes = properties::FunctionAttributes;
    cudaKernelNodeParams = KernelParameters<usize>;
    cudaLaunchConfig_t = api::ExtendedConfiguration;
    cudaMemcpy3DParms = shapes::Slices;
    cudaMemcpy3DPeerParms = shapes::PeerSlices;
    cudaPitchedPtr = shapes::Pitched;
    cudaPointerAttributes = api::PointerAttributes;
    cudaResourceDesc = textures::ResourceDescription;
    cudaTextureDesc = textures::TextureDescription;
    dim3 = api::Dim3;
}
