//! Times the PTX parser on each file that is named: `cargo bench -p ptxkit-ptx --bench parse -- "$PWD/FILE.ptx"`.
//!
//! It fails if loading, which checks the whole grammar, is slower than 100 MB/s. The second figure adds the building
//! of every function's tree, which only a function that runs needs. Both include freeing the result.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use ptxkit_ptx::ast::{Item, Module};

const ROUNDS: usize = 21;
const TARGET: f64 = 100.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut slow = Vec::new();
    for file in std::env::args().skip(1).filter(|word| word != "--bench") {
        let text = std::fs::read_to_string(&file)?;
        ptxkit_ptx::parse(&text).map_err(|diagnostic| diagnostic.render(&file, &text))?;
        let loading = megabytes_per_second(&text, |module| module.items.len());
        let with_trees = megabytes_per_second(&text, count_statements);
        let size = text.len() as f64 / 1e6;
        println!("{size:>6.1} MB {loading:>6.0} MB/s, with every tree {with_trees:>4.0} MB/s   {file}");
        slow.extend((loading < TARGET).then_some(file));
    }
    if slow.is_empty() { Ok(()) } else { Err(format!("under {TARGET} MB/s: {}", slow.join(", ")).into()) }
}

/// The median.
fn megabytes_per_second(text: &str, look_at: fn(&Module) -> usize) -> f64 {
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        black_box(ptxkit_ptx::parse(text).ok().as_ref().map(look_at));
        start.elapsed()
    });
    times.sort();
    text.len() as f64 / 1e6 / times[ROUNDS / 2].as_secs_f64()
}

fn count_statements(module: &Module) -> usize {
    let count = |item: &Item| match item {
        Item::Function(function) => function.body.as_deref().map_or(0, <[_]>::len),
        _ => 0,
    };
    module.items.iter().map(count).sum()
}
