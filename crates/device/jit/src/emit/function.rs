//! The function that runs one gang through a body: its parameters, its frame and its returns.

use ptxkit_ir::{BasicBlockId, FRAME_ALIGN, FunctionId, OriginId, Reg, Value, Width};
use ptxkit_opt::shape::Gang;
use rustc_hash::FxHashMap;

use super::registers::Registers;
use super::{Emitter, GangState, Output, context};
use crate::llvm::{Head, Text, Type, Val, joined, structure};
use crate::manifest::{Action, Anchor, AnchorFact};
use crate::plan::{Body, Role};
use crate::runtime::{NO_CALL, Refill};

/// What a function takes of the host's stack besides its registers, at most.
const NATIVE_OVERHEAD: u64 = 1024;

/// The function's own state, beside the registers.
pub struct Variables {
    /// The places of the mask of the lanes that run next, and of those that wait at each block.
    pub active: Val,
    pub waiting: FxHashMap<BasicBlockId, Val>,
    /// The local address of the frame, the top of the stack that the caller had, and the place of the present top.
    pub frame: Val,
    pub callers_top: Val,
    pub top: Val,
    /// The place of the mask of the lanes that have come to a region's barrier.
    pub arrived: Val,
    /// What each check's slot remembers, by the check's first result.
    pub refills: FxHashMap<Reg, Refill>,
    /// Likewise the place of its deltas, if each lane has its own.
    pub deltas: FxHashMap<Reg, Val>,
    /// The anchor of each check that has one, likewise, and the facts about anchors that the function has loaded.
    pub anchors: FxHashMap<Reg, Anchor>,
    pub anchor_facts: FxHashMap<(Anchor, AnchorFact), Val>,
    /// False within a function that several instructions share.
    pub is_inline: bool,
    /// Whether the access that is being written was checked before its loop.
    pub is_hoisted: bool,
    /// How many accesses have been given a prefetch, and how many lanes code of their own.
    pub prefetches: u32,
    pub lanes_written: u32,
}

impl Output<'_> {
    /// The name by which a function is called. It is written later, if it has not been yet.
    pub fn callee(&mut self, text: &mut Text, id: FunctionId, gang: Gang) -> String {
        let name = self.function_name(id, Role::Callee, gang);
        if text.claims(&name) {
            self.due.push((id, gang));
        }
        name
    }

    pub fn function_name(&self, id: FunctionId, role: Role, gang: Gang) -> String {
        match role {
            Role::Region(index) => self.symbol(id, format_args!("region{index}")),
            Role::Kernel | Role::Callee => self.symbol(id, format_args!("f{}x{}", id.0, gang.lanes)),
        }
    }

    /// Whether a function's results end in a flag that tells that it has been deoptimised.
    pub fn has_flag(&self, id: FunctionId, lanes: u32) -> bool {
        let summary = self.plan.calls.of_callee(id);
        lanes > 1 && (summary.stops || summary.moves_stack || id == self.plan.root && self.plan.grid.is_none())
    }

    pub fn function(&mut self, text: &mut Text, body: &Body) {
        let (outer, lanes, plan) = (text.start_function(), body.shapes.gang.lanes, self.plan);
        let (name, mask) = (self.function_name(body.id, body.role, body.shapes.gang), Type::int(lanes));
        let scope = self.lines.as_mut().map(|lines| lines.function(&body.function.name, text));
        let stack = Type::POINTER.named(if matches!(body.role, Role::Region(_)) { "%stack" } else { "null" });
        let gang = GangState {
            context: Type::POINTER.named("%context"),
            thread: Type::I32.named("%thread"),
            active: mask.named("%mask"),
            is_full: false,
            stack,
        };
        let [active, top, arrived] = [mask, Type::I64, mask].map(|ty| text.variable(ty));
        let variables = Variables {
            active,
            waiting: FxHashMap::default(),
            frame: Type::I64.constant(0),
            callers_top: Type::I64.named("%top"),
            top,
            arrived,
            refills: FxHashMap::default(),
            deltas: FxHashMap::default(),
            anchors: FxHashMap::default(),
            anchor_facts: FxHashMap::default(),
            is_inline: true,
            is_hoisted: false,
            prefetches: 0,
            lanes_written: 0,
        };
        let (registers, vectors, block, origin) =
            (Registers::new(body), plan.request.vectors, BasicBlockId::ENTRY, OriginId(0));
        let mut emitter = Emitter {
            text,
            output: self,
            plan,
            body,
            lanes,
            vectors,
            registers,
            gang,
            variables,
            block,
            origin,
            scope,
        };
        emitter.locate_in_source(None);
        let parameters = emitter.start();
        body.shapes
            .flow
            .entries
            .entries()
            .filter_map(|(id, entry)| Some((id, entry.as_ref()?)))
            .for_each(|(id, entry)| emitter.basic_block(id, entry));
        emitter.end();

        let before = format!("internal fastcc {}", structure(emitter.result_types().into_iter()));
        let attributes = if matches!(body.role, Role::Region(_)) && !plan.is_quick { "alwaysinline" } else { "" };
        let after = scope.map_or(attributes.to_owned(), |scope| format!("{attributes} !dbg !{scope}"));
        let parameters = format!("ptr noalias %context, i32 %thread, {mask} %mask, i64 %top, ptr %calls{parameters}");
        text.end_function(Head { before: &before, name: &name, parameters: &parameters, after: &after }, outer);

        let native_bytes = NATIVE_OVERHEAD + 4 * 8 * u64::from(lanes) * body.function.registers.len() as u64;
        self.header.native_bytes += native_bytes;
        if plan.calls.is_recursive.get(body.id.0 as usize) == Some(&true) {
            self.header.native_bytes_for_each_call = self.header.native_bytes_for_each_call.max(native_bytes / 4);
        }
    }
}

