//! Texture and surface instructions, on objects that are made here as the driver makes them.

use ptxkit_memory::texture::{Texture, address_mode, flag, number};
use ptxkit_schedule::{FaultKind, LaunchError};

use crate::device::{ENGINES, Program, Shape, download, module};

/// Floats that count from 0 in the order of memory.
fn counting(size: [u32; 3], flags: u32, mode: u32) -> Texture {
    let (pitch, address_modes, level_range) = (4 * u64::from(size[0]), [mode; 3], [0.0, 9.0]);
    let (mark, number, border) = (Texture::TEXTURE, number::FLOAT, [-8.0; 4]);
    let texture =
        Texture { mark, pitch, size, number, flags, address_modes, border, level_range, ..Texture::default() };
    Texture { layers: 1, levels: 1, channels: 1, channel_bytes: 4, ..texture }
}

/// What each instruction leaves in `%result`. `%l0` is the object, and `TEXEL` a vector that starts with `%result`.
fn results(texture: Texture, instructions: &[&str]) -> Result<Vec<u32>, LaunchError> {
    let step = |(index, code): (usize, &&str)| {
        let code = code.replace("TEXEL", "{%result, %r1, %r2, %r3}");
        format!("{code}; st.global.u32 [%output+{}], %result;", 4 * index + 16)
    };
    let body: String = instructions.iter().enumerate().map(step).collect();
    let program = Program::load(&module("", &format!("ld.global.u64 %l0, [%output+8]; {body}")));
    let [interpreted, compiled] = ENGINES.map(|engine| {
        let texels = program.upload(&(0..200u8).flat_map(|n| f32::from(n).to_le_bytes()).collect::<Vec<_>>());
        let object = program.upload(Texture { start: texels.start(), ..texture }.as_bytes());
        let output = program.upload(&vec![0; 16 + 4 * instructions.len()]);
        output.write(8, &object.start().to_le_bytes());
        program.launch(engine, Shape::linear(1, 1), &[&output], &[])?;
        Ok(download(&output)[16..].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>())
    });
    assert_eq!(interpreted.as_ref().ok(), compiled.as_ref().ok());
    interpreted
}

#[track_caller]
fn check(texture: Texture, rows: &[(&str, f32)]) {
    let (instructions, expected): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    assert_eq!(results(texture, &instructions).unwrap().into_iter().map(f32::from_bits).collect::<Vec<_>>(), expected);
}

#[test]
fn coordinates_beyond_the_edge_follow_the_address_mode() {
    use address_mode::*;
    for (mode, before, after) in [(CLAMP, 0.0, 3.0), (WRAP, 2.0, 1.0), (MIRROR, 1.0, 2.0), (BORDER, -8.0, -8.0)] {
        check(
            counting([4, 1, 1], flag::NORMALIZED_COORDINATES, mode),
            &[
                ("tex.1d.v4.f32.f32 TEXEL, [%l0, {-0.3}]", before),
                ("tex.1d.v4.f32.f32 TEXEL|%p0, [%l0, {0.5}]", 2.0),
                ("tex.1d.v4.f32.f32 TEXEL, [%l0, {0.8}], {2}", after),
            ],
        );
    }
}

#[test]
fn a_linear_filter_weighs_the_neighbours_in_eight_bits() {
    check(
        counting([4, 3, 2], flag::LINEAR_FILTER, address_mode::CLAMP),
        &[
            ("tex.3d.v4.f32.f32 TEXEL, [%l0, {1.75, 2.0, 1.25, 0.0}]", 1.25 + 4.0 * 1.5 + 12.0 * 0.75),
            ("tex.3d.v4.f32.f32 TEXEL, [%l0, {0.6, 0.0, 0.0, 0.0}]", 26.0 / 256.0),
            ("tex.3d.v4.f32.s32 TEXEL, [%l0, {3, 1, 1, 0}]", 19.0),
            ("tld4.r.2d.v4.f32.f32 TEXEL, [%l0, {2.0, 1.0}]", 5.0),
            ("tld4.r.2d.v4.f32.f32 {%r0, %r1, %result, %r3}, [%l0, {2.0, 1.0}]", 2.0),
        ],
    );
}

