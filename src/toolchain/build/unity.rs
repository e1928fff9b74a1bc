//! Unity builds, in which a generated file includes several sources, and only that file has a command.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rwc_project::file_system::read_file;

/// The real paths of the sources that `file` includes. The result is empty unless it is a unity file.
pub fn list_unity_sources(file: &Path) -> Vec<PathBuf> {
    let Some(Ok(text)) = is_unity_file(file).then(|| read_file(file)) else { return Vec::new() };
    let names = list_included_names(&text).filter_map(|range| text[range].to_path().ok());
    let is_source =
        |name: &&Path| name.extension().is_some_and(|extension| !extension.as_encoded_bytes().starts_with(b"h"));
    names.filter(is_source).filter_map(|name| fs::canonicalize(file.with_file_name(name)).ok()).collect()
}

/// CMake writes `Unity/unity_0_c.c`, and Meson writes `target.p/target-unity0.c`.
fn is_unity_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    (name.starts_with(b"unity_") || name.contains_str("-unity")) && path.is_file()
}

/// The range of the file name in each `#include` directive and each Fortran `include` line of `text`.
pub fn list_included_names(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut line_end = 0;
    text.lines_with_terminator().filter_map(move |line| {
        line_end += line.len();
        let statement = line.trim_ascii_start();
        let statement = statement.strip_prefix(b"#").unwrap_or(statement).trim_ascii_start();
        let (keyword, operand) = statement.split_at_checked("include".len())?;
        if !keyword.eq_ignore_ascii_case(b"include") {
            return None;
        }
        let (closing_delimiter, name) = match operand.trim_ascii_start() {
            [b'<', name @ ..] => (b'>', name),
            [quote @ (b'"' | b'\''), name @ ..] => (*quote, name),
            _ => return None,
        };
        let start = line_end - name.len();
        Some(start..start + name.find_byte(closing_delimiter)?)
    })
}
