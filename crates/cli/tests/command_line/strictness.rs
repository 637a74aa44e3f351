//! Mistakes that a GPU may punish, and so the CPU device does too.

use crate::{Finished, Project, finish};

fn build() -> Project {
    let project = Project::new();
    project.write("strictness.cu", include_str!("../programs/strictness.cu"));
    project.ptxkit("cc -g -arch=sm_70 strictness.cu").succeeds();
    project
}

/// Runs one mistake on each engine. Both must print `expected`.
#[track_caller]
fn commit(project: &Project, mistake: &str, settings: &[(&str, &str)], expected: &str) -> [Finished; 2] {
    ["interpreter", "jit"].map(|engine| {
        let mut command = project.command(project.path("a.out"));
        let finished = finish(command.arg(mistake).env("PTXKIT_ENGINE", engine).envs(settings.iter().copied()));
        assert_eq!(finished.succeeds().trim_end(), expected, "{mistake} on {engine}:\n{}", finished.stderr);
        finished
    })
}

#[test]
fn memory_is_no_kinder_than_a_gpus() {
    let project = build();
    commit(&project, "unwritten", &[], "junk");
    commit(&project, "graph_memory", &[], "cudaSuccess");
    for mistake in ["overrun", "word_atomic", "freed_graph_memory"] {
        commit(&project, mistake, &[], "cudaErrorIllegalAddress");
    }
    for mistake in ["stale_copy", "stale_managed_copy"] {
        commit(&project, mistake, &[], "cudaErrorInvalidValue");
    }
}

#[test]
fn slack_lets_a_small_overrun_through_with_one_warning() {
    let (project, slack) = (build(), [("PTXKIT_CPU_SLACK", "1")]);
    for finished in commit(&project, "overrun", &slack, "cudaSuccess") {
        assert_eq!(finished.stderr.matches("strictness.cu:19").count(), 1, "{}", finished.stderr);
    }
    commit(&project, "far_overrun", &slack, "cudaErrorIllegalAddress");
}

#[test]
fn another_devices_memory_is_open_only_while_access_is_enabled() {
    let (project, two) = (build(), [("PTXKIT_CPU_DEVICES", "2")]);
    for (allowed, refused) in [("peer", "former_peer"), ("shared_pool", "pool")] {
        commit(&project, allowed, &two, "cudaSuccess");
        commit(&project, refused, &two, "cudaErrorIllegalAddress");
    }
}

#[test]
fn output_that_a_gpu_may_drop_is_kept_with_a_warning() {
    let project = build();
    for (mode, warnings) in [("chatter", 1), ("roomy_chatter", 0)] {
        let finished = finish(project.command(project.path("a.out")).arg(mode));
        assert_eq!(finished.succeeds().lines().count(), 3 * 512);
        assert_eq!(finished.stderr.matches("cudaLimitPrintfFifoSize").count(), warnings);
    }
}

#[test]
fn each_board_has_its_own_limits() {
    let project = build();
    // Threads, blocks and KiB of shared memory for a multiprocessor; KiB for a block; and resident blocks of 256.
    for (board, limits) in [
        ("sm_70", "2048 32 96 96 8"),
        ("sm_75", "1024 16 64 64 4"),
        ("sm_80", "2048 32 164 163 8"),
        ("sm_86", "1536 16 100 99 6"),
        ("sm_89", "1536 24 100 99 6"),
        ("sm_90", "2048 32 228 227 8"),
    ] {
        commit(&project, "limits", &[("PTXKIT_CPU_ARCH", board)], limits);
    }
}
