//! What has to be made, and from what. Nothing here knows a command line of clang's or a temporary file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::options::{Goal, Input, Language, Options, Side, Source};
use crate::relocatable::Given;
use crate::targets::DeviceTarget;

/// An index into the graph. An action's inputs always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub usize);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Our `__nv_*` functions joined with libclc, as bitcode.
    MathLibrary {
        triple: &'static str,
    },
    /// For the host, unless there is a target.
    Preprocess {
        source: Source,
        target: Option<DeviceTarget>,
        output: PathBuf,
    },
    /// CUDA to PTX, on the way to the file `product`. A toolkit brings its own math.
    DevicePass {
        source: Source,
        target: DeviceTarget,
        math: Option<ActionId>,
        product: PathBuf,
    },
    /// One source's PTX, for each architecture, in a fatbin.
    Fatbin {
        source: Source,
        modules: Vec<ActionId>,
        output: Option<PathBuf>,
    },
    /// One source's PTX, as an output.
    Ptx {
        source: Source,
        module: ActionId,
        output: PathBuf,
    },
    /// A source to an object, which carries the fatbin of a CUDA source, or under `-S` to assembly.
    HostPass {
        source: Source,
        fatbin: Option<ActionId>,
        product: PathBuf,
    },
    /// A link without device code, to see which archive members the host needs.
    TrialLink {
        inputs: Vec<LinkInput>,
    },
    /// The relocatable device code of `objects` and of the given files, to one module for each architecture.
    DeviceLink {
        objects: Vec<(ActionId, Source)>,
        trial: Option<ActionId>,
    },
    /// The object that carries those modules and registers them.
    Registration {
        linked: ActionId,
        output: Option<PathBuf>,
    },
    Link {
        inputs: Vec<LinkInput>,
        output: PathBuf,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LinkInput {
    Object(ActionId),
    /// A file or a flag, as the user gave it.
    Given(PathBuf),
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub actions: Vec<Action>,
}

struct Builder<'a> {
    options: &'a Options,
    targets: &'a [DeviceTarget],
    actions: Vec<Action>,
}

impl Graph {
    pub fn new(options: &Options, targets: &[DeviceTarget], given: &Given) -> Self {
        let mut builder = Builder { options, targets, actions: Vec::new() };
        match options.goal {
            Goal::Program => builder.program(given),
            Goal::DeviceLink => {
                let linked = builder.add(Action::DeviceLink { objects: Vec::new(), trial: None });
                builder.add(Action::Registration { linked, output: Some(builder.output_or("a_dlink.o")) });
            }
            _ => options.sources().for_each(|source| builder.compile_only(source)),
        }
        Self { actions: builder.actions }
    }

    /// A line for each action, with the numbers of those that it reads.
    pub fn phases(&self) -> impl Iterator<Item = String> {
        self.actions.iter().enumerate().map(|(number, action)| {
            let inputs: Vec<_> = action.inputs().iter().map(|input| input.0.to_string()).collect();
            format!("{number}: {action}, {{{}}}", inputs.join(", "))
        })
    }
}

impl Builder<'_> {
    fn compile_only(&mut self, source: &Source) {
        let named = |extension: &str| self.output_or(in_working_folder(&source.path, extension));
        let actions = match (self.options.goal, self.options.side_of(source)) {
            (Goal::Preprocessed, side) => {
                let target = self.targets.first().copied().filter(|_| side == Side::Device);
                vec![Action::Preprocess { source: source.clone(), target, output: self.output_or("-") }]
            }
            (Goal::Assembly, Side::Host) => {
                vec![Action::HostPass { source: source.clone(), fatbin: None, product: named("s") }]
            }
            (Goal::Assembly, Side::Device) => {
                let targets = self.targets;
                let name = |target: &DeviceTarget| match targets {
                    [_] => named("ptx"),
                    _ => named(&format!("{}.ptx", target.arch)),
                };
                let outputs: Vec<_> = targets.iter().map(name).collect();
                let ptx = |(&target, output): (_, PathBuf)| {
                    let module = self.device_pass(source, target, &output);
                    Action::Ptx { source: source.clone(), module, output }
                };
                targets.iter().zip(outputs).map(ptx).collect()
            }
            (Goal::Fatbin, _) => {
                let output = named("fatbin");
                vec![self.fatbin(source, &output, Some(output.clone()))]
            }
            _ => vec![self.object(source, named("o"))],
        };
        self.actions.extend(actions);
    }

    fn program(&mut self, given: &Given) {
        let output = self.output_or("a.out");
        let (mut inputs, mut objects) = (Vec::new(), Vec::new());
        for input in &self.options.inputs {
            match input {
                Input::Source(source) => {
                    let object = self.object(source, output.clone());
                    let object = self.add(object);
                    inputs.push(LinkInput::Object(object));
                    if self.options.relocatable && source.language == Language::Cuda {
                        objects.push((object, source.clone()));
                    }
                }
                Input::Linkable(path) => inputs.push(LinkInput::Given(path.clone())),
                Input::LinkerFlag(flag) => inputs.push(LinkInput::Given(flag.into())),
                Input::Ptx(_) => {}
            }
        }
        if given.needs_link || !objects.is_empty() {
            let trial = given.depends_on_host_link().then(|| self.add(Action::TrialLink { inputs: inputs.clone() }));
            let linked = self.add(Action::DeviceLink { objects, trial });
            // First, so that the linker has no reason to take an archive's own device link as well.
            inputs.insert(0, LinkInput::Object(self.add(Action::Registration { linked, output: None })));
        }
        self.add(Action::Link { inputs, output });
    }

    fn object(&mut self, source: &Source, product: PathBuf) -> Action {
        let fatbin = (source.language == Language::Cuda).then(|| self.fatbin(source, &product, None));
        Action::HostPass { source: source.clone(), fatbin: fatbin.map(|fatbin| self.add(fatbin)), product }
    }

    fn fatbin(&mut self, source: &Source, product: &Path, output: Option<PathBuf>) -> Action {
        let modules = self.targets.iter().map(|&target| self.device_pass(source, target, product)).collect();
        Action::Fatbin { source: source.clone(), modules, output }
    }

    fn device_pass(&mut self, source: &Source, target: DeviceTarget, product: &Path) -> ActionId {
        let library = Action::MathLibrary { triple: target.triple };
        let known = self.actions.iter().position(|action| *action == library);
        let math = self.options.toolkit.is_none().then(|| known.map_or_else(|| self.add(library), ActionId));
        self.add(Action::DevicePass { source: source.clone(), target, math, product: product.to_owned() })
    }

    fn output_or(&self, default: impl Into<PathBuf>) -> PathBuf {
        self.options.output.clone().unwrap_or_else(|| default.into())
    }

    fn add(&mut self, action: Action) -> ActionId {
        self.actions.push(action);
        ActionId(self.actions.len() - 1)
    }
}

