//! Puts statements into their constructs, with a stack and no recursion.
//!
//! A statement that does not fit stays unparsed on its own. That a heading lacks its `end` shows only later; it is
//! then noted as unmatched, and the caller reads the text again with that knowledge.

use rustc_hash::FxHashSet;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Flags, Kind, Mark, Span, TriviaKind};

use super::cursor::{Context, Parsed, Parser, Start};
use super::pragma::Directives;
use super::prescan::Sort;
use super::statement::{Opening, Role};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

/// How far down the stack an `end` looks for its heading.
const MAX_UNMATCHED: usize = 16;

/// Each is known by where it starts, and by the keyword of its `end`.
type Headings = FxHashSet<(u32, &'static str)>;

/// A construct whose `end` is still to come.
struct Frame {
    opening: Opening,
    /// Before its first child.
    mark: Mark,
    start: u32,
    flags: Flags,
    /// The statements of the current block: where their nodes start, and their text so far.
    block: Mark,
    block_span: Span,
    is_block_empty: bool,
    part: Part,
    is_else_if: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    First,
    /// After `else` or `contains`.
    Second,
    /// The heading is unparsed, so the construct is no node, and its `else` and `end` stay unparsed too.
    Unparsed,
}

/// An `#if` that is open.
struct Conditional {
    depth: usize,
    /// An earlier arm opened or closed a construct, which the later ones must not do again.
    is_repeating: bool,
}

pub(super) struct Nesting<'a> {
    pub parser: Parser<'a>,
    directives: Directives<'a>,
    frames: Vec<Frame>,
    conditionals: Vec<Conditional>,
    /// How many of them are repeating.
    repeating: usize,
    /// The headings that have no `end`. `None` if no heading is to be trusted.
    pub unmatched: Option<Headings>,
    /// The statements at the top level so far belong to no main program.
    is_included_text: bool,
}

