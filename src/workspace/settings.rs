//! What a command is to work on: the command line, completed by `rwc.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueHint};
use rwc_bridges::languages::fortran::{Fortran, SourceForm};
use rwc_matcher::diagnostics::Level;

use crate::config::{self, Config};
use crate::paths::{is_rule_file, pack_name};
use crate::report::text::shown_path;
use crate::toolchain::InstalledToolchain;
use crate::toolchain::build::ProjectBuild;
use crate::workspace::rules::{self, Inline, Rules, Selection};
use crate::workspace::sources::{Globs, Query, Roots};

pub struct Settings {
    pub rules: Rules,
    pub selection: Selection,
    /// The levels that take the place of those in the rules, by the rule's name.
    pub levels: BTreeMap<String, Level>,
    pub sources: Query,
    /// The `paths` of `rwc.toml`, which belong to the project even if the command names only a part of them.
    pub project_paths: Vec<PathBuf>,
    pub writes_files: bool,
    pub header_folders: Vec<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub config_path: Option<PathBuf>,
}

/// The arguments of a command that runs rules on sources.
#[derive(Args, Clone, Default)]
pub struct RunOptions {
    /// A .rw file, a folder of them or std:PACK; then files and folders, or - for standard input
    #[arg(value_name = "RULES PATH", value_hint = ValueHint::AnyPath)]
    arguments: Vec<PathBuf>,
    /// The arms of one rule, in place of RULES
    #[arg(short = 'e', long = "expression", value_name = "ARMS", help_heading = "Rules", conflicts_with = "rules")]
    arms: Option<String>,
    /// In place of RULES; may be repeated
    #[arg(short, long, value_name = "RULES", help_heading = "Rules")]
    rules: Vec<PathBuf>,
    /// Run only the rules with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Rules")]
    only: Vec<String>,
    /// Do not run the rules with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Rules")]
    skip: Vec<String>,
    #[command(flatten)]
    sources: SourceOptions,
}

/// The options of every command that reads sources.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Sources")]
pub struct SourceOptions {
    /// Only this language; also that of -e, of standard input, and of named files with an unknown extension
    #[arg(short, long, value_name = "LANGUAGE")]
    language: Option<String>,
    /// Only files that match one of these globs
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// No file that matches one of these globs
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Also hidden files, and those that .gitignore or .ignore lists
    #[arg(long)]
    no_ignore: bool,
    /// Only files that differ from this git revision, or that git does not track
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
    /// Only the files that this file lists, one a line or separated by zero bytes; - for standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Finding no source is no error, as when a hook passes only files without rules
    #[arg(long)]
    allow_empty: bool,
    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    stdin_path: Option<PathBuf>,
    /// Read Fortran as `fixed` or `free` form [default: by each file's extension and text]
    #[arg(long, value_name = "FORM")]
    fortran_form: Option<SourceForm>,
    /// The last column of Fortran code [default: 72 in fixed form, 132 in free form]
    #[arg(long, value_name = "COLUMNS")]
    line_length: Option<u16>,
    /// Look for headers in this folder; may be repeated
    #[arg(short = 'I', long = "header-folder", value_name = "DIR", value_hint = ValueHint::DirPath)]
    header_folders: Vec<PathBuf>,
    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Use this file in place of the nearest rwc.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no rwc.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

/// What a command works on if neither its arguments nor `rwc.toml` say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultPath {
    CurrentFolder,
    /// For a command that writes.
    None,
}

impl RunOptions {
    /// Without `rules`, those of `rwc.toml` count.
    pub fn new(rules: Vec<PathBuf>, paths: Vec<PathBuf>, sources: SourceOptions) -> RunOptions {
        RunOptions { arguments: paths, rules, sources, ..RunOptions::default() }
    }

    pub fn settings(&self, default: DefaultPath) -> Result<Settings> {
        let (config, mut paths) = (self.sources.config()?, &self.arguments[..]);
        let mut selection = Selection { only: self.only.clone(), skip: self.skip.clone(), expected: Vec::new() };
        for (names, option) in [(&self.only, "--only"), (&self.skip, "--skip")] {
            selection.expected.extend(names.iter().map(|name| (name.clone(), option.to_owned())));
        }
        let rules = match (&self.arms, paths.split_first()) {
            (Some(arms), _) => Rules::Inline(Inline::Arms(arms.clone())),
            _ if !self.rules.is_empty() => Rules::Paths(self.rules.clone()),
            (_, Some((first, rest))) if config.rules.is_empty() || names_rules(first) => {
                paths = rest;
                Rules::Paths(vec![first.clone()])
            }
            _ if config.rules.is_empty() => {
                bail!("no rules given; name a .rw file, a folder of them or a std: pack, or list them in rwc.toml")
            }
            _ => {
                // With --language, the rules of the other languages are not compiled, so their names are not known.
                let names = config.skip.iter().chain(config.levels.keys()).filter(|_| self.sources.language.is_none());
                selection.expected.extend(names.map(|name| (name.clone(), config::FILE_NAME.to_owned())));
                Rules::Paths(config.rules.clone())
            }
        };
        selection.skip.extend(config.skip.iter().filter(|name| !self.only.contains(name)).cloned());
        Ok(Settings { selection, ..self.sources.settings(rules, paths, default, config)? })
    }
}

