//! The ways to name architectures.

use ptxkit_target::Arch;

use super::Options;
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArchRequest {
    Native,
    Named(Arch),
    /// `-march-map`
    BestFor(Arch),
    All,
    AllMajor,
}

/// Reads `sm_75`, `native`, or a list such as `61;70-real;7.5`.
pub(super) fn in_list(list: &str) -> Result<Vec<ArchRequest>, Error> {
    let names = list.split([';', ',', ' ', '[', ']', '"']).filter(|name| !name.is_empty());
    let requests = names.map(request).collect::<Result<Vec<_>, _>>()?;
    if requests.is_empty() {
        return Err(Error::Usage(format!("the list of architectures `{list}` is empty")));
    }
    Ok(requests)
}

/// Reads `arch=compute_70,code=[sm_75,compute_70]`. The source is compiled for `arch`, and the driver does the rest.
pub(super) fn in_gencode(value: &str) -> Result<Vec<ArchRequest>, Error> {
    let unquoted = value.replace(['"', '\'', '\\'], "");
    let reversed = || unquoted.strip_prefix("code=")?.split_once(",arch=").map(|(code, arch)| (arch, code));
    let parts = unquoted.strip_prefix("arch=").and_then(|rest| rest.split_once(",code=")).or_else(reversed);
    let (arch, code) =
        parts.ok_or_else(|| Error::Usage(format!("`-gencode {value}` should look like arch=compute_80,code=sm_80")))?;
    let requests = in_list(arch)?;
    check_code(&requests, &in_list(code)?).map(|()| requests)
}

/// Checks that what is compiled runs on each board that nvcc's `code` names.
pub(super) fn check_code(compiled: &[ArchRequest], code: &[ArchRequest]) -> Result<(), Error> {
    for board in code.iter().filter_map(ArchRequest::named) {
        if !compiled.iter().any(|request| request.named().is_none_or(|arch| arch.runs_on(board))) {
            return Err(Error::Usage(format!("code for {board} cannot be made from the architecture given with it")));
        }
    }
    Ok(())
}

impl ArchRequest {
    pub fn named(&self) -> Option<Arch> {
        match *self {
            Self::Named(arch) => Some(arch),
            _ => None,
        }
    }
}

pub(super) fn refuse_amd(name: &str) -> Result<(), Error> {
    if name.starts_with("gfx") || name.starts_with("amdgcn") { Err(Error::ForAmd(name.to_owned())) } else { Ok(()) }
}

fn request(name: &str) -> Result<ArchRequest, Error> {
    refuse_amd(name)?;
    // CMake and PyTorch say by these suffixes whether to keep PTX or machine code. Here it is always PTX.
    let name = ["-real", "-virtual", "+PTX"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    Ok(match name {
        "native" => ArchRequest::Native,
        "all" => ArchRequest::All,
        "all-major" => ArchRequest::AllMajor,
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
            ArchRequest::Named(Arch::parse_listed(&format!("sm_{}", name.replace('.', "")))?)
        }
        _ => ArchRequest::Named(Arch::parse_listed(&name.replace("lto_", "sm_"))?),
    })
}

impl Options {
    /// The board that the CPU device should present to this build's program, if the flags name any. Of several, it is
    /// the newest up to the usual one, or else the oldest.
    pub fn board_to_present(&self) -> Option<Arch> {
        let board = |request: &ArchRequest| match *request {
            ArchRequest::Named(arch) | ArchRequest::BestFor(arch) => arch.board().best_of(Arch::known()),
            ArchRequest::Native | ArchRequest::All | ArchRequest::AllMajor => None,
        };
        let boards: Vec<_> = self.architectures.iter().map(board).collect::<Option<_>>()?;
        Arch::CPU_DEFAULT.best_of(boards.iter().copied()).or(boards.into_iter().min())
    }

    /// Builds for `board` alone, whatever the flags name. An `a` or `f` variant of it that they name stays.
    pub fn build_only_for(&mut self, board: Arch) {
        let listed = self.architectures.iter().filter_map(ArchRequest::named).filter(|arch| arch.board() == board);
        self.architectures = vec![listed.max().map_or(ArchRequest::BestFor(board), ArchRequest::Named)];
    }

    /// Builds for the architectures of `list`, whatever the flags name.
    pub fn replace_architectures(&mut self, list: &str) -> Result<(), Error> {
        self.architectures = in_list(list)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Mode, tests::parse};

    #[test]
    fn the_board_to_present_runs_something_of_the_list() {
        for (flags, expected) in [
            ("", None),
            ("-arch=all", None),
            ("-arch=native -arch=sm_90", None),
            ("-arch=sm_61", Some("sm_61")),
            ("-arch=sm_90a", Some("sm_90")),
            ("-march-map=sm_135", Some("sm_121")),
            ("-arch=61;75;90", Some("sm_75")),
            ("-arch=120;86", Some("sm_86")),
        ] {
            let board = parse(&format!("{flags} k.cu"), Mode::Run).unwrap().board_to_present();
            assert_eq!(board.map(|board| board.to_string()).as_deref(), expected, "{flags}");
        }
    }

    #[test]
    fn one_board_takes_the_place_of_a_list() {
        let arch = |name: &str| name.parse::<Arch>().unwrap();
        for (board, expected) in
            [("sm_80", ArchRequest::BestFor(arch("sm_80"))), ("sm_90", ArchRequest::Named(arch("sm_90a")))]
        {
            let mut options = parse("-arch=70;90;90a;120 k.cu", Mode::Compile).unwrap();
            options.build_only_for(arch(board));
            assert_eq!(options.architectures, [expected]);
        }
    }
}
