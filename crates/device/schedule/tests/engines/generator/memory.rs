//! Loads, stores and atomics. Memory is read-only, private to a thread, or handed over at a barrier.

use super::stack::Frame;
use super::values::{Tier, register_type};
use super::{Generator, Genre, Scope};

/// Large enough for every 16-bit index to reach a 2-byte element, with room to spare.
pub const INPUT_SIZE: u32 = 4 << 16;
pub const ARGUMENTS_SIZE: u32 = 64;
pub const CONSTANTS_SIZE: u32 = 128;
/// The end of shared memory, which nothing writes after the first barrier. `TABLE` stands for its offset.
pub const SHARED_TABLE_SIZE: u32 = 2048;
const SHARED_LIMIT: u32 = 32 << 10;
const CONTENDED_CELLS: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Input,
    Output,
    Shared,
    Local,
    Constant,
}

impl Memory {
    pub fn space_and_start(self) -> (&'static str, &'static str) {
        match self {
            Self::Input => ("global", "%input"),
            Self::Output => ("global", "%output"),
            Self::Shared => ("shared", "tile"),
            Self::Local => ("local", "depot"),
            Self::Constant => ("const", "constants"),
        }
    }
}

/// An array in which each thread owns one element.
#[derive(Clone)]
pub struct Region {
    memory: Memory,
    offset: u32,
    element_size: u32,
    /// Steps to the index of the thread's element. `@` is a step's result, and `?` that of the one before.
    index: String,
}

/// The operand of a load or store.
pub struct Place {
    /// With its dot. Empty for a generic address.
    pub space: String,
    pub address: String,
}

/// What one load or store moves.
#[derive(Clone, Copy)]
pub struct Shape {
    ty: &'static str,
    class: char,
    count: u32,
    pub size: u32,
}

impl Shape {
    fn modifiers(self) -> String {
        if self.count == 1 { format!(".{}", self.ty) } else { format!(".v{}.{}", self.count, self.ty) }
    }

    fn operand(self, registers: &[String]) -> String {
        if self.count == 1 { registers.concat() } else { format!("{{{}}}", registers.join(", ")) }
    }
}

impl Generator {
    pub(super) fn read_only_load(&mut self, scope: &Scope) {
        let (tier, shape, index) = (self.assignable_tier(scope), self.shape(16), self.temporary('r'));
        let guard = self.guard(if tier == Tier::Block { tier } else { Tier::Data });
        let masked = |size: u32| format!("and.b32 {index}, #r, {}", size / shape.size - 1);
        let place = match self.rng.u32(..6) {
            0 if self.function.is_kernel => {
                let offset = self.rng.u32(..ARGUMENTS_SIZE / shape.size) * shape.size;
                let start = self.compute('l', Tier::Block, "mov.u64 @, arguments");
                let start = self.pick(&["arguments", &start]);
                Place { space: ".param".into(), address: format!("[{start}+{offset}]") }
            }
            1 => {
                self.emit_in(tier, &masked(CONSTANTS_SIZE));
                self.element(Memory::Constant, 0, &index, shape.size)
            }
            2..=4 if tier >= Tier::Index => {
                // A uniform start, plus a multiple of a thread number that stays within half of the input.
                let number = "<%id/%id/%thread/%tid_x/%tid_y/%lane>";
                let (start_tier, middle) = (self.pick(&[Tier::Block, Tier::Uniform]), INPUT_SIZE / 2 / shape.size);
                let start = self.compute('r', start_tier, &format!("and.b32 @, #r, 63; add.s32 @, @, {middle}"));
                self.emit(&format!("mad.lo.s32 {index}, {number}, <1/1/1/1/2/3/5/-1/-2>, {start}"));
                self.element(Memory::Input, 0, &index, shape.size)
            }
            _ => {
                self.emit_in(tier, &masked(INPUT_SIZE));
                self.element(Memory::Input, 0, &index, shape.size)
            }
        };
        self.load(&guard, &place, shape, if tier == Tier::Index { Tier::Data } else { tier });
    }

