//! User objects: a program's resources, which the driver destroys once neither the program nor any graph has them.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, Result, require};

use crate::queue::Queue;
use crate::stream::without_api;
use crate::stream_threads::WorkKind;
use crate::{Driver, Graph, Handle, HostCall};

type Directory = Mutex<BTreeMap<Handle<UserObject>, Weak<UserObject>>>;

/// Its destructor is queued when this is dropped.
pub struct UserObject {
    handle: Handle<UserObject>,
    destructor: HostCall,
    queue: Arc<Queue>,
    directory: Arc<Directory>,
}

/// The objects that the program or one graph has, each with the number of its references.
#[derive(Clone, Default)]
pub(crate) struct References(BTreeMap<Handle<UserObject>, (Arc<UserObject>, u64)>);

pub(crate) struct UserObjects {
    programs: Mutex<References>,
    /// Runs the destructors. No call waits for it.
    queue: Arc<Queue>,
    directory: Arc<Directory>,
}

impl Driver {
    pub fn create_user_object(&self, destructor: HostCall, count: c_uint) -> Result<Handle<UserObject>> {
        destructor.into_node_kind().and(check_count(count))?;
        let UserObjects { programs, queue, directory } = &self.user_objects;
        let handle = Handle::fresh();
        let object =
            Arc::new(UserObject { handle, destructor, queue: Arc::clone(queue), directory: Arc::clone(directory) });
        directory.lock().insert(handle, Arc::downgrade(&object));
        programs.lock().add(object, count);
        Ok(handle)
    }

    /// Adds references to those of a graph, or else of the program.
    pub fn retain_user_object(
        &self,
        handle: Handle<UserObject>,
        count: c_uint,
        graph: Option<Handle<Graph>>,
    ) -> Result<()> {
        let object = self.user_object(handle)?;
        check_count(count).and_then(|()| self.with_references(graph, |references| references.add(object, count)))
    }

    /// Undoes [`Self::retain_user_object`].
    pub fn release_user_object(
        &self,
        handle: Handle<UserObject>,
        count: c_uint,
        graph: Option<Handle<Graph>>,
    ) -> Result<()> {
        check_count(count).and_then(|()| self.with_references(graph, |references| references.remove(handle, count))?)
    }

    /// Hands some of the program's references to a graph.
    pub fn move_user_object(&self, handle: Handle<UserObject>, count: c_uint, graph: Handle<Graph>) -> Result<()> {
        let (object, graph) = (self.user_object(handle)?, self.graph(graph)?);
        self.release_user_object(handle, count, None).map(|()| graph.references.lock().add(object, count))
    }

    fn user_object(&self, handle: Handle<UserObject>) -> Result<Arc<UserObject>> {
        self.user_objects.directory.lock().get(&handle).and_then(Weak::upgrade).ok_or(Error::INVALID_VALUE)
    }

    fn with_references<T>(&self, graph: Option<Handle<Graph>>, work: impl FnOnce(&mut References) -> T) -> Result<T> {
        let graph = graph.map(|graph| self.graph(graph)).transpose()?;
        Ok(work(&mut graph.as_ref().map_or(&self.user_objects.programs, |graph| &graph.references).lock()))
    }
}

impl UserObjects {
    pub fn new() -> Self {
        Self { programs: Mutex::default(), queue: Queue::unbounded(), directory: Arc::default() }
    }
}

impl References {
    fn add(&mut self, object: Arc<UserObject>, count: c_uint) {
        self.0.entry(object.handle).or_insert((object, 0)).1 += u64::from(count);
    }

    fn remove(&mut self, handle: Handle<UserObject>, count: c_uint) -> Result<()> {
        let (_, held) = self.0.get_mut(&handle).ok_or(Error::INVALID_VALUE)?;
        *held = held.checked_sub(count.into()).ok_or(Error::INVALID_VALUE)?;
        if *held == 0 {
            self.0.remove(&handle);
        }
        Ok(())
    }
}

impl Drop for UserObject {
    fn drop(&mut self) {
        self.directory.lock().remove(&self.handle);
        let destructor = self.destructor;
        // It fails only if no thread can start, and there is nobody to tell.
        _ = self.queue.push(Vec::new(), WorkKind::HostFunction, move || {
            without_api(|| destructor.run());
            None
        });
    }
}

fn check_count(count: c_uint) -> Result<()> {
    require((1..=c_int::MAX as c_uint).contains(&count))
}
