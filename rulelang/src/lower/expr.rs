//! Results and other values. Each is lowered together with what is known about its value.

use bstr::ByteSlice;
use rwc_matcher::builtin::Shape;
use rwc_matcher::diagnostics::Level;
use rwc_matcher::ir::{Expr, Operator, Pattern, Replacement, Variable};
use rwc_matcher::term::{Kind, Span};

use super::context::{Lowering, Site};
use super::kinds::Place;
use super::scope::{Binding, Special};
use super::shapes::bind;
use super::sort::Sort;
use crate::diagnostic::did_you_mean;
use crate::syntax::ast::{self, ExprForm, Name, Quoted};
use crate::syntax::strings::{self, Embedded, Piece};

pub type Value = (Expr, Sort);

/// What a value is needed for.
#[derive(Clone, Copy)]
pub struct Want {
    /// It becomes code at this place.
    pub code: Option<Place>,
    /// It is the whole result of a rule, and so may be a finding.
    reports: bool,
}

impl Want {
    pub const VALUE: Want = Want { code: None, reports: false };
    pub const CODE: Want = Want::at(Place::ANYWHERE);
    pub const OUTCOME: Want = Want { reports: true, ..Want::CODE };

    pub const fn at(place: Place) -> Want {
        Want { code: Some(place), reports: false }
    }

    pub fn place(self) -> Place {
        self.code.unwrap_or(Place::ANYWHERE)
    }

    fn elements(self) -> Want {
        Want { code: self.code.map(Place::elements), reports: false }
    }
}

