//! The directives of one file, found without parsing its code. A definition or a condition is parsed on first use.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rwc_matcher::branches::{BranchId, BranchIndex};
use rwc_matcher::project::{ProjectContext, ProjectQuery, SharedCache};
use rwc_matcher::term::{Span, Text, Trivia, TriviaKind};

use super::conditions::expression::Expression;
use super::includes::guard::has_include_guard;
use super::includes::search::IncludeKind;
use super::lexing::{Conditional, skip_blanks, split_first_word, strip_hash};
use super::macros::Expansion;
use super::{FileId, HostLanguage, NameIndex};

pub struct HeaderIndex {
    text: Text,
    pub language: &'static dyn HostLanguage,
    pub has_include_guard: bool,
    /// All directives, in order.
    pub directives: Vec<Span>,
    pub includes: Vec<IncludeDirective>,
    pub macro_directives: Vec<MacroDirective>,
    /// An include guard is not a branch.
    pub branches: BranchIndex,
    /// Indexed by [`BranchId`].
    conditions: Vec<BranchCondition>,
    /// What the host language derives from this file, such as its parsed declarations.
    pub extensions: SharedCache,
}

pub struct IncludeDirective {
    pub offset: u32,
    /// The file name without its quotes or angle brackets. It is empty if a macro provides it.
    pub name: Span,
    pub kind: IncludeKind,
}

/// A `#define` or an `#undef`.
pub struct MacroDirective {
    pub span: Span,
    pub name: Span,
    pub is_definition: bool,
    expansion: OnceLock<Option<Arc<Expansion>>>,
    expression: OnceLock<Option<Box<Expression>>>,
}

struct BranchCondition {
    /// Whether the branch is an `#if 0`, or is inside one.
    is_disabled: bool,
    expression: OnceLock<Option<Box<Expression>>>,
}

/// The condition of the directive that opens a branch.
pub enum Condition<'i> {
    Else,
    Defined(&'i [u8]),
    Undefined(&'i [u8]),
    Expression(&'i Expression),
    Unparsed,
}

#[derive(PartialEq, Eq, Hash)]
struct HeaderIndexQuery {
    path: PathBuf,
    language: &'static dyn HostLanguage,
}

impl ProjectQuery for HeaderIndexQuery {
    type Answer = Option<Arc<HeaderIndex>>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let file = project.read_file(&self.path)?;
        Some(Arc::new(HeaderIndex::new(self.language, file.text)))
    }
}

impl HeaderIndex {
    /// Returns `None` if `path` is not a readable text file. Each version of a file is indexed once.
    pub fn load(
        language: &'static dyn HostLanguage,
        path: &Path,
        project: &dyn ProjectContext,
    ) -> Option<Arc<HeaderIndex>> {
        Option::clone(&project.query(HeaderIndexQuery { path: path.to_owned(), language }))
    }

    pub fn new(language: &'static dyn HostLanguage, text: Text) -> HeaderIndex {
        let directives = language.find_directives(&text);
        let has_include_guard = has_include_guard(&text, &directives);
        let mut collector = DirectiveCollector::default();
        for &directive in &directives[usize::from(has_include_guard)..] {
            collector.add_directive(&text, directive);
        }
        HeaderIndex {
            text,
            language,
            has_include_guard,
            directives,
            includes: collector.includes,
            macro_directives: collector.macro_directives,
            branches: BranchIndex::new(&collector.conditional_directives),
            conditions: collector.conditions,
            extensions: SharedCache::default(),
        }
    }

    pub fn get_text(&self) -> &[u8] {
        &self.text
    }

    /// Returns the keyword of `directive`, and the text after it.
    pub fn split_directive(&self, directive: Span) -> (&[u8], &[u8]) {
        split_first_word(strip_hash(&self.get_text()[directive]))
    }

    /// The number of directives that start before `offset`.
    pub fn count_directives_before(&self, offset: u32) -> usize {
        self.directives.partition_point(|directive| directive.start < offset)
    }

    pub fn is_in_directive(&self, offset: u32) -> bool {
        let earlier = &self.directives[..self.count_directives_before(offset)];
        earlier.last().is_some_and(|directive| offset < directive.end)
    }

    /// Whether the condition of an `#if`, `#ifdef` or `#elif` contains the word `name`.
    pub fn tests_macro(&self, name: &[u8]) -> bool {
        let mut conditions =
            self.branches.list_branches().map(|branch| &self.get_text()[self.branches[branch].opening]);
        conditions.any(|line| line.split(|&byte| !rwc_matcher::text::is_word_byte(byte)).any(|word| word == name))
    }

    /// Whether `offset` is inside an `#if 0`.
    pub fn is_disabled(&self, offset: u32) -> bool {
        self.branches.find_innermost(offset).is_some_and(|branch| self.conditions[branch.0 as usize].is_disabled)
    }

    /// The branches whose conditions decide whether `branch` is taken, each with the value that it must have.
    pub fn list_requirements(&self, branch: BranchId) -> impl Iterator<Item = (BranchId, bool)> {
        let candidates = std::iter::successors(Some(branch), |&later| self.branches[later].previous);
        candidates.map(move |candidate| (candidate, candidate == branch))
    }

    pub fn get_condition(&self, branch: BranchId) -> Condition<'_> {
        let (keyword, operand) = self.split_directive(self.branches[branch].opening);
        match keyword {
            b"else" => Condition::Else,
            b"ifdef" | b"elifdef" => Condition::Defined(split_first_word(operand).0),
            b"ifndef" | b"elifndef" => Condition::Undefined(split_first_word(operand).0),
            _ => {
                let parse = || Expression::parse_condition(operand).map(Box::new);
                let expression = self.conditions[branch.0 as usize].expression.get_or_init(parse);
                expression.as_deref().map_or(Condition::Unparsed, Condition::Expression)
            }
        }
    }

    /// The body of `definition` as code of the host language.
    pub fn get_expansion(&self, definition: &MacroDirective) -> Option<Arc<Expansion>> {
        let parse = || Expansion::parse(self.language, &self.get_text()[definition.span]).map(Arc::new);
        definition.expansion.get_or_init(parse).clone()
    }

    /// The body of `definition` as an `#if` expression.
    pub fn get_expression<'i>(&self, definition: &'i MacroDirective) -> Option<&'i Expression> {
        let after_name = &self.get_text()[Span::new(definition.name.end, definition.span.end)];
        definition.expression.get_or_init(|| Expression::parse_definition(after_name).map(Box::new)).as_deref()
    }

    /// An index whose entries are indices into [`macro_directives`](Self::macro_directives).
    pub fn index_macro_names(&self, file: FileId) -> NameIndex {
        let mut index = NameIndex::default();
        for (directive, entry) in self.macro_directives.iter().zip(0..) {
            index.add(&self.get_text()[directive.name], file, entry);
        }
        index
    }
}

