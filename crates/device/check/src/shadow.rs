//! Shadow memory: long arrays of words that take room only for the pages that have been written.
//!
//! A page is refused if the host is short of memory. The checker then knows less, says so once, and goes on.

use std::hint::black_box;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;

const PAGE_WORDS: usize = 4096;
const MOST_SPARES: usize = 4096;
/// What must still be available to the rest of the process, whose allocations cannot fail gracefully.
const HEADROOM: usize = 64 << 20;
/// The headroom is tested each time that shadow memory has grown by this much.
const HEADROOM_PERIOD: usize = 4 << 20;

/// The bytes in all the pages of the process, and the most that they may come to.
static USED: AtomicUsize = AtomicUsize::new(0);
static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Whole pages that have been given up. They still count as used, and spare the next launch its page faults.
static SPARES: Mutex<Vec<Box<[u64]>>> = Mutex::new(Vec::new());

/// Words that are zero until they are written.
#[derive(Default)]
pub struct Shadow {
    length: usize,
    /// An empty page stands for zeros, and so do those beyond the last.
    pages: Vec<Box<[u64]>>,
    bytes: usize,
}

/// Lowers the number of bytes that all shadow memory may take.
pub fn limit_to(bytes: usize) {
    LIMIT.fetch_min(bytes, Relaxed);
}

impl Shadow {
    pub fn new(length: usize) -> Self {
        Self { length, pages: Vec::new(), bytes: 0 }
    }

    /// Whether no word has been written.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.bytes == 0
    }

    /// The room that its pages take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        self.pages.get(index / PAGE_WORDS).and_then(|page| page.get(index % PAGE_WORDS)).copied().unwrap_or(0)
    }

    /// `None` if there is no memory for the word.
    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut u64> {
        self.page_mut(index / PAGE_WORDS)?.get_mut(index % PAGE_WORDS)
    }

    /// The `N` words from `index` on. `None` if they lie in two pages.
    #[inline(always)]
    pub fn run<const N: usize>(&self, index: usize) -> Option<&[u64; N]> {
        match self.pages.get(index / PAGE_WORDS).filter(|page| !page.is_empty()) {
            Some(page) => page[index % PAGE_WORDS..].first_chunk(),
            None => (index % PAGE_WORDS + N <= PAGE_WORDS).then_some(&[0; N]),
        }
    }

    /// As [`Self::run`], and `None` too if there is no memory for them.
    #[inline(always)]
    pub fn run_mut<const N: usize>(&mut self, index: usize) -> Option<&mut [u64; N]> {
        self.page_mut(index / PAGE_WORDS)?[index % PAGE_WORDS..].first_chunk_mut()
    }

    /// Each word that is not zero, with its index.
    pub fn nonzero(&self) -> impl Iterator<Item = (usize, u64)> {
        let pages = self.pages.iter().enumerate();
        pages
            .flat_map(|(number, page)| (number * PAGE_WORDS..).zip(page.iter().copied()))
            .filter(|&(_, word)| word != 0)
    }

    /// Replaces each word by `times` copies of it.
    pub fn stretch(&mut self, times: usize) {
        let mut longer = Self::new(self.length * times);
        for (index, word) in self.nonzero() {
            for copy in index * times..(index + 1) * times {
                longer.get_mut(copy).into_iter().for_each(|place| *place = word);
            }
        }
        *self = longer;
    }

    #[inline(always)]
    fn page_mut(&mut self, number: usize) -> Option<&mut [u64]> {
        if self.pages.get(number).is_none_or(|page| page.is_empty()) {
            self.add_page(number)?;
        }
        Some(&mut self.pages[number])
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> Option<()> {
        let words = PAGE_WORDS.min(self.length - number * PAGE_WORDS);
        let has_place = self.pages.try_reserve((number + 1).saturating_sub(self.pages.len())).is_ok();
        let Some(page) = has_place.then(|| blank_page(words)).flatten() else {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| say("warning: the checker is short of memory, and may miss races and unwritten reads"));
            limit_to(USED.load(Relaxed));
            return None;
        };
        self.pages.resize_with(self.pages.len().max(number + 1), Box::default);
        self.bytes += size_of_val(&*page);
        self.pages[number] = page;
        Some(())
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        for page in self.pages.drain(..).filter(|page| !page.is_empty()) {
            match (page.len() == PAGE_WORDS).then(|| SPARES.lock()).filter(|spares| spares.len() < MOST_SPARES) {
                Some(mut spares) => spares.push(page),
                None => _ = USED.fetch_sub(size_of_val(&*page), Relaxed),
            }
        }
    }
}

fn blank_page(words: usize) -> Option<Box<[u64]>> {
    if let Some(mut spare) = (words == PAGE_WORDS).then(|| SPARES.lock().pop()).flatten() {
        spare.fill(0);
        return Some(spare);
    }
    let (bytes, used, mut page) = (words * size_of::<u64>(), USED.load(Relaxed), Vec::new());
    let has_room = used + bytes <= LIMIT.load(Relaxed)
        && (used / HEADROOM_PERIOD == (used + bytes) / HEADROOM_PERIOD || has_headroom())
        && page.try_reserve_exact(words).is_ok();
    has_room.then(|| {
        USED.fetch_add(bytes, Relaxed);
        page.resize(words, 0);
        page.into()
    })
}

fn has_headroom() -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(HEADROOM).is_ok();
    // Otherwise the compiler may leave the allocation out.
    black_box(&mut probe);
    is_granted
}

/// For an array with a bit for each byte: the words that stand for `bytes`, each with the mask of its bits.
#[inline(always)]
pub fn words_of(bytes: std::ops::Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if bytes.is_empty() { 0..0 } else { bytes.start / WORD_BITS..bytes.end.div_ceil(WORD_BITS) };
    words.map(move |word| {
        let first = bytes.start.max(word * WORD_BITS);
        (word, mask(first, bytes.end.min((word + 1) * WORD_BITS) - first))
    })
}

pub const WORD_BITS: usize = u64::BITS as usize;

/// The bits of `size` bytes at `offset`, within their word. `size` is from 1 to what is left of the word.
#[inline(always)]
pub fn mask(offset: usize, size: usize) -> u64 {
    u64::MAX >> (WORD_BITS - size) << (offset % WORD_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_written_pages_take_room_and_stretching_keeps_their_words() {
        let mut shadow = Shadow::new(1 << 28);
        *shadow.get_mut(100 * PAGE_WORDS + 1).unwrap() = 7;
        assert_eq!((shadow.bytes(), shadow.get(5), shadow.get(1 << 27)), (8 * PAGE_WORDS, 0, 0));
        assert_eq!(shadow.run(100 * PAGE_WORDS), Some(&[0, 7]));
        assert_eq!(shadow.run::<2>(100 * PAGE_WORDS - 1), None);
        shadow.stretch(2);
        assert_eq!((shadow.run(200 * PAGE_WORDS), shadow.bytes()), (Some(&[0, 0, 7, 7, 0]), 8 * PAGE_WORDS));
    }
}
