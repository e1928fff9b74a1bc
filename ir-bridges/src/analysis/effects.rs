//! The guards `pure` and `constant`, for any language that says what its own kinds and its names do.
//!
//! One part that certainly spoils the answer decides it. Otherwise a part about which nothing is known leaves it
//! undecided.

use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::builtin::{Builtin, Builtins, Reach, Shape};
use rwc_matcher::eval::{Stop, Value};
use rwc_matcher::term::{Category, Kind, NodeId, Term, Terms};

use crate::kinds::{ARROW, ASSIGN, CALL, CAST, DEREFERENCE, INDEX, MEMBER, SPAWN, SYNC};
use crate::preprocessor::macros::Expansion;

/// What a language's own kinds and its names do when they are evaluated.
pub trait Effects: 'static {
    /// `None` leaves it to the shared kinds.
    fn action(kind: Kind) -> Option<Action>;

    /// What a `call` does that only selects a part of a variable. `None` if its callee's name decides.
    fn selection(_document: &Document, _at: NodeId, _call: Term) -> Option<Meaning> {
        None
    }

    /// Whether `operation` calls a procedure that the program defines for its operator.
    fn is_defined_operation(_document: &Document, _at: NodeId, _operation: Term) -> bool {
        false
    }

    /// What the macro with this name may stand for at the source node `at`. Empty if there is no such macro.
    fn expansions(document: &Document, at: NodeId, name: &[u8], is_called: bool) -> Vec<Arc<Expansion>>;

    /// Whether the file also uses a macro's name for something else, as where only the preprocessor minds case.
    fn may_be_no_macro(_document: &Document, _name: &[u8]) -> bool {
        false
    }

    /// What any other name is there.
    fn meaning(document: &Document, at: NodeId, name: &[u8], is_called: bool, question: Question) -> Meaning;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Pure,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Only combines its children.
    Computes,
    /// Needs the running program, but changes nothing.
    Reads,
    Changes,
    /// Is constant whatever its children are, as `sizeof` is.
    Measures,
}

