//! Votes, shuffles and reductions among the active lanes of a warp.

use ptxkit_ir::{IntOp, Value, Width};

use super::Emitter;
use super::addresses::Indexed;
use crate::llvm::{Type, Val};

impl Emitter<'_, '_> {
    pub fn ballot(&mut self, members: Value, predicate: Value) -> Val {
        let (members, holds) = (self.operand(members, Width::B32), self.varying(predicate, Width::Pred));
        let votes = self.text.binary("and", &holds, &self.gang.active);
        let votes = self.text.splat_like(&votes, &members);
        self.text.binary("and", &votes, &members)
    }

    pub fn shuffle(&mut self, value: Value, source: Value) -> Val {
        let (values, last) = (self.vector(value, Width::B32), u64::from(self.lanes - 1));
        let sources = self.operand(source, Width::B32);
        let sources = self.text.binary_with("and", &sources, last);
        let taken = match self.body.shapes.constants(source, Width::B32) {
            _ if sources.ty.lanes.is_none() => self.text.extract(&values, &sources),
            Some(known) => self.text.pick(&values, known.iter().map(|lane| (lane & last) as u32)),
            None => {
                let copy = self.text.variable(values.ty);
                self.text.store(&values, &copy);
                let places = Indexed {
                    base: self.text.cast("ptrtoint", &copy, Type::I64),
                    indices: sources.clone(),
                    signed: true,
                    scale: 4,
                };
                self.with_all_lanes(|this| this.gather(&places, Width::B32, &[0])).remove(0)
            }
        };
        if self.gang.is_full {
            return taken;
        }
        // Idle sources are zeroed afterwards. Permuting a masked constant can send LLVM 19 into an endless loop.
        let active = self.text.splat_like(&self.gang.active, &sources);
        let from_source = self.text.binary("lshr", &active, &sources);
        let is_active = self.text.resize(&from_source, 1, false);
        self.text.select(&is_active, &taken, &taken.ty.zero())
    }

    /// `None` unless all the lanes name the same members.
    pub fn reduce(&mut self, op: IntOp, members: Value, value: Value) -> Option<Val> {
        let (name, neutral) = match op {
            _ if !self.shape(members).is_uniform() => return None,
            IntOp::Add => ("add", 0),
            IntOp::And => ("and", u64::MAX),
            IntOp::Or => ("or", 0),
            IntOp::Xor => ("xor", 0),
            IntOp::Min { signed } => {
                if signed {
                    ("smin", i32::MAX as u64)
                } else {
                    ("umin", u64::MAX)
                }
            }
            IntOp::Max { signed } => {
                if signed {
                    ("smax", i32::MIN as u64)
                } else {
                    ("umax", 0)
                }
            }
            _ => return None,
        };
        let (members, values) = (self.held(members, Width::B32), self.vector(value, Width::B32));
        let kept = self.blend(&members, &values, &values.ty.constant(neutral));
        let (result, has_none) = (self.reduce_active(name, &kept, neutral), self.none_active(&members));
        Some(self.text.select(&has_none, &Type::I32.constant(0), &result))
    }

    /// Writes code that does not heed the mask.
    pub fn with_all_lanes<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let gang = self.gang.clone();
        (self.gang.active, self.gang.is_full) = (self.all_lanes(), true);
        let result = write(self);
        self.gang = gang;
        result
    }
}
