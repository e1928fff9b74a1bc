//! The output with the origin of its bytes. A line-oriented language needs it to wrap lines and restore margins.

use rwc_matcher::edit::Patch;
use rwc_matcher::term::Span;

use crate::print::render::SentinelSource;

/// A span of the source that was copied to the output.
#[derive(Clone, Copy)]
pub struct CopiedSpan {
    pub source: Span,
    pub output_start: u32,
}

impl CopiedSpan {
    pub fn get_output_end(self) -> u32 {
        self.output_start + self.source.len() as u32
    }

    /// Returns the part of the copy that is inside `output`, which must overlap it.
    fn intersect(self, output: Span) -> CopiedSpan {
        let start = output.start.max(self.output_start);
        let end = output.end.min(self.get_output_end());
        let source = Span::new(start - self.output_start, end - self.output_start).shifted(self.source.start);
        CopiedSpan { source, output_start: start }
    }
}

/// A line break that the printer inserted.
#[derive(Clone, Copy)]
pub struct InsertedBreak {
    /// The output offset of the line after the break.
    pub line_start: u32,
    pub continues_statement: bool,
    /// The source offset of the region that was being written.
    pub region_start: u32,
}

/// All lists are sorted by output offset.
#[derive(Default)]
pub(super) struct OutputSourceMap {
    pub copies: Vec<CopiedSpan>,
    /// The output offsets of the comments that were moved, or that a rule added.
    pub comment_starts: Vec<u32>,
    pub breaks: Vec<InsertedBreak>,
    /// The output offsets of the new tokens whose sentinel is not that of their region.
    pub sentinel_sources: Vec<(u32, SentinelSource)>,
}

pub struct MappedOutput<'w> {
    pub bytes: &'w [u8],
    /// The spans of `bytes` that differ from the source. A deletion is an empty span.
    pub changes: Vec<Span>,
    pub(super) source_map: &'w OutputSourceMap,
}

impl MappedOutput<'_> {
    /// Returns the source offset of the byte at `offset`, if it was copied.
    pub fn find_source_offset(&self, offset: u32) -> Option<u32> {
        self.iter_copies(Span::new(offset, offset + 1)).next().map(|copy| copy.source.start)
    }

    /// Returns the parts of the output `span` that were copied.
    pub fn iter_copies(&self, span: Span) -> impl Iterator<Item = CopiedSpan> {
        let copies = &self.source_map.copies;
        let first = copies.partition_point(|copy| copy.get_output_end() <= span.start);
        copies[first..]
            .iter()
            .take_while(move |copy| copy.output_start < span.end)
            .map(move |copy| copy.intersect(span))
    }

    /// Returns the start of the first comment in `span` that was not copied with its surrounding text.
    pub fn find_inserted_comment(&self, span: Span) -> Option<u32> {
        let starts = &self.source_map.comment_starts;
        starts.get(starts.partition_point(|&start| start < span.start)).copied().filter(|&start| start < span.end)
    }

    /// Returns the sentinel of the new token at `offset`, if it is not that of its region.
    pub fn find_sentinel_source(&self, offset: u32) -> Option<SentinelSource> {
        let sources = &self.source_map.sentinel_sources;
        sources.binary_search_by_key(&offset, |&(start, _)| start).ok().map(|index| sources[index].1)
    }

    /// Returns the break before the line at `line_start`, unless it was copied from the source.
    pub fn find_inserted_break(&self, line_start: u32) -> Option<InsertedBreak> {
        let breaks = &self.source_map.breaks;
        let preceding = &breaks[..breaks.partition_point(|inserted| inserted.line_start <= line_start)];
        preceding.last().copied().filter(|inserted| inserted.line_start == line_start)
    }
}

/// Returns the parts of `copies` that remain after `patches` are applied to the output, with their new offsets.
pub(super) fn patch_copies(copies: &[CopiedSpan], mut patches: &[Patch]) -> Vec<CopiedSpan> {
    let mut remaining = Vec::with_capacity(copies.len());
    let mut growth = 0;
    for copy in copies {
        let mut offset = copy.output_start;
        let end = copy.get_output_end();
        while offset < end {
            match patches.first() {
                Some(patch) if patch.span.start <= offset => {
                    if patch.span.end <= end {
                        growth += patch.text.len() as i32 - patch.span.len() as i32;
                        patches = &patches[1..];
                    }
                    offset = offset.max(patch.span.end);
                }
                next_patch => {
                    let part_end = next_patch.map_or(end, |patch| patch.span.start.min(end));
                    let source = copy.intersect(Span::new(offset, part_end)).source;
                    remaining.push(CopiedSpan { source, output_start: offset.strict_add_signed(growth) });
                    offset = part_end;
                }
            }
        }
    }
    remaining
}

/// Removes the output from offset `length` on from `copies`.
pub(super) fn truncate_copies(copies: &mut Vec<CopiedSpan>, length: u32) {
    while copies.pop_if(|copy| copy.output_start >= length).is_some() {}
    if let Some(last) = copies.last_mut() {
        *last = last.intersect(Span::new(0, length));
    }
}
