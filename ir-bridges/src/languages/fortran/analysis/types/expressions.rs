//! The types of names, references, components and literals.

use std::sync::Arc;

use rwc_matcher::term::Kind;

use super::default_kinds::FileKinds;
use super::lookup::Found;
use super::numeric::family;
use super::table::{Entity, Role, Table};
use super::{Typer, any_string, element, integer, primitive, rank, shaped};
use crate::analysis::types::{Code, Known, unknown};
use crate::kinds::*;
use crate::languages::fortran::analysis::intrinsics::is_intrinsic_name;
use crate::languages::fortran::kinds::*;

/// An entity, and the scopes whose implicit rules apply to it.
type Declared = (Entity, Vec<Arc<Table>>);

impl Typer<'_, '_> {
    pub(super) fn own_type(&self, expression: &Code) -> Option<Known<Code>> {
        if self.document.analysis::<FileKinds>().is_ambiguous {
            return Some(unknown("the commands of the compilation database give this file different default kinds"));
        }
        let text = &expression.text;
        let get_child = |index| expression.child(index);
        Some(match expression.kind {
            Kind::ATOM => self.name_type(expression),
            CALL => self.reference_type(
                &get_child(CALL::CALLEE),
                expression.children.get(CALL::ARGUMENTS_START..).unwrap_or_default(),
            ),
            Kind::INTEGER => Ok(primitive("integer")),
            REAL if text.to_ascii_lowercase().contains(&b'q') => Ok(self.create_type("real", &integer(16))),
            REAL => Ok(primitive(if text.to_ascii_lowercase().contains(&b'd') { "double precision" } else { "real" })),
            LOGICAL => Ok(primitive("logical")),
            STRING => {
                let length = bstr::ByteSlice::replace(&text[1..text.len() - 1], "\"\"", "\"").len();
                Ok(Code::new(PARAMETERISED, [primitive("character"), integer(length)]))
            }
            KINDED => self
                .type_of(&get_child(KINDED::LITERAL))
                .map(|plain| Code::new(PARAMETERISED, [primitive(family(&plain)), get_child(KINDED::KIND)])),
            COMPLEX => [get_child(COMPLEX::REAL), get_child(COMPLEX::IMAGINARY)].iter().try_fold(
                primitive("complex"),
                |whole, part| match self.type_of(part)? {
                    part if family(&part) == "real" && whole == primitive("complex") => {
                        Ok(self.create_type("complex", &self.get_kind(&part)))
                    }
                    part => self.common_type(&whole, &part),
                },
            ),
            PARENTHESES | COINDEXED | IMPLIED_LOOP | SHAPED | SIZED | INITIALISED
                if !matches!(get_child(AnyWrapper::INNER).kind, PRIMITIVE | PARAMETERISED | DERIVED) =>
            {
                self.type_of(&get_child(AnyWrapper::INNER))
            }
            SIZED | SHAPED => Ok(expression.clone()),
            KEYWORD => self.type_of(&get_child(KEYWORD::VALUE)),
            TYPED => Ok(get_child(TYPED::OF)),
            ELEMENTS => self.type_of(&get_child(ELEMENTS::ELEMENTS_START)).map(|of| shaped(element(&of), 1)),
            POWER | CONCATENATE | EQUIVALENT | NOT_EQUIVALENT => self.operation(expression),
            DEFINED_BINARY | DEFINED_UNARY => unknown("the program defines that operator"),
            _ => return None,
        })
    }

    pub(super) fn component_type(&self, record: &Code, field: &Code) -> Known<Code> {
        let own = match &*field.text {
            b"re" | b"im" if family(&element(record)) == "complex" => {
                self.create_type("real", &self.get_kind(&element(record)))
            }
            _ => {
                self.component(record, field).and_then(|(entity, scopes)| self.entity_type(field, &entity, &scopes))?
            }
        };
        Ok(shaped(element(&own), rank(&own).max(rank(record))))
    }

    /// Whether a variable or a component has the `pointer` attribute.
    pub(super) fn is_pointer(&self, subject: &Code) -> Known<bool> {
        Ok(match subject.kind {
            Kind::ATOM => match self.find(subject)? {
                Found::Entity(entity, _) if !entity.is_pointer && self.may_have_macro_attribute(&entity, "pointer") => {
                    return unknown(format!("a macro in the declaration of {subject} may make it a pointer"));
                }
                found => matches!(found, Found::Entity(Entity { is_pointer: true, .. }, _)),
            },
            MEMBER => self
                .component(&self.type_of(&subject.child(MEMBER::OBJECT))?, &subject.child(MEMBER::FIELD))
                .is_ok_and(|(entity, _)| entity.is_pointer),
            _ => false,
        })
    }

