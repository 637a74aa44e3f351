//! The clients of conda-forge. Each applies the user's own mirror and proxy settings.

use std::path::{Path, PathBuf};
use std::process::Command;

use ptxkit_toolchain::on_path;

use crate::{Error, run};

const TASK: &str = "install conda-forge's packages";

#[derive(Clone, Copy)]
pub(crate) struct Client(&'static str);

impl Client {
    /// Those that are on `PATH`, in the order in which they are tried.
    pub fn available() -> impl Iterator<Item = Self> {
        ["micromamba", "mamba", "conda", "pixi"].into_iter().filter(|name| !on_path(name).is_empty()).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// Installs `packages` from conda-forge alone, in a new `folder`, and returns the environment's prefix.
    pub fn install(self, packages: &[String], folder: &Path) -> Result<PathBuf, Error> {
        let command = || Command::new(self.0);
        if self.0 != "pixi" {
            let create = ["create", "--quiet", "--yes", "--override-channels", "--channel=conda-forge"];
            run(command().args(create).args(packages).arg("--prefix").arg(folder), TASK)?;
            return Ok(folder.to_owned());
        }
        // pixi has no environment without a workspace, and the user's settings say where it puts one.
        let manifest = folder.join("pixi.toml");
        run(command().args(["init", "--channel=conda-forge"]).arg(folder), TASK)?;
        run(command().args(["add", "--manifest-path"]).arg(&manifest).args(packages), TASK)?;
        let prefix = run(command().args(["run", "--manifest-path"]).arg(&manifest).arg("echo $CONDA_PREFIX"), TASK)?;
        Ok(prefix.lines().last().unwrap_or_default().into())
    }
}
