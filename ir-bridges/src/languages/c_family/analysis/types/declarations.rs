//! From a name to its declarations: in the enclosing function, else in the file, else in the headers.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Kind, NodeId};
use rwc_matcher::{Analysis, Document};

use super::declarers::{Declarer, declarers, with_shared_body};
use super::{C, Typer};
use crate::analysis::scopes::{Namespace, Scopes};
use crate::analysis::types::{Code, Known, unknown};
use crate::languages::c_family::analysis::headers::PreprocessedDeclarations;
use crate::languages::c_family::analysis::headers::find_header_mentions;
use crate::languages::c_family::analysis::headers::find_own_mentions;
use crate::languages::c_family::analysis::headers::find_preprocessed_mentions;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::{get_main_file, get_translation_unit};
use crate::preprocessor::Extent;

/// What the headers declare, by extent and namespace.
#[derive(Default)]
struct InHeaders(RefCell<[[ByName; 2]; 2]>);

type ByName = FxHashMap<Box<[u8]>, Rc<[Declarer]>>;

impl Analysis for InHeaders {
    fn compute(_: &Document) -> InHeaders {
        InHeaders::default()
    }
}

impl Typer<'_, '_> {
    /// The nodes that may declare a name or define a tag, without the bodies of functions.
    pub(super) fn declarations(&self, name: &Code, namespace: Namespace) -> Known<Vec<Code>> {
        Ok(self.placed_declarations(name, namespace)?.into_iter().map(|declarer| declarer.code).collect())
    }

    /// The same, or else those that only the preprocessor finds in the system's headers.
    fn all_declarations(&self, name: &Code, namespace: Namespace) -> Known<Vec<Code>> {
        let mut found = self.declarations(name, namespace)?;
        if found.is_empty() && namespace == Namespace::Ordinary {
            let mentions = find_preprocessed_mentions(self.document, &name.text);
            found.extend(declarers(mentions, namespace).into_iter().map(|declarer| declarer.code));
        }
        Ok(found)
    }

    pub(super) fn placed_declarations(&self, name: &Code, namespace: Namespace) -> Known<Vec<Declarer>> {
        let Own { mut all, is_certain, .. } = self.own_declarations(name, namespace)?;
        if is_certain {
            return Ok(all);
        }
        let extent = if self.is_certain_in_project(name, namespace) { Extent::Project } else { Extent::All };
        let in_headers = self.header_declarers(name, namespace, extent);
        all.extend(self.through_macros(name, in_headers.to_vec()));
        get_translation_unit(self.document, extent)
            .retain_compatible(self.viewpoint_offset(), &mut all, |declarer| declarer.location);
        Ok(all)
    }

    /// Whether every build reads the declarations in the project's headers, so that the system's can add nothing.
    pub(super) fn is_certain_in_project(&self, name: &Code, namespace: Namespace) -> bool {
        let (unit, found) = (
            get_translation_unit(self.document, Extent::Project),
            self.header_declarers(name, namespace, Extent::Project),
        );
        let is_certain = |one: &Declarer| {
            one.code.kind != CALL && one.location.is_some_and(|location| unit.is_compiled(location) == Some(true))
        };
        !found.is_empty() && found.iter().all(is_certain)
    }

    pub(super) fn viewpoint_offset(&self) -> u32 {
        self.viewpoint.get().map_or(u32::MAX, |node| self.document.tree().span(node).start)
    }

    /// What `derive` makes of a name's declarations. If they leave it unknown, the build's own view is asked.
    pub(super) fn declared<T>(
        &self,
        name: &Code,
        namespace: Namespace,
        derive: impl Fn(&[Code]) -> Known<T>,
    ) -> Known<T> {
        let declarations = self.all_declarations(name, namespace)?;
        let answer = if declarations.is_empty() { self.undeclared(name) } else { derive(&declarations) };
        let Err(reason) = &answer else { return answer };
        // Every arm of the file's own `#if`s is code, whichever the build takes.
        if declarations.len() == 1 || !self.own_declarations(name, namespace)?.all.is_empty() {
            return answer;
        }
        match &self.document.analysis::<PreprocessedDeclarations>().0 {
            Some(Ok(exact)) => {
                let found = declarers(exact.find_mentions(&name.text), namespace);
                if found.is_empty() { answer } else { derive(&Vec::from_iter(found.into_iter().map(|one| one.code))) }
            }
            Some(Err(refusal)) => unknown(format!("{}, and {refusal}", reason.0)),
            None => answer,
        }
    }

    pub(super) fn own_declarations(&self, name: &Code, namespace: Namespace) -> Known<Own> {
        if let Some(local) = self.inner_declarations(name, namespace)? {
            let all = local.into_iter().map(|code| Declarer { code, location: None }).collect();
            return Ok(Own { all, is_certain: true, is_local: true });
        }
        let offset = name.site().map_or(self.viewpoint_offset(), |site| self.document.tree().span(site).start);
        let all = declarers(find_own_mentions(self.document, &name.text, offset), namespace);
        let all = self.through_macros(name, all);
        let is_implied = |one: &Declarer| {
            one.location.is_some_and(|at| get_main_file(self.document).header.index.branches.implies(offset, at.offset))
        };
        Ok(Own { is_certain: all.iter().any(is_implied), all, is_local: false })
    }

