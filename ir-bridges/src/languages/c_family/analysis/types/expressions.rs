//! The types of names, calls and C's own kinds of expression.

use rwc_matcher::term::Kind;

use super::arithmetic::real_part;
use super::literals::string_type;
use super::macros::Usage;
use super::{Temporary, Typer, pointer, primitive};
use crate::analysis::scopes::Namespace;
use crate::analysis::types::{Code, Home, Known, unknown, unqualified};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::precedence::{is_assignment, precedence};

impl Typer<'_, '_> {
    pub(super) fn own_type(&self, expression: &Code) -> Option<Known<Code>> {
        let get_child = |index| expression.child(index);
        let is_enclosed_type = |code: &Code| code.is_enclosed() && self.is_type(code);
        let is_non_type_macro =
            |code: &Code| self.expansions(code).is_ok_and(|bodies| !bodies.is_empty()) && !self.is_type(code);
        if let Some(loose) = self.loose_operand(expression) {
            return Some(unknown(format!("{loose} lacks parentheses in a macro, so its neighbours regroup it")));
        }
        Some(match expression.kind {
            Kind::ATOM | CALL if let Some(answer) = self.temporary(expression) => answer,
            Kind::ATOM if self.is_cpp() && matches!(&*expression.text, b"true" | b"false") => Ok(primitive("_Bool")),
            CHARACTER if self.is_cpp() && expression.text.starts_with(b"'") => Ok(primitive("char")),
            Kind::ATOM | CALL => self.remembered_type(expression),
            Kind::INTEGER | REAL | CHARACTER | STRING | CONCATENATION => self.literal_type(expression),
            STRINGIFY => Ok(string_type(expression)),
            // Without the declaration, `(T)(x)` cannot be told from a call, nor `(T) - x` from a subtraction.
            CAST if get_child(CAST::TO).kind == Kind::ATOM
                && let Ok(callee) = self.type_of(&get_child(CAST::TO)) =>
            {
                self.result(&callee)
            }
            ADD | SUBTRACT | MULTIPLY | BIT_AND if is_enclosed_type(&get_child(AnyBinary::LEFT)) => {
                self.elaborate(&get_child(AnyBinary::LEFT))
            }
            CAST => self.elaborate(&get_child(CAST::TO)).map(|to| unqualified(&to).0),
            COMPOUND_LITERAL => self.elaborate(&get_child(COMPOUND_LITERAL::OF)),
            ADDRESS_OF => self.type_of(&get_child(ADDRESS_OF::OPERAND)).map(pointer),
            BIT_NOT => self.operation(expression),
            kind if is_assignment(kind) || (PRE_INCREMENT..=POST_DECREMENT).contains(&kind) => {
                self.type_of(&get_child(AnyUpdate::TARGET)).map(|target| unqualified(&target).0)
            }
            COMMA => self.value_type(&get_child(COMMA::RIGHT)),
            SIZE_OF | ALIGN_OF => Ok(Code::token(Kind::ATOM, "size_t")),
            LABEL_ADDRESS => Ok(pointer(primitive("void"))),
            PREFIXED if get_child(PREFIXED::KEYWORD).is(WORD, "__extension__") => {
                self.type_of(&get_child(PREFIXED::OPERAND))
            }
            PREFIXED if get_child(PREFIXED::KEYWORD).kind != WORD => unknown("a macro converts its operand"),
            PREFIXED => self
                .value_type(&get_child(PREFIXED::OPERAND))
                .and_then(|whole| self.whatever(&whole, |whole| Ok(real_part(whole)))),
            STATEMENT_EXPRESSION => self.block_type(&get_child(STATEMENT_EXPRESSION::BLOCK)),
            GENERIC => self.selected(expression).and_then(|value| self.type_of(&value)),
            ALTERNATIVES => self.agreed(expression, expression.children.iter().map(|arm| self.type_of(arm))),
            // In a macro's argument, macros for strings side by side have the form of a declaration.
            PARAMETER if is_non_type_macro(&get_child(PARAMETER::OF)) => {
                unknown(format!("{} is a macro that stands for no type", get_child(PARAMETER::OF)))
            }
            VARIABLE | PARAMETER | ROUTINE => self.declared_type(expression),
            MEMBER_DECLARATION => self.specified(expression),
            _ => return None,
        })
    }

    /// The type of a variable that the body of a macro declares.
    pub(super) fn temporary(&self, name: &Code) -> Option<Known<Code>> {
        let temporaries = self.language.temporaries.borrow();
        let is_expanded = name.kind == Kind::ATOM && !matches!(name.home, Home::Source(_));
        temporaries.iter().rfind(|own| is_expanded && own.name.text == name.text).map(|own| own.declared.clone())
    }

