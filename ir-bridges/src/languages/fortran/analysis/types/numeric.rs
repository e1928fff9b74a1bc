//! Kinds, the spellings of a type, and the types that operators give.
//!
//! A kind has a value if it is a literal, or a constant that leads to one of the usual ways to ask for it. Values are
//! numbers of bytes, as in gfortran, ifx and flang.

use std::sync::Arc;

use rwc_matcher::term::{Kind, NodeId, Tree};

use super::default_kinds::FileKinds;
use super::lookup::Found;
use super::table::Role;
use super::{Typer, any_string, base, element, integer, primitive, rank, shaped};
use crate::analysis::types::{Code, Home, Known, Unknown, unknown};
use crate::kinds::*;
use crate::languages::fortran::analysis::intrinsics::named_kind;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::preprocessing::{find_macros_in_any_case, find_named_macros, has_macros};
use crate::preprocessor::macros::Expansion;

impl Typer<'_, '_> {
    pub(super) fn operation(&self, operation: &Code) -> Known<Code> {
        let operands = operation.children.iter().skip(usize::from(operation.kind == CONDITIONAL));
        let types = operands.map(|operand| self.type_of(operand)).collect::<Known<Vec<_>>>()?;
        let (left, right) = (element(&types[0]), element(&types[types.len() - 1]));
        let result = match operation.kind {
            CONDITIONAL => left,
            _ if left.kind == DERIVED || right.kind == DERIVED => return unknown("the program defines that operator"),
            CONCATENATE => any_string(),
            LOGICAL_NOT | LOGICAL_AND | LOGICAL_OR | EQUIVALENT | NOT_EQUIVALENT if left == right => left,
            kind if (EQUAL..=GREATER_EQUAL).contains(&kind) => primitive("logical"),
            _ => self.common_type(&left, &right)?,
        };
        Ok(shaped(result, types.iter().map(rank).max().unwrap_or(0)))
    }

    /// The type of a sum.
    pub(super) fn common_type(&self, left: &Code, right: &Code) -> Known<Code> {
        let level = |of: &Code| ["logical", "integer", "real", "complex"].iter().position(|&name| family(of) == name);
        let (Some(first), Some(second)) = (level(left), level(right)) else {
            return unknown("its operands are not numbers");
        };
        let (high, low) = if first >= second { (left, right) } else { (right, left) };
        if self.get_kind(left) == self.get_kind(right) || (family(low) == "integer" && first != second) {
            return Ok(high.clone());
        }
        match (self.kind_value(&self.get_kind(high)), self.kind_value(&self.get_kind(low))) {
            (Some(own), Some(other)) if own >= other => Ok(high.clone()),
            (Some(_), Some(_)) if first == second => Ok(low.clone()),
            (Some(_), Some(_)) => Ok(self.create_type(family(high), &self.get_kind(low))),
            _ => unknown("the kinds of its operands cannot be compared"),
        }
    }

    /// The other ways to write a scalar type: `real*8`, `real(8)`, `real(kind=8)` and `double precision` are one.
    pub(super) fn spellings(&self, of: &Code) -> Vec<Code> {
        let name = family(of);
        let parameterised = |keyword: &str, value: &Code| {
            let named = Code::new(KEYWORD, [Code::token(FIELD, keyword), value.clone()]);
            [value.clone(), named].map(|parameter| Code::new(PARAMETERISED, [primitive(name), parameter]))
        };
        let sized = |length: Code| Code::new(SIZED, [primitive(name), length]);
        let mut all = Vec::new();
        if name == "character" {
            let length = parameter(of, "len").unwrap_or_else(|| integer(1));
            all.extend(
                parameterised("len", &length).into_iter().chain((length == integer(1)).then(|| primitive(name))),
            );
            all.push(sized(length));
        } else if !name.is_empty() {
            let kind = self.get_kind(of);
            let kinds = self.document.analysis::<FileKinds>();
            all.extend(parameterised(
                "kind",
                &parameter(of, "kind").filter(|_| of.kind != SIZED).unwrap_or(kind.clone()),
            ));
            if let Some(value) = self.kind_value(&kind) {
                for written_kind in kinds.options.list_written_kinds(name, value) {
                    all.extend(parameterised("kind", &integer(written_kind)));
                    all.push(sized(integer(if name == "complex" { 2 * written_kind } else { written_kind })));
                }
                all.extend(self.list_plain_types(name, &integer(value)));
            }
        }
        all.retain(|spelling| spelling != of);
        all
    }

