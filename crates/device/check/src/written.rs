//! Which bytes of an object have been written.

use std::ops::Range;
use std::sync::Arc;

use crate::shadow::{Shadow, WORD_BITS, mask, words_of};

/// The default is an object that has been written in full.
#[derive(Default)]
pub struct Written {
    /// One for each byte. They are dropped once none is missing, or if there is no memory for them.
    bits: Shadow,
    /// In a [fork](Self::fork), the bits from before. `bits` then has only the new ones.
    inherited: Option<Arc<Shadow>>,
    bytes: Range<usize>,
    missing: usize,
}

impl Written {
    /// None of `bytes` has been.
    pub fn none(bytes: Range<usize>) -> Self {
        Self { bits: Shadow::new(bytes.end.div_ceil(WORD_BITS)), inherited: None, missing: bytes.len(), bytes }
    }

    /// A copy for one core of a team. Nothing else may be done to this one until [`Self::join`].
    pub fn fork(&mut self) -> Self {
        let blank = || Shadow::new(self.bytes.end.div_ceil(WORD_BITS));
        let inherited = self.inherited.get_or_insert_with(|| Arc::new(std::mem::replace(&mut self.bits, blank())));
        Self { bits: blank(), inherited: Some(Arc::clone(inherited)), bytes: self.bytes.clone(), missing: self.missing }
    }

    /// Takes in what all its forks have marked.
    pub fn join(&mut self, mut forks: Vec<Self>) {
        forks.iter_mut().for_each(|fork| fork.inherited = None);
        match self.inherited.take().and_then(Arc::into_inner) {
            Some(bits) if forks.iter().all(|fork| !fork.is_complete()) => self.bits = bits,
            _ => return *self = Self::default(),
        }
        for (word, mask) in forks.iter().flat_map(|fork| fork.bits.nonzero()) {
            if !self.is_complete() {
                self.mark_in_word(word, mask);
            }
        }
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
        self.is_complete() || !self.word(offset / WORD_BITS) & mask(offset, size) == 0
    }

    /// Of those that are the object's.
    #[inline]
    pub fn has_all(&self, range: Range<usize>) -> bool {
        self.is_complete() || self.words(range).all(|(word, mask)| !self.word(word) & mask == 0)
    }

    pub fn has_any(&self, range: Range<usize>) -> bool {
        self.is_complete() || self.words(range).any(|(word, mask)| self.word(word) & mask != 0)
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
    fn word(&self, index: usize) -> u64 {
        self.bits.get(index) | self.inherited.as_ref().map_or(0, |bits| bits.get(index))
    }

    #[inline]
    fn mark_in_word(&mut self, word: usize, mask: u64) {
        let mask = mask & !self.inherited.as_ref().map_or(0, |bits| bits.get(word));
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

    #[test]
    fn forks_see_what_came_before_and_are_joined() {
        let mut written = Written::none(0..200);
        written.mark_all(0..100);
        let [mut one, mut other] = [written.fork(), written.fork()];
        one.mark_all(50..150);
        other.mark_all(140..199);
        assert!(one.has_all(0..150) && !other.has_any(100..140) && !one.is_complete());
        written.join(vec![one, other]);
        assert!(written.has_all(0..199) && !written.is_complete());
        written.mark(199, 1);
        assert!(written.is_complete());
    }
}