impl Action {
    pub fn inputs(&self) -> Vec<ActionId> {
        match self {
            Self::MathLibrary { .. } | Self::Preprocess { .. } => Vec::new(),
            Self::Ptx { module: input, .. } | Self::Registration { linked: input, .. } => vec![*input],
            Self::Fatbin { modules, .. } => modules.clone(),
            Self::DevicePass { math: input, .. } | Self::HostPass { fatbin: input, .. } => Vec::from_iter(*input),
            Self::DeviceLink { objects, trial } => objects.iter().map(|(object, _)| *object).chain(*trial).collect(),
            Self::TrialLink { inputs } | Self::Link { inputs, .. } => inputs
                .iter()
                .filter_map(|input| match input {
                    LinkInput::Object(object) => Some(*object),
                    LinkInput::Given(_) => None,
                })
                .collect(),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MathLibrary { triple } => write!(f, "math library ({triple})"),
            Self::Preprocess { source, target: None, .. } => write!(f, "preprocessor, {:?} (host)", source.path),
            Self::Preprocess { source, target: Some(target), .. } => {
                write!(f, "preprocessor, {:?} ({target})", source.path)
            }
            Self::DevicePass { source, target, .. } => write!(f, "compiler, {:?} ({target})", source.path),
            Self::Fatbin { source, .. } => write!(f, "fatbin, {:?}", source.path),
            Self::Ptx { output, .. } => write!(f, "ptx, {output:?}"),
            Self::HostPass { source, .. } => write!(f, "compiler, {:?} (host)", source.path),
            Self::TrialLink { .. } => write!(f, "trial linker"),
            Self::DeviceLink { .. } => write!(f, "device linker"),
            Self::Registration { .. } => write!(f, "registration"),
            Self::Link { output, .. } => write!(f, "linker, {output:?}"),
        }
    }
}

pub(crate) fn in_working_folder(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Mode, tests::parse};
    use crate::targets::tests::targets_of;

    fn phases(line: &str) -> Vec<String> {
        let options = parse(line, Mode::Compile).unwrap();
        Graph::new(&options, &targets_of(&options), &Given::default()).phases().collect()
    }

    #[test]
    fn each_cuda_source_gets_a_fatbin_and_only_those_join_the_device_link() {
        let expected = [
            r#"0: math library (nvptx64-nvidia-cuda), {}"#,
            r#"1: compiler, "a.cu" (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {0}"#,
            r#"2: fatbin, "a.cu", {1}"#,
            r#"3: compiler, "a.cu" (host), {2}"#,
            r#"4: compiler, "b.c" (host), {}"#,
            r#"5: compiler, "c.cu" (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {0}"#,
            r#"6: fatbin, "c.cu", {5}"#,
            r#"7: compiler, "c.cu" (host), {6}"#,
            r#"8: device linker, {3, 7}"#,
            r#"9: registration, {8}"#,
            r#"10: linker, "a.out", {9, 3, 4, 7}"#,
        ];
        assert_eq!(phases("-rdc=true a.cu b.c c.cu d.o"), expected);
        assert_eq!(phases("a.cu b.c c.cu d.o")[8..], [r#"8: linker, "a.out", {3, 4, 7}"#]);
    }

    #[test]
    fn repeated_architectures_go_into_one_fatbin_and_the_triple_follows_the_host() {
        let expected = [
            r#"0: math library (nvptx-nvidia-cuda), {}"#,
            r#"1: compiler, "k.cu" (nvptx-nvidia-cuda, sm_70, PTX 8.0), {0}"#,
            r#"2: compiler, "k.cu" (nvptx-nvidia-cuda, sm_80, PTX 8.0), {0}"#,
            r#"3: fatbin, "k.cu", {1, 2}"#,
            r#"4: compiler, "k.cu" (host), {3}"#,
        ];
        assert_eq!(phases("-c -arch=native -arch=sm_70 -arch=sm_80 --target=armv7-linux-gnueabihf k.cu"), expected);
    }

    #[test]
    fn ptx_for_several_architectures_goes_to_several_files() {
        let expected = [r#"3: ptx, "k.v2.sm_61.ptx", {1}"#, r#"4: ptx, "k.v2.sm_70.ptx", {2}"#];
        assert_eq!(phases("-ptx -arch=61;70 src/k.v2.cu")[3..], expected);
    }
}
