//! From a declaration to the type that it declares.

use rwc_matcher::term::Kind;

use super::{Typer, pointer, primitive};
use crate::analysis::types::{Class, Code, Home, Known, unknown, unqualified};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::text::parse_integer;

impl Typer<'_, '_> {
    /// The type of the variable, function or enumerator that a node declares.
    pub(super) fn declared_type(&self, declarer: &Code) -> Known<Code> {
        let (name, value) = (declarer.child(AnyDeclarer::NAME), declarer.child(AnyDeclarer::SUFFIX));
        match declarer.kind {
            ENUMERATOR => self.enumerator_type(declarer),
            TYPE_ALIAS => unknown(format!("{name} is a type")),
            ROUTINE => self.elaborate(&Code::new(FUNCTION_TYPE, [self.specified(declarer)?, value])),
            PARAMETER => self.adjusted(self.specified(declarer)?),
            _ => self.unfolding(&name, || match self.specified(declarer)? {
                declared if unqualified(&declared).0.is(PRIMITIVE, "__auto_type") => self.value_type(&value),
                // C23 infers the type of `auto x = value`. Older standards allow it as an implicit `int`.
                _ if is_inferred(declarer) => match declarer.child(AnyDeclarer::DECLARED_TYPE).kind {
                    Kind::NONE => self.value_type(&value),
                    _ => unknown(format!("the declarator of the `auto` variable {name} is not a plain name")),
                },
                array
                    if array.kind == ARRAY
                        && array.child(ARRAY::SIZE).kind == Kind::NONE
                        && value.kind != Kind::NONE =>
                {
                    Ok(array.with_child(ARRAY::SIZE, self.initialised_size(&array, &name, &value)))
                }
                declared => Ok(declared),
            }),
        }
    }

    /// A parameter that is declared as an array or a function is a pointer.
    pub(super) fn adjusted(&self, declared: Code) -> Known<Code> {
        let resolved = match unqualified(&declared).0.kind {
            Kind::ATOM => self.resolved(&declared).ok().and_then(|mut all| all.pop().filter(|_| all.is_empty())),
            _ => Some(declared.clone()),
        };
        Ok(match resolved {
            Some(array) if array.kind == ARRAY => pointer(array.child(ARRAY::ELEMENT)),
            Some(list) if list.is(PRIMITIVE, "__builtin_va_list") => {
                return unknown("on some machines a `va_list` is an array, and such a parameter a pointer");
            }
            Some(function) if function.kind == FUNCTION_TYPE => pointer(declared),
            _ => declared,
        })
    }

    fn enumerator_type(&self, enumerator: &Code) -> Known<Code> {
        match self.may_exceed_int(&enumerator.child(ENUMERATOR::VALUE)) {
            true => unknown(format!("the value of {} may not fit an `int`", enumerator.child(ENUMERATOR::NAME))),
            false => Ok(primitive("int")),
        }
    }

    fn may_exceed_int(&self, value: &Code) -> bool {
        let is_int = |code: &Code| self.type_of(code).is_ok_and(|of| self.forms(&of).0.contains(&primitive("int")));
        let is_negative = |code: &Code| code.descendants().any(|part| matches!(part.kind, NEGATE | BIT_NOT));
        let is_wide = match value.kind {
            Kind::INTEGER => parse_integer(&value.text).is_none_or(|value| value >= 1 << 30) && !is_int(value),
            SHIFT_LEFT => parse_integer(&value.child(SHIFT_LEFT::RIGHT).text) > Some(30),
            NEGATE | BIT_NOT => !is_int(value),
            CAST => is_negative(&value.child(CAST::OPERAND)) && !is_int(value),
            SUBTRACT => {
                let left = value.child(SUBTRACT::LEFT);
                left.is_enclosed() && self.is_type(&left) && !is_int(value)
            }
            Kind::ATOM | CALL => match &self.expansions(value).unwrap_or_default()[..] {
                [] => false,
                bodies => {
                    let is_any_wide = || Ok(bodies.iter().any(|body| self.may_exceed_int(body)));
                    return self.unfolding(value, is_any_wide).unwrap_or(true);
                }
            },
            SIZE_OF | ALIGN_OF => return false,
            _ => false,
        };
        is_wide || value.children.iter().any(|part| rwc_matcher::ensure_sufficient_stack(|| self.may_exceed_int(part)))
    }

    /// The size that an array takes from its initialiser.
    fn initialised_size(&self, array: &Code, name: &Code, value: &Code) -> Code {
        let is_flat = array.child(ARRAY::ELEMENT).kind != ARRAY
            && self.class(&array.child(ARRAY::ELEMENT)).is_ok_and(|class| class != Class::Other);
        let is_one = |element: &Code| {
            element.kind == ELEMENTS || (is_flat && matches!(element.kind, Kind::INTEGER | REAL | CHARACTER))
        };
        let has_arms = matches!(value.home, Home::Source(node) if {
            let tree = self.document.tree();
            tree.trivia_in(tree.span(node)).iter().any(|trivia| trivia.kind.is_directive())
        });
        match (value.kind, self.type_of(value)) {
            (ELEMENTS, _) if !has_arms && value.children.iter().all(is_one) => {
                Code::token(Kind::INTEGER, value.children.len().to_string())
            }
            (_, Ok(string)) if string.kind == ARRAY => string.child(ARRAY::SIZE),
            _ => {
                let sizes = [name.clone(), Code::new(DEREFERENCE, [name.clone()])].map(|of| Code::new(SIZE_OF, [of]));
                Code::new(DIVIDE, sizes)
            }
        }
    }
}

/// Whether the variable `declarer` has a value, and `auto` or `constexpr` in place of a type.
fn is_inferred(declarer: &Code) -> bool {
    let is_placeholder = |word: &Code| word.is(WORD, "auto") || word.is(Kind::ATOM, "constexpr");
    let mut base_type = declarer.child(AnyDeclarer::DECLARED_TYPE);
    while base_type.kind == POINTER {
        base_type = base_type.child(AnyDerivedType::INNER);
    }
    base_type.kind == Kind::NONE
        && declarer.child(AnyDeclarer::SUFFIX).kind != Kind::NONE
        && declarer.child(AnyDeclarer::SPECIFIERS).children.iter().any(is_placeholder)
}
