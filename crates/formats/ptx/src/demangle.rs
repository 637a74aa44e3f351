/// A symbol's name as the programmer wrote it. A name that is not mangled comes back as it is.
pub fn demangle(name: &str) -> String {
    let name = name.strip_suffix(crate::quirks::TWIN_SUFFIX).unwrap_or(name);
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
