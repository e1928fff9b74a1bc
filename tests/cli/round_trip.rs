//! Seeded properties of printing and reading: a random term in a random context reads back as that term, and damaged
//! source is neither changed nor a cause of panic.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Project;

const SAMPLES: usize = 150;

struct Grammar {
    language: &'static str,
    unary: &'static [&'static str],
    binary: &'static [&'static str],
}

const C: Grammar = Grammar {
    language: "c",
    unary: &["negate", "positive", "logical_not", "bit_not", "dereference", "size_of"],
    binary: &["add", "subtract", "multiply", "shift_left", "less", "equal", "bit_and", "logical_or", "comma", "index"],
};
const FORTRAN: Grammar = Grammar {
    language: "fortran",
    unary: &["negate", "logical_not"],
    binary: &["add", "subtract", "multiply", "divide", "power", "less", "equal", "logical_and", "logical_or"],
};
const IR: Grammar = Grammar {
    language: "ir",
    unary: &["negate", "logical_not", "dereference"],
    binary: &["add", "subtract", "multiply", "shift_left", "less", "equal", "bit_and", "logical_or", "index"],
};

#[test]
fn a_random_term_reads_back_in_c() {
    let contexts = ["g(@, 1);", "x = 2 * @ + 1;", "x = -@;", "x = @[0];", "if (@) x = c ? @ : 0;", "x = 1 - @;"];
    reads_back(&C, "t.c", ["void t(void) {\n", "}\n"], &contexts);
    reads_back(
        &C,
        "t.c",
        ["", ""],
        &["#define M 2 * @ + 1", "int v[] = { @, 1 };", "enum { E = @ };", "int w = (int) @;"],
    );
}

#[test]
fn a_random_term_reads_back_in_fortran() {
    let contexts =
        ["      call g(@, 1)", "      x = 2 * @ + 1", "      x = -@", "      x = @ ** 2", "      if (@) x = 1"];
    for file in ["t.f", "t.f90"] {
        reads_back(&FORTRAN, file, ["      subroutine t\n", "      end\n"], &contexts);
    }
}

#[test]
fn a_random_term_reads_back_in_the_ir() {
    reads_back(&IR, "t.ir", ["unit main() {\n", "}\n"], &["g(@, 1);", "x = 2 * @ + 1;", "x = -@;", "x = @[0];"]);
}

#[test]
fn damaged_source_stays_as_it_is() {
    let c = "#define M(a) do { f(a ## 1); } while (0)\nstruct s { int a, *b[2]; };\n#if X\nint f(int x) { /* c */ return (T)x ? \"s\" : 'c'; }\n#endif\n";
    let fortran = "      SUBROUTINE T(X)\nC note\n!$OMP PARALLEL DO\n      DO 10 I = 1,\n     $ 2\n   10 IF (X .EQ. 1) CALL F('A', 2HAB) ! &\n      END\n";
    let (project, mut runner, mut files) = (Project::empty(), TestRunner::deterministic(), Vec::new());
    for (extension, text) in [("c", c), ("cpp", c), ("f", fortran), ("f90", fortran)] {
        let pieces = prop::collection::vec((0..text.len(), 1..30usize), 1..12);
        for index in 0..SAMPLES {
            let pieces = pieces.new_tree(&mut runner).unwrap().current();
            let damaged: String =
                pieces.iter().map(|&(start, len)| &text[start..(start + len).min(text.len())]).collect();
            files.push((format!("src/{index}.{extension}"), damaged));
        }
    }
    for (path, text) in &files {
        project.write(path, text);
    }
    project.write("same.rw", "language c, cpp, fortran;\nrule same { $code => $code }\n");
    let run = project.rwc("apply same.rw src");
    assert!(!run.stderr.contains("panicked") && run.stderr.contains(" 0 rewrites"), "{}", run.stderr);
    for (path, text) in &files {
        assert_eq!(project.read(path), *text, "{path}");
    }
}

/// Each context is a line in which `@` stands for the term.
fn reads_back(grammar: &Grammar, file: &str, [head, tail]: [&str; 2], contexts: &[&str]) {
    let (project, mut runner, terms) = (Project::empty(), TestRunner::deterministic(), terms(grammar));
    let terms: Vec<_> = (0..SAMPLES).map(|_| terms.new_tree(&mut runner).unwrap().current()).collect();
    let (mut source, mut arms) = (head.to_owned(), String::new());
    for (index, term) in terms.iter().enumerate() {
        source += &(contexts[index % contexts.len()].replace('@', &format!("hole{index}()")) + "\n");
        arms += &format!("call(\"hole{index}\") => {term};\n");
    }
    project.write(file, source + tail);
    project.write("fill.rw", format!("language {};\nrule fill {{\n{arms}}}\n", grammar.language));
    let parsed = || without_layout(&project.rwc(&format!("parse {file}")).assert_exit_code(0).stdout.to_string());
    let fill = |tree: String, (index, term): (usize, &String)| tree.replace(&format!("call(\"hole{index}\")"), term);
    let wanted = without_layout(&terms.iter().enumerate().fold(parsed(), fill));
    project.rwc(&format!("apply fill.rw {file}")).assert_exit_code(0);
    assert_eq!(parsed(), wanted, "{}", project.read(file));
}

fn terms(grammar: &Grammar) -> impl Strategy<Value = String> + use<> {
    let (unary, binary) = (prop::sample::select(grammar.unary), prop::sample::select(grammar.binary));
    let leaves =
        prop::sample::select(&["\"a\"", "\"a_name_that_is_long_enough_to_wrap\"", "1"][..]).prop_map(String::from);
    leaves.prop_recursive(4, 16, 2, move |inner| {
        let unary = (unary.clone(), inner.clone()).prop_map(|(kind, operand)| format!("{kind}({operand})"));
        let binary =
            (binary.clone(), inner.clone(), inner).prop_map(|(kind, left, right)| format!("{kind}({left},{right})"));
        prop_oneof![unary, binary]
    })
}

/// Without blanks, and without the parentheses that are nodes in Fortran.
fn without_layout(tree: &str) -> String {
    let (mut plain, mut is_dropped) = (String::new(), Vec::new());
    for piece in tree.split_whitespace().collect::<String>().split_inclusive(['(', ')', ',']) {
        if piece.ends_with('(') {
            is_dropped.push(piece == "parentheses(");
        }
        match piece.strip_suffix(')') {
            Some(inside) if is_dropped.pop() == Some(true) => plain += inside,
            _ if piece == "parentheses(" => {}
            _ => plain += piece,
        }
    }
    plain
}
