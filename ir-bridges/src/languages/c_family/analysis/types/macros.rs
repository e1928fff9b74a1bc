//! Expands macros as trees. Where the text would be grouped otherwise than the tree, the type is not known.

use std::sync::Arc;

use rwc_matcher::bridge::Syntax;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, Kind, NodeId};

use super::{C, Typer};
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Home, Known, Node, unknown};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{get_main_file, get_translation_unit};
use crate::preprocessor::macros::Expansion;
use crate::preprocessor::{Extent, Location};

/// A name or a call, whatever parentheses a macro has put around it. It is compared by identity.
#[derive(Clone)]
pub(super) struct Usage(Code);

impl Usage {
    pub fn of(code: &Code) -> Usage {
        Usage(code.clone())
    }

    fn addresses(&self) -> impl Iterator<Item = usize> {
        let parts = if self.0.kind == CALL { &self.0.children[..] } else { std::slice::from_ref(&self.0) };
        parts.iter().map(Code::address).chain([usize::from(self.0.kind == CALL)])
    }
}

impl PartialEq for Usage {
    fn eq(&self, other: &Usage) -> bool {
        self.addresses().eq(other.addresses())
    }
}

impl Eq for Usage {}

impl std::hash::Hash for Usage {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.addresses().for_each(|address| hasher.write_usize(address));
    }
}

impl Typer<'_, '_> {
    /// What a name or a call may expand to, one for each definition. Empty if it is not the use of a macro.
    ///
    /// One use always gives the same nodes, so that what is found out about those can be remembered too.
    pub(super) fn expansions(&self, usage: &Code) -> Known<Vec<Code>> {
        if !matches!(usage.kind, Kind::ATOM | CALL) {
            return Ok(Vec::new());
        }
        let known = self.language.expansions.borrow().get(&Usage::of(usage)).cloned();
        let bodies = known.unwrap_or_else(|| {
            let bodies = self.expand(usage);
            self.language.expansions.borrow_mut().insert(Usage::of(usage), bodies.clone());
            bodies
        })?;
        Ok(if usage.is_enclosed() { bodies.into_iter().map(Code::enclosed).collect() } else { bodies })
    }

    /// Where the macros that count for a name are those in force.
    pub(super) fn place_of(&self, name: &Code) -> Location {
        match (&name.origin().home, name.site()) {
            (&Home::Outside { file, offset }, _) => Location { file, offset },
            (_, site) => {
                site.map_or(Location::END, |site| Location::in_main_file(self.document.tree().span(site).start))
            }
        }
    }

    fn expand(&self, usage: &Code) -> Known<Vec<Code>> {
        let name = if usage.kind == CALL { usage.child(CALL::CALLEE) } else { usage.clone() };
        let mut bodies = Vec::new();
        for definition in self.definitions(&name) {
            let arguments = usage.children.get(CALL::ARGUMENTS_START..).unwrap_or_default();
            let substitution = Substitution { definition: &definition, name: &name, arguments };
            let body = match definition.body[..] {
                _ if definition.parameters.is_some() && usage.kind != CALL => continue,
                [] => Code::none(),
                [_] => substitution.body().pop().unwrap_or_else(Code::none),
                _ => return unknown(format!("the macro {name} does not stand for one expression or type")),
            };
            // `#define name prefixed_name` changes the declaration of the name as it changes each use.
            let is_declared = || self.declarations(&name, Namespace::Ordinary).is_ok_and(|found| !found.is_empty());
            if definition.parameters.is_none() && body.kind == Kind::ATOM && is_declared() && !self.is_taken(&body) {
                continue;
            }
            bodies.push(match definition.parameters {
                None if usage.kind == CALL => usage.with_child(CALL::CALLEE, body),
                _ => body,
            });
        }
        bodies.dedup();
        Ok(bodies)
    }

