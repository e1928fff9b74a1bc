//! Expands one use of a macro, once for each combination of the definitions that it depends on.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::term::Span;

use super::definitions::{MacroTable, Name};
use super::expander::{Constants, Expander, Input, Problem, TOO_MANY_ALTERNATIVES};
use super::lexer::{Lexer, Token};

const MAX_ALTERNATIVES: usize = 16;

pub type MacroUse = Result<ExpandedUse, UnexpandedUse>;

pub struct ExpandedUse {
    /// The name of the macro and its arguments.
    pub span: Span,
    pub(super) alternatives: Vec<Vec<Token>>,
    /// The tokens of the arguments that some expansion stringifies or pastes.
    pub verbatim_spans: Vec<Span>,
    /// The tokens that some expansion forms by pasting.
    pub pasted_names: Vec<Name>,
}

impl ExpandedUse {
    pub fn count_alternatives(&self) -> usize {
        self.alternatives.len()
    }
}

/// A macro use or an include line whose code is not known.
#[derive(Clone)]
pub struct UnexpandedUse {
    pub span: Span,
    pub reason: String,
    /// The identifiers that the code may contain. `None` stands for all.
    pub names: Option<FxHashSet<Name>>,
}

impl UnexpandedUse {
    /// The use at `span` of `text`, which is not expanded because the macro `name` has the stated `problem`.
    pub(super) fn new(table: &MacroTable, text: &[u8], span: Span, name: &[u8], problem: &str) -> UnexpandedUse {
        UnexpandedUse {
            span,
            reason: format!("the macro `{}` {problem}", name.as_bstr()),
            names: table.list_reachable_names(Lexer::new(text, span, table.mode), span.start),
        }
    }

    pub fn may_contain(&self, name: &[u8]) -> bool {
        self.names.as_ref().is_none_or(|names| names.iter().any(|other| other.eq_ignore_ascii_case(name)))
    }
}

/// Expands the use that starts with `name`. `source` is positioned after the name, and supplies the arguments.
/// Returns `None` if the name is not replaced in any configuration.
pub(super) fn expand_use(table: &MacroTable, text: &[u8], name: &Token, source: &Lexer) -> Option<MacroUse> {
    match expand_alternatives(table, text, name, source, Constants::Expanded)? {
        Ok(expanded) => Some(Ok(expanded)),
        Err(_) => expand_alternatives(table, text, name, source, Constants::Kept),
    }
}

fn expand_alternatives(
    table: &MacroTable,
    text: &[u8],
    name: &Token,
    source: &Lexer,
    constants: Constants,
) -> Option<MacroUse> {
    let offset = name.origin.get_offset();
    let name_span = Span::new(offset, source.offset as u32);
    let mut expander = Expander::new(table, offset, constants);
    let mut results = Vec::new();
    let mut span = name_span;
    let problem = loop {
        let mut input = Input::new(name.clone(), source.clone());
        let result = expander.expand(&mut input);
        let end = input.source.map_or(offset, |source| source.offset as u32);
        span.end = span.end.max(end);
        match result {
            Ok(_) if results.len() == MAX_ALTERNATIVES => break Some(TOO_MANY_ALTERNATIVES),
            Ok(tokens) => results.push((tokens, end)),
            Err(problem) => break Some(problem),
        }
        if !expander.select_next_alternative() {
            break None;
        }
    };
    if let Some(problem) = problem {
        return Some(Err(UnexpandedUse::new(table, text, span, &name.text, problem)));
    }
    // An alternative in which the name is no function-like macro has not consumed the arguments.
    let complete = |(mut tokens, end): (Vec<Token>, u32)| {
        let remaining = Lexer::new(text, Span::new(end, span.end), table.mode).collect();
        tokens.extend(expander.expand_argument(remaining)?);
        Ok(tokens)
    };
    let alternatives = match results.into_iter().map(complete).collect::<Result<Vec<_>, Problem>>() {
        Ok(alternatives) => alternatives,
        Err(problem) => return Some(Err(UnexpandedUse::new(table, text, span, &name.text, problem))),
    };
    let is_replaced = |tokens: &Vec<Token>| !matches!(&tokens[..], [only] if only.text == name.text);
    let has_effect = span != name_span || alternatives.iter().any(is_replaced);
    let Expander { verbatim_spans, pasted_names, .. } = expander;
    has_effect.then_some(Ok(ExpandedUse { span, alternatives, verbatim_spans, pasted_names }))
}
