//! Compiles `pragma` and `syntax` items into grammars, one for each file. That comes first, since a fragment may be
//! one of those pragmas.

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::bridge::Syntax;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::ir::Repetition;
use rwc_matcher::pragma::{Choice, Definition, Grammar, Key, Role, Step, StepId, Take, Token, Value, is_word};
use rwc_matcher::term::{Span, Symbol};

use crate::diagnostic::{Diagnostics, did_you_mean};
use crate::limits;
use crate::resolve::imports::{ModuleId, Modules};
use crate::resolve::names::{Found, Names};
use crate::syntax::ast::{self, Declaration, GrammarForm, Item, Name, Quoted};
use crate::syntax::strings;

const RETURN: StepId = StepId(0);
const END: StepId = StepId(1);

/// The grammar of the pragmas that one file declares. `None` if it has mistakes, or no pragma.
pub fn compile(
    (modules, names): (&Modules, &Names),
    module: ModuleId,
    syntax: &dyn Syntax,
    diagnostics: &mut Diagnostics,
) -> Option<Grammar> {
    let declarations = modules[module].items(syntax.name()).filter_map(|item| match item {
        Item::Grammar(declaration) => Some(declaration),
        _ => None,
    });
    let (mistakes, path) = (diagnostics.count(), modules[module].source.path.clone());
    let grammar = Grammar { path, steps: vec![Step::Return, Step::End], ..Grammar::default() };
    let mut compiler = Compiler { modules, names, syntax, diagnostics, grammar, defined: Vec::new() };
    for declaration in declarations.filter(|declaration| declaration.is_pragma) {
        if syntax.pragmas().is_none() {
            compiler.error(
                module,
                declaration.name.span,
                format!("the language `{}` has no pragmas", syntax.name()),
                None,
            );
        }
        compiler.definition(module, declaration);
    }
    compiler.finish();
    let is_sound = compiler.diagnostics.count() == mistakes && !compiler.defined.is_empty();
    is_sound.then_some(compiler.grammar)
}

struct Compiler<'a> {
    modules: &'a Modules,
    names: &'a Names<'a>,
    syntax: &'a dyn Syntax,
    diagnostics: &'a mut Diagnostics,
    grammar: Grammar,
    /// Where each of the grammar's definitions is named.
    defined: Vec<(ModuleId, Span)>,
}

/// What belongs to one definition.
#[derive(Default)]
struct Body {
    keys: Vec<Box<str>>,
    /// The `syntax` items that are being written out.
    open: Vec<(ModuleId, Span)>,
    /// The first steps of those that use themselves.
    calls: FxHashMap<(ModuleId, Span, Option<Key>), StepId>,
}

/// Where a part of a grammar stands.
#[derive(Clone, Copy)]
struct Site {
    module: ModuleId,
    key: Option<Key>,
    /// Punctuation in a sequence only separates, so no key collects it.
    in_sequence: bool,
    depth: usize,
}

impl<'a> Compiler<'a> {
    /// Returns the definition's index.
    fn definition(&mut self, module: ModuleId, declaration: &Declaration) -> usize {
        let place = (module, declaration.name.span);
        if let Some(known) = self.defined.iter().position(|known| *known == place) {
            return known;
        }
        let (index, mut body, start) = (self.defined.len(), Body::default(), self.choice(Vec::new()));
        self.gather_keys(module, &declaration.body, &mut body.keys, &mut FxHashSet::default());
        let (name, role) = (Symbol::new(&declaration.name.text), self.role(module, declaration));
        self.defined.push(place);
        let keys = body.keys.iter().map(|key| Symbol::new(key)).collect();
        self.grammar.definitions.push(Definition { name, role, keys, start, leads: Vec::new() });
        let site = Site { module, key: None, in_sequence: false, depth: 0 };
        let first = self.steps(&mut body, site, &declaration.body, if role == Role::Clause { RETURN } else { END });
        self.set_options(start, vec![first]);
        index
    }

    fn role(&mut self, module: ModuleId, declaration: &Declaration) -> Role {
        let Some((first, second)) = &declaration.modifier else { return Role::Standalone };
        match (declaration.is_pragma, &*first.text, &*second.text) {
            (true, "on", "statement") => Role::OnStatement,
            (true, "on", "declaration") => Role::OnDeclaration,
            (true, "on", "block") => Role::OnBlock,
            (false, "as", "node") => Role::Clause,
            (is_pragma, ..) => {
                let known = if is_pragma { "`on statement`, `on declaration`, `on block`" } else { "`as node`" };
                self.error(module, first.span.cover(second.span), format!("expected {known} or `=`"), None);
                Role::Clause
            }
        }
    }

