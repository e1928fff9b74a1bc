//! What a tree says about constructs and labels beyond its children: spelling, names, and who jumps where.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Span, Term, Terms, Tree};
use rwc_matcher::{Analysis, Document};
use smallvec::SmallVec;

use super::kinds::*;
use crate::kinds::*;

/// The node's own tokens, as they are written: without its children, blanks, comments and margins.
pub fn own_text(tree: &Tree, node: NodeId) -> Vec<u8> {
    let (span, mut text) = (tree.span(node), Vec::new());
    let mut children: SmallVec<[Span; 6]> = tree.children_reversed(node).map(|child| tree.span(child)).collect();
    children.sort_unstable();
    let mut at = span.start;
    for child in children.into_iter().chain([Span::empty(span.end)]) {
        let gap = Span::new(at, child.start.max(at));
        // Most gaps cannot hold trivia.
        let trivia =
            if tree.source()[gap].iter().any(|byte| matches!(byte, b'\n' | b'*')) { tree.trivia_in(gap) } else { &[] };
        for skipped in trivia.iter().map(|trivia| trivia.span).chain([Span::empty(gap.end)]) {
            text.extend(
                tree.source()[Span::new(at, skipped.start.max(at))].iter().filter(|byte| !byte.is_ascii_whitespace()),
            );
            at = skipped.end;
        }
        at = at.max(child.end);
    }
    text
}

/// The text of the first child, if that is a keyword.
pub fn keyword_of(tree: &Tree, node: NodeId) -> &[u8] {
    let first = NodeId(*tree.extent(node).start());
    if tree.kind(first) == WORD && tree.parent(first) == Some(node) { tree.text(first) } else { b"" }
}

/// The same for a term.
pub fn keyword<'t>(terms: &'t Terms, term: Term) -> &'t [u8] {
    let first = terms.children(term).first().copied().filter(|&first| terms.kind(first) == WORD);
    first.and_then(|first| terms.text(first)).unwrap_or_default()
}

pub fn is_callee(tree: &Tree, name: NodeId) -> bool {
    tree.parent(name).is_some_and(|call| tree.kind(call) == CALL && tree.index_in_parent(name) == CALL::CALLEE)
}

/// Whether the node is the `if` of an `else if`.
pub fn is_else_if(tree: &Tree, node: NodeId) -> bool {
    let is_else = |body: NodeId| {
        tree.kind(body) == Kind::BODY
            && tree.parent(body).is_some_and(|outer| tree.kind(outer) == BRANCH)
            && tree.index_in_parent(body) == BRANCH::NO
    };
    tree.kind(node) == BRANCH && tree.parent(node).is_some_and(is_else)
}

/// The name of a construct, as it is written. An `else if` has that of its first `if`.
pub fn construct_name(tree: &Tree, mut node: NodeId) -> Option<Vec<u8>> {
    // The branches of a chain all end with it, and in post-order each is followed by its `body` and the one around that.
    if is_else_if(tree, node) {
        let (first, end) = (node.0, tree.span(node).end);
        let is_in_chain = |steps: u32| {
            let outer = NodeId(first + 2 * steps);
            outer < tree.root()
                && tree.span(outer).end == end
                && tree.kind(outer) == BRANCH
                && tree.kind(NodeId(outer.0 - 1)) == Kind::BODY
        };
        let mut steps = 0;
        for stride in (0..u32::BITS - 2).rev().map(|bit| 1 << bit) {
            steps += if is_in_chain(steps + stride) { stride } else { 0 };
        }
        node = NodeId(first + 2 * steps);
    }
    tree.flags(node)
        .contains(NAMED)
        .then(|| own_text(tree, node).into_iter().take_while(|&byte| byte != b':').collect())
}

/// The `label` at which a labelled loop ends. It is in an inner loop if the two share it.
pub fn end_label(tree: &Tree, mut node: NodeId) -> Option<NodeId> {
    while tree.flags(node).contains(LABELLED) {
        let mut statements = tree.children_reversed(tree.children_reversed(node).next()?);
        node = statements.next()?;
        if !tree.flags(node).contains(LABELLED) {
            return [node].into_iter().chain(statements.next()).find(|&statement| tree.kind(statement) == LABEL);
        }
    }
    None
}

