//! File tests of lowering. `files/NAME.ir` holds the IR of the kernel `k` in `NAME.ptx`. `UPDATE_EXPECT=1` rewrites it.

use std::fs;

use ptxkit_ir::window;
use ptxkit_lower::{RedZones, Symbols, lower_kernel};

#[test]
fn the_ir_keeps_what_the_ptx_says() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let inputs = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|extension| extension == "ptx")));
    assert!(!inputs.is_empty());
    for path in inputs {
        let module = ptxkit_ptx::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let symbols = Symbols::new(module, window::FUNCTIONS).unwrap();
        let program = lower_kernel(&symbols, symbols.kernel("k").unwrap(), RedZones::Off).unwrap();
        expect_test::expect_file![path.with_extension("ir")].assert_eq(&program.to_string());
    }
}
