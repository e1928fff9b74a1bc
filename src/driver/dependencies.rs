//! Dependency files, as `-M` and its family write them: they name the source in place of the generated text, and also
//! list what the phases read.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

/// Rules for make, of which the first is that of the object.
pub struct Rules(pub Vec<u8>);

impl Rules {
    /// A staged file under another name has also given that name to a target.
    pub fn rename(&mut self, staged: &Path, source: &Path) {
        let [staged, source] = [staged, source].map(|path| path.strip_prefix(".").unwrap_or(path));
        let [old, new] =
            [staged, source].map(|path| escaped(&Path::new(path.file_name().unwrap_or_default()).with_extension("o")));
        self.0 = self.0.replace(escaped(staged), escaped(source)).replace(old, new);
    }

    /// With `phony`, each also gets the empty rule that `-MP` asks for.
    pub fn add(&mut self, prerequisites: impl IntoIterator<Item = Vec<u8>>, phony: bool) {
        let (known, mut rest) = (self.prerequisites(), self.0.split_off(self.end_of_first()));
        for prerequisite in prerequisites.into_iter().filter(|prerequisite| !known.contains(prerequisite)) {
            self.0.extend([b" \\\n ", &prerequisite[..]].concat());
            if phony {
                rest.extend([&prerequisite[..], b":\n"].concat());
            }
        }
        self.0.append(&mut rest);
    }

    /// Those of the first rule, as they are written.
    pub fn prerequisites(&self) -> Vec<Vec<u8>> {
        let rule = self.0[..self.end_of_first()].replace("\\\n", " ").replace("\\ ", "\0");
        let words = rule.split_once_str(": ").map_or(&[][..], |(_, words)| words).split_str(" ");
        words.filter(|word| !word.is_empty()).map(|word| word.replace("\0", "\\ ")).collect()
    }

    fn end_of_first(&self) -> usize {
        self.0.find_iter("\n").find(|&end| !self.0[..end].ends_with(b"\\")).unwrap_or(self.0.len())
    }
}

pub fn escaped(path: &Path) -> Vec<u8> {
    path.as_os_str().as_bytes().replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ")
}
