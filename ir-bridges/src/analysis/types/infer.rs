//! The types of the shared kinds of expression.

use rwc_matcher::term::Kind;

use super::{Code, Known, Typer, Typing, qualified, unknown, unqualified};
use crate::kinds::*;

impl<L: Typing> Typer<'_, '_, L> {
    pub(super) fn shared_type(&self, expression: &Code) -> Known<Code> {
        let infer_child = |index| self.type_of(&expression.child(index));
        match expression.kind {
            CAST => L::elaborate(self, &expression.child(CAST::TO)),
            ASSIGN => Ok(unqualified(&infer_child(ASSIGN::TARGET)?).0),
            SPAWN => infer_child(SPAWN::WORK),
            DEREFERENCE => self.target(&infer_child(DEREFERENCE::OPERAND)?),
            // C lets the index come first.
            INDEX => infer_child(INDEX::ARRAY)
                .and_then(|array| self.target(&array))
                .or_else(|reason| infer_child(INDEX::INDEX).and_then(|array| self.target(&array)).map_err(|_| reason)),
            MEMBER => self.member(&infer_child(MEMBER::OBJECT)?, &expression.child(MEMBER::FIELD)),
            ARROW => self.member(&self.target(&infer_child(ARROW::POINTER)?)?, &expression.child(ARROW::FIELD)),
            CALL => self.result(&infer_child(CALL::CALLEE)?),
            NEGATE | POSITIVE | LOGICAL_NOT | CONDITIONAL => L::operation(self, expression),
            kind if (ADD..=LOGICAL_OR).contains(&kind) => L::operation(self, expression),
            Kind::OPAQUE => unknown("it holds code that could not be parsed"),
            _ => unknown("it is not an expression that has one"),
        }
    }

    /// What a pointer points to, or what an array holds.
    pub fn target(&self, pointer: &Code) -> Known<Code> {
        self.whatever(pointer, |resolved| match unqualified(resolved).0 {
            derived if matches!(derived.kind, POINTER | ARRAY) => Ok(derived.child(AnyDerivedType::INNER)),
            function if function.kind == FUNCTION_TYPE => Ok(function),
            _ => unknown(format!("{pointer} is neither a pointer nor an array")),
        })
    }

    /// What a function, or a pointer to one, returns.
    pub fn result(&self, callee: &Code) -> Known<Code> {
        self.whatever(&self.target(callee)?, |function| match function.kind {
            FUNCTION_TYPE => Ok(unqualified(&function.child(FUNCTION_TYPE::RESULT)).0),
            _ => unknown(format!("{callee} is not a function")),
        })
    }

    fn member(&self, record: &Code, field: &Code) -> Known<Code> {
        self.whatever(record, |resolved| {
            let (record, qualifiers) = unqualified(resolved);
            Ok(qualified(L::member(self, &record, field)?, &qualifiers))
        })
    }
}
