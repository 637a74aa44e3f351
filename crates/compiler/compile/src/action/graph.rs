//! From the options to the graph, for programs that have host code.

use std::path::{Path, PathBuf};

use ptxkit_target::DEVICE_TRIPLE;

use super::{Action, ActionId, LinkInput, OffloadLibraries, in_working_folder};
use crate::device_target::DeviceTarget;
use crate::options::{Goal, Input, Language, Options, Side, Source};
use crate::relocatable::Given;

#[derive(Debug)]
pub(crate) struct Graph {
    pub targets: Vec<DeviceTarget>,
    pub actions: Vec<Action>,
}

pub(super) struct Builder<'a> {
    pub options: &'a Options,
    pub targets: &'a [DeviceTarget],
    pub actions: Vec<Action>,
}

impl Graph {
    pub fn new(options: &Options, targets: &[DeviceTarget], given: &Given) -> Self {
        let mut builder = Builder { options, targets, actions: Vec::new() };
        match options.goal {
            _ if options.whole_program => builder.whole_program(),
            Goal::Program => builder.program(given),
            Goal::Library => builder.library(),
            Goal::DeviceLink => {
                let mut links = vec![builder.add(Action::DeviceLink { objects: Vec::new(), trial: None })];
                links.extend(given.has_openmp().then(|| builder.offload_link(Vec::new(), None)));
                builder.add(Action::Registration { links, output: Some(options.output_or("a_dlink.o")) });
            }
            _ => options.sources().for_each(|source| builder.compile_only(source)),
        }
        Self { targets: targets.to_vec(), actions: builder.actions }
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
        let named = |extension: &str| self.options.output_or(in_working_folder(&source.path, extension));
        let actions = match (self.options.goal, self.options.side_of(source)) {
            (Goal::Preprocessed, side) => {
                let target = self.targets.first().copied().filter(|_| side == Side::Device);
                let output = self.options.output_or("-");
                let others = self.targets.iter().filter(|_| self.options.preprocesses_both_sides(source));
                let device_sides =
                    others.map(|&other| (self.preprocess_aside(source, other, &output), other)).collect();
                vec![Action::Preprocess { source: source.clone(), target, device_sides, output }]
            }
            (Goal::Assembly, Side::Host) => {
                vec![Action::HostPass { source: source.clone(), device_code: None, product: named("s") }]
            }
            (Goal::Assembly, Side::Device) => {
                let targets = self.targets;
                let name = |target: &DeviceTarget| match targets {
                    [_] => named("ptx"),
                    _ => named(&format!("{}.ptx", target.arch)),
                };
                let outputs: Vec<_> = targets.iter().map(name).collect();
                targets.iter().zip(outputs).map(|(&target, output)| self.ptx(source, target, output)).collect()
            }
            (Goal::Fatbin, _) => {
                let output = named("fatbin");
                vec![self.fatbin(source, &output, Some(output.clone()))]
            }
            _ => vec![self.object(source, named("o"))],
        };
        self.actions.extend(actions);
    }

    fn library(&mut self) {
        let output = self.options.output_or("a.a");
        let mut inputs = Vec::new();
        for input in &self.options.inputs {
            match input {
                Input::Source(source) => {
                    let object = self.object(source, output.clone());
                    inputs.push(LinkInput::Object(self.add(object)));
                }
                Input::Linkable(path) => inputs.push(LinkInput::Given(path.clone())),
                Input::LinkerFlag(_) | Input::Ptx(_) => {}
            }
        }
        self.add(Action::HostArchive { inputs, output });
    }

    fn program(&mut self, given: &Given) {
        let output = self.options.program();
        let (mut inputs, mut relocatable, mut offloading) = (Vec::new(), Vec::new(), Vec::new());
        for input in &self.options.inputs {
            match input {
                Input::Source(source) => {
                    let object = self.object(source, output.clone());
                    let object = self.add(object);
                    inputs.push(LinkInput::Object(object));
                    match source.language {
                        Language::Cuda if self.options.relocatable => relocatable.push((object, source.clone())),
                        Language::C | Language::Cxx if self.options.openmp => offloading.push((object, source.clone())),
                        _ => {}
                    }
                }
                Input::Linkable(path) => inputs.push(LinkInput::Given(path.clone())),
                Input::LinkerFlag(flag) => inputs.push(LinkInput::Given(flag.into())),
                Input::Ptx(_) => {}
            }
        }
        let links_cuda = given.needs_link || !relocatable.is_empty();
        let links_openmp = given.has_openmp() || !offloading.is_empty();
        if links_cuda || links_openmp {
            let trial = given.depends_on_host_link().then(|| self.add(Action::TrialLink { inputs: inputs.clone() }));
            let mut links =
                Vec::from_iter(links_cuda.then(|| self.add(Action::DeviceLink { objects: relocatable, trial })));
            links.extend(links_openmp.then(|| self.offload_link(offloading, trial)));
            // First, so that the linker has no reason to take an archive's own device link as well.
            inputs.insert(0, LinkInput::Object(self.add(Action::Registration { links, output: None })));
        }
        self.add(Action::Link { inputs, output });
    }

