use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=symbols.map");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libomptarget.so.19.1");
    // A plug-in that is closed and opened again must find the mappings and contexts that this library holds.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // glibc's way to register a thread's destructors takes the dynamic loader's lock, which a constructor may hold while
    // it waits for that thread. With the function out of sight, Rust keeps a list of its own.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--wrap=__cxa_thread_atexit_impl");

    // Only lld takes a named version beside rustc's own list of exports. Rust's own builds come with it. With
    // another, the symbols have no version, which matters only to programs that were linked against LLVM's library.
    println!("cargo::rustc-check-cfg=cfg(symbol_versions)");
    let rustc = Command::new(env::var_os("RUSTC").unwrap()).args(["--print", "target-libdir"]).output().unwrap();
    let linkers = Path::new(String::from_utf8(rustc.stdout).unwrap().trim_end()).with_file_name("bin/gcc-ld");
    if linkers.join("ld.lld").exists() {
        let script = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("symbols.map");
        println!("cargo::rustc-cfg=symbol_versions");
        println!("cargo::rustc-cdylib-link-arg=-B{}", linkers.display());
        println!("cargo::rustc-cdylib-link-arg=-fuse-ld=lld");
        println!("cargo::rustc-cdylib-link-arg=-Xlinker");
        println!("cargo::rustc-cdylib-link-arg=--version-script={}", script.display());
    }
}
