//! From a type as it is written to the type that it means, and from an alias to what it stands for.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Category, Kind};

use super::{Typer, primitive};
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Known, qualified, unknown, unqualified};
use crate::languages::c_family::cpp_kinds::{QUALIFIED_NAME, REFERENCE, RVALUE_REFERENCE, TEMPLATE_TYPE};
use crate::languages::c_family::kinds::*;

/// The types that operators and literals give, for a file that does not include their headers.
const BUILT_IN_ALIASES: [(&str, &str); 3] =
    [("size_t", "__SIZE_TYPE__"), ("ptrdiff_t", "__PTRDIFF_TYPE__"), ("wchar_t", "__WCHAR_TYPE__")];
/// Built-in types that our parser takes for names.
const NAMED_PRIMITIVES: [(&str, &str); 5] = [
    ("__int64", "long long"),
    ("bool", "_Bool"),
    ("__int128_t", "__int128"),
    ("__uint128_t", "unsigned __int128"),
    ("__builtin_va_list", "__builtin_va_list"),
];

impl Typer<'_, '_> {
    /// Without attributes, the names of parameters, `typeof` and the bodies of types that have a tag. Aliases stay.
    pub(super) fn elaborate(&self, written: &Code) -> Known<Code> {
        let first = || ensure_sufficient_stack(|| self.elaborate(&written.child(AnyDerivedType::INNER)));
        let no_specifiers = || Code::new(SPECIFIERS, []);
        Ok(match written.kind {
            Kind::NONE => primitive("int"),
            PRIMITIVE if self.is_cpp() && written.text.starts_with(b"auto") => {
                return unknown("rwc does not deduce `auto`");
            }
            // An expression is never a reference itself.
            REFERENCE | RVALUE_REFERENCE => first()?,
            QUALIFIED_NAME | TEMPLATE_TYPE => written.clone(),
            PRIMITIVE | Kind::ATOM | CALL => written.clone(),
            QUALIFIED => self.with_words(&first()?, &written.children[QUALIFIED::WORDS_START..])?,
            POINTER | ARRAY => written.with_child(AnyDerivedType::INNER, first()?),
            FUNCTION_TYPE => {
                let parameters = written.child(FUNCTION_TYPE::PARAMETERS);
                let is_old_style = |one: &Code| one.kind == PARAMETER && one.child(PARAMETER::OF).kind == Kind::NONE;
                let parameter = |one: &Code| match one.kind {
                    PARAMETER => {
                        let declared = unqualified(&self.specified(one)?).0;
                        let adjusted = if declared.kind == Kind::ATOM { declared } else { self.adjusted(declared)? };
                        Ok(Code::new(PARAMETER, [no_specifiers(), adjusted, Code::none()]))
                    }
                    _ => Ok(one.clone()),
                };
                let listed = parameters.children.iter().filter(|_| !parameters.children.iter().any(is_old_style));
                Code::new(
                    FUNCTION_TYPE,
                    [first()?, Code::new(PARAMETERS, listed.map(parameter).collect::<Known<Vec<_>>>()?)],
                )
            }
            STRUCT | UNION | ENUM => {
                let is_kept =
                    |index| index == AnyTaggedType::TAG || written.child(AnyTaggedType::TAG).kind == Kind::NONE;
                let rest = (AnyTaggedType::TAG..written.children.len())
                    .map(|index| if is_kept(index) { written.child(index) } else { Code::none() });
                written.with_children([no_specifiers()].into_iter().chain(rest))
            }
            MACRO_RECORD => return unknown("a macro is the heading of its type"),
            TYPE_OF => self.type_or_type_of(&written.child(TYPE_OF::OPERAND))?,
            TYPE_OPERATOR => match &*written.child(TYPE_OPERATOR::KEYWORD).text {
                b"_Atomic" => qualified(
                    self.elaborate(&written.child(TYPE_OPERATOR::OPERAND))?,
                    &[written.child(TYPE_OPERATOR::KEYWORD)],
                ),
                keyword if keyword.ends_with(b"_BitInt") => written.clone(),
                _ => unqualified(&self.type_or_type_of(&written.child(TYPE_OPERATOR::OPERAND))?).0,
            },
            _ => return unknown(format!("{written} is not a type that rwc can read")),
        })
    }

