//! Writes `ptxkit/api/functions.h`, which declares the table's functions for `cuda.h` and `cuda_runtime_api.h`.

use super::row::{Function, Library, Signature};

const WIDTH: usize = 120;

pub fn text(functions: &[Function]) -> String {
    let part = |library| part(functions.iter().filter(|it| it.is_declared && it.library() == library).collect());
    let (driver, runtime) = (part(Library::Driver), part(Library::Runtime));
    format!(
        "// The functions of cuda.h and of cuda_runtime_api.h, each of which includes this file for its own part.\n\
         // It is generated from crates/api/cuda-abi/functions.table, so make changes there.\n\n\
         #if defined(__PTXKIT_DRIVER_FUNCTIONS)\n\n{driver}\n\
         #elif defined(__PTXKIT_RUNTIME_FUNCTIONS)\n\n{runtime}\n\
         #endif\n"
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
}
