//! For each line of a generated text, the line of the source that it stands for.
//!
//! A line with source code on it is that code's. Patches do not say where moved code comes from, so such a line is
//! known by its words. Any other new line is that of the place where it was put.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::Span;
use similar::{Algorithm, DiffTag};

/// All lines count from 0.
#[derive(Clone)]
pub struct Origins(Vec<usize>);

/// One phase's changes to a text.
pub struct Change<'c> {
    old: Vec<&'c [u8]>,
    line_starts: Vec<usize>,
    patches: &'c [Patch],
    /// Whether patches remove all the words of a line, so that it may have moved.
    is_removed: Vec<bool>,
    /// Those lines, by their longest word, until they are found again.
    missing: FxHashMap<&'c [u8], BTreeSet<usize>>,
}

#[derive(Clone, Copy)]
enum Line {
    Kept(usize),
    /// By a patch at this old line.
    Added(usize),
}

impl Origins {
    pub fn of_source(text: &[u8]) -> Origins {
        Origins((0..=text.find_iter("\n").count()).collect())
    }

    pub fn of_line(&self, line: usize) -> usize {
        self.0.get(line).or(self.0.last()).copied().unwrap_or(0)
    }

    /// Those of `new`, which the change has made.
    pub fn after(&self, change: &mut Change, new: &[u8]) -> Origins {
        self.through(change.trace(new, change.lines()))
    }

    /// Those of a secondary file's `text`. Until it shows moved code, it stands for the first change.
    pub fn of_emitted(&self, change: &mut Change, text: &[u8]) -> Origins {
        let start = change
            .patches
            .iter()
            .find(|patch| !patch.span.is_empty())
            .map_or(0, |patch| change.line_at(patch.span.start as usize));
        self.through(change.trace(text, vec![Line::Added(start); text.lines().count()]))
    }

    fn through(&self, old_lines: Vec<usize>) -> Origins {
        Origins(old_lines.into_iter().map(|line| self.of_line(line)).collect())
    }
}

impl<'c> Change<'c> {
    pub fn new(text: &'c [u8], patches: &'c [Patch]) -> Change<'c> {
        let line_starts: Vec<_> = [0].into_iter().chain(text.find_iter("\n").map(|end| end + 1)).collect();
        let (old, mut left): (Vec<_>, _) = (text.split_str("\n").collect(), text.to_vec());
        patches.iter().for_each(|patch| left[patch.span.range()].fill(0));
        let is_removed = |(line, &start): (&&[u8], &usize)| {
            let left = &left[start..(start + line.len() + 1).min(left.len())];
            left.contains(&0) && words(left).next().is_none()
        };
        let is_removed: Vec<_> = old.iter().zip(&line_starts).map(is_removed).collect();
        let mut missing = FxHashMap::<_, BTreeSet<_>>::default();
        for line in (0..old.len()).filter(|&line| is_removed[line]) {
            longest_word(old[line]).into_iter().for_each(|word| _ = missing.entry(word).or_default().insert(line));
        }
        Change { old, line_starts, patches, is_removed, missing }
    }

    /// What the patches alone tell of each new line.
    fn lines(&self) -> Vec<Line> {
        let (mut lines, mut at, mut current) = (Vec::new(), 0, None);
        let end = Patch { span: Span::empty(u32::MAX), text: Vec::new() };
        for patch in self.patches.iter().chain([&end]) {
            let (start, first) = (patch.span.start as usize, self.line_at(at));
            let last = self.line_at(start);
            for line in first..=last {
                let (text, offset) = (self.old[line], self.line_starts[line]);
                let copied = &text[at.saturating_sub(offset).min(text.len())..(start - offset).min(text.len())];
                if !matches!(current, Some(Line::Kept(_))) && !copied.trim_ascii().is_empty() {
                    current = Some(Line::Kept(line));
                }
                if line < last {
                    lines.push(current.take().unwrap_or(Line::Kept(line)));
                }
            }
            for piece in patch.text.lines_with_terminator() {
                let line = *current.get_or_insert(Line::Added(last));
                lines.extend(piece.ends_with(b"\n").then(|| current.take().unwrap_or(line)));
            }
            at = patch.span.end as usize;
        }
        lines.extend(current);
        lines
    }

    /// The old line for each line of `new`.
    fn trace(&mut self, new: &[u8], lines: Vec<Line>) -> Vec<usize> {
        let mut moved_from: Option<usize> = None;
        let origin = |(text, line): (&[u8], Line)| {
            let (Line::Kept(place) | Line::Added(place)) = line;
            let next = moved_from.map(|previous| previous + 1).filter(|&next| self.is_removed.get(next) == Some(&true));
            moved_from = if let Line::Added(_) = line { self.find_again(text, next, place).or(next) } else { None };
            moved_from.unwrap_or(place)
        };
        new.lines().zip(lines).map(origin).collect()
    }

    /// The removed line of which `text` holds the most words, and all. Of equals, `next`, or the first from `place` on.
    fn find_again(&mut self, text: &[u8], next: Option<usize>, place: usize) -> Option<usize> {
        const MOST_NAMESAKES: usize = 16;
        let namesakes = words(text).filter_map(|word| self.missing.get(word)).flat_map(|lines| {
            lines.range(place..).take(MOST_NAMESAKES).chain(lines.range(..place).rev().take(MOST_NAMESAKES)).copied()
        });
        let found = next.into_iter().chain(namesakes).filter_map(|line| {
            let mut own = words(text);
            let count =
                words(self.old[line]).try_fold(0, |count, word| own.any(|it| it == word).then_some(count + 1))?;
            // A few words in a long line are chance.
            (2 * count + 2 >= words(text).count() || count > 3).then_some((Reverse(count), line))
        });
        let (_, line) = found.min_by_key(|&(count, _)| count)?;
        self.missing.get_mut(longest_word(self.old[line])?)?.remove(&line);
        Some(line)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }
}