impl SourceOptions {
    pub fn config(&self) -> Result<Config> {
        match &self.config {
            Some(path) => Config::read(path),
            None if self.no_config => Ok(Config::default()),
            None => Config::nearest(),
        }
    }

    /// The path of the configuration that holds for a file, whatever the current directory is.
    pub fn config_above(&self, file: &Path) -> Option<PathBuf> {
        let nearest =
            || file.ancestors().skip(1).map(|directory| directory.join(config::FILE_NAME)).find(|path| path.is_file());
        self.config.clone().or_else(nearest).filter(|_| !self.no_config)
    }

    /// With that configuration, or with none.
    pub fn with_config(&self, config: Option<PathBuf>) -> SourceOptions {
        SourceOptions { no_config: config.is_none(), config, ..self.clone() }
    }

    pub fn settings(&self, rules: Rules, paths: &[PathBuf], default: DefaultPath, config: Config) -> Result<Settings> {
        let sources = self.query(paths, default, &config)?;
        let header_folders = [&self.header_folders[..], &config.header_folders].concat();
        if let Some(missing) = header_folders.iter().find(|directory| !directory.is_dir()) {
            bail!("headers cannot be looked for in {}: there is no such folder", shown_path(missing));
        }
        let Config { levels, path: config_path, paths: project_paths, .. } = config;
        Ok(Settings {
            rules,
            selection: Selection::default(),
            levels,
            sources,
            project_paths,
            writes_files: false,
            header_folders,
            jobs: self.jobs,
            config_path,
        })
    }

    pub fn query(&self, paths: &[PathBuf], default: DefaultPath, config: &Config) -> Result<Query> {
        let is_limited = self.files_from.is_some() || self.changed_since.is_some();
        let roots = match paths {
            [only] if only == "-" && is_limited => bail!("`-` goes with neither --files-from nor --changed-since"),
            [only] if only == "-" => Roots::StandardInput(self.stdin_path.clone().unwrap_or("<stdin>".into())),
            _ if paths.iter().any(|path| path == "-") => bail!("`-` must be the only PATH"),
            [_, ..] => Roots::Paths(paths.to_vec()),
            [] if !config.paths.is_empty() => Roots::Paths(config.paths.clone()),
            [] if self.files_from.is_some() => Roots::Anywhere,
            [] if is_limited || default == DefaultPath::CurrentFolder => Roots::Paths(vec![".".into()]),
            [] => bail!("no PATH given; name the files or folders to rewrite, such as `.`"),
        };
        let globs = |ours: &[String], theirs: &[String]| -> Result<Vec<Globs>> {
            let lists = [(Path::new("."), ours), (config.get_directory(), theirs)].into_iter();
            lists.filter(|(_, globs)| !globs.is_empty()).map(|(base, globs)| Globs::new(base, globs)).collect()
        };
        let read_as = config.read_as.iter().map(|(glob, extension)| {
            Ok((
                Globs::new(config.get_directory(), std::slice::from_ref(glob))?,
                extension.trim_start_matches('.').to_owned(),
            ))
        });
        Ok(Query {
            roots,
            language: self.language.clone(),
            include: globs(&self.include, &config.include)?,
            exclude: globs(&self.exclude, &config.exclude)?,
            read_as: read_as.collect::<Result<_>>()?,
            fortran: Fortran {
                form: self.fortran_form.or(config.fortran_form),
                line_length: self.line_length.or(config.line_length),
                toolchain: Some(InstalledToolchain::for_build(Arc::new(ProjectBuild::new(&[])))),
                ..Fortran::default()
            },
            no_ignore: self.no_ignore,
            only_regular_files: false,
            may_be_empty: is_limited || self.allow_empty,
            changed_since: self.changed_since.clone(),
            listed: self.files_from.as_deref().map(crate::workspace::sources::read_list).transpose()?,
        })
    }
}

/// Whether a first argument is RULES although `rwc.toml` has some. A folder is if it has rule files but no sources.
fn names_rules(argument: &Path) -> bool {
    let has_sources = || Query::at(argument).find(&crate::workspace::languages::all(), |_| true).is_ok();
    is_rule_file(argument)
        || pack_name(argument).is_some()
        || (argument.is_dir() && rules::files_at(argument).is_ok() && !has_sources())
}
