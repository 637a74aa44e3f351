//! Arrays, textures and surfaces. Their handles are the driver's, and a null one is freed without complaint.

use std::ffi::{c_int, c_uint};

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::c_types::cudaResourceViewDesc;
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Resource, Sampling};
use ptxkit_cuda_abi::{Address, Array, MipmappedArray, Result, Status};

use crate::call::{given, in_context};
use crate::shapes::Extent;
use crate::textures::{Channels, ResourceDescription, TextureDescription, shape_of};

pub fn cudaCreateChannelDesc(x: c_int, y: c_int, z: c_int, w: c_int, kind: c_uint) -> Channels {
    Channels { bits: [x, y, z, w], kind }
}

pub unsafe fn cudaMallocArray(
    array: *mut Array,
    channels: Option<&Channels>,
    width: usize,
    height: usize,
    flags: c_uint,
) -> Status {
    // SAFETY: in all else the two have one contract.
    unsafe { cudaMalloc3DArray(array, channels, Extent { width, height, depth: 0 }, flags) }
}

pub unsafe fn cudaMalloc3DArray(
    array: *mut Array,
    channels: Option<&Channels>,
    extent: Extent,
    flags: c_uint,
) -> Status {
    // SAFETY: in all else the two have one contract.
    in_context(|driver| unsafe { driver.symbols().cuArray3DCreate_v2(array, &shape(channels, extent, flags)?) })
}

pub unsafe fn cudaMallocMipmappedArray(
    array: *mut MipmappedArray,
    channels: Option<&Channels>,
    extent: Extent,
    levels: c_uint,
    flags: c_uint,
) -> Status {
    in_context(|driver| {
        let shape = &shape(channels, extent, flags)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuMipmappedArrayCreate(array, shape, levels) }
    })
}

pub unsafe fn cudaFreeArray(array: Array) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if array.address() == 0 { Ok(()) } else { unsafe { driver.symbols().cuArrayDestroy(array) } })
}

pub unsafe fn cudaFreeMipmappedArray(array: MipmappedArray) -> Status {
    in_context(|driver| {
        // SAFETY: the caller is done with the handle.
        if array.address() == 0 { Ok(()) } else { unsafe { driver.symbols().cuMipmappedArrayDestroy(array) } }
    })
}

pub unsafe fn cudaDestroyTextureObject(handle: Address) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if handle == 0 { Ok(()) } else { unsafe { driver.symbols().cuTexObjectDestroy(handle) } })
}

pub unsafe fn cudaDestroySurfaceObject(handle: Address) -> Status {
    // SAFETY: the caller is done with the handle.
    in_context(|driver| if handle == 0 { Ok(()) } else { unsafe { driver.symbols().cuSurfObjectDestroy(handle) } })
}

pub fn cudaArrayGetInfo(channels: Out<Channels>, extent: Out<Extent>, flags: Out<c_uint>, array: Array) -> Status {
    in_context(|driver| {
        let shape @ ArrayShape { size: [width, height, depth], .. } = shape_of(driver, array)?;
        channels.fill_if_wanted(shape.format.into());
        extent.fill_both_if_wanted(&flags, (Extent { width, height, depth }, shape.flags));
        Ok(())
    })
}

pub fn cudaGetChannelDesc(channels: Out<Channels>, array: Array) -> Status {
    in_context(|driver| channels.fill(|| Ok(shape_of(driver, array)?.format.into())))
}

pub unsafe fn cudaDeviceGetTexture1DLinearMaxWidth(
    width: *mut usize,
    channels: Option<&Channels>,
    ordinal: c_int,
) -> Status {
    in_context(|driver| {
        let (Format { code, channels }, device) = (given(channels)?.for_driver()?, driver.device(ordinal)?);
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuDeviceGetTexture1DLinearMaxWidth(width, code, channels, device) }
    })
}

pub unsafe fn cudaCreateTextureObject(
    texture: *mut Address,
    resource: Option<&ResourceDescription>,
    description: Option<&TextureDescription>,
    view: *const cudaResourceViewDesc,
) -> Status {
    in_context(|driver| {
        let resource = &given(resource)?.for_driver()?;
        let sampling = &given(description)?.for_driver(driver, resource)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuTexObjectCreate(texture, resource, sampling, view) }
    })
}

pub fn cudaGetTextureObjectResourceDesc(resource: Out<ResourceDescription>, texture: Address) -> Status {
    in_context(|driver| resource.fill(|| resource_of(driver, texture).map(Into::into)))
}

pub unsafe fn cudaGetTextureObjectTextureDesc(description: Out<TextureDescription>, texture: Address) -> Status {
    in_context(|driver| {
        let mut sampling = Sampling::default();
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuTexObjectGetTextureDesc(&mut sampling, texture) }?;
        description.fill(|| TextureDescription::of(driver, &resource_of(driver, texture)?, sampling))
    })
}

pub unsafe fn cudaCreateSurfaceObject(surface: *mut Address, resource: Option<&ResourceDescription>) -> Status {
    // SAFETY: in all else the two have one contract.
    in_context(|driver| unsafe { driver.symbols().cuSurfObjectCreate(surface, &given(resource)?.for_driver()?) })
}

pub unsafe fn cudaGetSurfaceObjectResourceDesc(description: Out<ResourceDescription>, surface: Address) -> Status {
    in_context(|driver| {
        let mut resource = Resource::default();
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuSurfObjectGetResourceDesc(&mut resource, surface) }?;
        description.fill(|| Ok(resource.into()))
    })
}

fn shape(channels: Option<&Channels>, Extent { width, height, depth }: Extent, flags: c_uint) -> Result<ArrayShape> {
    Ok(ArrayShape { size: [width, height, depth], format: given(channels)?.for_driver()?, flags })
}

fn resource_of(driver: &Driver, texture: Address) -> Result<Resource> {
    let mut resource = Resource::default();
    // SAFETY: the handle is one that the program passed as a texture's.
    unsafe { driver.symbols().cuTexObjectGetResourceDesc(&mut resource, texture) }.map(|()| resource)
}
