//! Finding the PTX in what a program gives the driver to load.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

use ptxkit_cuda_abi::{Error, LoadFailure};
use ptxkit_link::Input;
use ptxkit_link::fatbin::{self, Image, Kind};
use ptxkit_target::Arch;

/// The bytes of an image that comes with no length. A cubin is cut short, since it is refused anyway.
///
/// # Safety
/// `image` points to a whole fatbin or to bytes that end in a NUL, and they outlive `'a`.
pub unsafe fn measure<'a>(image: *const c_char) -> &'a [u8] {
    // SAFETY: a fatbin's header has a NUL too.
    let text = unsafe { CStr::from_ptr(image) }.to_bytes();
    // SAFETY: what starts like a fatbin has a whole header.
    let size = text.starts_with(&fatbin::MAGIC).then(|| fatbin::total_size(unsafe { &*image.cast() })).flatten();
    // SAFETY: a whole fatbin is as long as its header says.
    size.map_or(text, |size| unsafe { std::slice::from_raw_parts(image.cast(), size) })
}

/// The PTX that `image` is, or the best that it holds for `board`.
pub fn ptx_in(image: &[u8], board: Arch) -> Result<Cow<'_, str>, LoadFailure> {
    let failure = |error, log| LoadFailure { error, log };
    if (Input { name: "", bytes: image }).is_elf() {
        let log = format!(
            "this is a cubin, which holds machine code for a GPU; the CPU device runs only PTX, \
             so have the program load that, as `ptxkit cc -ptx -arch={board}` makes it"
        );
        return Err(failure(Error::NO_BINARY_FOR_GPU, log));
    }
    if !image.starts_with(&fatbin::MAGIC) {
        // Bytes that are not UTF-8 can only be in comments, or else the parser points at them.
        return Ok(String::from_utf8_lossy(image.split(|&byte| byte == 0).next().unwrap_or_default()));
    }
    let images = fatbin::read(image).map_err(|error| failure(Error::INVALID_IMAGE, error.to_string()))?;
    let Some(best) = fatbin::best_ptx(&images, board) else {
        return Err(failure(Error::NO_BINARY_FOR_GPU, why_none_suits(&images, board)));
    };
    Ok(String::from_utf8_lossy(&best.data).into_owned().into())
}

fn why_none_suits(images: &[Image], board: Arch) -> String {
    let targets: Vec<_> =
        images.iter().filter(|image| image.kind == Kind::Ptx).map(|ptx| ptx.arch.to_string()).collect();
    if targets.is_empty() {
        return format!(
            "the program holds no PTX, and the CPU device cannot run a GPU's machine code; \
             rebuild it with `ptxkit cc -arch={board}`, which keeps the PTX"
        );
    }
    format!(
        "the program holds PTX for {}, and the CPU device presents {board}; \
         build with -arch={board}, or set PTXKIT_CPU_ARCH",
        targets.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use ptxkit_target::IsaVersion;

    use super::*;

    fn fatbin_of(images: &[(Kind, &'static str)]) -> Vec<u8> {
        let image = |&(kind, arch): &(Kind, &'static str)| Image {
            kind,
            arch: arch.parse().unwrap(),
            isa: IsaVersion::new(8, 5),
            data: arch.as_bytes().into(),
        };
        fatbin::write(&images.iter().map(image).collect::<Vec<_>>())
    }

    #[test]
    fn an_image_is_measured_by_its_header_or_its_nul() {
        let fatbin = fatbin_of(&[(Kind::Ptx, "sm_80")]);
        // SAFETY: a whole fatbin and a C string.
        let measured = unsafe { [measure(fatbin.as_ptr().cast()), measure(c"ptx".as_ptr())] };
        assert_eq!(measured, [&fatbin[..], b"ptx"]);
    }

    #[test]
    fn the_newest_ptx_that_runs_is_taken_and_a_refusal_says_what_there_is() {
        let fatbin =
            fatbin_of(&[(Kind::Ptx, "sm_61"), (Kind::Ptx, "sm_75"), (Kind::Cubin, "sm_80"), (Kind::Ptx, "sm_90")]);
        assert_eq!(ptx_in(&fatbin, Arch::of_board(8, 0)).unwrap(), "sm_75");
        let too_old = ptx_in(&fatbin, Arch::of_board(5, 2)).unwrap_err();
        assert_eq!(too_old.error, Error::NO_BINARY_FOR_GPU);
        assert!(too_old.log.contains("sm_61, sm_75, sm_90") && too_old.log.contains("sm_52"), "{too_old}");
        let only_cubin = ptx_in(&fatbin_of(&[(Kind::Cubin, "sm_80")]), Arch::of_board(8, 0)).unwrap_err();
        assert!(only_cubin.log.contains("no PTX"), "{only_cubin}");
        assert_eq!(ptx_in(&fatbin[..fatbin.len() - 1], Arch::of_board(8, 0)).unwrap_err().error, Error::INVALID_IMAGE);
    }
}
