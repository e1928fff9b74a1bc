//! The file that rules run on, as the preprocessor sees it. Questions about it alone read no header.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rwc_matcher::project::ProjectContext;
use rwc_matcher::{Analysis, Document};

use super::includes::{Header, HeaderCache, HeaderOrigin};
use super::name_index::Entries;
use super::{HeaderIndex, HostLanguage, MAIN_FILE, NameIndex};

pub struct MainFile {
    pub header: Header,
    /// The cache for the include directories of this file.
    pub header_cache: Arc<HeaderCache>,
    macro_names: OnceCell<NameIndex>,
}

#[derive(Default)]
struct MainFileCache(OnceCell<Rc<MainFile>>);

impl Analysis for MainFileCache {
    fn compute(_: &Document) -> MainFileCache {
        MainFileCache::default()
    }
}

impl MainFile {
    pub fn of(language: &'static dyn HostLanguage, document: &Document) -> Rc<MainFile> {
        let create = || {
            let index = HeaderIndex::new(language, document.tree().shared_source());
            Rc::new(MainFile::new(document.path, Arc::new(index), document.project))
        };
        document.analysis::<MainFileCache>().0.get_or_init(create).clone()
    }

    pub(super) fn new(path: &Path, index: Arc<HeaderIndex>, project: &dyn ProjectContext) -> MainFile {
        MainFile {
            header_cache: HeaderCache::for_file(index.language, path, project),
            header: Header::new(super::includes::normalize_path(path, project), index, HeaderOrigin::Project),
            macro_names: OnceCell::new(),
        }
    }

    /// Whether the file itself has a `#define` or an `#undef` of `name`.
    pub fn has_macro_directive(&self, name: &[u8]) -> bool {
        !self.find_macro_entries(name).is_empty()
    }

    pub(super) fn find_macro_entries(&self, name: &[u8]) -> Entries {
        self.macro_names.get_or_init(|| self.header.index.index_macro_names(MAIN_FILE)).find_entries(name)
    }
}
