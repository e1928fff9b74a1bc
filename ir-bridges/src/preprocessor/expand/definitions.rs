//! The definitions that a name may have at one offset, as tokens.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rwc_matcher::Document;
use rwc_matcher::term::Span;
use smallvec::SmallVec;

use super::lexer::{Lexer, PreprocessorMode, Token, TokenClass};
use crate::preprocessor::header_index::Condition;
use crate::preprocessor::{Extent, HostLanguage, Location, TranslationUnit};

/// The tokens of constants and arithmetic types, other than literals.
const CONSTANT_TOKENS: [&str; 13] =
    ["(", ")", "+", "-", "*", "char", "double", "float", "int", "long", "short", "signed", "unsigned"];

pub type Name = SmallVec<[u8; 16]>;

pub struct Definition {
    /// `None` for an object-like macro.
    pub parameters: Option<Vec<Name>>,
    pub is_variadic: bool,
    pub body: Vec<Token>,
}

impl Definition {
    fn parse(directive: &[u8], mode: PreprocessorMode) -> Definition {
        let tokens = Lexer::new(directive, Span::from(0..directive.len()), mode);
        let mut tokens = tokens.skip_while(|token| !token.is("define")).skip(2).peekable();
        if tokens.next_if(|token| token.is("(") && !token.has_leading_space).is_none() {
            return Definition { parameters: None, is_variadic: false, body: tokens.collect() };
        }
        let list: Vec<_> = tokens.by_ref().take_while(|token| !token.is(")")).collect();
        let get_name = |parameter: &[Token]| match parameter.first()? {
            name if name.class == TokenClass::Identifier => Some(name.text.clone()),
            _ => Some(b"__VA_ARGS__"[..].into()),
        };
        Definition {
            parameters: Some(list.split(|token| token.is(",")).filter_map(get_name).collect()),
            is_variadic: list.last().is_some_and(|token| token.text.starts_with(b".")),
            body: tokens.collect(),
        }
    }

    pub fn find_parameter_index(&self, name: &[u8]) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|parameter| **parameter == *name)
    }
}

/// What a name is in each configuration. `None` stands for those in which it is no macro. It is empty if the name is
/// never a macro.
pub type Candidates = Rc<[Option<Definition>]>;

pub struct MacroTable<'t, 'a> {
    pub mode: PreprocessorMode,
    language: &'static dyn HostLanguage,
    document: &'t Document<'a>,
    project_unit: Rc<TranslationUnit>,
    full_unit: OnceCell<Rc<TranslationUnit>>,
    /// The key has the number of directives before the offset.
    candidates: RefCell<FxHashMap<(Name, usize), Candidates>>,
}

impl<'t, 'a> MacroTable<'t, 'a> {
    pub fn new(language: &'static dyn HostLanguage, document: &'t Document<'a>) -> MacroTable<'t, 'a> {
        MacroTable {
            mode: PreprocessorMode::of(language),
            language,
            document,
            project_unit: TranslationUnit::of(language, document, Extent::Project),
            full_unit: OnceCell::new(),
            candidates: RefCell::default(),
        }
    }

    pub fn find_candidates(&self, name: &[u8], offset: u32) -> Candidates {
        let directive_count = self.project_unit.main_file.header.index.count_directives_before(offset);
        let mut candidates = self.candidates.borrow_mut();
        candidates.entry((name.into(), directive_count)).or_insert_with(|| self.read_candidates(name, offset)).clone()
    }

    /// Every identifier that an expansion of `tokens` at `offset` may contain. Returns `None` if it may paste tokens.
    pub fn list_reachable_names(&self, tokens: impl Iterator<Item = Token>, offset: u32) -> Option<FxHashSet<Name>> {
        let mut names = FxHashSet::default();
        let mut pending: Vec<_> = tokens.collect();
        while let Some(token) = pending.pop() {
            if token.is("##") {
                return None;
            }
            if token.class == TokenClass::Identifier && names.insert(token.text.clone()) {
                let candidates = self.find_candidates(&token.text, offset);
                pending.extend(candidates.iter().flatten().flat_map(|definition| definition.body.iter().cloned()));
            }
        }
        Some(names)
    }

    /// Whether all definitions of the macro `name` consist of literals and type names, also through other macros.
    pub fn is_constant(&self, name: &[u8], offset: u32) -> bool {
        let mut pending = vec![Name::from(name)];
        let mut visited = FxHashSet::default();
        while let Some(name) = pending.pop() {
            let candidates = self.find_candidates(&name, offset);
            let is_object_like =
                |candidate: &Option<Definition>| candidate.as_ref().is_some_and(|one| one.parameters.is_none());
            if candidates.is_empty() || !candidates.iter().all(is_object_like) {
                return false;
            }
            for token in candidates.iter().flatten().flat_map(|definition| &definition.body) {
                let is_literal = token.class == TokenClass::Literal || token.text[0].is_ascii_digit();
                if is_literal || CONSTANT_TOKENS.iter().any(|text| token.is(text)) {
                    continue;
                }
                pending.extend(visited.insert(token.text.clone()).then(|| token.text.clone()));
            }
        }
        true
    }

    fn read_candidates(&self, name: &[u8], offset: u32) -> Candidates {
        let location = Location::in_main_file(offset);
        let mut unit = &self.project_unit;
        let mut definitions = unit.find_macros_assuming(name, location, offset);
        let is_system_name = definitions.all.is_empty() && self.language.is_standard_name(name);
        if !definitions.is_certain && !is_system_name && !unit.has_widest_extent() {
            unit = self.full_unit.get_or_init(|| TranslationUnit::of(self.language, self.document, Extent::All));
            definitions = unit.find_macros_assuming(name, location, offset);
        }
        let mut directives: Vec<_> = definitions.all.iter().map(|definition| definition.tree.source()).collect();
        directives.dedup();
        let may_be_undefined = !directives.is_empty() && !definitions.is_certain && !is_defined(unit, name, location);
        let parsed = directives.into_iter().map(|directive| Some(Definition::parse(directive, self.mode)));
        parsed.chain(may_be_undefined.then_some(None)).collect()
    }
}

/// Whether the definitions of `name` cover all configurations: one applies wherever `location` is compiled, or one is
/// the fallback for the others.
fn is_defined(unit: &TranslationUnit, name: &[u8], location: Location) -> bool {
    let definitions = unit.find_effective_definitions(name, location);
    definitions.iter().any(|definition| {
        let index = &unit.get_file(definition.location.file).index;
        let branch = index.branches.find_innermost(definition.location.offset);
        match branch.map(|branch| index.get_condition(branch)) {
            Some(Condition::Undefined(tested)) if tested == name => true,
            Some(Condition::Else) if definitions.len() > 1 => true,
            _ => unit.is_compiled_whenever(definition.location, location),
        }
    })
}
