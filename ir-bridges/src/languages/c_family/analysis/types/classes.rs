//! What C++ adds to the declared types of C: classes with bases and methods, and members that a method names alone.
//! Overloads that disagree, and whatever a template would have to be instantiated for, stay unknown.

use rustc_hash::FxHashSet;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Kind, NodeId};

use super::Typer;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Known, unknown};
use crate::languages::c_family::cpp_kinds::{AnyTemplateInstance, BASES, QUALIFIED_NAME, TEMPLATE_TYPE, is_cpp};
use crate::languages::c_family::kinds::*;

impl Typer<'_, '_> {
    pub(super) fn is_cpp(&self) -> bool {
        is_cpp(&self.document.terms)
    }

    /// The class, union or enumeration that `name` names.
    pub(super) fn class_named(&self, name: &Code) -> Option<Code> {
        let definitions = self.is_cpp().then(|| self.declarations(name, Namespace::Tag).ok())??;
        self.elaborate(definitions.first()?).ok()
    }

    /// Adds the declarations of a member of a class, or else those of its bases.
    pub(super) fn find_in_class(&self, class: &Code, name: &Code, found: &mut Vec<Code>) -> Known<()> {
        let known = found.len();
        self.find_members(&class.child(AnyRecord::MEMBERS).children, name, found)?;
        let (specifiers, is_hidden) = (class.child(AnyRecord::SPECIFIERS), found.len() > known);
        let bases = specifiers.children.iter().filter(|part| part.kind == BASES && !is_hidden);
        for base in bases.flat_map(|bases| &bases.children) {
            match base.kind {
                Kind::ATOM => {
                    self.unfolding(base, || ensure_sufficient_stack(|| self.find_in_class_named(base, name, found)))?
                }
                kind if kind == WORD || base.children.first().is_some_and(|first| first.kind == WORD) => {}
                _ => return unknown(format!("{name} may be a member of {base}, which rwc does not look into")),
            }
        }
        Ok(())
    }

    fn find_in_class_named(&self, class: &Code, name: &Code, found: &mut Vec<Code>) -> Known<()> {
        match &self.declarations(class, Namespace::Tag)?[..] {
            [] => unknown(format!("{name} may be a member of {class}, whose definition was not found")),
            definitions => definitions.iter().try_for_each(|definition| self.find_in_class(definition, name, found)),
        }
    }

    /// The members that a name means inside a method. They hide the file's declarations.
    pub(super) fn implicit_members(&self, name: &Code, site: NodeId) -> Known<Vec<Code>> {
        let (tree, mut found) = (self.document.tree(), Vec::new());
        for outer in tree.ancestors(site) {
            let qualifier = ROUTINE::get_name(tree, outer)
                .filter(|&own| tree.kind(outer) == ROUTINE && tree.kind(own) == QUALIFIED_NAME);
            if matches!(tree.kind(outer), STRUCT | UNION) {
                self.find_in_class(&self.source(outer), name, &mut found)?;
            } else if let Some(class) = qualifier.and_then(|own| tree.child(own, QUALIFIED_NAME::PARTS_START)) {
                self.find_in_class_named(&self.source(class), name, &mut found)?;
            }
            if !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    /// Returns whether `name` appears among the members of a class around `site`, or of a base class that is found.
    /// Bases are looked up by their unqualified names, so the result includes all classes of such a name.
    pub(super) fn is_member_name(&self, name: &[u8], site: NodeId) -> bool {
        let tree = self.document.tree();
        let mut pending = Vec::new();
        for outer in tree.ancestors(site) {
            match tree.kind(outer) {
                STRUCT | UNION => pending.push(self.source(outer)),
                ROUTINE => pending.extend(ROUTINE::get_name(tree, outer).map(|routine_name| self.source(routine_name))),
                _ => {}
            }
        }
        let mut visited_names = FxHashSet::default();
        while let Some(code) = pending.pop() {
            match code.kind {
                STRUCT | UNION if code.child(AnyRecord::MEMBERS).kind == Kind::NONE => {
                    pending.push(code.child(AnyRecord::TAG))
                }
                STRUCT | UNION if contains_member_name(&code.child(AnyRecord::MEMBERS), name) => return true,
                STRUCT | UNION => pending.extend(
                    code.child(AnyRecord::SPECIFIERS).children.iter().filter(|part| part.kind == BASES).cloned(),
                ),
                BASES | QUALIFIED_NAME => pending.extend(code.children.iter().cloned()),
                TEMPLATE_TYPE => pending.push(code.child(AnyTemplateInstance::NAME)),
                TYPE_ALIAS => pending.push(code.child(TYPE_ALIAS::OF)),
                Kind::ATOM if visited_names.insert(code.text.clone()) => {
                    let class_name = Code::token(Kind::ATOM, &code.text);
                    pending.extend(self.declarations(&class_name, Namespace::Tag).unwrap_or_default());
                    let aliases = self.declarations(&class_name, Namespace::Ordinary).unwrap_or_default();
                    pending.extend(aliases.into_iter().filter(|alias| alias.kind == TYPE_ALIAS));
                }
                _ => {}
            }
        }
        false
    }
}

/// Returns whether `name` appears in `members`, outside the parameters and bodies of methods.
fn contains_member_name(members: &Code, name: &[u8]) -> bool {
    let mut pending = vec![members];
    while let Some(code) = pending.pop() {
        match code.kind {
            Kind::ATOM | FIELD if *code.text == *name => return true,
            PARAMETERS | Kind::BLOCK => {}
            _ => pending.extend(&code.children),
        }
    }
    false
}
