//! The driver's linker. Where NVIDIA's gives a cubin this gives PTX, which is what this device loads.

use std::ffi::{CString, c_char, c_uint};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, LoadFailure, Result};
use ptxkit_link::{Input, Options};
use ptxkit_target::{Arch, IsaVersion};

use crate::{Driver, Handle, image};

/// `CUjitInputType`.
mod input_type {
    pub const CUBIN: u32 = 0;
    pub const PTX: u32 = 1;
    pub const FATBINARY: u32 = 2;
    pub const OBJECT: u32 = 3;
    pub const LIBRARY: u32 = 4;
    pub const NVVM: u32 = 5;
}

/// Is told after each call how long it took, and the reason if it failed.
type Report = Box<dyn FnMut(Duration, &str) + Send>;

pub struct Linker(Mutex<Pending>);

struct Pending {
    /// Names and contents.
    inputs: Vec<(String, Vec<u8>)>,
    /// The program may hold a pointer to any of these until the linker is destroyed.
    outputs: Vec<CString>,
    report: Report,
}

impl Driver {
    pub fn create_linker(&self, report: Report) -> Result<Handle<Linker>> {
        self.current()?;
        Ok(self.linkers.add(Linker(Mutex::new(Pending { inputs: Vec::new(), outputs: Vec::new(), report }))))
    }

    pub fn add_link_input(&self, handle: Handle<Linker>, kind: c_uint, name: Option<&str>, bytes: &[u8]) -> Result<()> {
        self.with_linker(handle, |pending| {
            let name = name.map_or_else(|| format!("<input {}>", pending.inputs.len() + 1), str::to_owned);
            let contents = contents(kind, Input { name: &name, bytes }, self.config.arch)?;
            pending.inputs.extend(contents.into_iter().map(|bytes| (name.clone(), bytes)));
            Ok(())
        })
    }

    /// The linked module and its size, NUL included.
    pub fn complete_link(&self, handle: Handle<Linker>) -> Result<(*const c_char, usize)> {
        self.with_linker(handle, |pending| {
            let inputs: Vec<_> = pending.inputs.iter().map(|(name, bytes)| Input { name, bytes }).collect();
            let text = ptxkit_link::link(&inputs, &Options::default()).map_err(because(Error::INVALID_PTX))?;
            let image = CString::new(text).map_err(because(Error::INVALID_PTX))?;
            let place = (image.as_ptr(), image.as_bytes_with_nul().len());
            pending.outputs.push(image);
            Ok(place)
        })
    }

    pub fn destroy_linker(&self, handle: Handle<Linker>) -> Result<()> {
        self.linkers.remove(handle).map(drop)
    }

    fn with_linker<T>(
        &self,
        handle: Handle<Linker>,
        step: impl FnOnce(&mut Pending) -> Result<T, LoadFailure>,
    ) -> Result<T> {
        let linker = self.linkers.get(handle)?;
        let mut pending = linker.0.lock();
        let start = Instant::now();
        let result = step(&mut pending);
        (pending.report)(start.elapsed(), result.as_ref().err().map_or("", |failure| &failure.log));
        result.map_err(|failure| failure.error)
    }
}

/// What the linker is to read of an input.
fn contents(kind: c_uint, input: Input<'_>, board: Arch) -> Result<Vec<Vec<u8>>, LoadFailure> {
    let refuse = |error, problem: &str| Err(because(error)(format!("{}: {problem}", input.name)));
    match kind {
        input_type::PTX | input_type::FATBINARY => Ok(vec![checked_ptx(input, board)?]),
        input_type::OBJECT => {
            let embedded = input.embedded().map_err(because(Error::INVALID_IMAGE))?;
            embedded.iter().map(|code| checked_ptx(Input { bytes: code.fatbin, ..input }, board)).collect()
        }
        input_type::LIBRARY if input.is_archive() => Ok(vec![input.bytes.to_vec()]),
        input_type::LIBRARY => refuse(Error::INVALID_IMAGE, "this is not an archive"),
        input_type::CUBIN => refuse(Error::NO_BINARY_FOR_GPU, "the CPU device cannot link a cubin; it runs only PTX"),
        input_type::NVVM => refuse(Error::NOT_SUPPORTED, "the CPU device cannot link NVVM IR; it runs only PTX"),
        _ => Err(because(Error::INVALID_VALUE)("")),
    }
}

/// NVIDIA's driver compiles PTX as it is added, so programs expect its faults to be reported then.
fn checked_ptx(input: Input<'_>, board: Arch) -> Result<Vec<u8>, LoadFailure> {
    let named = |error, problem| because(error)(format!("{}: {problem}", input.name));
    let text = image::ptx_in(input.bytes, board).map_err(|failure| named(failure.error, failure.log))?;
    for module in (Input { bytes: text.as_bytes(), ..input }).modules().map_err(because(Error::INVALID_PTX))? {
        if module.version > IsaVersion::NEWEST {
            let problem = format!("PTX {} is newer than {}", module.version, IsaVersion::NEWEST);
            return Err(named(Error::UNSUPPORTED_PTX_VERSION, problem));
        }
        if !module.target.arch.runs_on(board) {
            let problem = format!("this is for {}, and the CPU device presents {board}", module.target.arch);
            return Err(named(Error::NO_BINARY_FOR_GPU, problem));
        }
    }
    Ok(ptxkit_ptx::quirks::with_gcc_races_closed(&text).into())
}

fn because<Reason: ToString>(error: Error) -> impl Fn(Reason) -> LoadFailure {
    move |reason| LoadFailure { error, log: reason.to_string() }
}
