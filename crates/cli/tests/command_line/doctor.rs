use crate::{Project, finish};

#[test]
fn a_sound_machine_has_no_problem() {
    let report = Project::new().ptxkit("doctor");
    for line in ["it builds a program", "NVIDIA driver", "ptxkit CPU", "of 2.0 GiB"] {
        assert!(report.succeeds().contains(line), "no `{line}` in:\n{}", report.stdout);
    }
}

#[test]
fn each_problem_comes_with_its_remedy() {
    let project = Project::new();
    project.write("file", "");
    let mut command = project.ptxkit_command("doctor");
    command.env("PTXKIT_CLANG", "no/clang").env("PTXKIT_DEVICE", "tpu").env("PTXKIT_CPU_ARCH", "80");
    let report = finish(command.env("PTXKIT_CACHE", "file/cache").env("TMPDIR", project.path("")));
    report.fails(1, "4 of these need mending");
    for remedy in ["unset PTXKIT_CLANG", "unset PTXKIT_DEVICE", "unset the variable", "export PTXKIT_CACHE="] {
        assert!(report.stdout.contains(&format!("mend with: {remedy}")), "no `{remedy}` in:\n{}", report.stdout);
    }
}

#[test]
fn bash_completes_the_commands() {
    let project = Project::new();
    project.write("script", project.ptxkit("completions bash").succeeds());
    let complete = "source ./script; COMP_WORDS=(ptxkit doc) COMP_CWORD=1; _ptxkit ptxkit doc ptxkit; echo $COMPREPLY";
    assert_eq!(finish(project.command("bash").args(["-c", complete])).succeeds(), "doctor\n");
}