    /// The index may wrap between two lanes, so that their addresses are not a stride apart.
    pub(super) fn wrapping_load(&mut self, _: &Scope) {
        let (shape, sign, bits) = (self.shape(2), self.pick(&['s', 'u']), self.pick(&[8, 16, 32]));
        let wrap = if sign == 's' { 1i64 << (bits - 1) } else { 1 << bits };
        let start = (wrap - self.rng.i64(1..40)) as i32;
        let number = "<%id/%thread/%tid_x/%lane/#r>";
        let index = self.compute('r', Tier::Index, &format!("mad.lo.s32 @, {number}, <1/1/1/2/-1>, {start}"));
        let widen = if bits == 32 && self.rng.bool() {
            format!("mul.wide.{sign}32 @, {index}, 1")
        } else {
            format!("cvt.{sign}64.{sign}{bits} @, {index}")
        };
        let wide = self.compute('l', Tier::Index, &widen);

        // All narrow indices fit in the input, with a margin so that no bounds check stumbles on a missed wrap.
        // Of the 32-bit ones, those on one side of the wrap do.
        let lowest = if bits < 32 || self.rng.bool() { wrap - (1 << bits) } else { wrap };
        self.load_if_inside(&wide, lowest - 1024, shape, bits < 32);
    }

    pub(super) fn checked_load(&mut self, _: &Scope) {
        let (shape, index) = (self.shape(16), self.compute('l', Tier::Index, "mov.b64 @, #l"));
        self.load_if_inside(&index, -i64::from(INPUT_SIZE / 2 / shape.size), shape, false);
    }

    /// Loads from the input, whose elements are numbered from `first`, in the lanes whose 64-bit index is in range.
    pub(super) fn load_if_inside(&mut self, index: &str, first: i64, shape: Shape, is_surely_inside: bool) {
        let size = i64::from(shape.size);
        let offset = self.compute('l', Tier::Index, &format!("mad.lo.s64 @, {index}, {size}, {}", -first * size));
        let address = self.compute('l', Tier::Index, &format!("add.s64 @, %input, {offset}"));
        let inside = self.compute('p', Tier::Index, &format!("setp.lt.u64 @, {offset}, {INPUT_SIZE}"));
        let guard = if is_surely_inside { String::new() } else { format!("@{inside} ") };
        self.load(&guard, &Place { space: ".global".into(), address: format!("[{address}]") }, shape, Tier::Data);
    }

    pub(super) fn private_access(&mut self, _: &Scope) {
        let region = self.private_region();
        let mut place = self.own_element(&region);
        if self.genre != Genre::Independent && self.one_in(12) {
            place.space.insert_str(0, ".volatile");
        }
        self.load_or_store(&place, region.element_size);
    }

    /// One generic access whose lanes are in different state spaces.
    pub(super) fn mixed_space_access(&mut self, _: &Scope) {
        self.function.uses_local = true;
        let (address, mut size) = (self.temporary('l'), 16);
        self.emit(&format!("cvta.local.u64 {address}, depot"));
        for _ in 0..2 {
            let (region, tier) = (self.private_region(), self.any_tier());
            let (index, chosen) = (self.own_index(&region), self.condition(tier));
            let other = self.address(region.memory, &index, region.element_size, true);
            self.emit(&format!(
                "add.s64 {other}, {other}, {}; selp.b64 {address}, {other}, {address}, {chosen}",
                region.offset
            ));
            size = size.min(region.element_size);
        }
        self.load_or_store(&Place { space: String::new(), address: format!("[{address}]") }, size);
    }

    /// One thread stores to an address that all of them compute.
    pub(super) fn uniform_store(&mut self, _: &Scope) {
        let (shape, is_writer, writer) = (self.shape(16), self.temporary('p'), self.rng.u32(..self.block_threads()));
        let offset = self.reserve_output(self.blocks() * shape.size);
        let place = self.element(Memory::Output, offset, "%block", shape.size);
        self.emit(&format!("setp.eq.s32 {is_writer}, %thread, {writer}"));
        self.store(&format!("@{is_writer} "), &place, shape);
    }

