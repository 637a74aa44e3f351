//! Clocks and the calendar.

use std::ffi::{CStr, CString, OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::time::Instant;
use std::{env, mem};

use crate::ProtocolError;
use crate::errno::{Errno, buffer, checked};
use crate::message::{Reply, Request};
use crate::serve::Outcome;

/// No conversion without a width is longer than this.
const LONGEST_TIME_CONVERSION: usize = 1024;

unsafe extern "C" {
    fn tzset();
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Universal,
    Local,
}

/// In nanoseconds. The program has the device to itself, so its processor time is the time since it started.
pub fn clock(clock: libc::clockid_t, started: Instant) -> Outcome {
    if matches!(clock, libc::CLOCK_PROCESS_CPUTIME_ID | libc::CLOCK_THREAD_CPUTIME_ID) {
        return Ok(Reply::new(started.elapsed().as_nanos() as i64));
    }
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable, and the system checks the clock.
    checked(unsafe { libc::clock_gettime(clock, &raw mut now) })?;
    Ok(Reply::new(now.tv_sec * 1_000_000_000 + now.tv_nsec))
}

/// `gmtime` and `localtime`.
pub fn break_down(request: &mut Request, zone: Zone) -> Outcome {
    let (seconds, mut time) = (request.number()? as i64, blank_time());
    follow_zone(request, zone)?;
    let convert = if zone == Zone::Local { libc::localtime_r } else { libc::gmtime_r };
    // SAFETY: both pointers are to variables of the right types.
    if unsafe { convert(&raw const seconds, &raw mut time) }.is_null() {
        return Err(Errno::last().into());
    }
    // SAFETY: the C library has filled `time`.
    Ok(unsafe { with_time(Reply::new(0), time) })
}

/// `timegm` and `mktime`.
pub fn to_seconds(request: &mut Request, zone: Zone) -> Outcome {
    let mut time = time_from(request)?;
    follow_zone(request, zone)?;
    // -1 is a valid result too, but only success sets the day of the week.
    time.tm_wday = -1;
    // SAFETY: these functions take any values, and do not read the zone's name.
    let seconds =
        unsafe { if zone == Zone::Local { libc::mktime(&raw mut time) } else { libc::timegm(&raw mut time) } };
    if time.tm_wday < 0 {
        return Err(Errno(libc::EOVERFLOW).into());
    }
    // SAFETY: the C library has filled `time`.
    Ok(unsafe { with_time(Reply::new(seconds), time) })
}

/// `strftime`. The reply has no bytes if the text and its terminator do not fit.
pub fn format(request: &mut Request) -> Outcome {
    let (capacity, format, mut time) = (request.number()? as usize, request.bytes()?, time_from(request)?);
    let zone_name = request.string()?;
    follow_zone(request, Zone::Local)?;
    time.tm_zone = zone_name.as_ptr();
    // With a character in front, the buffer is never empty.
    let format = CString::new([b" ", &format[..]].concat()).map_err(|_| Errno(libc::EINVAL))?;
    let capacity = capacity.min(format.count_bytes() * LONGEST_TIME_CONVERSION) + 1;
    let mut text = buffer(capacity)?;
    text.resize(capacity, 0);
    // SAFETY: the capacity is the buffer's, the strings are terminated, and glibc checks each field that it indexes by.
    let length = unsafe { libc::strftime(text.as_mut_ptr().cast(), capacity, format.as_ptr(), &raw const time) };
    Ok(Reply::of_bytes(&text[1..length.max(1)]))
}

/// Takes on the program's `TZ`, which is the request's last argument if it has one.
fn follow_zone(request: &mut Request, zone: Zone) -> Result<(), ProtocolError> {
    if zone == Zone::Universal {
        return Ok(());
    }
    let wanted = request.optional_string()?;
    let wanted = wanted.as_ref().map(|name| OsStr::from_bytes(name.to_bytes()));
    // SAFETY: the C library has no other way to choose a zone. The environment changes only after the program has set
    // `TZ` itself, when the driver has long been loaded and has read its variables.
    unsafe {
        if env::var_os("TZ").as_deref() != wanted {
            wanted.map_or_else(|| env::remove_var("TZ"), |name| env::set_var("TZ", name));
        }
        tzset();
    }
    Ok(())
}

fn blank_time() -> libc::tm {
    // SAFETY: the structure holds integers and a pointer, which may be null.
    unsafe { mem::zeroed() }
}

/// In the order in which they travel, before the offset from UTC.
fn fields(time: &mut libc::tm) -> [&mut c_int; 9] {
    let libc::tm { tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst, .. } = time;
    [tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst]
}

fn time_from(request: &mut Request) -> Result<libc::tm, ProtocolError> {
    let mut time = blank_time();
    for field in fields(&mut time) {
        *field = request.int()?;
    }
    time.tm_gmtoff = request.int()?.into();
    Ok(time)
}

/// # Safety
/// The zone's name is null or a C string.
unsafe fn with_time(reply: Reply, mut time: libc::tm) -> Reply {
    // SAFETY: the contract above.
    let zone_name = if time.tm_zone.is_null() { c"" } else { unsafe { CStr::from_ptr(time.tm_zone) } };
    let reply = fields(&mut time).into_iter().fold(reply, |reply, field| reply.with_number(*field as u64));
    reply.with_number(time.tm_gmtoff as u64).with_bytes(zone_name.to_bytes())
}
