//! The JIT gives the interpreter's bits, or its fault, on generated kernels. `docs/testing.md` explains the variables.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, fs, thread};

use ptxkit_schedule::FaultKind::{IllegalAddress, MisalignedAddress};
use ptxkit_schedule::{LaunchError, Tier, Tuning, Vectors};

use crate::device::{ENGINES, Program, download};
use crate::generator::{Genre, Kernel, generate};

/// How a kernel has ended, on which both engines agree.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Compiled,
    /// Some of its blocks changed engines, or all its threads exited before they had written anything.
    Mixed,
    Fault,
}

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
    let [compiled, mixed, faults] = [Ending::Compiled, Ending::Mixed, Ending::Fault]
        .map(|ending| outcomes.iter().filter(|outcome| **outcome == Ok(ending)).count() as u64);
    let tally =
        format!("of {count} kernels, {compiled} ran wholly in compiled code, {mixed} in part, and {faults} faulted");
    println!("{tally}");
    // A block that is deoptimised ends on the interpreter, and comparing that with itself proves little.
    assert!(count < 64 || compiled >= 2 * mixed && faults >= count / 32, "{tally}");
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}

fn tuning_for(seed: u64, kernel: &Kernel) -> Tuning {
    let (tier, rank) = match seed / 3 % 8 {
        rank @ 0..5 => (Tier::Optimised, Some(rank as u32)),
        5 => (Tier::Optimised, None),
        6 => (Tier::Quick, Some((seed / 24 % 4) as u32)),
        _ => (Tier::Quick, None),
    };
    let vectors = Vectors::ALL[seed as usize % Vectors::ALL.len()];
    Tuning { vectors, fixed: Some((tier, rank)), enters_late: kernel.genre == Genre::Long }
}

fn try_seed(seed: u64) -> Result<Ending, String> {
    let kernel = generate(seed, &BTreeSet::new());
    let (tuning, genre) = (tuning_for(seed, &kernel), kernel.genre);
    compare(&kernel, tuning).map_err(|problem| {
        let mut failure = (kernel, problem);
        if setting("PTXKIT_TEST_SHRINK", 0) != 0 {
            shrink(seed, &mut failure, tuning);
        }
        let (kernel, problem) = failure;
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.ptx"));
        fs::write(&path, kernel.ptx).unwrap();
        format!("seed {seed}, {genre:?}, saved as {}, with {tuning:?}: {problem}", path.display())
    })
}

/// Leaves out every statement that the failure does not need, trying long runs of them first.
fn shrink(seed: u64, (smallest, problem): &mut (Kernel, String), tuning: Tuning) {
    let mut omitted = BTreeSet::new();
    for run in [16, 4, 1] {
        for start in (0..smallest.statements).step_by(run) {
            let fewer = omitted.iter().copied().chain(start..start + run).collect();
            let candidate = generate(seed, &fewer);
            if candidate.ptx != smallest.ptx
                && let Err(own) = compare(&candidate, tuning)
            {
                (omitted, *smallest, *problem) = (fewer, candidate, own);
            }
        }
    }
}

fn compare(kernel: &Kernel, tuning: Tuning) -> Result<Ending, String> {
    let mut program = Program::try_load(&kernel.ptx).map_err(|error| error.to_string())?;
    program.tuning = tuning;
    let [input, output] = [&kernel.input, &kernel.output].map(|bytes| program.upload(bytes));
    let [interpreted, compiled] = ENGINES.map(|engine| {
        output.write(0, &kernel.output);
        let report = program.launch(engine, kernel.shape, &[&output, &input], &kernel.arguments);
        report.map(|report| (download(&output), report))
    });
    let ((expected, _), (actual, report)) = match (interpreted, compiled) {
        (Ok(interpreted), Ok(compiled)) => (interpreted, compiled),
        (Err(a), Err(b)) if kernel.may_fault && bad_access(&a).is_some_and(|it| Some(it) == bad_access(&b)) => {
            return Ok(Ending::Fault);
        }
        (interpreted, compiled) => {
            let [a, b] =
                [interpreted, compiled].map(|it| it.map_or_else(|error| error.to_string(), |_| "no fault".into()));
            return Err(format!("the interpreter gives {a}\nand the JIT {b}"));
        }
    };
    let is_telling = report.compiled == report.blocks() && expected != kernel.output;
    let words = expected.as_chunks::<8>().0.iter().zip(actual.as_chunks::<8>().0);
    match words.enumerate().find(|(_, (expected, actual))| expected != actual) {
        None => Ok(if is_telling { Ending::Compiled } else { Ending::Mixed }),
        Some((index, (&expected, &actual))) => Err(format!(
            "64-bit word {index} of the output is {:#x} on the JIT and {:#x} on the interpreter",
            u64::from_le_bytes(actual),
            u64::from_le_bytes(expected),
        )),
    }
}

/// The lines of a message that give the access, its address, its instruction and its thread.
fn bad_access(error: &LaunchError) -> Option<Vec<&str>> {
    let LaunchError::Fault { kind: IllegalAddress | MisalignedAddress, message } = error else { return None };
    Some(message.lines().take(2).collect())
}
