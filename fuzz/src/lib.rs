//! What must hold for any input. Each function panics if it does not; libFuzzer itself notices hangs and greed.

mod setting;

use std::path::Path;

use bstr::ByteSlice;
use rwc_exchange::{xaif, Changes, Rejection, Stamp, json};
use rwc_matcher::Document;
use rwc_matcher::bridge::{Bridge, parse};
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::engine::{self, Uncached};
use rwc_matcher::term::{Flags, Text, Tree};
use rwc_rulelang::Source;
use rwc_rulelang::ide::outline;

use setting::{LANGUAGES, language_of, load, rule_set};

/// It matches every node and changes none.
const IDENTITY: &[u8] = b"language any; rule same { $code => $code }";

/// A source, and the rules or the document for it: `FILE NAME`, the source, a line `%%`, and the other text.
pub struct Pair<'i> {
    path: &'i Path,
    source: &'i [u8],
    other: &'i [u8],
}

impl Pair<'_> {
    pub fn split(input: &[u8]) -> Option<Pair<'_>> {
        let (name, texts) = input.split_once_str("\n")?;
        let (source, other) = texts.split_once_str("\n%%\n")?;
        Some(Pair { path: name.to_path().ok()?, source, other })
    }
}

/// Its spans nest, and neither rules that change nothing nor a trip through JSON or XAIF change a byte.
pub fn source(path: &str, text: &[u8]) {
    let (path, text) = (Path::new(path), Text::new(text.to_vec()));
    let language = language_of(path).unwrap();
    let Ok(tree) = parse(&*language.bridge, path, text.clone()) else { return };
    assert_well_formed(&tree, &*language.bridge);
    let outcome = engine::run(&rule_set(IDENTITY, language).unwrap(), path, text, &Uncached);
    assert_eq!(outcome.patches, []);

    let document = &mut Document::new(path, &*language.bridge, &tree);
    let exported = String::from_utf8(json::export(document, None).unwrap()).unwrap();
    let changes = json::import(document, &exported);
    assert_eq!(print_changes(&*language.bridge, document, changes).unwrap(), []);
    if let Some(xaif) = rwc_exchange::xaif_for(document) {
        let exported = xaif::export(document, &(xaif.program)(document));
        let changes = (xaif.import)(&*language.bridge, document, &exported);
        assert_eq!(print_changes(&*language.bridge, document, changes).unwrap(), []);
    }
}

/// A rule file, with its fragments and pragma grammars, compiles or has mistakes that can be shown.
pub fn rules(text: &[u8]) {
    let source = Source::new("t.rw", text);
    outline::definitions(&source, &load);
    match rwc_rulelang::compile(&source, &LANGUAGES, |_| true, &load) {
        Ok(_) => {}
        Err(mistakes) => assert!(!mistakes.is_empty() && mistakes.iter().all(|it| !it.render(false).contains('\x1b'))),
    }
}

/// The other text is a rule file, or the `std:` path of one. What it makes of the source can be read again.
pub fn apply(Pair { path, source, other }: Pair) {
    let Some(rules) = language_of(path).and_then(|language| rule_set(other, language)) else { return };
    let outcome = engine::run(&rules, path, Text::new(source.to_vec()), &Uncached);
    assert!(outcome.findings.iter().all(|finding| finding.location.span.end as usize <= source.len()));
    assert_applies(&outcome.patches, path, source, &*rules.get_language().bridge);
}

/// The other text is JSON or XAIF, in which `STAMP` stands for the source's fingerprint.
pub fn import(Pair { path, source, other }: Pair) {
    let Some((language, text)) = language_of(path).zip(other.to_str().ok()) else { return };
    let Ok(tree) = parse(&*language.bridge, path, Text::new(source.to_vec())) else { return };
    let document = &mut Document::new(path, &*language.bridge, &tree);
    let text = text.replace("STAMP", &Stamp::of(document).fingerprint);
    let changes = match rwc_exchange::xaif_for(document).filter(|_| text.starts_with('<')) {
        Some(xaif) => (xaif.import)(&*language.bridge, document, &text),
        None => json::import(document, &text),
    };
    assert_applies(
        &print_changes(&*language.bridge, document, changes).unwrap_or_default(),
        path,
        source,
        &*language.bridge,
    );
}

fn print_changes(
    bridge: &dyn Bridge,
    document: &mut Document,
    changes: Result<Changes, Rejection>,
) -> Result<Vec<Patch>, Vec<Rejection>> {
    Ok(changes.map_err(|rejection| vec![rejection])?.print(bridge, document)?.patches)
}

fn assert_applies(patches: &[Patch], path: &Path, source: &[u8], bridge: &dyn Bridge) {
    if !patches.is_empty() {
        parse(bridge, path, Text::new(apply_patches(source, patches))).expect("the result can be read");
    }
}

fn assert_well_formed(tree: &Tree, bridge: &dyn Bridge) {
    let is_in_place = |&node: &_| !tree.flags(node).contains(Flags::SCATTERED);
    for node in tree.subtree(tree.root()) {
        let (children, span, kind) = (tree.children(node), tree.span(node), tree.kind(node));
        let name = bridge.signature().name(kind);
        assert!(bridge.signature().info(kind).is_none_or(|info| info.allows_arity(children.len())), "arity of {name}");
        assert!(span.start <= span.end && span.end as usize <= tree.source().len(), "span of {name}");
        let mut end = span.start;
        for own in children.into_iter().filter(is_in_place).map(|child| tree.outer_span(child)) {
            assert!(
                !is_in_place(&node) || span.contains(own) && (end <= own.start || own.is_empty()),
                "child of {name}"
            );
            end = own.end;
        }
    }
    assert!(tree.trivia().windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "order of trivia");
}
