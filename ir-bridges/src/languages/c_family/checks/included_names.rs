//! The names that an included file shares with its includer.

use std::sync::OnceLock;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId, Tree};

use crate::analysis::scopes::{Namespace, Scopes};
use crate::languages::c_family::C;
use crate::languages::c_family::front_end::parse_standalone;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::CFamily;
use crate::preprocessor::HeaderIndex;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameUsage {
    Used,
    /// The file declares the name outside its own blocks.
    Declared,
}

/// The keys are the kind and the text of a token.
type SharedNames = FxHashMap<(Kind, Box<[u8]>), NameUsage>;

#[derive(Default)]
struct SharedNameCache(OnceLock<SharedNames>);

/// How `file` uses `name` as a token of `kind`, outside its macro definitions and its local declarations.
pub fn find_name_usage(file: &HeaderIndex, kind: Kind, name: &[u8]) -> Option<NameUsage> {
    file.get_text().find(name)?;
    let cache = file.extensions.get::<SharedNameCache>();
    let names = cache.0.get_or_init(|| {
        let front_end = CFamily::from_name(file.language.get_name()).get_front_end();
        parse_standalone(front_end, file.get_text()).map(|tree| collect_shared_names(&tree)).unwrap_or_default()
    });
    names.get(&(kind, name.into())).copied()
}

fn collect_shared_names(tree: &Tree) -> SharedNames {
    let scopes = Scopes::new::<C>(tree, tree.root());
    let mut names = SharedNames::default();
    let mut add_name = |kind, name: NodeId, usage: NameUsage| {
        let recorded = names.entry((kind, tree.text(name).into())).or_insert(usage);
        *recorded = usage.max(*recorded);
    };
    for (name, kind) in tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | FIELD | TAG | TARGET)) {
        if tree.ancestors(name).any(|outer| tree.kind(outer) == MACRO_DEFINITION) {
            continue;
        }
        match (tree.parent(name).map(|parent| tree.kind(parent)), scopes.resolve(tree, name)) {
            // Statements outside a function may be unparsed, and then a name may be of any kind.
            (Some(Kind::OPAQUE), _) => {
                [Kind::ATOM, FIELD, TAG, TARGET].into_iter().for_each(|kind| add_name(kind, name, NameUsage::Used));
            }
            (Some(MEMBER_DECLARATION), _) if kind == FIELD => add_name(kind, name, NameUsage::Declared),
            (_, Some(declaration)) if scopes.is_local(declaration) || declaration.namespace == Namespace::Macro => {}
            (_, Some(_)) => add_name(kind, name, NameUsage::Declared),
            (_, None) => add_name(kind, name, NameUsage::Used),
        }
    }
    names
}
