//! Sources that are parsed whole, for the commands that run no rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rwc_exchange::xaif::Xaif;
use rwc_matcher::bridge::{self, Bridge, Language, SyntaxError};
use rwc_matcher::project::SingleFile;
use rwc_matcher::term::{Span, Tree};
use rwc_matcher::{Document, assumptions};
use rwc_project::database::SourcePath;
use rwc_project::file_system::{read_file, read_stream};

use super::sources::Found;
use crate::report::excerpt::located;
use crate::report::names::format_location;
use crate::report::text::shown_path;
use crate::report::{Console, FileReport, Status};
use crate::toolchain::InstalledToolchain;
use crate::workspace::settings::{DefaultPath, SourceOptions};

/// Hands each source to `work`, in order, and shows what there is to say about it.
pub fn each_document(
    paths: &[PathBuf],
    options: &SourceOptions,
    console: &mut Console,
    mut work: impl FnMut(&dyn Bridge, &mut Document, &mut FileReport) -> Result<()>,
) -> Result<Status> {
    let query = options.query(paths, DefaultPath::CurrentFolder, &options.config()?)?;
    let languages = crate::workspace::languages::with(query.fortran.clone());
    let Found { sources, notices, .. } = query.find(&languages, |_| true)?;
    let project = SingleFile { toolchain: InstalledToolchain::without_flags() };
    let mut statistics = notices.statistics;
    console.show(&notices);
    for source in &sources {
        let mut report = FileReport::default();
        if let Some((language, tree)) = parse(&languages, source, query.is_standard_input(), &mut report) {
            work(
                &*language.bridge,
                &mut Document::new(&source.path, &*language.bridge, &tree).within(&project),
                &mut report,
            )?;
        }
        console.show(&report);
        statistics += report.statistics;
    }
    Ok(statistics.get_status(false))
}

/// The same for one file.
pub fn one_document(
    path: &Path,
    options: &SourceOptions,
    console: &mut Console,
    work: impl FnMut(&dyn Bridge, &mut Document, &mut FileReport) -> Result<()>,
) -> Result<Status> {
    ensure!(!path.is_dir(), "{} is a folder, and a document holds one file", shown_path(path));
    each_document(&[path.to_owned()], options, console, work)
}

pub fn xaif_for(document: &Document) -> Result<Xaif> {
    rwc_exchange::xaif_for(document)
        .with_context(|| format!("{} is neither C nor Fortran, which XAIF needs", shown_path(document.path)))
}

pub fn parse<'l>(
    languages: &'l [Language],
    source: &SourcePath,
    is_standard_input: bool,
    report: &mut FileReport,
) -> Option<(&'l Language, Tree)> {
    let path = &source.path;
    let text = if is_standard_input { read_stream(std::io::stdin().lock()) } else { read_file(path) };
    let text = text.map_err(|error| report.fail(path, format_args!("cannot read the file: {error}"))).ok()?;
    let read_as = source.read_as.as_ref().map_or_else(|| path.clone(), |extension| path.with_extension(extension));
    let failed = |SyntaxError { span, message }| report.fail(place_in(path, &text, span).as_ref(), message);
    let other = bridge::taken_over(languages.iter(), source.language, path, &text).filter(|_| source.read_as.is_none());
    let language = &languages[other.unwrap_or(source.language)];
    let tree = bridge::parse(&*language.bridge, &read_as, text.clone()).map_err(failed).ok()?;
    Some((
        language,
        assumptions::resolve_ambiguities(
            &*language.bridge,
            path,
            tree,
            &SingleFile { toolchain: InstalledToolchain::without_flags() },
        ),
    ))
}

/// `path:line:column`
pub fn place_in(path: &Path, text: &[u8], span: Span) -> String {
    format_location(path, located(text, span))
}
