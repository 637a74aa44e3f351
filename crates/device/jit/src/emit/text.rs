//! Writes the body of one LLVM function, and the functions that it calls. Every name is made here.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Write};

use super::value::{Element, Type, Val};

#[derive(Default)]
pub struct Text {
    pub body: String,
    pub declarations: BTreeSet<String>,
    pub functions: BTreeMap<String, String>,
    /// The label of the block that is being written.
    pub label: String,
    names: u32,
}

/// The way back to a barrier is guessed better as a few branches than as a jump through a table.
pub const ATTRIBUTES: &str = r#"nounwind "prefer-vector-width"="512" "no-jump-tables"="true""#;

/// The metadata that `emit` defines after the function.
pub const LIKELY: &str = "!prof !0";
pub const INVARIANT: &str = "!invariant.load !1";
pub const METADATA: &str = "!0 = !{!\"branch_weights\", i32 2000, i32 1}\n!1 = !{}\n";

impl Text {
    pub fn line(&mut self, instruction: fmt::Arguments<'_>) {
        writeln!(self.body, "  {instruction}").expect("a string takes any text");
    }

    pub fn value(&mut self, ty: Type, instruction: fmt::Arguments<'_>) -> Val {
        let name = format!("%{}", self.fresh("v"));
        self.line(format_args!("{name} = {instruction}"));
        Val { ty, name }
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn begin(&mut self, label: &str) {
        self.body.extend([label, ":\n"]);
        self.label = label.to_owned();
    }

    pub fn jump(&mut self, label: &str) {
        self.line(format_args!("br label %{label}"));
    }

    pub fn branch(&mut self, condition: &Val, then: &str, otherwise: &str) {
        self.line(format_args!("br {condition}, label %{then}, label %{otherwise}"));
    }

    /// Goes on if `condition` holds, as it nearly always does.
    pub fn expect(&mut self, condition: &Val, otherwise: &str) {
        let next = self.fresh("expected");
        self.line(format_args!("br {condition}, label %{next}, label %{otherwise}, {LIKELY}"));
        self.begin(&next);
    }

    /// Takes the label that each value comes from. There is at least one.
    pub fn phi<'a>(&mut self, sources: impl Iterator<Item = (&'a str, &'a Val)>) -> Val {
        let sources: Vec<_> = sources.collect();
        let (ty, list) =
            (sources[0].1.ty, joined(sources.iter().map(|(label, value)| format!("[{}, %{label}]", value.name))));
        self.value(ty, format_args!("phi {ty} {list}"))
    }

    pub fn binary(&mut self, op: &str, a: &Val, b: &Val) -> Val {
        self.value(a.ty, format_args!("{op} {a}, {}", b.name))
    }

    pub fn binary_with(&mut self, op: &str, a: &Val, constant: u64) -> Val {
        self.binary(op, a, &a.ty.constant(constant))
    }

    pub fn compare(&mut self, condition: &str, a: &Val, b: &Val) -> Val {
        let op = if matches!(a.ty.element, Element::Float(_)) { "fcmp" } else { "icmp" };
        self.value(a.ty.with(Element::Int(1)), format_args!("{op} {condition} {a}, {}", b.name))
    }

    pub fn compare_with(&mut self, condition: &str, a: &Val, constant: u64) -> Val {
        self.compare(condition, a, &a.ty.constant(constant))
    }

    pub fn select(&mut self, condition: &Val, a: &Val, b: &Val) -> Val {
        self.value(a.ty, format_args!("select {condition}, {a}, {b}"))
    }

    pub fn cast(&mut self, op: &str, a: &Val, ty: Type) -> Val {
        if a.ty == ty { a.clone() } else { self.value(ty, format_args!("{op} {a} to {ty}")) }
    }

    pub fn resize(&mut self, a: &Val, bits: u32, signed: bool) -> Val {
        let op = match () {
            _ if bits < a.ty.bits() => "trunc",
            _ if signed => "sext",
            _ => "zext",
        };
        self.cast(op, a, a.ty.with(Element::Int(bits)))
    }

    /// Calls `llvm.<name>`, overloaded for these types.
    pub fn intrinsic(&mut self, name: &str, overloads: &[Type], result: Option<Type>, arguments: &[&Val]) -> Val {
        let name = overloads.iter().fold(format!("@llvm.{name}"), |name, ty| format!("{name}.{}", ty.suffix()));
        let returned = returned(result);
        self.declarations
            .insert(format!("declare {returned} {name}({})\n", joined(arguments.iter().map(|argument| argument.ty))));
        self.invoke(&name, result, arguments)
    }

