//! The standard container of device images, which NVIDIA's driver reads too.
//!
//! All numbers are little-endian. A 16-byte header is followed by entries, each a header and a padded payload.

use std::borrow::Cow;
use std::io::Read;

use ptxkit_target::{Arch, IsaVersion, Variant};

/// One compilation of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    pub kind: Kind,
    pub arch: Arch,
    pub isa: IsaVersion,
    /// Never compressed. PTX comes without its trailing NULs.
    pub data: Cow<'a, [u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ptx,
    /// Machine code for one architecture, in an ELF file.
    Cubin,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a fatbin")]
    NotAFatbin,
    #[error("the fatbin is cut short")]
    Truncated,
    #[error("the fatbin is damaged: {0}")]
    Damaged(String),
    #[error("an image in the fatbin claims {0} bytes, and the limit is {MAX_IMAGE_SIZE}")]
    TooLarge(usize),
}

/// The most that one image may decompress to, so that a damaged size cannot exhaust memory.
pub const MAX_IMAGE_SIZE: usize = 1 << 30;

/// The first bytes of a fatbin.
pub const MAGIC: [u8; 4] = 0xBA55_ED50_u32.to_le_bytes();
const HEADER_SIZE: usize = 16;

/// Offsets in an entry's header.
mod field {
    pub const KIND: usize = 0;
    pub const FORMAT: usize = 2;
    pub const HEADER_SIZE: usize = 4;
    pub const PAYLOAD_SIZE: usize = 8;
    pub const COMPRESSED_SIZE: usize = 16;
    /// Where the offset and the size of the options for the PTX compiler are.
    pub const OPTIONS_AT: usize = 20;
    pub const ISA_MINOR: usize = 24;
    pub const ISA_MAJOR: usize = 26;
    pub const ARCH: usize = 28;
    pub const FLAGS: usize = 40;
    pub const UNCOMPRESSED_SIZE: usize = 56;
    pub const END: usize = 64;
}

mod flag {
    pub const LINUX_64_BIT: u64 = 0x11;
    pub const LZ4: u64 = 0x2000;
    pub const ZSTD: u64 = 0x8000;
    pub const SPECIFIC_ARCH: u64 = 0x10_0000;
    pub const FAMILY_ARCH: u64 = 0x20_0000;
}

const KIND_PTX: u16 = 1;
const KIND_CUBIN: u16 = 2;

/// Packs `images`, uncompressed.
pub fn write(images: &[Image]) -> Vec<u8> {
    let entries: Vec<u8> = images.iter().flat_map(write_entry).collect();
    let (version, header_size, size) = (1u16, HEADER_SIZE as u16, entries.len() as u64);
    [&MAGIC[..], &version.to_le_bytes(), &header_size.to_le_bytes(), &size.to_le_bytes(), &entries].concat()
}

/// The length of the fatbin that starts with `header`, or `None` if it is not one.
pub fn total_size(header: &[u8; 16]) -> Option<usize> {
    let header_size = usize::from(u16::from_le_bytes(bytes_at(header, 6)));
    let entries_size = usize::try_from(u64::from_le_bytes(bytes_at(header, 8))).ok()?;
    let is_fatbin = header.starts_with(&MAGIC) && header_size >= HEADER_SIZE;
    header_size.checked_add(entries_size).filter(|_| is_fatbin)
}

/// The fatbins of a section. The host's linker lays them end to end, with zeros between.
pub fn split(mut section: &[u8]) -> Result<Vec<&[u8]>, Error> {
    let mut fatbins = Vec::new();
    while let Some(start) = section.iter().position(|&byte| byte != 0) {
        let size = section[start..].first_chunk().and_then(total_size).ok_or(Error::NotAFatbin)?;
        let (fatbin, rest) = section[start..].split_at_checked(size).ok_or(Error::Truncated)?;
        fatbins.push(fatbin);
        section = rest;
    }
    Ok(fatbins)
}

/// The PTX and cubin images of the fatbin at the start of `bytes`. Entries of other kinds are passed over.
pub fn read(bytes: &[u8]) -> Result<Vec<Image<'_>>, Error> {
    let header = bytes.first_chunk().ok_or(Error::NotAFatbin)?;
    let end = total_size(header).ok_or(Error::NotAFatbin)?;
    let start = usize::from(u16::from_le_bytes(bytes_at(header, 6)));
    let mut rest = bytes.get(start..end).ok_or(Error::Truncated)?;
    let mut images = Vec::new();
    while !rest.is_empty() {
        let header: &[u8; field::END] = rest.first_chunk().ok_or(Error::Truncated)?;
        let header_size = u32::from_le_bytes(bytes_at(header, field::HEADER_SIZE)) as usize;
        if header_size < field::END {
            return Err(Error::Damaged(format!("an entry's header has {header_size} bytes")));
        }
        let payload_size = size_at(header, field::PAYLOAD_SIZE);
        let after_header = rest.get(header_size..).ok_or(Error::Truncated)?;
        let (payload, after_entry) = after_header.split_at_checked(payload_size).ok_or(Error::Truncated)?;
        images.extend(read_entry(header, payload)?);
        rest = after_entry;
    }
    Ok(images)
}

