//! The addresses of an access's lanes, in the forms that checks and transfers want.

use ptxkit_ir::{Reg, Value, Width, sign_extend};
use ptxkit_opt::analysis::Area;

use super::{Emitter, context};
use crate::llvm::{Type, Val};
use crate::plan::{Part, Place, Spread};

/// The values of a [`Place`].
pub struct Addresses<'a> {
    pub place: &'a Place,
    /// The sum of the constant and the uniform terms, in 64 bits.
    pub base: Val,
    /// For each part, the first lane's value or the vector.
    pub parts: Vec<Val>,
}

/// Lane `n` has `base + scale * indices[n]`. The indices have 32 or 64 bits.
#[derive(Clone)]
pub struct Indexed {
    pub base: Val,
    pub indices: Val,
    pub signed: bool,
    pub scale: u64,
}

impl Emitter<'_, '_> {
    /// `moved` is added to the place's constant.
    pub fn addresses<'p>(&mut self, place: &'p Place, moved: i64) -> Addresses<'p> {
        self.addresses_without(place, moved, None)
    }

    /// Likewise, counting from the place's anchor.
    pub fn offsets<'p>(&mut self, place: &'p Place, moved: i64) -> Addresses<'p> {
        self.addresses_without(place, moved, place.anchor.map(|(_, reg)| reg))
    }

    fn addresses_without<'p>(&mut self, place: &'p Place, moved: i64, omitted: Option<Reg>) -> Addresses<'p> {
        let registers = &self.body.function.registers;
        let mut base = None;
        for term in place.uniform.iter().filter(|term| Some(term.reg) != omitted) {
            let value = self.held(Value::Reg(term.reg), registers[term.reg]);
            let scaled = self.scaled(&value, 64, term.signed, term.scale);
            base = Some(base.map_or(scaled.clone(), |so_far| self.text.binary("add", &so_far, &scaled)));
        }
        let constant = Type::I64.constant(place.constant.wrapping_add_signed(moved));
        let base = base.map_or(constant.clone(), |base| self.text.binary("add", &base, &constant));
        Addresses {
            place,
            base,
            parts: place.registers.iter().map(|&reg| self.held(Value::Reg(reg), registers[reg])).collect(),
        }
    }

    fn scaled(&mut self, value: &Val, bits: u32, signed: bool, scale: u64) -> Val {
        let extended = self.text.resize(value, bits, signed);
        self.text.binary_with("mul", &extended, scale)
    }

    /// The first lane's address, if no part is a vector.
    pub fn first_address(&mut self, addresses: &Addresses<'_>) -> Val {
        let sum =
            addresses.place.parts.iter().zip(&addresses.parts).fold(addresses.base.clone(), |so_far, (part, value)| {
                let scaled = self.scaled(value, 64, part.signed, part.scale);
                self.text.binary("add", &so_far, &scaled)
            });
        let wrapped = self.text.resize(&sum, addresses.place.width.bits(), false);
        self.text.resize(&wrapped, 64, false)
    }

    /// Whether no narrow part wraps between two lanes, so that they lie as the pattern says.
    pub fn keeps_pattern(&mut self, addresses: &Addresses<'_>) -> Val {
        let mut all = Type::BOOL.constant(1);
        for (part, value) in addresses.place.parts.iter().zip(&addresses.parts).filter(|(part, _)| part.may_wrap) {
            let offsets = part.offsets.iter().flatten().map(|&offset| sign_extend(offset, part.width));
            let (low, high) = (offsets.clone().min().unwrap_or(0), offsets.max().unwrap_or(0));
            let bias = if part.signed { part.width.sign_bit() } else { 0 };
            let lowest = self.text.binary_with("add", value, bias.wrapping_add_signed(low));
            let has_room = self.text.compare_with("ule", &lowest, part.width.mask() - high.abs_diff(low));
            all = if all.is_constant() { has_room } else { self.text.binary("and", &all, &has_room) };
        }
        all
    }

    fn part_vector(&mut self, part: &Part, value: &Val) -> Val {
        part.offsets.as_ref().map_or(value.clone(), |offsets| self.spread(value, offsets))
    }

    /// Each lane's exact address.
    pub fn indexed(&mut self, addresses: &Addresses<'_>) -> Indexed {
        let (place, base) = (addresses.place, addresses.base.clone());
        match (place.index(), &place.parts[..]) {
            (Some(part), _) => {
                let vector = self.part_vector(part, &addresses.parts[0]);
                let indices = self.text.resize(&vector, 32, part.signed);
                Indexed { base, indices, signed: part.signed || part.width < Width::B32, scale: part.scale }
            }
            _ if place.width == Width::B32 => Indexed { signed: false, ..self.narrow(addresses) },
            (_, []) => Indexed { base, indices: Type::I32.times(self.lanes).constant(0), signed: true, scale: 1 },
            _ => Indexed { base, indices: self.sum_of_parts(addresses, 64), signed: true, scale: 1 },
        }
    }

    /// As [`Self::indexed`], but with constant indices if the lanes are sure to keep a pattern. `unit` divides its distances.
    pub fn along_pattern(&mut self, addresses: &Addresses<'_>, unit: u32) -> Indexed {
        let offsets = match &addresses.place.spread {
            Spread::Pattern(offsets) if !addresses.place.may_wrap() => offsets,
            _ => return self.indexed(addresses),
        };
        // An idle first lane may lie below zero.
        let first = self.first_address(addresses);
        let first = self.text.resize(&first, addresses.place.width.bits(), false);
        let indices = Type::I32.list(offsets.iter().map(|offset| (offset / i64::from(unit)) as u64));
        Indexed { base: self.text.resize(&first, 64, true), indices, signed: true, scale: unit.into() }
    }

    /// As [`Self::indexed`], for addresses that are known to be small. They take only 32 bits.
    pub fn small_indexed(&mut self, addresses: &Addresses<'_>) -> Indexed {
        if addresses.place.index().is_some_and(|part| matches!(part.scale, 1 | 2 | 4 | 8)) {
            self.indexed(addresses)
        } else {
            self.narrow(addresses)
        }
    }

    /// The low 32 bits of each address.
    pub fn narrow(&mut self, addresses: &Addresses<'_>) -> Indexed {
        let base = self.text.resize(&addresses.base, 32, false);
        let (bases, parts) = (self.text.splat(&base, self.lanes), self.sum_of_parts(addresses, 32));
        Indexed {
            base: Type::I64.constant(0),
            indices: self.text.binary("add", &bases, &parts),
            signed: true,
            scale: 1,
        }
    }

    fn sum_of_parts(&mut self, addresses: &Addresses<'_>, bits: u32) -> Val {
        let mut sum = None;
        for (part, value) in addresses.place.parts.iter().zip(&addresses.parts) {
            let vector = self.part_vector(part, value);
            let scaled = self.scaled(&vector, bits, part.signed, part.scale);
            sum = Some(sum.map_or(scaled.clone(), |so_far| self.text.binary("add", &so_far, &scaled)));
        }
        sum.unwrap_or(Type::int(bits).times(self.lanes).constant(0))
    }

    /// One lane's address.
    pub fn address_of_lane(&mut self, indexed: &Indexed, lane: &Val) -> Val {
        let index = self.text.extract(&indexed.indices, lane);
        self.address_at(indexed, &index)
    }

    pub fn address_at(&mut self, indexed: &Indexed, index: &Val) -> Val {
        let offset = self.scaled(index, 64, indexed.signed, indexed.scale);
        self.text.binary("add", &indexed.base, &offset)
    }

    /// The host's pointer for an address of the first lane's thread. `delta` is for a range that was looked up.
    pub fn pointer(&mut self, area: Area, address: &Val, delta: &Val) -> Val {
        let context = self.gang.context.clone();
        let start = match area {
            Area::Shared => context!(self.text, &context, Type::POINTER, shared),
            Area::Param => context!(self.text, &context, Type::POINTER, parameters),
            Area::Local => {
                let (stacks, size) = (context!(self.text, &context, Type::POINTER, stacks), self.stack_bytes());
                let thread = self.text.resize(&self.gang.thread, 64, false);
                let offset = self.text.binary("mul", &thread, &size);
                self.text.offset(&stacks, &offset)
            }
            Area::Ranges => self.text.cast("inttoptr", delta, Type::POINTER),
        };
        self.text.offset(&start, address)
    }

    /// The host's address for each lane, once they have been checked. Only lanes with their own pointers have a vector of deltas.
    pub fn on_host(&mut self, addresses: &Addresses<'_>, delta: &Val) -> Indexed {
        let area = addresses.place.area;
        let mut indexed = match area {
            Area::Ranges => self.indexed(addresses),
            Area::Shared | Area::Param => self.small_indexed(addresses),
            Area::Local => self.narrow(addresses),
        };
        if delta.ty.lanes.is_some() {
            return Indexed { indices: self.text.binary("add", &indexed.indices, delta), ..indexed };
        }
        if area == Area::Local {
            // A stack whose size is set at run time may be too large for that.
            let (bits, size) = (if self.plan.program.info.has_dynamic_stack { 64 } else { 32 }, self.stack_bytes());
            let size = self.text.resize(&size, bits, false);
            let sizes = self.text.splat(&size, self.lanes);
            let stacks = self.text.binary("mul", &sizes, &size.ty.list(0..self.lanes.into()));
            let offsets = self.text.resize(&indexed.indices, bits, true);
            indexed.indices = self.text.binary("add", &stacks, &offsets);
        }
        let pointer = self.pointer(area, &indexed.base, delta);
        Indexed { base: self.text.cast("ptrtoint", &pointer, Type::I64), ..indexed }
    }
}
