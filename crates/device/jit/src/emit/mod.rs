//! Prints a plan as LLVM IR. It takes no decision that is not local to one instruction.
//!
//! Each [`Body`] becomes a function that runs one gang. [`grid`] wraps regions in loops over blocks and gangs, and
//! [`entry`] wraps a warp's function in one that Rust can call.

mod access;
mod addresses;
mod adjacent;
mod anchor;
mod atomic;
mod call;
mod check;
mod collective;
mod control;
mod entry;
mod function;
mod gather;
mod grid;
mod instruction;
mod interleaved;
mod mask;
mod pattern;
mod prefetch;
mod region;
mod registers;
mod safepoint;
mod special;
mod step;

use std::mem::offset_of;

use ptxkit_ir::{BasicBlockId, FunctionId, OriginId};
use ptxkit_opt::shape::Gang;

use self::registers::Registers;
use crate::host::Vectors;
use crate::llvm::{Lines, Text, Type, Val, escaped};
use crate::manifest::{self, Coverage, Form, Header, Step};
use crate::plan::{Body, Plan, Role};
use crate::runtime::Context;

/// The symbols of a unit: a pointer to its entry, and its manifest as a C string.
pub const ENTRY_SYMBOL: &str = "ptxkit_entry";
pub const MANIFEST_SYMBOL: &str = "ptxkit_manifest";

/// Those of every entry. See [`crate::runtime::Entry`].
const ENTRY_PARAMETERS: &str = "ptr noalias %context, i32 %thread, i32 %mask, i64 %top, ptr %calls";

/// What the functions of a unit add up to.
struct Output<'a> {
    plan: &'a Plan,
    lines: Option<Lines<'a>>,
    steps: Vec<Step>,
    header: Header,
    /// The callees that have been called and not yet written.
    due: Vec<(FunctionId, Gang)>,
    /// Where in the spill area each varying slot is, and then the interleaved stacks.
    spill_offsets: Vec<u32>,
}

/// Writes one function.
struct Emitter<'a, 'p> {
    text: &'a mut Text,
    output: &'a mut Output<'p>,
    plan: &'p Plan,
    body: &'a Body,
    lanes: u32,
    vectors: Vectors,
    registers: Registers,
    gang: GangState,
    variables: function::Variables,
    /// The basic block and the instruction that are being written.
    block: BasicBlockId,
    origin: OriginId,
    /// The function's metadata, if there are line tables.
    scope: Option<u32>,
}

/// What an instruction has to know of the gang that runs it.
#[derive(Clone)]
struct GangState {
    context: Val,
    /// The number within its block of the thread in the first lane.
    thread: Val,
    /// A bit for each lane.
    active: Val,
    /// Whether all the lanes are known to be active.
    is_full: bool,
    /// The first lane's word at the bottom of the interleaved stacks.
    stack: Val,
}

pub fn emit(plan: &Plan) -> (String, Header) {
    let mut text = Text::default();
    let header = Header {
        form: Form::Warp { lanes: 0, parameters: Vec::new(), results: Vec::new() },
        slots: 0,
        anchors: Vec::new(),
        scratch_bytes: 0,
        spill_bytes: 0,
        native_bytes: 0,
        native_bytes_for_each_call: 0,
        variables: 0,
        stack_bytes: 0,
        is_quick: plan.is_quick,
        coverage: Coverage::Inline,
    };
    let lines = if plan.is_quick { None } else { Lines::new(&plan.program, &mut text) };
    let mut output = Output { plan, lines, steps: Vec::new(), header, due: Vec::new(), spill_offsets: Vec::new() };
    let entry = match &plan.grid {
        Some(grid) => output.grid(&mut text, grid),
        None => output.warp_entry(&mut text),
    };
    while let Some((id, gang)) = output.due.pop() {
        output.function(&mut text, &Body::new(plan, id, Role::Callee, gang));
    }
    let manifest = manifest::write(&output.header, &output.steps);
    text.global(format_args!("@{ENTRY_SYMBOL} = constant ptr {entry}"));
    text.global(format_args!(
        "@{MANIFEST_SYMBOL} = constant [{} x i8] c\"{}\\00\"",
        manifest.len() + 1,
        escaped(&manifest)
    ));
    (text.finish(), output.header)
}

impl Output<'_> {
    /// The name of a function of the program, as profilers show it. The suffix keeps it apart from the C library's.
    fn symbol(&self, id: FunctionId, suffix: std::fmt::Arguments<'_>) -> String {
        format!("@\"{}.{suffix}\"", escaped(&self.plan.program.functions[id].name))
    }

    /// Takes room in the spill area, and gives its offset.
    fn reserve_spill(&mut self, bytes: u32) -> u32 {
        let offset = self.header.spill_bytes;
        // An odd number of cache lines keeps the slots from competing for the same sets.
        self.header.spill_bytes += bytes.next_multiple_of(64) | 64;
        offset
    }
}

