//! No archive, host object or fatbin makes its reader panic.
#![no_main]

use ptxkit_link::{Input, Options, fatbin, link};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input { name: "input", bytes };
    let members = input.members().unwrap_or_default();
    for bytes in members.iter().map(|member| member.bytes).chain([bytes]) {
        let embedded = Input { bytes, ..input }.embedded().unwrap_or_default();
        let fatbins = embedded.iter().map(|code| code.fatbin).chain(fatbin::split(bytes).unwrap_or_default());
        for image in fatbins.flat_map(|fatbin| fatbin::read(fatbin).unwrap_or_default()) {
            assert!(image.data.len() <= fatbin::MAX_IMAGE_SIZE);
        }
    }
    drop(link(&[input], &Options { keep: vec!["main".into()], ..Options::default() }));
});
