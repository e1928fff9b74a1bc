use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use rwc_matcher::bridge::{Syntax, parse};
use rwc_matcher::term::Dialect;

use super::{C, MACROS, STANDARD, show, tree, unparsed};

/// `$` is a hole and `@` a list hole.
fn fragment(text: &str, reading: Option<&str>) -> String {
    let marked = text.replace('$', "\u{1}0").replace('@', "\u{2}0");
    let error = |error: rwc_matcher::bridge::SyntaxError| format!("{} at {}", error.message, error.span.start);
    C.parse_fragment(Arc::new(marked.into()), reading).map_or_else(error, |tree| show(&tree).replace('\n', "; "))
}

fn sections(text: &str) -> Vec<&str> {
    C.sections(text.as_bytes(), Dialect::default()).iter().map(|section| &text[section.range()]).collect()
}

#[test]
fn standard_code() {
    insta::assert_snapshot!(show(&tree(STANDARD)));
}

#[test]
fn macro_idioms() {
    assert_eq!(unparsed(MACROS), [""; 0]);
    insta::assert_snapshot!(show(&tree(MACROS)));
}

#[test]
fn fragments() {
    #[rustfmt::skip]
    let plain = [
        "$ * $", "$->$", "f(@, 0)", "($)$", "($)-$", "($) - $", "($ *)$", "sizeof($)", "char[$]", "struct $ *", "$ $",
        "$ *$ = $;", "int $; @", "$;", "$\n$;", "goto $;", "$: case $:", "if ($) $ else $", "if ($) { @ }", "{ $; }",
        "for ($; $; $) $", "for ($ $ = 0; ; ) $;", "each($) $", "void copy(@) { @ }", "static $ $($, $ $);", ".$ = $",
        "struct $ { @ };", "#include <x.h>", "#define $(@) $ + 1", "#pragma unroll $\n$", "$ ## $", "return $",
        "f($ +)", "f(", "if ($)", "int 3;", "#if A\nf();\n#endif",
    ];
    let prefixed = [("stmt", "$ * $;"), ("type", "$"), ("parameter", "int $, @"), ("member", "int $ : 3;")];
    let all = plain.map(|text| (None, text)).into_iter().chain(prefixed.map(|(reading, text)| (Some(reading), text)));
    let lines: Vec<_> = all.map(|(reading, text)| format!("{text:?} => {}", fragment(text, reading))).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn spelling_and_layout_do_not_count() {
    for source in [STANDARD, MACROS] {
        let clean = show(&tree(source));
        assert_eq!(show(&tree(format!("\u{feff}{}", source.replace('\n', "\r\n")))), clean);
        assert_eq!(show(&tree([b"/* \xb0 */ ", source.trim_end().as_bytes()].concat())), clean);
        assert_eq!(show(&tree(source.replace('{', "<%").replace('}', "%>").replace('#', "%:"))), clean);
    }
    assert_eq!(show(&tree("long un\\\nsigned int cou\\\nnt = ((.5));")), show(&tree("unsigned long count = .5;")));
    assert_eq!(C.searchable(b"cou\\\nnt \\\n", Dialect::default()).as_ref(), b"count \\\n");
}

#[test]
fn tokens_do_not_depend_on_their_offset() {
    let code = format!("int {} = L'}}' + a$b+-1e+5 + 1'000 + caf\\u00e9;\n#define A\n\nunsigned x;", "n".repeat(70));
    let clean = show(&tree(&code));
    assert!(unparsed(&code).is_empty());
    for offset in 1..130 {
        assert_eq!(show(&tree(" ".repeat(offset) + &code)), clean);
    }
}

#[test]
fn lone_carriage_returns_end_lines() {
    assert_eq!(show(&tree("#include <a.h>\rint a;\r")), show(&tree("#include <a.h>\nint a;\n")));
}

#[test]
fn sections_end_after_items() {
    let items = [
        "#include <a.h>\n",
        "int a; /* } */\n",
        "#define OPEN \"/*\" {\n",
        "int old(a, b)\nint a;\nint b;\n{ return '}'; }\n",
        "struct s { int a; }\nv;\n",
        "#pragma weak\nEVENT(a;\nb;\n);\n",
        "#if A\nvoid f(int a) {\n#else\nvoid f(void) {\n#endif\n}\n",
        "#if 0\ndon't {\n#endif\nint z;\n",
    ];
    assert_eq!(sections(&items.concat()), items);
}

#[test]
fn unread_code_is_as_small_as_can_be() {
    assert_eq!(
        unparsed("void f(void) { a(); if if b 1 ? : ; c(1 2, 3); while (+) d(); }"),
        ["if if b 1 ? : ;", "1 2", "+"]
    );
    let unclosed = "void f(void)\n{\n\tif (a) {\n}\nint g;\n";
    assert_eq!(sections(unclosed), ["void f(void)\n{\n\tif (a) {\n}\n", "int g;\n"]);
    assert!(show(&tree("#if 0\nit isn't (C\n#endif\nint g;")).ends_with(&show(&tree("int g;"))));
}

#[test]
fn long_chains_are_read_and_deep_nesting_is_refused() {
    let chains = ["if (a) b(); else ", "a = ", "a ? b : ", "a + ", "case 1: ", "STEP\n"];
    for chain in chains.map(|link| format!("void f(void) {{\n{}c; }}", link.repeat(20_000))) {
        assert_eq!(unparsed(&chain), [""; 0]);
    }
    let nested =
        |open: &str, close: &str, depth| format!("void f(void) {{ {}x{}; }}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("f(", ";)"), ("!", ""), ("if (a) ", ""), ("({", ";})"), ("struct {", ";} v")] {
        assert_eq!(unparsed(&nested(open, close, 200)), [""; 0]);
        let error = parse(&C, Path::new("t.c"), Arc::new(nested(open, close, 50_000).into())).unwrap_err();
        assert!(error.message.contains("nested more than"));
    }
}

const PIECES: &[&str] = &[
    "a",
    "B",
    "__c",
    "1",
    "\"s\"",
    "(",
    ")",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "*",
    "=",
    ":",
    "?",
    ".",
    "...",
    "#",
    "##",
    "'",
    "\n",
    "\\\n",
    "/**/",
    "int",
    "const",
    "static",
    "typedef",
    "struct",
    "enum",
    "if",
    "else",
    "for",
    "do",
    "while",
    "case",
    "return",
    "sizeof",
    "asm",
    "__attribute__",
    "extern \"C\" {",
    "\n#if A\n",
    "\n#if 0\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define M",
    "\n#define F(a) ",
    "\n#pragma p\n",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn any_text_gives_a_tree_whose_spans_nest(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let text = pieces.join(" ");
        tree(&text);
        prop_assert_eq!(sections(&text).concat(), text.clone());
        fragment(&text.replace('B', "$").replace("__c", "@"), None);
    }
}
