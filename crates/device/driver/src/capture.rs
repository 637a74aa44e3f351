//! Stream capture, in which work goes into a graph and is not run.
//!
//! A capture begins in one stream, and spreads to those that wait for its events. A call that breaks its rules spoils
//! it, as on a GPU: all that is then left to do is to end it.

use std::cell::Cell;
use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::{Error, Result, require};

use crate::context::this_thread;
use crate::handle::Id;
use crate::{Context, Driver, EdgeData, Graph, Handle, Neighbours, Node, NodeKind, Stream};

/// `CUstreamCaptureMode`.
mod mode {
    pub const GLOBAL: u32 = 0;
    pub const RELAXED: u32 = 2;
}

thread_local! {
    static MODE: Cell<c_uint> = const { Cell::new(mode::GLOBAL) };
}

pub(crate) struct Capture {
    id: Id,
    graph: Handle<Graph>,
    /// Whether the capture made the graph, and so destroys it if it fails.
    owns_graph: bool,
    mode: c_uint,
    thread: libc::pthread_t,
    is_spoilt: bool,
    /// The stream in which it began comes first.
    members: Vec<Member>,
}

struct Member {
    stream: Stream,
    /// What the stream's next node will depend on.
    frontier: Neighbours,
}

/// What an event stands for once it is recorded in a capture.
#[derive(Clone)]
pub(crate) struct CapturePoint {
    capture: Id,
    frontier: Neighbours,
}

pub enum CaptureInfo {
    NotCapturing,
    /// The frontier stays where it is until the next call on the stream.
    Active {
        id: u64,
        graph: Handle<Graph>,
        frontier: *const [Handle<Node>],
        data: *const [EdgeData],
    },
    Invalidated,
}

/// Sets how this thread treats calls that are unsafe during a capture, and returns the earlier setting.
pub fn exchange_capture_mode(mode: c_uint) -> Result<c_uint> {
    require(mode <= mode::RELAXED).map(|()| MODE.replace(mode))
}

impl Driver {
    /// Captures into `graph` after some of its nodes, or else into a new graph.
    pub fn begin_capture(
        &self,
        stream: Handle<Stream>,
        mode: c_uint,
        graph: Option<(Handle<Graph>, Neighbours)>,
    ) -> Result<()> {
        let stream = self.stream_or_captured(stream)?;
        require(mode <= mode::RELAXED)?;
        if stream.is_default() {
            return Err(Error::STREAM_CAPTURE_UNSUPPORTED);
        }
        let mut captures = self.captures.lock();
        if captures.iter().any(|capture| capture.has(&stream) || graph.as_ref().is_some_and(|it| it.0 == capture.graph))
        {
            return Err(Error::ILLEGAL_STATE);
        }
        graph.as_ref().map(|(graph, frontier)| self.check_nodes(*graph, frontier.nodes())).transpose()?;
        let owns_graph = graph.is_none();
        let (graph, frontier) = graph.unwrap_or_else(|| (self.create_graph(), Neighbours::default()));
        let members = vec![Member { stream, frontier }];
        let (id, thread) = (Id::default(), this_thread());
        captures.push(Capture { id, graph, owns_graph, mode, thread, is_spoilt: false, members });
        Ok(())
    }

    pub fn end_capture(&self, stream: Handle<Stream>) -> Result<Handle<Graph>> {
        let stream = self.stream_or_captured(stream)?;
        let mut captures = self.captures.lock();
        let index = captures.iter().position(|capture| capture.has(&stream)).ok_or(Error::ILLEGAL_STATE)?;
        if captures[index].members[0].stream != stream {
            captures[index].is_spoilt = true;
            return Err(Error::STREAM_CAPTURE_UNMATCHED);
        }
        let capture = captures.remove(index);
        drop(captures);
        self.check_complete(&capture).map(|()| capture.graph).inspect_err(|_| self.discard(capture))
    }

    pub fn capture_info(&self, stream: Handle<Stream>) -> Result<CaptureInfo> {
        let stream = self.stream_or_captured(stream)?;
        let mut captures = self.captures.lock();
        if captures.iter().any(|capture| capture.is_implicitly_before(&stream)) {
            return Err(Error::STREAM_CAPTURE_IMPLICIT);
        }
        Ok(match place_of(&mut captures, &stream) {
            Ok(None) => CaptureInfo::NotCapturing,
            Ok(Some((Capture { id, graph, members, .. }, index))) => {
                let frontier = &members[index].frontier;
                CaptureInfo::Active { id: id.0, graph: *graph, frontier: frontier.nodes(), data: frontier.data() }
            }
            Err(_) => CaptureInfo::Invalidated,
        })
    }

