use std::fmt;
use std::str::FromStr;

/// A version of the PTX instruction set, as in `.version 8.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IsaVersion {
    pub major: u8,
    pub minor: u8,
}

/// A release of CUDA, as 1000 × major + 10 × minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CudaVersion(pub i32);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a PTX ISA version; one looks like 8.5")]
pub struct BadIsaVersion(String);

impl IsaVersion {
    /// The newest version whose grammar ptxkit reads.
    pub const NEWEST: Self = Self::new(9, 1);

    /// The newest version that every CUDA 12 driver loads, for code that will meet a driver we cannot ask.
    pub const PORTABLE: Self = Self::loaded_by(CudaVersion(12000));

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// The newest version that a driver loads. PTX ISA, "Release Notes".
    pub const fn loaded_by(driver: CudaVersion) -> Self {
        let minor = driver.minor() as u8;
        match driver.major() {
            ..=7 => Self::new(4, 2),
            8 => Self::new(5, 0),
            9 => Self::new(6, minor),
            10 => Self::new(6, 3 + minor),
            11 => Self::new(7, minor),
            // CUDA 12.6 brought no new version.
            12 => Self::new(8, if minor > 5 { minor - 1 } else { minor }),
            13 if minor == 0 => Self::new(9, 0),
            _ => Self::NEWEST,
        }
    }
}

impl CudaVersion {
    /// The release that ptxkit's headers, runtime and stand-in toolkit present.
    pub const TOOLKIT: Self = Self(12090);

    pub const fn major(self) -> i32 {
        self.0 / 1000
    }

    pub const fn minor(self) -> i32 {
        self.0 % 1000 / 10
    }
}

impl fmt::Display for CudaVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major(), self.minor())
    }
}

impl fmt::Display for IsaVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for IsaVersion {
    type Err = BadIsaVersion;

    fn from_str(text: &str) -> Result<Self, BadIsaVersion> {
        text.split_once('.')
            .and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| BadIsaVersion(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_loads_the_version_of_its_release() {
        let releases = [(8000, "5.0"), (10020, "6.5"), (11040, "7.4"), (12060, "8.5"), (12090, "8.8"), (13000, "9.0")];
        for (driver, isa) in releases {
            assert_eq!(IsaVersion::loaded_by(CudaVersion(driver)).to_string(), isa);
        }
    }
}
