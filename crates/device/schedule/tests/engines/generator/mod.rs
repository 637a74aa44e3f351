//! Makes a random kernel from a seed. Every kernel ends, has no data race and reads nothing uninitialised, so any
//! correct engine leaves the same bytes in its output buffer. In some, one thread makes a bad access.
//!
//! A statement relies on no other, so any of them can be left out. That is how a failing kernel is shrunk.

mod arithmetic;
mod calls;
mod collective;
mod control;
mod devices;
mod genre;
mod guesses;
mod loops;
mod memory;
mod stack;
mod values;
mod walks;

use std::collections::BTreeSet;

use fastrand::Rng;

pub use self::genre::Genre;
use self::genre::StatementKind;
use self::memory::Region;
use self::stack::Frame;
use self::values::{CLASSES, TIERS, Tier};
use crate::device::{HEADER, Shape};

pub struct Kernel {
    /// The entry is `test(output, input, arguments)`.
    pub ptx: String,
    pub genre: Genre,
    /// Whether it has a bad access, which its thread may or may not reach.
    pub may_fault: bool,
    pub shape: Shape,
    pub input: Vec<u8>,
    /// What the output buffer starts with.
    pub output: Vec<u8>,
    /// A structure that is passed by value.
    pub arguments: Vec<u8>,
    /// How many statements there are to leave out.
    pub statements: usize,
}