impl<'a> Nesting<'a> {
    pub fn new(parser: Parser<'a>, unmatched: Option<Headings>, pragmas: &'a Pragmas) -> Nesting<'a> {
        let is_included_text = parser.is_fragment;
        Nesting {
            parser,
            directives: Directives::new(pragmas),
            frames: Vec::new(),
            conditionals: Vec::new(),
            repeating: 0,
            unmatched,
            is_included_text,
        }
    }

    /// For the statements of a macro's body.
    pub fn of_macro(parser: Parser<'a>, pragmas: &'a Pragmas) -> Nesting<'a> {
        Nesting { is_included_text: true, ..Nesting::new(parser, Some(Headings::default()), pragmas) }
    }

    /// Adds the statement that the parser holds.
    pub fn add(&mut self) {
        (self.parser.position, self.parser.furthest) = (0, 0);
        match self.parser.statement.sort {
            Sort::Code => return self.add_code(),
            Sort::Conditional(kind) => return self.note_conditional(kind),
            Sort::Pragma => self.directives.add(&mut self.parser),
            Sort::Preprocessor => self.parser.preprocessor_line(),
        }
        self.extend_block();
    }

    /// Notes the constructs that are still open as unmatched. The items start at `start`.
    pub fn finish(&mut self, start: Mark) -> Result<(), SyntaxError> {
        self.abandon(0);
        self.directives.bind(&mut self.parser, start);
        self.directives.broken.take().map_or(Ok(()), Err)
    }

    /// Whether routines, or else other statements, would be read here as they are in any unit's body.
    pub fn takes_whole(&self, routines: bool) -> bool {
        let Context { in_type, in_interface, expects_routine, .. } = self.context();
        !in_type && !in_interface && expects_routine == routines && self.repeating == 0 && !self.is_included_text
    }

    fn note_conditional(&mut self, kind: TriviaKind) {
        let depth = self.frames.iter().rev().take(MAX_UNMATCHED).filter(|frame| frame.is_else_if).count();
        let depth = self.frames.len() - depth;
        match (kind, self.conditionals.last_mut()) {
            (TriviaKind::If, _) => self.conditionals.push(Conditional { depth, is_repeating: false }),
            (TriviaKind::Else, Some(open)) if open.depth != depth && !open.is_repeating => {
                open.is_repeating = true;
                self.repeating += 1;
            }
            (TriviaKind::EndIf, Some(open)) => {
                self.repeating -= usize::from(open.is_repeating);
                self.conditionals.pop();
            }
            _ => {}
        }
    }

    fn add_code(&mut self) {
        let before = self.parser.start();
        self.parser.context = self.context();
        if self.frames.is_empty() && !self.is_included_text && !self.is_unit_heading() {
            self.open_main_program(before);
        }
        let label = self.label();
        if self.parser.at_end() {
            return;
        }
        let is_structural = self.parser.peek() == b'e' && self.repeating == 0;
        let is_added = is_structural && self.add_end().or_else(|| self.add_else()).is_some();
        if !is_added && self.add_statement() {
            return;
        }
        while label.is_some() && self.frames.last().is_some_and(|frame| frame.opening.label == label) {
            self.close();
        }
    }

    fn context(&self) -> Context {
        let Some(frame) = self.frames.last() else { return Context { expects_routine: true, ..Context::default() } };
        let closer = frame.opening.closer;
        let (in_type, in_interface) = (matches!(closer, "type" | "structure" | "map"), closer == "interface");
        let is_after_contains = frame.part != Part::First && frame.opening.kind != BRANCH;
        let expects_routine = in_interface || is_after_contains || self.repeating > 0;
        let in_executable_construct = is_construct(frame.opening.kind) && !matches!(closer, "block" | "map");
        Context { in_type, in_interface, expects_routine, in_executable_construct }
    }

    fn is_unit_heading(&mut self) -> bool {
        let start = self.parser.start();
        self.parser.label_number();
        self.parser.context.expects_routine = !self.parser.at("module");
        let is_heading = self.parser.at("include")
            || match self.parser.statement() {
                Some(Role::Opens(opening)) => is_program_unit(opening),
                Some(_) => false,
                None => guess_opening(&self.parser).is_some_and(is_program_unit),
            };
        self.parser.go_back(start);
        is_heading || self.repeating > 0
    }

    /// A main program needs no `program` statement.
    fn open_main_program(&mut self, start: Start) {
        self.is_included_text = self.is_unmatched(self.parser.ahead(), "program");
        if !self.is_included_text {
            [Kind::NONE, ATTRIBUTES, Kind::NONE].into_iter().for_each(|kind| self.parser.absent_ahead(kind));
            self.open(Opening { kind: UNIT, closer: "program", label: None }, start, Flags::empty());
            self.parser.context.expects_routine = false;
        }
    }

    fn is_unmatched(&self, start: u32, closer: &'static str) -> bool {
        self.unmatched.as_ref().is_none_or(|unmatched| !unmatched.is_empty() && unmatched.contains(&(start, closer)))
    }

    /// Adds the statement's label, if it has one, and returns its number.
    fn label(&mut self) -> Option<u32> {
        let parser = &mut self.parser;
        let start = parser.start();
        let number = parser.label_number();
        parser.go_back(start);
        if number.is_none() {
            // A hole is a label if a statement follows that is not just a name, as it would after a type.
            parser.at_hole().then(|| parser.advance(parser.name_length()))?;
            let is_name = parser.at_hole() && !parser.statement.assigns;
            let is_label =
                !is_name && !parser.at_routine_keyword() && (parser.at("end") || parser.statement().is_some());
            parser.go_back(start);
            is_label.then_some(())?;
        }
        parser.wrap(LABEL, Parser::target);
        self.extend_block();
        number
    }

    /// Adds anything but `else` and `end`, and says whether it opened a construct.
    fn add_statement(&mut self) -> bool {
        let start = self.parser.start();
        let name = self.parser.name_length();
        let is_named = self.parser.peek_at(name) == b':'
            && self.parser.peek_at(name + 1).is_ascii_lowercase()
            && !self.parser.at_hole();
        let named = is_named.then(|| {
            self.parser.attempt(|parser| {
                parser.position += name + 1;
                parser.statement().filter(|role| matches!(role, Role::Opens(_)))
            })
        });
        let flags = if matches!(named, Some(Some(_))) { NAMED } else { Flags::empty() };
        let role = named.flatten().or_else(|| self.parser.statement());
        let offset = self.parser.statement.offsets[start.position];
        let is_trusted =
            |nesting: &Self, opening: Opening| nesting.repeating == 0 && !nesting.is_unmatched(offset, opening.closer);
        match role {
            Some(Role::Opens(opening)) if is_trusted(self, opening) => {
                self.open(opening, start, if opening.label.is_some() { flags | LABELLED } else { flags });
                return true;
            }
            Some(Role::Whole) => self.extend_block(),
            Some(Role::Contains) => {
                self.extend_block();
                if let Some(frame) =
                    self.frames.last_mut().filter(|frame| frame.part == Part::First && frame.opening.kind != BRANCH)
                {
                    frame.part = Part::Second;
                }
            }
            Some(Role::Opens(_)) | None => {
                self.parser.go_back(start);
                let opening = guess_opening(&self.parser).filter(|&opening| is_trusted(self, opening));
                self.add_unparsed();
                if let Some(opening) = opening {
                    self.open(opening, start, Flags::empty());
                    self.frames.last_mut().into_iter().for_each(|frame| frame.part = Part::Unparsed);
                }
            }
        }
        false
    }

    fn add_unparsed(&mut self) {
        self.parser.opaque(self.parser.rest().len());
        self.extend_block();
    }

    fn add_else(&mut self) -> Parsed {
        let frame = self.frames.last().filter(|frame| frame.opening.kind == BRANCH && frame.part == Part::First)?;
        let (opening, start) = (frame.opening, self.parser.start());
        let else_if = |parser: &mut Parser| {
            parser.eat_keyword("else if").then(|| parser.condition())??;
            parser.eat_keyword("then").then(|| parser.skip_construct_name())?
        };
        let is_else_if = self.parser.all_of(else_if).is_some();
        if !is_else_if {
            self.parser.all_of(|parser| parser.eat_keyword("else").then(|| parser.skip_construct_name())?)?;
        }
        self.parser.out.rewind(start.mark);
        self.finish_block();
        let (block, block_span) = (self.parser.out.mark(), Span::empty(self.parser.behind()));
        let frame = self.frames.last_mut()?;
        (frame.part, frame.block, frame.block_span, frame.is_block_empty) = (Part::Second, block, block_span, true);
        if is_else_if {
            self.parser.position = start.position;
            self.parser.advance("else".len());
            let inner = self.parser.start();
            self.parser.position = start.position;
            else_if(&mut self.parser)?;
            self.open(opening, inner, Flags::empty());
            self.frames.last_mut()?.is_else_if = true;
        }
        Some(())
    }

    fn add_end(&mut self) -> Parsed {
        self.parser.at("end").then_some(())?;
        let start = self.parser.start();
        let closed = self.frames.iter().enumerate().rev().take(MAX_UNMATCHED).find(|(_, frame)| {
            let is_closed = closes(&mut self.parser, frame.opening);
            self.parser.go_back(start);
            is_closed
        });
        let Some((index, frame)) = closed else { return self.add_lone_end() };
        let (opening, part) = (frame.opening, frame.part);
        self.abandon(index + 1);
        if part == Part::Unparsed {
            self.add_unparsed();
        } else if closes(&mut self.parser, opening) && matches!(opening.kind, ROUTINE | UNIT) {
            self.extend_block();
        }
        self.close();
        Some(())
    }

    /// A fragment may be just the `end` of a unit.
    fn add_lone_end(&mut self) -> Parsed {
        const CLOSERS: [&str; 9] = [
            "subroutine",
            "function",
            "program",
            "module",
            "submodule",
            "block data",
            "procedure",
            "interface",
            "type",
        ];
        (self.parser.is_fragment && self.parser.rest() != b"end").then_some(())?;
        CLOSERS.into_iter().find_map(|closer| self.parser.all_of(|parser| parser.end_statement(closer)))
    }

    fn open(&mut self, opening: Opening, start: Start, flags: Flags) {
        self.frames.push(Frame {
            opening,
            mark: start.mark,
            start: self.parser.statement.offsets[start.position],
            flags,
            block: self.parser.out.mark(),
            block_span: Span::empty(self.parser.behind()),
            is_block_empty: true,
            part: Part::First,
            is_else_if: false,
        });
    }

    /// Makes the last node a part of the innermost block.
    pub fn extend_block(&mut self) {
        let nodes = self.parser.out.so_far();
        self.extend_block_over(nodes.span(nodes.root()));
    }

    pub fn extend_block_over(&mut self, span: Span) {
        if let Some(frame) = self.frames.last_mut() {
            frame.extend(span);
        }
    }

    fn finish_block(&mut self) {
        if let Some(frame) = self.frames.last() {
            self.directives.bind(&mut self.parser, frame.block);
            self.parser.out.node(Kind::BLOCK, frame.block, frame.block_span);
        }
    }

    /// Ends the innermost construct with the current statement. The last `else if` of a chain has its `end if`.
    fn close(&mut self) {
        let end = self.parser.behind();
        let mut body = Kind::BLOCK;
        while let Some(frame) = self.frames.pop() {
            self.directives.bind(&mut self.parser, frame.block);
            let (out, span) = (&mut *self.parser.out, Span::new(frame.start, end));
            if frame.part != Part::Unparsed {
                out.node(body, frame.block, frame.block_span);
                if frame.opening.kind == BRANCH && frame.part == Part::First {
                    out.leaf(Kind::NONE, Span::empty(frame.block_span.end));
                }
                let node = out.node(frame.opening.kind, frame.mark, span);
                out.add_flags(node, frame.flags);
            }
            if let Some(outer) = self.frames.last_mut() {
                outer.extend(span);
            }
            if !frame.is_else_if {
                return;
            }
            body = Kind::BODY;
        }
    }

    /// Gives up the constructs above this depth.
    fn abandon(&mut self, depth: usize) {
        let abandoned = self.frames.drain(depth..).map(|frame| (frame.start, frame.opening.closer));
        if let Some(unmatched) = &mut self.unmatched {
            unmatched.extend(abandoned);
        }
    }
}

