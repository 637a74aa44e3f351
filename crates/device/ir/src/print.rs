//! The IR as text, for people.

use std::fmt::{self, Display, Formatter};

use crate::{Access, Function, Op, Reg, Terminator, Value};

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}({}) -> ({})", self.name, list(&self.parameters), list(&self.results))?;
        for (id, block) in self.blocks.entries() {
            writeln!(f, "b{}:", id.0)?;
            for instruction in &block.instructions {
                writeln!(f, "    {}", instruction.op)?;
            }
            match block.terminator {
                Terminator::Jump(target) => writeln!(f, "    jump b{}", target.0),
                Terminator::Branch { condition, then, otherwise } => {
                    writeln!(f, "    if {condition} b{} else b{}", then.0, otherwise.0)
                }
                Terminator::Return => writeln!(f, "    return"),
                Terminator::Exit => writeln!(f, "    exit"),
            }?;
        }
        Ok(())
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.writes().is_empty() {
            write!(f, "{} = ", list(self.writes()))?;
        }
        match self {
            Self::Compute { operation, args, .. } => write!(f, "{operation:?} {}", list(&args[..operation.arity()])),
            Self::Special { special, .. } => write!(f, "{special:?}"),
            Self::Load { access, .. } => write!(f, "Load {access}"),
            Self::Store { access, values } => write!(f, "Store {access} {}", list(values)),
            Self::Atomic { op, access, args, .. } => write!(f, "Atomic {op:?} {access} {}", list(args)),
            Self::Collective { kind, members, args, .. } => write!(f, "{kind:?} among {members} {}", list(args)),
            Self::Call(call) => write!(f, "Call {:?} {}", call.callee, list(&call.arguments)),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?} {:?} [{}{:+}]", self.order, self.space, self.width, self.base, self.offset)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => reg.fmt(f),
            Self::Const(bits) => write!(f, "{bits:#x}"),
        }
    }
}

impl Display for Reg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

fn list(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