    fn object(&mut self, source: &Source, product: PathBuf) -> Action {
        let device_code = match source.language {
            Language::Cuda => Some(self.fatbin(source, &product, None)),
            Language::C | Language::Cxx => self.options.openmp.then(|| self.bundle(source, &product)),
        };
        Action::HostPass { source: source.clone(), device_code: device_code.map(|code| self.add(code)), product }
    }

    fn ptx(&mut self, source: &Source, target: DeviceTarget, output: PathBuf) -> Action {
        if source.language == Language::Cuda {
            return Action::Ptx { source: source.clone(), module: self.device_pass(source, target, &output), output };
        }
        let module = self.offload_pass(source, target, &output);
        Action::OffloadPtx { source: source.clone(), module, target, libraries: self.offload_libraries(), output }
    }

    fn fatbin(&mut self, source: &Source, product: &Path, output: Option<PathBuf>) -> Action {
        let modules = self.targets.iter().map(|&target| self.device_pass(source, target, product)).collect();
        Action::Fatbin { source: source.clone(), modules, output }
    }

    fn device_pass(&mut self, source: &Source, target: DeviceTarget, product: &Path) -> ActionId {
        // A toolkit brings its own math.
        let math = self.options.toolkit.is_none().then(|| self.add_once(Action::MathLibrary { triple: target.triple }));
        let ir = self.optimised(source, target, math, None, product);
        self.add(Action::BackEnd { source: source.clone(), target, ir, math, output: None })
    }

    /// The steps that all device code starts with.
    pub fn optimised(
        &mut self,
        source: &Source,
        target: DeviceTarget,
        math: Option<ActionId>,
        directives: Option<ActionId>,
        product: &Path,
    ) -> ActionId {
        let ir = self.add(Action::FrontEnd { source: source.clone(), target, directives, product: product.to_owned() });
        self.add(Action::Optimise { source: source.clone(), target, ir, math, directives })
    }

    fn preprocess_aside(&mut self, source: &Source, target: DeviceTarget, product: &Path) -> ActionId {
        self.add(Action::PreprocessAside { source: source.clone(), target, product: product.to_owned() })
    }

    fn bundle(&mut self, source: &Source, product: &Path) -> Action {
        let modules = self.targets.iter().map(|&target| (self.offload_pass(source, target, product), target)).collect();
        Action::OffloadBundle { source: source.clone(), modules }
    }

    fn offload_pass(&mut self, source: &Source, target: DeviceTarget, product: &Path) -> ActionId {
        let directives = self.preprocess_aside(source, target, product);
        self.optimised(source, target, None, Some(directives), product)
    }

    fn offload_link(&mut self, objects: Vec<(ActionId, Source)>, trial: Option<ActionId>) -> ActionId {
        let libraries = self.offload_libraries();
        self.add(Action::OffloadLink { objects, trial, libraries })
    }

    fn offload_libraries(&mut self) -> OffloadLibraries {
        let math = self.add_once(Action::MathLibrary { triple: DEVICE_TRIPLE });
        OffloadLibraries { support: self.add_once(Action::OpenMpLibrary), math }
    }

    pub fn add_once(&mut self, action: Action) -> ActionId {
        self.actions.iter().position(|known| *known == action).map_or_else(|| self.add(action), ActionId)
    }

