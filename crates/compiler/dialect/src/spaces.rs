//! `__host__`, `__device__` and `__global__`. To clang they tell functions apart, while nvcc joins those of all a
//! function's declarations.

use crate::Refusal;
use crate::declaration::{attribute, start_of};
use crate::edits::Edits;

const SPACES: [&str; 3] = ["host", "device", "global"];

/// Gives a declaration and the earlier one that it is meant to match the same spaces.
pub fn unite(&Refusal { tokens, at, other, .. }: &Refusal<'_>, edits: &mut Edits) {
    let Some(other) = other else { return };
    let starts = [other, at].map(|name| start_of(tokens, name));
    let [earlier, later] = [starts[0]..other, starts[1]..at]
        .map(|range| SPACES.map(|space| attribute(tokens, range.clone(), space).map(|it| tokens.joined(it))));
    let mut united: [_; 3] = std::array::from_fn(|space| earlier[space].clone().or(later[space].clone()));
    let [_, is_device, is_global] = united.each_ref().map(Option::is_some);
    if is_device && is_global {
        return;
    }
    // A first declaration without any is the host's. A later one takes what the first has.
    if is_device && earlier.iter().all(Option::is_none) {
        united[0] = Some(b"__attribute__((host))".to_vec());
    }
    for (start, own) in starts.into_iter().zip([earlier, later]) {
        let lacking = united.iter().zip(own).filter(|(_, own)| own.is_none()).flat_map(|(space, _)| space);
        lacking.for_each(|space| edits.insert(tokens.span(start).start, [space, &b" "[..]].concat()));
    }
}
