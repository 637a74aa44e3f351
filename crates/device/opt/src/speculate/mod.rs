//! Speculates that an index keeps its lanes in a pattern, where that is likely but cannot be proved.
//!
//! Neighbouring threads mostly share the quotient of `i / width`, and mostly escape a clamp. So the code takes the first
//! active lane's answer, and goes on with the lanes that agree. The others come round again, in a *waterfall* loop. No
//! code is copied, and within the loop the index is uniform or linear, so that accesses by it are patterns.
//!
//! Each pass takes the lowest lanes that are left, so the threads run as they would in narrower gangs. That is only
//! right for threads that do not count on lock step.

mod guess;
mod waterfall;

use ptxkit_ir::{Function, Op};

use crate::analysis::Loop;
use crate::shape::Shapes;

/// Adds one waterfall, if there is a guess that gives some access a pattern. The form then needs restoring.
pub fn speculate(function: &mut Function, shapes: &Shapes) -> bool {
    guess::find(function, shapes).map(|guess| waterfall::add(function, shapes, guess)).is_some()
}

impl Loop {
    /// Whether [`speculate`] has made it, so that it seldom makes a second trip.
    pub fn is_waterfall(self, function: &Function) -> bool {
        function.blocks[self.head].instructions.iter().any(|it| matches!(it.op, Op::LeadingLanes { .. }))
    }
}
