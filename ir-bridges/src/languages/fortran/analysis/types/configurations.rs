//! Whether a name is declared in every configuration that uses it. A symbol table merges all branches of `#if`, and
//! the lines with a sentinel, so it cannot tell.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::branches::BranchId;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::Typer;
use super::lookup::scopes_around;
use super::table::read_use;
use crate::kinds::*;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::print::lines::is_conditional;
use crate::languages::fortran::structure::is_definition;

/// How many conditionals are split into their branches to prove one use.
const MAX_CASE_DEPTH: usize = 6;

/// The text of the directives from an `#if` up to one of its branches. Conditionals with the same text are assumed to
/// select the same branch.
type Condition = Vec<u8>;

/// The statements of one scope that can declare a name.
#[derive(Default)]
struct Declarations {
    by_name: FxHashMap<Name, Vec<NodeId>>,
    use_statements: Vec<NodeId>,
}

#[derive(Default)]
struct DeclarationCache(RefCell<FxHashMap<NodeId, Rc<Declarations>>>);

impl Analysis for DeclarationCache {
    fn compute(_: &Document) -> DeclarationCache {
        DeclarationCache::default()
    }
}

/// Whether some configuration compiles `unit` without its `statement`.
pub fn is_conditional_in(tree: &Tree, statement: NodeId, unit: NodeId) -> bool {
    let end = tree.span(unit).end.saturating_sub(1);
    let is_implied = |offset| tree.get_branches().implies(offset, tree.span(statement).start);
    !is_implied(end) || (is_conditional(tree, statement) && !is_conditional(tree, unit))
}

/// Whether the identifier `name`, which has a declaration, has one in each configuration that compiles it.
pub fn is_declared_wherever_used(typer: &Typer, name: NodeId) -> bool {
    let tree = typer.document.tree();
    let mut each_scope = scopes_around(typer.document, name).map(|scope| list_declarations(typer, scope, name));
    let Some(mut declarations) = each_scope.find(|statements| !statements.is_empty()) else { return true };
    declarations.retain(|&statement| !is_conditional(tree, statement) || requires_sentinel(tree, name));
    let mut assumed: Vec<_> = list_branches(tree, name).map(|branch| get_condition(tree, branch)).collect();
    is_covered(tree, &declarations, &mut assumed, MAX_CASE_DEPTH)
}

/// Whether `name` is on a line with a sentinel, or in a directive.
fn requires_sentinel(tree: &Tree, name: NodeId) -> bool {
    is_conditional(tree, name) || tree.ancestors(name).any(|outer| tree.kind(outer) == Kind::KEY)
}

/// The statements of `scope` that declare or import the name of the identifier `name`.
fn list_declarations(typer: &Typer, scope: NodeId, name: NodeId) -> Vec<NodeId> {
    let tree = typer.document.tree();
    let text = tree.text(name);
    let cache = typer.document.analysis::<DeclarationCache>();
    let declarations =
        cache.0.borrow_mut().entry(scope).or_insert_with(|| collect_declarations(tree, scope).into()).clone();
    let imports_name = |&statement: &NodeId| {
        let used = read_use(tree, &tree.children(statement));
        let is_exported = || !matches!(typer.find_exported(&used.module, text), Ok(None));
        used.names.iter().any(|(local_name, _)| **local_name == *text) || (!used.is_only && is_exported())
    };
    let imports = declarations.use_statements.iter().copied().filter(imports_name);
    declarations.by_name.get(text).into_iter().flatten().copied().chain(imports).collect()
}

fn collect_declarations(tree: &Tree, scope: NodeId) -> Declarations {
    let mut declarations = Declarations::default();
    let list_statements = |owner: NodeId| tree.children_reversed(NodeId(owner.0 - 1));
    let mut pending: Vec<_> = list_statements(scope).collect();
    while let Some(statement) = pending.pop() {
        let children = tree.children(statement);
        let entities = match tree.kind(statement) {
            DECLARATION => &children[DECLARATION::ENTITIES_START..],
            ROUTINE => &children[ROUTINE::NAME..=ROUTINE::NAME],
            UNIT if is_definition(tree, statement) => {
                pending.extend(list_statements(statement).filter(|&inner| tree.kind(inner) == ROUTINE));
                &children[UNIT::NAME..=UNIT::NAME]
            }
            USE => {
                declarations.use_statements.push(statement);
                continue;
            }
            _ => continue,
        };
        for &entity in entities {
            let name = tree.text(NodeId(*tree.extent(entity).start()));
            declarations.by_name.entry(name.into()).or_default().push(statement);
        }
    }
    declarations
}

/// Whether one of `statements` is compiled whenever the `assumed` conditions are true.
fn is_covered(tree: &Tree, statements: &[NodeId], assumed: &mut Vec<Condition>, remaining_depth: usize) -> bool {
    let find_open_branch = |&statement: &NodeId| {
        list_branches(tree, statement).filter(|&it| !assumed.contains(&get_condition(tree, it))).last()
    };
    let Some(open_branches) = statements.iter().map(find_open_branch).collect::<Option<Vec<_>>>() else { return true };
    let branches = tree.get_branches();
    let is_splittable = |&branch: &BranchId| {
        let conditions: Vec<_> = branches.list_alternatives(branch).map(|it| get_condition(tree, it)).collect();
        let last_directive = branches.list_alternatives(branch).last().map(|it| &tree.source()[branches[it].opening]);
        last_directive.is_some_and(|text| text.contains_str("else"))
            && !conditions.iter().any(|it| assumed.contains(it))
    };
    let Some(split) = open_branches.into_iter().find(is_splittable).filter(|_| remaining_depth > 0) else {
        return false;
    };
    branches.list_alternatives(split).all(|branch| {
        assumed.push(get_condition(tree, branch));
        let answer = is_covered(tree, statements, assumed, remaining_depth - 1);
        assumed.pop();
        answer
    })
}

/// The branches around `node`, innermost first.
fn list_branches(tree: &Tree, node: NodeId) -> impl Iterator<Item = BranchId> {
    tree.get_branches().list_enclosing(tree.span(node).start)
}

fn get_condition(tree: &Tree, branch: BranchId) -> Condition {
    let branches = tree.get_branches();
    let directives = branches.list_alternatives(branch).take_while(|&other| other <= branch);
    let text = directives.flat_map(|other| &tree.source()[branches[other].opening]);
    text.copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}
