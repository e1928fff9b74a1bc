//! Arithmetic, concatenation and comparison.

use std::cmp::Ordering;

use super::{Answer, Evaluator, Value, error};
use crate::ir::{Expr, Operator};

impl<'a> Evaluator<'_, 'a> {
    #[inline(never)]
    pub(super) fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> Answer<Value> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.apply(operator, left, right)
    }

    #[inline(never)]
    fn apply(&mut self, operator: Operator, left: Value, right: Value) -> Answer<Value> {
        use Value::{List, String};
        let mut order = |holds: fn(Ordering) -> bool| self.order(&left, &right).map(holds).map(Value::Boolean);
        let (symbol, compute): (_, fn(i64, i64) -> Option<i64>) = match (operator, &left, &right) {
            (Operator::Less, ..) => return order(Ordering::is_lt),
            (Operator::LessOrEqual, ..) => return order(Ordering::is_le),
            (Operator::Greater, ..) => return order(Ordering::is_gt),
            (Operator::GreaterOrEqual, ..) => return order(Ordering::is_ge),
            (Operator::Equal, ..) => return Ok(Value::Boolean(self.binder.are_equal(&left, &right)?)),
            (Operator::NotEqual, ..) => return Ok(Value::Boolean(!self.binder.are_equal(&left, &right)?)),
            (Operator::Add, List(_), List(_)) => return self.splice([left, right]),
            (Operator::Add, String(_), _) | (Operator::Add, _, String(_)) => return self.concatenate(&[left, right]),
            (Operator::Add, ..) => ('+', i64::checked_add),
            (Operator::Subtract, ..) => ('-', i64::checked_sub),
            (Operator::Multiply, ..) => ('*', i64::checked_mul),
            (Operator::Divide, ..) => ('/', i64::checked_div),
            (Operator::Remainder, ..) => ('%', i64::checked_rem),
        };
        let (left, right) = (self.binder.call.integer(&left)?, self.binder.call.integer(&right)?);
        match compute(left, right) {
            Some(result) => Ok(Value::Integer(result)),
            None if right == 0 => error(format!("{left} {symbol} 0 divides by zero")),
            None => error(format!("{left} {symbol} {right} does not fit in 64 bits")),
        }
    }

    fn order(&mut self, left: &Value, right: &Value) -> Answer<Ordering> {
        Ok(match (left, right) {
            (Value::String(left), Value::String(right)) => left.cmp(right),
            _ => self.binder.call.integer(left)?.cmp(&self.binder.call.integer(right)?),
        })
    }

    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Answer<Value> {
        let texts = parts.iter().map(|part| self.binder.call.checked_text(part));
        let text = bstr::concat(texts.collect::<Result<Vec<_>, _>>()?);
        self.binder.spend(text.len() as u64 / 4)?;
        Ok(Value::string(text))
    }
}
