//! Writes a typed call for each of the driver's functions that is supported, from the table of functions.

use std::error::Error;

use ptxkit_cuda_abi::table::{self, Behaviour, CType, Library, rust};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let (mut calls, mut safe_calls, mut finds, mut slots) = (String::new(), String::new(), String::new(), 0);
    for function in table::functions().map_err(|error| error.to_string())? {
        let is_called = function.behaviour != Behaviour::Unsupported;
        let signature = function.signature.as_ref().filter(|it| is_called && it.result.base == "CUresult");
        let (Library::Driver, Some(signature), name) = (function.library(), signature, &function.name) else {
            continue;
        };
        let (parameters, arguments) = (signature.rust_parameters(CType::rust), signature.rust_arguments(str::to_owned));
        let find = match &function.twin {
            Some(twin) => format!("self.find_either({slots}, c{name:?}, c{twin:?})"),
            None => format!("self.find({slots}, &[c{name:?}])"),
        };
        finds += &format!("_ = {find};\n");
        slots += 1 + usize::from(function.twin.is_some());
        calls += &format!(
            "#[inline]\npub unsafe fn {name}(&self, {parameters}) -> Result<()> {{\n    \
                 type Typed = unsafe extern \"C\" fn({parameters}) -> c::CUresult;\n    \
                 unsafe {{ std::mem::transmute::<Untyped, Typed>({find}?)({arguments}) }}.into_result()\n}}\n"
        );
        if function.is_safe {
            let parameters = signature.rust_parameters(CType::rust_by_reference);
            safe_calls += &format!(
                "#[inline]\npub fn {name}(self, {parameters}) -> Result<()> {{\n    \
                     unsafe {{ self.0.{name}({arguments}) }}\n}}\n"
            );
        }
    }
    let code = format!(
        "pub const SLOTS: usize = {slots};\nimpl Symbols {{\npub(super) fn find_all(&self) {{\n{finds}}}\n{calls}}}\n\
         impl SafeSymbols<'_> {{\n{safe_calls}}}\n"
    );
    rust::write("calls.rs", &code)
}
