//! Accesses whose lanes lie anywhere. Each kind is a function of its own, with scalar loads and stores.
//!
//! That keeps large kernels quick to compile. It also beats the host's gathers wherever those are slow, as on AMD's
//! processors and on Intel's with the microcode against Downfall. Later ones of Intel's use their own gathers.

use ptxkit_ir::{Access, Width};

use super::Emitter;
use super::bounds::Region;
use super::indexed::Indexed;
use super::text::Text;
use super::value::{Type, Val};
use crate::host::has_fast_gathers;
use crate::rows::LANES;

/// Variables of the function, through which it passes each lane's index and values.
pub const LANE_INDICES: &str = "%lane_indices";
pub const LANE_VALUES: &str = "%lane_values";
/// The most bytes that one lane accesses at once.
pub const WIDEST_ACCESS: u32 = 32;

/// How a function finds a lane's place on the host.
#[derive(Clone, Copy)]
pub struct Indexing {
    ty: Type,
    signed: bool,
    shift: u32,
}

impl Indexing {
    pub fn name(self) -> String {
        format!("{}{}x{}", if self.signed { 's' } else { 'u' }, self.ty.bits(), 1 << self.shift)
    }

    pub fn place(self, text: &mut Text, [origin, indices]: [&Val; 2], lane: &Val) -> Val {
        let index = text.load_element(indices, self.ty, lane);
        let index = text.resize(&index, 64, self.signed);
        let offset = text.binary_with("shl", &index, self.shift.into());
        let address = text.binary("add", origin, &offset);
        text.cast("inttoptr", &address, Type::POINTER)
    }
}

impl Emitter<'_> {
    /// Turns checked addresses into the host's.
    pub fn on_host(&mut self, address: Indexed, region: &Region) -> Indexed {
        let (host, is_per_thread) = match region {
            Region::Remembered { delta, .. } => {
                return Indexed { base: self.text.binary("add", &address.base, delta), ..address };
            }
            Region::Fixed { host, is_per_thread, .. } => (self.text.cast("ptrtoint", host, Type::I64), *is_per_thread),
        };
        let mut indices = self.text.resize(&address.indices, 32, false);
        if is_per_thread {
            let threads = self.thread_numbers();
            let stacks = self.stack_offsets(&threads);
            indices = self.text.binary("add", &stacks, &indices);
        }
        Indexed { base: self.text.binary("add", &host, &address.base), indices, ..address }
    }

    /// Gives a vector for each element. Idle lanes read what an active one does.
    pub fn gather(&mut self, places: &Indexed, access: &Access) -> Vec<Val> {
        if access.count == 1 && access.width >= Width::B32 && has_fast_gathers() {
            return vec![self.host_gather(places, access.width)];
        }
        let (indexing, [origin, indices]) = self.pass_places(places);
        if !self.has_all_lanes {
            let lane = self.text.lowest_bit(&self.active);
            let (stand_in, active) = (self.text.load_element(&indices, indexing.ty, &lane), self.active_lanes());
            let stand_ins = self.text.splat(&stand_in, LANES);
            let safe = self.text.select(&active, &places.indices, &stand_ins);
            self.text.store(&safe, &indices);
        }
        self.call_gather(&indexing.name(), &[&origin, &indices], access, |text, parameters, lane| {
            indexing.place(text, [&parameters[0], &parameters[1]], &Type::I32.constant(lane))
        })
    }

    /// For a whole warp whose lanes are `stride` bytes apart, which needs no indices.
    pub fn gather_spaced(&mut self, first: &Val, stride: i64, access: &Access) -> Vec<Val> {
        self.count_gather();
        self.call_gather(&format!("every{stride}"), &[first], access, |text, parameters, lane| {
            text.offset_by(&parameters[0], lane.wrapping_mul(stride as u64))
        })
    }

    fn call_gather(
        &mut self,
        kind: &str,
        arguments: &[&Val],
        access: &Access,
        place_of: impl Fn(&mut Text, &[Val], u64) -> Val,
    ) -> Vec<Val> {
        let (ty, count) = (Type::of(access.width), u32::from(access.count));
        let name = format!("gather.{}.{kind}", ty.times(count).suffix());
        let all = self.text.call_own(&name, Some(ty.times(LANES * count)), arguments, |text, parameters| {
            let load = |lane| {
                let place = place_of(text, parameters, lane);
                text.load(if count == 1 { ty } else { ty.times(count) }, &place)
            };
            let lanes: Vec<Val> = (0..LANES.into()).map(load).collect();
            let by_lane = if count == 1 { text.gather_scalars(&lanes) } else { text.concatenate(&lanes) };
            Some(text.pick(&by_lane, (0..LANES * count).map(|index| index % LANES * count + index / LANES)))
        });
        (0..count).map(|element| self.text.pick(&all, element * LANES..(element + 1) * LANES)).collect()
    }

    fn host_gather(&mut self, places: &Indexed, width: Width) -> Val {
        self.count_gather();
        let origin = self.text.cast("inttoptr", &places.base, Type::POINTER);
        let indices = self.text.resize(&places.indices, 64, places.signed);
        let offsets = self.text.binary_with("shl", &indices, places.shift.into());
        let (pointers, active) = (self.text.offset(&origin, &offsets), self.active_lanes());
        let (ty, align) = (Type::of(width).per_lane(), Type::I32.constant(width.bytes().into()));
        self.text.intrinsic("masked.gather", &[ty, pointers.ty], Some(ty), &[&pointers, &align, &active, &ty.zero()])
    }

    /// Takes a vector for each element.
    pub fn scatter(&mut self, places: &Indexed, vectors: &[Val]) {
        let ((indexing, [origin, indices]), values) = (self.pass_places(places), self.pass_values(vectors));
        let (ty, count) = (vectors[0].ty.scalar(), vectors.len() as u32);
        let name = format!("scatter.{}.{}", ty.times(count).suffix(), indexing.name());
        self.text.call_own(&name, None, &[&origin, &indices, &values, &self.active], |text, parameters| {
            let [origin, indices, values, active] = parameters else { unreachable!("there are four arguments") };
            text.for_each_lane_unrolled(active, |text, lane| {
                let place = indexing.place(text, [origin, indices], lane);
                text.copy_lane(values, ty.times(count), lane, &place);
            });
            None
        });
    }

    /// The counterpart of [`Self::gather_spaced`].
    pub fn scatter_spaced(&mut self, first: &Val, stride: i64, vectors: &[Val]) {
        self.count_gather();
        let (values, ty) = (self.pass_values(vectors), vectors[0].ty.times(vectors.len() as u32));
        self.text.call_own(
            &format!("scatter.{}.every{stride}", ty.suffix()),
            None,
            &[first, &values],
            |text, parameters| {
                for lane in 0..u64::from(LANES) {
                    let place = text.offset_by(&parameters[0], lane.wrapping_mul(stride as u64));
                    text.copy_lane(&parameters[1], ty, &Type::I32.constant(lane), &place);
                }
                None
            },
        );
    }

    /// Gives the arguments for [`Indexing::place`].
    pub fn pass_places(&mut self, places: &Indexed) -> (Indexing, [Val; 2]) {
        self.count_gather();
        let indices = Type::POINTER.named(LANE_INDICES);
        self.text.store(&places.indices, &indices);
        let indexing = Indexing { ty: places.indices.ty.scalar(), signed: places.signed, shift: places.shift };
        (indexing, [places.base.clone(), indices])
    }

    /// Gives the argument for [`Text::load_lane`].
    pub fn pass_values(&mut self, vectors: &[Val]) -> Val {
        let values = Type::POINTER.named(LANE_VALUES);
        for (index, vector) in (0..).zip(vectors) {
            let place = self.text.element(&values, vector.ty, &Type::I32.constant(index));
            self.text.store(vector, &place);
        }
        values
    }
}

