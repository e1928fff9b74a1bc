use serde_json::{Value, json};

use super::Trip;
use crate::support::has_tool;

/// The document after `edit` has had its table of nodes.
fn edited(trip: &Trip, edit: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut document: Value = serde_json::from_str(&trip.export("json")).unwrap();
    edit(document["nodes"].as_array_mut().unwrap());
    document.to_string()
}

/// The first node whose kind or text is `word`.
fn first<'n>(nodes: &'n mut [Value], word: &str) -> &'n mut Value {
    nodes.iter_mut().find(|node| node["kind"] == word || node["text"] == word).unwrap()
}

fn children<'n>(nodes: &'n mut [Value], kind: &str) -> &'n mut Vec<Value> {
    first(nodes, kind)["children"].as_array_mut().unwrap()
}

fn call(name: &str) -> Value {
    json!({"kind": "statement", "children": [{"kind": "call", "children": [{"kind": "identifier", "text": name}]}]})
}

const STATEMENTS: &str = "void f(void) {\n    a( 1 ); // one\n    b( 2 ); // two\n    c( 3 ); // three\n}\n";

#[test]
fn a_new_kind_gets_the_parentheses_that_it_needs() {
    let trip = Trip::new("t.c", "int v = a  *  b /* kept */ * c;\n");
    let document = edited(&trip, |nodes| first(nodes, "multiply")["kind"] = json!("add"));
    trip.gives(&document, "int v = (a + b) /* kept */ * c;\n");
}

#[test]
fn statements_are_inserted_and_deleted() {
    let trip = Trip::new("t.c", STATEMENTS);
    let document = edited(&trip, |nodes| {
        children(nodes, "block").remove(2);
        children(nodes, "block").insert(1, call("between"));
    });
    trip.gives(&document, "void f(void) {\n    a( 1 ); // one\n    between();\n    b( 2 ); // two\n}\n");
}

#[test]
fn moved_statements_keep_their_text_and_comments() {
    let trip = Trip::new("t.c", STATEMENTS);
    let document = edited(&trip, |nodes| children(nodes, "block").reverse());
    trip.gives(&document, "void f(void) {\n    c( 3 ); // three\n    b( 2 ); // two\n    a( 1 ); // one\n}\n");
}

#[test]
fn a_symbol_is_renamed_by_its_id() {
    let trip = Trip::new("t.f90", "subroutine a(N)\n  n = N + 1\nend\nsubroutine b(n)\n  n = 2\nend\n");
    let document = edited(&trip, |nodes| {
        let symbol = first(nodes, "n")["symbol"].clone();
        nodes.iter_mut().filter(|node| node["symbol"] == symbol).for_each(|node| node["text"] = json!("nItems"));
    });
    trip.gives(&document, "subroutine a(nItems)\n  nItems = nItems + 1\nend\nsubroutine b(n)\n  n = 2\nend\n");
}

#[test]
fn bytes_that_are_not_utf8_can_be_edited() {
    let trip = Trip::new("t.c", b"char *s = \"\xe9\"; /* \xff */\n");
    let document =
        edited(&trip, |nodes| first(nodes, "string")["bytes"].as_array_mut().unwrap().insert(1, json!(0xe8)));
    trip.gives(&document, b"char *s = \"\xe8\xe9\"; /* \xff */\n");
}

#[test]
fn the_bottom_of_a_very_deep_term_can_be_edited() {
    let source = |name: &str| format!("int v = {name}{};\n", " + 1".repeat(20_000));
    let trip = Trip::new("t.c", source("old"));
    trip.gives(&edited(&trip, |nodes| first(nodes, "old")["text"] = json!("renewed")), source("renewed"));
}

#[test]
fn diff_prints_the_patch_and_writes_nothing() {
    let trip = Trip::new("t.c", "int v = 1;\n");
    let document = edited(&trip, |nodes| first(nodes, "1")["text"] = json!("2"));
    let run = trip.project.rwc_with(["import", "-", "--into", "t.c", "--diff"], document);
    run.assert_exit_code(0).assert_stdout_eq("--- a/t.c\n+++ b/t.c\n@@ -1 +1 @@\n-int v = 1;\n+int v = 2;\n");
    assert_eq!(trip.project.read("t.c"), trip.source);
}

#[test]
fn one_refusal_stops_all_edits() {
    let trip = Trip::new("t.c", "int v = 1;\nint f(int a, int b) { return a; }\n");
    let document = edited(&trip, |nodes| {
        first(nodes, "1")["text"] = json!("2");
        first(nodes, "b")["text"] = json!("a");
    });
    trip.rejects(&document, "t.c:2:18: error: refused: `a` is already declared");
    trip.rejects(
        &edited(&trip, |nodes| first(nodes, "1")["text"] = json!("1; int w")),
        "replacement `1; int w` parses",
    );
}

#[test]
fn a_broken_document_is_explained() {
    let trip = Trip::new("t.c", "int v = a + b;\n");
    let with = |key: &str, value: Value| edited(&trip, |nodes| first(nodes, "add")[key] = value);
    trip.rejects(&with("children", json!([3, 99])), "at node 5: the id 99 is unknown");
    trip.rejects(&with("children", json!([3, 5])), "at node 5: it lies below itself");
    trip.rejects(&with("children", json!([3])), "`add` cannot have 1 children");
    trip.rejects(&with("kind", json!("plus")), "there is no kind `plus`; see `rwc kinds c`");
    trip.rejects(&with("id", json!(3)), "two nodes have the id 3");
    trip.rejects(&with("childern", json!([])), "unknown field `childern`");
    trip.rejects(&trip.export("json")[..200], "EOF while parsing");
}

#[test]
fn the_compiler_can_check_an_import() {
    if has_tool("gcc") {
        let trip = Trip::new("t.c", "int v = 1;\nint f(void) { return v; }\n");
        let import = |old: &str, new: &str| {
            let document = edited(&trip, |nodes| first(nodes, old)["text"] = json!(new));
            trip.project.rwc_with(["import", "-", "--into", "t.c", "--verify"], document)
        };
        import("v", "w").assert_exit_code(2).assert_stderr_contains("undeclared");
        assert_eq!(trip.project.read("t.c"), trip.source);
        import("1", "2").assert_exit_code(0);
        assert_eq!(trip.project.read("t.c"), "int v = 2;\nint f(void) { return v; }\n");
    }
}
