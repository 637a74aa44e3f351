//! The functions that every driver supplies. PTX Writer's Guide to Interoperability, "System Calls".

pub const VPRINTF: &str = "vprintf";
pub const MALLOC: &str = "malloc";
pub const FREE: &str = "free";
pub const ASSERT_FAIL: &str = "__assertfail";
/// Sets the value of a graph's conditional node.
pub const SET_CONDITIONAL: &str = "cudaGraphSetConditional";

// With these, kernels launch kernels. The CPU device has them, and for a GPU they are in NVIDIA's libcudadevrt.
pub const GET_PARAMETER_BUFFER: &str = "cudaGetParameterBuffer";
pub const LAUNCH_DEVICE: &str = "cudaLaunchDevice";
pub const GET_LAST_ERROR: &str = "cudaGetLastError";
pub const PEEK_AT_LAST_ERROR: &str = "cudaPeekAtLastError";

pub const ALL: [&str; 9] = [
    VPRINTF,
    MALLOC,
    FREE,
    ASSERT_FAIL,
    SET_CONDITIONAL,
    GET_PARAMETER_BUFFER,
    LAUNCH_DEVICE,
    GET_LAST_ERROR,
    PEEK_AT_LAST_ERROR,
];
