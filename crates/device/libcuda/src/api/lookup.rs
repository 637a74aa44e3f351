//! Finding entry points by name, as bindings for other languages do.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::mem::MaybeUninit;
use std::ptr::{NonNull, null_mut};
use std::sync::Once;

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::per_thread::PER_THREAD_SUFFIXES;
use ptxkit_cuda_abi::{Error, Result, Status, require};

use super::c_string;
use super::device::VERSION;
use crate::call::plain;

/// `CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM`, the last of the flags.
const PER_THREAD: u64 = 2;

/// `CUdriverProcAddressQueryResult`.
const FOUND: c_uint = 0;
const NOT_FOUND: c_uint = 1;

/// Before this release, the functions that have a `_v2` took 32-bit addresses.
const FIRST_V2: c_int = 3020;

/// For the functions that changed their arguments since then, the releases that brought `_v2`, `_v3` and so on.
const VERSIONS: &[(&[c_int], &[&str])] = &[
    (&[FIRST_V2, 11040, 12050], &["cuCtxCreate"]),
    (&[10010], &["cuStreamBeginCapture"]),
    (&[11030, 12030], &["cuStreamGetCaptureInfo"]),
    (&[12000], &["cuGetProcAddress", "cuGraphExecUpdate", "cuGraphAddKernelNode", "cuGraphKernelNodeGetParams"]),
    (&[12000], &["cuGraphKernelNodeSetParams", "cuGraphExecKernelNodeSetParams"]),
    (&[12020], &["cuMemAdvise", "cuMemPrefetchAsync"]),
    (&[12030], &["cuGraphAddDependencies", "cuGraphRemoveDependencies", "cuGraphGetEdges"]),
    (&[12030], &["cuGraphNodeGetDependencies", "cuGraphNodeGetDependentNodes", "cuStreamUpdateCaptureDependencies"]),
    (&[12050], &["cuStreamGetCtx"]),
    (&[13000], &["cuCtxGetDevice", "cuCtxSynchronize"]),
];

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetProcAddress(
    name: *const c_char,
    address: Out<*mut c_void>,
    version: c_int,
    flags: u64,
) -> Status {
    address.fill_if_wanted(null_mut());
    // SAFETY: the caller passes a C string.
    plain(|| address.fill(|| Ok(unsafe { find(name, version, flags) }?.ok_or(Error::NOT_FOUND)?.as_ptr())))
}

/// Unlike the first version, this one succeeds for a name that it does not know.
#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetProcAddress_v2(
    name: *const c_char,
    address: Out<*mut c_void>,
    version: c_int,
    flags: u64,
    outcome: Out<c_uint>,
) -> Status {
    plain(|| {
        address.fill(|| {
            // SAFETY: the caller passes a C string.
            let found = unsafe { find(name, version, flags) }?;
            outcome.fill_if_wanted(if found.is_some() { FOUND } else { NOT_FOUND });
            Ok(found.map_or(null_mut(), NonNull::as_ptr))
        })
    })
}

/// NVIDIA's runtime cannot start without this. Its compiler library asks too, and goes on.
#[unsafe(no_mangle)]
extern "C" fn cuGetExportTable(table: Out<usize>, _id: usize) -> Status {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        say("cuGetExportTable is not supported: it is a private interface between NVIDIA's driver and libraries. \
         If the program fails now, it has NVIDIA's runtime linked in, or uses a library such as cuBLAS, and \
         those need a GPU. Rebuild it from source with `ptxkit cc`, which links ptxkit's runtime")
    });
    table.fill_if_wanted(0);
    Error::NOT_SUPPORTED.into()
}

/// # Safety
/// `name` is null or a C string.
unsafe fn find(name: *const c_char, version: c_int, flags: u64) -> Result<Option<NonNull<c_void>>> {
    require(version <= VERSION && flags <= PER_THREAD)?;
    // SAFETY: the contract above.
    let name = unsafe { c_string(name) }?.to_string_lossy();
    if !name.starts_with("cu") || name.contains('_') {
        return Ok(None);
    }
    let releases = VERSIONS.iter().find(|(_, names)| names.contains(&&*name)).map_or(&[FIRST_V2][..], |row| row.0);
    let newest = 1 + releases.iter().filter(|&&release| release <= version).count();
    let suffixes = if flags == PER_THREAD { &PER_THREAD_SUFFIXES[..] } else { &[] };
    let with_suffix = |stem: &str| suffixes.iter().chain(&[""]).find_map(|suffix| exported(format!("{stem}{suffix}")));
    Ok(with_suffix(&format!("{name}_v{newest}")).or_else(|| with_suffix(&name)))
}

/// A function of this library, and not one of the same name in the program or in the C library.
fn exported(name: String) -> Option<NonNull<c_void>> {
    let file_of = |address: *const c_void| {
        let mut info = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: `info` is writable, and is filled if the call succeeds.
        unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init()) }
    };
    let (name, this) = (CString::new(name).ok()?, file_of(exported as *const _)?);
    // SAFETY: both names are C strings. The library is loaded already, and is never unloaded.
    let address = unsafe {
        let library = NonNull::new(libc::dlopen(this.dli_fname, libc::RTLD_NOW | libc::RTLD_NOLOAD))?;
        NonNull::new(libc::dlsym(library.as_ptr(), name.as_ptr()))?
    };
    (file_of(address.as_ptr())?.dli_fbase == this.dli_fbase).then_some(address)
}
