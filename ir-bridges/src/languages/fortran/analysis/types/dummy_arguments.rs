//! The dummy arguments of the procedure that a reference calls, which give each keyword argument its position.

use bstr::ByteSlice;
use rwc_matcher::Document;
use rwc_matcher::bridge::Parameters;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::intrinsic_interfaces::{is_module_intrinsic, list_intrinsic_interfaces};
use super::lookup::Found;
use super::numeric::family;
use super::table::{Entity, Role, list_dummy_arguments};
use super::{Typer, element};
use crate::analysis::types::{Code, Known, Unknown, unknown};
use crate::kinds::*;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::is_macro_use;

/// The names of the dummy arguments of one specific procedure.
type Interface = Vec<Name>;

/// The parameters of `reference`, which is a `call` node. The names in generated code are resolved at `site`.
pub fn find_dummy_arguments(document: &Document, site: NodeId, reference: Term) -> Known<Parameters> {
    if CALL::get_callee(&document.terms, reference).source().is_some_and(|callee| is_macro_use(document, callee)) {
        return Ok(Parameters::Textual);
    }
    let typer = Typer::new(document);
    let reference = typer.term(reference, site);
    let callee = reference.child(CALL::CALLEE);
    let arguments = reference.children.get(CALL::ARGUMENTS_START..).unwrap_or_default();
    let names = typer.list_interfaces(&callee, arguments).and_then(|all| merge_interfaces(all, arguments));
    let name = if callee.kind == MEMBER { callee.child(MEMBER::FIELD) } else { callee };
    let explain = |reason: Unknown| Unknown(format!("the dummy arguments of {name} are not known: {}", reason.0));
    names.map(Parameters::Named).map_err(explain)
}

/// The names on which all interfaces that accept the `arguments` agree. The other names are empty.
fn merge_interfaces(interfaces: Vec<Interface>, arguments: &[Code]) -> Known<Interface> {
    let keywords = || arguments.iter().filter(|it| it.kind == KEYWORD).map(|it| it.child(KEYWORD::NAME).text.clone());
    let positional_count = arguments.len() - keywords().count();
    let accepts_arguments = |interface: &Interface| {
        let remaining = interface.get(positional_count..).unwrap_or_default();
        (interface.is_empty() || interface.len() >= arguments.len()) && keywords().all(|it| remaining.contains(&it))
    };
    let mut candidates = interfaces.into_iter().filter(accepts_arguments);
    let Some(mut merged) = candidates.next() else { return unknown("no visible interface accepts these arguments") };
    for other in candidates {
        let find_position = |names: &Interface, keyword: &Name| names.iter().position(|name| name == keyword);
        if let Some(keyword) = keywords().find(|it| find_position(&merged, it) != find_position(&other, it)) {
            return unknown(format!("its interfaces have `{}` at different positions", keyword.as_bstr()));
        }
        merged.truncate(other.len());
        for (name, _) in merged.iter_mut().zip(other).filter(|(name, other)| *name != other) {
            *name = Name::default();
        }
    }
    Ok(merged)
}

impl Typer<'_, '_> {
    fn list_interfaces(&self, callee: &Code, arguments: &[Code]) -> Known<Vec<Interface>> {
        match callee.kind {
            Kind::ATOM => self.list_named_interfaces(callee, arguments),
            MEMBER => self
                .list_binding_interfaces(&self.type_of(&callee.child(MEMBER::OBJECT))?, &callee.child(MEMBER::FIELD)),
            LAUNCH => self.list_interfaces(&callee.child(LAUNCH::KERNEL), arguments),
            _ => unknown("the callee is not a name"),
        }
    }

    fn list_named_interfaces(&self, name: &Code, arguments: &[Code]) -> Known<Vec<Interface>> {
        let entity = match self.find(name) {
            Ok(Found::Entity(entity, _)) => entity,
            Ok(Found::Associate { .. }) => return Ok(vec![Interface::new()]),
            Ok(Found::Nothing(_)) => Entity::default(),
            Err(_) if is_module_intrinsic(&name.text) => Entity::default(),
            Err(reason) => return Err(reason),
        };
        let mut interfaces = self.list_declared_interfaces(name, &entity)?;
        let may_be_intrinsic = match entity.role {
            Role::Variable => entity.is_only_typed(),
            Role::Intrinsic | Role::Procedures(_) => true,
            _ => false,
        };
        if may_be_intrinsic {
            interfaces.extend(self.select_intrinsic_interfaces(name, arguments)?);
        }
        if interfaces.is_empty() && !entity.is_dummy {
            interfaces = self.list_external_interfaces(name);
        }
        if interfaces.is_empty() { unknown("it has no explicit interface") } else { Ok(interfaces) }
    }

