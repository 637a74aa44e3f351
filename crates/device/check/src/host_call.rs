//! Where the host's code called the driver from.

use std::backtrace::Backtrace;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use ptxkit_ptx::quirks::{self, is_library_source};

use crate::place::Place;

/// The host's stack at some moment. Its lines are looked up only for a report.
#[derive(Clone)]
pub struct HostCall(Arc<(Backtrace, OnceLock<Option<Place>>)>);

impl HostCall {
    pub fn here() -> Self {
        Self(Arc::new((Backtrace::force_capture(), OnceLock::new())))
    }

    /// The innermost line that is the user's. `None` if the program has no line tables.
    pub(crate) fn place(&self) -> Option<Place> {
        let (backtrace, place) = &*self.0;
        place.get_or_init(|| users_place(&format!("{backtrace:#}"))).clone()
    }

    /// Whether the loader of whole programs made the call, for its own ends.
    pub fn is_the_loaders(&self) -> bool {
        quirks::passes_through_loader(&self.0.0.to_string())
    }
}

/// The standard library gives a backtrace only as text: a line for each function, and then one that starts with `at`.
fn users_place(backtrace: &str) -> Option<Place> {
    let lines: Vec<_> = backtrace.lines().map(str::trim_start).collect();
    lines.windows(2).find_map(|pair| {
        let is_plumbing = quirks::is_host_plumbing(pair[0]);
        let location = pair[1].strip_prefix("at ").filter(|_| !is_plumbing)?;
        let (rest, last) = number_at_end(location)?;
        let (file, line, column) = number_at_end(rest).map_or((rest, last, 0), |(file, line)| (file, line, last));
        // The C library may have line tables too, for files that are not here.
        let is_users = line != 0 && !is_library_source(file) && !file.contains("/.cargo/") && Path::new(file).exists();
        is_users.then(|| Place::new(file, line, column))
    })
}

fn number_at_end(text: &str) -> Option<(&str, u32)> {
    text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_line_is_the_first_in_a_file_that_is_here_and_is_no_librarys() {
        let own = env!("CARGO_MANIFEST_DIR").to_owned() + "/Cargo.toml";
        let text = format!(
            "0: 0x1 - ptxkit_driver::free\n at {own}:1:1\n1: 0x2 - memcpy\n at ./string/memmove.S:80\n\
             2: 0x3 - fill\n at /usr/include/stdio.h:9:3\n3: 0x4 - other\n4: 0x5 - main\n at {own}:7:12\n"
        );
        assert_eq!(users_place(&text), Some(Place::new(&own, 7, 12)));
    }
}
