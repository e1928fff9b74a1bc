//! Finds the sections that may declare a name.

use std::cell::OnceCell;
use std::sync::Arc;

use rwc_matcher::{Analysis, Document};

use super::declared_names::find_declared_names;
use super::sections::{Section, find_section};
use crate::languages::c_family::preprocessing::{get_main_file, get_translation_unit};
use crate::preprocessor::lexing::split_first_word;
use crate::preprocessor::{Extent, FileId, HeaderIndex, Location, MAIN_FILE, NameIndex, SharedNameIndex};

/// An occurrence of a name that may be its declaration.
pub struct Mention {
    pub section: Arc<Section>,
    /// The offset of the name in the text of `section`.
    pub offset: u32,
    /// `None` in preprocessed text.
    pub location: Option<Location>,
}

/// The text that contains a [`Mention`].
#[derive(Clone, Copy)]
pub(super) enum MentionOrigin<'d, 'a> {
    MainFile(&'d Document<'a>),
    Header(FileId),
    PreprocessedText,
}

impl Mention {
    /// Returns `None` if another word than `name` is at `offset`.
    pub(super) fn new(index: &HeaderIndex, name: &[u8], offset: u32, origin: MentionOrigin) -> Option<Mention> {
        if split_first_word(&index.get_text()[offset as usize..]).0 != name {
            return None;
        }
        let (file, document) = match origin {
            MentionOrigin::MainFile(document) => (Some(MAIN_FILE), Some(document)),
            MentionOrigin::Header(file) => (Some(file), None),
            MentionOrigin::PreprocessedText => (None, None),
        };
        let section = find_section(index, offset, document)?;
        Some(Mention { offset: offset - section.start, section, location: file.map(|file| Location { file, offset }) })
    }
}

/// The entries of all these indexes are the offsets of declared names.
#[derive(Default)]
struct DeclarationIndexes {
    main_file: OnceCell<NameIndex>,
    /// Indexed by [`Extent`]. Each cell is set once all headers of that extent have been added to the shared index.
    headers: [OnceCell<Arc<SharedDeclarationIndex>>; 2],
}

#[derive(Default)]
struct SharedDeclarationIndex(SharedNameIndex);

impl Analysis for DeclarationIndexes {
    fn compute(_: &Document) -> DeclarationIndexes {
        DeclarationIndexes::default()
    }
}

/// The possible declarations of `name` in the document itself that are visible at `use_offset`. No header is read.
pub fn find_own_mentions(document: &Document, name: &[u8], use_offset: u32) -> Vec<Mention> {
    let index = &get_main_file(document).header.index;
    let indexes = document.analysis::<DeclarationIndexes>();
    let entries = indexes.main_file.get_or_init(|| index_declared_names(index)).find_entries(name);
    let is_visible = |&offset: &u32| {
        !index.branches.are_mutually_exclusive(offset, use_offset)
            && (index.branches.implies(use_offset, offset) || !index.is_disabled(offset))
    };
    let offsets = entries.into_iter().map(|(_, offset)| offset).filter(is_visible);
    offsets.filter_map(|offset| Mention::new(index, name, offset, MentionOrigin::MainFile(document))).collect()
}

/// The possible declarations of `name` in the headers that may be compiled, in reading order.
pub fn find_header_mentions(document: &Document, extent: Extent, name: &[u8]) -> Vec<Mention> {
    let unit = get_translation_unit(document, extent);
    let mut locations = list_header_locations(document, extent, name);
    locations.retain(|&location| unit.is_compiled(location) != Some(false));
    locations.sort_by_key(|&location| unit.includes.get_reading_order(location));
    let create_mention =
        |Location { file, offset }| Mention::new(&unit.get_file(file).index, name, offset, MentionOrigin::Header(file));
    locations.into_iter().filter_map(create_mention).collect()
}

/// Every location at which a header may declare `name`, whether or not it is compiled.
pub(super) fn list_header_locations(document: &Document, extent: Extent, name: &[u8]) -> Vec<Location> {
    let unit = get_translation_unit(document, extent);
    let index_headers = || {
        let shared = unit.main_file.header_cache.extensions.get::<SharedDeclarationIndex>();
        for &header in &unit.includes.headers {
            shared.0.add_header(header, || list_declared_names(&unit.get_file(header).index));
        }
        shared
    };
    let indexes = document.analysis::<DeclarationIndexes>();
    let entries = indexes.headers[extent as usize].get_or_init(index_headers).0.find_entries(name);
    let locations = entries.into_iter().map(|(file, offset)| Location { file, offset });
    locations.filter(|location| unit.includes.contains(location.file)).collect()
}

pub(super) fn index_declared_names(file: &HeaderIndex) -> NameIndex {
    let mut index = NameIndex::default();
    find_declared_names(file, |name| index.add(&file.get_text()[name], MAIN_FILE, name.start));
    index
}

fn list_declared_names(file: &HeaderIndex) -> Vec<(&[u8], u32)> {
    let mut names = Vec::new();
    find_declared_names(file, |name| names.push((&file.get_text()[name], name.start)));
    names
}
