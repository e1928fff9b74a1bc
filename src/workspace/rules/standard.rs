//! The packs of `rules/`, which are built into the binary and named `std:PATH`.

use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use rwc_matcher::term::Text;
use rwc_project::database::RulePath;
use rwc_rulelang::STANDARD_PREFIX;

use crate::paths::pack_name;

/// Paths below `rules/` and texts, in order.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/standard_rules.rs"));

/// The file with this name, with or without its extension, or else the files below the folder.
pub fn files(pack: &str) -> Result<Vec<RulePath>> {
    let names = FILES.iter().map(|(name, _)| *name);
    let path = |name, named| RulePath { path: format!("{STANDARD_PREFIX}{name}").into(), named };
    let files: Vec<RulePath> = match names.clone().find(|name| *name == pack || name.strip_suffix(".rw") == Some(pack))
    {
        Some(name) => vec![path(name, true)],
        None => names.filter(|name| Path::new(name).starts_with(pack)).map(|name| path(name, false)).collect(),
    };
    ensure!(!files.is_empty(), "no rule file found at {STANDARD_PREFIX}{pack}; `rwc rules` lists the built-in packs");
    Ok(files)
}

/// The file at a `std:` path.
pub fn read(path: &Path) -> io::Result<Text> {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such built-in file; `rwc rules` lists them");
    let (_, text) = FILES.iter().find(|(name, _)| pack_name(path) == Some(name)).ok_or_else(missing)?;
    Ok(Text::new(text.to_vec()))
}

/// The same, or what `other` gives for any other path.
pub fn read_or(path: &Path, other: impl Fn(&Path) -> io::Result<Text>) -> io::Result<Text> {
    if pack_name(path).is_some() { read(path) } else { other(path) }
}
