//! The files of a link, and the PTX modules in them.

use std::borrow::Cow;

use ::object::archive::{MAGIC, THIN_MAGIC};
use ::object::read::archive::ArchiveFile;
use ptxkit_ptx::ast::Module;
use ptxkit_ptx::{Bodies, Outline};

use crate::{Error, fatbin};

/// PTX text, or an `ar` archive of PTX objects. The content tells which.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// A file in an archive.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    archive: &'a str,
    file_name: &'a [u8],
    pub bytes: &'a [u8],
}

/// What is often taken for PTX, by its first bytes.
const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (&::object::elf::ELFMAG, "an ELF file (a host object or a cubin)"),
    (b"BC\xc0\xde", "LLVM bitcode"),
    (&fatbin::MAGIC, "a fatbin"),
    (b"\xff\xfe", "UTF-16 text"),
    (b"\xfe\xff", "UTF-16 text"),
    (&THIN_MAGIC, "a thin archive"),
];

impl<'a> Input<'a> {
    pub fn is_archive(&self) -> bool {
        self.bytes.starts_with(&MAGIC)
    }

    /// The files of an archive, whatever they hold.
    pub fn members(&self) -> Result<Vec<Member<'a>>, Error> {
        let read = || {
            let members = ArchiveFile::parse(self.bytes)?.members().map(|member| {
                let member = member?;
                Ok(Member { archive: self.name, file_name: member.name(), bytes: member.data(self.bytes)? })
            });
            members.collect::<::object::Result<_>>()
        };
        read().map_err(|error| Error::invalid(self.name, format_args!("the archive is damaged or cut short ({error})")))
    }

    /// The modules of PTX text, with their function bodies checked but left empty.
    pub fn modules(&self) -> Result<Vec<Module>, Error> {
        Ok(self.outlines(Bodies::Checked)?.into_iter().map(|outline| outline.module).collect())
    }

    /// There are several modules in what GCC's linker writes, with a NUL after each.
    pub(crate) fn outlines(&self, bodies: Bodies) -> Result<Vec<Outline>, Error> {
        if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| self.bytes.starts_with(magic)) {
            return Err(Error::invalid(self.name, format_args!("this is {format}, not PTX or an archive of PTX")));
        }
        let text = text_of(self.bytes);
        let mut texts = text.split('\0');
        let texts = texts.next().into_iter().chain(texts.filter(|text| !text.trim_ascii().is_empty()));
        let parse = |text| {
            ptxkit_ptx::outline(text, bodies).map_err(|diagnostic| {
                Error::invalid(self.name, format_args!("this is not valid PTX\n{}", diagnostic.render(self.name, text)))
            })
        };
        texts.map(parse).collect()
    }
}

impl Member<'_> {
    pub fn is_ptx(&self) -> bool {
        ptxkit_ptx::exported_names(&text_of(self.bytes)).is_some()
    }

    /// As in `libc.a(printf.o)`.
    pub fn name(&self) -> String {
        format!("{}({})", self.archive, String::from_utf8_lossy(self.file_name))
    }
}

/// Bytes that are not UTF-8 can only be in comments and strings, or else the parser points at them.
pub(crate) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is many times faster.
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
