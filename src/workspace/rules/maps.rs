//! Where the rules of a compiled file were written.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rwc_matcher::bridge::Language;
use rwc_matcher::ir::RuleFile;
use rwc_matcher::term::Text;
use rwc_project::database::{Database, RuleError};
use rwc_rulelang::{RuleMap, Source};

use super::standard;
use crate::report::RuleErrors;

/// One for each of the file's rules.
pub fn maps_of(database: &Database, language: &Language, file: &RuleFile) -> Result<Vec<RuleMap>> {
    let load = loader(database);
    let source = Source { path: file.path.clone(), text: load(&file.path)? };
    let errors = |all: Vec<_>| RuleErrors(all.into_iter().map(|error| Arc::new(error) as RuleError).collect());
    Ok(rwc_rulelang::map_rules(&source, language, &load).map_err(errors)?)
}

/// Reads rule files, built-in ones too, as the database has them.
pub fn loader(database: &Database) -> impl Fn(&Path) -> io::Result<Text> {
    |path| standard::read_or(path, |path| database.read_text(path))
}
