//! A fragment as a pattern.

use rwc_matcher::ir::{Head, ListPattern, Pattern, Repetition};
use rwc_matcher::term::{Category, Kind, NodeId};

use super::read::{Hole, Parsed};
use crate::lower::context::{Lowering, Site};
use crate::lower::declarations::{Declaration, Identity, name_slot};
use crate::lower::kinds::Place;
use crate::lower::pattern::Against;
use crate::lower::shapes::{Length, absent, any_body, anything, bind, bind_run, node, not, nothing, of_kind};
use crate::lower::sort::Sort;
use crate::syntax::strings::Embedded;
use crate::syntax::{self, ast};

impl Lowering<'_> {
    pub fn fragment_pattern(&mut self, site: Site, fragment: &ast::Fragment, against: Against) -> Option<ListPattern> {
        let parsed = self.read_fragment(site, fragment, against.place)?;
        let (tree, place) = (&parsed.tree, against.place);
        self.refuse_trivia(site, &parsed);
        self.refuse_pragma_without_code(site, &parsed);
        self.frame.pattern_fragments.push(tree.clone());
        let known = self.frame.declarations.len();
        let lowered = match tree.children(tree.root())[..] {
            [only] if let Some(hole) = parsed.hole(only) => self.hole_pattern(site, hole, against),
            [only] if place.category == Category::Body && tree.kind(only) == Kind::BLOCK => {
                self.part_pattern(site, &parsed, only, place)
            }
            [only] if tree.kind(only) == Kind::ATOM => {
                let name = node(Head::Token(place.name_kind(), tree.text(only).into()), nothing());
                self.settle(site, parsed.span, place.name_kind(), name, against)
            }
            [only] => {
                let pattern = self.node_pattern(site, &parsed, only);
                match against.subject {
                    // A value that is known only when the rule runs may be a run of one statement.
                    Some(Sort::UNKNOWN) if self.signature.category(tree.kind(only)) == Category::Statement => {
                        let run = Pattern::List(Box::new(ListPattern::One(pattern.clone())));
                        ListPattern::One(Pattern::Or(vec![pattern, run]))
                    }
                    _ => self.settle(site, parsed.span, tree.kind(only), pattern, against),
                }
            }
            ref items => {
                let among = Place::among(Category::Statement);
                let run = ListPattern::Sequence(
                    items.iter().map(|&item| self.part_pattern(site, &parsed, item, among)).collect(),
                );
                items.iter().take(1).for_each(|&first| self.check_category(site, parsed.span, tree.kind(first), place));
                if place.category == Category::Body { ListPattern::One(any_body(run)) } else { run }
            }
        };
        if against.subject == Some(Sort::TYPE) {
            self.frame.declarations.truncate(known);
        }
        Some(match lowered {
            ListPattern::One(pattern) if fragment.reading.is_none() => {
                ListPattern::One(self.add_alternative_readings(site, parsed, pattern, known))
            }
            _ => lowered,
        })
    }

    /// The declarations of `pattern` are those of the frame from `first_declaration` on.
    fn add_alternative_readings(
        &mut self,
        site: Site,
        mut parsed: Parsed,
        pattern: Pattern,
        first_declaration: usize,
    ) -> Pattern {
        // A result keeps the specifiers of a declaration only if every alternative binds their variables.
        let bind_no_specifiers = |Declaration { captures, .. }: &Declaration| {
            let children =
                vec![bind_run(captures.children, nothing()), bind_run(captures.mentioned, nothing()), anything()];
            bind(captures.node, node(Head::Any, ListPattern::Sequence(children)))
        };
        let specifier_bindings: Vec<_> =
            self.frame.declarations[first_declaration..].iter().map(bind_no_specifiers).collect();
        let mut alternatives = vec![pattern];
        for reading in self.language.bridge.list_alternative_readings(&parsed.tree) {
            let Some(tree) = parsed.parse_alternative(&*self.language.bridge, reading) else { continue };
            parsed.tree = tree;
            let [item] = parsed.tree.children(parsed.tree.root())[..] else { continue };
            let statement = self.node_pattern(site, &parsed, item);
            alternatives.push(Pattern::And([&[statement], &specifier_bindings[..]].concat()));
        }
        if alternatives.len() == 1 { alternatives.remove(0) } else { Pattern::Or(alternatives) }
    }

    /// Matching ignores comments and conditionals, so a pattern that has one would not mean what it says.
    fn refuse_trivia(&mut self, site: Site, parsed: &Parsed) {
        for trivia in parsed.tree.trivia() {
            let (what, help) = match trivia.kind {
                kind if kind.is_comment() => {
                    ("a comment", "move it out of the backticks; `comments(…)` reads the source's")
                }
                kind if kind.is_directive() => {
                    ("this directive", "leave it out: every arm of an `#if` is matched as code")
                }
                _ => continue,
            };
            let span = parsed.text.origin(trivia.span).unwrap_or(parsed.span);
            self.error(site, span, format!("a pattern cannot match {what}")).help(help);
        }
    }

    /// It would match only at the end of a block, which nobody means.
    fn refuse_pragma_without_code(&mut self, site: Site, parsed: &Parsed) {
        let mut last =
            parsed.tree.subtree(parsed.tree.root()).rev().skip(1).map(|node| parsed.tree.kind(node)).peekable();
        if last.peek() == Some(&Kind::ANNOTATED) && last.find(|&kind| kind != Kind::ANNOTATED) == Some(Kind::NONE) {
            self.error(site, parsed.span, "this pragma holds the code that follows it, but none does")
                .help("put `$code` on the next line");
        }
    }

    pub(super) fn part_pattern(&mut self, site: Site, parsed: &Parsed, part: NodeId, place: Place) -> ListPattern {
        let span = || parsed.text.origin(parsed.tree.span(part)).filter(|_| !parsed.tree.span(part).is_empty());
        self.mapped(site, || span().unwrap_or(parsed.span), |this| this.part_form(site, parsed, part, place))
    }

    fn part_form(&mut self, site: Site, parsed: &Parsed, part: NodeId, place: Place) -> ListPattern {
        let tree = &parsed.tree;
        match (place.category, tree.kind(part), &tree.children(part)[..]) {
            _ if let Some(hole) = parsed.hole(part) => self.hole_pattern(site, hole, place.into()),
            (Category::Body, Kind::BODY, &[only]) if let Some(hole) = parsed.hole(only) => {
                self.hole_pattern(site, hole, place.into())
            }
            (Category::Body, Kind::BLOCK | Kind::BODY, _) => {
                let statements = self.parts_pattern(site, parsed, part);
                let end = tree.parent(part).and_then(|owner| self.language.bridge.labelled_end(tree.kind(owner)));
                ListPattern::One(any_body(end.map_or(statements.clone(), |end| perhaps_labelled(statements, end))))
            }
            _ => ListPattern::One(self.node_pattern(site, parsed, part)),
        }
    }

    fn node_pattern(&mut self, site: Site, parsed: &Parsed, part: NodeId) -> Pattern {
        let kind = parsed.tree.kind(part);
        let head = if self.signature.is_token(kind) {
            Head::Token(kind, parsed.tree.text(part).into())
        } else {
            Head::Kind(kind)
        };
        let written = node(head, self.parts_pattern(site, parsed, part));
        match self.language.bridge.get_resolution(&parsed.tree, part) {
            Some(resolution) => Pattern::Resolved(resolution, Box::new(written)),
            None => written,
        }
    }

    /// The children of a node.
    fn parts_pattern(&mut self, site: Site, parsed: &Parsed, parent: NodeId) -> ListPattern {
        let (tree, signature) = (&parsed.tree, self.signature);
        let (info, children) = (signature.info(tree.kind(parent)), tree.children(parent));
        let is_open = |child| signature.info(tree.kind(child)).is_some_and(|info| info.open);
        let lower = |this: &mut Self| {
            let each = children.iter().enumerate().map(|(index, &child)| match is_open(child) {
                true => nothing(),
                false => {
                    this.part_pattern(site, parsed, child, Place::child(info, Length { least: index, most: index }))
                }
            });
            let mut parts: Vec<_> = each.collect();
            for (index, &child) in children.iter().enumerate().filter(|&(_, &child)| is_open(child)) {
                let name = name_slot(info).and_then(|slot| Identity::of_pattern(parts.get(slot)?));
                parts[index] = ListPattern::One(this.open_pattern(site, parsed, child, (tree.kind(parent), name)));
            }
            if matches!(tree.kind(parent), Kind::BLOCK | Kind::BODY) {
                parts.iter_mut().for_each(|statement| this.look_under_pragmas(statement));
            }
            if this.frame.among_entities && this.language.bridge.names_one_entity(tree, parent) {
                let is_whole = this.frame.descent == 1 && tree.size(tree.root()) == tree.size(parent) + 1;
                let (entity, [before, after]) = (parts.pop()?, this.other_entities(is_whole));
                parts.extend([before, entity, after]);
            }
            Some(ListPattern::Sequence(parts))
        };
        self.descend(|this| this.nested(site, parsed.span, lower)).unwrap_or_else(anything)
    }

    /// The patterns for the entities before and after the one that a fragment declares.
    fn other_entities(&mut self, is_whole_fragment: bool) -> [ListPattern; 2] {
        let frame = &mut self.frame;
        if frame.root.is_some() || (frame.is_only_fragments && is_whole_fragment) {
            frame.single_entities += 1;
            return [anything(), anything()];
        }
        let variables = [frame.scope.hidden(), frame.scope.hidden()];
        frame.other_entities.extend(variables);
        variables.map(|variable| bind_run(variable, anything()))
    }

    fn hole_pattern(&mut self, site: Site, hole: &Hole, against: Against) -> ListPattern {
        let place = against.place;
        if hole.is_run {
            return self.run_hole(site, hole, place);
        }
        let ListPattern::One(mut pattern) = (match self.hole_content(site, hole, against) {
            run if !place.fixed => return run,
            ListPattern::One(pattern) => ListPattern::One(pattern),
            run if place.category == Category::Body => ListPattern::One(any_body(run)),
            run => run,
        }) else {
            return self.refuse_run(site, hole);
        };
        if place.category == Category::Body
            && matches!(&pattern, Pattern::Bind(_, inner) if **inner == Pattern::Wildcard)
        {
            // Without braces, the variable is the statement itself and never the `body` around it.
            let lone = |pattern| of_kind(Kind::BODY, ListPattern::One(pattern));
            let other = Pattern::And(vec![pattern.clone(), not(lone(Pattern::Wildcard))]);
            pattern = Pattern::Or(vec![lone(pattern), other]);
        }
        ListPattern::One(if place.optional && !place.framed {
            Pattern::And(vec![pattern, not(absent())])
        } else {
            pattern
        })
    }

    fn hole_content(&mut self, site: Site, hole: &Hole, against: Against) -> ListPattern {
        let lowered = match hole.content {
            Some(Embedded::Variable(ref name)) => Some(self.variable_pattern(site, name, None, against)),
            Some(Embedded::Code(span)) => {
                let parsed = syntax::parse_pattern(self.source(site), span, self.diagnostics);
                parsed.map(|pattern| self.pattern(site, &pattern, against))
            }
            None => None,
        };
        lowered.unwrap_or(ListPattern::One(Pattern::Wildcard))
    }

    /// `$xs...`: any number of elements, the statements of a body, or an optional child that may be absent.
    fn run_hole(&mut self, site: Site, hole: &Hole, place: Place) -> ListPattern {
        let inner = if place.category == Category::Body { Place::among(Category::Statement) } else { place.elements() };
        let run = match &hole.content {
            Some(Embedded::Variable(name)) => self.run_pattern(site, name, anything(), inner),
            Some(Embedded::Code(_)) => ListPattern::Sequence(vec![self.hole_content(site, hole, inner.into())]),
            None => anything(),
        };
        match run {
            _ if !place.fixed => run,
            _ if place.category == Category::Body => ListPattern::One(any_body(run)),
            _ if place.optional && run == anything() => ListPattern::One(Pattern::Wildcard),
            ListPattern::Bind(variable, run) if place.optional && *run == anything() => ListPattern::Or(vec![
                bind_run(variable, ListPattern::One(not(absent()))),
                ListPattern::Sequence(vec![bind_run(variable, nothing()), ListPattern::One(absent())]),
            ]),
            _ => self.refuse_run(site, hole),
        }
    }

    fn refuse_run(&mut self, site: Site, hole: &Hole) -> ListPattern {
        self.error(site, hole.span, "this matches a run, but one node stands here")
            .help("`$_` is any one node, and `$...` a literal ellipsis; among statements a run takes no `;`");
        ListPattern::One(Pattern::Wildcard)
    }
}

/// The body of a loop, which may also end at a label: on its last statement, or on one that does nothing.
fn perhaps_labelled(statements: ListPattern, (label, empty): (Kind, Kind)) -> ListPattern {
    let parts: Vec<_> = statements.elements().into_iter().cloned().collect();
    let perhaps = |part| ListPattern::Repeat(Repetition::Optional, Box::new(part));
    let [label, empty] = [label, empty].map(|kind| ListPattern::One(of_kind(kind, anything())));
    let end = perhaps(ListPattern::Sequence(vec![label.clone(), perhaps(empty)]));
    match parts.split_last() {
        // A run takes the label along, as it does any other sibling.
        Some((last, _)) if Length::of(last) != Length::ONE => statements,
        Some((last, before)) => ListPattern::Sequence([before, &[perhaps(label), last.clone(), end]].concat()),
        None => end,
    }
}
