//! The kernels of a program's life, as ptxkit and LLVM libc both have them.

use std::convert::Infallible;
use std::ffi::{CStr, OsString, c_int};

use anyhow::Result;
use ptxkit_cuda_abi::LaunchShape;

use crate::ending::Ending;
use crate::serving::Service;
use crate::session::{Kernel, Session, Strings};

pub const ONE_THREAD: LaunchShape = LaunchShape { grid: [1; 3], block: [1; 3], shared_bytes: 0 };

/// In the order in which they run. Only `main` has more than one thread.
pub struct Phases {
    pub first: Option<Kernel>,
    /// Takes the arguments of `main`.
    begin: Kernel,
    /// Takes those and the address of the status, into which it ORs each thread's result.
    main: Kernel,
    /// Takes the status, and usually calls `exit`.
    end: Kernel,
    pub last: Option<Kernel>,
}

impl Phases {
    pub fn find(session: &Session<'_>, [begin, main, end]: [&CStr; 3]) -> Result<Self> {
        let others = || Ok((session.kernel(begin, ONE_THREAD)?, session.kernel(end, ONE_THREAD)?));
        let (main, (begin, end)) = session.kernel_beside(main, session.shape, others)?;
        Ok(Self { first: None, begin, main, end, last: None })
    }

    pub fn run(&self, session: &Session<'_>, arguments: &[OsString], service: &mut impl Service) -> Result<Infallible> {
        let environment = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
        let envp = session.upload_strings(&Vec::from_iter(environment))?.table;
        let Strings { count: argc, table: argv } = session.upload_strings(arguments)?;
        let result = session.upload(&[0; size_of::<c_int>()])?;

        self.first.iter().try_for_each(|kernel| session.run(kernel, &[], service))?;
        session.run(&self.begin, &[argc, argv, envp], service)?;
        session.run(&self.main, &[argc, argv, envp, result], service)?;
        let status = c_int::from_le_bytes(session.read(result)?);
        session.run(&self.end, &[status as u64], service)?;
        self.last.iter().try_for_each(|kernel| session.run(kernel, &[], service))?;
        Ending::Exit(status).end_process()
    }
}
