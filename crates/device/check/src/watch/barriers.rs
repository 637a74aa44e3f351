//! Barriers and warp collectives: whether the right threads meet, and what order that gives.

use ptxkit_interpret::{Position, Threads};
use ptxkit_ir::{BarrierKind, BasicBlockId, CollectiveUse, FunctionId, Op, SiteId};
use ptxkit_target::limits::BARRIERS_PER_BLOCK;
use ptxkit_warp::{LaneMask, WARP_SIZE};
use rustc_hash::FxHashMap;

use super::Watch;
use crate::analysis::{Author, flow};
use crate::clock::Clock;
use crate::report::{Finding, Kind};

const NO_SITE: u32 = u32::MAX;

#[derive(Default)]
pub struct Barriers {
    numbered: [Barrier; BARRIERS_PER_BLOCK as usize],
    /// By warp and lane: the site of the user's last access to shared or global memory.
    last_sites: Vec<[u32; WARP_SIZE]>,
    /// By warp: the lanes that have exited since the block last met.
    exited: Vec<LaneMask>,
    /// What [`flow::is_past`] has said.
    is_past: FxHashMap<(FunctionId, BasicBlockId, BasicBlockId), bool>,
}

#[derive(Default)]
struct Barrier {
    /// Where the first thread to arrive stands, if all have to stand there.
    path: Vec<Position>,
    thread: u32,
    /// What the warps that do not wait have done.
    passed_on: Clock,
}

impl Barriers {
    pub fn start(&mut self, warps: u32) {
        self.numbered.iter_mut().for_each(|barrier| *barrier = Barrier::default());
        self.last_sites.clear();
        self.last_sites.resize(warps as usize, [NO_SITE; WARP_SIZE]);
        self.exited.clear();
        self.exited.resize(warps as usize, LaneMask::NONE);
    }

    #[inline(always)]
    pub fn note_access(&mut self, warp: u32, lanes: LaneMask, site: SiteId) {
        let sites = &mut self.last_sites[warp as usize];
        lanes.for_each(|lane| sites[lane] = site.0);
    }

    pub fn note_exit(&mut self, warp: u32, lanes: LaneMask) {
        self.exited[warp as usize] |= lanes;
    }
}

