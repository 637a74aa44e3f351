//! What a texture or surface object is: the address of a [`Texture`], in constant memory of the device.

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// The driver has checked it. Kernels still check each texel, since its memory may have been freed.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Texture {
    /// [`Self::TEXTURE`] or [`Self::SURFACE`].
    pub mark: u64,
    /// Each further level follows the one before, with no padding.
    pub start: u64,
    /// From one row of the first level to the next, in bytes.
    pub pitch: u64,
    /// In texels, and at least one each.
    pub size: [u32; 3],
    /// At least one. Each face of a cube counts.
    pub layers: u32,
    pub levels: u32,
    pub channels: u32,
    pub channel_bytes: u32,
    /// A [`number`].
    pub number: u32,
    /// Of [`flag`].
    pub flags: u32,
    /// An [`address_mode`] for each axis.
    pub address_modes: [u32; 3],
    pub border: [f32; 4],
    pub level_bias: f32,
    pub level_range: [f32; 2],
    /// The driver API's code for the channels' type, for queries.
    pub format_code: u32,
}

pub mod number {
    pub const UNSIGNED: u32 = 0;
    pub const SIGNED: u32 = 1;
    pub const FLOAT: u32 = 2;
}

/// The numbers are the driver API's.
pub mod address_mode {
    pub const WRAP: u32 = 0;
    pub const CLAMP: u32 = 1;
    pub const MIRROR: u32 = 2;
    pub const BORDER: u32 = 3;
}

pub mod flag {
    pub const NORMALIZED_COORDINATES: u32 = 1;
    /// Integers of 8 and 16 bits are read as fractions.
    pub const NORMALIZED_VALUES: u32 = 1 << 1;
    pub const LINEAR_FILTER: u32 = 1 << 2;
    pub const LINEAR_BETWEEN_LEVELS: u32 = 1 << 3;
    pub const SRGB: u32 = 1 << 4;
    pub const LAYERED: u32 = 1 << 5;
    pub const MIPMAPPED: u32 = 1 << 6;
    pub const CUBE: u32 = 1 << 7;
    /// These two tell an array's axes where its size cannot, since an axis that it lacks has one texel.
    pub const ONE_AXIS: u32 = 1 << 8;
    pub const THREE_AXES: u32 = 1 << 9;
}

impl Texture {
    pub const TEXTURE: u64 = u64::from_le_bytes(*b"texture\0");
    pub const SURFACE: u64 = u64::from_le_bytes(*b"surface\0");

    pub fn as_bytes(&self) -> &[u8] {
        IntoBytes::as_bytes(self)
    }

    pub fn as_bytes_mut(&mut self) -> &mut [u8] {
        self.as_mut_bytes()
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub fn texel_bytes(&self) -> u64 {
        u64::from(self.channels) * u64::from(self.channel_bytes)
    }

    /// Of the first level.
    pub fn bytes(&self) -> u64 {
        [self.size[1], self.size[2], self.layers]
            .into_iter()
            .fold(self.pitch, |all, count| all.saturating_mul(count.into()))
    }

    /// The levels from this one on. PTX ISA, "Mipmaps".
    pub fn from_level(mut self, level: u32) -> Self {
        for _ in 0..level.min(u32::BITS) {
            self.start = self.start.wrapping_add(self.bytes());
            self.size = self.size.map(|length| (length / 2).max(1));
            self.pitch = self.texel_bytes().wrapping_mul(self.size[0].into());
        }
        Self { levels: self.levels.saturating_sub(level), ..self }
    }

    pub fn row_address(&self, y: u32, z: u32, layer: u32) -> u64 {
        let plane = u64::from(layer) * u64::from(self.size[2]) + u64::from(z);
        let row = plane.wrapping_mul(self.size[1].into()).wrapping_add(y.into());
        self.start.wrapping_add(row.wrapping_mul(self.pitch))
    }
}
