//! What has to be made, and from what. Nothing here knows a command line of clang's or a temporary file.

use std::path::{Path, PathBuf};

use ptxkit_target::{Arch, DEVICE_TRIPLE, IsaVersion};

use crate::options::{ArchRequest, Goal, Input, Language, Options, Source};

/// An index into the graph. An action's inputs always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeviceTarget {
    pub triple: &'static str,
    pub arch: Arch,
    pub isa: IsaVersion,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Our `__nv_*` functions joined with libclc, as bitcode.
    MathLibrary {
        triple: &'static str,
    },
    /// CUDA to PTX.
    DevicePass {
        source: Source,
        target: DeviceTarget,
        math: ActionId,
    },
    /// One source's PTX, for each architecture, in a fatbin.
    Fatbin {
        source: Source,
        modules: Vec<ActionId>,
    },
    /// One source's PTX, as an output.
    Ptx {
        source: Source,
        module: ActionId,
        output: PathBuf,
    },
    /// A source to an object, which carries the fatbin of a CUDA source.
    HostPass {
        source: Source,
        fatbin: Option<ActionId>,
        output: Option<PathBuf>,
    },
    Link {
        inputs: Vec<LinkInput>,
        output: PathBuf,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum LinkInput {
    Object(ActionId),
    /// A file or a flag, as the user gave it.
    Given(PathBuf),
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub actions: Vec<Action>,
}

/// The newest portable architecture that clang 19 has. Later boards run its PTX too.
const NEWEST_NATIVE_ARCH: Arch = Arch::of_board(9, 0);

/// The newest version that every CUDA 12 driver loads.
const DEFAULT_ISA: IsaVersion = IsaVersion::new(8, 0);

impl Graph {
    pub fn new(options: &Options, native_board: Option<Arch>) -> Self {
        let targets = device_targets(options, native_board);
        let mut graph = Self::default();
        let output_for = |source: &Source, extension| {
            options.output.clone().unwrap_or_else(|| in_working_folder(&source.path, extension))
        };
        match options.goal {
            Goal::Ptx => {
                for source in options.sources() {
                    let module = graph.device_pass(source, targets[0]);
                    graph.add(Action::Ptx { source: source.clone(), module, output: output_for(source, "ptx") });
                }
            }
            Goal::Object => {
                for source in options.sources() {
                    graph.object(source, &targets, Some(output_for(source, "o")));
                }
            }
            Goal::Program => {
                let inputs = options.inputs.iter().map(|input| match input {
                    Input::Source(source) => LinkInput::Object(graph.object(source, &targets, None)),
                    Input::Linkable(path) => LinkInput::Given(path.clone()),
                    Input::LinkerFlag(flag) => LinkInput::Given(flag.into()),
                });
                let inputs = inputs.collect();
                graph.add(Action::Link { inputs, output: options.output.clone().unwrap_or_else(|| "a.out".into()) });
            }
        }
        graph
    }

    fn object(&mut self, source: &Source, targets: &[DeviceTarget], output: Option<PathBuf>) -> ActionId {
        let fatbin = (source.language == Language::Cuda).then(|| {
            let modules = targets.iter().map(|&target| self.device_pass(source, target)).collect();
            self.add(Action::Fatbin { source: source.clone(), modules })
        });
        self.add(Action::HostPass { source: source.clone(), fatbin, output })
    }

    fn device_pass(&mut self, source: &Source, target: DeviceTarget) -> ActionId {
        let library = Action::MathLibrary { triple: target.triple };
        let known = self.actions.iter().position(|action| *action == library);
        let math = known.map_or_else(|| self.add(library), ActionId);
        self.add(Action::DevicePass { source: source.clone(), target, math })
    }

    fn add(&mut self, action: Action) -> ActionId {
        self.actions.push(action);
        ActionId(self.actions.len() - 1)
    }
}

impl Action {
    pub fn inputs(&self) -> Vec<ActionId> {
        match self {
            Self::MathLibrary { .. } => Vec::new(),
            Self::DevicePass { math: input, .. } | Self::Ptx { module: input, .. } => vec![*input],
            Self::Fatbin { modules, .. } => modules.clone(),
            Self::HostPass { fatbin, .. } => fatbin.iter().copied().collect(),
            Self::Link { inputs, .. } => inputs
                .iter()
                .filter_map(|input| match input {
                    LinkInput::Object(object) => Some(*object),
                    LinkInput::Given(_) => None,
                })
                .collect(),
        }
    }
}

fn device_targets(options: &Options, native_board: Option<Arch>) -> Vec<DeviceTarget> {
    let native = native_board.unwrap_or(Arch::CPU_DEFAULT).min(NEWEST_NATIVE_ARCH);
    let resolve = |request: &ArchRequest| match *request {
        ArchRequest::Native => native,
        ArchRequest::Named(arch) => arch,
    };
    let mut architectures: Vec<_> = options.architectures.iter().map(resolve).collect();
    architectures.sort();
    architectures.dedup();
    let isa_for = |arch: Arch| arch.first_isa().unwrap_or(DEFAULT_ISA).max(DEFAULT_ISA);
    architectures.into_iter().map(|arch| DeviceTarget { triple: DEVICE_TRIPLE, arch, isa: isa_for(arch) }).collect()
}

fn in_working_folder(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Mode, tests::parse};

    fn outline(line: &str, board: Arch) -> Vec<String> {
        let graph = Graph::new(&parse(line, Mode::Compile).unwrap(), Some(board));
        let describe = |action: &Action| {
            let what = match action {
                Action::MathLibrary { .. } => "math".into(),
                Action::DevicePass { target, .. } => format!("device {} {}", target.arch, target.isa),
                Action::Fatbin { .. } => "fatbin".into(),
                Action::HostPass { output: None, .. } => "host".into(),
                Action::Ptx { output, .. }
                | Action::Link { output, .. }
                | Action::HostPass { output: Some(output), .. } => output.display().to_string(),
            };
            format!("{what} {:?}", action.inputs().iter().map(|input| input.0).collect::<Vec<_>>())
        };
        graph.actions.iter().map(describe).collect()
    }

    #[test]
    fn each_cuda_source_gets_a_fatbin_and_they_share_the_math_library() {
        let expected = [
            "math []",
            "device sm_86 8.0 [0]",
            "fatbin [1]",
            "host [2]",
            "host []",
            "device sm_86 8.0 [0]",
            "fatbin [5]",
            "host [6]",
            "a.out [3, 4, 7]",
        ];
        assert_eq!(outline("a.cu b.c c.cu d.o", Arch::of_board(8, 6)), expected);
    }

    #[test]
    fn repeated_architectures_go_into_one_fatbin() {
        let expected = ["math []", "device sm_70 8.0 [0]", "device sm_80 8.0 [0]", "fatbin [1, 2]", "k.v2.o [3]"];
        assert_eq!(outline("-c -arch=native -arch=sm_70 -arch=sm_80 src/k.v2.cu", Arch::of_board(8, 0)), expected);
    }

    #[test]
    fn a_board_newer_than_the_compiler_gets_older_ptx() {
        assert_eq!(outline("-ptx k.cu", Arch::of_board(12, 0)), ["math []", "device sm_90 8.0 [0]", "k.ptx [1]"]);
    }
}
