//! The code that rules `emit` to secondary files.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::violation::Violation;

/// Whole lines of code for a secondary file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emitted {
    pub name: SecondaryName,
    pub text: Vec<u8>,
}

/// A word, perhaps with an extension: `kernels` or `kernels.cu`. It cannot lead out of its directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SecondaryName {
    pub word: String,
    extension: Option<String>,
}

impl SecondaryName {
    /// `main.kernels.c` for `main.c`.
    pub fn beside(&self, source: &Path) -> PathBuf {
        let extension = self.extension.as_deref().map(AsRef::as_ref).or(source.extension());
        source.with_extension(&self.word).with_added_extension(extension.unwrap_or_default())
    }
}

impl FromStr for SecondaryName {
    type Err = Violation;

    fn from_str(name: &str) -> Result<SecondaryName, Violation> {
        let is_word = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        let (word, extension) = name.split_once('.').map_or((name, None), |(word, last)| (word, Some(last)));
        if !is_word(word) || !extension.is_none_or(is_word) {
            return Err(Violation::InvalidSecondaryName { name: name.to_owned() });
        }
        Ok(SecondaryName { word: word.to_owned(), extension: extension.map(str::to_owned) })
    }
}
