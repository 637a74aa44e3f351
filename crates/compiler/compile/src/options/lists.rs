//! nvcc's lists, in which a comma separates values unless it follows a backslash or is within double quotes.

use std::path::Path;

/// Splits at the commas, and drops empty items. The quotes stay.
pub(super) fn items(list: &str) -> Vec<String> {
    let (mut items, mut item, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut letters = list.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => match letters.next() {
                Some(',') => item.push(','),
                next => item.extend(['\\'].into_iter().chain(next)),
            },
            ',' if !is_quoted => items.push(std::mem::take(&mut item)),
            _ => {
                is_quoted ^= letter == '"';
                item.push(letter);
            }
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// The arguments that a list stands for. nvcc starts its tools through a shell, which splits them at spaces and takes
/// their quotes off. Nothing is expanded here, and a quote that has no partner is part of a name.
pub(super) fn words(list: &str) -> Vec<String> {
    let split =
        |item: String| shlex::split(&item).unwrap_or_else(|| item.split_whitespace().map(String::from).collect());
    items(list).into_iter().flat_map(split).collect()
}

/// As [`words`], but clang's `-Xlinker` takes one argument, so a space splits only a flag from what follows it.
pub(super) fn linker_words(list: &str) -> Vec<String> {
    let starts_with_flag = |words: &[String]| words[0].starts_with('-') && !words[0].contains('/');
    let split = |item: String| match shlex::split(&item) {
        Some(words) if words.len() <= 1 || starts_with_flag(&words) => words,
        _ => vec![item],
    };
    items(list).into_iter().flat_map(split).collect()
}

/// A path that exists is no list, whatever is in its name.
pub(super) fn paths(list: &str) -> Vec<String> {
    match list.is_empty() || Path::new(list).exists() {
        true => vec![list.to_owned()],
        false => items(list).iter().map(|path| path.replace('"', "")).collect(),
    }
}

/// What could be no list of definitions, such as `SIZES=1,2` or `MAX(a,b)=...`, is one definition, as it is for clang.
pub(super) fn definitions(list: &str) -> Vec<String> {
    let is_definition = |item: &String| {
        let name = item.split('=').next().unwrap_or_default();
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_balanced =
            ["()", "{}"].iter().all(|pair| item.matches(&pair[..1]).count() == item.matches(&pair[1..]).count());
        name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_name) && is_balanced
    };
    match items(list) {
        items if items.len() == 1 || !items.is_empty() && items.iter().all(is_definition) => items,
        _ => vec![list.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_list_has_its_own_way_to_split() {
        type Split = fn(&str) -> Vec<String>;
        let rows: &[(Split, &str, &[&str])] = &[
            (words, "-fPIC,-Wall -O2,", &["-fPIC", "-Wall", "-O2"]),
            (words, r"-Wl\,-rpath\,'$ORIGIN/a b',-g", &["-Wl,-rpath,$ORIGIN/a b", "-g"]),
            (words, r#","-g","-Wl,-s",'-fPIC'"#, &["-g", "-Wl,-s", "-fPIC"]),
            (words, "-I/it's -g", &["-I/it's", "-g"]),
            (linker_words, r"-rpath,\$ORIGIN,-z now", &["-rpath", "$ORIGIN", "-z", "now"]),
            (linker_words, "/a b/libc.a,-rpath=/a b", &["/a b/libc.a", "-rpath=/a b"]),
            (paths, r#"one,"t,wo",th\,ree"#, &["one", "t,wo", "th,ree"]),
            (definitions, "A,B=2,C", &["A", "B=2", "C"]),
            (definitions, r#"S="a,b",T=pair<int\,int>"#, &[r#"S="a,b""#, "T=pair<int,int>"]),
            (definitions, "SIZES=1,2", &["SIZES=1,2"]),
            (definitions, "T=pair<int,int>", &["T=pair<int,int>"]),
            (definitions, "MAX(a,b)=f(a,b)", &["MAX(a,b)=f(a,b)"]),
        ];
        for (split, list, expected) in rows {
            assert_eq!(split(list), *expected, "{list}");
        }
    }
}
