//! What build systems look for in the files that a compiler writes.

/// How the initialiser of an array starts that holds `INFO:`.
const CMAKE_PROBE: &str = "= {73, 78, 70, 79, 58, ";

/// CMake learns the compiler's name and the sizes of types by searching files for strings such as `INFO:size[8]`.
/// PTX has strings only as lists of numbers, so those are spelled out in comments.
pub(crate) fn with_probes_spelled_out(mut ptx: String) -> String {
    let spell = |at: usize| {
        let numbers = ptx[at..].split_once('{')?.1.split_once('}')?.0.split(", ");
        let letters = numbers.map_while(|number| number.parse::<u8>().ok().filter(|byte| matches!(byte, b' '..=b'~')));
        Some(format!("// {}\n", letters.map(char::from).collect::<String>()))
    };
    let comments: String = ptx.match_indices(CMAKE_PROBE).filter_map(|(at, _)| spell(at)).collect();
    ptx += &comments;
    ptx
}
