//! What single instructions compute. The expected values in `tables/` are worked out from the PTX ISA manual,
//! or are an H100's where that leaves them open.
//!
//! A line that is not indented has instructions. Their inputs are named as in `%a32` and their results as in `%D64`,
//! where 1 is the width of a predicate. The indented lines below it have rows, with `;` between them. A row has the
//! inputs, `=>` and the results, each in alphabetical order.
//!
//! - `<x/y>` tests both spellings. A row gives the same results for all of them, or those of each with `/` between.
//! - A value is an integer, `0x` and bits, a number with a point, `inf`, or `nan` for the canonical NaN. `~` before
//!   a result allows a relative error of 2^-20.
//! - `[%cell32]` is memory that starts as `%a32` and ends as `%Z32`. The instruction is tried in global and shared
//!   memory and by generic addresses, unless it names a state space.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::device::{HEADER, Shape};
use crate::portable;

#[test]
fn integer_arithmetic() {
    check_table("sm_80", include_str!("tables/integer.txt"));
}

#[test]
fn bits_and_packing() {
    check_table("sm_80", include_str!("tables/bits.txt"));
}

#[test]
fn video_instructions() {
    check_table("sm_80", include_str!("tables/video.txt"));
}

#[test]
fn float_arithmetic() {
    check_table("sm_80", include_str!("tables/float.txt"));
}

#[test]
fn conversions() {
    check_table("sm_80", include_str!("tables/convert.txt"));
}

#[test]
fn comparisons_and_selections() {
    check_table("sm_80", include_str!("tables/compare.txt"));
}

#[test]
fn loads_stores_and_atomics() {
    check_table("sm_80", include_str!("tables/memory.txt"));
}

#[test]
fn half_precision() {
    check_table("sm_80", include_str!("tables/half.txt"));
}

#[test]
fn what_later_boards_add() {
    check_table("sm_89", include_str!("tables/sm_89.txt"));
    check_table("sm_90", include_str!("tables/sm_90.txt"));
}

#[test]
fn what_a_gpu_does_otherwise() {
    if portable::is_on_the_engines() {
        check_table("sm_80", include_str!("tables/manual_only.txt"));
    }
}

/// Where inputs come from. Each takes a different path through a vectorising compiler.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Inputs {
    RowPerLane,
    RowPerBlock,
    Constants,
}

/// Rows in an entry. The slots for one register are an array of this many 64-bit words.
const MAX_ROWS: usize = 32;

