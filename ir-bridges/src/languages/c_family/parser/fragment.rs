//! Fragments of rules: the same parser, but code that it cannot read is an error.

use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Dialect, Kind, MacroRole, MacroSyntax, NodeId, Span, Text, Tree, TreeBuilder};

use super::argument::Reading;
use super::lexer::{Class, Lexed, Marks, Origin, Token};
use super::recovery::Separators;
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds::ROUTINE;
use crate::languages::c_family::text::is_in_capitals;

pub const READINGS: &[&str] =
    &["expr", "stmt", "decl", "type", "parameter", "member", "element", "enumerator", "specifiers"];

/// The readings in which the first token is a macro with a role. No prefix of a fragment selects them.
const PREFIX_MACRO_READING: &str = "prefix macro";
const HEADING_MACRO_READING: &str = "heading macro";

/// `IGNORE f($x);` is parsed as a prototype. If `IGNORE` is a macro for a cast or a heading, the source is not.
pub fn list_macro_readings(fragment: &Tree) -> &'static [&'static str] {
    let is_prototype = |item| {
        let is_macro_name = |name| {
            fragment.kind(name) == Kind::ATOM
                && is_in_capitals(fragment.text(name))
                && fragment.span(name).start == fragment.span(item).start
        };
        fragment.kind(item) == ROUTINE && ROUTINE::get_result(fragment, item).is_some_and(is_macro_name)
    };
    let may_be_macro = matches!(fragment.children(fragment.root())[..], [item] if is_prototype(item))
        && fragment.kinds().all(|(_, kind)| kind != Kind::BLOCK);
    if may_be_macro { &[PREFIX_MACRO_READING, HEADING_MACRO_READING] } else { &[] }
}

/// The role of the first token. Without a `;`, `IGNORE f($x)` is an expression and not a prototype.
fn select_macro_syntax(text: &[u8], tokens: &[Token], reading: Option<&str>) -> Option<MacroSyntax> {
    let is_prefixed_call = || match tokens {
        [_, first, callee, open, .., _] => {
            [first.class, callee.class, open.class] == [Class::Name, Class::Name, Class::OpenParen]
                && is_in_capitals(&text[first.span])
                && tokens.get(4 + open.reach as usize).is_some_and(|next| next.class == Class::End)
                && tokens.iter().all(|token| !token.class.is_specifier())
        }
        _ => false,
    };
    match reading {
        Some(HEADING_MACRO_READING) => Some(MacroSyntax::Heading { is_breakable: false, accepts_else: false }),
        Some(PREFIX_MACRO_READING) => Some(MacroSyntax::OperandPrefix),
        None | Some("expr") if is_prefixed_call() => Some(MacroSyntax::OperandPrefix),
        _ => None,
    }
}

pub fn parse_fragment(text: Text, reading: Option<&str>, pragmas: &Pragmas) -> Result<Tree, SyntaxError> {
    let mut lexed = Lexed::default();
    lexed.read(&text, Span::from(0..text.len()), Origin::Fragment);
    let syntax = select_macro_syntax(&text, &lexed.tokens, reading);
    let role = syntax.map(|syntax| (lexed.tokens[1].span, MacroRole { syntax, is_function_like: false }));
    let reading = reading.filter(|reading| READINGS.contains(reading));
    let mut out = TreeBuilder::with_corrections(Vec::new(), Vec::from_iter(role));
    let mut parser = Parser::new(&text, &mut lexed, &mut out, pragmas);
    parser.apply_macro_roles();
    (parser.context, parser.is_fragment) = (Context::Block, true);
    let read = parser.fragment(reading);
    parser.broken_pragma.take().map_or(read, Err)?;
    parser.add_trivia();
    Ok(out.finish(text, Dialect::default()))
}

impl<'a> Parser<'a> {
    fn fragment(&mut self, reading: Option<&str>) -> Result<(), SyntaxError> {
        self.check_lines()?;
        let readings: &[Reading<'a>] = match reading {
            None if !self.directives.is_empty() || self.starts_with_statement_hole() => &[Self::statements],
            None => &[Self::lone_expression, Self::type_name, Self::statements, Self::element],
            Some("expr") => &[Self::expression],
            Some("stmt") => &[Self::statements],
            Some("decl") => &[|parser| parser.in_context(Context::File, Self::statements)],
            Some("type") => &[Self::type_name],
            Some("parameter") => &[|parser| parser.items(Separators::Strict, Self::listed_parameter)],
            Some("member") => &[|parser| parser.in_context(Context::Members, Self::statements)],
            Some("element") => &[|parser| parser.items(Separators::Loose, Self::listed_element)],
            Some("enumerator") => &[|parser| parser.items(Separators::Loose, Self::enumerator)],
            Some(_) => &[Self::lone_specifiers],
        };
        let checkpoint = self.checkpoint();
        for reading in readings {
            if reading(self).and_then(|()| self.require(self.is(Class::End), "nothing more")).is_ok() {
                let tree = self.out.so_far();
                let mut nodes = (0..tree.node_count() as u32).map(NodeId);
                match nodes.find(|&node| tree.kind(node) == Kind::OPAQUE).map(|node| tree.span(node)) {
                    None => return Ok(()),
                    Some(unread) if unread.is_empty() => _ = self.fail::<()>("a statement"),
                    Some(_) => {}
                }
            }
            self.rewind(checkpoint).map_err(|_| self.nesting_error())?;
        }
        let (at, expected) = self.furthest_failure;
        Err(SyntaxError { span: self.tokens[at].span, message: format!("expected {expected} here") })
    }

    /// `$s`, a line break and more code are statements, though they could be strings side by side.
    fn starts_with_statement_hole(&self) -> bool {
        self.has(self.at, Marks::HOLE) && self.is_statement_hole(self.at) && self.has(self.at + 1, Marks::HOLE)
    }

    /// Braces on their own are a block, unless they hold several values.
    fn lone_expression(&mut self) -> Parsed {
        let is_block = self.is(Class::OpenBrace) && !self.level(self.at + 1).any(|(_, class)| class == Class::Comma);
        self.require(!is_block, "an expression")?;
        self.expression()
    }

    fn check_lines(&self) -> Result<(), SyntaxError> {
        let error = |span, message: &str| Err(SyntaxError { span, message: message.to_owned() });
        let is_unpaired = |class: Class, span: Span| {
            (class == Class::CloseBrace && span.is_empty())
                || (class == Class::Unknown && self.text[span].iter().all(|byte| b"()[]{}".contains(byte)))
        };
        match self.tokens.iter().find(|token| is_unpaired(token.class, token.span)) {
            Some(token) if token.span.is_empty() => error(token.span, "expected `}` here"),
            Some(token) => error(token.span, "this bracket has no partner"),
            None => Ok(()),
        }
    }
}
