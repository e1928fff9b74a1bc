//! The [`Notation`] of the IR: its templates, its precedences, and the braces that every body has.

use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId, Term};

use super::Ir;
use super::kinds::*;
use super::parser::lexer;
use crate::print::{EditedTree, Notation, Position, Precedence, TermPrecedence, c_like};

impl Notation for Ir {
    fn template(&self, kind: Kind) -> Option<&'static str> {
        Some(match kind {
            CAST => "CAST($0) $1",
            ELEMENTS => "[$*]",
            TUPLE | TUPLE_TYPE | PARAMETERS => "($*)",
            CONSTRUCT => "<$0>{$*}",
            CONSTRUCT_AT => "<$0>($1){$*}",
            CONVERSION => "$0.as($1)",
            TYPED_ARGUMENT => "$0 : $1",
            LITERAL => "lit($0$( : $1$))",
            TYPE_LITERAL => "type_lit($0)",
            LAMBDA => "$0 -> $1 $2",
            FUNCTION => "function $0 -> $1 $2",
            CLOSURE | BLOCK_CLOSURE | CLOSURE_TYPE => "$0 => $1",
            LET_IN => "let $0 = $1 in $2",
            JOB_BLOCK => "job $0",
            JOB => "job[] => $0",
            JOB_FROM => "job[$0 ...] => $1",
            JOB_BETWEEN => "job[$0 .. $1$( : $2$)] => $3",
            SPAWN => "spawn $0",
            SYNC_GROUP => "sync $0",

            MEMBERS => "{$(\n\t$*\n$)}",
            VARIABLE => "var $1 $2$( = $3$);",
            AUTO_VARIABLE => "auto $0 = $1;",
            LET_BINDING => "let $0 = $1;",
            RANGE_LOOP => "for ($0 $1 = $2 .. $3$( : $4$)) $5",
            CASE => "case $*:",
            DEFAULT => "default:",
            SYNC => "sync_all;",

            USING => "using $*;",
            ALIAS => "alias $0 = $1;",
            DECLARATION => "decl $0 : $1;",
            DEFINITION => "def $0 = $1;",
            TYPE_DEFINITION => "def $0;",
            ROUTINE => "$1 $2$3 $4",
            TYPED_NAME => "$0 : $1",
            TYPED_FIELD => "$0 : $1;",
            SPECIFIERS => "",

            INSTANCE | GENERIC_TYPE_VARIABLE => "$0<$*>",
            SIZE_VARIABLE => "#$0",
            TAG_REFERENCE => "^$0",
            LAMBDA_TYPE => "$0 -> $1",
            STRUCT => "struct$( $1$) $2",
            UNION => "union$( $1$) $2",
            _ => return c_like::get_template(kind),
        })
    }

    fn token_len(&self, text: &[u8]) -> usize {
        lexer::first_token(text).map_or(1, |(_, length)| length)
    }

    fn get_precedence(&self, document: &Document, _: NodeId, term: Term) -> TermPrecedence {
        TermPrecedence::from(match document.terms.kind(term) {
            // The last operand of these can be any expression.
            CONDITIONAL | CLOSURE | LET_IN | SPAWN | SYNC_GROUP | JOB | JOB_FROM | JOB_BETWEEN => c_like::ASSIGNMENT,
            BLOCK_CLOSURE | TYPED_ARGUMENT => c_like::ASSIGNMENT,
            CONVERSION => c_like::POSTFIX,
            TUPLE if document.terms.children(term).is_empty() => c_like::PREFIX,
            kind => c_like::get_precedence(kind),
        })
    }

    fn get_required_precedence(&self, document: &Document, _: NodeId, position: Position, _: Term) -> Precedence {
        match (document.terms.kind(position.parent), position.index) {
            (ASSIGN, ASSIGN::TARGET) => c_like::TERNARY.get_next_higher(),
            (CONVERSION, CONVERSION::OPERAND) => c_like::POSTFIX,
            (SPAWN | CASE, _) | (CONDITIONAL, CONDITIONAL::NO) => Precedence::LOOSEST,
            (kind, index) => c_like::get_required_precedence(kind, index),
        }
    }

    fn repair_term(&self, edited: &mut EditedTree, _: NodeId, term: Term) -> Term {
        let kind = edited.get_kind(term);
        if kind == Kind::INTEGER {
            return edited.split_negative_integer(term);
        }
        let old_children = edited.terms().children(term);
        let mut children = old_children.clone();
        for (index, child) in children.iter_mut().enumerate() {
            let is_single_branch =
                || matches!(edited.terms().children(*child)[..], [only] if edited.get_kind(only) == BRANCH);
            let is_else_if = kind == BRANCH && index == BRANCH::NO && is_single_branch();
            if edited.get_kind(*child) == Kind::BODY && !is_else_if {
                *child = edited.with_kind(*child, Kind::BLOCK);
            }
        }
        if children == old_children { term } else { edited.with_children(term, &children) }
    }
}
