//! Unified diffs. Only a line feed ends a line, as for git.

use std::path::Path;

use bstr::ByteSlice;
use rwc_project::change_set::FileUpdate;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

use super::text::{BOLD, CYAN, Colour, GREEN, RED, put, visible};
use crate::paths::resolved;

const CONTEXT_LINES: usize = 3;

#[derive(Clone, Copy)]
pub enum Look {
    /// The bytes as they are, for `git apply` and `patch`.
    Exact,
    /// For a person: control characters are made visible.
    Readable(Colour),
}

/// The patch for one file, which is new if it has no `old` text. Below the current folder, it names the file itself
/// and not a link to it.
pub fn write_patch(out: &mut Vec<u8>, path: &Path, old: Option<&[u8]>, new: &[u8], look: Look) {
    let real = resolved(path);
    let path = real.strip_prefix(resolved(Path::new("."))).unwrap_or(path).as_os_str().as_encoded_bytes();
    let [old_name, new_name] =
        ["a/", "b/"].map(|side| quoted(&[side.as_bytes(), path.trim_start_with(|c| c == '/')].concat()));
    write(out, old.map_or(("/dev/null", b""), |old| (&old_name, old)), (&new_name, new), look);
}

pub fn write_updates(out: &mut Vec<u8>, updates: &[FileUpdate], look: Look) {
    for FileUpdate { path, old, new } in updates {
        write_patch(out, path, old.as_ref().map(|old| &old[..]), new.as_deref().unwrap_or_default(), look);
    }
}

/// Each side is a name and a text.
pub fn write(mut out: &mut Vec<u8>, (old_name, old): (&str, &[u8]), (new_name, new): (&str, &[u8]), look: Look) {
    let colour = if let Look::Readable(colour) = look { colour } else { Colour(false) };
    let [old, new] = [old, new].map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let hunks = similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    for (mark, name) in [("---", old_name), ("+++", new_name)].into_iter().filter(|_| !hunks.is_empty()) {
        put!(out, "{}\n", colour.paint(BOLD, format_args!("{mark} {name}")));
    }
    // Carriage returns are worth showing only if some line has none.
    let ends_differ = old.iter().chain(&new).any(|line| line.ends_with(b"\n") && !line.ends_with(b"\r\n"));
    for hunk in hunks {
        put!(out, "{}\n", colour.paint(CYAN, UnifiedHunkHeader::new(&hunk)));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let (tag, whole) = (change.tag(), change.value());
            let line = whole.strip_suffix(b"\n").unwrap_or(whole);
            match look {
                Look::Exact => {
                    put!(out, "{tag}");
                    out.extend_from_slice(line);
                }
                Look::Readable(colour) => {
                    let line = visible(line.strip_suffix(b"\r").filter(|_| !ends_differ).unwrap_or(line));
                    match tag {
                        ChangeTag::Equal => put!(out, "{tag}{line}"),
                        ChangeTag::Delete => put!(out, "{}", colour.paint(RED, format_args!("{tag}{line}"))),
                        ChangeTag::Insert => put!(out, "{}", colour.paint(GREEN, format_args!("{tag}{line}"))),
                    }
                }
            }
            put!(out, "\n{}", if whole.ends_with(b"\n") { "" } else { "\\ No newline at end of file\n" });
        }
    }
}

/// A file's name as git writes it.
fn quoted(name: &[u8]) -> String {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    if name.iter().all(is_plain) {
        return format!("{}{}", name.as_bstr(), if name.contains(&b' ') { "\t" } else { "" });
    }
    let escaped = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", name.iter().map(escaped).collect::<String>())
}
