//! Converts the arguments and the results of the built-ins.

use std::hash::Hash;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::builtin::Call;
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Kind, NodeId};

use super::Answer;
use crate::analysis::expansion::{View, get_item};
use crate::analysis::scopes::{Accesses, Symbol};
use crate::analysis::types::{Known, Unknown, unknown};
use crate::kinds::FIELD;

/// A name that a built-in is asked about. One that a rule wrote means what it would mean at the match.
pub struct NameArgument {
    kind: Kind,
    pub text: Box<[u8]>,
    /// The source node of the name, or else that of the match.
    pub site: NodeId,
    pub is_in_source: bool,
}

impl NameArgument {
    pub fn read(call: &mut Call, value: &Value) -> Result<NameArgument, Stop> {
        let term = call.term(value)?;
        let terms = &call.document.terms;
        if terms.kind(term) == FIELD {
            return Err(value.unexpected("a name that has a scope, which a member does not,"));
        }
        Ok(NameArgument {
            kind: terms.kind(term),
            text: terms.text(term).unwrap_or_default().into(),
            site: term.source().unwrap_or(call.site),
            is_in_source: term.source().is_some(),
        })
    }

    /// The symbol with this spelling. For a macro, that is the macro itself.
    pub fn resolve<L: Accesses>(&self, view: &View) -> Symbol {
        let site = view.map_position(self.site);
        if self.is_in_source && view.find_source_node(site) == Some(self.site) {
            return Symbol::resolve::<L>(view.document, site);
        }
        Symbol::look_up::<L>(view.document, self.kind, &self.text, site)
    }

    /// Like [`resolve`](Self::resolve), but a macro stands for the variable that it expands to.
    pub fn resolve_variable<L: Accesses>(&self, view: &View) -> Known<Symbol> {
        let tree = view.get_tree();
        let is_identifier = self.is_in_source && self.kind == Kind::ATOM;
        let expansion = if is_identifier { view.list_hidden_nodes(self.site) } else { Vec::new() };
        let mut nodes = expansion.iter().flat_map(|&root| tree.subtree(root));
        match expansion[..] {
            [name] if tree.kind(name) == Kind::ATOM => Ok(Symbol::resolve::<L>(view.document, name)),
            _ if nodes.any(|node| tree.kind(node) == Kind::ATOM) => {
                unknown(format!("`{}` is a macro for more than a variable", self.text.as_bstr()))
            }
            _ => Ok(self.resolve::<L>(view)),
        }
    }
}

/// The source nodes of a node or a list.
pub fn read_code(code: &Value) -> Result<Vec<NodeId>, Stop> {
    let get_node = |part: &Value| part.to_term()?.source().ok_or_else(|| part.unexpected("code from the source"));
    code.flattened().map(get_node).collect()
}

/// The source nodes of a node or a list, and those that its generated nodes contain.
pub fn read_carried_code(call: &mut Call, code: &Value) -> Result<Vec<NodeId>, Stop> {
    let mut pending = call.terms(code)?.into_vec();
    let mut nodes = Vec::new();
    while let Some(term) = pending.pop() {
        nodes.extend(term.source());
        pending.extend(term.source().map_or(call.document.terms.generated_children(term), |_| &[]));
    }
    nodes.reverse();
    Ok(nodes)
}

/// The first source node of `code`, or the one that it is a copy of, or else the match.
pub fn read_site(call: &mut Call, code: &Value) -> Result<NodeId, Stop> {
    let first = call.terms(code)?.first().copied();
    Ok(first.and_then(|term| call.document.terms.origin(term)).unwrap_or(call.site))
}

/// The node whose top-level item contains all of `code` and `site`, or else the root.
pub fn get_common_site(call: &Call, code: &[NodeId], site: NodeId) -> NodeId {
    let item = get_item(call.document, site);
    let tree = call.document.tree();
    if code.iter().all(|&node| tree.contains(item, node)) { site } else { tree.root() }
}

pub fn convert_boolean(answer: Known<bool>) -> Answer {
    answer.map(Value::Boolean).map_err(Stop::from)
}

pub fn convert_optional_node(node: Option<NodeId>) -> Value {
    node.map_or_else(|| Value::list([]), Value::node)
}

/// The distinct elements of the answers for all views, in order.
pub fn merge_lists<T: Clone + Eq + Hash>(answers: Vec<Known<Vec<T>>>) -> Known<Vec<T>> {
    let mut seen = FxHashSet::default();
    let mut elements = answers.into_iter().collect::<Known<Vec<_>>>()?.concat();
    elements.retain(|element| seen.insert(element.clone()));
    Ok(elements)
}

/// The answer about `name` on which all views agree.
pub fn require_agreement<T: PartialEq>(answers: Vec<Known<T>>, name: &NameArgument) -> Known<T> {
    let mut answers = answers.into_iter().collect::<Known<Vec<_>>>()?;
    answers.dedup();
    match answers.pop() {
        Some(answer) if answers.is_empty() => Ok(answer),
        _ => unknown(format!("what `{}` refers to depends on the definition of a macro", name.text.as_bstr())),
    }
}

impl From<Unknown> for Stop {
    fn from(Unknown(reason): Unknown) -> Stop {
        Stop::Undecided(reason)
    }
}
