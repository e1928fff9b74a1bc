//! Waits until files change on disk, and names them as the database spells them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths::resolved;
use crate::report::text::shown_path;

/// An editor saves in several steps. They count as one change if none comes this long after the last.
const QUIET: Duration = Duration::from_millis(4);
/// Changes that never pause are reported this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub struct Watcher {
    notifier: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    trees: Vec<PathBuf>,
    folders: FxHashSet<PathBuf>,
    /// The paths that existed when they were added, and whose watch still stands.
    settled: FxHashSet<OsString>,
    /// By resolved path.
    files: FxHashMap<PathBuf, WatchedFile>,
}

struct WatchedFile {
    spellings: BTreeSet<PathBuf>,
    exists: bool,
}

#[derive(Default)]
pub struct Changes {
    /// The watched files that changed.
    pub files: Vec<PathBuf>,
    /// Files have appeared or vanished, so folders must be listed again.
    pub listing: bool,
}

impl Watcher {
    pub fn new() -> Result<Watcher> {
        let (sender, events) = channel();
        let notifier = RecommendedWatcher::new(
            sender,
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false),
        )?;
        let (trees, folders, settled, files) = Default::default();
        Ok(Watcher { notifier, events, trees, folders, settled, files })
    }

    /// Watches these files, which need not exist, and everything below these folders. Call it again after each change,
    /// since a watch ends when its folder vanishes.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        for path in paths {
            if !self.settled.contains(path.as_os_str()) {
                self.add(&path).with_context(|| format!("cannot watch {}", shown_path(&path)))?;
            }
        }
        Ok(())
    }

    /// Waits for a change to a watched file, or for a new folder, or for a new file that `matters`.
    pub fn wait(&mut self, matters: impl Fn(&Path) -> bool) -> Result<Changes> {
        let mut changes = Changes::default();
        while changes.files.is_empty() && !changes.listing {
            for path in self.next_paths()? {
                if self.files.contains_key(&path) {
                    self.note(&path, &mut changes);
                } else if path.is_file() {
                    changes.listing |= matters(&path);
                } else {
                    self.note_folder(&path, &mut changes);
                }
            }
        }
        Ok(changes)
    }

    fn add(&mut self, path: &Path) -> notify::Result<()> {
        let real = resolved(path);
        let metadata = real.metadata().ok();
        let is_folder = metadata.as_ref().is_some_and(Metadata::is_dir);
        if !self.trees.iter().any(|tree| real.starts_with(tree)) {
            if is_folder {
                self.notifier.watch(&real, RecursiveMode::Recursive)?;
                self.trees.push(real.clone());
            } else if let Some(folder) = real.ancestors().find(|folder| folder.is_dir())
                && self.folders.insert(folder.to_owned())
            {
                // A file that is saved by renaming is a new file, which only its folder's watch sees.
                self.notifier.watch(folder, RecursiveMode::NonRecursive)?;
            }
        }
        if is_folder {
            self.files.remove(&real);
        } else {
            let file = WatchedFile { spellings: BTreeSet::new(), exists: metadata.is_some() };
            self.files.entry(real).or_insert(file).spellings.insert(path.to_owned());
        }
        self.settled.extend(metadata.map(|_| path.into()));
        Ok(())
    }

    /// A folder has appeared, vanished or been replaced, and with it perhaps all below it.
    fn note_folder(&mut self, path: &Path, changes: &mut Changes) {
        // Every editor's temporary file comes here, and comparing bytes is much faster than comparing components.
        let prefix = path.join("").into_os_string().into_encoded_bytes();
        let is_below = |file: &&PathBuf| file.as_os_str().as_encoded_bytes().starts_with(&prefix);
        let below: Vec<PathBuf> = self.files.keys().filter(is_below).cloned().collect();
        changes.listing |= !below.is_empty();
        below.iter().for_each(|file| self.note(file, changes));
        let watches = self.trees.len() + self.folders.len();
        self.trees.retain(|tree| !tree.starts_with(path));
        self.folders.retain(|folder| !folder.starts_with(path));
        if self.trees.len() + self.folders.len() < watches {
            self.settled.clear();
            changes.listing = true;
        }
        changes.listing |= path.is_dir() && self.trees.iter().any(|tree| path.starts_with(tree));
    }

    fn note(&mut self, path: &Path, changes: &mut Changes) {
        if let Some(file) = self.files.get_mut(path) {
            changes.files.extend(file.spellings.iter().cloned());
            changes.listing |= std::mem::replace(&mut file.exists, path.exists()) != file.exists;
        }
    }

    fn next_paths(&self) -> Result<FxHashSet<PathBuf>> {
        let first = self.events.recv()?;
        let started = Instant::now();
        let later = || (started.elapsed() < LONGEST_WAIT).then(|| self.events.recv_timeout(QUIET).ok())?;
        let mut paths = FxHashSet::default();
        for event in std::iter::once(first).chain(std::iter::from_fn(later)) {
            match event {
                Ok(event) if !event.need_rescan() => paths.extend(event.paths),
                // Events were lost, so anything may have changed.
                _ => paths.extend(self.trees.iter().chain(&self.folders).cloned()),
            }
        }
        Ok(paths)
    }
}