    /// A macro that uses its argument several times would otherwise double the work at each level of nesting.
    fn remembered_type(&self, usage: &Code) -> Known<Code> {
        let scope = self.language.temporaries.borrow().last().map(|innermost| Usage::of(&innermost.name));
        let key = (Usage::of(usage), scope);
        let known = self.language.types.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let answer = self.named_type(usage);
            self.language.types.borrow_mut().insert(key, answer.clone());
            answer
        })
    }

    /// Of a name or a call: what all its expansions and, if it may be no macro, its declarations agree on.
    fn named_type(&self, usage: &Code) -> Known<Code> {
        let (name, expansions) =
            (if usage.kind == CALL { usage.child(CALL::CALLEE) } else { usage.clone() }, self.expansions(usage)?);
        let typed = |declared: Code| if usage.kind == CALL { self.result(&declared) } else { Ok(declared) };
        if name.kind != Kind::ATOM || self.temporary(&name).is_some() {
            return self.type_of(&name).and_then(typed).or_else(|reason| match self.is_type(&name) {
                true => self.elaborate(&name),
                false => Err(reason),
            });
        }
        let as_declared = |declarations: &[Code]| {
            let one = |declaration: &Code| match declaration.kind {
                TYPE_ALIAS if usage.kind == CALL => Ok(name.clone()),
                ROUTINE if usage.kind == CALL => Ok(unqualified(&self.specified(declaration)?).0),
                _ => self.declared_type(declaration).and_then(typed),
            };
            self.agreed(&name, declarations.iter().map(one))
        };
        if expansions.is_empty() {
            return self
                .declared(&name, Namespace::Ordinary, as_declared)
                .or_else(|reason| self.built_in(usage, &name).ok_or(reason)?);
        }
        let expanded = self.unfolding(&name, || self.agreed(&name, expansions.iter().map(|body| self.type_of(body))));
        match (expanded, &self.declarations(&name, Namespace::Ordinary)?[..]) {
            (Ok(_), []) if self.may_be_no_macro(&name) => {
                unknown(format!("{name} is a macro in only some arms of an `#if`, and its declaration was not found"))
            }
            (expanded, []) => expanded.or_else(|reason| self.built_in(usage, &name).ok_or(reason)?),
            // A macro with a function's name stands in for that function, which is the clearer of the two.
            (Err(_), declarations) if usage.kind == CALL => as_declared(declarations),
            (expanded, declarations) => self.agreed(&name, [expanded, as_declared(declarations)]),
        }
    }

    /// The type of the last statement's value.
    fn block_type(&self, block: &Code) -> Known<Code> {
        let outer = self.language.temporaries.borrow().len();
        let is_temporary = |one: &&Code| one.kind == VARIABLE && !matches!(one.home, Home::Source(_));
        for variable in block.children.iter().filter(is_temporary) {
            let declared = self.declared_type(variable);
            self.language.temporaries.borrow_mut().push(Temporary { name: variable.child(VARIABLE::NAME), declared });
        }
        let answer = match block.children.last() {
            Some(last) if last.kind == Kind::STATEMENT => self.value_type(&last.child(ExpressionStatement::EXPRESSION)),
            Some(last) if last.kind == Kind::OPAQUE => self.type_of(last),
            _ => Ok(primitive("void")),
        };
        self.language.temporaries.borrow_mut().truncate(outer);
        answer
    }

    /// The value that a `_Generic` chooses.
    fn selected(&self, generic: &Code) -> Known<Code> {
        let plainest = |of: &Code| match self.forms(of) {
            (_, Some(reason)) => Err(reason),
            (forms, None) => Ok(forms[forms.len() - 1].clone()),
        };
        let (subject, mut default) = (plainest(&self.value_type(&generic.child(GENERIC::SUBJECT))?)?, Code::none());
        if subject.kind == ENUM {
            return unknown(format!("the compiler chooses the integer type of {subject}"));
        }
        for association in &generic.children[GENERIC::ASSOCIATIONS_START..] {
            match association.child(ASSOCIATION::OF) {
                _ if association.kind != ASSOCIATION => return unknown("a macro gives the choices of a `_Generic`"),
                none if none.kind == Kind::NONE => default = association.child(ASSOCIATION::VALUE),
                of if plainest(&self.elaborate(&of)?)? == subject => return Ok(association.child(ASSOCIATION::VALUE)),
                _ => {}
            }
        }
        Ok(default)
    }

    /// An operand that, once it is expanded, holds less tightly than the operator beside it. Among the four basic
    /// operators that does not change the type.
    fn loose_operand(&self, expression: &Code) -> Option<Code> {
        let is_basic = |kind| (ADD..=REMAINDER).contains(&kind) || kind == NEGATE;
        let operands = match expression.kind {
            CALL | INDEX | MEMBER | ARROW | DEREFERENCE | ADDRESS_OF | NEGATE | LOGICAL_NOT | BIT_NOT => 0..1,
            CAST => CAST::OPERAND..CAST::OPERAND + 1,
            kind if (ADD..=LOGICAL_OR).contains(&kind) => 0..2,
            _ => return None,
        };
        // Only a name in capitals is worth reading headers for where the operands' types do not matter.
        let matters = |operand: &Code| {
            operand.kind != Kind::ATOM || crate::languages::c_family::text::is_in_capitals(&operand.text)
        };
        let needs_operands =
            !matches!(expression.kind, CAST | LOGICAL_NOT) && !(EQUAL..=LOGICAL_OR).contains(&expression.kind);
        operands.map(|index| expression.child(index)).find(|operand| {
            const MOST_LEVELS: usize = 16;
            let is_worth_it =
                needs_operands || matters(if operand.kind == CALL { &operand.children[CALL::CALLEE] } else { operand });
            let expand = |top: &Code| (is_worth_it && !top.is_enclosed()).then(|| self.expansions(top).ok()?.pop())?;
            let Some(top) = std::iter::successors(Some(operand.clone()), expand).take(MOST_LEVELS).last() else {
                return false;
            };
            let is_prefix = |kind| precedence(kind) >= precedence(CAST);
            let is_loose = precedence(top.kind) < precedence(expression.kind)
                && !(is_prefix(top.kind) && precedence(expression.kind) <= precedence(NEGATE));
            !top.is_enclosed() && is_loose && !(is_basic(top.kind) && is_basic(expression.kind))
        })
    }
}
