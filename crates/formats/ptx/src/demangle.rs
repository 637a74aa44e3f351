/// A symbol's name as the programmer wrote it. A name that is not mangled comes back as it is.
pub fn demangle(name: &str) -> String {
    let rust = || Some(format!("{:#}", rustc_demangle::try_demangle(name).ok()?));
    let cpp = || cpp_demangle::Symbol::new(name).ok()?.demangle(&Default::default()).ok();
    // Without the prefix, a C name such as `f` would be read as a type.
    let readable = match name.get(..2) {
        Some("_R") => rust(),
        // Rust's older scheme is a C++ name whose last part is a hash.
        Some("_Z") if name.contains("17h") => rust().or_else(cpp),
        Some("_Z") => cpp(),
        _ => None,
    };
    readable.unwrap_or_else(|| name.to_owned())
}

/// How messages name an OpenMP kernel, or a part of one.
pub fn target_region(function: &str) -> Option<String> {
    place_of_region(function).map(|(outer, line)| format!("the target region at line {line} of `{}`", demangle(outer)))
}

/// The function that a target region is in, and its line. clang names the kernel
/// `__omp_offloading_DEVICE_INODE_FUNCTION_lLINE`, and its parts by adding to that.
pub fn place_of_region(function: &str) -> Option<(&str, u32)> {
    let place = function.strip_prefix("__omp_offloading_")?.splitn(3, '_').nth(2)?;
    place.rmatch_indices("_l").find_map(|(at, _)| {
        let line = place[at + 2..].split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()?;
        Some((&place[..at], line))
    })
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn cpp_and_rust_names_are_read_and_others_are_left() {
        assert_eq!(demangle("_Z5scaleIfEvPT_"), "void scale<float>(float*)");
        assert_eq!(demangle("_ZN4core9panicking5panic17h0123456789abcdefE"), "core::panicking::panic");
        assert_eq!(demangle("_RNvCs1234_7mycrate3foo"), "mycrate::foo");
        for name in ["f", "_Z9short", "_Result", ""] {
            assert_eq!(demangle(name), name);
        }
    }
}
