//! Writes the tables of `docs/instructions.md`, from what the lowering and the JIT make of a sample of each instruction.

use std::fmt::Write;

use ptxkit_ir::window;
use ptxkit_jit::{Compiler, Coverage, Request};
use ptxkit_lower::{Error, RedZones, Symbols, lower_kernel};

const MARK: &str = "<!-- A test writes the rest: UPDATE_EXPECT=1 cargo test -p ptxkit-jit -->\n";
const ONE_WARP: Request = Request { block_size: [32, 1, 1], ..crate::GRID };
const INVALID: &str = "invalid";

#[test]
fn the_manual_says_what_each_engine_runs() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/instructions.md");
    let old = std::fs::read_to_string(path).unwrap();
    let mut page = format!("{}{MARK}", old.split_once(MARK).unwrap().0);
    let mut mixed_rows = Vec::new();
    let mut lines =
        include_str!("instructions.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    while let Some(line) = lines.next() {
        let Some(row) = line.strip_prefix("  ") else {
            write!(page, "\n## {line}\n\n| Kind | Instructions | Interpreter | JIT |\n|---|---|---|---|\n").unwrap();
            continue;
        };
        let samples: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|line| line.starts_with("    "))).map(str::trim).collect();
        let mut names: Vec<_> = samples.iter().map(|sample| sample.split(['.', ' ']).next().unwrap()).collect();
        names.dedup();
        let verdicts: Vec<_> = samples.iter().map(|sample| verdict(sample)).collect();
        if verdicts.iter().any(|verdict| *verdict != verdicts[0] || *verdict == INVALID) {
            mixed_rows.push(format!("{row}: {verdicts:?}"));
        }
        writeln!(page, "| {row} | `{}` | {} |", names.join("`, `"), verdicts[0]).unwrap();
    }
    assert!(mixed_rows.is_empty(), "{mixed_rows:#?}");
    expect_test::expect_file![path].assert_eq(&page);
}

fn verdict(sample: &str) -> &'static str {
    // Every register comes from memory and goes back there, so that nothing is folded or dropped.
    let text = format!(
        ".version 8.7 .target sm_90 .address_size 64
        .func leaf() {{ ret; }}
        .entry kernel(.param .u64 cell) {{
            .reg .pred %r1; .reg .b16 %r16; .reg .b32 %r32; .reg .b64 %r64, %cell;
            TARGETS: .branchtargets END;
            PROTOTYPE: .callprototype _ ();
            ld.param.u64 %cell, [cell];
            ld.u16 %r16, [%cell]; ld.u32 %r32, [%cell]; ld.u64 %r64, [%cell]; setp.eq.u32 %r1, %r32, 0;
            {sample};
        END:
            st.u16 [%cell], %r16; st.u32 [%cell], %r32; @%r1 st.u64 [%cell], %r64;
        }}"
    );
    let module = ptxkit_ptx::parse(&text).unwrap_or_else(|error| panic!("{sample}: {error:?}"));
    let symbols = Symbols::new(module, window::FUNCTIONS).unwrap();
    match lower_kernel(&symbols, symbols.kernel("kernel").unwrap(), RedZones::Off) {
        Err(Error::Unsupported(_)) => "refused | refused",
        Err(invalid) => {
            println!("{sample}: {invalid:?}");
            INVALID
        }
        Ok(program) => match Compiler::new(program.into()).generate(ONE_WARP).unwrap().coverage() {
            Coverage::Inline => "runs | inline",
            Coverage::CallsBack => "runs | by a call",
            Coverage::Deoptimises => "runs | deoptimises",
        },
    }
}
