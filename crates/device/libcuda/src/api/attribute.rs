//! The attributes of streams and of kernel nodes.

use std::ffi::c_uint;

use ptxkit_cuda_abi::boundary::Out;
use ptxkit_cuda_abi::{AttributeValue, Error, LaunchAttribute, Result, Status, require};
use ptxkit_driver::{Attributes, Driver, Handle, Holder, Node, NodeKind, Stream};

use super::node::kernel_operation;
use crate::call::with_driver;
use crate::pointers::given;

pub fn cuStreamGetAttribute(stream: Handle<Stream>, id: c_uint, value: Out<AttributeValue>) -> Status {
    with_driver(|driver| {
        value.fill(|| driver.attribute_value(Holder::Stream, &driver.stream_or_captured(stream)?.attributes(), id))
    })
}

pub unsafe fn cuStreamSetAttribute(stream: Handle<Stream>, id: c_uint, value: Option<&AttributeValue>) -> Status {
    with_driver(|driver| {
        let stream = driver.stream_or_captured(stream)?;
        // SAFETY: the caller's value is of the attribute's kind.
        unsafe { one(driver, Holder::Stream, id, value) }.map(|attribute| stream.attributes().extend(attribute))
    })
}

pub fn cuStreamCopyAttributes(to: Handle<Stream>, from: Handle<Stream>) -> Status {
    with_driver(|driver| {
        let (to, from) = (driver.stream_or_captured(to)?, driver.stream_or_captured(from)?);
        let attributes = from.attributes().clone();
        require(to.context() == from.context()).map(|()| *to.attributes() = attributes)
    })
}

pub fn cuGraphKernelNodeGetAttribute(node: Handle<Node>, id: c_uint, value: Out<AttributeValue>) -> Status {
    with_driver(|driver| {
        value.fill(|| driver.edit_node_attributes(node, |it| driver.attribute_value(Holder::Node, it, id))?)
    })
}

pub unsafe fn cuGraphKernelNodeSetAttribute(node: Handle<Node>, id: c_uint, value: Option<&AttributeValue>) -> Status {
    with_driver(|driver| {
        // SAFETY: the caller's value is of the attribute's kind.
        let attribute = unsafe { one(driver, Holder::Node, id, value) }?;
        set_residency(driver, node, &attribute)?;
        driver.edit_node_attributes(node, |attributes| attributes.extend(attribute))
    })
}

pub fn cuGraphKernelNodeCopyAttributes(to: Handle<Node>, from: Handle<Node>) -> Status {
    with_driver(|driver| {
        let (NodeKind::Kernel(one), NodeKind::Kernel(other)) = (driver.operation_of(to)?, driver.operation_of(from)?)
        else {
            return Err(Error::INVALID_VALUE);
        };
        require(one.context() == other.context())?;
        let copy = driver.edit_node_attributes(from, |attributes| attributes.clone())?;
        set_residency(driver, to, &copy).or(Err(Error::INVALID_VALUE))?;
        driver.edit_node_attributes(to, |attributes| *attributes = copy)
    })
}

/// # Safety
/// The value is of the attribute's kind.
unsafe fn one(driver: &Driver, holder: Holder, id: c_uint, value: Option<&AttributeValue>) -> Result<Attributes> {
    // SAFETY: the contract above.
    unsafe { driver.attributes(holder, &[LaunchAttribute { id, value: *given(value)? }]) }
}

/// Makes a kernel node cooperative or not, if the attributes say which. Its launch is checked again.
fn set_residency(driver: &Driver, node: Handle<Node>, attributes: &Attributes) -> Result<()> {
    let (NodeKind::Kernel(call), Some(residency)) = (driver.operation_of(node)?, attributes.residency()) else {
        return Ok(());
    };
    driver.set_operation(node, kernel_operation(driver, call.parameters().into(), residency)?)
}
