//! Accesses whose lanes lie anywhere.

use ptxkit_ir::Width;

use super::Emitter;
use super::addresses::Indexed;
use crate::llvm::{Text, Type, Val};

/// How a function of the unit's own finds a lane's place on the host.
#[derive(Clone, Copy)]
pub struct Indexing {
    ty: Type,
    signed: bool,
    scale: u64,
}

impl Indexing {
    pub fn name(self) -> String {
        format!("{}{}x{}", if self.signed { 's' } else { 'u' }, self.ty.bits(), self.scale)
    }

    pub fn place(self, text: &mut Text, [base, indices]: [&Val; 2], lane: &Val) -> Val {
        let index = text.load_element(indices, self.ty, lane);
        let index = text.resize(&index, 64, self.signed);
        let (offset, base) = (text.binary_with("mul", &index, self.scale), text.cast("inttoptr", base, Type::POINTER));
        text.offset(&base, &offset)
    }
}

impl Emitter<'_, '_> {
    /// Gives a vector for each element, which is so many bytes after its lane's place.
    pub fn gather(&mut self, places: &Indexed, width: Width, elements: &[u32]) -> Vec<Val> {
        if elements == [0] && width >= Width::B32 && self.vectors.has_gathers() {
            return vec![self.host_gather(places, width)];
        }
        let mut places = places.clone();
        if !self.gang.is_full {
            // Idle lanes read what an active one does.
            let lane = self.text.lowest_bit(&self.gang.active);
            let stand_in = self.text.extract(&places.indices, &lane);
            let stand_ins = self.text.splat(&stand_in, self.lanes);
            places.indices = self.blend(&self.gang.active.clone(), &places.indices, &stand_ins);
        }
        let load = |this: &mut Self, operands: &[Val]| {
            let (indexing, [base, indices]) =
                this.pass_places(&Indexed { base: operands[0].clone(), indices: operands[1].clone(), ..places });
            this.load_lanes(width, elements, |this, lane| {
                indexing.place(this.text, [&base, &indices], &Type::I32.constant(lane.into()))
            })
        };
        let operands = [places.base.clone(), places.indices.clone()];
        if self.variables.is_inline
            && self.body.loops_around(self.block).next().is_some_and(|it| it.is_innermost)
            && self.may_grow()
        {
            return load(self, &operands);
        }
        let (key, types) =
            ((width, elements, places.signed, places.scale), vec![Type::of(width).times(self.lanes); elements.len()]);
        self.with_all_lanes(|this| this.outlined(key, &types, &operands, load))
    }

    /// Whether the function has room for one more transfer with code for each lane.
    fn may_grow(&mut self) -> bool {
        const MOST_LANES: u32 = 192;
        self.variables.lanes_written += self.lanes;
        self.variables.lanes_written <= MOST_LANES
    }

    fn host_gather(&mut self, places: &Indexed, width: Width) -> Val {
        let (mut base, mut indices) = (places.base.clone(), places.indices.clone());
        if indices.ty.bits() == 32 && !places.signed {
            // The host's indices are signed.
            (base, indices) = (
                self.text.binary_with("add", &base, places.scale << 31),
                self.text.binary_with("xor", &indices, 1 << 31),
            );
        }
        let base = self.text.cast("inttoptr", &base, Type::POINTER);
        let pointers = self.text.value(
            Type::POINTER.times(self.lanes),
            format_args!("getelementptr [{} x i8], {base}, {indices}", places.scale),
        );
        let (ty, align, active) =
            (Type::of(width).times(self.lanes), Type::I32.constant(width.bytes().into()), self.active_lanes());
        self.text.intrinsic("masked.gather", &[ty, pointers.ty], Some(ty), &[&pointers, &align, &active, &ty.zero()])
    }

    /// Loads each lane's elements at once, and transposes them in registers. `place_of` gives a lane's pointer.
    pub fn load_lanes(
        &mut self,
        width: Width,
        elements: &[u32],
        mut place_of: impl FnMut(&mut Self, u32) -> Val,
    ) -> Vec<Val> {
        let bytes = elements.iter().max().map_or(0, |last| last + width.bytes());
        // Narrow elements travel in words, or else in the widest integer that divides their bytes.
        let unit = Type::int(8 * (1 << bytes.trailing_zeros()).clamp(width.bytes(), width.bytes().max(4)));
        let (unit_bytes, pointers) =
            (unit.bits() / 8, Vec::from_iter((0..self.lanes).map(|lane| place_of(self, lane))));
        let (count, group) = (bytes / unit_bytes, (16 / unit_bytes).min(self.lanes));
        let mut columns = Vec::new();
        for first in (0..count).step_by(group as usize) {
            let moved = Vec::from_iter(
                pointers.iter().map(|pointer| self.text.offset_by(pointer, (first * unit_bytes).into())),
            );
            columns.extend(self.load_columns(unit, group.min(count - first), &moved));
        }
        let element = |&offset: &u32| {
            let lowered = self.text.binary_with(
                "lshr",
                &columns[(offset / unit_bytes) as usize],
                (offset % unit_bytes * 8).into(),
            );
            self.text.resize(&lowered, width.bits(), false)
        };
        elements.iter().map(element).collect()
    }

