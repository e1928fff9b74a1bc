//! Reads C as it is written, one section or fragment at a time, without knowing any declaration outside the item.
//!
//! Brackets are paired beforehand, so looking past one costs nothing. Where the grammar is ambiguous without the
//! preprocessor, the shape of the code decides (`guess`). A failure never leaves the brackets or the statement that it
//! lies in: it becomes an `opaque` node there (`recovery`).

mod argument;
mod assembly;
mod attributed;
mod condition;
mod cursor;
mod declaration;
mod declarator;
mod declared_names;
mod directive;
mod expression;
mod fragment;
mod guess;
mod initializer;
pub(crate) mod lexer;
mod macro_roles;
mod operand;
mod plain;
mod pragma;
mod recovery;
pub(crate) mod sections;
mod specifier;
mod statement;
mod types;
pub(crate) mod window;

use std::cell::RefCell;

pub use condition::parse_condition;
pub use fragment::{READINGS, list_macro_readings, parse_fragment};
pub use guess::is_spelled_as_type;
pub use operand::number_kind;
pub use pragma::bind_pragmas;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Span, TreeBuilder, Trivia, TriviaKind};
pub use types::canonical_primitive;

use declared_names::DeclaredNames;
use lexer::{Class, Directive, Lexed, Marks, Origin, Token};

/// How deep brackets, bodies and prefix operators may nest.
pub const NESTING_LIMIT: u32 = 2000;

pub fn nested_too_deeply(span: Span) -> SyntaxError {
    let message = format!("the code is nested more than {NESTING_LIMIT} levels deep; split it up, or exclude the file");
    SyntaxError { span, message }
}

pub fn parse_section(text: &[u8], section: Span, pragmas: &Pragmas, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
    thread_local!(static LEXED: RefCell<Lexed> = RefCell::default());
    LEXED.with_borrow_mut(|lexed| {
        lexed.read(text, section, Origin::Source);
        let mut parser = Parser::new(text, lexed, out, pragmas);
        if parser.out.has_macro_roles() {
            parser.apply_macro_roles();
        }
        if parser.statements().is_err() {
            return Err(parser.nesting_error());
        }
        parser.add_trivia();
        parser.broken_pragma.map_or(Ok(()), Err)
    })
}

/// Parses one directive for another front end, which then [binds](bind_pragmas) it if it is a pragma.
pub fn parse_directive(
    text: &[u8],
    line: Span,
    pragmas: &Pragmas,
    origin_is_fragment: bool,
    out: &mut TreeBuilder,
) -> Result<(), SyntaxError> {
    let mut lexed = Lexed::default();
    lexed.read(text, line, if origin_is_fragment { Origin::Fragment } else { Origin::Source });
    let mut parser = Parser::new(text, &mut lexed, out, pragmas);
    parser.is_fragment = origin_is_fragment;
    parser.serves_cpp = true;
    if parser.statements().is_err() {
        return Err(parser.nesting_error());
    }
    parser.add_trivia();
    parser.broken_pragma.map_or(Ok(()), Err)
}

/// The tokens are not what the caller tried to read. The parser remembers the details.
struct Failure;

type Parsed<T = ()> = Result<T, Failure>;

/// What kind of list the current statement or declaration stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    File,
    Block,
    Members,
}

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Required,
    Optional,
    Abstract,
}

struct Parser<'a> {
    text: &'a [u8],
    tokens: &'a mut [Token],
    trivia: &'a [Trivia],
    directives: &'a [Directive],
    out: &'a mut TreeBuilder,
    /// The index of the next token.
    at: usize,
    context: Context,
    depth: u32,
    /// The indices of the directives that have become nodes.
    read_directives: Vec<usize>,
    declared: DeclaredNames<'a>,
    /// The `(` of the last `T (x)` in which `T` was resolved as a type, and not as a macro with an argument.
    parenthesized_declarator: Option<usize>,
    /// In a `#define`, its parameters.
    macro_parameters: Option<Vec<&'a [u8]>>,
    /// The last token at which a reading failed, and what was expected there.
    furthest_failure: (usize, &'static str),
    too_deep: Option<Span>,
    pragmas: &'a Pragmas,
    /// How many pragmas of the open lists wait for their code.
    unbound_pragmas: u32,
    /// It reads one directive for the C++ front end, which has the code that follows.
    serves_cpp: bool,
    broken_pragma: Option<SyntaxError>,
    in_pragma: bool,
    in_condition: bool,
    is_fragment: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], lexed: &'a mut Lexed, out: &'a mut TreeBuilder, pragmas: &'a Pragmas) -> Parser<'a> {
        Parser {
            text,
            tokens: &mut lexed.tokens,
            trivia: &lexed.trivia,
            directives: &lexed.directives,
            out,
            at: 1,
            context: Context::File,
            depth: 0,
            read_directives: Vec::new(),
            declared: DeclaredNames::default(),
            parenthesized_declarator: None,
            macro_parameters: None,
            furthest_failure: (0, ""),
            too_deep: None,
            pragmas,
            unbound_pragmas: 0,
            serves_cpp: false,
            broken_pragma: None,
            in_pragma: false,
            in_condition: false,
            is_fragment: false,
        }
    }

    /// Every recursion of the parser passes through here.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        const LEVELS_PER_CHECK: u32 = 16;
        self.depth += 1;
        let result = if self.depth.is_multiple_of(LEVELS_PER_CHECK) { self.with_more_stack(read) } else { read(self) };
        self.depth -= 1;
        result
    }

    #[cold]
    fn with_more_stack<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= NESTING_LIMIT {
            self.too_deep = Some(self.token().span);
            return Err(Failure);
        }
        stacker::maybe_grow(512 << 10, 4 << 20, || read(self))
    }

    fn nesting_error(&self) -> SyntaxError {
        nested_too_deeply(self.too_deep.unwrap_or_default())
    }

    fn in_context<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    /// Reads the tokens before `end` as if nothing followed them.
    fn up_to<T>(&mut self, end: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let class = std::mem::replace(&mut self.tokens[end].class, Class::End);
        let result = read(self);
        self.tokens[end].class = class;
        result
    }

    /// Like `up_to`, for a node without tokens of its own: the directives at either end lie outside it.
    fn piece<T>(&mut self, end: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        for edge in [self.at, end] {
            self.tokens[edge].marks -= Marks::AFTER_DIRECTIVE;
        }
        self.up_to(end, read)
    }

    /// Adds the lexer's trivia, and the directives that found no place among the nodes.
    fn add_trivia(&mut self) {
        self.read_directives.sort_unstable();
        let mut trivia = self.trivia.iter().peekable();
        for (index, &Directive { span, .. }) in self.directives.iter().enumerate() {
            if self.read_directives.binary_search(&index).is_err() {
                while let Some(earlier) = trivia.next_if(|other| other.span.start < span.end) {
                    if earlier.span.start < span.start {
                        self.out.trivia(earlier.kind, earlier.span);
                    }
                }
                self.out.trivia(TriviaKind::Directive, span);
            }
        }
        trivia.for_each(|later| self.out.trivia(later.kind, later.span));
    }
}
