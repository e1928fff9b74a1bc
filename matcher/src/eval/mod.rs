//! Tries rule arms: matches the pattern, searches for bindings under which the guard holds, and computes the result.
//!
//! A guard has three values. What is not known never leads to a rewrite, and is listed with its reason.

mod attempt;
pub(crate) mod builtins;
mod entities;
mod functions;
mod guards;
pub(crate) mod language;
mod operators;
mod paths;
mod replace;
mod spelling;
pub(crate) mod suppression;
mod trial;
mod values;

pub(crate) use attempt::{DiagnosticSink, Effect, RewriteCandidate, StageError};
pub use trial::{Trial, Verdict};

use crate::diagnostics::Level;
pub use crate::language::builtin::Call;
pub use crate::language::value::{List, Stop, Value, Views};
use crate::matching::automaton::States;
use crate::matching::bind::Binder;
use crate::matching::plan::Program;
use crate::syntax::term::{Relocation, Term};

pub(crate) struct Evaluator<'e, 'a> {
    pub program: &'a Program,
    pub binder: Binder<'e, 'a>,
    pub diagnostics: DiagnosticSink,
    /// Since it was last reset.
    pub steps_taken: u64,
    /// Whether some sections of the file were not parsed.
    pub is_partial: bool,
    /// Whether the document holds the conditions of a file's `#if` lines, and not its code.
    in_conditions: bool,
    /// The rule file of the arm that is being tried.
    file: usize,
    /// What its pattern has matched.
    root: Value,
    calls: functions::Calls,
    questions: paths::Questions<'a>,
}

/// Why the evaluation of an expression ends without a value.
#[derive(Clone, Debug)]
enum Interrupt {
    Stop(Stop),
    /// The whole result is this finding.
    Report(Level, String),
    FullParseRequired,
}

impl From<Stop> for Interrupt {
    fn from(stop: Stop) -> Interrupt {
        Interrupt::Stop(stop)
    }
}

type Answer<T> = Result<T, Interrupt>;

fn error<T>(message: impl Into<String>) -> Answer<T> {
    Err(Stop::Error(message.into()).into())
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(program: &'a Program, call: Call<'e, 'a>, is_partial: bool) -> Evaluator<'e, 'a> {
        let states = States::scan(&program.automata, call.document.tree());
        let in_conditions = call.bridge.dialect_of_conditions() == Some(call.document.tree().dialect());
        let (binder, root) = (Binder::new(call, states), Value::Boolean(false));
        Evaluator {
            program,
            binder,
            diagnostics: DiagnosticSink::default(),
            steps_taken: 0,
            is_partial,
            in_conditions,
            file: 0,
            root,
            calls: Default::default(),
            questions: Default::default(),
        }
    }

    /// See [`Terms::reclaim`](crate::syntax::term::Terms::reclaim). No rule may be under way.
    pub fn reclaim(&mut self, first: usize, roots: &mut [Term]) -> Relocation {
        let relocation = self.binder.call.document.terms.reclaim(first, roots);
        self.binder.relocate(&relocation);
        self.calls.forget_generated();
        relocation
    }

    fn need_whole_file(&self) -> Answer<()> {
        if self.in_conditions {
            return Err(Stop::Undecided(
                "it asks about the code of the file, and a condition is no part of that".into(),
            )
            .into());
        }
        if self.is_partial { Err(Interrupt::FullParseRequired) } else { Ok(()) }
    }
}
