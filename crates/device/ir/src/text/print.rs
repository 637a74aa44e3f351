//! Prints the text form.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use super::words::Spelt;
use crate::{
    Access, BarrierKind, BasicBlockId, Callee, Function, FunctionId, Guard, KernelInfo, Location, Op, Program, Proxy,
    Reg, SourcePosition, Terminator, Value, Width,
};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "target {}", self.target)?;
        print_info(&self.info, f)?;
        writeln!(f, "sites {}", self.site_count)?;
        for variable in &self.shared_variables {
            writeln!(f, "shared_variable {} {} {}", variable.name, variable.address, variable.size)?;
        }
        for (address, function) in BTreeMap::from_iter(&self.callable) {
            writeln!(f, "callable {address:#x} {function}")?;
        }
        for (index, path) in BTreeMap::from_iter(&self.files) {
            writeln!(f, "file {index} {}", path.replace('\n', " "))?;
        }
        self.functions.entries().try_for_each(|(id, function)| self.print_function(id, function, f))
    }
}

/// Leaves out what has its default value.
fn print_info(info: &KernelInfo, f: &mut Formatter<'_>) -> fmt::Result {
    let parameters = info.parameters.iter().map(|parameter| format!("{}:{}", parameter.offset, parameter.size));
    let number = |number: u32| (number > 0).then(|| format!(" {number}"));
    let lines = [
        ("parameters", number(info.parameter_bytes).map(|bytes| bytes + &list(parameters))),
        ("shared", number(info.static_shared_bytes)),
        ("shared_padding", number(info.shared_padding)),
        ("dynamic_shared", info.uses_dynamic_shared.then(String::new)),
        ("local", number(info.local_bytes)),
        ("dynamic_stack", info.has_dynamic_stack.then(String::new)),
        ("max_threads", info.max_threads.map(|threads| list([threads]))),
        ("required_block", info.required_block.map(list)),
    ];
    lines.iter().try_for_each(|(name, rest)| rest.iter().try_for_each(|rest| writeln!(f, "{name}{rest}")))
}