impl Frame {
    fn extend(&mut self, span: Span) {
        let is_first = std::mem::take(&mut self.is_block_empty);
        self.block_span = if is_first { span } else { self.block_span.cover(span) };
    }
}

fn is_program_unit(opening: Opening) -> bool {
    opening.kind == ROUTINE || matches!(opening.closer, "program" | "module" | "submodule" | "block data" | "procedure")
}

/// Reads the statement if it is the `end` of that construct.
fn closes(parser: &mut Parser, opening: Opening) -> bool {
    let end = parser.all_of(|parser| {
        if matches!(opening.kind, ROUTINE | UNIT) {
            return (parser.rest() != b"end" || is_program_unit(opening))
                .then(|| parser.end_statement(opening.closer))?;
        }
        parser.advance("end".len());
        parser.eat_keyword(opening.closer).then_some(())?;
        if opening.closer == "team" && parser.peek() == b'(' {
            parser.position += parser.after_parentheses(0)?;
        }
        parser.skip_construct_name()
    });
    end.is_some()
}

/// The construct that a statement which cannot be read seems to open. Without it, its `end` would close another.
fn guess_opening(parser: &Parser) -> Option<Opening> {
    use bstr::ByteSlice;
    let text = parser.rest();
    let heading = &text[..text.find_byteset(b"'\"=").unwrap_or(text.len())];
    let (kind, closer) = if parser.at("end") || parser.at("else") {
        return None;
    } else if text.ends_with(b")then") {
        (BRANCH, "if")
    } else if parser.keyword_length("do").is_some()
        && !parser.peek_at(2).is_ascii_digit()
        && !parser.peek_at(3).is_ascii_digit()
    {
        (ENDLESS_LOOP, "do")
    } else if parser.at("select") {
        (SWITCH, "select")
    } else {
        (
            ROUTINE,
            ["subroutine", "function"]
                .into_iter()
                .find(|word| parser.context.expects_routine && heading.contains_str(word))?,
        )
    };
    Some(Opening { kind, closer, label: None })
}
