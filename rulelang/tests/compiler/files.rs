use std::path::Path;

use rwc_matcher::ir::{Head, Pattern};
use rwc_rulelang::{Header, Loader, Source, header};

use crate::{compile, compile_files};

#[test]
fn a_file_is_compiled_once_for_each_language() {
    let text = "language term, ir; rule both { \"a\" => [] } language ir { atomic unsafe rule own { sync => [] } }";
    let compiled = compile(text).unwrap();
    let names: Vec<Vec<_>> =
        compiled.iter().map(|each| each.rules.rules.iter().map(|rule| &*rule.name).collect()).collect();
    assert_eq!(names, [vec!["both"], vec!["both", "own"]]);
    assert_eq!(compiled[1].language, "ir");
    assert!(compiled[1].rules.rules[1].atomic && compiled[1].rules.rules[1].is_unsafe);
    assert_eq!(compile("language any;").unwrap().len(), rwc_bridges::languages().len());
}

#[test]
fn the_header_is_read_without_the_items() {
    let read = |text: &str| header(&Source::new("main.rw", text)).unwrap();
    assert_eq!(
        read("language c, ir; rule ??? opt_in;"),
        Header { languages: vec!["c".into(), "ir".into()], opt_in: true }
    );
    assert!(!read("language c; // opt_in;").opt_in);
}

#[test]
fn a_doc_comment_is_the_message_whatever_the_encoding() {
    let text = b"\xEF\xBB\xBFlanguage ir;\r\n/// Too\r\n///\tcold.\r\n// 20 \xB0C\r\nrule r { `f(\"\xE9\")` => [] }\r\nrule s { 1 => 2 }";
    let rules = &compile(text).unwrap()[0].rules.rules;
    assert_eq!((rules[0].message.as_deref(), rules[1].message.as_deref()), (Some("Too cold."), None));
}

#[test]
fn a_lone_carriage_return_ends_a_comment() {
    assert_eq!(
        compile("language term;\r/// Why.\rrule r { a => b }").unwrap()[0].rules.rules[0].message.as_deref(),
        Some("Why.")
    );
}

#[test]
fn strings_take_the_escapes_that_terms_are_printed_with() {
    let rules = &compile(r#"language term; rule r { "\n\t\0\\\"\$\xB0\u{e9}$" => [] }"#).unwrap()[0].rules.rules;
    let Pattern::Node(Head::Token(_, text), _) = &rules[0].arms[0].arm.pattern else { panic!("not an atom") };
    assert_eq!(&**text, b"\n\t\0\\\"$\xB0\xC3\xA9$");
}

#[test]
fn imported_rules_are_there_only_for_strategies() {
    let main = b"language term; import \"lib\"; rule own { a => b } strategy main = try(own | used);";
    let library = b"language any; rule used { 1 => 2 } rule unused { 2 => 3 } strategy main = unused;";
    let file = &compile_files(&[("main.rw", main), ("lib.rw", library)]).unwrap()[0].rules;
    let rules: Vec<_> = file.rules.iter().map(|rule| (&*rule.name, rule.imported)).collect();
    assert_eq!(rules, [("own", false), ("used", true)]);
    assert_eq!(file.strategies.len(), 1);
}

#[test]
fn imports_are_relative_to_their_file() {
    let loader = |_: &Path| unreachable!();
    for (importer, target, path) in [
        ("rules/c/a.rw", "../lib/./b.rw", "rules/lib/b.rw"),
        ("a.rw", "../b", "../b.rw"),
        ("rules/a.rw", "std:lib/lists", "std:lib/lists.rw"),
        ("std:ir/a.rw", "../algebra/types.rw", "std:algebra/types.rw"),
    ] {
        assert_eq!(loader.resolve(Path::new(importer), target), Path::new(path));
    }
}
