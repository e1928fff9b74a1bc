//! Lists of files that other programs make: a build system, or git.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use crate::input::read_data;
use crate::paths::resolved;
use crate::report::text::shown_path;

/// The paths in a file, or on standard input: one a line, or separated by zero bytes.
pub fn read_list(path: &Path) -> Result<Vec<PathBuf>> {
    let bytes = read_data(path).with_context(|| format!("cannot read the list {}", shown_path(path)))?;
    Ok(paths(&bytes))
}

/// The resolved paths of the files that differ from a revision, or that git does not track.
pub fn changed_since(revision: &str) -> Result<FxHashSet<PathBuf>> {
    let top = git(Path::new("."), &["rev-parse", "--show-cdup"])?.pop().unwrap_or(".".into());
    let changed = git(&top, &["diff", "--name-only", "-z", "--end-of-options", revision, "--"])?;
    let untracked = git(&top, &["ls-files", "--others", "-z", "--exclude-standard"])?;
    Ok(changed.iter().chain(&untracked).map(|path| resolved(&top.join(path))).collect())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>> {
    let output = Command::new("git").args(arguments).current_dir(folder).output();
    let output = output.context("--changed-since cannot run git")?;
    ensure!(output.status.success(), "--changed-since: git says: {}", output.stderr.trim().as_bstr());
    Ok(paths(&output.stdout))
}

fn paths(list: &[u8]) -> Vec<PathBuf> {
    let lines = || list.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii).collect();
    let names: Vec<&[u8]> = if list.contains(&0) { list.split_str("\0").collect() } else { lines() };
    names.into_iter().filter(|name| !name.is_empty()).map(|name| name.to_path_lossy().into_owned()).collect()
}
