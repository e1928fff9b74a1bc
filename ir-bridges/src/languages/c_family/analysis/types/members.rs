//! The members of structures and unions, also those of unnamed members and those that macros declare.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Kind;

use super::Typer;
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Known, unknown, unqualified};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::parse_integer;

impl Typer<'_, '_> {
    pub(super) fn member_type(&self, record: &Code, field: &Code) -> Known<Code> {
        if !matches!(record.kind, STRUCT | UNION) {
            return unknown(format!("{record} is neither a structure nor a union"));
        }
        self.with_definitions(record, |definitions| {
            let mut found = Vec::new();
            for definition in definitions {
                self.find_in_class(definition, field, &mut found)?;
            }
            if found.is_empty() {
                return self.member_by_macro(record, field);
            }
            let declared = self.agreed(field, found.iter().map(|member| self.type_of_member(member)));
            let width = found
                .iter()
                .map(|member| member.child(MEMBER_DECLARATION::WIDTH))
                .find(|width| width.kind != Kind::NONE);
            self.language.last_width.set(width.map(|width| parse_integer(&width.text)));
            declared
        })
    }

    /// What `derive` makes of the definitions of a structure, union or enumeration.
    pub(super) fn with_definitions<T>(&self, tagged: &Code, derive: impl Fn(&[Code]) -> Known<T>) -> Known<T> {
        match tagged.child(AnyTaggedType::TAG) {
            tag if matches!(tag.kind, TAG | Kind::ATOM) => self.declared(&tag, Namespace::Tag, derive),
            _ => derive(std::slice::from_ref(tagged)),
        }
    }

    fn type_of_member(&self, member: &Code) -> Known<Code> {
        if member.kind == ROUTINE { self.declared_type(member) } else { self.specified(member) }
    }

    pub(super) fn find_members(&self, members: &[Code], field: &Code, found: &mut Vec<Code>) -> Known<()> {
        let mut with_body = None;
        for member in members {
            let (written, name) = (member.child(AnyDeclarer::DECLARED_TYPE), member.child(AnyDeclarer::NAME));
            match member.kind {
                // A macro's body declares members as if they were variables.
                MEMBER_DECLARATION | VARIABLE if name.kind != Kind::NONE => {
                    let first = with_body.filter(|_| lacks_body(&written));
                    if name.text == field.text {
                        let complete = |first: &Code| {
                            member.with_child(
                                AnyDeclarer::DECLARED_TYPE,
                                with_base_of(&written, &first.child(AnyDeclarer::DECLARED_TYPE)),
                            )
                        };
                        found.push(first.map_or_else(|| member.clone(), complete));
                    }
                    with_body = first.or(Some(member));
                }
                MEMBER_DECLARATION | TYPE_DECLARATION => {
                    let inner = unqualified(&written).0;
                    if matches!(inner.kind, STRUCT | UNION) && inner.child(AnyRecord::TAG).kind == Kind::NONE {
                        ensure_sufficient_stack(|| {
                            self.find_members(&inner.child(AnyRecord::MEMBERS).children, field, found)
                        })?;
                    }
                }
                Kind::STATEMENT | Kind::BODY => {
                    ensure_sufficient_stack(|| self.find_members(&member.children, field, found))?
                }
                Kind::ATOM | CALL if found.is_empty() => {
                    let expansions = self.expansions(member).unwrap_or_default();
                    self.unfolding(member, || self.find_members(&expansions, field, found))?;
                }
                PARAMETER | ROUTINE if name.text == field.text => found.push(member.clone()),
                _ => {}
            }
        }
        Ok(())
    }

    /// `#define st_mtime st_mtim.tv_sec`
    fn member_by_macro(&self, record: &Code, field: &Code) -> Known<Code> {
        let paths = self.expansions(&field.renamed(Kind::ATOM, &field.text))?;
        if paths.is_empty() {
            return unknown(format!("no member {field} was found in {record}"));
        }
        fn rooted(path: &Code, object: &Code) -> Code {
            match path.kind {
                MEMBER | ARROW | INDEX => path.with_child(
                    AnyAccess::BASE,
                    ensure_sufficient_stack(|| rooted(&path.child(AnyAccess::BASE), object)),
                ),
                _ => Code::new(MEMBER, [object.clone(), path.clone()]),
            }
        }
        let object = Code::new(CAST, [record.clone(), Code::none()]);
        self.unfolding(field, || self.agreed(field, paths.iter().map(|path| self.type_of(&rooted(path, &object)))))
    }
}

fn base(of: &Code) -> &Code {
    let outwards_in = std::iter::successors(Some(of), |of| of.children.first().filter(|_| is_derived(of)));
    outwards_in.last().unwrap_or(of)
}

fn is_derived(of: &Code) -> bool {
    matches!(of.kind, POINTER | ARRAY | FUNCTION_TYPE | QUALIFIED)
}

/// Whether the type is built on one that has neither a tag nor a body, because an earlier declarator holds that.
pub(super) fn lacks_body(of: &Code) -> bool {
    let base = base(of);
    matches!(base.kind, STRUCT | UNION | ENUM)
        && base.children[AnyTaggedType::TAG..].iter().all(|part| part.kind == Kind::NONE)
}

pub(super) fn with_base_of(of: &Code, other: &Code) -> Code {
    if is_derived(of) {
        of.with_child(
            AnyDerivedType::INNER,
            ensure_sufficient_stack(|| with_base_of(&of.child(AnyDerivedType::INNER), other)),
        )
    } else {
        base(other).clone()
    }
}
