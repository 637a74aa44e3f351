//! A set of the bytes of an object.

use std::ops::Range;

use crate::shadow::{Shadow, WORD_BITS, mask, words_of};

/// Most work goes through memory in order, which only lengthens one stretch. The other bytes have a bit each.
pub struct ByteSet {
    stretch: Range<usize>,
    bits: Shadow,
    /// No bit is set outside these bytes.
    extent: Range<usize>,
}

impl ByteSet {
    pub fn new(object_bytes: usize) -> Self {
        Self {
            stretch: 0..0,
            bits: Shadow::new(object_bytes.div_ceil(WORD_BITS)),
            extent: Range { start: usize::MAX, end: 0 },
        }
    }

    /// False if there was no memory to note them.
    #[inline(always)]
    pub fn insert(&mut self, bytes: Range<usize>) -> bool {
        if bytes.is_empty() {
            return true;
        }
        if bytes.start <= self.stretch.end && self.stretch.start <= bytes.end {
            self.stretch = self.stretch.start.min(bytes.start)..self.stretch.end.max(bytes.end);
        } else if self.stretch.is_empty() {
            self.stretch = bytes;
        } else {
            self.extent = self.extent.start.min(bytes.start)..self.extent.end.max(bytes.end);
            return match bytes.start % WORD_BITS + bytes.len() {
                ..=WORD_BITS => self.set(std::iter::once((bytes.start / WORD_BITS, mask(bytes.start, bytes.len())))),
                _ => self.set(words_of(bytes)),
            };
        }
        true
    }

    /// As [`Self::insert`], for all of another set.
    pub fn extend(&mut self, other: &Self) -> bool {
        self.extent = self.extent.start.min(other.extent.start)..self.extent.end.max(other.extent.end);
        self.set(other.bits.nonzero()) && self.insert(other.stretch.clone())
    }

    #[inline(always)]
    fn set(&mut self, mut words: impl Iterator<Item = (usize, u64)>) -> bool {
        words.all(|(word, mask)| self.bits.get_mut(word).map(|bits| *bits |= mask).is_some())
    }

    /// One of `bytes` that is in the set.
    pub fn find(&self, bytes: &Range<usize>) -> Option<usize> {
        let within = |other: &Range<usize>| bytes.start.max(other.start)..bytes.end.min(other.end);
        within(&self.stretch).next().or_else(|| {
            words_of(within(&self.extent)).find_map(|(word, mask)| {
                let common = self.bits.get(word) & mask;
                (common != 0).then(|| word * WORD_BITS + common.trailing_zeros() as usize)
            })
        })
    }

    /// The room that it takes.
    pub fn shadow_bytes(&self) -> usize {
        self.bits.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_table() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut some_bytes = || {
            let start = random.usize(..4000);
            start..start + random.usize(1..96)
        };
        let (mut set, mut table) = (ByteSet::new(4096), [false; 4096]);
        for _ in 0..100 {
            let (new, asked) = (some_bytes(), some_bytes());
            assert!(set.insert(new.clone()));
            table[new].fill(true);
            match set.find(&asked) {
                Some(byte) => assert!(table[byte] && asked.contains(&byte)),
                None => assert!(!table[asked].contains(&true)),
            }
        }
    }
}
