//! A pseudo-file that consists of macro directives: the compiler's predefined macros, or those of its command line.

use std::path::PathBuf;
use std::sync::Arc;

use rwc_matcher::term::Text;

use crate::preprocessor::includes::{Header, HeaderOrigin};
use crate::preprocessor::location::PREDEFINED_FILE;
use crate::preprocessor::{FileId, HeaderIndex, HostLanguage, NameIndex};

pub struct MacroFile {
    pub header: Header,
    pub macro_names: NameIndex,
}

impl MacroFile {
    pub fn new(language: &'static dyn HostLanguage, file: FileId, directives: Text) -> MacroFile {
        let index = Arc::new(HeaderIndex::new(language, directives));
        let origin = if file == PREDEFINED_FILE { HeaderOrigin::System } else { HeaderOrigin::Project };
        MacroFile { macro_names: index.index_macro_names(file), header: Header::new(PathBuf::new(), index, origin) }
    }
}
