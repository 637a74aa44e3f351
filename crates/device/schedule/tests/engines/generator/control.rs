//! Branches, loops and exits.

use super::values::Tier;
use super::{Generator, Scope};

impl Generator {
    pub(super) fn branch(&mut self, scope: &Scope) {
        let tier = self.any_tier();
        let taken = self.condition(tier);
        let [then_scope, else_scope] = match &scope.members {
            _ if tier == Tier::Block => [scope.uniform(), scope.uniform()],
            Some(members) if self.one_in(3) => {
                ["", "!"].map(|not| scope.masked(self.ballot(&format!("{not}{taken}"), members)))
            }
            _ => [scope.divergent(), scope.divergent()],
        };
        let (other, join) = (self.label(), self.label());
        self.emit(&format!("@!{taken} bra {other}"));
        self.statements(&then_scope);
        match self.rng.u32(..3) {
            0 => self.place(&other),
            1 => {
                self.emit(&format!("bra {join}"));
                self.place(&other);
                self.statements(&else_scope);
            }
            _ => {
                let inline = std::mem::take(&mut self.function.code);
                self.place(&other);
                self.statements(&else_scope);
                self.emit(&format!("bra {join}"));
                self.function.outlined += &std::mem::replace(&mut self.function.code, inline);
            }
        }
        self.place(&join);
    }

    pub(super) fn counted_loop(&mut self, scope: &Scope) {
        let tier = self.pick(&[Tier::Block, Tier::Block, Tier::Uniform, Tier::Index, Tier::Data]);
        let (counter, limit, more) = (self.temporary('r'), self.temporary('r'), self.temporary('p'));
        let (top, next, done) = (self.label(), self.label(), self.label());
        let body = self.escaping_to(&[&next, &done], tier, scope);
        let test = format!("setp.lt.s32 {more}, {counter}, {limit}");

        self.emit_in(tier, &format!("and.b32 {limit}, #r, 3; add.s32 {limit}, {limit}, <0/1/2>; mov.u32 {counter}, 0"));
        self.place(&top);
        let tests_first = self.rng.bool();
        if tests_first {
            self.emit(&format!("{test}; @!{more} bra {done}"));
        }
        self.use_counter(&counter, &body);
        self.statements(&body);
        self.place(&next);
        self.emit(&format!("add.s32 {counter}, {counter}, 1"));
        self.emit(&if tests_first { format!("bra {top}") } else { format!("{test}; @{more} bra {top}") });
        self.place(&done);
        self.use_counter(&counter, &scope.divergent());
    }

    /// A counter is the same in all the lanes that are in its loop, but not in those that have left it.
    fn use_counter(&mut self, counter: &str, scope: &Scope) {
        let tier = self.assignable_tier(scope);
        self.assign(
            tier,
            &format!("<mov.u32 =r, {counter}/add.s32 =r, #r, {counter}/mad.lo.s32 =r, {counter}, ^r, #r>"),
        );
    }

    /// The scope of a body that depends on a value of `tier`, and that can be left by way of `labels`.
    pub(super) fn escaping_to(&mut self, labels: &[&str], tier: Tier, scope: &Scope) -> Scope {
        let keeps_together = tier == Tier::Block && scope.whole_block && !self.one_in(3);
        let mut body = if keeps_together { scope.uniform() } else { scope.divergent() };
        body.escapes.extend(labels.iter().map(|&label| label.to_owned()));
        body
    }

    /// A `break`, a `continue` or a forward `goto`, out of any number of levels.
    pub(super) fn jump(&mut self, scope: &Scope) {
        if scope.escapes.is_empty() {
            return;
        }
        let tier = if scope.whole_block { Tier::Block } else { self.any_tier() };
        let (taken, target) = (self.condition(tier), self.pick(&scope.escapes));
        self.emit(&format!("@{taken} bra {target}"));
    }

    pub(super) fn escapable_block(&mut self, scope: &Scope) {
        let end = self.label();
        let body = self.escaping_to(&[&end], Tier::Block, scope);
        for _ in 0..2 {
            self.jump(&body);
            self.statements(&body);
        }
        self.place(&end);
    }

    /// Some cases fall through.
    pub(super) fn switch(&mut self, scope: &Scope) {
        let tier = self.any_tier();
        let body = if tier == Tier::Block { scope.uniform() } else { scope.divergent() };
        let (index, table, end) = (self.temporary('r'), self.label(), self.label());
        let cases = [self.label(), self.label(), self.label()];
        self.place(&table);
        self.emit(&format!(".branchtargets {}, {end}", cases.join(", ")));
        self.emit_in(tier, &format!("and.b32 {index}, #r, 3; brx.idx {index}, {table}"));
        for case in cases {
            self.place(&case);
            self.statements(&body);
            if !self.one_in(3) {
                self.emit(&format!("bra {end}"));
            }
        }
        self.place(&end);
    }

    /// A loop with two entries.
    pub(super) fn irreducible_loop(&mut self, scope: &Scope) {
        let (counter, more, top, middle) = (self.temporary('r'), self.temporary('p'), self.label(), self.label());
        let (entry_tier, count_tier) = (self.any_tier(), self.any_tier());
        let skips = self.condition(entry_tier);
        self.emit_in(count_tier, &format!("and.b32 {counter}, #r, 3; @{skips} bra {middle}"));
        for label in [&top, &middle] {
            self.place(label);
            self.statements(&scope.divergent());
        }
        self.emit(&format!("sub.s32 {counter}, {counter}, 1; setp.ge.s32 {more}, {counter}, 0; @{more} bra {top}"));
    }

    pub(super) fn early_exit(&mut self, _: &Scope) {
        if !self.function.may_return {
            return;
        }
        // Two conditions, so that most threads stay for the rest of the kernel.
        let tier = self.any_tier();
        let (leaves, second, stay) = (self.condition(tier), self.condition(tier), self.label());
        self.emit(&format!("and.pred {leaves}, {leaves}, {second}"));
        match self.rng.u32(..3) {
            0 => self.emit(&format!("@{leaves} bra END")),
            1 => {
                self.store_sum();
                self.emit(&format!("@{leaves} <ret/exit>"));
            }
            _ => {
                self.emit(&format!("@!{leaves} bra {stay}"));
                self.store_sum();
                self.emit("ret");
                self.place(&stay);
            }
        }
    }
}