impl Text {
    /// A lane's place in one of the vectors that lie in a row at `values`.
    pub fn lane_place(&mut self, values: &Val, ty: Type, vector: u32, lane: &Val) -> Val {
        let start = self.element(values, ty.per_lane(), &Type::I32.constant(vector.into()));
        self.element(&start, ty, lane)
    }

    pub fn load_lane(&mut self, values: &Val, ty: Type, vector: u32, lane: &Val) -> Val {
        let place = self.lane_place(values, ty, vector, lane);
        self.load(ty, &place)
    }

    /// Stores a lane's elements side by side at `place`, where they make up a `ty`.
    fn copy_lane(&mut self, values: &Val, ty: Type, lane: &Val, place: &Val) {
        for element in 0..ty.lanes.unwrap_or(1) {
            let value = self.load_lane(values, ty.scalar(), element, lane);
            let place = self.offset_by(place, (element * ty.bits() / 8).into());
            self.store(&value, &place);
        }
    }

    /// A loop over the set bits of a mask that has some, from the lowest.
    pub fn for_each_lane(&mut self, mask: &Val, mut body: impl FnMut(&mut Self, &Val)) {
        let (before, turn) = (self.label.clone(), self.fresh("turn"));
        let (latch, after, rest) = (format!("{turn}.latch"), format!("{turn}.after"), format!("%{turn}.rest"));
        self.jump(&turn);
        self.begin(&turn);
        let left = self.phi([(before.as_str(), mask), (&latch, &Type::I32.named(&rest))].into_iter());
        let lane = self.lowest_bit(&left);
        body(self, &lane);
        self.jump(&latch);
        self.begin(&latch);
        let lower = self.binary_with("sub", &left, 1);
        self.line(format_args!("{rest} = and {left}, {}", lower.name));
        let is_done = self.compare_with("eq", &Type::I32.named(rest), 0);
        self.branch(&is_done, &after, &turn);
        self.begin(&after);
    }

    /// Likewise, with straight code for a whole warp.
    pub fn for_each_lane_unrolled(&mut self, mask: &Val, mut body: impl FnMut(&mut Self, &Val)) {
        let [all, some, after] = ["all", "some", "after"].map(|stem| self.fresh(stem));
        let is_whole = self.compare_with("eq", mask, u64::MAX);
        self.branch(&is_whole, &all, &some);
        self.begin(&all);
        (0..LANES.into()).for_each(|lane| body(self, &Type::I32.constant(lane)));
        self.jump(&after);
        self.begin(&some);
        self.for_each_lane(mask, body);
        self.jump(&after);
        self.begin(&after);
    }
}
