//! Finds the definitions that a macro may have at a location.

use std::path::PathBuf;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Expansion;
use crate::preprocessor::header_index::MacroDirective;
use crate::preprocessor::lexing::is_word_byte;
use crate::preprocessor::location::COMMAND_LINE_FILE;
use crate::preprocessor::{Extent, FileId, Location, MAIN_FILE, TranslationUnit};

/// Identifies a `#define` or an `#undef` of a translation unit.
#[derive(Clone, Copy)]
pub struct MacroReference {
    pub location: Location,
    /// An index into the macro directives of the file.
    directive_index: u32,
    is_definition: bool,
}

type MacroReferences = SmallVec<[MacroReference; 2]>;

/// The definitions that a macro may have.
pub struct Definitions {
    pub all: Vec<Arc<Expansion>>,
    /// Whether there is exactly one definition, and every build compiles it.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    PrecedingOnly,
    /// The body of a macro is expanded where the macro is used, so it also sees the definitions that follow it.
    IncludingLater,
}

impl TranslationUnit {
    /// The definitions that the macro `name` may have at `offset` of the main file.
    pub fn find_macros(&self, name: &[u8], offset: u32) -> Vec<Arc<Expansion>> {
        self.parse_definitions(&self.find_visible_definitions(name, Location::in_main_file(offset)))
    }

    /// The definitions of `name` at `location`, in the builds that compile the offset `viewpoint` of the main file.
    pub fn find_macros_assuming(&self, name: &[u8], location: Location, viewpoint: u32) -> Definitions {
        let mut definitions = self.find_visible_definitions(name, location).into_vec();
        if !definitions.is_empty()
            && let Some(assumptions) = self.collect_assumptions(viewpoint)
        {
            definitions
                .retain(|definition| !assumptions.is_undefined_between(self, name, definition.location, location));
            self.retain_compatible(viewpoint, &mut definitions, |definition| Some(definition.location));
        }
        let is_certain = matches!(definitions[..], [only] if self.is_compiled(only.location) == Some(true));
        Definitions { all: self.parse_definitions(&definitions), is_certain }
    }

    /// The headers with a definition of `name` that no `#undef` removes before the end of the translation unit.
    pub fn list_defining_headers(&self, name: &[u8]) -> Vec<PathBuf> {
        let definitions = self.find_preceding_definitions(name, Location::END);
        let files = definitions.iter().map(|definition| definition.location.file);
        files.filter(|&file| file != MAIN_FILE).map(|file| self.get_file(file).path.clone()).collect()
    }

    /// The name in every `#define` of the main file, of its headers and of the command line.
    pub fn list_macro_names(&self) -> impl Iterator<Item = &[u8]> {
        let command_line = self.command_line.as_ref().map(|_| COMMAND_LINE_FILE);
        let files = self.includes.headers.iter().copied().chain([MAIN_FILE]).chain(command_line);
        files.flat_map(|file| {
            let index = &self.get_file(file).index;
            let definitions = index.macro_directives.iter().filter(|directive| directive.is_definition);
            definitions.map(|definition| &index.get_text()[definition.name])
        })
    }

    /// The text of every `#define` and `#undef` of `name`, whether or not it is compiled.
    pub fn list_directive_texts(&self, name: &[u8]) -> impl Iterator<Item = &[u8]> {
        self.list_macro_directives(name).into_iter().map(|reference| {
            &self.get_file(reference.location.file).index.get_text()[self.get_directive(&reference).span]
        })
    }

    /// Whether a definition of `name` at `location` has an alternative branch that uses `name` without defining it.
    /// Only the builds that compile the offset `viewpoint` of the main file are considered.
    pub fn has_alternative_declaration(&self, name: &[u8], location: Location, viewpoint: u32) -> bool {
        self.find_visible_definitions(name, location).iter().any(|definition| {
            self.is_compiled(definition.location).is_none()
                && !self.implies(Location::in_main_file(viewpoint), definition.location)
                && self.is_used_in_alternative(name, definition.location)
        })
    }

    fn is_used_in_alternative(&self, name: &[u8], definition: Location) -> bool {
        let index = &self.get_file(definition.file).index;
        let text = index.get_text();
        let Some(own_branch) = index.branches.find_innermost(definition.offset) else { return false };
        let is_use = |start: usize| {
            let is_whole_word =
                !is_word_byte(text[start - 1]) && text.get(start + name.len()).is_none_or(|&byte| !is_word_byte(byte));
            is_whole_word && !index.is_in_directive(start as u32)
        };
        let directives = self.list_macro_directives(name);
        let alternatives = index.branches.list_alternatives(own_branch).filter(|&branch| branch != own_branch);
        alternatives.map(|branch| &index.branches[branch]).any(|branch| {
            let is_in_branch =
                |location: Location| location.file == definition.file && branch.contains(location.offset);
            let start = branch.opening.end as usize;
            let branch_text = &text[start..text.len().min(branch.get_end() as usize)];
            !directives.iter().any(|directive| is_in_branch(directive.location))
                && memchr::memmem::find_iter(branch_text, name).any(|offset| is_use(start + offset))
        })
    }

