//! The names that grammars declare, in patterns and results: `tile(sizes(8, $n), vars(), nowait(nowait), $loop)`.
//!
//! Directly below a pragma its keys hide all other names, and directly below a key so do the words that it collects.

use bstr::ByteSlice;
use rwc_matcher::ir::{Expr, Head, ListPattern, Pattern};
use rwc_matcher::pragma::{Key, Step, Take, is_word};
use rwc_matcher::term::{Kind, Span};

use super::context::{Declared, Lowering, Site};
use super::expr::{Value, Want};
use super::kinds::Place;
use super::pattern::Against;
use super::shapes::{Length, anything, node, nothing};
use super::sort::Sort;
use crate::diagnostic::counted;
use crate::syntax::{ast, strings};

pub enum Meaning<'a> {
    Node(Declared<'a>),
    Token(Kind, Box<[u8]>),
}

impl<'a> Lowering<'a> {
    /// What a head of a result, or else of a pattern, means to the grammars.
    pub fn declared(&mut self, site: Site, head: &ast::Head, is_bare: bool, is_result: bool) -> Option<Meaning<'a>> {
        self.language.bridge.pragmas()?;
        let text = match head {
            ast::Head::Name(name) => name.text.as_bytes().to_vec(),
            ast::Head::Quoted(quoted) if self.text(site, quoted.0).contains(&b'$') => return None,
            ast::Head::Quoted(quoted) => strings::plain(self.source(site), *quoted, self.diagnostics),
        };
        let (name, is_string) = (text.to_str().ok()?, is_bare && matches!(head, ast::Head::Quoted(_)));
        match self.enclosing {
            Some(outer) if is_bare && outer.collects(&self.language.bridge.canonical_name(&text)) => {
                let kind = if is_word(&text) { Kind::PRAGMA_WORD } else { self.signature.named("word")?.kind };
                return Some(Meaning::Token(kind, self.language.bridge.canonical_name(&text).into()));
            }
            _ if is_string => return None,
            Some(outer @ Declared { key: None, .. }) if let Some(key) = outer.key_named(name) => {
                return Some(Meaning::Node(key));
            }
            _ if is_result && self.names.functions.get(site.module, name).is_some() => return None,
            _ if !is_result && self.names.patterns.get(site.module, name).is_some() => return None,
            _ => {}
        }
        if self.names.grammars.get(site.module, name).is_some() {
            let (grammar, definition) = self.language.bridge.pragmas()?.named(&text)?;
            return Some(Meaning::Node(Declared { grammar, definition, key: None }));
        }
        // Away from its pragma, as in a function that takes clauses apart, a key is known if nothing else has its name.
        let is_free = self.signature.named(name).is_none() && !(is_result && self.language.builtins.id(name).is_some());
        let pragmas = self.language.bridge.pragmas().filter(|_| is_free)?;
        let visible = self.names.grammars.visible(site.module).filter_map(|outer| pragmas.named(outer.as_bytes()));
        let visible: Vec<_> =
            visible.map(|(grammar, definition)| Declared { grammar, definition, key: None }).collect();
        // So is a quoted word. If it is a key's name too, as in `nowait:"nowait"`, the key has parentheses.
        let word = self.language.bridge.canonical_name(&text);
        if is_bare && visible.iter().any(|outer| outer.keys().any(|key| key.takes(&word))) {
            return Some(Meaning::Token(Kind::PRAGMA_WORD, word.into()));
        }
        visible
            .iter()
            .filter_map(|outer| outer.key_named(name))
            .min_by_key(|key| &*key.definition.name)
            .map(Meaning::Node)
    }

    pub fn declared_pattern(
        &mut self,
        site: Site,
        span: Span,
        meaning: Meaning<'a>,
        children: Option<&[ast::Pattern]>,
        against: Against,
    ) -> ListPattern {
        let (kind, pattern) = match meaning {
            // A key may collect the same text as a word and as a variable.
            Meaning::Token(kind, text) => {
                let [word, variable] = [kind, Kind::ATOM].map(|kind| node(Head::Token(kind, text.clone()), nothing()));
                (kind, Pattern::Or(vec![word, variable]))
            }
            Meaning::Node(declared) => {
                let children = children.map_or_else(anything, |children| {
                    let lowered = self.below(Some(declared), |this| this.child_patterns(site, None, children));
                    self.check_children(site, span, declared, Length::of(&lowered));
                    lowered
                });
                (declared.kind(), node(Head::Token(declared.kind(), declared.name().as_bytes().into()), children))
            }
        };
        self.settle(site, span, kind, pattern, against)
    }

    pub fn declared_result(
        &mut self,
        site: Site,
        span: Span,
        meaning: Meaning<'a>,
        arguments: &[ast::Expr],
        place: Place,
    ) -> Value {
        let (kind, text, children) = match meaning {
            Meaning::Token(kind, text) => (kind, text, Vec::new()),
            Meaning::Node(declared) => {
                let lower = |this: &mut Self| arguments.iter().map(|child| this.expr(site, child, Want::CODE)).unzip();
                let (children, sorts): (Vec<_>, Vec<Sort>) = self.below(Some(declared), lower);
                let length = |sort: Sort| if sort.is_list() || !sort.is_exact() { Length::ANY } else { Length::ONE };
                self.check_children(
                    site,
                    span,
                    declared,
                    sorts.into_iter().map(length).fold(Length::default(), Length::then),
                );
                (declared.kind(), declared.name().as_bytes().into(), children)
            }
        };
        self.check_category(site, span, kind, place);
        (Expr::Node { kind, text: Some(text), children, model: None }, Sort::TREE)
    }

    /// Lets the statements of a list match where they have pragmas.
    pub fn look_under_pragmas(&self, statements: &mut ListPattern) {
        match statements {
            _ if !self.frame.looks_under_pragmas => {}
            ListPattern::One(statement) if asks_for_plain_code(statement) => {
                *statement = Pattern::UnderPragmas(Box::new(std::mem::replace(statement, Pattern::Wildcard)));
            }
            ListPattern::Sequence(parts) | ListPattern::Or(parts) => {
                parts.iter_mut().for_each(|part| self.look_under_pragmas(part));
            }
            ListPattern::Repeat(_, inner) | ListPattern::Bind(_, inner) => self.look_under_pragmas(inner),
            ListPattern::One(_) => {}
        }
    }

    /// Lowers the children of a node, which `enclosing` describes if a grammar declares it.
    pub fn below<T>(&mut self, enclosing: Option<Declared<'a>>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.enclosing, enclosing);
        let lowered = lower(self);
        self.enclosing = outer;
        lowered
    }

    fn check_children(&mut self, site: Site, span: Span, declared: Declared, given: Length) {
        let Declared { definition, key: None, .. } = declared else { return };
        let keys = definition.keys.iter().map(|key| format!("{}(…)", &**key));
        let needed: Vec<_> = keys.chain((declared.kind() == Kind::ANNOTATED).then(|| "CODE".into())).collect();
        if !(given.least..=given.most).contains(&needed.len()) {
            let (name, given) = (&*definition.name, if given.most < needed.len() { given.most } else { given.least });
            self.error(site, span, format!("`{name}` has {}, not {given}", counted(needed.len(), "child", "children")))
                .help(format!("it is written `{name}({})`", needed.join(", ")));
        }
    }
}

