//! A rule file as it is written. Nothing here depends on a language, so fragments and strings are still unread text.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::ir::{Direction, Operator, Repetition};
use rwc_matcher::term::Span;

/// A word. That of a variable lacks the `$`, which its span includes.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Box<str>,
    pub span: Span,
}

/// A string. The span includes the quotes.
#[derive(Clone, Copy, Debug)]
pub struct Quoted(pub Span);

/// Source text in backticks. The span includes them.
#[derive(Debug)]
pub struct Fragment {
    /// The prefix that says how to read it, such as `expr`.
    pub reading: Option<Name>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    pub languages: Vec<Name>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub enum Item {
    /// `language c { ITEMS }`
    Only(Vec<Name>, Vec<Item>),
    OptIn,
    Import(Quoted),
    Rule(Rule),
    Pattern(Definition<Pattern>),
    Function(Definition<Expr>),
    Strategy(Definition<Strategy>),
    Grammar(Declaration),
    /// What a syntax error left.
    Broken,
}

/// A `pragma` or a `syntax`.
#[derive(Debug)]
pub struct Declaration {
    pub is_pragma: bool,
    pub name: Name,
    /// Such as `on statement`.
    pub modifier: Option<(Name, Name)>,
    pub body: Grammar,
}

#[derive(Debug)]
pub struct Definition<Body> {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Body,
}

#[derive(Debug)]
pub struct Rule {
    pub name: Name,
    /// The `///` comment.
    pub message: Option<String>,
    pub atomic: bool,
    pub is_unsafe: bool,
    pub arms: Vec<Arm>,
}

#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub result: Expr,
    /// Only in the arms of a rule.
    pub ensures: Vec<Fragment>,
}

/// A pattern, an expression or a strategy, with its place.
#[derive(Debug)]
pub struct Spanned<Form: Default> {
    pub span: Span,
    pub form: Box<Form>,
}

pub type Pattern = Spanned<PatternForm>;
pub type Expr = Spanned<ExprForm>;
pub type Strategy = Spanned<StrategyForm>;
pub type Grammar = Spanned<GrammarForm>;

impl<Form: Default> Spanned<Form> {
    pub fn new(start: u32, form: Form, end: u32) -> Self {
        Spanned { span: Span::new(start, end), form: Box::new(form) }
    }
}

/// The parser builds trees of any depth: the limit on nesting is checked later.
impl<Form: Default> Drop for Spanned<Form> {
    fn drop(&mut self) {
        ensure_sufficient_stack(|| drop(std::mem::take(&mut *self.form)));
    }
}

/// What stands before the parentheses of a node or a call.
#[derive(Debug)]
pub enum Head {
    Name(Name),
    Quoted(Quoted),
}

#[derive(Debug, Default)]
pub enum PatternForm {
    #[default]
    Wildcard,
    /// A kind, an atom, a named pattern or `any`, perhaps with parentheses.
    Apply(Head, Option<Vec<Pattern>>),
    /// `_(LIST)`
    AnyKind(Vec<Pattern>),
    /// The span holds the digits and the sign.
    Integer,
    /// `$x` or `$x:p`
    Bind(Name, Option<Pattern>),
    /// `$x...` or `...`
    Run(Option<Name>),
    Not(Pattern),
    And(Vec<Pattern>),
    Or(Vec<Pattern>),
    Repeat(Repetition, Pattern),
    List(Vec<Pattern>),
    Recursive(Name, Pattern),
    Recur(Name),
    Fragment(Fragment),
}

#[derive(Debug, Default)]
pub enum ExprForm {
    /// What a syntax error left.
    #[default]
    Broken,
    /// `$x`, or among children `$x...`
    Variable(Name),
    /// The span holds the digits and the sign.
    Integer,
    /// A string, a kind, an atom or a call.
    Apply(Head, Option<Vec<Expr>>),
    Fragment(Fragment),
    List(Vec<Expr>),
    Replace(Expr, Vec<Replacement>),
    Let(Name, Expr, Expr),
    For(Name, Expr, Expr),
    If(Expr, Expr, Expr),
    Match(Expr, Vec<Arm>),
    Negate(Expr),
    Binary(Operator, Expr, Expr),
    Not(Expr),
    And(Expr, Expr),
    Or(Expr, Expr),
    Is(Expr, Pattern),
    Regex(Expr, Quoted),
    Inside(Pattern),
    /// The target, and what follows `avoiding:`, with that word.
    Flow(Direction, Pattern, Option<(Name, Pattern)>),
    /// `warn "…"`
    Report(Name, Quoted),
}

#[derive(Debug)]
pub struct Replacement {
    pub variable: Name,
    pub whole_run: bool,
    pub with: Expr,
}

#[derive(Debug, Default)]
pub enum StrategyForm {
    /// What a syntax error left.
    #[default]
    Broken,
    Named(Name),
    /// `try(s)` and the like.
    Combinator(Name, Strategy),
    Choice(Vec<Strategy>),
    Sequence(Vec<Strategy>),
}

#[derive(Debug, Default)]
pub enum GrammarForm {
    /// What a syntax error left.
    #[default]
    Broken,
    Text(Quoted),
    /// A `syntax`, or a value such as `expr`.
    Named(Name),
    Keyed(Name, Grammar),
    Repeat(Repetition, Grammar),
    Sequence(Vec<Grammar>),
    Choice(Vec<Grammar>),
}
