//! Runs clang's front end for the device, a second time if the source has what the first run cannot handle.

use std::path::PathBuf;

use ptxkit_repair::Kind;
use ptxkit_repair::flags::{VARIABLE_LENGTH_ARRAYS, lacks_variable_length_arrays};

use super::Job;
use crate::invocation::{Invocation, report};
use crate::offload::amended;
use crate::prelude::Prelude;
use crate::{Error, dialect, long_shifts};

pub(crate) struct FrontEnd {
    pub kind: Kind,
    pub command: Invocation,
    /// The precompiled prelude of a CUDA source, if its flags allow one.
    pub prelude: Option<Prelude>,
    /// An OpenMP source, as the preprocessor gives it.
    pub directives: Option<PathBuf>,
}

impl FrontEnd {
    pub fn run(&self, job: &Job) -> Result<(), Error> {
        match (self.kind, &self.directives) {
            (_, Some(preprocessed)) => amended::compile(&self.command, preprocessed, &job.output, &job.task),
            (Kind::WholeProgram, _) => {
                self.command.run_or_retry(&job.task, lacks_variable_length_arrays, VARIABLE_LENGTH_ARRAYS)
            }
            _ => self.run_for_cuda(job),
        }
    }

    fn run_for_cuda(&self, job: &Job) -> Result<(), Error> {
        let is_quiet = long_shifts::SILENCERS.iter().any(|flag| self.command.has(flag));
        let command =
            if is_quiet { long_shifts::with_only_their_warnings(&self.command) } else { self.command.clone() };
        let output = match &self.prelude {
            Some(prelude) => prelude.compile(&command, job.depfile.as_deref(), &job.task)?,
            None => command.held(&job.task)?,
        };
        let attempt = dialect::retry(&command, output, &job.task)?;
        if !(is_quiet && attempt.output.status.success()) {
            report(&attempt.output, &job.task)?;
        }
        if long_shifts::are_reported_in(&attempt.output) {
            long_shifts::compile_again(&attempt.command, &job.output, &job.task)?;
        }
        Ok(())
    }
}
