//! Actions to commands and files. Job `n` carries out action `n`.

mod compile;
mod link;

use std::fmt;
use std::path::{Path, PathBuf};

use crate::action::{Action, ActionId, Graph};
use crate::device_link::DeviceLink;
use crate::host_compiler::HostCompiler;
use crate::invocation::{Invocation, quoted};
use crate::options::{Mode, Options};
use crate::relocatable::Given;
use crate::toolkit::Toolkit;
use crate::{Environment, Error};

pub(crate) struct Job {
    /// What it does, as in "linking".
    pub task: String,
    pub after: Vec<ActionId>,
    pub work: Work,
    /// The file that it writes.
    pub output: PathBuf,
    /// Where that file goes once it is whole, if it is not written in place.
    pub destination: Option<PathBuf>,
    /// Where it lists the files that it read, in Make's syntax.
    pub depfile: Option<PathBuf>,
    /// Device passes' lists, to be added to `depfile` where they have more.
    pub device_depfiles: Vec<PathBuf>,
    /// What to name the hook of the relocatable object that it writes.
    pub object_id: Option<String>,
}

pub(crate) enum Work {
    Run(Invocation),
    /// Makes a file in the cache that all builds share, unless it is there.
    RunOnce(Invocation),
    PackFatbin {
        source: PathBuf,
        modules: Vec<PathBuf>,
        relocatable: bool,
    },
    CheckPtx {
        source: PathBuf,
        module: PathBuf,
        relocatable: bool,
    },
    LinkDevice(DeviceLink),
}

pub(crate) fn jobs_for(
    graph: &Graph,
    options: &Options,
    given: &Given,
    environment: &Environment,
    scratch: &Path,
) -> Result<Vec<Job>, Error> {
    let toolkit = options.toolkit.as_deref().map(Toolkit::at).transpose()?;
    let host_compiler = options.host_compiler.as_deref().map(HostCompiler::find).transpose()?;
    let mut planner = Planner { options, environment, toolkit, host_compiler, scratch, jobs: Vec::new() };
    for action in &graph.actions {
        let job = match action {
            Action::MathLibrary { triple } => planner.math_library(triple)?,
            Action::Preprocess { source, target, output } => planner.preprocess(source, *target, output),
            Action::DevicePass { source, target, math, product } => {
                planner.device_pass(source, *target, *math, product)
            }
            Action::Fatbin { source, modules, output } => planner.fatbin(source, modules, output.clone()),
            Action::Ptx { source, module, output } => planner.ptx(source, *module, output),
            Action::HostPass { source, fatbin, product } => planner.host_pass(source, *fatbin, product),
            Action::TrialLink { inputs } => planner.trial_link(inputs)?,
            Action::DeviceLink { objects, trial } => planner.device_link(objects, *trial, given),
            Action::Registration { linked, output } => planner.registration(*linked, output.clone()),
            Action::Link { inputs, output } => planner.link(inputs, output)?,
        };
        planner.jobs.push(Job { after: action.inputs(), ..job });
    }
    Ok(planner.jobs)
}

struct Planner<'a> {
    options: &'a Options,
    environment: &'a Environment,
    toolkit: Option<Toolkit>,
    host_compiler: Option<HostCompiler>,
    scratch: &'a Path,
    jobs: Vec<Job>,
}

impl Planner<'_> {
    /// clang, set up for the host that the program is for.
    fn clang(&self) -> Invocation {
        let mut command = Invocation::from(self.environment.clang.command());
        command.push(["-Qunused-arguments"]);
        command.push(self.options.host_triple.iter().map(|triple| format!("--target={triple}")));
        let gcc_dir = self.host_compiler.iter().flat_map(|compiler| &compiler.gcc_dir);
        command.push(gcc_dir.map(|folder| format!("--gcc-install-dir={}", folder.display())));
        command
    }

    /// The compiler that `-ccbin` names.
    fn chosen_compiler(&self) -> Option<Invocation> {
        self.host_compiler.as_ref().map(|compiler| std::process::Command::new(&compiler.program).into())
    }

    fn output_of(&self, action: ActionId) -> &Path {
        &self.jobs[action.0].output
    }

    /// A scratch file for the next job. The number keeps apart sources of the same name from different folders.
    fn temporary(&self, named_after: &Path, extension: &str) -> PathBuf {
        let stem = named_after.file_stem().unwrap_or_default().display();
        self.scratch.join(format!("{stem}-{}.{extension}", self.jobs.len()))
    }

    /// Where the next job tells the cache of `ptxkit run` what it read.
    fn depfile_for_cache(&self) -> Option<PathBuf> {
        (self.options.mode == Mode::Run).then(|| self.temporary(Path::new("inputs"), "d"))
    }
}

impl Job {
    fn new(task: String, work: Work, output: PathBuf) -> Self {
        Self {
            task,
            after: Vec::new(),
            work,
            output,
            destination: None,
            depfile: None,
            device_depfiles: Vec::new(),
            object_id: None,
        }
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let output = quoted(&self.output);
        match &self.work {
            Work::Run(command) => write!(f, "{command}")?,
            Work::RunOnce(command) => write!(f, "test -e {output} || {command}")?,
            Work::PackFatbin { .. } | Work::CheckPtx { .. } | Work::LinkDevice(_) => {
                write!(f, "# {} into {output}", self.task)?;
            }
        }
        match &self.destination {
            Some(destination) => write!(f, "\ncp {output} {}", quoted(destination)),
            None => Ok(()),
        }
    }
}
