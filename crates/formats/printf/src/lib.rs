//! `printf`, for kernels and for whole programs.
//!
//! The host's C library formats each number, from a specification that is built here out of checked parts.

mod cursor;

use std::ffi::{c_char, c_int};

pub use crate::cursor::Cursor;

/// The most that a width or a precision counts for in a kernel, so that a stray one cannot exhaust the host.
const LONGEST_KERNEL_FIELD: i64 = 1 << 20;

/// The error is an `errno`.
type Result<T> = std::result::Result<T, c_int>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// All that glibc has.
    Library,
    /// What CUDA's `printf` has. Any other conversion is printed as it stands, and takes no argument.
    Kernel,
}

/// Where [`format`] gets its values, in the order in which the format names them.
pub trait Arguments {
    /// An `int`, or anything that is promoted to one.
    fn int(&mut self) -> i32;
    /// A 64-bit integer, a pointer or the bits of a `double`.
    fn long(&mut self) -> u64;
    /// The bytes of a string without its terminator; for `%ls`, four to a character. No more than `limit` are printed.
    fn string(&mut self, limit: Option<usize>) -> Vec<u8>;
    /// For `%n`: `value` is to be stored at `address`.
    fn store(&mut self, _address: u64, _value: &[u8]) {}
    /// For `%m`.
    fn error_text(&mut self) -> Vec<u8> {
        Vec::new()
    }
    /// For `%p`.
    fn null_pointer(&self) -> &'static [u8] {
        b"(nil)"
    }
}

/// What `printf` would write, or the `errno` with which it would fail. `long double` is `double`, as on the device.
///
/// Positions such as `2$` are skipped: it is for `arguments` to give the values in the order of their uses.
pub fn format(mut format: &[u8], dialect: Dialect, arguments: &mut impl Arguments) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(format.len() + 64);
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..start]);
        let mut rest = Cursor(&format[start + 1..]);
        let conversion = Conversion::parse(&mut rest, dialect, arguments);
        let (source, after) = format[start..].split_at(format.len() - start - rest.0.len());
        conversion.write(source, arguments, &mut text)?;
        format = after;
    }
    text.extend(format);
    if text.len() > c_int::MAX as usize { Err(libc::EOVERFLOW) } else { Ok(text) }
}

struct Conversion<'a> {
    flags: &'a [u8],
    /// Negative for text that is padded on the right.
    width: i64,
    precision: Option<usize>,
    size: usize,
    /// `None` if the format ends too soon.
    letter: Option<u8>,
}

