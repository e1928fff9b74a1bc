//! Follows the `#include` directives of a translation unit, depth first, and builds its include tree.

use bstr::ByteSlice;
use rwc_matcher::project::ProjectContext;

use crate::preprocessor::{FileId, Location, MAIN_FILE, TranslationUnit};

/// This header defines only keywords that the parsers know, so nothing is lost if it is not installed.
const CILK_HEADER: &[u8] = b"cilk/cilk.h";

impl TranslationUnit {
    pub(in crate::preprocessor) fn follow_includes(&mut self, project: &dyn ProjectContext) {
        let main_file = self.main_file.clone();
        let cache = &main_file.header_cache;
        let forced_includes = cache.resolve_forced_includes(&main_file.header, self.extent, project);
        if let Some(name) = forced_includes.missing_header {
            self.record_missing_header(name.as_os_str().as_encoded_bytes(), Location::in_main_file(0));
        }
        let mut main_includes = forced_includes.resolved;
        main_includes.extend_from_slice(cache.resolve_includes(&main_file.header, self.extent, project));
        let mut stack = vec![(MAIN_FILE, &main_file.header, main_includes.iter())];
        while let Some((file, includer, remaining_includes)) = stack.last_mut() {
            let Some(include) = remaining_includes.next() else {
                self.includes.exit_file(*file);
                stack.pop();
                continue;
            };
            let directive = Location { file: *file, offset: include.offset };
            let Some(target) = include.target else {
                self.record_missing_header(&includer.index.get_text()[include.name], directive);
                continue;
            };
            if self.includes.contains(target) {
                self.record_repeated_header(target, directive);
                continue;
            }
            let header = cache.get_header(target);
            let is_main_file = header.path.as_os_str() == main_file.header.path.as_os_str();
            if !is_main_file && self.may_read_include(directive) {
                self.includes.enter_header(target, directive);
                cache.index_macro_names(target);
                stack.push((target, header, cache.resolve_includes(header, self.extent, project).iter()));
            }
        }
    }

    /// Conditions are evaluated only where all macros are known, since they are rarely decided elsewhere.
    fn may_read_include(&self, directive: Location) -> bool {
        !self.knows_all_macros(directive.file) || self.is_compiled_in_file(directive, None) != Some(false)
    }

    fn record_missing_header(&mut self, name: &[u8], directive: Location) {
        if self.includes.missing_header.is_some() || !self.has_widest_extent() {
            return;
        }
        let is_relevant = !self.get_file(directive.file).is_system() && name != CILK_HEADER;
        if is_relevant && self.may_read_include(directive) {
            self.includes.missing_header = Some(name.to_str_lossy().into_owned());
        }
    }

    fn record_repeated_header(&mut self, header: FileId, directive: Location) {
        self.includes.mark_repeated(header);
        let has_same_includer = self.includes.find_directive(header).is_some_and(|first| first.file == directive.file);
        let is_template = has_same_includer && self.get_file(directive.file).is_system();
        if is_template && !self.includes.template_headers.contains(&header) && self.may_read_include(directive) {
            self.includes.template_headers.push(header);
        }
    }
}
