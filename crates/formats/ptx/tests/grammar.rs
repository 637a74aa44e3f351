//! The inputs are in `inputs/` and the expected output in `snapshots/`. `UPDATE_EXPECT=1` rewrites the latter.

use expect_test::expect_file;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use ptxkit_ptx::ast::{Initializer, Item, Literal, Module, Statement};
use ptxkit_ptx::{Bodies, Names, exported_names, outline, parse, skim};

const HEADER: &str = ".version 8.0 .target sm_80 .address_size 64";

const VALID: [(&str, &str); 4] = [
    ("debug", include_str!("inputs/debug.ptx")),
    ("declarations", include_str!("inputs/declarations.ptx")),
    ("functions", include_str!("inputs/functions.ptx")),
    ("operands", include_str!("inputs/operands.ptx")),
];

fn parsed(text: &str) -> Module {
    parse(text).unwrap_or_else(|error| panic!("{}", error.render("input.ptx", text)))
}

#[test]
fn valid_modules_print_as_their_snapshots_and_round_trip() {
    for (name, text) in VALID {
        let printed = parsed(text).to_string();
        expect_file![format!("snapshots/{name}.ptx")].assert_eq(&printed);
        assert_eq!(parsed(&printed).to_string(), printed, "{name}");
    }
}

#[test]
fn an_outline_and_its_bodies_say_what_the_whole_module_says() {
    for (name, text) in VALID {
        let outline = outline(text, Bodies::Trusted).unwrap();
        let mut bodies = outline.bodies.iter();
        let mut joined = Module { items: Vec::new(), ..outline.module.clone() }.to_string();
        for item in &outline.module.items {
            joined += &match item {
                Item::Function(function) if function.body.is_some() => {
                    let body = bodies.next().unwrap();
                    for names in [Names::All, Names::WithoutPercent] {
                        skim(body, names, drop).unwrap();
                    }
                    format!("{}\n{body}\n", function.head())
                }
                other => format!("{other}\n"),
            };
        }
        let definitions = |text: &str| {
            let mut module = parsed(text);
            module.items.retain(|item| !matches!(item, Item::Function(function) if function.body.is_none()));
            module.to_string()
        };
        assert_eq!(definitions(&joined), definitions(text), "{name}");
    }
}

#[test]
fn exported_names_are_those_defined_with_a_linkage() {
    let text = format!(
        "{HEADER} .visible .global .u32 a[2] = {{1, 2}}, b = 3; .global .u32 private; .extern .global .u32 elsewhere;
        .visible .func declared() .func local() {{ ret; }} .weak .func (.param .b32 out) c(.param .b32 in) {{ ret; }}
        .visible .entry d() .maxntid 1, 1 .pragma \"nounroll\"; {{ /* }} */ }} .common .global .u64 e = generic(a);
        .visible .func f(); .alias f, local; .func private_alias(); .alias private_alias, local;"
    );
    assert_eq!(exported_names(&text).unwrap(), ["a", "b", "c", "d", "e", "f"]);
    assert_eq!(exported_names("hello"), None);
}

#[test]
fn errors_match_their_snapshot() {
    let mut report = String::new();
    for case in include_str!("inputs/errors.txt").split("=== ").skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let text = text.replace("HEADER", HEADER);
        let error = parse(&text).expect_err(title);
        report += &format!("=== {title}\n{}\n", error.render("input.ptx", &text));
    }
    expect_file!["snapshots/errors.txt"].assert_eq(&report);
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    for (name, text) in VALID {
        let expected = parsed(text).to_string();
        let variants = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.trim_end().to_owned(),
            format!("{text}\0\0\0"),
            format!("/* größe */ // 大小\n{text}// no newline after é"),
        ];
        for variant in variants {
            assert_eq!(parsed(&variant).to_string(), expected, "{name}");
        }
    }
}

#[test]
fn spans_cover_the_name_or_the_instruction() {
    let text = format!("\u{feff}// é\r\n{HEADER}\r\n.entry kernel() {{\r\n@p add .s32 a, b, 1 ;\r\n}}");
    let [Item::Function(function)] = &parsed(&text).items[..] else { panic!("expected one function") };
    let Some([Statement::Instruction(add)]) = function.body.as_deref() else { panic!("expected one instruction") };
    for (span, covered, line) in [(function.span, "kernel", 3), (add.span, "add .s32 a, b, 1", 4)] {
        assert_eq!((&text[span.start as usize..span.end as usize], span.line(&text)), (covered, line));
    }
}

