//! Finds the implicitly typed names of each scope, and proves that declarations can replace its implicit rules.
//!
//! All nodes are those of an expanded view, so the code of macros and included files is ordinary code here.

use std::cell::RefCell;
use std::iter::once;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::configurations::{is_conditional_in, is_declared_wherever_used};
use super::implicit::needs_type;
use super::lookup::{Found, scopes_around};
use super::table::Table;
use super::{Typer, is_statement_function};
use crate::analysis::expansion::View;
use crate::analysis::types::{Code, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::analysis::files::{get_included_name, is_library_header};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_callee, is_definition, keyword_of};

/// How many ancestors of a name are searched for a construct that binds it. The limit keeps a long expression linear.
const MAX_SCOPE_DISTANCE: usize = 64;

/// An occurrence of an implicitly typed name in the statements of a unit.
struct Occurrence {
    node: NodeId,
    /// The unit or `block` construct that has an attribute statement for the name, or has it as a dummy argument.
    declaring_scope: Option<NodeId>,
    /// It is local to one statement, or is the name of a statement function, so no other unit can share it.
    is_local: bool,
}

/// The occurrences in each unit that was asked about.
#[derive(Default)]
struct OccurrenceCache(RefCell<FxHashMap<NodeId, Known<Rc<[Occurrence]>>>>);

impl Analysis for OccurrenceCache {
    fn compute(_: &Document) -> OccurrenceCache {
        OccurrenceCache::default()
    }
}

/// The first occurrence of each name that `scope` must declare. It is unknown unless all code is understood that shares
/// names or implicit rules with `scope`: that of its hosts and of its contained procedures.
pub fn list_names(view: &View, scope: NodeId) -> Known<Vec<NodeId>> {
    let tree = view.get_tree();
    let typer = Typer::new(view.document);
    let is_block = tree.kind(scope) == CONSTRUCT;
    if is_block && typer.table(scope).entities.values().all(|entity| !entity.types.is_empty()) {
        return Ok(Vec::new());
    }
    let unit = find_unit(view.document, scope).unwrap_or(scope);
    let mut host_names = FxHashSet::default();
    for host in list_hosts(tree, unit) {
        let occurrences = get_occurrences(view, host)?;
        host_names.extend(occurrences.iter().filter(|it| !it.is_local).map(|it| tree.text(it.node)));
    }
    let mut names = Vec::new();
    let mut seen = FxHashSet::default();
    for member in once(unit).chain(list_contained_units(tree, unit)) {
        for occurrence in get_occurrences(view, member)?.iter() {
            let text = tree.text(occurrence.node);
            let is_own = || scope == member && (occurrence.is_local || !host_names.contains(text));
            if occurrence.declaring_scope.map_or_else(is_own, |owner| owner == scope) && seen.insert(text) {
                names.push(occurrence.node);
            }
        }
    }
    Ok(names)
}

fn is_unit(tree: &Tree, node: NodeId) -> bool {
    tree.kind(node) == ROUTINE || (tree.kind(node) == UNIT && !is_definition(tree, node))
}

fn find_unit(document: &Document, node: NodeId) -> Option<NodeId> {
    scopes_around(document, node).find(|&scope| is_unit(document.tree(), scope))
}

/// The units whose implicit rules `unit` inherits. An interface body has none.
fn list_hosts(tree: &Tree, unit: NodeId) -> impl Iterator<Item = NodeId> {
    let enclosing = tree.ancestors(unit).filter(|&outer| matches!(tree.kind(outer), ROUTINE | UNIT));
    enclosing.take_while(|&outer| is_unit(tree, outer))
}

/// The units that inherit the implicit rules of `unit`.
fn list_contained_units(tree: &Tree, unit: NodeId) -> impl Iterator<Item = NodeId> {
    tree.subtree(unit).filter(move |&inner| is_unit(tree, inner) && list_hosts(tree, inner).any(|host| host == unit))
}

