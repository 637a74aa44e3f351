//! What to say when the back end fails on something that no pass foresaw.

use ptxkit_ptx::demangle;

/// The cause and the function, without the stack dump and the plea for a bug report.
pub fn explain_back_end_failure(stderr: &str) -> String {
    let cause = stderr.lines().find_map(|line| line.split_once("error: ")).map(|(_, cause)| cause);
    if let Some(reason) = cause.and_then(|cause| Some(cause.split_once("IO failure on output stream: ")?.1)) {
        return format!("clang cannot write its output: {reason}");
    }
    let cause = cause.filter(|cause| !cause.contains("frontend command failed")).unwrap_or("it crashed");
    // The rest of such a line is a dump of the instruction selector's graph.
    let cause = match cause.trim_start_matches("error in backend: ") {
        cause if cause.starts_with("Cannot select") => {
            let operation = cause.split_once(" = ").and_then(|(_, node)| node.split([' ', '<']).next());
            format!("it has no instruction for `{}`", operation.or(cause.rsplit([' ', '%']).next()).unwrap_or(cause))
        }
        cause => cause.to_owned(),
    };
    let function = stderr.lines().rev().find_map(|line| {
        let name = line.split_once("on function '@").or(line.split_once("In function: "))?.1;
        Some(format!("`{}`", demangle(name.trim_end_matches('\''))))
    });
    format!("clang cannot turn {} into PTX: {cause}", function.as_deref().unwrap_or("this code"))
}
