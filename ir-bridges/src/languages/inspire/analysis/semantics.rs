//! What the IR's own kinds and its names mean to the analyses that all languages share.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::bridge::Semantics;
use rwc_matcher::builtin::Builtins;
use rwc_matcher::flow::FlowGraph;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use crate::analysis::cfg;
use crate::analysis::data_flow::{self, DataFlow};
use crate::analysis::effects::{self, Action, Effects, Meaning, Question};
use crate::analysis::expansion::Expandable;
use crate::analysis::scopes::{Access, Accesses, Declaration, Namespace, Scoping};
use crate::languages::inspire::Ir;
use crate::languages::inspire::kinds::*;
use crate::languages::inspire::parser::lexer::{Token, first_token};
use crate::preprocessor::macros::Expansion;

pub fn register_builtins(builtins: &mut Builtins) {
    effects::register::<Ir>(builtins);
    crate::analysis::types::register::<super::types::Types>(builtins);
    data_flow::register::<Ir>(builtins);
}

impl Semantics for Ir {
    fn has_flow(&self) -> bool {
        true
    }

    fn flow(&self, document: &Document, node: NodeId) -> Option<Rc<FlowGraph>> {
        cfg::graph::<Ir>(document, node)
    }

    fn is_visible(&self, _: &Document, _: NodeId, name: &[u8]) -> bool {
        !matches!(first_token(name), Some((Token::Name, _)))
    }
}

impl Scoping for Ir {
    fn opens_scope(tree: &Tree, node: NodeId) -> Option<usize> {
        let kind = tree.kind(node);
        matches!(kind, LAMBDA | FUNCTION | CLOSURE | BLOCK_CLOSURE | RANGE_LOOP | LET_IN).then_some(0)
    }

    fn defines(tree: &Tree, declaration: &Declaration) -> bool {
        matches!(tree.kind(declaration.declarer), DEFINITION | ALIAS | ROUTINE)
    }

    fn declared_names(tree: &Tree, node: NodeId, declare: &mut dyn FnMut(NodeId, Namespace)) {
        let (slot, namespace) = match tree.kind(node) {
            TYPED_NAME | AUTO_VARIABLE | LET_BINDING | DECLARATION | DEFINITION | ALIAS | LET_IN => {
                (0, Namespace::Ordinary)
            }
            RANGE_LOOP => (1, Namespace::Ordinary),
            TYPED_FIELD => (0, Namespace::Member),
            _ => return,
        };
        declare(tree.children(node)[slot], namespace);
    }
}

impl Accesses for Ir {
    fn access(document: &Document, parent: NodeId, operand: NodeId, _: Option<&Declaration>) -> Option<Access> {
        let tree = document.tree();
        match (tree.kind(parent), tree.index_in_parent(operand)) {
            (INDEX, INDEX::ARRAY) | (CONVERSION, CONVERSION::OPERAND) | (TYPED_ARGUMENT, TYPED_ARGUMENT::VALUE) => {
                Some(Access::Select)
            }
            (CONSTRUCT_AT, CONSTRUCT_AT::TARGET) => Some(Access::Write),
            _ => None,
        }
    }

    fn names_variable(document: &Document, _: NodeId, declaration: Option<&Declaration>) -> bool {
        let declarer = declaration.map(|declaration| document.tree().kind(declaration.declarer));
        matches!(declarer, Some(VARIABLE | AUTO_VARIABLE | TYPED_NAME | RANGE_LOOP))
    }
}

impl Expandable for Ir {}

impl DataFlow for Ir {}

impl Effects for Ir {
    fn action(kind: Kind) -> Option<Action> {
        match kind {
            SYNC_GROUP | CONSTRUCT_AT => Some(Action::Changes),
            LITERAL => Some(Action::Reads),
            TYPE_LITERAL => Some(Action::Measures),
            _ => None,
        }
    }

    fn expansions(_: &Document, _: NodeId, _: &[u8], _: bool) -> Vec<Arc<Expansion>> {
        Vec::new()
    }

    fn meaning(document: &Document, _: NodeId, name: &[u8], is_called: bool, _: Question) -> Meaning {
        let changes = is_called || document.analysis::<EffectfulNames>().0.contains(name);
        Meaning::Known(if changes { Action::Changes } else { Action::Reads })
    }
}

/// The names that a `let` anywhere in the file gives to an expression with an effect, which each use evaluates anew.
struct EffectfulNames(FxHashSet<Vec<u8>>);

impl Analysis for EffectfulNames {
    fn compute(document: &Document) -> EffectfulNames {
        let (tree, mut names) = (document.tree(), FxHashSet::default());
        let mut last_effect = None;
        // In post-order a value is complete before any use of its name.
        for node in tree.subtree(tree.root()) {
            let has_effect = match tree.kind(node) {
                Kind::ATOM => names.contains(tree.text(node)),
                kind => matches!(kind, ASSIGN | CALL | SPAWN | SYNC | SYNC_GROUP | CONSTRUCT_AT),
            };
            last_effect = has_effect.then_some(node).or(last_effect);
            if let Some(parent) = tree.parent(node).filter(|&parent| matches!(tree.kind(parent), LET_BINDING | LET_IN))
                && tree.index_in_parent(node) == AnyLetBinding::VALUE
                && last_effect.is_some_and(|effect| tree.contains(node, effect))
            {
                names.insert(tree.text(tree.children(parent)[AnyLetBinding::NAME]).to_vec());
            }
        }
        EffectfulNames(names)
    }
}