    pub fn add(&mut self, action: Action) -> ActionId {
        self.actions.push(action);
        ActionId(self.actions.len() - 1)
    }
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
            r#"1: compiler, "a.cu" (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {}"#,
            r#"2: optimiser, "a.cu", {1, 0}"#,
            r#"3: back end, "a.cu", {2, 0}"#,
            r#"4: fatbin, "a.cu", {3}"#,
            r#"5: compiler, "a.cu" (host), {4}"#,
            r#"6: compiler, "b.c" (host), {}"#,
            r#"7: compiler, "c.cu" (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {}"#,
            r#"8: optimiser, "c.cu", {7, 0}"#,
            r#"9: back end, "c.cu", {8, 0}"#,
            r#"10: fatbin, "c.cu", {9}"#,
            r#"11: compiler, "c.cu" (host), {10}"#,
            r#"12: device linker, {5, 11}"#,
            r#"13: registration, {12}"#,
            r#"14: linker, "a.out", {13, 5, 6, 11}"#,
        ];
        assert_eq!(phases("-rdc=true a.cu b.c c.cu d.o"), expected);
        assert_eq!(phases("a.cu b.c c.cu d.o")[12..], [r#"12: linker, "a.out", {5, 6, 11}"#]);
    }

    #[test]
    fn repeated_architectures_go_into_one_fatbin_and_the_triple_follows_the_host() {
        let expected = [
            r#"0: math library (nvptx-nvidia-cuda), {}"#,
            r#"1: compiler, "k.cu" (nvptx-nvidia-cuda, sm_70, PTX 8.0), {}"#,
            r#"2: optimiser, "k.cu", {1, 0}"#,
            r#"3: back end, "k.cu", {2, 0}"#,
            r#"4: compiler, "k.cu" (nvptx-nvidia-cuda, sm_80, PTX 8.0), {}"#,
            r#"5: optimiser, "k.cu", {4, 0}"#,
            r#"6: back end, "k.cu", {5, 0}"#,
            r#"7: fatbin, "k.cu", {3, 6}"#,
            r#"8: compiler, "k.cu" (host), {7}"#,
        ];
        assert_eq!(phases("-c -arch=native -arch=sm_70 -arch=sm_80 --target=armv7-linux-gnueabihf k.cu"), expected);
    }

    #[test]
    fn openmp_objects_carry_bitcode_that_is_linked_with_the_program() {
        let expected = [
            r#"0: preprocessor, "a.c" (nvptx64-nvidia-cuda, sm_61, PTX 8.0), {}"#,
            r#"1: compiler, "a.c" (nvptx64-nvidia-cuda, sm_61, PTX 8.0), {0}"#,
            r#"2: optimiser, "a.c", {1, 0}"#,
            r#"3: preprocessor, "a.c" (nvptx64-nvidia-cuda, sm_70, PTX 8.0), {}"#,
            r#"4: compiler, "a.c" (nvptx64-nvidia-cuda, sm_70, PTX 8.0), {3}"#,
            r#"5: optimiser, "a.c", {4, 3}"#,
            r#"6: offload bundle, "a.c", {2, 5}"#,
            r#"7: compiler, "a.c" (host), {6}"#,
            r#"8: math library (nvptx64-nvidia-cuda), {}"#,
            r#"9: OpenMP device runtime, {}"#,
            r#"10: offload linker, {7, 9, 8}"#,
            r#"11: registration, {10}"#,
            r#"12: linker, "a.out", {11, 7}"#,
        ];
        assert_eq!(phases("-fopenmp --offload-arch=sm_61,sm_70 a.c"), expected);
    }

    #[test]
    fn a_whole_program_needs_the_c_library_only_to_link() {
        let expected = [
            r#"0: C library (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {}"#,
            r#"1: compiler, "a.c" (nvptx64-nvidia-cuda, sm_80, PTX 8.0), {}"#,
            r#"2: optimiser, "a.c", {1}"#,
            r#"3: back end, "a.c", {2}"#,
            r#"4: linker, "a.out", {3, 0}"#,
        ];
        assert_eq!(phases("--target=nvptx64-nvidia-cuda a.c"), expected);
        assert_eq!(phases("--target=nvptx64-nvidia-cuda -c a.c").len(), 3);
        assert_eq!(phases("--target=nvptx64-nvidia-cuda -nostdlib a.c").len(), 4);
    }

    #[test]
    fn ptx_for_several_architectures_goes_to_several_files() {
        let expected = [r#"7: ptx, "k.v2.sm_61.ptx", {3}"#, r#"8: ptx, "k.v2.sm_70.ptx", {6}"#];
        assert_eq!(phases("-ptx -arch=61;70 src/k.v2.cu")[7..], expected);
    }
}
