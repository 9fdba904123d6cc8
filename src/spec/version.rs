//! Version numbers, and the strings that carry them.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

pub const V1_0: Version = Version::new(1, 0);
pub const V1_1: Version = Version::new(1, 1);
pub const V1_2: Version = Version::new(1, 2);
pub const V2_0: Version = Version::new(2, 0);
pub const V2_1: Version = Version::new(2, 1);
pub const V2_2: Version = Version::new(2, 2);
pub const V3_0: Version = Version::new(3, 0);
pub const V3_1: Version = Version::new(3, 1);
pub const RELEASED: [Version; 8] = [V1_0, V1_1, V1_2, V2_0, V2_1, V2_2, V3_0, V3_1];

/// How platform and device version strings start.
pub const OPENCL: &str = "OpenCL ";
/// How OpenCL C version strings start.
pub const OPENCL_C: &str = "OpenCL C ";

impl Version {
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }

    /// From a `cl_version`, less its patch number.
    pub const fn unpack(packed: u32) -> Self {
        Self::new((packed >> 22) as u16, (packed >> 12 & 0x3FF) as u16)
    }

    pub const fn pack(self) -> u32 {
        (self.major as u32) << 22 | (self.minor as u32) << 12
    }

    /// Splits `PREFIX major.minor REST` into the version and the untouched rest.
    pub fn split<'a>(text: &'a [u8], prefix: &str) -> Option<(Self, &'a [u8])> {
        let (major, rest) = leading_number(text.strip_prefix(prefix.as_bytes())?)?;
        let (minor, rest) = leading_number(rest.strip_prefix(b".")?)?;
        Some((Self::new(major, minor), rest))
    }
}

fn leading_number(text: &[u8]) -> Option<(u16, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
    let number = str::from_utf8(digits).ok()?.parse().ok()?;
    // A `cl_version` has ten bits for each number.
    (number < 1024).then_some((number, rest))
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::split(text.as_bytes(), "") {
            Some((version, b"")) => Ok(version),
            _ => Err(format!("`{text}` is not a version of the form X.Y")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
