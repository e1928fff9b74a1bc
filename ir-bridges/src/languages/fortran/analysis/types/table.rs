//! What the specification part of one scope says, gathered by name. It owns its data, so that a module's table can
//! serve other files and threads.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::term::{Kind, NodeId, Signature, Tree};

use crate::analysis::types::{Code, Home};
use crate::kinds::*;
use crate::languages::fortran::analysis::files::{Name, get_included_name};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{is_definition, keyword_of};

pub const IS_NAMELIST: &str = "is a namelist";

#[derive(Default)]
pub struct Table {
    /// The name of the scope, if it is a module.
    pub module: Option<Name>,
    pub entities: FxHashMap<Name, Entity>,
    pub uses: Vec<Use>,
    /// Of a routine, in order.
    pub dummies: Vec<Name>,
    /// Those of its entities that a `call` statement calls.
    pub called: FxHashSet<Name>,
    /// By first letter, from its own `implicit` statements.
    pub implicit: [Option<Code>; 26],
    pub is_implicit_none: bool,
    /// Whether each name that has an access of its own is private; under the empty name, the default.
    pub privacy: FxHashMap<Name, bool>,
    /// The names in its statements that could not be read.
    pub unread: FxHashSet<Name>,
    /// Why it may declare more than is seen here.
    pub hidden: Option<String>,
}

#[derive(Clone, Default)]
pub struct Entity {
    /// One for each arm of an `#if`. None if it is typed implicitly.
    pub types: Vec<Code>,
    /// Likewise. None for a scalar.
    pub ranks: Vec<usize>,
    /// Its bounds are `..`.
    pub has_any_rank: bool,
    pub is_pointer: bool,
    pub is_dummy: bool,
    /// The keywords of its attributes.
    pub attributes: Vec<Name>,
    /// More than a type is said of it, or a module holds it, so it is no function.
    pub is_data: bool,
    /// Of a routine: the dummy arguments with `intent(out)` or `intent(inout)`, each with its position.
    pub outputs: Vec<(usize, Name)>,
    /// The keywords that a reference accepts, in order: the dummy arguments of a routine, or the components of a type.
    /// There is one list for each definition.
    pub interfaces: Vec<Arc<[Name]>>,
    /// Of a binding or a procedure component: its `pass(name)` or `nopass` attribute.
    pub pass_attribute: Option<Code>,
    /// Of a generic binding: the names of its specific bindings.
    pub specific_bindings: Vec<Name>,
    /// The macros among its attributes.
    pub attribute_macros: Vec<Code>,
    pub role: Role,
}

#[derive(Clone, Default)]
pub enum Role {
    #[default]
    Variable,
    Constant(Code),
    /// Declared `external`, or a dummy procedure.
    External,
    Intrinsic,
    /// Its type, its rank and its implicit rules are those of the result in this table.
    Function {
        table: Arc<Table>,
        result: Name,
        is_elemental: bool,
        is_interface: bool,
    },
    /// A type, with its components and the name of the type that it extends.
    Type {
        components: Arc<Table>,
        parent: Option<Code>,
    },
    /// The specific procedures behind a generic name, or the one behind a binding or an interface's name.
    Procedures(Vec<Code>),
    /// It has no type, or none that can be told: why.
    Untyped(&'static str),
}

pub struct Use {
    pub module: Name,
    pub is_only: bool,
    /// Each local name with the module's.
    pub names: Vec<(Name, Name)>,
}

/// Reads the scopes of one tree.
#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub tree: &'r Tree,
    pub signature: &'r Signature,
    /// Where the names in the declaration at a node are looked up.
    pub home: &'r dyn Fn(NodeId) -> Home,
    /// Adds the declarations of the included file with this name, and says whether it was found.
    pub include: &'r dyn Fn(&[u8], Home, &mut Table) -> bool,
}

