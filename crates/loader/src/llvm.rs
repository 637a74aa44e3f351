//! Images that were linked against LLVM libc, as its `nvptx-loader` and the later `llvm-gpu-loader` run them.

mod heap;
mod port;
mod printf;
mod requests;
mod server;
mod streams;
mod tables;

use std::convert::Infallible;
use std::ffi::{CStr, OsString};

use anyhow::{Result, ensure};
use ptxkit_cuda_abi::Address;

use self::port::{CLIENT_BYTES, Layout};
use self::requests::Host;
use self::server::Server;
use crate::Image;
use crate::limits::thread_count;
use crate::phases::{ONE_THREAD, Phases};
use crate::session::Session;

pub const MARK: &CStr = c"_start";
/// In LLVM 19, a pointer to the client.
const CLIENT_POINTER: &CStr = c"__llvm_libc_rpc_client";
/// In later releases, the client itself.
const CLIENT: &CStr = c"__llvm_rpc_client";

pub fn run(session: &Session<'_>, image: &Image, arguments: &[OsString]) -> Result<Infallible> {
    let mut phases = Phases::find(session, [c"_begin", MARK, c"_end"])?;
    let has_tables = tables::fill(session, image)?;
    // Where start-up code has no function that walks the tables, it counts on kernels that the back end writes.
    if has_tables && session.has_variable(CLIENT) && !image.mentions("call_fini_array_callbacks") {
        let find = |name| session.has_kernel(name)?.then(|| session.kernel(name, ONE_THREAD)).transpose();
        (phases.first, phases.last) = (find(c"nvptx$device$init")?, find(c"nvptx$device$fini")?);
        ensure!(
            phases.first.is_some() || phases.last.is_some(),
            "it has constructors or destructors, but nothing that calls them; build it without \
             -nvptx-emit-init-fini-kernel=false"
        );
    }

    let layout = Layout::for_threads(thread_count(session.shape));
    let (memory, on_device) = session.share(layout.bytes())?;
    if let Some(client) = find_client(session, image)? {
        session.write(client, &layout.client(on_device))?;
    }
    let host = Host::new(session)?;
    // SAFETY: the memory is zeroed, aligned and of that size, and is never freed.
    let mut server = Server::new(unsafe { layout.ports(memory) }, &host);
    phases.run(session, arguments, &mut server)
}

/// A program that asks nothing of the host may have none.
fn find_client(session: &Session<'_>, image: &Image) -> Result<Option<Address>> {
    if session.has_variable(CLIENT_POINTER) {
        return Ok(Some(Address::from_le_bytes(session.read(session.variable(CLIENT_POINTER)?.0)?)));
    }
    let Ok((address, size)) = session.variable(CLIENT) else {
        ensure!(
            !image.mentions("3rpc6clientE"),
            "its linker has dropped `__llvm_libc_rpc_client`, which only the loader uses; link with `-u` and that name"
        );
        return Ok(None);
    };
    ensure!(
        size == CLIENT_BYTES,
        "its LLVM libc speaks a newer RPC protocol than this loader: {CLIENT:?} has {size} bytes, not {CLIENT_BYTES}; \
         run it with that release's llvm-gpu-loader"
    );
    Ok(Some(address))
}
