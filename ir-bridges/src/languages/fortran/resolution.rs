//! What matching needs to know beyond the tree: which spellings are equivalent, and which equal trees are not.

use rwc_matcher::Document;
use rwc_matcher::bridge::Parameters;
use rwc_matcher::ir::{NodeCondition, Resolution};
use rwc_matcher::term::{Cursor, Kind, Model, NodeId, Term, Terms, Tree};

use super::analysis::types::{find_dummy_arguments, is_namelist, is_statement_function};
use super::kinds::*;
use super::structure::{keyword, keyword_of, own_text};
use crate::analysis::types::{Known, Unknown, unknown};
use crate::kinds::*;

/// `f(x) = e` is an assignment, and not a statement function.
const IS_ASSIGNMENT: NodeCondition = NodeCondition(0);
/// The only control of a `read` is its unit, as in `read (u) x`.
const READS_UNIT: NodeCondition = NodeCondition(1);
/// The only control of a `read` is its format, as in `read f, x`.
const READS_FORMAT: NodeCondition = NodeCondition(2);

pub fn get_resolution(fragment: &Tree, node: NodeId) -> Option<Resolution> {
    let arguments = Resolution::Arguments { keyword: KEYWORD };
    let first_child = || fragment.child(node, 0);
    match fragment.kind(node) {
        CALL | PARAMETERISED | COINDEXED => Some(arguments),
        COMMAND => has_specifiers(keyword_of(fragment, node)).then_some(arguments),
        CONTROLS => {
            let owner = fragment.parent(node)?;
            let is_list =
                fragment.kind(owner) == IO || matches!(keyword_of(fragment, owner), b"critical" | b"change team");
            is_list.then_some(arguments)
        }
        Kind::STATEMENT => {
            let assignment = first_child().filter(|&child| fragment.kind(child) == ASSIGN)?;
            let may_be_reference =
                matches!(fragment.kind(ASSIGN::get_target(fragment, assignment)?), CALL | Kind::HOLE);
            may_be_reference.then_some(Resolution::Condition(IS_ASSIGNMENT))
        }
        IO if keyword_of(fragment, node) == b"read" => {
            let controls = IO::get_controls(fragment, node)?;
            let is_single = matches!(fragment.children(controls)[..], [only] if fragment.kind(only) != Kind::LIST_HOLE);
            let condition = if has_parentheses(fragment, controls) { READS_UNIT } else { READS_FORMAT };
            is_single.then_some(Resolution::Condition(condition))
        }
        _ => None,
    }
}

pub fn check_condition(document: &Document, node: Term, condition: NodeCondition) -> Known<bool> {
    let terms = &document.terms;
    match condition {
        IS_ASSIGNMENT => {
            let answer = terms.origin(node).map_or(Ok(false), |statement| is_statement_function(document, statement));
            let explain = |reason: Unknown| Unknown(format!("this may be a statement function: {}", reason.0));
            answer.map(|is_function| !is_function).map_err(explain)
        }
        _ => Ok(terms.kind(node) == IO
            && is_parenthesized(terms, IO::get_controls(terms, node)) == (condition == READS_UNIT)),
    }
}

pub fn find_parameters(document: &Document, site: NodeId, list: &Cursor) -> Known<Parameters> {
    let terms = &document.terms;
    let term = list.term();
    let names: &[&str] = match terms.kind(term) {
        CALL => return find_dummy_arguments(document, site, term),
        PARAMETERISED if terms.text(PARAMETERISED::get_of(terms, term)) == Some(b"character") => &["len", "kind"],
        PARAMETERISED => &["kind"],
        CONTROLS => match list.parent(terms).filter(|owner| terms.kind(owner.term()) == IO) {
            Some(statement) => list_io_parameters(document, statement.term())?,
            None => &[],
        },
        _ => &[],
    };
    Ok(Parameters::Named(names.iter().map(|name| name.as_bytes().into()).collect()))
}

/// The specifiers of an I/O statement whose keywords are optional.
fn list_io_parameters(document: &Document, statement: Term) -> Known<&'static [&'static str]> {
    let terms = &document.terms;
    let controls = IO::get_controls(terms, statement);
    let is_short_form = !is_parenthesized(terms, controls);
    Ok(match keyword(terms, statement) {
        _ if is_short_form && terms.origin(controls).is_none() => {
            return unknown("a statement without parentheses accepts no keyword");
        }
        b"print" | b"type" | b"accept" | b"encode" | b"decode" => &[],
        b"read" if is_short_form => &[],
        b"read" | b"write" if has_namelist(document, controls)? => &["unit", "nml"],
        b"read" | b"write" => &["unit", "fmt"],
        _ => &["unit"],
    })
}

fn has_namelist(document: &Document, controls: Term) -> Known<bool> {
    let terms = &document.terms;
    let controls = terms.children(controls);
    let is_specifier =
        |&it: &Term| terms.kind(it) == KEYWORD && terms.text(KEYWORD::get_name(terms, it)) == Some(b"nml");
    let name = controls.get(1).and_then(|second| second.source()).filter(|&it| document.tree().kind(it) == Kind::ATOM);
    match name {
        Some(name) => is_namelist(document, name),
        None => Ok(controls.iter().any(is_specifier)),
    }
}

fn has_specifiers(command: &[u8]) -> bool {
    const PREFIXES: [&[u8]; 4] = [b"sync ", b"event ", b"notify ", b"form team"];
    matches!(command, b"allocate" | b"deallocate" | b"lock" | b"unlock" | b"stop" | b"error stop")
        || PREFIXES.iter().any(|prefix| command.starts_with(prefix))
}

fn is_parenthesized(terms: &Terms, controls: Term) -> bool {
    match terms.model(controls) {
        Model::Source(node) => has_parentheses(terms.tree(), node),
        Model::Fragment(model) => has_parentheses(&model.tree, model.node),
        Model::Plain => true,
    }
}

fn has_parentheses(tree: &Tree, controls: NodeId) -> bool {
    own_text(tree, controls).starts_with(b"(")
}
