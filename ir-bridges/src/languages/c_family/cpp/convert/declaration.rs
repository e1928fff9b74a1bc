//! Declarations, in the shapes that C's have: one sibling for each declarator, with its whole type.

use rwc_matcher::term::{Flags, Kind, NodeId, Span};
use smallvec::SmallVec;

use super::Converter;
use super::statement::has_damaged_head;
use super::types::{Declarator, is_qualifier};
use crate::languages::c_family::cpp::concrete::Concrete;
use crate::languages::c_family::cpp::kinds::*;

impl Converter<'_> {
    /// Also for a parameter, and for the variable of a range `for`. False if the node is damaged.
    pub(super) fn declaration(&mut self, node: Concrete) -> bool {
        if has_damaged_head(node) || node.child_of_kind("try_statement").is_some() {
            return false;
        }
        if self.is_hole(node.span()) {
            self.name(Kind::ATOM, node.span());
            return true;
        }
        let mut children: SmallVec<[_; 8]> = node.children().collect();
        if node.kind() == "for_range_loop" {
            children = children.into_iter().skip(2).take_while(|child| child.kind() != ":").collect();
        }
        let is_parameter = node.kind().contains("parameter") || node.kind() == "for_range_loop";
        let starts_declarator =
            |child: &Concrete| child.role() == "declarator" || matches!(child.kind(), "=" | "bitfield_clause");
        let (head, tail) = children.split_at(children.iter().position(starts_declarator).unwrap_or(children.len()));
        let whole = children.iter().map(|child| child.span()).reduce(Span::cover).unwrap_or(node.span());
        if tail.is_empty() && !is_parameter {
            let mark = self.out.mark();
            self.specifiers(head, &[], whole);
            self.base_type(head, false);
            self.out.node(TYPE_DECLARATION, mark, whole);
            return true;
        }
        let groups: SmallVec<[_; 2]> = tail.split(|child| child.kind() == ",").collect();
        for (index, &group) in groups.iter().enumerate() {
            let own = group.iter().map(|child| child.span()).reduce(Span::cover).unwrap_or(whole);
            let span = if index == 0 { Span::new(whole.start, own.end) } else { own };
            self.declared(node, head, group, span, index > 0);
            if groups.len() > 1 {
                self.flag_last(if index > 0 { Flags::SCATTERED | Flags::JOINED } else { Flags::SCATTERED });
            }
        }
        true
    }

    /// A type that stands alone: `struct s { … };`.
    pub(super) fn type_declaration(&mut self, of: Concrete, span: Span) {
        let mark = self.out.mark();
        self.scattered(SPECIFIERS, mark, Span::empty(span.start));
        self.any(of);
        self.out.node(TYPE_DECLARATION, mark, span);
    }

    /// One declarator, with what follows it in `group`.
    fn declared(&mut self, node: Concrete, head: &[Concrete], group: &[Concrete], span: Span, is_echo: bool) {
        let mut parts: SmallVec<[_; 4]> = SmallVec::new();
        for &part in group {
            if part.kind() == "init_declarator" { parts.extend(part.children()) } else { parts.push(part) }
        }
        let mut declarator = Declarator::of(parts.iter().copied().find(|part| part.role() == "declarator"));
        let value = parts.iter().copied().find(|part| matches!(part.role(), "value" | "default_value"));
        let equals = parts.iter().find(|part| part.kind() == "=").map(|equals| equals.span());
        let is_variable_with_arguments =
            self.in_routine && node.kind() == "declaration" && declarator.looks_like_arguments(head);
        let kind = match node.kind() {
            "type_definition" => TYPE_ALIAS,
            "function_definition" if declarator.is_function() => ROUTINE,
            "declaration" | "field_declaration" if declarator.is_function() && !is_variable_with_arguments => ROUTINE,
            "declaration" | "function_definition" => VARIABLE,
            "field_declaration" => MEMBER_DECLARATION,
            _ => PARAMETER,
        };
        let parameters =
            (kind == ROUTINE || is_variable_with_arguments).then(|| declarator.take_parameters()).flatten();

        let mark = self.out.mark();
        let is_trailing =
            |part: &Concrete| part.is_named() && part.role().is_empty() && part.kind() != "bitfield_clause";
        declarator.trailing.extend(parts.iter().copied().filter(is_trailing));
        let first = self.out.so_far().node_count() as u32;
        self.shared_specifiers(head);
        self.echo_since(first, is_echo);
        self.trailing_specifiers(&declarator.trailing);
        if let Some(value) = value.filter(|_| kind != VARIABLE) {
            let mark = self.out.mark();
            self.any(value);
            self.out.node(DEFAULT_VALUE, mark, equals.unwrap_or(value.span()).cover(value.span()));
            self.flag_last(AFTER_DECLARATOR);
        }
        self.scattered(SPECIFIERS, mark, span);

        let (type_mark, first) = (self.out.mark(), self.out.so_far().node_count() as u32);
        self.base_type(head, is_echo);
        self.echo_since(first, is_echo);
        self.derive(type_mark, &declarator, span);
        match declarator.name {
            // A method's name is no identifier of the file, so a rename passes it by, as it does a member.
            Some(name) if name.kind() == "field_identifier" && kind != ROUTINE => _ = self.name(FIELD, name.span()),
            name => self.optional(name, span.end),
        }
        let end = parts.iter().rfind(|part| part.kind() != ";").map_or(span.end, |last| last.span().end);
        match (kind, parameters) {
            (ROUTINE, Some(parameters)) => {
                self.parameters(parameters);
                self.optional(node.child("body"), end);
            }
            (VARIABLE, Some(arguments)) => self.misread_arguments(ARGUMENTS, arguments, None),
            (VARIABLE, None) => match value.or(node.child("body")) {
                Some(value) if equals.is_none() && value.kind() == "initializer_list" => {
                    self.list(BRACED_ARGUMENTS, value)
                }
                value => self.optional(value, end),
            },
            (MEMBER_DECLARATION, _) => {
                let width = parts.iter().find(|part| part.kind() == "bitfield_clause");
                self.optional(width.and_then(|width| width.named_children().next()), end);
            }
            _ => {}
        }
        self.out.node(kind, mark, span);
    }

    pub(super) fn parameters(&mut self, list: Concrete) {
        let mark = self.out.mark();
        let is_void = matches!(list.named_children().collect::<SmallVec<[_; 2]>>()[..], [only] if self.text[only.span()] == *b"void");
        for child in list.children().filter(|_| !is_void) {
            if child.kind() == "..." {
                let mark = self.out.mark();
                self.optional(None, child.span().start);
                self.out.node(VARIADIC, mark, child.span());
            } else if child.is_named() {
                self.any(child);
            }
        }
        self.out.node(PARAMETERS, mark, list.span());
        self.flag_last(if is_void { VOID } else { Flags::empty() });
    }

    /// In a routine, `T x(a, f(b));` declares a variable, though tree-sitter takes `a` and `f(b)` for parameters.
    fn misread_arguments(&mut self, kind: Kind, list: Concrete, callee: Option<Concrete>) {
        let mark = self.out.mark();
        callee.into_iter().for_each(|callee| self.any(callee));
        for argument in list.named_children() {
            match (argument.child("type"), argument.child("declarator")) {
                (Some(callee), Some(call)) => {
                    let list = call.child("parameters").unwrap_or(call);
                    rwc_matcher::ensure_sufficient_stack(|| self.misread_arguments(CALL, list, Some(callee)));
                }
                (name, _) => self.any(name.unwrap_or(argument)),
            }
        }
        self.out.node(kind, mark, callee.map_or(list.span(), |callee| callee.span().cover(list.span())));
    }

    pub(super) fn specifiers(&mut self, before: &[Concrete], after: &[Concrete], span: Span) {
        let mark = self.out.mark();
        self.shared_specifiers(before);
        self.trailing_specifiers(after);
        self.scattered(SPECIFIERS, mark, span);
    }

    fn shared_specifiers(&mut self, head: &[Concrete]) {
        let mut place = Flags::empty();
        for &part in head {
            if part.role() == "type" {
                place = AFTER_TYPE;
            } else if !is_qualifier(self.text, part) && !matches!(part.kind(), "typedef" | ";") {
                self.any(part);
                self.flag_last(place);
            }
        }
    }

    fn trailing_specifiers(&mut self, parts: &[Concrete]) {
        for &part in parts {
            self.any(part);
            self.flag_last(AFTER_DECLARATOR);
        }
    }

    fn echo_since(&mut self, first: u32, is_echo: bool) {
        let nodes = (first..self.out.so_far().node_count() as u32).filter(|_| is_echo);
        nodes.for_each(|node| self.out.add_flags(NodeId(node), Flags::ECHO));
    }
}
