//! Hover, definitions and completion in rule files. A name is looked up as the compiler does it: among the file's own
//! and its imports', then the built-ins, then the kinds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::term::Span;
use rwc_project::database::Database;
use rwc_rulelang::ide::outline::{self, Mention};
use rwc_rulelang::{Loader, Place, Source};
use serde_json::{Value, json};

use super::protocol::Positions;
use crate::paths::{pack_name, uri};
use crate::report::vocabulary::{call, form, shape_name};
use crate::workspace::rules::{loader, standard};
use crate::write::interruption::{TemporaryDirectory, defer_signals};

/// The protocol's numbers for the kinds of completions.
const FUNCTION: u8 = 3;
const CONSTRUCTOR: u8 = 4;
const VARIABLE: u8 = 6;

/// A place in a rule file.
pub struct Cursor<'c> {
    pub database: &'c Database,
    pub source: Source,
    pub offset: u32,
}

/// What a name may stand for.
struct Meaning {
    name: String,
    kind: u8,
    heading: String,
    doc: String,
    place: Option<Place>,
}

impl Cursor<'_> {
    pub fn hover(&self) -> Value {
        let Some(Mention::Name(span)) = outline::mention_at(&self.source, self.offset) else { return Value::Null };
        let mut texts: Vec<_> = self
            .meanings_of(span)
            .iter()
            .map(|meaning| format!("```rw\n{}\n```\n{}", meaning.heading, meaning.doc))
            .collect();
        texts.dedup();
        let contents = json!({ "kind": "markdown", "value": texts.join("\n\n") });
        if texts.is_empty() {
            Value::Null
        } else {
            json!({ "contents": contents, "range": Positions::new(&self.source.text).range(span) })
        }
    }

    pub fn definitions(&self, standard_files: &mut StandardFiles) -> Result<Value> {
        let places = match outline::mention_at(&self.source, self.offset) {
            Some(Mention::Name(span)) => {
                self.meanings_of(span).into_iter().filter_map(|meaning| meaning.place).collect()
            }
            Some(Mention::Variable(span)) => {
                let mut all = outline::variables_around(&self.source, self.offset).into_iter();
                let first = all.find(|&other| self.text(other) == self.text(span));
                Vec::from_iter(first.map(|span| Place { source: self.source.clone(), span }))
            }
            Some(Mention::Import(span)) => {
                let load = loader(self.database);
                let path = load.resolve(&self.source.path, &self.text(span));
                Vec::from_iter(load(&path).map(|text| Place { source: Source { path, text }, span: Span::default() }))
            }
            None => Vec::new(),
        };
        let location = |Place { source, span }| {
            let uri = uri(&standard_files.on_disk(&source.path)?);
            Ok(json!({ "uri": uri, "range": Positions::new(&source.text).range(span) }))
        };
        places.into_iter().map(location).collect()
    }

    pub fn completions(&self) -> Value {
        let (span, mut meanings) = match outline::mention_at(&self.source, self.offset) {
            Some(Mention::Name(span)) => (span, self.meanings()),
            Some(Mention::Variable(span)) => {
                let others =
                    outline::variables_around(&self.source, self.offset).into_iter().filter(|&other| other != span);
                let names = others.map(|other| self.text(other)).chain(["$root".to_owned(), "$file".to_owned()]);
                let meaning =
                    |name| Meaning { name, kind: VARIABLE, heading: String::new(), doc: String::new(), place: None };
                (span, names.map(meaning).collect())
            }
            _ => return json!([]),
        };
        let (range, mut seen) = (
            Positions::new(&self.source.text).range(Span::new(span.start.min(self.offset), span.end)),
            FxHashSet::default(),
        );
        meanings.retain(|meaning| seen.insert(meaning.name.clone()));
        let item = |Meaning { name, kind, heading, doc, .. }| json!({ "label": name, "kind": kind, "detail": heading, "documentation": doc, "textEdit": { "range": range, "newText": name } });
        meanings.into_iter().map(item).collect()
    }

    /// Several if the file defines the name for each of its languages, or if they differ in what it is.
    fn meanings_of(&self, name: Span) -> Vec<Meaning> {
        let (mut meanings, name) = (self.meanings(), self.text(name));
        meanings.retain(|meaning| meaning.name == name);
        let file = |meaning: &Meaning| meaning.place.as_ref().map(|place| place.source.path.clone());
        let nearest = meanings.first().map(file);
        meanings.retain(|meaning| Some(file(meaning)) == nearest);
        meanings
    }

    /// Those that hide others come first.
    fn meanings(&self) -> Vec<Meaning> {
        let defined = outline::definitions(&self.source, &loader(self.database)).into_iter();
        let mut meanings: Vec<_> = defined
            .map(|outline::Definition { name, place, heading, doc }| Meaning {
                name,
                kind: FUNCTION,
                heading,
                doc: doc.unwrap_or_default(),
                place: Some(place),
            })
            .collect();
        let named = rwc_rulelang::header(&self.source).map(|header| header.languages).unwrap_or_default();
        let languages = self.database.get_languages().iter();
        let languages =
            languages.filter(|language| named.iter().any(|name| name == language.bridge.name() || name == "any"));
        for builtin in languages.clone().flat_map(|language| language.builtins.iter()) {
            let heading = format!("{} -> {}", call(builtin), shape_name(builtin.result));
            meanings.push(Meaning {
                name: builtin.name.into(),
                kind: FUNCTION,
                heading,
                doc: builtin.doc.into(),
                place: None,
            });
        }
        for signature in languages.map(|language| language.bridge.signature()).filter(|signature| !signature.free()) {
            meanings.extend(signature.kinds().map(|info| Meaning {
                name: info.name.to_string(),
                kind: CONSTRUCTOR,
                heading: form(info, signature),
                doc: info.doc.into(),
                place: None,
            }));
        }
        meanings
    }

    fn text(&self, span: Span) -> String {
        self.source.text[span.range()].to_str_lossy().into_owned()
    }
}

/// Copies of the built-in rule files, for the editor to show. They vanish with the server.
#[derive(Default)]
pub struct StandardFiles(Option<TemporaryDirectory>);

impl StandardFiles {
    pub fn holds(&self, path: &Path) -> bool {
        self.0.as_ref().is_some_and(|directory| path.starts_with(directory.get_path()))
    }

    fn on_disk(&mut self, path: &Path) -> Result<PathBuf> {
        let Some(name) = pack_name(path) else { return Ok(path.to_owned()) };
        let directory = match &self.0 {
            Some(directory) => directory,
            None => self.0.insert(copy_standard_files()?),
        };
        Ok(directory.get_path().join(name))
    }
}

fn copy_standard_files() -> Result<TemporaryDirectory> {
    let directory = TemporaryDirectory::new("rwc-std-")?;
    for file in standard::files("")? {
        let (path, text) =
            (directory.get_path().join(pack_name(&file.path).unwrap_or("")), standard::read(&file.path)?);
        defer_signals(|| fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(&path, &*text)))?;
    }
    Ok(directory)
}