/// Runs of letters and digits. They stay when code is indented anew, or `x` becomes `*x_ref` or `data->x`.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn longest_word(line: &[u8]) -> Option<&[u8]> {
    words(line).max_by_key(|word| word.len())
}

/// Patches of whole lines that turn `old` into `new`, each for one line where the number of lines allows.
pub fn patches_between(old: &[u8], new: &[u8]) -> Vec<Patch> {
    let [old, new] = [old, new].map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let mut starts = vec![0];
    old.iter().for_each(|line| starts.push(starts[starts.len() - 1] + line.len()));
    let mut patches = Vec::new();
    for (tag, from, to) in similar::capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|it| it.as_tag_tuple())
    {
        let pairs = if from.len() == to.len() {
            from.zip(to).map(|(from, to)| (from..from + 1, to..to + 1)).collect()
        } else {
            vec![(from, to)]
        };
        for (from, to) in pairs.into_iter().filter(|_| tag != DiffTag::Equal) {
            patches.push(Patch { span: (starts[from.start]..starts[from.end]).into(), text: new[to].concat() });
        }
    }
    patches
}

#[cfg(test)]
mod tests {
    use rwc_matcher::edit::apply_patches;

    use super::*;

    fn origins(old: &str, patches: &[(&str, &str)]) -> Vec<usize> {
        let patch = |(from, to): &(&str, &str)| {
            let start = old.find(from).unwrap();
            Patch { span: (start..start + from.len()).into(), text: to.as_bytes().to_vec() }
        };
        let (old, patches) = (old.as_bytes(), patches.iter().map(patch).collect::<Vec<_>>());
        Origins::of_source(old).after(&mut Change::new(old, &patches), &apply_patches(old, &patches)).0
    }

    #[test]
    fn new_lines_belong_to_their_place_and_the_others_keep_theirs() {
        assert_eq!(origins("a;\n  b;\n\nc;", &[("b", "x;\n  y;\n  z")]), [0, 1, 1, 1, 2, 3]);
        assert_eq!(origins("a;\nb;\nc;\nd;\n", &[("b;\nc;\n", "")]), [0, 3]);
    }

    #[test]
    fn moved_lines_are_known_by_their_words() {
        let old = "f() {\n  a = 1;\n  b = 2;\n  c = 3;\n}\n";
        let patches = [("", "g() {\n*a_ref = 1;\nd->b = 2;\nc = 3;\n}\n"), ("a = 1;\n  b = 2;\n  c = 3;", "g();")];
        assert_eq!(origins(old, &patches), [0, 1, 2, 3, 0, 0, 1, 4]);
    }
}
