//! Any text is refused with a message, or prints as text that parses the same and whose kernels lower to sound IR.
#![no_main]

use ptxkit_ir::window;
use ptxkit_lower::{RedZones, Symbols, lower_kernel};
use ptxkit_ptx::ast::Item;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    ptxkit_ptx::exported_names(&text);
    let module = match ptxkit_ptx::parse(&text) {
        Ok(module) => module,
        Err(diagnostic) => return assert!(!diagnostic.render("input", &text).is_empty()),
    };
    let printed = module.to_string();
    assert_eq!(ptxkit_ptx::parse(&printed).map(|again| again.to_string()).ok(), Some(printed));

    let Ok(symbols) = Symbols::new(module, window::FUNCTIONS) else { return };
    for item in &symbols.module().items {
        if let Item::Function(function) = item
            && let Some(kernel) = symbols.kernel(&function.name)
        {
            let program = lower_kernel(&symbols, kernel, RedZones::Off);
            assert_eq!(program.map_or(Ok(()), |program| ptxkit_ir::verify(&program)), Ok(()));
        }
    }
});