    /// Many threads store to one element, which is determinate because they all store the same.
    pub(super) fn overlapping_store(&mut self, _: &Scope) {
        let (index, tier, guard) = (self.temporary('r'), self.any_tier(), self.guard(Tier::Data));
        let offset = self.reserve_output(64 * 4);
        self.emit_in(tier, &format!("and.b32 {index}, <#r/%tid_y/%block>, 63"));
        let Place { space, address } = self.element(Memory::Output, offset, &index, 4);
        self.emit(&format!("{guard}st{space}.u32 {address}, <{index}/-7>"));
    }

    /// A grid-stride loop that advances pointers, as it is after strength reduction.
    pub(super) fn pointer_walk(&mut self, scope: &Scope) {
        let (shape, threads) = (self.shape(16), self.threads());
        let length = self.rng.u32(threads..3 * threads);
        let offset = self.reserve_output(length * shape.size);
        let (index, more, top) = (self.temporary('r'), self.temporary('p'), self.label());
        let [from, to] = [Memory::Input, Memory::Output].map(|memory| self.address(memory, "%id", shape.size, false));
        let step = threads * shape.size;
        let direction = self.pick(&["add", "sub"]);
        self.emit(&format!("mov.u32 {index}, %id; add.s64 {from}, {from}, {}", INPUT_SIZE / 2));
        self.place(&top);
        self.load("", &Place { space: ".global".into(), address: format!("[{from}]") }, shape, Tier::Data);
        self.statements(&scope.divergent());
        self.store("", &Place { space: ".global".into(), address: format!("[{to}+{offset}]") }, shape);
        self.emit(&format!("{direction}.s64 {from}, {from}, {step}; add.s64 {to}, {to}, {step}"));
        self.emit(&format!(
            "add.s32 {index}, {index}, {threads}; setp.lt.s32 {more}, {index}, {length}; @{more} bra {top}"
        ));
        self.observe('r', &index);
    }

    pub(super) fn atomic(&mut self, _: &Scope) {
        let (region, guard) = (self.private_region(), self.guard(Tier::Data));
        if region.element_size >= 8 && self.rng.bool() {
            // On a thread's own element, every operation and its result are determinate.
            let Place { space, address } = self.own_element(&region);
            let operation = self.pick(&[
                "<exch.b32/inc.u32/dec.u32/add.s32> =r, @, $r",
                "cas.b32 =r, @, $r, $r",
                "<exch.b64/max.s64> =l, @, $l",
                "add.<f32 =f, @, $f/f64 =d, @, $d>",
            ]);
            self.assign(Tier::Data, &format!("{guard}atom{space}.{}", operation.replace('@', &address)));
        } else {
            let offset = self.reserve_output(CONTENDED_CELLS * 8);
            self.contend(&guard, Memory::Output, offset);
        }
    }

    /// Many threads update a few cells by one commutative operation, and ignore the old values.
    fn contend(&mut self, guard: &str, memory: Memory, offset: u32) {
        let (index, index_tier, value_tier) = (self.temporary('r'), self.any_tier(), self.any_tier());
        self.emit_in(index_tier, &format!("and.b32 {index}, $r, {}", CONTENDED_CELLS - 1));
        let Place { space, address } = self.element(memory, offset, &index, 8);
        let (class, bits) = self.pick(&[('r', 32), ('l', 64)]);
        let (operation, old) = (format!("<add.u/min.s/max.u/and.b/or.b/xor.b>{bits}"), self.temporary(class));
        let start =
            if self.rng.bool() { format!("red{space}.{operation}") } else { format!("atom{space}.{operation} {old},") };
        self.emit_in(value_tier, &format!("{guard}{start} {address}, ${class}"));
    }

