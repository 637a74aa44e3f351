//! Local arrays, the stack slots of unoptimised code, and `alloca`.

use super::memory::{Memory, Place};
use super::values::Tier;
use super::{Generator, Scope};

/// The bytes of a frame that hold numbers. Two slots for pointers follow, whose bits never reach the output.
pub const LOCAL_SIZE: u32 = 64;
pub const FRAME_SIZE: u32 = LOCAL_SIZE + 16;

/// How a function uses its frame. One use can rule out a way of compiling the whole frame, so most keep to one.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Frame {
    #[default]
    Anyhow,
    /// With no generic address, so that it can be interleaved.
    Array,
    /// At constant offsets, so that it can be promoted to registers.
    Slots,
}

impl Generator {
    pub(super) fn local_access(&mut self, scope: &Scope) {
        self.function.uses_local = true;
        let frame = self.function.frame;
        match frame {
            Frame::Slots | Frame::Anyhow if self.one_in(5) => self.byte_loop(),
            Frame::Slots => (0..self.rng.u32(1..4)).for_each(|_| self.slot_access()),
            Frame::Anyhow if self.one_in(3) => self.slot_access(),
            _ if self.one_in(4) => self.local_loop(scope),
            _ => {
                let (size, tier) = (1 << self.rng.u32(..5), self.any_tier());
                for _ in 0..2 {
                    let index = self.compute('r', tier, &format!("and.b32 @, $r, {}", LOCAL_SIZE / size - 1));
                    let place = self.element(Memory::Local, 0, &index, size);
                    self.load_or_store(&place, size);
                }
            }
        }
    }

    fn local_loop(&mut self, scope: &Scope) {
        let (size, step) = (1 << self.rng.u32(..4), self.pick(&[1, -1]));
        let (trips, first) = (self.trips(8, false), if step == 1 { 0 } else { LOCAL_SIZE / size - 1 });
        let index = self.compute('r', Tier::Block, &format!("add.s32 @, <0/%zero>, {first}"));
        self.count(&trips, step, scope, |this, _, _| {
            for _ in 0..2 {
                let place = this.element(Memory::Local, 0, &index, size);
                this.load_or_store(&place, size);
            }
            this.emit(&format!("add.s32 {index}, {index}, {step}"));
        });
    }

    /// A loop as LLVM writes it for `memset` or `memcpy`. The two stretches may overlap.
    fn byte_loop(&mut self) {
        let (length, top) = (self.rng.u32(1..=LOCAL_SIZE / 2), self.label());
        let [from, to] = [(); 2].map(|()| self.rng.u32(..=LOCAL_SIZE - length) & self.pick(&[!0, !3, !7]));
        let (counter, address, more) = (self.temporary('l'), self.temporary('l'), self.temporary('p'));
        let (space, start) = self.pick(&[("", "%frame"), (".local", "depot")]);
        self.emit(&format!("mov.u64 {counter}, 0"));
        self.place(&top);
        self.emit(&format!("mov.u64 {address}, {start}; add.s64 {address}, {address}, {counter}"));
        let byte = self.compute('h', Tier::Data, &format!("<ld{space}.u8 @, [{address}+{from}]/mov.u16 @, 0x85>"));
        self.emit(&format!("st{space}.u8 [{address}+{to}], {byte}; add.s64 {counter}, {counter}, 1"));
        self.emit(&format!("setp.<lt/ne>.u64 {more}, {counter}, {length}; @{more} bra {top}"));
    }

    fn slot_access(&mut self) {
        let (size, pointer_slot) = (1 << self.rng.u32(..5), LOCAL_SIZE + 8 * self.rng.u32(..2));
        let offset = self.rng.u32(..LOCAL_SIZE / 2 / size) * size;
        let (space, address) = match self.rng.u32(..16) {
            0..4 => (".local", format!("[depot+{offset}]")),
            4..8 => ("", format!("[%frame+{offset}]")),
            8 => ("", format!("[{}]", self.compute('l', Tier::Block, &format!("or.b64 @, %frame, {}", offset % 16)))),
            9..13 => {
                let pointer = self.compute('l', Tier::Data, &format!("ld.u64 @, [%frame+{pointer_slot}]"));
                ("", format!("[{pointer}+{offset}]"))
            }
            13 if self.one_in(3) => return self.emit(&format!("st.u64 [%frame+{pointer_slot}], %frame")),
            _ => {
                let word = self.compute('l', Tier::Block, &format!("add.u64 @, %frame, {}", offset & !3));
                return self.call_with_pointer(&word);
            }
        };
        self.load_or_store(&Place { space: space.into(), address }, size);
    }

    /// One thread's element is misaligned, or beyond its stack.
    pub(super) fn faulty_local_access(&mut self) {
        self.function.uses_local = true;
        let (size, is_victim, tier) = (2 << self.rng.u32(..3), self.is_victim(), self.any_tier());
        let beyond = if self.may_grow_stack || self.function.frame != Frame::Array { 1 << 20 } else { FRAME_SIZE };
        let bad = self.pick(&[i64::from(beyond), i64::from(size / 2), -i64::from(size)]);
        let offset = self.compute('r', tier, &format!("and.b32 @, $r, {}", LOCAL_SIZE - size));
        let (done, shape) = (self.label(), self.whole_shape(size));
        self.emit(&format!("<@!{is_victim} bra {done}; /> selp.b32 {offset}, {bad}, {offset}, {is_victim}"));
        let address = self.steps('l', &format!("mov.u64 @, depot; mad.wide.s32 @, {offset}, 1, ?"));
        let place = Place { space: ".local".into(), address: format!("[{address}]") };
        if self.rng.bool() {
            self.store("", &place, shape)
        } else {
            self.load("", &place, shape, Tier::Data)
        }
        self.place(&done);
    }

    /// The last word of the new array has to outlast the statements that follow, calls among them.
    pub(super) fn dynamic_array(&mut self, scope: &Scope) {
        let (tier, saved, array) = (self.any_tier(), self.temporary('l'), self.temporary('l'));
        let bytes = self.compute('l', tier, "and.b64 @, $l, 56; add.s64 @, @, 8");
        self.emit(&format!("stacksave.u64 {saved}; alloca.u64 {array}, {bytes}, <8/16/64>"));
        self.emit(&format!("add.s64 {array}, {array}, {bytes}; st.local.b64 [{array}+-8], #l"));
        self.statements(&Scope { escapes: Vec::new(), ..scope.uniform() });
        let kept = self.compute('l', Tier::Data, &format!("ld.local.b64 @, [{array}+-8]"));
        self.observe('l', &kept);
        self.emit(&format!("stackrestore.u64 {saved}"));
    }

    pub(super) fn initialise_frame(&mut self) {
        if !self.function.uses_local {
            return;
        }
        for offset in (0..LOCAL_SIZE).step_by(16) {
            self.emit(&format!("st.local.v2.b64 [depot+{offset}], {{#l, #l}}"));
        }
        if self.function.frame != Frame::Array {
            self.emit("mov.u64 %frame, depot; cvta.local.u64 %frame, %frame");
            for (slot, target) in [(LOCAL_SIZE, 16), (LOCAL_SIZE + 8, 32)] {
                let pointer = self.compute('l', Tier::Block, &format!("add.u64 @, %frame, {target}"));
                self.emit(&format!("st.u64 [%frame+{slot}], {pointer}"));
            }
        }
    }
}