    /// Every `#define` and `#undef` of `name`, in reading order.
    pub(in crate::preprocessor) fn list_macro_directives(&self, name: &[u8]) -> MacroReferences {
        let mut entries = self.main_file.find_macro_entries(name);
        if !self.includes.is_empty() {
            let in_cache = self.main_file.header_cache.macro_names.find_entries(name);
            entries.extend(in_cache.into_iter().filter(|&(header, _)| self.includes.contains(header)));
        }
        // Without known flags, the compiler is run only for a reserved name.
        let may_be_predefined =
            self.configured_compiler.is_some() || (self.extent == Extent::All && name.starts_with(b"_"));
        if may_be_predefined && let Some(predefined) = self.get_predefined_macros() {
            entries.extend(predefined.macro_names.find_entries(name));
        }
        if let Some(command_line) = &self.command_line {
            entries.extend(command_line.macro_names.find_entries(name));
        }
        let mut references: MacroReferences =
            entries.into_iter().filter_map(|(file, index)| self.create_reference(name, file, index)).collect();
        references.sort_by_key(|reference| self.includes.get_reading_order(reference.location));
        references
    }

    /// Returns `None` if the directive is about another name with the same hash.
    fn create_reference(&self, name: &[u8], file: FileId, directive_index: u32) -> Option<MacroReference> {
        let index = &self.get_file(file).index;
        let directive = &index.macro_directives[directive_index as usize];
        let location = Location { file, offset: directive.span.start };
        let reference = MacroReference { location, directive_index, is_definition: directive.is_definition };
        (index.get_text()[directive.name] == *name).then_some(reference)
    }

    pub(in crate::preprocessor) fn get_directive(&self, reference: &MacroReference) -> &MacroDirective {
        &self.get_file(reference.location.file).index.macro_directives[reference.directive_index as usize]
    }

    /// Whether the command line mentions `name`, its last option for it is `-U`, and no missing header can define it.
    pub(in crate::preprocessor) fn is_undefined_by_command_line(&self, name: &[u8]) -> bool {
        let Some(command_line) = &self.command_line else { return false };
        let entries = command_line.macro_names.find_entries(name);
        let last = entries.into_iter().rev().find_map(|(file, index)| self.create_reference(name, file, index));
        let is_removal = |last: MacroReference| !last.is_definition && self.is_compiled(last.location) == Some(true);
        last.is_some_and(is_removal) && self.includes.missing_header.is_none()
    }

    /// The definitions of `name` before `location` that may be compiled, and that no `#undef` certainly removes.
    pub(in crate::preprocessor) fn find_preceding_definitions(
        &self,
        name: &[u8],
        location: Location,
    ) -> MacroReferences {
        self.collect_definitions(name, location, Visibility::PrecedingOnly)
    }

    /// The preceding definitions that no redefinition certainly replaces.
    pub(in crate::preprocessor) fn find_effective_definitions(
        &self,
        name: &[u8],
        location: Location,
    ) -> MacroReferences {
        let mut definitions = self.find_preceding_definitions(name, location);
        let is_certain = |&index: &usize| self.is_compiled_whenever(definitions[index].location, location);
        let Some(last_certain) = (1..definitions.len()).rfind(is_certain) else { return definitions };
        // An include guard may skip a header unnoticed, so a header replaces only its own definitions.
        let replacing_file = definitions[last_certain].location.file;
        let remaining: MacroReferences = definitions.drain(last_certain..).collect();
        definitions.retain(|earlier| replacing_file != MAIN_FILE && replacing_file != earlier.location.file);
        definitions.extend(remaining);
        definitions
    }

    fn find_visible_definitions(&self, name: &[u8], location: Location) -> MacroReferences {
        if location.file == MAIN_FILE {
            if self.main_file.header.index.is_in_directive(location.offset) {
                return self.collect_definitions(name, location, Visibility::IncludingLater);
            }
            return self.find_effective_definitions(name, location);
        }
        if self.includes.contains(location.file) {
            let definitions = self.find_effective_definitions(name, location);
            if !definitions.is_empty() {
                return definitions;
            }
        }
        // The first inclusion of a header may be in a skipped branch, so that the header is really read later.
        self.find_effective_definitions(name, Location::END)
    }

    fn collect_definitions(&self, name: &[u8], location: Location, visibility: Visibility) -> MacroReferences {
        let directives = self.list_macro_directives(name);
        let mut definitions = MacroReferences::new();
        if directives.is_empty() {
            return definitions;
        }
        let order = self.includes.get_reading_order(location);
        let branches = &self.get_file(location.file).index.branches;
        let may_be_excluded =
            visibility == Visibility::PrecedingOnly && branches.find_innermost(location.offset).is_some();
        for directive in directives {
            let is_visible = self.includes.get_reading_order(directive.location) < order
                || (visibility == Visibility::IncludingLater && directive.is_definition);
            if !is_visible || (may_be_excluded && self.are_mutually_exclusive(directive.location, location)) {
                continue;
            }
            // Rules also apply in a branch that is never compiled, and there the macros of that branch are visible.
            let is_implied = directive.location.file == location.file
                && branches.implies(location.offset, directive.location.offset);
            let is_compiled = if is_implied { Some(true) } else { self.is_compiled(directive.location) };
            match is_compiled {
                Some(false) => {}
                _ if directive.is_definition => definitions.push(directive),
                Some(true) => definitions.clear(),
                None => definitions.retain(|definition| !self.implies(definition.location, directive.location)),
            }
        }
        definitions
    }

    fn parse_definitions(&self, definitions: &[MacroReference]) -> Vec<Arc<Expansion>> {
        let parse = |definition: &MacroReference| {
            self.get_file(definition.location.file).index.get_expansion(self.get_directive(definition))
        };
        definitions.iter().filter_map(parse).collect()
    }
}
