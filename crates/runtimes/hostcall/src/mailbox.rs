//! Two rings of 64-bit words in mapped memory, one for each direction. Each word has a single writer, so neither side
//! needs a read-modify-write, which PCIe may lack.

use std::collections::VecDeque;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::ProtocolError;

pub const MAILBOX_BYTES: usize = size_of::<Shared>();

pub const REQUEST_WORDS: usize = 32768;
pub const REPLY_WORDS: usize = 8192;

#[repr(C)]
pub struct Shared {
    pub requests: Ring<REQUEST_WORDS>,
    pub replies: Ring<REPLY_WORDS>,
}

#[repr(C)]
pub struct Ring<const WORDS: usize> {
    pub written: Counter,
    pub taken: Counter,
    pub words: [AtomicU64; WORDS],
}

/// A count of words since the program began, on a cache line of its own.
#[repr(C)]
pub struct Counter(pub AtomicU64, [AtomicU64; 15]);

/// The host's end. It keeps its own counts, since a program can overwrite those in the mailbox.
pub struct Mailbox {
    shared: &'static Shared,
    taken: u64,
    published_taken: u64,
    written: u64,
    unsent: VecDeque<u64>,
}

impl Mailbox {
    /// # Safety
    /// As for [`crate::Server::new`].
    pub unsafe fn new(memory: NonNull<u8>) -> Self {
        // SAFETY: the memory is large enough, aligned and outlives `self`, and any bits are valid atomics.
        let shared = unsafe { memory.cast().as_ref() };
        Self { shared, taken: 0, published_taken: 0, written: 0, unsent: VecDeque::new() }
    }

    /// How many times [`Self::take`] may be called.
    pub fn arrived(&self) -> Result<u64, ProtocolError> {
        let count = self.shared.requests.written.0.load(Ordering::Acquire).wrapping_sub(self.taken);
        if count > REQUEST_WORDS as u64 { Err(ProtocolError("more than the mailbox holds")) } else { Ok(count) }
    }

    pub fn take(&mut self) -> u64 {
        let word = self.shared.requests.words[self.taken as usize % REQUEST_WORDS].load(Ordering::Relaxed);
        self.taken += 1;
        word
    }

    pub fn queue(&mut self, words: Vec<u64>) {
        self.unsent.extend(words);
    }

    /// Gives back the room that has been read, and sends as much of the queue as fits. Says whether it sent any.
    pub fn publish(&mut self) -> bool {
        let Shared { requests, replies } = self.shared;
        if self.published_taken != self.taken {
            self.published_taken = self.taken;
            requests.taken.0.store(self.taken, Ordering::Release);
        }
        if self.unsent.is_empty() {
            return false;
        }
        let unread = self.written.wrapping_sub(replies.taken.0.load(Ordering::Acquire));
        let count = REPLY_WORDS.saturating_sub(unread as usize).min(self.unsent.len());
        for word in self.unsent.drain(..count) {
            replies.words[self.written as usize % REPLY_WORDS].store(word, Ordering::Relaxed);
            self.written += 1;
        }
        replies.written.0.store(self.written, Ordering::Release);
        count > 0
    }
}
