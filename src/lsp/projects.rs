//! Finds the project of each open source: that of the nearest `rwc.toml`. Each project has its own database, and
//! checks the sources that `rwc check` would check there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rwc_project::database::{Database, Source};

use super::diagnostics::Diagnostics;
use super::mirror::{Documents, Mirror, Stamp, stamp};
use crate::paths::is_rule_file;
use crate::report::RuleErrors;
use crate::workspace::Workspace;
use crate::workspace::settings::{DefaultPath, RunOptions, SourceOptions};
use crate::workspace::sources::Roots;

pub struct Projects {
    /// From the command line.
    rules: Vec<PathBuf>,
    options: SourceOptions,
    /// By the path of the configuration, if there is one.
    open: BTreeMap<Option<PathBuf>, Project>,
}

struct Project {
    config_stamp: Stamp,
    /// `None` if there are no rules to run.
    workspace: Result<Option<Workspace>>,
    mirror: Mirror,
    /// The open files that it checks.
    sources: BTreeMap<PathBuf, Source>,
    /// Why its rule files could not be listed.
    listing: Result<()>,
}

impl Projects {
    pub fn new(rules: Vec<PathBuf>, options: SourceOptions) -> Projects {
        Projects { rules, options, open: BTreeMap::new() }
    }

    pub fn source(&self, path: &Path) -> Option<(&Workspace, Source)> {
        self.open
            .values()
            .find_map(|project| Some((project.workspace.as_ref().ok()?.as_ref()?, *project.sources.get(path)?)))
    }

    pub fn check(&mut self, documents: &Documents, looks_at_disk: bool, found: &mut Diagnostics) {
        if looks_at_disk {
            self.assign(documents);
        }
        for Project { workspace, mirror, sources, listing, .. } in self.open.values_mut() {
            found
                .messages
                .extend(workspace.as_ref().err().or(listing.as_ref().err()).map(|error| format!("{error:#}")));
            let (Ok(Some(workspace)), Ok(())) = (workspace, listing) else { continue };
            let check = |database: &Database| {
                sources.values().map(|&source| database.check_source(source).clone()).collect::<Vec<_>>()
            };
            let outcomes = mirror.settle(&mut workspace.database, documents, looks_at_disk, check);
            match workspace.check_rules().map_err(anyhow::Error::downcast) {
                Ok(()) => {}
                Err(Ok(RuleErrors(errors))) => found.add_rule_errors(&errors, documents),
                Err(Err(error)) => _ = found.messages.insert(format!("{error:#}")),
            }
            for (path, checked) in sources.keys().zip(outcomes) {
                found.add_outcome(&documents[path], &checked.outcome, &workspace.settings.levels);
            }
        }
    }

    /// Keeps the projects that have an open file and whose configuration is unchanged, and loads the others.
    fn assign(&mut self, documents: &Documents) {
        let mut members = BTreeMap::<_, Vec<PathBuf>>::new();
        for path in documents.keys().filter(|path| !is_rule_file(path)) {
            members.entry(self.options.config_above(path)).or_default().push(path.clone());
        }
        self.open.retain(|config, project| {
            members.contains_key(config) && config.as_deref().and_then(stamp) == project.config_stamp
        });
        for (config, paths) in members {
            let (rules, options) = (&self.rules, &self.options);
            let project = self.open.entry(config).or_insert_with_key(|config| Project {
                config_stamp: config.as_deref().and_then(stamp),
                workspace: load(rules, options.with_config(config.clone())),
                mirror: Mirror::default(),
                sources: BTreeMap::new(),
                listing: Ok(()),
            });
            project.sources.clear();
            project.listing = project.list(paths);
        }
    }
}

impl Project {
    fn list(&mut self, open: Vec<PathBuf>) -> Result<()> {
        let Ok(Some(workspace)) = &mut self.workspace else { return Ok(()) };
        workspace.list_rules()?;
        // Other sources are not checked, but may supply modules.
        if workspace.sources.is_empty() && workspace.settings.config_path.is_some() {
            workspace.list_sources()?;
        }
        let query = &mut workspace.settings.sources;
        query.listed = Some(open);
        let found = query.find(workspace.database.get_languages(), |_| true);
        query.listed = None;
        self.sources =
            found?.sources.iter().map(|source| (source.path.clone(), workspace.database.get_source(source))).collect();
        let new: Vec<_> = self.sources.values().filter(|source| !workspace.sources.contains(source)).copied().collect();
        workspace.sources.extend(new);
        workspace.database.set_sources(&workspace.sources);
        Ok(())
    }
}

fn load(rules: &[PathBuf], options: SourceOptions) -> Result<Option<Workspace>> {
    if rules.is_empty() && options.config()?.rules.is_empty() {
        return Ok(None);
    }
    let mut settings = RunOptions::new(rules.to_vec(), Vec::new(), options).settings(DefaultPath::CurrentFolder)?;
    settings.sources.may_be_empty = true;
    if settings.config_path.is_none() {
        settings.sources.roots = Roots::Anywhere;
    }
    let mut workspace = Workspace::new(settings)?;
    workspace.database.set_dependency_tracking(true);
    Ok(Some(workspace))
}
