//! Unpacks the arguments of a kernel's `printf`, and has the host's C library format each one.

use std::ffi::{CString, c_char, c_int};

use crate::Cause;
use crate::translate::AddressSpaces;

/// The most that a width or precision counts for, so that a stray one cannot exhaust the host.
const MAX_FIELD: c_int = 1 << 20;

/// Generic addresses as one thread sees them.
pub struct ThreadMemory<'a> {
    pub spaces: &'a AddressSpaces<'a>,
    pub thread: u32,
}

impl ThreadMemory<'_> {
    /// The bytes before the first NUL, or the first `limit` of them.
    pub fn string(&self, address: u64, limit: usize) -> Result<Vec<u8>, Cause> {
        let bytes = (0..limit as u64).map(|offset| self.read(address.wrapping_add(offset)).map(|[byte]| byte));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn read<const N: usize>(&self, address: u64) -> Result<[u8; N], Cause> {
        let mut bytes = [0; N];
        self.spaces.read(address, &mut bytes, self.thread).map(|()| bytes)
    }
}

/// The text, and the number of arguments that went into it.
pub fn format(memory: &ThreadMemory<'_>, format: u64, arguments: u64) -> Result<(Vec<u8>, u32), Cause> {
    let format = memory.string(format, usize::MAX)?;
    let mut formatter =
        Formatter { memory, rest: &format, next_argument: arguments, argument_count: 0, text: Vec::new() };
    while !formatter.rest.is_empty() {
        let literal = formatter.take_while(|byte| byte != b'%');
        formatter.text.extend(literal);
        formatter.conversion()?;
    }
    Ok((formatter.text, formatter.argument_count))
}

struct Formatter<'a> {
    memory: &'a ThreadMemory<'a>,
    /// What is left of the format.
    rest: &'a [u8],
    next_argument: u64,
    argument_count: u32,
    text: Vec<u8>,
}

/// Appends one value, through a specification that ends in `*.*` and a conversion for the value's type.
macro_rules! append {
    ($text:expr, $specification:expr, $width:expr, $precision:expr, $value:expr) => {{
        let (specification, value) = (c_string($specification), $value);
        let print = |buffer: &mut [u8]| {
            // SAFETY: the size is the buffer's, and the specification takes exactly these three arguments.
            unsafe {
                libc::snprintf(
                    buffer.as_mut_ptr().cast::<c_char>(),
                    buffer.len(),
                    specification.as_ptr(),
                    $width,
                    $precision,
                    value,
                )
            }
        };
        let (start, length) = ($text.len(), print(&mut []).max(0) as usize);
        $text.resize(start + length + 1, 0);
        print(&mut $text[start..]);
        $text.pop();
    }};
}

impl<'a> Formatter<'a> {
    fn conversion(&mut self) -> Result<(), Cause> {
        let whole = self.rest;
        if self.take_one(b"%").is_none() {
            return Ok(());
        }
        let flags = self.take_while(|byte| b"-+ #0".contains(&byte));
        let width = self.count()?.clamp(-MAX_FIELD, MAX_FIELD);
        let precision = if self.take_one(b".").is_some() { self.count()?.min(MAX_FIELD) } else { -1 };
        let length = self.take_while(|byte| b"hlLjzt".contains(&byte));
        let specification = |length: &[u8], conversion: u8| [b"%", flags, b"*.*", length, &[conversion]].concat();
        match self.take_one(b"%diouxXcpfFeEgGaAs") {
            Some(b'%') => self.text.push(b'%'),
            Some(b's') => {
                let string = c_string(match u64::from_le_bytes(self.argument()?) {
                    0 => b"(null)".to_vec(),
                    address => self.memory.string(address, precision.try_into().unwrap_or(usize::MAX))?,
                });
                append!(self.text, specification(b"", b's'), width, precision, string.as_ptr());
            }
            Some(b'p') => {
                append!(self.text, specification(b"", b'p'), width, precision, usize::from_le_bytes(self.argument()?))
            }
            Some(b'c') => {
                append!(self.text, specification(b"", b'c'), width, precision, c_int::from_le_bytes(self.argument()?))
            }
            Some(conversion) if b"diouxX".contains(&conversion) => match length {
                b"" | b"h" | b"hh" => {
                    append!(
                        self.text,
                        specification(length, conversion),
                        width,
                        precision,
                        c_int::from_le_bytes(self.argument()?)
                    );
                }
                _ => append!(
                    self.text,
                    specification(b"ll", conversion),
                    width,
                    precision,
                    i64::from_le_bytes(self.argument()?)
                ),
            },
            Some(conversion) => append!(
                self.text,
                specification(b"", conversion),
                width,
                precision,
                f64::from_le_bytes(self.argument()?)
            ),
            // What is no conversion, `%n` included, is printed as it stands.
            None => self.text.extend(&whole[..whole.len() - self.rest.len()]),
        }
        Ok(())
    }

    /// A width or a precision: digits, or `*` for an argument.
    fn count(&mut self) -> Result<c_int, Cause> {
        if self.take_one(b"*").is_some() {
            return self.argument().map(c_int::from_le_bytes);
        }
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        Ok(digits.iter().fold(0, |count: c_int, digit| count.saturating_mul(10).saturating_add((digit - b'0').into())))
    }

    /// Arguments lie in a buffer, each aligned to its size.
    fn argument<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let address = self.next_argument.checked_next_multiple_of(N as u64).unwrap_or(u64::MAX);
        let bytes = self.memory.read(address)?;
        self.next_argument = address + N as u64;
        self.argument_count += 1;
        Ok(bytes)
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| is_wanted(byte)).count());
        self.rest = rest;
        taken
    }

    fn take_one(&mut self, choices: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| choices.contains(first))?;
        self.rest = rest;
        Some(first)
    }
}

fn c_string(bytes: Vec<u8>) -> CString {
    CString::new(bytes).expect("the bytes were read up to their first NUL")
}
