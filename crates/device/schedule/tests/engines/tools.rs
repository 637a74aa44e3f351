//! A tool other than the checker can follow a launch through the same trait.

use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_interpret::{Interpreter, Observer, Threads};
use ptxkit_ir::Instruction;
use ptxkit_memory::{Kind, MemoryTable, Owner, Range};
use ptxkit_schedule::{Engine, Executor, Halt, Launch, LaunchObserver, Limits, Module, Tool};
use ptxkit_target::Arch;
use ptxkit_warp::{Grid, Progress, ThreadBlock};

use crate::device::module;

/// Notes each event, and runs the blocks backwards.
struct Tracer(Mutex<Vec<String>>);

struct Trace<'a>(&'a Tracer, u64);

impl Tool for Tracer {
    fn variable_created(&self, range: &Range, name: &str) {
        self.0.lock().push(format!("{name} has {} bytes", range.size()));
    }

    fn launch_started<'a>(&'a self, _: &'a Launch, grid: &'a Grid<'a>) -> Option<Box<dyn LaunchObserver + 'a>> {
        Some(Box::new(Trace(self, grid.block_count())))
    }
}

impl LaunchObserver for Trace<'_> {
    fn cluster_at(&mut self, place: u64) -> u64 {
        self.1 - 1 - place
    }

    fn block_started(&mut self, slot: usize, number: u64) {
        self.0.0.lock().push(format!("block {number} in slot {slot}"));
    }

    fn turn(&mut self, _: usize, engine: &mut Interpreter<'_>, block: &mut ThreadBlock<'_>) -> Result<Progress, Halt> {
        Ok(engine.resume_observed(block, Some(self))?)
    }
}

impl Observer for Trace<'_> {
    fn after(&mut self, instruction: &Instruction, threads: &Threads<'_>) {
        let (text, lanes) = (instruction.op.to_string(), threads.lanes.count());
        self.0.0.lock().push(format!("{} by {lanes}", text.split(' ').next().unwrap()));
    }
}

#[test]
fn a_tool_sees_variables_blocks_and_effects_and_may_choose_the_order() {
    static TRACER: Tracer = Tracer(Mutex::new(Vec::new()));
    let (ptx, memory) = (module(".global .u32 table[3];", "fence.sc.cta;"), Arc::new(MemoryTable::new(1 << 20)));
    let module = Module::load(&ptx, "test.ptx", Arch::CPU_DEFAULT, &memory, Owner::default(), Some(&TRACER)).unwrap();
    let output = memory.allocate(40, Kind::Device, Owner::default()).unwrap();
    let launch = Launch {
        kernel: module.kernel("test").unwrap(),
        device: 0,
        grid: [2, 1, 1],
        block: [5, 1, 1],
        dynamic_shared_bytes: 0,
        is_cooperative: false,
        parameters: output.start().to_le_bytes().into(),
        limits: Limits::default(),
        print: |_| {},
        launcher: None,
        cancel: Arc::default(),
        attachment: None,
    };
    assert_eq!(Executor::new(Engine::Jit).start(launch).finish().unwrap().interpreted, 2);
    let block = |number| format!("block {number} in slot 0, fence.seq_cst.block by 5, store.global.b32 by 5");
    assert_eq!(TRACER.0.lock().join(", "), format!("table has 12 bytes, {}, {}", block(1), block(0)));
}
