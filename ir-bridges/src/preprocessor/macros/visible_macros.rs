//! The macros that apply when code is matched and printed: those of the main file and of the project's headers.
//!
//! System headers are excluded. The C standard requires their macros to behave as functions do, and a plain rewrite must
//! not pay for reading them.

use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::Expansion;
use crate::kinds::CALL;
use crate::preprocessor::{Extent, HostLanguage, TranslationUnit};

/// The macros that are visible at one source node. No file is read before the first lookup.
#[derive(Clone, Copy)]
pub struct VisibleMacros<'d, 'a> {
    pub language: &'static dyn HostLanguage,
    pub document: &'d Document<'a>,
    pub site: NodeId,
}

impl VisibleMacros<'_, '_> {
    /// The definitions that the macro with this `spelling` may have. In a macro's body, these include later ones.
    pub fn find_definitions(self, spelling: &[u8]) -> Vec<Arc<Expansion>> {
        let offset = self.document.tree().span(self.site).start;
        TranslationUnit::of(self.language, self.document, Extent::Project).find_macros(spelling, offset)
    }

    /// The definitions of the macro that `node` names or calls. `tree` is that of the document or of a definition.
    pub fn find_named_definitions(self, tree: &Tree, node: NodeId) -> Vec<Arc<Expansion>> {
        let name = if tree.kind(node) == CALL { CALL::get_callee(tree, node) } else { Some(node) };
        match name.filter(|&name| tree.kind(name) == Kind::ATOM) {
            Some(name) => self.find_definitions(self.language.get_spelling(tree, name)),
            None => Vec::new(),
        }
    }

    /// The definitions that replace all of `node`: function-like ones for a call, and object-like ones for a name.
    pub fn find_invoked_definitions(self, tree: &Tree, node: NodeId) -> Vec<Arc<Expansion>> {
        let mut definitions = self.find_named_definitions(tree, node);
        definitions.retain(|definition| definition.is_function_like() == (tree.kind(node) == CALL));
        definitions
    }
}