pub enum Meaning {
    Known(Action),
    /// Why not, as words that follow the name.
    Unknown(&'static str),
}

pub fn register<L: Effects>(builtins: &mut Builtins) {
    let guards = [
        ("pure", Question::Pure, Reach::Item, "Whether the code has no assignment, increment or call."),
        ("constant", Question::Constant, Reach::File, "Whether the code is a constant expression."),
    ];
    for (name, question, reach, doc) in guards {
        builtins.register(Builtin {
            name,
            parameters: &[Shape::Any],
            result: Shape::Boolean,
            reach,
            doc,
            implementation: Box::new(move |call, arguments| {
                let terms = call.terms(&arguments[0])?;
                let at = terms.first().and_then(|term| term.source()).unwrap_or(call.site);
                answer::<L>(question, call.document, at, &terms).map(Value::Boolean)
            }),
        });
    }
    builtins.register(Builtin {
        name: "macro_names",
        parameters: &[Shape::Tree],
        result: Shape::List,
        reach: Reach::File,
        doc: "The names that a visible macro takes from the place of its use, itself or through other macros.",
        implementation: Box::new(|call, arguments| {
            let name = call.term(&arguments[0])?;
            let text = call.document.terms.text(name).filter(|_| call.document.terms.kind(name) == Kind::ATOM);
            let names = text.map(|text| macro_names::<L>(call.document, name.source().unwrap_or(call.site), text));
            Ok(Value::list(names.iter().flatten().map(|name| Value::node(call.token(Kind::ATOM, name)))))
        }),
    });
}

/// The identifiers in what the macro `name` stands for at `at`, but for parameters. Each comes once.
pub fn macro_names<L: Effects>(document: &Document, at: NodeId, name: &[u8]) -> Vec<Vec<u8>> {
    let (mut names, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![name.to_vec()]);
    while let Some(name) = pending.pop() {
        for expansion in L::expansions(document, at, &name, true) {
            let Expansion { tree, parameters, body } = &*expansion;
            let used = body.iter().flat_map(|&part| tree.subtree(part)).filter(|&node| tree.kind(node) == Kind::ATOM);
            for used in used.map(|node| tree.text(node).to_vec()) {
                if !parameters.iter().flatten().any(|parameter| *parameter == used) && seen.insert(used.clone()) {
                    pending.push(used.clone());
                    names.push(used);
                }
            }
        }
    }
    names
}

/// Whether all of `terms` are pure, or constant, when they stand at the source node `at`.
pub fn answer<L: Effects>(question: Question, document: &Document, at: NodeId, terms: &[Term]) -> Result<bool, Stop> {
    let mut inquiry =
        Inquiry { question, document, at, expanded: FxHashSet::default(), pending: Vec::new(), doubt: None };
    let mut holds = inquiry.holds::<L>(&document.terms, terms.to_vec(), None);
    while holds && let Some((name, expansion)) = inquiry.pending.pop() {
        let terms = Terms::new(&expansion.tree, document.terms.signature());
        holds = inquiry.holds::<L>(
            &terms,
            expansion.body.iter().map(|&node| node.into()).collect(),
            Some((&name, &expansion)),
        );
    }
    match inquiry.doubt {
        Some(reason) if holds => Err(Stop::Undecided(reason)),
        _ => Ok(holds),
    }
}

struct Inquiry<'i, 'a> {
    question: Question,
    document: &'i Document<'a>,
    at: NodeId,
    /// Each macro is looked into once, however often it is used.
    expanded: FxHashSet<(Vec<u8>, bool)>,
    pending: Vec<(Vec<u8>, Arc<Expansion>)>,
    doubt: Option<String>,
}

/// The macro whose body is being looked at, and its name.
type Within<'w> = Option<(&'w [u8], &'w Expansion)>;

impl Inquiry<'_, '_> {
    /// False if one of the terms certainly spoils the answer.
    fn holds<L: Effects>(&mut self, terms: &Terms, mut pending: Vec<Term>, within: Within) -> bool {
        while let Some(term) = pending.pop() {
            let (kind, mut children) = (terms.kind(term), terms.children(term));
            let action = match kind {
                Kind::OPAQUE | Kind::SKIPPED => {
                    self.doubt = Some("it holds code that could not be parsed".to_owned());
                    continue;
                }
                Kind::ATOM => self.name::<L>(terms.text(term).unwrap_or_default(), false, within),
                CALL if within.is_none()
                    && let Some(meaning) = L::selection(self.document, self.at, term) =>
                {
                    match meaning {
                        Meaning::Known(action) => action,
                        Meaning::Unknown(reason) => {
                            self.doubt = Some(reason.to_owned());
                            Action::Computes
                        }
                    }
                }
                CALL if children.get(CALL::CALLEE).is_some_and(|&callee| terms.kind(callee) == Kind::ATOM) => {
                    self.name::<L>(terms.text(children.remove(CALL::CALLEE)).unwrap_or_default(), true, within)
                }
                _ if within.is_none() && L::is_defined_operation(self.document, self.at, term) => Action::Changes,
                _ => L::action(kind).unwrap_or_else(|| shared_action(kind, terms.signature().category(kind))),
            };
            match (action, self.question) {
                (Action::Changes, _) | (Action::Reads, Question::Constant) => return false,
                (Action::Measures, Question::Constant) => {}
                // The name of a type is no value.
                (_, Question::Constant) if kind == CAST => pending.extend(children.pop()),
                _ => pending.extend(children),
            }
        }
        true
    }

    fn name<L: Effects>(&mut self, name: &[u8], is_called: bool, within: Within) -> Action {
        let parameters = within.and_then(|(_, expansion)| expansion.parameters.as_ref());
        if parameters.is_some_and(|parameters| parameters.iter().any(|parameter| parameter == name)) {
            // The arguments are judged where they are written.
            return if is_called { Action::Changes } else { Action::Computes };
        }
        let is_itself = within.is_some_and(|(own, _)| own == name);
        let expansions = if is_itself { Vec::new() } else { L::expansions(self.document, self.at, name, is_called) };
        if expansions.is_empty() {
            return match L::meaning(self.document, self.at, name, is_called, self.question) {
                Meaning::Known(action) => action,
                Meaning::Unknown(reason) => {
                    self.doubt = Some(format!("`{}` {reason}", name.as_bstr()));
                    Action::Computes
                }
            };
        }
        if L::may_be_no_macro(self.document, name) {
            self.doubt = Some(format!("`{}` is a macro in one spelling only", name.as_bstr()));
            return Action::Computes;
        }
        if is_called && expansions.iter().any(|expansion| expansion.parameters.is_none()) {
            return Action::Changes;
        }
        if self.expanded.insert((name.to_vec(), is_called)) {
            self.pending.extend(expansions.into_iter().map(|expansion| (name.to_vec(), expansion)));
        }
        Action::Computes
    }
}

fn shared_action(kind: Kind, category: Category) -> Action {
    match (kind, category) {
        (ASSIGN | CALL | SPAWN | SYNC, _) => Action::Changes,
        (INDEX | MEMBER | ARROW | DEREFERENCE, _) | (_, Category::Statement) => Action::Reads,
        _ => Action::Computes,
    }
}
