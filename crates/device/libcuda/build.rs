//! Writes the library's exported symbols, and the list that `cuGetProcAddress` searches, from the table of functions.

use std::error::Error;

use ptxkit_cuda_abi::table::{self, FIRST_V2, Function, Library, rust};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuda.so.1");
    // The library starts threads, so `dlclose` must not unmap it.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // glibc's way to register a thread's destructors takes the dynamic loader's lock, which a constructor may hold while
    // it waits for that thread. With the function out of sight, Rust keeps a list of its own.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--wrap=__cxa_thread_atexit_impl");

    let functions = table::functions().map_err(|error| error.to_string())?;
    rust::write("exports.rs", &rust::exports(&functions, Library::Driver))?;
    rust::write("forms.rs", &forms(&functions))
}

/// An array of `lookup::Form`, in order of name and then of version.
fn forms(functions: &[Function]) -> String {
    let is_public = |function: &&Function| function.library() == Library::Driver && function.name.starts_with("cu");
    let mut functions: Vec<_> = functions.iter().filter(is_public).collect();
    functions.sort_by_key(|function| function.stem_and_version());
    let form = |function: &Function| {
        let (name, version) = function.stem_and_version();
        let since = function.since.or(function.introduced).or(match version {
            1 => Some(0),
            2 => Some(FIRST_V2),
            // A later form that the table only names.
            _ => None,
        })?;
        let (symbol, twin) = (&function.name, function.twin.as_ref().unwrap_or(&function.name));
        Some(format!("Form {{ name: {name:?}, since: {since}, symbol: c{symbol:?}, per_thread: c{twin:?} }},\n"))
    };
    format!("[\n{}]\n", String::from_iter(functions.into_iter().filter_map(form)))
}