    fn gather_keys(
        &self,
        module: ModuleId,
        part: &ast::Grammar,
        keys: &mut Vec<Box<str>>,
        seen: &mut FxHashSet<(ModuleId, Span)>,
    ) {
        ensure_sufficient_stack(|| match &*part.form {
            GrammarForm::Keyed(key, inner) => {
                if !keys.contains(&key.text) {
                    keys.push(key.text.clone());
                }
                self.gather_keys(module, inner, keys, seen);
            }
            GrammarForm::Named(name) => {
                let inlined = self.look_up(module, name).filter(|found| found.item.modifier.is_none());
                if let Some(found) = inlined.filter(|found| seen.insert((found.module, found.item.name.span))) {
                    self.gather_keys(found.module, &found.item.body, keys, seen);
                }
            }
            GrammarForm::Repeat(_, inner) => self.gather_keys(module, inner, keys, seen),
            GrammarForm::Sequence(parts) | GrammarForm::Choice(parts) => {
                parts.iter().for_each(|part| self.gather_keys(module, part, keys, seen));
            }
            GrammarForm::Text(_) | GrammarForm::Broken => {}
        });
    }

    /// Adds the steps that read `part` and then go on at `next`. Returns the first.
    fn steps(&mut self, body: &mut Body, site: Site, part: &ast::Grammar, next: StepId) -> StepId {
        if site.depth > limits::NESTING || self.grammar.steps.len() > limits::EXPANDED_SIZE {
            if self.diagnostics.count() == 0 {
                let message = "with each `syntax` written out, this grammar is too large or too deep";
                self.error(site.module, part.span, message.into(), Some("declare a part of it `as node`".into()));
            }
            return next;
        }
        let site = Site { depth: site.depth + 1, ..site };
        let alone = Site { in_sequence: false, ..site };
        ensure_sufficient_stack(|| match &*part.form {
            GrammarForm::Broken => next,
            GrammarForm::Text(quoted) => self.tokens(site, *quoted, next),
            GrammarForm::Named(name) => self.named(body, alone, name, next),
            GrammarForm::Keyed(name, inner) => {
                let key = body.keys.iter().position(|key| *key == name.text).map(|key| key as Key);
                self.steps(body, Site { key, ..alone }, inner, next)
            }
            GrammarForm::Sequence(parts) => {
                parts.iter().rfold(next, |next, part| self.steps(body, Site { in_sequence: true, ..site }, part, next))
            }
            GrammarForm::Choice(parts) => {
                let options = parts.iter().map(|part| self.steps(body, alone, part, next)).collect();
                self.choice(options)
            }
            GrammarForm::Repeat(repetition, inner) => {
                let again = self.choice(Vec::new());
                let first =
                    self.steps(body, site, inner, if *repetition == Repetition::Optional { next } else { again });
                self.set_options(again, vec![first, next]);
                if *repetition == Repetition::Some { first } else { again }
            }
        })
    }

    fn tokens(&mut self, site: Site, quoted: Quoted, next: StepId) -> StepId {
        let text = strings::plain(&self.modules[site.module].source, quoted, self.diagnostics);
        let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        if text.trim_ascii().is_empty() {
            self.error(
                site.module,
                quoted.0,
                "this token is empty".into(),
                Some("write `?` after what may be absent".into()),
            );
        }
        tokens.rfold(next, |next, token| {
            let key = site.key.filter(|_| !site.in_sequence || token[0].is_ascii_alphanumeric() || is_word(token));
            self.add(Step::Take { what: Take::Token(Token::new(&self.syntax.canonical_name(token))), key, next })
        })
    }

    fn named(&mut self, body: &mut Body, site: Site, name: &Name, next: StepId) -> StepId {
        let key = site.key;
        let Some(Found { item, module, .. }) = self.look_up(site.module, name) else {
            if let Some(&(_, value)) = Value::ALL.iter().find(|(known, _)| **known == *name.text) {
                return self.add(Step::Take { what: Take::Value(value), key, next });
            }
            let known = self.names.grammars.visible(site.module).chain(Value::ALL.map(|(name, _)| name));
            let help =
                did_you_mean(&name.text, "", known).unwrap_or_else(|| format!("a word is quoted: `\"{}\"`", name.text));
            self.error(site.module, name.span, format!("there is no `syntax {}`", name.text), Some(help));
            return next;
        };
        if item.modifier.is_some() {
            let what = Take::Clause(self.definition(module, item));
            return self.add(Step::Take { what, key, next });
        }
        let (site, place) = (Site { module, ..site }, (module, item.name.span));
        if !body.open.contains(&place) {
            body.open.push(place);
            let first = self.steps(body, site, &item.body, next);
            body.open.pop();
            return first;
        }
        let call = (module, item.name.span, key);
        let start = body.calls.get(&call).copied().unwrap_or_else(|| {
            let start = self.choice(Vec::new());
            body.calls.insert(call, start);
            let first = self.steps(body, site, &item.body, RETURN);
            self.set_options(start, vec![first]);
            start
        });
        self.add(Step::Call { start, next })
    }

    fn look_up(&self, module: ModuleId, name: &Name) -> Option<Found<'a, &'a Declaration>> {
        self.names.grammars.get(module, &name.text).filter(|found| !found.item.is_pragma)
    }

    fn add(&mut self, step: Step) -> StepId {
        self.grammar.steps.push(step);
        StepId(self.grammar.steps.len() as u32 - 1)
    }

    fn choice(&mut self, options: Vec<StepId>) -> StepId {
        let choice = self.add(Step::Return);
        self.set_options(choice, options);
        choice
    }