impl Lowering<'_> {
    /// Whatever the expression binds is forgotten after it.
    pub fn expr(&mut self, site: Site, expr: &ast::Expr, want: Want) -> Value {
        let mark = self.frame.scope.mark();
        let lowered = self.nested(site, expr.span, |this| this.expr_form(site, expr, want));
        self.frame.scope.leave(mark);
        match lowered {
            Some((_, Sort::BOOLEAN)) if want.code.is_some() && !self.signature.free() => {
                self.error(site, expr.span, "this is a condition, but code is needed here")
                    .help("choose the code with `if … { … } else { … }`");
                stand_in()
            }
            _ => lowered.unwrap_or_else(stand_in),
        }
    }

    /// An operand or an argument that must have a certain shape.
    pub fn operand(&mut self, site: Site, expr: &ast::Expr, wanted: Shape) -> Value {
        let want = if matches!(wanted, Shape::Tree | Shape::Type) { Want::CODE } else { Want::VALUE };
        let (lowered, sort) = self.expr(site, expr, want);
        if !sort.fits(wanted) {
            self.mismatch(site, expr.span, sort, Sort::of(wanted));
        }
        (lowered, sort)
    }

    pub fn mismatch(&mut self, site: Site, span: Span, found: Sort, wanted: Sort) {
        let written = self.text(site, span);
        let subject = if written.len() <= 30 && !written.contains(&b'`') {
            format!("`{}`", written.as_bstr())
        } else {
            "this".into()
        };
        let help = match wanted {
            Sort::BOOLEAN => "test it with `is`, `==` or `~`",
            _ if found.is_list() => "go through its elements with `for`, or take one apart with `match`",
            _ if wanted.is_list() => "`children(…)` gives a node's children, and `[…]` makes a list",
            _ => "choose a value with `if … { … } else { … }`",
        };
        let message = format!("{subject} is {}, but {} is needed here", found.describe(), wanted.describe());
        self.error(site, span, message).help(help);
    }

    /// `$x` or `${e}` in a string or a fragment, and its place in the file.
    pub fn embedded(&mut self, site: Site, embedded: &Embedded, want: Want) -> (Value, Span) {
        let (value, span) = match *embedded {
            Embedded::Variable(ref name) => (self.variable(site, name), name.span),
            Embedded::Code(span) => {
                let parsed = crate::syntax::parse_expr(self.source(site), span, self.diagnostics);
                (parsed.map(|expr| self.expr(site, &expr, want)), span)
            }
        };
        (value.unwrap_or_else(stand_in), span)
    }

    pub fn string(&mut self, site: Site, quoted: Quoted) -> Expr {
        let pieces = strings::pieces(self.source(site), quoted, self.diagnostics);
        let is_plain = pieces.iter().all(|piece| matches!(piece, Piece::Text(_)));
        let mut parts = pieces.into_iter().map(|piece| match piece {
            Piece::Text(text) => Expr::String(text.into()),
            Piece::Embedded(embedded) => self.embedded(site, &embedded, Want::VALUE).0.0,
        });
        if is_plain {
            parts.next().unwrap_or(Expr::String(Box::default()))
        } else {
            Expr::Interpolation(parts.collect())
        }
    }

    fn expr_form(&mut self, site: Site, expr: &ast::Expr, want: Want) -> Option<Value> {
        Some(match &*expr.form {
            ExprForm::Broken => return None,
            ExprForm::Variable(name) => self.variable(site, name)?,
            ExprForm::Integer => self.integer(site, expr.span, want)?,
            ExprForm::Apply(head, arguments) => self.apply(site, expr.span, head, arguments.as_deref(), want)?,
            ExprForm::Fragment(fragment) => self.fragment_result(site, fragment, want.place())?,
            ExprForm::List(items) => {
                let (items, sorts): (_, Vec<_>) =
                    items.iter().map(|item| self.expr(site, item, want.elements())).unzip();
                (Expr::List(items), sorts.into_iter().map(Sort::spliced).reduce(Sort::or).unwrap_or(Sort::LIST))
            }
            ExprForm::Replace(subject, replacements) => {
                let (subject, sort) = self.expr(site, subject, Want::CODE);
                let replacements = replacements.iter().filter_map(|each| self.replacement(site, each)).collect();
                let sort = if sort.is_list() { Sort::LIST } else { Sort::UNKNOWN };
                (Expr::Replace(Box::new(subject), replacements), sort)
            }
            ExprForm::Let(name, value, body) => {
                let (value, sort) = self.expr(site, value, Want::VALUE);
                let variable = self.declare(site, name, sort);
                let (body, sort) = self.expr(site, body, want);
                (Expr::Let { variable, value: Box::new(value), body: Box::new(body) }, sort)
            }
            ExprForm::For(name, list, body) => {
                let (list, sort) = self.operand(site, list, Shape::List);
                let variable = self.declare(site, name, sort.item());
                let (body, sort) = self.expr(site, body, want.elements());
                (Expr::For { variable, list: Box::new(list), body: Box::new(body) }, sort.spliced())
            }
            ExprForm::If(condition, then, otherwise) => self.choice(site, condition, [then, otherwise], want),
            ExprForm::Match(subject, arms) => self.match_value(site, subject, arms, want),
            ExprForm::Negate(operand) => match self.operand(site, operand, Shape::Integer).0 {
                Expr::Integer(value) => (Expr::Integer(value.wrapping_neg()), Sort::INTEGER),
                other => (Expr::Binary(Operator::Subtract, Box::new(Expr::Integer(0)), Box::new(other)), Sort::INTEGER),
            },
            ExprForm::Binary(operator, left, right) => self.binary(site, *operator, left, right),
            ExprForm::Report(level, message) => (self.report(site, level, *message, want)?, Sort::UNKNOWN),
            ExprForm::Not(_)
            | ExprForm::And(..)
            | ExprForm::Or(..)
            | ExprForm::Is(..)
            | ExprForm::Regex(..)
            | ExprForm::Inside(_)
            | ExprForm::Flow(..) => (self.condition(site, expr), Sort::BOOLEAN),
        })
    }

    fn variable(&mut self, site: Site, name: &Name) -> Option<Value> {
        match Special::named(name) {
            Some(Special::Root) => Some((Expr::Root, self.frame.root?)),
            Some(Special::File) => Some((Expr::File, Sort::TREE)),
            None if let Some(variable) = self.frame.scope.find(0, name)
                && let Some(Binding { sort, certain: false, collects: true }) = self.frame.scope.binding(variable) =>
            {
                Some((or_empty(variable), sort))
            }
            None => self.bound_variable(site, name).map(|(variable, sort)| (Expr::Variable(variable), sort)),
        }
    }

    fn bound_variable(&mut self, site: Site, name: &Name) -> Option<(Variable, Sort)> {
        let scope = &self.frame.scope;
        let (problem, help) = match scope.find(0, name).and_then(|variable| Some((variable, scope.binding(variable)?)))
        {
            Some((variable, Binding { sort, certain: true, .. })) => return Some((variable, sort)),
            _ if self.frame.bindings_unknown => return None,
            Some(_) => ("may be unbound", "bind it in every alternative, or give each alternative its own arm".into()),
            None if scope.ever_had(name) => (
                "is not bound here",
                "what is bound under `!` or `not`, in another arm or inside a named pattern stays there".into(),
            ),
            None => {
                let suggestion = did_you_mean(&name.text, "$", scope.usable_names());
                ("is not bound", suggestion.unwrap_or_else(|| "bind it in the pattern, or with `let`".into()))
            }
        };
        self.error(site, name.span, format!("`${}` {problem}", name.text)).help(help);
        None
    }

    fn declare(&mut self, site: Site, name: &Name, sort: Sort) -> Variable {
        self.check_not_special(site, name);
        self.frame.scope.declare(name, sort)
    }

    fn integer(&mut self, site: Site, span: Span, want: Want) -> Option<Value> {
        let digits = self.text(site, span);
        match digits.to_str_lossy().parse() {
            Ok(value) => Some((Expr::Integer(value), Sort::INTEGER)),
            Err(_) if want.code.is_some() => Some((
                Expr::Node { kind: Kind::INTEGER, text: Some(digits.into()), children: Vec::new(), model: None },
                Sort::TREE,
            )),
            Err(_) => {
                self.error(site, span, format!("this integer is larger than {}", i64::MAX));
                None
            }
        }
    }

    fn replacement(&mut self, site: Site, written: &ast::Replacement) -> Option<Replacement> {
        self.check_not_special(site, &written.variable);
        let (variable, sort) = self.bound_variable(site, &written.variable)?;
        let mark = self.frame.scope.mark();
        if !written.whole_run {
            self.frame.scope.bind(variable, Binding::certain(Sort { depth: 0, ..sort }));
        } else if !sort.fits(Shape::List) {
            self.error(site, written.variable.span, format!("`${}` is not a run", written.variable.text))
                .help("leave out the `...`");
        }
        let (with, _) = self.expr(site, &written.with, Want::CODE);
        self.frame.scope.leave(mark);
        Some(Replacement { variable, whole_run: written.whole_run, with })
    }

    fn choice(&mut self, site: Site, condition: &ast::Expr, [then, otherwise]: [&ast::Expr; 2], want: Want) -> Value {
        let mark = self.frame.scope.mark();
        let condition = Box::new(self.condition(site, condition));
        let (then, first) = self.expr(site, then, want);
        self.frame.scope.leave(mark);
        let (otherwise, second) = self.expr(site, otherwise, want);
        (Expr::If { condition, then: Box::new(then), otherwise: Box::new(otherwise) }, first.or(second))
    }

    fn match_value(&mut self, site: Site, subject: &ast::Expr, arms: &[ast::Arm], want: Want) -> Value {
        let (subject, subject_sort) = self.expr(site, subject, Want::VALUE);
        let each = arms.iter().map(|arm| {
            let mark = self.frame.scope.mark();
            let pattern = self.test_pattern(site, &arm.pattern, subject_sort);
            let lowered = self.finish_arm(site, arm, pattern, want);
            self.frame.scope.leave(mark);
            lowered
        });
        let (arms, sorts): (_, Vec<_>) = each.unzip();
        (Expr::Match(Box::new(subject), arms), sorts.into_iter().reduce(Sort::or).unwrap_or(Sort::UNKNOWN))
    }

    fn report(&mut self, site: Site, word: &Name, message: Quoted, want: Want) -> Option<Expr> {
        let message = Box::new(self.string(site, message));
        let level = match &*word.text {
            "note" => Level::Note,
            "warn" => Level::Warning,
            "error" => Level::Error,
            other => {
                self.error(site, word.span, format!("`{other}` is not a level of finding"))
                    .help("write `note`, `warn` or `error`");
                return None;
            }
        };
        if !want.reports {
            self.error(site, word.span, "a finding must be the whole result of a rule")
                .help("it may also be a branch of an `if`, a `match` or a `let` that is the whole result");
        }
        Some(Expr::Report(level, message))
    }
}

/// The variable's list, or `[]` if it is unbound: `[] is $x` then binds it.
fn or_empty(variable: Variable) -> Expr {
    let empty = || Box::new(Expr::List(Vec::new()));
    let condition = Box::new(Expr::Is(empty(), bind(variable, Pattern::Wildcard)));
    Expr::If { condition, then: empty(), otherwise: Box::new(Expr::Variable(variable)) }
}

/// Takes the place of an expression with a mistake.
pub fn stand_in() -> Value {
    (Expr::List(Vec::new()), Sort::UNKNOWN)
}