/// The PTX that makes the most of `board`: the newest architecture among those that run on it.
pub fn best_ptx<'i, 'a>(images: &'i [Image<'a>], board: Arch) -> Option<&'i Image<'a>> {
    images.iter().filter(|image| image.kind == Kind::Ptx && image.arch.runs_on(board)).max_by_key(|image| image.arch)
}

fn write_entry(image: &Image) -> Vec<u8> {
    // PTX has a record of compiler options, here empty, and ends in a NUL.
    let (kind, header_size, terminator) = match image.kind {
        Kind::Ptx => (KIND_PTX, field::END + 16, 1),
        Kind::Cubin => (KIND_CUBIN, field::END, 0),
    };
    let variant = match image.arch.variant() {
        Variant::Portable => 0,
        Variant::Family => flag::FAMILY_ARCH,
        Variant::Specific => flag::SPECIFIC_ARCH,
    };
    let payload_size = (image.data.len() + terminator).next_multiple_of(8);
    let mut entry = vec![0; header_size + payload_size];
    let mut put = |offset: usize, bytes: &[u8]| entry[offset..offset + bytes.len()].copy_from_slice(bytes);
    put(field::KIND, &kind.to_le_bytes());
    put(field::FORMAT, &0x101u16.to_le_bytes());
    put(field::HEADER_SIZE, &(header_size as u32).to_le_bytes());
    put(field::PAYLOAD_SIZE, &(payload_size as u64).to_le_bytes());
    put(field::ISA_MINOR, &u16::from(image.isa.minor).to_le_bytes());
    put(field::ISA_MAJOR, &u16::from(image.isa.major).to_le_bytes());
    put(field::ARCH, &u32::from(image.arch.number()).to_le_bytes());
    put(field::FLAGS, &(flag::LINUX_64_BIT | variant).to_le_bytes());
    if image.kind == Kind::Ptx {
        put(field::OPTIONS_AT, &(field::END as u32).to_le_bytes());
        put(field::END, &(field::END as u32 + 8).to_le_bytes());
    }
    put(header_size, &image.data);
    entry
}

fn read_entry<'a>(header: &[u8; field::END], payload: &'a [u8]) -> Result<Option<Image<'a>>, Error> {
    let kind = match u16::from_le_bytes(bytes_at(header, field::KIND)) {
        KIND_PTX => Kind::Ptx,
        KIND_CUBIN => Kind::Cubin,
        _ => return Ok(None),
    };
    let flags = u64::from_le_bytes(bytes_at(header, field::FLAGS));
    let Some(arch) = arch_of(u32::from_le_bytes(bytes_at(header, field::ARCH)), flags) else { return Ok(None) };
    let mut data = match flags & (flag::LZ4 | flag::ZSTD) {
        0 => Cow::Borrowed(payload),
        _ => Cow::Owned(decompress(header, flags, payload)?),
    };
    if kind == Kind::Ptx {
        let length = data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        match &mut data {
            Cow::Borrowed(text) => *text = &text[..length],
            Cow::Owned(text) => text.truncate(length),
        }
    }
    let isa = IsaVersion::new(header[field::ISA_MAJOR], header[field::ISA_MINOR]);
    Ok(Some(Image { kind, arch, isa, data }))
}

/// `None` for code that is tied to boards we do not know, and so could not be picked anyway.
fn arch_of(number: u32, flags: u64) -> Option<Arch> {
    let number = u16::try_from(number).ok()?;
    if flags & flag::SPECIFIC_ARCH != 0 {
        format!("sm_{number}a").parse().ok()
    } else if flags & flag::FAMILY_ARCH != 0 {
        format!("sm_{number}f").parse().ok()
    } else {
        Some(Arch::of_board(number / 10, number % 10))
    }
}

fn decompress(header: &[u8; field::END], flags: u64, payload: &[u8]) -> Result<Vec<u8>, Error> {
    let compressed_size = u32::from_le_bytes(bytes_at(header, field::COMPRESSED_SIZE)) as usize;
    let compressed = payload.get(..compressed_size).ok_or(Error::Truncated)?;
    let size = size_at(header, field::UNCOMPRESSED_SIZE);
    if size > MAX_IMAGE_SIZE {
        return Err(Error::TooLarge(size));
    }
    let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(format!("an image does not decompress: {cause}"));
    let data = if flags & flag::LZ4 != 0 {
        lz4_flex::block::decompress(compressed, size).map_err(|cause| damaged(&cause))?
    } else {
        let decoder = ruzstd::decoding::StreamingDecoder::new(compressed).map_err(|cause| damaged(&cause))?;
        let mut data = Vec::new();
        decoder.take(size as u64 + 1).read_to_end(&mut data).map_err(|cause| damaged(&cause))?;
        data
    };
    if data.len() != size {
        return Err(damaged(&format_args!("it should have {size} bytes")));
    }
    Ok(data)
}

