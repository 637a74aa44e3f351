//! What the table of opcodes asks of an opcode where slots cannot say it.

use ptxkit_target::IsaVersion;

use crate::signature::Kind;
use crate::table::Spelling;

/// The size of the vector, or of the one element, that an instruction moves.
fn vector_bits(spelling: &Spelling<'_>) -> u32 {
    let lengths = [("v2", 2), ("v4", 4), ("v8", 8)];
    let length = lengths.into_iter().find(|(name, _)| spelling.has(name)).map_or(1, |(_, length)| length);
    length * spelling.types().next().map_or(0, |ty| ty.bits)
}

pub fn fits_in_128_bits(spelling: &Spelling<'_>) -> bool {
    vector_bits(spelling) <= 128
}

/// PTX ISA, "ld" and "st": cache hints and vectors of 256 bits are for global memory.
pub fn is_possible_access(access: &Spelling<'_>) -> bool {
    let may_be_global = access.has("!const|local|shared|shared::cta|shared::cluster|param|param::entry|param::func");
    let size_is_possible = match vector_bits(access) {
        ..=128 => access.has("!L2::evict_normal|L2::evict_first|L2::evict_last"),
        256 => may_be_global && access.has("!b128"),
        _ => false,
    };
    let has_hint = access.modifiers().any(|modifier| modifier.starts_with("L1::") || modifier.starts_with("L2::"));
    size_is_possible && (may_be_global || !has_hint) && !access.has("volatile const|param|param::entry|param::func")
}

/// PTX ISA, "cvt": `.sat` is illegal where the result's type holds every value of the source's.
pub fn can_saturate_if_asked(conversion: &Spelling<'_>) -> bool {
    let mut types = conversion.types();
    let (Some(to), Some(from)) = (types.next(), types.next()) else { return true };
    if !conversion.has("sat") || to.kind != Kind::Integer || from.kind != Kind::Integer {
        return true;
    }
    const SIGNED: &str = "s8|s16|s32|s64";
    match (conversion.ends_with(SIGNED), conversion.has(SIGNED) && conversion.has("u8|u16|u32|u64")) {
        (_, false) => to.bits < from.bits,
        (false, true) => to.bits <= from.bits,
        (true, true) => true,
    }
}

/// PTX ISA, "shfl" and "vote": the forms without `.sync` are gone from version 6.4 on sm_70 and later.
pub fn is_synchronized_or_old(spelling: &Spelling<'_>) -> bool {
    spelling.has("sync") || spelling.version < IsaVersion::new(6, 4) || spelling.target.number() < 70
}

/// PTX ISA, "wmma.load": `.aligned` is implied before version 6.3, and required from then on.
pub fn is_aligned_or_old(spelling: &Spelling<'_>) -> bool {
    spelling.has("aligned") || spelling.version < IsaVersion::new(6, 3)
}

/// PTX ISA, "mma": only the oldest shape can give `.f32` sums from `.f16` ones, and none the reverse.
pub fn keeps_type_of_sum(product: &Spelling<'_>) -> bool {
    product.types().next() == product.types().last() || product.has("m8n8k4") && product.ends_with("f16")
}

pub fn copies_to_own_shared_memory(copy: &Spelling<'_>) -> bool {
    copy.has("!reduce") && copy.place_of("shared::cta").zip(copy.place_of("global")).is_some_and(|(to, from)| to < from)
}
