//! Finds the program units that lack an ensured `use` statement, and the conditions under which they need it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::UnsupportedEnsure;
use rwc_matcher::term::{Kind, NodeId, Term, Terms, Tree};

use super::condition::{Condition, simplify_conditions};
use super::iter_statements;
use crate::kinds::*;
use crate::languages::fortran::analysis::types::list_used_modules;
use crate::languages::fortran::analysis::types::modules::modules_in;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::print::lines::is_conditional;
use crate::languages::fortran::structure::{is_definition, keyword_of};
use crate::print::{find_top_level_item, get_line_number};

/// A `use` statement of an `ensure` fragment that must be inserted into a program unit.
pub struct MissingUse<'t> {
    pub unit: NodeId,
    /// A node of the fragment.
    pub statement: NodeId,
    pub(super) condition: Condition<'t>,
}

/// Returns the statements of `fragment` that the program units around `locations` do not have yet.
pub fn find_missing_uses<'t>(
    document: &Document<'t>,
    fragment: &Tree,
    locations: &[NodeId],
) -> Result<Vec<MissingUse<'t>>, UnsupportedEnsure> {
    let tree = document.tree();
    let statements = fragment.children(fragment.root());
    if statements.iter().any(|&statement| fragment.kind(statement) != USE) {
        return Err(UnsupportedEnsure::Fragment { supported: "`use` statements" });
    }
    // Hosts precede the units that they contain.
    let mut locations_by_unit = BTreeMap::<_, (NodeId, Vec<NodeId>)>::new();
    for &location in locations {
        let unit = find_using_unit(tree, location).ok_or(UnsupportedEnsure::OutsideProgramUnit)?;
        locations_by_unit.entry(tree.pre_order_key(unit)).or_insert((unit, Vec::new())).1.push(location);
    }
    let mut missing_uses = Vec::new();
    for (unit, locations) in locations_by_unit.into_values() {
        for &statement in &statements {
            let request = UseRequest { document, fragment, statement, unit };
            let unsatisfied = locations.iter().filter(|&&location| !request.is_satisfied(location, &missing_uses));
            let conditions =
                simplify_conditions(unsatisfied.map(|&location| Condition::at_unit_start(document, unit, location)));
            if !conditions.is_empty() {
                request.check_module_order()?;
            }
            missing_uses.extend(conditions.into_iter().map(|condition| MissingUse { unit, statement, condition }));
        }
    }
    Ok(missing_uses)
}

/// Returns the innermost program unit around `location` that can have a `use` statement.
pub fn find_using_unit(tree: &Tree, location: NodeId) -> Option<NodeId> {
    [location].into_iter().chain(tree.ancestors(location)).find(|&node| takes_use_statements(tree, node))
}

fn takes_use_statements(tree: &Tree, node: NodeId) -> bool {
    matches!(tree.kind(node), ROUTINE | UNIT) && !is_definition(tree, node)
}

/// One statement of a fragment, for one program unit.
struct UseRequest<'r, 't> {
    document: &'r Document<'t>,
    fragment: &'r Tree,
    statement: NodeId,
    unit: NodeId,
}

impl UseRequest<'_, '_> {
    fn get_module_name(&self) -> &[u8] {
        self.fragment.text(UseStatement::new(self.fragment, self.statement).module)
    }

    /// Whether the names are accessible at `location`, after the `planned` insertions.
    fn is_satisfied(&self, location: NodeId, planned: &[MissingUse]) -> bool {
        let tree = self.document.tree();
        // An interface body has no host association.
        let hosts = tree.ancestors(self.unit).take_while(|&host| !is_definition(tree, host));
        let mut scopes = [self.unit].into_iter().chain(hosts.filter(|&host| takes_use_statements(tree, host)));
        scopes.any(|scope| {
            let condition = Condition::of_node(tree, scope, location);
            let is_planned = |missing: &MissingUse| {
                (missing.unit, missing.statement) == (scope, self.statement) && condition.implies(&missing.condition)
            };
            self.is_own_module(scope)
                || planned.iter().rev().take_while(|missing| tree.contains(scope, missing.unit)).any(is_planned)
                || self.imports_names(scope, &condition)
        })
    }