fn bytes_at<const N: usize, const HEADER: usize>(header: &[u8; HEADER], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| header[offset + index])
}

fn size_at(header: &[u8; field::END], offset: usize) -> usize {
    usize::try_from(u64::from_le_bytes(bytes_at(header, offset))).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    fn image(kind: Kind, arch: &str, data: &'static [u8]) -> Image<'static> {
        Image { kind, arch: arch.parse().unwrap(), isa: IsaVersion::new(8, 5), data: data.into() }
    }

    fn sample() -> Vec<Image<'static>> {
        vec![
            image(Kind::Ptx, "sm_52", b"12345678"),
            image(Kind::Cubin, "sm_86", b"\x7fELF\0\0\0\0"),
            image(Kind::Ptx, "sm_90a", b"specific"),
            image(Kind::Ptx, "sm_75", b"odd"),
            image(Kind::Ptx, "sm_100f", b"family"),
        ]
    }

    fn compressed_fatbin(method: u64, compressed: Vec<u8>, claimed_size: usize) -> Vec<u8> {
        let compressed_size = compressed.len() as u32;
        let mut bytes = write(&[Image { data: compressed.into(), ..image(Kind::Ptx, "sm_80", b"") }]);
        let mut put = |offset: usize, new: &[u8]| bytes[HEADER_SIZE + offset..][..new.len()].copy_from_slice(new);
        put(field::FLAGS, &(flag::LINUX_64_BIT | method).to_le_bytes());
        put(field::COMPRESSED_SIZE, &compressed_size.to_le_bytes());
        put(field::UNCOMPRESSED_SIZE, &(claimed_size as u64).to_le_bytes());
        bytes
    }

    #[test]
    fn images_round_trip() {
        let bytes = write(&sample());
        assert_eq!(total_size(bytes.first_chunk().unwrap()), Some(bytes.len()));
        assert_eq!(read(&bytes).unwrap(), sample());
    }

    #[test]
    fn ptx_ends_in_a_nul_even_when_it_needs_no_padding() {
        assert!(write(&sample()[..1]).ends_with(b"12345678\0\0\0\0\0\0\0\0"));
    }

    #[test]
    fn the_best_ptx_is_the_newest_that_runs() {
        let images = sample();
        let best = |major, minor| best_ptx(&images, Arch::of_board(major, minor)).map(|image| image.arch.to_string());
        assert_eq!(best(5, 0), None);
        assert_eq!(best(8, 6).unwrap(), "sm_75");
        assert_eq!(best(9, 0).unwrap(), "sm_90a");
        assert_eq!(best(10, 3).unwrap(), "sm_100f");
        assert_eq!(best(12, 0).unwrap(), "sm_75");
    }

    #[test]
    fn compressed_images_are_expanded_and_their_size_is_checked() {
        let text = b".version 8.5 .version 8.5 .version 8.5\0";
        let lz4 = (flag::LZ4, lz4_flex::block::compress(text));
        let zstd = (flag::ZSTD, compress_to_vec(&text[..], CompressionLevel::Fastest));
        for (method, compressed) in [lz4, zstd] {
            let claiming = |size| compressed_fatbin(method, compressed.clone(), size);
            assert_eq!(*read(&claiming(text.len())).unwrap()[0].data, text[..text.len() - 1]);
            assert!(matches!(read(&claiming(text.len() - 1)), Err(Error::Damaged(_))));
            assert!(matches!(read(&claiming(text.len() + 1)), Err(Error::Damaged(_))));
            assert_eq!(read(&claiming(usize::MAX)), Err(Error::TooLarge(usize::MAX)));
        }
    }

    #[test]
    fn cut_or_damaged_bytes_give_errors_and_no_panic() {
        let bytes = write(&sample());
        assert_eq!(read(b".version 8.5\n.target sm_80\n"), Err(Error::NotAFatbin));
        for length in HEADER_SIZE..bytes.len() {
            assert_eq!(read(&bytes[..length]), Err(Error::Truncated));
        }
        for position in 0..bytes.len() {
            for value in [0, 0x20, 0xff] {
                let mut damaged = bytes.clone();
                damaged[position] = value;
                assert!(read(&damaged).map_or(true, |images| images.len() <= sample().len()));
            }
        }
    }
}
