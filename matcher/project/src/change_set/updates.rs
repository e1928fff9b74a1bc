//! Converts the result for a source to the new contents of files.

use std::io;
use std::path::PathBuf;

use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::term::{Span, Text};

use super::secondary_files::SecondaryFile;
use crate::database::{Database, FileResult, Source};

/// The change of one file.
pub struct FileUpdate {
    pub path: PathBuf,
    /// The content that the file must still have, or `None` if it must not exist.
    pub old: Option<Text>,
    /// `None` deletes the file.
    pub new: Option<Vec<u8>>,
}

pub fn build_updates(database: &Database, source: Source, result: &FileResult) -> io::Result<Vec<FileUpdate>> {
    let mut updates = Vec::new();
    if !result.outcome.patches.is_empty() {
        let old = database.read_result_text(source, result)?;
        let new = apply_patches(&old, &result.outcome.patches);
        updates.push(FileUpdate { path: database.get_path(source).to_owned(), old: Some(old), new: Some(new) });
    }
    for file in SecondaryFile::collect(&result.outcome.emitted) {
        updates.push(file.build_update(database, source)?);
    }
    updates.retain(|update| update.old.as_deref() != update.new.as_ref());
    Ok(updates)
}

/// The span of the source from which the byte at `offset` of the patched text derives: the span of a patch, or else an
/// empty one.
pub fn map_to_source(patches: &[Patch], offset: u32) -> Span {
    let offset = i64::from(offset);
    let mut growth = 0;
    for patch in patches {
        let start = i64::from(patch.span.start) + growth;
        if offset < start {
            break;
        }
        if offset < start + patch.text.len() as i64 {
            return patch.span;
        }
        growth += patch.text.len() as i64 - patch.span.len() as i64;
    }
    Span::empty((offset - growth) as u32)
}
