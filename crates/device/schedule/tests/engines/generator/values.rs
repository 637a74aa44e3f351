//! Registers, constants, and the templates that stand for them.

use super::{Generator, Scope};

/// How a register's value differs between threads. A register is computed from its own tier and lower ones, which
/// stops every value from soon depending on all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Certainly the same in the whole block, so it can decide whether a barrier is reached.
    Block,
    /// Computed from uniform values, but perhaps under divergent control flow, which an engine has to notice.
    Uniform,
    /// Computed from thread numbers, so often a linear function of the lane.
    Index,
    Data,
}

pub const TIERS: [Tier; 4] = [Tier::Block, Tier::Uniform, Tier::Index, Tier::Data];

/// Predicates, integers of 16, 32 and 64 bits, floats and doubles.
pub const CLASSES: [char; 6] = ['p', 'h', 'r', 'l', 'f', 'd'];

pub fn register_type(class: char) -> &'static str {
    match class {
        'p' => "pred",
        'h' => "b16",
        'r' => "b32",
        'l' => "b64",
        'f' => "f32",
        _ => "f64",
    }
}

/// There are few, so that each is assigned many times.
pub fn registers(class: char, tier: Tier) -> impl ExactSizeIterator<Item = String> {
    (0..if class == 'r' { 3 } else { 2 }).map(move |number| format!("%{class}{tier:?}{number}"))
}

pub fn declarations(temporaries: usize) -> String {
    let declare = |class| {
        let pools = TIERS.map(|tier| format!("%{class}{tier:?}<{}>", registers(class, tier).len()));
        format!(".reg .{} {}, %{class}<{}>;\n", register_type(class), pools.join(", "), temporaries + 1)
    };
    CLASSES.map(declare).concat()
}

#[rustfmt::skip]
const EDGE_FLOATS: [u32; 14] = [
    0, 1, 0x007f_ffff, 0x0080_0000, 0x3f00_0000, 0x3f80_0000, 0x4020_0000, 0x4f00_0000, 0x4f80_0000, 0x5f00_0000,
    0x7f7f_ffff, 0x7f80_0000, 0x7fc0_0000, 0x7f80_0001,
];

/// The upper halves of doubles.
#[rustfmt::skip]
const EDGE_DOUBLES: [u64; 12] = [
    0, 0x000f_ffff, 0x0010_0000, 0x3810_0000, 0x3fe0_0000, 0x3ff0_0000, 0x4004_0000, 0x41e0_0000, 0x43e0_0000,
    0x7fef_ffff, 0x7ff0_0000, 0x7ff8_0000,
];

impl Generator {
    /// Writes instructions, with `; ` between them, and returns the registers that `=` stood for, with their classes.
    ///
    /// | In a template | Stands for |
    /// |---|---|
    /// | `<a/b/c>` | one of the choices |
    /// | `=r` | a register of class `r` and this tier, to assign |
    /// | `#r` | a register of this tier or a lower one |
    /// | `$r` | such a register, or a constant |
    /// | `^r` | a small constant or a uniform register, which keeps an index linear |
    pub(super) fn emit_in(&mut self, tier: Tier, template: &str) -> Vec<(char, String)> {
        let mut chosen = String::new();
        for (index, part) in template.split(['<', '>']).enumerate() {
            chosen += if index % 2 == 0 { part } else { self.pick(&part.split('/').collect::<Vec<_>>()) };
        }
        let (mut text, mut assigned) = (String::new(), Vec::new());
        let mut characters = chosen.chars();
        while let Some(sigil) = characters.next() {
            if !"=#$^".contains(sigil) {
                text.push(sigil);
                continue;
            }
            let class = characters.next().expect("a class follows a sigil");
            text += &match sigil {
                '=' if self.function.is_defining => {
                    assigned.push((class, self.temporary(class)));
                    assigned[assigned.len() - 1].1.clone()
                }
                '=' => {
                    // The destinations of one instruction have to differ.
                    let free = registers(class, tier).filter(|name| !assigned.contains(&(class, name.clone())));
                    let register = self.pick(&free.collect::<Vec<_>>());
                    assigned.push((class, register.clone()));
                    register
                }
                '$' if self.one_in(4) => self.constant(class),
                '^' if self.one_in(3) => self.source(class, tier.min(Tier::Uniform)),
                '^' => self.rng.i32(-4..9).to_string(),
                _ => self.source(class, tier),
            };
        }
        for instruction in text.split("; ") {
            self.function.code += &format!("\t{instruction};\n");
        }
        if self.function.is_defining {
            self.function.definitions.extend(assigned.iter().map(|(class, name)| (tier, *class, name.clone())));
        }
        assigned
    }

