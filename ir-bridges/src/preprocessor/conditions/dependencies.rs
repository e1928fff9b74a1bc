//! Which macros decide whether code is compiled, and whether several branches together cover all configurations.

use rustc_hash::FxHashSet;
use rwc_matcher::branches::BranchId;
use rwc_matcher::term::Span;

use crate::preprocessor::header_index::Condition;
use crate::preprocessor::lexing::{skip_blanks, split_first_word};
use crate::preprocessor::{HeaderIndex, Location, TranslationUnit};

impl TranslationUnit {
    /// The macros that the conditions around and inside `span` of the main file test, and those that the definitions of
    /// these macros use or depend on.
    pub fn list_condition_macros(&self, span: Span) -> Vec<&[u8]> {
        let index = &self.main_file.header.index;
        let inner = index.branches.list_branches().filter(|&branch| span.contains(index.branches[branch].opening));
        let mut pending: Vec<_> = inner.flat_map(|branch| list_tested_names(index, branch)).collect();
        pending.extend(self.list_enclosing_tests(Location::in_main_file(span.start)));
        pending.reverse();
        let mut seen = FxHashSet::default();
        let mut names = Vec::new();
        while let Some(name) = pending.pop() {
            if !seen.insert(name) {
                continue;
            }
            names.push(name);
            for reference in self.list_macro_directives(name) {
                let directive = self.get_directive(&reference);
                let text = self.get_file(reference.location.file).index.get_text();
                pending.extend(list_identifiers(&text[Span::new(directive.name.end, directive.span.end)]));
                pending.extend(self.list_enclosing_tests(reference.location));
            }
        }
        names
    }

    /// Whether each configuration that compiles `premise` compiles one of `offsets`. All are offsets in the main file.
    pub fn implies_any(&self, premise: u32, offsets: &[u32]) -> bool {
        let index = &self.main_file.header.index;
        let branches = &index.branches;
        let is_implied = |&offset: &u32| {
            branches.implies(premise, offset) || self.is_compiled(Location::in_main_file(offset)) == Some(true)
        };
        let mut covered: Vec<_> = offsets.iter().filter_map(|&offset| branches.find_innermost(offset)).collect();
        let mut visited_count = 0;
        while let Some(&branch) = covered.get(visited_count) {
            visited_count += 1;
            let mut alternatives = branches.list_alternatives(branch);
            let has_else =
                branches.list_alternatives(branch).any(|one| matches!(index.get_condition(one), Condition::Else));
            if has_else && alternatives.all(|alternative| covered.contains(&alternative)) {
                match branches[branch].parent {
                    Some(parent) if !branches[parent].contains(premise) => covered.push(parent),
                    _ => return true,
                }
            }
        }
        offsets.iter().any(is_implied)
    }

    fn list_enclosing_tests(&self, location: Location) -> Vec<&[u8]> {
        let list_in_file = |step: Location| {
            let index = &self.get_file(step.file).index;
            let deciding =
                index.branches.list_enclosing(step.offset).flat_map(|branch| index.list_requirements(branch));
            deciding.flat_map(|(branch, _)| list_tested_names(index, branch))
        };
        self.includes.list_include_chain(location).flat_map(list_in_file).collect()
    }
}

fn list_tested_names(index: &HeaderIndex, branch: BranchId) -> impl Iterator<Item = &[u8]> {
    list_identifiers(index.split_directive(index.branches[branch].opening).1)
}

fn list_identifiers(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = text;
    let words = std::iter::from_fn(move || {
        rest = skip_blanks(rest);
        let (word, _) = split_first_word(rest);
        rest = rest.get(word.len().max(1)..)?;
        Some(word)
    });
    words.filter(|word| word.first().is_some_and(|first| !first.is_ascii_digit()) && *word != b"defined")
}
