//! Makes the brackets of a section nest, whatever its `#if` arms and its mistakes do to them.

use rwc_matcher::term::{Span, Trivia, TriviaKind};

use super::{Class, Marks, Token, add_trivia};
use crate::languages::c_family::text::Conditional;

/// Pairs the brackets from `from` up to the final `End`. A stray bracket becomes `Unknown`, except that an open brace is
/// closed at the end, and that the braces of `extern "C"` become trivia.
pub fn pair(tokens: &mut Vec<Token>, from: usize, open: &mut Vec<u32>, trivia: &mut Vec<Trivia>) {
    if pair_if_nested(&mut tokens[from..]) {
        return;
    }
    open.clear();
    let mut linkages = Vec::new();
    for at in from..tokens.len() {
        let class = tokens[at].class;
        if class.is_opener() {
            match tokens[from..at] {
                [.., keyword, name] if is_linkage([keyword.class, name.class, class]) && open.is_empty() => {
                    linkages.push(at - 2..at + 1);
                }
                _ => open.push(at as u32),
            }
        } else if class.is_closer() && !close(tokens, at, open) {
            tokens[at].class = Class::Unknown;
            if class == Class::CloseBrace
                && from == 0
                && (tokens[at].marks.contains(Marks::BOUNDARY) || !linkages.is_empty())
            {
                linkages.push(at..at + 1);
            }
        }
    }
    while !open.is_empty() {
        let end = tokens.len() - 1;
        tokens.insert(end, missing_closer(Class::CloseBrace, tokens[end - 1]));
        if !close(tokens, end, open) {
            tokens.remove(end);
        }
    }
    for linkage in linkages.into_iter().rev() {
        let next = linkage.start;
        let dropped: Vec<_> = tokens.drain(linkage).collect();
        for token in dropped {
            add_trivia(trivia, Trivia { span: token.span, kind: TriviaKind::Directive });
            tokens[next].marks |= token.marks;
        }
    }
}

/// Pairs brackets that nest properly and not very deep, as nearly all do, without a branch that depends on the tokens.
fn pair_if_nested(tokens: &mut [Token]) -> bool {
    // A token that closes nothing writes its reach to itself, where it is 0.
    let (mut open, mut depth, mut is_wrong) = ([0u32; 256], 0u8, false);
    for at in 0..tokens.len() {
        let class = tokens[at].class;
        let (opens, closes) = (class.is_opener(), class.is_closer());
        let partner = [at, open[usize::from(depth)] as usize][usize::from(closes)];
        open[usize::from(depth.wrapping_add(1))] = at as u32;
        depth = depth.wrapping_add(u8::from(opens)).wrapping_sub(u8::from(closes));
        tokens[partner].reach = (at - partner) as u32;
        is_wrong |= (closes & (tokens[partner].class.closer() != class)) | (depth == u8::MAX);
    }
    let is_nested = !is_wrong && depth == 0 && !starts_linkage(tokens);
    if !is_nested {
        tokens.iter_mut().for_each(|token| token.reach = 0);
    }
    is_nested
}

fn starts_linkage(tokens: &[Token]) -> bool {
    matches!(tokens, [_, keyword, name, brace, ..] if is_linkage([keyword.class, name.class, brace.class]))
}

fn is_linkage(classes: [Class; 3]) -> bool {
    classes == [Class::Storage, Class::String, Class::OpenBrace]
}

/// Pairs a closer with the innermost open bracket. A brace gives up the other brackets that are open inside it.
#[inline]
fn close(tokens: &mut [Token], at: usize, open: &mut Vec<u32>) -> bool {
    let class = tokens[at].class;
    while let Some(&innermost) = open.last() {
        let opener = &mut tokens[innermost as usize];
        if opener.class.closer() == class {
            opener.reach = at as u32 - innermost;
            open.pop();
            return true;
        }
        if class != Class::CloseBrace {
            break;
        }
        opener.class = Class::Unknown;
        open.pop();
    }
    false
}

fn missing_closer(class: Class, previous: Token) -> Token {
    Token::new(class, Marks::empty(), Span::empty(previous.span.end))
}

