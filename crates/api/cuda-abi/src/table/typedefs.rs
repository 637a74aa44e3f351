//! Writes `cudaTypedefs.h`, which has a pointer type for each form of each of the driver's functions.

use super::row::{Function, Library};

/// The release that brought per-thread default streams.
const FIRST_PER_THREAD: u32 = 7000;

pub fn text(functions: &[Function]) -> String {
    let is_public = |it: &&Function| it.library() == Library::Driver && it.name.starts_with("cu") && !it.is_for_opengl;
    let (mut types, mut plain, mut legacy, mut per_thread) = <(String, String, String, String)>::default();
    // A hidden form has a type only where the table gives its release.
    for function in functions.iter().filter(is_public).filter(|it| it.is_declared || it.introduced.is_some()) {
        let Some(signature) = &function.signature else { continue };
        let parameters = signature.parameters.iter().map(|it| it.c_type.to_string().trim_end().to_owned());
        let list = Some(Vec::from_iter(parameters).join(", ")).filter(|list| !list.is_empty()).unwrap_or("void".into());
        let (stem, release) = (function.stem_and_version().0, function.release());
        let name = format!("PFN_{stem}_v{release}");
        let suffix = function.twin.as_ref().and_then(|twin| twin.strip_prefix(&function.name));
        let twin = suffix.map(|suffix| format!("PFN_{stem}_v{}{suffix}", release.max(FIRST_PER_THREAD)));
        types += &format!("typedef CUresult (*{name})({list});\n");
        types.extend(twin.iter().map(|twin| format!("typedef {name} {twin};\n")));

        if let Some(spelling) = name_in_cuda_h(function, functions) {
            let define = |target: &str| format!("#define PFN_{spelling} {target}\n");
            *(if twin.is_some() { &mut legacy } else { &mut plain }) += &define(&name);
            per_thread.extend(twin.as_deref().map(define));
        }
    }
    format!(
        "// The types of pointers to the driver's functions, for use with cuGetProcAddress. Valid C and C++.\n\
         // It is generated from crates/api/cuda-abi/functions.table, so make changes there.\n\
         #ifndef CUDATYPEDEFS_H\n#define CUDATYPEDEFS_H\n\n#include \"cuda.h\"\n\n\
         // Each form is named for the release that brought it.\n{types}\n\
         // A name without a release is the form that cuda.h declares under it.\n{plain}\n\
         #ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM\n{per_thread}#else\n{legacy}#endif\n\n#endif\n"
    )
}

/// The name by which a program calls this form, if `cuda.h` declares it and gives the name to no other.
fn name_in_cuda_h<'a>(function: &'a Function, all: &[Function]) -> Option<&'a str> {
    let is_taken = all.iter().any(|other| other.defined_as.as_ref() == Some(&function.name));
    (function.is_declared && !is_taken).then(|| function.spelling())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_in_the_sysroot_is_what_the_table_gives() {
        let functions = crate::table::functions().unwrap_or_else(|error| panic!("{error}"));
        expect_test::expect_file!["../../../../../sysroot/include/cudaTypedefs.h"].assert_eq(&super::text(&functions));
    }
}
