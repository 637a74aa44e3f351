//! What the device does for a thread: its heap, asynchronous copies and matrix products.

use super::memory::{INPUT_SIZE, Memory, Place};
use super::values::Tier;
use super::{Generator, Scope};

pub const HEAP_FUNCTIONS: &str =
    ".extern .func (.param .b64 block) malloc(.param .b64 size);\n.extern .func free(.param .b64 block);";

impl Generator {
    /// Each lane has a range of its own, which it fills in a counted loop and reads by a varying index.
    pub(super) fn heap_block(&mut self, scope: &Scope) {
        let (shape, block, length) = (self.shape(8), self.temporary('l'), self.pick(&[1u32, 4, 8]));
        // The largest are ranges of the table, and the others slots of a slab.
        let spare = if self.threads() <= 128 { self.pick(&[0, 0, 24, 5000]) } else { 0 };
        let call = format!("st.param.b64 [size], {}; call (block), malloc, (size)", length * shape.size + spare);
        self.emit(&format!("{{ .param .b64 size; .param .b64 block; {call}; ld.param.b64 {block}, [block]"));
        self.function.code += "}\n";
        let (trips, pointer) =
            (self.trips(length, true), self.compute('l', Tier::Data, &format!("mov.b64 @, {block}")));
        let space = self.pick(&["", ".global"]);
        let at = |address: &str| Place { space: space.into(), address: format!("[{address}]") };
        self.count(&trips, 1, scope, |this, _, _| {
            this.store("", &at(&pointer), shape);
            this.emit(&format!("add.s64 {pointer}, {pointer}, {}", shape.size));
        });
        let index = self.compute('r', Tier::Data, &format!("and.b32 @, #r, {}", length - 1));
        let element = self.compute('l', Tier::Data, &format!("mad.wide.u32 @, {index}, {}, {block}", shape.size));
        let guard = self.guard(Tier::Data);
        self.load(&guard, &at(&element), shape, Tier::Data);
        self.emit(&format!("{{ .param .b64 block; st.param.b64 [block], {block}; call free, (block)"));
        self.function.code += "}\n";
    }

    /// A copy into the thread's own part of shared memory, which it reads after the wait.
    pub(super) fn asynchronous_copy(&mut self, _: &Scope) {
        let size = self.pick(&[4, 8, 16]);
        let Some(offset) = self.reserve_shared(self.block_threads() * size) else { return };
        let index = self.compute('r', Tier::Data, &format!("and.b32 @, <%id/#r>, {}", INPUT_SIZE / size - 1));
        let from = self.compute('l', Tier::Data, &format!("mad.wide.u32 @, {index}, {size}, %input"));
        let to = self.steps('r', &format!("mov.u32 @, tile; mad.lo.s32 @, %thread, {size}, ?"));
        let (guard, length) =
            (self.guard(Tier::Data), self.compute('r', Tier::Data, &format!("rem.u32 @, #r, {}", size + 1)));
        self.emit(&format!("{guard}cp.async.ca.shared.global [{to}+{offset}], [{from}], {size}</, {length}>"));
        self.emit("<cp.async.wait_all/cp.async.commit_group; cp.async.wait_group 0>");
        let (place, shape) = (self.element(Memory::Shared, offset, "%thread", size), self.shape(size));
        self.load("", &place, shape, Tier::Data);
    }

    /// For kernels whose warps are whole, and stay so.
    pub(super) fn matrix_product(&mut self, scope: &Scope) {
        if !scope.whole_block {
            return;
        }
        let product = self.pick(&[
            "m8n8k16.row.col.s32.<s8/u8>.<s8/u8>.s32 {=r, =r}, {#r}, {#r}, {#r, #r}",
            "m8n8k4.row.col.f64.f64.f64.f64 {=d, =d}, {#d}, {#d}, {#d, #d}",
            "m16n8k8.row.col.f16.f16.f16.f16 {=r, =r}, {#r, #r}, {#r}, {#r, #r}",
        ]);
        self.assign(Tier::Data, &format!("mma.sync.aligned.{product}"));
    }
}
