//! Evaluates one condition in three-valued logic. `None` means that the value may differ between builds.
//!
//! A system header is read as the compiler reads it: a macro that nothing defines is undefined. The same applies to
//! every header of a file whose flags are known. Elsewhere, the build may define such a macro.

use rwc_matcher::branches::BranchId;
use rwc_matcher::ensure_sufficient_stack;

use super::assumptions::Assumptions;
use super::expression::{BinaryOperator, Expression, Node, NodeIndex};
use crate::preprocessor::header_index::Condition;
use crate::preprocessor::location::COMMAND_LINE_FILE;
use crate::preprocessor::macros::MacroReference;
use crate::preprocessor::{Extent, FileId, Location, MAIN_FILE, TranslationUnit};

/// The maximum number of macro expansions in one condition. It also ends the expansion of recursive macros.
const MAX_EXPANSIONS: u32 = 200;
/// No build of a C or Fortran file defines these macros.
const OTHER_LANGUAGE_MACROS: [&[u8]; 3] = [b"__cplusplus", b"__ASSEMBLER__", b"__ASSEMBLY__"];
/// Compilers predefine these names for some targets, although they are not reserved.
const UNRESERVED_PREDEFINED_MACROS: [&[u8]; 10] =
    [b"AVR", b"MSP430", b"WIN32", b"WIN64", b"WINNT", b"i386", b"linux", b"mips", b"sun", b"unix"];

/// The value of the condition that opens `branch` in `file`.
pub fn evaluate_condition(
    unit: &TranslationUnit,
    file: FileId,
    branch: BranchId,
    assumptions: Option<&Assumptions>,
) -> Option<bool> {
    let index = &unit.get_file(file).index;
    // An `#elif` is evaluated only if the earlier branches were skipped, so it sees the same macros as its `#if`.
    let offset = index.branches[index.branches[branch].first].opening.start;
    let mut evaluator = Evaluator { unit, location: Location { file, offset }, assumptions, expansion_count: 0 };
    ensure_sufficient_stack(|| match index.get_condition(branch) {
        Condition::Else => Some(true),
        Condition::Defined(name) => evaluator.is_defined(name),
        Condition::Undefined(name) => evaluator.is_defined(name).map(|is_defined| !is_defined),
        Condition::Expression(expression) => evaluator.evaluate_expression(expression, &[]).map(|value| value != 0),
        Condition::Unparsed => None,
    })
}

struct Evaluator<'u> {
    unit: &'u TranslationUnit,
    location: Location,
    assumptions: Option<&'u Assumptions>,
    expansion_count: u32,
}

type Value = Option<i128>;

/// An expression, with the values of its parameters.
#[derive(Clone, Copy)]
struct Frame<'f> {
    expression: &'f Expression,
    arguments: &'f [Value],
}