    /// What a typedef name or a macro in the place of a type may stand for.
    pub(super) fn meanings(&self, alias: &Code) -> Known<Vec<Code>> {
        let mut meanings = Vec::new();
        for body in self.expansions(alias)? {
            if body.kind == Kind::NONE {
                return unknown(format!("{alias} stands for nothing where a type is expected"));
            }
            self.add_readings(&body, &mut meanings)?;
        }
        let name = if alias.kind == CALL { alias.child(CALL::CALLEE) } else { alias.clone() };
        if let Some(class) = self.class_named(&name) {
            return Ok(vec![class]);
        } else if !meanings.is_empty() && self.declarations(&name, Namespace::Ordinary)?.is_empty() {
            meanings.dedup();
            return Ok(meanings);
        }
        let typedefs = self.declared(&name, Namespace::Ordinary, |declarations| {
            let typedef = |declaration: &Code| match declaration.kind {
                TYPE_ALIAS => self.unfolding(alias, || self.specified(declaration)),
                _ => unknown(format!("{name} is not a type")),
            };
            self.unfolding(alias, || self.agreed(alias, declarations.iter().map(typedef)))
        });
        let built_in = |table: &[(&str, &'static str)]| {
            table.iter().find(|(own, _)| alias.is(Kind::ATOM, own)).map(|(_, other)| *other)
        };
        match (typedefs, self.declarations(&name, Namespace::Ordinary)?) {
            (Ok(agreed), _) => meanings.push(agreed),
            (Err(reason), declarations) if declarations.is_empty() => {
                let aliased = built_in(&BUILT_IN_ALIASES).map(|other| Code::token(Kind::ATOM, other));
                meanings.push(aliased.or(built_in(&NAMED_PRIMITIVES).map(primitive)).ok_or(reason)?);
            }
            (Err(reason), declarations) => {
                for declaration in declarations {
                    let typedef =
                        Some(declaration).filter(|one| one.kind == TYPE_ALIAS).ok_or_else(|| reason.clone())?;
                    meanings.push(self.unfolding(alias, || self.specified(&typedef))?);
                }
            }
        }
        meanings.dedup();
        Ok(meanings)
    }

    /// `unsigned WIDE` is one type for each definition of `WIDE`.
    fn add_readings(&self, written: &Code, readings: &mut Vec<Code>) -> Known<()> {
        let reason = match self.elaborate(written) {
            Ok(only) => {
                readings.push(only);
                return Ok(());
            }
            Err(reason) => reason,
        };
        let words =
            written.children.iter().enumerate().skip(QUALIFIED::WORDS_START).filter(|_| written.kind == QUALIFIED);
        let mut macros = words.filter_map(|(index, word)| Some((index, word, self.expansions(word).ok()?)));
        let (index, word, bodies) = macros.find(|(.., bodies)| !bodies.is_empty()).ok_or(reason)?;
        let add = |body: Code| self.unfolding(word, || self.add_readings(&written.with_child(index, body), readings));
        bodies.into_iter().try_for_each(add)
    }

    /// Whether code that may be a type or an expression is a type.
    pub(super) fn is_type(&self, code: &Code) -> bool {
        if !matches!(code.kind, Kind::ATOM | CALL) {
            return self.document.terms.signature().category(code.kind) == Category::Type;
        } else if self.temporary(code).is_some() {
            return false;
        }
        match &self.expansions(code).unwrap_or_default()[..] {
            [] if code.kind == CALL => false,
            [] => match &self.declarations(code, Namespace::Ordinary).unwrap_or_default()[..] {
                [] => self.meanings(code).is_ok(),
                [first, ..] => first.kind == TYPE_ALIAS,
            },
            [first, ..] => self.unfolding(code, || Ok(self.is_type(first))).unwrap_or(false),
        }
    }

    pub(super) fn type_or_type_of(&self, code: &Code) -> Known<Code> {
        self.type_of(code).or_else(|reason| if self.is_type(code) { self.elaborate(code) } else { Err(reason) })
    }
}
