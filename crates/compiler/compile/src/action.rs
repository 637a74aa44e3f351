//! What has to be made, and from what. Nothing here knows a command line of clang's or a temporary file.

mod graph;
mod whole_program;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use self::graph::Graph;
use crate::device_target::DeviceTarget;
use crate::options::Source;

/// An index into the graph. An action's inputs always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub usize);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The `__nv_*` functions, as bitcode.
    MathLibrary {
        triple: &'static str,
    },
    /// What the OpenMP device runtime lacks, as bitcode.
    OpenMpLibrary,
    /// The archive of the device C library. The start-up object is beside it.
    CLibrary {
        target: DeviceTarget,
    },
    /// For the host, unless there is a target. It takes in the source's other sides.
    Preprocess {
        source: Source,
        target: Option<DeviceTarget>,
        device_sides: Vec<(ActionId, DeviceTarget)>,
        output: PathBuf,
    },
    /// The device's side of a source, preprocessed for another action to read.
    PreprocessAside {
        source: Source,
        target: DeviceTarget,
        product: PathBuf,
    },
    /// A source's device code to unoptimised LLVM IR, on the way to the file `product`.
    FrontEnd {
        source: Source,
        target: DeviceTarget,
        directives: Option<ActionId>,
        product: PathBuf,
    },
    /// That IR, prepared, to optimised IR. For OpenMP, whose `directives` are looked at too, it gives bitcode.
    Optimise {
        source: Source,
        target: DeviceTarget,
        ir: ActionId,
        math: Option<ActionId>,
        directives: Option<ActionId>,
    },
    /// That IR, repaired, to PTX.
    BackEnd {
        source: Source,
        target: DeviceTarget,
        ir: ActionId,
        math: Option<ActionId>,
        output: Option<PathBuf>,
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
    /// One source's bitcode, for each architecture, in clang's containers.
    OffloadBundle {
        source: Source,
        modules: Vec<(ActionId, DeviceTarget)>,
    },
    /// One source's bitcode with the device runtime, as PTX for the user to read.
    OffloadPtx {
        source: Source,
        module: ActionId,
        target: DeviceTarget,
        libraries: OffloadLibraries,
        output: PathBuf,
    },
    /// A source to an object, which carries its fatbin or bundle, or under `-S` to assembly.
    HostPass {
        source: Source,
        device_code: Option<ActionId>,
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
    /// Likewise for OpenMP's bitcode.
    OffloadLink {
        objects: Vec<(ActionId, Source)>,
        trial: Option<ActionId>,
        libraries: OffloadLibraries,
    },
    /// The object that carries the modules of those links and registers them.
    Registration {
        links: Vec<ActionId>,
        output: Option<PathBuf>,
    },
    Link {
        inputs: Vec<LinkInput>,
        output: PathBuf,
    },
    /// `-lib`
    HostArchive {
        inputs: Vec<LinkInput>,
        output: PathBuf,
    },
    Archive {
        members: Vec<(ActionId, Source)>,
        output: PathBuf,
    },
    /// A whole program's objects, those of the command line included, to one module.
    Image {
        objects: Vec<ActionId>,
        library: Option<ActionId>,
        output: PathBuf,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OffloadLibraries {
    pub support: ActionId,
    pub math: ActionId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LinkInput {
    Object(ActionId),
    /// A file or a flag, as the user gave it.
    Given(PathBuf),
}

impl Action {
    pub fn inputs(&self) -> Vec<ActionId> {
        match self {
            Self::MathLibrary { .. } | Self::OpenMpLibrary | Self::CLibrary { .. } | Self::PreprocessAside { .. } => {
                Vec::new()
            }
            Self::FrontEnd { directives, .. } => Vec::from_iter(*directives),
            Self::Optimise { ir, math, directives, .. } => [*ir].into_iter().chain(*math).chain(*directives).collect(),
            Self::BackEnd { ir, math, .. } => [*ir].into_iter().chain(*math).collect(),
            Self::Ptx { module, .. } => vec![*module],
            Self::Fatbin { modules: inputs, .. } | Self::Registration { links: inputs, .. } => inputs.clone(),
            Self::HostPass { device_code, .. } => Vec::from_iter(*device_code),
            Self::OffloadBundle { modules: inputs, .. } | Self::Preprocess { device_sides: inputs, .. } => {
                ids_of(inputs).collect()
            }
            Self::OffloadPtx { module, libraries, .. } => vec![*module, libraries.support, libraries.math],
            Self::DeviceLink { objects, trial } => ids_of(objects).chain(*trial).collect(),
            Self::OffloadLink { objects, trial, libraries } => {
                ids_of(objects).chain(*trial).chain([libraries.support, libraries.math]).collect()
            }
            Self::Archive { members, .. } => ids_of(members).collect(),
            Self::Image { objects, library, .. } => objects.iter().copied().chain(*library).collect(),
            Self::TrialLink { inputs } | Self::Link { inputs, .. } | Self::HostArchive { inputs, .. } => inputs
                .iter()
                .filter_map(|input| match input {
                    LinkInput::Object(object) => Some(*object),
                    LinkInput::Given(_) => None,
                })
                .collect(),
        }
    }
}

fn ids_of<Detail>(inputs: &[(ActionId, Detail)]) -> impl Iterator<Item = ActionId> {
    inputs.iter().map(|(id, _)| *id)
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MathLibrary { triple } => write!(f, "math library ({triple})"),
            Self::OpenMpLibrary => write!(f, "OpenMP device runtime"),
            Self::CLibrary { target } => write!(f, "C library ({target})"),
            Self::Preprocess { source, target: None, .. } => write!(f, "preprocessor, {:?} (host)", source.path),
            Self::Preprocess { source, target: Some(target), .. } | Self::PreprocessAside { source, target, .. } => {
                write!(f, "preprocessor, {:?} ({target})", source.path)
            }
            Self::FrontEnd { source, target, .. } => write!(f, "compiler, {:?} ({target})", source.path),
            Self::Optimise { source, .. } => write!(f, "optimiser, {:?}", source.path),
            Self::BackEnd { source, .. } => write!(f, "back end, {:?}", source.path),
            Self::OffloadBundle { source, .. } => write!(f, "offload bundle, {:?}", source.path),
            Self::Fatbin { source, .. } => write!(f, "fatbin, {:?}", source.path),
            Self::Ptx { output, .. } | Self::OffloadPtx { output, .. } => write!(f, "ptx, {output:?}"),
            Self::HostPass { source, .. } => write!(f, "compiler, {:?} (host)", source.path),
            Self::TrialLink { .. } => write!(f, "trial linker"),
            Self::DeviceLink { .. } => write!(f, "device linker"),
            Self::OffloadLink { .. } => write!(f, "offload linker"),
            Self::Registration { .. } => write!(f, "registration"),
            Self::Archive { output, .. } | Self::HostArchive { output, .. } => write!(f, "archive, {output:?}"),
            Self::Link { output, .. } | Self::Image { output, .. } => write!(f, "linker, {output:?}"),
        }
    }
}

pub(crate) fn in_working_folder(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}
