//! Whether a name outside every function is a type or a value, by the macros and declarations of the file and its headers.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use rwc_matcher::bridge::Syntax;
use rwc_matcher::term::{Category, Kind, NodeId, Span, Tree, TypeNameAssumption};
use rwc_matcher::{Analysis, Document};

use super::types;
use crate::languages::c_family::C;
use crate::languages::c_family::analysis::headers::{Mention, find_header_mentions, find_own_mentions};
use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::parser::is_spelled_as_type;
use crate::languages::c_family::preprocessing::get_translation_unit;
use crate::languages::c_family::text::is_in_capitals;
use crate::preprocessor::Extent;
use crate::preprocessor::macros::Expansion;

/// Through how many macros one name may lead.
const MOST_ALIASES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Type,
    Value,
    /// Its declarations disagree, or say nothing.
    Unclear,
}

pub fn is_wrong(document: &Document, TypeNameAssumption { name: span, is_type }: TypeNameAssumption) -> bool {
    let name = &document.tree().source()[span];
    if is_cpp(&document.terms) {
        return get_cpp_nature(document, span) == Some(if is_type { Nature::Value } else { Nature::Type });
    }
    // The system's headers are slow to read, and their names keep to the conventions.
    let is_conventional = if is_type { is_spelled_as_type(name) } else { is_in_capitals(name) };
    let extent = if is_conventional { Extent::Project } else { Extent::All };
    nature(document, name, span.start, extent) == Some(if is_type { Nature::Value } else { Nature::Type })
}

/// Classifies the C++ identifier at `span`. Unlike the C parser, tree-sitter does not resolve local names itself.
fn get_cpp_nature(document: &Document, span: Span) -> Option<Nature> {
    let tree = document.tree();
    let name = &tree.source()[span];
    let is_qualified = tree.source()[..span.start as usize].ends_with(b"::");
    let node = document.analysis::<IdentifiersByOffset>().0.get(&span.start).copied().filter(|_| !is_qualified);
    let local_kind = node.and_then(|node| types::get_local_declarer_kind(document, node, name));
    let may_be_template = tree.source()[span.end as usize..].trim_ascii_start().starts_with(b"<");
    let is_conclusive = |tree: &Tree, declarer: NodeId| match tree.kind(declarer) {
        // A constructor has no result type, and its name is that of a class.
        ROUTINE => {
            !may_be_template
                && ROUTINE::get_result(tree, declarer).is_some_and(|result| tree.kind(result) != Kind::NONE)
        }
        // A variable template is a child of its template declaration.
        VARIABLE => !may_be_template || tree.parent(declarer) == Some(tree.root()),
        _ => true,
    };
    let are_all_conclusive = || {
        let mut mentions = find_own_mentions(document, name, span.start);
        mentions.extend(find_header_mentions(document, Extent::Project, name));
        mentions.iter().all(|mention| declarer(mention).is_none_or(|node| is_conclusive(&mention.section.tree, node)))
    };
    match local_kind {
        Some(TYPE_ALIAS) => Some(Nature::Type),
        // A method may be a template or a constructor.
        Some(ROUTINE) => None,
        Some(_) => Some(Nature::Value),
        None => nature(document, name, span.start, Extent::Project).filter(|_| are_all_conclusive()),
    }
}

/// The identifier nodes of the document, by start offset.
struct IdentifiersByOffset(FxHashMap<u32, NodeId>);

impl Analysis for IdentifiersByOffset {
    fn compute(document: &Document) -> IdentifiersByOffset {
        let tree = document.tree();
        let identifiers = tree.kinds().filter(|&(_, kind)| kind == Kind::ATOM);
        IdentifiersByOffset(identifiers.map(|(node, _)| (tree.span(node).start, node)).collect())
    }
}

/// What the declarations say of a name that is used at `offset`. Headers beyond the project's are read last, if at all.
pub fn nature(document: &Document, name: &[u8], offset: u32, widest: Extent) -> Option<Nature> {
    let lookup = |extent| Lookup { document, offset, extent }.nature(name, MOST_ALIASES);
    lookup(Extent::Project).or_else(|| (widest == Extent::All).then(|| lookup(Extent::All))?)
}

struct Lookup<'l, 'a> {
    document: &'l Document<'a>,
    offset: u32,
    extent: Extent,
}

/// What the declarations say, by extent and name.
#[derive(Default)]
struct Declared(RefCell<[ByName; 2]>);

type ByName = FxHashMap<Box<[u8]>, Option<Nature>>;

impl Analysis for Declared {
    fn compute(_: &Document) -> Declared {
        Declared::default()
    }
}

impl Lookup<'_, '_> {
    fn nature(&self, name: &[u8], aliases_left: u32) -> Option<Nature> {
        let unit = get_translation_unit(self.document, self.extent);
        let macros = unit.find_macros(name, self.offset);
        // Of several definitions, only the first may lead far, or their tree would take exponential time.
        let natures = macros.iter().zip(std::iter::once(aliases_left).chain(std::iter::repeat(aliases_left / 4)));
        agreed(natures.filter_map(|(expansion, left)| self.of_macro(expansion, left))).or_else(|| {
            let known = self.document.analysis::<Declared>();
            *known.0.borrow_mut()[self.extent as usize].entry(name.into()).or_insert_with(|| {
                let among = |mentions: Vec<Mention>| agreed(mentions.iter().filter_map(declared_by));
                among(find_own_mentions(self.document, name, u32::MAX))
                    .or_else(|| among(find_header_mentions(self.document, self.extent, name)))
            })
        })
    }

    fn of_macro(&self, Expansion { tree, parameters, body }: &Expansion, aliases_left: u32) -> Option<Nature> {
        let &[body] = &body[..] else { return None };
        match tree.kind(body) {
            // Parentheses keep it from being expanded, as they are meant to for the function of the same name.
            _ if parameters.is_some() => Some(Nature::Value),
            Kind::ATOM => self.nature(tree.text(body), aliases_left.checked_sub(1)?),
            CALL | Kind::OPAQUE | PASTE => None,
            kind => match C.signature().category(kind) {
                Category::Type => Some(Nature::Type),
                Category::Expression => Some(Nature::Value),
                _ => None,
            },
        }
    }
}

fn declared_by(mention: &Mention) -> Option<Nature> {
    declarer(mention)
        .map(|node| if mention.section.tree.kind(node) == TYPE_ALIAS { Nature::Type } else { Nature::Value })
}

/// The node that declares the mentioned identifier, if one does.
pub fn declarer(Mention { section, offset, .. }: &Mention) -> Option<NodeId> {
    let tree = &section.tree;
    let (name, _) = tree.kinds().find(|&(node, kind)| kind == Kind::ATOM && tree.span(node).start == *offset)?;
    let is_declared = |&node: &NodeId| {
        matches!(
            (tree.kind(node), tree.index_in_parent(name)),
            (TYPE_ALIAS | VARIABLE | ROUTINE, AnyDeclarer::NAME) | (ENUMERATOR, ENUMERATOR::NAME)
        )
    };
    tree.parent(name).filter(is_declared)
}

fn agreed(natures: impl Iterator<Item = Nature>) -> Option<Nature> {
    natures.reduce(|one, other| if one == other { one } else { Nature::Unclear })
}
