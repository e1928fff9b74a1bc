//! Maps names to their entries in files. Only hashes are stored, so the caller must compare the name of each entry.

use std::hash::BuildHasher;
use std::sync::{Mutex, Once, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::FileId;

/// Each entry is a file and a number, whose meaning the creator of the index defines.
pub type Entries = SmallVec<[(FileId, u32); 2]>;

#[derive(Default)]
pub struct NameIndex(FxHashMap<u64, Entries>);

impl NameIndex {
    pub fn add(&mut self, name: &[u8], file: FileId, entry: u32) {
        self.add_hash(FxBuildHasher.hash_one(name), file, entry);
    }

    pub fn find_entries(&self, name: &[u8]) -> Entries {
        self.0.get(&FxBuildHasher.hash_one(name)).cloned().unwrap_or_default()
    }

    fn add_hash(&mut self, hash: u64, file: FileId, entry: u32) {
        self.0.entry(hash).or_default().push((file, entry));
    }
}

/// An index over the headers of one header cache, to which any thread may add a header.
#[derive(Default)]
pub struct SharedNameIndex {
    names: RwLock<NameIndex>,
    /// Indexed by [`FileId`]. Checking a header that is already indexed takes no lock.
    indexed_headers: boxcar::Vec<Once>,
    growth_lock: Mutex<()>,
}

impl SharedNameIndex {
    /// Adds the names and entries that `list_names` returns, unless `header` is already indexed.
    pub fn add_header<'n, Names>(&self, header: FileId, list_names: impl FnOnce() -> Names)
    where
        Names: IntoIterator<Item = (&'n [u8], u32)>,
    {
        self.get_indexing_state(header).call_once_force(|_| {
            // The names are hashed first, so that the write lock is held only briefly.
            let hash_name = |(name, entry)| (FxBuildHasher.hash_one(name), entry);
            let hashes: Vec<_> = list_names().into_iter().map(hash_name).collect();
            let mut names = self.names.write().unwrap_or_else(PoisonError::into_inner);
            for (hash, entry) in hashes {
                names.add_hash(hash, header, entry);
            }
        });
    }

    pub fn find_entries(&self, name: &[u8]) -> Entries {
        self.names.read().unwrap_or_else(PoisonError::into_inner).find_entries(name)
    }

    fn get_indexing_state(&self, header: FileId) -> &Once {
        self.indexed_headers.get(header as usize).unwrap_or_else(|| {
            let _guard = self.growth_lock.lock().unwrap_or_else(PoisonError::into_inner);
            while self.indexed_headers.count() <= header as usize {
                self.indexed_headers.push(Once::new());
            }
            &self.indexed_headers[header as usize]
        })
    }
}
