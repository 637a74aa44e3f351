//! Which driver a program gets, with a stand-in for NVIDIA's in the folder `nvidia`.

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Command;

use ptxkit_cuapi::survey_nvidia;

use crate::support::{DRIVER, Install, Printed, run};
use crate::{RUNTIME, build};

const STAND_IN: &str = "nvidia/libcuda.so.1";
const CPU: &str = "ptxkit CPU (sm_80)";
const NO_DEVICE: &str = "cudaErrorNoDevice";
const NOT_INITIALIZED: &str = "cudaErrorInitializationError";

fn with_stand_in(source: &str) -> Install {
    let install = build(source, &[RUNTIME]);
    install.build("stand_in.c", STAND_IN, &["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1"]);
    install
}

fn program(install: &Install, device: &str, init_status: u32, boards: u32) -> Command {
    let mut command = install.command("program", &[".", "nvidia"]);
    command.env("PTXKIT_DEVICE", device);
    command.env("STAND_IN_STATUS", init_status.to_string()).env("STAND_IN_BOARDS", boards.to_string());
    command
}

/// `reason` is a part of the one message, or empty for none.
#[track_caller]
fn expect(command: &mut Command, outcome: &str, reason: &str) {
    let Printed { stdout, stderr } = run(command);
    assert_eq!(stdout.trim_end(), outcome, "{command:?}\n{stderr}");
    assert!(
        stderr.contains(reason) && stderr.lines().count() == usize::from(!reason.is_empty()),
        "{command:?}\n{stderr}"
    );
}

#[test]
fn only_the_absence_of_a_gpu_leads_to_the_cpu() {
    let install = with_stand_in("which_device.c");
    for (device, init_status, boards, outcome, reason) in [
        ("", 0, 1, "board 0", ""),
        ("auto", 0, 2, "board 0", ""),
        ("auto", 0, 0, CPU, ""),
        ("auto", 100, 1, CPU, ""),
        ("auto", 34, 1, CPU, ""),
        ("auto", 803, 1, "cudaErrorSystemDriverMismatch", "does not match the kernel module"),
        ("auto", 999, 1, "cudaErrorUnknown", "PTXKIT_DEVICE=cpu"),
        ("gpu", 0, 1, "board 0", ""),
        ("gpu", 100, 1, NO_DEVICE, "finds no board"),
        ("gpu", 34, 1, NO_DEVICE, "not installed"),
        ("cpu", 0, 1, CPU, ""),
        ("cpu", 999, 1, CPU, ""),
        ("GPU", 0, 1, NOT_INITIALIZED, "`GPU`; it takes auto, gpu or cpu"),
    ] {
        expect(&mut program(&install, device, init_status, boards), outcome, reason);
    }
}

#[test]
fn a_driver_that_does_not_load_is_not_an_absent_one() {
    let install = build("which_device.c", &[RUNTIME]);
    std::fs::write(install.path(STAND_IN), "damaged").unwrap();
    expect(&mut program(&install, "auto", 0, 1), NOT_INITIALIZED, "installed but does not load");
    expect(&mut program(&install, "cpu", 0, 1), CPU, "");
}

#[test]
fn with_no_stand_in_the_choice_agrees_with_the_survey() {
    let install = build("which_device.c", &[RUNTIME]);
    let survey = survey_nvidia().unwrap();
    expect(&mut program(&install, "auto", 0, 0), survey.boards.first().map_or(CPU, |board| &board.name), "");
}

#[test]
fn our_driver_on_the_search_path_is_not_taken_for_a_gpu() {
    let install = build("which_device.c", &[RUNTIME]);
    expect(install.command("program", &[".", "cpu"]).env("PTXKIT_DEVICE", "gpu"), NO_DEVICE, "not installed");
}

#[test]
fn our_driver_is_found_beside_the_real_file_of_the_runtime() {
    let install = build("which_device.c", &[RUNTIME]);
    std::os::unix::fs::symlink(install.path(RUNTIME), install.path("links/libcudart.so.12")).unwrap();
    let mut program = install.command("program", &["links"]);
    expect(program.env("PTXKIT_DEVICE", "cpu"), CPU, "");
    std::fs::remove_file(install.path(DRIVER)).unwrap();
    expect(&mut program, NOT_INITIALIZED, DRIVER);
}

#[test]
fn a_choice_that_was_left_open_is_said_once_on_a_terminal() {
    let install = with_stand_in("which_device.c");
    let said = |device, boards| stderr_on_a_terminal(program(&install, device, 0, boards));
    assert_eq!(said("auto", 0), "ptxkit: no NVIDIA GPU was found; running on the CPU device\r\n");
    assert_eq!(said("auto", 1), "ptxkit: running on the GPU\r\n");
    assert_eq!(said("cpu", 0), "");
}

#[test]
fn an_old_driver_serves_what_it_has() {
    let install = with_stand_in("old_driver.c");
    expect(&mut program(&install, "gpu", 0, 1), "", "");
}

/// The loader reads its search path as a process starts, so this test runs a copy of itself.
#[test]
fn a_survey_lists_the_boards() {
    if std::env::var_os("STAND_IN_BOARDS").is_some() {
        let survey = survey_nvidia().map(|survey| {
            let boards: Vec<_> = survey.boards.iter().map(|board| format!("{} {}", board.name, board.arch)).collect();
            (survey.driver_version, boards.join(", "))
        });
        return eprint!("{:?}", survey.map_err(|error| error.code()));
    }
    let install = with_stand_in("which_device.c");
    std::fs::remove_file(install.path("program")).unwrap();
    std::os::unix::fs::symlink(std::env::current_exe().unwrap(), install.path("program")).unwrap();
    let survey = |init_status, boards| {
        let arguments = ["--exact", "--nocapture", "selection::a_survey_lists_the_boards"];
        run(program(&install, "cpu", init_status, boards).args(arguments)).stderr
    };
    assert_eq!(survey(0, 2), r#"Ok((Some(11040), "board 0 sm_75, board 1 sm_86"))"#);
    assert_eq!(survey(100, 2), r#"Ok((Some(11040), ""))"#);
    assert_eq!(survey(34, 2), r#"Ok((None, ""))"#);
    assert_eq!(survey(999, 2), "Err(unknown error (CUDA error 999))");
}

fn stderr_on_a_terminal(mut command: Command) -> String {
    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: the two descriptors are writable, and the null arguments are optional.
    let status =
        unsafe { libc::openpty(&mut screen, &mut terminal, std::ptr::null_mut(), std::ptr::null(), std::ptr::null()) };
    assert_eq!(status, 0, "{}", std::io::Error::last_os_error());
    // SAFETY: `openpty` has just opened both.
    let (mut screen, terminal) = unsafe { (File::from_raw_fd(screen), OwnedFd::from_raw_fd(terminal)) };
    run(command.stderr(terminal));
    drop(command);
    let mut shown = Vec::new();
    // A terminal that has been closed reports its end as an error.
    assert_eq!(screen.read_to_end(&mut shown).unwrap_err().raw_os_error(), Some(libc::EIO));
    String::from_utf8(shown).unwrap()
}
