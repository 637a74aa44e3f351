//! What the processor that will run the code is good at.

use ptxkit_ir::Width;

/// Code that is written for any of these is right on every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vectors {
    /// NEON or SSE.
    Narrow,
    Avx2,
    /// The only one with mask registers.
    Avx512,
}

impl Vectors {
    pub const ALL: [Self; 3] = [Self::Narrow, Self::Avx2, Self::Avx512];

    pub fn of_host() -> Self {
        match *ptxkit_warp::HOST_VECTOR_BITS {
            512 => Self::Avx512,
            256 => Self::Avx2,
            _ => Self::Narrow,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Narrow => 128,
            Self::Avx2 => 256,
            Self::Avx512 => 512,
        }
    }

    pub fn has_mask_registers(self) -> bool {
        self == Self::Avx512
    }

    /// Whether the host's own gathers are at least as fast as a load for each lane.
    pub fn has_gathers(self) -> bool {
        self != Self::Narrow && !*HAS_SLOW_GATHERS
    }

    /// Without them, LLVM makes a branch for each element.
    pub fn has_masked_moves(self, width: Width) -> bool {
        self == Self::Avx512 || self == Self::Avx2 && width >= Width::B32
    }
}

/// The microcode against Downfall makes them so on Intel's cores before those that have AVX-VNNI, and AMD's are before
/// Zen 3, which brought VAES. A virtual machine takes long over the question.
static HAS_SLOW_GATHERS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    return match std::arch::x86_64::__cpuid(0).ebx.to_le_bytes() == *b"Genu" {
        true => !is_x86_feature_detected!("avxvnni"),
        false => !is_x86_feature_detected!("vaes"),
    };
    #[cfg(not(target_arch = "x86_64"))]
    true
});
