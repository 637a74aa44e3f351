//! A module's text, and the errors that point into it.

use ptxkit_memory::MemoryError;
use ptxkit_ptx::{Diagnostic, ast};
use ptxkit_target::{Arch, IsaVersion};

pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Why a module or a kernel was refused. Each is a whole message, with file, line and caret where there is a place to show.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{0}")]
    Invalid(String),
    /// `.version` is newer than the device reads.
    #[error("{0}")]
    IsaTooNew(String),
    /// `.target` does not run on the board.
    #[error("{0}")]
    WrongTarget(String),
    /// Valid PTX that this device cannot run yet.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    NotFound(String),
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl Source {
    pub fn check_header(&self, module: &ast::Module, board: Arch) -> Result<(), LoadError> {
        let (version, arch) = (module.version, module.target.arch);
        let at_target = |message: String| self.point_at(message, module.target.span);
        if version > IsaVersion::NEWEST {
            let message =
                format!("PTX {version} is newer than {}, the last that this device reads", IsaVersion::NEWEST);
            return Err(LoadError::IsaTooNew(self.point_at(message, module.version_span)));
        }
        if let Some(first) = arch.first_isa().filter(|&first| first > version) {
            return Err(LoadError::Invalid(at_target(format!("{arch} needs PTX {first} or later, not {version}"))));
        }
        if !arch.runs_on(board) {
            return Err(LoadError::WrongTarget(at_target(format!(
                "code for {arch} does not run on this {board} device"
            ))));
        }
        if module.address_size != 64 {
            return Err(LoadError::Invalid(at_target(
                "the module has 32-bit addresses, and the device has 64-bit ones".to_owned(),
            )));
        }
        Ok(())
    }

    pub fn explain(&self, error: ptxkit_lower::Error) -> LoadError {
        match error {
            ptxkit_lower::Error::Invalid(diagnostic) => LoadError::Invalid(self.render(&diagnostic)),
            ptxkit_lower::Error::Unsupported(diagnostic) => LoadError::Unsupported(self.render(&diagnostic)),
        }
    }

    pub fn point_at(&self, message: String, span: ast::Span) -> String {
        self.render(&Diagnostic::new(message, span))
    }

    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        diagnostic.render(&self.name, &self.text)
    }
}
