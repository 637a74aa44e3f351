//! Runs a kernel whose result PTX defines: on both engines, or with `PTXKIT_TEST_DRIVER=1` through the driver that
//! `PTXKIT_DEVICE` picks. That is how the GPU check replays these tests on hardware.

use std::ffi::CString;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Direction, LaunchShape, Stream};
use ptxkit_target::Arch;

use crate::device::{ENGINES, HEADER, Program, Shape, download, module};

/// What one device left in the buffer.
pub struct Outcome {
    pub device: String,
    pub bytes: Vec<u8>,
    /// Whether the JIT gave a block to the interpreter.
    pub was_deoptimised: bool,
}

/// Tests of the CPU device's own choices are left out when this is false.
pub fn is_on_the_engines() -> bool {
    std::env::var_os("PTXKIT_TEST_DRIVER").is_none()
}

/// `ptx` starts with [`HEADER`], for which the target `arch` is put. Its one parameter is the buffer's address.
pub fn run(arch: &str, ptx: &str, shape: Shape, buffer: &[u8]) -> Vec<Outcome> {
    let ptx = ptx.replacen(HEADER, &format!(".version 8.4\n.target {arch}\n.address_size 64"), 1);
    let arch: Arch = arch.parse().unwrap();
    // The GPU check runs this where there may be nothing but a driver, which judges the PTX itself.
    if !is_on_the_engines() {
        return run_through_driver(arch, &ptx, shape, buffer).unwrap().into_iter().collect();
    }
    let (mut ptxas, file) =
        (std::process::Command::new(ptxkit_cases::ptxas()), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &ptx).unwrap();
    let output = ptxas.args(["-O0", "-o", "/dev/null", &format!("-arch={arch}")]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let program = Program::try_load_on(arch, &ptx).unwrap_or_else(|error| panic!("{error}"));
    let on_engine = |engine| {
        let buffer = program.upload(buffer);
        let report =
            program.launch(engine, shape, &[&buffer], &[]).unwrap_or_else(|error| panic!("{engine:?}: {error}"));
        Outcome { device: format!("{engine:?}"), bytes: download(&buffer), was_deoptimised: report.deoptimised > 0 }
    };
    ENGINES.map(on_engine).into()
}

/// Checks that thread `id` of a [`module`] answers `expected(id)`.
#[track_caller]
pub fn check(arch: &str, shape: Shape, declarations: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let expected: Vec<_> = (0..shape.threads()).map(expected).collect();
    for outcome in run(arch, &module(declarations, body), shape, &vec![0; 4 * expected.len()]) {
        let answers: Vec<_> = outcome.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        assert_eq!(answers, expected, "{}:\n{body}", outcome.device);
    }
}

/// `None` if the board is too old.
fn run_through_driver(arch: Arch, ptx: &str, shape: Shape, buffer: &[u8]) -> ptxkit_cuda_abi::Result<Option<Outcome>> {
    let driver = Driver::shared().unwrap_or_else(|error| panic!("{error}"));
    let device = driver.device(0)?;
    if !arch.runs_on(driver.device_arch(device)?) {
        println!("left out: this board cannot run code for {arch}");
        return Ok(None);
    }
    driver.set_current_context(driver.retain_primary_context(device)?)?;
    let (text, mut bytes) = (CString::new(ptx).unwrap(), buffer.to_vec());
    let (on_host, on_device) = (bytes.as_mut_ptr().expose_provenance() as u64, driver.allocate(bytes.len())?);
    let shape = LaunchShape { grid: shape.grid, block: shape.block, shared_bytes: shape.dynamic_shared_bytes };
    // SAFETY: the text ends in a NUL, the kernel has one pointer for a parameter, and both buffers have that length.
    unsafe {
        let module = driver.load_module(text.as_ptr().cast()).unwrap_or_else(|failure| panic!("{failure:?}"));
        driver.copy(on_device, on_host, bytes.len(), Direction::HostToDevice, None)?;
        let arguments = [(&raw const on_device).cast()];
        driver.launch(driver.function(module, c"test")?, shape, Stream::default(), arguments.as_ptr())?;
        driver.copy(on_host, on_device, bytes.len(), Direction::DeviceToHost, None)?;
    }
    Ok(Some(Outcome { device: driver.device_name(device)?, bytes, was_deoptimised: false }))
}
