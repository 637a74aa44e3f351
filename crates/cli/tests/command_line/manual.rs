//! Runs the commands that the manual shows, on the project's examples.

use std::path::{Path, PathBuf};

use crate::{Project, finish};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// As root, and on few cores.
const MPI_ANYWHERE: [(&str, &str); 3] = [
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
];

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).map(|page| (page.clone(), std::fs::read_to_string(page).unwrap()))
}

/// A folder that has `examples`, and all that is in that.
fn among_examples() -> Project {
    let (project, examples) = (Project::plain(), Path::new(ROOT).join("examples"));
    for (from, to) in [(examples.clone(), "examples"), (examples.join("."), ".")] {
        finish(project.command("cp").arg("-r").arg(from).arg(to)).succeeds();
    }
    project
}

/// A block whose fence says `sh test` runs as it stands, in the folder that the page's earlier blocks have left.
#[test]
fn the_marked_blocks_run() {
    let programs = Path::new(env!("CARGO_BIN_EXE_ptxkit")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());

    let mut count = 0;
    for (page, text) in pages() {
        let project = among_examples();
        for block in text.split("```sh test\n").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            // `-e` overlooks a failure before `&&`.
            let script = block.replace(" && ", "; ");
            let finished = finish(project.command("sh").args(["-ec", &script]).env("PATH", &path).envs(MPI_ANYWHERE));
            assert_eq!(finished.status, Some(0), "{}:\n{block}\n{}", page.display(), finished.stderr);
            count += 1;
        }
    }
    assert!(count >= 16, "only {count} blocks are marked");
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let kept = heading.trim_start_matches(['#', ' ']).chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = std::fs::read_to_string(&file).unwrap_or_default();
            let has_section = text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            assert!(file.exists() && (section.is_empty() || has_section), "{}: {link}", page.display());
        }
    }
}
