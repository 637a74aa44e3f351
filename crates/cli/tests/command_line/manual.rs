//! Runs the commands that the manual shows, on the project's examples.

use std::path::{Path, PathBuf};

use crate::{Project, finish};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).map(|page| (page.clone(), std::fs::read_to_string(page).unwrap()))
}

/// A folder that has `examples`, and all that is in that.
fn among_examples() -> Project {
    let (project, examples) = (Project::new(), Path::new(ROOT).join("examples"));
    let link = |from: &Path, to: PathBuf| std::os::unix::fs::symlink(from, to).unwrap();
    link(&examples, project.path("examples"));
    examples.read_dir().unwrap().flatten().for_each(|file| link(&file.path(), project.path("").join(file.file_name())));
    project
}

/// A block whose fence says `sh test` runs as it stands.
#[test]
fn the_marked_blocks_run() {
    let programs = Path::new(env!("CARGO_BIN_EXE_ptxkit")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());

    let mut count = 0;
    for (page, text) in pages() {
        for block in text.split("```sh test\n").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            let finished = finish(among_examples().command("sh").args(["-ec", block]).env("PATH", &path));
            assert_eq!(finished.status, Some(0), "{}:\n{block}\n{}", page.display(), finished.stderr);
            count += 1;
        }
    }
    assert!(count >= 8, "only {count} blocks are marked");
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
