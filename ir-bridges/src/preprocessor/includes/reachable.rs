//! The files that the `#include` directives in a part of the main file read.

use rustc_hash::FxHashSet;
use rwc_matcher::project::ProjectContext;
use rwc_matcher::term::Span;

use super::Header;
use crate::preprocessor::TranslationUnit;

impl TranslationUnit {
    /// The headers that the directives in `span` include, directly or indirectly, whether or not they were read before.
    pub fn list_headers_included_in(&self, span: Span, project: &dyn ProjectContext) -> Vec<&Header> {
        let cache = &self.main_file.header_cache;
        let directives = cache.resolve_includes(&self.main_file.header, self.extent, project).iter();
        let directives = directives.filter(|include| (span.start..span.end).contains(&include.offset));
        let mut pending: Vec<_> = directives.filter_map(|include| include.target).collect();
        let mut visited = FxHashSet::default();
        let mut headers = Vec::new();
        while let Some(file) = pending.pop() {
            if self.includes.contains(file) && visited.insert(file) {
                let header = cache.get_header(file);
                pending.extend(cache.resolve_includes(header, self.extent, project).iter().filter_map(|it| it.target));
                headers.push(header);
            }
        }
        headers
    }
}
