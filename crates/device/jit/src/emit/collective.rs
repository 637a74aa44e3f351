//! Votes and shuffles among the active lanes.

use ptxkit_ir::{Value, Width};

use super::Emitter;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::rows::LANES;

impl Emitter<'_> {
    pub fn ballot(&mut self, members: Value, predicate: Value) -> Shaped {
        let (members, predicate) = (self.read(members, Width::B32), self.read(predicate, Width::Pred));
        let holds = self.mask_of(&predicate);
        let votes = self.text.binary("and", &holds, &self.active);
        let (votes, members) = match members.shape.is_uniform() {
            true => (votes, members.base(0).clone()),
            false => (self.text.splat(&votes, LANES), self.vector(&members)),
        };
        Shaped::single(self.text.binary("and", &votes, &members))
    }

    pub fn shuffle(&mut self, value: Value, source: Value) -> Shaped {
        let (value, source) = (self.read(value, Width::B32), self.read(source, Width::B32));
        let values = self.vector(&value);
        let sources = if source.shape.is_uniform() { source.base(0).clone() } else { self.vector(&source) };
        let sources = self.text.binary_with("and", &sources, (LANES - 1).into());
        let taken = if source.shape.is_uniform() {
            self.text.extract(&values, &sources)
        } else {
            self.permute(&values, &sources)
        };
        // Idle sources are zeroed afterwards. Permuting a masked constant can send LLVM 19 into an endless loop.
        let active = self.text.splat_like(&self.active, &sources);
        let from_source = self.text.binary("lshr", &active, &sources);
        let is_active = self.text.resize(&from_source, 1, false);
        Shaped::single(self.text.select(&is_active, &taken, &taken.ty.zero()))
    }

    /// The sources are mostly constants, and LLVM then makes one instruction of all this.
    fn permute(&mut self, values: &Val, sources: &Val) -> Val {
        let take = |lane| {
            let source = self.text.extract(sources, &Type::I32.constant(lane));
            self.text.extract(values, &source)
        };
        let taken: Vec<Val> = (0..LANES.into()).map(take).collect();
        self.text.gather_scalars(&taken)
    }
}