/// The nodes of `unit` in source order, without those of the units and the macro definitions in it.
fn list_own_nodes(tree: &Tree, unit: NodeId) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    let mut pending: Vec<_> = tree.children_reversed(unit).collect();
    while let Some(node) = pending.pop() {
        if !is_unit(tree, node) && tree.kind(node) != MACRO_DEFINITION {
            nodes.push(node);
            pending.extend(tree.children_reversed(node));
        }
    }
    nodes
}

fn get_occurrences(view: &View, unit: NodeId) -> Known<Rc<[Occurrence]>> {
    let cache = view.document.analysis::<OccurrenceCache>();
    cache.0.borrow_mut().entry(unit).or_insert_with(|| collect_occurrences(view, unit).map(Rc::from)).clone()
}

fn collect_occurrences(view: &View, unit: NodeId) -> Known<Vec<Occurrence>> {
    let tree = view.get_tree();
    let typer = Typer::new(view.document);
    let nodes = list_own_nodes(tree, unit);
    nodes.iter().try_for_each(|&node| check_implicit_statement(view, unit, node))?;
    if typer.forbids_implicit_types(&Code::name_at(b"", unit)) {
        return Ok(Vec::new());
    }
    nodes.iter().try_for_each(|&node| check_visibility(view, node))?;
    let cray_pointers: FxHashSet<_> = nodes.iter().filter_map(|&node| get_cray_pointer(tree, node)).collect();
    let mut occurrences = Vec::new();
    for node in nodes.into_iter().filter(|&it| tree.kind(it) == Kind::ATOM && !cray_pointers.contains(tree.text(it))) {
        occurrences.extend(classify_name(view, &Typer::new(view.document), unit, node)?);
    }
    Ok(occurrences)
}

/// Fails for implicit rules that an edit of the source cannot replace in every configuration.
fn check_implicit_statement(view: &View, unit: NodeId, node: NodeId) -> Known<()> {
    let tree = view.get_tree();
    if tree.kind(node) != COMMAND || !keyword_of(tree, node).starts_with(b"implicit") {
        return Ok(());
    }
    if view.find_source_node(node).is_none() {
        return unknown("a macro or an included file contains an `implicit` statement");
    }
    if is_conditional_in(tree, node, unit) {
        return unknown("an `implicit` statement is compiled conditionally");
    }
    Ok(())
}

/// Fails for code whose names cannot be seen, and for hidden statements that must precede `implicit none`.
fn check_visibility(view: &View, node: NodeId) -> Known<()> {
    let tree = view.get_tree();
    let text = || tree.source()[tree.span(node)].as_bstr();
    match tree.kind(node) {
        Kind::OPAQUE => unknown("code that could not be parsed may use implicit types"),
        MACRO_STATEMENT => unknown(format!("the code of `{}` was not found", text())),
        _ if get_included_name(tree, node).is_some_and(|name| !is_library_header(name)) => {
            unknown(format!("the file of `{}` was not found (name its directory with -I)", text()))
        }
        _ if is_import(tree, node) && view.find_source_node(node).is_none() => {
            unknown(format!("`{}` is in a macro or an included file, and must precede `implicit none`", text()))
        }
        _ if is_import(tree, node) && has_conditional_successor(tree, node) => {
            unknown(format!("declarations would follow `{}` inside its `#if`; end the `#if` after it", text()))
        }
        _ => Ok(()),
    }
}

fn is_import(tree: &Tree, node: NodeId) -> bool {
    tree.kind(node) == USE || (tree.kind(node) == COMMAND && keyword_of(tree, node) == b"import")
}

/// Whether `statement` is the last import of its scope, and its conditional also contains the next statement.
fn has_conditional_successor(tree: &Tree, statement: NodeId) -> bool {
    let branches = tree.get_branches();
    let (Some(body), Some(next)) = (tree.parent(statement), tree.next_sibling(statement)) else { return false };
    let scope_start = tree.parent(body).map_or(0, |scope| tree.span(scope).start);
    let conditionals =
        branches.list_enclosing(tree.span(statement).start).filter_map(|it| branches.get_conditional_span(it));
    let is_shared =
        conditionals.take_while(|span| span.start > scope_start).any(|span| span.end > tree.span(next).start);
    is_shared && !tree.children_reversed(body).any(|later| later > statement && is_import(tree, later))
}

