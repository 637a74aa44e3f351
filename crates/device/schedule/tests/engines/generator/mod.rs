//! Makes a random kernel from a seed. Every kernel ends, has no data race and reads nothing uninitialised, so any
//! correct engine leaves the same bytes in its output buffer.
//!
//! A statement relies on no other, so any of them can be left out. That is how a failing kernel is shrunk.

mod arithmetic;
mod collective;
mod control;
mod memory;
mod values;

use std::collections::BTreeSet;

use fastrand::Rng;

use self::memory::Region;
use self::values::{CLASSES, TIERS, Tier};
use crate::device::{HEADER, Shape};

pub struct Kernel {
    /// The entry is `test(output, input, arguments)`.
    pub ptx: String,
    pub shape: Shape,
    pub input: Vec<u8>,
    pub output_size: usize,
    /// A structure that is passed by value.
    pub arguments: Vec<u8>,
    /// How many statements there are to leave out.
    pub statements: usize,
}

#[rustfmt::skip]
const BLOCKS: &[[u32; 3]] = &[
    [256, 1, 1], [128, 1, 1], [64, 1, 1], [32, 1, 1], [100, 1, 1], [33, 1, 1], [1, 1, 1], [1, 40, 1],
    [16, 16, 1], [8, 8, 1], [32, 4, 1], [64, 2, 1], [32, 2, 2], [8, 4, 2], [5, 3, 7], [24, 3, 1],
];

/// `omitted` numbers the statements to leave out. The rest of the kernel does not depend on it.
pub fn generate(seed: u64, omitted: &BTreeSet<usize>) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let (block, grid) = (BLOCKS[rng.usize(..BLOCKS.len())], [rng.u32(1..4), rng.u32(1..3), 1]);
    // Each kernel does without some kinds of statement, so that the others meet in ways that a full mix would hide.
    let kinds = STATEMENTS.iter().filter(|(weight, _)| *weight >= ESSENTIAL || rng.bool());
    let kinds = kinds.flat_map(|&(weight, kind)| std::iter::repeat_n(kind, weight)).collect();
    let mut generator = Generator { rng, block, grid, kinds, omitted: omitted.clone(), ..Generator::default() };

    let (ptx, shape) = generator.module();
    let (input, arguments) = (generator.data(memory::INPUT_SIZE), generator.data(memory::ARGUMENTS_SIZE));
    let (output_size, statements) = (generator.output_size as usize, generator.statements);
    Kernel { ptx, shape, input, output_size, arguments, statements }
}

/// Writes one statement, or nothing if the scope does not allow it.
type StatementKind = fn(&mut Generator, &Scope);

/// The weight from which a kind is in every kernel.
const ESSENTIAL: usize = 6;

const STATEMENTS: &[(usize, StatementKind)] = &[
    (12, Generator::arithmetic),
    (3, Generator::index_arithmetic),
    (8, Generator::definitions),
    (3, Generator::advance),
    (6, Generator::branch),
    (5, Generator::counted_loop),
    (4, Generator::jump),
    (2, Generator::escapable_block),
    (1, Generator::switch),
    (1, Generator::irreducible_loop),
    (1, Generator::early_exit),
    (2, Generator::call),
    (7, Generator::read_only_load),
    (4, Generator::wrapping_load),
    (3, Generator::checked_load),
    (7, Generator::private_access),
    (2, Generator::local_access),
    (1, Generator::mixed_space_access),
    (1, Generator::uniform_store),
    (1, Generator::overlapping_store),
    (2, Generator::pointer_walk),
    (2, Generator::atomic),
    (3, Generator::exchange),
    (2, Generator::barrier),
    (3, Generator::shuffle),
    (2, Generator::vote),
    (1, Generator::voting_loop),
];

#[derive(Default)]
struct Generator {
    rng: Rng,
    block: [u32; 3],
    grid: [u32; 3],
    kinds: Vec<StatementKind>,
    omitted: BTreeSet<usize>,
    statements: usize,
    /// Numbers labels and temporaries.
    names: usize,
    output_size: u32,
    shared_size: u32,
    regions: Vec<Region>,
    callees: Vec<Callee>,
    function: Function,
}

