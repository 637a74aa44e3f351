//! The device refuses the PTX that ptxas refuses, and calls nothing invalid that ptxas takes.
//!
//! `PTXKIT_TEST_SEED` picks other forms, and `--nocapture` shows the counts.

mod generator;
mod ptxas;

use std::collections::{BTreeMap, BTreeSet};

use ptxkit_ir::window;
use ptxkit_target::{Arch, IsaVersion};

use crate::opcodes::OPCODES;
use crate::{Error, RedZones, Symbols, lower_kernel};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Header {
    version: IsaVersion,
    target: Arch,
}

/// The types of the registers that a form may use. Those of `.u32` are `%u32_0` and so on.
const REGISTER_TYPES: &[&str] =
    &["pred", "b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64", "s16", "s32", "s64", "f16", "f16x2", "f32", "f64"];

/// What comes before the instructions of a module, which then needs a `}`.
fn prelude(Header { version, target }: Header) -> String {
    let mut text = format!(
        ".version {version}\n.target {target}\n.address_size 64\n\
         .global .align 32 .b8 in_global[64];\n.const .align 32 .b8 in_const[64];\n.func callee() {{ ret; }}\n\
         .entry kernel(.param .align 32 .b8 in_param[64]) {{\n\
         .shared .align 32 .b8 in_shared[64];\n.local .align 32 .b8 in_local[64];\n.reg .v2 .u32 %pair_<2>;\n"
    );
    let types = REGISTER_TYPES.iter().filter(|&&ty| ty != "f16x2" || target.number() >= 53);
    text.extend(types.map(|ty| format!(".reg .{ty} %{ty}_<8>;\n")));
    if version >= IsaVersion::new(8, 3) && target.number() >= 70 {
        text += ".reg .b128 %b128_<8>;\n";
    }
    if version >= IsaVersion::new(6, 0) {
        text += "targets: .branchtargets start;\n";
    }
    text + "start:\n"
}

fn lower(header: Header, instruction: &str) -> Result<(), Error> {
    let module = ptxkit_ptx::parse(&format!("{}{instruction};\n}}", prelude(header))).map_err(Error::Invalid)?;
    let symbols = Symbols::new(module, window::FUNCTIONS)?;
    lower_kernel(&symbols, symbols.kernel("kernel").unwrap(), RedZones::Off).map(drop)
}

#[test]
fn the_device_and_ptxas_refuse_the_same_forms() {
    let seed = std::env::var("PTXKIT_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut counts = BTreeMap::<&str, usize>::new();
    let (mut disagreements, mut rows_that_ran) = (Vec::new(), BTreeSet::new());
    let batches = generator::forms(seed);
    for (&header, forms) in &batches {
        let instructions = Vec::from_iter(forms.keys().map(String::as_str));
        for ((instruction, &row), objection) in forms.iter().zip(ptxas::objections(header, &instructions)) {
            let mut disagree = |what: String| {
                disagreements.push(format!("{instruction} ({} {}): {what}", header.version, header.target));
                "disagreements"
            };
            let class = match (lower(header, instruction), objection) {
                (Ok(()), None) => {
                    rows_that_ran.extend(row);
                    "taken by both"
                }
                (Err(Error::Invalid(_)), Some(_)) => "invalid to both",
                (Err(Error::Unsupported(_)), Some(_)) => "unsupported, and invalid to ptxas",
                (Err(Error::Unsupported(_)), None) => "unsupported, and taken by ptxas",
                (Ok(()), Some(objection)) => disagree(format!("only ptxas refuses it: {objection}")),
                (Err(Error::Invalid(error)), None) => {
                    disagree(format!("only the device refuses it: {}", error.message))
                }
            };
            *counts.entry(class).or_default() += 1;
        }
    }
    let total: usize = counts.values().sum();
    println!("{total} forms under {} headers: {counts:#?}", batches.len());
    disagreements.sort();
    assert!(disagreements.is_empty(), "\n{}", disagreements.join("\n"));
    assert!(total >= 5000 && counts["taken by both"] > total / 4 && counts["invalid to both"] > total / 4);
    for (index, row) in OPCODES.iter().enumerate().filter(|(_, row)| row.lowering.is_some()) {
        assert!(rows_that_ran.contains(&index), "no form of `{}` with `{}` was taken", row.mnemonics, row.selector);
    }
}
