//! The C preprocessor's macros, conditions and includes, for every language that uses them.
//!
//! No text is preprocessed for matching. A [`TranslationUnit`] indexes the directives of a file and of its headers, and
//! answers questions about one name at a time: only that name's definitions are parsed, and only the conditions around
//! them are evaluated. If a condition depends on the build configuration, all its branches count. The analyses that must
//! see all code get an expanded text from [`expand`].
//!
//! This module knows no language. What differs between languages is behind [`HostLanguage`].

mod command_line;
pub mod conditions;
pub mod evaluation_count;
pub mod expand;
mod header_index;
mod host_language;
pub mod includes;
pub mod lexing;
mod location;
pub mod macros;
mod main_file;
mod name_index;
pub mod pasted_names;
mod system;
mod translation_unit;

pub use command_line::convert_to_directives;
pub use header_index::HeaderIndex;
pub use host_language::{HostLanguage, OperandUsage, ParameterRole, StatementContext};
pub use location::{FileId, Location, MAIN_FILE};
pub use main_file::MainFile;
pub use name_index::{NameIndex, SharedNameIndex};
pub use translation_unit::{Extent, TranslationUnit, list_project_headers};
