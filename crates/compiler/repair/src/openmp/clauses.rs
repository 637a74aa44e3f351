//! Rewrites the directives that clang gets wrong or refuses for the device. Host and device are both compiled with the
//! new text, so that they agree on a kernel's parameters.

use rustc_hash::FxHashMap;

use super::directives::{self, Directive, items_after_modifier, names_in};
use super::{SCAN_LABEL, selectors};

/// What clang says of a reduction over an array whose length is not constant.
const VARIABLE_LENGTH: &str = ": error: cannot generate code for reduction on ";

const SERIAL_WARNING: &str = "this construct runs on one thread, since it reduces an array whose length is not constant; \
                              for speed, give a constant length or use `atomic`";

/// A chunk that holds a whole loop, also when clang cuts it to the 32 bits of the loop's variable.
const WHOLE_LOOP: &str = "static, 0x7FFFFFFF7FFFFFFF";

/// A new text for the `#pragma omp` that starts at a line.
#[derive(Debug, PartialEq, Eq)]
pub struct Amendment {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub warning: Option<&'static str>,
}

/// What the device's front end made of a source. Both are empty before it has been tried.
#[derive(Default)]
pub struct Trial<'a> {
    pub errors: &'a str,
    pub ir: &'a str,
}

/// Each a name, and what is in its parentheses.
type Words<'a> = Vec<(&'a str, String)>;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// A thread cannot have a private array of a length that is not constant.
    VariableLength,
    /// clang's scan leaves out the variable's first value, and gives each thread a buffer of its own.
    ScanLoop,
    /// The `scan` directive of such a loop.
    ScanPoint,
}

pub fn amendments(preprocessed: &str, trial: &Trial<'_>) -> Vec<Amendment> {
    let mut all = directives::of(preprocessed);
    let mut faults = if trial.ir.contains(SCAN_LABEL) { scans(&all) } else { FxHashMap::default() };
    all.sort_by_key(Directive::place);
    for (file, line) in trial.errors.lines().filter_map(place_of_variable_length) {
        // The error is at the clause, which may be in a later line than the directive's first.
        let directive = all.iter().rfind(|it| it.file == file && it.line <= line);
        faults.extend(directive.map(|it| (it.place(), Fault::VariableLength)));
    }
    let amend = |same_place: &[Directive<'_>]| {
        let first = &same_place[0];
        // A header that is included twice may give two directives in one place.
        let is_same = |it: &Directive<'_>| {
            it.metadirective == first.metadirective && (it.metadirective.is_some() || it.words == first.words)
        };
        same_place.iter().all(is_same).then_some(())?;
        let fault = faults.get(&first.place()).copied();
        let text = if first.metadirective.is_some() { selectors::settled(same_place) } else { amended(first, fault) }?;
        let warning = (fault == Some(Fault::VariableLength)).then_some(SERIAL_WARNING);
        Some(Amendment { file: first.file.into(), line: first.line, text, warning })
    };
    all.chunk_by(|one, other| one.place() == other.place()).filter_map(amend).collect()
}

fn place_of_variable_length(error: &str) -> Option<(&str, u32)> {
    let mut parts = error.split_once(VARIABLE_LENGTH)?.0.rsplitn(3, ':').skip(1);
    let line = parts.next()?.parse().ok()?;
    Some((parts.next()?, line))
}

/// clang's scan in a plain `simd` loop is right.
fn scans<'a>(directives: &[Directive<'a>]) -> FxHashMap<(&'a str, u32), Fault> {
    let (mut faults, mut open) = (FxHashMap::default(), Vec::new());
    for directive in directives {
        if directive.arguments("reduction").any(|clause| names_in(clause).next() == Some("inscan")) {
            open.push(directive);
        } else if let Some(start) = open.pop_if(|_| directive.name() == "scan").filter(|start| start.has("for")) {
            faults.extend([(start.place(), Fault::ScanLoop), (directive.place(), Fault::ScanPoint)]);
        }
    }
    faults
}

fn amended(directive: &Directive<'_>, fault: Option<Fault>) -> Option<String> {
    let mut words = Words::from_iter(directive.words.iter().map(|&(word, list)| (word, list.to_owned())));
    let maps = maps_for(directive, directive.results());
    match fault {
        Some(Fault::ScanPoint) => words.clear(),
        Some(_) => run_on_one_thread(directive, &mut words)?,
        None if maps.is_empty() => return None,
        None => {}
    }
    let spell =
        |(word, list): (&str, String)| if list.is_empty() { format!(" {word}") } else { format!(" {word}({list})") };
    let start = if words.is_empty() { "" } else { "#pragma omp" };
    Some(start.to_owned() + &String::from_iter(words.into_iter().chain(maps).map(spell)))
}

/// The `map` clauses that OpenMP implies for the results of a combined `target` construct. clang passes a `lastprivate`
/// or `linear` scalar by value.
fn maps_for<'a>(directive: &Directive<'_>, results: impl Iterator<Item = &'a str>) -> Words<'static> {
    let has_own_clause = |item: &&str| names_in(item).next().is_none_or(|name| directive.has_data_clause_for(name));
    let wanted = results.filter(|item| directive.name() == "target" && !has_own_clause(item));
    wanted.map(|item| ("map", format!("tofrom: {item}"))).collect()
}

/// Has one thread run the construct in order, on the original variables of its reductions, if a clause can ask for that.
fn run_on_one_thread<'a>(directive: &Directive<'a>, words: &mut Words<'a>) -> Option<()> {
    ["teams", "parallel", "for", "simd", "taskloop"].iter().find(|construct| directive.has(construct))?;
    let items = Vec::from_iter(directive.arguments("reduction").flat_map(items_after_modifier));
    let limits = [
        (directive.has("teams"), "num_teams", "1"),
        (directive.has("teams") && directive.has("loop"), "thread_limit", "1"),
        (directive.has("parallel"), "num_threads", "1"),
        (directive.has("for") && !directive.has("parallel"), "schedule", WHOLE_LOOP),
        (directive.has("simd"), "safelen", "1"),
    ];
    let limits =
        Words::from_iter(limits.into_iter().filter(|it| it.0).map(|(_, clause, value)| (clause, value.into())));
    words.retain(|(word, _)| {
        !["reduction", "simdlen"].contains(word) && limits.iter().all(|(clause, _)| clause != word)
    });
    words.extend(limits.into_iter().chain(maps_for(directive, items.iter().copied())));
    if directive.has("default") {
        words.extend(items.iter().filter_map(|item| names_in(item).next()).map(|name| ("shared", name.to_owned())));
    }
    Some(())
}
