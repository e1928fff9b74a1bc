//! The names in macro bodies that are resolved where the macro is used, and how the edits of a file rename them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use crate::analysis::scopes::Scopes;
use crate::languages::c_family::C;
use crate::languages::c_family::preprocessing::{find_macros, get_main_file, get_translation_unit};
use crate::preprocessor::Extent;
use crate::preprocessor::macros::find_enclosing_definition;
use crate::print::{FileEdits, TokenChange};

#[derive(PartialEq, Eq, Hash)]
pub struct FreeName {
    pub text: Vec<u8>,
    /// The macro whose body contains the name.
    macro_name: Vec<u8>,
    /// Whether the edited file defines that macro.
    pub is_in_edited_file: bool,
}

impl FreeName {
    /// The text of the name after `edits`. A rule without a guard also renames it in a header that is part of the run.
    pub fn get_new_text<'t>(&'t self, document: &'t Document, edits: &'t FileEdits) -> &'t [u8] {
        if self.is_in_edited_file {
            return find_rename_in_macro(document, edits, &self.macro_name, &self.text).unwrap_or(&self.text);
        }
        let Some((edit, new_text)) = edits.iter_renames(&document.terms, &self.text).next() else { return &self.text };
        let is_unconditional = edit.arms.iter().all(|arm| arm.arm.guard.is_none());
        if is_unconditional && self.is_definition_in_run(document) { new_text } else { &self.text }
    }

    fn is_definition_in_run(&self, document: &Document) -> bool {
        let paths = get_translation_unit(document, Extent::Project).list_defining_headers(&self.macro_name);
        paths.iter().all(|header| is_header_in_run(document, header))
    }
}

/// The free names of the macro `name` at `location`, and of the macros that it uses.
pub fn collect_free_names(document: &Document, location: NodeId, name: &[u8]) -> FxHashSet<FreeName> {
    let mut free_names = FxHashSet::default();
    let mut visited = FxHashSet::default();
    let mut pending = vec![name.to_vec()];
    while let Some(macro_name) = pending.pop() {
        for definition in find_macros(document, location, &macro_name) {
            let tree = &definition.tree;
            let is_in_edited_file = get_main_file(document).has_macro_directive(&macro_name);
            let scopes = Scopes::new::<C>(tree, tree.root());
            let body = definition.body.iter().flat_map(|&part| tree.subtree(part));
            for node in body.filter(|&node| tree.kind(node) == Kind::ATOM && scopes.resolve(tree, node).is_none()) {
                let text = tree.text(node).to_vec();
                if visited.insert(text.clone()) {
                    pending.push(text.clone());
                }
                free_names.insert(FreeName { text, macro_name: macro_name.clone(), is_in_edited_file });
            }
        }
    }
    free_names
}

/// The new text of `name` in the file's definition of `macro_name`, unless that definition declares `name` itself.
pub fn find_rename_in_macro<'t>(
    document: &'t Document,
    edits: &'t FileEdits,
    macro_name: &[u8],
    name: &[u8],
) -> Option<&'t [u8]> {
    let tree = document.tree();
    let scopes = Scopes::of::<C>(document);
    let identifiers = document.analysis::<MacroIdentifiers>();
    let is_free = |identifier: &&MacroIdentifier| {
        let declaration = scopes.resolve(tree, identifier.node);
        get_first_token(tree, identifier.definition) == macro_name
            && declaration.is_none_or(|declaration| !tree.contains(identifier.definition, declaration.scope))
    };
    identifiers.0.get(name)?.iter().filter(is_free).find_map(|identifier| {
        match edits.get_token_change(&document.terms, identifier.node) {
            TokenChange::Renamed { to, .. } => Some(to),
            _ => None,
        }
    })
}

pub fn get_first_token(tree: &Tree, node: NodeId) -> &[u8] {
    tree.text(NodeId(*tree.extent(node).start()))
}

struct MacroIdentifier {
    definition: NodeId,
    node: NodeId,
}

/// The identifiers in the file's macro definitions, by their text.
struct MacroIdentifiers(FxHashMap<Vec<u8>, Vec<MacroIdentifier>>);

impl Analysis for MacroIdentifiers {
    fn compute(document: &Document) -> MacroIdentifiers {
        let tree = document.tree();
        let mut identifiers = FxHashMap::<_, Vec<_>>::default();
        for (node, _) in tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM) {
            if let Some(definition) = find_enclosing_definition(document, node) {
                identifiers.entry(tree.text(node).to_vec()).or_default().push(MacroIdentifier { definition, node });
            }
        }
        MacroIdentifiers(identifiers)
    }
}

pub fn is_header_in_run(document: &Document, header: &Path) -> bool {
    let is_same_file = |source: &PathBuf| {
        source.file_name() == header.file_name() && source.canonicalize().ok() == header.canonicalize().ok()
    };
    let cache = document.analysis::<HeadersInRun>();
    let mut results = cache.0.borrow_mut();
    *results.entry(header.to_owned()).or_insert_with(|| document.project.list_sources().iter().any(is_same_file))
}

/// The cached results of [`is_header_in_run`].
#[derive(Default)]
struct HeadersInRun(RefCell<FxHashMap<PathBuf, bool>>);

impl Analysis for HeadersInRun {
    fn compute(_: &Document) -> HeadersInRun {
        HeadersInRun::default()
    }
}