impl Program {
    /// The text of a function that a pass has made of one of the program's.
    pub fn display<'a>(&'a self, id: FunctionId, function: &'a Function) -> impl Display {
        fmt::from_fn(move |f| self.print_function(id, function, f))
    }

    fn print_function(&self, id: FunctionId, function: &Function, f: &mut Formatter<'_>) -> fmt::Result {
        let Function { name, parameters, results, frame, .. } = function;
        writeln!(f, "\nfunction {id} {name} ({} ) -> ({} )", list(parameters), list(results))?;
        let (reads, writes) = (function.read_counts(), function.write_counts());
        let mut by_width = BTreeMap::<Width, BTreeSet<Reg>>::new();
        for (reg, &width) in function.registers.entries() {
            if reads[reg] + writes[reg] > 0 || function.zeroed.contains(&reg) {
                by_width.entry(width).or_default().insert(reg);
            }
        }
        by_width
            .iter()
            .try_for_each(|(width, all)| writeln!(f, "    {}{}", Mnemonic::default().and(width), list(all)))?;
        let frame = (*frame != Default::default()).then(|| list([frame.size, frame.align]));
        let lines = [
            ("frame", frame.unwrap_or_default()),
            ("zeroed", list(&function.zeroed)),
            ("waiting_latches", list(&function.waiting_latches)),
        ];
        for (name, rest) in lines.iter().filter(|(_, rest)| !rest.is_empty()) {
            writeln!(f, "    {name}{rest}")?;
        }
        for (id, block) in function.blocks.entries() {
            writeln!(f, "{id}:")?;
            for instruction in &block.instructions {
                writeln!(f, "    {}{}", instruction.op, self.location_text(self.origins[instruction.origin].location))?;
            }
            match block.terminator {
                Terminator::Jump(target) => writeln!(f, "    jump {target}"),
                Terminator::Branch { condition, then, otherwise } => {
                    writeln!(f, "    branch {condition} {then} {otherwise}")
                }
                Terminator::Return => writeln!(f, "    return"),
                Terminator::Exit => writeln!(f, "    exit"),
            }?;
        }
        Ok(())
    }

    fn location_text(&self, location: Location) -> String {
        if location == Location::default() {
            return String::new();
        }
        let chain = std::iter::successors(Some(location), |location| Some(self.call_sites[location.inlined_at?]));
        let spell = |SourcePosition { file, line, column }| format!("{file}:{line}:{column}");
        format!(" at{}", list(chain.map(|location| location.position.map_or_else(|| "?".to_owned(), spell))))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.writes().is_empty() {
            write!(f, "{} = ", list(self.writes()).trim_start())?;
        }
        let named = |name: &str| Mnemonic(name.split('.').map(str::to_owned).collect());
        let (mnemonic, operands) = match self {
            Self::Compute { operation, args, .. } => {
                (Mnemonic::default().and(operation), list(&args[..operation.arity()]))
            }
            Self::Special { special, .. } => (Mnemonic::default().and(special), String::new()),
            Self::Load { access, .. } => (named("load").access(access), address(access)),
            Self::Store { access, values } => (named("store").access(access), address(access) + &list(values)),
            Self::Atomic { op, access, args, .. } => {
                (named("atomic").and(op).access(access), address(access) + &list(args))
            }
            Self::Check(check) => {
                let kind = named("check").and(&check.space).and(&check.intent).and(&check.bytes).and(&check.align);
                let operands = format!(" [{}{:+}] {} {}", check.base, check.offset, check.reach, check.condition);
                (kind.flag(check.base_width == Width::B32, "a32"), operands)
            }
            Self::FirstLane { value, .. } => (named("first_lane"), list([value])),
            Self::LeadingLanes { predicate, is_sure, .. } => (named("leading_lanes"), list([predicate, is_sure])),
            Self::Fence { semantics, proxy } => (named("fence").and(semantics).proxy(*proxy), String::new()),
            Self::AsyncCommit => (named("async_commit"), String::new()),
            Self::AsyncWait { newest_groups } => (named("async_wait").and(newest_groups), String::new()),
            Self::Collective { kind, purpose, members, args, .. } => {
                (named("collective").and(kind).and(purpose), list([members, &args[0], &args[1]]))
            }
            Self::Barrier { kind, is_aligned, id, threads } => {
                let (name, predicate) = match kind {
                    BarrierKind::Wait => ("barrier.wait", None),
                    BarrierKind::Arrive => ("barrier.arrive", None),
                    BarrierKind::Count { predicate, .. } => ("barrier.count", Some(predicate)),
                };
                (named(name).flag(*is_aligned, "aligned"), list(predicate.into_iter().chain([id]).chain(threads)))
            }
            Self::Call(call) => {
                let (mnemonic, callee) = match &call.callee {
                    Callee::Direct(function) => (named("call"), list([function])),
                    Callee::Indirect(address) => (named("call_indirect"), list([address])),
                    Callee::System(function) => (named("system").and(function), String::new()),
                };
                (mnemonic, callee + &list(&call.arguments))
            }
            Self::Alloca { size, align, .. } => (named("alloca").and(align), list([size])),
            Self::RestoreStack { top } => (named("restore_stack"), list([top])),
            Self::Sleep => (named("sleep"), String::new()),
            Self::Trap => (named("trap"), String::new()),
        };
        write!(f, "{mnemonic}{operands}")?;
        match self.access().map_or(Guard::None, |access| access.guard) {
            Guard::None => Ok(()),
            Guard::Proven => write!(f, " proven"),
            Guard::If(results) => write!(f, " if{}", list(results)),
            Guard::Passed(results) => write!(f, " passed{}", list(results)),
        }
    }
}

#[derive(Default)]
struct Mnemonic(Vec<String>);

impl Mnemonic {
    fn and(mut self, field: &impl Spelt) -> Self {
        field.print("", &mut self.0);
        self
    }

    fn flag(mut self, is_set: bool, name: &str) -> Self {
        is_set.print(name, &mut self.0);
        self
    }

    fn proxy(self, proxy: Proxy) -> Self {
        if proxy == Proxy::Generic { self } else { self.and(&proxy) }
    }

    fn access(self, access: &Access) -> Self {
        let typed = self.and(&access.space).and(&access.width);
        let ordered = if access.semantics.is_weak() { typed } else { typed.and(&access.semantics) };
        ordered
            .proxy(access.proxy)
            .flag(access.is_async, "async")
            .flag(access.is_widened, "widened")
            .flag(access.is_probe, "probe")
            .flag(access.base_width == Width::B32, "a32")
    }
}

impl Display for Mnemonic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

fn address(access: &Access) -> String {
    format!(" [{}{:+}] s{}", access.base, access.offset, access.site.0)
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => reg.fmt(f),
            Self::Const(small @ ..4096) => write!(f, "{small}"),
            Self::Const(bits) => write!(f, "{bits:#x}"),
        }
    }
}

impl Display for Reg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

impl Display for BasicBlockId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Display for FunctionId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "f{}", self.0)
    }
}

/// Puts a space before each item.
fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}
