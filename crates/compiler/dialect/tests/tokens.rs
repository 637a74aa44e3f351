//! The forms that are mended by their tokens alone. Those that need clang's diagnostics are among the cases.

use ptxkit_dialect::Source;

const MARKER: &str = "# 1 \"k.cu\"\n";

fn mended(text: &str) -> String {
    let source = Source::new(format!("{MARKER}{text}").as_bytes(), false);
    String::from_utf8_lossy(source.text()).split_once(MARKER).unwrap().1.to_owned()
}

/// Spaces within a line do not count.
#[track_caller]
fn check(before: &str, after: &str) {
    let words =
        |text: &str| Vec::from_iter(text.split('\n').map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    assert_eq!(words(&mended(before)), words(after));
}

#[test]
fn what_clang_takes_is_left_alone() {
    for text in [
        r#"asm("mov.u32 %0, %%laneid; add %k1, %w[x], %=;" : "=r"(a), [x] "r"(b) :: "memory");"#,
        r#"asm("mov %eax, %ebx"); extern int f() __asm__("%name");"#,
        r##"const char *s = R"x(
#define A
asm("%tid" : "=r"(a) "r"(b)) )" k<< <1, 1>> >() )x", c = '"';"##,
        "friend ostream &operator<< <T>(ostream &, V<V<V<T> > > (x)); k<T><<<1, f<int>()>>>(1'000);",
        "alignas(8) static int a; struct __attribute__((packed)) alignas(8) S; int b alignas(8);",
        "#pragma unroll 4\n#pragma omp simd\nfor (;;);\n#pragma unroll\n[[likely]] do {} while (0);",
    ] {
        assert!(!Source::new(text.as_bytes(), false).is_mended(), "{text}");
        assert_eq!(mended(text), text);
    }
}

#[test]
fn assembly_gets_its_percent_signs_and_commas() {
    check(
        r#"asm volatile("{ .reg .pred %q; mov %0, %tid.x; mov %1, %" "smid" "; }" : "=r"(a) "=r"(f(b)) : "r"(c) [d] "r"(d));"#,
        r#"asm volatile("{ .reg .pred %%q; mov %0, %%tid.x; mov %1, %%" "smid" "; }" : "=r"(a) ,"=r"(f(b)) : "r"(c) ,[d] "r"(d));"#,
    );
}

#[test]
fn alignas_goes_first() {
    check(
        "{ extern __attribute__((shared))\n alignas(T) char a[]; }",
        "{ alignas(T) extern __attribute__((shared))\n char a[]; }",
    );
}

#[test]
fn a_launchs_brackets_are_joined_and_keep_their_lines() {
    check("k<A<B>> << <n >> 1, 2 >\n> > (x);", "k<A<B>> <<<n >> 1, 2 >>>\n (x);");
}

#[test]
fn a_pragma_may_come_from_a_macro_or_have_no_loop() {
    check(" #pragma unroll 2 for (;;);", "_Pragma(\"unroll 2\") for (;;);");
    check("x; #pragma message(\"a\")\ny;", "x; _Pragma(\"message(\\\"a\\\")\")\ny;");
    check(
        "#pragma unroll\nint a;\n #pragma unroll\n#pragma unroll 1\nfor (;;);",
        "\nint a;\n\n#pragma unroll 1\nfor (;;);",
    );
}

#[test]
fn only_a_pragma_sees_macros() {
    check(
        "#define A (B + 1)\n#define B 2\n#define C 3\n#undef C\n#pragma unroll A + C\nfor (;;) A;",
        "\n\n\n\n#define A (B + 1)\n#define B 2\n#line 5\n#pragma unroll A + C\n#undef A\n#undef B\n#line 6\nfor (;;) A;",
    );
}

#[test]
fn unfinished_text_is_no_panic() {
    let text = "# 0 \"a\"\n#pragma unroll N\n #pragma x\nasm(\"%a\" : \"r\"(a) \"r\"); static alignas(8) k<< <1>> >(R\"(\u{e9})\");";
    for cut in 0..=text.len() {
        for part in [&text.as_bytes()[..cut], &text.as_bytes()[cut..]] {
            let lines = |source: &Source| source.text().iter().filter(|&&byte| byte == b'\n').count();
            let own = part.iter().filter(|&&byte| byte == b'\n').count();
            assert_eq!(lines(&Source::new(part, true)), lines(&Source::new(b"", true)) + own);
        }
    }
}
