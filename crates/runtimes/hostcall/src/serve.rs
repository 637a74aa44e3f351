//! Carries out one request.

use std::ffi::{CStr, c_int};
use std::io::IsTerminal;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::time::Instant;

use crate::errno::{Errno, buffer, checked};
use crate::files::{File, Files};
use crate::message::{Reply, Request};
use crate::number::{self, Kind};
use crate::operation::Operation;
use crate::stream::Stream;
use crate::time::{self, Zone};
use crate::{ProtocolError, scan};

/// The most that one request reads, however much it asks for.
pub const MAX_READ: usize = 1 << 20;

pub struct Host {
    pub files: Files,
    started: Instant,
}

pub type Outcome = Result<Reply, Failure>;

pub enum Failure {
    /// For the program to deal with.
    Errno(Errno),
    Protocol(ProtocolError),
}

impl From<Errno> for Failure {
    fn from(errno: Errno) -> Self {
        Self::Errno(errno)
    }
}

impl From<ProtocolError> for Failure {
    fn from(error: ProtocolError) -> Self {
        Self::Protocol(error)
    }
}

impl Host {
    pub fn new(files: Files) -> Self {
        Self { files, started: Instant::now() }
    }

    pub fn serve(&mut self, mut request: Request) -> Outcome {
        let (subject, request, files) = (request.subject, &mut request, &mut self.files);
        let done = |()| Reply::new(0);
        Ok(match request.operation {
            Operation::Exit | Operation::Abort => done(()),

            Operation::Print => {
                let (text, stores) = formatted(request)?;
                write(files, request, &text)?;
                with_stores(Reply::new(text.len() as i64), stores)
            }
            Operation::Format => {
                let room = request.number()? as usize;
                let (text, stores) = formatted(request)?;
                with_stores(Reply::new(text.len() as i64), stores).with_bytes(&text[..text.len().min(room)])
            }
            Operation::Scan => scanned(files.input(subject)?, &request.string()?),
            Operation::ScanText => {
                let (format, text) = (request.string()?, request.bytes()?);
                scanned(&mut Stream::reading(&text)?, &format)
            }
            Operation::ParseSigned => number::parse(&request.string()?, Kind::Signed { base: subject }),
            Operation::ParseUnsigned => number::parse(&request.string()?, Kind::Unsigned { base: subject }),
            Operation::ParseDouble => number::parse(&request.string()?, Kind::Double),
            Operation::ParseFloat => number::parse(&request.string()?, Kind::Float),
            Operation::ErrorText => Reply::of_bytes(&Errno(subject).text()),

            Operation::OpenStream => {
                let (mode, path) = (request.bytes()?, request.string()?);
                Reply::new(files.add(File::Stream(Stream::open(&path, &mode)?))?)
            }
            Operation::ReopenStream => {
                let (mode, path) = (request.bytes()?, request.optional_string()?);
                let File::Stream(stream) = files.remove(subject)? else { return Err(Errno(libc::EBADF).into()) };
                *files.slot(subject)? = Some(File::Stream(stream.reopen(path.as_deref(), &mode)?));
                Reply::new(subject)
            }
            Operation::AttachStream => {
                let stream = Stream::attach(files.descriptor(subject)?, &request.bytes()?)?;
                *files.slot(subject)? = Some(File::Stream(stream));
                Reply::new(subject)
            }
            Operation::TemporaryStream => Reply::new(files.add(File::Stream(Stream::temporary()?))?),

            Operation::Write => {
                let bytes = request.bytes()?;
                done(write(files, request, &bytes)?)
            }
            Operation::Read => {
                let (stream, count) = (files.input(subject)?, read_size(request)?);
                let (bytes, errno) = Errno::during(|| stream.read(count));
                Reply::of_bytes(&bytes?).with_errno(if stream.has_error() == 0 { Errno(0) } else { errno })
            }
            Operation::Borrow => {
                let (stream, most) = (files.input(subject)?, read_size(request)?);
                let (reply, errno) = Errno::during(|| stream.lend(most).map(Reply::of_bytes));
                reply?.with_errno(if stream.has_error() == 0 { Errno(0) } else { errno })
            }
            Operation::GiveBack => {
                files.stream(subject)?.take_back(request.number()? as usize);
                done(())
            }
            Operation::Unget => Reply::new(files.stream(subject)?.unget(request.int()?)),
            Operation::Seek => {
                Reply::new(checked(files.stream(subject)?.seek(request.number()? as i64, request.int()?))?)
            }
            Operation::Tell => Reply::new(checked(files.stream(subject)?.tell())?),
            Operation::Flush => done(files.stream(subject)?.flush()?),
            Operation::FlushAll => done(files.flush_all()?),
            Operation::IsAtEnd => Reply::new(files.stream(subject)?.is_at_end()),
            Operation::HasError => Reply::new(files.stream(subject)?.has_error()),
            Operation::ClearError => {
                files.stream(subject)?.clear_error();
                done(())
            }
            Operation::SetBuffering => Reply::new(files.stream(subject)?.set_buffering(request.int()?)),

            Operation::Open => {
                let (path, flags, mode) = (request.string()?, request.int()?, request.int()?);
                // SAFETY: the path is a C string, and the result is a new descriptor or a failure.
                Reply::new(files.add(unsafe { opened(libc::open(path.as_ptr(), flags, mode)) }?)?)
            }
            Operation::OpenUnique => {
                let mut path = request.string()?.into_bytes_with_nul();
                // SAFETY: as above; `mkstemp` changes the string in place.
                let file = unsafe { opened(libc::mkstemp(path.as_mut_ptr().cast())) }?;
                Reply::new(files.add(file)?).with_bytes(&path)
            }
            Operation::Close => match files.remove(subject)? {
                File::Stream(stream) => done(stream.close()?),
                File::Raw(_) => done(()),
            },
            Operation::RawWrite => {
                files.flush_output();
                let (descriptor, bytes) = (files.descriptor(subject)?.as_raw_fd(), request.bytes()?);
                // SAFETY: the pointer and length are a vector's.
                Reply::new(checked(unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) })? as i64)
            }
            Operation::RawRead => {
                files.flush_output();
                let (descriptor, count) = (files.descriptor(subject)?.as_raw_fd(), read_size(request)?);
                let mut bytes = buffer(count)?;
                // SAFETY: there is room for `count` bytes, and `read` says how many it has filled.
                unsafe {
                    let filled = checked(libc::read(descriptor, bytes.as_mut_ptr().cast(), count))?;
                    bytes.set_len(filled as usize);
                }
                Reply::of_bytes(&bytes)
            }
            Operation::RawSeek => {
                let (descriptor, offset) = (files.descriptor(subject)?.as_raw_fd(), request.number()? as i64);
                // SAFETY: the system checks each argument.
                Reply::new(checked(unsafe { libc::lseek(descriptor, offset, request.int()?) })?)
            }
            Operation::IsTerminal if files.descriptor(subject)?.is_terminal() => done(()),
            Operation::IsTerminal => Reply::failure(Errno(libc::ENOTTY)),

            Operation::Remove | Operation::Unlink | Operation::Rename | Operation::Access => on_path(request)?,

            Operation::Clock => time::clock(subject, self.started)?,
            Operation::UniversalTime => time::break_down(request, Zone::Universal)?,
            Operation::LocalTime => time::break_down(request, Zone::Local)?,
            Operation::FromUniversalTime => time::to_seconds(request, Zone::Universal)?,
            Operation::FromLocalTime => time::to_seconds(request, Zone::Local)?,
            Operation::FormatTime => time::format(request)?,
        })
    }
}