    pub(super) fn definitions(&self, name: &Code) -> Vec<Arc<Expansion>> {
        if name.kind != Kind::ATOM || name.macros().any(|outer| outer.text == name.text) {
            return Vec::new();
        }
        // A header's macro would have changed the file's own declaration of the name as it changes each use.
        let Ok(own) = self.own_declarations(name, Namespace::Ordinary) else { return Vec::new() };
        if own.is_local || (own.is_certain && !get_main_file(self.document).has_macro_directive(&name.text)) {
            return Vec::new();
        }
        let within = |extent| {
            let unit = get_translation_unit(self.document, extent);
            unit.find_macros_assuming(&name.text, self.place_of(name), self.viewpoint_offset())
        };
        match within(Extent::Project) {
            project if project.is_certain => project.all,
            project if project.all.is_empty() && self.is_certain_in_project(name, Namespace::Ordinary) => Vec::new(),
            _ => within(Extent::All).all,
        }
    }

    /// Whether some builds seem to declare the name instead of defining it, in a way that cannot be read.
    pub(super) fn may_be_no_macro(&self, name: &Code) -> bool {
        let has_rival = |extent| {
            get_translation_unit(self.document, extent).has_alternative_declaration(
                &name.text,
                self.place_of(name),
                self.viewpoint_offset(),
            )
        };
        has_rival(Extent::Project) && has_rival(Extent::All)
    }
}

pub(super) struct Substitution<'s> {
    pub definition: &'s Expansion,
    pub name: &'s Code,
    pub arguments: &'s [Code],
}

impl Substitution<'_> {
    pub fn body(&self) -> Vec<Code> {
        let mut parts = Vec::new();
        self.definition.body.iter().for_each(|&part| self.apply(part, &mut parts));
        parts
    }

    /// Adds several nodes for `__VA_ARGS__`.
    fn apply(&self, node: NodeId, out: &mut Vec<Code>) {
        let tree = &self.definition.tree;
        let (mut kind, flags) = (tree.kind(node), tree.flags(node));
        if kind == Kind::NONE {
            return out.push(Code::none());
        } else if let Some(arguments) = (kind == Kind::ATOM).then(|| self.arguments_of(tree.text(node))).flatten() {
            let is_enclosed = flags.contains(Flags::PARENTHESISED);
            let placed = |argument: &Code| if is_enclosed { argument.clone().enclosed() } else { argument.clone() };
            return out.extend(arguments.iter().map(placed));
        }
        let parts = tree.children(node);
        let mut children = Vec::with_capacity(parts.len());
        ensure_sufficient_stack(|| parts.iter().for_each(|&part| self.apply(part, &mut children)));
        let mut text: Box<[u8]> = if C.signature().is_token(kind) { tree.text(node).into() } else { Box::default() };
        match kind {
            // It only removes the comma before an empty list.
            PASTE if tree.size(node) == 2 => return out.extend(children),
            PASTE if children.iter().all(|part| part.children.is_empty()) => {
                text = children.drain(..).flat_map(|part| part.text.to_vec()).collect();
                kind = match text.first() {
                    Some(b'0'..=b'9' | b'.') => crate::languages::c_family::parser::number_kind(&text),
                    _ => Kind::ATOM,
                };
            }
            STRUCT | UNION | ENUM if children.get(AnyTaggedType::TAG).is_some_and(|tag| tag.kind == Kind::ATOM) => {
                children[AnyTaggedType::TAG] =
                    children[AnyTaggedType::TAG].renamed(TAG, &children[AnyTaggedType::TAG].text);
            }
            _ => {}
        }
        out.push(Node { kind, text, children, home: Home::Macro(self.name.clone()), flags }.into());
    }

    fn arguments_of(&self, name: &[u8]) -> Option<&[Code]> {
        let parameters = self.definition.parameters.as_ref()?;
        let index = parameters.iter().position(|parameter| parameter == name)?;
        // The last parameter takes all further arguments.
        let end = if index + 1 == parameters.len() { self.arguments.len() } else { index + 1 };
        Some(self.arguments.get(index..end).unwrap_or_default())
    }
}