impl<'a> Conversion<'a> {
    fn parse(rest: &mut Cursor<'a>, dialect: Dialect, arguments: &mut impl Arguments) -> Self {
        let is_library = dialect == Dialect::Library;
        let skip_position = |rest: &mut Cursor<'_>| is_library && rest.position().is_some();
        let longest = if is_library { i64::MAX } else { LONGEST_KERNEL_FIELD };
        let mut amount = |rest: &mut Cursor<'_>| {
            if rest.skip(b'*') {
                skip_position(rest);
                i64::from(arguments.int()).clamp(-longest, longest)
            } else {
                i64::try_from(rest.number()).unwrap_or(i64::MAX).min(longest)
            }
        };
        skip_position(rest);
        let flags = rest.take_while(|byte| b"-+ #0".contains(&byte) || is_library && byte == b'\'');
        let width = amount(rest);
        let precision = if rest.skip(b'.') { usize::try_from(amount(rest)).ok() } else { None };
        // BSD's `q` is no length to a kernel.
        let size = if is_library || rest.0.first() != Some(&b'q') { rest.size() } else { 4 };
        let (size, letter) = match (size, rest.take_byte()) {
            // POSIX's other names for `%lc` and `%ls`.
            (_, Some(letter @ (b'C' | b'S'))) if is_library => (8, Some(letter.to_ascii_lowercase())),
            plain if is_library => plain,
            (_, Some(letter @ (b'c' | b's'))) => (4, Some(letter)),
            (size, letter) => (size, letter.filter(|letter| b"%diouxXpfFeEgGaA".contains(letter)).or(Some(b'?'))),
        };
        Self { flags, width, precision, size, letter }
    }

    fn write(&self, source: &[u8], arguments: &mut impl Arguments, text: &mut Vec<u8>) -> Result<()> {
        let unused_bits = 64 - 8 * self.size as u32;
        let mut integer = || (if self.size == 8 { arguments.long() } else { arguments.int() as u64 }) << unused_bits;
        match self.letter.ok_or(libc::EINVAL)? {
            letter @ (b'd' | b'i') => {
                self.by_host(&[b'l', letter], Value::Integer(integer() as i64 >> unused_bits), text)
            }
            letter @ (b'u' | b'o' | b'x' | b'X' | b'b' | b'B') => {
                self.by_host(&[b'l', letter], Value::Integer((integer() >> unused_bits) as i64), text)
            }
            letter @ (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G') => {
                self.by_host(&[letter], Value::Real(f64::from_bits(arguments.long())), text)
            }
            b'p' => match arguments.long() {
                0 => self.padded(arguments.null_pointer(), None, text),
                address => self.by_host(b"p", Value::Integer(address as i64), text),
            },
            b'c' if self.size == 8 => self.padded(&narrowed(&arguments.int().to_le_bytes())?, None, text),
            b'c' => self.padded(&[arguments.int() as u8], None, text),
            b's' if self.size == 8 => self.padded(&narrowed(&arguments.string(self.precision))?, self.precision, text),
            b's' => self.padded(&arguments.string(self.precision), self.precision, text),
            b'm' => self.padded(&arguments.error_text(), self.precision, text),
            b'n' => {
                let address = arguments.long();
                arguments.store(address, &text.len().to_le_bytes()[..self.size]);
                Ok(())
            }
            // glibc shows a conversion that it does not know as it was written.
            letter => {
                text.extend(if letter == b'%' { b"%" } else { source });
                Ok(())
            }
        }
    }

    fn padded(&self, bytes: &[u8], limit: Option<usize>, text: &mut Vec<u8>) -> Result<()> {
        let bytes = &bytes[..bytes.len().min(limit.unwrap_or(usize::MAX))];
        let padding = (as_int(self.width)?.unsigned_abs() as usize).saturating_sub(bytes.len());
        let before = if self.width < 0 || self.flags.contains(&b'-') { 0 } else { padding };
        reserve(text, padding + bytes.len())?;
        text.resize(text.len() + before, b' ');
        text.extend(bytes);
        text.resize(text.len() + padding - before, b' ');
        Ok(())
    }

    /// `ending` is a length modifier and a letter that suit the value.
    fn by_host(&self, ending: &[u8], value: Value, text: &mut Vec<u8>) -> Result<()> {
        let specification = [b"%", self.flags, b"*.*", ending, b"\0"].concat();
        let (width, precision) = (as_int(self.width)?, self.precision.map_or(Ok(-1), as_int)?);
        let mut room = 64;
        loop {
            reserve(text, room)?;
            let (end, format) =
                (text.spare_capacity_mut().as_mut_ptr().cast::<c_char>(), specification.as_ptr().cast());
            // SAFETY: there are `room` bytes at `end`. The specification takes two ints and then this value, which
            // it does not follow as a pointer.
            let length = unsafe {
                match value {
                    Value::Integer(value) => libc::snprintf(end, room, format, width, precision, value),
                    Value::Real(value) => libc::snprintf(end, room, format, width, precision, value),
                }
            };
            let length = usize::try_from(length).map_err(|_| last_errno())?;
            if length < room {
                // SAFETY: `snprintf` has filled that many bytes of the spare capacity.
                unsafe { text.set_len(text.len() + length) };
                return Ok(());
            }
            room = length + 1;
        }
    }
}

#[derive(Clone, Copy)]
enum Value {
    Integer(i64),
    Real(f64),
}

fn as_int(amount: impl TryInto<c_int>) -> Result<c_int> {
    amount.try_into().ok().filter(|&amount| amount != c_int::MIN).ok_or(libc::EOVERFLOW)
}

fn reserve(text: &mut Vec<u8>, room: usize) -> Result<()> {
    as_int(text.len().saturating_add(room))?;
    text.try_reserve(room).map_err(|_| libc::ENOMEM)
}

/// The "C" locale has only ASCII.
fn narrowed(wide: &[u8]) -> Result<Vec<u8>> {
    let narrow = |character: &[u8]| match *character {
        [byte, 0, 0, 0] if byte.is_ascii() => Ok(byte),
        _ => Err(libc::EILSEQ),
    };
    wide.chunks(4).map(narrow).collect()
}

fn last_errno() -> c_int {
    std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL)
}
