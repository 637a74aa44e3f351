//! The transport of LLVM libc's remote procedure calls.
//!
//! A port holds a packet for each lane of a warp, and belongs to one side at a time. Each side has a flag that only it
//! writes: the device owns the port while they are equal, and an owner hands it over by flipping its own.

use std::ffi::CStr;
use std::future::poll_fn;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::task::Poll;

use ptxkit_cuda_abi::Address;
use ptxkit_target::limits::WARP_SIZE;

const MOST_PORTS: usize = 4096;
/// The number of ports, four pointers, and a lock bit for each port that there could be.
pub const CLIENT_BYTES: usize = 5 * 8 + MOST_PORTS / 8;
const PACKET_WORDS: usize = 8;
const PACKET_BYTES: usize = 8 * PACKET_WORDS;

pub type Packet = [u64; PACKET_WORDS];
/// The mask of the lanes that take part, and the opcode.
type Header = [AtomicU64; 2];
type Packets = [[AtomicU64; PACKET_WORDS]; WARP_SIZE as usize];

/// The shared memory has the host's flags, the device's flags, the headers and the packets, each as an array.
#[derive(Clone, Copy)]
pub struct Layout {
    ports: usize,
}

#[derive(Clone, Copy)]
pub struct Port<'a> {
    host_flag: &'a AtomicU32,
    device_flag: &'a AtomicU32,
    header: &'a Header,
    packets: &'a Packets,
}

/// One request, from the device's first packet to the last of either side.
///
/// Each list of values has one for every lane that takes part, in order.
pub struct Exchange<'a> {
    port: Port<'a>,
    lanes: Vec<usize>,
    /// Whether the port is the host's, with packets in it that have been read.
    has_received: bool,
}

impl Layout {
    pub fn for_threads(threads: usize) -> Self {
        // Threads that have diverged take a port each.
        Self { ports: threads.min(MOST_PORTS) }
    }

    pub fn bytes(self) -> usize {
        self.offsets()[3] + self.ports * size_of::<Packets>()
    }

    /// The device's `rpc::Client`, for shared memory that it sees at `start`.
    pub fn client(self, start: Address) -> Vec<u8> {
        let words = [self.ports as u64].into_iter().chain(self.offsets().map(|offset| start + offset as u64));
        let mut client: Vec<_> = words.flat_map(u64::to_le_bytes).collect();
        client.resize(CLIENT_BYTES, 0);
        client
    }

    /// # Safety
    /// `memory` is aligned to 8, and has [`Self::bytes`] initialised bytes that outlive `'a`.
    pub unsafe fn ports<'a>(self, memory: NonNull<u8>) -> Vec<Port<'a>> {
        let [host_flags, device_flags, headers, packets] = self.offsets();
        // SAFETY: each array is aligned and lies within the memory, and any bits are a value of an atomic.
        let port = |index| unsafe {
            Port {
                host_flag: memory.add(host_flags).cast().add(index).as_ref(),
                device_flag: memory.add(device_flags).cast().add(index).as_ref(),
                header: memory.add(headers).cast().add(index).as_ref(),
                packets: memory.add(packets).cast().add(index).as_ref(),
            }
        };
        (0..self.ports).map(port).collect()
    }

    fn offsets(self) -> [usize; 4] {
        let flags = self.ports * size_of::<AtomicU32>();
        [0, flags, 2 * flags, 2 * flags + self.ports * size_of::<Header>()]
    }
}

impl<'a> Port<'a> {
    pub fn is_the_hosts(&self) -> bool {
        self.device_flag.load(Acquire) != self.host_flag.load(Relaxed)
    }

    /// Gives the opcode too. LLVM 19's has 16 bits, after which the header stays zero.
    pub fn open(self) -> (u32, Exchange<'a>) {
        let [mask, opcode] = self.header.each_ref().map(|word| word.load(Relaxed));
        let lanes = (0..WARP_SIZE as usize).filter(|lane| mask >> lane & 1 != 0).collect();
        (opcode as u32, Exchange { port: self, lanes, has_received: false })
    }

    fn hand_over(&self) {
        self.host_flag.store(self.host_flag.load(Relaxed) ^ 1, Release);
    }

    /// It needs no waker, since the server polls each exchange whose port is the host's.
    async fn wait_for_turn(&self) {
        poll_fn(|_| if self.is_the_hosts() { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

impl Exchange<'_> {
    pub fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    pub async fn receive(&mut self) -> Vec<Packet> {
        self.finish_receiving();
        self.port.wait_for_turn().await;
        self.has_received = true;
        self.lanes.iter().map(|&lane| self.port.packets[lane].each_ref().map(|word| word.load(Relaxed))).collect()
    }

    /// Sets the first words of each packet, and leaves the others.
    pub async fn send<const WORDS: usize>(&mut self, packets: impl IntoIterator<Item = [u64; WORDS]>) {
        self.port.wait_for_turn().await;
        for (&lane, words) in self.lanes.iter().zip(packets) {
            self.port.packets[lane].iter().zip(words).for_each(|(place, word)| place.store(word, Relaxed));
        }
        self.has_received = false;
        self.port.hand_over();
    }

    /// Sends each lane one word.
    pub async fn answer(&mut self, results: impl IntoIterator<Item = i64>) {
        self.send(results.into_iter().map(|result| [result as u64])).await;
    }

    /// Receives a packet from each lane, and answers with what `work` makes of it.
    pub async fn reply(&mut self, work: impl FnMut(Packet) -> i64) {
        let requests = self.receive().await;
        self.answer(requests.into_iter().map(work)).await;
    }

    /// Bytes travel as their count and then themselves, in as many packets as the longest lane needs.
    pub async fn receive_bytes(&mut self) -> Vec<Vec<u8>> {
        let first = self.receive().await;
        let sizes: Vec<_> = first.iter().map(|packet| packet[0] as usize).collect();
        let mut lanes: Vec<Vec<u8>> = first.iter().map(|packet| bytes_of(&packet[1..]).collect()).collect();
        while lanes.iter().zip(&sizes).any(|(bytes, &size)| bytes.len() < size) {
            lanes.iter_mut().zip(self.receive().await).for_each(|(bytes, packet)| bytes.extend(bytes_of(&packet)));
        }
        lanes.iter_mut().zip(sizes).for_each(|(bytes, size)| bytes.truncate(size));
        lanes
    }

    pub async fn send_bytes(&mut self, lanes: &[Vec<u8>]) {
        let framed: Vec<_> =
            lanes.iter().map(|bytes| [&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat()).collect();
        for start in (0..framed.iter().map(Vec::len).max().unwrap_or(0)).step_by(PACKET_BYTES) {
            self.send(framed.iter().map(|bytes| packet_of(bytes.get(start..).unwrap_or_default()))).await;
        }
    }

    /// Lets the device have the port again, if the last packets came from it.
    pub fn finish_receiving(&mut self) {
        if std::mem::take(&mut self.has_received) {
            self.port.hand_over();
        }
    }
}

pub fn bytes_of(words: &[u64]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes())
}

fn packet_of(bytes: &[u8]) -> Packet {
    let mut words = [[0; 8]; PACKET_WORDS];
    words.as_flattened_mut().iter_mut().zip(bytes).for_each(|(place, &byte)| *place = byte);
    words.map(u64::from_le_bytes)
}

/// The C string in what a lane has sent, which includes its NUL.
pub fn text_in(bytes: &[u8]) -> &CStr {
    CStr::from_bytes_until_nul(bytes).unwrap_or_default()
}
