//! Shifts of a constant by its width or more, such as `(1u << warpSize) - 1`, which is a full mask with nvcc.
//!
//! clang's front end folds one to a wrong number or to `poison`, so no edit of its IR can help. But it warns of each.
//! The source is then compiled again, from copies in which those operators are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::Output;

use fs_err as fs;

use crate::Error;
use crate::invocation::Invocation;

const NO_WARNINGS: &str = "-w";
/// The flags that would hide the warning.
pub(crate) const SILENCERS: [&str; 3] = [NO_WARNINGS, "-Wno-everything", "-Wno-shift-count-overflow"];
const WARNING: &str = "-Wshift-count-overflow";

/// `a << b` becomes `a << __ptxkit_shift() << b`, which needs no parentheses and is still a constant expression.
const MARK: &str = "__ptxkit_shift()";
const OPERATORS: &str = "#pragma clang system_header
#pragma clang force_cuda_host_device begin
struct __ptxkit_shift {};
template <class __T> struct __ptxkit_shifted {
  __T __value;
  static constexpr unsigned __width = 8 * sizeof(__T);
  constexpr __T operator<<(unsigned long long __n) const { return __n < __width ? __value << __n : 0; }
  constexpr __T operator>>(unsigned long long __n) const { return __n < __width ? __value >> __n : __value >> (__width - 1) >> 1; }
};
template <class __T> constexpr auto operator<<(__T __x, __ptxkit_shift) -> __ptxkit_shifted<decltype(+__x)> { return {+__x}; }
template <class __T> constexpr auto operator>>(__T __x, __ptxkit_shift) -> __ptxkit_shifted<decltype(+__x)> { return {+__x}; }
#pragma clang force_cuda_host_device end
";

pub(crate) fn with_only_their_warnings(front_end: &Invocation) -> Invocation {
    front_end.without(NO_WARNINGS).push(["-Wno-everything", WARNING, "-Wno-error=shift-count-overflow"]).clone()
}

pub(crate) fn are_reported_in(output: &Output) -> bool {
    String::from_utf8_lossy(&output.stderr).contains(WARNING)
}

/// Replaces `ir`, which `front_end` has written.
pub(crate) fn compile_again(front_end: &Invocation, ir: &Path, task: &str) -> Result<(), Error> {
    let mut asking = with_only_their_warnings(front_end);
    asking.push(["-fno-color-diagnostics", "-fdiagnostics-format=clang", "-fmessage-length=0", "-fshow-column"]);
    asking.push([
        "-fcaret-diagnostics",
        "-fmacro-backtrace-limit=0",
        "-Xclang",
        "-fno-diagnostics-use-presumed-location",
    ]);
    let said = String::from_utf8_lossy(&asking.held(task)?.stderr).into_owned();
    let mut places = BTreeMap::<_, BTreeSet<_>>::new();
    for (file, line, column) in said.lines().filter_map(place_of) {
        places.entry(file).or_default().insert((line, column));
    }

    let header = ir.with_extension("shifts.h");
    fs::write(&header, OPERATORS)?;
    let mut command = front_end.clone();
    command.push([NO_WARNINGS, "-include"]).push([&header]);
    for (number, (file, places)) in places.iter().enumerate().filter(|(_, (file, _))| Path::new(file).is_file()) {
        let copy = ir.with_extension(format!("shifts.{number}"));
        fs::write(&copy, with_marks(&fs::read(file)?, places))?;
        let pair = OsString::from_iter([file.as_ref(), ";".as_ref(), copy.as_os_str()]);
        command.push(["-Xclang", "-remap-file", "-Xclang"]).push([pair]);
    }
    if command.held(task)?.status.success() {
        return Ok(());
    }
    let place = said.lines().find_map(place_of).map(|(file, line, _)| format!("{file}:{line}: ")).unwrap_or_default();
    let reason = format!("{place}this shift by the type's width or more is not supported; put the count in a variable");
    Err(Error::Crashed { task: task.to_owned(), reason })
}

/// The file, line and column at which a line of clang's output says that the operator may be spelled.
fn place_of(said: &str) -> Option<(&str, usize, usize)> {
    let (place, _) = said.split_once(": warning: shift count").or(said.split_once(": note: expanded from macro"))?;
    let mut parts = place.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((parts.next()?, line, column))
}

/// `places` are lines and columns. `<<=` has no constant on its left, and stays.
fn with_marks(source: &[u8], places: &BTreeSet<(usize, usize)>) -> Vec<u8> {
    let mut marked = Vec::new();
    for (number, line) in (1..).zip(source.split_inclusive(|&byte| byte == b'\n')) {
        let mut copied = 0;
        for &(_, column) in places.range((number, 1)..(number + 1, 0)) {
            if let Some([operator @ (b'<' | b'>'), second, next, ..]) = line.get(column - 1..)
                && operator == second
                && *next != b'='
            {
                marked.extend([&line[copied..column + 1], MARK.as_bytes()].concat());
                copied = column - 1;
            }
        }
        marked.extend(&line[copied..]);
    }
    marked
}
