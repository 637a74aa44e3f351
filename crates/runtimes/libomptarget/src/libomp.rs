//! What this library asks of the host's OpenMP runtime: the default device, tasks and dependences.
//!
//! The program links libomp, so its functions are looked up there and building this library does not need it.

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::abi::Ident;

struct Functions {
    default_device: unsafe extern "C" fn() -> c_int,
    thread_number: unsafe extern "C" fn(*const Ident) -> i32,
    /// Takes the thread, flags, the sizes of the task and of its shared data, its routine and a device.
    new_target_task: unsafe extern "C" fn(*const Ident, i32, i32, usize, usize, TaskRoutine, i64) -> *mut Task,
    /// Takes the thread, the task and two counted lists.
    submit_task: unsafe extern "C" fn(*const Ident, i32, *mut Task, i32, *mut Dependence, i32, *mut c_void) -> i32,
    /// Takes the thread and two counted lists.
    wait_for_dependences: unsafe extern "C" fn(*const Ident, i32, i32, *mut Dependence, i32, *mut c_void),
}

type TaskRoutine = unsafe extern "C" fn(i32, *mut Task) -> i32;
type Work = Box<dyn FnOnce() + Send>;

#[repr(C)]
struct Task {
    shared: *mut Work,
    _private_to_libomp: [usize; 4],
}

/// An `omp_depend_t` points to an array of these. The address in the one before its first is their count.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dependence {
    address: usize,
    _size: usize,
    _kind: u8,
}

pub fn default_device() -> Result<c_int> {
    // SAFETY: it has no preconditions.
    Ok(unsafe { (functions()?.default_device)() })
}

/// Runs `work` as a target task, once the tasks that it depends on are done.
///
/// # Safety
/// Each of `objects` is an initialised `omp_depend_t`.
pub unsafe fn spawn(objects: &[*const Dependence], work: impl FnOnce() + Send + 'static) -> Result<()> {
    let functions = functions()?;
    // SAFETY: the contract above.
    let listed = |&first: &*const Dependence| unsafe { std::slice::from_raw_parts(first, (*first.sub(1)).address) };
    let mut dependences: Vec<_> = objects.iter().flat_map(listed).copied().collect();
    // SAFETY: these are the calls that clang makes for a task, and libomp gives it shared data of the size asked for.
    unsafe {
        let thread = (functions.thread_number)(null());
        let task = (functions.new_target_task)(null(), thread, 0, size_of::<Task>(), size_of::<Work>(), run, -1);
        (*task).shared.write(Box::new(work));
        let count = dependences.len() as i32;
        (functions.submit_task)(null(), thread, task, count, dependences.as_mut_ptr(), 0, null_mut());
    }
    Ok(())
}

/// Waits for the tasks that a construct with these dependences would follow.
///
/// # Safety
/// The list has `count` elements.
pub unsafe fn wait_for(count: i32, dependences: *mut Dependence) -> Result<()> {
    if count > 0 {
        let functions = functions()?;
        // SAFETY: the contract above.
        unsafe {
            let thread = (functions.thread_number)(null());
            (functions.wait_for_dependences)(null(), thread, count, dependences, 0, null_mut());
        }
    }
    Ok(())
}

/// Looks libomp's functions up now, so that later calls need not wait for the dynamic loader's lock.
pub fn look_up() {
    // The first call that needs one looks again, and says if it is missing.
    let _ = functions();
}

unsafe extern "C" fn run(_thread: i32, task: *mut Task) -> i32 {
    // SAFETY: `spawn` put the work there, and libomp runs a task once.
    let work = unsafe { (*task).shared.read() };
    work();
    0
}

fn functions() -> Result<&'static Functions> {
    static FUNCTIONS: OnceLock<Functions> = OnceLock::new();
    // SAFETY: each field has its function's type.
    let find = || unsafe {
        Some(Functions {
            default_device: function(c"omp_get_default_device")?,
            thread_number: function(c"__kmpc_global_thread_num")?,
            new_target_task: function(c"__kmpc_omp_target_task_alloc")?,
            submit_task: function(c"__kmpc_omp_task_with_deps")?,
            wait_for_dependences: function(c"__kmpc_omp_wait_deps")?,
        })
    };
    let known = FUNCTIONS.get().or_else(|| find().map(|found| FUNCTIONS.get_or_init(|| found)));
    known.context("the program is not linked to LLVM's OpenMP runtime, libomp")
}

/// # Safety
/// `F` is the type of a pointer to the function.
unsafe fn function<F>(name: &CStr) -> Option<F> {
    // SAFETY: the names end in a NUL, and the contract above.
    unsafe {
        // A plug-in may have brought libomp, which must then outlast it. Debian's has the first name, and LLVM's own the
        // second. Under another the handle is null, which stands for the default scope.
        let flags = libc::RTLD_NOW | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
        let mut handles = [c"libomp.so.5", c"libomp.so"].into_iter().map(|name| libc::dlopen(name.as_ptr(), flags));
        let library = handles.find(|handle| !handle.is_null()).unwrap_or(libc::RTLD_DEFAULT);
        let address = libc::dlsym(library, name.as_ptr());
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}
