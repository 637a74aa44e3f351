//! The JIT gives the interpreter's bits on generated kernels. `docs/testing.md` explains the variables.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, fs, thread};

use ptxkit_schedule::{Report, Vectors};

use crate::device::{ENGINES, Program, download};
use crate::generator::{Kernel, generate};

#[test]
fn the_jit_gives_the_interpreters_bits() {
    let (first, count) = (setting("PTXKIT_TEST_SEED", 0), setting("PTXKIT_TEST_KERNELS", 64));
    let next = AtomicU64::new(first);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        seeds.take_while(|&seed| seed < first + count).map(try_seed).collect::<Vec<_>>()
    };
    let outcomes: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });

    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{} of {count} kernels failed:\n{}", failures.len(), failures.join("\n"));
    // A block that is deoptimised ends on the interpreter, and comparing that with itself proves little.
    let compiled = outcomes.iter().flatten().filter(|report| report.deoptimised == 0).count() as u64;
    println!("{compiled} of {count} kernels ran wholly in compiled code");
    assert!(count < 20 || compiled * 3 >= count * 2, "only {compiled} of {count} kernels ran wholly in compiled code");
}

/// With AVX2 or AVX-512, LLVM 19 never finishes this kernel if its shuffles mask their values before permuting them.
#[test]
fn a_shuffle_of_constants_in_a_partial_warp_compiles() {
    for vectors in Vectors::ALL {
        compare(&generate(1142, &BTreeSet::new()), vectors).unwrap();
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}

fn vectors_for(seed: u64) -> Vectors {
    Vectors::ALL[seed as usize % Vectors::ALL.len()]
}

fn try_seed(seed: u64) -> Result<Report, String> {
    let kernel = generate(seed, &BTreeSet::new());
    compare(&kernel, vectors_for(seed)).map_err(|problem| {
        let kernel = if setting("PTXKIT_TEST_SHRINK", 0) == 0 { kernel } else { shrink(seed, kernel) };
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.ptx"));
        fs::write(&path, kernel.ptx).unwrap();
        format!("seed {seed}, saved as {}: {problem}", path.display())
    })
}

/// Leaves out every statement that the failure does not need, trying long runs of them first.
fn shrink(seed: u64, mut smallest: Kernel) -> Kernel {
    let mut omitted = BTreeSet::new();
    for run in [32, 8, 1] {
        for start in (0..smallest.statements).step_by(run) {
            let fewer = omitted.iter().copied().chain(start..start + run).collect();
            let candidate = generate(seed, &fewer);
            if candidate.ptx != smallest.ptx && compare(&candidate, vectors_for(seed)).is_err() {
                (omitted, smallest) = (fewer, candidate);
            }
        }
    }
    smallest
}

/// Returns the JIT's report.
fn compare(kernel: &Kernel, vectors: Vectors) -> Result<Report, String> {
    let mut program = Program::try_load(&kernel.ptx).map_err(|error| error.to_string())?;
    program.vectors = vectors;
    let input = program.upload(&kernel.input);
    let initial: Vec<u8> = kernel.input.iter().rev().copied().cycle().take(kernel.output_size).collect();
    let [interpreted, compiled] = ENGINES.map(|engine| {
        let output = program.upload(&initial);
        let report = program.launch(engine, kernel.shape, &[&output, &input], &kernel.arguments);
        report.map(|report| (download(&output), report)).map_err(|error| format!("{engine:?}: {error}"))
    });
    let ((expected, _), (actual, report)) = (interpreted?, compiled?);
    if expected == initial {
        return Err("the kernel wrote nothing".into());
    }
    let words = expected.as_chunks::<8>().0.iter().zip(actual.as_chunks::<8>().0);
    match words.enumerate().find(|(_, (expected, actual))| expected != actual) {
        None => Ok(report),
        Some((index, (&expected, &actual))) => Err(format!(
            "64-bit word {index} of the output is {:#x} on the JIT and {:#x} on the interpreter",
            u64::from_le_bytes(actual),
            u64::from_le_bytes(expected),
        )),
    }
}
