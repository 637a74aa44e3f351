//! How much room a variable takes.

use crate::ast::{Function, Initializer, Variable};

impl Function {
    /// The bytes that its parameters take, with the padding between them.
    pub fn parameter_bytes(&self) -> u64 {
        self.signature.parameters.iter().fold(0, |end: u64, parameter| {
            let start = end.checked_next_multiple_of(parameter.alignment().unwrap_or(1).into()).unwrap_or(u64::MAX);
            start.saturating_add(parameter.size().unwrap_or(0))
        })
    }
}

impl Initializer {
    /// How many elements a list has, and zero for anything else.
    pub fn list_length(&self) -> u64 {
        let Self::List(parts) = self else { return 0 };
        parts.iter().map(|part| if let Self::Numbers(numbers) = part { numbers.count() as u64 } else { 1 }).sum()
    }
}

impl Variable {
    /// In bytes. An array whose length is left open takes that of its initializer, or else is empty.
    /// `None` for a predicate, and on overflow.
    pub fn size(&self) -> Option<u64> {
        let open_length = || self.initializer.as_ref().map_or(0, Initializer::list_length);
        let mut lengths = self.dimensions.iter().map(|length| length.unwrap_or_else(open_length));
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
