//! Finds faults in rule files that compile. Each is a finding in a rule file.

mod coverage;

use anyhow::Result;
use rwc_matcher::diagnostics::{Finding, Level};
use rwc_matcher::engine::RuleSet;
use rwc_matcher::inspect::overlap::{self, ArmPath, Collision, Shadow};
use rwc_matcher::term::Span;
use rwc_project::database::{Database, RulePath};
use rwc_rulelang::{RuleMap, Source};

use crate::report::RuleErrors;
use crate::report::excerpt::{code, located};
use crate::report::names::format_location;
use crate::workspace::rules::{Compiler, maps_of};

#[derive(PartialEq)]
pub struct Remark {
    pub file: Source,
    pub finding: Finding,
}

/// In the order of the files' paths. What holds in several languages is said once.
pub fn remarks(files: &[RulePath]) -> Result<Vec<Remark>> {
    let mut database = crate::workspace::create_database(crate::workspace::languages::all(), Compiler::default());
    let every_file: Vec<_> = files.iter().map(|file| RulePath { named: true, ..file.clone() }).collect();
    database.set_rule_files(&every_file);
    RuleErrors::check(&database)?;
    let (tested, mut remarks) = (coverage::tested_rules(&every_file), Vec::new());
    for_each_language(&database, |rules| {
        remarks.extend(overlap::shadows(rules.set).iter().map(|shadow| rules.shadow(shadow)));
        remarks.extend(rules.untested(&tested));
    })?;
    // A file marked `opt_in` does not run with its folder, and so cannot collide with it.
    database.set_rule_files(files);
    for_each_language(&database, |rules| {
        remarks.extend(overlap::collisions(rules.set).iter().map(|collision| rules.collision(collision)));
    })?;
    let key =
        |remark: &Remark| (remark.file.path.clone(), remark.finding.location.span, remark.finding.message.clone());
    remarks.sort_by_cached_key(key);
    remarks.dedup();
    Ok(remarks)
}

/// The rules of one language, and by file where they were written.
struct Mapped<'m> {
    set: &'m RuleSet,
    maps: Vec<Vec<RuleMap>>,
}

fn for_each_language(database: &Database, mut visit: impl FnMut(&Mapped)) -> Result<()> {
    for (index, language) in database.get_languages().iter().enumerate() {
        let set = database.get_rule_set(index);
        let maps = set.get_files().iter().map(|file| maps_of(database, language, file)).collect::<Result<_>>()?;
        visit(&Mapped { set, maps });
    }
    Ok(())
}

impl Mapped<'_> {
    fn shadow(&self, &Shadow { hidden, by }: &Shadow) -> Remark {
        let message = format!(
            "this arm never runs: {} takes all that it matches; put this one first, or delete it",
            self.name(by)
        );
        self.at_arm(hidden, "shadowed_arm", Level::Warning, message)
    }

    fn collision(&self, Collision { arms: [earlier, later], witness, results }: &Collision) -> Remark {
        let (rival, witness) = (self.name(*earlier), code(witness));
        match results.as_ref().map(|results| results.each_ref().map(|result| code(result))) {
            Some([theirs, ours]) => {
                let message = format!(
                    "on {witness} this arm writes {ours} and {rival} writes {theirs}, so neither is applied; \
                     put both in one file, or narrow one"
                );
                self.at_arm(*later, "collision", Level::Warning, message)
            }
            None => {
                let message =
                    format!("this arm and {rival} both match {witness}, and collide wherever both guards hold");
                self.at_arm(*later, "guarded_collision", Level::Note, message)
            }
        }
    }

    fn untested(&self, tested: &coverage::Tested) -> impl Iterator<Item = Remark> {
        let rules = self.set.get_files().iter().zip(&self.maps).flat_map(|(file, maps)| file.rules.iter().zip(maps));
        rules.filter(|(rule, map)| !rule.imported && tested.lacks(&map.name.source.path, &rule.name)).map(
            |(rule, map)| {
                let folder = map.name.source.path.with_extension(crate::paths::TESTS_EXTENSION);
                let message = format!("no golden test depends on `{}`; add a case to {}", rule.name, folder.display());
                remark(&map.name.source, map.name.span, "untested_rule", Level::Warning, message)
            },
        )
    }

    /// `` `rule` (path:line:column) ``
    fn name(&self, ArmPath { file, rule, arm }: ArmPath) -> String {
        let (map, name) = (&self.maps[file][rule], &self.set.get_files()[file].rules[rule].name);
        format!(
            "`{name}` ({})",
            format_location(&map.name.source.path, located(&map.name.source.text, map.arms[arm].pattern))
        )
    }

    fn at_arm(&self, ArmPath { file, rule, arm }: ArmPath, lint: &str, level: Level, message: String) -> Remark {
        let map = &self.maps[file][rule];
        remark(&map.name.source, map.arms[arm].pattern, lint, level, message)
    }
}

fn remark(file: &Source, span: Span, lint: &str, level: Level, message: String) -> Remark {
    let finding = Finding { location: located(&file.text, span), rule: lint.into(), level, message, replacement: None };
    Remark { file: file.clone(), finding }
}
