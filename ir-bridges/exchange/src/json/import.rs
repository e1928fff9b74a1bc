//! Reads a document into a term. A node that is as it was exported becomes the source's node itself.

use rustc_hash::FxHashMap;
use rwc_matcher::term::{Children, Kind, KindInfo, Model, NodeId, Term};
use rwc_matcher::{Document, ensure_sufficient_stack};

use super::FORMAT;
use super::entries::{Child, Entry, Heading, Table};
use crate::identity::{Stamp, check_version, node_with_id};
use crate::{Changes, Rejection, written_token};

pub fn import(document: &mut Document, text: &str) -> Result<Changes, Rejection> {
    let Table { format, version, language, fingerprint, root, nodes } =
        serde_json::from_str(text).map_err(|error| unreadable(text, &error))?;
    check_heading(&Heading { format, version })?;
    Stamp { language, fingerprint }.check(document)?;

    let mut states = States { exported: vec![None; document.tree().node_count()], added: FxHashMap::default() };
    for (index, entry) in nodes.iter().enumerate() {
        let id = entry.id.ok_or_else(|| Rejection::of_document(format!("`nodes[{index}]` has no `id`")))?;
        if states.insert(id, State::Unread(entry)).is_some() {
            return Err(Rejection::of_document(format!(
                "two nodes have the id {id}; give a new node an id of its own"
            )));
        }
    }
    let kinds = document.terms.signature().kinds().map(|info| (&*info.name, info)).collect();
    let file = Reader { document, states, kinds }.node(root, root)?;
    if document.terms.kind(file) != Kind::FILE {
        return Err(Rejection::of_document(format!("the root, node {root}, is not a `file`")));
    }
    let mut changes = Changes::default();
    changes.replace(&document.terms, document.tree().root(), file);
    Ok(changes)
}

/// Another version may have any other shape, and that is the better explanation.
fn unreadable(text: &str, error: &serde_json::Error) -> Rejection {
    let other_version = serde_json::from_str(text).ok().and_then(|heading| check_heading(&heading).err());
    other_version.unwrap_or_else(|| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Rejection::at(line_start + error.column().saturating_sub(1), cause)
    })
}

fn check_heading(Heading { format, version }: &Heading) -> Result<(), Rejection> {
    if format != FORMAT {
        return Err(Rejection::of_document(format!("its format is `{format}`, not `{FORMAT}`")));
    }
    check_version(*version)
}

#[derive(Clone, Copy)]
enum State<'r> {
    Unread(&'r Entry<'r>),
    Open,
    Read(Term),
}

/// By id.
struct States<'r> {
    exported: Vec<Option<State<'r>>>,
    added: FxHashMap<u32, State<'r>>,
}

impl<'r> States<'r> {
    /// Returns the state so far.
    fn insert(&mut self, id: u32, state: State<'r>) -> Option<State<'r>> {
        match self.exported.get_mut(id as usize) {
            Some(known) => known.replace(state),
            None => self.added.insert(id, state),
        }
    }
}

struct Reader<'r, 'a> {
    document: &'r mut Document<'a>,
    states: States<'r>,
    kinds: FxHashMap<&'a str, &'a KindInfo>,
}

impl<'r> Reader<'r, '_> {
    fn node(&mut self, id: u32, parent: u32) -> Result<Term, Rejection> {
        let term = match self.states.insert(id, State::Open) {
            Some(State::Read(term)) => term,
            Some(State::Unread(entry)) => ensure_sufficient_stack(|| self.term(entry, id))?,
            Some(State::Open) => return Err(rejection(id, "it lies below itself")),
            None => return Err(rejection(parent, &format!("the id {id} is unknown: `nodes` has no such node"))),
        };
        self.states.insert(id, State::Read(term));
        Ok(term)
    }

    /// `owner` is the id of the entry, or of the nearest one around it that the table lists.
    fn term(&mut self, entry: &'r Entry<'r>, owner: u32) -> Result<Term, Rejection> {
        let mut children = Children::new();
        for child in &entry.children {
            children.push(match child {
                Child::Id(id) => self.node(*id, owner)?,
                Child::Inline(entry) => self.term(entry, owner)?,
            });
        }
        let (tree, terms) = (self.document.tree(), &self.document.terms);
        let has_this_head = |&node: &NodeId| {
            terms.signature().name(tree.kind(node)) == entry.kind && terms.text(node.into()) == entry.token()
        };
        let origin = entry.id.and_then(|id| node_with_id(tree, id)).filter(has_this_head);
        let is_unchanged =
            |&node: &NodeId| tree.children_reversed(node).map(Term::from).eq(children.iter().rev().copied());
        if let Some(node) = origin.filter(is_unchanged) {
            return Ok(node.into());
        }
        let kind = self.checked_kind(entry).map_err(|reason| rejection(owner, &reason))?;
        Ok(match (origin, entry.token()) {
            (None, Some(text)) if children.is_empty() => written_token(self.document, kind, text),
            (_, text) => self.document.terms.node(kind, text, &children, origin.map_or(Model::Plain, Model::Source)),
        })
    }

    fn checked_kind(&self, entry: &Entry) -> Result<Kind, String> {
        let (name, language) = (&entry.kind, self.document.syntax.name());
        let info =
            self.kinds.get(&**name).ok_or_else(|| format!("there is no kind `{name}`; see `rwc kinds {language}`"))?;
        match (info.token, entry.token()) {
            (Some(_), None | Some([])) => Err(format!("`{name}` needs a `text`")),
            (None, Some(_)) => Err(format!("`{name}` takes no `text`")),
            _ if entry.text.is_some() && entry.bytes.is_some() => {
                Err("it has both `text` and `bytes`; drop one".into())
            }
            _ if info.allows_arity(entry.children.len()) => Ok(info.kind),
            _ => Err(format!("`{name}` cannot have {} children; see `rwc kinds {language}`", entry.children.len())),
        }
    }
}

fn rejection(id: u32, reason: &str) -> Rejection {
    Rejection::of_document(format!("at node {id}: {reason}"))
}
