//! Writes Rust from the table, for build scripts.
//!
//! The code names each C type as `c::NAME`. So the module that includes it imports, as `c`, either
//! [`c_types`](crate::c_types) or a library's own extension of that.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use super::row::{Behaviour, CType, Function, Library, Signature};

/// Writes a file to a build script's `OUT_DIR`.
pub fn write(file_name: &str, code: &str) -> Result<(), Box<dyn Error>> {
    let mut file = File::create(Path::new(&std::env::var("OUT_DIR")?).join(file_name))?;
    file.write_all(code.as_bytes())?;
    // The `ptxkit` command's build script builds the libraries and watches their sources. It would run a second time
    // for a source that is newer than its own start.
    Ok(file.set_modified(SystemTime::UNIX_EPOCH)?)
}

/// Defines every symbol that `library` exports.
///
/// Each converts its arguments with [`FromC`](crate::FromC) and calls a function of the module `api`, so the compiler
/// holds that function to the row. A stub passes its error to `fail`.
pub fn exports(functions: &[Function], library: Library) -> String {
    let mut code = String::new();
    for function in functions.iter().filter(|function| function.library() == library) {
        let name = &function.name;
        let (callee, signature) = match (&function.behaviour, &function.signature) {
            (Behaviour::Unsupported, _) | (_, None) => {
                code.extend([name].into_iter().chain(&function.twin).map(|symbol| stub(symbol, name)));
                continue;
            }
            (Behaviour::Alias(target), Some(signature)) => (target, signature),
            (Behaviour::Written | Behaviour::Forward { .. }, Some(signature)) => (name, signature),
        };
        let arguments = signature.rust_arguments(|name| format!("ptxkit_cuda_abi::FromC::from_c({name})"));
        let call = format!("unsafe {{ api::{callee}({arguments}) }}");
        let parameters = signature.rust_parameters(CType::rust);
        let result =
            if signature.result.is_void() { String::new() } else { format!(" -> {}", signature.result.rust()) };
        let export = |symbol: &str, body: &str| {
            format!("#[unsafe(no_mangle)]\nunsafe extern \"C\" fn {symbol}({parameters}){result} {{\n    {body}\n}}\n")
        };
        code += &export(name, &call);
        if let Some(twin) = &function.twin {
            code += &export(twin, &format!("ptxkit_cuda_abi::per_thread::with_per_thread_default_stream(|| {call})"));
        }
    }
    code
}

fn stub(symbol: &str, name: &str) -> String {
    format!(
        "#[unsafe(no_mangle)]\nextern \"C\" fn {symbol}() -> ptxkit_cuda_abi::Status {{\n    \
             static SAID: std::sync::Once = std::sync::Once::new();\n    \
             fail(ptxkit_cuda_abi::boundary::refuse({name:?}, &SAID))\n}}\n"
    )
}

impl Signature {
    /// The list of a Rust function's parameters, with each type as `spell` gives it.
    pub fn rust_parameters(&self, spell: impl Fn(&CType) -> String) -> String {
        Vec::from_iter(self.parameters.iter().map(|it| format!("r#{}: {}", it.name, spell(&it.c_type)))).join(", ")
    }

    /// The list of a call's arguments, each of which `pass` makes from a parameter's name.
    pub fn rust_arguments(&self, pass: impl Fn(&str) -> String) -> String {
        Vec::from_iter(self.parameters.iter().map(|it| pass(&format!("r#{}", it.name)))).join(", ")
    }
}

impl CType {
    /// The type in Rust, with raw pointers.
    pub fn rust(&self) -> String {
        if self.stars > 0 {
            let pointee = Self { stars: self.stars - 1, ..self.clone() }.rust();
            return format!("{} {pointee}", if self.points_to_const() { "*const" } else { "*mut" });
        }
        let base = match self.base.as_str() {
            "void" => "std::ffi::c_void",
            "char" => "std::ffi::c_char",
            "int" => "std::ffi::c_int",
            "unsigned int" => "std::ffi::c_uint",
            "unsigned char" => "u8",
            "unsigned short" => "u16",
            "unsigned long long" => "u64",
            "size_t" => "usize",
            "float" => "f32",
            name if name.starts_with("enum ") => "std::ffi::c_uint",
            name => return format!("c::{}", name.trim_start_matches("struct ")),
        };
        base.to_owned()
    }

    /// As [`Self::rust`], but a pointer to anything other than `void` is a reference.
    pub fn rust_by_reference(&self) -> String {
        match self.rust() {
            raw if self.base == "void" && self.stars == 1 => raw,
            raw if self.points_to_const() => raw.replacen("*const ", "&", 1),
            raw => raw.replacen("*mut ", "&mut ", 1),
        }
    }

    fn is_void(&self) -> bool {
        self.base == "void" && self.stars == 0
    }

    fn points_to_const(&self) -> bool {
        self.is_const && self.stars == 1
    }
}
