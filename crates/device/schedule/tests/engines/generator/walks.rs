//! Neighbouring accesses with affine addresses, whose checks can be merged and hoisted. They often touch the first or
//! the last element of their table, and a faulty one goes one further.

use super::memory::{INPUT_SIZE, Memory, Place, SHARED_TABLE_SIZE, Shape};
use super::values::Tier;
use super::{Generator, Scope};

/// The limit that a walk reaches.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    None,
    Start,
    End,
    /// The highest 32-bit index, somewhere in the table.
    Wrap,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    PastEdge,
    /// One lane of many is misaligned.
    MisalignedLane,
    /// Only one thread walks, and its base or its step is misaligned.
    MisalignedAlone,
}

/// The element at which each thread starts.
struct Starts {
    register: String,
    least: i64,
    most: i64,
}

struct Walk {
    shape: Shape,
    /// The distances from the element of a trip to those that are loaded.
    fields: Vec<i64>,
    /// `None` for straight code.
    trips: Option<u32>,
    /// Each trip moves on by `counter_step * factor` elements.
    counter_step: i64,
    factor: i64,
    edge: Edge,
    fault: Fault,
}

/// Element `index` is at `base + index * size`, where the index has this sign.
struct Cursor {
    space: String,
    base: String,
    index: String,
    sign: char,
}

impl Generator {
    pub(super) fn clustered_loads(&mut self, scope: &Scope) {
        self.walk(scope, false, Fault::None);
    }

    pub(super) fn table_walk(&mut self, scope: &Scope) {
        self.walk(scope, true, Fault::None);
    }

    /// At most one thread of the grid faults.
    pub(super) fn faulty_access(&mut self, scope: &Scope) {
        if self.function.is_kernel && self.one_in(5) {
            return self.faulty_local_access();
        }
        let faults = [Fault::PastEdge, Fault::PastEdge, Fault::PastEdge, Fault::MisalignedLane, Fault::MisalignedAlone];
        let (fault, loops) = (self.pick(&faults), self.rng.bool());
        if fault != Fault::MisalignedAlone {
            return self.walk(scope, loops, fault);
        }
        let (is_victim, done) = (self.is_victim(), self.label());
        self.emit(&format!("@!{is_victim} bra {done}"));
        self.walk(&scope.divergent(), loops, fault);
        self.place(&done);
    }

    /// A predicate that holds in one thread of the grid.
    pub(super) fn is_victim(&mut self) -> String {
        let victim = self.rng.u32(..self.threads());
        self.compute('p', Tier::Index, &format!("setp.eq.u32 @, %id, {victim}"))
    }

    fn walk(&mut self, scope: &Scope, loops: bool, fault: Fault) {
        let mut shape = self.shape(16);
        while shape.size == 1 && matches!(fault, Fault::MisalignedLane | Fault::MisalignedAlone) {
            shape = self.shape(16);
        }
        let mut fields =
            self.pick(&[&[0][..], &[0, 1], &[0, 1, 2], &[0, 1, 2, 3], &[-1, 0, 1], &[0, 3, 7, 40]]).to_vec();
        fields.truncate(if shape.size > 4 { 2 } else { 4 });
        self.rng.shuffle(&mut fields);
        let most_trips = if self.threads() <= 128 && scope.depth == 0 { 70 } else { 9 };
        let edges = [Edge::Start, Edge::End, Edge::End, Edge::Wrap, Edge::None, Edge::None, Edge::None];
        let walk = Walk {
            shape,
            fields,
            trips: loops.then(|| self.pick(&[1, 2, 5, most_trips])),
            counter_step: self.pick(&[1, 1, 1, -1, -1, 2, -3, 4]),
            factor: self.pick(&[1, 1, 1, 1, -1, 4, 33, 0][..if fault == Fault::None { 8 } else { 7 }]),
            edge: self.pick(if fault == Fault::PastEdge { &edges[..4] } else { &edges }),
            fault,
        };
        let starts = if fault == Fault::None { self.any_starts() } else { self.distinct_starts(&walk) };
        let Some(cursor) = self.cursor(&walk, &starts) else { return };
        match walk.trips {
            Some(most) => self.walk_in_loop(&walk, &cursor, most, scope),
            None => {
                let address = self.address_at(&cursor, shape.size);
                self.load_fields(&walk, &cursor.space, &address);
            }
        }
    }

