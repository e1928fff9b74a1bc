//! Lists the source files of a command: each file once, in an order that does not depend on the file system.

mod globs;
mod languages;
mod lists;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use globs::Globs;
use ignore::WalkBuilder;
pub use languages::{language_named, language_of};
pub use lists::read_list;
use rustc_hash::FxHashSet;
use rwc_matcher::bridge::Language;
use rwc_project::database::SourcePath;

use crate::paths::{is_test_folder, resolved};
use crate::report::FileReport;
use crate::report::text::shown_path;
use crate::write::NOT_REGULAR;

#[derive(Clone, Default)]
pub struct Query {
    pub roots: Roots,
    pub language: Option<String>,
    /// A file must match each of these lists.
    pub include: Vec<Globs>,
    pub exclude: Vec<Globs>,
    /// The extensions that some files are taken to have.
    pub read_as: Vec<(Globs, String)>,
    pub fortran: rwc_bridges::languages::fortran::Fortran,
    pub no_ignore: bool,
    /// Otherwise, a pipe or a device may be named too.
    pub only_regular_files: bool,
    /// Otherwise, to find no source is an error.
    pub may_be_empty: bool,
    pub changed_since: Option<String>,
    /// The only files that count, of those below the roots.
    pub listed: Option<Vec<PathBuf>>,
}

#[derive(Clone, Default)]
pub enum Roots {
    Paths(Vec<PathBuf>),
    /// With the path that it stands for.
    StandardInput(PathBuf),
    /// Wherever the listed files are.
    #[default]
    Anywhere,
}

#[derive(Default)]
pub struct Found {
    pub sources: Vec<SourcePath>,
    /// Those among them that are pipes or devices, and so can be read only once.
    pub streams: Vec<PathBuf>,
    pub notices: FileReport,
}

impl Query {
    pub fn at(root: &Path) -> Query {
        Query { roots: Roots::Paths(vec![root.to_owned()]), ..Query::default() }
    }

    pub fn is_standard_input(&self) -> bool {
        matches!(self.roots, Roots::StandardInput(_))
    }

    pub fn root_paths(&self) -> &[PathBuf] {
        if let Roots::Paths(paths) = &self.roots { paths } else { &[] }
    }

    /// A query for all files under the roots and under `project_paths`, in any language and whether or not they changed.
    pub fn extend_to_project(&self, project_paths: &[PathBuf]) -> Query {
        Query {
            roots: Roots::Paths([self.root_paths(), project_paths].concat()),
            language: None,
            only_regular_files: true,
            may_be_empty: true,
            changed_since: None,
            listed: None,
            ..self.clone()
        }
    }

    /// The sources in those of the languages that are wanted.
    pub fn find(&self, languages: &[Language], is_wanted: impl Fn(usize) -> bool) -> Result<Found> {
        let only = self.language.as_deref().map(|name| language_named(languages, name)).transpose()?;
        let is_wanted = |index| is_wanted(index) && only.is_none_or(|only| only == index);
        let wanted: Vec<bool> = (0..languages.len()).map(is_wanted).collect();
        if let Some((_, extension)) = self.read_as.iter().find(|(_, to)| language_of(to, languages, |_| true).is_none())
        {
            bail!("read-as names the extension `{extension}`, which no language has");
        }
        let changed = self.changed_since.as_deref().map(lists::changed_since).transpose()?;
        let (seen, links, found) = Default::default();
        let mut search = Search { query: self, languages, wanted, only, changed, seen, links, found };
        match (&self.roots, &self.listed) {
            (Roots::StandardInput(path), _) => search.add_standard_input(path)?,
            (_, Some(listed)) => search.add_listed(listed),
            (_, None) => self.root_paths().iter().for_each(|root| search.add_root(root)),
        }
        search.finish()
    }
}

struct Search<'a> {
    query: &'a Query,
    languages: &'a [Language],
    wanted: Vec<bool>,
    only: Option<usize>,
    /// These and the next are resolved paths.
    changed: Option<FxHashSet<PathBuf>>,
    seen: FxHashSet<PathBuf>,
    /// The symbolic links that were met in folders.
    links: Vec<PathBuf>,
    found: Found,
}

/// A file in three spellings.
pub struct Candidate<'a> {
    path: &'a Path,
    resolved: PathBuf,
    /// Relative to the folder that was named, or else the file's name.
    below_root: &'a Path,
}

impl<'a> Candidate<'a> {
    fn named(path: &'a Path) -> Candidate<'a> {
        Candidate { path, resolved: resolved(path), below_root: path.file_name().map_or(path, Path::new) }
    }
}

impl Search<'_> {
    fn add_root(&mut self, root: &Path) {
        match root.metadata() {
            Err(error) => self.found.notices.fail(root, format_args!("cannot read it: {error}")),
            Ok(metadata) if metadata.is_dir() => self.add_folder(root),
            Ok(_) => {
                let file = Candidate::named(root);
                match self.classify(&file, self.only) {
                    Some(source) => self.add_named(file, source),
                    None if !self.is_picked(&file) => {}
                    None => self.found.notices.fail(root, "its extension is that of no language; give --language"),
                }
            }
        }
    }

