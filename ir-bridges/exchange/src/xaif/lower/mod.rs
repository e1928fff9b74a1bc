//! From a tree to a [`Program`]. What XAIF cannot say exactly is never approximated: it becomes a marker.

mod basic_blocks;
mod expressions;
mod vertices;

use std::marker::PhantomData;

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::program::{Program, Routine};
use super::symbols::{Description, Role, Symbol, SymbolId, Symbols};
use super::vocabulary::Vocabulary;
use rwc_bridges::kinds::{CALL, PARAMETER};

/// No identifier can be spelled so.
const NAMELESS: &str = "(main)";

struct Lowering<'l, 'a, L> {
    document: &'l Document<'a>,
    tree: &'a Tree,
    symbols: Symbols<'a>,
    language: PhantomData<L>,
}

pub fn program<'a, L: Vocabulary>(document: &Document<'a>) -> Program<'a> {
    let tree = document.tree();
    let may_be_routine = |&(_, kind): &(NodeId, Kind)| rwc_bridges::analysis::cfg::enclosure::<L>(kind).is_some();
    let headings = tree.kinds().filter(may_be_routine).filter_map(|(node, _)| Some((node, L::routine(tree, node)?)));
    let (nodes, headings): (Vec<_>, Vec<_>) = headings.unzip();
    let symbols = Symbols::declared::<L>(document, &nodes);
    let mut lowering = Lowering::<L> { document, tree, symbols, language: PhantomData };
    let mut order: Vec<_> = nodes.into_iter().zip(headings).collect();
    order.sort_by_key(|&(node, _)| tree.pre_order_key(node));
    let routines =
        order.into_iter().map(|(node, (name, parameters))| lowering.routine(node, name, parameters)).collect();
    Program { symbols: lowering.symbols, routines }
}

impl<'a, L: Vocabulary> Lowering<'_, 'a, L> {
    fn routine(&mut self, node: NodeId, name: Option<NodeId>, parameters: Option<NodeId>) -> Routine<'a> {
        let (tree, body) = (self.tree, NodeId(node.0 - 1));
        let symbol = match name {
            Some(name) => self.symbol(name, true),
            None => {
                let description = Description::new(Role::Procedure);
                self.symbols.add(Symbol::new(NAMELESS.into(), Symbols::FILE, Some(node), description))
            }
        };
        let parameters = (parameters.into_iter().flat_map(|list| tree.children(list)))
            .map(|parameter| {
                let name = if tree.kind(parameter) == PARAMETER { NodeId(parameter.0 - 1) } else { parameter };
                (parameter, (tree.kind(name) == Kind::ATOM).then(|| self.symbol(name, false)))
            })
            .collect();
        let (scope, flow) = (self.symbols.scope_at(tree, node), vertices::build_flow(self, body));
        Routine { node, symbol, scope, parameters, callees: self.callees(body), flow }
    }

    fn callees(&mut self, body: NodeId) -> Vec<SymbolId> {
        let (tree, mut callees, mut node) = (self.tree, Vec::new(), body);
        while node.0 > *tree.extent(body).start() {
            node.0 -= 1;
            if tree.kind(node) == CALL {
                callees.extend(self.procedure(node));
            } else if rwc_bridges::analysis::cfg::enclosure::<L>(tree.kind(node)).is_some() {
                node.0 = *tree.extent(node).start();
            }
        }
        callees.sort_unstable();
        callees.dedup();
        callees
    }

    /// What a `call` calls, unless it is an intrinsic or may be an element of an array.
    fn procedure(&mut self, call: NodeId) -> Option<SymbolId> {
        let (tree, children) = (self.tree, self.tree.children(call));
        if tree.kind(children[CALL::CALLEE]) != Kind::ATOM
            || children.iter().any(|&child| Some(tree.kind(child)) == L::SECTION)
        {
            return None;
        }
        let symbol = self.symbol(children[CALL::CALLEE], true);
        let description = &mut self.symbols.all[symbol.0].description;
        // A node's parent follows it directly if it is the last child.
        let is_statement = tree.kind(NodeId(call.0 + 1)) == Kind::STATEMENT;
        match description.role {
            Role::Unknown if is_statement || !L::NAMES_ARE_IMPLICIT => description.role = Role::Procedure,
            Role::Variable if L::NAMES_ARE_IMPLICIT && description.rank == 0 => description.role = Role::Procedure,
            _ => {}
        }
        (description.role == Role::Procedure).then_some(symbol)
    }

    fn symbol(&mut self, name: NodeId, is_called: bool) -> SymbolId {
        self.symbols.of_name::<L>(self.document, name, is_called)
    }
}
