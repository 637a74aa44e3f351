//! Names and places, which clang passes as text if it makes debug information.

use std::ffi::{CStr, c_char};
use std::fmt;

use crate::abi::Ident;

const UNKNOWN: &str = "unknown";

/// A list item as it was written and the place of its variable, or a construct's function and place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Without its folder.
    file: String,
    line: u32,
    column: u32,
}

/// Text of the compiler's that outlives the call. It is read only when there is something to say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label<'a>(Option<&'a CStr>);

impl<'a> Label<'a> {
    /// # Safety
    /// `text` is null, or a C string that lives for `'a`.
    pub unsafe fn new(text: *const c_char) -> Self {
        // SAFETY: the contract above.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        Self(text.filter(|text| !text.to_bytes().starts_with(b";unknown;unknown;")))
    }

    pub fn of_construct(ident: Option<&'a Ident>) -> Self {
        // SAFETY: only the compiler makes an `Ident`, and its text is a constant.
        ident.map_or_else(Self::default, |ident| unsafe { Self::new(ident.text) })
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    /// Reads `;NAME;FILE;LINE;COLUMN;;`.
    pub fn item(self) -> Source {
        self.parse(|text| text.split_once(';'))
    }

    /// Reads `;FILE;FUNCTION;LINE;COLUMN;;`.
    pub fn construct(self) -> Place {
        self.parse(|text| text.rsplit_once(';').map(|(file, function)| (function, file))).place
    }

    fn parse(self, name_and_file: fn(&str) -> Option<(&str, &str)>) -> Source {
        let text = self.0.map(CStr::to_string_lossy).unwrap_or_default();
        let source = || {
            let (rest, column) = text.strip_prefix(';')?.strip_suffix(";;")?.rsplit_once(';')?;
            let (rest, line) = rest.rsplit_once(';')?;
            let (name, path) = name_and_file(rest)?;
            let file = path.rsplit('/').next()?.to_owned();
            let place = Place { file, line: line.parse().ok()?, column: column.parse().ok()? };
            Some(Source { name: name.to_owned(), place })
        };
        source().unwrap_or_else(Source::unknown)
    }
}

impl Source {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), place: Place { file: UNKNOWN.to_owned(), line: 0, column: 0 } }
    }

    pub fn unknown() -> Self {
        Self::named(UNKNOWN)
    }

    pub fn has_name(&self) -> bool {
        self.name != UNKNOWN
    }
}

impl Place {
    pub fn is_known(&self) -> bool {
        self.line != 0
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The form for errors.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_name() { write!(f, "`{}`", self.name) } else { f.write_str("an unnamed variable") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_hold_semicolons_and_folders() {
        let item = Label(Some(c";a[0:n];/x;y/my heat.c;3;17;;")).item();
        assert_eq!((&*item.name, &*item.place.to_string()), ("a[0:n]", "my heat.c:3:17"));
        assert_eq!(Label(Some(c";/x/a;b.c;main;9;1;;")).construct().to_string(), "a;b.c:9:1");
    }

    #[test]
    fn missing_or_malformed_text_is_unknown() {
        for label in [Label(None), Label(Some(c";;")), Label(Some(c";a;b.c;x;1;;"))] {
            assert!(!label.item().has_name());
            assert_eq!(label.construct().to_string(), "unknown:0:0");
        }
    }
}