    /// Threads write, meet at a barrier, read what others wrote, and meet again.
    pub(super) fn exchange(&mut self, scope: &Scope) {
        let (shape, threads, index) = (self.shape(8), self.block_threads(), self.temporary('r'));
        let size = (threads * shape.size).max(CONTENDED_CELLS * 8);
        let Some(offset) = scope.whole_block.then(|| self.reserve_shared(size)).flatten() else { return };
        let guard = self.guard(Tier::Data);
        if self.one_in(4) {
            self.contend(&guard, Memory::Shared, offset);
        } else {
            let place = self.element(Memory::Shared, offset, "%thread", shape.size);
            self.store(&guard, &place, shape);
        }
        self.emit("bar.sync 0");
        if self.one_in(3) {
            self.statements(&Scope { escapes: Vec::new(), ..scope.uniform() });
        }
        let (tier, distance, guard) = (self.any_tier(), self.rng.u32(..threads), self.temporary('p'));
        let source = format!(
            "<add.s32 {index}, %thread, {distance}/sub.s32 {index}, {distance}, %thread/and.b32 {index}, #r, 7>"
        );
        self.emit_in(tier, &format!("{source}; setp.lt.u32 {guard}, {index}, {threads}"));
        let place = self.element(Memory::Shared, offset, &index, shape.size);
        self.load(&format!("@{guard} "), &place, shape, Tier::Data);
        self.emit("bar.sync 0");
    }

    /// Each pair of warps has barriers of its own, with a count. One warp may go on without waiting for the other.
    pub(super) fn pair_exchange(&mut self, scope: &Scope) {
        let threads = self.block_threads();
        let Some(offset) = scope.whole_block.then(|| self.reserve_shared(threads * 4)).flatten() else {
            return;
        };
        let [written, read] =
            [6, 10].map(|first| self.steps('r', &format!("shr.u32 @, %thread, 6; add.s32 @, ?, {first}")));
        let (shape, done) = (self.shape(4), self.label());
        let place = self.element(Memory::Shared, offset, "%thread", 4);
        self.store("", &place, shape);
        if self.rng.bool() {
            let warp = self.steps('r', "and.b32 @, %thread, 32");
            let only_writes = self.compute('p', Tier::Index, &format!("setp.<eq/ne>.u32 @, {warp}, 0"));
            self.emit(&format!("@{only_writes} bar.arrive {written}, 64; @{only_writes} bra {done}"));
        }
        self.emit(&format!("bar.sync {written}, 64"));
        let other = self.steps('r', "xor.b32 @, %thread, <32/33/63>");
        let place = self.element(Memory::Shared, offset, &other, 4);
        self.load("", &place, shape, Tier::Data);
        self.place(&done);
        self.emit(&format!("bar.sync {read}, 64"));
    }

    /// A few lanes take a spin lock in turn. The winner waits after the loop, so lock step has to end.
    pub(super) fn critical_section(&mut self, _: &Scope) {
        let offset = self.reserve_output(self.blocks() * 8);
        self.zeroed.push(offset as usize..self.output_size as usize);
        let lock = self.steps('l', &format!("mad.wide.u32 @, %block, 8, %output; add.s64 @, ?, {offset}"));
        let (word, waits, top, done) = (self.temporary('r'), self.temporary('p'), self.label(), self.label());
        self.emit(&format!(
            "and.b32 {word}, %thread, <-2/-34/-6>; setp.ne.u32 {waits}, {word}, 0; @{waits} bra {done}"
        ));
        self.place(&top);
        self.emit(&format!("atom.acquire.gpu.global.cas.b32 {word}, [{lock}], 0, 1; setp.ne.u32 {waits}, {word}, 0"));
        self.emit(&format!("<@{waits} nanosleep.u32 1; //> @{waits} bra {top}"));
        self.emit(&format!(
            "ld.global.u32 {word}, [{lock}+4]; add.u32 {word}, {word}, #r; st.global.u32 [{lock}+4], {word}"
        ));
        self.emit(&format!("st.release.gpu.global.u32 [{lock}], 0"));
        self.place(&done);
    }

