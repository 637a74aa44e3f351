//! Which pointer an address comes from, so that an access is caught even if it lands in another object.

use ptxkit_ir::{BasicBlockId, Function, FunctionId, IdVec, IntOp, Op, Operation, Reg, Space, Special, Value, Width};

/// A sum of more leaves the matter open. Of two, one may be an offset.
const MOST_ROOTS: usize = 2;

pub struct Roots(IdVec<Reg, Descent>);

#[derive(Clone, PartialEq)]
enum Descent {
    Unseen,
    /// The sum of these registers, each of which keeps its value, and of things that are no pointers for all we know.
    From(Vec<Reg>),
    Mixed,
}

impl Roots {
    pub fn of(function: &Function, id: FunctionId) -> Self {
        let mut roots = Self(function.registers.table(Descent::Unseen));
        // OpenMP passes where an array would start, though only a later section of it is on the device.
        let trusts_parameters = id == FunctionId::KERNEL && !ptxkit_ptx::quirks::is_offload_kernel(&function.name);
        let writes = function.write_counts();
        let first_loop =
            function.blocks.entries().flat_map(|(id, block)| block.terminator.successors().filter(move |&to| to <= id));
        let first_loop = first_loop.min().unwrap_or(BasicBlockId(u32::MAX));
        function.parameters.iter().for_each(|&reg| roots.0[reg] = Descent::From(Vec::new()));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (block, code) in function.blocks.entries() {
                for op in code.instructions.iter().map(|instruction| &instruction.op) {
                    let is_root = match op {
                        Op::Load { access, .. } => {
                            let is_fixed = access.space == Space::Param && access.base.constant().is_some();
                            trusts_parameters && is_fixed && access.width == Width::B64
                        }
                        Op::Alloca { .. } => block < first_loop,
                        _ => matches!(op, Op::Special { special: Special::Address(_), .. }),
                    };
                    for &reg in op.writes() {
                        let new = if is_root && writes[reg] == 1 { Descent::From(vec![reg]) } else { roots.result(op) };
                        let merged = roots.0[reg].clone().or(new);
                        has_changed |= std::mem::replace(&mut roots.0[reg], merged.clone()) != merged;
                    }
                }
            }
        }
        roots
    }

    pub fn of_address(&self, base: Value) -> Vec<Reg> {
        match self.descent(base) {
            Descent::From(roots) => roots,
            _ => Vec::new(),
        }
    }

    fn descent(&self, value: Value) -> Descent {
        value.reg().map_or(Descent::From(Vec::new()), |reg| self.0[reg].clone())
    }

    fn result(&self, op: &Op) -> Descent {
        let none = Descent::From(Vec::new());
        let Op::Compute { operation, args, .. } = op else { return none };
        let [a, b, c] = args.map(|arg| self.descent(arg));
        match operation {
            Operation::Move(Width::B64) => a,
            Operation::Int(IntOp::Add, Width::B64) => a.plus(b),
            // A difference of pointers can lead anywhere, and so can whatever is made of one.
            Operation::Int(IntOp::Sub | IntOp::Xor, Width::B64) if args[1].reg().is_some() => Descent::Mixed,
            Operation::Int(IntOp::Sub, Width::B64) => a,
            Operation::Select(Width::B64) | Operation::Int(IntOp::And | IntOp::Or | IntOp::Xor, Width::B64) => {
                if [a, b, c].iter().all(|it| *it == none || *it == Descent::Unseen) { none } else { Descent::Mixed }
            }
            _ if [a, b, c].contains(&Descent::Mixed) => Descent::Mixed,
            _ => none,
        }
    }
}

impl Descent {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, known) | (known, Self::Unseen) => known,
            (one, other) if one == other => one,
            _ => Self::Mixed,
        }
    }

    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, _) | (_, Self::Unseen) => Self::Unseen,
            (Self::From(mut roots), Self::From(others)) => {
                roots.extend(others);
                roots.sort();
                roots.dedup();
                if roots.len() <= MOST_ROOTS { Self::From(roots) } else { Self::Mixed }
            }
            _ => Self::Mixed,
        }
    }
}
