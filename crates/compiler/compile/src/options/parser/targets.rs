//! The flags that say which boards and which host a build is for.

use ptxkit_target::Arch;

use super::Parser;
use crate::Error;
use crate::device_target::is_device_triple;
use crate::options::architectures::{self, ArchRequest};
use crate::options::unsupported;

impl Parser {
    pub(in crate::options) fn add_architectures(&mut self, list: &str) -> Result<(), Error> {
        self.options.architectures.extend(architectures::in_list(list)?);
        Ok(())
    }

    pub(in crate::options) fn add_gencode(&mut self, value: &str) -> Result<(), Error> {
        self.options.architectures.extend(architectures::in_gencode(value)?);
        Ok(())
    }

    pub(in crate::options) fn add_code(&mut self, list: &str) -> Result<(), Error> {
        self.code.extend(architectures::in_list(list)?);
        Ok(())
    }

    /// `-march` names boards, or else the host's processor.
    pub(in crate::options) fn add_processor(&mut self, name: &str) -> Result<(), Error> {
        if name.starts_with("sm_") || name.starts_with("gfx") {
            return self.add_architectures(name);
        }
        self.options.common_flags.push(format!("-march={name}"));
        Ok(())
    }

    /// `-mcpu` is the host's, unless it names one of AMD's GPUs.
    pub(in crate::options) fn add_tuning(&mut self, name: &str) -> Result<(), Error> {
        architectures::refuse_amd(name)?;
        self.options.common_flags.push(format!("-mcpu={name}"));
        Ok(())
    }

    pub(in crate::options) fn add_best_for(&mut self, board: &str) -> Result<(), Error> {
        self.options.architectures.push(match board {
            "native" => ArchRequest::Native,
            _ => ArchRequest::BestFor(Arch::parse_board(board)?),
        });
        Ok(())
    }

    pub(in crate::options) fn set_target(&mut self, triple: &str) -> Result<(), Error> {
        architectures::refuse_amd(triple)?;
        match triple {
            _ if is_device_triple(triple) => self.options.whole_program = true,
            _ if triple.starts_with("nvptx") => return Err(unsupported("a whole program for this device", triple)),
            _ => self.set_host(triple)?,
        }
        Ok(())
    }

    pub(in crate::options) fn set_host(&mut self, triple: &str) -> Result<(), Error> {
        match self.options.host_triple.replace(triple.into()) {
            Some(other) if other != triple => {
                Err(Error::Usage(format!("the flags name two hosts, {other} and {triple}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish_architectures(&mut self) -> Result<(), Error> {
        let code = std::mem::take(&mut self.code);
        if !self.options.architectures.is_empty() {
            return architectures::check_code(&self.options.architectures, &code);
        }
        self.options.architectures = if code.is_empty() { vec![ArchRequest::Native] } else { code };
        Ok(())
    }
}
