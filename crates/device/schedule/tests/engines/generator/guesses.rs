//! Indices whose pattern a compiler may speculate on: quotients, remainders, clamps and masks of a thread's number.

use super::memory::INPUT_SIZE;
use super::values::Tier;
use super::{Generator, Scope};

impl Generator {
    /// Loads by such an index where it is in range, and observes it after that.
    pub(super) fn guessable_load(&mut self, scope: &Scope) {
        let ((class, bits), sign) = (self.pick(&[('r', 32), ('r', 32), ('l', 64)]), self.pick(&['s', 'u']));
        // The counter may cross zero, or wrap in some width.
        let start =
            self.pick(&[0, 0, 0, 5, 1000, -20, i64::from(i32::MAX) - 40, i64::from(u32::MAX) - 40, i64::MAX - 40]);
        let start = self.perhaps_opaque(class, if bits == 32 { (start as i32).into() } else { start });
        let number = format!("cvt.u{bits}.u32 @, <%id/%id/%column/%column/%thread/%tid_x/%row>");
        let mut index =
            self.steps(class, &format!("{number}; mul.lo.s{bits} @, ?, <1/1/1/2>; add.s{bits} @, ?, {start}"));
        let mut results = Vec::new();
        for _ in 0..self.rng.u32(1..3) {
            index = self.guessable_step(&index, class, &format!("{sign}{bits}"));
            results.push(index.clone());
        }
        let (shape, wide) =
            (self.shape(8), self.compute('l', Tier::Index, &format!("cvt.{sign}64.{sign}{bits} @, {index}")));
        self.load_if_inside(&wide, -i64::from(INPUT_SIZE / 2 / shape.size), shape, false);
        if self.one_in(3) {
            self.statements(scope);
        }
        results.iter().for_each(|result| self.observe(class, result));
    }

    fn guessable_step(&mut self, counter: &str, class: char, ty: &str) -> String {
        let operand = self.pick(&[0, 1, 3, 24, 32, 40, 100, 100, 255, 1000, -1, -70, i64::from(i32::MAX)]);
        let (operand, bits) = (self.perhaps_opaque(class, operand), &ty[1..]);
        let steps = match self.rng.u32(..9) {
            0..3 => format!("<div/rem>.{ty} @, {counter}, {operand}"),
            3 => format!("div.{ty} @, {counter}, {operand}; mul.lo.{ty} @, ?, {operand}; sub.{ty} @, {counter}, ?"),
            4 => format!("max.{ty} @, {counter}, <0/2>; min.{ty} @, ?, {operand}"),
            5 => format!("<and/or/xor>.b{bits} @, {counter}, {operand}"),
            6 => format!("mul.hi.{ty} @, {counter}, 0x10624dd3; shr.{ty} @, ?, <4/6>"),
            7 if class == 'l' => return self.bypassed_division(counter, &operand, ty),
            _ => {
                let is_edge = self.compute('p', Tier::Index, &format!("setp.<eq/lt/ge>.{ty} @, {counter}, {operand}"));
                let moved = self.compute(class, Tier::Index, &format!("sub.{ty} @, {counter}, {operand}"));
                format!("selp.b{bits} @, <0/{moved}>, {counter}, {is_edge}")
            }
        };
        self.steps(class, &steps)
    }

    /// LLVM divides 64 bits so: by a narrow division, if both operands fit that.
    fn bypassed_division(&mut self, a: &str, b: &str, ty: &str) -> String {
        let high = self.steps('l', &format!("or.b64 @, {a}, {b}; and.b64 @, ?, 0xffffffff00000000"));
        let is_narrow = self.compute('p', Tier::Index, &format!("setp.eq.u64 @, {high}, 0"));
        let (quotient, narrow, done) = (self.temporary('l'), self.label(), self.label());
        self.emit(&format!("@{is_narrow} bra {narrow}; div.{ty} {quotient}, {a}, {b}; bra {done}"));
        self.place(&narrow);
        let [a, b] = [a, b].map(|side| {
            let wide = self.compute('l', Tier::Index, &format!("mov.b64 @, {side}"));
            self.compute('r', Tier::Index, &format!("cvt.u32.u64 @, {wide}"))
        });
        let low = self.compute('r', Tier::Index, &format!("div.u32 @, {a}, {b}"));
        self.emit(&format!("cvt.u64.u32 {quotient}, {low}"));
        self.place(&done);
        quotient
    }
}
