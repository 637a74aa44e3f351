//! What the link keeps, as the phases after `reach` see it.

use ptxkit_ptx::ast::Item;

use crate::body::Body;
use crate::resolve::SymbolId;

/// A function, variable or alias of the output, with every name in it final.
pub(crate) struct Kept {
    pub item: Item,
    pub body: Option<Body>,
    /// The symbols that it refers to.
    pub uses: Vec<SymbolId>,
}