/// The function that is being written.
#[derive(Default)]
struct Function {
    is_kernel: bool,
    /// Whether a thread may leave early. One that left a callee with barriers would meet the wrong barrier next.
    may_return: bool,
    statements_left: u32,
    uses_local: bool,
    /// Whether each result goes to a register of its own, which is then added to `definitions`.
    is_defining: bool,
    /// Those of such registers that are in scope, with their tiers and classes.
    definitions: Vec<(Tier, char, String)>,
    code: String,
    /// Blocks that go after the final `ret`, where compilers put unlikely code.
    outlined: String,
}

#[derive(Clone)]
struct Callee {
    name: String,
    needs_whole_block: bool,
}

/// What is known about the threads that reach a statement.
#[derive(Clone, Default)]
struct Scope {
    depth: u32,
    /// Every thread of the block that has not exited gets here, and equally often.
    whole_block: bool,
    /// A mask of lanes that all get here unless they exit.
    members: Option<String>,
    /// Labels that a thread can jump to without leaving others waiting for it.
    escapes: Vec<String>,
}

impl Scope {
    fn whole_block() -> Self {
        Self { whole_block: true, members: Some("-1".into()), ..Self::default() }
    }

    /// Inside control flow on which all threads agree.
    fn uniform(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    /// Inside control flow on which threads may differ.
    fn divergent(&self) -> Self {
        let escapes = if self.members.is_some() { Vec::new() } else { self.escapes.clone() };
        Self { depth: self.depth + 1, whole_block: false, members: None, escapes }
    }

    /// Inside divergent control flow whose lanes are known.
    fn masked(&self, members: String) -> Self {
        Self { members: Some(members), ..self.divergent() }
    }
}

impl Generator {
    fn module(&mut self) -> (String, Shape) {
        let sums = self.reserve_output(self.threads() * 8);
        assert_eq!(sums, 0, "`store_sum` writes at the start of the output");
        let constants: Vec<_> = self.data(memory::CONSTANTS_SIZE).iter().map(u8::to_string).collect();
        let callees: String = (0..self.rng.u32(..3)).map(|index| self.callee(format!("callee{index}"))).collect();
        let kernel = self.kernel();
        let (tile, dynamic_shared_bytes) = match self.rng.u32(..4) {
            0 => (".extern .shared .align 16 .b8 tile[];".into(), self.shared_size),
            _ => (format!(".shared .align 16 .b8 tile[{}];", self.shared_size.max(16)), 0),
        };
        let shape = Shape { grid: self.grid, block: self.block, dynamic_shared_bytes };
        let constants = format!(".const .align 16 .b8 constants[] = {{{}}};", constants.join(","));
        (format!("// {shape:?}\n{HEADER}\n{constants}\n{tile}\n{callees}{kernel}"), shape)
    }

    fn kernel(&mut self) -> String {
        let statements_left = self.rng.u32(12..48);
        self.function = Function { is_kernel: true, may_return: true, statements_left, ..Function::default() };
        let body = self.function_body(&Scope::whole_block());
        self.emit("ld.param.u64 %output, [output]; cvta.to.global.u64 %output, %output");
        self.emit("ld.param.u64 %input, [input]; cvta.to.global.u64 %input, %input");
        self.emit("ld.param.u32 %seed, [arguments]; mov.u64 %sum, 0");
        let parameters = format!(".param .align 16 .b8 arguments[{}]", memory::ARGUMENTS_SIZE);
        self.finish(&format!(".visible .entry test(.param .u64 output, .param .u64 input, {parameters})"), &body)
    }

    fn callee(&mut self, name: String) -> String {
        let needs_whole_block = self.rng.u32(..3) == 0;
        self.function = Function { may_return: !needs_whole_block, statements_left: 5, ..Function::default() };
        let body = self.function_body(&if needs_whole_block { Scope::whole_block() } else { Scope::default() });
        self.emit("ld.param.u64 %output, [output]; ld.param.u64 %input, [input]");
        self.emit("ld.param.u32 %seed, [pair]; ld.param.u64 %sum, [pair+8]");
        let parameters = ".param .b64 output, .param .b64 input, .param .align 8 .b8 pair[16]";
        let text = self.finish(&format!(".func (.param .b64 result) {name}({parameters})"), &body);
        self.callees.push(Callee { name, needs_whole_block });
        text
    }

