//! The functions that every driver supplies. PTX Writer's Guide to Interoperability, "System Calls".

pub const VPRINTF: &str = "vprintf";
pub const MALLOC: &str = "malloc";
pub const FREE: &str = "free";
pub const ASSERT_FAIL: &str = "__assertfail";

pub const ALL: [&str; 4] = [VPRINTF, MALLOC, FREE, ASSERT_FAIL];
