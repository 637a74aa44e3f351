//! The nodes that the runtime describes in its own way: kernels by their stubs, and transfers with no context.

use std::mem::MaybeUninit;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::c_types::cudaMemsetParams;
use ptxkit_cuda_abi::{Address, Copy3d, Executable, Function, Graph, KernelParameters, Node, Result, Status};

use crate::call::{given, in_context, with_driver};
use crate::shapes::{self, Kind, Slices};
use crate::{bind, registry};

/// Defines the entry points that put a copy in a new node, in an old one and in an executable graph.
macro_rules! copy_nodes {
    ($($add:ident, $set:ident, $update:ident($($parameter:ident: $type:ty),*) |$driver:ident| $copy:block)*) => {$(
        pub unsafe fn $add(
            node: *mut Node, graph: Graph, after: *const Node, count: usize, $($parameter: $type),*
        ) -> Status {
            with_driver(|$driver| {
                let (context, copy): (_, &Copy3d) = (bind::context($driver)?, &$copy);
                // SAFETY: in all else the two have one contract.
                unsafe { $driver.symbols().cuGraphAddMemcpyNode(node, graph, after, count, copy, context) }
            })
        }

        pub unsafe fn $set(node: Node, $($parameter: $type),*) -> Status {
            in_context(|$driver| {
                let copy: &Copy3d = &$copy;
                // SAFETY: in all else the two have one contract.
                unsafe { $driver.symbols().cuGraphMemcpyNodeSetParams(node, copy) }
            })
        }

        pub unsafe fn $update(executable: Executable, node: Node, $($parameter: $type),*) -> Status {
            with_driver(|$driver| {
                let (context, copy): (_, &Copy3d) = (bind::context($driver)?, &$copy);
                // SAFETY: in all else the two have one contract.
                unsafe { $driver.symbols().cuGraphExecMemcpyNodeSetParams(executable, node, copy, context) }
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

pub unsafe fn cudaGraphMemcpyNodeGetParams(node: Node, slices: Out<Slices>) -> Status {
    in_context(|driver| {
        slices.fill(|| {
            let mut copy = MaybeUninit::<Copy3d>::zeroed();
            // SAFETY: the driver fills the structure, for which zeros are valid too.
            unsafe {
                driver.symbols().cuGraphMemcpyNodeGetParams(node, copy.as_mut_ptr())?;
                Slices::of(driver, copy.assume_init())
            }
        })
    })
}

pub unsafe fn cudaGraphAddMemsetNode(
    node: *mut Node,
    graph: Graph,
    after: *const Node,
    count: usize,
    fill: *const cudaMemsetParams,
) -> Status {
    with_driver(|driver| {
        let context = bind::context(driver)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphAddMemsetNode(node, graph, after, count, fill, context) }
    })
}

pub unsafe fn cudaGraphExecMemsetNodeSetParams(
    executable: Executable,
    node: Node,
    fill: *const cudaMemsetParams,
) -> Status {
    with_driver(|driver| {
        let context = bind::context(driver)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphExecMemsetNodeSetParams(executable, node, fill, context) }
    })
}

pub unsafe fn cudaGraphAddKernelNode(
    node: *mut Node,
    graph: Graph,
    after: *const Node,
    count: usize,
    kernel: Option<&KernelParameters<usize>>,
) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphAddKernelNode(node, graph, after, count, kernel) }
    })
}

pub unsafe fn cudaGraphKernelNodeSetParams(node: Node, kernel: Option<&KernelParameters<usize>>) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphKernelNodeSetParams(node, kernel) }
    })
}

pub unsafe fn cudaGraphExecKernelNodeSetParams(
    executable: Executable,
    node: Node,
    kernel: Option<&KernelParameters<usize>>,
) -> Status {
    with_driver(|driver| {
        let kernel = &with_function(driver, given(kernel)?)?;
        // SAFETY: in all else the two have one contract.
        unsafe { driver.symbols().cuGraphExecKernelNodeSetParams(executable, node, kernel) }
    })
}

pub unsafe fn cudaGraphKernelNodeGetParams(node: Node, kernel: Out<KernelParameters<usize>>) -> Status {
    in_context(|driver| {
        kernel.fill(|| {
            let mut found = MaybeUninit::<KernelParameters<Function>>::zeroed();
            // SAFETY: the driver fills the structure, for which zeros are valid too.
            let KernelParameters { function, shape, arguments, extra } = unsafe {
                driver.symbols().cuGraphKernelNodeGetParams(node, found.as_mut_ptr())?;
                found.assume_init()
            };
            Ok(KernelParameters { function: registry::stub_of(function)?, shape, arguments, extra })
        })
    })
}

pub(super) fn with_function(driver: &Driver, kernel: &KernelParameters<usize>) -> Result<KernelParameters<Function>> {
    let KernelParameters { function: stub, shape, arguments, extra } = *kernel;
    Ok(KernelParameters { function: bind::function(driver, stub)?, shape, arguments, extra })
}
