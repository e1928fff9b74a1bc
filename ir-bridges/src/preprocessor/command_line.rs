//! Translates the `-D` and `-U` options of a file into directives.

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::project::CompilerFlags;

/// The directives for all commands of `flags`. The result is empty if there is no such option.
pub fn convert_to_directives(flags: &CompilerFlags) -> Vec<u8> {
    let configurations: Vec<_> = flags.list_commands().map(convert_command).collect();
    merge_configurations(&configurations)
}

/// Joins lists of directives, one a line. A directive that some list lacks gets a condition that is never decided.
pub(super) fn merge_configurations(configurations: &[Vec<u8>]) -> Vec<u8> {
    if let [only] = configurations {
        return only.clone();
    }
    let list_lines = || configurations.iter().flat_map(|text| text.lines_with_terminator());
    let mut counts = FxHashMap::<_, usize>::default();
    for line in list_lines() {
        *counts.entry(line).or_default() += 1;
    }
    let mut merged = Vec::new();
    for line in list_lines() {
        match counts.remove(line) {
            Some(count) if count >= configurations.len() => merged.extend(line),
            Some(_) => merged.extend([b"#if ?\n", line, b"#endif\n"].concat()),
            None => {}
        }
    }
    merged
}

/// Only the last option for each macro has an effect.
fn convert_command(flags: &CompilerFlags) -> Vec<u8> {
    let mut seen_names = FxHashSet::default();
    let directives = flags.options.iter().rev().filter_map(|option| convert_option(option));
    let effective: Vec<_> = directives.filter(|(name, _)| seen_names.insert(*name)).collect();
    effective.into_iter().rev().flat_map(|(_, directive)| directive.into_bytes()).collect()
}

/// Returns the name of the macro, and the directives.
fn convert_option(option: &str) -> Option<(&str, String)> {
    // A compiler ignores all but the first line of an option.
    let option = option.lines().next()?;
    if let Some(name) = option.strip_prefix("-U") {
        return Some((name, format!("#undef {name}\n")));
    }
    let definition = option.strip_prefix("-D")?;
    let (heading, body) = definition.split_once('=').unwrap_or((definition, "1"));
    let name = heading.split('(').next()?;
    // The option replaces the definition that the compiler may have for a reserved name.
    let removal = if name.starts_with('_') { format!("#undef {name}\n") } else { String::new() };
    Some((name, format!("{removal}#define {heading} {body}\n")))
}
