//! The ways in which a flag has a value.

use super::Parser;
use crate::Error;
use crate::options::missing_value;

impl<'a> Parser<'a> {
    pub(super) fn switch(&mut self, flag: &'a str, spellings: &[&'static str]) -> Result<Option<bool>, Error> {
        let Some((name, setting)) = self.named_value(flag, spellings)? else { return Ok(None) };
        let name = name.trim_end_matches('=');
        setting.parse().map(Some).map_err(|_| Error::Usage(format!("`{name}` is true or false, not `{setting}`")))
    }

    /// The value of `flag` if it is one of `spellings`: what is joined to the spelling, or else the next argument.
    pub(super) fn value(&mut self, flag: &'a str, spellings: &[&'static str]) -> Result<Option<&'a str>, Error> {
        Ok(self.named_value(flag, spellings)?.map(|(_, value)| value))
    }

    pub(super) fn named_value(
        &mut self,
        flag: &'a str,
        spellings: &[&'static str],
    ) -> Result<Option<(&'a str, &'a str)>, Error> {
        for &spelling in spellings {
            if flag == spelling.trim_end_matches('=') {
                return Ok(Some((spelling, self.next_value(flag)?)));
            }
            if let Some(value) = flag.strip_prefix(spelling) {
                return Ok(Some((spelling, value)));
            }
        }
        Ok(None)
    }

    pub(super) fn next_value(&mut self, flag: &str) -> Result<&'a str, Error> {
        self.rest.next().map(String::as_str).ok_or_else(|| missing_value(flag))
    }

    /// Takes the next argument if it is `word`.
    pub(super) fn next_is(&mut self, word: &str) -> bool {
        self.rest.as_slice().first().is_some_and(|next| next == word) && self.rest.next().is_some()
    }
}

/// Splits one of nvcc's lists, in which `\,` is a comma that separates nothing.
pub(super) fn items_of(list: &str, separators: &[char]) -> Vec<String> {
    let list = list.replace("\\,", "\0");
    list.split(separators).filter(|item| !item.is_empty()).map(|item| item.replace('\0', ",")).collect()
}