/// Whether the pattern matches neither a pragma nor a whole block.
fn asks_for_plain_code(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Node(Head::Kind(kind), _) => !matches!(*kind, Kind::ANNOTATED | Kind::BLOCK | Kind::BODY),
        Pattern::Bind(_, inner) | Pattern::Resolved(_, inner) => asks_for_plain_code(inner),
        Pattern::And(parts) => parts.iter().any(asks_for_plain_code),
        Pattern::Or(parts) => parts.iter().all(asks_for_plain_code),
        _ => false,
    }
}

impl<'a> Declared<'a> {
    fn kind(self) -> Kind {
        if self.key.is_some() { Kind::KEY } else { self.definition.role.kind() }
    }

    fn name(self) -> &'a str {
        self.key.map_or(&self.definition.name, |key| &self.definition.keys[usize::from(key)])
    }

    fn keys(self) -> impl Iterator<Item = Declared<'a>> {
        (0..self.definition.keys.len() as Key).map(move |key| Declared { key: Some(key), ..self })
    }

    fn key_named(self, name: &str) -> Option<Declared<'a>> {
        self.keys().find(|key| key.name() == name)
    }

    /// Whether this is a key, and one of its name may hold the quoted token.
    fn collects(self, token: &[u8]) -> bool {
        let namesake = |definition| Declared { definition, ..self }.key_named(self.name());
        self.key.is_some() && self.grammar.definitions.iter().filter_map(namesake).any(|key| key.takes(token))
    }

    fn takes(self, token: &[u8]) -> bool {
        let (mut pending, mut seen) = (vec![self.definition.start], vec![false; self.grammar.steps.len()]);
        while let Some(step) = pending.pop() {
            match self.grammar.step(step) {
                _ if std::mem::replace(&mut seen[step.0 as usize], true) => {}
                Step::Take { what: Take::Token(text), key, .. } if *key == self.key && **text == *token => return true,
                Step::Take { next, .. } => pending.push(*next),
                Step::Choice(choice) => pending.extend(&choice.options),
                Step::Call { start, next } => pending.extend([start, next]),
                Step::Begin { .. } | Step::Return | Step::End => {}
            }
        }
        false
    }
}
