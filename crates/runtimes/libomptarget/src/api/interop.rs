//! The `interop` construct and its routines, which give a program the driver's device, context and a stream.

use std::ffi::{CStr, c_char, c_int, c_void};

use anyhow::Result;
use ptxkit_cuda_abi::{Context, Device, Stream, stream_flag};

use super::construct::{locate, open};
use super::or_die;
use crate::abi::Ident;
use crate::libomp::{self, Dependence};
use crate::session::Session;

/// `omp_ifr_cuda`, and NVIDIA's number among the vendors.
const FOREIGN_RUNTIME: (isize, &CStr) = (1, c"cuda");
const VENDOR: (isize, &CStr) = (11, c"nvidia");

/// The name and the type of each `omp_interop_property_t`, from -1 down.
const PROPERTIES: [(&CStr, Option<&CStr>); 9] = [
    (c"fr_id", Some(c"omp_interop_fr_t")),
    (c"fr_name", Some(c"const char *")),
    (c"vendor", Some(c"int")),
    (c"vendor_name", Some(c"const char *")),
    (c"device_num", Some(c"int")),
    (c"platform", None),
    (c"device", Some(c"CUdevice")),
    (c"device_context", Some(c"CUcontext")),
    (c"targetsync", Some(c"CUstream")),
];

/// What an `omp_interop_t` points to. It always has a stream, since clang drops `targetsync` beside `target`.
pub struct Interop {
    number: c_int,
    device: Device,
    context: Context,
    stream: Stream,
}

enum Value {
    Integer(isize),
    Pointer(usize),
    Text(&'static CStr),
}

/// `omp_interop_rc_t`.
#[derive(Clone, Copy)]
enum Code {
    NoValue = 1,
    Success = 0,
    Empty = -1,
    OutOfRange = -2,
    IsInteger = -3,
    IsPointer = -4,
    IsText = -5,
    Other = -6,
}

const DESCRIPTIONS: [(Code, &CStr); 8] = [
    (Code::NoValue, c"the property has no value"),
    (Code::Success, c"success"),
    (Code::Empty, c"the object is omp_interop_none"),
    (Code::OutOfRange, c"there is no such property"),
    (Code::IsInteger, c"the property is an integer"),
    (Code::IsPointer, c"the property is a pointer"),
    (Code::IsText, c"the property is a string"),
    (Code::Other, c"another error"),
];

/// Runs one clause of the construct once the tasks that it depends on are done. `nowait` is only a permission.
///
/// # Safety
/// The list is as clang makes it.
unsafe fn clause(ident: Option<&Ident>, count: i32, dependences: *mut Dependence, body: impl FnOnce() -> Result<()>) {
    // SAFETY: the contract above.
    or_die(locate(ident, unsafe { libomp::wait_for(count, dependences) }.and_then(|()| body())));
}

/// Waits for what the program has queued in the object's stream.
fn finish(object: &Interop) -> Result<Option<Session>> {
    let session = Session::open(object.number.into())?;
    session.iter().try_for_each(|session| session.driver.synchronize_stream(object.stream))?;
    Ok(session)
}

/// The host has no foreign runtime, so its object is `omp_interop_none`.
///
/// # Safety
/// The arguments are as clang makes them, here and in the next two functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_interop_init(
    ident: Option<&Ident>,
    _thread: i32,
    variable: *mut Option<Box<Interop>>,
    _kind: i32,
    device: i32,
    count: i32,
    dependences: *mut Dependence,
) {
    let make = |session: Session| -> Result<_> {
        let (number, context) = (session.number(), session.device.context);
        let stream = session.driver.create_stream(stream_flag::NON_BLOCKING, 0)?;
        Ok(Box::new(Interop { number, device: session.driver.device(number)?, context, stream }))
    };
    // SAFETY: the contract above. The variable need not have been initialised.
    unsafe {
        clause(ident, count, dependences, || open(device.into())?.map(make).transpose().map(|it| variable.write(it)))
    }
}

/// # Safety
/// As for [`__tgt_interop_init`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_interop_use(
    ident: Option<&Ident>,
    _thread: i32,
    variable: &Option<Box<Interop>>,
    _device: i32,
    count: i32,
    dependences: *mut Dependence,
) {
    // SAFETY: the contract above.
    unsafe { clause(ident, count, dependences, || variable.iter().try_for_each(|object| finish(object).map(drop))) }
}

