//! Gives a declared pragma whose code has changed the structure that the parser will produce for its text.
//!
//! Code that a rule inserts around the annotated statement goes outside the pragma. Several statements that replace it
//! become a block. A pragma for a single statement is deleted with that statement.

use rwc_matcher::edit::{Edit, NodeRange};
use rwc_matcher::ir::looked_under;
use rwc_matcher::pragma::{Role, code_under};
use rwc_matcher::term::{Category, Flags, Kind, NodeId, Term};
use rwc_matcher::{Analysis, Document};

use super::edited_tree::{DetachedPragma, EditedTree, Item};
use super::pragma_successor::Successor;
use crate::pragmas::Standing;

/// Whether a declared pragma annotates code. In most files, none does.
struct HasAnnotatedCode(bool);

impl Analysis for HasAnnotatedCode {
    fn compute(document: &Document) -> HasAnnotatedCode {
        HasAnnotatedCode(document.tree().kinds().any(|(_, kind)| kind == Kind::ANNOTATED))
    }
}

impl EditedTree<'_, '_> {
    /// Returns the restructured `item` if it is a new or changed pragma, and otherwise `item` itself.
    pub(super) fn normalize_pragma(&mut self, item: Item, location: NodeId) -> Item {
        let Item::Term(pragma) = item else { return item };
        if pragma.source().is_some() || self.get_kind(pragma) != Kind::ANNOTATED {
            return item;
        }
        let code: Vec<_> = self.get_items(pragma).iter().copied().filter(|item| !self.is_key(item)).collect();
        if let [Item::AppliedEdit(index)] = self.unwrap_body(&code)[..]
            && let Some(result) = self.move_pragma_into_result(pragma, index, location)
        {
            // The edit now replaces the pragma as well as its statement.
            let range = self.applied_edits[index].range;
            let source_pragma = self.get_original(pragma).filter(|&node| self.tree().contains(node, range.first));
            self.set_result(index, result);
            self.applied_edits[index].range = source_pragma.map_or(range, NodeRange::node);
            return Item::AppliedEdit(index);
        }
        Item::Term(self.annotate_code(pragma, code, location))
    }

    /// Makes each new pragma without code among `items[start..]` annotate the item after it.
    pub(super) fn attach_code_to_pragmas(&mut self, items: &mut Vec<Item>, start: usize, location: NodeId) {
        for index in (start..items.len().saturating_sub(1)).rev() {
            let Item::Term(pragma) = items[index] else { continue };
            let lacks_code = self.get_kind(pragma) == Kind::ANNOTATED
                && self.terms().generated_children(pragma).last().is_some_and(|&code| self.is_absent(code));
            let is_code = |&next: &Term| Standing::of(self.get_kind(next)) == Standing::Code;
            if lacks_code && self.get_item_terms(&items[index + 1]).first().is_some_and(is_code) {
                let mut children = self.get_keys(pragma);
                children.push(items.remove(index + 1));
                let pragma = self.with_items(pragma, children);
                items[index] = self.normalize_pragma(Item::Term(pragma), location);
            }
        }
    }

    /// Restores the pragmas that the pattern of `edit` skipped to match their statements, in the edit's `result`.
    pub(super) fn restore_skipped_pragmas(&mut self, edit: usize, result: &mut Vec<Item>) {
        let tree = self.tree();
        let Edit { range, arms, .. } = &self.edits[edit];
        let Some(arm) = arms.first() else { return };
        if result.is_empty() || !self.document.analysis::<HasAnnotatedCode>().0 {
            return;
        }
        let matched_nodes: Vec<_> = range.nodes(tree).collect();
        for pragma in looked_under(&arm.arm.pattern, tree, &matched_nodes) {
            let path = std::iter::once(pragma).chain(tree.ancestors(pragma));
            let mut matched_path = path.take_while(|&node| range.contains(tree, node));
            if matched_path.any(|node| self.contains_successor(result, Successor::CopyOf(node))) {
                continue;
            }
            // A successor of the same kind is unambiguous only for the first statement of the range.
            let is_first = pragma == range.first;
            let successor = self
                .select_successor(result, code_under(tree, pragma))
                .filter(|successor| is_first || !matches!(successor, Successor::SameKindAs(_)));
            let mut annotate_first = |edited: &mut Self, items: &[Item]| {
                [&edited.annotate_like_source(pragma, &items[..1]), &items[1..]].concat()
            };
            match successor.and_then(|successor| self.rewrite_at_successor(result, successor, &mut annotate_first)) {
                Some(restored) => *result = restored,
                None if is_first => *result = self.annotate_like_source(pragma, result),
                None => self.detached_pragmas.push(DetachedPragma { edit, pragma }),
            }
        }
    }

    /// Annotates `code` with the source pragma `outermost` and with the pragmas that are directly nested in it.
    fn annotate_like_source(&mut self, outermost: NodeId, code: &[Item]) -> Vec<Item> {
        // Nodes are stored in postorder, so these pragmas directly follow their statement, from the innermost on.
        let pragmas = (code_under(self.tree(), outermost).0 + 1..=outermost.0).map(NodeId);
        pragmas.fold(code.to_vec(), |code, pragma| vec![Item::Term(self.annotate_code(pragma.into(), code, outermost))])
    }

