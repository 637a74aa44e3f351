//! The graphs of whole programs, and of the C library that they link.

use std::path::{Path, PathBuf};

use super::graph::Builder;
use super::{Action, ActionId, Graph, in_working_folder};
use crate::device_target::DeviceTarget;
use crate::options::{Goal, Options, Source};
use crate::whole_program::{CLibrary, Defaults};

impl Graph {
    /// The archive comes last, so where it exists the library is whole.
    pub fn of_c_library(library: &CLibrary, options: &Options, target: DeviceTarget, archive: &Path) -> Self {
        let mut builder = Builder { options, targets: &[target], actions: Vec::new() };
        let math = builder.add(Action::MathLibrary { triple: target.triple });
        let start = CLibrary::start_object(archive);
        builder.ptx_object(&library.start, None, &start, true);
        let sources = library.plain.iter().map(|source| (source, None));
        let sources = sources.chain(library.math.iter().map(|source| (source, Some(math))));
        let members = sources.map(|(source, math)| (builder.ptx_object(source, math, archive, false), source.clone()));
        let members = members.collect();
        builder.add(Action::Archive { members, output: archive.to_owned() });
        Self { targets: vec![target], actions: builder.actions }
    }
}

impl Builder<'_> {
    pub fn whole_program(&mut self) {
        let target = self.targets[0];
        if self.options.goal == Goal::Program {
            let output = self.options.program();
            let library = Defaults::of(self.options).any().then(|| self.add(Action::CLibrary { target }));
            let objects = self.options.sources().map(|source| self.ptx_object(source, None, &output, false)).collect();
            self.add(Action::Image { objects, library, output });
            return;
        }
        for source in self.options.sources() {
            let extension = match self.options.goal {
                Goal::Preprocessed => {
                    let output = self.options.output_or("-");
                    self.add(Action::Preprocess {
                        source: source.clone(),
                        target: Some(target),
                        device_sides: Vec::new(),
                        output,
                    });
                    continue;
                }
                Goal::Assembly if self.options.side.is_some() => "ptx",
                Goal::Assembly => "s",
                _ => "o",
            };
            self.ptx_object(source, None, &self.options.output_or(in_working_folder(&source.path, extension)), true);
        }
    }

    /// Unless the object `is_product`, it is only on the way there.
    fn ptx_object(&mut self, source: &Source, math: Option<ActionId>, product: &Path, is_product: bool) -> ActionId {
        let (target, product) = (self.targets[0], PathBuf::from(product));
        let ir = self.optimised(source, target, math, None, &product);
        self.add(Action::BackEnd {
            source: source.clone(),
            target,
            ir,
            math: None,
            output: is_product.then_some(product),
        })
    }
}
