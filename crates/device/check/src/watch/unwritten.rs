//! Notes what accesses write, and finds those that read what nothing has written.

use ptxkit_warp::{HALF_WARP, HALVES, LaneMask};

use super::access::{Home, Use};
use crate::analysis::Author;
use crate::objects::Object;

pub fn mark_written(used: &Use<'_>, lanes: LaneMask, object: &mut Object) {
    let size = used.site.size as usize;
    if lanes == LaneMask::ALL && used.stride == Some(size as u64) {
        for half in 0..HALVES {
            let start = object.offset_of(used.addresses[half * HALF_WARP]);
            object.written.mark_all(start..start + HALF_WARP * size);
        }
    } else {
        lanes.for_each(|lane| object.written.mark(object.offset_of(used.addresses[lane]), size));
    }
}

/// Libraries such as CUB work on whole tiles, and throw away what they made of the unwritten part.
pub fn unwritten_lanes(used: &Use<'_>, lanes: LaneMask, object: &Object, home: Home) -> LaneMask {
    let (site, is_users) = (used.site, used.site.author == Author::User);
    let is_checked = is_users || site.reading.inspected != 0 && matches!(home, Home::Global(_));
    let Some(window) = site.reading.window.as_ref().filter(|_| is_checked) else { return LaneMask::NONE };
    let (size, element) = (site.size as usize, site.element_size as usize);
    let inspected = if is_users && !site.may_overhang { site.reading.inspected } else { 0 };
    let lacks_bytes = |offset: usize| {
        let around = offset.saturating_add_signed(window.start as isize)..offset + window.end as usize;
        let mut elements = (0..size / element).filter(|index| inspected >> index & 1 != 0);
        elements.any(|index| !object.written.has(offset + index * element, element)) || !object.written.has_any(around)
    };
    let has_half = |first: usize| {
        let start = object.offset_of(used.addresses[first]);
        object.written.has_all(start..start + HALF_WARP * size)
    };
    let mut unwritten = LaneMask::NONE;
    if lanes == LaneMask::ALL && used.stride == Some(size as u64) && has_half(0) && has_half(HALF_WARP) {
        return unwritten;
    }
    lanes.for_each(|lane| {
        let offset = object.offset_of(used.addresses[lane]);
        if !object.written.has(offset, size) && lacks_bytes(offset) {
            unwritten |= LaneMask(1 << lane);
        }
    });
    unwritten
}
