//! Linking PTX at run time.

use std::ffi::{CStr, CString, c_uint};
use std::ptr::null_mut;

use ptxkit_cuda_abi::{LoadFailure, Module, jit_option};

use super::module::LOG_CAPACITY;
use super::{Driver, returned, text_in};

/// `CU_JIT_INPUT_PTX`.
const PTX_INPUT: c_uint = 1;

/// How a GPU's driver compiles PTX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompilerOptions {
    /// From 0 to 4, which is the default.
    pub optimization_level: Option<u8>,
    pub debug_info: bool,
    pub line_info: bool,
}

impl Driver {
    /// Links modules of PTX, and loads the result.
    pub fn load_linked(&self, modules: &[impl AsRef<CStr>], compiler: CompilerOptions) -> Result<Module, LoadFailure> {
        let mut log = vec![0u8; LOG_CAPACITY];
        let settings = [
            Some((jit_option::ERROR_LOG_BUFFER, log.as_mut_ptr().expose_provenance())),
            Some((jit_option::ERROR_LOG_BUFFER_SIZE, LOG_CAPACITY)),
            compiler.optimization_level.map(|level| (jit_option::OPTIMIZATION_LEVEL, level.into())),
            compiler.debug_info.then_some((jit_option::DEBUG_INFO, 1)),
            compiler.line_info.then_some((jit_option::LINE_INFO, 1)),
        ];
        let (mut options, mut values): (Vec<_>, Vec<_>) = settings.into_iter().flatten().unzip();
        let (symbols, count) = (&self.symbols, options.len() as c_uint);
        let failure = |error| LoadFailure { error, log: text_in(&log) };

        // SAFETY: each option has a value of the kind that it calls for, and they outlive the linker.
        let create = |linker: &mut _| unsafe {
            symbols.cuLinkCreate_v2(count, options.as_mut_ptr(), values.as_mut_ptr().cast(), linker)
        };
        let linker = returned(create).map_err(failure)?;
        let (mut image, mut size) = (null_mut(), 0);
        let added = (1..).zip(modules).try_for_each(|(number, text)| {
            let name = CString::new(format!("module {number}")).unwrap_or_default();
            let (start, size) = (text.as_ref().as_ptr().cast_mut().cast(), text.as_ref().count_bytes() + 1);
            // SAFETY: the linker is alive, it only reads the text, which has that size, and the name ends in a NUL.
            unsafe {
                symbols.cuLinkAddData_v2(linker, PTX_INPUT, start, size, name.as_ptr(), 0, null_mut(), null_mut())
            }
        });
        // SAFETY: the linker makes a whole image, which lasts as long as it does. It is not used afterwards.
        unsafe {
            let linked = added.and_then(|()| symbols.cuLinkComplete(linker, &mut image, &mut size));
            let loaded = linked.map_err(failure).and_then(|()| self.load_module(image));
            symbols.cuLinkDestroy(linker).map_err(failure).and(loaded)
        }
    }
}
