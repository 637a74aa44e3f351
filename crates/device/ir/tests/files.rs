//! File tests of the text form and the verifier.

use ptxkit_ir::{Program, verify};

#[test]
fn every_kind_of_line_reads_back_as_it_was_printed() {
    let text = include_str!("files/everything.ir");
    let program: Program = text.parse().unwrap();
    assert_eq!(verify(&program), Ok(()));
    assert_eq!(program.to_string(), text);
}

/// Each case of the file starts with a line `; error: MESSAGE`.
#[test]
fn each_malformed_program_is_refused_for_its_own_reason() {
    let cases = Vec::from_iter(include_str!("files/malformed.ir").split("; error: ").skip(1));
    assert!(cases.len() > 20);
    for case in cases {
        let (expected, text) = case.split_once('\n').unwrap();
        let verdict = text.parse::<Program>().map_err(|error| error.to_string()).and_then(|program| verify(&program));
        assert_eq!(verdict, Err(expected.to_owned()), "{text}");
    }
}

#[test]
fn no_damage_to_one_word_makes_the_parser_or_the_verifier_panic() {
    let words = Vec::from_iter(include_str!("files/everything.ir").split(' '));
    for index in 0..words.len() {
        for replacement in ["", "r99", "b99", "f9", "s99", "0", "\n"] {
            let text = [&words[..index], &[replacement], &words[index + 1..]].concat().join(" ");
            if let Ok(program) = text.parse::<Program>()
                && verify(&program).is_ok()
            {
                assert!(program.to_string().parse::<Program>().is_ok(), "{text}");
            }
        }
    }
}
