//! What is asked of a texture or surface object, which is always the first argument.

/// The arguments that follow are the layer, three coordinates, three offsets, and three for each of the two gradients.
/// Those that the instruction lacks are zero, and an explicit level stands for the first gradient's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureLookup {
    pub geometry: Geometry,
    pub has_integer_coordinates: bool,
    pub level: Level,
    /// For `tld4`, the channel to take from each of four texels.
    pub gathered: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// With this many axes.
    Flat(u8),
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Base,
    Explicit,
    ByGradients,
}

/// Takes the layer and three coordinates. It gives the address of the bytes, or zero if they are to be skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SurfacePlace {
    pub bytes: u8,
    /// Whether the first coordinate counts in units of `bytes`, and not in bytes.
    pub is_scaled: bool,
    pub outside: Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    Trap,
    Clamp,
    Skip,
}

/// Takes a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
