//! Built-ins that read, rebuild or parse whole trees.

use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::ensure_sufficient_stack;
use crate::language::builtin::Call;
use crate::language::value::{Stop, Value};
use crate::syntax::lines::Lines;
use crate::syntax::term::{Children, Model, NodeId, Span, Term, Terms, Tree, Trivia};

pub(crate) fn subst(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let (from, to) = (call.term(&arguments[1])?, call.terms(&arguments[2])?);
    let mut substitution = Substitution { from, to, done: FxHashMap::default() };
    let mut result = Children::new();
    for term in call.terms(&arguments[0])? {
        result.extend(substitution.apply(&mut call.document.terms, term));
    }
    Ok(arguments[0].reshaped(result))
}

struct Substitution {
    from: Term,
    to: Children,
    /// Generated terms are shared, and each is visited once.
    done: FxHashMap<Term, Children>,
}

impl Substitution {
    fn apply(&mut self, terms: &mut Terms, term: Term) -> Children {
        if let Some(done) = self.done.get(&term) {
            return done.clone();
        }
        if terms.equal(term, self.from) {
            return self.to.clone();
        }
        let children = terms.children(term);
        let groups: Vec<_> =
            ensure_sufficient_stack(|| children.iter().map(|&child| self.apply(terms, child)).collect());
        let result = terms.with_child_groups(term, &groups);
        if term.source().is_none() {
            self.done.insert(term, result.clone());
        }
        result
    }
}

pub(crate) fn line(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let span = call.span_near(&arguments[0]);
    Ok(Value::Integer(call.document.analysis::<Lines>().line_of(span.start).into()))
}

pub(crate) fn comments(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    let Some(Span { mut start, mut end }) = call.span(&arguments[0]) else { return Ok(Value::list([])) };
    let (tree, source) = (call.document.tree(), call.document.tree().source());
    let is_gap = |from, to, line_ends| {
        let gap = &source[Span::new(from, to)];
        gap.iter().all(u8::is_ascii_whitespace) && gap.find_iter("\n").count() <= line_ends
    };
    let starts_line = |at: u32| {
        source[..at as usize].trim_end_with(|c| c == ' ' || c == '\t').last().is_none_or(|&byte| byte == b'\n')
    };
    let is_comment = |trivia: &&Trivia| trivia.kind.is_comment();
    for Trivia { span, .. } in tree.trivia_in(Span::new(0, start)).iter().rev().take_while(is_comment) {
        if span.end > start || !is_gap(span.end, start, usize::from(starts_line(span.start))) {
            break;
        }
        start = span.start;
    }
    for Trivia { span, .. } in tree.trivia_in(Span::new(end, u32::MAX)).iter().take_while(is_comment) {
        if !is_gap(end, span.start, 0) {
            break;
        }
        end = span.end;
    }
    let comments = tree.trivia_in(Span::new(start, end)).iter().filter(is_comment);
    Ok(Value::list(comments.map(|comment| Value::string(source[comment.span].replace("\r\n", "\n")))))
}

pub(crate) fn parse_expression(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    parse(call, &arguments[0], "expr")
}

pub(crate) fn parse_statement(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    parse(call, &arguments[0], "stmt")
}

pub(crate) fn parse_declaration(call: &mut Call, arguments: &[Value]) -> Result<Value, Stop> {
    parse(call, &arguments[0], "decl")
}

fn parse(call: &mut Call, text: &Value, reading: &str) -> Result<Value, Stop> {
    let (text, bridge) = (call.checked_text(text)?, call.bridge);
    let reading = bridge.readings().contains(&reading).then_some(reading);
    let tree = bridge
        .parse_fragment(Arc::new(text.to_vec()), reading)
        .map_err(|error| Stop::Error(format!("`{}` does not parse: {error}", text.as_bstr())))?;
    let items = tree.children(tree.root()).into_iter().map(|item| copy(&mut call.document.terms, &tree, item));
    Ok(Value::nodes(items.collect()))
}

/// A node of another tree, as a generated term.
fn copy(terms: &mut Terms, tree: &Tree, node: NodeId) -> Term {
    let kind = tree.kind(node);
    let text = terms.signature().is_token(kind).then(|| tree.text(node));
    match text {
        Some(text) if !terms.signature().free() => terms.spelled_token(kind, text, &tree.source()[tree.span(node)]),
        _ => {
            let children = tree.children(node).into_iter();
            let children: Children =
                ensure_sufficient_stack(|| children.map(|child| copy(terms, tree, child)).collect());
            terms.exact(kind, text, &children, Model::Plain)
        }
    }
}
