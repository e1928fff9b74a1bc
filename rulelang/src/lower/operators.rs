//! Arithmetic, joining and comparison.

use rwc_matcher::ir::{Expr, Operator};
use rwc_matcher::term::Category;

use super::context::{Lowering, Site};
use super::expr::{Value, Want};
use super::kinds::Place;
use super::sort::Sort;
use crate::syntax::ast;

impl Lowering<'_> {
    pub fn binary(&mut self, site: Site, operator: Operator, left: &ast::Expr, right: &ast::Expr) -> Value {
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        let (first, first_sort) = self.expr(site, left, Want::VALUE);
        let want = match first_sort {
            Sort::TREE if is_equality => Want::CODE,
            Sort::TYPE if is_equality => Want::at(Place::among(Category::Type)),
            _ => Want::VALUE,
        };
        let (second, second_sort) = self.expr(site, right, want);
        let sorts = [first_sort, second_sort];
        let joins_lists = sorts.iter().all(|sort| sort.is_list() || *sort == Sort::UNKNOWN);
        let sort = match operator {
            Operator::Add if sorts.contains(&Sort::STRING) => Sort::STRING,
            Operator::Add if sorts == [Sort::INTEGER; 2] => Sort::INTEGER,
            Operator::Add => Sort::UNKNOWN,
            Operator::Subtract | Operator::Multiply | Operator::Divide | Operator::Remainder => Sort::INTEGER,
            _ => Sort::BOOLEAN,
        };
        if !(is_equality || sort == Sort::STRING || (operator == Operator::Add && joins_lists)) {
            for (operand, sort) in [left, right].into_iter().zip(sorts) {
                if sort.is_list() || sort == Sort::BOOLEAN {
                    self.mismatch(site, operand.span, sort, Sort::INTEGER);
                }
            }
        }
        (Expr::Binary(operator, Box::new(first), Box::new(second)), sort)
    }
}