    /// The ways in which lanes are spread over an array: by strides, with duplicates, clamped, or anyhow.
    fn any_starts(&mut self) -> Starts {
        let [columns, rows] = [0, 1].map(|axis| i64::from(self.block[axis] * self.grid[axis]));
        let (number, count) = self.pick(&[
            ("%id", self.threads().into()),
            ("%thread", self.block_threads().into()),
            ("%tid_x", self.block[0].into()),
            ("%tid_y", self.block[1].into()),
            ("%column", columns),
            ("%column", columns),
            ("%row", rows),
        ]);
        let (last, stride) = (count - 1, self.pick(&[1, 1, 1, 2, 3, 4, 5, 8, 70, -1, -2, 0]));
        let (steps, least, most) = match self.rng.u32(..14) {
            0 => (format!("shr.u32 @, {number}, <1/2/3>"), 0, last / 2),
            1 => (format!("<and.b32/rem.u32> @, {number}, <3/7/15>"), 0, 15),
            2 => (format!("xor.b32 @, {number}, <1/3/7>"), 0, last | 7),
            3 => (format!("add.s32 @, {number}, <1/2>; min.s32 @, ?, {}", self.perhaps_opaque('r', last)), 0, last),
            4 => (format!("sub.s32 @, {number}, <1/2>; max.s32 @, ?, <0/%zero>"), 0, last),
            5 => (format!("add.s32 @, %zero, <1/1/2>; mul.lo.s32 @, ?, {number}"), 0, 2 * last),
            6 => (format!("add.s32 @, %zero, {}; rem.u32 @, {number}, ?", count / 2 + 1), 0, count / 2),
            7 => (format!("mad.lo.s32 @, %row, {}, %column", self.perhaps_opaque('r', columns)), 0, rows * columns - 1),
            8 => (format!("mad.lo.s32 @, %column, {}, %row", self.perhaps_opaque('r', rows)), 0, rows * columns - 1),
            9 => ("and.b32 @, #r, 63".to_owned(), 0, 63),
            _ => (format!("mul.lo.s32 @, {number}, {stride}"), (last * stride).min(0), (last * stride).max(0)),
        };
        Starts { register: self.steps('r', &steps), least, most }
    }

    /// One thread of each block has the lowest start, and one the highest. In one block, they may be moved past the edge.
    fn distinct_starts(&mut self, walk: &Walk) -> Starts {
        let (last, stride) = (i64::from(self.block_threads()) - 1, self.pick(&[1, 1, 2, 5, -1]));
        let stride_operand = self.perhaps_opaque('r', stride);
        let register = self.compute('r', Tier::Index, &format!("mul.lo.s32 @, %thread, {stride_operand}"));
        if walk.fault == Fault::PastEdge {
            let (block, shift) = (self.rng.u32(..self.blocks()), if walk.edge == Edge::Start { -1 } else { 1 });
            let is_moved = self.compute('p', Tier::Block, &format!("setp.eq.u32 @, %block, {block}"));
            let shift = self.compute('r', Tier::Block, &format!("selp.b32 @, {shift}, 0, {is_moved}"));
            self.emit(&format!("add.s32 {register}, {register}, {shift}"));
        }
        Starts { register, least: (last * stride).min(0), most: (last * stride).max(0) }
    }

    /// Puts the walk in a table that nothing writes. `None` if it fits none.
    fn cursor(&mut self, walk: &Walk, starts: &Starts) -> Option<Cursor> {
        let (size, way) = (i64::from(walk.shape.size), walk.step() * i64::from(walk.trips.unwrap_or(1) - 1));
        let (least, most) = (starts.least + way.min(0), starts.most + way.max(0));
        let (lowest, highest) = (least + walk.fields.iter().min()?, most + walk.fields.iter().max()?);
        let needed = u32::try_from((highest - lowest + 2) * size).ok().filter(|&bytes| bytes <= INPUT_SIZE)?;
        let is_shared = self.genre.has_shared_memory() && needed <= SHARED_TABLE_SIZE && self.one_in(3);
        let is_shared = is_shared && walk.edge != Edge::Start;
        let (memory, table_size) =
            if is_shared { (Memory::Shared, SHARED_TABLE_SIZE) } else { (Memory::Input, INPUT_SIZE) };
        let room = i64::from(table_size - needed) / size;
        let first = match walk.edge {
            Edge::Start => 0,
            Edge::End => room + 1,
            Edge::None | Edge::Wrap => self.rng.i64(0..=room),
        };
        let sign = self.pick(&['s', 'u']);
        let bias = match (walk.edge, sign) {
            (Edge::Wrap, 's') => i64::from(i32::MAX) - most,
            (Edge::Wrap, _) => i64::from(u32::MAX) - most,
            (_, 's') => 0,
            _ => -least,
        };
        let bias_operand = self.perhaps_opaque('r', (bias as i32).into());
        let index = self.compute('r', Tier::Index, &format!("add.s32 @, {}, {bias_operand}", starts.register));

        let (space, is_generic) = (memory.space_and_start().0, self.one_in(4));
        self.has_shared_table |= is_shared;
        let table = if is_shared { "mov.u64 @, tile; add.s64 @, @, TABLE" } else { "mov.u64 @, %input" };
        let base = self.compute('l', Tier::Block, &format!("{table}; add.s64 @, @, {}", first * size));
        if !is_shared && walk.fault == Fault::None && self.one_in(5) {
            // Some lanes read another allocation.
            let (offset, tier) = (self.reserve_output(needed), self.any_tier());
            let is_other = self.condition(tier);
            self.emit(&format!("@{is_other} add.s64 {base}, %output, {offset}"));
        }
        self.emit(&format!("add.s64 {base}, {base}, {}", -(lowest + bias) * size));
        if walk.fault == Fault::MisalignedLane {
            let is_victim = self.is_victim();
            self.emit(&format!("@{is_victim} add.s64 {base}, {base}, {}", size / 2));
        } else if walk.fault == Fault::MisalignedAlone && walk.trips.is_none() {
            self.emit(&format!("add.s64 {base}, {base}, {}", size / 2));
        }
        if is_generic {
            self.emit(&format!("cvta.{space}.u64 {base}, {base}"));
        }
        Some(Cursor { space: if is_generic { String::new() } else { format!(".{space}") }, base, index, sign })
    }