    /// Calls a function of the module's own. The first call with this name has `define` write its body.
    pub fn call_own(
        &mut self,
        name: &str,
        result: Option<Type>,
        arguments: &[&Val],
        define: impl FnOnce(&mut Self, &[Val]) -> Option<Val>,
    ) -> Val {
        if !self.functions.contains_key(name) {
            let caller = (std::mem::take(&mut self.body), self.label.clone());
            let parameters: Vec<Val> =
                (0..).zip(arguments).map(|(n, value)| value.ty.named(format!("%p{n}"))).collect();
            self.begin("entry");
            let value = define(self, &parameters).map_or("void".to_owned(), |value| value.to_string());
            let head = format!("{} @{name}({})", returned(result), joined(parameters.iter()));
            let function = format!("define internal {head} noinline {ATTRIBUTES} {{\n{}  ret {value}\n}}\n", self.body);
            self.functions.insert(name.to_owned(), function);
            (self.body, self.label) = caller;
        }
        self.invoke(&format!("@{name}"), result, arguments)
    }

    fn invoke(&mut self, name: &str, result: Option<Type>, arguments: &[&Val]) -> Val {
        let call = format!("call {} {name}({})", returned(result), joined(arguments.iter()));
        match result {
            Some(ty) => self.value(ty, format_args!("{call}")),
            None => {
                self.line(format_args!("{call}"));
                Type::BOOL.zero()
            }
        }
    }

    /// Calls an intrinsic whose result has the type of its first argument.
    pub fn call(&mut self, name: &str, arguments: &[&Val]) -> Val {
        self.intrinsic(name, &[arguments[0].ty], Some(arguments[0].ty), arguments)
    }

    pub fn offset(&mut self, pointer: &Val, bytes: &Val) -> Val {
        self.value(
            Type { lanes: pointer.ty.lanes.or(bytes.ty.lanes), ..Type::POINTER },
            format_args!("getelementptr i8, {pointer}, {bytes}"),
        )
    }

    pub fn offset_by(&mut self, pointer: &Val, bytes: u64) -> Val {
        if bytes == 0 { pointer.clone() } else { self.offset(pointer, &Type::I64.constant(bytes)) }
    }

    /// The place of one element of an array.
    pub fn element(&mut self, array: &Val, ty: Type, index: &Val) -> Val {
        self.value(Type::POINTER, format_args!("getelementptr {ty}, {array}, {index}"))
    }

    pub fn load_element(&mut self, array: &Val, ty: Type, index: &Val) -> Val {
        let place = self.element(array, ty, index);
        self.load(ty, &place)
    }

    pub fn load(&mut self, ty: Type, pointer: &Val) -> Val {
        self.value(ty, format_args!("load {ty}, {pointer}, align {}", ty.bits().div_ceil(8)))
    }

    /// Loads what stays the same for as long as the block runs.
    pub fn load_invariant(&mut self, ty: Type, pointer: &Val, offset: u64) -> Val {
        let pointer = self.offset_by(pointer, offset);
        self.value(ty, format_args!("load {ty}, {pointer}, {INVARIANT}"))
    }

    pub fn store(&mut self, value: &Val, pointer: &Val) {
        self.line(format_args!("store {value}, {pointer}, align {}", value.ty.bits().div_ceil(8)));
    }

    pub fn extract(&mut self, vector: &Val, index: &Val) -> Val {
        self.value(vector.ty.scalar(), format_args!("extractelement {vector}, {index}"))
    }

    pub fn gather_scalars(&mut self, scalars: &[Val]) -> Val {
        let ty = scalars[0].ty.times(scalars.len() as u32);
        let insert = |vector: Val, (index, scalar)| {
            self.value(ty, format_args!("insertelement {vector}, {scalar}, i32 {index}"))
        };
        scalars.iter().enumerate().fold(ty.named("poison"), insert)
    }

    /// Picks elements from `a` followed by `b`.
    pub fn shuffle(&mut self, a: &Val, b: &Val, indices: impl Iterator<Item = u32>) -> Val {
        let indices = Type::I32.list(indices.map(u64::from));
        self.value(Type { lanes: indices.ty.lanes, ..a.ty }, format_args!("shufflevector {a}, {b}, {indices}"))
    }

    pub fn pick(&mut self, a: &Val, indices: impl Iterator<Item = u32>) -> Val {
        self.shuffle(a, &a.ty.named("poison"), indices)
    }

    pub fn splat(&mut self, scalar: &Val, lanes: u32) -> Val {
        let single = self.gather_scalars(std::slice::from_ref(scalar));
        self.pick(&single, (0..lanes).map(|_| 0))
    }

    /// A scalar, repeated if `other` is a vector.
    pub fn splat_like(&mut self, scalar: &Val, other: &Val) -> Val {
        other.ty.lanes.map_or_else(|| scalar.clone(), |lanes| self.splat(scalar, lanes))
    }

    /// Joins vectors of one type, whose number is a power of two.
    pub fn concatenate(&mut self, parts: &[Val]) -> Val {
        if let [only] = parts {
            return only.clone();
        }
        let (first, second) = parts.split_at(parts.len() / 2);
        let (first, second) = (self.concatenate(first), self.concatenate(second));
        self.shuffle(&first, &second, 0..2 * first.ty.lanes.unwrap_or(1))
    }
}

fn returned(result: Option<Type>) -> String {
    result.map_or("void".to_owned(), |ty| ty.to_string())
}

fn joined(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
