//! The lines `// KEY: VALUE` in which a case describes itself.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

/// The format, as `cases/run --help` shows it.
pub const FORMAT: &str = "\
A case is a source file, or a folder of sources that are built together. It passes when it exits 0 and ends its output
with the line `ok`, unless the file, or the folder's `main`, says otherwise:

  // flags: FLAGS             More flags for `ptxkit run`, quoted as for a shell. A test's own come after them
  // status: N                The exit status
  // finds: KIND LINE         What --check must report
  // provokes: KIND...        All that --check reports of the faults that the case makes on purpose
  // unchecked: REASON        It cannot pass under --check
  // long: REASON             Most of its trials run only under `make all-cases`
  // unportable: REASON       The GPU check leaves it out
  // refusal: TEXT            In the GPU check, a board that lacks a feature may end the case with this message
  NAME.out                    A file beside it with the whole of stdout";

/// How the flags start that `run` and the loader take, each with a value, and that `cc` does not.
const LOADER_FLAGS: [&str; 5] = ["--threads", "--blocks", "--stack", "--heap", "--timeout"];

/// What a case says about itself. [`FORMAT`] has the meaning of each field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub compiler_flags: Vec<String>,
    pub loader_flags: Vec<String>,
    pub is_long: bool,
    pub is_unchecked: bool,
    pub is_unportable: bool,
    pub refusal: Option<String>,
    pub(crate) status: i32,
    pub(crate) finds: Option<(String, u32)>,
    pub(crate) provokes: BTreeSet<String>,
}

impl Header {
    pub(crate) fn parse(source: &str) -> Result<Self> {
        let mut header = Self::default();
        for (key, value) in source.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(": ")) {
            header.take(key, value).with_context(|| format!("cannot read `// {key}: {value}`"))?;
        }
        Ok(header)
    }

    fn take(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "flags" => self.take_flags(shlex::split(value).context("a quote is not closed")?.into_iter()),
            "status" => self.status = value.trim().parse()?,
            "finds" => {
                let (kind, line) = value.split_once(' ').context("it takes a kind and a line")?;
                self.finds = Some((kind.to_owned(), line.trim().parse()?));
            }
            "provokes" => self.provokes.extend(value.split_whitespace().map(str::to_owned)),
            "unchecked" => self.is_unchecked = true,
            "unportable" => self.is_unportable = true,
            "refusal" => self.refusal = Some(value.trim().to_owned()),
            "long" => self.is_long = true,
            // Any other such line is an ordinary comment.
            _ => {}
        }
        Ok(())
    }

    fn take_flags(&mut self, mut words: impl Iterator<Item = String>) {
        while let Some(word) = words.next() {
            if LOADER_FLAGS.iter().any(|flag| word.starts_with(flag)) {
                let value = if word.contains('=') { None } else { words.next() };
                self.loader_flags.extend([word].into_iter().chain(value));
            } else {
                self.compiler_flags.push(word);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loaders_flags_are_set_apart_with_their_values() {
        let header = Header::parse("// flags: --threads-y 4 -O2 --timeout=3 -w\n// Note: --heap 1\n").unwrap();
        assert_eq!(header.loader_flags, ["--threads-y", "4", "--timeout=3"]);
        assert_eq!(header.compiler_flags, ["-O2", "-w"]);
    }

    #[test]
    fn a_value_that_makes_no_sense_is_an_error() {
        for line in ["// status: seven", "// finds: race", "// finds: race here"] {
            assert_eq!(Header::parse(line).unwrap_err().to_string(), format!("cannot read `{line}`"));
        }
    }
}
