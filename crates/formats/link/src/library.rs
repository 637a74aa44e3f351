//! The archives of a link, searched as one whatever their place among the inputs.

use ptxkit_ptx::ast::Name;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::input::{Input, Member, text_of};
use crate::object::Origin;

#[derive(Default)]
pub(crate) struct Library<'a> {
    /// `None` once it has been taken.
    members: Vec<Option<(Member<'a>, Origin)>>,
    /// How many members have been read for their names. The rest wait until a search gets that far.
    indexed: usize,
    /// The first member that defines each name.
    index: FxHashMap<Name, usize>,
}

impl<'a> Library<'a> {
    /// Members that are not PTX, such as the metadata in a Rust library, define nothing.
    pub fn add(&mut self, archive: &Input<'a>, input: usize) -> Result<(), Error> {
        let members = archive.members()?;
        if !members.is_empty() && !members.iter().any(Member::is_ptx) {
            return Err(Error::invalid(archive.name, "no member of this archive is PTX"));
        }
        let origins = (0..).map(|member| Origin { input, member: Some(member) });
        self.members.extend(members.into_iter().zip(origins).map(Some));
        Ok(())
    }

    /// Takes out the first member that defines `name`.
    pub fn take(&mut self, name: &str) -> Option<(Member<'a>, Origin)> {
        loop {
            if let Some(&position) = self.index.get(name) {
                return self.members[position].take();
            }
            let text = text_of(self.members.get(self.indexed)?.as_ref()?.0.bytes);
            for exported in ptxkit_ptx::exported_names(&text).unwrap_or_default() {
                self.index.entry(exported.into()).or_insert(self.indexed);
            }
            self.indexed += 1;
        }
    }
}
