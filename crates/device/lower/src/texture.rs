//! PTX ISA, "Texture Instructions" and "Surface Instructions", on objects.
//!
//! Left out is what only graphics and OpenCL can set up: references, separate samplers, depth comparison, multiple
//! samples and formatted stores.

use ptxkit_ir::texture::{Geometry, Level, Outside, SurfacePlace, TextureLookup, TextureQuery};
use ptxkit_ir::{
    AtomicOp, Format, IntOp, Op, Proxy, Rounding, Semantics, SmallFloat, Space, SystemCall, Terminator, Value, Width,
};
use ptxkit_ptx::ast::{Address, Operand};
use ptxkit_target::IsaVersion;
use smallvec::SmallVec;

use crate::Result;
use crate::builder::Term;
use crate::function::Lowerer;
use crate::instruction::{Instruction, ScalarType};
use crate::memory::{Form, is_cache_hint, take_elements};
use crate::semantics::ATOMIC;

/// With whether a layer comes before the coordinates.
#[rustfmt::skip]
const GEOMETRIES: &[(&str, (Geometry, bool))] = &[
    ("1d", (Geometry::Flat(1), false)), ("2d", (Geometry::Flat(2), false)), ("3d", (Geometry::Flat(3), false)),
    ("a1d", (Geometry::Flat(1), true)), ("a2d", (Geometry::Flat(2), true)),
    ("cube", (Geometry::Cube, false)), ("acube", (Geometry::Cube, true)),
];

const ZERO: Term = Term { value: Value::ZERO, width: Width::B32 };