impl Reader<'_> {
    /// Of a routine, a unit, a `block` construct, or a file whose statements belong to no unit.
    pub fn table(self, scope: NodeId) -> Table {
        let (tree, mut table) = (self.tree, Table::default());
        let children = tree.children(scope);
        if tree.kind(scope) == Kind::FILE {
            self.add_all(scope, &mut table);
            return Table { hidden: Some("the file that includes this one".to_owned()), ..table };
        } else if tree.kind(scope) == ROUTINE {
            self.add_dummies(children[ROUTINE::PARAMETERS], &mut table);
            table.dummies =
                tree.children(children[ROUTINE::PARAMETERS]).into_iter().map(|dummy| tree.text(dummy).into()).collect();
            let written = (tree.kind(children[ROUTINE::RESULT]) != Kind::NONE)
                .then(|| self.code_at(children[ROUTINE::RESULT], NodeId(scope.0 - 1)));
            if let Some(result) = result_name(tree, scope) {
                table.entity(tree.text(result)).types.extend(written);
            }
        } else if matches!(keyword_of(tree, scope), b"submodule" | b"module procedure") {
            table.hidden = Some("the module that this one extends".to_owned());
        }
        children.last().into_iter().for_each(|&body| self.add_all(body, &mut table));
        if keyword_of(tree, scope) == b"module" {
            table.module = UNIT::get_name(tree, scope).map(|name| tree.text(name).into());
            table.entities.values_mut().for_each(|entity| entity.is_data = true);
        }
        let calls = tree
            .subtree(scope)
            .filter(|&node| tree.kind(node) == Kind::STATEMENT && tree.kind(NodeId(node.0 - 1)) == CALL);
        let callees = calls.map(|statement| tree.text(NodeId(*tree.extent(statement).start())));
        table.called = callees.filter(|&name| table.entities.contains_key(name)).map(Name::from).collect();
        table
    }

    pub fn add_all(self, body: NodeId, table: &mut Table) {
        self.tree
            .children(body)
            .into_iter()
            .for_each(|statement| rwc_matcher::ensure_sufficient_stack(|| self.add(statement, table)));
    }

    pub fn add(self, statement: NodeId, table: &mut Table) {
        let (tree, children) = (self.tree, self.tree.children(statement));
        match (tree.kind(statement), keyword_of(tree, statement)) {
            (DECLARATION, _) if keyword_of(tree, children[DECLARATION::OF]) == b"generic" => {
                self.add_generic(&children[DECLARATION::ENTITIES_START..], table)
            }
            (DECLARATION, _) => {
                let attributes = tree.children(children[DECLARATION::ATTRIBUTES]);
                children[DECLARATION::ENTITIES_START..]
                    .iter()
                    .for_each(|&entity| self.declare(entity, Some(children[DECLARATION::OF]), &attributes, table));
            }
            (ATTRIBUTION, _)
                if children.len() == ATTRIBUTION::ENTITIES_START
                    && keyword_of(tree, children[ATTRIBUTION::ATTRIBUTE]) == b"private" =>
            {
                // After the `contains` of a type, it applies to the bindings and not to the components.
                let mut earlier = std::iter::successors(Some(statement), |&later| tree.previous_sibling(later));
                if !earlier.any(|other| keyword_of(tree, other) == b"contains") {
                    table.privacy.insert(Name::default(), true);
                }
            }
            // A routine may say these of its host's variables.
            (ATTRIBUTION, _)
                if matches!(keyword_of(tree, children[ATTRIBUTION::ATTRIBUTE]), b"volatile" | b"asynchronous")
                    && tree.ancestors(statement).any(|outer| tree.kind(outer) == ROUTINE) => {}
            (ATTRIBUTION, _) => children[ATTRIBUTION::ENTITIES_START..]
                .iter()
                .for_each(|&entity| self.declare(entity, None, &children[..ATTRIBUTION::ENTITIES_START], table)),
            (USE, _) => table.uses.push(read_use(tree, &children)),
            (COMMAND, b"common" | b"equivalence") => {
                children[COMMAND::ARGUMENTS_START..].iter().for_each(|&group| self.declare(group, None, &[], table))
            }
            (COMMAND, b"namelist") => children[COMMAND::ARGUMENTS_START..]
                .iter()
                .filter_map(|&group| GROUP::get_name(tree, group))
                .for_each(|name| {
                    table.entity(tree.text(name)).role = Role::Untyped(IS_NAMELIST);
                }),
            (COMMAND, b"entry") => {
                // In a function, it is another result.
                let routine = tree.ancestors(statement).find(|&outer| tree.kind(outer) == ROUTINE);
                if routine.and_then(|routine| result_name(tree, routine)).is_some()
                    && !has_result_clause(tree, statement)
                {
                    table.entity(tree.text(children[COMMAND::ARGUMENTS_START]));
                }
                self.add_dummies(children[COMMAND::ARGUMENTS_START + 1], table)
            }
            (COMMAND, b"implicit") => {
                children[COMMAND::ARGUMENTS_START..].iter().for_each(|&rule| self.add_implicit(rule, table))
            }
            (COMMAND, b"implicit none") => {
                table.is_implicit_none |= children.len() == COMMAND::ARGUMENTS_START
                    || children[COMMAND::ARGUMENTS_START..].iter().any(|&what| tree.text(what) == b"type");
            }
            (COMMAND, b"include") | (INCLUDE, _) => self.add_included(statement, table),
            (CONSTRUCT, b"enum") => self.add_all(children[CONSTRUCT::BODY], table),
            (ROUTINE, _) => {
                let is_elemental = tree
                    .children_reversed(children[ROUTINE::SPECIFIERS])
                    .any(|prefix| keyword_of(tree, prefix) == b"elemental");
                let is_interface = tree.ancestors(statement).nth(1).is_some_and(|unit| is_definition(tree, unit));
                let own = table.entity(tree.text(children[ROUTINE::NAME]));
                own.outputs = outputs(tree, &children);
                own.interfaces.push(list_dummy_arguments(tree, children[ROUTINE::PARAMETERS]));
                own.role = match result_name(tree, statement) {
                    Some(result) => Role::Function {
                        table: Arc::new(self.table(statement)),
                        result: tree.text(result).into(),
                        is_elemental,
                        is_interface,
                    },
                    None => Role::Untyped("is a subroutine"),
                };
                let entries = tree
                    .children_reversed(children[ROUTINE::BODY])
                    .filter(|&inner| keyword_of(tree, inner) == b"entry");
                for entry in entries.map(|entry| tree.children(entry)) {
                    let own = table.entity(tree.text(entry[COMMAND::ARGUMENTS_START]));
                    own.interfaces.push(list_dummy_arguments(tree, entry[COMMAND::ARGUMENTS_START + 1]));
                    own.role = Role::Untyped("is an entry");
                }
            }
            (UNIT, b"type") => self.add_type(statement, table),
            (UNIT, _) if is_definition(tree, statement) => self.add_interface(&children, table),
            (Kind::OPAQUE, _) => self.add_unread(statement, table),
            (MACRO_STATEMENT, _) if !table.is_implicit_none => self.add_unread(statement, table),
            _ => {}
        }
    }

    fn declare(self, entity: NodeId, written: Option<NodeId>, attributes: &[NodeId], table: &mut Table) {
        let (tree, name) = (self.tree, NodeId(*self.tree.extent(entity).start()));
        if matches!(tree.kind(entity), GROUP | OVERLAY) {
            return tree.children(entity).into_iter().for_each(|inner| self.declare(inner, None, &[], table));
        } else if !matches!(tree.kind(name), Kind::ATOM | FIELD) {
            return;
        }
        let wrappers = || tree.ancestors(name).take_while(|&wrapper| wrapper <= entity);
        let part = |kind| wrappers().find(|&wrapper| tree.kind(wrapper) == kind).map(|wrapper| tree.children(wrapper));
        let attribute =
            |word: &[u8]| attributes.iter().find(|&&one| keyword_of(tree, one) == word).map(|&one| tree.children(one));
        if let Some(is_private) = attribute(b"private").map(|_| true).or(attribute(b"public").map(|_| false)) {
            table.privacy.insert(tree.text(name).into(), is_private);
            if written.is_none() {
                return;
            }
        }
        let own = table.entity(tree.text(name));
        let bounds = part(SHAPED).or(attribute(b"dimension"));
        own.has_any_rank |= bounds.iter().flatten().any(|&bound| tree.text(bound) == b"..");
        own.ranks.extend(bounds.map(|bounds| bounds.len() - 1));
        own.attributes.extend(attributes.iter().map(|&attribute| keyword_of(tree, attribute).into()));
        own.is_pointer |= attribute(b"pointer").is_some();
        let pass_attribute = attributes.iter().find(|&&one| matches!(keyword_of(tree, one), b"pass" | b"nopass"));
        own.pass_attribute = pass_attribute.map(|&one| self.code(one));
        let macros = attributes.iter().filter(|&&one| tree.kind(one) == ATTRIBUTE_MACRO);
        own.attribute_macros.extend(macros.map(|&one| self.code(one).child(ATTRIBUTE_MACRO::INVOCATION)));
        let value = part(INITIALISED).map(|parts| self.code(parts[INITIALISED::VALUE]));
        own.is_data |= value.is_some() || written.is_none() || !attributes.is_empty();
        if attribute(b"enumerator").is_some() {
            own.types.push(Code::token(PRIMITIVE, "integer"));
        }
        if attribute(b"parameter").or(attribute(b"enumerator")).is_some() {
            own.role = Role::Constant(value.unwrap_or_else(Code::none));
        } else if attribute(b"external").is_some() {
            own.role = Role::External;
        } else if attribute(b"intrinsic").is_some() {
            own.role = Role::Intrinsic;
        }
        let Some(written) = written else { return };
        match (keyword_of(tree, written), self.code(written)) {
            (b"procedure", interface) if interface.child(DERIVED::OF).kind == Kind::ATOM => {
                own.role = Role::Procedures(vec![interface.child(DERIVED::OF)])
            }
            (b"procedure", _) => {
                own.role = Role::Procedures(vec![self.code(part(ALIAS).map_or(name, |parts| parts[ALIAS::TARGET]))])
            }
            (b"final", _) => own.role = Role::Untyped("is a final procedure"),
            (_, written) => own.types.push(match part(SIZED) {
                Some(parts) => Code::new(SIZED, [super::base(&written), self.code(parts[SIZED::LENGTH])]),
                None => written,
            }),
        }
    }

    /// Adds `generic :: name => first, second`, whose first entity is an `alias`.
    fn add_generic(self, entities: &[NodeId], table: &mut Table) {
        let tree = self.tree;
        let Some((&first, others)) = entities.split_first().filter(|(first, _)| tree.kind(**first) == ALIAS) else {
            return;
        };
        let parts = tree.children(first);
        let own = table.entity(tree.text(parts[ALIAS::NAME]));
        own.role = Role::Untyped("is a generic binding");
        own.specific_bindings.extend([parts[ALIAS::TARGET]].iter().chain(others).map(|&name| tree.text(name).into()));
    }

    /// Such a statement may declare the names in it; one that brings in names or rules, any name.
    fn add_unread(self, statement: NodeId, table: &mut Table) {
        let (tree, text) = (self.tree, self.tree.source()[self.tree.span(statement)].trim_ascii().to_ascii_lowercase());
        let is_bare_macro = tree.kind(statement) == MACRO_STATEMENT && tree.size(statement) == 2;
        if is_bare_macro || ["use", "implicit", "include"].iter().any(|keyword| text.starts_with(keyword.as_bytes())) {
            table.hidden = Some("a statement that could not be read".to_owned());
        }
        table.unread.extend(
            tree.subtree(statement).filter(|&name| tree.kind(name) == Kind::ATOM).map(|name| tree.text(name).into()),
        );
    }

    fn add_dummies(self, parameters: NodeId, table: &mut Table) {
        let names = self.tree.children_reversed(parameters).filter(|&dummy| self.tree.kind(dummy) == Kind::ATOM);
        names.for_each(|dummy| table.entity(self.tree.text(dummy)).is_dummy = true);
    }

    fn add_implicit(self, rule: NodeId, table: &mut Table) {
        let rule = self.code(rule);
        for letters in rule.children.iter().skip(IMPLICIT_TYPE::LETTERS_START) {
            let [first, last] = [RANGE::LOW, RANGE::HIGH]
                .map(|end| if letters.kind == RANGE { letters.child(end) } else { letters.clone() });
            for letter in (b'a'..=b'z').filter(|letter| (&*first.text..=&*last.text).contains(&&[*letter][..])) {
                if table.implicit[usize::from(letter - b'a')]
                    .replace(rule.child(IMPLICIT_TYPE::OF))
                    .is_some_and(|other| other != rule.child(IMPLICIT_TYPE::OF))
                {
                    table.hidden = Some("`implicit` statements that disagree".to_owned());
                }
            }
        }
    }

    fn add_included(self, statement: NodeId, table: &mut Table) {
        let name = get_included_name(self.tree, statement).unwrap_or_default();
        if !(self.include)(name, (self.home)(statement), table) {
            table.hidden =
                Some(format!("`{}`, which was not found (name its directory with -I)", bstr::BStr::new(name)));
        }
    }

    fn add_type(self, definition: NodeId, table: &mut Table) {
        let (tree, children) = (self.tree, self.tree.children(definition));
        let attributes = tree.children(children[UNIT::ATTRIBUTES]);
        self.declare(children[UNIT::NAME], None, &attributes, table);
        let extends = attributes.iter().find(|&&attribute| keyword_of(tree, attribute) == b"extends");
        let parent = extends
            .and_then(|&attribute| tree.child(attribute, ATTRIBUTE::ARGUMENTS_START))
            .map(|name| self.code(name));
        let name = tree.text(NodeId(*tree.extent(children[UNIT::NAME]).start()));
        let own = table.entity(name);
        // A generic interface of the same name takes precedence over the constructor.
        let has_plain_constructor =
            tree.kind(children[UNIT::NAME]) == Kind::ATOM && !matches!(own.role, Role::Procedures(_));
        own.interfaces.extend(has_plain_constructor.then(|| list_components(tree, children[UNIT::BODY])));
        own.role = Role::Type { components: Arc::new(self.table(definition)), parent };
    }

    fn add_interface(self, parts: &[NodeId], table: &mut Table) {
        let (tree, mut specifics) = (self.tree, Vec::new());
        for statement in tree.children(parts[UNIT::BODY]) {
            match (tree.kind(statement), tree.children(statement)) {
                (ROUTINE, children) => {
                    self.add(statement, table);
                    // In the routine itself, its name is that of its result.
                    specifics.push(self.code_at(children[ROUTINE::NAME], parts[UNIT::BODY]));
                }
                (COMMAND, children) => {
                    specifics.extend(children[COMMAND::ARGUMENTS_START..].iter().map(|&name| self.code(name)))
                }
                (DECLARATION, children) => {
                    specifics.extend(children[DECLARATION::ENTITIES_START..].iter().map(|&name| self.code(name)))
                }
                _ => {}
            }
        }
        if tree.kind(parts[UNIT::NAME]) != Kind::ATOM {
            return;
        }
        let own = table.entity(tree.text(parts[UNIT::NAME]));
        match &mut own.role {
            Role::Procedures(earlier) => earlier.append(&mut specifics),
            // An interface with a type's name constructs that type, from arguments that need not be its components.
            Role::Type { .. } => own.interfaces.clear(),
            role => *role = Role::Procedures(specifics),
        }
    }

    fn code(self, node: NodeId) -> Code {
        self.code_at(node, node)
    }

    fn code_at(self, node: NodeId, place: NodeId) -> Code {
        Code::of_node(self.tree, self.signature, node, (self.home)(place), &mut |child| self.code_at(child, place))
    }
}

