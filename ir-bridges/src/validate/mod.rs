//! The checks that refuse an edit which would produce wrong code.
//!
//! Each check implements [`EditCheck`] in a file of its own. This module has those that are generic over languages;
//! a language adds its own in its `checks` module, and passes its list to [`print_with_notation!`]. The runner drives
//! the printer, and alone applies the `unsafe rule` exemption.
//!
//! [`print_with_notation!`]: crate::print_with_notation

pub mod call_of_variable;
mod check;
mod context;
pub mod dangling_reference;
mod detached_declared_pragma;
pub mod detached_pragma;
mod directive_crossing;
pub mod duplicate_case;
pub mod duplicate_evaluation;
pub mod jump_target_change;
mod macro_arity;
pub mod macro_parameter_capture;
pub mod macro_passed_by_name;
pub mod macro_pasted_reference;
pub mod macro_precedence;
pub mod name_capture;
pub mod names;
pub mod redeclaration;
pub mod rename_collision;
mod runner;

pub use check::{EditCheck, Enforcement, NodeViolation, check_changed_nodes, decode_name};
pub use context::{EditContext, OutputContext, WrittenIdentifier};
pub use runner::print_and_validate;

/// Implements `Printing` for a bridge that has a [`Notation`](crate::print::Notation). The optional second argument
/// lists the checks of its language, as a `&[&dyn EditCheck]`.
#[macro_export]
macro_rules! print_with_notation {
    ($bridge:ty) => {
        $crate::print_with_notation!($bridge, &[]);
    };
    ($bridge:ty, $checks:expr) => {
        impl rwc_matcher::bridge::Printing for $bridge {
            fn print(
                &self,
                document: &mut rwc_matcher::Document<'_>,
                edits: &[rwc_matcher::edit::Edit<'_>],
            ) -> Result<rwc_matcher::edit::Printed, rwc_matcher::edit::FullParseRequired> {
                $crate::validate::print_and_validate(self, $checks, document, edits)
            }

            fn text(&self, document: &mut rwc_matcher::Document<'_>, term: rwc_matcher::term::Term) -> Vec<u8> {
                $crate::print::format_terms(self, document, &[term])
            }
        }
    };
}