    /// Whether it is certain that two intrinsic types are not the same but for their lengths.
    pub(super) fn differ(&self, left: &Code, right: &Code) -> bool {
        let kinds = || self.kind_value(&self.get_kind(left)).zip(self.kind_value(&self.get_kind(right)));
        let is_any = |of: &Code| of.kind == DERIVED && of.child(DERIVED::OF).kind != Kind::ATOM;
        !is_any(left)
            && !is_any(right)
            && (family(left) != family(right)
                || (!matches!(family(left), "" | "character") && kinds().is_some_and(|(left, right)| left != right)))
    }

    /// The expression for the kind of a numeric or logical type.
    pub(super) fn get_kind(&self, of: &Code) -> Code {
        let kinds = self.document.analysis::<FileKinds>();
        let bytes = || str::from_utf8(&of.child(SIZED::LENGTH).text).ok()?.parse::<i64>().ok();
        let written_kind = match of.kind {
            SIZED
                if family(of) == "complex"
                    && let Some(bytes) = bytes() =>
            {
                Some(integer(bytes / 2))
            }
            _ => parameter(of, "kind"),
        };
        match written_kind {
            None => integer(kinds.options.get_default_kind(&base(of).text)),
            Some(kind) if !kinds.options.has_promotions() => kind,
            Some(kind) => {
                self.kind_value(&kind).map_or(kind, |value| integer(kinds.options.promote_kind(family(of), value)))
            }
        }
    }

    /// The type of `family` with `kind`, in its plainest spelling.
    pub(super) fn create_type(&self, family: &str, kind: &Code) -> Code {
        let plain_type = self.list_plain_types(family, kind).into_iter().next();
        plain_type.unwrap_or_else(|| Code::new(PARAMETERISED, [primitive(family), kind.clone()]))
    }

    /// The types of `family` that have `kind` without a parameter.
    fn list_plain_types(&self, family: &str, kind: &Code) -> Vec<Code> {
        let kinds = self.document.analysis::<FileKinds>();
        let double_name = match family {
            "real" => Some("double precision"),
            "complex" => Some("double complex"),
            _ => None,
        };
        let has_kind = |name: &&str| *kind == integer(kinds.options.get_default_kind(name.as_bytes()));
        [family].into_iter().chain(double_name).filter(has_kind).map(primitive).collect()
    }

    /// The spellings of the types that differ from `of` only in their kind.
    pub(super) fn list_spellings_of_all_kinds(&self, of: &Code) -> Vec<Code> {
        let types = [1, 2, 4, 8, 10, 16].map(|kind| self.create_type(family(of), &integer(kind)));
        types.into_iter().flat_map(|other| self.spellings(&other).into_iter().chain([other])).collect()
    }

    /// Returns a reason if the kind of `of` has no known value.
    pub(super) fn explain_unknown_kind(&self, of: &Code) -> Option<Unknown> {
        let kind = parameter(of, "kind").filter(|_| !matches!(family(of), "character" | ""))?;
        if self.kind_value(&kind).is_some() {
            return None;
        }
        let is_macro = !self.list_macro_bodies(&kind).is_empty();
        let cause = if is_macro { "is a macro whose definitions have no common value" } else { "has no known value" };
        Some(Unknown(format!("its kind {kind} {cause}")))
    }

