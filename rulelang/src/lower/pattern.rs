//! Patterns. Each becomes a list pattern, and one that matches exactly one tree is a [`ListPattern::One`].

use bstr::ByteSlice;
use rwc_matcher::ir::{Head, ListPattern, Pattern, RecursionId, Variable};
use rwc_matcher::term::{Category, Kind, KindInfo, Span};

use super::bindings;
use super::context::{Expansion, Lowering, Recursion, Site};
use super::kinds::Place;
use super::scope::Special;
use super::shapes::{Length, any_body, anything, bind, bind_run, containing, node, not, nothing, of_kind};
use super::sort::Sort;
use crate::diagnostic::{counted, did_you_mean};
use crate::resolve::imports::ModuleId;
use crate::syntax::ast::{self, Name, PatternForm};
use crate::syntax::strings;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
pub struct Against {
    pub place: Place,
    /// The whole value after `match` or before `is`, which may be a list itself. Otherwise, elements of a list.
    pub subject: Option<Sort>,
}

impl From<Place> for Against {
    fn from(place: Place) -> Against {
        Against { place, subject: None }
    }
}

impl Lowering<'_> {
    /// The pattern of a rule's arm. Anything but one tree is a run of siblings.
    pub fn root_pattern(&mut self, site: Site, pattern: &ast::Pattern) -> Pattern {
        self.binding(site, pattern.span, |this| match this.pattern(site, pattern, Place::ANYWHERE.into()) {
            ListPattern::One(tree) => (tree, Sort::TREE),
            mut run => {
                this.look_under_pragmas(&mut run);
                if Length::of(&run).least == 0 {
                    this.error(site, pattern.span, "this pattern matches an empty run, and so everywhere")
                        .help("ask for at least one statement");
                }
                (Pattern::List(Box::new(run)), Sort::TREE.listed())
            }
        })
    }

    /// A pattern that a value is tested against.
    pub fn test_pattern(&mut self, site: Site, pattern: &ast::Pattern, subject: Sort) -> Pattern {
        let category = if subject.element == Sort::TYPE.element { Category::Type } else { Category::Any };
        let against = Against { place: Place::among(category), subject: Some(subject) };
        self.binding(site, pattern.span, |this| (this.tree_pattern(site, pattern, against), subject))
    }

    /// Checks a named pattern that no rule of its file uses.
    pub fn check_named_pattern(&mut self, module: ModuleId, definition: &ast::Definition<ast::Pattern>) {
        let site = Site::top(module);
        self.check_parameters(site, &definition.parameters);
        if !self.expanded.contains(&(module, definition.name.span)) {
            let wildcard = |name: &Name| ast::Pattern::new(name.span.start, PatternForm::Wildcard, name.span.end);
            let arguments: Vec<_> = definition.parameters.iter().map(wildcard).collect();
            self.in_new_frame(|this| {
                this.frame.root = Some(Sort::UNKNOWN);
                let against = Against { place: Place::ANYWHERE, subject: Some(Sort::UNKNOWN) };
                this.expand(site, &definition.name, (module, definition), &arguments, against)
            });
        }
    }

    pub fn pattern(&mut self, site: Site, pattern: &ast::Pattern, against: Against) -> ListPattern {
        let lower = |this: &mut Self| {
            let lowered = this.nested(site, pattern.span, |this| this.pattern_form(site, pattern, against));
            lowered.unwrap_or(ListPattern::One(Pattern::Wildcard))
        };
        match (self.mapped(site, || pattern.span, lower), against.subject) {
            (lowered @ ListPattern::One(_), _) | (lowered, None) => lowered,
            (list, Some(subject)) => {
                if subject.is_exact() && !subject.is_list() {
                    self.error(
                        site,
                        pattern.span,
                        format!("this matches a list, but is tested on {}", subject.describe()),
                    )
                    .help("test `children(…)` of it, or look inside with `any(…)`");
                }
                ListPattern::One(Pattern::List(Box::new(list)))
            }
        }
    }

    /// `$x` or `$x:p`.
    pub fn variable_pattern(
        &mut self,
        site: Site,
        name: &Name,
        inner: Option<&ast::Pattern>,
        against: Against,
    ) -> ListPattern {
        match (site.argument(name), inner) {
            (Some((caller, argument)), None) => self.pattern(caller, argument, against),
            (Some((caller, argument)), Some(inner)) => match self.pattern(site, inner, against) {
                ListPattern::One(inner) => {
                    ListPattern::One(Pattern::And(vec![self.tree_pattern(caller, argument, against), inner]))
                }
                run => self.run_pattern(site, name, run, against.place),
            },
            (None, _) => {
                let variable = self.pattern_variable(site, name);
                match inner.map_or(ListPattern::One(Pattern::Wildcard), |inner| self.pattern(site, inner, against)) {
                    ListPattern::One(inner) => ListPattern::One(bind(variable, inner)),
                    run => bind_run(variable, run),
                }
            }
        }
    }

    /// `run`, bound to a variable. A parameter's argument is a variable to bind, or else a pattern for the whole run.
    pub fn run_pattern(&mut self, site: Site, name: &Name, run: ListPattern, place: Place) -> ListPattern {
        let Some((caller, argument)) = site.argument(name) else {
            return bind_run(self.pattern_variable(site, name), run);
        };
        match &*argument.form {
            PatternForm::Wildcard | PatternForm::Run(None) => run,
            PatternForm::Bind(name, None) | PatternForm::Run(Some(name)) => self.run_pattern(caller, name, run, place),
            _ if run == anything() => {
                ListPattern::Sequence(vec![self.pattern(caller, argument, place.elements().into())])
            }
            _ => {
                self.error(caller, argument.span, "the named pattern binds a run to this argument")
                    .help("pass a variable or `_`");
                run
            }
        }
    }

    /// Lowers the children of a node.
    pub fn descend<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.descent += 1;
        let lowered = lower(self);
        self.frame.descent -= 1;
        lowered
    }

    /// Makes a pattern for a node of this kind match what stands at its place: an expression among statements is an
    /// expression statement, a statement as a body lies in a body, and against a list it is the only element.
    pub fn settle(
        &mut self,
        site: Site,
        span: Span,
        kind: Kind,
        mut pattern: Pattern,
        against: Against,
    ) -> ListPattern {
        self.check_category(site, span, kind, against.place);
        let (own, wanted) = (self.signature.category(kind), against.place.category);
        if own == Category::Expression && matches!(wanted, Category::Statement | Category::Body) {
            pattern = of_kind(Kind::STATEMENT, ListPattern::One(pattern));
        }
        if wanted == Category::Body && !matches!(kind, Kind::BLOCK | Kind::BODY | Kind::NONE) {
            pattern = any_body(ListPattern::One(pattern));
        }
        match against.subject {
            Some(subject) if subject.is_list() => ListPattern::Sequence(vec![ListPattern::One(pattern)]),
            _ => ListPattern::One(pattern),
        }
    }

    /// Lowers a whole pattern, and adds what it binds to the scope.
    fn binding(&mut self, site: Site, span: Span, lower: impl FnOnce(&mut Self) -> (Pattern, Sort)) -> Pattern {
        let mistakes = self.diagnostics.count();
        let (pattern, subject) = lower(self);
        self.frame.bindings_unknown |= self.diagnostics.count() > mistakes;
        for mismatch in bindings::record(&mut self.frame.scope, &pattern, subject) {
            let name = &self.frame.scope.name(mismatch.variable).text;
            let (bound, met) = (mismatch.bound.describe(), mismatch.met.describe());
            let met = if bound == met { "a list of another depth" } else { met };
            let message = format!("`${name}` is bound to {bound}, so it cannot equal {met} here");
            self.error(site, span, message)
                .help("write `$x...` or `$x*` for a list in both places, or use two variables");
        }
        pattern
    }

    fn pattern_form(&mut self, site: Site, pattern: &ast::Pattern, against: Against) -> Option<ListPattern> {
        let elements = Against::from(against.place.elements());
        Some(match &*pattern.form {
            PatternForm::Wildcard => ListPattern::One(Pattern::Wildcard),
            PatternForm::Apply(head, arguments) => {
                self.apply_pattern(site, pattern.span, head, arguments.as_deref(), against)?
            }
            PatternForm::AnyKind(children) => {
                ListPattern::One(node(Head::Any, self.children_pattern(site, None, children)))
            }
            PatternForm::Integer => self.integer_pattern(site, pattern.span, against),
            PatternForm::Bind(name, inner) => self.variable_pattern(site, name, inner.as_ref(), against),
            PatternForm::Run(Some(name)) => self.run_pattern(site, name, anything(), against.place),
            PatternForm::Run(None) => anything(),
            PatternForm::Not(inner) => ListPattern::One(not(self.tree_pattern(site, inner, against))),
            PatternForm::And(parts) => ListPattern::One(Pattern::And(
                parts.iter().map(|part| self.tree_pattern(site, part, against)).collect(),
            )),
            PatternForm::Or(options) => self.alternatives(site, options, against),
            PatternForm::Repeat(repetition, inner) => {
                ListPattern::Repeat(*repetition, Box::new(self.pattern(site, inner, elements)))
            }
            PatternForm::List(parts) => {
                ListPattern::Sequence(parts.iter().map(|part| self.lower_list_element(site, part, elements)).collect())
            }
            PatternForm::Recursive(name, body) => ListPattern::One(self.recursive(site, name, body)),
            PatternForm::Recur(name) => ListPattern::One(Pattern::Recur(self.recur(site, pattern.span, name)?)),
            PatternForm::Fragment(fragment) => self.fragment_pattern(site, fragment, against)?,
        })
    }

    /// In a guard, a statement fragment also matches an element that is that statement under its pragmas.
    fn lower_list_element(&mut self, site: Site, element: &ast::Pattern, against: Against) -> ListPattern {
        let mut lowered = self.pattern(site, element, against);
        if self.frame.is_guard
            && is_fragment(element)
            && matches!(against.place.category, Category::Statement | Category::Any)
        {
            self.look_under_pragmas(&mut lowered);
        }
        lowered
    }

    fn tree_pattern(&mut self, site: Site, pattern: &ast::Pattern, against: Against) -> Pattern {
        match self.pattern(site, pattern, against) {
            ListPattern::One(tree) => tree,
            _ => {
                self.error(site, pattern.span, "this matches a list, but one tree is needed here")
                    .help("`!`, `&` and `rec` work on one tree; to repeat one, write `(!p)*`");
                Pattern::Wildcard
            }
        }
    }

    fn pattern_variable(&mut self, site: Site, name: &Name) -> Variable {
        match Special::named(name) {
            Some(special) if self.frame.root.is_some() => self.frame.scope.alias(special),
            _ => {
                self.check_not_special(site, name);
                self.frame.scope.mention(site.owner(), name)
            }
        }
    }

    fn alternatives(&mut self, site: Site, options: &[ast::Pattern], against: Against) -> ListPattern {
        let lowered = self.sharing_declarations(options, |this, option| this.pattern(site, option, against));
        if !lowered.iter().all(|option| matches!(option, ListPattern::One(_))) {
            return ListPattern::Or(lowered);
        }
        let trees = lowered
            .into_iter()
            .filter_map(|option| if let ListPattern::One(tree) = option { Some(tree) } else { None });
        ListPattern::One(Pattern::Or(trees.collect()))
    }

    fn integer_pattern(&mut self, site: Site, span: Span, against: Against) -> ListPattern {
        let text: Vec<u8> = self.text(site, span).iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        if text.starts_with(b"-") && !self.signature.free() {
            self.error(site, span, "in this language a sign is an operator")
                .help(format!("write it in backticks: `{}`", text.as_bstr()));
        }
        let kind = if let Category::Name(kind) = against.place.category { kind } else { Kind::INTEGER };
        self.settle(site, span, kind, node(Head::Token(kind, text.into()), nothing()), against)
    }

    fn apply_pattern(
        &mut self,
        site: Site,
        span: Span,
        head: &ast::Head,
        arguments: Option<&[ast::Pattern]>,
        against: Against,
    ) -> Option<ListPattern> {
        let children = arguments.unwrap_or_default();
        if let Some(meaning) = self.declared(site, head, arguments.is_none(), false) {
            return Some(self.declared_pattern(site, span, meaning, arguments, against));
        }
        let (text, head_span) = match head {
            ast::Head::Name(name) if let Some(found) = self.look_up(&self.names.patterns, site, name) => {
                return self.expand(site, name, (found.module, found.item), children, against);
            }
            ast::Head::Name(name) if &*name.text == "any" && arguments.is_some() => {
                return Some(ListPattern::One(self.anywhere(site, children, against)));
            }
            ast::Head::Name(name) => (name.text.as_bytes().to_vec(), name.span),
            ast::Head::Quoted(quoted) => (strings::plain(self.source(site), *quoted, self.diagnostics), quoted.0),
        };
        if self.signature.free() || matches!((head, arguments), (ast::Head::Quoted(_), None)) {
            let kind = against.place.name_kind();
            let atom =
                node(Head::Token(kind, self.canonical(kind, &text)), self.children_pattern(site, None, children));
            return Some(self.settle(site, span, kind, atom, against));
        }
        let others = self.names.patterns.visible(site.module).chain(["any"]);
        let info = self.kind(site, head_span, &text.to_str_lossy(), "a named pattern", others)?;
        let pattern = match children {
            [] if info.kind.is_declared() => of_kind(info.kind, anything()),
            [text] if info.token.is_some() && !info.kind.is_declared() => {
                match self.tree_pattern(site, text, Place::among(Category::Name(info.kind)).into()) {
                    token @ Pattern::Node(Head::Token(..), _) => token,
                    Pattern::Wildcard => of_kind(info.kind, nothing()),
                    other => Pattern::And(vec![of_kind(info.kind, nothing()), other]),
                }
            }
            _ => {
                let children = self.children_pattern(site, Some(info), children);
                self.check_arity(site, span, info, Length::of(&children));
                of_kind(info.kind, children)
            }
        };
        Some(self.settle(site, span, info.kind, pattern, against))
    }

    fn children_pattern(&mut self, site: Site, parent: Option<&KindInfo>, children: &[ast::Pattern]) -> ListPattern {
        self.below(None, |this| this.child_patterns(site, parent, children))
    }

    pub fn child_patterns(&mut self, site: Site, parent: Option<&KindInfo>, children: &[ast::Pattern]) -> ListPattern {
        let mut before = Length::default();
        let each = children.iter().map(|child| {
            let lowered =
                self.descend(|this| this.lower_list_element(site, child, Place::child(parent, before).into()));
            before = before.then(Length::of(&lowered));
            lowered
        });
        ListPattern::Sequence(each.collect())
    }

    /// `any(p)`. If `p` is a run, it is looked for among the children of any node, and in a list itself.
    fn anywhere(&mut self, site: Site, arguments: &[ast::Pattern], against: Against) -> Pattern {
        let mut parts: Vec<_> = arguments.iter().map(|part| self.pattern(site, part, Place::ANYWHERE.into())).collect();
        if let [ListPattern::One(tree)] = &mut parts[..] {
            return Pattern::Anywhere(Box::new(std::mem::replace(tree, Pattern::Wildcard)));
        }
        let run = containing(ListPattern::Sequence(parts));
        let below = |run| Pattern::Anywhere(Box::new(node(Head::Any, run)));
        match against.subject {
            Some(subject) if subject.is_list() || !subject.is_exact() => {
                Pattern::Or(vec![Pattern::List(Box::new(run.clone())), below(run)])
            }
            _ => below(run),
        }
    }

    fn expand(
        &mut self,
        caller: Site,
        name: &Name,
        (module, definition): (ModuleId, &ast::Definition<ast::Pattern>),
        arguments: &[ast::Pattern],
        against: Against,
    ) -> Option<ListPattern> {
        if arguments.len() != definition.parameters.len() {
            let takes = counted(definition.parameters.len(), "argument", "arguments");
            self.error(
                caller,
                name.span,
                format!("the pattern `{}` takes {takes}, not {}", name.text, arguments.len()),
            );
            return None;
        }
        let mut enclosing = std::iter::successors(caller.expansion, |expansion| expansion.caller.expansion);
        if enclosing.any(|expansion| std::ptr::eq(expansion.definition, definition)) {
            self.error(caller, name.span, format!("the pattern `{}` uses itself", name.text))
                .help(format!("recurse with `rec r(… @r …)`; the kind of this name is `\"{}\"(…)`", name.text));
            return None;
        }
        self.expanded.insert((module, definition.name.span));
        self.frame.serial += 1;
        let expansion = Expansion { owner: self.frame.serial, definition, arguments, caller };
        Some(self.pattern(Site { module, expansion: Some(&expansion) }, &definition.body, against))
    }

    fn recursive(&mut self, site: Site, name: &Name, body: &ast::Pattern) -> Pattern {
        self.frame.serial += 1;
        let (id, descent) = (RecursionId(self.frame.serial), self.frame.descent);
        self.frame.recursions.push(Recursion { owner: site.owner(), name: name.text.clone(), id, descent });
        let body = self.tree_pattern(site, body, Place::ANYWHERE.into());
        self.frame.recursions.pop();
        Pattern::Recursive(id, Box::new(body))
    }

    fn recur(&mut self, site: Site, span: Span, name: &Name) -> Option<RecursionId> {
        let own = || self.frame.recursions.iter().filter(|recursion| recursion.owner == site.owner());
        let Some(&Recursion { id, descent, .. }) = own().rfind(|recursion| recursion.name == name.text) else {
            let help = did_you_mean(&name.text, "@", own().map(|recursion| &*recursion.name));
            self.error(site, span, format!("there is no `rec {}(…)` around this", name.text)).help = help;
            return None;
        };
        if descent == self.frame.descent {
            self.error(site, span, format!("`@{}` does not descend, so matching it would never end", name.text))
                .help(format!("put it under a child, as in `_(..., @{}, ...)`", name.text));
        }
        Some(id)
    }
}

/// Whether `pattern` consists of fragments, which may be bound, repeated or alternatives.
fn is_fragment(pattern: &ast::Pattern) -> bool {
    match &*pattern.form {
        PatternForm::Bind(_, Some(inner)) | PatternForm::Repeat(_, inner) => is_fragment(inner),
        PatternForm::Or(options) => options.iter().all(is_fragment),
        form => matches!(form, PatternForm::Fragment(_)),
    }
}
