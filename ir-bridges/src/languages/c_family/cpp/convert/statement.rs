//! Statements, and the directives and namespace braces that stand among them.

use rwc_matcher::term::{Flags, Kind, Span, TriviaKind};

use super::Converter;
use crate::languages::c_family::cpp::concrete::Concrete;
use crate::languages::c_family::cpp::kinds::*;
use crate::languages::c_family::cpp::scan::Role;
use crate::languages::c_family::text::is_in_capitals;
use crate::languages::c_family::{bind_pragmas, parse_directive};

impl Converter<'_> {
    /// Adds the statements among `nodes`, and what is hidden between them inside `span`.
    pub fn statements<'n>(&mut self, nodes: impl Iterator<Item = Concrete<'n>>, span: Span) {
        let (mark, outer) = (self.out.mark(), std::mem::take(&mut self.has_directive));
        self.pass_hidden(span.start);
        self.siblings(nodes);
        self.add_hidden(span.end);
        if std::mem::replace(&mut self.has_directive, outer) {
            bind_pragmas(self.out, mark, self.text, self.pragmas);
        }
    }

    fn siblings<'n>(&mut self, nodes: impl Iterator<Item = Concrete<'n>>) {
        let mut nodes = nodes.filter(|node| !node.span().is_empty()).peekable();
        while let Some(node) = nodes.next() {
            let closer = match node.kind() {
                "access_specifier" => nodes.next_if(|next| next.kind() == ":"),
                kind if kind.ends_with("_specifier") => nodes.next_if(|next| next.kind() == ";"),
                _ => None,
            };
            let span = node.span().cover(closer.unwrap_or(node).span());
            self.add_hidden(span.start);
            match node.kind() {
                ";" => _ = self.out.leaf(EMPTY, node.span()),
                "access_specifier" => {
                    self.out.leaf(ACCESS, span);
                    self.out.set_text(self.out.so_far().root(), &self.text[node.span()]);
                }
                "labeled_statement" | "case_statement" if let Some(colon) = node.child_of_kind(":") => {
                    self.labelled(node, colon.span())
                }
                _ if !node.is_named() => {}
                _ if !self.is_fragment && is_cut_short(self.text, node) => self.opaque(node.span()),
                kind if kind.ends_with("_specifier") => self.type_declaration(node, span),
                "template_declaration" | "friend_declaration" | "field_declaration" | "function_definition" => {
                    self.any(node)
                }
                _ if is_beyond_repair(node) => self.opaque(node.span()),
                _ => self.any(node),
            }
            self.pass_hidden(span.end);
        }
    }

    /// A label or a case is a sibling of the statements that follow it.
    fn labelled(&mut self, node: Concrete, colon: Span) {
        let (mark, span) = (self.out.mark(), Span::new(node.span().start, colon.end));
        let head = || node.named_children().take_while(|child| child.span().end <= colon.start);
        let kind = match (node.kind(), head().count()) {
            ("labeled_statement", _) => LABEL,
            (_, 0) => DEFAULT,
            _ => CASE,
        };
        if head().any(Concrete::is_error) {
            self.opaque(span);
        } else {
            head().for_each(|child| self.any(child));
            self.out.node(kind, mark, span);
        }
        self.pass_hidden(colon.end);
        rwc_matcher::ensure_sufficient_stack(|| {
            self.siblings(
                node.named_children().filter(|child| child.span().start >= colon.end).collect::<Vec<_>>().into_iter(),
            )
        });
    }

    /// False if the node is none of the statements and declarations that C has.
    pub(super) fn statement(&mut self, node: Concrete) -> bool {
        let (mark, span) = (self.out.mark(), node.span());
        let kind = match node.kind() {
            "compound_statement" | "declaration_list" => self.braced(Kind::BLOCK, node),
            "field_declaration_list" => self.braced(MEMBERS, node),
            _ if node.children().any(Concrete::is_error) => return false,
            "declaration" | "field_declaration" | "function_definition" | "type_definition" => {
                return self.declaration(node);
            }
            "parameter_declaration" | "optional_parameter_declaration" => return self.declaration(node),
            "expression_statement" if self.is_hole(span) => {
                self.name(Kind::ATOM, span);
                return true;
            }
            "expression_statement" => match node.named_children().next() {
                Some(expression) => {
                    self.any(expression);
                    Kind::STATEMENT
                }
                None => EMPTY,
            },
            "return_statement" => self.with_operand(RETURN, node),
            "break_statement" => self.with_operand(BREAK, node),
            "continue_statement" => self.with_operand(CONTINUE, node),
            "goto_statement" => self.with_operand(GOTO, node),
            "if_statement" => self.branch(node),
            "while_statement" | "switch_statement" => {
                self.condition(node);
                self.body_of(node, node.child("body"));
                if node.kind() == "while_statement" { WHILE_LOOP } else { SWITCH }
            }
            "do_statement" => {
                self.body_of(node, node.child("body"));
                self.condition(node);
                DO_LOOP
            }
            "for_statement" => self.for_loop(node),
            "for_range_loop" if node.child("initializer").is_none() && !has_damaged_head(node) => {
                self.declaration(node);
                self.optional(node.child("right"), span.end);
                self.body_of(node, node.child("body"));
                RANGE_FOR
            }
            _ => return false,
        };
        self.out.node(kind, mark, span);
        true
    }

    fn braced(&mut self, kind: Kind, node: Concrete) -> Kind {
        let in_routine = std::mem::replace(&mut self.in_routine, node.kind() == "compound_statement");
        self.statements(node.children(), node.span());
        self.in_routine = in_routine;
        kind
    }

    fn with_operand(&mut self, kind: Kind, node: Concrete) -> Kind {
        self.optional(
            node.named_children().next(),
            node.children().last().map_or(node.span().end, |end| end.span().start),
        );
        kind
    }

    fn branch(&mut self, node: Concrete) -> Kind {
        self.condition(node);
        self.body_of(node, node.child("consequence"));
        match node.child("alternative") {
            Some(alternative) => self.body_of(alternative, alternative.named_children().last()),
            None => self.optional(None, node.span().end),
        }
        if node.child_of_kind("constexpr").is_some() { CONSTANT_BRANCH } else { BRANCH }
    }

    /// What stands between the parentheses: an expression, or else a `condition_clause` with what it declares.
    fn condition(&mut self, statement: Concrete) {
        let Some(clause) = statement.child("condition") else { return self.optional(None, statement.span().start) };
        let parts: Vec<_> = clause.named_children().collect();
        match parts[..] {
            [value] if value.kind() != "declaration" => self.any(value),
            _ => {
                let (mark, span) = (self.out.mark(), parts.iter().map(|part| part.span()).reduce(Span::cover));
                parts.iter().for_each(|&part| self.any(part));
                self.out.node(CONDITION, mark, span.unwrap_or(clause.span()));
            }
        }
    }

    fn for_loop(&mut self, node: Concrete) -> Kind {
        let before = |child: Option<Concrete>| child.map_or(node.span().start, |child| child.span().start);
        let mut ends = node.children().filter(|child| matches!(child.kind(), ";" | ")"));
        match node.child("initializer") {
            Some(start) if start.kind() == "declaration" => self.loop_start(start),
            start => self.optional(start, before(ends.next())),
        }
        self.optional(node.child("condition"), before(ends.next()));
        self.optional(node.child("update"), before(ends.next()));
        self.body_of(node, node.child("body"));
        FOR_LOOP
    }

    /// The `;` after a declaration at the start of a `for` is the loop's own.
    fn loop_start(&mut self, declaration: Concrete) {
        let mark = self.out.mark();
        self.any(declaration);
        let (tree, semicolon) = (self.out.so_far(), declaration.children().last().filter(|last| last.kind() == ";"));
        let before_semicolon =
            declaration.children().take_while(|child| child.kind() != ";").last().filter(|_| semicolon.is_some());
        let (last, end) = (tree.root(), before_semicolon.unwrap_or(declaration).span().end);
        let is_group = tree.flags(last).contains(Flags::JOINED);
        self.out.set_span(last, Span::new(tree.span(last).start, end));
        if is_group {
            self.out.node(DECLARATIONS, mark, Span::new(declaration.span().start, end));
        }
        self.flag_last(Flags::UNTERMINATED);
    }

    /// A `block`, or a `body` that holds the statement with its labels and pragmas.
    pub(super) fn body_of(&mut self, owner: Concrete, body: Option<Concrete>) {
        let Some(body) = body else { return self.optional(None, owner.span().end) };
        let head = owner.children().take_while(|child| child.span().start < body.span().start).last();
        self.pass_hidden(head.map_or(owner.span().start, |head| head.span().end));
        let before = self.hidden.iter().take_while(|hidden| hidden.span.start < body.span().start);
        let start = before
            .clone()
            .find(|hidden| hidden.role == Role::Directive)
            .map_or(body.span().start, |first| first.span.start);
        if start == body.span().start && (body.kind() == "compound_statement" || self.is_hole(body.span())) {
            return self.any(body);
        }
        let (mark, span) = (self.out.mark(), Span::new(start, body.span().end));
        self.statements([body].into_iter(), span);
        self.out.node(Kind::BODY, mark, span);
    }

    /// Adds what is hidden before `end`, between two statements.
    fn add_hidden(&mut self, end: u32) {
        while let Some(&hidden) = self
            .hidden
            .split_off(..usize::from(self.hidden.first().is_some_and(|next| next.span.start < end)))
            .and_then(<[_]>::first)
        {
            let mark = self.out.mark();
            match hidden.role {
                Role::Trivia(kind) => self.out.trivia(kind, hidden.span),
                Role::Directive => {
                    let read = parse_directive(self.text, hidden.span, self.pragmas, self.is_fragment, self.out);
                    self.has_directive = true;
                    self.error = self.error.take().or(read.err());
                }
                Role::Opening => {
                    self.words(hidden.span, |word| {
                        Some(if matches!(word, b"namespace" | b"inline" | b"extern") { WORD } else { Kind::ATOM })
                    });
                    self.out.node(NAMESPACE_START, mark, hidden.span);
                }
                Role::Closing => _ = self.out.leaf(NAMESPACE_END, hidden.span),
            }
        }
    }

    /// Adds what is hidden before `end`, in the middle of a construct.
    pub(super) fn pass_hidden(&mut self, end: u32) {
        let (passed, rest) =
            self.hidden.split_at(self.hidden.iter().take_while(|hidden| hidden.span.start < end).count());
        for hidden in passed {
            self.out
                .trivia(if let Role::Trivia(kind) = hidden.role { kind } else { TriviaKind::Directive }, hidden.span);
        }
        self.hidden = rest;
    }
}

/// Whether an error lies in the statement's own text, and not just in a statement inside it.
fn is_beyond_repair(node: Concrete) -> bool {
    matches!(node.kind(), "expression_statement" | "return_statement" | "declaration") && has_damaged_head(node)
}

pub(super) fn has_damaged_head(node: Concrete) -> bool {
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if node.is_error() {
            return true;
        }
        let is_inner_list = |child: &Concrete| {
            matches!(child.kind(), "compound_statement" | "field_declaration_list") || child.role() == "body"
        };
        pending.extend(node.children().filter(|child| child.has_error() && !is_inner_list(child)));
    }
    false
}

/// A function's heading to which tree-sitter has added a `;`. What follows may be its body, which needs its parameters.
fn is_cut_short(text: &[u8], node: Concrete) -> bool {
    let is_macro =
        || text[node.span()].split(|&byte| byte == b'(').next().is_some_and(|name| is_in_capitals(name.trim_ascii()));
    matches!(node.kind(), "declaration" | "field_declaration")
        && node.children().last().is_some_and(|last| last.kind() == ";" && last.span().is_empty())
        && !is_macro()
        && node.subtree().any(|part| part.kind() == "function_declarator")
}
