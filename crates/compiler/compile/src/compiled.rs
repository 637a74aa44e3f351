//! One source's device code, for each architecture that it was compiled for, as a device link sees it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ptxkit_link::fatbin::{Image, Kind};
use ptxkit_target::{Arch, IsaVersion};

use crate::Error;

pub(crate) struct Compiled<'a> {
    /// What messages call the object.
    pub name: String,
    /// And its code, such as "PTX".
    pub format: &'static str,
    pub variants: Vec<Variant<'a>>,
}

pub(crate) struct Variant<'a> {
    pub arch: Arch,
    pub isa: IsaVersion,
    /// `None` for machine code, which cannot be linked.
    pub code: Option<Cow<'a, [u8]>>,
}

impl<'a> From<Image<'a>> for Variant<'a> {
    fn from(image: Image<'a>) -> Self {
        Self { arch: image.arch, isa: image.isa, code: (image.kind == Kind::Ptx).then_some(image.data) }
    }
}

impl Compiled<'_> {
    /// Code that is tied to some boards goes only into a module that is tied likewise.
    pub fn code_for(&self, target: Arch) -> Option<(&[u8], IsaVersion)> {
        let fits = |arch: Arch| arch.runs_on(target) && arch.variant() <= target.variant();
        let best = self.linkable().filter(|variant| fits(variant.arch)).max_by_key(|variant| variant.arch)?;
        Some((best.code.as_deref()?, best.isa))
    }

    pub fn lacks(&self, target: Arch) -> Error {
        let has: Vec<_> = self.linkable().map(|variant| variant.arch.to_string()).collect();
        let has = if has.is_empty() { "machine code".to_owned() } else { has.join(", ") };
        let problem = format!("there is no {} that runs on {target}, only {has}", self.format);
        Error::DeviceCode { file: self.name.clone().into(), problem }
    }

    fn linkable(&self) -> impl Iterator<Item = &Variant<'_>> {
        self.variants.iter().filter(|variant| variant.code.is_some())
    }
}

/// Each architecture that one of `roots` was compiled for and every other can serve. The result has to run on the
/// `required` boards.
pub(crate) fn common_architectures(roots: &[&Compiled], required: &[Arch]) -> Result<BTreeSet<Arch>, Error> {
    let obstacle = |arch| roots.iter().find(|root| root.code_for(arch).is_none()).map(|root| root.lacks(arch));
    let compiled: BTreeSet<_> = roots.iter().flat_map(|root| &root.variants).map(|variant| variant.arch).collect();
    let linkable: BTreeSet<_> = compiled.iter().copied().filter(|&arch| obstacle(arch).is_none()).collect();
    let unserved = required.iter().filter(|&&board| !linkable.iter().any(|arch| arch.runs_on(board)));
    let mut failures = unserved.chain(compiled.last().filter(|_| linkable.is_empty()));
    failures.find_map(|&arch| obstacle(arch)).map_or(Ok(linkable), Err)
}