fn check_table(arch: &str, text: &str) {
    let entries = parse_table(text);
    let mut failures = Vec::new();
    for inputs in [Inputs::RowPerLane, Inputs::RowPerBlock, Inputs::Constants] {
        let shape = match inputs {
            Inputs::RowPerLane => Shape::linear(1, MAX_ROWS as u32),
            Inputs::RowPerBlock => Shape::linear(MAX_ROWS as u32, 1),
            Inputs::Constants => Shape::linear(1, 1),
        };
        for outcome in portable::run(arch, &kernel(&entries, inputs), shape, &initial_slots(&entries)) {
            assert!(!outcome.was_deoptimised, "the interpreter ran part of the JIT's test");
            let wrong = wrong_results(&entries, &outcome.bytes);
            failures.extend(wrong.iter().map(|failure| format!("{failure} ({}, {inputs:?})", outcome.device)));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn columns(entries: &[Entry]) -> impl Iterator<Item = (&Entry, usize)> {
    entries.iter().flat_map(|entry| (0..entry.registers.len()).map(move |column| (entry, column)))
}

fn initial_slots(entries: &[Entry]) -> Vec<u8> {
    // Results start out wrong, so that one which is never stored cannot pass.
    let slots = columns(entries).flat_map(|(entry, column)| {
        let flip = if entry.registers[column].is_input() { 0 } else { u64::MAX };
        entry.rows.iter().cycle().take(MAX_ROWS).map(move |row| row[column].bits ^ flip)
    });
    slots.flat_map(u64::to_le_bytes).collect()
}

fn wrong_results(entries: &[Entry], slots: &[u8]) -> Vec<String> {
    let mut failures = Vec::new();
    for ((entry, column), slots) in columns(entries).zip(slots.as_chunks::<8>().0.chunks(MAX_ROWS)) {
        let register = &entry.registers[column];
        for (row, &slot) in entry.rows.iter().zip(slots) {
            let actual = truncate(u64::from_le_bytes(slot), register.width);
            if !row[column].accepts(actual, register.width) {
                let row: Vec<_> = row.iter().map(|value| value.text.as_str()).collect();
                failures.push(format!("{}: {} is {actual:#x} in the row {}", entry.code, register.name, row.join(" ")));
            }
        }
    }
    failures
}

fn kernel(entries: &[Entry], inputs: Inputs) -> String {
    let mut body = String::new();
    let mut first_column = 0;
    for entry in entries {
        for (index, row) in entry.rows.iter().enumerate().take(if inputs == Inputs::Constants { MAX_ROWS } else { 1 }) {
            let (mut before, mut after) = (String::new(), String::new());
            for (column, Register { name, width }) in entry.registers.iter().enumerate() {
                let slot = format!("[%slots+{}]", ((first_column + column) * MAX_ROWS + index) * 8);
                // A predicate travels through memory as a word.
                let (carrier, bits) = if *width == 1 { ("%word", 32) } else { (name.as_str(), *width) };
                if *width == 1 {
                    write!(before, ".reg .pred {name}; ").unwrap();
                } else {
                    write!(before, ".reg .b{width} {name}; ").unwrap();
                }
                if entry.registers[column].is_input() {
                    before += &match inputs {
                        Inputs::Constants => format!("mov.b{bits} {carrier}, {:#x}; ", row[column].bits),
                        _ => format!("ld.global.b{bits} {carrier}, {slot}; "),
                    };
                    if *width == 1 {
                        write!(before, "setp.ne.b32 {name}, %word, 0; ").unwrap();
                    }
                } else {
                    if *width == 1 {
                        write!(after, "selp.b32 %word, 1, 0, {name}; ").unwrap();
                    }
                    write!(after, "st.global.b{bits} {slot}, {carrier}; ").unwrap();
                }
            }
            writeln!(body, "{{ {before}\n{};\n{after}}}", entry.code).unwrap();
        }
        first_column += entry.registers.len();
    }
    let row = if inputs == Inputs::RowPerLane { "%tid.x" } else { "%ctaid.x" };
    format!(
        "{HEADER}
.global .align 8 .b64 global_cells[{MAX_ROWS}];
.shared .align 8 .b64 shared_cells[{MAX_ROWS}];
.visible .entry test(.param .u64 slots)
{{
.reg .b32 %word;
.reg .b64 %slots, %offset, %global, %shared, %generic_global, %generic_shared;
mov.u32 %word, {row};
mul.wide.u32 %offset, %word, 8;
ld.param.u64 %slots, [slots]; cvta.to.global.u64 %slots, %slots; add.u64 %slots, %slots, %offset;
mov.u64 %global, global_cells; add.u64 %global, %global, %offset; cvta.global.u64 %generic_global, %global;
mov.u64 %shared, shared_cells; add.u64 %shared, %shared, %offset; cvta.shared.u64 %generic_shared, %shared;
{body}ret;
}}
"
    )
}

struct Entry {
    code: String,
    /// The inputs and then the results.
    registers: Vec<Register>,
    /// A value for each register.
    rows: Vec<Vec<Value>>,
}

struct Register {
    name: String,
    width: u32,
}

impl Register {
    fn is_input(&self) -> bool {
        self.name.as_bytes()[1].is_ascii_lowercase()
    }
}

struct Value {
    text: String,
    bits: u64,
}

impl Value {
    fn parse(text: &str, width: u32) -> Self {
        let number = text.trim_start_matches('~');
        let bits = match (number.strip_prefix("0x"), number.parse::<i128>(), width) {
            (Some(digits), ..) => u64::from_str_radix(digits, 16).ok().filter(|&bits| bits == truncate(bits, width)),
            (_, Ok(integer), _) => Some(integer as u64),
            (.., 32) if number == "nan" => Some(0x7fff_ffff),
            (.., 64) if number == "nan" => Some(0xfff8_0000_0000_0000),
            (.., 32) => number.parse().ok().map(|float: f32| float.to_bits().into()),
            _ => number.parse().ok().map(f64::to_bits),
        };
        Self { text: text.into(), bits: truncate(bits.unwrap_or_else(|| panic!("bad value {text}")), width) }
    }

    fn accepts(&self, actual: u64, width: u32) -> bool {
        let float = |bits| if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
        actual == self.bits
            || self.text.starts_with('~') && (float(actual) / float(self.bits) - 1.0).abs() < 0.5f64.powi(20)
    }
}

fn truncate(bits: u64, width: u32) -> u64 {
    bits & (u64::MAX >> (64 - width))
}

fn parse_table(text: &str) -> Vec<Entry> {
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with("//")).peekable();
    let mut entries = Vec::new();
    while let Some(heading) = lines.next() {
        let indented = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')));
        let rows: Vec<_> = indented.flat_map(|line| line.split(';')).collect();
        assert!((1..=MAX_ROWS).contains(&rows.len()), "{heading}");
        let spellings = match heading.split(['<', '>']).collect::<Vec<_>>()[..] {
            [before, choices, after] => choices.split('/').map(|choice| [before, choice, after].concat()).collect(),
            _ => vec![heading.to_owned()],
        };
        for (index, spelling) in spellings.iter().enumerate() {
            for code in in_each_space(spelling) {
                let registers = registers_of(&code);
                let rows = rows.iter().map(|row| parse_row(row, index, spellings.len(), &registers)).collect();
                entries.push(Entry { code, registers, rows });
            }
        }
    }
    entries
}

fn parse_row(row: &str, spelling: usize, spellings: usize, registers: &[Register]) -> Vec<Value> {
    let (inputs, results) = row.split_once("=>").unwrap_or_else(|| panic!("no `=>` in {row}"));
    let results: Vec<_> = results.split('/').collect();
    let values: Vec<_> =
        inputs.split_whitespace().chain(results[spelling % results.len()].split_whitespace()).collect();
    assert!([1, spellings].contains(&results.len()) && values.len() == registers.len(), "wrong count in {row}");
    values.iter().zip(registers).map(|(text, register)| Value::parse(text, register.width)).collect()
}

fn registers_of(code: &str) -> Vec<Register> {
    let names = code.split('%').skip(1).filter_map(|rest| {
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        Some((word.starts_with(char::is_uppercase), word, word[1..].parse().ok()?))
    });
    let sorted: BTreeSet<_> = names.collect();
    sorted.into_iter().map(|(_, word, width)| Register { name: format!("%{word}"), width }).collect()
}

/// Spells out an instruction that has a `[%cell32]` operand.
fn in_each_space(code: &str) -> Vec<String> {
    let Some(width) = ["16", "32", "64"].into_iter().find(|width| code.contains(&format!("[%cell{width}"))) else {
        return vec![code.to_owned()];
    };
    let spaces = [(".global", "%global"), (".shared", "%shared"), ("", "%generic_global"), ("", "%generic_shared")];
    let named = spaces[..2].iter().find(|(space, _)| code.contains(space));
    let spell = |(space, address): &(&str, &str)| {
        let code = if named.is_some() { code.to_owned() } else { code.replacen('.', &format!("{space}."), 1) };
        let code = code.replace(&format!("%cell{width}"), address);
        format!("st{space}.b{width} [{address}], %a{width}; {code}; ld{space}.b{width} %Z{width}, [{address}]")
    };
    named.map_or(&spaces[..], std::slice::from_ref).iter().map(spell).collect()
}
