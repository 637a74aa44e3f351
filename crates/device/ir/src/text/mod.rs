//! The IR as text, for dumps and file tests. `Display` prints it and [`Program::from_str`](std::str::FromStr) reads it.
//!
//! ```text
//! target sm_80                      ; a comment runs to the end of its line
//! parameters 8 0:8                  ; the bytes in all, then each one's offset and size
//! sites 2
//! file 1 scale.cu
//!
//! function f0 scale ( ) -> ( )      ; f0 is the kernel; the lists are parameters and results
//!     b32 r1 r2                     ; registers, by width
//!     b64 r0
//! b0:
//!     r0 = load.param.b64 [0+0] s0  ; base and offset, then the site
//!     r1 = thread_index.0
//!     r2 = int.shr.signed.b32 r1 2 at 1:7:5 1:20:3
//!     store.global.b32.release.device [r0+4] s1 r2
//!     return
//! ```
//!
//! A mnemonic is the op's name and then its fields, with dots between; `words.rs` lists them. A flag is its name or
//! nothing. An access that is weak or generic does not say so, and one that has a guard ends in `proven`, or in `if` or
//! `passed` and the results of its check. After `at` come `FILE:LINE:COLUMN` of the instruction
//! and of the calls that it was inlined at, where `?` is an unknown one. The text leaves out offsets in the PTX.

mod parse;
mod print;
mod words;

pub use parse::ParseError;
