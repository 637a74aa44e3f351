//! Look-ups by a whole warp. The engines' tests have the rules of sampling.

use fastrand::Rng;
use ptxkit_ir::texture::{Geometry, Level, TextureLookup};
use ptxkit_ir::{Call, Callee, Instruction, Op, Reg, SystemCall, Value};
use ptxkit_memory::texture::{Texture, address_mode, flag, number};
use ptxkit_memory::{Kind, Owner};
use ptxkit_warp::{Cause, LaneMask, Lanes, ThreadBlock};

use crate::{instruction, with_block};

const FETCH: TextureLookup =
    TextureLookup { geometry: Geometry::Flat(1), has_integer_coordinates: true, level: Level::Base, gathered: None };

fn upload(block: &ThreadBlock<'_>, bytes: &[u8]) -> u64 {
    let range = block.grid.memory.allocate(bytes.len() as u64, Kind::Device, Owner::default()).unwrap();
    range.write(0, bytes);
    range.start()
}

fn floats(start: u64, width: u32) -> Texture {
    let (mark, size, pitch, number) = (Texture::TEXTURE, [width, 1, 1], 4 * u64::from(width), number::FLOAT);
    let texture = Texture { mark, start, size, pitch, number, layers: 1, levels: 1, ..Texture::default() };
    Texture {
        channels: 1,
        channel_bytes: 4,
        address_modes: [address_mode::CLAMP; 3],
        level_range: [0.0, 9.0],
        ..texture
    }
}

/// The results take the places of the first four arguments.
fn look_up(
    block: &mut ThreadBlock<'_>,
    lookup: TextureLookup,
    lanes: u32,
    arguments: &[Lanes],
) -> Result<Vec<Lanes>, Cause> {
    let mut registers = arguments.to_vec();
    registers.resize(8 + 3 * lookup.level.operands(), Lanes::default());
    let call = Call {
        callee: Callee::System(SystemCall::Texture(lookup)),
        arguments: (0..registers.len() as u32).map(|index| Value::Reg(Reg(index))).collect(),
        results: (0..4).map(Reg).collect(),
    };
    let instruction = Instruction { op: Op::Call(Box::new(call)), ..instruction("trap") };
    block.execute(&instruction, 0, LaneMask(lanes), &mut registers).map_err(|fault| fault.cause)?;
    Ok(registers)
}

fn any_texture(start: u64, random: &mut Rng) -> Texture {
    let [channels, channel_bytes] = [(); 2].map(|()| 1 << random.u32(..3));
    let number = random.u32(..if channel_bytes == 1 { number::FLOAT } else { number::FLOAT + 1 });
    // As the driver does, it filters only what it reads as floats.
    let flags = match (number, channel_bytes < 4 && random.bool()) {
        (number::FLOAT, _) => random.u32(..) & !flag::NORMALIZED_VALUES,
        (_, true) => random.u32(..) | flag::NORMALIZED_VALUES,
        (_, false) => random.u32(..) & flag::NORMALIZED_COORDINATES,
    };
    let size = [(); 3].map(|()| random.u32(1..6));
    Texture {
        size,
        pitch: (size[0] * channels * channel_bytes).into(),
        layers: 12,
        levels: random.u32(1..4),
        channels,
        channel_bytes,
        number,
        flags,
        address_modes: [(); 3].map(|()| random.u32(..4)),
        border: [0.25, 0.5, 0.75, 1.0],
        ..floats(start, 1)
    }
}

#[test]
fn a_lane_gets_the_same_texel_among_others_as_alone_and_idle_lanes_get_none() {
    with_block(|block| {
        let random = &mut Rng::with_seed(1);
        let start = upload(block, &Vec::from_iter((0..1 << 16).map(|_| random.u8(..))));
        for _ in 0..400 {
            let lookup = TextureLookup {
                geometry: [Geometry::Flat(random.u8(1..4)), Geometry::Cube][random.usize(..4) / 3],
                has_integer_coordinates: random.u8(..5) == 0,
                level: [Level::Base, Level::Explicit, Level::ByGradients][random.usize(..3)],
                gathered: Some(random.u8(..20)).filter(|&channel| channel < 4),
            };
            let objects = [(); 2].map(|()| upload(block, any_texture(start, random).as_bytes()));
            let active = LaneMask(random.u32(..) | random.u32(..));
            let arguments = Vec::from_iter((0..8 + 3 * lookup.level.operands()).map(|index| {
                Lanes(std::array::from_fn(|lane| match index {
                    0 if active.has(lane) => objects[random.usize(..2)],
                    _ if !active.has(lane) || random.u8(..40) == 0 => random.u32(..).into(),
                    1 | 5..8 => random.u64(..3),
                    _ if lookup.has_integer_coordinates => random.u64(..6),
                    _ => (random.f32() * 4.0 - 1.0).to_bits().into(),
                }))
            }));
            let together = look_up(block, lookup, active.0, &arguments).unwrap();
            for lane in 0..32 {
                let alone = active.has(lane).then(|| look_up(block, lookup, 1 << lane, &arguments).unwrap());
                let expected = alone.as_ref().unwrap_or(&arguments);
                assert!((0..4).all(|channel| together[channel][lane] == expected[channel][lane]), "{lookup:?}");
            }
        }
    });
}

#[test]
fn a_texel_may_be_in_the_next_mapping_but_not_beyond_it() {
    with_block(|block| {
        let (memory, start) = (block.grid.memory, 0x2000_0000_0000);
        for index in 0..2u8 {
            let physical = memory.create_physical(4096, None).unwrap();
            let range = memory.map(start + 4096 * u64::from(index), 4096, physical, Owner::default()).unwrap();
            range.entitle(1, 1);
            range.write(4092, &f32::from(index + 1).to_le_bytes());
        }
        let object = Lanes::splat(upload(block, floats(start, 4000).as_bytes()));
        let arguments = [object, Lanes::default(), Lanes::from_fn(|lane| [1023, 2047, 2048][lane.min(2)])];
        assert_eq!(look_up(block, FETCH, 0b11, &arguments).unwrap()[0][..2], [1f32, 2.0].map(|it| it.to_bits().into()));
        let fault = look_up(block, FETCH, 0b111, &arguments);
        assert!(matches!(fault, Err(Cause::IllegalAddress(access)) if access.address == start + 8192));
    });
}

#[test]
fn every_face_of_a_cube_takes_the_level_that_is_asked_for() {
    with_block(|block| {
        let start = upload(block, &Vec::from_iter((0..30u8).flat_map(|index| f32::from(index).to_le_bytes())));
        let flags = flag::CUBE | flag::MIPMAPPED | flag::NORMALIZED_COORDINATES;
        let texture = Texture { size: [2, 2, 1], layers: 6, levels: 2, flags, ..floats(start, 2) };
        let lookup =
            TextureLookup { geometry: Geometry::Cube, has_integer_coordinates: false, level: Level::Explicit, ..FETCH };
        let mut arguments = [Lanes::default(); 9];
        (arguments[0], arguments[8]) =
            (Lanes::splat(upload(block, texture.as_bytes())), Lanes::splat(1f32.to_bits().into()));
        (0..6).for_each(|face| arguments[2 + face / 2][face] = [1f32, -1.0][face % 2].to_bits().into());
        let texels = look_up(block, lookup, 0b11_1111, &arguments).unwrap()[0];
        assert_eq!(texels[..6], [24f32, 25.0, 26.0, 27.0, 28.0, 29.0].map(|it| it.to_bits().into()));
    });
}
