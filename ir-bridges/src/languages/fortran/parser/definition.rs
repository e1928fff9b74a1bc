//! `#define` lines. A body is read in free form: as a type, as arguments, or as a `block` of statements. One that is
//! none of these, such as half a construct, stays unparsed.

use std::ops::Range;

use bstr::ByteSlice;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Kind, NodeId, Span, Tree, TriviaKind};

use super::cursor::{Parsed, Parser};
use super::fragment::starts_with_keyword;
use super::nesting::Nesting;
use super::prescan::{Prescanner, Sort, Statement, definition, is_word_byte};
use crate::kinds::*;
use crate::languages::fortran::form::Format;
use crate::languages::fortran::kinds::{KEYWORD, PARAMETERISED, STAR};

/// Adds the line that the parser holds, if it is a `#define` with a name.
pub(super) fn read(parser: &mut Parser, pragmas: &Pragmas) -> Parsed {
    let span = parser.statement.span(0..parser.rest().trim_ascii_end().len());
    let line = Line::new(parser.source, span)?;
    let name_end = line.name + line.code[line.name..].iter().take_while(|&&byte| is_word_byte(byte)).count();
    let has_parameters = line.code.get(name_end) == Some(&b'(');
    let body = if has_parameters { name_end + line.code[name_end..].find_byte(b')')? + 1 } else { name_end };
    let body = line.code.len() - line.code[body..].trim_ascii_start().len()..line.code.len();

    let start = parser.start();
    line.read_whole(parser, line.name..body.start, heading)?;
    if !body.is_empty() && line.read_body(parser, body.clone(), pragmas).is_none() {
        parser.position = body.start;
        parser.opaque(body.len());
    }
    let end = span.start + line.code.len() as u32;
    parser.out.node(MACRO_DEFINITION, start.mark, Span::new(span.start, end));
    Some(())
}

fn heading(parser: &mut Parser) -> Parsed {
    parser.name(Kind::ATOM)?;
    parser.optional(!parser.at_end(), |parser| {
        parser.wrap(MACRO_PARAMETERS, |parser| {
            parser.in_parentheses(|parser| parser.name(Kind::ATOM).or_else(|| parser.word("...")))
        })
    })
}

struct Line {
    /// With blanks for its trivia, and without those at its end.
    code: Vec<u8>,
    start: u32,
    name: usize,
    /// The preprocessor makes one token of several, so the blanks would give other code.
    joins_tokens: bool,
}

impl Line {
    fn new(source: &[u8], span: Span) -> Option<Line> {
        let name = definition::name_start(&source[span])?;
        let (mut code, mut joins_tokens) = (source[span].to_vec(), false);
        for (kind, trivia) in definition::trivia(&source[span]) {
            let (before, after) = (&code[..trivia.start as usize], &code[trivia.end as usize..]);
            let is_in_string = |quote: &u8| before.iter().filter(|&byte| byte == quote).count() % 2 == 1;
            joins_tokens |= [before.last(), after.first()].iter().all(|side| side.is_some_and(|&it| is_word_byte(it)))
                || (kind == TriviaKind::Margin && b"'\"".iter().any(is_in_string));
            code[trivia.range()].fill(b' ');
        }
        code.truncate(code.trim_ascii_end().len());
        (name < code.len()).then_some(Line { code, start: span.start, name, joins_tokens })
    }

    fn read_body(&self, parser: &mut Parser, body: Range<usize>, pragmas: &Pragmas) -> Parsed {
        let (text, mark) = (&self.code[body.clone()], parser.out.mark());
        (!self.joins_tokens && !text.ends_with(b"&") && !text.contains_str("!$")).then_some(())?;
        if self.read_whole(parser, body.clone(), |own| own.type_specifier()).is_some() {
            match could_convert(parser.out.so_far()) {
                None => return Some(()),
                Some(is_doubtful) => {
                    parser.out.rewind(mark);
                    (!is_doubtful).then_some(())?;
                }
            }
        }
        let arguments = |parser: &mut Parser| {
            let is_assignment = parser.at_name_and_equals() && parser.attempt(|own| own.statement()).is_some();
            (!is_assignment && !starts_with_keyword(text)).then(|| parser.list(Parser::argument))?
        };
        self.read_whole(parser, body.clone(), arguments).or_else(|| self.read_statements(parser, body, pragmas))
    }

    /// Runs `parse`, which must read all of a part of the line.
    fn read_whole(&self, outer: &mut Parser, part: Range<usize>, parse: impl FnOnce(&mut Parser) -> Parsed) -> Parsed {
        let mut parser = Parser::new(outer.source, outer.out, false, outer.is_fragment);
        let mut statements = self.statements(part);
        (statements(&mut parser.statement) && !statements(&mut Statement::default())).then(|| parser.all_of(parse))?
    }

    fn read_statements(&self, outer: &mut Parser, body: Range<usize>, pragmas: &Pragmas) -> Parsed {
        let (mark, first) = (outer.out.mark(), outer.out.so_far().node_count());
        let mut nesting = Nesting::of_macro(Parser::new(outer.source, outer.out, false, outer.is_fragment), pragmas);
        let (mut statements, mut is_code) = (self.statements(body.clone()), true);
        while is_code && statements(&mut nesting.parser.statement) {
            is_code = nesting.parser.statement.sort == Sort::Code;
            is_code.then(|| nesting.add());
        }
        is_code &= nesting.finish(mark).is_ok() && nesting.unmatched.is_some_and(|headings| headings.is_empty());
        let nodes = outer.out.so_far();
        let mut added = (first..nodes.node_count()).map(|node| NodeId(node as u32));
        if !is_code || added.len() == 0 || added.any(|node| matches!(nodes.kind(node), Kind::OPAQUE | LABEL)) {
            outer.out.rewind(mark);
            return None;
        }
        let span =
            nodes.span(outer.out.roots_reversed(mark).last().unwrap_or(nodes.root())).cover(nodes.span(nodes.root()));
        outer.out.node(Kind::BLOCK, mark, span);
        Some(())
    }

    /// Gives each statement of a part of the line in turn, with its places in the source.
    fn statements(&self, part: Range<usize>) -> impl FnMut(&mut Statement) -> bool {
        let mut prescanner = Prescanner::new(&self.code[..part.end], Format::FREE, part.start);
        move |statement| {
            let is_found = prescanner.next(statement, &mut |_, _| {});
            statement.offsets.iter_mut().for_each(|offset| *offset += self.start);
            is_found
        }
    }
}

/// If the type that was just read may be a call such as `real(n)`: whether it may be the type all the same.
fn could_convert(nodes: &Tree) -> Option<bool> {
    let root = nodes.root();
    let (&[_, first, ..], PARAMETERISED) = (&nodes.children(root)[..], nodes.kind(root)) else { return None };
    let is_alone = first.0 + 1 == root.0;
    match nodes.kind(first) {
        Kind::INTEGER | KEYWORD | STAR => None,
        kind => Some(is_alone && matches!(kind, Kind::ATOM | CALL)),
    }
}
