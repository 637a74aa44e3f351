//! `printf`. The host's formats each conversion, from a specification that is built here out of checked parts.

use std::ffi::{c_char, c_int};

use crate::errno::{self, Errno};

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
    fn errno(&mut self) -> i32 {
        0
    }
    /// For `%p`.
    fn null_pointer(&self) -> &'static [u8] {
        b"(nil)"
    }
}

/// What `printf` would write, or the `errno` with which it would fail. `long double` is `double`, as on the device.
///
/// Positions such as `2$` are skipped: it is for `arguments` to give the values in the order of their uses.
pub fn format(mut format: &[u8], arguments: &mut impl Arguments) -> Result<Vec<u8>, c_int> {
    let mut text = Vec::with_capacity(format.len() + 64);
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..start]);
        let mut rest = Cursor(&format[start + 1..]);
        let conversion = Conversion::parse(&mut rest, arguments);
        let (source, after) = format[start..].split_at(format.len() - start - rest.0.len());
        conversion.write(source, arguments, &mut text).map_err(|errno| errno.0)?;
        format = after;
    }
    text.extend(format);
    if text.len() > c_int::MAX as usize { Err(libc::EOVERFLOW) } else { Ok(text) }
}

/// What is left of a format.
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn skip(&mut self, byte: u8) -> bool {
        self.0.first() == Some(&byte) && self.next().is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().take_while(|&&byte| wanted(byte)).count());
        self.0 = rest;
        taken
    }

    /// Zero if there are no digits.
    pub fn number(&mut self) -> usize {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        digits.iter().fold(0, |sum: usize, digit| sum.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
    }

    /// The number in `2$`.
    pub fn position(&mut self) -> Option<usize> {
        let mut ahead = Cursor(self.0);
        let number = ahead.number();
        (number > 0 && ahead.skip(b'$')).then(|| {
            self.0 = ahead.0;
            number
        })
    }

    /// The size in bytes of the integer that a length modifier names.
    pub fn size(&mut self) -> usize {
        match self.take_while(|byte| b"hlLqjzt".contains(&byte)) {
            [] => 4,
            b"h" => 2,
            b"hh" => 1,
            _ => 8,
        }
    }
}

struct Conversion<'a> {
    flags: &'a [u8],
    /// Negative for text that is padded on the right.
    width: i64,
    precision: Option<usize>,
    size: usize,
    letter: Option<u8>,
}

impl<'a> Conversion<'a> {
    fn parse(rest: &mut Cursor<'a>, arguments: &mut impl Arguments) -> Self {
        let mut amount = |rest: &mut Cursor<'_>| {
            if rest.skip(b'*') {
                rest.position();
                arguments.int().into()
            } else {
                i64::try_from(rest.number()).unwrap_or(i64::MAX)
            }
        };
        rest.position();
        let flags = rest.take_while(|byte| b"-+ #0'".contains(&byte));
        let width = amount(rest);
        let precision = if rest.skip(b'.') { usize::try_from(amount(rest)).ok() } else { None };
        let (size, letter) = match (rest.size(), rest.next()) {
            // POSIX's other names for `%lc` and `%ls`.
            (_, Some(letter @ (b'C' | b'S'))) => (8, Some(letter.to_ascii_lowercase())),
            plain => plain,
        };
        Self { flags, width, precision, size, letter }
    }

    fn write(&self, source: &[u8], arguments: &mut impl Arguments, text: &mut Vec<u8>) -> errno::Result<()> {
        let unused_bits = 64 - 8 * self.size as u32;
        let mut integer = || (if self.size == 8 { arguments.long() } else { arguments.int() as u64 }) << unused_bits;
        match self.letter.ok_or(Errno(libc::EINVAL))? {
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
            b'm' => self.padded(&Errno(arguments.errno()).text(), self.precision, text),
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

    fn padded(&self, bytes: &[u8], limit: Option<usize>, text: &mut Vec<u8>) -> errno::Result<()> {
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
    fn by_host(&self, ending: &[u8], value: Value, text: &mut Vec<u8>) -> errno::Result<()> {
        let specification = [b"%", self.flags, b"*.*", ending, b"\0"].concat();
        let (width, precision) = (as_int(self.width)?, self.precision.map_or(Ok(-1), as_int)?);
        let mut room = 64;
        loop {
            reserve(text, room)?;
            let (end, format) =
                (text.spare_capacity_mut().as_mut_ptr().cast::<c_char>(), specification.as_ptr().cast());
            // SAFETY: there are `room` bytes at `end`. The specification takes two ints and then this value, which
            // it does not follow as a pointer.
            let length = errno::checked(unsafe {
                match value {
                    Value::Integer(value) => libc::snprintf(end, room, format, width, precision, value),
                    Value::Real(value) => libc::snprintf(end, room, format, width, precision, value),
                }
            })? as usize;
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

fn as_int(amount: impl TryInto<c_int>) -> errno::Result<c_int> {
    amount.try_into().ok().filter(|&amount| amount != c_int::MIN).ok_or(Errno(libc::EOVERFLOW))
}

fn reserve(text: &mut Vec<u8>, room: usize) -> errno::Result<()> {
    as_int(text.len().saturating_add(room))?;
    text.try_reserve(room).map_err(|_| Errno(libc::ENOMEM))
}

/// The "C" locale has only ASCII.
fn narrowed(wide: &[u8]) -> errno::Result<Vec<u8>> {
    let narrow = |character: &[u8]| match *character {
        [byte, 0, 0, 0] if byte.is_ascii() => Ok(byte),
        _ => Err(Errno(libc::EILSEQ)),
    };
    wide.chunks(4).map(narrow).collect()
}
