//! Relates an expanded text to the file that it was derived from.

use rwc_matcher::term::Span;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The text is a copy of the file's text at this offset.
    Source(u32),
    /// The text comes from the macro name or the include line at this offset.
    Hidden(u32),
}

impl Origin {
    pub fn get_offset(self) -> u32 {
        let (Origin::Source(offset) | Origin::Hidden(offset)) = self;
        offset
    }

    fn advance(self, distance: u32) -> Origin {
        match self {
            Origin::Source(offset) => Origin::Source(offset + distance),
            Origin::Hidden(_) => self,
        }
    }
}

#[derive(Clone, Copy)]
struct Segment {
    expanded: Span,
    origin: Origin,
    /// The macro use or the include line that produced the segment, or else its own span in the file. Unlike the
    /// origins, these spans ascend.
    site: Span,
}

impl Segment {
    /// The part of the segment that comes from `source`.
    fn select(&self, source: Span) -> Option<Span> {
        let Origin::Source(offset) = self.origin else {
            return source.range().contains(&(self.origin.get_offset() as usize)).then_some(self.expanded);
        };
        let start = source.start.max(offset) - offset;
        let end = source.end.checked_sub(offset)?.min(self.expanded.len() as u32);
        (start < end).then(|| Span::new(start, end).shifted(self.expanded.start))
    }
}

/// The segments are in the order of the expanded text.
#[derive(Clone, Default)]
pub struct SourceMap(Vec<Segment>);

impl SourceMap {
    pub fn get_origin(&self, expanded_offset: u32) -> Origin {
        let segment = self.get_segment(expanded_offset);
        segment.origin.advance(expanded_offset - segment.expanded.start)
    }

    /// The smallest span of the file that produces all of the non-empty span `expanded`.
    pub fn get_source_span(&self, expanded: Span) -> Span {
        let get_site = |offset| match self.get_origin(offset) {
            Origin::Source(source_offset) => Span::new(source_offset, source_offset + 1),
            Origin::Hidden(_) => self.get_segment(offset).site,
        };
        get_site(expanded.start).cover(get_site(expanded.end - 1))
    }

    /// The spans that come from `source`. A macro argument has one for each use of its parameter.
    pub fn list_expanded_spans(&self, source: Span) -> SmallVec<[Span; 1]> {
        let mut spans = SmallVec::<[Span; 1]>::new();
        let mut is_previous_selected = false;
        for segment in self.list_segments_near(source) {
            let selected = segment.select(source);
            match (selected, spans.last_mut()) {
                (Some(span), Some(previous)) if is_previous_selected => previous.end = span.end,
                _ => spans.extend(selected),
            }
            is_previous_selected = selected.is_some();
        }
        spans
    }

    /// The spans of the hidden text that comes from `source`, each with the span of its macro use or include line.
    pub fn list_hidden_spans(&self, source: Span) -> impl Iterator<Item = (Span, Span)> {
        let hidden = self.list_segments_near(source).filter(|segment| matches!(segment.origin, Origin::Hidden(_)));
        hidden.filter_map(move |segment| Some((segment.select(source)?, segment.site)))
    }

    pub fn has_hidden_text(&self, expanded: Span) -> bool {
        let segments = self.0[self.get_segment_index(expanded.start)..].iter();
        let mut segments = segments.take_while(|segment| segment.expanded.start < expanded.end);
        segments.any(|segment| segment.expanded.overlaps(expanded) && matches!(segment.origin, Origin::Hidden(_)))
    }

    /// The offset in the expanded text that is nearest to `source_offset`.
    pub fn find_expanded_offset(&self, source_offset: u32) -> u32 {
        let source = Span::new(source_offset, source_offset + 1);
        let exact = self.list_segments_near(source).find_map(|segment| segment.select(source));
        let following = self.0.get(self.0.partition_point(|segment| segment.site.end <= source_offset));
        exact.or(following.map(|segment| segment.expanded)).map_or(u32::MAX, |span| span.start)
    }

    fn list_segments_near(&self, source: Span) -> impl Iterator<Item = &Segment> {
        let first_index = self.0.partition_point(|segment| segment.site.end <= source.start);
        self.0[first_index..].iter().take_while(move |segment| segment.site.start < source.end)
    }

    fn get_segment(&self, expanded_offset: u32) -> &Segment {
        &self.0[self.get_segment_index(expanded_offset)]
    }

    fn get_segment_index(&self, expanded_offset: u32) -> usize {
        self.0.partition_point(|segment| segment.expanded.start <= expanded_offset).saturating_sub(1)
    }
}

#[derive(Default)]
pub struct MappedText {
    pub text: Vec<u8>,
    pub map: SourceMap,
}

impl MappedText {
    /// Appends `text`, which the macro use or the include line at `site` produces.
    pub fn append(&mut self, text: &[u8], origin: Origin, site: Span) {
        let start = self.text.len();
        self.text.extend_from_slice(text);
        self.map.0.push(Segment { expanded: Span::from(start..self.text.len()), origin, site });
    }

    /// Appends `span` of the file `source`.
    pub fn copy_source(&mut self, source: &[u8], span: Span) {
        self.append(&source[span], Origin::Source(span.start), span);
    }

    /// Appends `span` of `text`, which `map` relates to the file.
    pub fn copy_mapped(&mut self, text: &[u8], map: &SourceMap, span: Span) {
        let segments = map.0[map.get_segment_index(span.start)..].iter();
        for segment in segments.take_while(|segment| segment.expanded.start < span.end) {
            let part = Span::new(span.start.max(segment.expanded.start), span.end.min(segment.expanded.end));
            match segment.origin.advance(part.start - segment.expanded.start) {
                Origin::Source(offset) => {
                    self.append(&text[part], Origin::Source(offset), Span::from(0..part.len()).shifted(offset));
                }
                hidden => self.append(&text[part], hidden, segment.site),
            }
        }
    }
}
