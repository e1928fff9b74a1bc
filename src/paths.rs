//! What a path is: a rule file, a folder of golden tests, the same file as another path, or a URI.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rwc_rulelang::STANDARD_PREFIX;

pub const RULE_EXTENSION: &str = "rw";
/// `X.rw` has its golden tests in the folder `X.tests`.
pub const TESTS_EXTENSION: &str = "tests";

pub fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(RULE_EXTENSION))
}

/// The inputs of golden tests are not sources: rewriting them would spoil the tests.
pub fn is_test_folder(path: &Path) -> bool {
    rules_tested_by(path).is_some()
}

/// The rule file whose golden tests this folder holds.
pub fn rules_tested_by(folder: &Path) -> Option<PathBuf> {
    folder.extension().filter(|extension| *extension == TESTS_EXTENSION)?;
    [RULE_EXTENSION, "RW", "Rw"]
        .into_iter()
        .map(|extension| folder.with_extension(extension))
        .find(|path| path.exists())
}

/// The one absolute path of a file, which need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let beside = || Some(fs::canonicalize(absolute.parent()?).ok()?.join(absolute.file_name()?));
        beside().unwrap_or(absolute)
    })
}

/// `path` relative to the current directory, if it is below that.
pub fn make_relative(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|current| path.strip_prefix(current).ok()).unwrap_or(path)
}

/// A relative path stays relative.
pub fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let bytes = path.as_os_str().as_encoded_bytes().replace([MAIN_SEPARATOR as u8], "/");
    match path.is_absolute() {
        true => format!("file:///{}", percent_encode(bytes.trim_start_with(|first| first == '/'), ESCAPED)),
        false => percent_encode(&bytes, ESCAPED).to_string(),
    }
}

/// What follows `std:`.
pub fn pack_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(STANDARD_PREFIX)
}
