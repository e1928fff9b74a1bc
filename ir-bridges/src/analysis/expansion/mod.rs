//! Lets an analysis see the code that macros and included files hide.
//!
//! A question about source code is mapped to the expanded file, answered there by the ordinary analyses, and mapped
//! back. A [`View`] is one such file: there are several if a macro has a definition for each configuration. A question
//! about an item without macros and includes is answered on the source itself, and expands nothing.

mod expanded_file;
mod hidden_names;
mod hidden_nodes;
mod hidden_terms;
mod node_index;
mod region;
mod view;

use rwc_matcher::Document;
use rwc_matcher::term::TypeNameAssumption;

pub use expanded_file::get_item;
pub use hidden_names::HiddenNames;
pub use hidden_terms::list_hidden_terms;
pub use region::Region;
pub use view::{View, is_true_in_any_view, is_verbatim, query_views};

use crate::preprocessor::HostLanguage;

/// What the expansion needs to know about a language.
pub trait Expandable: 'static {
    /// Returns `None` if the document cannot contain macros or includes.
    fn get_host_language(_document: &Document) -> Option<&'static dyn HostLanguage> {
        None
    }

    /// Whether the declarations contradict an assumption of the parser.
    fn is_assumption_wrong(_document: &Document, _assumption: TypeNameAssumption) -> bool {
        false
    }

    /// If `region` may use a macro whose definition was not found, or an include that remains, returns the reason.
    fn find_unknown_macro(_document: &Document, _region: &Region) -> Option<String> {
        None
    }
}
