//! Each file in `cases` holds links, and its namesake in `expected` what they give; `UPDATE_EXPECT=1` rewrites those.
//! Where ptxas is on the path or `PTXAS` names it, it must accept every module that comes out.

use std::path::Path;
use std::process::Command;

use expect_test::expect_file;
use ptxkit_link::{Error, Input, Options, link};
use ptxkit_ptx::ast::{Item, SectionLine, SectionValue};

/// For the files of a case that do not start with their own.
const HEADER: &str = ".version 7.8\n.target sm_75\n.address_size 64\n";

type File = (String, Vec<u8>);

/// The title and files of each case. `--- lib.a(x.o)` starts a member of an archive. `save` gives a text's bytes.
fn cases(name: &str, save: impl Fn(String) -> String) -> Vec<(String, Vec<File>)> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).unwrap();
    let case = |text: &str| {
        let mut parts = text.split("--- ");
        let title = parts.next().unwrap().trim_end().to_owned();
        let mut files: Vec<File> = Vec::new();
        for (name, text) in parts.map(|part| part.split_once('\n').unwrap()) {
            let text = save(if text.starts_with(".version") { text.to_owned() } else { format!("{HEADER}{text}") });
            let Some((archive, name)) = name.trim_end_matches(')').split_once('(') else {
                files.push((name.to_owned(), text.into()));
                continue;
            };
            if files.last().is_none_or(|(last, _)| last != archive) {
                files.push((archive.to_owned(), b"!<arch>\n".to_vec()));
            }
            files.last_mut().unwrap().1.extend(member(name, &text).bytes());
        }
        (title, files)
    };
    text.split("=== ").skip(1).map(case).collect()
}

fn member(name: &str, text: &str) -> String {
    format!("{:<48}{:<10}`\n{text}{}", format!("{name}/"), text.len(), "\n".repeat(text.len() % 2))
}

fn link_files(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: &Options) -> Result<String, Error> {
    let inputs: Vec<_> =
        files.iter().map(|(name, bytes)| Input { name: name.as_ref(), bytes: bytes.as_ref() }).collect();
    link(&inputs, options)
}

fn link_one(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    link_files(&[("input", bytes)], &Options::default())
}

