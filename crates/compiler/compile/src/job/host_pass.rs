//! A CUDA source's host pass, run beside its device passes. All that it needs of them is the fatbin, so it embeds a
//! placeholder, and the fatbin takes that one's place in the object afterwards.

use std::mem::offset_of;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::OnceLock;

use fs_err as fs;
use object::elf::SectionHeader64;
use object::read::elf::{ElfFile64, FileHeader};
use object::{NativeEndian, Object, ObjectSection};

use super::Job;
use crate::invocation::{Invocation, report};
use crate::prelude::Prelude;
use crate::{Error, dialect, write_output};

const PLACEHOLDER: &[u8] = b"ptxkit: the fatbin was moved to the end of this object";
const FATBIN_SECTIONS: [&str; 2] = [".nv_fatbin", "__nv_relfatbin"];

pub(crate) struct HostPass {
    /// The command as it would be run after the device passes, with the real fatbin.
    pub command: Invocation,
    prelude: Prelude,
    fatbin: PathBuf,
    /// clang's status and diagnostics. They are held back, since a failed device pass has usually said the same.
    outcome: OnceLock<Output>,
}

impl HostPass {
    pub fn new(command: Invocation, prelude: Prelude, fatbin: PathBuf) -> Self {
        Self { command, prelude, fatbin, outcome: OnceLock::new() }
    }

    /// Compiles with the placeholder. It writes only scratch files, so that a failed device pass leaves the
    /// older object and its rules for Make.
    pub fn begin(&self, job: &Job) -> Result<(), Error> {
        let [placeholder, object, rules] = self.scratch_files();
        fs::write(&placeholder, PLACEHOLDER)?;
        let mut command = self.command.clone();
        // Of each of these flags, clang takes the last.
        command.embed_fatbin(&placeholder).push([Path::new("-o"), &object]);
        let rules = job.depfile.is_some().then_some(rules.as_path());
        command.push(rules.into_iter().flat_map(|rules| [Path::new("-MF"), rules]));
        let output = self.prelude.compile(&command, rules, &job.task)?;
        _ = self.outcome.set(dialect::retry(&command, output, &job.task)?.output);
        Ok(())
    }

    pub fn finish(&self, job: &Job) -> Result<(), Error> {
        let [_, object, rules] = self.scratch_files();
        self.outcome.get().map_or(Ok(()), |outcome| report(outcome, &job.task))?;
        let Some(object) = with_fatbin(fs::read(object)?, &fs::read(&self.fatbin)?) else {
            // A wrapper or a file of settings has given clang flags of its own.
            return dialect::run(self.command.clone().push(["-w"]), &job.task);
        };
        let write = |path: &PathBuf, bytes: Vec<u8>| {
            write_output(path, &*bytes, 0o666).map_err(|cause| Error::Output { path: path.clone(), cause })
        };
        job.depfile.iter().try_for_each(|depfile| write(depfile, fs::read(&rules)?))?;
        write(&job.output, object)
    }

    fn scratch_files(&self) -> [PathBuf; 3] {
        ["placeholder", "early.o", "early.d"].map(|extension| self.fatbin.with_extension(extension))
    }
}

/// Points the placeholder's section at a copy of `fatbin` at the end of the file. Only its start is ever referred to.
fn with_fatbin(mut object: Vec<u8>, fatbin: &[u8]) -> Option<Vec<u8>> {
    type Header = SectionHeader64<NativeEndian>;
    let file = ElfFile64::<NativeEndian>::parse(&*object).ok()?;
    let Some(section) = FATBIN_SECTIONS.into_iter().find_map(|name| file.section_by_name(name)) else {
        // A source with no kernels or variables embeds nothing.
        return memchr::memmem::find(&object, PLACEHOLDER).is_none().then_some(object);
    };
    section.data().ok().filter(|data| *data == PLACEHOLDER)?;
    let header = file.elf_header().e_shoff(NativeEndian) as usize + section.index().0 * size_of::<Header>();
    let start = object.len().next_multiple_of(section.align().max(1) as usize);
    for (field, value) in [(offset_of!(Header, sh_offset), start), (offset_of!(Header, sh_size), fatbin.len())] {
        object[header + field..][..size_of::<u64>()].copy_from_slice(&(value as u64).to_ne_bytes());
    }
    object.resize(start, 0);
    object.extend(fatbin);
    Some(object)
}
