//! Which rules the golden tests cover: those without which some case would have another outcome.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use rwc_matcher::bridge::Language;
use rwc_matcher::diagnostics::Outcome;
use rwc_matcher::term::Text;
use rwc_project::database::{Compilation, Database, RuleCompiler, RulePath};

use crate::paths::{pack_name, resolved};
use crate::report::FileReport;
use crate::rule_tools::golden::{self, Suite};
use crate::workspace::rules::{Compiler, maps_of};

/// Each rule by the file that defines it, which need not be the one whose tests cover it.
#[derive(Default)]
pub struct Tested(FxHashSet<(PathBuf, Arc<str>)>);

impl Tested {
    /// The tests of built-in packs are not in the binary, so nothing is said against them.
    pub fn lacks(&self, file: &Path, rule: &Arc<str>) -> bool {
        pack_name(file).is_none() && !self.0.contains(&(resolved(file), rule.clone()))
    }
}

pub fn tested_rules(files: &[RulePath]) -> Tested {
    let paths: Vec<_> = files.iter().map(|file| file.path.clone()).filter(|path| pack_name(path).is_none()).collect();
    let mut tested = Tested::default();
    for suite in golden::suites(&paths, &mut FileReport::default()).iter().filter(|suite| !suite.cases.is_empty()) {
        let (database, whole) = run(suite, None);
        let fired: FxHashSet<_> =
            whole.iter().flat_map(|outcome| &outcome.findings).map(|finding| &finding.rule).collect();
        for (index, language) in database.get_languages().iter().enumerate() {
            for file in database.list_rule_files(index) {
                for (rule, map) in file.rules.iter().zip(maps_of(&database, language, &file).unwrap_or_default()) {
                    // A step of a strategy, or a rule that is only ever refused, leaves no finding of its own.
                    if tested.lacks(&map.name.source.path, &rule.name)
                        && (fired.contains(&rule.name) || run(suite, Some(rule.name.clone())).1 != whole)
                    {
                        tested.0.insert((resolved(&map.name.source.path), rule.name.clone()));
                    }
                }
            }
        }
    }
    tested
}

/// The outcomes of the cases.
fn run(suite: &Suite, without: Option<Arc<str>>) -> (Database, Vec<Outcome>) {
    let mut database = crate::workspace::create_database(crate::workspace::languages::all(), Without(without));
    database.set_rule_files(&[RulePath { path: suite.rules.clone(), named: true }]);
    let sources = suite.cases.iter().filter_map(|case| case.get_source(&database).ok());
    let outcomes = sources.map(|source| database.check_source(source).outcome.clone()).collect();
    (database, outcomes)
}

/// Compiles rule files, and takes the arms from the rule of this name.
struct Without(Option<Arc<str>>);

impl RuleCompiler for Without {
    fn compile(
        &self,
        file: &RulePath,
        languages: &[Language],
        read: &dyn Fn(&Path) -> io::Result<Text>,
    ) -> Compilation {
        let mut files = Compiler::default().compile(file, languages, read)?;
        let rules = files.iter_mut().filter_map(|(_, file)| Arc::get_mut(file)).flat_map(|file| &mut file.rules);
        rules.filter(|rule| self.0.as_ref() == Some(&rule.name)).for_each(|rule| rule.arms.clear());
        Ok(files)
    }
}
