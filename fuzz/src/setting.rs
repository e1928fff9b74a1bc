//! Languages and rules as the command line has them, but with no file in reach other than the packs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};
use std::{fs, io};

use bstr::ByteSlice;
use rwc_matcher::bridge::Language;
use rwc_matcher::engine::RuleSet;
use rwc_matcher::term::Text;
use rwc_rulelang::{STANDARD_PREFIX, Source};

use crate::IDENTITY;

pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let with_standard_pragmas = |language| rwc_rulelang::with_standard_pragmas(language, load);
    rwc_bridges::languages().into_iter().map(with_standard_pragmas).collect()
});

pub fn language_of(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    LANGUAGES.iter().find(|language| language.bridge.extensions().contains(&extension))
}

pub fn load(path: &Path) -> io::Result<Text> {
    let name = path.to_str().and_then(|path| path.strip_prefix(STANDARD_PREFIX));
    let name = name.filter(|name| !name.contains("..")).ok_or(io::ErrorKind::NotFound)?;
    fs::read(format!("{}/../rules/{name}", env!("CARGO_MANIFEST_DIR"))).map(Text::new)
}

/// `rules` is a rule file's text or a `std:` path. `None` if it does not compile.
pub fn rule_set(rules: &[u8], language: &'static Language) -> Option<Arc<RuleSet>> {
    type Key = (Vec<u8>, &'static str);
    static LASTING: LazyLock<Mutex<HashMap<Key, Option<Arc<RuleSet>>>>> = LazyLock::new(Mutex::default);
    let source = match rules.to_path().ok().and_then(|path| Some(Source { path: path.into(), text: load(path).ok()? }))
    {
        Some(pack) => pack,
        None if rules == IDENTITY => Source::new("t.rw", rules),
        None => return compile(&Source::new("t.rw", rules), language),
    };
    let key = (source.text.to_vec(), language.bridge.name());
    LASTING.lock().unwrap().entry(key).or_insert_with(|| compile(&source, language)).clone()
}

fn compile(source: &Source, language: &Language) -> Option<Arc<RuleSet>> {
    let compiled =
        rwc_rulelang::compile(source, &LANGUAGES, |name| name == language.bridge.name(), &load).ok()?.pop()?;
    Some(Arc::new(RuleSet::new(language.clone(), vec![Arc::new(compiled.rules)])))
}
