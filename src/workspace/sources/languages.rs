//! Finds a language, as its index, by its name or by a file's extension.

use anyhow::{Context, Result};
use rwc_matcher::bridge::Language;

pub fn language_named(languages: &[Language], name: &str) -> Result<usize> {
    let names = || languages.iter().map(|language| language.bridge.name());
    let unknown = || format!("there is no language `{name}`; there are {}", names().collect::<Vec<_>>().join(", "));
    names().position(|known| known == name).with_context(unknown)
}

/// Of languages that have the extension in any case, a wanted one is taken, and then one that has it as it is.
pub fn language_of(extension: &str, languages: &[Language], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
    let find = |same: fn(&str, &str) -> bool| {
        let has_it = |index: &usize| languages[*index].bridge.extensions().iter().any(|known| same(known, extension));
        (0..languages.len()).filter(has_it).min_by_key(|&index| !is_wanted(index))
    };
    [find(str::eq), find(str::eq_ignore_ascii_case)].into_iter().flatten().min_by_key(|&index| !is_wanted(index))
}
