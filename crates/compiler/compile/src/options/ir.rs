//! The flags that still matter once device code is LLVM IR. The front end has written the others into it.

use super::Options;
use super::flags::{Form, find};
use super::table::FLAGS;

pub(crate) const FLUSH_SUBNORMALS: &str = "-fgpu-flush-denormals-to-zero";
pub(super) const KEEP_SUBNORMALS: &str = "-fno-gpu-flush-denormals-to-zero";

const STARTS: &[&str] = &["-O", "-Rpass", "--cuda-feature=", "-fpass-plugin="];

/// With `-f` or `-fno-` before them.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "fast-math", "unsafe-math-optimizations", "finite-math-only", "unroll-loops", "vectorize", "slp-vectorize",
    "tree-vectorize", "tree-slp-vectorize", "delete-null-pointer-checks", "color-diagnostics",
];

impl Options {
    /// For the optimiser and the back end.
    pub(crate) fn flags_for_ir(&self) -> Vec<String> {
        let mut kept = Vec::new();
        let mut flags = self.flags_for_device().into_iter();
        while let Some(flag) = flags.next() {
            let switch = flag.strip_prefix("-fno-").or(flag.strip_prefix("-f"));
            if flag == "-mllvm" {
                kept.extend([flag].into_iter().chain(flags.next()).map(String::from));
            } else if let Some(threshold) = flag.strip_prefix("-fgpu-inline-threshold=") {
                kept.extend(["-mllvm".into(), format!("-inline-threshold={threshold}")]);
            } else if STARTS.iter().any(|start| flag.starts_with(start))
                || switch.is_some_and(|it| SWITCHES.contains(&it))
            {
                kept.push(flag.into());
            } else if find(FLAGS, flag).is_some_and(|it| matches!(it.flag.form, Form::Value) && it.value.is_none()) {
                flags.next();
            }
        }
        kept.extend(self.approximations().flat_map(|flag| ["-mllvm", flag]).map(String::from));
        kept
    }

    /// `--use_fast_math`. A flag for one of its parts wins over it, wherever that flag stands.
    pub(super) fn use_fast_math(&mut self) {
        self.uses_fast_math = true;
        self.cuda_macros.insert("__PTXKIT_FAST_MATH");
        self.device_flags.splice(..0, ["-fgpu-approx-transcendentals", FLUSH_SUBNORMALS].map(String::from));
    }

    /// The back end's options for floats' division and square root, where those need not be correctly rounded.
    fn approximations(&self) -> impl Iterator<Item = &'static str> {
        let is_approximate = |is_precise: Option<bool>| is_precise.map_or(self.uses_fast_math, |it| !it);
        // `div.approx.f32`, which is `__fdividef`, or `div.full.f32`, which takes any divisor.
        let division = if self.uses_fast_math { "-nvptx-prec-divf32=0" } else { "-nvptx-prec-divf32=1" };
        let root = is_approximate(self.has_precise_roots).then_some("-nvptx-prec-sqrtf32=0");
        is_approximate(self.has_precise_division).then_some(division).into_iter().chain(root)
    }

    /// `--ftz=true`
    pub(crate) fn flushes_subnormals(&self) -> bool {
        let last = self.flags_for_device().into_iter().rfind(|flag| [FLUSH_SUBNORMALS, KEEP_SUBNORMALS].contains(flag));
        last == Some(FLUSH_SUBNORMALS)
    }

    fn flags_for_device(&self) -> Vec<&str> {
        let mut words = self.common_flags.iter().chain(&self.device_flags).map(String::as_str);
        let mut flags = Vec::new();
        while let Some(flag) = words.next() {
            match flag {
                "-Xarch_host" => _ = words.next(),
                "-Xarch_device" => {}
                _ => flags.push(flag),
            }
        }
        flags
    }
}

#[cfg(test)]
mod tests {
    use crate::options::{Mode, tests::parse};

    #[test]
    fn only_what_bears_on_ir_is_passed_on() {
        let line = "-O1 -D -O2 -Wall -mllvm -x -Xarch_host -O3 -Xarch_device -fno-unroll-loops -fPIC --fmad=false \
                    -Xcompiler -ffast-math -fgpu-inline-threshold=9 k.cu";
        let expected = "-O1 -mllvm -x -fno-unroll-loops -mllvm -inline-threshold=9";
        assert_eq!(parse(line, Mode::Compile).unwrap().flags_for_ir().join(" "), expected);
    }
}
