//! The flags for the linker and the archiver.

use super::Parser;
use crate::Error;
use crate::options::{Input, lists};

impl Parser {
    pub(in crate::options) fn add_libraries(&mut self, list: &str) -> Result<(), Error> {
        for name in lists::items(list) {
            match name.as_str() {
                "cuda" => self.options.links_driver = true,
                // The runtime is always a shared library, and is HIP's too.
                "cudart" | "cudart_static" | "amdhip64" => self.names_runtime = true,
                // Launches from kernels need no library.
                "cudadevrt" => {}
                _ => self.options.inputs.push(Input::LinkerFlag(format!("-l{name}"))),
            }
        }
        Ok(())
    }

    pub(in crate::options) fn choose_runtime(&mut self, kind: &str) -> Result<(), Error> {
        self.options.omits_runtime = match kind {
            "none" => true,
            "shared" | "static" => false,
            _ => return Err(self.takes("none, shared or static", kind)),
        };
        Ok(())
    }

    pub(in crate::options) fn add_linker_options(&mut self, list: &str) -> Result<(), Error> {
        let words = lists::linker_words(list).into_iter().flat_map(|word| ["-Xlinker".into(), word]);
        self.options.inputs.extend(words.map(Input::LinkerFlag));
        Ok(())
    }

    pub(in crate::options) fn add_linker_flag(&mut self, value: &str) -> Result<(), Error> {
        self.options.inputs.extend([self.name.clone(), value.to_owned()].map(Input::LinkerFlag));
        Ok(())
    }

    pub(in crate::options) fn set_archiver(&mut self, program: &str) -> Result<(), Error> {
        self.archiver.program = Some(program.into());
        Ok(())
    }

    pub(in crate::options) fn add_archiver_options(&mut self, list: &str) -> Result<(), Error> {
        self.archiver.flags.extend(lists::words(list));
        Ok(())
    }

    pub(super) fn finish_linker(&mut self) {
        self.options.omits_runtime &= !self.names_runtime;
        self.options.archiver = self.options.archiver.take().map(|_| std::mem::take(&mut self.archiver));
    }
}
