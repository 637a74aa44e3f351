//! SSA form, and the passes that work on it whatever the lanes are.
//!
//! A phi is not an op. It is a *phi register*, which each predecessor of a join writes with a move at its end, and the
//! join reads with a move at its start. A function's results are like phi registers that only its caller reads. Every
//! other register has one write, which dominates its reads.
//!
//! So a function in SSA form is still one that the interpreter can run, and edits of the control flow have no phis to
//! mend. A pass may write a register as often as it likes, and leave it to [`construct`] to restore the form.

mod branches;
mod close_loops;
mod construct;
mod copies;
mod dead;
mod identities;
mod induction;
mod inline;
mod nan;
mod promote;
mod regions;
mod rereads;
mod resume;
mod values;

pub use branches::{convert_divisions, convert_ifs, merge_blocks};
pub use close_loops::close_loops;
pub use construct::construct;
pub use copies::unroll_copies;
pub use dead::remove_dead_values;
pub(crate) use induction::Induction;
pub use induction::separate_inductions;
pub use inline::{inline_calls, resolve_calls};
pub use nan::{shows_nan, sink_nan_fixes};
pub use promote::{name_frame, promote_slots, settle_frame};
pub use regions::{Region, Regions, Slot, split_regions};
pub use rereads::mark_rereads;
pub(crate) use resume::repeated_at_resume;
pub use resume::resume_at;
pub use values::number_values;
