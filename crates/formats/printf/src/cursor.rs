//! Reads the parts that the formats of `printf` and `scanf` have in common.

/// What is left of a format.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take_byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn skip(&mut self, byte: u8) -> bool {
        self.0.first() == Some(&byte) && self.take_byte().is_some()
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