/// The name `p` of `pointer (p, x)`, which that statement gives a type.
fn get_cray_pointer(tree: &Tree, node: NodeId) -> Option<&[u8]> {
    let is_cray_pair = tree.kind(node) == OVERLAY && tree.parent(node).is_some_and(|it| tree.kind(it) == ATTRIBUTION);
    is_cray_pair.then(|| tree.text(NodeId(*tree.extent(node).start())))
}

/// Returns `None` if no scope around `node` has to declare its name.
fn classify_name(view: &View, typer: &Typer, unit: NodeId, node: NodeId) -> Known<Option<Occurrence>> {
    let document = view.document;
    let tree = view.get_tree();
    let name = typer.source(node);
    // The preprocessor defines names such as `__LINE__`.
    if name.text.starts_with(b"__") || !(needs_type(document, node) || is_in_access_statement(tree, node)) {
        return Ok(None);
    }
    let found = typer.find(&name)?;
    check_valid_without_implicit_rules(tree, node, &found)?;
    let find_scope =
        |table: &Arc<Table>| scopes_around(document, node).find(|&it| Arc::ptr_eq(&typer.table(it), table));
    let declaring_scope =
        if let Found::Entity(_, tables) = &found { tables.first().and_then(find_scope) } else { None };
    let is_function_name = defines_statement_function(document, node)?;
    let given = match &found {
        Found::Entity(..) if is_function_name && declaring_scope != Some(unit) => {
            return unknown(format!("the statement function {name} hides another entity; declare its type"));
        }
        Found::Nothing(tables) if is_in_access_statement(tree, node) => Some(typer.implicit_type(&name, tables)?),
        _ => typer.implicit_type_at(node)?,
    };
    let is_entity = matches!(found, Found::Entity(..));
    // The module that owns an implicitly typed entity declares it.
    let Some(given) = given.filter(|_| !is_entity || declaring_scope.is_some()) else {
        if is_entity && !is_declared_wherever_used(typer, node) {
            return unknown(format!("{name} is declared in only some of the configurations that use it"));
        }
        return Ok(None);
    };
    check_declarable(view, typer, declaring_scope.unwrap_or(unit), (node, &given))?;
    Ok(Some(Occurrence { node, declaring_scope, is_local: is_function_name || has_statement_scope(document, node) }))
}

/// Fails if the name at `node` gets no new declaration, although compilers accept it only under implicit rules.
fn check_valid_without_implicit_rules(tree: &Tree, node: NodeId, found: &Found) -> Known<()> {
    let is_declared_later = |given: &Code| given.site().is_some_and(|site| site > node);
    let is_component_target = || {
        let assignment = tree.parent(node).filter(|&parent| tree.kind(parent) == POINTER_ASSIGN);
        assignment.is_some_and(|assignment| tree.kind(tree.children(assignment)[0]) == MEMBER)
    };
    let remedy = match found {
        Found::Entity(entity, _) if entity.types.iter().any(is_declared_later) && requires_prior_type(tree, node) => {
            "is used before its type declaration; move the declaration up"
        }
        Found::Nothing(_) if is_component_target() => "is the target of a procedure component; declare it `intrinsic`",
        _ => return Ok(()),
    };
    unknown(format!("`{}` {remedy}", tree.text(node).as_bstr()))
}

/// Whether `name` is in a `parameter` or a `namelist` statement, or is the index of an array constructor.
fn requires_prior_type(tree: &Tree, name: NodeId) -> bool {
    let Some(parent) = tree.parent(name) else { return false };
    let get_owner = || tree.parent(parent).unwrap_or(parent);
    match tree.kind(parent) {
        INITIALISED => tree.kind(get_owner()) == ATTRIBUTION,
        GROUP => keyword_of(tree, get_owner()) == b"namelist",
        COUNTER => tree.ancestors(parent).take(MAX_SCOPE_DISTANCE).any(|outer| tree.kind(outer) == DECLARATION),
        _ => false,
    }
}

