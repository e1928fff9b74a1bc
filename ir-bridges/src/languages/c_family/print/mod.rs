//! The printing of C and C++. `notation` connects the other modules to the shared printer.

mod argument_lists;
mod bodies;
mod declarations;
mod declarators;
mod includes;
mod labels;
mod macro_roles;
mod notation;
mod repair;
mod templates;

pub(super) use declarators::is_derived;
pub(super) use labels::is_declaration;
