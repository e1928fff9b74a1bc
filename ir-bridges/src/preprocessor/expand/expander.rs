//! Replaces macros and rescans the result, as the C standard describes it, for one choice of their definitions.

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::Span;

use super::Origin;
use super::definitions::{Definition, MacroTable, Name};
use super::lexer::{Lexer, Token, TokenClass};
use super::substitution::{Substitution, is_operator_operand};

/// Macros that each use the next one twice would otherwise take exponential time.
const MAX_TOKEN_COUNT: usize = 200_000;

/// What happens to a macro with several definitions that are all literals or types. Such macros multiply the
/// alternatives, but add no variable and no effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constants {
    Expanded,
    Kept,
}

/// The definition that one alternative assumes for a macro with several.
struct Choice {
    name: Name,
    index: usize,
    count: usize,
}

/// Completes the sentence "the macro `name` ...".
pub type Problem = &'static str;

pub const TOO_MANY_ALTERNATIVES: Problem = "depends on too many `#if` conditions";

enum Item {
    Token(Token),
    /// The expansion of the innermost active macro ends here.
    EndOfExpansion,
}

pub struct Input<'t> {
    /// The next item is the last.
    pending: Vec<Item>,
    /// The text that follows, from which a macro at the end of `pending` takes its arguments.
    pub source: Option<Lexer<'t>>,
}

impl<'t> Input<'t> {
    pub fn new(name: Token, source: Lexer<'t>) -> Input<'t> {
        Input { pending: vec![Item::Token(name)], source: Some(source) }
    }
}

pub struct Expander<'e, 't, 'a> {
    table: &'e MacroTable<'t, 'a>,
    offset: u32,
    constants: Constants,
    choices: Vec<Choice>,
    /// The macros whose expansions are being rescanned.
    active_macros: Vec<Name>,
    pub verbatim_spans: Vec<Span>,
    pub pasted_names: Vec<Name>,
    token_count: usize,
}

impl<'e, 't, 'a> Expander<'e, 't, 'a> {
    pub fn new(table: &'e MacroTable<'t, 'a>, offset: u32, constants: Constants) -> Self {
        let (choices, active_macros, verbatim_spans, pasted_names) = Default::default();
        Expander { table, offset, constants, choices, active_macros, verbatim_spans, pasted_names, token_count: 0 }
    }

    /// Advances the choices like the digits of a counter. Returns false after the last combination.
    pub fn select_next_alternative(&mut self) -> bool {
        while self.choices.pop_if(|choice| choice.index + 1 == choice.count).is_some() {}
        self.choices.last_mut().map(|choice| choice.index += 1).is_some()
    }

    pub fn expand(&mut self, input: &mut Input) -> Result<Vec<Token>, Problem> {
        let mut output = Vec::new();
        while let Some(token) = self.pop_pending(input) {
            if token.class != TokenClass::Identifier {
                output.push(token);
                continue;
            }
            let candidates = self.table.find_candidates(&token.text, self.offset);
            if self.constants == Constants::Kept
                && candidates.len() > 1
                && self.table.is_constant(&token.text, self.offset)
            {
                output.push(Token { class: TokenClass::KeptConstant, ..token });
                continue;
            }
            let definition = candidates.get(self.choose(&token.text, candidates.len())).and_then(Option::as_ref);
            match definition {
                Some(definition) if definition.parameters.is_none() || self.skip_parenthesis(input) => {
                    self.replace(token, definition, input)?;
                }
                _ => output.push(token),
            }
        }
        Ok(output)
    }

    pub fn expand_argument(&mut self, argument: Vec<Token>) -> Result<Vec<Token>, Problem> {
        let mut input = Input { pending: argument.into_iter().rev().map(Item::Token).collect(), source: None };
        ensure_sufficient_stack(|| self.expand(&mut input))
    }

    /// The index of the candidate that the current alternative assumes for `name`.
    fn choose(&mut self, name: &Name, count: usize) -> usize {
        let known = self.choices.iter().find(|choice| choice.name == *name).map(|choice| choice.index);
        if known.is_none() && count > 1 {
            self.choices.push(Choice { name: name.clone(), index: 0, count });
        }
        known.unwrap_or(0)
    }

