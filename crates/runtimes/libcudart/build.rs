//! Writes the library's exported symbols, and its forwarders to the driver, from the table of functions.

use std::error::Error;

use ptxkit_cuda_abi::table::{self, Behaviour, CType, Function, Library, rust};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcudart.so.12");
    // A plug-in that is closed and opened again must find the contexts that this library retained.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // glibc's way to register a thread's destructors takes the dynamic loader's lock, which a constructor may hold while
    // it waits for that thread. With the function out of sight, Rust keeps a list of its own.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--wrap=__cxa_thread_atexit_impl");

    let functions = table::functions().map_err(|error| error.to_string())?;
    rust::write("exports.rs", &rust::exports(&functions, Library::Runtime))?;
    rust::write("forwarders.rs", &String::from_iter(functions.iter().filter_map(forwarder)))
}

/// The behaviour of a row that has `forward=`, for `src/api/forward.rs` to include.
fn forwarder(function: &Function) -> Option<String> {
    let Behaviour::Forward { target, needs_context } = &function.behaviour else { return None };
    let (name, signature) = (&function.name, function.signature.as_ref()?);
    let parameters = signature.rust_parameters(CType::rust);
    let arguments = signature.rust_arguments(|name| format!("{name}.for_driver(driver)?"));
    let enter = if *needs_context { "in_context" } else { "with_driver" };
    Some(format!(
        "pub unsafe fn {name}({parameters}) -> Status {{\n    \
             {enter}(|driver| unsafe {{ driver.symbols().{target}({arguments}) }})\n}}\n"
    ))
}
