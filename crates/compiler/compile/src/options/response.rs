//! Response files: `@FILE`, and nvcc's `--options-file FILE`.

use std::io;

use super::lists;
use crate::Error;

/// Deeper nesting than this is a file that names itself.
const MAX_DEPTH: usize = 16;

/// Replaces each response file with the words in it.
pub(super) fn expand(arguments: &[String]) -> Result<Vec<String>, Error> {
    expand_nested(arguments, 0)
}

fn expand_nested(arguments: &[String], depth: usize) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut rest = arguments.iter();
    while let Some(word) = rest.next() {
        let list = match word.as_str() {
            "-optf" | "--options-file" => Some(rest.next().ok_or_else(|| super::missing_value(word))?.as_str()),
            _ => ["-optf=", "--options-file="].iter().find_map(|prefix| word.strip_prefix(prefix)),
        };
        let Some(files) = list.map(lists::paths).or_else(|| Some(vec![word.strip_prefix('@')?.to_owned()])) else {
            words.push(word.clone());
            continue;
        };
        for file in files {
            let read = match depth {
                MAX_DEPTH => Err(io::Error::other("the response file includes itself")),
                _ => std::fs::read(&file).and_then(words_in),
            };
            words.extend(expand_nested(&read.map_err(|cause| Error::Input { path: file.into(), cause })?, depth + 1)?);
        }
    }
    Ok(words)
}

fn words_in(bytes: Vec<u8>) -> io::Result<Vec<String>> {
    let text = String::from_utf8(bytes).ok();
    let text = text.as_deref().map(|text| text.trim_end_matches('\0')).filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| io::Error::other("a response file must be UTF-8 text, and not UTF-16"))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    shlex::split(&text).ok_or_else(|| io::Error::other("a quotation in the response file does not end"))
}
