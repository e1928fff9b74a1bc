{
use std::path::Path;
use std::sync::Arc;

use rwc_bridges::print::Notation;
use rwc_matcher::bridge::{HOLE_MARK, Language, Semantics, Syntax, SyntaxError};
use rwc_matcher::builtin::{Builtin, Reach, Shape};
use rwc_matcher::edit::apply_patches;
use rwc_matcher::engine::{self, RuleSet, Uncached};
use rwc_matcher::eval::Value;
use rwc_matcher::term::{Category, Dialect, Kind, KindInfo, Signature, Span, Text, Tree, TreeBuilder};
use rwc_rulelang::{Source, compile_arms};

// 1. Your own tree and parser.
enum Formula {
    Word(Span),
    Sum(Span, Box<[Formula; 2]>),
}

fn word_len(text: &[u8]) -> usize {
    text.iter().take_while(|byte| !byte.is_ascii_whitespace()).count()
}

fn read(text: &[u8], at: &mut usize) -> Result<Formula, SyntaxError> {
    let start = text.len() - text[*at..].trim_ascii_start().len();
    *at = start + word_len(&text[start..]);
    match &text[start..*at] {
        b"" => Err(SyntaxError { span: (start..start).into(), message: "expected an operand".into() }),
        b"+" => {
            let operands = Box::new([read(text, at)?, read(text, at)?]);
            Ok(Formula::Sum((start..*at).into(), operands))
        }
        _ => Ok(Formula::Word((start..*at).into())),
    }
}

// 2. The bridge: your tree as terms, children first, and how each kind is written.
const SUM: Kind = Kind(Kind::FIRST_FREE);

fn add_terms(formula: &Formula, text: &[u8], out: &mut TreeBuilder) {
    let mark = out.mark();
    let (kind, span) = match *formula {
        Formula::Word(span) if text[span][0] == HOLE_MARK => (Kind::HOLE, span),
        Formula::Word(span) if text[span][0].is_ascii_digit() => (Kind::INTEGER, span),
        Formula::Word(span) => (Kind::ATOM, span),
        Formula::Sum(span, ref operands) => {
            operands.iter().for_each(|operand| add_terms(operand, text, out));
            (SUM, span)
        }
    };
    out.node(kind, mark, span);
}

struct Prefix(Signature);

impl Syntax for Prefix {
    fn name(&self) -> &'static str { "prefix" }
    fn extensions(&self) -> &'static [&'static str] { &["prefix"] }
    fn signature(&self) -> &Signature { &self.0 }
    fn readings(&self) -> &'static [&'static str] { &[] }
    fn literal_len(&self, _: &[u8]) -> usize { 0 }

    fn parse_section(&self, text: &[u8], section: Span, _: Dialect, out: &mut TreeBuilder) -> Result<(), SyntaxError> {
        let (text, mut at) = (&text[..section.end as usize], section.start as usize);
        while !text[at..].trim_ascii().is_empty() {
            add_terms(&read(text, &mut at)?, text, out);
        }
        Ok(())
    }

    fn parse_fragment(&self, text: Text, _: Option<&str>) -> Result<Tree, SyntaxError> {
        rwc_matcher::bridge::parse(self, Path::new(""), text)
    }
}

impl Notation for Prefix {
    fn template(&self, kind: Kind) -> Option<&'static str> { (kind == SUM).then_some("+ $*") }
    fn separator(&self, _: Kind) -> &'static str { " " }
    fn token_len(&self, text: &[u8]) -> usize { word_len(text).max(1) }
}

impl Semantics for Prefix {}
rwc_bridges::print_with_notation!(Prefix);

let sum = KindInfo::new(SUM, "sum", Category::Expression, "Addition.").with_rest("operands", Category::Expression);
let file = KindInfo::new(Kind::FILE, "file", Category::Any, "A file.").with_rest("formulas", Category::Expression);
let mut language = Language::new(Prefix(Signature::new([sum, file])));

// 3. A guard and a function of your own.
language.builtins.register(Builtin {
    name: "is_unit",
    parameters: &[Shape::Tree],
    result: Shape::Boolean,
    reach: Reach::Item,
    doc: "Whether this is the name of a unit of time.",
    implementation: Box::new(|call, arguments| Ok(Value::Boolean(matches!(&*call.text(&arguments[0]), b"minute" | b"hour")))),
});
language.builtins.register(Builtin {
    name: "seconds",
    parameters: &[Shape::Tree],
    result: Shape::Integer,
    reach: Reach::Item,
    doc: "The seconds in a unit of time.",
    implementation: Box::new(|call, arguments| Ok(Value::Integer(if &*call.text(&arguments[0]) == b"hour" { 3600 } else { 60 }))),
});

// 4. Compile, and rewrite.
let arms = Source::new("example", "`+ $unit $rest` where is_unit($unit) => `+ $rest ${seconds($unit)}`");
let rules = compile_arms(&arms, "in_seconds", &language).unwrap_or_else(|errors| panic!("{}", errors[0].render(false)));
let rules = RuleSet::new(language, vec![Arc::new(rules)]);

let text = Text::new(b"+ hour + start   pause\n+ day 1\n".to_vec());
let outcome = engine::run(&rules, Path::new("times.prefix"), text.clone(), &Uncached);
assert_eq!(outcome.problems, []);
assert_eq!(String::from_utf8_lossy(&apply_patches(&text, &outcome.patches)), "+ + start   pause 3600\n+ day 1\n");
}
