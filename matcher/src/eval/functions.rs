//! Calls a `fn`. Calls on source nodes are remembered, so an attribute over a whole file takes linear time.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::values::Arguments;
use super::{Answer, Evaluator, Interrupt, Stop, Value, error};
use crate::ir::{Expr, FunctionId, Variable};
use crate::syntax::term::NodeId;

/// Calls may nest this deep, and one deeper for each node of the file.
const DEEPEST: usize = 100_000;

#[derive(Default)]
pub struct Calls {
    answers: FxHashMap<Request, Answer<Value>>,
    may_hold_generated: Vec<Request>,
    depth: usize,
    /// How often the place of the match has been looked at. An answer for which it was holds only at that place.
    looks_at_context: usize,
}

/// A rule file, one of its functions, and the arguments.
type Request = (usize, FunctionId, Keys);
type Keys = SmallVec<[Key; 1]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Node(NodeId),
    Integer(i64),
    Boolean(bool),
    String(Rc<[u8]>),
}

impl Calls {
    /// Keeps the answers that hold no generated term.
    pub fn forget_generated(&mut self) {
        for call in self.may_hold_generated.drain(..) {
            self.answers.remove(&call);
        }
    }
}

impl<'a> Evaluator<'_, 'a> {
    /// `$root`
    pub(super) fn context(&mut self) -> Value {
        self.calls.looks_at_context += 1;
        self.root.clone()
    }

    #[inline(never)]
    pub(super) fn call(&mut self, function: FunctionId, arguments: &'a [Expr]) -> Answer<Value> {
        let arguments = self.values(arguments)?;
        let key = keys(&arguments).map(|keys| (self.file, function, keys));
        if let Some(known) = key.as_ref().and_then(|key| self.calls.answers.get(key)) {
            return known.clone();
        }
        let before = self.dependence();
        let answer = self.run(function, arguments);
        let is_final = matches!(answer, Ok(_) | Err(Interrupt::Stop(Stop::Undecided(_))));
        if let Some(key) = key.filter(|_| is_final && self.dependence() == before) {
            if matches!(answer, Ok(Value::Node(_) | Value::List(_) | Value::Views(_))) {
                self.calls.may_hold_generated.push(key.clone());
            }
            self.calls.answers.insert(key, answer.clone());
        }
        answer
    }

    /// Changes when something is used that may be different at the next call.
    fn dependence(&self) -> (usize, usize) {
        (self.calls.looks_at_context, self.binder.call.fresh_names.given.len())
    }

    fn run(&mut self, function: FunctionId, arguments: Arguments) -> Answer<Value> {
        let function = &self.program.files[self.file].functions[function.0 as usize];
        if self.calls.depth >= DEEPEST + self.binder.terms().tree().node_count() {
            let (name, depth) = (&function.name, self.calls.depth);
            return error(format!("calls of `{name}` nest {depth} deep; see that its recursion ends"));
        }
        let caller = self.binder.frames.enter(function.variables);
        (0..).zip(arguments).for_each(|(parameter, value)| self.binder.frames.set(Variable(parameter), value));
        self.calls.depth += 1;
        let answer = self.value(&function.body);
        self.calls.depth -= 1;
        self.binder.frames.leave(caller);
        answer
    }
}

fn keys(arguments: &[Value]) -> Option<Keys> {
    let key = |argument: &Value| match argument {
        Value::Node(cursor) => cursor.in_source().map(Key::Node),
        Value::Integer(integer) => Some(Key::Integer(*integer)),
        Value::Boolean(boolean) => Some(Key::Boolean(*boolean)),
        Value::String(text) => Some(Key::String(text.clone())),
        Value::List(_) | Value::Views(_) => None,
    };
    arguments.iter().any(|argument| matches!(argument, Value::Node(_))).then(|| arguments.iter().map(key).collect())?
}
