//! The tokens of C.

use logos::{Lexer, Logos};
use rwc_matcher::term::Span;

use crate::languages::c_family::text::measure_literal;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub class: Class,
    pub marks: Marks,
    /// How many readings of a macro argument are known to fail from here. No failed reading is tried twice.
    pub failed_readings: u8,
    /// For an opening bracket, the number of tokens to the one that closes it.
    pub reach: u32,
    /// Empty for a closing bracket that the source lacks.
    pub span: Span,
}

impl Token {
    #[inline]
    pub fn new(class: Class, marks: Marks, span: Span) -> Token {
        Token { class, marks, failed_readings: 0, reach: 0, span }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        /// The first token on its line.
        const LINE_START = 1 << 0;
        /// Follows a conditional directive.
        const BOUNDARY = 1 << 1;
        /// Takes the place of the tokens before it, which lie in an earlier arm of the same `#if`.
        const EXCLUSIVE = 1 << 2;
        /// Follows a directive that is not conditional.
        const AFTER_DIRECTIVE = 1 << 3;
        /// A name that is a hole of a fragment.
        const HOLE = 1 << 4;
        /// A name that is made with `##`. Its span covers all its parts.
        const PASTED = 1 << 5;
        /// A name with a line splice in it.
        const SPLICED = 1 << 6;
        /// No statement can be read from here.
        const UNREADABLE = 1 << 7;
    }
}

/// The order matters: the predicates below test ranges.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[logos(utf8 = false, skip r"[ \t\r\x0b\x0c]+")]
#[logos(subpattern letter = r"(?-u:[a-zA-Z_$\x80-\xff]|\\[uU])")]
#[rustfmt::skip]
pub enum Class {
    #[regex(r"(?&letter)((?&letter)|[0-9])*")] Name,

    // Keywords are lexed as names, and then looked up. A `…Macro` is a name to which its definition gives a role.
    Primitive, Struct, Union, Enum, RecordMacro, EnumMacro, TypeOf, TypeOperator, Const, Volatile, Restrict, Atomic,
    Storage, Typedef, Attribute,
    If, Else, For, While, Do, Switch, Case, Default, Goto, Break, Continue, Return, LocalLabel, Pragma,
    HeadingMacro, StatementMacro, Sync,
    Spawn, SizeOf, AlignOf, Generic, Asm, Extension, PrefixMacro, ComplexPart,

    #[regex(r"\.?[0-9]([0-9a-zA-Z_.]|[eEpP][+-]|'[0-9a-zA-Z])*")] Number,
    #[regex(r#"(u8|[uUL])?""#, quoted)] String,
    #[regex(r"(u8|[uUL])?'", quoted)] Character,
    /// The `#` of an `#embed`, or the empty token that ends that directive.
    Embed,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    /// Inside a directive. Elsewhere it starts one.
    #[token("#")] #[token("%:")] Hash,

    #[token("(")] OpenParen,
    #[token("[")] #[token("<:")] OpenBracket,
    #[token("{")] #[token("<%")] OpenBrace,
    #[token(")")] CloseParen,
    #[token("]")] #[token(":>")] CloseBracket,
    #[token("}")] #[token("%>")] CloseBrace,
    /// The end of a section, of a directive, or of an argument that is read on its own.
    End,

    #[token("++")] PlusPlus,
    #[token("--")] MinusMinus,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("&")] Ampersand,
    #[token("&&")] AndAnd,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,
    #[token("==")] EqualEqual,
    #[token("!=")] NotEqual,
    #[token("^")] Caret,
    #[token("|")] Bar,
    #[token("||")] OrOr,
    #[token("?")] Question,
    #[token("=")] Assign,
    #[token("+=")] PlusAssign,
    #[token("-=")] MinusAssign,
    #[token("*=")] StarAssign,
    #[token("/=")] SlashAssign,
    #[token("%=")] PercentAssign,
    #[token("<<=")] ShiftLeftAssign,
    #[token(">>=")] ShiftRightAssign,
    #[token("&=")] AmpersandAssign,
    #[token("^=")] CaretAssign,
    #[token("|=")] BarAssign,
    #[token(".")] Dot,
    #[token("->")] Arrow,
    #[token(",")] Comma,

    #[token(":")] Colon,
    #[token(";")] Semicolon,
    #[token("...")] Ellipsis,
    /// A stray byte, quote or bracket.
    Unknown,

    // The parser never sees the rest.
    #[token("##")] #[token("%:%:")] Paste,
    #[regex(r"[\x01\x02][0-9]+")] Hole,
    #[token("\n")] Newline,
    #[regex(r"\\[ \t\r]*\n")] Splice,
    #[token("/*", comment)] BlockComment,
    #[token("//", comment)] LineComment,
}

fn quoted(lexer: &mut Lexer<Class>) -> bool {
    let length = measure_literal(&lexer.source()[lexer.span().end - 1..]);
    lexer.bump(length.saturating_sub(1));
    length > 0
}

fn comment(lexer: &mut Lexer<Class>) {
    lexer.bump(measure_literal(&lexer.source()[lexer.span().start..]) - 2);
}

impl Class {
    #[inline]
    fn is_in(self, first: Class, last: Class) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    /// A name or a keyword.
    #[inline]
    pub fn is_word(self) -> bool {
        self.is_in(Class::Name, Class::ComplexPart)
    }

    /// A name, including that of a macro with a role.
    pub fn is_identifier(self) -> bool {
        use Class::*;
        matches!(self, Name | RecordMacro | EnumMacro | HeadingMacro | StatementMacro | PrefixMacro)
    }

    /// A keyword that only a declaration or a type can start with.
    #[inline]
    pub fn is_specifier(self) -> bool {
        self.is_in(Class::Primitive, Class::Attribute)
    }

    #[inline]
    pub fn is_qualifier(self) -> bool {
        self.is_in(Class::Const, Class::Atomic)
    }

    #[inline]
    pub fn is_statement_keyword(self) -> bool {
        self.is_in(Class::If, Class::Sync)
    }

    /// It starts an operand, and cannot continue one.
    #[inline]
    pub fn only_starts_operand(self) -> bool {
        self == Class::Name || self.is_in(Class::Spawn, Class::Hash)
    }

    #[inline]
    pub fn starts_operand(self) -> bool {
        self.only_starts_operand() || self == Class::OpenParen || self.is_in(Class::PlusPlus, Class::AndAnd)
    }

    #[inline]
    pub fn ends_operand(self) -> bool {
        matches!(self, Class::Name | Class::CloseParen | Class::CloseBracket)
            || self.is_in(Class::Number, Class::Character)
    }

    /// It may continue an expression after an operand.
    #[inline]
    pub fn is_operator(self) -> bool {
        self.is_in(Class::PlusPlus, Class::Comma)
    }

    #[inline]
    pub fn is_opener(self) -> bool {
        self.is_in(Class::OpenParen, Class::OpenBrace)
    }

    #[inline]
    pub fn is_closer(self) -> bool {
        self.is_in(Class::CloseParen, Class::CloseBrace)
    }

    /// A closing bracket, or the end.
    #[inline]
    pub fn ends_list(self) -> bool {
        self.is_in(Class::CloseParen, Class::End)
    }

    /// The bracket that closes this one.
    #[inline]
    pub fn closer(self) -> Class {
        const CLOSERS: [Class; 4] = [Class::CloseParen, Class::CloseBracket, Class::CloseBrace, Class::Unknown];
        CLOSERS[(self as usize).wrapping_sub(Class::OpenParen as usize) % CLOSERS.len()]
    }
}
