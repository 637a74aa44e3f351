//! The allowlist of flags under which a CUDA source gets a precompiled prelude, and a host pass that runs in parallel
//! with its device passes. They read no file but headers, write none but the output, and leave the fatbin as it is.

use std::path::PathBuf;

use super::Options;

const WHOLE: &[&str] =
    &["-w", "-pedantic", "-pedantic-errors", "-pthread", "-pipe", "-g0", "-g1", "-gline-tables-only"];
const FOR_DEBUGGERS: &[&str] = &["-g", "--debug", "-g2", "-g3", "-ggdb", "-gdwarf-4", "-gdwarf-5"];

/// The allowed switches, each of which has `-f` or `-fno-` before it.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "PIC", "pic", "PIE", "pie", "fast-math", "math-errno", "finite-math-only", "unroll-loops", "strict-aliasing",
    "wrapv", "exceptions", "rtti", "omit-frame-pointer", "function-sections", "data-sections", "stack-protector",
    "stack-protector-strong", "color-diagnostics", "gpu-flush-denormals-to-zero", "gpu-approx-transcendentals",
];

const STARTS: &[&str] = &["-O", "-W", "-m", "-ffp-contract=", "-fvisibility", "-fdiagnostics-color", "-stdlib="];
/// Flags that start like one of `STARTS`, but pass arbitrary flags on to another tool.
const PASSED_ON: &[&str] = &["-Wp,", "-Wa,", "-mllvm", "-mmlir", "-module"];

const FOR_THE_LINK: &[&str] = &["-shared", "-rdynamic", "-pie", "-no-pie", "-s"];

/// One pass's flags, sorted by what they mean to the prelude.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct PreludeFlags {
    /// The flags that could change the precompiled prelude.
    pub settings: Vec<String>,
    /// The include folders. One matters only if it has a header that is named like one of the prelude's.
    pub include_dirs: Vec<PathBuf>,
}

impl PreludeFlags {
    pub fn have_macros(&self) -> bool {
        self.settings.iter().any(|flag| flag.starts_with("-D") || flag.starts_with("-U"))
    }

    pub fn ask_for_dwarf(&self) -> bool {
        self.settings.iter().any(|flag| FOR_DEBUGGERS.contains(&flag.as_str()))
    }
}

impl Options {
    /// Sorts the flags of one pass, or gives `None` if the build has anything that is not on the allowlist.
    pub(crate) fn prelude_flags(&self, own_side: &[String]) -> Option<PreludeFlags> {
        if self.toolkit.is_some() || self.host_triple.is_some() || self.openmp || self.keeps_temporaries {
            return None;
        }
        let mut sorted = PreludeFlags::default();
        let mut words = self.common_flags.iter().chain(own_side).map(String::as_str);
        while let Some(flag) = words.next() {
            let mut value = |names: &[&str]| {
                let joined = names.iter().find_map(|name| flag.strip_prefix(name))?;
                if joined.is_empty() { words.next() } else { Some(joined) }
            };
            if let Some(definition) = value(&["-D", "-U"]) {
                sorted.settings.push(format!("{}{definition}", &flag[..2]));
            } else if let Some(folder) = value(&["-I", "-isystem", "-iquote", "-idirafter"]) {
                // These two are relative to the sysroot, and a mark that splits the search path.
                sorted.include_dirs.push(Some(folder).filter(|folder| !folder.starts_with(['=', '-']))?.into());
            } else if flag == "-include" || flag == "-L" {
                words.next();
            } else if is_setting(flag) {
                sorted.settings.push(flag.to_owned());
            } else if !FOR_THE_LINK.contains(&flag) && !flag.starts_with("-fuse-ld=") {
                return None;
            }
        }
        Some(sorted)
    }
}

fn is_setting(flag: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| flag.starts_with(start));
    let switch = flag.strip_prefix("-fno-").or(flag.strip_prefix("-f"));
    WHOLE.contains(&flag)
        || FOR_DEBUGGERS.contains(&flag)
        || switch.is_some_and(|name| SWITCHES.contains(&name))
        || starts_with_any(STARTS) && !starts_with_any(PASSED_ON)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Mode, tests::parse};

    fn for_host(line: &str) -> Option<PreludeFlags> {
        let options = parse(&format!("{line} k.cu"), Mode::Compile).unwrap();
        options.prelude_flags(&options.host_flags)
    }

    #[test]
    fn folders_and_the_links_flags_are_no_settings() {
        let flags = for_host("-O2 -D A=1 -UB -Iinc -Llib -shared -include x.h -g -Xcompiler -fPIC,-Isub").unwrap();
        assert_eq!(flags.settings, ["-O2", "-DA=1", "-UB", "-g", "-fPIC"]);
        assert_eq!(flags.include_dirs, ["inc", "sub"].map(PathBuf::from));
    }

    #[test]
    fn an_unknown_flag_rules_out_a_precompiled_prelude() {
        for line in ["-flto", "-fsanitize=address", "-gsplit-dwarf", "-Wp,-DA", "-imacros m.h", "-mllvm -x", "-I-"] {
            assert_eq!(for_host(line), None, "{line}");
        }
    }
}
