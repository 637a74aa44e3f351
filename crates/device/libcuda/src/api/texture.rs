//! Arrays, textures and surfaces.

use std::ffi::{c_int, c_uint};

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::texture::{ArrayShape, Format, Resource, Sampling};
use ptxkit_cuda_abi::{Address, Error, Status, require};
use ptxkit_driver::{Array, Handle, MipmappedArray};

use super::given;
use crate::call::with_driver;

/// `CUDA_ARRAY_DESCRIPTOR`.
#[derive(Clone, Copy)]
#[repr(C)]
struct FlatShape {
    width: usize,
    height: usize,
    format: Format,
}

#[unsafe(no_mangle)]
extern "C" fn cuArrayCreate_v2(array: Out<Handle<Array>>, shape: Option<&FlatShape>) -> Status {
    let shape = shape.map(|it| ArrayShape { size: [it.width, it.height, 0], format: it.format, flags: 0 });
    cuArray3DCreate_v2(array, shape.as_ref())
}

#[unsafe(no_mangle)]
extern "C" fn cuArray3DCreate_v2(array: Out<Handle<Array>>, shape: Option<&ArrayShape>) -> Status {
    with_driver(|driver| array.fill(|| driver.create_array(*given(shape)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cuArrayGetDescriptor_v2(shape: Out<FlatShape>, array: Handle<Array>) -> Status {
    with_driver(|driver| {
        let ArrayShape { size: [width, height, depth], format, .. } = driver.array_shape(array)?;
        shape.fill(|| require(depth == 0).map(|()| FlatShape { width, height, format }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuArray3DGetDescriptor_v2(shape: Out<ArrayShape>, array: Handle<Array>) -> Status {
    with_driver(|driver| shape.fill(|| driver.array_shape(array)))
}

#[unsafe(no_mangle)]
extern "C" fn cuArrayDestroy(array: Handle<Array>) -> Status {
    with_driver(|driver| driver.destroy_array(array))
}

#[unsafe(no_mangle)]
extern "C" fn cuMipmappedArrayCreate(
    array: Out<Handle<MipmappedArray>>,
    shape: Option<&ArrayShape>,
    levels: c_uint,
) -> Status {
    with_driver(|driver| array.fill(|| driver.create_mipmapped_array(*given(shape)?, levels)))
}

#[unsafe(no_mangle)]
extern "C" fn cuMipmappedArrayGetLevel(
    level: Out<Handle<Array>>,
    array: Handle<MipmappedArray>,
    index: c_uint,
) -> Status {
    with_driver(|driver| level.fill(|| driver.array_level(array, index)))
}

#[unsafe(no_mangle)]
extern "C" fn cuMipmappedArrayDestroy(array: Handle<MipmappedArray>) -> Status {
    with_driver(|driver| driver.destroy_mipmapped_array(array))
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetTexture1DLinearMaxWidth(
    width: Out<usize>,
    _format: c_uint,
    _channels: c_uint,
    device: c_int,
) -> Status {
    with_driver(|driver| width.fill(|| driver.check_device(device).map(|_| driver.longest_linear_texture())))
}

#[unsafe(no_mangle)]
extern "C" fn cuTexObjectCreate(
    texture: Out<Address>,
    resource: Option<&Resource>,
    sampling: Option<&Sampling>,
    view: usize,
) -> Status {
    with_driver(|driver| {
        if view != 0 {
            say("the CPU device does not support resource views of textures");
            return Err(Error::NOT_SUPPORTED);
        }
        texture.fill(|| driver.create_texture(given(resource)?, given(sampling)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cuTexObjectGetResourceDesc(resource: Out<Resource>, texture: Address) -> Status {
    with_driver(|driver| resource.fill(|| Ok(driver.texture_description(texture)?.0)))
}

#[unsafe(no_mangle)]
extern "C" fn cuTexObjectGetTextureDesc(sampling: Out<Sampling>, texture: Address) -> Status {
    with_driver(|driver| sampling.fill(|| Ok(driver.texture_description(texture)?.1)))
}

#[unsafe(no_mangle)]
extern "C" fn cuTexObjectDestroy(texture: Address) -> Status {
    with_driver(|driver| driver.texture_description(texture).and_then(|_| driver.destroy_object(texture)))
}

#[unsafe(no_mangle)]
extern "C" fn cuSurfObjectCreate(surface: Out<Address>, resource: Option<&Resource>) -> Status {
    with_driver(|driver| surface.fill(|| driver.create_surface(given(resource)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cuSurfObjectGetResourceDesc(resource: Out<Resource>, surface: Address) -> Status {
    with_driver(|driver| resource.fill(|| driver.surface_description(surface)))
}

#[unsafe(no_mangle)]
extern "C" fn cuSurfObjectDestroy(surface: Address) -> Status {
    with_driver(|driver| driver.surface_description(surface).and_then(|_| driver.destroy_object(surface)))
}
