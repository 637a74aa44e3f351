//! The commonest access, for which there is nothing to judge: a whole warp reads adjacent or equal cells of one object,
//! all of it written and none of it since the last barrier or the launch. Such a read only has to be noted.

use ptxkit_interpret::Threads;
use ptxkit_ir::{Access, Id, Value, window};
use ptxkit_warp::{HALF_WARP, LaneMask};

use super::Watch;
use crate::history::Shape;

impl Watch<'_, '_> {
    /// `None` if the access has to go the general way. That may then note it again, which changes nothing.
    #[inline(always)]
    pub(super) fn note_plain_read(&mut self, access: &Access, threads: &Threads<'_>) -> Option<()> {
        let (launch, block) = (&mut *self.launch, &mut *self.block);
        let (site, warp) = (launch.code.analysis.site(access.site), threads.warp);
        let is_plain = site.is_plain_read && launch.kinds.races && threads.lanes == LaneMask::ALL;
        let bases = &threads.registers[access.base.reg().filter(|_| is_plain)?.index()];
        let (size, stride) = (u64::from(site.size), bases.half_stride(site.size.into())?);
        let [one, other] = [0, HALF_WARP].map(|lane| {
            (bases[lane].wrapping_add(access.offset as u64) & access.base_width.mask())
                .wrapping_add(window::of(access.space))
        });
        let length = stride * (HALF_WARP as u64 - 1) + size;
        let (first, end) = (one.min(other), one.max(other).checked_add(length)?);

        let (hint, is_shared) = (launch.hints[access.site.index()], window::holding(first) == window::SHARED);
        let object = if is_shared { block.shared.get_mut(hint)? } else { self.state.objects.try_slot(hint)? };
        let (start, limit, origin) = (object.allocation.start, object.allocation.end, object.origin);
        let is_sound = (one | other) & (size - 1) == 0 && start <= first && end <= limit;
        (is_sound && object.can_race && object.written.is_complete()).then_some(())?;
        if is_shared {
            (!block.copies.has_any_in_flight()).then_some(())?;
        } else {
            let mut roots = site.roots.iter().map(|&root| threads.read(Value::Reg(root), 0));
            (site.roots.is_empty() || roots.any(|root| (start..=limit).contains(&root))).then_some(())?;
            if object.has_unseen_users() {
                launch.probe.see_outside_memory(object.is_exported);
            }
            let bytes = object.footprints.unrivalled(launch.work?, site.act)?;
            let [first, end, length] = [first - origin, end - origin, length].map(|it| it as usize);
            let is_noted = match end - first <= 2 * length {
                true => bytes.insert(first..end),
                false => bytes.insert(first..first + length) && bytes.insert(end - length..end),
            };
            is_noted.then_some(())?;
        }

        let times = block.order.view(warp, is_shared, &launch.timeline).detached()?;
        let shape = Shape { stride: Some(stride as u8), warp: warp as u8, size: size as u8, lanes: LaneMask::ALL };
        let (starts, context) = ([one, other].map(|half| (half - origin) as u32), access.site.0);
        let is_listed = match launch.team.filter(|_| !is_shared) {
            Some(team) => {
                team.history(hint, (limit - origin) as usize).try_list(launch.core, shape, starts, context, &times)
            }
            None => object.history.as_mut()?.try_list(shape, starts, context, &times),
        };
        if is_listed && site.is_users_line {
            block.barriers.note_access(warp, LaneMask::ALL, access.site);
        }
        is_listed.then_some(())
    }
}