impl Entity {
    /// Whether it only announces a procedure that is defined elsewhere.
    pub fn is_external(&self) -> bool {
        matches!(self.role, Role::External | Role::Function { is_interface: true, .. })
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.role, Role::Variable)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.role, Role::Constant(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.role, Role::Function { .. })
    }

    pub fn is_generic(&self) -> bool {
        matches!(self.role, Role::Procedures(_))
    }

    pub fn is_intrinsic(&self) -> bool {
        matches!(self.role, Role::Intrinsic)
    }

    pub fn is_only_typed(&self) -> bool {
        !self.is_dummy && !self.is_data && self.ranks.is_empty()
    }
}

impl Table {
    fn entity(&mut self, name: &[u8]) -> &mut Entity {
        self.entities.entry(name.into()).or_default()
    }

    pub fn is_private(&self, name: &[u8]) -> bool {
        self.privacy.get(name).or(self.privacy.get(&b""[..])) == Some(&true)
    }
}

/// The name of a function's result. `None` for a subroutine.
pub fn result_name(tree: &Tree, routine: NodeId) -> Option<NodeId> {
    let children = tree.children(routine);
    let end = tree.children_reversed(*children.last()?).next()?;
    let named =
        tree.children_reversed(children[ROUTINE::SPECIFIERS]).find(|&suffix| keyword_of(tree, suffix) == b"result");
    (keyword_of(tree, end) == b"function").then(|| {
        named.and_then(|suffix| tree.child(suffix, ATTRIBUTE::ARGUMENTS_START)).unwrap_or(children[ROUTINE::NAME])
    })
}