    /// Adds to what the stream's next node will depend on, or replaces it.
    pub fn update_frontier(&self, stream: Handle<Stream>, nodes: Neighbours, replaces: bool) -> Result<()> {
        let stream = self.stream_or_captured(stream)?;
        let mut captures = self.captures.lock();
        let (capture, index) = place_of(&mut captures, &stream)?.ok_or(Error::ILLEGAL_STATE)?;
        self.check_nodes(capture.graph, nodes.nodes())?;
        if replaces {
            capture.members[index].frontier = Neighbours::default();
        }
        capture.members[index].depend_on(nodes);
        Ok(())
    }

    /// Returns whether the stream is being captured. If so, what `make` returns is now its last node.
    pub(crate) fn capture(&self, stream: Handle<Stream>, make: impl FnOnce() -> Result<NodeKind>) -> Result<bool> {
        let mut captures = self.captures.lock();
        if captures.is_empty() {
            return Ok(false);
        }
        let Some((capture, index)) = place_of(&mut captures, &self.stream_or_captured(stream)?)? else {
            return Ok(false);
        };
        let (Member { stream, frontier }, operation) = (&mut capture.members[index], make()?);
        let is_kernel = matches!(operation, NodeKind::Kernel(_));
        let node = self.add_node(capture.graph, frontier.clone(), operation)?;
        if is_kernel {
            self.edit_node_attributes(node, |attributes| attributes.extend(stream.attributes().for_node()))?;
        }
        *frontier = Neighbours::from_iter([node]);
        Ok(true)
    }

    /// The node that the stream's latest work has become, if it is being captured.
    pub(crate) fn last_captured(&self, stream: &Stream) -> Option<Handle<Node>> {
        self.capture_point(stream).ok()??.frontier.nodes().first().copied()
    }

    /// `None` if the stream is not being captured.
    pub(crate) fn capture_point(&self, stream: &Stream) -> Result<Option<CapturePoint>> {
        Ok(place_of(&mut self.captures.lock(), stream)?.map(|(capture, index)| CapturePoint {
            capture: capture.id,
            frontier: capture.members[index].frontier.clone(),
        }))
    }

    /// Makes a stream wait for a point in a capture, which it is part of from then on.
    pub(crate) fn join_capture(&self, stream: Stream, point: CapturePoint) -> Result<()> {
        let mut captures = self.captures.lock();
        let index = captures.iter().position(|capture| capture.id == point.capture).ok_or(Error::CAPTURED_EVENT)?;
        let is_in_another = captures.iter().any(|other| other.id != point.capture && other.has(&stream));
        if is_in_another || stream.is_default() {
            let error = if is_in_another { Error::STREAM_CAPTURE_MERGE } else { Error::STREAM_CAPTURE_IMPLICIT };
            return spoil(&mut captures, |capture| capture.id == point.capture || capture.has(&stream), error);
        }
        let Capture { members, is_spoilt: false, .. } = &mut captures[index] else {
            return Err(Error::STREAM_CAPTURE_INVALIDATED);
        };
        match members.iter_mut().find(|member| member.stream == stream) {
            Some(member) => member.depend_on(point.frontier),
            None => members.push(Member { stream, frontier: point.frontier }),
        }
        Ok(())
    }

    /// For a call that needs the stream's work to run.
    pub(crate) fn check_not_captured(&self, stream: &Stream) -> Result<()> {
        let mut captures = self.captures.lock();
        spoil(&mut captures, |capture| capture.has(stream), Error::STREAM_CAPTURE_UNSUPPORTED)?;
        spoil(&mut captures, |capture| capture.is_implicitly_before(stream), Error::STREAM_CAPTURE_IMPLICIT)
    }

    /// For a call that needs all of the context's work to run.
    pub(crate) fn check_no_capture_in(&self, context: &Arc<Context>) -> Result<()> {
        let is_in_context = |member: &Member| Arc::ptr_eq(&member.stream.context, context);
        let is_affected = |capture: &Capture| capture.members.iter().any(is_in_context);
        spoil(&mut self.captures.lock(), is_affected, Error::STREAM_CAPTURE_UNSUPPORTED)
    }