impl<'a> Lowerer<'a, '_> {
    /// `tex` and `tld4`.
    pub fn tex(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let shape @ (geometry, _) = inst.require_one(GEOMETRIES)?;
        let level = inst.choose(&[("base", Level::Base), ("level", Level::Explicit), ("grad", Level::ByGradients)]);
        let level = level.unwrap_or(Level::Base);
        let channels = [("r", 0), ("g", 1), ("b", 2), ("a", 3)];
        let gathered = (inst.mnemonic == "tld4").then(|| inst.require_one(&channels)).transpose()?;
        let count = inst.require_one(&[("v4", 4), ("v2", 2)])?;
        let gives_halves = inst.take(if count == 2 { "f16x2" } else { "f16" });
        if !gives_halves && (count == 2 || inst.ty()?.width != Width::B32) {
            return Err(inst.unsupported());
        }
        let coordinate = Some(inst.ty()?).filter(|ty| ty.width == Width::B32).ok_or_else(|| inst.unsupported())?;

        let [d, place, rest @ ..] = inst.all_operands() else { return Err(inst.wrong_operand_count()) };
        let mut arguments = self.read_place(place, shape, coordinate)?;
        let (levels, rest) = rest.split_at_checked(level.operands()).ok_or_else(|| inst.wrong_operand_count())?;
        let offsets = match rest {
            [] => [ZERO; 3],
            [offsets @ Operand::Vector(_)] => {
                self.require_since(IsaVersion::new(4, 3), 0, "an offset in a texture lookup")?;
                self.read_axes(offsets, 0, geometry, ScalarType::signed(Width::B32))?
            }
            _ => return Err(self.unsupported("depth comparison in a texture lookup")),
        };
        arguments.extend(offsets);
        for operand in levels {
            let ty = if level == Level::Explicit { coordinate } else { ScalarType::float(Format::F32) };
            let geometry = if level == Level::Explicit { Geometry::Flat(1) } else { geometry };
            let length = if let Geometry::Flat(axes @ ..3) = geometry { axes.into() } else { 4 };
            if self.vector_length(operand)?.is_some_and(|given| given > length) {
                return Err(self.invalid("the vector is too long for this geometry"));
            }
            arguments.extend(self.read_axes(operand, 0, geometry, ty)?);
        }

        let lookup =
            TextureLookup { geometry, has_integer_coordinates: coordinate.format().is_none(), level, gathered };
        let mut texel = self.b.system_call(SystemCall::Texture(lookup), &arguments, &[Width::B32; 4]);
        if gives_halves {
            texel.iter_mut().for_each(|channel| *channel = self.b.narrow(SmallFloat::F16, Rounding::Nearest, *channel));
            texel = texel.chunks(4 / count).map(|channels| self.b.pack(channels)).collect();
        }
        // Every texel is resident.
        let d = match d {
            Operand::Pair(pair) => {
                self.require_since(IsaVersion::new(7, 1), 60, "a texture lookup's predicate")?;
                self.write(&pair.1, Term::constant(1, Width::Pred)).map(|()| &pair.0)?
            }
            d => d,
        };
        self.write_vector(d, &texel, ScalarType::bits(texel[0].width))
    }

    /// `suld`, `sust` and `sured`.
    pub fn surface_access(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let is_scaled = inst.require_one(&[("b", false), ("p", true)])?;
        let outside =
            inst.require_one(&[("trap", Outside::Trap), ("clamp", Outside::Clamp), ("zero", Outside::Skip)])?;
        inst.discard(|modifier| is_cache_hint(modifier) || matches!(modifier, "cg" | "cv"));
        let (shape, (count, ty)) = (inst.require_one(&GEOMETRIES[..5])?, take_elements(inst)?);
        let [first, second] = inst.operands()?;
        let (place, data) = if inst.mnemonic == "suld" { (second, first) } else { (first, second) };
        let mut arguments = self.read_place(place, shape, ScalarType::signed(Width::B32))?;
        let place = SurfacePlace { bytes: ty.width.bytes() as u8 * count, is_scaled, outside };
        let address = self.b.system_call(SystemCall::Surface(place), &arguments, &[Width::B64])[0];
        let semantics = if inst.mnemonic == "sured" { ATOMIC } else { Semantics::WEAK };
        let access =
            self.access_at(address, 0, Form { space: Space::Global, semantics, proxy: Proxy::Surface, count, ty });

        arguments.clear();
        if inst.mnemonic == "suld" {
            self.write_vector(data, &vec![Term::constant(0, ty.width); count.into()], ty)?;
        } else {
            arguments.extend(self.read_vector(data, count.into(), ty)?);
        }
        let (end, is_skipped) = (self.b.new_block(), self.b.equal(address, 0));
        self.b.branch(is_skipped, end);
        match inst.mnemonic {
            "sured" => {
                let signed = ty.is_signed();
                let ops = [("add", IntOp::Add), ("and", IntOp::And), ("or", IntOp::Or)];
                // With `.p` the surface's format would have to say whether these are signed.
                let ordered = [("min", IntOp::Min { signed }), ("max", IntOp::Max { signed })];
                let op = inst.choose(&ops).or_else(|| inst.choose(&ordered).filter(|_| !is_scaled));
                let op = AtomicOp::Int(op.ok_or_else(|| inst.unsupported())?);
                self.b.push(Op::Atomic { op, access, dst: None, args: [arguments[0].value, Value::ZERO] });
            }
            _ if is_scaled => return Err(inst.unsupported()),
            "sust" => self.b.store(access, &arguments),
            _ => {
                let loaded = self.b.load(access);
                self.write_vector(data, &loaded, ty)?;
            }
        }
        self.b.end_block(Terminator::Jump(end), end);
        Ok(())
    }

    /// `txq` and `suq`.
    pub fn texture_query(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        use TextureQuery::*;
        inst.require("b32")?;
        let ([d, object], level) = inst.operands_and_optional()?;
        if inst.take("level") != level.is_some() {
            return Err(inst.wrong_operand_count());
        }
        let object = match self.address(object)? {
            Address { base: Some(name), offset: 0 } => self.read_object(name)?,
            _ => return Err(self.invalid("expected an object")),
        };
        if inst.take("num_samples") || inst.take("memory_layout") {
            return self.write(d, ZERO);
        }
        #[rustfmt::skip]
        let query = inst.require_one(&[
            ("width", Size(0)), ("height", Size(1)), ("depth", Size(2)),
            ("channel_data_type", ChannelType), ("channel_order", Channels), ("normalized_coords", NormalizedCoordinates),
            ("array_size", Layers), ("num_mipmap_levels", Levels), ("filter_mode", Filter),
            ("addr_mode_0", AddressMode(0)), ("addr_mode_1", AddressMode(1)), ("addr_mode_2", AddressMode(2)),
        ])?;
        let arguments = [object, level.map_or(Ok(ZERO), |level| self.read_bits(level, Width::B32))?];
        let answer = self.b.system_call(SystemCall::TextureQuery(query), &arguments, &[Width::B32])[0];
        self.write(d, answer)
    }

    pub fn istypep(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let kind = inst.require_one(&[("texref", Some(false)), ("surfref", Some(true)), ("samplerref", None)])?;
        let [d, a] = inst.operands()?;
        let object = self.read_bits(a, Width::B64)?;
        let answer = kind.map_or(Term::constant(0, Width::Pred), |as_surface| {
            let query = SystemCall::TextureQuery(TextureQuery::IsMarked { as_surface });
            self.b.system_call(query, &[object], &[Width::Pred])[0]
        });
        self.write(d, answer)
    }

    fn read_object(&mut self, name: &'a str) -> Result<Term> {
        match self.register(name)? {
            Some(_) => self.read_name(name, Width::B64),
            None => Err(self.unsupported(format_args!("texture and surface references (`{name}`); use an object"))),
        }
    }

    /// The object, the layer and three coordinates.
    fn read_place(
        &mut self,
        operand: &'a Operand,
        (geometry, is_layered): (Geometry, bool),
        ty: ScalarType,
    ) -> Result<SmallVec<[Term; 4]>> {
        let (object, coordinates) = match operand {
            Operand::Coordinates(parts) if parts.len() == 2 => (self.name(&parts[0])?, &parts[1]),
            Operand::Coordinates(_) => return Err(self.unsupported("a separate sampler")),
            _ => return Err(self.invalid("expected an object and coordinates in brackets")),
        };
        let layer = if is_layered {
            self.read_axes(coordinates, 0, Geometry::Flat(1), ScalarType::bits(Width::B32))?[0]
        } else {
            ZERO
        };
        let mut place = smallvec::smallvec![self.read_object(object)?, layer];
        SmallVec::extend(&mut place, self.read_axes(coordinates, is_layered.into(), geometry, ty)?);
        Ok(place)
    }

    /// One element of a vector for each axis, from `first` on. Any further ones are padding.
    fn read_axes(
        &mut self,
        vector: &'a Operand,
        first: usize,
        geometry: Geometry,
        ty: ScalarType,
    ) -> Result<[Term; 3]> {
        let axes = if let Geometry::Flat(axes) = geometry { axes.into() } else { 3 };
        let length = self.vector_length(vector)?.unwrap_or(1);
        if ![1, 2, 4].contains(&length) {
            return Err(self.invalid("a vector has 1, 2 or 4 elements"));
        }
        let elements = self.read_vector(vector, length, ty)?;
        let wanted = elements.get(first..first + axes).ok_or_else(|| self.invalid("there are too few coordinates"))?;
        Ok(std::array::from_fn(|axis| wanted.get(axis).copied().unwrap_or(ZERO)))
    }
}
