//! Direct, indirect and recursive calls.

use super::values::Tier;
use super::{Generator, Scope};

pub const PARAMETERS: &str = ".param .b64 output, .param .b64 input, .param .align 8 .b8 pair[16]";

/// More instructions than the JIT takes into the unit of a hot function.
const BULK: usize = 3100;

impl Generator {
    /// `update` changes a word through a pointer. `helper` is cheap, and now and then calls `bulky`, which is large.
    pub(super) fn helpers(&self) -> String {
        let bulk = "add.u32 %x, %x, 3;".repeat(if self.has_bulky_helper { BULK } else { 1 });
        format!(
            ".func update(.reg .b64 %at, .reg .b32 %by) {{
    .reg .b32 %x; ld.u32 %x, [%at]; mad.lo.u32 %x, %x, 5, %by; st.u32 [%at], %x; ret;
}}
.func (.reg .b32 %x) bulky(.reg .b32 %n) {{ mov.u32 %x, %n; {bulk} ret; }}
.func (.reg .b32 %x) helper(.reg .b32 %n) {{
    .reg .pred %p; and.b32 %x, %n, 63; setp.eq.u32 %p, %x, 9; @%p call (%x), bulky, (%n); ret;
}}
"
        )
    }

    pub(super) fn call_with_pointer(&mut self, pointer: &str) {
        self.emit(&format!("call update, ({pointer}, #r)"));
    }

    pub(super) fn call_helper(&mut self, argument: &str) {
        let result = self.compute('r', Tier::Data, &format!("call (@), helper, ({argument})"));
        self.observe('r', &result);
    }

    pub(super) fn call(&mut self, scope: &Scope) {
        let callable = self.callees.iter().filter(|callee| scope.whole_block || !callee.needs_whole_block);
        let callable: Vec<_> = callable.cloned().collect();
        if callable.is_empty() {
            return;
        }
        let chosen = self.rng.usize(..callable.len());
        let [first, second] = [chosen, (chosen + 1) % callable.len()].map(|index| callable[index].clone());
        let tier = if first.needs_whole_block || second.needs_whole_block { Tier::Block } else { self.any_tier() };
        let depth = self.compute('r', tier, "rem.u32 @, #r, 3");
        if self.genre.has_real_calls() && self.rng.bool() {
            let [a, b] = [first, second].map(|it| self.compute('l', Tier::Block, &format!("mov.u64 @, {}", it.name)));
            let (is_first, prototype) = (self.condition(tier), self.label());
            let target = self.compute('l', tier, &format!("selp.b64 @, {a}, {b}, {is_first}"));
            self.emit(&format!("{prototype}: .callprototype (.param .b64 result) _ ({PARAMETERS})"));
            self.call_at_depth(&target, &format!(", {prototype}"), &depth);
        } else {
            self.call_at_depth(&first.name, "", &depth);
        }
    }

    /// Calls the function that is being written, unless its `%depth` is used up.
    pub(super) fn recurse(&mut self, name: &str) {
        let (is_bottom, done) = (self.compute('p', Tier::Data, "setp.eq.u32 @, %depth, 0"), self.label());
        self.emit(&format!("@{is_bottom} bra {done}"));
        let depth = self.compute('r', Tier::Data, "sub.u32 @, %depth, 1");
        self.call_at_depth(name, "", &depth);
        self.place(&done);
    }

    fn call_at_depth(&mut self, target: &str, prototype: &str, depth: &str) {
        let tier = self.any_tier();
        self.function.code += "\t{\n";
        self.emit(".param .b64 first; .param .b64 second; .param .align 8 .b8 third[16]; .param .b64 returned");
        self.emit("st.param.b64 [first], %output; st.param.b64 [second], %input");
        self.emit_in(
            tier,
            &format!("st.param.b32 [third], #r; st.param.b32 [third+4], {depth}; st.param.b64 [third+8], #l"),
        );
        self.emit(&format!("call (returned), {target}, (first, second, third){prototype}"));
        let result = self.emit_in(Tier::Data, "ld.param.b64 =l, [returned]");
        self.function.code += "\t}\n";
        self.observe('l', &result[0].1);
    }
}
