//! Thrust, CUB and libcu++. They have a folder of their own, so a toolchain gains them without being fetched again.

use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use ptxkit_toolchain::{Stage, Thrust};

use crate::apt::Apt;
use crate::{Error, Progress, download_and_unpack, lock};

pub const THRUST: &str = "Thrust and CUB";
const PACKAGES: [&str; 3] = ["libthrust-dev", "libcub-dev", "libcu++-dev"];

/// Fetches the headers unless they are there, and returns their folder.
pub fn setup_thrust(progress: &mut dyn FnMut(Progress)) -> Result<PathBuf, Error> {
    let home = Thrust::in_data_dir()?;
    if home.include_dir().is_none() {
        let lock = lock(home.root(), progress)?;
        if home.include_dir().is_none() {
            lock.replace(home.root(), |stage| fetch(stage, progress))?;
        }
    }
    home.include_dir().ok_or_else(|| Error::Incomplete(THRUST.into()))
}

fn fetch(Stage { work, product }: &Stage, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
    let staged = Thrust::at(product.clone());
    fs::create_dir_all(staged.root())?;
    let apt = Apt::update(&work.join("apt"), progress)?;
    download_and_unpack(&apt, &PACKAGES.map(String::from), staged.root(), progress)?;
    Ok(mend_optional(&staged.include_dir().ok_or_else(|| Error::Incomplete(THRUST.into()))?)?)
}

/// In Thrust 1.17, `optional<T &>::emplace` calls a member that does not exist. clang 19 sees that without any use
/// of the function, and so refuses `<thrust/future.h>` and all of `<thrust/async>`.
fn mend_optional(include_dir: &Path) -> io::Result<()> {
    let header = include_dir.join("thrust/optional.h");
    let broken = "this->construct(std::forward<Args>(args)...);\n  }";
    let mended = "*this = optional(std::forward<Args>(args)...);\n    return value();\n  }";
    fs::write(&header, fs::read_to_string(&header)?.replace(broken, mended))
}