#[test]
fn levels_follow_each_other_and_are_chosen_by_number_or_slope() {
    let flags = flag::NORMALIZED_COORDINATES | flag::MIPMAPPED | flag::LINEAR_BETWEEN_LEVELS;
    check(
        Texture { levels: 3, ..counting([4, 4, 1], flags, address_mode::CLAMP) },
        &[
            ("tex.level.2d.v4.f32.f32 TEXEL, [%l0, {0.9, 0.9}], 1.0", 19.0),
            ("tex.level.2d.v4.f32.f32 TEXEL, [%l0, {0.0, 0.0}], 0.25", 4.0),
            ("tex.level.2d.v4.f32.f32 TEXEL, [%l0, {0.0, 0.0}], 7.0", 20.0),
            ("tex.grad.2d.v4.f32.f32 TEXEL, [%l0, {0.0, 0.0}], {0.1, 0.0}, {0.0, 0.5}", 16.0),
            ("txq.level.width.b32 %r0, [%l0], 1; cvt.rn.f32.u32 %result, %r0", 2.0),
            ("txq.num_mipmap_levels.b32 %r0, [%l0]; cvt.rn.f32.u32 %result, %r0", 3.0),
        ],
    );
}

#[test]
fn a_direction_picks_a_face_of_a_cube() {
    check(
        Texture { layers: 12, ..counting([2, 2, 1], flag::CUBE | flag::LAYERED, address_mode::CLAMP) },
        &[
            ("tex.cube.v4.f32.f32 TEXEL, [%l0, {1.0, 0.5, -0.5, 0.0}]", 1.0),
            ("tex.cube.v4.f32.f32 TEXEL, [%l0, {0.5, -1.0, 0.5, 0.0}]", 13.0),
            ("tex.acube.v4.f32.f32 TEXEL, [%l0, {1, 0.5, -0.5, -1.0}]", 46.0),
            ("tex.a2d.v4.f32.f32 TEXEL, [%l0, {99, 0.0, 1.0, 0.0}]", 46.0),
        ],
    );
}

#[test]
fn channels_are_extended_or_made_fractions() {
    // The second float is 00 00 80 3f.
    let bytes = |number, flags| Texture { channels: 4, channel_bytes: 1, number, ..counting([4, 1, 1], flags, 1) };
    let third = "tex.1d.v4.s32.s32 {%r0, %r1, %result, %r3}, [%l0, {1}]";
    for (number, flags, expected) in [
        (number::UNSIGNED, 0, 128),
        (number::SIGNED, 0, -128i32 as u32),
        (number::UNSIGNED, flag::NORMALIZED_VALUES, (128f32 / 255.0).to_bits()),
        (number::SIGNED, flag::NORMALIZED_VALUES, (-1f32).to_bits()),
    ] {
        assert_eq!(results(bytes(number, flags), &[third]).unwrap(), [expected]);
    }
}

#[test]
fn a_surface_is_addressed_in_bytes_and_guards_its_edges() {
    let surface = Texture { mark: Texture::SURFACE, ..counting([4, 3, 1], 0, 0) };
    check(
        surface,
        &[
            ("suld.b.2d.b32.trap {%result}, [%l0, {8, 1}]", 6.0),
            ("suld.b.2d.v2.b32.clamp {%r0, %result}, [%l0, {64, -1}]", 3.0),
            ("suld.b.2d.b32.zero {%result}, [%l0, {4, 3}]", 0.0),
            ("sust.b.2d.b32.zero [%l0, {16, 0}], {0}; suld.b.2d.b32.trap {%result}, [%l0, {0, 1}]", 4.0),
            ("sust.b.2d.b32.trap [%l0, {4, 2}], {0x3f800000}; suld.b.2d.b32.trap {%result}, [%l0, {4, 2}]", 1.0),
            ("sured.p.add.2d.b32.trap [%l0, {1, 2}], 0x800000; suld.b.2d.b32.trap {%result}, [%l0, {4, 2}]", 2.0),
            (
                "istypep.surfref %p0, %l0; istypep.texref %p1, %l0; xor.pred %p0, %p0, %p1; selp.f32 %result, 1.0, 0.0, %p0",
                1.0,
            ),
        ],
    );
    for wrong in ["suld.b.2d.b32.trap {%result}, [%l0, {16, 0}]", "tex.1d.v4.f32.s32 TEXEL, [%l0, {0}]"] {
        let result = results(surface, &[wrong]);
        assert!(matches!(result, Err(LaunchError::Fault { kind: FaultKind::IllegalAddress, .. })), "{result:?}");
    }
}
