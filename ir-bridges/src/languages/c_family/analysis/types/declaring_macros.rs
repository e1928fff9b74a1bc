//! Variables that a macro declares, as in `static DEFINE_LOCK(lock);`. Such a macro is written in capitals, stands as a
//! statement, and has the name as its first argument.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId};
use rwc_matcher::{Analysis, Document};

use super::declarers::{Declarer, may_declare};
use super::{C, Typer};
use crate::analysis::scopes::{Namespace, Scopes};
use crate::analysis::types::Code;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::is_word_byte;
use crate::preprocessor::TranslationUnit;

/// For each name, the calls inside functions that may declare it, in order.
struct LocalCandidates(FxHashMap<Box<[u8]>, Vec<NodeId>>);

/// How many of the calls before a use are looked into. A declaration is rarely followed by more of its form.
const MOST_CANDIDATES: usize = 64;

impl Analysis for LocalCandidates {
    fn compute(document: &Document) -> LocalCandidates {
        let (tree, mut by_name) = (document.tree(), FxHashMap::<_, Vec<_>>::default());
        for (call, _) in tree.kinds().filter(|&(node, kind)| kind == CALL && may_declare(tree, node)) {
            by_name.entry(tree.text(tree.children(call)[CALL::ARGUMENTS_START]).into()).or_default().push(call);
        }
        LocalCandidates(by_name)
    }
}

impl Typer<'_, '_> {
    /// If a macro in the enclosing blocks declares the name, and no plain declaration hides that.
    pub(super) fn declared_by_local_macro(&self, name: &Code, namespace: Namespace) -> Option<Vec<Code>> {
        let (tree, site) = (self.document.tree(), name.site().filter(|_| namespace == Namespace::Ordinary)?);
        let candidates = self.document.analysis::<LocalCandidates>();
        let calls = candidates.0.get(&name.text)?;
        let plain = Scopes::of::<C>(self.document).lookup(tree, namespace, &name.text, site).map(|found| found.name);
        let started = &calls[..calls.partition_point(|&call| *tree.extent(call).start() <= site.0)];
        let is_around = |block: NodeId| block != tree.root() && tree.contains(block, site);
        let visible = started.iter().rev().take(MOST_CANDIDATES).take_while(|&&call| Some(call) > plain);
        let visible = visible.filter(|&&call| tree.ancestors(call).nth(1).is_some_and(is_around));
        visible.map(|&call| self.declarations_in(name, &self.source(call))).find(|found| !found.is_empty())
    }

    /// The declarations of a name among these nodes, and in what the calls among them expand to.
    pub(super) fn through_macros(&self, name: &Code, nodes: Vec<Declarer>) -> Vec<Declarer> {
        let expanded = |Declarer { code, location }| {
            let found = if code.kind == CALL { self.declarations_in(name, &code) } else { vec![code] };
            found.into_iter().map(move |code| Declarer { code, location })
        };
        if nodes.iter().any(|node| node.code.kind == CALL) {
            nodes.into_iter().flat_map(expanded).collect()
        } else {
            nodes
        }
    }

    /// glibc spells `typedef` as a macro.
    pub(super) fn alias_by_macro(&self, unit: &TranslationUnit, declarer: Code) -> Code {
        let is_typedef = |name: &Code| {
            let definitions = unit.find_macros_assuming(&name.text, self.place_of(name), u32::MAX).all;
            !definitions.is_empty()
                && definitions
                    .iter()
                    .all(|one| one.tree.source().split(|&byte| !is_word_byte(byte)).any(|word| word == b"typedef"))
        };
        let specifiers = declarer.child(AnyDeclarer::SPECIFIERS);
        match declarer.kind == VARIABLE
            && specifiers.children.iter().any(|word| word.kind == Kind::ATOM && is_typedef(word))
        {
            true => Code::new(TYPE_ALIAS, declarer.children[..3].to_vec()),
            false => declarer,
        }
    }

    fn declarations_in(&self, name: &Code, code: &Code) -> Vec<Code> {
        let inside = |parts: &[Code]| parts.iter().flat_map(|part| self.declarations_in(name, part)).collect();
        match code.kind {
            // `extern typeof(name) name;` says nothing new.
            VARIABLE | PARAMETER
                if code
                    .child(AnyDeclarer::DECLARED_TYPE)
                    .descendants()
                    .any(|part| part.kind == TYPE_OF && part.child(TYPE_OF::OPERAND) == *name) =>
            {
                Vec::new()
            }
            VARIABLE | PARAMETER if code.child(AnyDeclarer::NAME) == *name => {
                vec![Code::new(
                    VARIABLE,
                    [VARIABLE::SPECIFIERS, VARIABLE::OF, VARIABLE::NAME, VARIABLE::VALUE]
                        .map(|index| code.child(index)),
                )]
            }
            Kind::BODY | Kind::STATEMENT | MACRO_DECLARATION => inside(&code.children),
            CALL if code.child(CALL::CALLEE) != *name => {
                self.unfolding(name, || Ok(inside(&self.expansions(code)?))).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}
