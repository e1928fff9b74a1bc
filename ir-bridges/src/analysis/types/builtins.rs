//! `type`, and the guards around it.

use std::rc::Rc;

use bstr::ByteSlice;
use rwc_matcher::builtin::{Builtin, Builtins, Call, Shape};
use rwc_matcher::eval::{Stop, Value, Views};
use rwc_matcher::term::{Category, Kind, Term};

use super::{Class, Code, Known, Typer, Typing, Unknown, qualified, unqualified};
use crate::kinds::WORD;

/// A message quotes no more of an expression.
const LONGEST_QUOTE: usize = 60;

pub fn register<L: Typing>(builtins: &mut Builtins) {
    let mut add = |name, result, doc, implementation| {
        builtins.register(Builtin { name, parameters: &[Shape::Any], result, reach: L::REACH, doc, implementation });
    };
    let doc = "The type of an expression. A pattern is also tried on all that its aliases stand for.";
    add("type", Shape::Type, doc, Box::new(|call, arguments| type_of::<L>(call, &arguments[0])));
    let classes = [
        ("is_integer", Class::Integer, "Whether a type, or that of an expression, is an integer type."),
        ("is_floating", Class::Floating, "Whether a type, or that of an expression, is a real floating type."),
        ("is_pointer", Class::Pointer, "Whether a type, or that of an expression, is a pointer type."),
    ];
    for (name, class, doc) in classes {
        add(name, Shape::Boolean, doc, Box::new(move |call, arguments| is_of::<L>(class, call, &arguments[0])));
    }
    let doc = "Whether a name is declared at this place, in the file or in what it includes or uses.";
    add("declared", Shape::Boolean, doc, Box::new(|call, arguments| is_declared::<L>(call, &arguments[0])));
}

fn type_of<L: Typing>(call: &mut Call, expression: &Value) -> Result<Value, Stop> {
    let term = call.term(expression)?;
    let typer = Typer::<L>::at(call.document, term.source().unwrap_or(call.site));
    let answer = subject_type(&typer, call, term).map(|declared| {
        let (mut forms, incomplete) = typer.forms(&declared);
        forms.extend(L::spellings(&typer, &declared));
        let gap = incomplete.map(|reason| (reason, Vec::new()));
        (forms, gap.or_else(|| L::list_possible_spellings(&typer, &declared)).unzip())
    });
    let (forms, (incomplete, candidates)) =
        answer.map_err(|reason| Stop::Undecided(explain(call, expression, reason)))?;
    let mut terms = Vec::new();
    for form in forms {
        let (bare, mut qualifiers) = unqualified(&form);
        if qualifiers.extract_if(.., |word| word.is(WORD, "const") || word.is(WORD, "restrict")).count() > 0 {
            terms.push(qualified(bare, &qualifiers).to_term(&mut call.document.terms));
        }
        terms.push(form.to_term(&mut call.document.terms));
    }
    let incomplete = incomplete.map(|reason| explain(call, expression, reason));
    let candidates = candidates.iter().flatten().map(|form| form.to_term(&mut call.document.terms)).collect();
    Ok(Value::Views(Rc::new(Views { first: terms.remove(0), others: terms, incomplete, candidates })))
}

fn is_of<L: Typing>(class: Class, call: &mut Call, subject: &Value) -> Result<Value, Stop> {
    let term = call.term(subject)?;
    let typer = Typer::<L>::at(call.document, term.source().unwrap_or(call.site));
    let found = subject_type(&typer, call, term)
        .and_then(|declared| L::class_of(&typer, &typer.term(term, call.site), &declared));
    Ok(Value::Boolean(class == found.map_err(|reason| Stop::Undecided(explain(call, subject, reason)))?))
}

fn is_declared<L: Typing>(call: &mut Call, name: &Value) -> Result<Value, Stop> {
    let term = call.term(name)?;
    if call.document.terms.kind(term) != Kind::ATOM {
        return Ok(Value::Boolean(false));
    }
    let typer = Typer::<L>::at(call.document, term.source().unwrap_or(call.site));
    L::is_declared(&typer, &typer.term(term, call.site)).map(Value::Boolean).map_err(|reason| Stop::Undecided(reason.0))
}

/// A type is its own type.
fn subject_type<L: Typing>(typer: &Typer<L>, call: &Call, term: Term) -> Known<Code> {
    let code = typer.term(term, call.site);
    match call.document.terms.signature().category(code.kind) {
        Category::Type => L::elaborate(typer, &code),
        _ => typer.type_of(&code).or_else(|reason| match L::names_type(typer, &code) {
            true => L::elaborate(typer, &code),
            false => Err(reason),
        }),
    }
}

fn explain(call: &mut Call, subject: &Value, Unknown(reason): Unknown) -> String {
    let is_long = call.span(subject).is_some_and(|span| span.len() > LONGEST_QUOTE);
    let quote = if is_long { "this code".to_owned() } else { format!("`{}`", call.text(subject).as_bstr()) };
    format!("the type of {quote} is not known: {reason}")
}
