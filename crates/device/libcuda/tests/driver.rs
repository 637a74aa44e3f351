//! C programs that use the driver as its clients do. Each checks its own calls; what it prints is checked here.

mod support;

use support::{DRIVER, Install, Printed, run};

fn build(source: &str) -> Install {
    let install = Install::with_driver();
    install.build(source, "program", &[DRIVER]);
    install
}

fn printed_by(source: &str) -> Printed {
    let install = build(source);
    run(&mut install.command("program", &["cpu"]))
}

#[test]
fn calls_need_a_live_context_and_live_handles() {
    assert_eq!(printed_by("contexts.c").stderr, "");
}

#[test]
fn transfers_stay_within_their_allocations() {
    assert_eq!(printed_by("memory.c").stderr, "");
}

#[test]
fn launches_are_checked() {
    assert_eq!(printed_by("launches.c").stderr, "");
}

#[test]
fn streams_are_asynchronous_and_ordered() {
    assert_eq!(printed_by("streams.c").stderr, "");
}

#[test]
fn short_work_behaves_the_same_on_the_thread_that_waits_for_it() {
    let install = Install::with_driver();
    install.build("waiting_thread.c", "program", &[DRIVER, "-lm"]);
    let stderr = run(&mut install.command("program", &["cpu"])).stderr;
    assert!(stderr.matches("ptxkit: ").count() == 1 && stderr.contains("add_once_open"), "{stderr}");
}

#[test]
fn graphs_are_built_edited_and_launched() {
    assert_eq!(printed_by("graphs.c").stderr, "");
}

#[test]
fn a_capture_is_spoilt_by_what_a_gpu_refuses() {
    assert_eq!(printed_by("capture.c").stderr, "");
}

#[test]
fn stream_ordered_memory_is_accounted_for_and_freed_once() {
    assert_eq!(printed_by("pools.c").stderr, "");
}

#[test]
fn mappings_keep_to_their_reservations_and_their_rights() {
    let stderr = printed_by("virtual_memory.c").stderr;
    for reason in ["read-only", "cuMemSetAccess has not opened it to device 0", "no device allocation is there"] {
        assert_eq!(stderr.matches(reason).count(), 1, "{reason} in:\n{stderr}");
    }
}

#[test]
fn memory_and_events_are_shared_with_another_process() {
    let stderr = printed_by("sharing.c").stderr;
    assert!(stderr.matches("ptxkit: ").count() == 1 && stderr.contains("has ended before its work did"), "{stderr}");
}

#[test]
fn streams_write_values_and_wait_for_them() {
    assert_eq!(printed_by("memory_operations.c").stderr, "");
}

#[test]
fn attributes_and_hints_are_checked_and_kept() {
    assert_eq!(printed_by("attributes.c").stderr, "");
}

#[test]
fn nodes_of_any_kind_keep_their_rules_and_graphs_their_user_objects() {
    let stderr = printed_by("any_node.c").stderr;
    for reason in ["no conditional node uses", "may hold only"] {
        assert_eq!(stderr.matches(reason).count(), 1, "{reason} in:\n{stderr}");
    }
}

#[test]
fn arrays_and_textures_keep_to_their_shapes() {
    assert_eq!(printed_by("arrays.c").stderr, "");
}

#[test]
fn a_library_is_a_module_in_each_context() {
    assert_eq!(printed_by("libraries.c").stderr, "");
}

#[test]
fn names_are_found_by_version_and_what_is_missing_says_so() {
    let stderr = printed_by("lookup.c").stderr;
    for reason in ["cuMulticastCreate is not supported", "cuGetExportTable", "Rebuild it from source", "clusters"] {
        assert_eq!(stderr.matches(reason).count(), 1, "{reason} in:\n{stderr}");
    }
}

#[test]
fn a_load_error_is_explained_in_one_place() {
    let stderr = printed_by("modules.c").stderr;
    for reason in ["printed mistake", "99.0", "sm_90", "cubin"] {
        assert!(stderr.contains(reason), "{reason} is not in:\n{stderr}");
    }
    assert!(!stderr.contains("logged mistake"), "{stderr}");
}

#[test]
fn code_is_linked_at_run_time() {
    assert_eq!(printed_by("linking.c").stderr, "");
}

#[test]
fn a_fault_is_sticky_and_explained_once() {
    let stderr = printed_by("faults.c").stderr;
    assert!(stderr.matches("ptxkit: ").count() == 1 && stderr.contains("store"), "{stderr}");
}

#[test]
fn kernel_output_has_a_fixed_place_among_the_hosts() {
    assert_eq!(printed_by("printing.c").stdout, "host\ndevice\ndevice\ncallback\ndevice\nend\n");
}

#[test]
fn the_environment_shapes_the_devices() {
    let install = build("devices.c");
    let with = |variables: &[(&str, &str)]| run(install.command("program", &["cpu"]).envs(variables.iter().copied()));
    assert_eq!(with(&[]).stdout, "0\nptxkit 8.0\n");
    assert_eq!(
        with(&[("PTXKIT_CPU_ARCH", "sm_75"), ("PTXKIT_CPU_DEVICES", "2")]).stdout,
        "0\nptxkit 7.5\nptxkit 7.5\n"
    );
    for variable in ["PTXKIT_CPU_ARCH", "PTXKIT_CPU_DEVICES", "PTXKIT_ENGINE"] {
        let Printed { stdout, stderr } = with(&[(variable, "many")]);
        assert_eq!(stdout, "1\n");
        assert!(stderr.contains(variable) && stderr.contains("many"), "{stderr}");
    }
}
