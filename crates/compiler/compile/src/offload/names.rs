//! Gives each object its own kernels for the regions in its `static` functions.
//!
//! clang names a kernel `__omp_offloading_DEVICE_INODE_FUNCTION_lLINE`, and lets the linker merge those of one name.
//! That is wrong for a function that two objects each have a copy of: from a header, or from a source that is compiled
//! twice with different macros.

use std::path::Path;

use object::{File, Object, ObjectSection};

use super::CODE_SECTION;
use crate::Error;
use crate::key::key_of;

const PREFIX: &[u8] = b"__omp_offloading_";

/// `file` is the device's IR or the host's object, and `id` is the same for both. No name changes its length.
pub(crate) fn make_local_regions_unique(file: &Path, id: &str) -> Result<(), Error> {
    let mut bytes = fs_err::read(file)?;
    // The device's code has had its turn.
    let embedded = File::parse(&*bytes).ok().and_then(|object| object.section_by_name(CODE_SECTION)?.file_range());
    let (start, length) = embedded.unwrap_or_default();
    let (before, rest) = bytes.split_at_mut(start as usize);
    [before, &mut rest[length as usize..]].into_iter().for_each(|part| rename(part, id));
    Ok(fs_err::write(file, bytes)?)
}

fn rename(bytes: &mut [u8], id: &str) {
    for start in Vec::from_iter(memchr::memmem::find_iter(bytes, PREFIX)) {
        let rest = &mut bytes[start + PREFIX.len()..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte)).count();
        let mut fields = rest[..length].splitn_mut(3, |&byte| byte == b'_');
        if let (Some(device), Some(inode), Some(function)) = (fields.next(), fields.next(), fields.next())
            && may_be_local(&String::from_utf8_lossy(function))
        {
            let digits = key_of([id.as_bytes(), device, inode]);
            device.iter_mut().chain(inode).zip(digits.bytes()).for_each(|(old, new)| *old = new);
        }
    }
}

/// A wrong yes only costs a second copy of the kernel. A mangled name shows a `static` by `L` before a length.
fn may_be_local(function: &str) -> bool {
    let is_static = function.split('L').skip(1).any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    !function.starts_with("_Z") || is_static || function.contains("_GLOBAL__N") || function.contains("$_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_other_objects_cannot_share_is_renamed() {
        for (function, is_local) in [
            ("work", true),
            ("_ZL4workv", true),
            ("_ZN2nsL4workEv", true),
            ("_ZN12_GLOBAL__N_14workEv", true),
            ("_Z4workILi3EEvv", false),
        ] {
            let name = format!("@__omp_offloading_fd00_1a2b3c_{function}_l7.region_id");
            let [one, other] = ["one", "other"].map(|id| {
                let mut bytes = name.clone().into_bytes();
                rename(&mut bytes, id);
                String::from_utf8(bytes).unwrap()
            });
            assert_eq!((one != other, one != name), (is_local, is_local), "{one}");
            assert!(one.len() == name.len() && one.ends_with(&format!("_{function}_l7.region_id")), "{one}");
        }
    }
}
