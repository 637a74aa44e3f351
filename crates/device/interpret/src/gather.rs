//! Collectives whose members arrive at different times, or by different instructions.

use ptxkit_ir::{Collective, Id, Op, Program, Value};
use ptxkit_warp::{LaneMask, Lanes, exchange};

use crate::Observed;
use crate::group::{Group, State};
use crate::warp::Warp;

impl Warp {
    /// Whether all the members of a collective are among `lanes`. PTX ISA, "shfl.sync": exited ones are not waited for.
    pub fn has_gathered(&self, lanes: LaneMask, collective: &Op, first_register: usize) -> bool {
        let &Op::Collective { members, .. } = collective else { return true };
        let absent = self.live.without(lanes);
        let members_of = |lane| LaneMask(Lanes::one_of(members, &self.registers[first_register..], lane) as u32);
        absent.is_empty() || lanes.iter().all(|lane| (members_of(lane) & absent).is_empty())
    }

    /// Lanes that name different members take part in different collectives.
    pub fn start_gathering(&mut self, mut group: Box<Group>, kind: Collective, members: Value) {
        let members = Lanes::of(members, &self.registers[group.here().first_register as usize..]);
        while !group.lanes.is_empty() {
            let named = members[group.lanes.lowest()];
            let (lanes, here) = (group.lanes & LaneMask::from_fn(|lane| members[lane] == named), group.here());
            let mut alike = self.spare.split(&mut group, lanes, here);
            alike.state = State::Gathering(kind, LaneMask(named as u32));
            self.groups.push(alike);
        }
        self.spare.keep(group);
    }

    pub fn complete_collectives(&mut self, program: &Program, mut observer: Observed<'_, '_>) {
        for index in 0..self.groups.len() {
            let state @ State::Gathering(kind, members) = self.groups[index].state else { continue };
            let partners = self.groups.iter().filter(|group| group.state == state);
            let present = partners.clone().fold(LaneMask::NONE, |lanes, group| lanes | group.lanes);
            if !present.contains(members & self.live) {
                continue;
            }
            if let Some(observer) = &mut observer {
                observer.gathered(&Vec::from_iter(partners.clone().map(|group| self.view(group))));
            }
            let mut arguments = [Lanes::default(); 2];
            for group in partners {
                let Op::Collective { args, .. } = group.instruction(program).op else { continue };
                for (all, own) in arguments.iter_mut().zip(args) {
                    all.assign(group.lanes, &Lanes::of(own, &self.registers[group.here().first_register as usize..]));
                }
            }
            let results = exchange(kind, present, &Lanes::splat(members.0.into()), &arguments);
            for group in self.groups.iter_mut().filter(|group| group.state == state) {
                for dst in group.instruction(program).op.writes() {
                    self.registers[group.here().first_register as usize + dst.index()].assign(group.lanes, &results);
                }
                group.release();
            }
        }
    }
}
