//! How each field of an op is spelt. One listing serves the printer and the parser.

use std::iter::Peekable;
use std::str::Split;

use crate::matrix::{Element, Fragment, Layout, MatrixArithmetic, MatrixProduct};
use crate::texture::{Geometry, Level, Outside, SurfacePlace, TextureLookup, TextureQuery};
use crate::{
    AtomicOp, BitOp, Collective, CollectiveUse, FloatCondition, FloatOp, Format, IntCondition, IntOp, Intent,
    Operation, Order, Proxy, Rounding, Scope, Semantics, SmallFloat, Space, Special, SystemCall, VariableId, Width,
};

/// The parts of a mnemonic that have yet to be read.
pub type Words<'a> = Peekable<Split<'a, char>>;

/// Something that is spelt as parts of a mnemonic. `field` is the name under which its owner holds it.
pub trait Spelt: Sized {
    fn print(&self, field: &str, words: &mut Vec<String>);
    fn parse(field: &str, words: &mut Words<'_>) -> Option<Self>;

    /// Takes nothing unless the words start with one of these.
    fn parse_if_there(words: &mut Words<'_>) -> Option<Self> {
        let mut rest = words.clone();
        let parsed = Self::parse("", &mut rest)?;
        *words = rest;
        Some(parsed)
    }
}

impl Spelt for bool {
    fn print(&self, field: &str, words: &mut Vec<String>) {
        words.extend(self.then(|| field.to_owned()));
    }

    fn parse(field: &str, words: &mut Words<'_>) -> Option<Self> {
        Some(words.next_if_eq(&field).is_some())
    }
}

impl<T: Spelt> Spelt for Option<T> {
    fn print(&self, field: &str, words: &mut Vec<String>) {
        self.is_some().print(field, words);
        self.iter().for_each(|value| value.print(field, words));
    }

    fn parse(field: &str, words: &mut Words<'_>) -> Option<Self> {
        if bool::parse(field, words)? { T::parse(field, words).map(Some) } else { Some(None) }
    }
}

impl Spelt for VariableId {
    fn print(&self, field: &str, words: &mut Vec<String>) {
        self.0.print(field, words);
    }

    fn parse(field: &str, words: &mut Words<'_>) -> Option<Self> {
        u32::parse(field, words).map(Self)
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Spelt for $number {
            fn print(&self, _: &str, words: &mut Vec<String>) {
                words.push(self.to_string());
            }

            fn parse(_: &str, words: &mut Words<'_>) -> Option<Self> {
                words.next()?.parse().ok()
            }
        }
    )*};
}

/// A structure is its fields, in the order of the listing.
macro_rules! structures {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Spelt for $name {
            fn print(&self, _: &str, words: &mut Vec<String>) {
                $(self.$field.print(stringify!($field), words);)*
            }

            fn parse(_: &str, words: &mut Words<'_>) -> Option<Self> {
                Some(Self { $($field: Spelt::parse(stringify!($field), words)?),* })
            }
        }
    )*};
}

/// A variant is its word and then its fields. One that is missing from the listing does not compile.
macro_rules! enums {
    ($($name:ident { $($word:literal $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)? })*) => {$(
        impl Spelt for $name {
            fn print(&self, _: &str, words: &mut Vec<String>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({$($field),*})? => {
                        words.push($word.to_owned());
                        $($($item.print(stringify!($item), words);)*)?
                        $($($field.print(stringify!($field), words);)*)?
                    })*
                }
            }

            fn parse(_: &str, words: &mut Words<'_>) -> Option<Self> {
                Some(match words.next()? {
                    $($word => Self::$variant
                        $(($(Spelt::parse(stringify!($item), words)?),*))?
                        $({$($field: Spelt::parse(stringify!($field), words)?),*})?,)*
                    _ => return None,
                })
            }
        }
    )*};
}

numbers!(u8 u32);

structures! {
    Semantics { order, scope }
    FloatCondition { less, equal, greater, unordered }
    MatrixProduct { a, b, c, d, arithmetic, sparsity_selector }
    Fragment { element, lines, length, layout }
    TextureLookup { geometry, has_integer_coordinates, level, gathered }
    SurfacePlace { bytes, is_scaled, outside }
}