#[derive(Default)]
struct DirectiveCollector {
    includes: Vec<IncludeDirective>,
    macro_directives: Vec<MacroDirective>,
    /// An `#else` or `#endif` without an `#if` is omitted, so the text before it counts as unconditional.
    conditional_directives: Vec<Trivia>,
    conditions: Vec<BranchCondition>,
    /// For each open branch, whether it is disabled.
    open_branches: Vec<bool>,
}

impl DirectiveCollector {
    fn add_directive(&mut self, text: &[u8], span: Span) {
        let directive = strip_hash(&text[span]);
        let (keyword, rest) = split_first_word(directive);
        let operand = skip_blanks(rest);
        let operand_start = span.end - operand.len() as u32;
        match keyword {
            b"define" | b"undef" => self.macro_directives.push(MacroDirective {
                span,
                name: Span::from(0..split_first_word(operand).0.len()).shifted(operand_start),
                is_definition: keyword == b"define",
                expansion: OnceLock::new(),
                expression: OnceLock::new(),
            }),
            b"include" | b"include_next" => self.includes.push(IncludeDirective {
                offset: span.start,
                name: find_file_name(operand).unwrap_or_default().shifted(operand_start),
                kind: match operand {
                    _ if keyword == b"include_next" => IncludeKind::Next,
                    [b'"', ..] => IncludeKind::Quoted,
                    _ => IncludeKind::Angled,
                },
            }),
            _ => {
                if let Some(conditional) = Conditional::of(directive) {
                    self.add_conditional(conditional, span);
                }
            }
        }
    }

    fn add_conditional(&mut self, conditional: Conditional, span: Span) {
        let kind = match conditional {
            Conditional::If | Conditional::Never => TriviaKind::If,
            Conditional::Else => TriviaKind::Else,
            Conditional::EndIf => TriviaKind::EndIf,
        };
        if kind != TriviaKind::If && self.open_branches.pop().is_none() {
            return;
        }
        self.conditional_directives.push(Trivia { span, kind });
        if kind != TriviaKind::EndIf {
            let is_disabled = conditional == Conditional::Never || self.open_branches.last() == Some(&true);
            self.open_branches.push(is_disabled);
            self.conditions.push(BranchCondition { is_disabled, expression: OnceLock::new() });
        }
    }
}

/// The span of the file name within the operand of an `#include`.
fn find_file_name(operand: &[u8]) -> Option<Span> {
    let [b'"' | b'<', rest @ ..] = operand else { return None };
    let length = rest.iter().position(|byte| matches!(byte, b'"' | b'>'))?;
    Some(Span::from(1..1 + length))
}
