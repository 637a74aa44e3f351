//! What an instruction's modifiers promise. The engines need none of it, so the IR has dropped it.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Block,
    Device,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Weak,
    /// `.cg` and `.cv` too.
    Volatile,
    Atomic,
}

#[derive(Clone, Copy)]
pub struct Synchrony {
    pub strength: Strength,
    pub scope: Scope,
    pub acquires: bool,
    pub releases: bool,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub synchrony: Synchrony,
    /// Shuffles and votes do not order memory.
    pub orders_warp: bool,
    /// All threads have to be at this very instruction.
    pub is_aligned: bool,
    /// A shuffle that names its source. One that shifts reads beyond its members as a matter of course.
    pub picks_lane: bool,
}

impl Opcode {
    pub fn of(text: &str) -> Self {
        let mnemonic = text.split('.').next().unwrap_or_default();
        let has = |names: &[&str]| text.split('.').any(|modifier| names.contains(&modifier));
        let strength = match () {
            _ if has(&["atom", "red", "mbarrier", "relaxed", "acquire", "release", "acq_rel"]) => Strength::Atomic,
            _ if has(&["volatile", "cg", "cv"]) && mnemonic != "cp" => Strength::Volatile,
            _ => Strength::Weak,
        };
        let does_both =
            has(&["acq_rel", "sc", "membar"]) || has(&["fence", "mbarrier"]) && !has(&["acquire", "release"]);
        let synchrony = Synchrony {
            strength,
            scope: if has(&["cta", "cluster"]) { Scope::Block } else { Scope::Device },
            acquires: does_both || has(&["acquire"]),
            releases: does_both || has(&["release"]),
        };
        Self {
            synchrony,
            orders_warp: has(&["warp", "wmma", "ldmatrix", "stmatrix"]),
            is_aligned: mnemonic == "bar" || has(&["aligned"]),
            picks_lane: has(&["idx", "bfly"]),
        }
    }
}
