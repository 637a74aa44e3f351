//! Settles the selectors of a `metadirective` on which clang's two passes must agree.
//!
//! Each pass matches `device` and `target_device` against what it is itself compiling for. So the host may launch a
//! kernel that the device's pass has not written, or with the teams and threads of another variant.

use super::directives::{Directive, names_in, split_outermost, words_of};

/// The names that OpenMP gives to what runs some code.
struct Traits {
    kinds: &'static [&'static str],
    is_nvptx: bool,
}

const HOST: Traits = Traits { kinds: &["any", "cpu", "host"], is_nvptx: false };
const DEVICE: Traits = Traits { kinds: &["any", "gpu", "nohost"], is_nvptx: true };

/// The directive's text with constants for those selectors. `variants` are those of one metadirective.
pub(super) fn settled(variants: &[Directive<'_>]) -> Option<String> {
    let text = variants.first()?.metadirective?;
    let here = match variants[0].opens_target_region {
        true => Some(&DEVICE),
        false => variants.iter().any(|variant| variant.name() == "target").then_some(&HOST),
    };
    let mut is_changed = false;
    let mut settled = "#pragma omp metadirective".to_owned();
    for (clause, arguments) in words_of(text).into_iter().skip(1) {
        let end = arguments.rfind('}').filter(|_| clause == "when").map_or(0, |brace| brace + 1);
        let (selector, variant) = arguments.split_at(end);
        let sets = split_outermost(selector, ',');
        let outcomes = Vec::from_iter(sets.iter().map(|set| holds(set, here)));
        let open = Vec::from_iter(sets.iter().zip(&outcomes).filter(|(_, it)| it.is_none()).map(|(&set, _)| set));
        is_changed |= open.len() < sets.len();
        let selector = match open.join(", ") {
            _ if outcomes.contains(&Some(false)) => "user={condition(0)}".to_owned(),
            _ if open.is_empty() => "user={condition(1)}".to_owned(),
            rest => rest,
        };
        settled += &format!(" {clause}({selector}{variant})");
    }
    is_changed.then_some(settled)
}

/// Whether a metadirective has a `target_device` selector that [`settled`] leaves, and clang would get wrong.
pub(super) fn is_unsettled(directive: &Directive<'_>) -> bool {
    directive.metadirective.is_some_and(|text| {
        let clauses = words_of(text).into_iter().filter(|(clause, _)| *clause == "when");
        let mut sets = clauses.flat_map(|(_, arguments)| split_outermost(split_outermost(arguments, ':')[0], ','));
        sets.any(|set| set.starts_with("target_device") && (!directive.is_pragma || holds(set, None).is_none()))
    })
}

/// Whether a set such as `device={kind(gpu)}` matches, if that is known. `here` runs the directive.
fn holds(set: &str, here: Option<&Traits>) -> Option<bool> {
    let (name, selectors) = set.split_once('=')?;
    let selectors = words_of(selectors);
    let traits = match name.trim() {
        "device" => here?,
        "target_device" => &DEVICE,
        _ => return None,
    };
    let outcome = |&(selector, list): &(&str, &str)| match selector {
        "kind" => Some(names_in(list).all(|kind| traits.kinds.contains(&kind))),
        "arch" if traits.is_nvptx => Some(names_in(list).any(|arch| arch.starts_with("nvptx"))),
        "arch" => names_in(list).all(|arch| arch.starts_with("nvptx") || arch == "amdgcn").then_some(false),
        // The number may be the host's, of which the other selectors would say something else.
        "device_num" => (selectors.len() == 1).then_some(true),
        _ => None,
    };
    let outcomes = selectors.iter().map(outcome).collect::<Option<Vec<_>>>()?;
    Some(!outcomes.contains(&false))
}