    /// What `name` may expand to. The result is empty unless it is a macro.
    fn list_macro_bodies(&self, name: &Code) -> Vec<Code> {
        if name.kind != Kind::ATOM || !has_macros(self.document) {
            return Vec::new();
        }
        // A declaration in an included file has no location in this one.
        let tree = self.document.tree();
        let site = name.site().or(self.viewpoint.get()).unwrap_or(tree.root());
        let definitions = match name.home {
            Home::Source(node) => find_named_macros(self.document, node),
            Home::Module(_) => Vec::new(),
            _ => find_macros_in_any_case(self.document, site, &name.text),
        };
        let convert = |definition: &Arc<Expansion>| match definition.body[..] {
            [body] if !definition.is_function_like() => self.convert_macro_body(&definition.tree, body, site),
            _ => Code::new(EMPTY, []),
        };
        definitions.iter().map(convert).collect()
    }

    fn convert_macro_body(&self, definition: &Tree, node: NodeId, site: NodeId) -> Code {
        let convert_child = &mut |child| self.convert_macro_body(definition, child, site);
        Code::of_node(definition, self.document.terms.signature(), node, Home::Near(site), convert_child)
    }

    fn kind_value(&self, kind: &Code) -> Option<i64> {
        let argument = |index| {
            Some(kind.child(index)).map(|one| if one.kind == KEYWORD { one.child(KEYWORD::VALUE) } else { one })
        };
        match (kind.kind, &*kind.child(CALL::CALLEE).text) {
            (Kind::INTEGER, _) => str::from_utf8(&kind.text).ok()?.parse().ok(),
            (PARENTHESES, _) => self.kind_value(&kind.child(PARENTHESES::INNER)),
            (Kind::ATOM, _) if let Some((first, others)) = self.list_macro_bodies(kind).split_first() => {
                let get_value = |body| self.unfolding(kind, || Ok(self.kind_value(body))).ok().flatten();
                get_value(first).filter(|&value| others.iter().all(|other| get_value(other) == Some(value)))
            }
            (Kind::ATOM, _) => match self.find(kind) {
                Ok(Found::Entity(super::table::Entity { role: Role::Constant(value), types, .. }, _))
                    if types.len() < 2 =>
                {
                    self.unfolding(kind, || Ok(self.kind_value(&value))).ok()?
                }
                _ => named_kind(&kind.text),
            },
            (CALL, b"kind") => self
                .unfolding(kind, || {
                    Ok(self.kind_value(&self.get_kind(&element(&self.type_of(&kind.child(CALL::ARGUMENTS_START))?))))
                })
                .ok()?,
            (CALL, b"selected_real_kind") if !kind.child(CALL::ARGUMENTS_START).child(KEYWORD::NAME).is(FIELD, "r") => {
                let range = if kind.children.len() > 2 { self.kind_value(&argument(2)?)? } else { 0 };
                let digits = self.kind_value(&argument(1)?)?;
                [(6, 37, 4), (15, 307, 8)]
                    .into_iter()
                    .find(|&(most, widest, _)| digits <= most && range <= widest)
                    .map(|(.., bytes)| bytes)
            }
            (CALL, b"selected_int_kind") => {
                let digits = self.kind_value(&argument(1)?)?;
                [(2, 1), (4, 2), (9, 4), (18, 8)].into_iter().find(|&(most, _)| digits <= most).map(|(_, bytes)| bytes)
            }
            _ => None,
        }
    }
}

/// Which of the five intrinsic types it is, or the empty string.
pub(super) fn family(of: &Code) -> &'static str {
    match &*base(of).text {
        b"double precision" => "real",
        b"double complex" => "complex",
        name => ["integer", "real", "complex", "logical", "character"]
            .into_iter()
            .find(|own| own.as_bytes() == name)
            .unwrap_or(""),
    }
}

/// The parameter that has this keyword, or else the first if it has none.
fn parameter(of: &Code, keyword: &str) -> Option<Code> {
    let named = of.children.iter().find(|one| one.kind == KEYWORD && one.child(KEYWORD::NAME).is(FIELD, keyword));
    named.map(|named| named.child(KEYWORD::VALUE)).or(of
        .children
        .get(PARAMETERISED::PARAMETERS_START)
        .filter(|first| first.kind != KEYWORD)
        .cloned())
}
