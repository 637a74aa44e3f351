use crate::DEVICE_TRIPLE;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot tell how wide the pointers of `{0}` are; a host triple looks like x86_64-linux-gnu")]
pub struct UnknownHost(String);

const NARROW_DEVICE_TRIPLE: &str = "nvptx-nvidia-cuda";

/// How processors' names start. A 64-bit name often starts with its 32-bit relative's, so these are tried first.
const WIDE_PROCESSORS: &[&str] = &[
    "x86_64",
    "amd64",
    "aarch64",
    "arm64",
    "powerpc64",
    "ppc64",
    "riscv64",
    "mips64",
    "loongarch64",
    "sparc64",
    "sparcv9",
    "s390x",
];
const NARROW_PROCESSORS: &[&str] =
    &["i386", "i486", "i586", "i686", "arm", "thumb", "powerpc", "ppc", "riscv32", "mips", "loongarch32", "sparc"];

/// How the parts of a triple end that give a 64-bit processor 32-bit pointers.
const NARROW_ABIS: &[&str] = &["x32", "ilp32", "abin32", "_32"];

/// The triple of device code whose pointers are as wide as those of `host`, so that both lay out data alike.
pub fn device_triple(host: &str) -> Result<&'static str, UnknownHost> {
    let is_one_of = |processors: &[&str]| processors.iter().any(|name| host.starts_with(name));
    let has_narrow_abi = host.split('-').any(|part| NARROW_ABIS.iter().any(|abi| part.ends_with(abi)));
    match (is_one_of(WIDE_PROCESSORS), is_one_of(NARROW_PROCESSORS)) {
        (true, _) if !has_narrow_abi => Ok(DEVICE_TRIPLE),
        (false, false) => Err(UnknownHost(host.to_owned())),
        _ => Ok(NARROW_DEVICE_TRIPLE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_width_of_the_hosts_pointers_decides() {
        for host in ["x86_64-pc-windows-msvc", "aarch64-linux-gnu", "arm64-apple-darwin", "ppc64le-linux", "riscv64"] {
            assert_eq!(device_triple(host), Ok("nvptx64-nvidia-cuda"), "{host}");
        }
        for host in ["i686-linux-gnu", "armv7-linux-gnueabihf", "x86_64-linux-gnux32", "aarch64-linux-gnu_ilp32"] {
            assert_eq!(device_triple(host), Ok("nvptx-nvidia-cuda"), "{host}");
        }
        for host in ["", "linux", "nvptx64-nvidia-cuda"] {
            assert!(device_triple(host).is_err(), "{host}");
        }
    }
}
