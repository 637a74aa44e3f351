//! How much room a variable takes.

use crate::ast::{Initializer, Variable};

impl Variable {
    /// In bytes. An array whose length is left open takes that of its initializer, or else is empty.
    /// `None` for a predicate, and on overflow.
    pub fn size(&self) -> Option<u64> {
        let open_length = match &self.initializer {
            Some(Initializer::List(elements)) => elements.len() as u64,
            _ => 0,
        };
        let mut lengths = self.dimensions.iter().map(|length| length.unwrap_or(open_length));
        lengths.try_fold(self.element_size()?.into(), u64::checked_mul)
    }

    /// In bytes: as stated, or else the size of an element.
    pub fn alignment(&self) -> Option<u32> {
        self.align.or(self.element_size())
    }

    fn element_size(&self) -> Option<u32> {
        Some(self.ty.size()? * u32::from(self.vector))
    }
}
