//! Computes the value of an expression.

use bstr::ByteSlice;
use smallvec::SmallVec;

use super::guards::Subject;
use super::{Answer, Evaluator, Interrupt, Stop, Value, error};
use crate::ensure_sufficient_stack;
use crate::ir::{Arm, Expr, Variable};
use crate::language::builtin::{Builtin, Reach};
use crate::matching::plan::Traits;
use crate::syntax::term::{BYTES_PER_NODE, Children, FragmentNode, Kind, Model};

pub type Arguments = SmallVec<[Value; 3]>;

impl<'a> Evaluator<'_, 'a> {
    #[inline]
    pub(super) fn value(&mut self, expression: &'a Expr) -> Answer<Value> {
        match expression {
            Expr::Variable(variable) => self.variable(*variable),
            _ => {
                self.binder.spend(1)?;
                ensure_sufficient_stack(|| self.compute(expression))
            }
        }
    }

    fn compute(&mut self, expression: &'a Expr) -> Answer<Value> {
        match expression {
            Expr::Variable(variable) => self.variable(*variable),
            Expr::Root => Ok(self.context()),
            Expr::File => self.need_whole_file().map(|()| Value::node(self.binder.terms().tree().root())),
            Expr::Boolean(boolean) => Ok(Value::Boolean(*boolean)),
            Expr::Integer(integer) => Ok(Value::Integer(*integer)),
            Expr::String(text) => Ok(Value::string(text)),
            Expr::Interpolation(parts) => self.values(parts).and_then(|parts| self.concatenate(&parts)),
            Expr::Node { kind, text, children, model } => self.node(*kind, text.as_deref(), children, model.as_ref()),
            Expr::Token(kind, text) => self.token(*kind, text),
            Expr::Fragment(items) => self.fragment(items),
            Expr::List(items) => self.values(items).and_then(|items| self.splice(items)),
            Expr::Replace(subject, replacements) => self.replace(subject, replacements),
            Expr::Let { variable, value, body } => {
                self.value(value).and_then(|value| self.with(*variable, value, body))
            }
            Expr::For { variable, list, body } => self.for_each(*variable, list, body),
            Expr::If { condition, then, otherwise } => self.scoped(|this| {
                let holds = this.holds(condition)?;
                this.value(if holds { then } else { otherwise })
            }),
            Expr::Match(subject, arms) => self.first_arm(subject, arms),
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::Builtin(builtin, arguments) => self.builtin(&self.program.builtins[*builtin], arguments),
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right),
            Expr::Not(guard) => self.scoped(|this| this.holds(guard)).map(|holds| Value::Boolean(!holds)),
            Expr::And(..) | Expr::Or(..) | Expr::Is(..) | Expr::Inside(_) | Expr::Flow { .. } => {
                self.scoped(|this| this.holds(expression)).map(Value::Boolean)
            }
            Expr::Regex(subject, regex) => {
                self.searched_text(subject).map(|text| Value::Boolean(regex.is_match(&text)))
            }
            Expr::Report(level, message) => {
                let message = self.value(message)?;
                Err(Interrupt::Report(*level, self.binder.call.checked_text(&message)?.to_str_lossy().into_owned()))
            }
        }
    }

    /// A variable is unbound only while the rest of a guard runs after an undecided part.
    #[inline]
    pub(super) fn variable(&self, variable: Variable) -> Answer<Value> {
        let value = self.binder.frames.get(variable).cloned();
        value.ok_or_else(|| Stop::Undecided("a variable has no value".to_owned()).into())
    }

    pub(super) fn values(&mut self, expressions: &'a [Expr]) -> Answer<Arguments> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn with(&mut self, variable: Variable, value: Value, body: &'a Expr) -> Answer<Value> {
        self.scoped(|this| {
            this.binder.frames.set(variable, value);
            this.value(body)
        })
    }

    /// Undoes what is bound inside.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.binder.frames.mark();
        let answer = inside(self);
        self.binder.frames.undo(mark);
        answer
    }

    #[inline(never)]
    fn node(
        &mut self,
        kind: Kind,
        text: Option<&[u8]>,
        children: &'a [Expr],
        fragment: Option<&'a FragmentNode>,
    ) -> Answer<Value> {
        let info = self.binder.terms().signature().info(kind).filter(|_| fragment.is_some());
        let mut terms = Children::new();
        for (index, child) in children.iter().enumerate() {
            let (value, first) = (self.value(child)?, terms.len());
            self.binder.call.push_terms(&value, &mut terms)?;
            let Some(&slot) = info.and_then(|info| info.slots.get(index)) else { continue };
            let store = &mut self.binder.call.document.terms;
            if kind == Kind::STATEMENT && !store.is_one_expression(&terms) {
                return Ok(Value::nodes(store.as_statements(&terms)));
            }
            let Some(fitted) = store.fit_slot(slot, &terms[first..]) else {
                let (name, count) = (store.signature().name(kind), terms.len() - first);
                return error(format!("the {} of a `{name}` is one node, but the result has {count} there", slot.name));
            };
            terms.truncate(first);
            terms.push(fitted);
        }
        self.binder.spend(terms.len() as u64)?;
        let model = fragment.map_or(Model::Plain, Model::Fragment);
        Ok(Value::node(self.binder.call.document.terms.node(kind, text, &terms, model)))
    }

    #[inline(never)]
    fn token(&mut self, kind: Kind, text: &'a Expr) -> Answer<Value> {
        let text = self.value(text)?;
        let text = self.binder.call.checked_text(&text)?;
        Ok(Value::node(self.binder.call.token(kind, &text)))
    }

    #[inline(never)]
    fn fragment(&mut self, items: &'a [(FragmentNode, Expr)]) -> Answer<Value> {
        let mut values = Arguments::new();
        for (item, expression) in items {
            let mut value = self.value(expression)?;
            if !item.tree.trivia().is_empty() {
                let terms = self.binder.call.terms(&value)?;
                self.binder.call.document.terms.note_fragment_item(item, &terms);
                if matches!(value, Value::Integer(_) | Value::String(_)) {
                    value = Value::nodes(terms);
                }
            }
            values.push(value);
        }
        if values.len() == 1 { Ok(values.remove(0)) } else { self.splice(values) }
    }

    /// A list of the values, in which a list stands for its elements.
    pub(super) fn splice(&mut self, values: impl IntoIterator<Item = Value>) -> Answer<Value> {
        let mut elements = Vec::new();
        for value in values {
            let own = if let Value::List(list) = &value { list } else { std::slice::from_ref(&value) };
            self.binder.spend(own.len() as u64)?;
            elements.extend_from_slice(own);
        }
        Ok(Value::list(elements))
    }

    #[inline(never)]
    fn for_each(&mut self, variable: Variable, list: &'a Expr, body: &'a Expr) -> Answer<Value> {
        let list = self.value(list)?;
        let each = list.as_list()?.iter().map(|element| self.with(variable, element.clone(), body));
        let values = each.collect::<Answer<Vec<_>>>()?;
        self.splice(values)
    }

    #[inline(never)]
    fn first_arm(&mut self, subject: &'a Expr, arms: &'a [Arm]) -> Answer<Value> {
        let subject = self.value(subject)?;
        self.scoped(|this| {
            for arm in arms {
                // An unparsed node falls through to `_`, but what an `any` does not find may lie in it.
                let plan = this.program.plan(&arm.pattern);
                let subject = Subject::Value(plan, subject.clone(), plan.traits.contains(Traits::SEARCHES));
                if this.solve_pattern(subject, &mut |this| this.guard_holds(arm))? {
                    return this.value(&arm.result);
                }
            }
            this.no_arm_matches(&subject)
        })
    }

    #[cold]
    fn no_arm_matches(&mut self, subject: &Value) -> Answer<Value> {
        let text: String = self.binder.call.checked_text(subject)?.chars().take(60).collect();
        error(format!("no arm of a `match` matches `{text}`; add a last arm `_ => …`"))
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: &Builtin, arguments: &'a [Expr]) -> Answer<Value> {
        if builtin.reach == Reach::File {
            self.need_whole_file()?;
        }
        let arguments = self.values(arguments)?;
        // What a language adds to the built-ins walks its arguments as trees.
        if !self.binder.terms().signature().free() {
            let is_generated =
                |argument: &&Value| matches!(argument, Value::Node(cursor) if cursor.term().source().is_none());
            arguments.iter().filter(is_generated).try_for_each(|argument| self.binder.call.check_size(argument, 0))?;
        }
        let value = (builtin.implementation)(&mut self.binder.call, &arguments)?;
        self.binder.spend(match &value {
            Value::String(text) => text.len() as u64 / u64::from(BYTES_PER_NODE),
            Value::List(list) if list.run().is_none() => list.len() as u64,
            _ => 0,
        })?;
        if matches!(&value, Value::Node(cursor) if matches!(self.binder.terms().kind(cursor.term()), Kind::FILE | Kind::SKIPPED))
        {
            self.need_whole_file()?;
        }
        Ok(value)
    }

    /// A name is searched in its canonical text, so that a regex ignores case where the language does.
    #[inline(never)]
    fn searched_text(&mut self, subject: &'a Expr) -> Answer<std::rc::Rc<[u8]>> {
        let (subject, terms) = (self.value(subject)?, self.binder.terms());
        let name = match &subject {
            Value::Node(cursor)
                if !terms.signature().free() && terms.signature().is_name(terms.kind(cursor.term())) =>
            {
                terms.text(cursor.term()).map(Into::into)
            }
            _ => None,
        };
        Ok(name.map_or_else(|| self.binder.call.checked_text(&subject), Ok)?)
    }
}