impl Watch<'_, '_> {
    pub(super) fn arrive(&mut self, id: usize, parts: &[Threads<'_>]) {
        let code = self.launch.code;
        for part in parts {
            let instruction = part.instruction(code.program);
            let Op::Barrier { kind, is_aligned, threads: count, .. } = instruction.op else { continue };
            let barrier = &mut self.block.barriers.numbered[id];
            if matches!(kind, BarrierKind::Arrive) && self.launch.kinds.races {
                barrier.passed_on.join(&self.block.order.snapshot(part.warp, part.lanes));
            }
            if count.is_some() || !is_aligned || !self.launch.kinds.barriers {
                continue;
            }
            if barrier.path.is_empty() {
                barrier.path.extend(part.path);
                barrier.thread = part.thread(part.lanes.lowest());
            } else if barrier.path != part.path {
                self.report_divergence(id, part);
            }
        }
    }

    pub(super) fn release(&mut self, id: usize, waiting_warps: u32) {
        let barrier = &mut self.block.barriers.numbered[id];
        let (mut path, thread, mut clock) =
            (std::mem::take(&mut barrier.path), barrier.thread, std::mem::take(&mut barrier.passed_on));
        for warp in (0..self.block.live.len()).filter(|_| !path.is_empty()) {
            let exited = std::mem::replace(&mut self.block.barriers.exited[warp], LaneMask::NONE);
            self.check_passers_by(&path, thread, warp as u32, exited);
        }
        path.clear();
        self.block.barriers.numbered[id].path = path;
        if !self.launch.kinds.races {
            return;
        }
        let (live, order) = (&self.block.live, &mut self.block.order);
        let waits = |warp: &u32| waiting_warps >> warp & 1 != 0;
        let warps = 0..live.len() as u32;
        if clock.is_empty() && warps.clone().all(|warp| waits(&warp) || live[warp as usize].is_empty()) {
            return order.synchronize_block();
        }
        warps.clone().filter(waits).for_each(|warp| clock.join(&order.snapshot(warp, LaneMask::ALL)));
        warps.filter(waits).for_each(|warp| order.learn(warp, &clock));
    }

    pub(super) fn collective(&mut self, parts: &[Threads<'_>]) {
        let code = self.launch.code;
        let mut masks = [LaneMask::NONE; WARP_SIZE];
        let mut present = LaneMask::NONE;
        for part in parts {
            let Op::Collective { members, .. } = part.instruction(code.program).op else { continue };
            part.lanes.for_each(|lane| masks[lane] = LaneMask(part.read(members, lane) as u32));
            present |= part.lanes;
        }
        let first = &parts[0].instruction(code.program).op;
        let orders_memory = matches!(first, Op::Collective { purpose: CollectiveUse::OrdersMemory, .. });
        let (warp, mut rest) = (parts[0].warp, present);
        while !rest.is_empty() {
            let members = masks[rest.lowest()];
            let lanes = rest & LaneMask::from_fn(|lane| masks[lane] == members);
            for part in parts.iter().filter(|part| !(part.lanes & lanes).is_empty()) {
                if self.launch.kinds.barriers {
                    self.check_members(part, lanes, members, present);
                }
            }
            if self.launch.kinds.races && orders_memory {
                self.block.order.synchronize_lanes(warp, lanes, self.block.live[warp as usize]);
            }
            rest = rest.without(lanes);
        }
    }

    /// `lanes` are those of the `present` that have named `members`.
    fn check_members(&mut self, part: &Threads<'_>, lanes: LaneMask, members: LaneMask, present: LaneMask) {
        let (code, own) = (self.launch.code, part.lanes & lanes);
        let instruction = part.instruction(code.program);
        if !members.contains(own) {
            return self.report_members(
                part,
                own.without(members),
                members,
                "leaves out a lane that takes part".into(),
            );
        }
        if let Some(other) = (members & present).without(lanes).iter().next() {
            return self.report_members(part, own, members, format!("names lane {other}, which gives another mask"));
        }
        self.check_passers_by(
            part.path,
            part.thread(own.lowest()),
            part.warp,
            members & self.block.barriers.exited[part.warp as usize],
        );
        if let Op::Collective { purpose: CollectiveUse::Pick, args: [_, source], .. } = instruction.op
            && lanes != LaneMask::ALL
            && code.analysis.lines[instruction.origin].author == Author::User
        {
            let source = |lane| part.read(source, lane) as usize % WARP_SIZE;
            // A block of fewer than 32 threads often shuffles as if it had them all, and ignores what it gets.
            let absent = self.launch.grid.lanes_of(part.warp).without(lanes);
            let readers = own & LaneMask::from_fn(|lane| absent.has(source(lane)));
            if let Some(lane) = readers.iter().next() {
                let what = format!("goes with a shuffle from lane {}, which takes no part", source(lane));
                self.report_members(part, readers, members, what);
            }
        }
    }

    /// Threads may return before a barrier. But those that have worked on beyond it have gone round it.
    fn check_passers_by(&mut self, path: &[Position], thread: u32, warp: u32, exited: LaneMask) {
        let code = self.launch.code;
        for lane in exited.iter() {
            let last = self.block.barriers.last_sites[warp as usize][lane];
            let Some(site) = (last != NO_SITE).then(|| code.analysis.site(SiteId(last))) else { continue };
            let Some(skipped) = path.iter().find(|position| position.function == site.function) else { continue };
            let known = self.block.barriers.is_past.entry((site.function, skipped.block, site.block));
            if !*known
                .or_insert_with(|| flow::is_past(&code.program.functions[site.function], skipped.block, site.block))
            {
                continue;
            }
            let origin = self.launch.blame(path);
            self.report(Kind::Barrier, self.launch.identity(origin), 1, |this| {
                let (block, other) = (this.block.order.block, warp * WARP_SIZE as u32 + lane as u32);
                let message = match path[path.len() - 1].instruction(code.program).op {
                    Op::Barrier { .. } => "divergent barrier: some threads of the block go round it",
                    _ => "the member mask names lanes that go round this",
                };
                let marks = vec![
                    this.launch.mark(origin, "waited at by", block, thread),
                    this.launch.mark(site.origin, "reached without it by", block, other),
                ];
                Finding { marks, ..Finding::new(Kind::Barrier, message) }
            });
        }
    }

    #[cold]
    fn report_divergence(&mut self, id: usize, part: &Threads<'_>) {
        let Barrier { path, thread, .. } = &self.block.barriers.numbered[id];
        let mut sides = [(&path[..], *thread), (part.path, part.thread(part.lanes.lowest()))];
        sides.sort();
        // Two calls of one function differ at the calls.
        let depth = sides[0].0.iter().zip(sides[1].0).take_while(|(one, other)| one == other).count();
        let sides = sides.map(|(path, thread)| (self.launch.blame(&path[..path.len().min(depth + 1)]), thread));
        // Whatever follows a divergent barrier is out of step too.
        self.report(Kind::Barrier, self.launch.identity(sides[0].0), part.lanes.count(), |this| Finding {
            marks: sides
                .map(|(origin, thread)| this.launch.mark(origin, "waited at by", this.block.order.block, thread))
                .into(),
            ..Finding::new(Kind::Barrier, "divergent barrier: the threads of a block wait at different ones")
        });
    }

    #[cold]
    pub(super) fn report_members(&mut self, part: &Threads<'_>, lanes: LaneMask, members: LaneMask, what: String) {
        let identity = self.launch.identity(self.launch.blame(part.path));
        self.report(Kind::Barrier, identity, lanes.count(), |this| Finding {
            marks: vec![this.mark(part, lanes.lowest(), "given by")],
            ..Finding::new(Kind::Barrier, format!("the member mask {:#010x} {what}", members.0))
        });
    }
}
