//! A fragment as a result. Each of its nodes is the model for the node that is made from it.

use rwc_matcher::ir::Expr;
use rwc_matcher::term::{FragmentNode, NodeId};

use super::read::{Hole, Parsed};
use crate::lower::context::{Lowering, Site};
use crate::lower::declarations::{Identity, name_slot};
use crate::lower::expr::{Value, Want, stand_in};
use crate::lower::kinds::Place;
use crate::lower::shapes::Length;
use crate::lower::sort::Sort;
use crate::syntax::ast;

impl Lowering<'_> {
    pub fn fragment_result(&mut self, site: Site, fragment: &ast::Fragment, place: Place) -> Option<Value> {
        let parsed = self.read_fragment(site, fragment, place)?;
        let tree = &parsed.tree;
        let mut sorts = Vec::new();
        let items = self.numbering_declarations(|this| {
            let each = tree.children(tree.root()).into_iter().map(|node| {
                this.check_category(site, parsed.span, tree.kind(node), place);
                let (expr, sort) = this.part_result(site, &parsed, node, Place { fixed: false, ..place });
                sorts.push(sort);
                (FragmentNode { tree: tree.clone(), node }, expr)
            });
            each.collect()
        });
        Some((Expr::Fragment(items), if let [only] = sorts[..] { only } else { Sort::LIST }))
    }

    fn part_result(&mut self, site: Site, parsed: &Parsed, part: NodeId, place: Place) -> Value {
        if let Some(hole) = parsed.hole(part) {
            return self.hole_result(site, hole, place);
        }
        let (tree, kind) = (&parsed.tree, parsed.tree.kind(part));
        let info = self.signature.info(kind);
        let lowered = self.nested(site, parsed.span, |this| {
            let each = tree.children(part).into_iter().enumerate().map(|(index, child)| {
                this.part_result(site, parsed, child, Place::child(info, Length { least: index, most: index })).0
            });
            let children: Vec<_> = each.collect();
            let name = name_slot(info).and_then(|slot| Identity::of_result(children.get(slot)?));
            let children = children.into_iter().map(|child| this.open_result(child, (kind, name.as_ref()))).collect();
            let text = this.signature.is_token(kind).then(|| tree.text(part).into());
            Some(Expr::Node { kind, text, children, model: Some(FragmentNode { tree: tree.clone(), node: part }) })
        });
        lowered.map_or_else(stand_in, |node| (node, Sort::TREE))
    }

    fn hole_result(&mut self, site: Site, hole: &Hole, place: Place) -> Value {
        let Some(content) = &hole.content else {
            self.error(site, hole.span, "a wildcard has no value in a result")
                .help("give it a name in the pattern, as in `$x` or `$xs...`; a literal ellipsis is `$...`");
            return stand_in();
        };
        let ((expr, sort), span) = self.embedded(site, content, Want::at(place));
        if sort.is_list() && !place.takes_lists() && !(place.optional && hole.is_run) {
            self.mismatch(site, span, sort, Sort::TREE);
        }
        (expr, sort)
    }
}
