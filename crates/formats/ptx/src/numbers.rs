//! The compact form of the constants in an initializer. A table may have millions, and a node of the tree for each
//! would take many times the room of the text.

use std::mem::discriminant;

use crate::ast::Literal;

/// One or more constants of one kind. Each after the first takes a byte for every seven of its significant bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers {
    first: Literal,
    /// In LEB128, with the sign moved to the lowest bit so that small negative numbers are short too.
    rest: Vec<u8>,
}

const DIGIT_BITS: u32 = 7;
/// Marks each byte of a number but its last.
const CONTINUES: u8 = 1 << DIGIT_BITS;

impl Numbers {
    pub fn new(first: Literal) -> Self {
        Self { first, rest: Vec::new() }
    }

    /// Appends a constant, unless it is of another kind. Returns whether it did.
    pub fn try_push(&mut self, literal: Literal) -> bool {
        if discriminant(&literal) != discriminant(&self.first) {
            return false;
        }
        let bits = match literal {
            Literal::Integer(bits) | Literal::F64(bits) => bits,
            Literal::F32(bits) => bits.into(),
        };
        let mut folded = bits << 1 ^ (bits >> 63).wrapping_neg();
        while folded >= CONTINUES.into() {
            self.rest.push(folded as u8 | CONTINUES);
            folded >>= DIGIT_BITS;
        }
        self.rest.push(folded as u8);
        true
    }

    pub fn count(&self) -> usize {
        1 + self.rest.iter().filter(|&&byte| byte < CONTINUES).count()
    }

    pub fn iter(&self) -> impl Iterator<Item = Literal> + Clone {
        let rest = self.rest.split_inclusive(|&byte| byte < CONTINUES).map(|digits| {
            let folded = digits.iter().rfold(0, |high: u64, &digit| high << DIGIT_BITS | u64::from(digit & !CONTINUES));
            let bits = folded >> 1 ^ (folded & 1).wrapping_neg();
            match self.first {
                Literal::Integer(_) => Literal::Integer(bits),
                Literal::F32(_) => Literal::F32(bits as u32),
                Literal::F64(_) => Literal::F64(bits),
            }
        });
        std::iter::once(self.first).chain(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_of_every_size_come_back() {
        let edges = || (0..64).flat_map(|bit| [1u64 << bit, (1 << bit) - 1, !(1 << bit), u64::MAX << bit]);
        for kind in [Literal::Integer, Literal::F64, |bits| Literal::F32(bits as u32)] {
            let mut numbers = Numbers::new(kind(7));
            assert!(edges().all(|bits| numbers.try_push(kind(bits))));
            assert!(numbers.iter().eq([7].into_iter().chain(edges()).map(kind)));
            assert_eq!(numbers.count(), 1 + edges().count());
        }
    }

    #[test]
    fn small_constants_take_a_byte_and_other_kinds_are_refused() {
        let mut numbers = Numbers::new(Literal::Integer(0));
        assert!((-64..64i64).all(|number| numbers.try_push(Literal::Integer(number as u64))));
        assert!(!numbers.try_push(Literal::F64(0)));
        assert_eq!(numbers.rest.len(), 128);
    }
}
