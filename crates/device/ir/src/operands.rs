//! The registers that an op reads and writes.

use smallvec::SmallVec;

use crate::{Access, BarrierKind, Call, Callee, Check, Guard, Op, Reg, Value};

/// Lists an op's inputs or outputs, by shared or by mutable reference.
macro_rules! operands {
    (inputs $op:expr, $($mutability:tt)?) => {{
        let mut inputs: SmallVec<[& $($mutability)? Value; 6]> = SmallVec::new();
        match $op {
            Op::Compute { args, .. } => inputs.extend(args),
            Op::Load { access, .. } => inputs.push(& $($mutability)? access.base),
            Op::Store { access, values } => {
                inputs.push(& $($mutability)? access.base);
                inputs.extend(values);
            }
            Op::Atomic { access: Access { base: first, .. }, args, .. } | Op::Collective { members: first, args, .. } => {
                inputs.push(first);
                inputs.extend(args);
            }
            Op::Check(check) => {
                let Check { base, reach, condition, .. } = & $($mutability)? **check;
                inputs.extend([base, reach, condition]);
            }
            Op::Barrier { kind, id, threads, .. } => {
                inputs.push(id);
                inputs.extend(threads);
                if let BarrierKind::Count { predicate, .. } = kind {
                    inputs.push(predicate);
                }
            }
            Op::Call(call) => {
                let Call { callee, arguments, .. } = & $($mutability)? **call;
                inputs.extend(arguments);
                if let Callee::Indirect(address) = callee {
                    inputs.push(address);
                }
            }
            Op::LeadingLanes { predicate, is_sure, .. } => inputs.extend([predicate, is_sure]),
            Op::FirstLane { value, .. } | Op::Alloca { size: value, .. } | Op::RestoreStack { top: value } => inputs.push(value),
            Op::Special { .. } | Op::Fence { .. } | Op::AsyncCommit | Op::AsyncWait { .. } | Op::Sleep | Op::Trap => {}
        }
        inputs
    }};
    (outputs $op:expr, $one:path, $($mutability:tt)?) => {
        match $op {
            Op::Compute { dst, .. }
            | Op::Special { dst, .. }
            | Op::Atomic { dst: Some(dst), .. }
            | Op::Collective { dst, .. }
            | Op::Barrier { kind: BarrierKind::Count { dst, .. }, .. }
            | Op::FirstLane { dst, .. }
            | Op::LeadingLanes { dst, .. }
            | Op::Alloca { dst, .. } => $one(dst),
            Op::Load { dsts, .. } => dsts,
            Op::Check(check) => & $($mutability)? check.dsts,
            Op::Call(call) => & $($mutability)? call.results,
            Op::Store { .. }
            | Op::Atomic { dst: None, .. }
            | Op::Fence { .. }
            | Op::AsyncCommit
            | Op::AsyncWait { .. }
            | Op::Barrier { kind: BarrierKind::Wait | BarrierKind::Arrive, .. }
            | Op::RestoreStack { .. }
            | Op::Sleep
            | Op::Trap => & $($mutability)? [],
        }
    };
}

impl Op {
    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        let guard = self.access().and_then(|access| access.guard.results());
        self.inputs().filter_map(Value::reg).chain(guard.into_iter().flatten())
    }

    /// Its operands, without the results of a check.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        operands!(inputs self,).into_iter().copied()
    }

    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        operands!(inputs self, mut).into_iter()
    }

    pub fn rename_reads(&mut self, mut renamed: impl FnMut(Reg) -> Reg) {
        self.substitute(|reg| Value::Reg(renamed(reg)));
    }

    /// Replaces each register that it reads. An access whose check gives way to a constant is left with none.
    pub fn substitute(&mut self, mut replacement: impl FnMut(Reg) -> Value) {
        for input in self.inputs_mut() {
            if let Value::Reg(reg) = *input {
                *input = replacement(reg);
            }
        }
        let Some(access) = self.access_mut() else { return };
        if let Guard::If(results) | Guard::Passed(results) = &mut access.guard {
            match results.map(replacement) {
                [Value::Reg(passed), Value::Reg(delta)] => *results = [passed, delta],
                _ => access.guard = Guard::None,
            }
        }
    }

    #[inline]
    pub fn writes(&self) -> &[Reg] {
        operands!(outputs self, std::slice::from_ref,)
    }

    pub fn writes_mut(&mut self) -> &mut [Reg] {
        operands!(outputs self, std::slice::from_mut, mut)
    }
}
