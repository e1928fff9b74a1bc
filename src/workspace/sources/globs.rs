//! Globs that pick files. They are written as in `.gitignore`, and one that matches a folder matches all below it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Candidate;
use crate::paths::resolved;

#[derive(Clone)]
pub struct Globs {
    base: PathBuf,
    matcher: Gitignore,
    text_len: usize,
}

impl Globs {
    pub fn new(base: &Path, globs: &[String]) -> Result<Globs> {
        let (base, mut builder) = (resolved(base), GitignoreBuilder::new(""));
        for glob in globs {
            let inner = glob.strip_prefix("./").or_else(|| Path::new(glob).strip_prefix(&base).ok()?.to_str());
            let line = inner.map_or_else(|| glob.clone(), |inner| format!("/{inner}"));
            builder.add_line(None, &line).context("a glob is not valid")?;
        }
        Ok(Globs { base, matcher: builder.build()?, text_len: globs.iter().map(String::len).sum() })
    }

    /// A glob with a slash may start at its base folder, or at the folder that the file was found in.
    pub fn matches(&self, file: &Candidate) -> bool {
        let paths = [file.resolved.strip_prefix(&self.base).ok(), Some(file.below_root)];
        paths.into_iter().flatten().any(|path| self.matcher.matched_path_or_any_parents(path, false).is_ignore())
    }

    pub fn text_len(&self) -> usize {
        self.text_len
    }
}