    /// Until [`Compiler::finish`], an option may be a choice itself.
    fn set_options(&mut self, step: StepId, options: Vec<StepId>) {
        let mut choice = Box::<Choice>::default();
        choice.options = options;
        self.grammar.steps[step.0 as usize] = Step::Choice(choice);
    }

    /// Flattens the choices, finds each pragma's first words, and refuses what cannot be read.
    fn finish(&mut self) {
        for step in (0..self.grammar.steps.len() as u32).map(StepId) {
            let is_choice = |&option: &StepId| matches!(self.grammar.step(option), Step::Choice(_));
            if matches!(self.grammar.step(step), Step::Choice(choice) if choice.options.iter().any(is_choice)) {
                self.set_options(step, first_steps(&self.grammar, step));
            }
        }
        let recurs_at_once =
            (0..self.grammar.steps.len() as u32).any(|step| starts_with_itself(&self.grammar, StepId(step)));
        for (index, (module, name)) in self.defined.clone().into_iter().enumerate() {
            let Definition { start, role, .. } = self.grammar.definitions[index];
            let firsts = first_steps(&self.grammar, start);
            let leading = firsts.iter().filter(|_| role != Role::Clause);
            let leads: Vec<_> = leading.map(|&first| lead(&self.grammar, first)).collect();
            if recurs_at_once && index == 0 {
                let message = "a `syntax` of this file's pragmas starts with itself".into();
                self.error(module, name, message, Some("write a list as `item (\",\" item)*`".into()));
            } else if leads.iter().any(Vec::is_empty) && self.diagnostics.count() == 0 {
                let help = "that word is what follows `#pragma`, or `!$` in Fortran".into();
                self.error(module, name, "a pragma must start with a quoted word".into(), Some(help));
            }
            let definition = &mut self.grammar.definitions[index];
            definition.start = if let [only] = firsts[..] { only } else { start };
            definition.leads = leads;
        }
        self.grammar.start = self.any_pragma();
    }

    /// A choice of all pragmas. If they share their first word, it comes after that, where the next word can decide.
    fn any_pragma(&mut self) -> StepId {
        let definitions = self.grammar.definitions.iter().enumerate();
        let pragmas = definitions.filter(|(_, definition)| definition.role != Role::Clause);
        let mut starts: Vec<_> = pragmas
            .flat_map(|(index, pragma)| {
                first_steps(&self.grammar, pragma.start).into_iter().map(move |step| (index, step))
            })
            .collect();
        let opening = |&(index, step): &(usize, StepId)| match self.grammar.step(step) {
            Step::Take { what: Take::Token(word), key: None, next } => Some((word, (index, *next))),
            _ => None,
        };
        let (words, rests): (Vec<_>, Vec<_>) = starts.iter().map(opening).collect::<Option<_>>().unwrap_or_default();
        let shared = words.first().filter(|first| words.iter().all(|word| word == *first)).map(|&word| word.clone());
        if shared.is_some() {
            starts = rests;
        }
        let options = starts.into_iter().map(|(definition, next)| self.add(Step::Begin { definition, next })).collect();
        let next = self.choice(options);
        shared.map_or(next, |word| self.add(Step::Take { what: Take::Token(word), key: None, next }))
    }

    fn error(&mut self, module: ModuleId, span: Span, message: String, help: Option<String>) {
        self.diagnostics.error(&self.modules[module].source, span, message).help = help;
    }
}

/// The steps other than choices to which `step` leads without reading anything, in the order in which they are tried.
fn first_steps(grammar: &Grammar, step: StepId) -> Vec<StepId> {
    let (mut firsts, mut pending, mut seen) = (Vec::new(), vec![step], vec![false; grammar.steps.len()]);
    while let Some(step) = pending.pop() {
        match grammar.step(step) {
            _ if std::mem::replace(&mut seen[step.0 as usize], true) => {}
            Step::Choice(choice) => pending.extend(choice.options.iter().rev()),
            _ => firsts.push(step),
        }
    }
    firsts
}

/// Whether `step` enters something that comes back to it before any token is read.
fn starts_with_itself(grammar: &Grammar, step: StepId) -> bool {
    let entered = |step| match *grammar.step(step) {
        Step::Call { start, .. } => first_steps(grammar, start),
        Step::Take { what: Take::Clause(index), .. } => first_steps(grammar, grammar.definitions[index].start),
        _ => Vec::new(),
    };
    let (mut pending, mut seen) = (entered(step), FxHashSet::default());
    while let Some(inner) = pending.pop() {
        if !matches!(grammar.step(inner), Step::Take { what: Take::Token(_), .. }) && seen.insert(inner) {
            pending.extend(entered(inner));
        }
    }
    seen.contains(&step)
}

/// The words from `step` on that leave no choice. Only the first may be one that a key collects.
fn lead(grammar: &Grammar, mut step: StepId) -> Vec<Box<[u8]>> {
    let mut words = Vec::new();
    while let Step::Take { what: Take::Token(text), key, next } = grammar.step(step)
        && is_word(text)
        && (key.is_none() || words.is_empty())
    {
        words.push(text[..].into());
        step = *next;
    }
    words
}
