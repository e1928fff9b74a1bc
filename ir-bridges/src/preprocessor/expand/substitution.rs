//! Substitutes arguments into the body of a macro, with the operators `#` and `##`.

use rwc_matcher::term::Span;

use super::Origin;
use super::definitions::{Definition, Name};
use super::lexer::{PreprocessorMode, Token, TokenClass};
use crate::preprocessor::lexing::is_word_byte;

pub struct Substitution<'s> {
    pub definition: &'s Definition,
    pub mode: PreprocessorMode,
    /// The origin of the tokens of the body.
    pub origin: Origin,
    pub arguments: &'s [Vec<Token>],
    /// The macro-expanded form of each argument whose parameter is used as code.
    pub expanded_arguments: &'s [Vec<Token>],
    /// Collects the source tokens that are stringified or pasted.
    pub verbatim_spans: &'s mut Vec<Span>,
    /// Collects the results of pasting.
    pub pasted_names: &'s mut Vec<Name>,
}

/// Whether the token at `index` of `body` is an operand of `#` or `##`.
pub fn is_operator_operand(body: &[Token], index: usize) -> bool {
    let follows_operator = body[..index].last().is_some_and(|token| token.is("#") || token.is("##"));
    follows_operator || body.get(index + 1).is_some_and(|token| token.is("##"))
}

impl Substitution<'_> {
    pub fn substitute(&mut self, body: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        // An empty argument is an operand of `##` too, so the left operand is tracked apart from the output.
        let mut operand_start = 0;
        let mut index = 0;
        while index < body.len() {
            let is_pasted = body[index].is("##") && index + 1 < body.len();
            index += usize::from(is_pasted);
            let (operand, length) = self.read_operand(body, index);
            if is_pasted && index >= 2 && body[index - 2].is(",") && self.is_variadic_parameter(&body[index]) {
                // GNU C removes the comma before empty variable arguments.
                output.truncate(output.len() - usize::from(operand.is_empty()));
                output.extend(operand);
            } else if is_pasted && output.len() > operand_start {
                let joined_index = output.len() - 1;
                let is_continued = operand.len() <= 1 && body.get(index + length).is_some_and(|next| next.is("##"));
                self.paste(&mut output, operand);
                self.pasted_names.extend((!is_continued).then(|| output[joined_index].text.clone()));
            } else {
                operand_start = output.len();
                output.extend(operand);
            }
            index += length;
        }
        if self.mode == PreprocessorMode::Traditional {
            self.record_adjacent_words(&output);
        }
        output
    }

    /// The traditional preprocessor joins words that only a comment separated.
    fn record_adjacent_words(&mut self, tokens: &[Token]) {
        let is_word = |token: &Token| token.text.iter().all(|&byte| is_word_byte(byte));
        let sequences = tokens.chunk_by(|left, right| is_word(left) && is_word(right) && !right.has_leading_space);
        let join_words = |words: &[Token]| words.iter().flat_map(|word| word.text.iter().copied()).collect();
        self.pasted_names.extend(sequences.filter(|words| words.len() > 1).map(join_words));
    }

    /// Returns the tokens that replace the operand at `index` of `body`, and the length of that operand.
    fn read_operand(&mut self, body: &[Token], index: usize) -> (Vec<Token>, usize) {
        let token = &body[index];
        let find_parameter = |token: &Token| self.definition.find_parameter_index(&token.text);
        let (mut tokens, length) = if let Some(parameter) = find_parameter(token) {
            let arguments = if is_operator_operand(body, index) { self.arguments } else { self.expanded_arguments };
            (arguments[parameter].clone(), 1)
        } else if let Some(parameter) = body.get(index + 1).filter(|_| token.is("#")).and_then(find_parameter) {
            (vec![self.stringify(&self.arguments[parameter])], 2)
        } else if token.is("__VA_OPT__") && self.definition.is_variadic {
            self.read_optional_tokens(&body[index + 1..])
        } else {
            self.record_quoted_parameters(token);
            (vec![Token { origin: self.origin, ..token.clone() }], 1)
        };
        if let Some(first) = tokens.first_mut() {
            first.has_leading_space = token.has_leading_space;
        }
        (tokens, length)
    }

    /// `tokens` start with the parenthesis after `__VA_OPT__`.
    fn read_optional_tokens(&mut self, tokens: &[Token]) -> (Vec<Token>, usize) {
        let mut depth = 0;
        let closing_index = tokens.iter().position(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0
        });
        let Some(closing_index @ 1..) = closing_index else { return (Vec::new(), 1) };
        let has_arguments = self.arguments.last().is_some_and(|arguments| !arguments.is_empty());
        let content = if has_arguments { &tokens[1..closing_index] } else { &[] };
        (self.substitute(content), closing_index + 2)
    }

    fn is_variadic_parameter(&self, token: &Token) -> bool {
        self.definition.is_variadic
            && self.definition.find_parameter_index(&token.text) == Some(self.arguments.len() - 1)
    }

    fn stringify(&mut self, argument: &[Token]) -> Token {
        let mut text = b"\""[..].into();
        for (index, token) in argument.iter().enumerate() {
            self.record_verbatim(token);
            append_escaped(&mut text, token, index);
        }
        text.push(b'"');
        Token { text, class: TokenClass::Literal, has_leading_space: true, origin: self.origin }
    }

    fn paste(&mut self, output: &mut Vec<Token>, operand: Vec<Token>) {
        let mut operand = operand.into_iter();
        if let (Some(left), Some(right)) = (output.last_mut(), operand.next()) {
            self.record_verbatim(left);
            self.record_verbatim(&right);
            left.text.extend_from_slice(&right.text);
            left.origin = self.origin;
            let is_identifier = !left.text[0].is_ascii_digit() && left.text.iter().all(|&byte| is_word_byte(byte));
            left.class = if is_identifier { TokenClass::Identifier } else { TokenClass::Other };
        }
        output.extend(operand);
    }

    /// The traditional preprocessor substitutes arguments inside string literals.
    fn record_quoted_parameters(&mut self, token: &Token) {
        if self.mode == PreprocessorMode::Traditional && token.class == TokenClass::Literal {
            let Substitution { definition, arguments, .. } = *self;
            let words = token.text.split(|&byte| !is_word_byte(byte));
            let parameters = words.filter_map(|word| definition.find_parameter_index(word));
            parameters.flat_map(|parameter| &arguments[parameter]).for_each(|token| self.record_verbatim(token));
        }
    }

    fn record_verbatim(&mut self, token: &Token) {
        if let Origin::Source(offset) = token.origin {
            self.verbatim_spans.push(Span::from(0..token.text.len()).shifted(offset));
        }
    }
}

/// Appends the token at `index` of an argument to the string literal `text`.
fn append_escaped(text: &mut Name, token: &Token, index: usize) {
    if index > 0 && token.has_leading_space {
        text.push(b' ');
    }
    for &byte in &token.text {
        if matches!(byte, b'"' | b'\\') {
            text.push(b'\\');
        }
        text.push(byte);
    }
}
