//! How types, state spaces and linkages are spelled. No name here has its leading dot.

use crate::ast::{Linkage, StateSpace, Type};

macro_rules! spellings {
    ($enum:ident { $($variant:ident = $name:literal),* $(,)? }) => {
        impl $enum {
            /// Reads a name that has no dot.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name, without a dot.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

spellings! { Type {
    Pred = "pred",
    B8 = "b8", B16 = "b16", B32 = "b32", B64 = "b64", B128 = "b128",
    U8 = "u8", U16 = "u16", U32 = "u32", U64 = "u64",
    S8 = "s8", S16 = "s16", S32 = "s32", S64 = "s64",
    F16 = "f16", F16x2 = "f16x2", Bf16 = "bf16", Bf16x2 = "bf16x2", F32 = "f32", F64 = "f64",
    Texref = "texref", Samplerref = "samplerref", Surfref = "surfref",
}}

spellings! { StateSpace {
    Reg = "reg", Const = "const", Global = "global", Local = "local", Param = "param", Shared = "shared", Tex = "tex",
}}

spellings! { Linkage { Internal = "", Visible = "visible", Extern = "extern", Weak = "weak", Common = "common" }}

impl Type {
    /// Bytes in memory, where a predicate cannot be. An opaque type takes the room of its 64-bit handle.
    pub const fn size(self) -> Option<u32> {
        match self {
            Self::Pred => None,
            Self::B8 | Self::U8 | Self::S8 => Some(1),
            Self::B16 | Self::U16 | Self::S16 | Self::F16 | Self::Bf16 => Some(2),
            Self::B32 | Self::U32 | Self::S32 | Self::F16x2 | Self::Bf16x2 | Self::F32 => Some(4),
            Self::B64 | Self::U64 | Self::S64 | Self::F64 | Self::Texref | Self::Samplerref | Self::Surfref => Some(8),
            Self::B128 => Some(16),
        }
    }

    /// Whether this is a texture, sampler or surface reference.
    pub const fn is_opaque(self) -> bool {
        matches!(self, Self::Texref | Self::Samplerref | Self::Surfref)
    }
}
