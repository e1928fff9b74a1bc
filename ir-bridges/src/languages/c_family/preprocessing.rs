//! Connects C and C++ to the shared preprocessor.

use std::rc::Rc;
use std::sync::Arc;

use rwc_matcher::Document;
use rwc_matcher::bridge::Syntax;
use rwc_matcher::term::{Kind, NodeId, Span, Term, Terms, Tree};

use super::analysis::standard_library::is_library_name;
use super::cpp_kinds::{CONSTANT_BRANCH, RANGE_FOR};
use super::front_end::{FrontEnd, PlainC, parse_standalone};
use super::kinds::*;
use super::parser::lexer::{Class, class_of_word};
use super::parser::sections;
use super::{cpp, precedence};
use crate::preprocessor::evaluation_count::EvaluationCount;
use crate::preprocessor::macros::{Expansion, MacroArgumentUsage, MacroExpander, VisibleMacros};
use crate::preprocessor::{
    Extent, HostLanguage, MainFile, OperandUsage, ParameterRole, StatementContext, TranslationUnit,
};
use crate::print::{Position, Precedence};

/// The bodies of macros are parsed as C in both languages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CFamily {
    C,
    Cpp,
}

impl CFamily {
    pub fn of(syntax: &dyn Syntax) -> &'static CFamily {
        CFamily::from_name(syntax.name())
    }

    pub fn from_name(name: &str) -> &'static CFamily {
        if name == CFamily::Cpp.get_name() { &CFamily::Cpp } else { &CFamily::C }
    }

    pub fn get_front_end(self) -> &'static dyn FrontEnd {
        match self {
            CFamily::C => &PlainC,
            CFamily::Cpp => cpp::CPP.front_end,
        }
    }
}

pub fn get_main_file(document: &Document) -> Rc<MainFile> {
    MainFile::of(CFamily::of(document.syntax), document)
}

pub fn get_translation_unit(document: &Document, extent: Extent) -> Rc<TranslationUnit> {
    TranslationUnit::of(CFamily::of(document.syntax), document, extent)
}

pub fn get_visible_macros<'d, 'a>(document: &'d Document<'a>, site: NodeId) -> VisibleMacros<'d, 'a> {
    VisibleMacros { language: CFamily::of(document.syntax), document, site }
}

/// The definitions that the macro `name` may have at the source node `site`.
pub fn find_macros(document: &Document, site: NodeId, name: &[u8]) -> Vec<Arc<Expansion>> {
    get_visible_macros(document, site).find_definitions(name)
}

pub fn create_expander<'d, 'a>(document: &'d Document<'a>, site: NodeId) -> MacroExpander<'d, 'a> {
    MacroExpander::new(get_visible_macros(document, site))
}

pub fn get_argument_usage(document: &Document, node: NodeId) -> MacroArgumentUsage {
    MacroArgumentUsage::of(get_visible_macros(document, node))
}

impl HostLanguage for CFamily {
    fn get_name(&self) -> &'static str {
        self.get_front_end().name()
    }

    fn has_system_headers(&self) -> bool {
        true
    }

    fn has_case_insensitive_names(&self) -> bool {
        false
    }

    fn find_directives(&self, text: &[u8]) -> Vec<Span> {
        sections::directives(text)
    }

    fn is_standard_name(&self, name: &[u8]) -> bool {
        class_of_word(name) != Class::Name || is_library_name(name)
    }

    fn parse_definition(&self, directive: &[u8]) -> Option<Tree> {
        parse_standalone(&PlainC, directive)
    }

    fn get_precedence(&self, kind: Kind) -> Precedence {
        precedence::precedence(kind)
    }

    fn get_operand_usage(&self, terms: &Terms, position: Position) -> OperandUsage {
        OperandUsage {
            required_precedence: precedence::demand(terms, position),
            is_exposed: precedence::is_exposed(terms, position),
            requires_lvalue: requires_lvalue(terms, position),
            evaluation_count: count_evaluations(terms, position),
            statement_context: StatementContext::Inherited,
        }
    }

    fn is_lvalue(&self, kind: Kind) -> bool {
        match kind {
            Kind::ATOM | INDEX | ARROW | DEREFERENCE | COMPOUND_LITERAL | STRING => true,
            // The value category of these depends on code that is not analysed.
            Kind::OPAQUE | PASTE | ALTERNATIVES | GENERIC | PREFIXED => true,
            Kind::INTEGER | REAL | CHARACTER => false,
            // Nearly any other expression of C++ may return a reference.
            _ => *self == CFamily::Cpp,
        }
    }

    fn ends_in_last_child(&self, kind: Kind) -> bool {
        matches!(kind, Kind::BODY | Kind::ANNOTATED | Kind::STATEMENT | BRANCH | CONSTANT_BRANCH | SWITCH)
            || matches!(kind, RANGE_FOR | WHILE_LOOP | FOR_LOOP | MACRO_LOOP | MACRO_BRANCH | ATTRIBUTED)
    }

    fn find_heading_macro(&self, terms: &Terms, statement: Term) -> Option<Term> {
        (terms.kind(statement) == MACRO_LOOP).then(|| MACRO_LOOP::get_call(terms, statement))
    }

    fn is_multiple_statements(&self, terms: &Terms, body: Term) -> bool {
        terms.kind(body) == Kind::BODY && terms.children(body).len() > 1
    }

    fn get_parameter_role(&self, definition: &Tree, parameter: NodeId) -> ParameterRole {
        let Some(parent) = definition.parent(parameter) else { return ParameterRole::Code };
        match (definition.kind(parent), definition.index_in_parent(parameter)) {
            // A `##` with one operand only removes the comma before it.
            (PASTE, _) if definition.size(parent) > 2 => ParameterRole::Pasted,
            (MEMBER | ARROW, AnyMemberAccess::FIELD)
            | (FIELD_DESIGNATOR, _)
            | (MEMBER_DECLARATION, MEMBER_DECLARATION::FIELD) => ParameterRole::MemberName,
            (STRINGIFY, _) => ParameterRole::Stringified,
            _ => ParameterRole::Code,
        }
    }

    fn find_member_argument(&self, callee: &[u8]) -> Option<usize> {
        matches!(callee, b"offsetof" | b"__builtin_offsetof").then_some(1)
    }
}

fn requires_lvalue(terms: &Terms, Position { parent, index, .. }: Position) -> bool {
    match (terms.kind(parent), index) {
        (ADDRESS_OF | PRE_INCREMENT | PRE_DECREMENT | POST_INCREMENT | POST_DECREMENT, _) => true,
        (ASSEMBLY_OPERAND, ASSEMBLY_OPERAND::VALUE) => {
            let constraint = terms.text(ASSEMBLY_OPERAND::get_constraint(terms, parent));
            matches!(constraint, Some([b'"', b'=' | b'+', ..]))
        }
        (kind, 0) => precedence::is_assignment(kind),
        _ => false,
    }
}

fn count_evaluations(terms: &Terms, Position { parent, index, .. }: Position) -> EvaluationCount {
    let kind = terms.kind(parent);
    let is_do_while_false =
        kind == DO_LOOP && matches!(terms.text(DO_LOOP::get_condition(terms, parent)), Some(b"0" | b"false"));
    if is_do_while_false { EvaluationCount::ONCE } else { precedence::evaluations(kind, index) }
}