/// Reads a field of the [`Context`] that stays the same while compiled code runs.
macro_rules! context {
    ($text:expr, $context:expr, $ty:expr, $field:ident $(+ $bytes:expr)?) => {
        $text.load_invariant($ty, $context, (std::mem::offset_of!($crate::runtime::Context, $field) $(+ $bytes)?) as u64)
    };
}
use context;

impl Emitter<'_, '_> {
    fn per_lane(&self, ty: Type) -> Type {
        if self.lanes == 1 { ty } else { ty.times(self.lanes) }
    }

    fn scratch(&mut self) -> Val {
        context!(self.text, &self.gang.context, Type::POINTER, scratch)
    }

    /// The sum of all that the warp has polled on this trip.
    fn digest_place(&mut self) -> Val {
        self.text.offset_by(&self.gang.context, offset_of!(Context, digest) as u64)
    }

    /// Writes both sides of a branch, and joins the values that they give.
    fn either(
        &mut self,
        condition: &Val,
        is_likely: bool,
        then: impl FnOnce(&mut Self) -> Vec<Val>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Val>,
    ) -> Vec<Val> {
        let [first, second, join] = ["then", "else", "join"].map(|stem| self.text.fresh(stem));
        let weights = if is_likely { format!(", {}", crate::llvm::LIKELY) } else { String::new() };
        self.text.line(format_args!("br {condition}, label %{first}, label %{second}{weights}"));
        let (a, after_first) = self.side(&first, &join, then);
        let (b, after_second) = self.side(&second, &join, otherwise);
        self.text.begin(&join);
        a.iter()
            .zip(&b)
            .map(|(a, b)| self.text.phi([(after_first.as_str(), a), (&after_second, b)].into_iter()))
            .collect()
    }

    /// Writes what is to be done only if `condition` holds.
    fn only_if(&mut self, condition: &Val, then: impl FnOnce(&mut Self)) {
        self.either(condition, false, |this| (then(this), Vec::new()).1, |_| Vec::new());
    }

    /// Writes what is to be done in the rare case that `condition` fails.
    fn unless(&mut self, condition: &Val, otherwise: impl FnOnce(&mut Self)) {
        self.either(condition, true, |_| Vec::new(), |this| (otherwise(this), Vec::new()).1);
    }

    fn side(&mut self, label: &str, join: &str, write: impl FnOnce(&mut Self) -> Vec<Val>) -> (Vec<Val>, String) {
        let mark = self.registers.mark();
        self.text.begin(label);
        let values = write(self);
        self.text.jump(join);
        self.registers.forget_since(mark);
        (values, self.text.label.clone())
    }

    /// Calls a function of the unit's own for the gang. The first call with this `key` has `define` write it.
    fn outlined(
        &mut self,
        key: impl std::hash::Hash,
        results: &[Type],
        arguments: &[Val],
        define: impl FnOnce(&mut Self, &[Val]) -> Vec<Val>,
    ) -> Vec<Val> {
        let GangState { context, thread, active, stack, is_full } = self.gang.clone();
        let arguments = Vec::from_iter([&context, &thread, &active, &stack].into_iter().chain(arguments));
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty));
        let name =
            format!("@shared.{}", &crate::key::digest(&(key, types, is_full, self.body.shapes.gang)).to_hex()[..24]);
        if self.text.claims(&name) {
            let (outer, parameters) = (self.text.start_function(), crate::llvm::parameters_like(&arguments));
            let [context, thread, own_active, stack] = std::array::from_fn(|index| parameters[index].clone());
            let gang = GangState {
                context,
                thread,
                active: if is_full { active.clone() } else { own_active },
                stack,
                is_full,
            };
            let (gang, known) = (std::mem::replace(&mut self.gang, gang), self.registers.set_aside());
            let was_inline = std::mem::replace(&mut self.variables.is_inline, false);
            let values = define(self, &parameters[4..]);
            self.variables.is_inline = was_inline;
            self.text.return_all(&values);
            self.gang = gang;
            self.registers.restore(known);
            let before = format!("internal fastcc {}", crate::llvm::structure(results.iter().copied()));
            let parameters = crate::llvm::joined(parameters.iter());
            self.text.end_function(
                crate::llvm::Head { before: &before, name: &name, parameters: &parameters, after: "noinline" },
                outer,
            );
        }
        self.text.invoke_for_all(&name, results, &arguments)
    }
}