/// Whether the statement is executable and has one line, so that it can follow `if (…)` or end a loop.
pub fn is_action(terms: &Terms, statement: Term) -> bool {
    let children = terms.children(statement);
    match terms.kind(statement) {
        BRANCH => terms.kind(children[BRANCH::YES]) == Kind::BODY,
        CONSTRUCT => terms.kind(children[CONSTRUCT::BODY]) == Kind::BODY,
        COMMAND => terms.text(children[COMMAND::KEYWORD]) != Some(b"include"),
        kind => matches!(
            kind,
            Kind::STATEMENT
                | MACRO_STATEMENT
                | IO
                | GOTO
                | COMPUTED_GOTO
                | ASSIGNED_GOTO
                | ARITHMETIC_IF
                | BREAK
                | CONTINUE
                | RETURN
                | EMPTY
        ),
    }
}

/// The routine, unit or macro around a node, or else the root. Labels and the names of constructs are local to it.
pub fn enclosing_unit(document: &Document, node: NodeId) -> NodeId {
    let tree = document.tree();
    enclosures(document, node).find(|&outer| tree.kind(outer) != CONSTRUCT).unwrap_or(tree.root())
}

/// The ancestors that may be scopes, innermost first. Climbing to them would take long in a chain of `else if`.
pub fn enclosures<'d>(document: &'d Document, node: NodeId) -> impl Iterator<Item = NodeId> + 'd {
    let all = document.analysis::<Enclosures>();
    let next = Some(all.0.partition_point(|&(other, _)| other <= node)).filter(|&index| index < all.0.len());
    let outwards = std::iter::successors(next.map(|index| all.0[index]), move |&(_, outer)| Some(all.0[outer?]));
    outwards.map(|(outer, _)| outer).filter(move |&outer| document.tree().contains(outer, node))
}

/// In post-order, each with the index of the one around it.
struct Enclosures(Vec<(NodeId, Option<usize>)>);

impl Analysis for Enclosures {
    fn compute(document: &Document) -> Enclosures {
        let (tree, mut all, mut outermost) = (document.tree(), Vec::<(NodeId, Option<usize>)>::new(), Vec::new());
        for (node, _) in tree.kinds().filter(|&(_, kind)| matches!(kind, ROUTINE | UNIT | CONSTRUCT | MACRO_DEFINITION))
        {
            while let Some(inner) = outermost.pop_if(|&mut inner: &mut usize| tree.contains(node, all[inner].0)) {
                all[inner].1 = Some(all.len());
            }
            outermost.push(all.len());
            all.push((node, None));
        }
        Enclosures(all)
    }
}

/// The `target`s that refer to each label, by unit.
pub struct Labels {
    uses: FxHashMap<(NodeId, Box<[u8]>), Vec<NodeId>>,
    /// The numbers in code that could not be parsed.
    hidden: FxHashSet<(NodeId, Box<[u8]>)>,
}

impl Analysis for Labels {
    fn compute(document: &Document) -> Labels {
        let (tree, mut uses) = (document.tree(), FxHashMap::<_, Vec<_>>::default());
        for target in tree.subtree(tree.root()).filter(|&node| tree.kind(node) == TARGET) {
            if tree.parent(target).is_some_and(|parent| tree.kind(parent) != LABEL) {
                uses.entry((enclosing_unit(document, target), tree.text(target).into())).or_default().push(target);
            }
        }
        let mut hidden = FxHashSet::default();
        for node in tree.subtree(tree.root()).filter(|&node| tree.kind(node) == Kind::OPAQUE) {
            let unit = enclosing_unit(document, node);
            let numbers = tree.source()[tree.span(node)].split(|byte| !byte.is_ascii_digit());
            hidden.extend(numbers.filter(|number| !number.is_empty()).map(|number| (unit, number.into())));
        }
        Labels { uses, hidden }
    }
}

impl Labels {
    pub fn may_have_unparsed_use(&self, document: &Document, label: NodeId) -> bool {
        let tree = document.tree();
        let number = tree.text(LABEL::get_target(tree, label).unwrap_or(label));
        !self.hidden.is_empty() && self.hidden.contains(&(enclosing_unit(document, label), number.into()))
    }

    /// What refers to `label`, which is a `label` or a `target`: jumps, formats and `err=`, but no `do` statement.
    pub fn uses(&self, document: &Document, label: NodeId) -> impl Iterator<Item = NodeId> {
        let tree = document.tree();
        let target = LABEL::get_target(tree, label).unwrap_or(label);
        self.uses.get(&(enclosing_unit(document, label), tree.text(target).into())).into_iter().flatten().copied()
    }
}

/// Whether a `unit` is a type or an interface, and so no program unit.
pub fn is_definition(tree: &Tree, unit: NodeId) -> bool {
    matches!(
        keyword_of(tree, unit),
        b"type" | b"structure" | b"enumeration type" | b"interface" | b"abstract interface"
    )
}
