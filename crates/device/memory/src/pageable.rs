//! The program's ordinary memory, for a process whose kernels may reach it as they can on a board with HMM or ATS.
//!
//! The system's list of mappings says what is there. It is read again for each launch, and whenever it lacks an address.

use std::ops;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::range::Backing;
use crate::{Kind, MemoryTable, Owner, Range, claims, vanished};

const LIST: &str = "/proc/self/maps";

/// What the process had mapped at some moment.
#[derive(Default)]
pub(crate) struct Mappings {
    /// The moment came after the start of this launch, and so of all with lower numbers.
    launch: u64,
    readable: Vec<Stretch>,
}

/// Adjacent mappings with the same rights.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Stretch {
    addresses: ops::Range<u64>,
    is_writable: bool,
}

impl MemoryTable {
    /// Lets kernels touch the process's memory outside the table. False if the system does not list that memory.
    ///
    /// # Safety
    /// Kernels may then read and write whatever the host's code can, and the program answers for what they do.
    pub unsafe fn open_pageable(&self) -> bool {
        let is_listed = std::fs::File::open(LIST).is_ok();
        if is_listed {
            claims::keep();
            vanished::install_handlers();
            self.pageable.get_or_init(Mutex::default);
        }
        is_listed
    }

    pub fn reaches_pageable(&self) -> bool {
        self.pageable.get().is_some()
    }

    /// The pageable memory around an address, for use until the end of this launch. Launches are numbered as they start.
    pub fn find_pageable(&self, address: u64, launch: u64) -> Option<Arc<Range>> {
        let mut mappings = self.pageable.get()?.lock();
        if mappings.launch < launch || mappings.around(address).is_none() {
            let list = std::fs::read(LIST).ok()?;
            *mappings =
                Mappings { launch: mappings.launch.max(launch), readable: parse(&String::from_utf8_lossy(&list)) };
        }
        let Stretch { addresses, is_writable } = mappings.around(address)?.clone();
        let ops::Range { start, end } = claims::unclaimed_around(address, addresses)?;
        let (kind, backing) = (Kind::Pageable, Backing::Pageable { is_writable });
        Some(Arc::new(Range { id: 0, start, size: end - start, kind, owner: Owner::default(), _claim: None, backing }))
    }
}

impl Mappings {
    fn around(&self, address: u64) -> Option<&Stretch> {
        let index = self.readable.partition_point(|stretch| stretch.addresses.end <= address);
        self.readable.get(index).filter(|stretch| stretch.addresses.contains(&address))
    }
}

/// Each line starts `START-END RIGHTS`, and they come in the order of their addresses.
fn parse(list: &str) -> Vec<Stretch> {
    let readable = list.lines().filter_map(|line| {
        let (start, rest) = line.split_once('-')?;
        let (end, rights) = rest.split_once(' ')?;
        let addresses = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
        rights.starts_with('r').then(|| Stretch { addresses, is_writable: rights.starts_with("rw") })
    });
    let mut stretches: Vec<Stretch> = Vec::new();
    for next in readable {
        match stretches.last_mut() {
            Some(last) if last.addresses.end == next.addresses.start && last.is_writable == next.is_writable => {
                last.addresses.end = next.addresses.end;
            }
            _ => stretches.push(next),
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_with_the_same_rights_are_one_stretch() {
        let list = "1000-2000 r--p 0 0:0 1 /a-b c\n2000-3000 r-xp 0 0:0 1\n3000-4000 rw-p 0 0:0 0\n\
                    4000-5000 ---p 0 0:0 0\n5000-6000 rw-s 0 0:0 0\n";
        let stretches = Vec::from_iter(parse(list).into_iter().map(|it| (it.addresses, it.is_writable)));
        assert_eq!(stretches, [(0x1000..0x3000, false), (0x3000..0x4000, true), (0x5000..0x6000, true)]);
    }

    #[test]
    fn only_an_opened_table_has_the_programs_memory_and_never_the_devices() {
        static CONSTANT: u8 = 1;
        let (table, mut local) = (MemoryTable::new(1 << 30), 0u8);
        let [local, constant] = [&raw mut local as u64, &raw const CONSTANT as u64];
        assert!(table.find_pageable(local, 0).is_none());
        // SAFETY: no kernel runs.
        assert!(unsafe { table.open_pageable() });
        let is_writable = |address| table.find_pageable(address, 0).map(|range| range.entitled(true) != 0);
        assert_eq!([local, constant, 0].map(is_writable), [Some(true), Some(false), None]);
        let own = table.allocate(1 << 20, Kind::Device, Owner(1)).unwrap();
        assert_eq!([own.start(), own.host_start()].map(is_writable), [None; 2]);
    }
}