    fn add_folder(&mut self, root: &Path) {
        let (mut walk, resolved_root) = (WalkBuilder::new(root), resolved(root));
        walk.standard_filters(!self.query.no_ignore).sort_by_file_name(Ord::cmp);
        walk.filter_entry(|entry| !is_test_folder(entry.path()) && entry.file_name() != ".git");
        for entry in walk.build() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.found.notices.fail(root, format_args!("cannot list all of it: {error}"));
                    continue;
                }
            };
            let Some(kind) = entry.file_type().filter(|kind| kind.is_file() || kind.is_symlink()) else { continue };
            let below_root = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let path = if root == "." { below_root } else { entry.path() };
            let file = Candidate { path, resolved: resolved_root.join(below_root), below_root };
            match self.classify(&file, None) {
                Some(source) if kind.is_file() => self.add(file, source),
                Some(source) if self.wanted[source.language] && self.is_picked(&file) => self.links.push(source.path),
                _ => {}
            }
        }
    }

    fn add_listed(&mut self, listed: &[PathBuf]) {
        let roots: Vec<PathBuf> = self.query.root_paths().iter().map(|root| resolved(root)).collect();
        for file in listed.iter().map(|path| Candidate::named(path)) {
            if (roots.is_empty() || roots.iter().any(|root| file.resolved.starts_with(root)))
                && !file.resolved.parent().is_some_and(is_test_folder)
                && let Some(source) = self.classify(&file, None)
            {
                self.add_named(file, source);
            }
        }
    }

    fn add_standard_input(&mut self, path: &Path) -> Result<()> {
        let mut wanted = (0..self.wanted.len()).filter(|&language| self.wanted[language]);
        let sole = wanted.next().filter(|_| wanted.next().is_none());
        let Some(source) = self.classify(&Candidate::named(path), sole) else {
            bail!("the language of standard input is not known; give --language or --stdin-path");
        };
        self.found.sources.push(source);
        Ok(())
    }

    /// How to read the file: as its extension says, or else in the `fallback` language.
    fn classify(&self, file: &Candidate, fallback: Option<usize>) -> Option<SourcePath> {
        // The longest glob is taken to be the most particular.
        let matching = self.query.read_as.iter().filter(|(globs, _)| globs.matches(file));
        let read_as = matching.max_by_key(|(globs, _)| globs.text_len()).map(|(_, extension)| extension.as_str());
        let extension = read_as.or_else(|| file.path.extension()?.to_str());
        let language =
            extension.and_then(|extension| language_of(extension, self.languages, |index| self.wanted[index]));
        Some(SourcePath {
            language: language.or(fallback)?,
            path: file.path.to_owned(),
            read_as: read_as.map(Into::into),
        })
    }

    fn is_picked(&self, file: &Candidate) -> bool {
        self.query.include.iter().all(|globs| globs.matches(file))
            && !self.query.exclude.iter().any(|globs| globs.matches(file))
            && self.changed.as_ref().is_none_or(|changed| changed.contains(&file.resolved))
    }

    fn add_named(&mut self, file: Candidate, source: SourcePath) {
        let is_stream = file.path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        match (is_stream, file.path) {
            (false, _) => self.add(file, source),
            _ if !self.admits(file, &source) => {}
            (true, path) if self.query.only_regular_files => self.found.notices.fail(path, NOT_REGULAR),
            (true, path) => {
                self.found.streams.push(path.to_owned());
                self.found.sources.push(source);
            }
        }
    }

    fn add(&mut self, file: Candidate, source: SourcePath) {
        if self.admits(file, &source) {
            self.found.sources.push(source);
        }
    }

    /// True only once for each file.
    fn admits(&mut self, file: Candidate, source: &SourcePath) -> bool {
        self.wanted[source.language] && self.is_picked(&file) && self.seen.insert(file.resolved)
    }

    fn finish(mut self) -> Result<Found> {
        for link in self.links.iter().filter(|link| link.is_file() && !self.seen.contains(&resolved(link))) {
            self.found.notices.warn(link, "a symbolic link in a folder is not followed; name it to have it read");
        }
        if self.found.sources.is_empty() && !self.query.may_be_empty {
            let wanted = self.languages.iter().zip(&self.wanted).filter(|(_, wanted)| **wanted);
            let names: Vec<_> = wanted.map(|(language, _)| language.bridge.name()).collect();
            let roots: Vec<_> = self.query.root_paths().iter().map(|root| shown_path(root)).collect();
            let notices = String::from_utf8_lossy(&self.found.notices.messages);
            let (roots, names) = (roots.join(", "), names.join(" or "));
            bail!("no source file found in {roots} for {names}; ignored and excluded files do not count\n{notices}");
        }
        Ok(self.found)
    }
}