impl Evaluator<'_> {
    fn is_defined(&self, name: &[u8]) -> Option<bool> {
        // Without flags, the system headers are read with the macros of the C compiler.
        if name == b"__cplusplus" && self.unit.is_compiled_as_cpp && !self.unit.get_file(self.location.file).is_system()
        {
            return Some(true);
        }
        let definitions = self.unit.find_preceding_definitions(name, self.location);
        if definitions.iter().any(|definition| self.is_certain(definition)) {
            return Some(true);
        }
        if definitions.is_empty() && !self.may_be_defined_externally(name) {
            return Some(false);
        }
        self.assumptions?.is_defined(self.unit, name, self.location)
    }

    /// Whether `name` may be defined although no known directive defines it.
    fn may_be_defined_externally(&self, name: &[u8]) -> bool {
        // A header that tests `__need_…` is included several times, each time for other declarations.
        if name.starts_with(b"__need_") {
            return true;
        }
        let is_certainly_undefined = self.unit.knows_all_macros(self.location.file)
            || OTHER_LANGUAGE_MACROS.contains(&name)
            || (self.unit.is_configured_by_command_line(self.location.file) && self.is_excluded_by_flags(name));
        !is_certainly_undefined
    }

    /// Whether the flags show that `name` is undefined, even if the compiler's own macros are unknown.
    fn is_excluded_by_flags(&self, name: &[u8]) -> bool {
        let may_be_predefined = name.starts_with(b"_") || UNRESERVED_PREDEFINED_MACROS.contains(&name);
        let knows_user_macros = self.unit.extent == Extent::All
            && self.location.file != MAIN_FILE
            && self.unit.includes.missing_header.is_none();
        (knows_user_macros && !may_be_predefined) || self.unit.is_undefined_by_command_line(name)
    }

    /// Whether every build that evaluates the condition has read `definition`.
    fn is_certain(&self, definition: &MacroReference) -> bool {
        // Another build may have other system headers.
        let is_portable = match definition.location.file {
            COMMAND_LINE_FILE => self.unit.is_configured_by_command_line(self.location.file),
            file => !self.unit.get_file(file).is_system(),
        };
        (is_portable || self.unit.knows_all_macros(self.location.file))
            && self.unit.is_compiled_whenever(definition.location, self.location)
    }

    fn evaluate_expression(&mut self, expression: &Expression, arguments: &[Value]) -> Value {
        self.evaluate_node(Frame { expression, arguments }, expression.get_root())
    }

    fn evaluate_node(&mut self, frame: Frame, node: NodeIndex) -> Value {
        ensure_sufficient_stack(|| match frame.expression[node] {
            Node::Integer(value) => Some(value),
            Node::Name(ref name) => match frame.expression.parameters.iter().position(|parameter| parameter == name) {
                Some(index) => *frame.arguments.get(index)?,
                None => self.evaluate_macro(name, &[]),
            },
            Node::Defined(ref name) => self.is_defined(name).map(i128::from),
            Node::Call(ref name, ref arguments) => {
                let values: Vec<_> = arguments.iter().map(|&argument| self.evaluate_node(frame, argument)).collect();
                self.evaluate_macro(name, &values)
            }
            Node::Not(operand) => Some((self.evaluate_node(frame, operand)? == 0).into()),
            Node::Negate(operand) => self.evaluate_node(frame, operand)?.checked_neg(),
            Node::Binary(operator, left, right) => self.evaluate_binary(frame, operator, [left, right]),
            Node::Conditional { condition, if_true, if_false } => {
                let selected = if self.evaluate_node(frame, condition)? != 0 { if_true } else { if_false };
                self.evaluate_node(frame, selected)
            }
            Node::Unknown => None,
        })
    }

    /// Either operand can decide a logical operator, even if the other is unknown.
    fn evaluate_binary(&mut self, frame: Frame, operator: BinaryOperator, operands: [NodeIndex; 2]) -> Value {
        let mut values = [None; 2];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = self.evaluate_node(frame, operand);
            match (operator, *value) {
                (BinaryOperator::LogicalAnd, Some(0)) => return Some(0),
                (BinaryOperator::LogicalOr, Some(value)) if value != 0 => return Some(1),
                _ => {}
            }
        }
        operator.apply(values[0]?, values[1]?)
    }

    /// The value on which all definitions of the macro `name` agree.
    fn evaluate_macro(&mut self, name: &[u8], arguments: &[Value]) -> Value {
        self.expansion_count += 1;
        if self.expansion_count > MAX_EXPANSIONS {
            return None;
        }
        if !self.is_defined(name)? {
            return arguments.is_empty().then_some(0);
        }
        let unit = self.unit;
        let definitions = unit.find_effective_definitions(name, self.location);
        // A macro that is only assumed to be defined may have any value.
        if !definitions.iter().any(|definition| self.is_certain(definition)) {
            return None;
        }
        let mut values = definitions.iter().map(|definition| {
            let index = &unit.get_file(definition.location.file).index;
            self.evaluate_expression(index.get_expression(unit.get_directive(definition))?, arguments)
        });
        let first = values.next()??;
        values.all(|value| value == Some(first)).then_some(first)
    }
}
