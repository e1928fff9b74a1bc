use insta::assert_snapshot;

use crate::{compile, compile_files, mistakes};

#[test]
fn a_rendered_diagnostic_quotes_its_line() {
    let diagnostics = compile("language ir;\n// été\nrule r { `old($count)` => `renewed($cuont)` }\n").unwrap_err();
    assert_snapshot!(diagnostics[0].render(false));
}

#[test]
fn syntax() {
    assert_snapshot!(mistakes(compile(
        r#"language term;
rule arms {
    f($x) -> g($x);
    f($x) where $x == a && $x == b => c;
    f($x => a;
    f(_) => g(_);
    f(a) => b
    f(c) => d;
    f(a) => ;
    f(é) => a;
}
fn unfinished($x) = $x
rule next { a => "never closed }
"#
    )));
}

#[test]
fn headers() {
    let texts: [&[u8]; 6] = [
        b"",
        b"rule r { a => b }",
        b"language trem, ir, ir;",
        b"language term; language ir { }",
        b"\xFF\xFEl\0a\0",
        b"language term; rule r { `a => b }",
    ];
    assert_snapshot!(texts.map(|text| mistakes(compile(text))).concat());
}

#[test]
fn variables() {
    assert_snapshot!(mistakes(compile(
        r#"language term;
rule r {
    f($count) => g($cuont);
    f($x) | g(_) => h($x);
    f(!$x) => $x;
    f($a) where $a is g($x) or $a is h => $x;
    f($a) where not $a is g($x) => $x;
    f($a) => if $a is g($x) { $x } else { $x };
    f(private) => $inner;
    f(g($x*), $x) => a;
    f($x, $x...) => a;
    f($xs...) => children($xs);
    f($x) => for $y in $x { $y };
    f($x) => $root[$x... := a];
    f($root) => a;
    f($x) where $x => a;
    f($xs...) => $xs * 2;
    f($x) where $x is [a, b] => a;
}
pattern private = g($inner);
fn twice($a, $a) = $a;
"#
    )));
}

#[test]
fn patterns() {
    assert_snapshot!(mistakes(compile(
        r#"language term;
rule r {
    rec r(a | @r) => a;
    rec r(any(@r)) => a;
    rec round(f(@ruond)) => a;
    f(![a, b]) => a;
    a* => a;
    pair(a) => a;
    f("a$b", "\q") => a;
}
pattern pair($a, $b) = p($a, $b);
pattern ping = f(pong);
pattern pong = f(ping);
"#
    )));
}

#[test]
fn kinds() {
    assert_snapshot!(mistakes(compile(
        r#"language ir;
rule r {
    brnach(...) => [];
    no_such_kind(_) => [];
    add(_) => [];
    add(_, _, _+) => [];
    call => [];
    add(`return;`, _) => [];
    cast(1, _) => [];
    add($a, $b) => add($a, `f();`);
    add($a, $b) => subtract($a, $b, 1);
    call($f, $xs...) => add($f, $xs);
    add($a, $b) => field;
    add($a, $b) => revrese([$a]);
    add($a, $b) => len($a, $b);
    add($a, $b) => $a == $b;
    add(-1, _) => [];
}
"#
    )));
}

#[test]
fn fragments() {
    assert_snapshot!(mistakes(compile(
        r#"language ir;
rule r {
    `old($a)` => `renewed($a +)`;
    `old($a)` => `
        first($a);
        second($a $a);
    `;
    `old($a /* why */)` => [];
    `old($as...)` => `1 + $as`;
    `old($as...)` => `renewed(...)`;
    `old(${f(})` => [];
    `old($ )` => [];
    exrp`old` => [];
    `old($a)` => `f(${`return;`})`;
    `old($a)` => $a ensure `f($a)`;
}
"#
    )));
}

#[test]
fn results_and_strategies() {
    assert_snapshot!(mistakes(compile(
        r#"language term;
rule report { a => [warn "nested"]; a => warning "level"; $x where $x ~ "(" => a }
rule report { a => b }
fn complain($x) = error "no";
strategy main = innermots(report) then repotr;
strategy endless = try(endless) | report;
"#
    )));
}

#[test]
fn imports() {
    let importing = |main: &str| {
        mistakes(compile_files(&[
            ("main.rw", main.as_bytes()),
            ("lib/a.rw", b"language term; import \"../main.rw\";"),
            ("left.rw", b"language term; fn side() = left;"),
            ("right.rw", b"language term; fn side() = right; fn broken() = $nothing;"),
        ]))
    };
    let mains = [
        r#"language term; import "lib/a.rw";"#,
        r#"language term; import "missing";"#,
        r#"language term, ir; import "left.rw";"#,
        r#"language term; import "left"; import "right"; rule r { a => f(side, broken) }"#,
    ];
    assert_snapshot!(mains.map(importing).concat());
}

#[test]
fn limits() {
    let deep = |open: &str, close: &str| format!("{}a{}", open.repeat(50_000), close.repeat(50_000));
    let doubling: String = (0..60).map(|level| format!("pattern p{} = f(p{level}, p{level});\n", level + 1)).collect();
    let texts = [
        format!("language term; rule r {{ {} => a }}", deep("f(", ")")),
        format!("language term; rule r {{ a => {} }}", deep("1 + ", "")),
        format!("language ir; rule r {{ `{}` => [] }}", deep("f(", ")")),
        format!("language ir; rule r {{ _ => {} }}", deep("`${", "}`")),
        format!("language term; rule r {{ p60 => a }}\npattern p0 = a;\n{doubling}"),
    ];
    assert_snapshot!(texts.map(|text| mistakes(compile(text))).concat());
    assert_eq!(compile(format!("language term; rule r {{ {} }}", "a => $x;".repeat(10_000))).unwrap_err().len(), 50);
}

#[test]
fn no_prefix_of_a_file_makes_the_compiler_or_the_renderer_panic() {
    let text =
        "language ir;\r\n/// é\r\nrule r { `f(${$x:\"é\"}, $ys...)` where $x ~ \"a\" => warn \"\\u{e9} ${text($x)}\" }";
    assert!(compile(text).is_ok());
    for end in 0..text.len() {
        for damaged in [&text.as_bytes()[..end], &[&text.as_bytes()[..end], &text.as_bytes()[end + 1..]].concat()] {
            for diagnostic in compile(damaged).err().unwrap_or_default() {
                assert!(diagnostic.render(false).contains("main.rw:"));
            }
        }
    }
}
