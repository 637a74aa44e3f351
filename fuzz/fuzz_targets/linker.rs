//! Inputs, which a form feed divides, are refused with a message or link into a module that parses.
#![no_main]

use ptxkit_link::{Input, Options, link};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inputs: Vec<_> = bytes.split(|&byte| byte == b'\x0c').map(|bytes| Input { name: "input", bytes }).collect();
    for whole_program in [false, true] {
        match link(&inputs, &Options { whole_program, ..Options::default() }) {
            Ok(text) => assert!(ptxkit_ptx::parse(&text).is_ok(), "{text}"),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