/// # Safety
/// As for [`__tgt_interop_init`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __tgt_interop_destroy(
    ident: Option<&Ident>,
    _thread: i32,
    variable: &mut Option<Box<Interop>>,
    _device: i32,
    count: i32,
    dependences: *mut Dependence,
) {
    let destroy = |object: Box<Interop>| -> Result<()> {
        let Some(session) = finish(&object)? else { return Ok(()) };
        // SAFETY: the stream is the object's, which the program has given up.
        Ok(unsafe { session.driver.symbols().cuStreamDestroy_v2(object.stream) }?)
    };
    // SAFETY: the contract above.
    unsafe { clause(ident, count, dependences, || variable.take().map_or(Ok(()), destroy)) }
}

fn value_of(object: Option<&Interop>, property: c_int) -> Result<Value, Code> {
    let object = object.ok_or(Code::Empty)?;
    Ok(match property {
        -1 => Value::Integer(FOREIGN_RUNTIME.0),
        -2 => Value::Text(FOREIGN_RUNTIME.1),
        -3 => Value::Integer(VENDOR.0),
        -4 => Value::Text(VENDOR.1),
        -5 => Value::Integer(object.number as isize),
        -6 => return Err(Code::NoValue),
        -7 => Value::Integer(object.device.ordinal() as isize),
        -8 => Value::Pointer(object.context.address()),
        -9 => Value::Pointer(object.stream.address()),
        _ => return Err(Code::OutOfRange),
    })
}

macro_rules! getters {
    ($($name:ident -> $result:ty: $variant:ident($value:ident) => $converted:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(
            object: Option<&Interop>,
            property: c_int,
            code: Option<&mut std::mem::MaybeUninit<c_int>>,
        ) -> $result {
            let (result, outcome) = match value_of(object, property) {
                Ok(Value::$variant($value)) => ($converted, Code::Success),
                Ok(other) => (Default::default(), other.mismatch()),
                Err(failure) => (Default::default(), failure),
            };
            code.map(|code| code.write(outcome as c_int));
            result
        }

        versioned!($name);
    )*};
}

getters! {
    omp_get_interop_int -> isize: Integer(value) => value;
    omp_get_interop_ptr -> *mut c_void: Pointer(value) => std::ptr::with_exposed_provenance_mut(value);
    omp_get_interop_str -> *const c_char: Text(value) => value.as_ptr();
}

impl Value {
    /// What a routine for another type says of this value.
    fn mismatch(&self) -> Code {
        match self {
            Self::Integer(_) => Code::IsInteger,
            Self::Pointer(_) => Code::IsPointer,
            Self::Text(_) => Code::IsText,
        }
    }
}

/// The number of properties beyond the standard's.
#[unsafe(no_mangle)]
pub extern "C" fn omp_get_num_interop_properties(_object: Option<&Interop>) -> c_int {
    0
}

fn describe(property: c_int) -> Option<(&'static CStr, Option<&'static CStr>)> {
    PROPERTIES.get(usize::try_from(!property).ok()?).copied()
}

fn or_null(text: Option<&'static CStr>) -> *const c_char {
    text.map_or(std::ptr::null(), CStr::as_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_interop_name(_object: Option<&Interop>, property: c_int) -> *const c_char {
    or_null(describe(property).map(|(name, _)| name))
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_interop_type_desc(object: Option<&Interop>, property: c_int) -> *const c_char {
    or_null(object.and(describe(property)).and_then(|(_, kind)| kind))
}

#[unsafe(no_mangle)]
pub extern "C" fn omp_get_interop_rc_desc(_object: Option<&Interop>, code: c_int) -> *const c_char {
    or_null(DESCRIPTIONS.iter().find(|(known, _)| *known as c_int == code).map(|(_, text)| *text))
}

/// libomp has these routines too, and its own ask this library. For the last one it asks under this name.
#[unsafe(no_mangle)]
pub extern "C" fn omp_get_interop_rec_desc(object: Option<&Interop>, code: c_int) -> *const c_char {
    omp_get_interop_rc_desc(object, code)
}

versioned!(
    __tgt_interop_init,
    __tgt_interop_use,
    __tgt_interop_destroy,
    omp_get_num_interop_properties,
    omp_get_interop_name,
    omp_get_interop_type_desc,
    omp_get_interop_rc_desc,
);
