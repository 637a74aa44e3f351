//! `<<<...>>>`: with spaces in it, and in device code.

use crate::Refusal;
use crate::edits::Edits;
use crate::lexer::{Kind, Tokens};

const WRAPPER: &str = "::__ptxkit_launch_from_device([&] { ";

/// Formatters that know no CUDA write `<< <` and `>> >`.
pub fn join_brackets(tokens: &Tokens<'_>, edits: &mut Edits) {
    for open in tokens.all().filter(|&at| opens(tokens, at)) {
        let Some(close) = closing(tokens, open) else { continue };
        for (first, joined) in [(open, "<<<"), (close, ">>>")] {
            if !(tokens.touches_next(first) && tokens.touches_next(first + 1)) {
                edits.replace(tokens.span_of(first..first + 3), joined);
            }
        }
    }
}

/// Hides a launch from clang's check of what the device calls. The IR then has the host's form of a launch, which
/// `ptxkit-repair` turns into the device's.
pub fn from_device(&Refusal { tokens, at, is_relocatable, .. }: &Refusal<'_>, edits: &mut Edits) {
    let mut statement = (at..tokens.all().end).take_while(|&index| !tokens.is(index, ";"));
    let Some(open) = statement.find(|&index| opens(tokens, index)).filter(|_| is_relocatable) else { return };
    let (Some(start), Some(close)) = (start_of_kernel(tokens, open), closing(tokens, open)) else { return };
    let is_wrapped = tokens.are(start.wrapping_sub(4), &["[", "&", "]", "{"]);
    if start <= at && !is_wrapped {
        edits.insert(tokens.span(start).start, WRAPPER);
        edits.insert(tokens.span(tokens.after(close + 3) - 1).end, "; })");
    }
}

fn opens(tokens: &Tokens<'_>, at: usize) -> bool {
    tokens.are(at, &["<", "<", "<"]) && !tokens.is(at.wrapping_sub(1), "operator")
}

/// The first of the three `>` before the arguments.
fn closing(tokens: &Tokens<'_>, open: usize) -> Option<usize> {
    tokens.forwards(open).take_while(|&at| !tokens.is(at, ";")).find(|&at| tokens.are(at, &[">", ">", ">", "("]))
}

/// The first token of the kernel's name, with its scopes and template arguments, or of parentheses around it.
fn start_of_kernel(tokens: &Tokens<'_>, mut end: usize) -> Option<usize> {
    loop {
        let mut start = tokens.before(end)?;
        if tokens.is(start, ">") {
            start = tokens.start_of_angles(start)?.checked_sub(1)?;
        }
        start -= usize::from(tokens.is(start.wrapping_sub(1), "template"));
        let Some(separator) = start.checked_sub(1).filter(|&at| tokens.is(at, "::")) else { return Some(start) };
        let scope = separator.wrapping_sub(1);
        let is_name = tokens.is_a(scope, Kind::Word) && !tokens.is_any(scope, &["else", "do", "return"]);
        if !is_name && !tokens.is(scope, ">") {
            return Some(separator);
        }
        end = separator;
    }
}