    /// The highest rank among some expressions.
    pub(super) fn widest<'c>(&self, mut operands: impl Iterator<Item = &'c Code>) -> Known<usize> {
        operands.try_fold(0, |widest, operand| Ok(rank(&self.type_of(operand)?).max(widest)))
    }

    fn name_type(&self, name: &Code) -> Known<Code> {
        match self.find(name)? {
            Found::Entity(entity, scopes) => self.entity_type(name, &entity, &scopes),
            Found::Associate { selector, guard } => {
                let selected = self.type_of(&selector)?;
                Ok(guard.map_or(selected.clone(), |guard| shaped(guard, rank(&selected))))
            }
            Found::Nothing(scopes) => self.undeclared_type(name, &scopes),
        }
    }

    /// A name that the host uses is the host's, so both must give it the same type.
    pub(super) fn undeclared_type(&self, name: &Code, scopes: &[Arc<Table>]) -> Known<Code> {
        let own = self.implicit_type(name, scopes)?;
        let mut in_hosts = (1..scopes.len()).filter_map(|host| self.implicit_type(name, &scopes[host..]).ok());
        match in_hosts.all(|other| other == own) {
            true => Ok(own),
            false => unknown(format!("{name} may belong to the host, whose implicit rules differ")),
        }
    }

    fn entity_type(&self, name: &Code, entity: &Entity, scopes: &[Arc<Table>]) -> Known<Code> {
        let scalar = match &entity.role {
            Role::Untyped(reason) => return unknown(format!("{name} {reason}")),
            Role::Variable | Role::Constant(_) | Role::External if entity.types.is_empty() => {
                self.implicit_type(name, scopes)?
            }
            Role::Variable | Role::Constant(_) | Role::External => {
                self.agreed(name, entity.types.iter().map(|written| self.expand_type(written)))?
            }
            _ => return unknown(format!("{name} is no variable")),
        };
        if entity.has_any_rank || (entity.ranks.is_empty() && self.may_have_macro_attribute(entity, "dimension")) {
            return unknown(format!("{name} may have any rank"));
        }
        let is_scalar_in_an_arm = !entity.ranks.is_empty() && entity.ranks.len() < entity.types.len();
        let ranks = entity.ranks.iter().copied().chain((entity.ranks.is_empty() || is_scalar_in_an_arm).then_some(0));
        self.agreed(name, ranks.map(|rank| Ok(shaped(scalar.clone(), rank))))
    }

    /// Of `f(…)`: an element, a section, a substring, a function's result or a constructor.
    fn reference_type(&self, callee: &Code, arguments: &[Code]) -> Known<Code> {
        let (name, (entity, scopes)) = match callee.kind {
            Kind::ATOM => match self.find(callee)? {
                Found::Entity(entity, scopes) => (callee.clone(), (entity, scopes)),
                Found::Nothing(_) if is_intrinsic_name(&callee.text) => return self.intrinsic_type(callee, arguments),
                Found::Nothing(scopes) => return self.undeclared_type(callee, &scopes),
                Found::Associate { .. } => return self.part_type(&self.type_of(callee)?, arguments),
            },
            MEMBER => (
                callee.child(MEMBER::FIELD),
                self.component(&self.type_of(&callee.child(MEMBER::OBJECT))?, &callee.child(MEMBER::FIELD))?,
            ),
            _ => return self.part_type(&self.type_of(callee)?, arguments),
        };
        let is_part = !entity.ranks.is_empty() || arguments.iter().any(|argument| argument.kind == RANGE);
        match &entity.role {
            Role::Variable | Role::Constant(_) if is_part => {
                let part = self.part_type(&self.entity_type(&name, &entity, &scopes)?, arguments)?;
                let outer = if callee.kind == MEMBER { rank(&self.type_of(&callee.child(MEMBER::OBJECT))?) } else { 0 };
                Ok(shaped(element(&part), rank(&part).max(outer)))
            }
            Role::Intrinsic => self.intrinsic_type(&name, arguments),
            // A type alone does not make an intrinsic function something else.
            Role::Variable if entity.is_only_typed() && is_intrinsic_name(&name.text) => {
                self.intrinsic_type(&name, arguments)
            }
            _ => self.result_type(&name, &(entity, scopes), arguments),
        }
    }

    fn result_type(&self, name: &Code, (entity, scopes): &Declared, arguments: &[Code]) -> Known<Code> {
        match &entity.role {
            Role::Function { table, result, is_elemental, is_interface } => {
                let hosts = scopes.iter().filter(|_| !is_interface);
                let (scopes, result) =
                    (Vec::from_iter([table].into_iter().chain(hosts).cloned()), name.renamed(Kind::ATOM, result));
                let declared =
                    self.entity_type(&result, &table.entities.get(&result.text).cloned().unwrap_or_default(), &scopes)?;
                Ok(if *is_elemental { shaped(declared, self.widest(arguments.iter())?) } else { declared })
            }
            Role::Type { .. } => Ok(Code::new(DERIVED, [Code::token(WORD, "type"), name.clone()])),
            Role::Procedures(specifics) if !is_intrinsic_name(&name.text) => self.unfolding(name, || {
                let results = specifics
                    .iter()
                    .filter(|specific| {
                        specifics.len() == 1 || name.kind == FIELD || !self.cannot_take(specific, arguments)
                    })
                    .map(|specific| self.reference_type(&specific.renamed(Kind::ATOM, &specific.text), arguments));
                self.agreed(name, results)
                    .or_else(|_| unknown(format!("which procedure {name} stands for is not known")))
            }),
            _ => self.entity_type(name, entity, scopes),
        }
    }

    /// Whether it is certain that a generic call with these arguments does not mean this function.
    fn cannot_take(&self, specific: &Code, arguments: &[Code]) -> bool {
        let Ok(Found::Entity(Entity { role: Role::Function { table, is_elemental, .. }, .. }, hosts)) =
            self.find(specific)
        else {
            return false;
        };
        let scopes = Vec::from_iter([table.clone()].into_iter().chain(hosts));
        arguments.iter().enumerate().any(|(index, argument)| {
            let keyword = (argument.kind == KEYWORD).then(|| argument.child(KEYWORD::NAME).text.clone());
            let dummy =
                keyword.or_else(|| table.dummies.get(index).cloned()).filter(|dummy| table.dummies.contains(dummy));
            let Some((dummy, entity)) = dummy.and_then(|dummy| table.entities.get_key_value(&dummy)) else {
                return true;
            };
            let wanted = self.entity_type(&specific.renamed(Kind::ATOM, dummy), entity, &scopes);
            let (Ok(wanted), Ok(given)) = (wanted, self.type_of(argument)) else { return false };
            let has_other_rank = !is_elemental && rank(&wanted) != rank(&given);
            has_other_rank || self.differ(&element(&wanted), &element(&given))
        })
    }

    /// Each range and each vector among the subscripts leaves a dimension.
    fn part_type(&self, whole: &Code, subscripts: &[Code]) -> Known<Code> {
        if rank(whole) == 0 {
            return if family(whole) == "character" { Ok(any_string()) } else { unknown("a scalar has subscripts") };
        }
        let dimensions = |subscript: &Code| {
            if subscript.kind == RANGE { Ok(1) } else { self.type_of(subscript).map(|of| rank(&of)) }
        };
        Ok(shaped(element(whole), subscripts.iter().map(dimensions).sum::<Known<usize>>()?))
    }

    pub(super) fn component(&self, record: &Code, field: &Code) -> Known<Declared> {
        let name = match element(record) {
            derived if derived.kind == DERIVED => derived.child(DERIVED::OF),
            other => return unknown(format!("{other} is not a derived type")),
        };
        let name = if name.kind == CALL { name.child(CALL::CALLEE) } else { name };
        let Found::Entity(Entity { role: Role::Type { components, parent }, .. }, scopes) = self.find(&name)? else {
            return unknown(format!("no definition of the type {name} was found"));
        };
        let parent = parent.map(|parent| Code::new(DERIVED, [Code::token(WORD, "type"), parent]));
        match (components.entities.get(&field.text), parent) {
            (Some(entity), _) => Ok((entity.clone(), scopes)),
            (None, Some(parent)) if parent.child(DERIVED::OF).text == field.text => {
                Ok((Entity { types: vec![parent], ..Entity::default() }, scopes))
            }
            (None, Some(parent)) => self.unfolding(&name, || self.component(&parent, field)),
            (None, None) => unknown(format!("no component {field} was found in {name}")),
        }
    }
}
