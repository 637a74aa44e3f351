//! Writes an LLVM module as text, one function at a time. Every name is made here.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Element, Type, Val};

#[derive(Default)]
pub struct Text {
    /// The function that is being written: its variables, and then its blocks.
    allocas: String,
    shared_arrays: FxHashSet<String>,
    body: String,
    /// The label of the block that is being written.
    pub label: String,
    /// The metadata that tells where in the source the next instructions come from.
    pub location: Option<u32>,
    /// The number that each of these integers is the bits of.
    pub(super) floats: FxHashMap<String, Val>,
    /// The width of the operands of each comparison of vectors.
    pub(super) compared_bits: FxHashMap<String, u32>,
    definitions: String,
    declarations: BTreeSet<String>,
    own_functions: FxHashSet<String>,
    metadata: Vec<String>,
    names: u32,
}

/// The variable of a loop that is being written.
pub struct Counter {
    pub value: Val,
    head: String,
}

/// What a function's definition has around its name and parameters.
pub struct Head<'a> {
    /// The linkage, the calling convention and the type of the result.
    pub before: &'a str,
    pub name: &'a str,
    pub parameters: &'a str,
    pub after: &'a str,
}

/// Frames are probed, so that one that does not fit meets the guard page of its stack. Lanes whose indices are
/// whole addresses count from a null pointer.
const ATTRIBUTES: &str =
    r#"attributes #0 = { nounwind null_pointer_is_valid "prefer-vector-width"="512" "probe-stack"="inline-asm" }"#;

pub const LIKELY: &str = "!prof !0";
const INVARIANT: &str = "!invariant.load !1";
const FIXED_METADATA: [&str; 2] = ["!{!\"branch_weights\", i32 2000, i32 1}", "!{}"];

impl Text {
    pub fn finish(self) -> String {
        let mut text = self.definitions;
        text.extend(self.declarations);
        let metadata = FIXED_METADATA.iter().copied().chain(self.metadata.iter().map(String::as_str));
        text.extend(metadata.enumerate().map(|(number, node)| format!("!{number} = {node}\n")));
        text + ATTRIBUTES + "\n"
    }

    /// Adds a line outside any function.
    pub fn global(&mut self, line: fmt::Arguments<'_>) {
        writeln!(self.definitions, "{line}").expect("a string takes any text");
    }

    /// Adds a node of metadata, which `write` is told the number of.
    pub fn metadata(&mut self, write: impl FnOnce(u32) -> String) -> u32 {
        let number = (FIXED_METADATA.len() + self.metadata.len()) as u32;
        self.metadata.push(write(number));
        number
    }

    /// Starts a function, and gives what [`Self::end_function`] needs to go on with the one that was being written.
    pub fn start_function(&mut self) -> Self {
        let (allocas, body) = (std::mem::take(&mut self.allocas), std::mem::take(&mut self.body));
        let label = std::mem::replace(&mut self.label, "entry".to_owned());
        Self {
            allocas,
            shared_arrays: std::mem::take(&mut self.shared_arrays),
            body,
            label,
            location: self.location.take(),
            ..Self::default()
        }
    }

    pub fn end_function(&mut self, Head { before, name, parameters, after }: Head<'_>, outer: Self) {
        let (allocas, body) =
            (std::mem::replace(&mut self.allocas, outer.allocas), std::mem::replace(&mut self.body, outer.body));
        self.global(format_args!("define {before} {name}({parameters}) #0 {after} {{\nentry:\n{allocas}{body}}}"));
        (self.shared_arrays, self.label, self.location) = (outer.shared_arrays, outer.label, outer.location);
    }

    pub fn line(&mut self, instruction: fmt::Arguments<'_>) {
        let written = match self.location {
            Some(location) => writeln!(self.body, "  {instruction}, !dbg !{location}"),
            None => writeln!(self.body, "  {instruction}"),
        };
        written.expect("a string takes any text");
    }

