//! Writes `ptxkit/api/functions.h`, which declares the table's functions for `cuda.h` and `cuda_runtime_api.h`.

use super::row::{Function, Library, Signature};

const WIDTH: usize = 120;

/// The macro that selects each part of the header, the part's library, and whether it is for OpenGL.
const PARTS: [(&str, Library, bool); 4] = [
    ("__PTXKIT_DRIVER_FUNCTIONS", Library::Driver, false),
    ("__PTXKIT_RUNTIME_FUNCTIONS", Library::Runtime, false),
    ("__PTXKIT_DRIVER_OPENGL_FUNCTIONS", Library::Driver, true),
    ("__PTXKIT_RUNTIME_OPENGL_FUNCTIONS", Library::Runtime, true),
];

pub fn text(functions: &[Function]) -> String {
    let parts = PARTS.map(|(selector, library, is_for_opengl)| {
        let belongs = |it: &&Function| it.is_declared && it.library() == library && it.is_for_opengl == is_for_opengl;
        format!("#ifdef {selector}\n\n{}\n#endif\n", part(functions.iter().filter(belongs).collect()))
    });
    format!(
        "// The functions of cuda.h, cuda_runtime_api.h and the headers for OpenGL. Each includes this for its own part.\n\
         // It is generated from crates/api/cuda-abi/functions.table, so make changes there.\n\n{}",
        parts.join("\n")
    )
}

fn part(functions: Vec<&Function>) -> String {
    let mut text =
        "// The symbols with these plain names are older forms, with other types or other behaviour.\n".into();
    let define = |name, symbol| format!("#define {name} {symbol}\n");
    String::extend(&mut text, functions.iter().filter_map(|it| Some(define(it.defined_as.as_ref()?, &it.name))));
    text += "\n// The names under which a null stream is the calling thread's own.\n";
    text += "#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM\n";
    text.extend(functions.iter().filter_map(|it| Some(define(&it.name, it.twin.as_ref()?))));
    text += "#endif\n";
    for section in functions.chunk_by(|a, b| a.heading == b.heading) {
        text += &format!("\n// {}.\n", section[0].heading);
        for function in section {
            text.extend(function.comment.iter().map(|line| format!("{line}\n")));
            text.extend(function.signature.iter().map(|signature| declaration(&function.name, signature)));
        }
    }
    text
}

/// A prototype, whose further lines start under its first parameter.
fn declaration(name: &str, Signature { result, parameters }: &Signature) -> String {
    let mut line = format!("{result}{name}(");
    let (mut text, indent) = (String::new(), line.len());
    for (index, parameter) in parameters.iter().enumerate() {
        let default = parameter.default.as_ref().map(|value| format!(" __PTXKIT_DEFAULT({value})")).unwrap_or_default();
        let end = if index + 1 == parameters.len() { ");" } else { "," };
        let piece = format!("{}{}{default}{end}", parameter.c_type, parameter.name);
        if index > 0 && line.len() + 1 + piece.len() > WIDTH {
            text += &(std::mem::replace(&mut line, " ".repeat(indent)) + "\n");
        } else if index > 0 {
            line.push(' ');
        }
        line += &piece;
    }
    text + &line + if parameters.is_empty() { "void);\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_header_in_the_sysroot_is_what_the_table_gives() {
        let functions = crate::table::functions().unwrap_or_else(|error| panic!("{error}"));
        let header = expect_test::expect_file!["../../../../../sysroot/include/ptxkit/api/functions.h"];
        header.assert_eq(&super::text(&functions));
    }

    #[test]
    fn the_sysroot_states_the_toolkits_release() {
        let release = ptxkit_target::CudaVersion::TOOLKIT;
        let (number, major, minor) = (release.0, release.major(), release.minor());
        expect_test::expect_file!["../../../../../sysroot/include/ptxkit/api/release.h"].assert_eq(&format!(
            "// The release of CUDA that these headers present. It is generated from CudaVersion::TOOLKIT.\n\
             #define __PTXKIT_CUDA_VERSION {number}\n\
             #define __PTXKIT_CUDA_MAJOR {major}\n\
             #define __PTXKIT_CUDA_MINOR {minor}\n"
        ));
    }
}
