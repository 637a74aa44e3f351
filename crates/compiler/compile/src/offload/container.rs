//! LLVM's offload binary, version 1: a header, an entry, pairs of offsets to keys and values, and then one image.
//!
//! Offsets count from the header. Containers follow one another in a section, each aligned to 8 bytes.

use std::borrow::Cow;
use std::ffi::CStr;

use ptxkit_target::{DEVICE_TRIPLE, IsaVersion};

use crate::compiled::Variant;
use crate::device_target::{DeviceTarget, is_device_triple};

const MAGIC: [u8; 4] = [0x10, 0xFF, 0x10, 0xAD];
const VERSION: u32 = 1;
const ALIGNMENT: usize = 8;
const HEADER_SIZE: usize = 32;
const ENTRY_SIZE: usize = 40;
const PAIR_SIZE: usize = 16;

const BITCODE: u16 = 2;
const OPENMP: u16 = 1;

pub(crate) fn write(bitcode: &[u8], target: DeviceTarget) -> Vec<u8> {
    let pairs =
        [("triple", DEVICE_TRIPLE.into()), ("arch", target.arch.to_string()), ("feature", target.isa_feature())];
    let pairs_at = HEADER_SIZE + ENTRY_SIZE;
    let strings_at = pairs_at + pairs.len() * PAIR_SIZE;
    let (mut offsets, mut strings) = (Vec::new(), Vec::new());
    for text in pairs.iter().flat_map(|(key, value)| [*key, value]) {
        offsets.push(strings_at + strings.len());
        strings.extend(text.bytes().chain([0]));
    }
    let image_at = (strings_at + strings.len()).next_multiple_of(ALIGNMENT);
    let size = (image_at + bitcode.len()).next_multiple_of(ALIGNMENT);

    let words =
        |numbers: &[usize]| numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect::<Vec<_>>();
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &words(&[size, HEADER_SIZE, ENTRY_SIZE])].concat();
    let kinds = [BITCODE, OPENMP, 0, 0].map(u16::to_le_bytes).concat();
    let entry = [kinds, words(&[pairs_at, pairs.len(), image_at, bitcode.len()])].concat();
    let mut container = [header, entry, words(&offsets), strings].concat();
    container.resize(image_at, 0);
    container.extend(bitcode);
    container.resize(size, 0);
    container
}

/// The OpenMP code for NVIDIA's boards in a section. There are several for one architecture after `ld -r`.
pub(crate) fn read(mut section: &[u8]) -> Result<Vec<Variant<'_>>, String> {
    let mut variants = Vec::new();
    while !section.is_empty() {
        if section.strip_prefix(&MAGIC).is_some_and(|rest| !rest.starts_with(&VERSION.to_le_bytes())) {
            return Err(format!("its container is not of version {VERSION}; compile it again with this ptxkit"));
        }
        let (container, size) = Container::at(section).ok_or("its container is damaged or cut short")?;
        if container.offload_kind == OPENMP && is_device_triple(container.triple) {
            let arch = container.arch.parse().map_err(|error| format!("{error}"))?;
            let code = (container.image_kind == BITCODE).then_some(Cow::Borrowed(container.image));
            variants.push(Variant { arch, isa: container.isa.unwrap_or(IsaVersion::PORTABLE), code });
        }
        section = section.get(size.next_multiple_of(ALIGNMENT)..).unwrap_or_default();
    }
    Ok(variants)
}

struct Container<'a> {
    image_kind: u16,
    offload_kind: u16,
    triple: &'a str,
    arch: &'a str,
    isa: Option<IsaVersion>,
    image: &'a [u8],
}

impl<'a> Container<'a> {
    /// With its size.
    fn at(section: &'a [u8]) -> Option<(Self, usize)> {
        let size = word(section.strip_prefix(&MAGIC).and(Some(section))?, 1)?;
        let bytes = section.get(..size)?;
        let entry = bytes.get(word(bytes, 2)?..)?;
        let kind = |at: usize| Some(u16::from_le_bytes(*entry.get(at..)?.first_chunk()?));
        let pairs = bytes.get(word(entry, 1)?..)?.chunks_exact(PAIR_SIZE).take(word(entry, 2)?);
        let text = |pair, index| CStr::from_bytes_until_nul(bytes.get(word(pair, index)?..)?).ok()?.to_str().ok();
        let value = |key| pairs.clone().find(|pair| text(pair, 0) == Some(key)).and_then(|pair| text(pair, 1));
        let isa = value("feature").and_then(|list| list.split(',').find_map(|name| name.strip_prefix("+ptx")));
        let container = Self {
            image_kind: kind(0)?,
            offload_kind: kind(2)?,
            triple: value("triple")?,
            arch: value("arch").unwrap_or_default(),
            isa: isa
                .and_then(|digits| digits.parse::<u8>().ok())
                .map(|number| IsaVersion::new(number / 10, number % 10)),
            image: bytes.get(word(entry, 3)?..)?.get(..word(entry, 4)?)?,
        };
        Some((container, size))
    }
}

fn word(bytes: &[u8], index: usize) -> Option<usize> {
    u64::from_le_bytes(*bytes.get(index * 8..)?.first_chunk()?).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn container(arch: &str, bitcode: &[u8]) -> Vec<u8> {
        write(bitcode, DeviceTarget { triple: DEVICE_TRIPLE, arch: arch.parse().unwrap(), isa: IsaVersion::new(7, 4) })
    }

    #[test]
    fn containers_that_follow_one_another_are_read_back() {
        let section = [container("sm_61", b"first"), container("sm_90a", b"the second")].concat();
        let described =
            |variant: Variant| format!("{} {} {}", variant.arch, variant.isa, variant.code.unwrap().escape_ascii());
        let variants: Vec<_> = read(&section).unwrap().into_iter().map(described).collect();
        assert_eq!(variants, ["sm_61 7.4 first", "sm_90a 7.4 the second"]);
    }

    #[test]
    fn damage_is_an_error_and_never_a_panic() {
        let whole = container("sm_70", b"bitcode!");
        for length in 1..whole.len() {
            assert!(read(&whole[..length]).is_err(), "{length} bytes");
        }
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] = 0xFF;
            let _ = read(&damaged);
        }
        let later = [&MAGIC[..], &[2], &whole[5..]].concat();
        assert!(read(&later).is_err_and(|problem| problem.contains("not of version 1")));
    }
}
