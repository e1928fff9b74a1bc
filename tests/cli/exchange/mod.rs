//! Round trips through outside tools, and the graphs.

mod derivatives;
mod graphs;
mod json;
mod xaif;
mod xaif_text;

use crate::support::{Project, Run};

/// A project with one source, which a test exports, edits and imports.
struct Trip {
    project: Project,
    path: &'static str,
    source: Vec<u8>,
}

impl Trip {
    fn new(path: &'static str, source: impl AsRef<[u8]>) -> Trip {
        let project = Project::empty();
        project.write(path, &source);
        Trip { project, path, source: source.as_ref().to_vec() }
    }

    fn export(&self, format: &str) -> String {
        self.project.rwc(&format!("export --format {format} {}", self.path)).assert_exit_code(0).stdout.to_string()
    }

    fn import(&self, document: &str) -> Run {
        self.project.write("document", document);
        self.project.rwc(&format!("import document --into {}", self.path))
    }

    #[track_caller]
    fn gives(&self, document: &str, wanted: impl AsRef<[u8]>) {
        self.import(document).assert_exit_code(0);
        assert_eq!(self.project.read(self.path), bstr::BStr::new(&wanted));
    }

    #[track_caller]
    fn rejects(&self, document: &str, message: &str) {
        self.import(document).assert_exit_code(2).assert_stderr_contains(message);
        assert_eq!(self.project.read(self.path), self.source);
    }
}

#[test]
fn an_unchanged_document_changes_no_byte() {
    let deep = format!("int f(int x) {{ x = x{}; return x; }}\n", " + 1".repeat(20_000));
    let sources: [(_, &[u8]); 4] = [
        ("t.c", b"\xef\xbb\xbfvoid f(char *s) {\r\n\ts = \"caf\xe9 <&>\"; /* \xe9 */\r\n@ g(s, \"<&>\\\"\");\r\n}\r\n"),
        (
            "t.f",
            b"C     \xe9\n      X = 1.0D0 +\n     &  (Y)\n      CALL P('it''s')\n      PRINT *, '\xe9'\n      END\n",
        ),
        ("deep.c", deep.as_bytes()),
        ("empty.c", b""),
    ];
    for (path, source) in sources {
        let trip = Trip::new(path, source);
        for format in ["json", "xaif"] {
            let document = trip.export(format);
            assert_eq!(document, trip.export(format));
            trip.import(&document).assert_exit_code(0).assert_stderr_contains("0 rewrites");
            assert_eq!(trip.project.read(path), source);
        }
    }
}

#[test]
fn a_document_fits_only_its_own_source_and_version() {
    let trip = Trip::new("t.c", "void f(int x) { x = 1; }\n");
    let (json, xaif) = (trip.export("json"), trip.export("xaif"));
    trip.rejects(
        &json.replace("\"version\":1", "\"version\":2"),
        "it has version 2 of the format, and this rwc reads 1",
    );
    trip.rejects(r#"{"format": "rwc-terms", "version": 7, "nodes": {}}"#, "it has version 7");
    trip.rejects(&xaif.replace("\"rwc 1 ", "\"rwc 2 "), "it has version 2");
    trip.rejects("x = 1", "document:1:1: error: this is neither");
    let changed = Trip::new("t.c", "void f(int x) { x = 2; }\n");
    changed.rejects(&json, "its fingerprint is stale");
    changed.rejects(&xaif, "its fingerprint is stale");
    Trip::new("t.f90", "end\n").rejects(&json, "it holds `c`, but t.f90 is read as `fortran`");
}
