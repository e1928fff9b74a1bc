//! The mistakes in rule files, as one error. The console quotes the lines of each.

use std::fmt;

use rustc_hash::FxHashSet;
use rwc_project::database::{Database, RuleError};

/// All the mistakes in a command's rule files.
#[derive(Debug)]
pub struct RuleErrors(pub Vec<RuleError>);

impl RuleErrors {
    pub fn check(database: &Database) -> Result<(), RuleErrors> {
        let (mut errors, mut seen) = (database.list_rule_errors(), FxHashSet::default());
        // A mistake in an imported file is found once for each importer.
        errors.retain(|error| seen.insert(error.to_string()));
        if errors.is_empty() { Ok(()) } else { Err(RuleErrors(errors)) }
    }
}

impl fmt::Display for RuleErrors {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|error| writeln!(formatter, "{error}"))
    }
}

impl std::error::Error for RuleErrors {}