    /// Writes straight code at the start of the function, where it comes before all else.
    pub fn on_entry<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.allocas, &mut self.body);
        let result = write(self);
        std::mem::swap(&mut self.allocas, &mut self.body);
        result
    }

    /// A place in the function's frame.
    pub fn variable(&mut self, ty: Type) -> Val {
        let name = self.fresh("x");
        self.alloca(&name, format_args!("{ty}"), ty)
    }

    pub fn array(&mut self, ty: Type, count: u32) -> Val {
        let name = self.fresh("x");
        self.alloca(&name, format_args!("[{count} x {ty}]"), ty)
    }

    /// An array that serves all in the function who ask for one like it, each for a moment.
    pub fn shared_array(&mut self, purpose: &str, ty: Type, count: u32) -> Val {
        let name = format!("{purpose}.{}x{count}", ty.suffix());
        if self.shared_arrays.insert(name.clone()) {
            self.alloca(&name, format_args!("[{count} x {ty}]"), ty)
        } else {
            Type::POINTER.named(format!("%{name}"))
        }
    }

    fn alloca(&mut self, name: &str, ty: fmt::Arguments<'_>, element: Type) -> Val {
        let align = (element.bits() * element.lanes.unwrap_or(1)).div_ceil(8).next_power_of_two().min(32);
        writeln!(self.allocas, "  %{name} = alloca {ty}, align {align}").expect("a string takes any text");
        Type::POINTER.named(format!("%{name}"))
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
        if matches!(op, "add" | "sub" | "or" | "xor" | "shl" | "lshr" | "ashr") && b.name == "0"
            || op == "mul" && b.name == "1"
        {
            return a.clone();
        }
        self.value(a.ty, format_args!("{op} {a}, {}", b.name))
    }

    pub fn binary_with(&mut self, op: &str, a: &Val, constant: u64) -> Val {
        self.binary(op, a, &a.ty.constant(constant))
    }

    pub fn compare(&mut self, condition: &str, a: &Val, b: &Val) -> Val {
        let op = if matches!(a.ty.element, Element::Float(_)) { "fcmp" } else { "icmp" };
        let flags = self.value(a.ty.with(Element::Int(1)), format_args!("{op} {condition} {a}, {}", b.name));
        self.compared_bits.extend(a.ty.lanes.map(|_| (flags.name.clone(), a.ty.bits())));
        flags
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

    /// Tells whether a function of the module's own has yet to be written, which is then up to the caller.
    pub fn claims(&mut self, name: &str) -> bool {
        self.own_functions.insert(name.to_owned())
    }

    /// Calls a function of the module's own. The first call with this name has `define` write its body.
    pub fn call_own(
        &mut self,
        name: &str,
        result: Option<Type>,
        arguments: &[&Val],
        define: impl FnOnce(&mut Self, &[Val]) -> Option<Val>,
    ) -> Val {
        let name = format!("@{name}");
        if self.claims(&name) {
            let (outer, parameters) = (self.start_function(), parameters_like(arguments));
            let value = define(self, &parameters).map_or("void".to_owned(), |value| value.to_string());
            self.line(format_args!("ret {value}"));
            let (before, parameters) = (format!("internal {}", returned(result)), joined(parameters.iter()));
            self.end_function(Head { before: &before, name: &name, parameters: &parameters, after: "noinline" }, outer);
        }
        self.invoke(&name, result, arguments)
    }

    /// Several values as one, for a function to return.
    pub fn return_all(&mut self, values: &[Val]) {
        let ty = structure(values.iter().map(|value| value.ty));
        let insert = |all: String, (index, value)| {
            self.value(Type::BOOL, format_args!("insertvalue {ty} {all}, {value}, {index}")).name
        };
        let all = values.iter().enumerate().fold("poison".to_owned(), insert);
        self.line(format_args!("ret {ty} {all}"));
    }

    /// Calls a function that ends in [`Self::return_all`].
    pub fn invoke_for_all(&mut self, name: &str, results: &[Type], arguments: &[&Val]) -> Vec<Val> {
        let ty = structure(results.iter().copied());
        let all = self.value(Type::BOOL, format_args!("call fastcc {ty} {name}({})", joined(arguments.iter())));
        (0..)
            .zip(results)
            .map(|(index, &result)| self.value(result, format_args!("extractvalue {ty} {}, {index}", all.name)))
            .collect()
    }

    /// A mask of so many `lanes`, in which the first `count` are set. That is a 64-bit number up to 32.
    pub fn first_lanes(&mut self, count: &Val, lanes: u32) -> Val {
        let next = self.binary("shl", &Type::I64.constant(1), count);
        let mask = self.binary_with("sub", &next, 1);
        self.resize(&mask, lanes, false)
    }

    /// Starts a loop that runs at least once.
    pub fn start_loop(&mut self, first: &Val) -> Counter {
        let (before, head) = (self.label.clone(), self.fresh("loop"));
        self.jump(&head);
        self.begin(&head);
        let value = self.phi(
            [(before.as_str(), first), (&format!("{head}.latch"), &first.ty.named(format!("%{head}.next")))]
                .into_iter(),
        );
        Counter { value, head }
    }

    /// Goes round again if the counter plus `step` is below `end`. `hints` is the loop's metadata.
    pub fn end_loop(&mut self, Counter { value, head }: Counter, step: u32, end: &Val, hints: u32) {
        let [latch, after] = ["latch", "after"].map(|part| format!("{head}.{part}"));
        self.jump(&latch);
        self.begin(&latch);
        self.line(format_args!("%{head}.next = add nuw {value}, {step}"));
        let goes_on = self.compare("ult", &value.ty.named(format!("%{head}.next")), end);
        self.line(format_args!("br {goes_on}, label %{head}, label %{after}, !llvm.loop !{hints}"));
        self.begin(&after);
    }

    /// The metadata of a loop that has this property, such as `unroll.disable`.
    pub fn loop_hints(&mut self, property: &str) -> u32 {
        self.metadata(|number| format!("distinct !{{!{number}, !{{!\"llvm.loop.{property}\"}}}}"))
    }

    /// Calls `body` for each set bit of a 32-bit mask that has some, from the lowest.
    pub fn for_each_lane(&mut self, mask: &Val, mut body: impl FnMut(&mut Self, &Val)) {
        let Counter { value: left, head } = self.start_loop(mask);
        let lane = self.lowest_bit(&left);
        body(self, &lane);
        let [latch, after] = ["latch", "after"].map(|part| format!("{head}.{part}"));
        self.jump(&latch);
        self.begin(&latch);
        let lower = self.binary_with("sub", &left, 1);
        self.line(format_args!("%{head}.next = and {left}, {}", lower.name));
        let (is_done, hints) =
            (self.compare_with("eq", &left.ty.named(format!("%{head}.next")), 0), self.loop_hints("unroll.disable"));
        self.line(format_args!("br {is_done}, label %{after}, label %{head}, !llvm.loop !{hints}"));
        self.begin(&after);
    }

    /// Likewise, with straight code for when all the `lanes` are there.
    pub fn for_each_lane_unrolled(&mut self, mask: &Val, lanes: u32, mut body: impl FnMut(&mut Self, &Val)) {
        let [all, some, after] = ["all", "some", "after"].map(|stem| self.fresh(stem));
        let is_whole = self.compare_with("eq", mask, (1 << lanes) - 1);
        self.branch(&is_whole, &all, &some);
        self.begin(&all);
        (0..lanes.into()).for_each(|lane| body(self, &Type::I32.constant(lane)));
        self.jump(&after);
        self.begin(&some);
        self.for_each_lane(mask, body);
        self.jump(&after);
        self.begin(&after);
    }

    pub fn invoke(&mut self, name: &str, result: Option<Type>, arguments: &[&Val]) -> Val {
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

    /// Loads what a store is about to put back in some lanes. LLVM would make a masked store of the two, which is slower.
    pub fn load_to_rewrite(&mut self, ty: Type, pointer: &Val) -> Val {
        self.value(ty, format_args!("load volatile {ty}, {pointer}, align {}", ty.bits().div_ceil(8)))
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

    pub fn pick(&mut self, a: &Val, indices: impl Iterator<Item = u32> + Clone) -> Val {
        if indices.clone().eq(0..a.ty.lanes.unwrap_or(1)) {
            return a.clone();
        }
        self.shuffle(a, &a.ty.named("poison"), indices)
    }

    pub fn splat(&mut self, scalar: &Val, lanes: u32) -> Val {
        if scalar.is_constant() {
            return scalar.ty.times(lanes).named(format!("splat ({scalar})"));
        }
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

/// The parameters of a function that is called with these.
pub fn parameters_like(arguments: &[&Val]) -> Vec<Val> {
    (0..).zip(arguments).map(|(index, value)| value.ty.named(format!("%p{index}"))).collect()
}

pub fn structure(fields: impl Iterator<Item = Type>) -> String {
    format!("{{{}}}", joined(fields))
}

/// Any bytes, as they stand between quotes in LLVM's text.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => escaped.push(byte.into()),
            _ => write!(escaped, "\\{byte:02X}").expect("a string takes any text"),
        }
    }
    escaped
}

pub fn returned(result: Option<Type>) -> String {
    result.map_or("void".to_owned(), |ty| ty.to_string())
}

pub fn joined(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