    /// For a call whose effect a graph would not repeat, such as an allocation. The modes say which captures mind.
    pub(crate) fn check_no_capture_minds(&self) -> Result<()> {
        let minds = |capture: &Capture| {
            if capture.thread == this_thread() {
                MODE.get() != mode::RELAXED && capture.mode != mode::RELAXED
            } else {
                MODE.get() == mode::GLOBAL && capture.mode == mode::GLOBAL
            }
        };
        spoil(&mut self.captures.lock(), minds, Error::STREAM_CAPTURE_UNSUPPORTED)
    }

    pub(crate) fn is_captured_into(&self, graph: Handle<Graph>) -> bool {
        self.captures.lock().iter().any(|capture| capture.graph == graph)
    }

    /// For a call that needs a graph to be finished. It spoils a capture that is still going on.
    pub(crate) fn check_no_capture_into(&self, graph: Handle<Graph>) -> Result<()> {
        spoil(&mut self.captures.lock(), |capture| capture.graph == graph, Error::STREAM_CAPTURE_UNSUPPORTED)
    }

    /// For a call that asks about an event which stands for captured work. Returns that call's error, which
    /// is another once the capture has ended.
    pub(crate) fn invalidate_capture_of(&self, point: &CapturePoint) -> Error {
        let spoilt = spoil(&mut self.captures.lock(), |capture| capture.id == point.capture, Error::CAPTURED_EVENT);
        spoilt.err().unwrap_or(Error::INVALID_VALUE)
    }

    /// Forgets the captures that can never end, since the stream in which they began is gone.
    pub(crate) fn abandon_captures(&self, is_gone: impl Fn(&Stream) -> bool) {
        let lost: Vec<_> = self.captures.lock().extract_if(.., |capture| is_gone(&capture.members[0].stream)).collect();
        lost.into_iter().for_each(|capture| self.discard(capture));
    }

    fn check_complete(&self, capture: &Capture) -> Result<()> {
        if capture.mode != mode::RELAXED && capture.thread != this_thread() {
            return Err(Error::STREAM_CAPTURE_WRONG_THREAD);
        }
        if capture.is_spoilt {
            return Err(Error::STREAM_CAPTURE_INVALIDATED);
        }
        let joined = self.with_ancestors(capture.graph, capture.members[0].frontier.nodes())?;
        let is_joined = capture.members.iter().flat_map(|it| it.frontier.nodes()).all(|node| joined.contains(node));
        if is_joined { Ok(()) } else { Err(Error::STREAM_CAPTURE_UNJOINED) }
    }

    fn discard(&self, capture: Capture) {
        if capture.owns_graph {
            self.remove_graph(capture.graph);
        }
    }
}

impl Capture {
    fn has(&self, stream: &Stream) -> bool {
        self.members.iter().any(|member| member.stream == *stream)
    }

    fn is_implicitly_before(&self, stream: &Stream) -> bool {
        self.members.iter().any(|member| stream.implicitly_follows(&member.stream))
    }
}

impl Member {
    fn depend_on(&mut self, nodes: Neighbours) {
        nodes.iter().for_each(|(node, data)| self.frontier.add(node, data));
    }
}

/// The capture that a stream is in, and its index among the members. A spoilt capture is an error.
fn place_of<'a>(captures: &'a mut [Capture], stream: &Stream) -> Result<Option<(&'a mut Capture, usize)>> {
    let place = captures.iter_mut().find_map(|capture| {
        let index = capture.members.iter().position(|member| member.stream == *stream)?;
        Some((capture, index))
    });
    if matches!(&place, Some((capture, _)) if capture.is_spoilt) {
        return Err(Error::STREAM_CAPTURE_INVALIDATED);
    }
    Ok(place)
}

/// Gives `error` if there was a capture to spoil.
fn spoil(captures: &mut [Capture], is_affected: impl Fn(&Capture) -> bool, error: Error) -> Result<()> {
    let mut result = Ok(());
    for capture in captures.iter_mut().filter(|capture| is_affected(capture)) {
        (capture.is_spoilt, result) = (true, Err(error));
    }
    result
}