/// Marks the first token of each arm that takes the place of an earlier arm's. Arms that start with an operator only
/// add to the operand before them.
pub fn mark_exclusive_arms(tokens: &mut [Token], conditionals: &[(Conditional, usize)]) {
    let mut starts = Vec::new();
    for (index, &(conditional, at)) in conditionals.iter().enumerate() {
        match conditional {
            Conditional::If | Conditional::Never => starts.push(at),
            Conditional::EndIf => _ = starts.pop(),
            Conditional::Else => {
                let start = starts.last().copied().unwrap_or(1);
                let continues = tokens[start - 1].class.ends_operand() && tokens[start].class.is_operator();
                let is_empty = matches!(conditionals.get(index + 1), Some(&(Conditional::EndIf | Conditional::Else, end)) if end == at);
                if start < at && !continues && !is_empty {
                    tokens[at].marks |= Marks::EXCLUSIVE;
                }
            }
        }
    }
}

/// Makes every arm but the last of its `#if`, and every `#if 0`, balance on its own: what it leaves open is closed at
/// its end, and what it closes without having opened it becomes trivia.
pub fn seal_arms(tokens: &mut Vec<Token>, conditionals: &[(Conditional, usize)], trivia: &mut Vec<Trivia>) {
    if conditionals.iter().all(|(conditional, _)| matches!(conditional, Conditional::If | Conditional::EndIf)) {
        return;
    }
    let is_sealed = sealed_arms(conditionals);
    let mut sealer =
        Sealer { sealed: Vec::with_capacity(tokens.len()), trivia, open: Vec::new(), marks: Marks::empty() };
    // For each open arm: whether it is sealed, and how many open brackets lie outside the innermost sealed arm.
    let mut arms: Vec<(bool, Option<usize>)> = Vec::new();
    let mut copied = 0;
    for (&(conditional, at), is_sealed) in conditionals.iter().zip(is_sealed) {
        sealer.copy(&tokens[copied..at], arms.last().and_then(|arm| arm.1));
        copied = at;
        if matches!(conditional, Conditional::Else | Conditional::EndIf)
            && let (true, Some(floor)) = arms.pop().unwrap_or((conditional == Conditional::Else, Some(0)))
        {
            sealer.close_down_to(floor);
        }
        if conditional != Conditional::EndIf {
            arms.push((is_sealed, if is_sealed { Some(sealer.open.len()) } else { arms.last().and_then(|arm| arm.1) }));
        }
    }
    sealer.copy(&tokens[copied..], None);
    *tokens = sealer.sealed;
}

/// For each directive, whether the arm that it starts must balance.
fn sealed_arms(conditionals: &[(Conditional, usize)]) -> Vec<bool> {
    let mut is_sealed: Vec<_> = conditionals.iter().map(|(kind, _)| *kind == Conditional::Never).collect();
    let mut open = Vec::new();
    for (index, &(conditional, _)) in conditionals.iter().enumerate() {
        if matches!(conditional, Conditional::Else | Conditional::EndIf)
            && let Some(arm) = open.pop()
        {
            is_sealed[arm] |= conditional == Conditional::Else;
        }
        if conditional != Conditional::EndIf {
            open.push(index);
        }
    }
    is_sealed
}

struct Sealer<'a> {
    sealed: Vec<Token>,
    trivia: &'a mut Vec<Trivia>,
    open: Vec<Class>,
    /// Those of dropped tokens, for the next one that is kept.
    marks: Marks,
}

impl Sealer<'_> {
    fn copy(&mut self, tokens: &[Token], floor: Option<usize>) {
        let mut follows_dropped = false;
        for (index, &token) in tokens.iter().enumerate() {
            // The `;` or `{` after a dropped `)` is repeated by the last arm, too.
            let is_tail = follows_dropped
                && index + 1 == tokens.len()
                && matches!(token.class, Class::Semicolon | Class::OpenBrace);
            if is_tail || (token.class.is_closer() && floor == Some(self.open.len())) {
                add_trivia(self.trivia, Trivia { span: token.span, kind: TriviaKind::Directive });
                self.marks |= token.marks;
                follows_dropped = token.class == Class::CloseParen;
                continue;
            }
            follows_dropped = false;
            match self.sealed[..] {
                [.., keyword, name] if is_linkage([keyword.class, name.class, token.class]) => {}
                _ if token.class.is_opener() => self.open.push(token.class),
                _ if token.class.is_closer() => _ = self.open.pop(),
                _ => {}
            }
            self.sealed.push(Token { marks: token.marks | std::mem::take(&mut self.marks), ..token });
        }
    }

    fn close_down_to(&mut self, floor: usize) {
        for opener in self.open.drain(floor..).rev() {
            self.sealed.push(missing_closer(opener.closer(), self.sealed[self.sealed.len() - 1]));
        }
    }
}
