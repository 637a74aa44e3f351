//! Calls with a prototype other than the callee's. A CPU passes arguments in registers and lets that go, so C
//! programs do it; PTX forbids it. An adapter takes the call as it was made, and makes the one that the callee needs.

use std::collections::BTreeMap;

use ptxkit_ptx::ast::{Name, Signature, StateSpace, Variable};

use crate::prototype::Prototype;

/// No CPU would take a larger argument for a scalar.
const LARGEST_IN_REGISTERS: u64 = 16;

impl Prototype<'_> {
    /// Whether an adapter can pass a call of this prototype on to `callee`. Further arguments cannot be put before a
    /// buffer of unknown length, and a large structure is not its address.
    pub fn adapts_to(self, callee: Self) -> bool {
        let is_plain = |p: &Variable| p.space == StateSpace::Param && !p.dimensions.contains(&None) && size(p) > 0;
        let mut all =
            [self, callee].into_iter().flat_map(|p| p.signature.parameters.iter().chain(&p.signature.results));
        let is_large = |p: &Variable| size(p) > LARGEST_IN_REGISTERS;
        let mut pairs =
            self.signature.parameters[..self.fixed()].iter().zip(&callee.signature.parameters[..callee.fixed()]);
        all.all(is_plain)
            && pairs.all(|(given, taken)| is_large(given) == is_large(taken))
            && !(self.has_buffer() && callee.has_buffer() && self.fixed() > callee.fixed())
    }

    fn has_buffer(self) -> bool {
        self.is_variadic == Some(true) && !self.signature.parameters.is_empty()
    }

    fn fixed(self) -> usize {
        self.signature.parameters.len() - usize::from(self.has_buffer())
    }

    fn declared(self) -> String {
        let list = |all: &[Variable]| all.iter().map(|p| named(p, "_").to_string()).collect::<Vec<_>>().join(", ");
        format!(".callprototype ({}) _ ({})", list(&self.signature.results), list(&self.signature.parameters))
    }
}

/// The signature of an adapter or a dispatcher, with the names that its body uses.
pub(crate) fn signature(declared: &Signature) -> Signature {
    let parameters = numbered(&declared.parameters, "%given");
    Signature { results: numbered(&declared.results, "%result"), parameters, directives: Vec::new() }
}

/// The body of a function of the prototype `caller` that calls `name`.
pub(crate) fn adapter(caller: Prototype<'_>, callee: Prototype<'_>, name: &str) -> String {
    format!("{{\n{}}}", forward(caller, callee, Some(name)))
}

/// The body of a function that calls its first argument. `targets` are the functions that it could point at.
pub(crate) fn dispatcher(own: Prototype<'_>, targets: &[(Name, Prototype<'_>)]) -> String {
    let mut signature = own.signature.clone();
    signature.parameters.drain(..1.min(signature.parameters.len()));
    let caller = Prototype { signature: &signature, ..own };
    let mut by_prototype = BTreeMap::new();
    for (name, callee) in targets.iter().filter(|(_, callee)| !caller.fits(*callee) && caller.adapts_to(*callee)) {
        by_prototype.entry((callee.declared(), callee.has_buffer())).or_insert((*callee, Vec::new())).1.push(name);
    }

    let mut text =
        "{\n\t.reg .b64 %target, %known;\n\t.reg .pred %is;\n\tld.param.b64 %target, [%given0];\n".to_owned();
    for (index, (_, names)) in by_prototype.values().enumerate() {
        for name in names {
            text +=
                &format!("\tmov.u64 %known, {name};\n\tsetp.eq.b64 %is, %target, %known;\n\t@%is bra $as{index};\n");
        }
    }
    text += &forward(caller, caller, None);
    for (index, (callee, _)) in by_prototype.values().enumerate() {
        text += &format!("$as{index}:\n{}", forward(caller, *callee, None));
    }
    text + "}"
}

