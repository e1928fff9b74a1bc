//! Rule files as the compiler gets them. It reads nothing itself: every import goes through a [`Loader`].

use std::io;
use std::path::{Component, Path, PathBuf};

use rwc_matcher::term::Text;

/// What the paths of the built-in rule files start with.
pub const STANDARD_PREFIX: &str = "std:";

/// The bytes of a rule file, and the path under which messages name it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub text: Text,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Source {
        Source { path: path.into(), text: Text::new(text.into()) }
    }
}

/// Supplies the files that `import` names. Any `Fn(&Path) -> io::Result<Text>` is one.
pub trait Loader {
    /// Reads a path that [`Loader::resolve`] gave: a file, or a built-in one such as `std:lib/lists.rw`.
    fn load(&self, path: &Path) -> io::Result<Text>;

    /// The path that `import "target"` means in the file `importer`. One file must have one path.
    fn resolve(&self, importer: &Path, target: &str) -> PathBuf {
        let extension = if Path::new(target).extension().is_some_and(|known| known.eq_ignore_ascii_case("rw")) {
            ""
        } else {
            ".rw"
        };
        let target = format!("{target}{extension}");
        let (target_pack, importer_pack) = (target.strip_prefix(STANDARD_PREFIX), standard_part(importer));
        let folder = importer_pack.map_or(importer, Path::new).parent().unwrap_or(Path::new(""));
        let path = without_dots(&target_pack.map_or_else(|| folder.join(&target), PathBuf::from));
        match target_pack.or(importer_pack) {
            Some(_) => format!("{STANDARD_PREFIX}{}", path.display()).into(),
            None => path,
        }
    }
}

impl<F: Fn(&Path) -> io::Result<Text>> Loader for F {
    fn load(&self, path: &Path) -> io::Result<Text> {
        self(path)
    }
}

fn standard_part(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(STANDARD_PREFIX)
}

/// Removes `.`, and each `..` together with the folder before it, unless that is a link to somewhere else.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() && !clean.is_symlink() => _ = clean.pop(),
            _ => clean.push(component),
        }
    }
    clean
}
