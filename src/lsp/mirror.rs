//! Keeps a database up with the editor's texts and with the disk.
//!
//! Not every editor reports changes on disk, so the files that the database has read are looked at directly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use rwc_matcher::term::Text;
use rwc_project::database::Database;

use crate::paths::resolved;

/// The open files.
pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    /// As the editor spells it.
    pub uri: String,
    pub text: Text,
}

/// Changes when a file does. `None` while it is absent.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// What one database has been told, by the paths as it spells them.
#[derive(Default)]
pub struct Mirror {
    files: FxHashMap<PathBuf, Known>,
}

struct Known {
    resolved: PathBuf,
    stamp: Stamp,
    text: Option<Text>,
}

impl Mirror {
    /// The answer of a database that is up to date. A question may lead it to an open file under a new spelling, and is
    /// then asked again.
    pub fn settle<T>(
        &mut self,
        database: &mut Database,
        documents: &Documents,
        looks_at_disk: bool,
        ask: impl Fn(&Database) -> T,
    ) -> T {
        for (path, known) in self.files.iter_mut().filter(|_| looks_at_disk) {
            if std::mem::replace(&mut known.stamp, stamp(path)) != known.stamp {
                database.invalidate_file(path);
            }
        }
        let open = documents.iter().map(|(path, document)| (resolved(path), &document.text)).collect();
        self.pass_texts(database, &open);
        loop {
            let answer = ask(database);
            if !self.pass_texts(database, &open) {
                return answer;
            }
        }
    }

    /// Whether any text was new to the database.
    fn pass_texts(&mut self, database: &mut Database, open: &FxHashMap<PathBuf, &Text>) -> bool {
        if database.count_known_paths() > self.files.len() {
            for path in database.list_known_paths() {
                self.files.entry(path).or_insert_with_key(|path| Known {
                    resolved: resolved(path),
                    stamp: stamp(path),
                    text: None,
                });
            }
        }
        let mut is_new = false;
        for (path, known) in &mut self.files {
            let text = open.get(&known.resolved).copied();
            if text.map(Text::as_ptr) != known.text.as_ref().map(Text::as_ptr) {
                (known.text, is_new) = (text.cloned(), true);
                database.set_text(path, text.cloned());
            }
        }
        is_new
    }
}