/// Fails unless a declaration at the start of `scope` would only spell out the type that the name at `node` is `given`.
fn check_declarable(view: &View, typer: &Typer, scope: NodeId, (node, given): (NodeId, &Code)) -> Known<()> {
    let tree = view.get_tree();
    let table = typer.table(scope);
    let is_shadowed = |part: &Code| {
        let get_owner = |name: &Code| match typer.find(name) {
            Ok(Found::Entity(_, tables)) => {
                tables.first().and_then(|owner| owner.entities.get(&name.text)).map(std::ptr::from_ref)
            }
            _ => None,
        };
        table.entities.contains_key(&part.text) || get_owner(part) != get_owner(&Code::name_at(&part.text, scope))
    };
    let is_module_entity = table.entities.contains_key(tree.text(node)) || is_in_access_statement(tree, node);
    let obstacle = if keyword_of(tree, scope) == b"module" && !is_module_entity {
        "is no variable of the module, and a declaration would make it one"
    } else if given.descendants().any(|part| part.kind == Kind::ATOM && is_shadowed(part)) {
        "has a type that is defined only further down"
    } else if view.find_source_node(scope).is_none() && !is_unnamed_program(tree, scope) {
        "belongs to a scope in a macro or an included file"
    } else {
        return Ok(());
    };
    unknown(format!("`{}` {obstacle}; declare it by hand", tree.text(node).as_bstr()))
}

/// Such a program has no heading, so its first statement may be hidden although the program is in the source.
fn is_unnamed_program(tree: &Tree, scope: NodeId) -> bool {
    tree.kind(scope) == UNIT && keyword_of(tree, scope).is_empty()
}

/// Whether `name` is listed in a `public` or a `private` statement.
fn is_in_access_statement(tree: &Tree, name: NodeId) -> bool {
    let statement = tree.parent(name).filter(|&parent| tree.kind(parent) == ATTRIBUTION);
    let attribute = statement.and_then(|statement| ATTRIBUTION::get_attribute(tree, statement));
    attribute.is_some_and(|attribute| matches!(keyword_of(tree, attribute), b"public" | b"private"))
}

/// Whether `name` is the `f` of a statement function `f(x) = e`.
fn defines_statement_function(document: &Document, name: NodeId) -> Known<bool> {
    let tree = document.tree();
    match tree.ancestors(name).nth(2) {
        Some(statement) if is_callee(tree, name) && *tree.extent(statement).start() == name.0 => {
            is_statement_function(document, statement)
        }
        _ => Ok(false),
    }
}

/// Whether `name` is the index of an array constructor, a `data` statement, a `forall` or a `do concurrent`, or a dummy
/// argument of a statement function.
fn has_statement_scope(document: &Document, name: NodeId) -> bool {
    let tree = document.tree();
    let has_child_named = |parent: NodeId, kind: Kind| {
        let get_first_text = |child: NodeId| tree.text(NodeId(*tree.extent(child).start()));
        tree.children_reversed(parent).any(|child| tree.kind(child) == kind && get_first_text(child) == tree.text(name))
    };
    tree.ancestors(name).take(MAX_SCOPE_DISTANCE).any(|outer| match tree.kind(outer) {
        IMPLIED_LOOP => {
            let owner = tree.ancestors(outer).find(|&it| tree.kind(it) != IMPLIED_LOOP);
            owner.is_some_and(|it| tree.kind(it) != IO) && has_child_named(outer, COUNTER)
        }
        CONSTRUCT | CONCURRENT_LOOP => {
            tree.children_reversed(outer).any(|it| tree.kind(it) == CONTROLS && has_child_named(it, INDEX_RANGE))
        }
        Kind::STATEMENT => {
            let head = tree.parent(NodeId(*tree.extent(outer).start()));
            matches!(is_statement_function(document, outer), Ok(true))
                && head.is_some_and(|it| has_child_named(it, Kind::ATOM))
        }
        _ => false,
    })
}
