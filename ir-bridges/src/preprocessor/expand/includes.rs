//! Replaces the include lines inside routines and other items by the text of their files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::term::{NodeId, Span};
use rwc_matcher::text::find_line_start;

use super::{MappedText, Origin, UnexpandedUse};
use crate::kinds::INCLUDE;
use crate::preprocessor::includes::{HeaderOrigin, IncludeKind, SearchPath};
use crate::preprocessor::{Extent, HeaderIndex, HostLanguage, MainFile, TranslationUnit};

const MAX_INCLUDE_DEPTH: usize = 32;
/// Files that each include the next one twice would otherwise take exponential time.
const MAX_INCLUDED_BYTES: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

struct IncludeLine {
    span: Span,
    name: Span,
    kind: IncludeKind,
}

/// Whether the top-level item `item`, or any item if it is the root, contains an include line.
pub fn has_includes(language: &'static dyn HostLanguage, document: &Document, item: NodeId) -> bool {
    let index = &MainFile::of(language, document).header.index;
    list_include_lines(index, document.tree().span(item)).iter().any(|line| is_inside_item(document, line))
}

/// Returns the file with its includes, and the include lines that remain because their files cannot be read.
pub fn inline_includes(language: &'static dyn HostLanguage, document: &Document) -> (MappedText, Vec<UnexpandedUse>) {
    let index = &MainFile::of(language, document).header.index;
    let source = index.get_text();
    let mut output = MappedText::default();
    let mut failures = Vec::new();
    let mut offset = 0;
    for line in list_include_lines(index, Span::from(0..source.len())) {
        if !is_inside_item(document, &line) {
            continue;
        }
        let mut reader = IncludeReader { document, open_files: Vec::new(), text: Vec::new() };
        match reader.append_included(document.path, index, &line) {
            Ok(()) => {
                output.copy_source(source, Span::new(offset, find_line_start(source, line.span.start).max(offset)));
                output.append(&reader.text, Origin::Hidden(line.span.start), line.span);
                offset = line.span.end;
            }
            Err(reason) => failures.push(UnexpandedUse { span: line.span, reason, names: None }),
        }
    }
    output.copy_source(source, Span::new(offset, source.len() as u32));
    (output, failures)
}

/// The include lines in `range` of a file, in order.
fn list_include_lines(index: &HeaderIndex, range: Span) -> Vec<IncludeLine> {
    let directives = index.includes.iter().filter(|include| range.contains(Span::empty(include.offset)));
    let directives = directives.map(|include| IncludeLine {
        span: index.directives[index.count_directives_before(include.offset)],
        name: include.name,
        kind: include.kind,
    });
    let statements = index.language.find_include_statements(&index.get_text()[range]).into_iter();
    let statements = statements.map(|(span, name)| IncludeLine {
        span: span.shifted(range.start),
        name: name.shifted(range.start),
        kind: IncludeKind::Quoted,
    });
    let mut lines: Vec<_> = directives.chain(statements).filter(|line| !index.is_disabled(line.span.start)).collect();
    lines.sort_by_key(|line| line.span);
    lines
}

/// A header that is included between items stays a header, whose declarations are looked up by name.
fn is_inside_item(document: &Document, line: &IncludeLine) -> bool {
    let tree = document.tree();
    let mut items = tree.children_reversed(tree.root());
    items.any(|item| tree.kind(item) != INCLUDE && tree.span(item).contains(Span::empty(line.span.start)))
}

struct IncludeReader<'r, 'a> {
    document: &'r Document<'a>,
    open_files: Vec<PathBuf>,
    text: Vec<u8>,
}

impl IncludeReader<'_, '_> {
    /// Appends the file that `line` of `includer` names. The error says why that is impossible.
    fn append_included(&mut self, includer: &Path, index: &HeaderIndex, line: &IncludeLine) -> Result<(), String> {
        let name = index.get_text()[line.name].as_bstr();
        if name.is_empty() {
            return Err("a macro names the included file".to_owned());
        }
        let Some((path, file)) = self.find_file(includer, index.language, name, line.kind) else {
            if !self.is_system_header(index.language) {
                return Err(format!("the included file `{name}` was not found (name its directory with -I)"));
            }
            self.text.extend_from_slice(&index.get_text()[line.span]);
            return Ok(());
        };
        if self.open_files.len() == MAX_INCLUDE_DEPTH || self.text.len() > MAX_INCLUDED_BYTES {
            return Err(format!("the included file `{name}` includes itself, or too many other files"));
        }
        if !(file.has_include_guard && self.open_files.contains(&path)) {
            self.open_files.push(path.clone());
            self.append_file(&path, &file)?;
            self.open_files.pop();
        }
        Ok(())
    }

    fn append_file(&mut self, path: &Path, file: &HeaderIndex) -> Result<(), String> {
        let text = file.get_text();
        let mut offset = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() as u32 } else { 0 };
        for line in list_include_lines(file, Span::from(0..text.len())) {
            self.text.extend_from_slice(&text[Span::new(offset, find_line_start(text, line.span.start).max(offset))]);
            self.append_included(path, file, &line)?;
            offset = line.span.end;
        }
        self.text.extend_from_slice(&text[offset as usize..]);
        self.text.push(b'\n');
        Ok(())
    }

    fn find_file(
        &self,
        includer: &Path,
        language: &'static dyn HostLanguage,
        name: &[u8],
        kind: IncludeKind,
    ) -> Option<(PathBuf, Arc<HeaderIndex>)> {
        let Document { path: source, project, .. } = *self.document;
        let mut directories = project.get_toolchain().get_include_directories(source).to_vec();
        if !language.has_system_headers() {
            directories.insert(0, source.with_file_name(""));
        }
        let search_path = SearchPath { project_directories: &directories, system_directories: &[] };
        let load = |path: &Path, _| Some((path.to_owned(), HeaderIndex::load(language, path, project)?));
        search_path.find_file((includer, HeaderOrigin::Project), name.to_path().ok()?, kind, project, load)
    }

    /// Whether a header that the project lacks must be the system's, because no header is missing.
    fn is_system_header(&self, language: &'static dyn HostLanguage) -> bool {
        language.has_system_headers()
            && TranslationUnit::of(language, self.document, Extent::All).includes.missing_header.is_none()
    }
}
