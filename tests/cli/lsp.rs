//! `rwc lsp`, over its protocol.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::support::{OLD, Project, RENAME, RWC};

struct Editor<'p> {
    project: &'p Project,
    server: Child,
    replies: BufReader<std::process::ChildStdout>,
    texts: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
    messages: Vec<String>,
}

impl<'p> Editor<'p> {
    fn start(project: &'p Project, arguments: &str) -> Editor<'p> {
        let mut command = project.command(RWC);
        let mut server =
            command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let (texts, diagnostics, messages) = Default::default();
        let mut editor = Editor { project, server, replies, texts, diagnostics, messages };
        assert_eq!(editor.request("initialize", json!({ "capabilities": {} })).unwrap()["serverInfo"]["name"], "rwc");
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.project.path(name).display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        Message::from(Request::new(7.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.replies).unwrap().expect("the server is alive") {
                Message::Response(response) => return response.response_result,
                Message::Notification(Notification { params, .. }) => match params["uri"].as_str() {
                    Some(uri) => _ = self.diagnostics.insert(uri.into(), params["diagnostics"].clone()),
                    None => self.messages.push(params["message"].as_str().unwrap().into()),
                },
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    /// Opens the file first, if need be.
    fn type_in(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        match self.texts.insert(name.into(), text.into()) {
            None => self.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text } })),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    fn tell(&mut self, event: &str, name: &str) {
        self.notify(&format!("textDocument/{event}"), json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Each diagnostic as `code: the text that it covers`.
    fn shown(&mut self, name: &str) -> Vec<String> {
        // The server publishes what is new before it answers.
        assert_eq!(self.request("unknown/method", Value::Null).unwrap_err().code, -32601);
        let all = self.diagnostics[&self.uri(name)].as_array().unwrap().iter();
        all.map(|one| {
            format!("{}: {}", one["code"].as_str().unwrap(), &self.texts[name][bytes(&self.texts[name], &one["range"])])
        })
        .collect()
    }

    /// Asks about the last character of `marker`.
    fn at(&mut self, method: &str, name: &str, marker: &str) -> Value {
        let before = &self.texts[name][..self.texts[name].find(marker).unwrap() + marker.len() - 1];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        let range = json!({ "start": position, "end": position });
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": position, "range": range, "context": {} });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// Each action's title, and the text after it.
    fn fixes(&mut self, name: &str, marker: &str) -> Vec<(String, String)> {
        let actions = self.at("codeAction", name, marker);
        let fixed = |action: &Value| {
            let mut text = self.texts[name].clone();
            for edit in action["edit"]["changes"][self.uri(name)].as_array().into_iter().flatten().rev() {
                text.replace_range(bytes(&self.texts[name], &edit["range"]), edit["newText"].as_str().unwrap());
            }
            (action["title"].as_str().unwrap().to_owned(), text)
        };
        actions.as_array().unwrap().iter().map(fixed).collect()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        _ = self.server.wait();
    }
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let [start, end] = ["start", "end"].map(|side| {
        let [line, character] = ["line", "character"].map(|key| range[side][key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>()).unwrap().len()
    });
    start..end
}

fn configured(rules: &str) -> Project {
    let project = Project::empty();
    project.write("rules/r.rw", rules);
    project.write("rwc.toml", "rules = [\"rules\"]\nexclude = [\"vendor\"]\n");
    project
}

#[test]
fn findings_follow_the_text_and_have_positions_in_utf16() {
    let project = configured(RENAME);
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("é dir/a.c", "\u{feff}/* é */\r\nvoid t(void) { /* 😀 ü */ old(\"😀\"); }\r\n");
    assert_eq!(editor.shown("é dir/a.c"), ["rename: old(\"😀\")"]);
    assert_eq!(
        editor.fixes("é dir/a.c", "old")[0].1,
        "\u{feff}/* é */\r\nvoid t(void) { /* 😀 ü */ renewed(\"😀\"); }\r\n"
    );
    editor.type_in("é dir/a.c", "void t(void) { old(2); }\nvoid u(void) { if old ? ; }");
    assert_eq!(editor.shown("é dir/a.c"), ["rename: old(2)", "unparsed: if old ? ;"]);
    editor.tell("didClose", "é dir/a.c");
    assert!(editor.shown("é dir/a.c").is_empty());
    editor.type_in("vendor/b.c", OLD);
    assert!(editor.shown("vendor/b.c").is_empty());

    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_quick_fix_makes_one_edit_with_what_it_ensures() {
    let project = configured(
        "language c; rule copy { `old($x)` => `renewed($x)` ensure `#include <new.h>` } rule two { `2` => `two` }",
    );
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("a.c", "#include <a.h>\nint a = old(1);\nint b = old(2);\n");
    let fixed = |title: &str, a, b| {
        (title.to_owned(), format!("#include <a.h>\n#include <new.h>\nint a = {a};\nint b = {b};\n"))
    };
    let expected = [
        fixed("copy: change to `renewed(2)`", "old(1)", "renewed(2)"),
        fixed("copy: make all its rewrites in this file", "renewed(1)", "renewed(2)"),
        fixed("rwc: make all rewrites in this file", "renewed(1)", "renewed(two)"),
    ];
    assert_eq!(editor.fixes("a.c", "b = o"), expected);
}

#[test]
fn edits_that_belong_together_are_offered_together() {
    let project =
        configured("language c; atomic rule all { `f($x)` => `g($x)` } rule names { `p` => `q`; `r` => `s` }");
    project.write(
        "rules/steps.rw",
        "language c; strategy main = pass(one) then pass(two); rule one { `1` => `2` } rule two { `2` => `3` }",
    );
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("a.c", "int a = f(p) + f(r) + p + 1;");
    assert_eq!(editor.fixes("a.c", "= f")[0].1, "int a = g(p) + g(r) + p + 1;");
    assert_eq!(editor.fixes("a.c", "+ p")[0].1, "int a = f(q) + f(r) + q + 1;");
    assert_eq!(editor.fixes("a.c", "+ 1")[0].1, "int a = f(p) + f(r) + p + 3;");
}

#[test]
fn no_fix_drops_code_that_belongs_in_a_secondary_file() {
    let project = configured("language c; rule out { `old($x);` => [emit(\"more\", `int moved;`), `run();`] }");
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("a.c", OLD);
    let actions = editor.at("codeAction", "a.c", "old");
    assert!(
        actions[0]["disabled"].is_object() && actions.as_array().unwrap().iter().all(|action| action["edit"].is_null())
    );
}

#[test]
fn sources_follow_their_rules_and_their_configuration() {
    let project = configured(RENAME);
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("a.c", "int a = old(1) + other(2);");
    editor.type_in("rules/r.rw", &RENAME.replace("old", "other"));
    assert_eq!(editor.shown("a.c"), ["rename: other(2)"], "an unsaved rule counts");
    editor.type_in("rules/r.rw", "language c; /* é */");
    editor.type_in("rules/r.rw", "language c;\nrule r { `f(\"😀\")` => $missing }");
    assert_eq!(editor.shown("rules/r.rw"), ["rule: $missing"]);
    editor.tell("didClose", "rules/r.rw");
    assert_eq!(editor.shown("a.c"), ["rename: old(1)"]);

    project.write("rules/more.rw", "language c; rule two { `2` => note \"two\" }");
    editor.tell("didSave", "a.c");
    assert_eq!(editor.shown("a.c"), ["rename: old(1)", "two: 2"]);
    project.write("rwc.toml", "rule = []\n");
    editor.tell("didSave", "a.c");
    assert!(editor.shown("a.c").is_empty() && editor.messages.concat().contains("unknown field `rule`"));
    project.write("rwc.toml", "rules = [\"rules/more.rw\"]\n");
    editor.tell("didSave", "a.c");
    assert_eq!(editor.shown("a.c"), ["two: 2"]);
}

#[test]
fn a_source_follows_its_headers_saved_or_not() {
    let project = configured("language c; rule pointer { `f($x)` where is_pointer($x) => note \"\" }");
    project.write("include/x.h", "char *x;");
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("include/x.h", "int x;");
    editor.type_in("src/a.c", "#include \"../include/x.h\"\nint a = f(x);");
    assert!(editor.shown("src/a.c").is_empty());
    editor.tell("didClose", "include/x.h");
    assert_eq!(editor.shown("src/a.c"), ["pointer: f(x)"]);
    project.write("include/x.h", "long long x;");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(editor.shown("src/a.c").is_empty());
}

#[test]
fn rules_may_be_named_on_the_command_line() {
    let project = Project::with_sources(&[]);
    let mut editor = Editor::start(&project, "lsp --rules r.rw");
    editor.type_in("a.c", OLD);
    assert_eq!(editor.shown("a.c"), ["rename: old(1)"]);
    editor.type_in("r.rw", "language c; rule one { `1` => `2` }");
    assert_eq!(editor.shown("a.c"), ["one: 1"]);
}

#[test]
fn names_in_rule_files_have_hovers_definitions_and_completions() {
    let project = Project::empty();
    project.write("lib.rw", "language c;\n/// A null pointer, é.\npattern null($p) = `NULL` | $p;\n");
    let mut editor = Editor::start(&project, "lsp");
    let rules = "language c;\nimport \"lib.rw\"; import \"std:c/idioms\";\n// pure \n\
        rule r { `g($x)` => 1; `call(\"😀\", ${null($x)})` where pure($x) => branch($x, maybe_cast";
    editor.type_in("r.rw", rules);
    let mut hover =
        |marker| editor.at("hover", "r.rw", marker)["contents"]["value"].as_str().unwrap_or_default().to_owned();
    assert_eq!(hover("${null"), "```rw\npattern null($p)\n```\nA null pointer, é.");
    assert!(hover("where pure").contains("-> boolean") && hover("branch").contains("branch(condition"));
    assert_eq!([hover("// pure"), hover("`call")], ["", ""], "a comment or a fragment is not the rule language");

    let definition = &editor.at("definition", "r.rw", "${null")[0];
    assert_eq!(
        (&definition["uri"], &definition["range"]["start"]),
        (&editor.uri("lib.rw").into(), &json!({ "line": 2, "character": 8 }))
    );
    assert_eq!(editor.at("definition", "r.rw", "\"lib")[0]["uri"], editor.uri("lib.rw"));
    assert_eq!(
        bytes(rules, &editor.at("definition", "r.rw", "pure($x")[0]["range"]).start,
        rules.find("$x)}").unwrap()
    );
    let standard = &editor.at("definition", "r.rw", "maybe_cast")[0];
    let copy = std::fs::read_to_string(standard["uri"].as_str().unwrap().trim_start_matches("file://")).unwrap();
    assert_eq!(&copy[bytes(&copy, &standard["range"])], "maybe_cast");

    let mut labels = |marker| -> Vec<Value> {
        editor.at("completion", "r.rw", marker).as_array().unwrap().iter().map(|item| item["label"].clone()).collect()
    };
    let names = labels("=> bra");
    assert!(["null", "pure", "branch"].iter().all(|name| names.contains(&(*name).into())));
    assert_eq!(labels("branch($x"), ["$x", "$root", "$file"]);
}

#[test]
fn a_fix_that_renames_a_symbol_of_other_files_is_disabled() {
    let project = configured("language c;\nrule rename { `scale` => `stretch` }\n");
    let definition = "int scale(int x) { return x; }\n";
    project.write("a.c", definition);
    project.write("b.c", "int scale(int);\nint run(void) { return scale(1); }\n");
    let mut editor = Editor::start(&project, "lsp");
    editor.type_in("a.c", definition);

    let action = &editor.at("codeAction", "a.c", "scale")[0];
    assert!(action["disabled"]["reason"].as_str().unwrap().contains("b.c:1:5 would keep the old name"), "{action}");

    editor.type_in("a.c", &format!("static {definition}"));
    assert_eq!(editor.fixes("a.c", "scale")[0].1, "static int stretch(int x) { return x; }\n");
}
