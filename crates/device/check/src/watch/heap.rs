//! Follows `malloc` and `free` on the device: the driver's, and our C library's on top of them.

use ptxkit_interpret::Threads;
use ptxkit_ir::{Callee, Value};
use ptxkit_memory::Kind as MemoryKind;
use ptxkit_warp::LaneMask;

use super::Watch;
use super::access::Use;
use crate::analysis::Author;
use crate::objects::{Allocation, Call, Object, Sort};
use crate::report::{Finding, Kind};

const HEAP: Sort = Sort::Global(MemoryKind::Heap);
/// As in sysroot/libc/src/malloc.c. A header ends where its block starts.
const HEADER_BYTES: u64 = 16;
/// Parts of the names of the C library's functions whose caller has to free what they give.
const GIVERS: [&str; 6] = ["alloc", "memalign", "dup", "asprintf", "getline", "getdelim"];

impl Watch<'_, '_> {
    /// After the driver's.
    pub(super) fn malloc(&mut self, call: &ptxkit_ir::Call, threads: &Threads<'_>) {
        let (Some(&result), code) = (call.results.first(), self.launch.code) else { return };
        let is_librarys = code.analysis.lines[threads.instruction(code.program).origin].keeps_heap;
        let author = code.analysis.lines[self.launch.blame(threads.path)].author;
        let is_runtimes = code.is_target_region() && author != Author::User;
        let made_at = if is_runtimes || is_librarys && !self.is_for_user(threads) {
            Call::Library
        } else {
            self.call_of(threads)
        };
        for lane in threads.lanes.iter().filter(|&lane| threads.read(Value::Reg(result), lane) != 0) {
            let (start, size) = (threads.read(Value::Reg(result), lane), threads.read(call.arguments[0], lane));
            let mut object =
                Object::new(Allocation { made_at: Some(made_at.clone()), ..Allocation::new(start, size, HEAP) });
            object.can_race = !is_runtimes;
            if self.launch.kinds.uninitialized {
                object.forget_writes();
            }
            self.state.objects.add(object);
            self.launch.headless.extend(is_librarys.then_some(start));
        }
    }

    /// Takes a header out of its object, if this store by the C library is the first.
    pub(super) fn takes_header(&mut self, used: &Use<'_>, lanes: LaneMask) -> bool {
        let (address, launch) = (used.addresses[lanes.lowest()], &mut *self.launch);
        let Some(object) = self.state.objects.at(address) else { return false };
        let is_new = launch.headless.remove(&object.allocation.start);
        if is_new {
            object.allocation.start = (address + 1).next_multiple_of(HEADER_BYTES);
            if launch.kinds.uninitialized {
                object.forget_writes();
            }
        }
        is_new
    }

    /// Before the driver's. Gives the lanes that are to go ahead.
    pub(super) fn free(&mut self, call: &ptxkit_ir::Call, threads: &Threads<'_>) -> LaneMask {
        let (freed_at, mut lanes) = (self.call_of(threads), threads.lanes);
        for lane in threads.lanes.iter() {
            let address = threads.read(call.arguments[0], lane);
            if self.state.objects.started_at(address).is_some_and(|allocation| allocation.sort == HEAP) {
                self.state.objects.free(address, Some(freed_at.clone()));
            } else if address != 0 {
                self.report_bad_free(address, threads, lane);
                lanes = lanes.without(LaneMask(1 << lane));
            }
        }
        lanes
    }

    /// Before any call. The C library would look for a header, and abort.
    pub(super) fn check_pointer_to_free(&mut self, call: &ptxkit_ir::Call, threads: &Threads<'_>) -> LaneMask {
        let (Callee::Direct(callee), code) = (call.callee, self.launch.code) else { return threads.lanes };
        let callee = &code.program.functions[callee];
        let instructions = || callee.blocks.iter().flat_map(|block| &block.instructions);
        let frees = matches!(ptxkit_ptx::quirks::name_in_object(&callee.name), "free" | "realloc")
            && instructions().any(|it| code.analysis.lines[it.origin].keeps_heap);
        let mut lanes = threads.lanes;
        for lane in threads.lanes.iter().filter(|_| frees) {
            let address = threads.read(call.arguments[0], lane);
            let is_block =
                self.state.objects.pointed_into(address).is_some_and(|it| it.start == address && it.sort == HEAP);
            if address != 0 && !is_block {
                self.report_bad_free(address, threads, lane);
                lanes = lanes.without(LaneMask(1 << lane));
            }
        }
        lanes
    }

    fn report_bad_free(&mut self, address: u64, threads: &Threads<'_>, lane: usize) {
        let identity = (self.launch.identity(self.launch.blame(threads.path)), "free");
        self.report(Kind::UseAfterFree, identity, 1, |this| Finding {
            marks: vec![this.mark(threads, lane, "freed by")],
            ..Finding::of_bad_free(address, this.nearest(address))
        });
    }

    /// Whether the user has called a function of the C library that hands out memory.
    fn is_for_user(&self, threads: &Threads<'_>) -> bool {
        let code = self.launch.code;
        let is_users = |call: &ptxkit_interpret::Position| {
            code.analysis.lines[call.instruction(code.program).origin].author != Author::Library
        };
        let called = threads.path.iter().rposition(is_users).and_then(|caller| threads.path.get(caller + 1));
        called.is_some_and(|it| {
            let name = &code.program.functions[it.function].name;
            name.starts_with("_Z") || GIVERS.iter().any(|giver| name.contains(giver))
        })
    }

    fn call_of(&mut self, threads: &Threads<'_>) -> Call {
        let origin = self.launch.blame(threads.path);
        if !self.launch.places.contains_key(&origin) {
            let place = self.launch.place(origin);
            self.launch.places.insert(origin, place);
        }
        Call::Device(self.launch.places[&origin].clone())
    }
}
