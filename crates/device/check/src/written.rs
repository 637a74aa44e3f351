//! Which bytes of an object have been written.

use std::ops::Range;

use crate::shadow::{Shadow, WORD_BITS, mask, words_of};

/// The default is an object that has been written in full.
#[derive(Default)]
pub struct Written {
    /// One for each byte. They are dropped once none is missing, or if there is no memory for them.
    bits: Shadow,
    bytes: Range<usize>,
    missing: usize,
}

impl Written {
    /// None of `bytes` has been.
    pub fn none(bytes: Range<usize>) -> Self {
        Self { bits: Shadow::new(bytes.end.div_ceil(WORD_BITS)), missing: bytes.len(), bytes }
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }

    /// Marks an aligned access.
    #[inline]
    pub fn mark(&mut self, offset: usize, size: usize) {
        if !self.is_complete() {
            self.mark_in_word(offset / WORD_BITS, mask(offset, size.min(self.bytes.end - offset)));
        }
    }

    pub fn mark_all(&mut self, range: Range<usize>) {
        if range.start <= self.bytes.start && self.bytes.end <= range.end {
            *self = Self::default();
        }
        for (word, mask) in self.words(range) {
            if !self.is_complete() {
                self.mark_in_word(word, mask);
            }
        }
    }

    /// Whether all the bytes of an aligned access have been written.
    #[inline]
    pub fn has(&self, offset: usize, size: usize) -> bool {
        self.is_complete() || !self.bits.get(offset / WORD_BITS) & mask(offset, size) == 0
    }

    /// Of those that are the object's.
    #[inline]
    pub fn has_all(&self, range: Range<usize>) -> bool {
        self.is_complete() || self.words(range).all(|(word, mask)| !self.bits.get(word) & mask == 0)
    }

    pub fn has_any(&self, range: Range<usize>) -> bool {
        self.is_complete() || self.words(range).any(|(word, mask)| self.bits.get(word) & mask != 0)
    }

    /// The stretches of `range` that have been written.
    pub fn stretches(&self, range: Range<usize>) -> Vec<Range<usize>> {
        if self.has_all(range.clone()) {
            return vec![range];
        }
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for offset in range.filter(|&offset| self.has(offset, 1)) {
            match stretches.last_mut() {
                Some(last) if last.end == offset => last.end += 1,
                _ => stretches.push(offset..offset + 1),
            }
        }
        stretches
    }

    #[inline]
    fn mark_in_word(&mut self, word: usize, mask: u64) {
        let new = self.bits.get_mut(word).map(|bits| mask & !std::mem::replace(bits, *bits | mask));
        self.missing = new.map_or(0, |new| self.missing.saturating_sub(new.count_ones() as usize));
        if self.is_complete() {
            self.bits = Shadow::default();
        }
    }

    /// The bits of what `range` has of the object.
    fn words(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u64)> + use<> {
        words_of(range.start.max(self.bytes.start)..range.end.min(self.bytes.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_told_apart_across_words() {
        let mut written = Written::none(3..200);
        written.mark_all(60..130);
        written.mark(132, 4);
        assert!(written.has(64, 32) && !written.has(128, 4) && written.has(128, 2));
        assert!(written.has_any(0..61) && !written.has_any(0..60) && !written.has_any(136..999));
        assert_eq!(written.stretches(50..140), [60..130, 132..136]);
        written.mark_all(0..199);
        assert!(!written.is_complete());
        written.mark(199, 1);
        assert!(written.is_complete());
    }
}