    /// Returns the result of the applied edit at `index`, which replaces the code of `pragma`, with the pragma moved
    /// to the successor of that code. Returns `None` if the pragma annotates the whole result.
    fn move_pragma_into_result(&mut self, pragma: Term, index: usize, location: NodeId) -> Option<Vec<Item>> {
        let applied = &self.applied_edits[index];
        if applied.terms.is_empty() {
            return (self.get_pragma_role(pragma) != Some(Role::OnBlock)).then(Vec::new);
        }
        let statement = applied.range.first;
        if self.tree().kind(statement) == Kind::BLOCK && self.has_end_directive(pragma, location) {
            return None;
        }
        let result = applied.items.clone();
        let successor = self.select_successor(&result, statement)?;
        if result.len() == 1 && self.is_successor(&result[0], successor) {
            return None;
        }
        self.rewrite_at_successor(&result, successor, &mut |edited, items| {
            let is_prefix = |item: &&Item| edited.get_item_terms(item).iter().all(|&term| edited.is_prefix(term));
            let code_length = items.len().min(items.iter().take_while(is_prefix).count() + 1);
            let (code, following) = items.split_at(code_length);
            [&[Item::Term(edited.annotate_code(pragma, code.to_vec(), location))], following].concat()
        })
    }

    /// Returns a copy of `pragma` whose last child contains all of `code`.
    fn annotate_code(&mut self, pragma: Term, mut code: Vec<Item>, location: NodeId) -> Term {
        for item in &mut code {
            if let Item::Term(term) = *item
                && self.get_category(self.get_kind(term)) == Category::Expression
            {
                *item = Item::Term(self.create_node(Kind::STATEMENT, &[term]));
            }
        }
        let uses_sentinel = self.uses_sentinel(pragma, location);
        let is_list = |kind| kind == Kind::BODY || (uses_sentinel && kind == Kind::BLOCK);
        let (old_list_kind, mut statements) = match self.flatten_items(&code)[..] {
            [list] if is_list(self.get_kind(list)) => (Some(self.get_kind(list)), self.get_items(list).into_owned()),
            _ => (None, code.clone()),
        };
        let code = match self.select_list_kind(pragma, &statements, location) {
            None => statements,
            kind if kind == old_list_kind => code,
            Some(kind) => {
                statements.retain(|item| !matches!(*item, Item::Term(term) if self.is_absent(term)));
                let list = self.create_node(kind, &[]);
                vec![Item::Term(self.with_items(list, statements))]
            }
        };
        let mut children: Vec<_> =
            self.get_keys(pragma).into_iter().map(|key| self.sort_closing_clauses(key)).collect();
        children.extend(code);
        self.with_items(pragma, children)
    }

    /// Returns the kind of the node that must contain the `statements` of `pragma`, or `None` if they need none.
    fn select_list_kind(&self, pragma: Term, statements: &[Item], location: NodeId) -> Option<Kind> {
        let statements = self.flatten_items(statements);
        let has_end = self.is_closing(pragma);
        // A source pragma without an `end` has it in another `#if` branch, or needs none.
        let encloses_block = self.get_pragma_role(pragma) == Some(Role::OnBlock)
            && (has_end || self.get_original(pragma).is_none())
            && self.uses_sentinel(pragma, location);
        let mut code = statements.iter().skip_while(|&&term| self.is_prefix(term));
        let is_single_statement =
            code.next().is_some() && code.all(|&term| self.terms().flags(term).contains(Flags::JOINED));
        match statements[..] {
            [only] if self.is_absent(only) => None,
            _ if encloses_block => Some(Kind::BLOCK),
            [_] if is_single_statement => None,
            _ if is_single_statement && !has_end => Some(Kind::BODY),
            _ => Some(Kind::BLOCK),
        }
    }

    /// Moves the clauses of the `end` directive to the end of `key`, because they are parsed after all others.
    fn sort_closing_clauses(&mut self, key: Item) -> Item {
        let Item::Term(term) = key else { return key };
        let mut clauses = self.get_items(term).into_owned();
        let is_closing = |item: &Item| self.get_item_terms(item).iter().any(|&clause| self.is_closing(clause));
        if clauses.is_sorted_by_key(is_closing) {
            return key;
        }
        clauses.sort_by_key(is_closing);
        Item::Term(self.with_items(term, clauses))
    }

    fn get_keys(&self, pragma: Term) -> Vec<Item> {
        self.get_items(pragma).iter().copied().filter(|item| self.is_key(item)).collect()
    }

    fn is_key(&self, item: &Item) -> bool {
        self.get_item_terms(item).first().is_some_and(|&term| self.get_kind(term) == Kind::KEY)
    }

    fn unwrap_body(&self, code: &[Item]) -> Vec<Item> {
        match *code {
            [Item::Term(body)] if self.get_kind(body) == Kind::BODY => self.get_items(body).into_owned(),
            _ => code.to_vec(),
        }
    }

    /// Returns whether `term` can be between a pragma and its statement, as a label or a directive can.
    fn is_prefix(&self, term: Term) -> bool {
        Standing::of(self.get_kind(term)) == Standing::Prefix || self.is_directive(term)
    }

    fn get_pragma_role(&self, pragma: Term) -> Option<Role> {
        let (_, definition) = self.notation.pragmas()?.named(self.terms().text(pragma)?)?;
        Some(definition.role)
    }
}
