//! What a row of the table says.

use std::fmt;

/// The oldest release that the driver API tells apart.
const FIRST: u32 = 2000;
/// The release that brought 64-bit addresses, and with them the first `_v2` forms.
pub const FIRST_V2: u32 = 3020;

#[derive(Clone, Debug)]
pub struct Function {
    /// The exported symbol.
    pub name: String,
    /// `None` for an unsupported function that the table only names.
    pub signature: Option<Signature>,
    pub behaviour: Behaviour,
    /// The symbol for which the null stream is the calling thread's own.
    pub twin: Option<String>,
    /// Whether the headers declare the function.
    pub is_declared: bool,
    /// Another name, which the headers define as this one.
    pub defined_as: Option<String>,
    /// The release of CUDA from which `cuGetProcAddress` gives this form, if the row states one.
    pub since: Option<u32>,
    /// The release that brought this form, if an `introduced` list has it.
    pub introduced: Option<u32>,
    /// Whether it is the headers for OpenGL that declare the function.
    pub is_for_opengl: bool,
    /// HIP's name for one of the driver's functions.
    pub in_hip: Option<String>,
    /// Whether every call is sound whose pointers each refer to one value.
    pub is_safe: bool,
    pub heading: String,
    /// The lines that stand above the declaration in the header, with their `//`.
    pub comment: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Driver,
    Runtime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// That of the library's Rust function of the same name.
    Written,
    /// That of another function of the same library.
    Alias(String),
    /// That of a function of the driver, which the runtime calls.
    Forward {
        target: String,
        needs_context: bool,
    },
    Unsupported,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub result: CType,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub c_type: CType,
    /// The default argument in C++.
    pub default: Option<String>,
}

/// A named C type, or a pointer to one through any number of levels.
#[derive(Clone, Debug)]
pub struct CType {
    /// As in `unsigned int`, `CUstream` or `struct cudaExtent`.
    pub base: String,
    /// Whether the base is `const`.
    pub is_const: bool,
    pub stars: usize,
}

impl Function {
    pub fn library(&self) -> Library {
        if self.name.starts_with("cuda") || self.name.starts_with("__") { Library::Runtime } else { Library::Driver }
    }

    /// The name without its `_vN`, and that N. A name that has none is the first version.
    pub fn stem_and_version(&self) -> (&str, u32) {
        let versioned = self.name.rsplit_once("_v").and_then(|(stem, version)| Some((stem, version.parse().ok()?)));
        versioned.unwrap_or((&self.name, 1))
    }

    /// The name by which a program calls it.
    pub fn spelling(&self) -> &str {
        self.defined_as.as_deref().unwrap_or(&self.name)
    }

    /// The release that brought this form of one of the driver's functions.
    pub fn release(&self) -> u32 {
        self.since.or(self.introduced).unwrap_or(if self.stem_and_version().1 == 1 { FIRST } else { FIRST_V2 })
    }
}

/// Spells the type so that a name can follow at once, as in `const char *` or `int `.
impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {}", if self.is_const { "const " } else { "" }, self.base, "*".repeat(self.stars))
    }
}