pub fn has_result_clause(tree: &Tree, entry: NodeId) -> bool {
    tree.children_reversed(entry).any(|suffix| tree.kind(suffix) == ATTRIBUTE && keyword_of(tree, suffix) == b"result")
}

pub fn list_dummy_arguments(tree: &Tree, parameters: NodeId) -> Arc<[Name]> {
    tree.children(parameters).into_iter().map(|dummy| tree.text(dummy).into()).collect()
}

/// The names of the components that the `body` of a type declares, in order.
fn list_components(tree: &Tree, body: NodeId) -> Arc<[Name]> {
    let statements = tree.children(body).into_iter().take_while(|&it| keyword_of(tree, it) != b"contains");
    let declarations = statements.filter(|&statement| tree.kind(statement) == DECLARATION);
    let entities = declarations.flat_map(|it| tree.children(it).into_iter().skip(DECLARATION::ENTITIES_START));
    entities.map(|entity| tree.text(NodeId(*tree.extent(entity).start())).into()).collect()
}

fn outputs(tree: &Tree, routine: &[NodeId]) -> Vec<(usize, Name)> {
    let is_output = |node| {
        tree.kind(node) == ATTRIBUTE && keyword_of(tree, node) == b"intent" && tree.text(NodeId(node.0 - 1)) != b"in"
    };
    let mut names = FxHashSet::default();
    for statement in tree
        .children_reversed(routine[ROUTINE::BODY])
        .filter(|&node| matches!(tree.kind(node), DECLARATION | ATTRIBUTION))
    {
        let parts = tree.children(statement);
        let (attributes, entities) = parts.split_at(if tree.kind(statement) == DECLARATION { 2 } else { 1 });
        if tree.subtree(attributes[attributes.len() - 1]).any(is_output) {
            names.extend(entities.iter().map(|&entity| tree.text(NodeId(*tree.extent(entity).start()))));
        }
    }
    let dummies = tree.children(routine[ROUTINE::PARAMETERS]).into_iter().map(|dummy| tree.text(dummy)).enumerate();
    dummies.filter(|(_, dummy)| names.contains(dummy)).map(|(index, dummy)| (index, dummy.into())).collect()
}

pub fn read_use(tree: &Tree, parts: &[NodeId]) -> Use {
    let only = parts.last().copied().filter(|&last| tree.kind(last) == ONLY);
    let items = only.map_or_else(|| parts[USE::ITEMS_START..].into(), |only| tree.children(only));
    let pair = |item: NodeId| {
        [ALIAS::NAME, ALIAS::TARGET].map(|side| Name::from(tree.text(tree.child(item, side).unwrap_or(item)))).into()
    };
    Use {
        module: tree.text(parts[USE::MODULE]).into(),
        is_only: only.is_some(),
        names: items.into_iter().map(pair).collect(),
    }
}
