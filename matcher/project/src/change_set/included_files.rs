//! The files that a check of the whole project searches, and which of them include which.

use std::path::{Component, Path};

use bstr::ByteSlice;

use super::PlanningContext;
use crate::database::{Database, Source};
use crate::parallel;

/// The files of the project, the dependencies of `declaring_sources`, and the included files whose extension is not
/// that of a source.
pub fn list_searched_files(context: &PlanningContext, mut declaring_sources: Vec<Source>) -> Vec<Source> {
    declaring_sources.sort_by_key(|&source| context.database.get_path(source));
    declaring_sources.dedup();
    let sources = (context.list_project_files)(&declaring_sources);
    // Following the includes of every source would be much slower than this search of their text.
    let results =
        parallel::map(context.thread_count, context.database, &sources, |database: &Database, &source: &Source| {
            includes_other_extension(database, source)
        });
    let includers: Vec<_> = sources.iter().zip(results).filter(|&(_, result)| result).map(|(&it, _)| it).collect();
    if includers.is_empty() {
        return sources;
    }
    declaring_sources.extend(includers);
    (context.list_project_files)(&declaring_sources)
}

/// Whether a line of `source` has the word `include` and then the name of a file that the search for sources skips.
fn includes_other_extension(database: &Database, source: Source) -> bool {
    let Ok(text) = database.read_text(database.get_path(source)) else { return false };
    let extensions = database.get_source_language(source).bridge.extensions();
    let has_other_extension = |name: &[u8]| match name.rsplit_once_str(".") {
        Some((_, extension)) => !extensions.iter().any(|known| known.as_bytes() == extension),
        None => true,
    };
    let keyword_ends =
        ["nclude", "NCLUDE"].into_iter().flat_map(|suffix| text.find_iter(suffix).map(|start| start + suffix.len()));
    keyword_ends.filter_map(|end| find_file_name(text[end..].trim_ascii_start())).any(has_other_extension)
}

/// The name between the quotes or the angle brackets at the start of `text`, unless it is a standard header of C++.
fn find_file_name(text: &[u8]) -> Option<&[u8]> {
    let (&opening, rest) = text.split_first().filter(|(opening, _)| b"\"'<".contains(opening))?;
    let name = &rest[..rest.find_byteset(b"\"'>\n")?];
    (opening != b'<' || name.contains(&b'.')).then_some(name)
}

/// Whether the compiler reads the file of `dependency` for `source`.
pub fn depends_on(database: &Database, source: Source, dependency: Source) -> bool {
    // Either path may be relative, so the shorter one is compared with the end of the other.
    let is_same_file = |path: &Path| {
        let mut pairs = list_names_reversed(path).zip(list_names_reversed(database.get_path(dependency)));
        pairs.all(|(left, right)| left == right)
    };
    database.list_dependencies(source).iter().any(|path| is_same_file(path))
}

fn list_names_reversed(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().rev().take_while(|component| matches!(component, Component::Normal(_)))
}
