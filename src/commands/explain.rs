//! `rwc explain`: says why a rule does or does not fire at one place.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use rwc_matcher::term::Span;

use crate::paths::{is_rule_file, pack_name};
use crate::report::text::{shown_path, without_byte_order_mark};
use crate::report::{Console, Status};
use crate::rule_tools::explanation::{Explainer, Explanation};
use crate::workspace::Workspace;
use crate::workspace::rules::{self};
use crate::workspace::settings::{DefaultPath, RunOptions, SourceOptions};
use crate::workspace::sources::language_named;
use crate::workspace::verification::VerificationMode;

#[derive(clap::Args)]
pub struct Options {
    /// A rule's name; or a .rw file, a folder or std:PACK, for all rules in it
    rule: String,
    /// The place in a source
    #[arg(value_name = "FILE:LINE[:COLUMN]")]
    place: Place,
    /// The rules that run together [default: those of rwc.toml]; may be repeated
    #[arg(short, long, value_name = "RULES")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    sources: SourceOptions,
}

#[derive(Clone)]
struct Place {
    path: PathBuf,
    line: NonZeroUsize,
    column: Option<NonZeroUsize>,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let Options { rule, place, mut rules, sources } = options;
    let path = PathBuf::from(&rule);
    let has_rules = !rules.is_empty() || !sources.config()?.rules.is_empty();
    let is_path =
        is_rule_file(&path) || pack_name(&path).is_some() || rule.contains('/') || (!has_rules && path.is_dir());
    ensure!(is_path || has_rules, "where is the rule `{rule}`? Give its file with --rules, or list it in rwc.toml");
    let files = if is_path { rules::files_at(&path)? } else { Vec::new() };
    if is_path {
        rules.insert(0, path);
    }
    ensure!(place.path.is_file(), "there is no file {}", shown_path(&place.path));
    let mut settings = RunOptions::new(rules, vec![place.path.clone()], sources).settings(DefaultPath::None)?;
    let skipped = settings.selection.skip.clone();
    settings.selection.skip.retain(|name| *name != rule);
    let mut workspace = Workspace::open(settings)?;
    let change_set = workspace.plan_changes(VerificationMode::Never, console)?;
    let (database, source) = (&workspace.database, workspace.sources[0]);
    let text = database.read_text(&place.path).with_context(|| format!("cannot read {}", shown_path(&place.path)))?;
    let outcome = &change_set.get_result(database, source).outcome;
    let explained = database.inspect_span(source, &text, place.span_in(&text)?, |set, scene| {
        let explainer = Explainer { scene, outcome, path: &place.path, text: &text, colour: console.result_colour };
        let name = set.get_language().bridge.name();
        let (language, mut explained) =
            (&database.get_languages()[language_named(database.get_languages(), name)?], Vec::new());
        for (index, file) in set.get_files().iter().enumerate() {
            let is_named = files.iter().any(|named| named.path == file.path);
            let runs = |number: &usize| file.main.is_some() || !file.rules[*number].imported;
            let is_asked = |number: &usize| is_named || *file.rules[*number].name == rule;
            let asked: Vec<_> = (0..file.rules.len()).filter(runs).filter(is_asked).collect();
            if !asked.is_empty() {
                let maps = rules::maps_of(database, language, file)?;
                explained.extend(asked.into_iter().map(|number| {
                    let is_skipped = skipped.iter().any(|name| **name == *file.rules[number].name);
                    explainer.rule((index, file), (number, &maps[number]), is_skipped)
                }));
            }
        }
        ensure!(
            !explained.is_empty(),
            "no rule `{rule}` runs on {name}; `rwc rules RULES` lists them, and an `opt_in` file must be named itself"
        );
        anyhow::Ok((explained, explainer.obstacles()))
    });
    let (explained, obstacles) = explained.with_context(|| format!("cannot parse {}", shown_path(&place.path)))??;
    let status = if explained.iter().any(|one| one.fires) { Status::Success } else { Status::Negative };
    console.result([paragraphs(explained), obstacles].concat().join("\n").as_bytes());
    Ok(status)
}

/// Of many rules, only those are explained that have something to do with the place.
fn paragraphs(mut explained: Vec<Explanation>) -> Vec<String> {
    let remote: Vec<_> = match explained.len() {
        1 => Vec::new(),
        _ => explained.extract_if(.., |one| !one.is_near).map(|one| one.name).collect(),
    };
    let mut paragraphs: Vec<_> = explained.into_iter().map(|one| one.text).collect();
    paragraphs
        .extend((!remote.is_empty()).then(|| format!("Nothing here looks like a pattern of: {}\n", remote.join(", "))));
    paragraphs
}

impl Place {
    /// The line, or the character in the column.
    fn span_in(&self, text: &[u8]) -> Result<Span> {
        let (content, path) = (without_byte_order_mark(text), shown_path(&self.path));
        let line = content.lines().nth(self.line.get() - 1);
        let line = line.with_context(|| format!("{path} ends before line {}", self.line))?;
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        let Some(column) = self.column else { return Ok(Span::from(start..start + line.len())) };
        let is_utf8 = line.is_utf8();
        let offset = (0..line.len()).filter(|&at| !is_utf8 || line[at] & 0xc0 != 0x80).nth(column.get() - 1);
        let start =
            start + offset.with_context(|| format!("line {} of {path} ends before column {column}", self.line))?;
        Ok(Span::from(start..start + 1))
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(place: &str) -> Result<Place, &'static str> {
        fn numbered(text: &str) -> Option<(&str, NonZeroUsize)> {
            text.rsplit_once(':').and_then(|(before, number)| Some((before, number.parse().ok()?)))
        }
        let (before, last) =
            numbered(place.trim_end_matches(':')).ok_or("write a path, a colon and a line from 1, as in main.c:12")?;
        Ok(match numbered(before) {
            Some((path, line)) => Place { path: path.into(), line, column: Some(last) },
            None => Place { path: before.into(), line: last, column: None },
        })
    }
}