    fn list_declared_interfaces(&self, name: &Code, entity: &Entity) -> Known<Vec<Interface>> {
        let mut interfaces: Vec<_> = entity.interfaces.iter().map(|names| names.to_vec()).collect();
        match &entity.role {
            Role::Variable | Role::Constant(_) if !entity.ranks.is_empty() => interfaces.push(Interface::new()),
            Role::Type { .. } if interfaces.is_empty() => {
                return unknown("it is a generic or parameterized constructor");
            }
            Role::Type { parent: Some(parent), .. } => {
                let [inherited] = &self.list_specific_interfaces(parent)?[..] else {
                    return unknown(format!("{parent} has several definitions"));
                };
                interfaces.iter_mut().for_each(|own| _ = own.splice(..0, inherited.iter().cloned()));
            }
            // A specific procedure with the generic name has contributed its interface already.
            Role::Procedures(specifics) => {
                for specific in specifics.iter().filter(|it| it.text != name.text || entity.interfaces.is_empty()) {
                    interfaces.extend(self.list_specific_interfaces(specific)?);
                }
            }
            _ => {}
        }
        Ok(interfaces)
    }

    fn list_specific_interfaces(&self, specific: &Code) -> Known<Vec<Interface>> {
        self.unfolding(specific, || self.list_named_interfaces(&specific.renamed(Kind::ATOM, &specific.text), &[]))
    }

    /// The interfaces of a binding or a component, without the dummy argument that receives the object.
    fn list_binding_interfaces(&self, record: &Code, field: &Code) -> Known<Vec<Interface>> {
        let (entity, _) = self.component(record, field)?;
        let mut interfaces = Vec::new();
        if let Role::Procedures(specifics) = &entity.role {
            for specific in specifics {
                interfaces.extend(self.list_specific_interfaces(specific)?);
            }
            interfaces.iter_mut().for_each(|names| remove_passed_object(names, entity.pass_attribute.as_ref()));
        } else if entity.specific_bindings.is_empty() {
            interfaces.push(Interface::new());
        }
        for name in &entity.specific_bindings {
            let specific = field.renamed(FIELD, name);
            interfaces.extend(self.unfolding(field, || self.list_binding_interfaces(record, &specific))?);
        }
        Ok(interfaces)
    }

    /// The interfaces of the external procedures called `name` that the file defines.
    fn list_external_interfaces(&self, name: &Code) -> Vec<Interface> {
        let tree = self.document.tree();
        let routines = tree.children_reversed(tree.root()).filter(|&item| tree.kind(item) == ROUTINE);
        let headings =
            routines.map(|routine| tree.children(routine)).filter(|it| *tree.text(it[ROUTINE::NAME]) == *name.text);
        headings.map(|heading| list_dummy_arguments(tree, heading[ROUTINE::PARAMETERS]).to_vec()).collect()
    }

    /// A reduction such as `sum` has one interface with `dim` and one without, in which `mask` takes its position.
    fn select_intrinsic_interfaces(&self, name: &Code, arguments: &[Code]) -> Known<Vec<Interface>> {
        let mut interfaces = list_intrinsic_interfaces(&name.text, arguments.len());
        let find_index = |names: &Interface, keyword: &[u8]| names.iter().position(|it| **it == *keyword);
        let [interface] = &mut interfaces[..] else { return Ok(interfaces) };
        let Some(index) = find_index(interface, b"dim").filter(|it| find_index(interface, b"mask") == Some(it + 1))
        else {
            return Ok(interfaces);
        };
        let has_dimension = match arguments.get(index).filter(|argument| argument.kind != KEYWORD) {
            Some(argument) => family(&element(&self.type_of(argument)?)) == "integer",
            None => arguments.iter().any(|it| it.kind == KEYWORD && it.child(KEYWORD::NAME).is(FIELD, "dim")),
        };
        if !has_dimension {
            interface.remove(index);
        }
        Ok(interfaces)
    }
}

fn remove_passed_object(names: &mut Interface, attribute: Option<&Code>) {
    if attribute.is_some_and(|it| it.child(ATTRIBUTE::KEYWORD).is(WORD, "nopass")) || names.is_empty() {
        return;
    }
    let passed_name = attribute.map(|it| it.child(ATTRIBUTE::ARGUMENTS_START));
    names.remove(passed_name.and_then(|passed| names.iter().position(|it| *it == passed.text)).unwrap_or(0));
}