    pub(super) fn initialise_shared_memory(&mut self) {
        if self.function.is_kernel && self.shared_size > 0 {
            let (index, more, top, done) = (self.temporary('r'), self.temporary('p'), self.label(), self.label());
            self.emit(&format!("mov.u32 {index}, %thread"));
            self.place(&top);
            self.emit(&format!("setp.lt.u32 {more}, {index}, {}; @!{more} bra {done}", self.shared_size / 4));
            let Place { space, address } = self.element(Memory::Shared, 0, &index, 4);
            self.emit(&format!("st{space}.b32 {address}, {index}"));
            self.emit(&format!("add.s32 {index}, {index}, {}; bra {top}", self.block_threads()));
            self.place(&done);
            self.emit("bar.sync 0");
        }
    }

    pub(super) fn reserve_output(&mut self, size: u32) -> u32 {
        let offset = self.output_size;
        self.output_size += size.next_multiple_of(16);
        offset
    }

    pub(super) fn reserve_shared(&mut self, size: u32) -> Option<u32> {
        let offset = self.shared_size;
        self.shared_size = Some(offset + size.next_multiple_of(16)).filter(|&end| end <= SHARED_LIMIT)?;
        Some(offset)
    }

    fn private_region(&mut self) -> Region {
        if !self.regions.is_empty() && !self.one_in(3) {
            return self.pick(&self.regions.clone());
        }
        let element_size = self.pick(&[1, 2, 4, 4, 4, 8, 8, 16]);
        let room = |threads: u32| threads.next_power_of_two() * 3 * element_size;
        let is_shared = self.genre.has_shared_memory() && self.one_in(3);
        let shared = if is_shared { self.reserve_shared(room(self.block_threads())) } else { None };
        let (memory, offset, number, count) = match shared {
            Some(offset) => (Memory::Shared, offset, "%thread", self.block_threads()),
            None => (Memory::Output, self.reserve_output(room(self.threads())), "%id", self.threads()),
        };
        let mask = count.next_power_of_two() - 1;
        let index = match self.rng.u32(..8) {
            0 => format!("mul.lo.s32 @, {number}, {}", self.rng.u32(2..4)),
            1 => format!("sub.s32 @, {}, {number}", count - 1),
            2 => format!("xor.b32 @, {number}, {}", self.rng.u32(..=mask)),
            3 => format!("mul.lo.s32 @, {number}, 37; and.b32 @, ?, {mask}"),
            // Rows are padded, so the stride is 1 only within a row.
            4 => format!("div.u32 @, {number}, {}; add.s32 @, ?, {number}", self.block[0]),
            _ => format!("add.s32 @, {number}, {}", self.rng.u32(..2)),
        };
        let region = Region { memory, offset, element_size, index };
        self.regions.push(region.clone());
        region
    }

    fn own_index(&mut self, region: &Region) -> String {
        self.steps('r', &region.index)
    }

    /// Gives each instruction a register of its own, as compilers do, and returns the last.
    pub(super) fn steps(&mut self, class: char, steps: &str) -> String {
        steps.split("; ").fold(String::new(), |last, step| self.compute(class, Tier::Index, &step.replace('?', &last)))
    }

    fn own_element(&mut self, region: &Region) -> Place {
        let index = self.own_index(region);
        self.element(region.memory, region.offset, &index, region.element_size)
    }

    /// An element of the array at `offset`, addressed in one of the ways that compilers use.
    pub(super) fn element(&mut self, memory: Memory, offset: u32, index: &str, size: u32) -> Place {
        if memory == Memory::Shared && self.one_in(3) {
            let address = self.steps('r', &format!("mov.u32 @, tile; mad.lo.s32 @, {index}, {size}, ?"));
            return Place { space: ".shared".into(), address: format!("[{address}+{offset}]") };
        }
        let is_generic = self.one_in(4) && !(memory == Memory::Local && self.function.frame == Frame::Array);
        let address = self.address(memory, index, size, is_generic);
        let space = if is_generic { String::new() } else { format!(".{}", memory.space_and_start().0) };
        Place { space, address: format!("[{address}+{offset}]") }
    }