    /// Writes instructions in which `@` stands for a fresh register, and returns that.
    pub(super) fn compute(&mut self, class: char, tier: Tier, template: &str) -> String {
        let register = self.temporary(class);
        self.emit_in(tier, &template.replace('@', &register));
        register
    }

    /// Like [`Self::emit_in`], and often makes the results count towards the output before they are overwritten.
    pub(super) fn assign(&mut self, tier: Tier, template: &str) {
        for (class, register) in self.emit_in(tier, template) {
            if self.rng.bool() {
                self.observe(class, &register);
            }
        }
    }

    pub(super) fn observe(&mut self, class: char, register: &str) {
        let (word, bits) = (self.temporary('r'), self.temporary('l'));
        self.emit(&match class {
            'p' => format!("selp.b64 {bits}, 1, 0, {register}"),
            'h' => format!("cvt.u64.u16 {bits}, {register}"),
            'r' => format!("cvt.u64.u32 {bits}, {register}"),
            'f' => format!("mov.b32 {word}, {register}; cvt.u64.u32 {bits}, {word}"),
            _ => format!("mov.b64 {bits}, {register}"),
        });
        // The shift carries high bits downwards, so that two wrong sign bits do not cancel.
        self.emit(&format!("add.u64 {bits}, {bits}, %sum; shr.u64 %sum, {bits}, 7; xor.b64 %sum, %sum, {bits}"));
    }

    fn source(&mut self, class: char, highest: Tier) -> String {
        let tier = if self.one_in(3) { self.pick(&TIERS[..=highest as usize]) } else { highest };
        match self.definition(class, tier) {
            Some(register) if self.function.is_defining || !self.one_in(4) => register,
            _ => self.pick(&registers(class, tier).collect::<Vec<_>>()),
        }
    }

    /// One of the latest registers that [`Self::definitions`] made.
    pub(super) fn definition(&mut self, class: char, tier: Tier) -> Option<String> {
        let latest = self.function.definitions.iter().rev().filter(|known| (known.0, known.1) == (tier, class));
        self.rng.choice(latest.take(4).map(|known| known.2.clone()).collect::<Vec<_>>())
    }

    /// A register that belongs to one statement.
    pub(super) fn temporary(&mut self, class: char) -> String {
        self.names += 1;
        format!("%{class}{}", self.names)
    }

    pub(super) fn any_tier(&mut self) -> Tier {
        self.pick(&TIERS)
    }

    pub(super) fn assignable_tier(&mut self, scope: &Scope) -> Tier {
        let tiers = [Tier::Block, Tier::Uniform, Tier::Uniform, Tier::Index, Tier::Data, Tier::Data, Tier::Data];
        self.pick(&tiers[usize::from(!scope.whole_block)..])
    }

    /// `@p `, `@!p ` or, more often, nothing.
    pub(super) fn guard(&mut self, highest: Tier) -> String {
        if !self.one_in(4) {
            return String::new();
        }
        let tier = self.any_tier().min(highest);
        format!("@{}{} ", self.pick(&["", "!"]), self.condition(tier))
    }

    /// A fresh predicate that has a fair chance of going either way.
    pub(super) fn condition(&mut self, tier: Tier) -> String {
        let (holds, word) = (self.temporary('p'), self.temporary('r'));
        let template = match (tier, self.rng.u32(..5)) {
            (_, 0) => format!("mov.pred {holds}, #p"),
            (_, 1) => format!("setp.<lt/ge>.<s32/u32> {holds}, #r, $r"),
            (Tier::Index, 2 | 3) => {
                let limits =
                    [("%tid_x", self.block[0]), ("%tid_y", self.block[1]), ("%lane", 32), ("%id", self.threads())];
                let (index, limit) = self.pick(&limits);
                format!("setp.<lt/le/gt/ge/eq/ne>.<s32/u32> {holds}, {index}, {}", self.rng.u32(..=limit))
            }
            _ => format!("and.b32 {word}, #r, <1/2/3/4/32>; setp.<eq/ne>.b32 {holds}, {word}, 0"),
        };
        self.emit_in(tier, &template);
        holds
    }