impl Emitter<'_, '_> {
    pub fn locate_in_source(&mut self, origin: Option<OriginId>) {
        if let Some((lines, scope)) = self.output.lines.as_mut().zip(self.scope) {
            self.text.location = Some(lines.location(scope, origin, self.text));
        }
    }

    fn result_types(&self) -> Vec<Type> {
        if let Role::Region(_) = self.body.role {
            return vec![Type::int(self.lanes)];
        }
        let results =
            self.body.function.results.iter().map(|&reg| self.varying_type(self.body.function.registers[reg]));
        results.chain(self.output.has_flag(self.body.id, self.lanes).then_some(Type::BOOL)).collect()
    }

    /// Gives the parameters that follow those of every function.
    fn start(&mut self) -> String {
        self.text.store(&self.gang.active, &self.variables.active);
        self.registers.blended.clone().into_iter().for_each(|reg| self.clear(reg));
        self.make_frame();
        let parameters = match self.body.role {
            Role::Region(index) => self.start_region(index),
            Role::Kernel | Role::Callee => {
                let function = &self.body.function;
                let parameter = |(index, &reg)| {
                    let value = self.varying_type(self.body.function.registers[reg]).named(format!("%p{index}"));
                    self.write(reg, value.clone());
                    value
                };
                joined(function.parameters.iter().enumerate().map(parameter))
            }
        };
        self.text.jump("bb0");
        if parameters.is_empty() { parameters } else { format!(", {parameters}") }
    }

    /// Takes as much of the thread's stack as the interpreter does.
    fn make_frame(&mut self) {
        let (frame, given) = (self.body.function.frame, self.variables.callers_top.clone());
        if self.body.role != Role::Callee {
            self.output.header.stack_bytes = self.output.header.stack_bytes.max(frame.size);
            let top = self.text.call("umax", &[&given, &Type::I64.constant(frame.size.into())]);
            return self.text.store(&top, &self.variables.top);
        }
        self.text.store(&Type::I32.constant(NO_CALL.into()), &Type::POINTER.named("%calls"));
        self.variables.frame = match self.body.id == self.plan.root && self.plan.request.start.head.is_some() {
            true => {
                let place = self
                    .text
                    .offset_by(&self.gang.context, std::mem::offset_of!(crate::runtime::Context, resumed_frame) as u64);
                self.text.load(Type::I64, &place)
            }
            false => self.aligned(&given, frame.align),
        };
        let end = self.text.binary_with("add", &self.variables.frame, u64::from(frame.size) + u64::from(FRAME_ALIGN));
        let top = self.text.call("umax", &[&given, &end]);
        let mut fits = self.fits_stack(&top);
        if self.plan.calls.is_recursive[self.body.id] {
            let native = self.text.intrinsic("stacksave", &[Type::POINTER], Some(Type::POINTER), &[]);
            let limit = context!(self.text, &self.gang.context, Type::POINTER, native_limit);
            let has_room = self.text.compare("ugt", &native, &limit);
            fits = self.text.binary("and", &fits, &has_room);
        }
        self.origin = OriginId(NO_CALL);
        self.unless(&fits, |this| this.fail(Action::StackOverflow, &[]));
        self.text.store(&top, &self.variables.top);
    }

    pub fn aligned(&mut self, address: &Val, align: u32) -> Val {
        let raised = self.text.binary_with("add", address, (align - 1).into());
        self.text.binary_with("and", &raised, !u64::from(align - 1))
    }

    pub fn stack_bytes(&mut self) -> Val {
        let info = &self.plan.program.info;
        if info.has_dynamic_stack {
            return context!(self.text, &self.gang.context, Type::I64, stack_bytes);
        }
        Type::I64.constant(info.local_bytes.next_multiple_of(FRAME_ALIGN).into())
    }

    pub fn fits_stack(&mut self, top: &Val) -> Val {
        let limit = self.stack_bytes();
        self.text.compare("ule", top, &limit)
    }

    /// Writes where a gang goes when none of its lanes is left.
    fn end(&mut self) {
        self.text.begin("ended");
        match self.body.role {
            Role::Region(_) => {
                let arrived = self.text.load(Type::int(self.lanes), &self.variables.arrived);
                self.text.return_all(&[arrived]);
            }
            Role::Kernel => self.return_results(),
            Role::Callee => self.text.line(format_args!("unreachable")),
        }
    }

    pub fn return_results(&mut self) {
        let function = &self.body.function;
        let mut values =
            Vec::from_iter(function.results.iter().map(|&reg| self.varying(Value::Reg(reg), function.registers[reg])));
        values.extend(self.output.has_flag(self.body.id, self.lanes).then(|| Type::of(Width::Pred).constant(0)));
        self.text.return_all(&values);
    }

    pub fn return_deoptimised(&mut self) {
        let mut values = Vec::from_iter(self.result_types().into_iter().map(Type::zero));
        *values.last_mut().expect("a function that may deoptimise has a flag") = Type::BOOL.constant(1);
        self.text.return_all(&values);
    }
}
