//! The shapes of Fortran's trees, and that layout never changes them.

use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use rwc_matcher::bridge::{Syntax, parse};
use rwc_matcher::edit::{Patch, apply_patches};
use rwc_matcher::term::{Flags, Kind, Span, Terms, Tree, TreeBuilder, TriviaKind};

use super::Fortran;

fn tree(name: &str, text: &str) -> Tree {
    let tree = parse(&Fortran::default(), Path::new(name), Arc::new(text.into())).unwrap();
    assert_well_formed(&tree);
    tree
}

fn assert_well_formed(tree: &Tree) {
    let signature = super::kinds::signature();
    for node in tree.subtree(tree.root()) {
        let (children, span) = (tree.children(node), tree.span(node));
        assert!(signature.info(tree.kind(node)).unwrap().allows_arity(children.len()));
        let mut end = span.start;
        for child in children.into_iter().filter(|&child| !tree.flags(child).contains(Flags::SCATTERED)) {
            let is_inside = end <= tree.span(child).start && tree.span(child).end <= span.end;
            assert!(is_inside || tree.flags(node).contains(Flags::SCATTERED), "{}", signature.name(tree.kind(node)));
            end = tree.span(child).end;
        }
    }
    assert!(tree.trivia().windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
}

fn show(tree: &Tree) -> String {
    let signature = super::kinds::signature();
    let terms = Terms::new(tree, &signature);
    tree.children(tree.root()).iter().map(|&item| terms.display(item.into())).collect::<Vec<_>>().join("\n")
}

fn free(text: &str) -> String {
    show(&tree("t.F90", text))
}

fn fixed(text: &str) -> String {
    show(&tree("t.f", text))
}

fn unparsed(text: &str) -> Vec<&str> {
    let tree = tree("t.F90", text);
    let opaque = tree.subtree(tree.root()).filter(|&node| tree.kind(node) == Kind::OPAQUE);
    opaque.map(|node| &text[tree.span(node).range()]).collect()
}

/// `$` is a hole and `@` a list hole.
fn fragment(text: &str) -> String {
    let marked = text.replace('$', "\u{1}0").replace('@', "\u{2}0");
    Fortran::default()
        .parse_fragment(Arc::new(marked.into()), None)
        .map_or_else(|error| error.message, |tree| show(&tree))
}

#[test]
fn statements() {
    let lines = [
        "x = -a*b**c**2 + 1.e0_dp // 'it''s'",
        "l = .not. 1.eq.n .and. a .cross. b",
        "p => a%b(1:n:2, :)[1]",
        "v = (/ real :: (a(i), i = 1, n), (0., 1.) /)",
        "y = (a > 0 ? 1 : b > 0 ? 2 : 3)",
        "call f(dim=1, *10)",
        "if (x) 10, 20, 030",
        "go to (10, 20), i",
        "write (6, 100, err=20) x",
        "print *, 4Ha, b",
        "100 format (1x, 3Ha)b)",
        "real*8, save :: a(3) = 1, c*4",
        "character(len=*) name",
        "implicit real(a-h), integer(8)(i)",
        "common /c/ a(2), b, // d",
        "data a, b /2*-1.0/",
        "use, intrinsic :: m, only: a => b, operator(+)",
        "where (m) a = 0",
        "!$omp parallel private(i)",
        "ASSERT(n > 0)",
    ];
    insta::assert_snapshot!(lines.map(|line| format!("{line}\n    {}\n", free(line))).concat());
}

#[test]
fn constructs() {
    let texts = [
        "if (a) then; x = 1; else if (b) then; else; x = 2; end if",
        "outer: do while (a); do; exit outer; end do; end do outer",
        "select case (i); case (1, 3:); x = 1; case default; end select",
        "do 10 j = 1, n; do 10 i = 1, n, 2; 10 a = 0",
        "do concurrent (i = 1:n) local(t); 20 end do",
        "pure real function f(x) result(y); contains; subroutine s; end subroutine s; end",
        "module m; type, public :: t; real x; contains; procedure :: p, q => r; end type; end module",
        "x = 1; end",
    ];
    insta::assert_snapshot!(texts.map(|text| format!("{text}\n    {}\n", free(text))).concat());
}

#[test]
fn fragments() {
    let texts = [
        "$",
        "$(@)",
        "call $(@)",
        "$ :: @",
        "$ $",
        "$ continue",
        "if ($) $",
        "do $ = $, $\n@\nend do",
        "write(0, *) @",
        "subroutine $(@)\n@\nend",
        "end function $",
        "double precision",
        "case ($)",
        "return",
        "real*8",
        "if (a) then",
        "x +",
    ];
    insta::assert_snapshot!(texts.map(|text| format!("{text:?}\n    {}\n", fragment(text))).concat());
}

#[test]
fn fixed_form_ignores_blanks_and_case() {
    assert_eq!(
        fixed("      DO10I=1,2\n   10 C A L L OL\nC remark\n     1D (X)\n"),
        free("do 10 i = 1, 2\n10 call old(x)")
    );
    assert_eq!(fixed("      DO 10 I = 1.2\n"), free("do10i = 1.2"));
    assert_eq!(fixed("      REAL*8 D1, H\n"), free("real*8 :: d1, h"));
    assert_eq!(fixed("10\tX = 1 +\n\t1 2\n"), free("10 x = 1 + 2"));
    assert_eq!(fixed(&format!("{:72}SEQ00010\n", "      X = 1")), free("x = 1"));
    assert_eq!(fixed("C$    X = 1\nD     Y = 2\nC$$$  Z = 3\n"), free("x = 1\ny = 2"));
    assert_eq!(fixed("C$OMP PARALLEL\nC$OMP+ PRIVATE(I)\n"), free("!$omp parallel &\n!$omp& private(i)"));
}

#[test]
fn a_continued_string_keeps_its_blanks() {
    assert_eq!(fixed(&format!("{:70}\n     $b'\n", format!("{:>69}", "x='a"))), free("x = 'a   b'"));
    assert_eq!(free("x = 'a! &\n  &b'"), free("x = \"a! b\""));
    assert_eq!(free("call lo&\n  &ng(a, & ! first\n#ifdef B\n !$ b, &\n#endif\n c)"), free("call long(a, b, c)"));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = "      subroutine s(a,\n     $ b)\n      end\n";
    assert_eq!(fixed(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), fixed(text));
    assert_eq!(fixed(&text.replace('\n', "\r")), fixed(text));
}

#[test]
fn the_text_overrules_an_extension_that_it_cannot_have() {
    assert_eq!(fixed("module m\ncontains\nend module\n"), free("module m\ncontains\nend module\n"));
    assert_eq!(free("C     remark\n      x = 1 +\n     $ 2\n"), free("x = 1 + 2"));
}

#[test]
fn code_past_column_72_is_an_error_unless_the_length_is_given() {
    let text = Arc::new(format!("{:>73}, b)\n", "call f(a").into_bytes());
    assert!(parse(&Fortran::default(), Path::new("t.f"), text.clone()).unwrap_err().message.contains("--line-length"));
    let long = Fortran { line_length: Some(132), ..Fortran::default() };
    assert_eq!(show(&parse(&long, Path::new("t.f"), text).unwrap()), free("call f(a, b)"));
}

#[test]
fn comments_and_marks_are_trivia() {
    use TriviaKind::*;
    let tree = tree("t.F90", "! a\n!$ x = 1 + & ! b\n#if A\n  & 2\n#endif\n");
    let kinds: Vec<_> = tree.trivia().iter().map(|trivia| trivia.kind).collect();
    assert_eq!(kinds, [LineComment, Margin, Margin, LineComment, If, Margin, EndIf]);
}

#[test]
fn only_what_does_not_fit_stays_unparsed() {
    assert_eq!(unparsed("if (a ? b) then\nx = 1\nend if\n"), ["a ? b"]);
    assert_eq!(unparsed("subroutine s\ndo i = 1, 2\nx = 1\nend subroutine\n"), ["do i = 1, 2"]);
    assert_eq!(unparsed("do\ndo i = ?\nend do\nend do\n"), ["do i = ?", "end do"]);
    assert_eq!(unparsed("#if A\nif (a) then\n#else\nif (b) then\n#endif\nend if\n"), ["if (b) then"]);
}

#[test]
fn depth_needs_no_stack() {
    let depth = 50_000;
    assert_eq!(unparsed(&("do\n".repeat(depth) + &"end do\n".repeat(depth))).len(), 0);
    assert_eq!(unparsed(&format!("x = {}1{}", "(".repeat(depth), ")".repeat(depth))).len(), 1);
}

proptest! {
    #[test]
    fn any_text_gives_a_well_formed_tree(
        text in "(\n|\n      |\n     \\$|\t| |;|&|!|!\\$|#if|#else|#endif|'|[-(),=*/:.%]|10|2h|a|if|then|else|do|end|call|real|function|type|data|\\$\\{){0,30}",
        is_fixed: bool,
    ) {
        let form = Some(if is_fixed { super::SourceForm::Fixed } else { super::SourceForm::Free });
        let fortran = Fortran { form, line_length: Some(72), ..Fortran::default() };
        assert_well_formed(&parse(&fortran, Path::new("t"), Arc::new(text.into())).unwrap());
    }
}

#[test]
fn a_patched_text_is_parsed_as_if_it_were_new() {
    let filler =
        "      call work(alpha, beta) ! remark\n      if (a .gt. b) then\n      x = 'it''s'\n      end if\n".repeat(4);
    let routine = |name: &str| {
        format!(
            "      subroutine {name}\n{filler}      do 10 i = 1, 2\n{filler}   10 y = 1\n#if A\n{filler}#endif\n{filler}      end\n"
        )
    };
    let source = format!("      module m\n      contains\n{}{}      end\n{}", routine("p"), routine("q"), routine("r"));
    let shape = |tree: &Tree| {
        let nodes = tree.kinds().map(|(node, kind)| (kind, tree.span(node), tree.size(node), tree.text(node).to_vec()));
        (nodes.collect::<Vec<_>>(), tree.trivia().to_vec())
    };
    let mut copied = 0;
    for path in ["t.F", "t.F90"] {
        let old = tree(path, &source);
        for (start, _) in source.match_indices('\n').step_by(5) {
            for line in [
                "",
                "     &, z\n",
                "      contains\n",
                "      type t\n",
                "   10 continue\n",
                "#else\n",
                "      z = &\n",
            ] {
                let patches = [Patch { span: Span::empty(start as u32 + 1), text: line.into() }];
                let (text, format) = (Arc::new(apply_patches(old.source(), &patches)), old.dialect());
                let Some(again) = super::parser::parse_again(&old, &patches, &text, &Default::default()) else {
                    continue;
                };
                let mut anew = TreeBuilder::default();
                Fortran::default().parse_section(&text, Span::from(0..text.len()), format, &mut anew).unwrap();
                let [again, anew] = [again, anew].map(|builder| shape(&builder.finish(text.clone(), format)));
                assert!(again == anew, "{path}: {line:?} at {start}");
                copied += 1;
            }
        }
    }
    assert!(copied > 200, "{copied}");
}
