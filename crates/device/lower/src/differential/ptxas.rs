//! Asks ptxas about many instructions at once.

use std::process::Command;

use super::{Header, prelude};

/// What ptxas has against each instruction, if anything.
pub fn objections(header: Header, instructions: &[&str]) -> Vec<Option<String>> {
    let mut objections = vec![None; instructions.len()];
    let indices = Vec::from_iter(0..instructions.len());
    // A batch fits in one argument of a command.
    for batch in indices.chunks(300) {
        judge(header, instructions, batch.to_vec(), &mut objections);
    }
    objections
}

/// An instruction counts as taken only once a module that holds it has assembled, since one error may hide another.
fn judge(header: Header, instructions: &[&str], mut batch: Vec<usize>, objections: &mut [Option<String>]) {
    let prelude = prelude(header);
    let first_line = prelude.lines().count() + 1;
    while !batch.is_empty() {
        let body = String::from_iter(batch.iter().map(|&index| format!("{};\n", instructions[index])));
        let arguments = ["-O0", "-w", "-o", "/dev/null", &format!("-arch={}", header.target), "--input-as-string"];
        let output =
            Command::new(ptxkit_cases::ptxas()).args(arguments).arg(format!("{prelude}{body}}}")).output().unwrap();
        if output.status.success() {
            return;
        }
        let (report, length) = (String::from_utf8_lossy(&output.stderr), batch.len());
        for (line, message) in report.lines().filter_map(located_error) {
            if let Some(&index) = line.checked_sub(first_line).and_then(|place| batch.get(place)) {
                objections[index].get_or_insert_with(|| message.to_owned());
            }
        }
        batch.retain(|&index| objections[index].is_none());
        // The later stages of ptxas name no line.
        match batch[..] {
            _ if batch.len() < length => {}
            [index] => return objections[index] = Some(format!("{} ({})", report.replace('\n', " "), output.status)),
            _ => judge(header, instructions, batch.split_off(length / 2), objections),
        }
    }
}

/// Reads the line and the message of an error, unless it is in code of ptxas's own.
fn located_error(report: &str) -> Option<(usize, &str)> {
    let (line, rest) = report.split_once("application ptx input, line ")?.1.split_once("; ")?;
    let (severity, message) = rest.split_once(": ")?;
    matches!(severity.trim(), "error" | "fatal").then_some((line.parse().ok()?, message))
}