fn assert_valid(title: &str, module: &str) {
    assert!(module.is_ascii(), "{title}");
    ptxkit_ptx::parse(module).unwrap_or_else(|diagnostic| panic!("{}", diagnostic.render(title, module)));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("linked.ptx"), module).unwrap();
    let output =
        Command::new(ptxkit_cases::ptxas()).args(["-arch=sm_80", "linked.ptx"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{title}: {}\n{module}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn modules_are_as_expected() {
    for (name, whole_program) in [("symbols.txt", false), ("debug.txt", false), ("whole_programs.txt", true)] {
        let options = Options { whole_program, ..Options::default() };
        let mut all = String::new();
        for (title, files) in cases(name, |text| text) {
            let module = link_files(&files, &options).unwrap_or_else(|error| panic!("{title}: {error}"));
            assert_valid(&title, &module);
            assert_valid(&title, &link_one(&module).unwrap());
            all += &format!("=== {title}\n{}\n", module.trim_start_matches(HEADER).trim_start());
        }
        expect_file![format!("expected/{name}")].assert_eq(&all);
    }
}

#[test]
fn errors_are_as_expected() {
    let explain = |(title, files): (String, Vec<File>)| {
        format!("=== {title}\n{}\n\n", link_files(&files, &Options::default()).expect_err(&title))
    };
    let all: String = cases("errors.txt", |text| text).into_iter().map(explain).collect();
    expect_file!["expected/errors.txt"].assert_eq(&all);
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let results = |save: fn(String) -> String| -> Vec<_> {
        let all = ["symbols.txt", "debug.txt"].into_iter().flat_map(|name| cases(name, save));
        all.map(|(_, files)| link_files(&files, &Options::default())).collect()
    };
    assert_eq!(results(|text| format!("\u{feff}{}\0", text.trim_end().replace('\n', "\r\n"))), results(|text| text));
}

#[test]
fn modules_that_nuls_separate_are_separate_objects() {
    let first = format!("{HEADER}.extern .func f(); .visible .entry k() {{ call f; }}");
    let second = format!("{HEADER}.visible .func f() {{ ret; }}");
    let apart = link_files(&[("first", &first), ("second", &second)], &Options::default()).unwrap();
    assert_eq!(link_one(format!("{first}\0{second}\0")).unwrap(), apart);
}

#[test]
fn a_kept_name_is_fetched_and_must_exist() {
    let members = [member("lib.rmeta", "\0\u{1}"), member("f.o", &format!("{HEADER}.visible .func f() {{ ret; }}"))];
    let files = [("lib.a", format!("!<arch>\n{}", members.concat()))];
    let keeping = |name: &str| link_files(&files, &Options { keep: vec![name.to_owned()], ..Options::default() });
    assert!(keeping("f").unwrap().contains(".visible .func f()"));
    assert_eq!(keeping("g").unwrap_err().to_string(), "undefined symbol `g`");
}

#[test]
fn a_family_target_stays_tied_to_its_family() {
    let files = ["sm_100f", "sm_103"].map(|arch| (arch, format!(".version 8.8 .target {arch} .address_size 64")));
    assert!(link_files(&files, &Options::default()).unwrap().contains(".target sm_103f\n"));
}

#[test]
fn other_formats_are_named() {
    let host_archive = format!("!<arch>\n{}", member("host.o", "\x7fELF"));
    let inputs: [(&[u8], &str); 7] = [
        (b"\x7fELF\x02", "an ELF file"),
        (b"BC\xc0\xde", "LLVM bitcode"),
        (b"\xff\xfe.\0v\0", "UTF-16"),
        (b"!<thin>\n", "thin archive"),
        (b"!<arch>\nshort", "damaged or cut short"),
        (host_archive.as_bytes(), "no member of this archive is PTX"),
        (b"", "expected `.version`"),
    ];
    for (bytes, cause) in inputs {
        let message = link_one(bytes).unwrap_err().to_string();
        assert!(message.starts_with("input: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_long_list_in_static_data_is_ordered() {
    let nodes: String = (0..50_000).map(|n| format!(".visible .global .u64 n{n} = generic(n{});\n", n + 1)).collect();
    let module = link_one(format!("{HEADER}{nodes}.visible .global .u64 n50000;")).unwrap();
    assert!(module.ends_with("n1 = generic(n2);\n.visible .global .u64 n0 = generic(n1);\n"));
}

/// Past 127, a code takes two bytes, and all that follows it moves.
#[test]
fn references_in_debug_data_follow_codes_that_grow() {
    let object = |tag: u8| {
        // A unit with one entry of a kind that no other object has, which refers to itself.
        let abbreviations = format!(".b8 1, 17, 1, 0, 0, 2, 36, 0, 0, 0, 3, {}, 1, 0, 73, 19, 0, 0, 0", tag | 0x80);
        let abbreviations = if tag < 128 { abbreviations } else { abbreviations.replace(", 1, 0, 73", ", 2, 0, 73") };
        let info = ".b32 15 .b16 2 .b32 .debug_abbrev .b8 8, 1, 3 .b32 17 .b8 2, 0";
        ("object", format!("{HEADER}.section .debug_abbrev {{ {abbreviations} }} .section .debug_info {{ {info} }}"))
    };
    let module = link_files(&(0..130).map(object).collect::<Vec<_>>(), &Options::default()).unwrap();
    let Some(Item::Section(info)) = ptxkit_ptx::parse(&module).unwrap().items.pop() else { panic!("{module}") };
    let values = info.lines.into_iter().flat_map(|line| match line {
        SectionLine::Data { values, .. } => values,
        SectionLine::Label(_) => Vec::new(),
    });
    let numbers: Vec<_> =
        values.map(|value| if let SectionValue::Integer(number) = value { number } else { 0 }).collect();
    assert!(numbers.starts_with(&[15, 2, 0, 8, 1, 2, 17, 3, 0]), "{numbers:?}");
    assert!(numbers.ends_with(&[16, 2, 0, 8, 1, 132, 1, 18, 3, 0]), "{numbers:?}");
}

#[test]
fn damaged_inputs_give_an_error_or_a_module_and_never_a_panic() {
    let mut failures = 0;
    let options = Options { whole_program: true, ..Options::default() };
    let names = ["symbols.txt", "debug.txt", "whole_programs.txt"];
    for (_, files) in names.into_iter().flat_map(|name| cases(name, |text| text)) {
        for (index, (_, bytes)) in files.iter().enumerate() {
            for position in 0..bytes.len() {
                let replaced =
                    b"{};\"/9\xe9".map(|byte| [&bytes[..position], &[byte], &bytes[position + 1..]].concat());
                for damaged in replaced.into_iter().chain([bytes[..position].to_vec()]) {
                    let mut files = files.clone();
                    files[index].1 = damaged;
                    failures += usize::from(link_files(&files, &options).is_err());
                }
            }
        }
    }
    assert!(failures > 1000);
}
