//! The runs of bytes in an array section of `target update`.
//!
//! clang describes these only in part. It drops the stride of a section's last dimension if that is also its first, unless
//! it is clang 22 and the stride is a constant. It multiplies the other strides into the row sizes, and loses the offset
//! of a member or a leading subscript. Beside members of a structure, it may give a description to the wrong item or to
//! none. The item's text, which comes with debug information, makes up for some of that, and tells which of the rest to
//! refuse.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ptxkit_cuda_abi::Address;

use crate::abi::{Dimension, MapType};
use crate::item::Item;
use crate::table::Table;

/// The most dimensions that a section has beyond those in its text. Without a text, a count above this is taken for the
/// size in bytes that clang sometimes passes instead.
const MOST_UNNAMED_DIMENSIONS: i64 = 7;

/// `count` places, `stride` bytes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub count: u64,
    pub stride: u64,
}

/// The offset of each place in a box, in the order of memory.
pub fn offsets(axes: Vec<Axis>) -> impl Iterator<Item = u64> {
    let places = axes.iter().map(|axis| axis.count).fold(1, u64::saturating_mul);
    (0..places).map(move |mut place| {
        axes.iter().rev().fold(0u64, |offset, axis| {
            let index = place % axis.count;
            place /= axis.count;
            offset.wrapping_add(index.wrapping_mul(axis.stride))
        })
    })
}

/// `item` is one of `items`.
pub fn runs(item: &Item, items: &[Item], table: &mut Table) -> Result<impl Iterator<Item = Range<Address>> + use<>> {
    let source = item.label.item();
    let brackets = brackets(&source.name);
    let layout = match item.kind.parent().and_then(|parent| items.get(parent)) {
        _ if !item.is(MapType::NON_CONTIGUOUS) => undescribed(item, &brackets),
        // Before clang 22, any item of such a construct may be given a description in place of its start.
        _ if items.iter().any(|it| it.is(MapType::MEMBER_OF) && !it.is(MapType::NON_CONTIGUOUS)) => {
            Err(anyhow!(MISPLACED))
        }
        Some(parent) => described_member(item, parent, &brackets, table),
        None => described(item, &brackets, table),
    };
    let (start, mut axes, mut width) = layout.with_context(|| format!("cannot update {source}"))?;
    while let Some(adjacent) = axes.pop_if(|axis| axis.stride == width || axis.count == 1) {
        width = width.wrapping_mul(adjacent.count);
    }
    Ok(offsets(axes).map(move |offset| start.wrapping_add(offset)).map(move |start| start..start.wrapping_add(width)))
}

/// The first element's address, the axes, and an element's size.
type Layout = (Address, Vec<Axis>, u64);

fn undescribed(item: &Item, brackets: &[Bracket]) -> Result<Layout> {
    let size = item.host()?.end - item.start;
    let Some([_, count, step]) = brackets.last().map(Vec::as_slice).filter(|parts| parts.last() != Some(&"1")) else {
        return Ok((item.start, Vec::new(), size));
    };
    let (Ok(count), Ok(step)) = (count.parse::<u64>(), step.parse::<u64>()) else {
        bail!(
            "clang drops the stride of a section of one dimension; write the stride as a plain number, and before \
             clang 22 the length too"
        );
    };
    let width = size.checked_div(count).unwrap_or(0);
    Ok((item.start, vec![Axis { count, stride: width.wrapping_mul(step) }], width))
}

const LOST_PLACE: &str = "clang loses the place of a non-contiguous section in a member or after a subscript; \
                          take it from a pointer of its own";
const MISPLACED: &str = "clang loses a non-contiguous section that stands beside a member of a structure; \
                         give it a directive of its own";

/// The dimensions of a non-contiguous item, of which the last stands for an element.
fn dimensions<'a>(item: &Item<'a>, brackets: &[Bracket], table: &mut Table) -> Result<&'a [Dimension]> {
    // An item that has lost its description starts at its data.
    ensure!(
        table.find_byte(item.start).is_none() && item.start.is_multiple_of(align_of::<Dimension>() as u64),
        MISPLACED
    );
    let first = std::ptr::with_exposed_provenance::<Dimension>(item.start as usize);
    // SAFETY: clang describes each bracket from the first section on, then any that cover whole dimensions, and last a
    // single element. Without brackets to go by, the size is their count.
    unsafe {
        let is_element = |index: &usize| matches!(*first.add(*index), Dimension { lower_bound: 0, count: 1, .. });
        let last = match brackets.iter().skip_while(|parts| parts.len() == 1).count() {
            0 => {
                let is_count = (1..=MOST_UNNAMED_DIMENSIONS).contains(&item.size);
                ensure!(is_count, "a section of this kind needs -g or -gline-tables-only");
                Some(item.size as usize - 1).filter(|last| *last > 0 && is_element(last))
            }
            known => (known..known + MOST_UNNAMED_DIMENSIONS as usize).find(is_element),
        };
        Ok(std::slice::from_raw_parts(first, last.context(MISPLACED)? + 1))
    }
}

