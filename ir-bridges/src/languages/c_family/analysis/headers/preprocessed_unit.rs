//! The file-scope declarations that the real preprocessor produces, for a file whose flags are known.
//!
//! This is the only module that uses lang-c. It says which item declares which name; our own parser makes the terms.

use std::sync::Arc;

use bstr::ByteSlice;
use lang_c::ast::{Declarator, DeclaratorKind, EnumType, Enumerator, ParameterDeclaration, StructField, StructType};
use lang_c::driver::{Config, parse_preprocessed};
use lang_c::visit::{self, Visit};
use rustc_hash::FxHashMap;
use rwc_matcher::{Analysis, Document};

use super::mentions::{Mention, MentionOrigin};
use crate::languages::c_family::preprocessing::CFamily;
use crate::languages::c_family::text::{is_word_byte, measure_literal};
use crate::preprocessor::HeaderIndex;

/// The types that lang-c lacks, each with a substitute of the same length.
const TYPE_SUBSTITUTES: [(&str, &str); 3] =
    [("__int128", "long    "), ("__int128_t", "long      "), ("__uint128_t", "long       ")];

/// `None` without flags. An error names the tool that rejected the unit.
pub struct PreprocessedDeclarations(pub Option<Result<Declarations, String>>);

pub struct Declarations {
    index: HeaderIndex,
    offsets: FxHashMap<String, Vec<u32>>,
}

impl Analysis for PreprocessedDeclarations {
    fn compute(document: &Document) -> PreprocessedDeclarations {
        let toolchain = document.project.get_toolchain();
        let declarations = toolchain.get_flags(document.path).map(|flags| {
            // The text is passed because the file on disk may be older.
            let preprocessed = toolchain.preprocess(document.path, document.tree().source(), &flags);
            Declarations::new(preprocessed.map_err(|error| error.to_string())?)
        });
        PreprocessedDeclarations(declarations)
    }
}

impl Declarations {
    fn new(text: Vec<u8>) -> Result<Declarations, String> {
        let parsed = parse_preprocessed(&Config::with_gcc(), prepare_for_lang_c(&text));
        let parsed = parsed.map_err(|error| {
            let line = text.lines().nth(error.line - 1).unwrap_or_default();
            format!("lang-c refuses the preprocessed unit at `{:.60}`", line.trim().to_str_lossy())
        })?;
        let mut names = NameCollector::default();
        names.visit_translation_unit(&parsed.unit);
        Ok(Declarations { index: HeaderIndex::new(&CFamily::C, Arc::new(text)), offsets: names.offsets })
    }

    pub fn find_mentions(&self, name: &[u8]) -> Vec<Mention> {
        let offsets = self.offsets.get(&*name.to_str_lossy()).into_iter().flatten();
        offsets.filter_map(|&offset| Mention::new(&self.index, name, offset, MentionOrigin::PreprocessedText)).collect()
    }
}

/// Converts `text` to ASCII and blanks the bodies of functions, which contain most of what lang-c rejects. All offsets
/// are preserved.
fn prepare_for_lang_c(text: &[u8]) -> String {
    let mut strict: Vec<u8> = text.iter().map(|&byte| if byte.is_ascii() { byte } else { b'_' }).collect();
    let (mut at, mut depth, mut body) = (0, 0u32, None);
    while let Some(&byte) = text.get(at) {
        let word = text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        match byte {
            b'{' if depth == 0 && text[..at].trim_end().ends_with(b")") => (depth, body) = (1, Some(at + 1)),
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Some(start) = body.take_if(|_| depth == 0) {
            strict[start..at].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        } else if let Some((_, other)) = TYPE_SUBSTITUTES.iter().find(|(own, _)| own.as_bytes() == &text[at..at + word])
        {
            strict[at..at + word].copy_from_slice(other.as_bytes());
        }
        at += word.max(measure_literal(&text[at..])).max(1);
    }
    strict.into_iter().map(char::from).collect()
}

#[derive(Default)]
struct NameCollector {
    offsets: FxHashMap<String, Vec<u32>>,
}

impl NameCollector {
    fn add(&mut self, name: &lang_c::span::Node<lang_c::ast::Identifier>) {
        self.offsets.entry(name.node.name.clone()).or_default().push(name.span.start as u32);
    }
}

type Span = lang_c::span::Span;

impl<'ast> Visit<'ast> for NameCollector {
    fn visit_declarator(&mut self, declarator: &'ast Declarator, span: &'ast Span) {
        if let DeclaratorKind::Identifier(name) = &declarator.kind.node {
            self.add(name);
        }
        visit::visit_declarator(self, declarator, span);
    }

    fn visit_parameter_declaration(&mut self, _: &'ast ParameterDeclaration, _: &'ast Span) {}

    fn visit_struct_field(&mut self, field: &'ast StructField, _: &'ast Span) {
        field.specifiers.iter().for_each(|specifier| self.visit_specifier_qualifier(&specifier.node, &specifier.span));
    }

    fn visit_struct_type(&mut self, record: &'ast StructType, span: &'ast Span) {
        record.identifier.iter().filter(|_| record.declarations.is_some()).for_each(|tag| self.add(tag));
        visit::visit_struct_type(self, record, span);
    }

    fn visit_enum_type(&mut self, enumeration: &'ast EnumType, span: &'ast Span) {
        enumeration.identifier.iter().filter(|_| !enumeration.enumerators.is_empty()).for_each(|tag| self.add(tag));
        visit::visit_enum_type(self, enumeration, span);
    }

    fn visit_enumerator(&mut self, enumerator: &'ast Enumerator, _: &'ast Span) {
        self.add(&enumerator.identifier);
    }
}
