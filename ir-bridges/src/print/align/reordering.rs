//! Detects that a result reorders statements, so that their comments can move with them.
//!
//! A statement that a rule regenerates is identified by its tokens, or else by the source text that it reuses.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use rwc_matcher::term::Span;

use super::aligner::Aligner;
use crate::print::render::Content;

/// These tokens occur in many statements, so they do not identify one.
const STRUCTURAL_TOKENS: &[&[u8]] = &[b"{", b"}", b"else"];

/// Maps the gaps at the edges of original statements to the boundaries at the edges of the same new statements.
#[derive(Default)]
pub struct Reordering {
    pub starts: FxHashMap<usize, usize>,
    pub ends: FxHashMap<usize, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum TokenKey<'t> {
    Text(Cow<'t, [u8]>),
    Reused(Span),
}

impl Aligner<'_, '_> {
    /// Returns `None` if the statements keep their order.
    pub(super) fn detect_reordering(&self) -> Option<Reordering> {
        let old_statements = split_statements(self.old.tokens.len(), |gap| self.old.is_between_statements(gap));
        let new_statements =
            split_statements(self.new.tokens.len(), |boundary| self.new.get_spacing(boundary).between_statements);
        if old_statements.len() < 2 || new_statements.len() < 2 {
            return None;
        }
        // Statements are visited in reverse, so that the first of several candidates is popped or inserted last.
        let mut statements_by_key: FxHashMap<Vec<TokenKey>, Vec<usize>> = FxHashMap::default();
        let mut statement_by_reused_token = FxHashMap::default();
        for (statement, tokens) in new_statements.iter().enumerate().rev() {
            let key = tokens.clone().filter_map(|index| self.get_new_key(index)).collect();
            statements_by_key.entry(key).or_default().push(statement);
            let reused_tokens = tokens.clone().filter_map(|index| self.find_reused_token(index));
            statement_by_reused_token.extend(reused_tokens.map(|old_index| (old_index, statement)));
        }
        let find_by_reused_tokens = |tokens: Range<usize>| {
            let mut statements = tokens.filter_map(|index| statement_by_reused_token.get(&index).copied());
            statements.next().filter(|&first| statements.all(|other| other == first))
        };

        let mut reordering = Reordering::default();
        let mut previous_statement = 0;
        let mut is_reordered = false;
        for tokens in old_statements {
            if tokens.clone().all(|index| self.old.is_token_in(index, STRUCTURAL_TOKENS)) {
                continue;
            }
            let key: Vec<_> = tokens.clone().map(|index| self.get_old_key(index)).collect();
            let equal_statement = statements_by_key.get_mut(&key).and_then(Vec::pop);
            let Some(statement) = equal_statement.or_else(|| find_by_reused_tokens(tokens.clone())) else { continue };
            is_reordered |= statement < previous_statement;
            previous_statement = statement;
            reordering.starts.insert(tokens.start, new_statements[statement].start);
            reordering.ends.insert(tokens.end, new_statements[statement].end);
        }
        is_reordered.then_some(reordering)
    }

    fn get_old_key(&self, index: usize) -> TokenKey<'_> {
        let token = &self.old.tokens[index];
        token.text.as_deref().map_or(TokenKey::Reused(token.span), |text| TokenKey::Text(text.into()))
    }

    fn get_new_key(&self, index: usize) -> Option<TokenKey<'_>> {
        match &self.new.tokens[index].content {
            Content::Token(_) => Some(TokenKey::Text(self.get_canonical_text(index))),
            Content::Reused(reused) => Some(TokenKey::Reused(reused.span)),
            Content::Parenthesis(_) => None,
        }
    }
}

/// Splits token indices into simple statements, and the headers and ends of compound statements.
fn split_statements(token_count: usize, is_between_statements: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let ends = (1..=token_count).filter(|&index| index == token_count || is_between_statements(index));
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}
