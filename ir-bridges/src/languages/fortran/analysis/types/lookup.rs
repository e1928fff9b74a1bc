//! From a name to what it stands for: in its scope, in the modules that the scope uses, and then in its host.

use std::cell::RefCell;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::macro_declarations::add_macro_declarations;
use super::modules::{ModuleTables, modules_in, read_table};
use super::table::{Entity, Role, Table};
use super::{Typer, integer, primitive};
use crate::analysis::types::{Code, Home, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::analysis::intrinsics::{is_intrinsic_name, named_kind};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::{find_macros_in_any_case, has_macros, is_macro_use};
use crate::languages::fortran::structure::{enclosures, is_definition, keyword_of};
use crate::preprocessor::macros::find_enclosing_definition;

/// The modules that come with the compiler, and how the names that they export start.
const INTRINSIC_MODULES: [(&str, &[&str]); 7] = [
    ("iso_c_binding", &["c_", "f_c_"]),
    ("ieee_arithmetic", &["ieee_"]),
    ("ieee_exceptions", &["ieee_"]),
    ("ieee_features", &["ieee_"]),
    ("omp_lib", &["omp_", "openmp_"]),
    ("openacc", &["acc_", "openacc_"]),
    (
        "iso_fortran_env",
        &[
            "int",
            "real",
            "logical",
            "input_unit",
            "output_unit",
            "error_unit",
            "iostat_",
            "stat_",
            "atomic_",
            "character_",
            "compiler_",
            "numeric_storage",
            "file_storage",
            "lock_type",
            "event_type",
            "team_type",
        ],
    ),
];

/// An entity and the table that declares it, if there is one.
type Search = Known<Option<(Entity, Arc<Table>)>>;

#[expect(clippy::large_enum_variant, reason = "the large variant is the usual one, and no value is stored")]
pub enum Found {
    /// With the scopes that give it an implicit type, innermost first.
    Entity(Entity, Vec<Arc<Table>>),
    /// A name of `associate` or `select type`: what it stands for, or the type that it has there.
    Associate { selector: Code, guard: Option<Code> },
    /// No statement declares it.
    Nothing(Vec<Arc<Table>>),
}

/// What has been read of the document's scopes.
#[derive(Default)]
struct Tables {
    by_scope: RefCell<FxHashMap<NodeId, Arc<Table>>>,
    /// What a module exports under a name, if anything.
    exports: RefCell<FxHashMap<(Name, Name), Search>>,
}

impl Analysis for Tables {
    fn compute(_: &Document) -> Tables {
        Tables::default()
    }
}

impl Typer<'_, '_> {
    pub(super) fn find(&self, name: &Code) -> Known<Found> {
        let (tree, text) = (self.document.tree(), &*name.text);
        if let Home::Module(module) = &name.home {
            let table = self.module(module).pop().unwrap_or_default();
            return Ok(match self.find_in(&table, text)? {
                Some((entity, owner)) => Found::Entity(entity, vec![owner]),
                None => Found::Nothing(vec![table]),
            });
        }
        let site = name.site().unwrap_or(tree.root());
        let is_macro = match name.home {
            Home::Source(node) => is_macro_use(self.document, node),
            _ => !find_macros_in_any_case(self.document, site, text).is_empty(),
        };
        if is_macro {
            return unknown(format!("{name} is a macro"));
        } else if has_macros(self.document) && find_enclosing_definition(self.document, site).is_some() {
            return unknown(format!("{name} stands in a macro, which may be used anywhere"));
        }
        let mut scopes: Vec<_> = scopes_around(self.document, site).collect();
        scopes.extend(scopes.is_empty().then(|| tree.root()));
        for (index, &scope) in scopes.iter().enumerate() {
            if is_association(tree, scope) {
                let Some(found) = self.associated(scope, text, site) else { continue };
                return Ok(found);
            }
            let table = self.table(scope);
            if let Some((entity, owner)) = self.find_in(&table, text)? {
                return Ok(Found::Entity(
                    entity,
                    if Arc::ptr_eq(&owner, &table) { self.implicit_scopes(&scopes[index..]) } else { vec![owner] },
                ));
            }
        }
        Ok(Found::Nothing(self.implicit_scopes(&scopes)))
    }

    /// The tables of those `scopes` whose implicit rules hold in the first. An interface's body does not take its host's.
    pub(super) fn implicit_scopes(&self, scopes: &[NodeId]) -> Vec<Arc<Table>> {
        let tree = self.document.tree();
        let is_body = |scope: &NodeId| {
            tree.ancestors(*scope).nth(1).is_some_and(|unit| tree.kind(unit) == UNIT && is_definition(tree, unit))
        };
        let count = scopes.iter().position(is_body).map_or(scopes.len(), |last| last + 1);
        scopes[..count].iter().filter(|&&scope| !is_association(tree, scope)).map(|&scope| self.table(scope)).collect()
    }

    /// The type that the first letter of a name gives it.
    pub(super) fn implicit_type(&self, name: &Code, scopes: &[Arc<Table>]) -> Known<Code> {
        let letter = name.text.first().filter(|letter| letter.is_ascii_lowercase());
        let Some(letter) = letter else { return unknown(format!("{name} is not declared")) };
        for table in scopes {
            match &table.implicit[usize::from(letter - b'a')] {
                _ if let Some(hidden) = &table.hidden => return unknown(format!("{name} may be declared in {hidden}")),
                Some(given) => return Ok(given.clone()),
                None if table.is_implicit_none => return unknown(format!("{name} is not declared")),
                None => {}
            }
        }
        Ok(Code::token(PRIMITIVE, if (b'i'..=b'n').contains(letter) { "integer" } else { "real" }))
    }

    pub(super) fn table(&self, scope: NodeId) -> Arc<Table> {
        let (tables, Document { path, syntax, project, .. }) = (self.document.analysis::<Tables>(), self.document);
        let read = || {
            let mut table = read_table(self.document.tree(), scope, path, *syntax, &Home::Near, *project);
            add_macro_declarations(self.document, scope, &mut table);
            Arc::new(table)
        };
        tables.by_scope.borrow_mut().entry(scope).or_insert_with(read).clone()
    }

    pub(super) fn find_in(&self, table: &Arc<Table>, name: &[u8]) -> Search {
        let own = table.entities.get(name);
        if let Some(own) =
            own.filter(|own| !own.types.is_empty() || !matches!(own.role, Role::Variable) || table.uses.is_empty())
        {
            return Ok(Some((own.clone(), table.clone())));
        }
        if table.unread.contains(name) && !table.is_implicit_none {
            return unknown(format!("`{}` stands in a statement that could not be read", name.as_bstr()));
        }
        let mut doubt = table.hidden.as_ref().map(|hidden| format!("`{}` may be declared in {hidden}", name.as_bstr()));
        for used in &table.uses {
            let renamed = used.names.iter().find(|(local, _)| **local == *name).map(|(_, remote)| &**remote);
            // A rename in any `use` of the module takes the name away.
            let mut namings =
                table.uses.iter().filter(|other| other.module == used.module).flat_map(|other| &other.names);
            let is_plain = !used.is_only && !namings.any(|(local, remote)| **remote == *name && local != remote);
            match renamed.or(is_plain.then_some(name)).map(|remote| self.find_exported(&used.module, remote)) {
                Some(Ok(Some(found))) => return Ok(Some(found)),
                Some(Err(reason)) => doubt = Some(reason.0),
                Some(Ok(None)) if renamed.is_some() => {
                    doubt = Some(format!("`{}` was not found in its module", name.as_bstr()))
                }
                _ => {}
            }
        }
        match own {
            Some(own) => Ok(Some((own.clone(), table.clone()))),
            None => doubt.map_or(Ok(None), unknown),
        }
    }

    pub(super) fn find_exported(&self, module: &[u8], name: &[u8]) -> Search {
        let (tables, key) = (self.document.analysis::<Tables>(), (Name::from(module), Name::from(name)));
        if let Some(known) = tables.exports.borrow().get(&key) {
            return known.clone();
        }
        // Modules that use each other find nothing the second time round.
        tables.exports.borrow_mut().insert(key.clone(), Ok(None));
        let tables_of_run = self.module(module);
        let intrinsic = INTRINSIC_MODULES.iter().find(|(own, _)| tables_of_run.is_empty() && own.as_bytes() == module);
        let (name_text, module_text) = (name.as_bstr(), module.as_bstr());
        let answer = match (intrinsic, &tables_of_run[..]) {
            (Some(_), _) if is_intrinsic_name(name) => Ok(None),
            (Some((_, starts)), _)
                if starts.iter().any(|start| name.starts_with(start.as_bytes()))
                    && let Some(value) = named_kind(name) =>
            {
                let constant = Entity {
                    types: vec![primitive("integer")],
                    role: Role::Constant(integer(value)),
                    ..Entity::default()
                };
                Ok(Some((constant, Arc::default())))
            }
            (Some((_, starts)), _) if !starts.iter().any(|start| name.starts_with(start.as_bytes())) => Ok(None),
            (Some(_), _) => unknown(format!("`{name_text}` may come from the compiler's module `{module_text}`")),
            (_, []) => unknown(format!(
                "`{name_text}` may come from the module `{module_text}`, which no file of this run defines"
            )),
            (_, [table]) if table.is_private(name) => Ok(None),
            (_, [table]) => rwc_matcher::ensure_sufficient_stack(|| self.find_in(table, name)),
            _ => unknown(format!(
                "`{name_text}` may come from the module `{module_text}`, which is defined more than once"
            )),
        };
        tables.exports.borrow_mut().insert(key, answer.clone());
        answer
    }

    /// The document's own module of that name, or else those of the other files.
    pub(super) fn module(&self, name: &[u8]) -> Vec<Arc<Table>> {
        let (around, own) = (self.document.project, modules_in(self.document.tree(), name));
        let own: Vec<_> = own.map(|module| self.table(module)).collect();
        if own.is_empty() { around.query(ModuleTables { name: name.into() }).to_vec() } else { own }
    }

    fn associated(&self, construct: NodeId, name: &[u8], site: NodeId) -> Option<Found> {
        let (tree, parts) = (self.document.tree(), self.document.tree().children(construct));
        let names_it = |&control: &NodeId| {
            tree.text(ALIAS::get_name(tree, control).filter(|_| tree.kind(control) == ALIAS).unwrap_or(control)) == name
        };
        let selector = tree
            .children_reversed(parts[CONSTRUCT::CONTROLS])
            .find(names_it)
            .map(|control| ALIAS::get_target(tree, control).unwrap_or(control))?;
        let is_guard = |&statement: &NodeId| {
            statement < site && matches!(keyword_of(tree, statement), b"type is" | b"class is" | b"class default")
        };
        let guard = tree.children_reversed(parts[CONSTRUCT::BODY]).find(is_guard).and_then(|guard| {
            match self.source(tree.child(guard, COMMAND::ARGUMENTS_START)?) {
                named if named.kind == Kind::ATOM => {
                    let keyword = keyword_of(tree, guard).strip_suffix(b" is").unwrap_or_default();
                    Some(Code::new(DERIVED, [Code::token(WORD, keyword), named]))
                }
                written => Some(written),
            }
        });
        let selector = if keyword_of(tree, construct) == b"select rank" { Code::none() } else { self.source(selector) };
        Some(Found::Associate { selector, guard })
    }
}

/// The routines, units and constructs whose names a node sees, innermost first.
pub(super) fn scopes_around(document: &Document, node: NodeId) -> impl Iterator<Item = NodeId> {
    let tree = document.tree();
    [node].into_iter().chain(enclosures(document, node)).filter(move |&scope| match tree.kind(scope) {
        ROUTINE => true,
        UNIT => !is_definition(tree, scope),
        CONSTRUCT if keyword_of(tree, scope) == b"block" => true,
        // A selector lies outside the construct that gives it a name.
        _ => is_association(tree, scope) && tree.contains(NodeId(scope.0 - 1), node),
    })
}

fn is_association(tree: &Tree, node: NodeId) -> bool {
    tree.kind(node) == CONSTRUCT && matches!(keyword_of(tree, node), b"associate" | b"select type" | b"select rank")
}
