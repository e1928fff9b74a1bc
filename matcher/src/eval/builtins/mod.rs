//! The built-ins that need no knowledge of a language.

mod names;
mod trees;

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use crate::language::builtin::Shape::{Any, Integer, List, String, Tree};
use crate::language::builtin::{Builtin, Builtins, Call, Reach, Shape};
use crate::language::value::{self, Stop, Value};
use crate::syntax::term::Kind;

type Answer = Result<Value, Stop>;
type Row = (&'static str, &'static [Shape], Shape, fn(&mut Call, &[Value]) -> Answer, &'static str);

/// The longest list that `range` makes.
const LONGEST_RANGE: i64 = 1 << 22;

#[rustfmt::skip]
const WITHIN_ITEM: &[Row] = &[
    ("len", &[Any], Integer, len, "The number of a list's elements, a node's children or a string's characters."),
    ("reverse", &[List], List, reverse, "The list from its last element to its first."),
    ("range", &[Integer, Integer], List, range, "The integers from the first up to, but not including, the second."),
    ("children", &[Tree], List, children, "The children of a node."),
    ("kind", &[Tree], String, kind, "The name of a node's kind. In a `.term` file, its head."),
    ("subst", &[Any, Tree, Any], Any, trees::subst, "The first, with the third for each subtree equal to the second."),
    ("text", &[Any], String, text, "The text of a node, as it is written."),
    ("int", &[Any], Integer, int, "The value of an integer literal. Of other code, it is undecided."),
    ("name", &[Any], Tree, name, "The identifier with this text."),
    ("quote", &[Any], Tree, quote, "The string literal that holds this text."),
    ("lower", &[Any], String, lower, "The text in lower case."),
    ("upper", &[Any], String, upper, "The text in upper case."),
    ("replace", &[Any, String, String], String, replace, "The text, with the third for each match of the regex."),
    ("join", &[List, String], String, join, "The texts of the elements, with the string between them."),
    ("line", &[Any], Integer, trees::line, "The line on which a source node starts."),
    ("parse_expression", &[Any], Tree, trees::parse_expression, "The expression that this text is."),
    ("parse_statement", &[Any], Any, trees::parse_statement, "The statement, or statements, that this text is."),
    ("parse_declaration", &[Any], Any, trees::parse_declaration, "The declaration, or declarations, that this text is."),
    ("next_sibling", &[Tree], Any, next_sibling, "The node after this one in its parent. After the last is `[]`."),
    ("encloses", &[Any, Tree], Shape::Boolean, encloses, "Whether the second is, or lies below, that very node or run."),
    ("parent", &[Any], Any, parent, "The node above a node or a run. Above the root is `[]`."),
];

#[rustfmt::skip]
const WITHIN_FILE: &[Row] = &[
    ("comments", &[Any], List, trees::comments, "The comments right above a node, inside it and after it on its line."),
    ("fresh", &[Any], Tree, names::fresh, "An identifier that is not in the file, not visible here and not given out."),
];

pub fn register(builtins: &mut Builtins) {
    list_builtins().for_each(|builtin| builtins.register(builtin));
}

fn list_builtins() -> impl Iterator<Item = Builtin> {
    [(Reach::Item, WITHIN_ITEM), (Reach::File, WITHIN_FILE)].into_iter().flat_map(|(reach, rows)| {
        rows.iter().map(move |&(name, parameters, result, implementation, doc)| Builtin {
            name,
            parameters,
            result,
            reach,
            doc,
            implementation: Box::new(implementation),
        })
    })
}

fn len(call: &mut Call, arguments: &[Value]) -> Answer {
    let len = match &arguments[0] {
        Value::List(list) => list.len(),
        Value::String(text) => text.chars().count(),
        node => call.document.terms.children(node.to_term()?).len(),
    };
    Ok(Value::Integer(len as i64))
}

fn reverse(_: &mut Call, arguments: &[Value]) -> Answer {
    Ok(Value::list(arguments[0].as_list()?.iter().rev().cloned()))
}

fn range(_: &mut Call, arguments: &[Value]) -> Answer {
    let (from, to) = (arguments[0].to_integer()?, arguments[1].to_integer()?);
    if to.saturating_sub(from) > LONGEST_RANGE {
        return Err(Stop::Error(format!("range({from}, {to}) has more than {LONGEST_RANGE} elements")));
    }
    Ok(Value::list((from..to).map(Value::Integer)))
}

fn children(call: &mut Call, arguments: &[Value]) -> Answer {
    Ok(Value::List(value::List::children_of(&arguments[0].to_cursor()?, &call.document.terms)))
}

fn parent(call: &mut Call, arguments: &[Value]) -> Answer {
    let terms = &call.document.terms;
    let parent = match &arguments[0] {
        Value::List(list) => match (list.run(), list.first()) {
            (Some((parent, _)), _) => Some(parent.clone()),
            (None, Some(first)) => first.to_cursor()?.parent(terms),
            (None, None) => None,
        },
        node => node.to_cursor()?.parent(terms),
    };
    // Each term of a `.term` file is a root.
    let parent = parent.filter(|parent| !(terms.signature().free() && terms.kind(parent.term()) == Kind::FILE));
    Ok(parent.map_or_else(|| Value::list([]), Value::Node))
}

fn next_sibling(call: &mut Call, arguments: &[Value]) -> Answer {
    let (terms, node) = (&call.document.terms, arguments[0].to_cursor()?);
    let next = match node.in_source() {
        Some(node) => terms.tree().next_sibling(node).map(Value::node),
        None => {
            node.parent(terms).and_then(|parent| parent.children(terms).nth(node.index(terms) + 1)).map(Value::Node)
        }
    };
    Ok(next.unwrap_or_else(|| Value::list([])))
}

fn encloses(call: &mut Call, arguments: &[Value]) -> Answer {
    let in_source =
        |value: &Value| value.to_term()?.source().ok_or_else(|| Stop::Undecided("generated code has no place".into()));
    let inner = in_source(&arguments[1])?;
    for outer in arguments[0].flattened() {
        if call.document.tree().contains(in_source(outer)?, inner) {
            return Ok(Value::Boolean(true));
        }
    }
    Ok(Value::Boolean(false))
}

fn kind(call: &mut Call, arguments: &[Value]) -> Answer {
    let (terms, term) = (&call.document.terms, arguments[0].to_term()?);
    let head = terms.text(term).filter(|_| terms.signature().free());
    Ok(Value::string(head.unwrap_or(terms.signature().name(terms.kind(term)).as_bytes())))
}

fn text(call: &mut Call, arguments: &[Value]) -> Answer {
    Ok(Value::String(call.checked_text(&arguments[0])?))
}

fn int(call: &mut Call, arguments: &[Value]) -> Answer {
    call.integer(&arguments[0]).map(Value::Integer)
}

fn name(call: &mut Call, arguments: &[Value]) -> Answer {
    let text = call.checked_text(&arguments[0])?;
    Ok(Value::node(call.token(Kind::ATOM, &text)))
}

fn quote(call: &mut Call, arguments: &[Value]) -> Answer {
    let text = call.checked_text(&arguments[0])?;
    if call.document.terms.signature().free() {
        return Ok(Value::node(call.token(Kind::ATOM, &text)));
    }
    let literal = call.bridge.string_literal(&text);
    trees::parse_expression(call, &[Value::string(literal)])
}

fn lower(call: &mut Call, arguments: &[Value]) -> Answer {
    Ok(Value::string(call.checked_text(&arguments[0])?.to_lowercase()))
}

fn upper(call: &mut Call, arguments: &[Value]) -> Answer {
    Ok(Value::string(call.checked_text(&arguments[0])?.to_uppercase()))
}

fn replace(call: &mut Call, arguments: &[Value]) -> Answer {
    let [text, pattern, with] = [0, 1, 2].map(|index| call.checked_text(&arguments[index]));
    let [text, pattern, with] = [text?, pattern?, with?];
    let regex = compiled(&pattern)?;
    let most_bytes = regex.find_iter(&text).count() * with.len() + with.find_iter("$").count() * text.len();
    call.check_size(&arguments[0], most_bytes)?;
    Ok(Value::string(regex.replace_all(&text, &*with)))
}

/// A rule nearly always asks for the same few, and compiling one takes a hundred times as long as using it.
fn compiled(pattern: &[u8]) -> Result<Rc<Regex>, Stop> {
    const MOST_KEPT: usize = 64;
    thread_local!(static KEPT: RefCell<FxHashMap<Box<[u8]>, Rc<Regex>>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if let Some(known) = kept.get(pattern) {
            return Ok(known.clone());
        } else if kept.len() == MOST_KEPT {
            kept.clear();
        }
        let regex = Regex::new(&pattern.to_str_lossy()).map_err(|error| Stop::Error(error.to_string()))?;
        Ok(kept.entry(pattern.into()).or_insert(regex.into()).clone())
    })
}

fn join(call: &mut Call, arguments: &[Value]) -> Answer {
    let separator = call.checked_text(&arguments[1])?;
    call.check_size(&arguments[0], arguments[0].flattened().count() * separator.len())?;
    Ok(Value::String(call.joined(&arguments[0], &separator)))
}
