//! The host's tables of kernels, variables and `requires` directives, in each format that clang has had.
//!
//! clang 19 writes short entries to the section `omp_offloading_entries`. clang 20 writes long ones to the same section,
//! so a program may have both there. Later versions write long ones to `llvm_offload_entries`.

use std::ffi::c_char;

use anyhow::{Context, Result, ensure};
use ptxkit_cuda_abi::Address;

const SHORT_WORDS: usize = 4;
const LONG_WORDS: usize = 7;
const LONG_VERSION: u16 = 1;
/// A long entry's kind. CUDA and HIP objects that clang's new driver made have entries in the same section.
const OPENMP: u16 = 1;

/// A kernel, a variable, a function that may be called through a pointer, a virtual table or a `requires` directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OffloadEntry {
    pub host: Address,
    pub name: *const c_char,
    /// Zero for a kernel.
    pub size: u64,
    pub flags: u32,
    pub data: u32,
}

impl OffloadEntry {
    pub const INDIRECT: u32 = 8;
    /// The entry's `data` has [`requirement`](crate::abi::requirement)s.
    pub const REQUIRES: u32 = 0x10;
    /// Since clang 22: a class's virtual table.
    pub const VIRTUAL_TABLE: u32 = 0x20;
}

/// The OpenMP entries of a section.
pub fn read(section: &[u8]) -> Result<Vec<OffloadEntry>> {
    const DAMAGED: &str = "the program's table of OpenMP kernels and variables ends within an entry";
    let (words, rest) = section.as_chunks();
    ensure!(rest.is_empty(), DAMAGED);
    let words = Vec::from_iter(words.iter().copied().map(u64::from_le_bytes));
    let pointer = |word: u64| std::ptr::with_exposed_provenance(word as usize);
    let (mut words, mut entries) = (&words[..], Vec::new());
    while !words.is_empty() {
        let &[host, name, size, tail] = words.first_chunk().context(DAMAGED)?;
        if !starts_long_entry(host, name) {
            entries.push(OffloadEntry {
                host,
                name: pointer(name),
                size,
                flags: tail as u32,
                data: (tail >> 32) as u32,
            });
            words = &words[SHORT_WORDS..];
            continue;
        }
        let &[_, header, host, name, size, data, _] = words.first_chunk().context(DAMAGED)?;
        let (version, kind, flags) = (header as u16, (header >> 16) as u16, (header >> 32) as u32);
        ensure!(version == LONG_VERSION, "the program has OpenMP entries of version {version}, from a later clang");
        if kind == OPENMP {
            entries.push(OffloadEntry { host, name: pointer(name), size, flags, data: data as u32 });
        }
        words = &words[LONG_WORDS..];
    }
    Ok(entries)
}

/// A long entry starts with a zero, and so does a short one for `requires`. The short one goes on with the address of
/// its name, which is never made of three numbers as small as a version, a kind and flags.
fn starts_long_entry(first: u64, second: u64) -> bool {
    const SMALL_NUMBERS: u64 = 0x0000_00ff_000f_000f;
    first == 0 && second & !SMALL_NUMBERS == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(words: &[u64]) -> Result<Vec<[u64; 5]>> {
        let entries = read(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))?;
        Ok(Vec::from_iter(entries.iter().map(|it| [it.host, it.name as u64, it.size, it.flags.into(), it.data.into()])))
    }

    #[test]
    fn a_section_may_mix_both_formats_and_other_languages() {
        let words: [&[u64]; 5] = [
            &[0, 0x40_2001, 0, 8 << 32 | 0x10],
            &[0, 0x10_0001_0001, 0, 0x40_2002, 0, 8, 0],
            &[0x40_5000, 0x40_2003, 4, 1],
            &[0, 0x0002_0001, 0x40_6000, 0x40_2004, 0, 0, 0],
            &[0, 0x8_0001_0001, 0x40_7000, 0x40_2005, 8, 0, 0],
        ];
        let wanted = [
            [0, 0x40_2001, 0, 0x10, 8],
            [0, 0x40_2002, 0, 0x10, 8],
            [0x40_5000, 0x40_2003, 4, 1, 0],
            [0x40_7000, 0x40_2005, 8, 8, 0],
        ];
        assert_eq!(summary(&words.concat()).unwrap(), wanted);
    }

    #[test]
    fn a_short_table_or_a_later_version_is_an_error() {
        assert!(summary(&[0, 0x0001_0001, 0x40_7000, 0x40_2005]).unwrap_err().to_string().contains("within an entry"));
        assert!(summary(&[0, 0x0001_0002, 1, 2, 3, 4, 5]).unwrap_err().to_string().contains("version 2"));
    }
}