    /// Gives a vector for each of the first `count` units at the lanes' pointers. They take 16 bytes at most.
    fn load_columns(&mut self, unit: Type, count: u32, pointers: &[Val]) -> Vec<Val> {
        if count == 1 {
            let scalars = Vec::from_iter(pointers.iter().map(|pointer| self.text.load(unit, pointer)));
            return vec![self.text.gather_scalars(&scalars)];
        }
        let (side, length) = (count.next_power_of_two(), self.lanes_in_register(unit).max(count.next_power_of_two()));
        let mut columns = vec![Vec::new(); side as usize];
        for pointers in pointers.chunks(length as usize) {
            let mut row = |first: usize| {
                let load = |pointer| {
                    let loaded = self.text.load(unit.times(count), pointer);
                    self.text.pick(&loaded, (0..side).map(|index| index.min(count - 1)))
                };
                let parts = Vec::from_iter(pointers[first..].iter().step_by(side as usize).map(load));
                self.text.concatenate(&parts)
            };
            // Each square is transposed by rounds of interleaving, which the host has instructions for.
            let mut rows = Vec::from_iter((0..side as usize).map(&mut row));
            for _ in 0..side.ilog2() {
                let source = |half: u32, index: u32| {
                    index / side * side + half * side / 2 + index % side / 2 + index % 2 * length
                };
                let (upper, lower) = rows.split_at(side as usize / 2);
                let pairs = upper.iter().zip(lower).flat_map(|pair| [(pair, 0), (pair, 1)]);
                rows = pairs
                    .map(|((a, b), half)| self.text.shuffle(a, b, (0..length).map(|index| source(half, index))))
                    .collect();
            }
            columns.iter_mut().zip(rows).for_each(|(column, part)| column.push(part));
        }
        columns[..count as usize].iter().map(|parts| self.text.concatenate(parts)).collect()
    }

    /// Takes a vector for each element. The lanes store in turn from the lowest.
    pub fn scatter(&mut self, places: &Indexed, vectors: &[Val]) {
        let ((indexing, [base, indices]), values, active) =
            (self.pass_places(places), self.pass_values(vectors, 0), self.active_word());
        let (ty, count, lanes) = (vectors[0].ty, vectors.len() as u32, self.lanes);
        let name = format!("scatter.{}x{count}.{}", ty.suffix(), indexing.name());
        self.text.call_own(&name, None, &[&base, &indices, &values, &active], |text, parameters| {
            let [base, indices, values, active] = parameters else { unreachable!("there are four arguments") };
            text.for_each_lane_unrolled(active, lanes, |text, lane| {
                let place = indexing.place(text, [base, indices], lane);
                for element in 0..count {
                    let from = text.lane_place(values, ty, element, lane);
                    let (value, to) =
                        (text.load(ty.scalar(), &from), text.offset_by(&place, (element * ty.bits() / 8).into()));
                    text.store(&value, &to);
                }
            });
            None
        });
    }

    /// Gives the arguments for [`Indexing::place`].
    pub fn pass_places(&mut self, places: &Indexed) -> (Indexing, [Val; 2]) {
        let indices = self.text.shared_array("indices", places.indices.ty, 1);
        self.text.store(&places.indices, &indices);
        (
            Indexing { ty: places.indices.ty.scalar(), signed: places.signed, scale: places.scale },
            [places.base.clone(), indices],
        )
    }

    /// Lays vectors in a row, with room for `spare` more, and gives the argument for [`Text::lane_place`].
    pub fn pass_values(&mut self, vectors: &[Val], spare: u32) -> Val {
        let values = self.text.shared_array("values", vectors[0].ty, vectors.len() as u32 + spare);
        for (index, vector) in (0..).zip(vectors) {
            let place = self.text.element(&values, vector.ty, &Type::I32.constant(index));
            self.text.store(vector, &place);
        }
        values
    }
}

impl Text {
    /// A lane's place in one of the vectors of type `ty` that lie in a row at `values`.
    pub fn lane_place(&mut self, values: &Val, ty: Type, vector: u32, lane: &Val) -> Val {
        let start = self.element(values, ty, &Type::I32.constant(vector.into()));
        self.element(&start, ty.scalar(), lane)
    }
}