/// The item of the structure spans the first elements of the members. So if it spans one element, that is this one's.
fn described_member(item: &Item, parent: &Item, brackets: &[Bracket], table: &mut Table) -> Result<Layout> {
    // Before clang 22 it starts at a description instead, which is never mapped.
    ensure!(!item.is(MapType::POINTEE) && table.find_byte(parent.start).is_some(), LOST_PLACE);
    let (element, outer) = dimensions(item, brackets, table)?.split_last().context(LOST_PLACE)?;
    ensure!(parent.size as u64 == element.stride, LOST_PLACE);
    let axes = outer.iter().map(|&Dimension { count, stride, .. }| Axis { count, stride });
    Ok((parent.start, axes.collect(), element.stride))
}

fn described(item: &Item, brackets: &[Bracket], table: &mut Table) -> Result<Layout> {
    ensure!(brackets.first().is_none_or(|parts| parts.len() > 1), LOST_PLACE);
    let dimensions = dimensions(item, brackets, table)?;
    let mut start = item.origin();
    let mut axes = Vec::new();
    for (index, pair) in dimensions.windows(2).enumerate() {
        let Dimension { lower_bound, count, stride } = pair[0];
        let row_size = match brackets.get(index).and_then(|parts| parts.get(2)) {
            _ if index + 2 == dimensions.len() => pair[1].stride,
            Some(step) if lower_bound != 0 => step.parse().ok().and_then(|step| stride.checked_div(step)).context(
                "clang loses the start of an outer dimension whose stride is not a plain number; start it at 0",
            )?,
            _ => stride,
        };
        start = start.wrapping_add(lower_bound.wrapping_mul(row_size));
        axes.push(Axis { count, stride });
    }
    Ok((start, axes, dimensions[dimensions.len() - 1].stride))
}

/// What stands between the colons: one part for a subscript, and two or three for a section.
type Bracket<'a> = Vec<&'a str>;

/// The brackets at the end of an expression.
fn brackets(text: &str) -> Vec<Bracket<'_>> {
    let (mut brackets, mut parts) = (Vec::new(), Vec::new());
    let (mut depth, mut open_conditionals, mut part_start) = (0, 0, 0);
    let bytes = text.as_bytes();
    let is_scope =
        |at: usize| text[at..].starts_with("::") && bytes.get(at + 2).is_some_and(|next| !next.is_ascii_digit());
    for (at, &byte) in bytes.iter().enumerate() {
        match (byte, depth) {
            (b'[', 0) => (depth, part_start) = (1, at + 1),
            (b']', 1) => {
                parts.push(text[part_start..at].trim());
                brackets.push(std::mem::take(&mut parts));
                depth = 0;
            }
            (_, 0) => brackets.clear(),
            (b'[' | b'(', _) => depth += 1,
            (b']' | b')', _) => depth -= 1,
            (b'?', 1) => open_conditionals += 1,
            (b':', 1) if is_scope(at) || (bytes[at - 1] == b':' && is_scope(at - 1)) => {}
            (b':', 1) if open_conditionals > 0 => open_conditionals -= 1,
            (b':', 1) => parts.push(text[std::mem::replace(&mut part_start, at + 1)..at].trim()),
            _ => {}
        }
    }
    brackets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_are_split_only_at_the_colons_of_a_section() {
        assert_eq!(brackets("s[i].a[1:n / 2:2][3]"), [vec!["1", "n / 2", "2"], vec!["3"]]);
        assert_eq!(brackets("a[x ? 1 : 2:ns::n][b[0]:(y ? 3 : 4)]"), [["x ? 1 : 2", "ns::n"], ["b[0]", "(y ? 3 : 4)"]]);
        assert_eq!(brackets("a[0::2]"), [["0", "", "2"]]);
        assert!(brackets("a[0:2].x").is_empty());
    }

    #[test]
    fn a_box_is_walked_in_the_order_of_memory() {
        let axes = |inner| vec![Axis { count: 2, stride: 100 }, Axis { count: inner, stride: 8 }];
        assert!(offsets(axes(3)).eq([0, 8, 16, 100, 108, 116]));
        assert_eq!(offsets(axes(0)).count(), 0);
        assert!(offsets(Vec::new()).eq([0]));
    }
}