    fn address(&mut self, memory: Memory, index: &str, size: u32, is_generic: bool) -> String {
        let scale = if self.rng.bool() {
            format!("mul.wide.<s32/u32> @, {index}, {size}")
        } else {
            format!("cvt.<s64.s32/u64.u32> @, {index}; shl.b64 @, ?, {}", size.ilog2())
        };
        let ((space, start), scaled) = (memory.space_and_start(), self.steps('l', &scale));
        let mut steps = vec![format!("mov.u64 @, {start}"), format!("add.s64 @, ?, {scaled}")];
        if is_generic {
            steps.insert(self.rng.usize(1..=2), format!("cvta.{space}.u64 @, ?"));
        }
        self.steps('l', &steps.join("; "))
    }

    pub(super) fn shape(&mut self, most: u32) -> Shape {
        #[rustfmt::skip]
        const SCALARS: [(&str, char, u32); 14] = [
            ("u8", 'h', 1), ("s8", 'r', 1), ("u8", 'l', 1), ("u16", 'h', 2), ("s16", 'r', 2), ("s16", 'l', 2),
            ("u32", 'r', 4), ("b32", 'r', 4), ("s32", 'l', 4), ("u32", 'l', 4), ("f32", 'f', 4), ("f32", 'f', 4),
            ("u64", 'l', 8), ("f64", 'd', 8),
        ];
        let shapes = SCALARS
            .into_iter()
            .flat_map(|(ty, class, size)| [1, 1, 1, 2, 4].map(|count| Shape { ty, class, count, size: size * count }));
        self.pick(&shapes.filter(|shape| shape.size <= most).collect::<Vec<_>>())
    }

    pub(super) fn whole_shape(&mut self, size: u32) -> Shape {
        std::iter::repeat_with(|| self.shape(size)).find(|shape| shape.size == size).unwrap()
    }

    pub(super) fn load_or_store(&mut self, place: &Place, element_size: u32) {
        let mut shape = self.shape(element_size);
        // Only an access to the whole element is contiguous with its neighbours, so those are made common.
        while shape.size < element_size && !self.one_in(8) {
            shape = self.shape(element_size);
        }
        let guard = self.guard(Tier::Data);
        if self.rng.bool() { self.load(&guard, place, shape, Tier::Data) } else { self.store(&guard, place, shape) }
    }

    pub(super) fn load(&mut self, guard: &str, place: &Place, shape: Shape, tier: Tier) {
        let (class, ty) = (shape.class, register_type(shape.class));
        let registers = self.copies(shape, tier);
        self.emit(&format!(
            "{guard}ld{}{} {}, {}",
            place.space,
            shape.modifiers(),
            shape.operand(&registers),
            place.address
        ));
        for register in registers {
            self.observe(class, &register);
            self.emit_in(tier, &format!("mov.{ty} ={class}, {register}"));
        }
    }

    pub(super) fn store(&mut self, guard: &str, place: &Place, shape: Shape) {
        let tier = self.any_tier();
        let values = shape.operand(&self.copies(shape, tier));
        self.emit(&format!("{guard}st{}{} {}, {values}", place.space, shape.modifiers(), place.address));
    }

    /// A fresh register for each element, holding some value of `tier`.
    fn copies(&mut self, shape: Shape, tier: Tier) -> Vec<String> {
        let copy = |_| {
            let register = self.temporary(shape.class);
            self.emit_in(tier, &format!("mov.{} {register}, ${}", register_type(shape.class), shape.class));
            register
        };
        (0..shape.count).map(copy).collect()
    }
}
