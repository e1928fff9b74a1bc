//! Tells which statement the text is. It is an assignment if it can be one; else its first letters choose among the
//! keywords, and each that fits is tried in turn.

use rwc_matcher::term::Kind;

use super::cursor::{Parsed, Parser};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;

/// What a statement does to the nesting of constructs.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// It is one finished node.
    Whole,
    /// `contains`, which is one finished node as well.
    Contains,
    /// It has added the children that come before the body.
    Opens(Opening),
}

#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub kind: Kind,
    /// The keyword after the `end` that closes it.
    pub closer: &'static str,
    /// The label at which a loop ends.
    pub label: Option<u32>,
}

impl Role {
    pub fn opens(kind: Kind, closer: &'static str) -> Parsed<Role> {
        Some(Role::Opens(Opening { kind, closer, label: None }))
    }
}

/// How to read a statement that starts with a keyword.
#[derive(Clone, Copy)]
enum Reader {
    /// A node of this kind; the function reads what follows the keyword.
    Node(Kind, fn(&mut Parser) -> Parsed),
    /// Like `Node`, with the keyword as the first child.
    Worded(Kind, fn(&mut Parser) -> Parsed),
    /// A `construct` with this closer; the function reads its controls.
    Construct(&'static str, fn(&mut Parser) -> Parsed),
    /// A `unit` with this closer.
    Unit(&'static str),
    Attribution,
    /// A declaration, or a routine that starts with its type.
    Typed,
    Routine,
    /// The function starts at the keyword.
    Other(fn(&mut Parser, &'static str) -> Parsed<Role>),
}

use Reader::*;

const BARE: Reader = Worded(COMMAND, |_| Some(()));
const ARGUMENTS: Reader = Worded(COMMAND, |p| p.perhaps_in_parentheses(Parser::argument));
const STOP: Reader = Worded(COMMAND, |p| p.list_to_end(Parser::stop_code));
const TRANSFER: Reader = Worded(IO, |p| p.transfer());
const FILE_OPERATION: Reader = Worded(IO, |p| p.file_operation());
const TYPE_GUARD: Reader = Worded(COMMAND, |p| p.guard(Parser::type_or_name));
const GUARD: Reader = Worded(COMMAND, |p| p.guard(Parser::argument));

/// Sorted by first letter. Under one letter, a keyword comes before those that are its prefixes.
#[rustfmt::skip]
static KEYWORDS: &[(&str, Reader)] = &[
    ("allocate", Worded(COMMAND, |p| p.in_parentheses(|p| p.perhaps_typed(Parser::argument)))),
    ("allocatable", Attribution), ("associate", Construct("associate", |p| p.in_parentheses(Parser::selector))),
    ("abstract interface", Unit("interface")), ("assign", Worded(COMMAND, |p| p.label_assignment())),
    ("asynchronous", Attribution), ("automatic", Attribution), ("accept", TRANSFER), ("attributes", Routine),
    ("attributes", Attribution),
    ("backspace", FILE_OPERATION), ("block data", Unit("block data")), ("block", Construct("block", |_| Some(()))),
    ("bind", Attribution), ("byte", Typed),
    ("call", Node(Kind::STATEMENT, |p| p.subroutine_call())), ("continue", Node(EMPTY, |_| Some(()))),
    ("character", Typed), ("complex", Typed), ("case default", Node(DEFAULT, |p| p.skip_construct_name())),
    ("case", Node(CASE, |p| p.guard(Parser::unnamed_argument))), ("cycle", Node(CONTINUE, |p| p.construct_name())),
    ("class is", TYPE_GUARD), ("class default", GUARD), ("class", Typed), ("classof", Typed),
    ("contains", Other(|p, keyword| p.wrap(COMMAND, |p| p.word(keyword)).map(|()| Role::Contains))),
    ("common", Worded(COMMAND, |p| p.groups(TAG))), ("close", FILE_OPERATION), ("contiguous", Attribution),
    ("codimension", Attribution), ("critical", Construct("critical", |p| p.perhaps_in_parentheses(Parser::argument))),
    ("change team", Construct("team", |p| p.in_parentheses(Parser::selector))),
    ("double precision", Typed), ("double complex", Typed), ("do", Other(|p, _| p.do_statement())),
    ("deallocate", ARGUMENTS), ("data", Worded(COMMAND, |p| p.data_sets())), ("dimension", Attribution),
    ("decode", TRANSFER),
    ("external", Attribution), ("exit", Node(BREAK, |p| p.construct_name())), ("else where", GUARD),
    ("elemental", Routine), ("equivalence", Worded(COMMAND, |p| p.list(|p| p.overlay(Parser::designator)))),
    ("error stop", STOP), ("entry", Worded(COMMAND, |p| p.entry())), ("end file", FILE_OPERATION),
    ("enumerator", Attribution), ("enumeration type", Unit("enumeration type")),
    ("enum", Construct("enum", |p| p.enumeration())), ("event post", ARGUMENTS), ("event wait", ARGUMENTS),
    ("encode", TRANSFER),
    ("format", Worded(COMMAND, |p| p.edits())), ("function", Routine), ("forall", Other(|p, word| p.masked(word))),
    ("flush", FILE_OPERATION), ("final", Other(|p, word| p.bindings(word))), ("fail image", BARE),
    ("form team", ARGUMENTS),
    ("go to", Other(|p, _| p.jump())), ("generic", Other(|p, word| p.bindings(word))),
    ("if", Other(|p, _| p.if_statement())), ("integer", Typed), ("intrinsic", Attribution),
    ("implicit none", Worded(COMMAND, |p| p.perhaps_in_parentheses(|p| p.name(WORD)))),
    ("implicit", Worded(COMMAND, |p| p.list(Parser::implicit_type))), ("intent", Attribution),
    ("interface", Unit("interface")), ("include", Worded(COMMAND, |p| p.primary())), ("inquire", TRANSFER),
    ("import", Worded(COMMAND, |p| p.imports())), ("impure", Routine),
    ("logical", Typed), ("lock", ARGUMENTS),
    ("module procedure", Other(|p, word| p.module_procedure(word))), ("module", Routine), ("module", Unit("module")),
    ("map", Construct("map", |_| Some(()))),
    ("nullify", ARGUMENTS), ("namelist", Worded(COMMAND, |p| p.groups(Kind::ATOM))), ("non_recursive", Routine),
    ("notify wait", ARGUMENTS),
    ("open", FILE_OPERATION), ("optional", Attribution),
    ("parameter", Attribution), ("print", Worded(IO, |p| p.short_transfer())), ("private", Attribution),
    ("public", Attribution), ("procedure", Other(|p, word| p.bindings(word))), ("pure", Routine),
    ("program", Unit("program")), ("pointer", Attribution), ("protected", Attribution), ("pause", STOP),
    ("real", Typed), ("return", Node(RETURN, |p| p.optional(!p.at_end(), Parser::expression))), ("read", TRANSFER),
    ("recursive", Routine), ("rewind", FILE_OPERATION), ("rank default", GUARD), ("rank", GUARD), ("record", Typed),
    ("subroutine", Routine), ("select case", Other(|p, word| p.select_case(word))), ("save", Attribution),
    ("stop", STOP), ("select type", Construct("select", |p| p.in_parentheses(Parser::selector))),
    ("select rank", Construct("select", |p| p.in_parentheses(Parser::selector))), ("sequence", BARE),
    ("submodule", Unit("submodule")), ("sync all", ARGUMENTS), ("sync images", ARGUMENTS), ("sync memory", ARGUMENTS),
    ("sync team", ARGUMENTS), ("structure", Unit("structure")), ("static", Attribution), ("simple", Routine),
    ("type is", TYPE_GUARD), ("type", Typed), ("typeof", Typed), ("type", Unit("type")),
    ("type", Worded(IO, |p| p.short_transfer())), ("target", Attribution),
    ("use", Node(USE, |p| p.use_statement())), ("unlock", ARGUMENTS), ("union", Construct("union", |_| Some(()))),
    ("value", Attribution), ("volatile", Attribution), ("virtual", Attribution),
    ("write", TRANSFER), ("where", Other(|p, word| p.masked(word))), ("wait", FILE_OPERATION),
];

/// For each letter, where its keywords start.
static FIRST_WITH_LETTER: [usize; 27] = {
    let (mut starts, mut letter, mut index) = ([0; 27], 0, 0);
    while letter < starts.len() {
        while index < KEYWORDS.len() && ((KEYWORDS[index].0.as_bytes()[0] - b'a') as usize) < letter {
            index += 1;
        }
        starts[letter] = index;
        letter += 1;
    }
    starts
};

/// Whether `word` is the keyword of a statement, or the first word of one.
pub(super) fn is_statement_keyword(word: &[u8]) -> bool {
    KEYWORDS.iter().any(|(keyword, _)| {
        let is_word = |spelling: &str| word.eq_ignore_ascii_case(spelling.as_bytes());
        keyword.split(' ').next().is_some_and(is_word) || is_word(&keyword.replace(' ', ""))
    })
}

impl Parser<'_> {
    /// Reads the rest of the text, or nothing.
    pub fn statement(&mut self) -> Parsed<Role> {
        if self.statement.assigns && self.attempt(Self::assignment).is_some() {
            return Some(Role::Whole);
        }
        let letter = usize::from(self.peek().wrapping_sub(b'a'));
        let candidates =
            if letter < 26 { &KEYWORDS[FIRST_WITH_LETTER[letter]..FIRST_WITH_LETTER[letter + 1]] } else { &[] };
        for &(keyword, reader) in candidates {
            if self.keyword_length(keyword).is_some()
                && let Some(role) = self.all_of(|parser| parser.read(keyword, reader))
            {
                return Some(role);
            }
        }
        self.without_keyword()
    }

    /// Runs `parse`, which must read all that is left.
    pub fn all_of<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.attempt(|parser| parse(parser).filter(|_| parser.at_end()))
    }

    fn read(&mut self, keyword: &'static str, reader: Reader) -> Parsed<Role> {
        let start = self.start();
        match reader {
            Node(kind, rest) => {
                self.eat_keyword(keyword);
                rest(self)?;
                self.finish(kind, start)?;
            }
            Worded(kind, rest) => {
                self.word(keyword)?;
                rest(self)?;
                self.finish(kind, start)?;
            }
            Construct(closer, controls) => {
                self.word(keyword)?;
                self.wrap(CONTROLS, controls)?;
                return Role::opens(CONSTRUCT, closer);
            }
            Unit(closer) => return self.unit_heading(keyword, closer),
            Attribution => self.attribution(keyword)?,
            Typed => return self.declaration_or_function(),
            Routine => return self.routine_heading(),
            Other(read) => return read(self, keyword),
        }
        Some(Role::Whole)
    }

    fn assignment(&mut self) -> Parsed {
        let start = self.start();
        self.designator()?;
        let kind = if self.eat("=>") { POINTER_ASSIGN } else { self.expect("=").map(|()| ASSIGN)? };
        self.expression()?;
        self.expect_end()?;
        self.finish(kind, start);
        self.finish(Kind::STATEMENT, start)
    }

    /// A hole or a macro, as a whole statement or as the type of a declaration.
    fn without_keyword(&mut self) -> Parsed<Role> {
        if self.lone_hole(b"").is_some() {
            return Some(Role::Whole);
        }
        let is_keyword =
            ["end", "else"].iter().any(|keyword| self.at(keyword) && (self.is_fixed || self.rest().len() < 7));
        let invocation = |parser: &mut Self| {
            parser.designator()?;
            let kind = parser.out.so_far().kind(parser.out.so_far().root());
            (kind == CALL || (kind == Kind::ATOM && !parser.is_fixed && !parser.is_fragment)).then_some(())
        };
        if is_keyword {
            return None;
        }
        if let Some(role) = self.all_of(Self::declaration_with_macro) {
            return Some(role);
        }
        self.all_of(|parser| parser.wrap(MACRO_STATEMENT, invocation)).map(|()| Role::Whole)
    }
}
