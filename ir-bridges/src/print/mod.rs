//! The unparser, shared by all languages. It turns edits of terms into minimal patches of the source text.
//!
//! Each group of edited sections passes through these stages:
//!
//! 1. `apply` applies the edits to the terms, and lets the language repair the results.
//! 2. `regions` finds the smallest spans of the source that must be reprinted.
//! 3. `render` converts the terms of a region to tokens.
//! 4. `align` aligns those with the original tokens, to preserve whitespace, comments and directives.
//! 5. `emit` writes the output, and derives the patches from it.
//! 6. `reparse` parses the output, and compares it with the edited terms.
//!
//! `section_printer` runs the stages. `insert` then adds the code that belongs outside the edited ranges.
//!
//! A language takes part through its [`Notation`]. The printer refuses only what it cannot print. The semantic checks
//! receive their input through a [`PrintObserver`].

mod align;
mod apply;
pub mod c_like;
mod conditionals;
mod emit;
mod file;
mod insert;
pub(crate) mod lexer;
mod notation;
mod observer;
mod position;
mod precedence;
mod regions;
mod render;
mod reparse;
mod section_printer;
mod sections;
mod snippet;
mod spelling;
mod standalone;

pub use apply::{ChangedNode, DetachedPragma, EditedTree, FileEdits, TokenChange, find_top_level_item, is_identity};
pub use conditionals::{has_directive, is_balanced};
pub use emit::{CopiedSpan, InsertedBreak, MappedOutput, UnalignedRegion};
pub use file::{add_insertions, print_sections, print_whole_file_edit};
pub(crate) use insert::collect_ensure_requests;
pub use notation::{BreakContext, LineBreak, Notation, PragmaStyle};
pub use observer::{CodeMovement, PrintObserver, Relocation};
pub use position::Position;
pub use precedence::{Precedence, TermPrecedence};
pub use render::SentinelSource;
pub use reparse::{EditTrace, ReparsedTree};
pub use section_printer::PrintedSections;
pub use sections::has_skipped_sections;
pub use snippet::{format_snippet, get_line_number};
pub use spelling::{JoinPolicy, Part, Spelling};
pub use standalone::format_terms;