    /// Gives every register of a tier a value. The lower tiers have theirs already.
    pub(super) fn initialise_tier(&mut self, tier: Tier) {
        let word = match tier {
            // A callee's seed may differ between threads.
            Tier::Block if !self.function.is_kernel => "mad.lo.s32 @, %block, <1/3/-5>, <0/1/-7>",
            Tier::Block => "mad.lo.s32 @, <%seed/%seed/%block/%ctaid_x/%ntid_x>, <1/1/3/-5>, <0/1/-7>",
            Tier::Uniform => "<add.s32/xor.b32/mul.lo.s32> @, <%seed/%block/%ctaid_y>, <0/2/-3/32/77>",
            Tier::Index => "add.s32 @, <%id/%thread/%tid_x/%tid_x/%tid_y/%lane>, <0/0/0/-5/-32/32760/2147483630>",
            Tier::Data => "mad.lo.s32 @, %id, 0x9e3779b1, %seed; mul.hi.u32 @, @, @",
        };
        for (class, template) in [
            ('r', word),
            ('p', "setp.lt.s32 @, #r, $r"),
            ('h', "cvt.u16.u32 @, #r"),
            ('l', "mul.wide.<s32/u32> @, #r, <1/4/-8/0x7654321>"),
            ('f', "cvt.rn.f32.s32 @, #r; mul.rn.f32 @, @, <0.37/1e-8>"),
            ('d', "cvt.rn.f64.s32 @, #r; mul.rn.f64 @, @, <0.37/1e-8>"),
        ] {
            for register in registers(class, tier) {
                if self.function.is_defining {
                    let register = self.compute(class, tier, template);
                    self.function.definitions.push((tier, class, register));
                } else {
                    self.emit_in(tier, &template.replace('@', &register));
                }
            }
        }
    }

    fn constant(&mut self, class: char) -> String {
        match class {
            'p' => self.rng.u32(..2).to_string(),
            'h' => (self.integer(16) as i16).to_string(),
            'r' => (self.integer(32) as i32).to_string(),
            'l' => format!("{:#x}", self.integer(64)),
            'f' => format!("0f{:08X}", self.float()),
            _ => format!("0d{:016X}", self.double()),
        }
    }

    /// Small, near a point where some width wraps, or any.
    fn integer(&mut self, bits: u32) -> u64 {
        let edge = 1u64 << self.pick(&[bits - 1, bits - 1, bits / 2, bits / 2 - 1]);
        match self.rng.u32(..6) {
            0 => self.rng.i64(-1..2) as u64,
            1 => self.rng.i64(-40..70) as u64,
            2 => edge - self.rng.u64(..2),
            3 => edge - self.rng.u64(..40),
            4 => 1 << self.rng.u32(..bits),
            _ => self.rng.u64(..),
        }
    }

    fn float(&mut self) -> u32 {
        let magnitude = if self.one_in(3) { self.pick(&EDGE_FLOATS) } else { (self.rng.f32() * 8.0).to_bits() };
        magnitude | (self.rng.u32(..2) << 31)
    }

    fn double(&mut self) -> u64 {
        let edge = (self.pick(&EDGE_DOUBLES) << 32) | self.pick(&[0, 0, 1, 0xffff_ffff]);
        let magnitude = if self.one_in(3) { edge } else { (self.rng.f64() * 8.0).to_bits() };
        magnitude | (self.rng.u64(..2) << 63)
    }

    /// Bytes that hold edge values of every class.
    pub(super) fn data(&mut self, size: u32) -> Vec<u8> {
        let word = |_| match self.rng.u32(..4) {
            0 => (self.integer(32) << 32) | u64::from(self.integer(32) as u32),
            1 => self.integer(64),
            2 => (u64::from(self.float()) << 32) | u64::from(self.float()),
            _ => self.double(),
        };
        (0..size / 8).map(word).flat_map(u64::to_le_bytes).collect()
    }
}