enums! {
    Width { "pred" Pred, "b8" B8, "b16" B16, "b32" B32, "b64" B64 }
    Format { "f32" F32, "f64" F64 }
    SmallFloat { "f16" F16, "bf16" Bf16, "e4m3" E4m3, "e5m2" E5m2 }
    Rounding { "nearest" Nearest, "zero" Zero, "down" Down, "up" Up }
    Operation {
        "move" Move(width), "select" Select(width), "resize" Resize { from, to, signed }, "int" Int(op, width),
        "bits" Bits(op, width), "int_compare" IntCompare(condition, width), "find_nth_set" FindNthSet,
        "float" Float(op, format, rounding), "float_compare" FloatCompare(condition, format),
        "int_to_float" IntToFloat { from, signed, to, rounding }, "float_to_int" FloatToInt { from, to, signed },
        "float_to_float" FloatToFloat { from, to, rounding }, "widen" Widen(from), "narrow" Narrow(to, rounding),
    }
    IntOp {
        "add" Add, "sub" Sub, "mul" Mul, "and" And, "or" Or, "xor" Xor, "mul_high" MulHigh { signed },
        "div" Div { signed }, "rem" Rem { signed }, "min" Min { signed }, "max" Max { signed }, "shl" Shl,
        "shr" Shr { signed },
    }
    BitOp { "count_ones" CountOnes, "leading_zeros" LeadingZeros, "reverse" Reverse }
    IntCondition { "eq" Equal, "ne" NotEqual, "lt" Less { signed }, "le" LessOrEqual { signed } }
    FloatOp {
        "add" Add, "sub" Sub, "mul" Mul, "div" Div, "fma" Fma, "sqrt" Sqrt, "min" Min, "max" Max, "neg" Neg, "abs" Abs,
        "round" RoundToIntegral, "flush" Flush, "saturate" Saturate,
    }
    Special {
        "thread_index" ThreadIndex(axis), "block_size" BlockSize(axis), "block_index" BlockIndex(axis),
        "grid_size" GridSize(axis), "lane" Lane, "warp" Warp, "multiprocessor" Multiprocessor,
        "multiprocessors" Multiprocessors, "grid_id" GridId, "is_cooperative" IsCooperative,
        "dynamic_shared_address" DynamicSharedAddress, "dynamic_shared_size" DynamicSharedSize,
        "active_mask" ActiveMask, "nanoseconds" Nanoseconds, "address" Address(variable),
        "frame_address" FrameAddress, "frame_part" FramePart { offset, size }, "stack_top" StackTop,
    }
    Intent { "read" Read, "write" Write, "update" Update }
    Space { "generic" Generic, "global" Global, "shared" Shared, "local" Local, "param" Param }
    Order {
        "weak" Weak, "volatile" Volatile, "relaxed" Relaxed, "acquire" Acquire, "release" Release,
        "acq_rel" AcquireRelease, "seq_cst" SequentiallyConsistent,
    }
    Scope { "block" ThreadBlock, "cluster" Cluster, "device" Device, "system" System }
    Proxy { "generic_proxy" Generic, "constant_proxy" Constant, "surface_proxy" Surface, "alias_proxy" Alias }
    AtomicOp {
        "int" Int(op), "float_add" FloatAdd, "half_add" HalfAdd(format), "arrive" Arrive { drops },
        "increment" Increment, "decrement" Decrement, "exchange" Exchange, "compare_and_swap" CompareAndSwap,
    }
    Collective { "shuffle" Shuffle, "ballot" Ballot, "match" Match(width), "reduce" Reduce(op) }
    CollectiveUse { "exchange" Exchange, "pick" Pick, "orders_memory" OrdersMemory }
    SystemCall {
        "vprintf" Vprintf, "assert_fail" AssertFail, "malloc" Malloc, "free" Free, "is_constant" IsConstant,
        "multiply_matrices" MultiplyMatrices(product), "texture" Texture(lookup), "surface" Surface(place),
        "texture_query" TextureQuery(query), "launch" Launch, "last_error" LastError { clears },
    }
    MatrixArithmetic {
        "single" Single, "double" Double(rounding), "integer" Integer { saturates }, "count_bits" CountBits { differing },
    }
    Element {
        "small" Small(format), "tf32" Tf32, "f32" F32, "f64" F64, "int" Int { bits, signed }, "bit_word" BitWord,
    }
    Layout {
        "a" A, "b" B, "accumulator" Accumulator, "quad_lines" QuadLines, "quad_across" QuadAcross,
        "quad_halves" QuadHalves, "quad_singles" QuadSingles,
    }
    Geometry { "flat" Flat(axes), "cube" Cube }
    Level { "base" Base, "explicit" Explicit, "by_gradients" ByGradients }
    Outside { "trap" Trap, "clamp" Clamp, "skip" Skip }
    TextureQuery {
        "size" Size(axis), "channel_type" ChannelType, "channels" Channels,
        "normalized_coordinates" NormalizedCoordinates, "layers" Layers, "levels" Levels, "filter" Filter,
        "address_mode" AddressMode(axis), "is_marked" IsMarked { as_surface },
    }
}
