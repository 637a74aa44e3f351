//! Barriers, shuffles and votes.

use super::values::Tier;
use super::{Generator, Scope};

/// The `lop3` table that takes each bit from the second operand where the third is set, and else from the first.
const SECOND_IF_THIRD: u8 = 0xd8;

impl Generator {
    pub(super) fn barrier(&mut self, scope: &Scope) {
        if !scope.whole_block {
            return;
        }
        let tier = self.any_tier();
        let holds = self.condition(tier);
        let template = match self.rng.u32(..3) {
            0 => "<bar.sync/barrier.sync> <0/0/5>".to_owned(),
            1 => format!("bar.red.popc.u32 =r, 0, </!>{holds}"),
            _ => format!("bar.red.<and/or>.pred =p, 0, </!>{holds}"),
        };
        self.assign(Tier::Block, &template);
    }

    pub(super) fn ballot(&mut self, predicate: &str, members: &str) -> String {
        let lanes = self.temporary('r');
        self.emit(&format!("vote.sync.ballot.b32 {lanes}, {predicate}, {members}"));
        lanes
    }

    pub(super) fn vote(&mut self, scope: &Scope) {
        let Some(members) = &scope.members else { return };
        let tier = self.any_tier();
        let (holds, value) = (self.condition(tier), self.temporary('r'));
        self.emit_in(tier, &format!("and.b32 {value}, #r, <3/0x80000021/-1>"));
        let template = match self.rng.u32(..6) {
            0 | 1 => format!("vote.sync.ballot.b32 =r, </!>{holds}, {members}"),
            2 => format!("vote.sync.<all/any/uni>.pred =p, </!>{holds}, {members}"),
            3 => format!("match.<any.sync.b32 =r/all.sync.b32 =r|=p>, {value}, {members}"),
            4 => format!("redux.sync.<add.s32/min.s32/max.u32/and.b32/xor.b32> =r, {value}, {members}"),
            _ => format!("bar.warp.sync {members}"),
        };
        self.assign(Tier::Uniform, &template);
    }

    /// Lanes drop out one by one, and those that stay go on cooperating.
    pub(super) fn voting_loop(&mut self, scope: &Scope) {
        let Some(members) = &scope.members else { return };
        let (left, lanes, more) = (self.temporary('r'), self.temporary('r'), self.temporary('p'));
        let (top, done) = (self.label(), self.label());
        self.emit(&format!("and.b32 {left}, #r, 3; mov.b32 {lanes}, {members}"));
        self.place(&top);
        self.emit(&format!("setp.ne.s32 {more}, {left}, 0; vote.sync.ballot.b32 {lanes}, {more}, {lanes}"));
        self.emit(&format!("@!{more} bra {done}"));
        let body = scope.masked(lanes);
        self.shuffle(&body);
        self.statements(&body);
        self.emit(&format!("sub.s32 {left}, {left}, 1; bra {top}"));
        self.place(&done);
    }

    pub(super) fn shuffle(&mut self, scope: &Scope) {
        let Some(members) = &scope.members else { return };
        let [value, operand, source] = [(); 3].map(|()| self.temporary('r'));
        let (in_range, is_defined) = (self.temporary('p'), self.temporary('p'));
        let (value_tier, operand_tier) = (self.any_tier(), self.any_tier());
        self.emit_in(value_tier, &format!("mov.b32 {value}, #r"));
        self.emit_in(operand_tier, &format!("<and.b32 {operand}, #r, 31/mov.b32 {operand}, 1/mov.b32 {operand}, 16>"));

        let (mode, width) = (self.pick(&["up", "down", "bfly", "idx"]), self.pick(&[32, 32, 16, 4]));
        let control = ((32 - width) << 8) | if mode == "up" { 0 } else { 31 };
        self.emit(&format!("shfl.sync.{mode}.b32 {value}|{in_range}, {value}, {operand}, {control}, {members}"));

        // What comes from a lane that takes no part is undefined, so it is replaced.
        self.emit(&match mode {
            "up" => format!("sub.s32 {source}, %lane, {operand}"),
            "down" => format!("add.s32 {source}, %lane, {operand}"),
            "bfly" => format!("xor.b32 {source}, %lane, {operand}"),
            _ => format!("lop3.b32 {source}, %lane, {operand}, {}, {SECOND_IF_THIRD}", width - 1),
        });
        self.emit(&format!("selp.b32 {source}, {source}, %lane, {in_range}; mov.pred {is_defined}, 1"));
        let present = self.ballot(&is_defined, members);
        self.emit(&format!("bfe.u32 {present}, {present}, {source}, 1; setp.ne.b32 {is_defined}, {present}, 0"));
        self.assign(Tier::Data, &format!("selp.b32 =r, {value}, 0, {is_defined}; mov.pred =p, {in_range}"));
    }
}