    /// The body comes first because the prologue initialises only the memory that it uses.
    fn function_body(&mut self, scope: &Scope) -> String {
        while self.function.statements_left > 0 {
            self.statement(scope);
        }
        self.place("END");
        for (class, tier) in CLASSES.into_iter().flat_map(|class| TIERS.map(|tier| (class, tier))) {
            // A register that is left out dies earlier, which is a case of its own.
            if self.one_in(if self.function.is_kernel { 2 } else { 6 }) {
                self.omittable(|this| values::registers(class, tier).for_each(|name| this.observe(class, &name)));
            }
        }
        self.store_sum();
        self.emit("ret");
        std::mem::take(&mut self.function.code) + &self.function.outlined
    }

    fn finish(&mut self, head: &str, body: &str) -> String {
        self.emit("mad.lo.s32 %block, %ctaid_y, %nctaid_x, %ctaid_x");
        if self.block[1..] == [1, 1] {
            self.emit("mov.u32 %thread, %tid_x; mad.lo.s32 %id, %block, %ntid_x, %thread");
        } else {
            let row = self.compute('r', Tier::Index, "mad.lo.s32 @, %tid_z, %ntid_y, %tid_y");
            self.emit(&format!("mad.lo.s32 %thread, {row}, %ntid_x, %tid_x"));
            self.emit(&format!("mad.lo.s32 %id, %block, {}, %thread", self.block_threads()));
        }
        for tier in TIERS {
            self.initialise_tier(tier);
        }
        self.initialise_memory();

        let mut declarations = format!(".local .align 16 .b8 depot[{}];\n", memory::LOCAL_SIZE);
        declarations += ".reg .b64 %output, %input, %sum;\n.reg .b32 %seed, %block, %thread, %id;\n";
        for special in ["tid.x", "tid.y", "tid.z", "ntid.x", "ntid.y", "ctaid.x", "ctaid.y", "nctaid.x"] {
            declarations += &format!(".reg .b32 %{0}; mov.u32 %{0}, %{special};\n", special.replace('.', "_"));
        }
        declarations += ".reg .b32 %lane; mov.u32 %lane, %laneid;\n";
        format!("{head}\n{{\n{declarations}{}{}\n{body}}}\n", values::declarations(self.names), self.function.code)
    }

    /// `%sum` is a hash of the values that a thread has seen.
    fn store_sum(&mut self) {
        if self.function.is_kernel {
            let address = self.temporary('l');
            self.emit(&format!("mad.wide.u32 {address}, %id, 8, %output; st.global.u64 [{address}], %sum"));
        } else {
            self.emit("st.param.b64 [result], %sum");
        }
    }

    fn statements(&mut self, scope: &Scope) {
        for _ in 0..self.rng.u32(1..5) {
            if self.function.statements_left > 0 {
                self.statement(scope);
            }
        }
    }

    fn statement(&mut self, scope: &Scope) {
        const MAX_DEPTH: u32 = 4;
        self.function.statements_left -= 1;
        let kind =
            if scope.depth < MAX_DEPTH { self.kinds[self.rng.usize(..self.kinds.len())] } else { Self::arithmetic };
        self.omittable(|this| kind(this, scope));
    }

    fn omittable(&mut self, write: impl FnOnce(&mut Self)) {
        let (number, code, outlined) = (self.statements, self.function.code.len(), self.function.outlined.len());
        self.statements += 1;
        write(self);
        if self.omitted.contains(&number) {
            self.function.code.truncate(code);
            self.function.outlined.truncate(outlined);
        }
    }

    /// Writes instructions, with `; ` between them, whose placeholders may stand for any register.
    fn emit(&mut self, template: &str) {
        self.emit_in(Tier::Data, template);
    }

    fn label(&mut self) -> String {
        self.names += 1;
        format!("L{}", self.names)
    }

    fn place(&mut self, label: &str) {
        self.function.code += &format!("{label}:\n");
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    fn threads(&self) -> u32 {
        self.block_threads() * self.grid.iter().product::<u32>()
    }
}
