use std::io::Write;

/// Sends the `log` crate's records to stderr as `PTXKIT_LOG` asks. Calling it again does nothing.
///
/// The variable holds `1` (the same as `info`), a level, or filters such as `ptxkit_jit=debug`.
pub fn init_logging() {
    let setting = std::env::var("PTXKIT_LOG").unwrap_or_default();
    let filters = match setting.as_str() {
        "" | "0" => return,
        "1" => "info",
        filters => filters,
    };
    // The only failure is that a logger is already in place.
    let _ = env_logger::Builder::new()
        .parse_filters(filters)
        .format(|out, record| writeln!(out, "ptxkit: {}", record.args()))
        .try_init();
}
