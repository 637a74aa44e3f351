//! Finding entry points by name, as bindings for other languages do.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::mem::MaybeUninit;
use std::ptr::{NonNull, null, null_mut};
use std::sync::Once;

use ptxkit_cuda_abi::boundary::{Out, say};
use ptxkit_cuda_abi::{Error, Result, Status, Uuid, require};

use super::device::VERSION;
use crate::call::plain;
use crate::pointers::c_string;

/// `CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM`, the last of the flags.
const PER_THREAD: u64 = 2;

/// `CUdriverProcAddressQueryResult`.
const FOUND: c_uint = 0;
const NOT_FOUND: c_uint = 1;
const VERSION_NOT_SUFFICIENT: c_uint = 2;

/// One version of a function.
struct Form {
    /// The name without its `_vN`.
    name: &'static str,
    /// The first release that gives this form for the name.
    since: c_int,
    symbol: &'static CStr,
    /// The symbol to give if the null stream is to be the thread's own.
    per_thread: &'static CStr,
}

/// Every form in the table of functions, in order of name and then of version.
static FORMS: &[Form] = &include!(concat!(env!("OUT_DIR"), "/forms.rs"));

pub unsafe fn cuGetProcAddress(name: *const c_char, address: Out<*mut c_void>, version: c_int, flags: u64) -> Status {
    address.fill_if_wanted(null_mut());
    // SAFETY: the caller passes a C string.
    plain(|| address.fill(|| Ok(unsafe { find(name, version, flags) }?.or(Err(Error::NOT_FOUND))?.as_ptr())))
}

/// Finds a function. Unlike the first version, this one succeeds for a name that it does not know.
pub unsafe fn cuGetProcAddress_v2(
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
            outcome.fill_if_wanted(found.err().unwrap_or(FOUND));
            Ok(found.map_or(null_mut(), NonNull::as_ptr))
        })
    })
}

/// Refuses NVIDIA's private tables. Its runtime cannot start without them; its compiler library asks, and goes on.
pub fn cuGetExportTable(table: Out<*const c_void>, _id: *const Uuid) -> Status {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        say("cuGetExportTable is not supported: it is a private interface between NVIDIA's driver and libraries. \
         If the program fails now, it has NVIDIA's runtime linked in, or uses a library such as cuBLAS, and \
         those need a GPU. Rebuild it from source with `ptxkit cc`, which links ptxkit's runtime")
    });
    table.fill_if_wanted(null());
    Error::NOT_SUPPORTED.into()
}

/// The inner error is the `CUdriverProcAddressQueryResult` that says why there is no such function.
///
/// # Safety
/// `name` is null or a C string.
unsafe fn find(
    name: *const c_char,
    version: c_int,
    flags: u64,
) -> Result<std::result::Result<NonNull<c_void>, c_uint>> {
    require(version <= VERSION && flags <= PER_THREAD)?;
    // SAFETY: the contract above.
    let name = unsafe { c_string(name) }?.to_string_lossy();
    let forms = FORMS[FORMS.partition_point(|form| form.name < &*name)..].iter().take_while(|form| form.name == name);
    let reason = if forms.clone().next().is_some() { VERSION_NOT_SUFFICIENT } else { NOT_FOUND };
    let newest = forms.filter(|form| form.since <= version.max(0)).last();
    Ok(newest.and_then(|form| exported(if flags == PER_THREAD { form.per_thread } else { form.symbol })).ok_or(reason))
}

/// The address of a symbol of this library, even if the program has one of the same name.
fn exported(symbol: &CStr) -> Option<NonNull<c_void>> {
    let mut this = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `this` is writable, and is filled if `dladdr` succeeds. The library is loaded, and is never unloaded.
    unsafe {
        let this = (libc::dladdr(exported as *const _, this.as_mut_ptr()) != 0).then(|| this.assume_init())?;
        let library = NonNull::new(libc::dlopen(this.dli_fname, libc::RTLD_NOW | libc::RTLD_NOLOAD))?;
        NonNull::new(libc::dlsym(library.as_ptr(), symbol.as_ptr()))
    }
}
