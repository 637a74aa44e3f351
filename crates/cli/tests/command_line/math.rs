//! The PTX of device math: how long it is, and what the flags for speed make of it. `cases/cuda` checks its values.

use crate::Project;

/// The opcodes of a kernel for each expression, which is in `x` and `y` of the type that comes with it.
fn kernels(flags: &str, expressions: &[(&str, String)]) -> Vec<Vec<String>> {
    let kernel = |(index, (ty, expression)): (usize, &(&str, String))| {
        format!(
            "extern \"C\" __global__ void k{index}({ty} *out, const {ty} *in) {{
               int i = blockIdx.x * blockDim.x + threadIdx.x;
               {ty} x = in[i], y = in[i + 1];
               out[i] = {expression};
             }}\n"
        )
    };
    let project = Project::new();
    project.write("k.cu", &String::from_iter(expressions.iter().enumerate().map(kernel)));
    let finished = project.ptxkit(&format!("cc -ptx -g0 {flags} k.cu -o -"));
    let opcodes = |index| {
        let body = finished.succeeds().split(".entry ").find(|it| it.starts_with(&format!("k{index}("))).unwrap();
        let statements = body.split("\n}").next().unwrap().lines().map(str::trim).filter(|line| line.ends_with(';'));
        let instructions = statements.filter(|line| !line.starts_with('.'));
        let opcode = |line: &str| line.split_whitespace().find(|word| !word.starts_with('@')).unwrap().to_owned();
        instructions.map(opcode).collect()
    };
    (0..expressions.len()).map(opcodes).collect()
}

#[test]
fn a_call_takes_at_most_three_tenths_more_instructions_than_with_nvcc() {
    let precise = [
        ("float", "tanhf(x)", 38),
        ("float", "erff(x)", 42),
        ("float", "erfcf(x)", 85),
        ("float", "powf(x, y)", 142),
        ("float", "exp2f(x)", 15),
        ("double", "atan2(x, y)", 99),
    ];
    let fast = [("float", "expf(x)", 16), ("float", "powf(x, y)", 18), ("float", "tanf(x)", 17)];
    for (flags, rows) in [("", &precise[..]), ("--use_fast_math", &fast)] {
        let expressions = Vec::from_iter(rows.iter().map(|&(ty, call, _)| (ty, call.to_owned())));
        for (opcodes, &(_, call, with_nvcc)) in kernels(flags, &expressions).iter().zip(rows) {
            let count = opcodes.len();
            assert!(
                count > 14 && count * 10 <= with_nvcc * 13,
                "{flags} {call} takes {count}, and {with_nvcc} with nvcc"
            );
        }
    }
}

#[test]
fn float_functions_use_no_double_no_call_and_no_stack() {
    let of_one = "acos acosh asin asinh atan atanh cbrt cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf erfc erfcinv erfcx \
                  erfinv exp exp10 exp2 expm1 j0 j1 lgamma log log10 log1p log2 logb normcdf normcdfinv rcbrt rsqrt sin \
                  sinh sinpi tan tanh tgamma y0 y1";
    let others = ["atan2f(x, y)", "fmodf(x, y)", "hypotf(x, y)", "jnf(y, x)", "pow(x, (int)y)", "powf(x, y)"];
    let calls = of_one.split_whitespace().map(|name| format!("{name}f(x)")).chain(others.map(String::from));
    let expressions = Vec::from_iter(calls.chain(["rnorm3df(x, y, 1) + ynf(y, x)".into()]).map(|call| ("float", call)));
    for (opcodes, (_, call)) in kernels("", &expressions).iter().zip(&expressions) {
        let is_slow = |opcode: &&String| ["f64", "call", "local"].iter().any(|part| opcode.contains(part));
        assert_eq!(opcodes.iter().find(is_slow), None, "{call}");
    }
}

#[test]
fn clangs_own_fast_math_leaves_powf_able_to_take_a_negative_base() {
    let power = [("float", "powf(x, y)".to_owned())];
    let has_logarithm = |flags| kernels(flags, &power)[0].iter().any(|opcode| opcode.starts_with("lg2"));
    assert!(has_logarithm("--use_fast_math") && !has_logarithm("-ffast-math"));
}

#[test]
fn division_and_roots_are_approximate_where_the_flags_say() {
    let expressions = ["x / y", "sqrtf(x)", "__fdiv_rn(x, y)", "__fsqrt_rn(x)"].map(|it| ("float", it.to_owned()));
    for (flags, expected) in [
        ("", "div.rn.f32 sqrt.rn.f32 div.rn.f32 sqrt.rn.f32"),
        ("-prec-div=false", "div.full.f32 sqrt.rn.f32 div.rn.f32 sqrt.rn.f32"),
        ("-prec-sqrt=false", "div.rn.f32 sqrt.approx.f32 div.rn.f32 sqrt.rn.f32"),
        ("--use_fast_math", "div.approx.ftz.f32 sqrt.approx.ftz.f32 div.rn.ftz.f32 sqrt.rn.ftz.f32"),
        ("-prec-div=true -prec-sqrt=true -ftz=false --use_fast_math", "div.rn.f32 sqrt.rn.f32 div.rn.f32 sqrt.rn.f32"),
    ] {
        let mut opcodes = kernels(flags, &expressions).concat();
        opcodes.retain(|opcode| opcode.starts_with("div") || opcode.starts_with("sqrt"));
        assert_eq!(opcodes.join(" "), expected, "{flags}");
    }
}
