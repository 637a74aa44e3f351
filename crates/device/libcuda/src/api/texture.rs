//! Arrays, textures and surfaces.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::c_types::CUDA_RESOURCE_VIEW_DESC;
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Resource, Sampling};
use ptxkit_cuda_abi::{Address, Error, Status, require};
use ptxkit_driver::{Array, Handle, MipmappedArray};

use crate::call::with_driver;
use crate::pointers::given;

/// `CUDA_ARRAY_DESCRIPTOR`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FlatShape {
    width: usize,
    height: usize,
    format: Format,
}

pub fn cuArrayCreate_v2(array: Out<Handle<Array>>, shape: Option<&FlatShape>) -> Status {
    let shape = shape.map(|it| ArrayShape { size: [it.width, it.height, 0], format: it.format, flags: 0 });
    cuArray3DCreate_v2(array, shape.as_ref())
}

pub fn cuArray3DCreate_v2(array: Out<Handle<Array>>, shape: Option<&ArrayShape>) -> Status {
    with_driver(|driver| array.fill(|| driver.create_array(*given(shape)?)))
}

pub fn cuArrayGetDescriptor_v2(shape: Out<FlatShape>, array: Handle<Array>) -> Status {
    with_driver(|driver| {
        let ArrayShape { size: [width, height, depth], format, .. } = driver.array_shape(array)?;
        shape.fill(|| require(depth == 0).map(|()| FlatShape { width, height, format }))
    })
}

pub fn cuArray3DGetDescriptor_v2(shape: Out<ArrayShape>, array: Handle<Array>) -> Status {
    with_driver(|driver| shape.fill(|| driver.array_shape(array)))
}

pub fn cuArrayDestroy(array: Handle<Array>) -> Status {
    with_driver(|driver| driver.destroy_array(array))
}

pub fn cuMipmappedArrayCreate(
    array: Out<Handle<MipmappedArray>>,
    shape: Option<&ArrayShape>,
    levels: c_uint,
) -> Status {
    with_driver(|driver| array.fill(|| driver.create_mipmapped_array(*given(shape)?, levels)))
}

pub fn cuMipmappedArrayGetLevel(level: Out<Handle<Array>>, array: Handle<MipmappedArray>, index: c_uint) -> Status {
    with_driver(|driver| level.fill(|| driver.array_level(array, index)))
}

pub fn cuMipmappedArrayDestroy(array: Handle<MipmappedArray>) -> Status {
    with_driver(|driver| driver.destroy_mipmapped_array(array))
}

pub fn cuDeviceGetTexture1DLinearMaxWidth(
    width: Out<usize>,
    _format: c_uint,
    _channels: c_uint,
    device: c_int,
) -> Status {
    with_driver(|driver| width.fill(|| driver.check_device(device).map(|_| driver.longest_linear_texture())))
}

pub fn cuTexObjectCreate(
    texture: Out<Address>,
    resource: Option<&Resource>,
    sampling: Option<&Sampling>,
    view: Option<&CUDA_RESOURCE_VIEW_DESC>,
) -> Status {
    with_driver(|driver| {
        if view.is_some() {
            say("the CPU device does not support resource views of textures");
            return Err(Error::NOT_SUPPORTED);
        }
        texture.fill(|| driver.create_texture(given(resource)?, given(sampling)?))
    })
}

pub fn cuTexObjectGetResourceDesc(resource: Out<Resource>, texture: Address) -> Status {
    with_driver(|driver| resource.fill(|| Ok(driver.texture_description(texture)?.0)))
}

pub fn cuTexObjectGetTextureDesc(sampling: Out<Sampling>, texture: Address) -> Status {
    with_driver(|driver| sampling.fill(|| Ok(driver.texture_description(texture)?.1)))
}

pub fn cuTexObjectDestroy(texture: Address) -> Status {
    with_driver(|driver| driver.texture_description(texture).and_then(|_| driver.destroy_object(texture)))
}

pub fn cuSurfObjectCreate(surface: Out<Address>, resource: Option<&Resource>) -> Status {
    with_driver(|driver| surface.fill(|| driver.create_surface(given(resource)?)))
}

pub fn cuSurfObjectGetResourceDesc(resource: Out<Resource>, surface: Address) -> Status {
    with_driver(|driver| resource.fill(|| driver.surface_description(surface)))
}

pub fn cuSurfObjectDestroy(surface: Address) -> Status {
    with_driver(|driver| driver.surface_description(surface).and_then(|_| driver.destroy_object(surface)))
}