/// `omitted` numbers the statements to leave out. The rest of the kernel does not depend on it.
pub fn generate(seed: u64, omitted: &BTreeSet<usize>) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let genre = Genre::choose(&mut rng);
    let ([block, grid], mut kinds) = (genre.launch(&mut rng), genre.statement_kinds(&mut rng));
    let (may_exit, may_fault, has_alloca) = (rng.bool(), rng.u32(..5) == 0, rng.u32(..12) == 0);
    // A barrier with a count would wait in vain for a warp that has exited.
    let has_pairs =
        !may_exit && block.iter().product::<u32>() % 64 == 0 && matches!(genre, Genre::Mixed | Genre::Calling);
    let has_whole_warps = !may_exit && block.iter().product::<u32>() % 32 == 0 && genre != Genre::Independent;
    let rare: [(bool, usize, StatementKind); 4] = [
        (has_whole_warps && rng.u32(..3) == 0, 4, Generator::matrix_product),
        (may_exit, 2, Generator::early_exit),
        (has_alloca, 4, Generator::dynamic_array),
        (has_pairs, 8, Generator::pair_exchange),
    ];
    kinds.extend(rare.into_iter().filter(|it| it.0).flat_map(|(_, weight, kind)| std::iter::repeat_n(kind, weight)));
    let mut generator = Generator {
        has_bulky_helper: genre == Genre::Long && rng.bool(),
        may_grow_stack: has_alloca,
        rng,
        genre,
        block,
        grid,
        kinds,
        omitted: omitted.clone(),
        ..Generator::default()
    };

    let (ptx, shape) = generator.module(may_fault);
    let (input, arguments) = (generator.data(memory::INPUT_SIZE), generator.data(memory::ARGUMENTS_SIZE));
    let mut output: Vec<u8> = input.iter().rev().copied().cycle().take(generator.output_size as usize).collect();
    generator.zeroed.into_iter().for_each(|bytes| output[bytes].fill(0));
    Kernel { ptx, genre, may_fault, shape, input, output, arguments, statements: generator.statements }
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    genre: Genre,
    block: [u32; 3],
    grid: [u32; 3],
    kinds: Vec<StatementKind>,
    /// Whether the stack may be larger than the kernel's frame.
    may_grow_stack: bool,
    has_bulky_helper: bool,
    has_shared_table: bool,
    /// How many statements come before the faulty one.
    until_fault: Option<u32>,
    /// The parts of the output that hold locks.
    zeroed: Vec<std::ops::Range<usize>>,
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
    frame: Frame,
    /// Its own name, while it has yet to call itself.
    recurses: Option<String>,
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
    fn module(&mut self, may_fault: bool) -> (String, Shape) {
        let sums = self.reserve_output(self.threads() * 8);
        assert_eq!(sums, 0, "`store_sum` writes at the start of the output");
        let constants: Vec<_> = self.data(memory::CONSTANTS_SIZE).iter().map(u8::to_string).collect();
        let count = if self.genre.has_real_calls() { self.rng.u32(1..4) } else { self.rng.u32(..5).saturating_sub(2) };
        let is_fault_in_callee = self.genre.has_real_calls() && self.rng.bool();
        let until_fault = may_fault.then(|| self.rng.u32(..4));
        self.until_fault = until_fault.filter(|_| is_fault_in_callee);
        self.may_grow_stack |= count > 0;
        let callees: String = (0..count).map(|index| self.callee(format!("callee{index}"))).collect();
        self.until_fault = until_fault.filter(|_| !is_fault_in_callee);
        let functions = self.helpers() + &callees + &self.kernel();
        let functions =
            functions.replace("TABLE", &self.shared_size.saturating_sub(memory::SHARED_TABLE_SIZE).to_string());
        let (tile, dynamic_shared_bytes) = match self.rng.u32(..4) {
            _ if self.shared_size == 0 => (String::new(), 0),
            0 => (".extern .shared .align 16 .b8 tile[];".into(), self.shared_size),
            _ => (format!(".shared .align 16 .b8 tile[{}];", self.shared_size), 0),
        };
        let shape = Shape { grid: self.grid, block: self.block, dynamic_shared_bytes };
        let constants = format!(".const .align 16 .b8 constants[] = {{{}}};", constants.join(","));
        (format!("// {shape:?}\n{HEADER}\n{}\n{constants}\n{tile}\n{functions}", devices::HEAP_FUNCTIONS), shape)
    }

    fn kernel(&mut self) -> String {
        let (statements_left, frame) =
            (self.rng.u32(5..if self.genre == Genre::Mixed { 32 } else { 16 }), self.any_frame());
        self.function = Function { is_kernel: true, may_return: true, statements_left, frame, ..Function::default() };
        let body = self.function_body(&Scope::whole_block());
        self.shared_size += if self.has_shared_table { memory::SHARED_TABLE_SIZE } else { 0 };
        self.emit("ld.param.u64 %output, [output]; cvta.to.global.u64 %output, %output");
        self.emit("ld.param.u64 %input, [input]; cvta.to.global.u64 %input, %input");
        self.emit("ld.param.u32 %seed, [arguments]; mov.u64 %sum, 0");
        let parameters = format!(".param .align 16 .b8 arguments[{}]", memory::ARGUMENTS_SIZE);
        self.finish(&format!(".visible .entry test(.param .u64 output, .param .u64 input, {parameters})"), &body)
    }

    fn callee(&mut self, name: String) -> String {
        let needs_whole_block = self.genre.has_shared_memory() && self.one_in(3);
        let (frame, recurses) =
            (self.any_frame(), (self.genre.has_real_calls() && self.rng.bool()).then(|| name.clone()));
        self.function =
            Function { may_return: !needs_whole_block, statements_left: 4, frame, recurses, ..Function::default() };
        let body = self.function_body(&if needs_whole_block { Scope::whole_block() } else { Scope::default() });
        self.emit("ld.param.u64 %output, [output]; ld.param.u64 %input, [input]");
        self.emit("ld.param.u32 %seed, [pair]; ld.param.u32 %depth, [pair+4]; ld.param.u64 %sum, [pair+8]");
        let text = self.finish(&format!(".func (.param .b64 result) {name}({})", calls::PARAMETERS), &body);
        self.callees.push(Callee { name, needs_whole_block });
        text
    }

    fn any_frame(&mut self) -> Frame {
        self.pick(&[Frame::Anyhow, Frame::Array, Frame::Array, Frame::Slots, Frame::Slots])
    }

    /// The body comes first because the prologue initialises only the memory that it uses.
    fn function_body(&mut self, scope: &Scope) -> String {
        let mut long_loops = if self.function.is_kernel && self.genre == Genre::Long { self.rng.u32(1..3) } else { 0 };
        while self.function.statements_left > 0 {
            self.statement(scope);
            let is_due = self.function.statements_left == 0 || self.one_in(3);
            if let Some(name) = self.function.recurses.take_if(|_| is_due) {
                self.omittable(|this| this.recurse(&name));
            } else if is_due && long_loops > 0 {
                long_loops -= 1;
                self.omittable(|this| this.long_loop(scope));
            }
        }
        self.place("END");
        for (class, tier) in CLASSES.into_iter().flat_map(|class| TIERS.map(|tier| (class, tier))) {
            // A register that is left out dies earlier, which is a case of its own.
            if self.one_in(if self.function.is_kernel { 3 } else { 8 }) {
                self.omittable(|this| values::registers(class, tier).for_each(|name| this.observe(class, &name)));
            }
        }
        self.store_sum();
        self.emit("ret");
        std::mem::take(&mut self.function.code) + &self.function.outlined
    }

    fn finish(&mut self, head: &str, body: &str) -> String {
        self.emit("mad.lo.s32 %block, %ctaid_z, %nctaid_y, %ctaid_y; mad.lo.s32 %block, %block, %nctaid_x, %ctaid_x");
        self.emit("mad.lo.s32 %column, %ctaid_x, %ntid_x, %tid_x; mad.lo.s32 %row, %ctaid_y, %ntid_y, %tid_y");
        self.emit("shr.u32 %zero, %nctaid_x, 16");
        if self.block[1..] == [1, 1] {
            self.emit("mov.u32 %thread, %tid_x; mad.lo.s32 %id, %block, %ntid_x, %thread");
        } else {
            let row = self.compute('r', Tier::Index, "mad.lo.s32 @, %tid_z, %ntid_y, %tid_y");
            self.emit(&format!("mad.lo.s32 %thread, {row}, %ntid_x, %tid_x"));
            self.emit(&format!("mad.lo.s32 %id, %block, {}, %thread", self.block_threads()));
        }
        self.emit(if self.genre == Genre::Independent {
            "and.b32 %lane, %thread, 31"
        } else {
            "mov.u32 %lane, %laneid"
        });
        for tier in TIERS {
            self.initialise_tier(tier);
        }
        self.initialise_frame();
        self.initialise_shared_memory();

        let depot = self.function.uses_local.then(|| format!(".local .align 16 .b8 depot[{}];\n", stack::FRAME_SIZE));
        let mut declarations = depot.unwrap_or_default();
        declarations += ".reg .b64 %output, %input, %sum, %frame;\n";
        declarations += ".reg .b32 %seed, %depth, %zero, %block, %thread, %id, %lane, %column, %row;\n";
        for special in
            ["tid.x", "tid.y", "tid.z", "ntid.x", "ntid.y", "ctaid.x", "ctaid.y", "ctaid.z", "nctaid.x", "nctaid.y"]
        {
            declarations += &format!(".reg .b32 %{0}; mov.u32 %{0}, %{special};\n", special.replace('.', "_"));
        }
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
        let is_faulty = self.until_fault == Some(0);
        self.until_fault = self.until_fault.and_then(|count| count.checked_sub(1));
        let kind = match () {
            _ if is_faulty => Self::faulty_access,
            _ if scope.depth < MAX_DEPTH => self.kinds[self.rng.usize(..self.kinds.len())],
            _ => Self::arithmetic,
        };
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

    fn blocks(&self) -> u32 {
        self.grid.iter().product()
    }

    fn threads(&self) -> u32 {
        self.block_threads() * self.blocks()
    }
}