/// A block that calls `name`, or else `%target`, and returns. Arguments match by position; missing ones are zero.
fn forward(caller: Prototype<'_>, callee: Prototype<'_>, name: Option<&str>) -> String {
    let mut code = Code::default();
    let (given, callers_buffer) = caller.signature.parameters.split_at(caller.fixed());
    let (taken, got) = (numbered(&callee.signature.parameters, "%taken"), numbered(&callee.signature.results, "%got"));
    code.line(".reg .b64 %value, %rest");
    taken.iter().chain(&got).for_each(|parameter| code.line(parameter));
    callers_buffer.iter().for_each(|buffer| code.line(format!("ld.param.b64 %rest, [{}]", buffer.name)));

    let mut used = 0;
    for (index, to) in taken[..callee.fixed()].iter().enumerate() {
        let from = match given.get(index) {
            Some(from) => Some(Place::of(from)),
            None => caller.has_buffer().then(|| Place::next_in("%rest", "", &mut used, to)),
        };
        code.copy(from, Place::of(to));
    }
    if let Some(buffer) = taken.get(callee.fixed()) {
        if caller.has_buffer() {
            code.line(format!("add.u64 %value, %rest, {used}"));
        } else {
            code.pack(given.get(callee.fixed()..).unwrap_or_default());
        }
        code.line(format!("st.param.b64 [{}], %value", buffer.name));
    }

    let names = |all: &[Variable]| all.iter().map(|p| p.name.as_str()).collect::<Vec<_>>().join(", ");
    let results = if got.is_empty() { String::new() } else { format!("({}), ", names(&got)) };
    match name {
        Some(name) => code.line(format!("call {results}{name}, ({})", names(&taken))),
        None => {
            code.line(format!("$prototype: {}", callee.declared()));
            code.line(format!("call {results}%target, ({}), $prototype", names(&taken)));
        }
    }
    for (index, to) in caller.signature.results.iter().enumerate() {
        code.copy(got.get(index).map(Place::of), Place::of(to));
    }
    format!("\t{{\n{}\tret;\n\t}}\n", code.0)
}

/// Where one argument is.
#[derive(Clone, Copy)]
struct Place<'a> {
    space: &'a str,
    base: &'a str,
    offset: u64,
    shape: &'a Variable,
}

impl<'a> Place<'a> {
    fn of(parameter: &'a Variable) -> Self {
        Self { space: ".param", base: &parameter.name, offset: 0, shape: parameter }
    }

    /// In a buffer of variadic arguments, each has its own alignment.
    fn next_in(base: &'a str, space: &'a str, used: &mut u64, shape: &'a Variable) -> Self {
        let offset = used.next_multiple_of(alignment(shape));
        *used = offset.saturating_add(size(shape));
        Self { space, base, offset, shape }
    }
}

#[derive(Default)]
struct Code(String);

impl Code {
    fn line(&mut self, statement: impl std::fmt::Display) {
        self.0 += &format!("\t{statement};\n");
    }

    /// A scalar keeps its value as a signed integer, and anything else its bytes.
    fn copy(&mut self, from: Option<Place<'_>>, to: Place<'_>) {
        if let Some(from) = from.filter(|from| from.shape.dimensions.is_empty() && to.shape.dimensions.is_empty()) {
            self.load(from, 0, size(from.shape));
            return self.store(to, 0, size(to.shape));
        }
        let (available, align) = from.map_or((0, 8), |from| (size(from.shape), alignment(from.shape)));
        let step = 1 << (available | size(to.shape) | align | alignment(to.shape) | 8).trailing_zeros();
        for offset in (0..size(to.shape)).step_by(step as usize) {
            match from.filter(|_| offset < available) {
                Some(from) => self.load(from, offset, step),
                None => self.line("mov.b64 %value, 0"),
            }
            self.store(to, offset, step);
        }
    }

    /// Leaves the buffer's address in `%value`.
    fn pack(&mut self, arguments: &[Variable]) {
        let mut used = 0;
        let places: Vec<_> =
            arguments.iter().map(|from| Place::next_in("%packed", ".local", &mut used, from)).collect();
        let align = arguments.iter().map(alignment).fold(8, u64::max);
        self.line(format!(".local .align {align} .b8 %packed[{}]", used.max(1)));
        places.into_iter().for_each(|to| self.copy(Some(Place::of(to.shape)), to));
        self.line("cvta.local.u64 %value, %packed");
    }

    fn load(&mut self, Place { space, base, offset, .. }: Place<'_>, at: u64, bytes: u64) {
        self.line(format!("ld{space}.s{} %value, [{base}+{}]", 8 * bytes, offset + at));
    }

    fn store(&mut self, Place { space, base, offset, .. }: Place<'_>, at: u64, bytes: u64) {
        self.line(format!("st{space}.b{} [{base}+{}], %value", 8 * bytes, offset + at));
    }
}

fn named(parameter: &Variable, name: &str) -> Variable {
    Variable { name: name.into(), ..parameter.clone() }
}

fn numbered(parameters: &[Variable], prefix: &str) -> Vec<Variable> {
    parameters.iter().enumerate().map(|(index, parameter)| named(parameter, &format!("{prefix}{index}"))).collect()
}

fn size(parameter: &Variable) -> u64 {
    parameter.size().unwrap_or(0)
}

fn alignment(parameter: &Variable) -> u64 {
    parameter.alignment().unwrap_or(1).max(1).into()
}
