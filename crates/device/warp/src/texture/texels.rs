//! Reads the texels of a footprint, and turns their channels into what a register holds.

use std::ptr::with_exposed_provenance;

use ptxkit_ir::{Rounding, SmallFloat};
use ptxkit_memory::texture::{Texture, flag, number};

use super::each::Each;
use super::footprint::Footprint;
use crate::fault::LaneResult;
use crate::translate::AddressSpaces;
use crate::{LaneMask, WARP_SIZE, in_widest_vectors};

pub const CHANNELS: usize = 4;

/// The bits of each channel. Until they are decoded, they are the words of the texels as those are stored.
pub type Texels = [Each<u32>; CHANNELS];

/// Whether a texture's texels have a size that can be read. One from the driver always does.
pub fn is_readable(texture: &Texture) -> bool {
    [texture.channels, texture.channel_bytes].iter().all(|count| matches!(count, 1 | 2 | 4))
}

/// Fills the first `channels` of each corner, which has x in bit 0. There is one corner, or else four or eight.
pub fn read(
    spaces: &mut AddressSpaces<'_>,
    texture: &Texture,
    footprint: &Footprint,
    lanes: LaneMask,
    (corners, channels): (&mut [Texels], usize),
) -> LaneResult<()> {
    let plane = texture.pitch.saturating_mul(texture.size[1].into());
    let strides = [texture.texel_bytes(), texture.pitch, plane, plane.saturating_mul(texture.size[2].into())];
    let reach = footprint.axes().iter().zip(strides).fold(texture.texel_bytes(), |reach, (axis, stride)| {
        reach.saturating_add(stride.saturating_mul(axis.last().into()))
    });
    match spaces.extent_at(texture.start).filter(|extent| reach <= extent.size - (texture.start - extent.start)) {
        Some(extent) => {
            let copy = match (texture.texel_bytes(), corners.len()) {
                (1, 1) => copy::<1, 1>,
                (2, 1) => copy::<2, 1>,
                (4, 1) => copy::<4, 1>,
                (8, 1) => copy::<8, 1>,
                (16, 1) => copy::<16, 1>,
                (1, _) => copy::<1, 4>,
                (2, _) => copy::<2, 4>,
                (4, _) => copy::<4, 4>,
                (8, _) => copy::<8, 4>,
                (16, _) => copy::<16, 4>,
                (bytes, _) => unreachable!("a texel has {bytes} bytes"),
            };
            // SAFETY: the extent lives for this instruction, and holds all the texels up to the last one on every axis.
            unsafe { copy(texture.start.wrapping_add(extent.delta), strides, footprint, corners) };
        }
        None => read_one_by_one(spaces, texture, (footprint, strides), lanes, corners)?,
    }
    let is_as_stored = texture.channel_bytes == 4 && channels <= texture.channels as usize;
    for (corner, texels) in corners.iter_mut().enumerate() {
        let outside = footprint.outside(corner) & lanes;
        if !is_as_stored {
            in_widest_vectors(
                #[inline(always)]
                || decode(texture, lanes, texels),
            );
        }
        if !outside.is_empty() {
            paint_border(texture, outside, texels);
        }
    }
    Ok(())
}

/// Copies texels of `BYTES` bytes, `COUNT` corners at a time. Plain loads are as quick as the hosts' gathers, or quicker.
///
/// # Safety
/// Each texel up to the footprint's last on every axis is readable. On races, see `Range`.
unsafe fn copy<const BYTES: usize, const COUNT: usize>(
    start: u64,
    [_, row, plane, layer]: [u64; 4],
    footprint: &Footprint,
    corners: &mut [Texels],
) {
    let ([x, y, z, layers], times) = (footprint.axes(), |index: u32, stride: u64| u64::from(index) * stride);
    for (side, corners) in corners.as_chunks_mut::<COUNT>().0.iter_mut().enumerate() {
        for lane in 0..WARP_SIZE {
            let plane = start + times(layers.side(0)[lane], layer) + times(z.side(side)[lane], plane);
            for (corner, texels) in corners.iter_mut().enumerate() {
                let host = plane + times(y.side(corner / 2)[lane], row) + times(x.side(corner % 2)[lane], BYTES as u64);
                // SAFETY: the contract above, since no index is beyond the last.
                put(&unsafe { with_exposed_provenance::<[u8; BYTES]>(host as usize).read() }, texels, lane);
            }
        }
    }
}

