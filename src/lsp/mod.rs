//! The language server. It answers one message at a time, and checks the open files whenever no message is waiting.
//!
//! The editor's texts count instead of the disk's, also for headers and rule files. The server writes no file of the
//! project: a fix is an edit that the editor makes.

mod diagnostics;
mod fixes;
mod mirror;
mod names;
mod projects;
mod protocol;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rwc_matcher::term::Text;
use rwc_project::database::{Database, RulePath};
use serde_json::{Value, from_value, json};

use crate::paths::is_rule_file;
use crate::report::Status;
use crate::workspace::rules::Compiler;
use crate::workspace::settings::SourceOptions;
use diagnostics::Diagnostics;
use mirror::{Document, Documents, Mirror};
use projects::Projects;
use protocol::{ActionParams, DocumentParams, PositionParams, Positions, path_of};

pub fn serve(connection: &Connection, rules: Vec<PathBuf>, options: SourceOptions) -> Result<Status> {
    let (id, client) = connection.initialize_start()?;
    let information = json!({ "name": "rwc", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": information }))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        let watch = json!({ "id": "files", "method": WATCHED_FILES, "registerOptions": { "watchers": [{ "globPattern": "**/*" }] } });
        let request = Request::new(1.into(), "client/registerCapability".into(), json!({ "registrations": [watch] }));
        connection.sender.send(request.into())?;
    }
    let mut server = Server::new(connection, Projects::new(rules, options));
    loop {
        let message = match connection.receiver.try_recv() {
            Ok(message) => Ok(message),
            Err(_) => server.publish().map(|()| connection.receiver.recv())?,
        };
        match message {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(Status::Success),
            Ok(Message::Request(request)) => connection.sender.send(server.respond(request).into())?,
            Ok(Message::Notification(notification)) if notification.method != "exit" => server.note(notification),
            Ok(Message::Response(_)) => {}
            // The protocol asks for status 1 if the editor leaves without a shutdown.
            Ok(Message::Notification(_)) | Err(_) => return Ok(Status::Negative),
        }
    }
}

const WATCHED_FILES: &str = "workspace/didChangeWatchedFiles";
const ERROR_MESSAGE: u8 = 1;

fn capabilities() -> Value {
    const WHOLE_TEXTS: u8 = 1;
    json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXTS, "save": true },
        "codeActionProvider": { "codeActionKinds": [fixes::QUICK_FIX, fixes::FIX_ALL] },
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": { "triggerCharacters": ["$"] },
    })
}

struct Server<'c> {
    connection: &'c Connection,
    documents: Documents,
    projects: Projects,
    /// Compiles the open rule files, whether or not a project runs them.
    rule_files: Database,
    rule_mirror: Mirror,
    standard_files: names::StandardFiles,
    /// What the editor shows.
    published: Diagnostics,
    /// Since the last check.
    change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Typing,
    /// Files on disk may have changed as well.
    Anything,
}

impl<'c> Server<'c> {
    fn new(connection: &'c Connection, projects: Projects) -> Server<'c> {
        let (documents, rule_mirror, standard_files, published) = Default::default();
        let rule_files = crate::workspace::create_database(crate::workspace::languages::all(), Compiler::default());
        Server {
            connection,
            documents,
            projects,
            rule_files,
            rule_mirror,
            standard_files,
            published,
            change: Change::None,
        }
    }

    /// A notification that is unknown or malformed, or that is not about a file, has no effect.
    fn note(&mut self, Notification { method, params }: Notification) {
        if method == WATCHED_FILES || method == "textDocument/didSave" {
            self.change = Change::Anything;
        }
        let Ok(DocumentParams { text_document, mut content_changes }) = from_value(params) else { return };
        let Some(path) = path_of(&text_document.uri) else { return };
        let text = content_changes.pop().map(|change| change.text).or(text_document.text);
        match (method.as_str(), text) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                let document = Document { uri: text_document.uri, text: Text::new(text.into_bytes()) };
                let was_open = self.documents.insert(path, document).is_some();
                self.change = self.change.max(if was_open { Change::Typing } else { Change::Anything });
            }
            ("textDocument/didClose", _) => (_, self.change) = (self.documents.remove(&path), Change::Anything),
            _ => {}
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = surviving_panics(|| {
            self.publish()?;
            Ok(Some(match method.as_str() {
                "textDocument/codeAction" => self.actions(from_value(params)?),
                "textDocument/hover" => self.at(from_value(params)?, |at, _| Ok(at.hover()))?,
                "textDocument/completion" => self.at(from_value(params)?, |at, _| Ok(at.completions()))?,
                "textDocument/definition" => self.at(from_value(params)?, |at, files| at.definitions(files))?,
                _ => return Ok(None),
            }))
        });
        let (code, message) = match answer {
            Ok(Some(result)) => return Response::new_ok(id, result),
            Ok(None) => (ErrorCode::MethodNotFound, format!("rwc does not answer {method}")),
            Err(error) if error.is::<serde_json::Error>() => (ErrorCode::InvalidParams, error.to_string()),
            Err(error) => (ErrorCode::InternalError, format!("{error:#}")),
        };
        Response::new_err(id, code as i32, message)
    }

    fn actions(&self, request: ActionParams) -> Value {
        let found = path_of(&request.text_document.uri)
            .and_then(|path| Some((self.projects.source(&path)?, self.documents.get(&path)?)));
        found.map_or(Value::Null, |((workspace, source), document)| {
            fixes::list_actions(workspace, source, document, &request).into()
        })
    }

    /// Asks about a position in an open rule file.
    fn at(
        &mut self,
        request: PositionParams,
        ask: impl FnOnce(names::Cursor, &mut names::StandardFiles) -> Result<Value>,
    ) -> Result<Value> {
        let path = path_of(&request.text_document.uri).filter(|path| is_rule_file(path));
        let Some((path, document)) = path.and_then(|path| self.documents.get_key_value(&path)) else {
            return Ok(Value::Null);
        };
        let source = rwc_rulelang::Source { path: path.clone(), text: document.text.clone() };
        let offset = Positions::new(&document.text).offset(request.position);
        ask(names::Cursor { database: &self.rule_files, source, offset }, &mut self.standard_files)
    }

    /// Checks what has changed, and sends the diagnostics of each file for which they are new.
    fn publish(&mut self) -> Result<()> {
        let change = std::mem::replace(&mut self.change, Change::None);
        if change == Change::None {
            return Ok(());
        }
        let current = surviving_panics(|| Ok(self.check(change == Change::Anything)));
        let current = current
            .unwrap_or_else(|error| Diagnostics { messages: [error.to_string()].into(), ..Diagnostics::default() });
        let gone = self.published.by_uri.keys().filter(|uri| !current.by_uri.contains_key(*uri));
        let changed = current.by_uri.iter().filter(|(uri, all)| self.published.by_uri.get(*uri) != Some(all));
        for (uri, all) in gone.map(|uri| (uri, &[][..])).chain(changed.map(|(uri, all)| (uri, &all[..]))) {
            self.notify("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": all }))?;
        }
        for message in current.messages.difference(&self.published.messages) {
            self.notify("window/showMessage", json!({ "type": ERROR_MESSAGE, "message": format!("rwc: {message}") }))?;
        }
        self.published = current;
        Ok(())
    }

    fn check(&mut self, looks_at_disk: bool) -> Diagnostics {
        let mut found = Diagnostics::of(&self.documents);
        let open = self.documents.keys().filter(|path| is_rule_file(path));
        // The standard grammars clash with a copy of themselves, so the copies that a definition leads to are left out.
        let open = open.filter(|path| !self.standard_files.holds(path));
        self.rule_files
            .set_rule_files(&open.map(|path| RulePath { path: path.clone(), named: true }).collect::<Vec<_>>());
        let errors =
            self.rule_mirror.settle(&mut self.rule_files, &self.documents, looks_at_disk, Database::list_rule_errors);
        found.add_rule_errors(&errors, &self.documents);
        self.projects.check(&self.documents, looks_at_disk, &mut found);
        found
    }

    fn notify(&self, method: &str, params: Value) -> Result<()> {
        Ok(self.connection.sender.send(Notification::new(method.into(), params).into())?)
    }
}

/// Half-typed code is the least expected input, and a fault on it must not end the server.
fn surviving_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("rwc has a fault; its standard error says where")))
}
