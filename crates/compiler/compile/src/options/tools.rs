//! The options of the tools that nvcc runs and ptxkit does not: NVIDIA's own, and GCC as the compiler of host code.

use super::flags::Meaning::NoEffect;
use super::flags::{Flag, switch, value};
use super::table::{FUSED_MULTIPLY_ADD, MAX_REGISTERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tool {
    Ptxas,
    Nvlink,
    Cudafe,
}

impl Tool {
    /// The flag of nvcc's that passes options to it.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Ptxas => "-Xptxas",
            Self::Nvlink => "-Xnvlink",
            Self::Cudafe => "-Xcudafe",
        }
    }

    /// The options that ptxkit honours, or that change no result. Any other is refused.
    pub fn options(self) -> &'static [Flag] {
        match self {
            Self::Ptxas => PTXAS,
            Self::Nvlink => NVLINK,
            Self::Cudafe => CUDAFE,
        }
    }
}

const DIAGNOSTICS: Flag = switch(
    "-v --verbose -w --disable-warnings -Werror --warning-as-error -warn-* --warn-* -suppress-* --suppress-*",
    NoEffect,
);

static PTXAS: &[Flag] = &[
    DIAGNOSTICS,
    MAX_REGISTERS,
    FUSED_MULTIPLY_ADD,
    switch("-g --device-debug -lineinfo --generate-line-info -annotate --compiler-annotations", NoEffect),
    switch(
        "-no-bb-merge --dont-merge-basicblocks -ret-end --return-at-end -preserve-relocs --preserve-relocs",
        NoEffect,
    ),
    switch("-disable-optimizer-consts --disable-optimizer-constants", NoEffect),
    value("-O* --opt-level -Ofc --Ofast-compile -split-compile --split-compile", NoEffect),
    value("-allow-expensive-optimizations --allow-expensive-optimizations", NoEffect),
    value("-regUsageLevel --register-usage-level -func-maxrregcount --device-function-maxrregcount", NoEffect),
    value("-minnctapersm --minnctapersm -pic --position-independent-code", NoEffect),
    // PTX ISA, "Cache Operators": these are hints, and leave the memory model as it is.
    value(
        "-dlcm --def-load-cache -dscm --def-store-cache -flcm --force-load-cache -fscm --force-store-cache",
        NoEffect,
    ),
];

static NVLINK: &[Flag] = &[
    DIAGNOSTICS,
    switch("-disable-infos --disable-infos -extrawarn --extra-warnings -report-arch --report-arch", NoEffect),
    switch("-g --debug -dlto --dlto -lto --link-time-opt", NoEffect),
    switch("-use-host-info --use-host-info -ignore-host-info --ignore-host-info", NoEffect),
    value(
        "-Ofc --Ofast-compile -split-compile --split-compile -split-compile-extended --split-compile-extended",
        NoEffect,
    ),
];

static CUDAFE: &[Flag] = &[
    switch("-w --no_warnings --remarks --promote_warnings --display_error_number --brief_diagnostics", NoEffect),
    value("--diag_suppress --diag_remark --diag_warning --diag_error --diag_once --error_limit", NoEffect),
];

/// How GCC's flags start, after `-f` or `-fno-`, that clang lacks and that change no result of a correct program.
#[rustfmt::skip]
const ONLY_IN_GCC: &[&str] = &[
    // The optimiser's passes.
    "aggressive-loop-optimizations", "allocation-dce", "allow-store-data-races", "branch-probabilities",
    "code-hoisting", "cprop-registers", "crossjumping", "cse-", "dce", "declone-ctor-dtor", "devirtualize-at-ltrans",
    "dse", "early-inlining", "fold-simple-inlines", "forward-propagate", "gcse-", "graphite",
    "guess-branch-probability", "if-conversion", "indirect-inlining", "ipa-", "ira-", "isolate-erroneous-paths",
    "lifetime-dse", "live-range-shrinkage", "loop-", "lto-partition", "lto-odr-type-merging", "move-loop-",
    "optimize-strlen", "partial-inlining", "peephole", "predictive-commoning", "reorder-", "sched", "sel-sched-",
    "selective-scheduling", "shrink-wrap", "simd-cost-model", "split-ivs-in-unroller", "split-loops", "split-paths",
    "split-wide-types", "ssa-", "store-merging", "thread-jumps", "toplevel-reorder", "tree-", "vect-cost-model",
    "version-loops-for-strides",
    // Diagnostics and debug information.
    "analyzer", "canonical-system-headers", "concepts-diagnostics-depth", "diagnostics-plain-output",
    "diagnostics-show-caret", "diagnostics-urls", "emit-class-debug-always", "merge-debug-strings", "opt-info",
    "pch-deps", "pretty-templates", "track-macro-expansion", "var-tracking", "working-directory",
    // What clang does anyway, or never does.
    "enforce-eh-specs", "ext-numeric-literals", "gnu-unique", "implicit-inline-templates",
];

/// The flags that start like one of those, and that clang has too.
const ALSO_IN_CLANG: [&str; 2] = ["tree-vectorize", "tree-slp-vectorize"];

pub(super) fn is_only_for_gcc(flag: &str) -> bool {
    let Some(name) = flag.strip_prefix("-fno-").or(flag.strip_prefix("-f")) else { return false };
    ONLY_IN_GCC.iter().any(|start| name.starts_with(start)) && !ALSO_IN_CLANG.contains(&name)
}
