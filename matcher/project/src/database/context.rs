//! Connects the matcher to the database: project queries and cached section trees for one source.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rwc_matcher::bridge::{Bridge, SyntaxError, taken_over};
use rwc_matcher::engine::SectionParser;
use rwc_matcher::lines::with_line_feeds;
use rwc_matcher::project::{ErasedAnswer, ErasedQuery, ProjectContext, ProjectFile, SharedCache, Toolchain};
use rwc_matcher::term::{Dialect, Span, Text, Tree, TreeBuilder};

use super::environment::Environment;
use super::inputs::{FileContent, LanguageKey, Project, Source};
use super::rules::get_bridge;

/// The project, as the files of one language see it.
pub struct LanguageContext<'db> {
    pub db: &'db dyn Environment,
    pub language: LanguageKey,
}

#[salsa::interned]
struct QueryKey<'db> {
    #[returns(copy)]
    language: LanguageKey,
    query: ErasedQuery,
}

#[salsa::tracked(no_eq)]
fn evaluate_query<'db>(db: &'db dyn Environment, key: QueryKey<'db>) -> ErasedAnswer {
    key.query(db).compute(&LanguageContext { db, language: key.language(db) })
}

impl ProjectContext for LanguageContext<'_> {
    fn read_file(&self, path: &Path) -> Option<ProjectFile> {
        let text = self.db.read_dependency(path)?;
        let syntax = self.db.get_language(self.language).bridge.clone();
        Some(ProjectFile { path: path.to_owned(), text: with_line_feeds(&text), syntax })
    }

    fn is_symlink(&self, path: &Path) -> bool {
        self.db.is_symlink(path)
    }

    fn list_sources(&self) -> Vec<PathBuf> {
        let sources = Project::get(self.db).sources(self.db).iter();
        let in_language = sources.filter(|source| source.language(self.db) == self.language);
        in_language.map(|source| source.file(self.db).path(self.db).clone()).collect()
    }

    fn get_toolchain(&self) -> &Arc<dyn Toolchain> {
        Project::get(self.db).toolchain(self.db)
    }

    fn evaluate(&self, query: ErasedQuery) -> ErasedAnswer {
        evaluate_query(self.db, QueryKey::new(self.db, self.language, query)).clone()
    }

    fn get_shared_cache(&self) -> Option<&SharedCache> {
        Some(self.db.get_shared_cache())
    }

    fn tracks_dependencies(&self) -> bool {
        self.db.tracks_dependencies()
    }
}

/// The key is the text, so the tree stays valid when the section moves. salsa reclaims keys that are no longer used.
#[salsa::interned]
struct Section<'db> {
    #[returns(copy)]
    language: LanguageKey,
    #[returns(copy)]
    dialect: Dialect,
    text: Text,
}

#[salsa::tracked(no_eq)]
fn parse_section<'db>(db: &'db dyn Environment, section: Section<'db>) -> Result<Tree, SyntaxError> {
    let text = section.text(db);
    let dialect = section.dialect(db);
    let mut builder = TreeBuilder::default();
    get_bridge(db, section.language(db)).0.parse_section(text, Span::from(0..text.len()), dialect, &mut builder)?;
    Ok(builder.finish(text.clone(), dialect))
}

/// Parses one source. It caches the sections of a file that is in memory, since an editor changes only a few at a time.
pub struct SourceParser<'db> {
    pub context: LanguageContext<'db>,
    read_as: Option<&'db OsStr>,
    caches_sections: bool,
}

impl<'db> SourceParser<'db> {
    /// `text` may show that the source is in another language than its extension says, as a C++ header does.
    pub fn new(db: &'db dyn Environment, source: Source, text: &Text) -> SourceParser<'db> {
        let file = source.file(db);
        let keys = Project::get(db).languages(db);
        let read_as = source.read_as(db).as_deref();
        let languages = keys.iter().map(|&key| db.get_language(key));
        let language = match taken_over(languages, source.language(db).index(db), file.path(db), text) {
            Some(detected) if read_as.is_none() => keys[detected],
            _ => source.language(db),
        };
        let caches_sections = matches!(file.content(db), FileContent::InMemory(_));
        SourceParser { context: LanguageContext { db, language }, read_as, caches_sections }
    }
}

impl SectionParser for SourceParser<'_> {
    fn get_project(&self) -> &dyn ProjectContext {
        &self.context
    }

    fn detect_dialect(&self, bridge: &dyn Bridge, path: &Path, text: &[u8]) -> Result<Dialect, SyntaxError> {
        match self.read_as {
            Some(extension) => bridge.dialect(&path.with_extension(extension), text),
            None => bridge.dialect(path, text),
        }
    }

    fn parse_section(
        &self,
        bridge: &dyn Bridge,
        text: &[u8],
        span: Span,
        dialect: Dialect,
        out: &mut TreeBuilder,
    ) -> Result<(), SyntaxError> {
        if !self.caches_sections {
            return bridge.parse_section(text, span, dialect, out);
        }
        let LanguageContext { db, language } = self.context;
        let section = Section::new(db, language, dialect, Text::new(text[span].to_vec()));
        match parse_section(db, section) {
            Ok(tree) => out.append(tree, span.start),
            Err(error) => return Err(SyntaxError { span: error.span.shifted(span.start), ..error.clone() }),
        }
        Ok(())
    }
}
