//! What is asked of a texture or surface object, which is always the first argument.

/// Samples a texture. The arguments are the object, the layer, three coordinates, three offsets, and three for each of
/// [`Level::operands`]. Axes that the instruction lacks are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureLookup {
    pub geometry: Geometry,
    pub has_integer_coordinates: bool,
    pub level: Level,
    /// For `tld4`, the channel to take from each of four texels.
    pub gathered: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// With this many axes.
    Flat(u8),
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Base,
    Explicit,
    ByGradients,
}

impl Level {
    /// How many operands of the instruction choose the level.
    pub fn operands(self) -> usize {
        match self {
            Self::Base => 0,
            Self::Explicit => 1,
            Self::ByGradients => 2,
        }
    }
}

/// Finds a place in a surface. It takes the layer and three coordinates, and gives the address of the bytes,
/// or zero if they are to be skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfacePlace {
    pub bytes: u8,
    /// Whether the first coordinate counts in units of `bytes`, and not in bytes.
    pub is_scaled: bool,
    pub outside: Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outside {
    Trap,
    Clamp,
    Skip,
}

/// A question about a texture or surface object. It takes a mipmap level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureQuery {
    Size(u8),
    ChannelType,
    Channels,
    NormalizedCoordinates,
    Layers,
    Levels,
    Filter,
    AddressMode(u8),
    /// Any number may be asked this.
    IsMarked {
        as_surface: bool,
    },
}
