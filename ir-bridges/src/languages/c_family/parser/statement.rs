//! Statements, and the lists that hold them: files, blocks and the members of a structure.

use rwc_matcher::term::{Flags, Kind, Span};

use super::cursor::Start;
use super::declaration::Ending;
use super::guess::{StatementShape, is_loop_like};
use super::lexer::{Class, Marks};
use super::{Context, Parsed, Parser};
use crate::languages::c_family::kinds;

impl Parser<'_> {
    /// Reads up to a closing bracket or an `End`. Fails only on too deep a nesting.
    pub(super) fn statements(&mut self) -> Parsed {
        self.binding_pragmas(Self::unbound_statements)
    }

    #[inline]
    fn unbound_statements(&mut self) -> Parsed {
        let outer_names = self.declared.len();
        loop {
            self.directives()?;
            if self.class().ends_list() {
                // An enumerator among members belongs to the scope around the structure.
                if self.context != Context::Members {
                    self.declared.truncate(outer_names);
                }
                return Ok(());
            }
            self.statement_or_opaque()?;
            if self.context == Context::File {
                self.declared.truncate(0);
            }
        }
    }

    pub(super) fn block(&mut self) -> Parsed {
        self.braced(Kind::BLOCK, Context::Block)
    }

    pub(super) fn braced(&mut self, kind: Kind, context: Context) -> Parsed {
        let start = self.start_after_token();
        self.nested(|parser| parser.in_context(context, Self::statements))?;
        self.close_list();
        self.finish(kind, start);
        Ok(())
    }

    pub(super) fn statement(&mut self) -> Parsed {
        let start = self.start();
        let kind = match self.class() {
            Class::OpenBrace => return self.block(),
            Class::If => return self.branches(),
            Class::For => return self.for_loop(),
            Class::While => return self.controlled(kinds::WHILE_LOOP),
            Class::Switch => return self.controlled(kinds::SWITCH),
            Class::Case | Class::Default => return self.case(),
            Class::Pragma => return self.pragma_operator(),
            Class::HeadingMacro | Class::StatementMacro => return self.parse_resolved_macro_statement(),
            Class::OpenBracket | Class::Attribute if self.starts_attributed_statement() => {
                return self.parse_attributed();
            }
            Class::Semicolon => kinds::EMPTY,
            Class::Do => self.do_loop()?,
            class if class.is_statement_keyword() => self.jump()?,
            _ => match self.statement_shape() {
                StatementShape::Expression => self.expression().map(|()| Kind::STATEMENT)?,
                StatementShape::Declaration => {
                    if self.is(Class::Name) && self.may_be_macro_before_statement() {
                        self.add_macro_candidate(self.at);
                    }
                    return self.declaration(Ending::Semicolon);
                }
                StatementShape::Label => return self.label(),
                StatementShape::Loop => return self.macro_loop(),
                StatementShape::Macro => return self.macro_statement(),
                StatementShape::Hole => {
                    self.leaf(Kind::HOLE);
                    return Ok(());
                }
            },
        };
        let flags = self.terminator()?;
        let statement = self.finish(kind, start);
        self.out.add_flags(statement, flags);
        Ok(())
    }

    /// Takes the `;`. It may be missing where the code goes on in another place: at the end of a macro or of an arm.
    #[inline]
    pub(super) fn terminator(&mut self) -> Parsed<Flags> {
        if self.eat(Class::Semicolon) {
            return Ok(Flags::empty());
        }
        let is_cut = self.is(Class::End) || self.has(self.at, Marks::BOUNDARY) || self.token().span.is_empty();
        let ends_macro = self.macro_parameters.is_some() && self.is(Class::CloseBrace);
        self.require(is_cut || ends_macro, "`;`").map(|()| Flags::UNTERMINATED)
    }

    /// The body of a control statement, with the labels and directives before it.
    pub(super) fn body(&mut self) -> Parsed {
        if self.is_whole_body() {
            return self.statement();
        }
        let (start, starts_arm) = (self.body_start(), self.has(self.at, Marks::BOUNDARY));
        if self.has(self.at, Marks::EXCLUSIVE) || self.class().ends_list() {
            return self.missing_body();
        }
        self.nested(|parser| {
            parser.in_context(Context::Block, |parser| {
                parser.binding_pragmas(|parser| {
                    parser.labelled_statement()?;
                    while starts_arm
                        && parser.has(parser.at, Marks::EXCLUSIVE)
                        && !parser.class().ends_list()
                        && !parser.is(Class::Else)
                    {
                        parser.labelled_statement()?;
                    }
                    Ok(())
                })
            })
        })?;
        self.finish_body(start);
        Ok(())
    }

    fn is_whole_body(&mut self) -> bool {
        match self.class() {
            Class::OpenBrace => {
                let is_one_of_arms =
                    self.has(self.at, Marks::BOUNDARY) && self.has(self.after(self.at), Marks::EXCLUSIVE);
                !self.has(self.at, Marks::AFTER_DIRECTIVE | Marks::EXCLUSIVE) && !is_one_of_arms
            }
            Class::Name if self.has(self.at, Marks::HOLE) && !self.has(self.at, Marks::AFTER_DIRECTIVE) => {
                !self.is_list_hole(self.at) && self.statement_shape() == StatementShape::Hole
            }
            _ => false,
        }
    }

    fn body_start(&self) -> Start {
        let first_directive = self.pending_directives().next().map(|index| self.directives[index].span.start);
        Start { offset: first_directive.unwrap_or(self.token().span.start), ..self.start() }
    }

    /// A body may end in a directive, which lies after its last token.
    fn finish_body(&mut self, start: Start) {
        let end = self.out.so_far().span(self.last_node()).end.max(self.previous_end());
        self.out.node(Kind::BODY, start.mark, Span::new(start.offset, end));
    }

    /// The body lies after the `#endif`, or after the macro's use.
    fn missing_body(&mut self) -> Parsed {
        self.require(!self.class().is_closer() || self.token().span.is_empty(), "a statement")?;
        let (mark, span) = (self.out.mark(), Span::empty(self.previous_end()));
        self.out.leaf(Kind::OPAQUE, span);
        self.out.node(Kind::BODY, mark, span);
        Ok(())
    }

    fn labelled_statement(&mut self) -> Parsed {
        loop {
            let has_directives =
                self.has(self.at, Marks::AFTER_DIRECTIVE) && self.pending_directives().next().is_some();
            self.directives()?;
            // A file that is included where a statement is required contains that statement.
            if has_directives && self.last_kind() == kinds::INCLUDE && !self.is(Class::OpenBrace) {
                return Ok(());
            }
            self.statement_or_opaque()?;
            let is_prefix = matches!(self.last_kind(), kinds::LABEL | kinds::CASE | kinds::DEFAULT | kinds::PRAGMA)
                || self.last_kind().is_declared()
                || (self.last_kind() == kinds::ATTRIBUTED && self.class_at(self.at - 1) == Class::Colon);
            if !is_prefix || self.class().ends_list() {
                return Ok(());
            }
        }
    }

    /// An `if` and all its `else if`s, without recursion.
    fn branches(&mut self) -> Parsed {
        let first = self.start();
        let mut later = Vec::new();
        loop {
            self.head_and_body()?;
            let has_else = !self.has(self.at, Marks::EXCLUSIVE) && self.eat(Class::Else);
            let is_plain = !self.has(self.at, Marks::AFTER_DIRECTIVE | Marks::EXCLUSIVE);
            if !(has_else && is_plain && self.is(Class::If) && self.class_at(self.at + 1) == Class::OpenParen) {
                self.optional(has_else, Self::body)?;
                break;
            }
            later.push(self.start());
        }
        for start in later.into_iter().rev() {
            self.finish(kinds::BRANCH, start);
            self.finish(Kind::BODY, start);
        }
        self.finish(kinds::BRANCH, first);
        Ok(())
    }

    fn controlled(&mut self, kind: Kind) -> Parsed {
        let start = self.start();
        self.head_and_body()?;
        self.finish(kind, start);
        Ok(())
    }

    fn head_and_body(&mut self) -> Parsed {
        self.at += 1;
        self.condition()?;
        self.body()
    }

    /// A macro may bring the parentheses along: `if likely(x)`.
    fn condition(&mut self) -> Parsed {
        if self.is(Class::Name) && self.class_at(self.at + 1) == Class::OpenParen {
            return self.macro_use();
        }
        self.parenthesised(Self::enclosed_expression)
    }

    fn do_loop(&mut self) -> Parsed<Kind> {
        self.at += 1;
        self.body()?;
        self.expect(Class::While, "`while`")?;
        self.condition().map(|()| kinds::DO_LOOP)
    }

    fn for_loop(&mut self) -> Parsed {
        let (start, outer_names) = (self.start_after_token(), self.declared.len());
        self.expect(Class::OpenParen, "`(`")?;
        self.nested(|parser| parser.in_context(Context::Block, Self::for_head))?;
        self.expect(Class::CloseParen, "`)`")?;
        self.body()?;
        self.declared.truncate(outer_names);
        self.finish(kinds::FOR_LOOP, start);
        Ok(())
    }

    fn for_head(&mut self) -> Parsed {
        let start = self.start();
        if self.starts_declaration() {
            self.declaration(Ending::Open)?;
            if self.out.so_far().flags(self.last_node()).contains(Flags::JOINED) {
                self.finish(kinds::DECLARATIONS, start);
            }
        } else {
            self.optional(!self.is(Class::Semicolon), Self::enclosed_expression)?;
        }
        self.expect(Class::Semicolon, "`;`")?;
        self.optional(!self.is(Class::Semicolon), Self::enclosed_expression)?;
        self.expect(Class::Semicolon, "`;`")?;
        self.optional(!self.is(Class::CloseParen), Self::enclosed_expression)
    }

    /// The other statements that start with a keyword, up to their `;`.
    fn jump(&mut self) -> Parsed<Kind> {
        let keyword = self.class();
        self.require(keyword != Class::Else, "a statement")?;
        self.at += 1;
        match keyword {
            Class::Return => {
                let has_value = !self.is(Class::Semicolon) && !self.class().ends_list();
                self.optional(has_value, |parser| parser.one_of_arms(Self::expression)).map(|()| kinds::RETURN)
            }
            Class::Goto if self.eat(Class::Star) => self.expression().map(|()| kinds::COMPUTED_GOTO),
            Class::Goto if self.class_at(self.at + 1) == Class::OpenParen => self.macro_use().map(|()| kinds::GOTO),
            Class::Goto => self.name(kinds::TARGET).map(|()| kinds::GOTO),
            Class::LocalLabel => {
                self.name(kinds::TARGET)?;
                while self.eat(Class::Comma) {
                    self.name(kinds::TARGET)?;
                }
                Ok(kinds::LOCAL_LABELS)
            }
            Class::Sync => Ok(kinds::SYNC),
            _ => {
                self.none();
                Ok(if keyword == Class::Break { kinds::BREAK } else { kinds::CONTINUE })
            }
        }
    }

    fn case(&mut self) -> Parsed {
        let kind = if self.is(Class::Case) { kinds::CASE } else { kinds::DEFAULT };
        let start = self.start_after_token();
        if kind == kinds::CASE {
            self.value_or_range()?;
        }
        if !(self.is(Class::End) && self.macro_parameters.is_some()) {
            self.expect(Class::Colon, "`:`")?;
        }
        self.finish(kind, start);
        Ok(())
    }

    fn label(&mut self) -> Parsed {
        let start = self.start();
        if self.class_at(self.at + 1) == Class::Colon {
            self.name(kinds::TARGET)?
        } else {
            self.macro_use()?
        }
        self.at += 1;
        self.finish(kinds::LABEL, start);
        Ok(())
    }

    fn macro_loop(&mut self) -> Parsed {
        let start = self.start();
        if !is_loop_like(self.spelling(self.at)) {
            self.add_macro_candidate(self.at);
        }
        // Outside the body of an `if`, an `else` can only belong to the macro.
        let starts_list_item =
            matches!(self.class_at(self.at - 1), Class::Semicolon | Class::OpenBrace | Class::CloseBrace | Class::End);
        self.macro_use()?;
        self.body()?;
        let kind = if starts_list_item { self.parse_macro_else()? } else { kinds::MACRO_LOOP };
        self.finish(kind, start);
        Ok(())
    }

    fn macro_statement(&mut self) -> Parsed {
        let start = self.start();
        if self.context == Context::Block {
            self.add_macro_candidate(self.at);
        }
        self.macro_use()?;
        self.finish(Kind::STATEMENT, start);
        self.flag_last(Flags::UNTERMINATED);
        Ok(())
    }
}
