//! The job of `-lib`.

use std::path::Path;
use std::process::Command;

use super::{Job, Planner, Work};
use crate::action::LinkInput;
use crate::invocation::Invocation;

impl Planner<'_> {
    /// The archive is made aside, so that it has no members of an older one.
    pub(super) fn host_archive(&self, members: &[LinkInput], destination: &Path) -> Job {
        let archiver = self.options.archiver.clone().unwrap_or_default();
        let output = self.temporary(destination, "a");
        let mut command = Invocation::from(Command::new(archiver.program.unwrap_or("ar".into())));
        // With `q`, objects of one name from two folders both stay.
        command.push(["qcs"]).push(archiver.flags).push([&output]);
        command.push(members.iter().map(|member| self.path_of(member)));
        Job { destination: Some(destination.to_owned()), ..Job::new("archiving".into(), Work::Run(command), output) }
    }
}
