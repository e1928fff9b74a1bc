//! The declarations that a system header makes through macros which only a real preprocessor can expand, as `math.h`
//! does by including one template header for each floating type. Each such header is preprocessed once a run, and only
//! when a name is found nowhere else.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use rwc_matcher::project::{CompilerFlags, ProjectContext, ProjectQuery};
use rwc_matcher::{Analysis, Document};

use super::mentions::{Mention, MentionOrigin, index_declared_names, list_header_locations};
use crate::languages::c_family::preprocessing::{CFamily, get_translation_unit};
use crate::languages::c_family::text::{is_in_capitals, is_word_byte};
use crate::preprocessor::includes::Header;
use crate::preprocessor::{Extent, FileId, HeaderIndex, Location, MAIN_FILE, NameIndex, TranslationUnit};

/// Used for a name that the file's own feature macros do not enable, since the build must then define further ones.
const ALL_FEATURES: &[u8] = b"#define _GNU_SOURCE\n";

pub fn find_preprocessed_mentions(document: &Document, name: &[u8]) -> Vec<Mention> {
    let unit = get_translation_unit(document, Extent::All);
    let mut locations = list_header_locations(document, Extent::All, name);
    locations.retain(|location| unit.get_file(location.file).is_system());
    locations.sort_by_key(|&location| unit.includes.get_reading_order(location));
    let mut templates = unit.includes.template_headers.clone();
    templates.retain(|&header| may_generate_name(&unit.get_file(header).index, name));
    // Feature macros select among the declarations of a name such as `strerror_r`. A template only adds more names.
    let selected =
        locations.iter().find(|&&location| templates.is_empty() && unit.is_compiled(location) != Some(false));
    let flags = document.project.get_toolchain().get_flags(&unit.main_file.header.path);
    let accepted_flags = match flags.as_deref().filter(|_| unit.has_configured_compiler()) {
        Some(flags) => Arc::new(CompilerFlags { alternatives: Vec::new(), ..flags.clone() }),
        None => Arc::default(),
    };
    let find_mentions = |header| {
        let uses_own_features = selected.is_some() || flags.is_some();
        let query = PreprocessedHeader {
            path: find_outermost_system_header(&unit, header).path.clone(),
            features: if uses_own_features {
                document.analysis::<FeatureMacros>().0.clone()
            } else {
                ALL_FEATURES.into()
            },
            flags: accepted_flags.clone(),
        };
        query.find_mentions(name, document.project)
    };
    let mentioning_header = selected.or(locations.first()).map(|location| location.file);
    let headers = templates.iter().copied().chain(mentioning_header);
    headers.map(find_mentions).find(|mentions| !mentions.is_empty()).unwrap_or_default()
}

/// The system header that the project includes directly, and that leads to `header`.
fn find_outermost_system_header(unit: &TranslationUnit, header: FileId) -> &Header {
    let chain = unit.includes.list_include_chain(Location { file: header, offset: 0 });
    chain
        .map(|step| unit.get_file(step.file))
        .take_while(|file| file.is_system())
        .last()
        .unwrap_or(unit.get_file(header))
}

/// The project's `#define` directives that select what system headers declare.
struct FeatureMacros(Vec<u8>);

impl Analysis for FeatureMacros {
    fn compute(document: &Document) -> FeatureMacros {
        let unit = get_translation_unit(document, Extent::All);
        let files = unit.includes.headers.iter().copied().chain([MAIN_FILE]);
        let mut directives = Vec::new();
        for file in files.filter(|&file| !unit.get_file(file).is_system()) {
            let index = &unit.get_file(file).index;
            for directive in &index.macro_directives {
                let defines_feature = directive.is_definition && is_feature_macro(&index.get_text()[directive.name]);
                if defines_feature && unit.is_compiled(Location { file, offset: directive.span.start }) != Some(false) {
                    directives.extend_from_slice(&index.get_text()[directive.span]);
                    directives.push(b'\n');
                }
            }
        }
        FeatureMacros(directives)
    }
}

fn is_feature_macro(name: &[u8]) -> bool {
    name.starts_with(b"_") && ["_SOURCE", "_BITS", "_WANT_"].iter().any(|part| name.contains_str(part))
}

#[derive(PartialEq, Eq, Hash)]
struct PreprocessedHeader {
    path: PathBuf,
    /// The directives that precede the `#include` of `path`.
    features: Vec<u8>,
    flags: Arc<CompilerFlags>,
}

impl PreprocessedHeader {
    fn find_mentions(self, name: &[u8], project: &dyn ProjectContext) -> Vec<Mention> {
        let answer = project.query(self);
        let Some((index, names)) = &*answer else { return Vec::new() };
        names
            .find_entries(name)
            .into_iter()
            .filter_map(|(_, offset)| Mention::new(index, name, offset, MentionOrigin::PreprocessedText))
            .collect()
    }
}

impl ProjectQuery for PreprocessedHeader {
    type Answer = Option<(HeaderIndex, NameIndex)>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let source = [&self.features[..], b"#include \"", self.path.as_os_str().as_encoded_bytes(), b"\"\n"].concat();
        let preprocessed = project.get_toolchain().preprocess("".as_ref(), &source, &self.flags).ok()?;
        let index = HeaderIndex::new(&CFamily::C, Arc::new(preprocessed));
        let names = index_declared_names(&index);
        Some((index, names))
    }
}

/// The arguments of the macro calls that start the lines of a template header. Generated names are built from these.
#[derive(Default)]
struct NameStems(OnceLock<Vec<Box<[u8]>>>);

fn may_generate_name(template: &HeaderIndex, name: &[u8]) -> bool {
    if template.has_include_guard {
        return false;
    }
    let cache = template.extensions.get::<NameStems>();
    let stems = cache.0.get_or_init(|| template.get_text().lines().flat_map(list_stems).collect());
    stems.iter().any(|stem| is_derived_from(name, stem))
}

fn list_stems(line: &[u8]) -> impl Iterator<Item = Box<[u8]>> {
    let (callee, rest) = line.split_at(line.iter().take_while(|&&byte| is_word_byte(byte)).count());
    let arguments = rest.trim_ascii_start().strip_prefix(b"(").filter(|_| is_in_capitals(callee)).unwrap_or_default();
    let words = arguments.split(|&byte| !is_word_byte(byte));
    words.filter(|word| word.len() > 1 && !word.starts_with(b"_")).map(Box::from)
}

/// A template adds a prefix or a suffix for the type, as in `sqrtf`, `lgammaf64_r` and `dmull`.
fn is_derived_from(name: &[u8], stem: &[u8]) -> bool {
    let name = name.strip_prefix(b"__").unwrap_or(name);
    let is_affix = |byte: &u8| b"fldx_r0123456789".contains(byte);
    let prefix_lengths = 0..=name.iter().take_while(|byte| is_affix(byte)).count();
    prefix_lengths.filter_map(|length| name[length..].strip_prefix(stem)).any(|suffix| suffix.iter().all(is_affix))
}