#[test]
fn constant_expressions_follow_the_manual() {
    let integer = |value: i64| Literal::Integer(value as u64);
    let double = |value: f64| Literal::F64(value.to_bits());
    let cases = [
        ("0x1F + 017 + 0b101 + 10U + 0", integer(61)),
        ("1 + 2 * 3 - 8 / 2 / 2", integer(5)),
        ("1 << 2 + 1", integer(8)),
        ("1 | 6 ^ 3 & 5", integer(7)),
        ("2 < 3 == 1", integer(1)),
        ("1 || 0 && 0", integer(1)),
        ("0 ? 1 : 0 ? 2 : WARP_SZ", integer(32)),
        ("!5 + !0", integer(1)),
        ("-7 / 2", integer(-3)),
        ("-8 / 2U", integer(0x7fff_ffff_ffff_fffc)),
        ("-7 % 4", integer(1)),
        ("-8 >> 1U", integer(-4)),
        ("(.u64)-8 >> 60", integer(15)),
        ("~7 >> 60", integer(15)),
        ("(.s64)~7 >> 60", integer(-1)),
        ("0x8000000000000000 > 0", integer(1)),
        ("-1 < 0", integer(1)),
        ("-1 < 0U", integer(0)),
        ("(1 ? -1 : 0U) < 0", integer(0)),
        ("(.s64)0x8000000000000000 / -1", integer(i64::MIN)),
        ("1 << 65", integer(2)),
        ("1.5 * -2. + .25e1", double(-0.5)),
        ("0d3FF0000000000000 / 4e0", double(0.25)),
        ("-0.0", double(-0.0)),
        ("1.0 >= 2.0 ? 3.0 : 4.0", double(4.0)),
        ("0d7FF8000000000000 != 0d7FF8000000000000", integer(1)),
        ("0d7FF8000000000000 <= 1.0", integer(0)),
        ("0d7FF0000000000001", Literal::F64(0x7ff0_0000_0000_0001)),
        ("(0fFF800001)", Literal::F32(0xff80_0001)),
    ];
    for (expression, expected) in cases {
        let module = parsed(&format!("{HEADER} .global .b64 x = {expression};"));
        let [Item::Variable(variable)] = &module.items[..] else { panic!("expected one variable") };
        assert_eq!(variable.initializer, Some(Initializer::Literal(expected)), "{expression}");
    }
}

#[test]
fn deep_nesting_is_an_error() {
    let (initializer, operand) = (".global .u32 x = ", ".entry k() { mov a, ");
    let cases = ["{", "(", "-", "(.u64)", "1?", "1?1:", "1+("].map(|opener| (initializer, opener));
    for (start, opener) in cases.into_iter().chain([(".entry k()", "{"), (operand, "{"), (operand, "[a,")]) {
        let error = parse(&format!("{HEADER} {start}{}", opener.repeat(100_000))).unwrap_err();
        assert!(error.message.contains("nested"), "{start}{opener}: {error}");
    }
}

#[test]
fn long_flat_input_needs_no_stack() {
    let (sum, comments) = ("+1".repeat(200_000), "/**/ //\n".repeat(200_000));
    let module = parsed(&format!("{HEADER} {comments} .global .u32 {} = 0{sum};", "x".repeat(200_000)));
    assert!(module.to_string().ends_with("x = 200000;\n"));
}

/// A valid module in which a few ranges are replaced, by noise or by other parts of it.
fn mutated_module() -> impl Strategy<Value = String> {
    let noise = prop_oneof!["[ -~]{0,2}", "[-+(){}\\[\\]<>.,;:|\"\\\\0-9\n\0é]{0,3}"];
    let edit = (any::<Index>(), 0..6usize, noise, any::<Index>(), prop_oneof![Just(0), 0..24usize]);
    (select(&VALID[..]), prop::collection::vec(edit, 1..4)).prop_map(|((_, original), edits)| {
        let mut text: Vec<char> = original.chars().collect();
        for (at, removed, noise, from, copied) in edits {
            let at = at.index(text.len());
            let copy = original.chars().skip(from.index(original.len())).take(copied);
            text.splice(at..text.len().min(at + removed), noise.chars().chain(copy));
        }
        text.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mutated_input_round_trips_or_gives_a_located_error(text in mutated_module()) {
        match parse(&text) {
            Ok(module) => {
                let printed = module.to_string();
                prop_assert_eq!(parsed(&printed).to_string(), printed);
            }
            Err(error) => {
                prop_assert!(text.get(error.span.start as usize..error.span.end as usize).is_some());
                let place = format!("input.ptx:{}:", error.span.line(&text));
                let rendered = error.render("input.ptx", &text);
                prop_assert!(rendered.contains(&place), "{}", rendered);
            }
        }
    }
}
