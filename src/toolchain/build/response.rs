//! Response files: `@file` stands for the words in the file, read as gcc reads them.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use bstr::ByteSlice;

/// As many as gcc takes.
const MOST_FILES: usize = 2000;

/// An `@file` that cannot be read stays a word, for the compiler to complain about.
pub fn expand(arguments: &[OsString], folder: &Path) -> Result<Vec<OsString>> {
    let (mut pending, mut expanded, mut files) = (arguments.iter().rev().cloned().collect::<Vec<_>>(), Vec::new(), 0);
    while let Some(argument) = pending.pop() {
        let path =
            argument.as_encoded_bytes().strip_prefix(b"@").and_then(|path| Some(folder.join(path.to_path().ok()?)));
        match path.filter(|path| path.is_file()).and_then(|path| fs::read(path).ok()) {
            Some(text) => {
                files += 1;
                ensure!(files <= MOST_FILES, "{}: too many response files; does one name itself?", argument.display());
                pending.extend(words(&text).into_iter().rev());
            }
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// Unlike in a shell, a backslash also escapes between single quotes, and `#` starts no comment.
fn words(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote, mut bytes) = (Vec::new(), None::<Vec<u8>>, None, text.iter().copied());
    while let Some(byte) = bytes.next() {
        if quote.is_none() && byte.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (quote, byte) {
            (_, b'\\') => word.extend(bytes.next()),
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => word.push(byte),
        }
    }
    words.into_iter().chain(word).map(|word| word.to_os_str_lossy().into_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_and_backslashes_keep_words_together() {
        let words = super::words(b" -c 'a b.c'\r\n-DX=\\\"1\\\" \"it's\" '' 'c\\'d' #e");
        assert_eq!(words, ["-c", "a b.c", "-DX=\"1\"", "it's", "", "c'd", "#e"]);
    }
}
