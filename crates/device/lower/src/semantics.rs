//! Decodes the order and the scope of accesses and fences. PTX ISA, "Memory Consistency Model".

use ptxkit_ir::{Op, Order, Proxy, Scope, Semantics};

use crate::Result;
use crate::function::Lowerer;
use crate::instruction::Instruction;

/// What `atom` and `red` have unless they say otherwise.
pub const ATOMIC: Semantics = Semantics { order: Order::Relaxed, scope: Scope::Device };

/// Older code signals between blocks through `.cg` and `.cv`, which bypass the caches that are not coherent.
#[rustfmt::skip]
const ORDERS: &[(&str, Order)] = &[
    ("weak", Order::Weak), ("volatile", Order::Volatile), ("cg", Order::Volatile), ("cv", Order::Volatile),
    ("relaxed", Order::Relaxed), ("acquire", Order::Acquire), ("release", Order::Release),
    ("acq_rel", Order::AcquireRelease),
];

#[rustfmt::skip]
const FENCE_ORDERS: &[(&str, Order)] = &[
    ("sc", Order::SequentiallyConsistent), ("acq_rel", Order::AcquireRelease), ("acquire", Order::Acquire),
    ("release", Order::Release),
];

const SCOPES: &[(&str, Scope)] =
    &[("cta", Scope::ThreadBlock), ("cluster", Scope::Cluster), ("gpu", Scope::Device), ("sys", Scope::System)];

/// Takes the order and the scope of an access. `implied` has those that the instruction has without modifiers.
pub fn take_semantics(inst: &mut Instruction<'_>, implied: Semantics) -> Semantics {
    let (order, scope) = (inst.choose(ORDERS), inst.choose(SCOPES));
    // No modifier makes an atomic instruction less than atomic.
    let order = order.filter(|order| order.is_atomic() || !implied.order.is_atomic());
    Semantics { order: order.unwrap_or(implied.order), scope: scope.unwrap_or(implied.scope) }
}

impl<'a> Lowerer<'a, '_> {
    /// PTX ISA, "membar / fence".
    pub fn fence(&mut self, inst: &mut Instruction<'a>) -> Result<()> {
        let proxy = if inst.take("proxy") { inst.require_one(&[("alias", Proxy::Alias)])? } else { Proxy::Generic };
        let implied = if inst.mnemonic == "membar" { Order::SequentiallyConsistent } else { Order::AcquireRelease };
        let order = inst.choose(FENCE_ORDERS).unwrap_or(implied);
        let scope = inst.choose(SCOPES).or_else(|| inst.choose(&[("gl", Scope::Device)])).unwrap_or(Scope::System);
        self.b.push(Op::Fence { semantics: Semantics { order, scope }, proxy });
        Ok(())
    }
}
