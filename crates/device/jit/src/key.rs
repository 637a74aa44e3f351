//! The names of units in the cache. A key covers all that the code depends on, and none of it needs generating.

use std::hash::{Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::sync::LazyLock;

use ptxkit_ir::Program;

use crate::Request;

/// Collects bytes, since BLAKE3 is slow on a few at a time.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Most such numbers are discriminants and lengths.
    fn write_usize(&mut self, number: usize) {
        match u8::try_from(number) {
            Ok(small @ ..=254) => self.0.push(small),
            _ => self.0.extend([u8::MAX].into_iter().chain(number.to_le_bytes())),
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes are hashed as a whole")
    }
}

pub fn digest(value: &impl Hash) -> blake3::Hash {
    let mut bytes = Bytes::default();
    value.hash(&mut bytes);
    blake3::hash(&bytes.0)
}

/// It leaves out where the kernel stands in its module, so that an edit of another kernel keeps the code.
pub fn of_program(program: &Program) -> blake3::Hash {
    let Program { functions, callable, origins, call_sites, files, site_count, shared_variables, target: _, info } =
        program;
    let (mut callable, mut files) = (Vec::from_iter(callable), Vec::from_iter(files));
    callable.sort();
    files.sort();
    let locations = Vec::from_iter(origins.iter().map(|origin| origin.location));
    digest(&(functions, callable, locations, call_sites, files, site_count, shared_variables, info))
}

pub fn of_unit(program: &blake3::Hash, request: Request) -> blake3::Hash {
    digest(&(
        env!("SOURCE_DIGEST"),
        ptxkit_warp::SHARED_MARGIN,
        program.as_bytes(),
        request,
        &*ptxkit_opt::SKIPPED_PASSES,
        &*CPU_IDENTITY,
    ))
}

/// Keeps unlike machines that share a cache from running each other's code.
static CPU_IDENTITY: LazyLock<String> = LazyLock::new(|| {
    let Ok(file) = std::fs::File::open("/proc/cpuinfo") else {
        return format!("unknown to process {} at {:?}", std::process::id(), std::time::SystemTime::now());
    };
    let first_processor = BufReader::new(file).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    first_processor
        .filter(|line| ["model", "flags", "Features", "CPU part"].iter().any(|key| line.starts_with(key)))
        .collect()
});
