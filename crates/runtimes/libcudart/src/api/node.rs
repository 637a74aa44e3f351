//! The nodes that the runtime describes in its own way: kernels by their stubs, and transfers with no context.

use std::mem::MaybeUninit;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{Address, Copy3d, Function, KernelParameters, Result, Status};

use super::given;
use crate::call::{in_context, with_driver};
use crate::forward::{Opaque, call_driver};
use crate::shapes::{self, Kind, Slices};
use crate::{context, registry};

/// Defines the entry points that put a copy in a new node, in an old one and in an executable graph.
macro_rules! copy_nodes {
    ($($add:ident, $set:ident, $update:ident($($parameter:ident: $type:ty),*) |$driver:ident| $copy:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $add(
            node: Opaque, graph: Opaque, after: Opaque, count: usize, $($parameter: $type),*
        ) -> Status {
            with_driver(|$driver| {
                let (context, copy): (_, &Copy3d) = (context::bind($driver)?, &$copy);
                // SAFETY: in all else the two have one contract.
                unsafe { call_driver!($driver, cuGraphAddMemcpyNode(node, graph, after, count, copy, context)) }
            })
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $set(node: Opaque, $($parameter: $type),*) -> Status {
            in_context(|$driver| {
                let copy: &Copy3d = &$copy;
                // SAFETY: in all else the two have one contract.
                unsafe { call_driver!($driver, cuGraphMemcpyNodeSetParams(node, copy)) }
            })
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $update(executable: Opaque, node: Opaque, $($parameter: $type),*) -> Status {
            with_driver(|$driver| {
                let (context, copy): (_, &Copy3d) = (context::bind($driver)?, &$copy);
                // SAFETY: in all else the two have one contract.
                unsafe { call_driver!($driver, cuGraphExecMemcpyNodeSetParams(executable, node, copy, context)) }
            })
        }
    )*};
}

copy_nodes! {
    cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams
    (slices: Option<&Slices>) |driver| { given(slices)?.for_driver(driver)? }

    cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D, cudaGraphExecMemcpyNodeSetParams1D
    (to: Address, from: Address, size: usize, kind: Kind) |driver| { Copy3d::linear(to, from, size, kind.direction()?) }

    cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol, cudaGraphExecMemcpyNodeSetParamsToSymbol
    (symbol: usize, from: Address, size: usize, offset: usize, kind: Kind) |driver| {
        let (to, direction) = shapes::into_variable(driver, symbol, size, offset, kind)?;
        Copy3d::linear(to, from, size, direction)
    }

    cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol, cudaGraphExecMemcpyNodeSetParamsFromSymbol
    (to: Address, symbol: usize, size: usize, offset: usize, kind: Kind) |driver| {
        let (from, direction) = shapes::out_of_variable(driver, symbol, size, offset, kind)?;
        Copy3d::linear(to, from, size, direction)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphMemcpyNodeGetParams(node: Opaque, slices: Out<Slices>) -> Status {
    in_context(|driver| {
        slices.fill(|| {
            let mut copy = MaybeUninit::<Copy3d>::zeroed();
            // SAFETY: the driver fills the structure, for which zeros are valid too.
            unsafe {
                call_driver!(driver, cuGraphMemcpyNodeGetParams(node, copy.as_mut_ptr()))?;
                Slices::of(driver, copy.assume_init())
            }
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddMemsetNode(
    node: Opaque,
    graph: Opaque,
    after: Opaque,
    count: usize,
    fill: Opaque,
) -> Status {
    with_driver(|driver| {
        let context = context::bind(driver)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuGraphAddMemsetNode(node, graph, after, count, fill, context)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphExecMemsetNodeSetParams(executable: Opaque, node: Opaque, fill: Opaque) -> Status {
    with_driver(|driver| {
        let context = context::bind(driver)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuGraphExecMemsetNodeSetParams(executable, node, fill, context)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddKernelNode(
    node: Opaque,
    graph: Opaque,
    after: Opaque,
    count: usize,
    kernel: Option<&KernelParameters<usize>>,
) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuGraphAddKernelNode(node, graph, after, count, kernel)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphKernelNodeSetParams(node: Opaque, kernel: Option<&KernelParameters<usize>>) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuGraphKernelNodeSetParams(node, kernel)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphExecKernelNodeSetParams(
    executable: Opaque,
    node: Opaque,
    kernel: Option<&KernelParameters<usize>>,
) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { call_driver!(driver, cuGraphExecKernelNodeSetParams(executable, node, kernel)) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphKernelNodeGetParams(node: Opaque, kernel: Out<KernelParameters<usize>>) -> Status {
    in_context(|driver| {
        kernel.fill(|| {
            let mut found = MaybeUninit::<KernelParameters<Function>>::zeroed();
            // SAFETY: the driver fills the structure, for which zeros are valid too.
            let KernelParameters { function, shape, arguments, extra } = unsafe {
                call_driver!(driver, cuGraphKernelNodeGetParams(node, found.as_mut_ptr()))?;
                found.assume_init()
            };
            Ok(KernelParameters { function: registry::stub_of(function)?, shape, arguments, extra })
        })
    })
}

fn with_function(driver: &Driver, kernel: &KernelParameters<usize>) -> Result<KernelParameters<Function>> {
    let KernelParameters { function: stub, shape, arguments, extra } = *kernel;
    Ok(KernelParameters { function: registry::function(driver, stub)?, shape, arguments, extra })
}
