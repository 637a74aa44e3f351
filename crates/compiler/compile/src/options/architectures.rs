//! The ways to name architectures.

use ptxkit_target::Arch;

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
    let parts = value.trim_matches('"').strip_prefix("arch=").and_then(|rest| rest.split_once(",code="));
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

fn request(name: &str) -> Result<ArchRequest, Error> {
    // CMake and PyTorch say by these suffixes whether to keep PTX or machine code. Here it is always PTX.
    let name = ["-real", "-virtual", "+PTX"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    Ok(match name {
        "native" => ArchRequest::Native,
        "all" => ArchRequest::All,
        "all-major" => ArchRequest::AllMajor,
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
            ArchRequest::Named(format!("sm_{}", name.replace('.', "")).parse()?)
        }
        _ => ArchRequest::Named(name.replace("lto_", "sm_").parse()?),
    })
}