    fn address_at(&mut self, Cursor { base, index, sign, .. }: &Cursor, size: u32) -> String {
        let steps = self.pick(&[
            format!("mad.wide.{sign}32 @, {index}, {size}, {base}"),
            format!("cvt.{sign}64.{sign}32 @, {index}; shl.b64 @, ?, {}; add.s64 @, {base}, ?", size.ilog2()),
        ]);
        self.steps('l', &steps)
    }

    fn load_fields(&mut self, walk: &Walk, space: &str, address: &str) {
        for &field in &walk.fields {
            let shape =
                if self.one_in(8) && walk.fault == Fault::None { self.shape(walk.shape.size) } else { walk.shape };
            let address = format!("[{address}+{}]", field * i64::from(walk.shape.size));
            self.load("", &Place { space: space.to_owned(), address }, shape, Tier::Data);
        }
    }

    /// Each trip may also update an element of the thread's own row or column of the output.
    fn walk_in_loop(&mut self, walk: &Walk, cursor: &Cursor, most: u32, scope: &Scope) {
        let (size, trips) = (walk.shape.size, self.trips(most, walk.edge != Edge::None));
        let stray = if walk.fault == Fault::MisalignedAlone { i64::from(size / 2) } else { 0 };
        let form = if stray == 0 { self.rng.u32(..3) } else { 0 };
        let pointer = self.address_at(cursor, size);
        let (bytes, elements) =
            (self.perhaps_opaque('l', walk.step() * i64::from(size) + stray), self.perhaps_opaque('r', walk.step()));
        let factor = self.perhaps_opaque('r', walk.factor);
        let own = self.rng.bool().then(|| self.own_line(most, size));
        self.count(&trips, walk.counter_step, scope, |this, counter, body| {
            let address = match form {
                0 => pointer.clone(),
                1 => this.address_at(cursor, size),
                _ => {
                    let (count, start, first) = (counter.low_word, counter.start, &cursor.index);
                    let steps = format!("sub.s32 @, {count}, {start}; mad.lo.s32 @, ?, {factor}, {first}");
                    let (index, base) = (this.steps('r', &steps), cursor.base.clone());
                    this.address_at(&Cursor { index, base, space: String::new(), sign: cursor.sign }, size)
                }
            };
            this.load_fields(walk, &cursor.space, &address);
            if let Some((line, step)) = &own {
                let place = |offset: i64| Place { space: ".global".into(), address: format!("[{line}+{offset}]") };
                if this.rng.bool() {
                    this.load("", &place(-step), walk.shape, Tier::Data);
                }
                this.store("", &place(0), walk.shape);
                this.emit(&format!("add.s64 {line}, {line}, {step}"));
            }
            if most < 10 && this.one_in(4) {
                this.jump(body);
                this.statements(body);
            }
            match form {
                0 => this.emit(&format!("add.s64 {pointer}, {pointer}, {bytes}")),
                1 => this.emit(&format!("add.s32 {0}, {0}, {elements}", cursor.index)),
                _ => {}
            }
        });
    }

    /// The address of the second of `length + 1` elements that only this thread uses, and the bytes to the next.
    fn own_line(&mut self, length: u32, size: u32) -> (String, i64) {
        let offset = i64::from(self.reserve_output(self.threads() * (length + 1) * size));
        let (across, along) = self.pick(&[(1, self.threads()), (length + 1, 1)]);
        let (step, length) = (i64::from(along * size), i64::from(length));
        let (first, step) = self.pick(&[(step, step), (step, step), ((length - 1) * step, -step)]);
        let steps = format!("mad.wide.<s32/u32> @, %id, {}, %output; add.s64 @, ?, {}", across * size, offset + first);
        (self.steps('l', &steps), step)
    }

    /// Loads and stores of several widths within the thread's own structure.
    pub(super) fn record_access(&mut self, _: &Scope) {
        let (size, align) = self.pick(&[(3, 1), (6, 2), (8, 8), (12, 4), (16, 16), (24, 8), (80, 16)]);
        let offset = self.reserve_output(self.threads() * size);
        let record = self.compute('l', Tier::Index, &format!("mad.wide.<s32/u32> @, %id, {size}, %output"));
        let mut shape = self.shape(align);
        for _ in 0..self.rng.u32(2..6) {
            shape = if self.one_in(3) { self.shape(align) } else { shape };
            let address = format!("[{record}+{}]", offset + self.rng.u32(..size / shape.size) * shape.size);
            let place = Place { space: ".global".into(), address };
            if self.one_in(3) { self.store("", &place, shape) } else { self.load("", &place, shape, Tier::Data) }
        }
    }
}

impl Walk {
    fn step(&self) -> i64 {
        self.counter_step * self.factor
    }
}