    /// Whether `scope` is the requested module or one of its submodules, and the statement renames nothing.
    fn is_own_module(&self, scope: NodeId) -> bool {
        let has_rename = self.fragment.subtree(self.statement).any(|node| self.fragment.kind(node) == ALIAS);
        !has_rename && find_module_name(self.document.tree(), scope) == Some(self.get_module_name())
    }

    /// Whether the statements of `scope` itself import all requested names if `condition` is true.
    fn imports_names(&self, scope: NodeId, condition: &Condition) -> bool {
        let UseRequest { document, fragment, statement, .. } = *self;
        let tree = document.tree();
        let fragment_terms = Terms::new(fragment, document.terms.signature());
        let is_equal =
            |own: NodeId, other: NodeId| document.terms.equal_across(Term::from(own), &fragment_terms, other.into());
        let requested = UseStatement::new(fragment, statement);
        let is_compiled = |&node: &NodeId| {
            let mut own_condition = Condition::of_node(tree, scope, node);
            if is_conditional(fragment, statement) {
                own_condition.sentinel = b"";
            }
            condition.implies(&own_condition)
        };
        let existing: Vec<_> = iter_statements(tree, scope)
            .filter(|&node| tree.kind(node) == USE)
            .filter(is_compiled)
            .map(|node| UseStatement::new(tree, node))
            .filter(|own| is_equal(own.module, requested.module))
            .collect();
        if !requested.has_only && existing.iter().all(|own| own.has_only) {
            return false;
        }
        let has_plain_use = existing.iter().any(|own| !own.has_only && own.entries.is_empty());
        let is_listed = |entry: NodeId| existing.iter().flat_map(|own| &own.entries).any(|&own| is_equal(own, entry));
        requested.entries.iter().all(|&entry| is_listed(entry) || (has_plain_use && fragment.kind(entry) != ALIAS))
    }

    /// Checks that the requested module can be compiled before the unit.
    fn check_module_order(&self) -> Result<(), UnsupportedEnsure> {
        let tree = self.document.tree();
        let decode = |name| String::from_utf8_lossy(name).into_owned();
        let module = self.get_module_name();
        let item = find_top_level_item(tree, self.unit);
        if let Some(user) = find_module_name(tree, item).filter(|_| keyword_of(tree, item) == b"module")
            && depends_on(self.document, module, user)
        {
            return Err(UnsupportedEnsure::CircularUse { module: decode(module), user: decode(user) });
        }
        match modules_in(tree, module).min().filter(|&definition| definition > item) {
            Some(definition) => {
                let line = get_line_number(self.document, tree.span(definition).start);
                Err(UnsupportedEnsure::LaterModule { module: decode(module), line })
            }
            None => Ok(()),
        }
    }
}

/// The name of `unit` if it is a module, or that of its ancestor if it is a submodule.
fn find_module_name(tree: &Tree, unit: NodeId) -> Option<&[u8]> {
    let name = match keyword_of(tree, unit) {
        b"module" => UNIT::get_name(tree, unit)?,
        b"submodule" => tree.subtree(UNIT::get_attributes(tree, unit)?).find(|&node| tree.kind(node) == Kind::ATOM)?,
        _ => return None,
    };
    Some(tree.text(name))
}

/// Whether `module` is `dependency`, or uses it directly or indirectly.
fn depends_on(document: &Document, module: &[u8], dependency: &[u8]) -> bool {
    let mut visited = FxHashSet::default();
    let mut pending = vec![Box::<[u8]>::from(module)];
    while let Some(name) = pending.pop() {
        if *name == *dependency {
            return true;
        }
        pending.extend(list_used_modules(document, &name).into_iter().filter(|used| visited.insert(used.clone())));
    }
    false
}

/// The module and the names of a `use` statement.
struct UseStatement {
    module: NodeId,
    /// The entries of the `only` list, or else the renames.
    entries: Vec<NodeId>,
    has_only: bool,
}

impl UseStatement {
    fn new(tree: &Tree, statement: NodeId) -> UseStatement {
        let children = tree.children(statement);
        let has_only = children.get(USE::ITEMS_START).is_some_and(|&child| tree.kind(child) == ONLY);
        let entries = match children[USE::ITEMS_START..] {
            [only] if has_only => tree.children(only).to_vec(),
            ref renames => renames.to_vec(),
        };
        UseStatement { module: children[USE::MODULE], entries, has_only }
    }
}
