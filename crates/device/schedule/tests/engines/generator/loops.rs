//! Loops whose trips a compiler can count, and loops that run long enough to be entered at their heads.

use super::values::Tier;
use super::{Generator, Scope};

/// More trips than the interpreter makes before it asks for compiled code.
const LONG_TRIPS: u32 = 4300;

/// How often a loop's body runs.
pub struct Trips {
    pub register: String,
    pub most: u32,
    pub tier: Tier,
}

/// On trip `k`, the low 32 bits of a loop's counter are `start + k * step`.
pub struct Counter {
    pub low_word: String,
    pub start: i32,
}

impl Generator {
    /// A number, or a uniform register that holds it without the compiler knowing.
    pub(super) fn perhaps_opaque(&mut self, class: char, number: i64) -> String {
        match class {
            _ if self.rng.bool() => number.to_string(),
            'r' => self.compute('r', Tier::Block, &format!("add.s32 @, %zero, {number}")),
            _ => self.compute('l', Tier::Block, &format!("cvt.u64.u32 @, %zero; add.s64 @, @, {number}")),
        }
    }

    /// Unless they have to be exact, they may be any number up to `most`.
    pub(super) fn trips(&mut self, most: u32, is_exact: bool) -> Trips {
        let (tier, template) = if is_exact || self.rng.bool() {
            (Tier::Block, format!("add.s32 @, <%zero/%zero/0>, {most}"))
        } else {
            (self.pick(&[Tier::Block, Tier::Block, Tier::Uniform, Tier::Data]), format!("rem.u32 @, #r, {}", most + 1))
        };
        Trips { register: self.compute('r', tier, &template), most, tier }
    }

    /// Writes a loop with any of the exit tests that compilers use. Its counter often ends just short of wrapping.
    pub(super) fn count(
        &mut self,
        trips: &Trips,
        step: i64,
        scope: &Scope,
        body: impl FnOnce(&mut Self, Counter, &Scope),
    ) {
        let ((class, bits), sign) = (self.pick(&[('r', 32), ('r', 32), ('l', 64)]), self.pick(&['s', 'u']));
        let relation = self.pick(if step > 0 { &["lt", "lt", "le", "ne"] } else { &["gt", "gt", "ge", "ne"] });
        let wrapped = |number: i128| if bits == 32 { i64::from(number as i32) } else { number as i64 };
        let start = wrapped(self.first_count(bits, sign, i128::from(step), trips.most, relation == "ne"));
        let (counter, more, top, done) = (self.temporary(class), self.temporary('p'), self.label(), self.label());
        let (tests_first, tests_old_value) = self.pick(&[(true, false), (false, false), (false, false), (false, true)]);

        // The bound lies anywhere between the last value that stays and the first that leaves.
        let slack = match relation {
            "ne" => 0,
            _ => self.rng.i64(0..step.abs()) + i64::from(relation.ends_with('e')),
        };
        let nearest = i128::from(start) - i128::from(slack * step.signum() + step * i64::from(tests_old_value));
        let multiply = if bits == 32 { "mad.lo.s32" } else { "mad.wide.s32" };
        let bound = format!("{multiply} @, {}, {step}, {}", trips.register, wrapped(nearest));
        let (bound, first) = (self.compute(class, Tier::Data, &bound), self.perhaps_opaque(class, start));
        let (mirrored, opposite) = match relation {
            "lt" => ("gt", "ge"),
            "le" => ("ge", "gt"),
            "gt" => ("lt", "le"),
            "ge" => ("le", "lt"),
            _ => ("ne", "eq"),
        };
        let (test, [stays, leaves]) = self.pick(&[
            (format!("setp.{relation}.{sign}{bits} {more}, {counter}, {bound}"), ["", "!"]),
            (format!("setp.{mirrored}.{sign}{bits} {more}, {bound}, {counter}"), ["", "!"]),
            (format!("setp.{opposite}.{sign}{bits} {more}, {counter}, {bound}"), ["!", ""]),
        ]);
        let advance = format!("add.s{bits} {counter}, {counter}, {step}");

        self.emit(&format!("mov.b{bits} {counter}, {first}"));
        if !tests_first {
            self.emit(&format!("setp.eq.u32 {more}, {}, 0; @{more} bra {done}", trips.register));
        }
        self.place(&top);
        if tests_first {
            self.emit(&format!("{test}; @{leaves}{more} bra {done}"));
        }
        let low_word = self.compute('r', Tier::Data, &format!("cvt.u32.u{bits} @, {counter}"));
        let inner = self.escaping_to(&[&done], trips.tier, scope);
        body(self, Counter { low_word, start: start as i32 }, &inner);
        self.emit(&match (tests_first, tests_old_value) {
            (true, _) => format!("{advance}; bra {top}"),
            (_, true) => format!("{test}; {advance}; @{stays}{more} bra {top}"),
            _ => format!("{advance}; {test}; @{stays}{more} bra {top}"),
        });
        self.place(&done);
        if self.one_in(3) {
            self.observe(class, &counter);
        }
    }