/// For a texture that runs from one mapping into the next, or whose memory has gone.
#[cold]
fn read_one_by_one(
    spaces: &mut AddressSpaces<'_>,
    texture: &Texture,
    (footprint, strides): (&Footprint, [u64; 4]),
    lanes: LaneMask,
    corners: &mut [Texels],
) -> LaneResult<()> {
    let texel = &mut [0; 4 * CHANNELS][..texture.texel_bytes() as usize];
    for lane in lanes.iter() {
        for (corner, texels) in corners.iter_mut().enumerate().filter(|(it, _)| !footprint.outside(*it).has(lane)) {
            let index = |axis: usize| u64::from(footprint.axes()[axis].side(corner >> axis & 1)[lane]);
            let address =
                (0..4).fold(texture.start, |sum, axis| sum.wrapping_add(index(axis).wrapping_mul(strides[axis])));
            spaces.read_global(address, texel).map_err(|cause| Box::new((lane, cause)))?;
            put(texel, texels, lane);
        }
    }
    Ok(())
}

/// Keeps the bytes of a lane's texel as words.
#[inline(always)]
fn put(texel: &[u8], texels: &mut Texels, lane: usize) {
    for (words, bytes) in texels.iter_mut().zip(texel.chunks(4)) {
        let mut word = [0; 4];
        word[..bytes.len()].copy_from_slice(bytes);
        words[lane] = u32::from_le_bytes(word);
    }
}

/// Turns words into channels, from the last on, so that no word is overwritten before it has been read.
#[inline(always)]
fn decode(texture: &Texture, lanes: LaneMask, texels: &mut Texels) {
    let (unused, is_signed) = (32 - 8 * texture.channel_bytes, texture.number == number::SIGNED);
    for channel in (0..CHANNELS).rev() {
        if channel >= texture.channels as usize {
            texels[channel].fill(0);
            continue;
        }
        if unused == 0 {
            continue;
        }
        let first_byte = channel * texture.channel_bytes as usize;
        let (words, bits) = (texels[first_byte / 4], &mut texels[channel]);
        let (above, mask) =
            (unused - 8 * (first_byte as u32 % 4), if is_signed { u32::MAX } else { u32::MAX >> unused });
        bits.update(|lane, _| ((words[lane] << above).cast_signed() >> unused).cast_unsigned() & mask);
        if texture.number == number::FLOAT {
            bits.update(|_, half| widen_half(half));
        } else if texture.has(flag::NORMALIZED_VALUES) {
            let largest = (u32::MAX >> unused >> u32::from(is_signed)) as f32;
            bits.update(|_, integer| (integer.cast_signed() as f32 / largest).max(-1.0).to_bits());
            if channel < 3 && texture.has(flag::SRGB) {
                lanes.iter().for_each(|lane| bits[lane] = from_srgb(f32::from_bits(bits[lane])).to_bits());
            }
        }
    }
}

#[inline(never)]
/// The border's colour is rounded to the texture's own format. Integers are the low bits of the floats that were given.
fn paint_border(texture: &Texture, outside: LaneMask, texels: &mut Texels) {
    let (unused, is_signed) = (32 - 8 * texture.channel_bytes, texture.number == number::SIGNED);
    let largest = (u32::MAX >> unused >> u32::from(is_signed)) as f32;
    for (bits, colour) in texels.iter_mut().zip(texture.border).take(texture.channels as usize) {
        let colour = match texture.number {
            number::FLOAT if unused > 0 => widen_half(SmallFloat::F16.narrow(colour, Rounding::Zero) as u32),
            _ if texture.has(flag::NORMALIZED_VALUES) => {
                ((colour.clamp(if is_signed { -1.0 } else { 0.0 }, 1.0) * largest).round() / largest).to_bits()
            }
            number::SIGNED => ((colour.to_bits() << unused).cast_signed() >> unused).cast_unsigned(),
            _ => colour.to_bits() << unused >> unused,
        };
        outside.iter().for_each(|lane| bits[lane] = colour);
    }
}

/// A NaN keeps its payload, and is not made quiet.
#[inline(always)]
fn widen_half(half: u32) -> u32 {
    let nan = (half & 0x8000) << 16 | f32::INFINITY.to_bits() | (half & 0x3ff) << 13;
    if half & 0x7fff > 0x7c00 { nan } else { SmallFloat::F16.widen(half.into()).to_bits() }
}

fn from_srgb(fraction: f32) -> f32 {
    if fraction <= 0.04045 { fraction / 12.92 } else { ((fraction + 0.055) / 1.055).powf(2.4) }
}
