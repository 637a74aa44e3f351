//! The tables of constructors and destructors. PTX has no sections, so the back end leaves a variable for each entry,
//! `__init_array_object_<function>_<hash>_<priority>`, and it is for the loader to put them in order.

use std::ffi::CString;

use anyhow::{Context, Result};

use crate::Image;
use crate::session::Session;

/// Returns whether there are any entries.
pub fn fill(session: &Session<'_>, image: &Image) -> Result<bool> {
    Ok(fill_one(session, image, "__init_array")? | fill_one(session, image, "__fini_array")?)
}

fn fill_one(session: &Session<'_>, image: &Image, table: &str) -> Result<bool> {
    let mut entries = Vec::new();
    for name in image.names_starting_with(&format!("{table}_object_"))? {
        let Ok((address, _)) = session.variable(&CString::new(&*name)?) else { continue };
        let priority = name.rsplit('_').next().and_then(|digits| digits.parse::<u32>().ok());
        entries
            .push((priority.with_context(|| format!("`{name}` does not end in a priority"))?, session.read(address)?));
    }
    if entries.is_empty() {
        return Ok(false);
    }
    // The sort is stable, so link order holds within a priority. Destructors are run from the end.
    entries.sort_by_key(|&(priority, _)| priority);
    let functions: Vec<[u8; 8]> = entries.into_iter().map(|(_, function)| function).collect();
    let start = session.upload(functions.as_flattened())?;
    session.set_pointer(&CString::new(format!("{table}_start"))?, start)?;
    session.set_pointer(&CString::new(format!("{table}_end"))?, start + size_of_val(&functions[..]) as u64)?;
    Ok(true)
}