    /// Pushes the replacement of the macro `name` onto `input`, for rescanning.
    fn replace(&mut self, name: Token, definition: &Definition, input: &mut Input) -> Result<(), Problem> {
        let arguments = self.read_arguments(definition, input)?;
        let has_kept_constant = arguments.iter().flatten().any(|token| token.class == TokenClass::KeptConstant);
        if has_kept_constant && definition.body.iter().any(|token| token.is("##")) {
            return Err(TOO_MANY_ALTERNATIVES);
        }
        let mut expanded_arguments = vec![Vec::new(); arguments.len()];
        for (parameter, argument) in arguments.iter().enumerate() {
            let body = &definition.body;
            let is_code = |index: usize| {
                definition.find_parameter_index(&body[index].text) == Some(parameter)
                    && !is_operator_operand(body, index)
            };
            self.count_tokens(argument.len())?;
            if (0..body.len()).any(is_code) {
                expanded_arguments[parameter] = self.expand_argument(argument.clone())?;
            }
        }
        let mut substitution = Substitution {
            definition,
            mode: self.table.mode,
            origin: Origin::Hidden(name.origin.get_offset()),
            arguments: &arguments,
            expanded_arguments: &expanded_arguments,
            verbatim_spans: &mut self.verbatim_spans,
            pasted_names: &mut self.pasted_names,
        };
        let mut replacement = substitution.substitute(&definition.body);
        self.count_tokens(replacement.len() + 1)?;
        if let Some(first) = replacement.first_mut() {
            first.has_leading_space = name.has_leading_space;
        }
        self.active_macros.push(name.text);
        input.pending.push(Item::EndOfExpansion);
        input.pending.extend(replacement.into_iter().rev().map(Item::Token));
        Ok(())
    }

    fn count_tokens(&mut self, count: usize) -> Result<(), Problem> {
        self.token_count += count;
        if self.token_count > MAX_TOKEN_COUNT { Err("has too large an expansion") } else { Ok(()) }
    }

    /// Reads up to the closing parenthesis. The result has one element for each parameter.
    fn read_arguments(&mut self, definition: &Definition, input: &mut Input) -> Result<Vec<Vec<Token>>, Problem> {
        let Some(parameters) = &definition.parameters else { return Ok(Vec::new()) };
        let mut arguments = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.pop_pending(input).or_else(|| input.source.as_mut()?.next());
            let token = token.ok_or("has a directive among its arguments, or lacks a closing parenthesis")?;
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            let is_variadic_argument = definition.is_variadic && arguments.len() + 1 == parameters.len();
            match depth {
                ..0 => break,
                0 if token.is(",") && !is_variadic_argument => arguments.push(std::mem::take(&mut current)),
                _ => current.push(token),
            }
        }
        if !(parameters.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if definition.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() == parameters.len() { Ok(arguments) } else { Err("has a wrong number of arguments") }
    }

    /// Consumes the next token if it is an opening parenthesis.
    fn skip_parenthesis(&mut self, input: &mut Input) -> bool {
        if let Some(token) = self.pop_pending(input) {
            let is_parenthesis = token.is("(");
            input.pending.extend((!is_parenthesis).then_some(Item::Token(token)));
            return is_parenthesis;
        }
        let Some(mut source) = input.source.clone() else { return false };
        let is_parenthesis = source.next().is_some_and(|token| token.is("("));
        if is_parenthesis {
            input.source = Some(source);
        }
        is_parenthesis
    }

    fn pop_pending(&mut self, input: &mut Input) -> Option<Token> {
        loop {
            match input.pending.pop()? {
                Item::Token(token) if self.active_macros.contains(&token.text) => {
                    return Some(Token { class: TokenClass::FinalIdentifier, ..token });
                }
                Item::Token(token) => return Some(token),
                Item::EndOfExpansion => self.active_macros.truncate(self.active_macros.len() - 1),
            }
        }
    }
}