    /// A value from which a counter can go a step back and `trips` steps on without wrapping, unless it `may_wrap`.
    fn first_count(&mut self, bits: u32, sign: char, step: i128, trips: u32, may_wrap: bool) -> i128 {
        let (half, way) = (1i128 << (bits - 1), step * i128::from(trips));
        let (least, most) = if sign == 's' { (-half, half - 1) } else { (0, 2 * half - 1) };
        let start = self.pick(&[0, 0, -way, -way / 2, half - way / 2, least, most]);
        if may_wrap { start } else { start.clamp(least - way.min(-step), most - way.max(-step)) }
    }

    /// Runs a few statements on some trips, and a little arithmetic or a call on all of them.
    pub(super) fn long_loop(&mut self, scope: &Scope) {
        let (counter, skips, top, next) = (self.temporary('r'), self.temporary('p'), self.label(), self.label());
        let (phase, body) = (self.rng.u32(..512), Scope { escapes: Vec::new(), ..scope.uniform() });
        self.emit(&format!("mov.u32 {counter}, 0"));
        self.place(&top);
        self.arithmetic(&body);
        if self.one_in(3) {
            self.call_helper(&counter);
        }
        let low_bits = self.compute('r', Tier::Block, &format!("and.b32 @, {counter}, 511"));
        self.emit(&format!("setp.ne.u32 {skips}, {low_bits}, {phase}; @{skips} bra {next}"));
        self.statements(&body);
        self.place(&next);
        self.emit(&format!("add.s32 {counter}, {counter}, 1; setp.lt.u32 {skips}, {counter}, {LONG_TRIPS}"));
        self.emit(&format!("@{skips} bra {top}"));
    }

    /// A loop with barriers, across which each thread keeps a predicate, a float and an index that moves on.
    pub(super) fn staged_loop(&mut self, scope: &Scope) {
        if !scope.whole_block {
            return;
        }
        let (most, step, tier) = (self.rng.u32(1..4), self.pick(&[1, -1, 16]), self.any_tier());
        let (trips, holds) = (self.trips(most, true), self.condition(tier));
        let total = self.compute('f', Tier::Data, "mov.f32 @, #f");
        let index = self.compute('r', Tier::Index, "mov.u32 @, <%id/%tid_x/#r>");
        self.count(&trips, step, scope, |this, _, body| {
            this.exchange(body);
            this.emit(&format!("@{holds} fma.rn.f32 {total}, #f, $f, {total}; xor.pred {holds}, {holds}, #p"));
            this.emit(&format!("add.s32 {index}, {index}, <1/64/%ntid_x>"));
            this.statements(body);
        });
        self.observe('f', &total);
        self.observe('r', &index);
    }
}
