//! `printf`. The device does not read its format, so the host tells it how many bytes of arguments to send, and then
//! which strings.

use std::collections::VecDeque;

use ptxkit_cuda_abi::Address;
use ptxkit_printf::{Arguments, Dialect, format};

use super::port::{Exchange, text_in};
use super::streams::Streams;

/// One lane's `va_list`. What has not arrived yet reads as zeros, which is how a dry run finds out what is needed.
#[derive(Default)]
struct List<'a> {
    bytes: &'a [u8],
    is_packed: bool,
    used: usize,
    wanted_strings: VecDeque<Address>,
    strings: VecDeque<Vec<u8>>,
}

/// `targets` has each lane's stream. Unless they are packed, arguments are aligned to their sizes.
pub async fn serve(exchange: &mut Exchange<'_>, streams: &Streams, targets: &[u64], is_packed: bool) {
    let formats = exchange.receive_bytes().await;
    let formats: Vec<_> = formats.iter().map(|bytes| text_in(bytes).to_bytes()).collect();
    exchange.answer(formats.iter().map(|text| List::after_dry_run(text, &[], is_packed).used as i64)).await;

    let arguments = exchange.receive_bytes().await;
    let mut lists: Vec<_> =
        formats.iter().zip(&arguments).map(|(text, bytes)| List::after_dry_run(text, bytes, is_packed)).collect();
    while lists.iter().any(|list| !list.wanted_strings.is_empty()) {
        exchange.send(lists.iter_mut().map(|list| [0, list.wanted_strings.pop_front().unwrap_or(0)])).await;
        lists.iter_mut().zip(exchange.receive_bytes().await).for_each(|(list, string)| list.strings.push_back(string));
    }

    // To ask no lane for a string ends the exchange.
    let results = formats.iter().zip(lists).zip(targets).map(|((text, list), &target)| {
        let written = format(text, Dialect::Library, &mut List { used: 0, ..list })
            .ok()
            .and_then(|text| streams.write(target, &text));
        [written.map_or(u64::MAX, |count| count as u64), 0]
    });
    exchange.send(results).await;
}

impl<'a> List<'a> {
    fn after_dry_run(text: &[u8], bytes: &'a [u8], is_packed: bool) -> Self {
        let mut list = Self { bytes, is_packed, ..Self::default() };
        // The real run will fail in the same way.
        _ = format(text, Dialect::Library, &mut list);
        list
    }

    fn next<const SIZE: usize>(&mut self) -> [u8; SIZE] {
        let start = if self.is_packed { self.used } else { self.used.next_multiple_of(SIZE) };
        self.used = start + SIZE;
        self.bytes.get(start..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; SIZE])
    }
}

impl Arguments for List<'_> {
    fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.next())
    }

    fn long(&mut self) -> u64 {
        u64::from_le_bytes(self.next())
    }

    fn null_pointer(&self) -> &'static [u8] {
        b"(nullptr)"
    }

    fn string(&mut self, _limit: Option<usize>) -> Vec<u8> {
        let address = self.long();
        if address == 0 {
            return b"(null)".to_vec();
        }
        self.wanted_strings.push_back(address);
        text_in(&self.strings.pop_front().unwrap_or_default()).to_bytes().to_vec()
    }
}
