//! Arrays, textures and surfaces. Their handles are the driver's, and a null one is freed without complaint.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Resource, Sampling};
use ptxkit_cuda_abi::{Result, Status};

use super::given;
use crate::call::in_context;
use crate::forward::{Opaque, call_driver, forwarded};
use crate::shapes::Extent;
use crate::textures::{Channels, ResourceDescription, TextureDescription, shape_of};

#[unsafe(no_mangle)]
extern "C" fn cudaCreateChannelDesc(x: c_int, y: c_int, z: c_int, w: c_int, kind: c_uint) -> Channels {
    Channels { bits: [x, y, z, w], kind }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMallocArray(
    array: Opaque,
    channels: Option<&Channels>,
    width: usize,
    height: usize,
    flags: c_uint,
) -> Status {
    // SAFETY: in all else the two have one contract.
    unsafe { cudaMalloc3DArray(array, channels, Extent { width, height, depth: 0 }, flags) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMalloc3DArray(
    array: Opaque,
    channels: Option<&Channels>,
    extent: Extent,
    flags: c_uint,
) -> Status {
    // SAFETY: in all else the two have one contract.
    in_context(|driver| unsafe { call_driver!(driver, cuArray3DCreate_v2(array, &shape(channels, extent, flags)?)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMallocMipmappedArray(
    array: Opaque,
    channels: Option<&Channels>,
    extent: Extent,
    levels: c_uint,
    flags: c_uint,
) -> Status {
    in_context(|driver| {
        let shape = &shape(channels, extent, flags)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuMipmappedArrayCreate(array, shape, levels)) }
    })
}

forwarded! {
    cudaGetMipmappedArrayLevel = cuMipmappedArrayGetLevel(level: Opaque, array: Opaque, index: c_uint);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaFreeArray(handle: Opaque) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if handle == 0 { Ok(()) } else { unsafe { call_driver!(driver, cuArrayDestroy(handle)) } })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaFreeMipmappedArray(handle: Opaque) -> Status {
    in_context(|driver| {
        // SAFETY: the caller is done with the handle.
        if handle == 0 { Ok(()) } else { unsafe { call_driver!(driver, cuMipmappedArrayDestroy(handle)) } }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDestroyTextureObject(handle: Opaque) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if handle == 0 { Ok(()) } else { unsafe { call_driver!(driver, cuTexObjectDestroy(handle)) } })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDestroySurfaceObject(handle: Opaque) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if handle == 0 { Ok(()) } else { unsafe { call_driver!(driver, cuSurfObjectDestroy(handle)) } })
}

#[unsafe(no_mangle)]
extern "C" fn cudaArrayGetInfo(
    channels: Out<Channels>,
    extent: Out<Extent>,
    flags: Out<c_uint>,
    array: Opaque,
) -> Status {
    in_context(|driver| {
        let shape @ ArrayShape { size: [width, height, depth], .. } = shape_of(driver, array)?;
        channels.fill_if_wanted(shape.format.into());
        extent.fill_both_if_wanted(&flags, (Extent { width, height, depth }, shape.flags));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetChannelDesc(channels: Out<Channels>, array: Opaque) -> Status {
    in_context(|driver| channels.fill(|| Ok(shape_of(driver, array)?.format.into())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaDeviceGetTexture1DLinearMaxWidth(
    width: Opaque,
    channels: Option<&Channels>,
    ordinal: c_int,
) -> Status {
    in_context(|driver| {
        let (Format { code, channels }, device) = (given(channels)?.for_driver()?, driver.device(ordinal)?);
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuDeviceGetTexture1DLinearMaxWidth(width, code, channels, device)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaCreateTextureObject(
    texture: Opaque,
    resource: Option<&ResourceDescription>,
    description: Option<&TextureDescription>,
    view: Opaque,
) -> Status {
    in_context(|driver| {
        let resource = &given(resource)?.for_driver()?;
        let sampling = &given(description)?.for_driver(driver, resource)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuTexObjectCreate(texture, resource, sampling, view)) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetTextureObjectResourceDesc(resource: Out<ResourceDescription>, texture: Opaque) -> Status {
    in_context(|driver| resource.fill(|| resource_of(driver, texture).map(Into::into)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGetTextureObjectTextureDesc(description: Out<TextureDescription>, texture: Opaque) -> Status {
    in_context(|driver| {
        let mut sampling = Sampling::default();
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuTexObjectGetTextureDesc(&mut sampling, texture)) }?;
        description.fill(|| TextureDescription::of(driver, &resource_of(driver, texture)?, sampling))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaCreateSurfaceObject(surface: Opaque, resource: Option<&ResourceDescription>) -> Status {
    // SAFETY: in all else the two have one contract.
    in_context(|driver| unsafe { call_driver!(driver, cuSurfObjectCreate(surface, &given(resource)?.for_driver()?)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGetSurfaceObjectResourceDesc(
    description: Out<ResourceDescription>,
    surface: Opaque,
) -> Status {
    in_context(|driver| {
        let mut resource = Resource::default();
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuSurfObjectGetResourceDesc(&mut resource, surface)) }?;
        description.fill(|| Ok(resource.into()))
    })
}

fn shape(channels: Option<&Channels>, Extent { width, height, depth }: Extent, flags: c_uint) -> Result<ArrayShape> {
    Ok(ArrayShape { size: [width, height, depth], format: given(channels)?.for_driver()?, flags })
}

fn resource_of(driver: &Driver, texture: Opaque) -> Result<Resource> {
    let mut resource = Resource::default();
    // SAFETY: the handle is one that the program passed as a texture's.
    unsafe { call_driver!(driver, cuTexObjectGetResourceDesc(&mut resource, texture)) }.map(|()| resource)
}
