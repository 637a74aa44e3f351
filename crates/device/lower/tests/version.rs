//! The `.version` that instructions and parameters need. Each line of `inputs/versions.txt` has a version, a target and
//! an instruction. ptxas must take each at the version, and both it and the device refuse it at the one before.

use std::process::Command;

use ptxkit_ir::window;
use ptxkit_lower::{Error, RedZones, Symbols, lower_kernel, needed_version};
use ptxkit_ptx::{Bodies, outline};
use ptxkit_target::{Arch, IsaVersion};

fn module(version: IsaVersion, arch: Arch, parameter: &str, instruction: &str) -> String {
    format!(
        ".version {version}\n.target {arch}\n.address_size 64\n.entry k(.param .u32 parameter, .param {parameter}) {{\n\
         .reg .pred %p<2>; .reg .b16 %h<2>; .reg .b32 %r<4>; .reg .f32 %f<4>; .reg .b64 %d<4>;\n{}{instruction};\n}}\n",
        if instruction.contains("%q") { ".reg .b128 %q0;" } else { "" }
    )
}

fn lower(text: &str) -> Result<(), Error> {
    let symbols = Symbols::new(ptxkit_ptx::parse(text).unwrap(), window::FUNCTIONS)?;
    lower_kernel(&symbols, symbols.kernel("k").unwrap(), RedZones::Off).map(drop)
}

fn check(expected: &str, arch: &str, parameter: &str, instruction: &str) {
    let (expected, arch): (IsaVersion, Arch) = (expected.parse().unwrap(), arch.parse().unwrap());
    let oldest = arch.first_isa().unwrap().max(IsaVersion::PORTABLE);
    let text = |version| module(version, arch, parameter, instruction);
    assert_eq!(needed_version(&outline(&text(oldest), Bodies::Checked).unwrap()), expected, "{instruction}");
    assert_eq!(needed_version(&outline(&text(IsaVersion::NEWEST), Bodies::Checked).unwrap()), IsaVersion::NEWEST);

    let ptxas = ptxkit_cases::ptxas();
    let assemble = |version| {
        let arguments = [&format!("-arch={arch}"), "-o", "/dev/null", "--input-as-string", &text(version)];
        Command::new(&ptxas).args(arguments).output().unwrap()
    };
    let output = assemble(expected);
    assert!(output.status.success(), "{instruction}: {}", String::from_utf8_lossy(&output.stderr));
    assert!(!matches!(lower(&text(expected)), Err(Error::Invalid(_))), "the device calls {instruction} invalid");
    if expected > oldest {
        let earlier = IsaVersion::new(expected.major, expected.minor - 1);
        assert!(!assemble(earlier).status.success(), "{earlier} has {instruction}");
        assert!(lower(&text(earlier)).is_err(), "the device takes {instruction} in {earlier}");
    }
}

#[test]
fn instructions_need_the_version_that_brought_them() {
    for line in include_str!("inputs/versions.txt").lines() {
        let [version, arch, instruction] = Vec::from_iter(line.splitn(3, ' '))[..] else { panic!("{line}") };
        check(version, arch, ".u32 second", instruction);
    }
}

#[test]
fn large_parameters_need_a_later_version() {
    check("8.0", "sm_80", ".align 4 .b8 second[4348]", "ret");
    check("8.1", "sm_80", ".align 8 .b8 second[4348]", "ret");
}
