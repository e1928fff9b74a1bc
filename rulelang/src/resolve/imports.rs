//! Loads a rule file with all that it imports. Each file is parsed once, no file imports itself, and each covers
//! the languages for which it is imported.

use std::ops::Index;
use std::path::PathBuf;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use rwc_matcher::term::Span;

use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::source::{Loader, Source, without_dots};
use crate::syntax::ast::{File, Item, Name, Quoted};
use crate::syntax::{self, strings};

/// After `language`, this stands for every language.
pub const ANY_LANGUAGE: &str = "any";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub usize);

pub struct Module {
    pub source: Source,
    pub file: File,
    /// By the place of the string after `import`.
    pub imports: FxHashMap<Span, ModuleId>,
}

/// Each file comes after those that it imports.
pub struct Modules(Vec<Module>);

impl Modules {
    /// Nothing if an item or an import is missing: its names would be reported as unknown.
    pub fn load(source: &Source, loader: &dyn Loader, diagnostics: &mut Diagnostics) -> Option<Modules> {
        let chain = vec![without_dots(&source.path)];
        let mut loading = Loading { loader, diagnostics, modules: Vec::new(), loaded: FxHashMap::default(), chain };
        loading.module(source.clone())?;
        Some(Modules(loading.modules))
    }

    /// A file that imports nothing.
    pub fn single(source: &Source, file: File) -> Modules {
        Modules(vec![Module { source: source.clone(), file, imports: FxHashMap::default() }])
    }

    /// The file that is being compiled.
    pub fn root_id(&self) -> ModuleId {
        ModuleId(self.0.len() - 1)
    }

    pub fn root(&self) -> &Module {
        &self[self.root_id()]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.0.iter()
    }
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.0[id.0]
    }
}

impl Module {
    /// The items that hold for a language.
    pub fn items(&self, language: &str) -> impl Iterator<Item = &Item> {
        self.file.items.iter().flat_map(move |item| match item {
            Item::Only(languages, items) if includes(languages, language) => items,
            Item::Only(..) => &[][..],
            _ => std::slice::from_ref(item),
        })
    }
}

struct Loading<'a> {
    loader: &'a dyn Loader,
    diagnostics: &'a mut Diagnostics,
    modules: Vec<Module>,
    loaded: FxHashMap<PathBuf, Option<ModuleId>>,
    /// The files whose imports are being loaded, outermost first.
    chain: Vec<PathBuf>,
}

impl Loading<'_> {
    fn module(&mut self, source: Source) -> Option<ModuleId> {
        let file = syntax::parse_file(&source, self.diagnostics)?;
        let (mut imports, mut complete) = (FxHashMap::default(), true);
        for outer in &file.items {
            let (languages, items) = match outer {
                Item::Only(languages, items) => {
                    self.check_block(&source, &file, languages);
                    (languages, &items[..])
                }
                _ => (&file.languages, std::slice::from_ref(outer)),
            };
            for item in items {
                match *item {
                    Item::Import(target) if let Some(id) = self.import(&source, target, languages) => {
                        imports.insert(target.0, id);
                    }
                    Item::Import(_) | Item::Broken => complete = false,
                    _ => {}
                }
            }
        }
        self.modules.push(Module { source, file, imports });
        complete.then_some(ModuleId(self.modules.len() - 1))
    }

    fn check_block(&mut self, source: &Source, file: &File, languages: &[Name]) {
        for name in languages.iter().filter(|name| !includes(&file.languages, &name.text)) {
            self.diagnostics
                .error(source, name.span, format!("`{}` is not a language of this file", name.text))
                .label(file.languages[0].span, "add it to this list");
        }
    }

    fn import(&mut self, importer: &Source, target: Quoted, languages: &[Name]) -> Option<ModuleId> {
        let written = strings::plain(importer, target, self.diagnostics);
        let path = self.loader.resolve(&importer.path, &written.to_str_lossy());
        let id = match self.loaded.get(&path) {
            Some(&known) => known,
            None => self.load(importer, target.0, path),
        }?;
        let covered = &self.modules[id.0].file.languages;
        if let Some(lacking) = languages.iter().find(|name| !includes(covered, &name.text)) {
            let path = self.modules[id.0].source.path.display();
            self.diagnostics
                .error(importer, target.0, format!("`{path}` is not written for the language `{}`", lacking.text))
                .help(format!("add that language there, or import it inside `language {} {{ … }}`", covered[0].text));
            return None;
        }
        Some(id)
    }

    fn load(&mut self, importer: &Source, span: Span, path: PathBuf) -> Option<ModuleId> {
        if let Some(start) = self.chain.iter().position(|open| *open == path) {
            let cycle: Vec<_> = self.chain[start..].iter().chain([&path]).map(|path| path.to_string_lossy()).collect();
            self.diagnostics
                .error(importer, span, format!("these files import each other in a cycle: {}", cycle.join(" → ")))
                .help("move what they share into a file of its own");
            return None;
        }
        if self.chain.len() > limits::IMPORT_DEPTH {
            self.diagnostics.error(importer, span, format!("imports go more than {} files deep", limits::IMPORT_DEPTH));
            return None;
        }
        let text = self.loader.load(&path).inspect_err(|error| {
            self.diagnostics
                .error(importer, span, format!("cannot import `{}`: {error}", path.display()))
                .help("the path is relative to this file, or starts with `std:`");
        });
        let source = Source { path: path.clone(), text: text.ok()? };
        self.chain.push(path.clone());
        let id = self.module(source);
        self.chain.pop();
        self.loaded.insert(path, id);
        id
    }
}

fn includes(languages: &[Name], language: &str) -> bool {
    languages.iter().any(|name| [language, ANY_LANGUAGE].contains(&&*name.text))
}