fn write(files: &mut Files, request: &Request, bytes: &[u8]) -> Result<(), Errno> {
    let stream = files.output(request.subject)?;
    let outcome = stream.write(bytes);
    if !request.awaits_reply {
        stream.report_later(outcome);
    }
    outcome
}

fn read_size(request: &mut Request) -> Result<usize, ProtocolError> {
    Ok((request.number()? as usize).min(MAX_READ))
}

/// # Safety
/// `descriptor` is negative, with `errno` set, or open and owned by nothing else.
unsafe fn opened(descriptor: c_int) -> Result<File, Errno> {
    // SAFETY: the contract above.
    checked(descriptor).map(|descriptor| File::Raw(unsafe { OwnedFd::from_raw_fd(descriptor) }))
}

fn on_path(request: &mut Request) -> Outcome {
    let (path, second) = (request.string()?, request.optional_string()?.unwrap_or_default());
    // SAFETY: both paths are C strings.
    let result = unsafe {
        match request.operation {
            Operation::Remove => libc::remove(path.as_ptr()),
            Operation::Unlink => libc::unlink(path.as_ptr()),
            Operation::Rename => libc::rename(path.as_ptr(), second.as_ptr()),
            _ => libc::access(path.as_ptr(), request.subject),
        }
    };
    Ok(Reply::new(checked(result)?))
}

fn scanned(input: &mut Stream<'_>, format: &CStr) -> Reply {
    let ((result, assignments), errno) = Errno::during(|| scan::scan(input, format));
    let is_real = errno.0 == libc::ERANGE || input.has_error() != 0;
    let reply = Reply::new(result).with_errno(if is_real { errno } else { Errno(0) });
    assignments.into_iter().fold(reply, |reply, assignment| {
        let target = (assignment.argument as u64) << 1 | u64::from(assignment.allocates);
        reply.with_number(target).with_bytes(&assignment.bytes)
    })
}

/// Device addresses, each with what `%n` stores there.
type Stores = Vec<(u64, Vec<u8>)>;

fn formatted(request: &mut Request) -> Result<(Vec<u8>, Stores), Failure> {
    let format = request.bytes()?;
    let mut arguments = SentArguments { request, stores: Vec::new(), error: None };
    let text = ptxkit_printf::format(&format, ptxkit_printf::Dialect::Library, &mut arguments);
    match arguments.error {
        Some(error) => Err(error.into()),
        None => Ok((text.map_err(Errno)?, arguments.stores)),
    }
}

fn with_stores(reply: Reply, stores: Stores) -> Reply {
    let reply = reply.with_number(stores.len() as u64);
    stores.into_iter().fold(reply, |reply, (address, value)| reply.with_number(address).with_bytes(&value))
}

struct SentArguments<'a> {
    request: &'a mut Request,
    stores: Stores,
    error: Option<ProtocolError>,
}

impl SentArguments<'_> {
    fn next<T: Default>(&mut self, take: fn(&mut Request) -> Result<T, ProtocolError>) -> T {
        take(self.request).inspect_err(|&error| self.error = Some(error)).unwrap_or_default()
    }
}

impl ptxkit_printf::Arguments for SentArguments<'_> {
    fn int(&mut self) -> i32 {
        self.next(Request::int)
    }

    fn long(&mut self) -> u64 {
        self.next(Request::number)
    }

    fn string(&mut self, _limit: Option<usize>) -> Vec<u8> {
        self.next(Request::bytes)
    }

    fn store(&mut self, address: u64, value: &[u8]) {
        self.stores.push((address, value.to_vec()));
    }

    fn error_text(&mut self) -> Vec<u8> {
        Errno(self.int()).text()
    }
}