    /// Those in the function or the class around the name.
    pub(super) fn inner_declarations(&self, name: &Code, namespace: Namespace) -> Known<Option<Vec<Code>>> {
        let Some(site) = name.site() else { return Ok(None) };
        if let Some(by_macro) = self.declared_by_local_macro(name, namespace) {
            return Ok(Some(by_macro));
        }
        if let Some(hidden) = self.find_hidden_declarations(name, namespace, site)? {
            return Ok(Some(hidden));
        }
        match self.local_declarations(name, namespace, site)? {
            None if namespace == Namespace::Ordinary && self.is_cpp() => {
                Ok(Some(self.implicit_members(name, site)?).filter(|all| !all.is_empty()))
            }
            local => Ok(local),
        }
    }

    pub(super) fn is_taken(&self, name: &Code) -> bool {
        !self.definitions(name).is_empty()
            || self.all_declarations(name, Namespace::Ordinary).map_or(true, |declarations| !declarations.is_empty())
    }

    pub(super) fn has_visible_declaration(&self, name: &[u8], site: NodeId) -> bool {
        let local_name = Code::name_at(name, site);
        if !self.definitions(&local_name).is_empty() || (self.is_cpp() && self.is_member_name(name, site)) {
            return true;
        }
        // An undecided lookup in a class says nothing about the scopes around the class.
        let declarations = self
            .all_declarations(&local_name, Namespace::Ordinary)
            .or_else(|_| self.all_declarations(&Code::token(Kind::ATOM, name), Namespace::Ordinary));
        declarations.is_ok_and(|declarations| !declarations.is_empty())
    }

    pub(super) fn missing_header(&self) -> Option<String> {
        get_translation_unit(self.document, Extent::All).includes.missing_header.as_ref().map(|name| {
            match name.as_str() {
                "" => "a macro names one of the headers".to_owned(),
                _ => format!("the header `{name}` was not found (name its directory with -I)"),
            }
        })
    }

    fn undeclared<T>(&self, name: &Code) -> Known<T> {
        let remedy = self.missing_header().map(|missing| format!("; {missing}")).unwrap_or_default();
        unknown(format!("no declaration of {name} was found{remedy}"))
    }

    pub(super) fn header_declarers(&self, name: &Code, namespace: Namespace, extent: Extent) -> Rc<[Declarer]> {
        let (memory, table) = (self.document.analysis::<InHeaders>(), usize::from(namespace == Namespace::Tag));
        let known = memory.0.borrow()[extent as usize][table].get(&name.text).cloned();
        known.unwrap_or_else(|| {
            let unit = get_translation_unit(self.document, extent);
            let found = declarers(find_header_mentions(self.document, extent, &name.text), namespace).into_iter();
            let found: Rc<[_]> =
                found.map(|one| Declarer { code: self.alias_by_macro(&unit, one.code), ..one }).collect();
            memory.0.borrow_mut()[extent as usize][table].insert(name.text.clone(), found.clone());
            found
        })
    }

    /// `None` if the name is not declared inside the item.
    fn local_declarations(&self, name: &Code, namespace: Namespace, site: NodeId) -> Known<Option<Vec<Code>>> {
        let (tree, scopes) = (self.document.tree(), Scopes::of::<C>(self.document));
        if scopes.lookup(tree, Namespace::MacroParameter, &name.text, site).is_some() {
            return unknown(format!("{name} is a macro's parameter, and may stand for anything"));
        }
        let Some(latest) = scopes.lookup(tree, namespace, &name.text, site).filter(|found| scopes.is_local(found))
        else {
            return Ok(None);
        };
        let (all, offset) = (scopes.declarations(), tree.span(site).start);
        let item = tree.ancestors(latest.name).take_while(|&outer| outer != tree.root()).last().unwrap_or(site);
        let earlier = all[..=all.element_offset(latest).unwrap_or_default()].iter().rev();
        let earlier = earlier.take_while(|one| tree.contains(item, one.name));
        let same_name = earlier.take_while(|one| one.namespace == namespace && tree.text(one.name) == &*name.text);
        let (mut declarers, mut scope) = (Vec::new(), None);
        // One in an arm of an `#if` hides an outer one only in some configurations.
        for one in same_name.filter(|one| one.scope >= site && scopes.is_local(one)) {
            let start = tree.span(one.name).start;
            if scope.is_some_and(|scope| scope != one.scope) {
                break;
            } else if !tree.get_branches().are_mutually_exclusive(start, offset) {
                declarers.push(one.declarer);
                scope = scope.or(get_main_file(self.document)
                    .header
                    .index
                    .branches
                    .implies(offset, start)
                    .then_some(one.scope));
            }
        }
        // A parameter of a K&R definition has its type in a declaration of its own.
        if declarers.len() > 1 {
            declarers.retain(|&node| {
                tree.kind(node) != PARAMETER || tree.kind(tree.children(node)[PARAMETER::OF]) != Kind::NONE
            });
        }
        let mut found: Vec<_> = declarers.into_iter().map(|node| self.local_declarer(node)).collect();
        if scope.is_none() {
            let outside = find_own_mentions(self.document, &name.text, offset);
            let outside = self.through_macros(name, self::declarers(outside, namespace));
            found.extend(outside.into_iter().map(|declarer| declarer.code));
        }
        Ok(Some(found).filter(|found| !found.is_empty()))
    }

    fn local_declarer(&self, node: NodeId) -> Code {
        let tree = self.document.tree();
        let code = with_shared_body(tree, node, self.source(node), &|first| self.source(first));
        let is_parameter = tree.parent(node).is_some_and(|list| tree.kind(list) == PARAMETER_DECLARATIONS);
        if is_parameter { Code::new(PARAMETER, code.children[..3].to_vec()) } else { code }
    }
}

/// The declarations of a name in the document.
pub(super) struct Own {
    pub all: Vec<Declarer>,
    /// One of them holds in every configuration, so the headers can add nothing.
    pub is_certain: bool,
    pub is_local: bool,
}
