//! Compiling for a Windows host: its ABI, and the headers of its C and C++ libraries.

use std::path::Path;

use ptxkit_toolchain::Clang;

use crate::Error;
use crate::invocation::answer_of;
use crate::options::Options;
use crate::prelude::include_folders;

/// With these, clang takes mingw-w64's headers and libstdc++'s under MSVC's ABI.
#[rustfmt::skip]
const AS_GCC: &[&str] = &[
    "-fgnuc-version=12", "-fno-ms-compatibility", "-fno-delayed-template-parsing",
    // The headers test for the keyword with `#ifdef`.
    "-D__declspec=__declspec",
    // The object is going to meet Microsoft's C library, which lacks mingw-w64's own `printf`. libstdc++ asks for that
    // one, unless stdio.h has come first.
    "-D_UCRT", "-D__USE_MINGW_ANSI_STDIO=0", "-include", "stdio.h",
    // Under this ABI, each object would get a copy of the headers' inline functions, used or not.
    "-D__CRT__NO_INLINE",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowsAbi {
    Msvc,
    MinGw,
}

impl WindowsAbi {
    /// `None` for the triple of another system.
    pub fn of(triple: &str) -> Option<Self> {
        let has = |start: &str| triple.split('-').any(|part| part.starts_with(start));
        match has("windows") || has("win32") {
            _ if has("mingw") => Some(Self::MinGw),
            true if has("gnu") => Some(Self::MinGw),
            true => Some(Self::Msvc),
            false => None,
        }
    }
}

/// What each run of clang needs, if the host is Windows. Where the user's flags and variables lead to no headers, as
/// they do to a Windows SDK, those of mingw-w64 serve.
pub(crate) fn flags_for(options: &Options, clang: &Clang) -> Result<Vec<String>, Error> {
    let (Some(abi), Some(triple)) = (options.windows_abi(), &options.host_triple) else { return Ok(Vec::new()) };
    // The device's side must pack bit-fields as the host does. By itself, clang sees to that only for MSVC's ABI.
    let mut flags = vec!["-mms-bitfields".to_owned()];
    if options.sources().next().is_none() {
        return Ok(flags);
    }
    // clang says which folders it searches, and which headers it has read.
    let probe = |triple: &str| {
        let mut command = clang.command();
        command.arg(format!("--target={triple}")).args(&options.common_flags).args(&options.host_flags);
        answer_of(command.args(["-w", "-v", "-M", "-include", "assert.h", "-x", "c++", "/dev/null"]))
    };
    let is_mingw = match probe(triple) {
        Ok(said) => said.contains("_mingw.h"),
        Err(Error::NoAnswer { said, .. }) if said.contains("'assert.h' file not found") => {
            let processor = triple.split('-').next().unwrap_or_default();
            let said = probe(&format!("{processor}-w64-mingw32")).map_err(|_| lacks_headers(triple, abi))?;
            for folder in include_folders(&said).into_iter().filter(|folder| folder.is_dir()) {
                let is_for_cxx = folder.ancestors().any(|it| it.file_name() == Some("c++".as_ref()));
                flags.push(joined(if is_for_cxx { "-stdlib++-isystem" } else { "-idirafter" }, folder));
            }
            true
        }
        // The compile is going to explain it, unless it was one of mingw-w64's headers that failed.
        Err(Error::NoAnswer { said, .. }) => said.contains("mingw"),
        Err(error) => return Err(error),
    };
    flags.extend(AS_GCC.iter().filter(|_| is_mingw && abi == WindowsAbi::Msvc).map(|&flag| flag.to_owned()));
    Ok(flags)
}

fn joined(flag: &str, folder: &Path) -> String {
    format!("{flag}{}", folder.display())
}

fn lacks_headers(triple: &str, abi: WindowsAbi) -> Error {
    let own = match abi {
        WindowsAbi::Msvc => "name a Windows SDK with `-Xmicrosoft-windows-sys-root DIR` or INCLUDE",
        WindowsAbi::MinGw => "name a copy of it with --sysroot",
    };
    Error::Usage(format!(
        "there are no C and C++ headers for {triple}; install mingw-w64 (on Debian, g++-mingw-w64-x86-64-win32), or {own}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triple_tells_the_abi() {
        for (triple, expected) in [
            ("x86_64-pc-windows-msvc19.38", Some(WindowsAbi::Msvc)),
            ("aarch64-windows", Some(WindowsAbi::Msvc)),
            ("x86_64-w64-mingw32", Some(WindowsAbi::MinGw)),
            ("x86_64-pc-windows-gnu", Some(WindowsAbi::MinGw)),
            ("x86_64-linux-gnu", None),
        ] {
            assert_eq!(WindowsAbi::of(triple), expected, "{triple}");
        }
    }
}
