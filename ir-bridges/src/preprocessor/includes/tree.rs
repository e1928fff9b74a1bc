//! Records which `#include` first reads each header of a translation unit, and orders locations as a compiler does.
//!
//! The `#include` directives that read a new header cut each file into segments. The segments of all files are numbered
//! in reading order, so a segment number and an offset order any two locations.

use std::iter::successors;

use crate::preprocessor::location::PREDEFINED_FILE;
use crate::preprocessor::{FileId, Location, MAIN_FILE};

/// Segment 0 contains the pseudo-files, which are read before the main file.
const FIRST_SEGMENT: u32 = 1;

pub struct IncludeTree {
    /// The included headers, in the order in which their ends are reached.
    pub headers: Vec<FileId>,
    /// The system headers that one other system header includes several times, perhaps with different macros.
    pub template_headers: Vec<FileId>,
    /// The name in the first `#include` of the project that was not found. It is empty if a macro provides the name.
    pub missing_header: Option<String>,
    main_file: Visit,
    /// Indexed by [`FileId`].
    inclusions: Vec<Option<Inclusion>>,
    last_segment: u32,
}

#[derive(Clone, Copy)]
struct Inclusion {
    /// The first `#include` of the header.
    directive: Location,
    is_repeated: bool,
    visit: Visit,
    /// The previous header that the same includer was the first to read.
    previous_sibling: Option<FileId>,
}

/// The first reading of a file.
#[derive(Clone, Copy)]
struct Visit {
    first_segment: u32,
    /// The segment of the includer that follows this file.
    following_segment: u32,
    last_child: Option<FileId>,
}

impl Visit {
    fn starting_at(first_segment: u32) -> Visit {
        Visit { first_segment, following_segment: u32::MAX, last_child: None }
    }
}

impl Default for IncludeTree {
    fn default() -> IncludeTree {
        IncludeTree {
            headers: Vec::new(),
            template_headers: Vec::new(),
            missing_header: None,
            main_file: Visit::starting_at(FIRST_SEGMENT),
            inclusions: Vec::new(),
            last_segment: FIRST_SEGMENT,
        }
    }
}

impl IncludeTree {
    pub fn is_empty(&self) -> bool {
        self.inclusions.is_empty()
    }

    pub fn contains(&self, header: FileId) -> bool {
        self.get_inclusion(header).is_some()
    }

    /// The location of the first `#include` of `header`.
    pub fn find_directive(&self, header: FileId) -> Option<Location> {
        Some(self.get_inclusion(header)?.directive)
    }

    pub fn is_repeated(&self, header: FileId) -> bool {
        self.get_inclusion(header).is_some_and(|inclusion| inclusion.is_repeated)
    }

    /// `location`, followed by the `#include` directives that lead to it, innermost first.
    pub fn list_include_chain(&self, location: Location) -> impl Iterator<Item = Location> {
        successors(Some(location), |inner| self.find_directive(inner.file))
    }

    /// A key that sorts locations in the order in which a compiler reads them.
    pub fn get_reading_order(&self, Location { file, offset }: Location) -> (u32, u32) {
        let visit = match self.get_inclusion(file) {
            Some(inclusion) => &inclusion.visit,
            None if file == MAIN_FILE => &self.main_file,
            // The command line follows the predefined macros.
            None if file == PREDEFINED_FILE => return (0, 0),
            None => return (0, offset),
        };
        let last_child = visit.last_child.and_then(|child| self.get_inclusion(child));
        let mut children = successors(last_child, |later| self.get_inclusion(later.previous_sibling?));
        let preceding = children.find(|child| child.directive.offset < offset);
        (preceding.map_or(visit.first_segment, |child| child.visit.following_segment), offset)
    }

    /// Records that the `#include` at `directive` is the first to read `header`.
    pub(super) fn enter_header(&mut self, header: FileId, directive: Location) {
        let visit = Visit::starting_at(self.start_segment());
        let previous_sibling = self.get_visit_mut(directive.file).last_child.replace(header);
        if self.inclusions.len() <= header as usize {
            self.inclusions.resize(header as usize + 1, None);
        }
        self.inclusions[header as usize] = Some(Inclusion { directive, is_repeated: false, visit, previous_sibling });
    }

    pub(super) fn exit_file(&mut self, file: FileId) {
        if file != MAIN_FILE {
            self.headers.push(file);
        }
        self.get_visit_mut(file).following_segment = self.start_segment();
    }

    pub(super) fn mark_repeated(&mut self, header: FileId) {
        if let Some(Some(inclusion)) = self.inclusions.get_mut(header as usize) {
            inclusion.is_repeated = true;
        }
    }

    fn start_segment(&mut self) -> u32 {
        self.last_segment += 1;
        self.last_segment
    }

    fn get_inclusion(&self, header: FileId) -> Option<&Inclusion> {
        self.inclusions.get(header as usize)?.as_ref()
    }

    fn get_visit_mut(&mut self, file: FileId) -> &mut Visit {
        match self.inclusions.get_mut(file as usize) {
            Some(Some(inclusion)) => &mut inclusion.visit,
            _ => &mut self.main_file,
        }
    }
}
