//! Reduces source text to what is not layout. It shares no code with the parsers that it helps to test.

use std::sync::LazyLock;

use regex::Regex;

pub fn tokens(text: &str, extension: &str) -> Vec<String> {
    match extension {
        "f" | "f90" => fortran(text, extension == "f"),
        _ => c(text),
    }
}

/// The end of a directive is a token, and so is the name of a macro with the parenthesis that touches it.
fn c(text: &str) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let literals = r#"(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'"#;
        Regex::new(&format!(r"{literals}|define \w+\(|\w+|\+\+|--|->|&&|\|\||<<|>>|[-+*/<>=!]=|\S")).unwrap()
    });
    let joined = text.replace("\r\n", "\n").replace("\\\n", " ");
    let marked = |line: &str| format!("{line}\n{}", if line.trim_start().starts_with('#') { "@" } else { "" });
    let text: String = joined.lines().map(marked).collect();
    TOKEN.find_iter(&text).map(|token| token.as_str().trim().to_owned()).collect()
}

/// The statements, each with its sentinel and without blanks or case outside strings; then the sorted comments.
fn fortran(text: &str, is_fixed: bool) -> Vec<String> {
    let pattern = |fixed, free| Regex::new(if is_fixed { fixed } else { free }).unwrap();
    let sentinel = pattern(r"^[cC*!](\$[a-zA-Z]*)", r"^\s*!(\$\w*)");
    let comment_line = pattern(r"^([cC*]| {0,4}!| {6,}!|\s*$)", r"^\s*(!|$)");
    let tab_form = Regex::new(r"^(\d*)\t([1-9])?").unwrap();
    let (mut statements, mut comments) = (Vec::<(String, String)>::new(), Vec::new());
    let (mut continues, mut quote) = (false, None);
    for line in text.lines() {
        let (mark, mut line) = match sentinel.captures(line) {
            _ if line.starts_with('#') => {
                statements.push((line.to_owned(), "#".to_owned()));
                continue;
            }
            Some(found) => (found[1].to_lowercase(), " ".repeat(found[0].len()) + &line[found[0].len()..]),
            None if comment_line.is_match(line) => {
                comments.push(line.trim().chars().skip(1).collect::<String>());
                continue;
            }
            None => (String::new(), line.to_owned()),
        };
        if is_fixed {
            let spaced = |found: &regex::Captures| format!("{:5}{}", &found[1], found.get(2).map_or(" ", |_| "&"));
            let mut columns: Vec<char> = format!("{:72.72}", tab_form.replace(&line, spaced)).chars().collect();
            continues = !matches!(columns.remove(5), ' ' | '0');
            line = columns[if continues { 5 } else { 0 }..].iter().collect();
        }
        quote = quote.filter(|_| continues);
        let (code, comment) = line.split_at(line.find(|it| is_code(it, &mut quote) && it == '!').unwrap_or(line.len()));
        comments.push(comment.chars().skip(1).collect());
        assert!(code.trim_end().chars().count() <= 132, "past column 132: {code}");
        let piece = if is_fixed { code } else { code.trim().trim_start_matches('&').trim_end_matches('&') };
        match statements.last_mut() {
            Some((last_mark, statement)) if continues && *last_mark == mark => *statement += piece,
            _ => statements.push((mark, piece.to_owned())),
        }
        continues = !is_fixed && code.trim_end().ends_with('&');
    }
    let mut comments: Vec<String> =
        comments.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect();
    comments.sort();
    statements.iter().flat_map(|(mark, code)| squeezed(mark, code)).chain(comments).collect()
}

fn squeezed(mark: &str, code: &str) -> Vec<String> {
    let mut quote = None;
    let squeeze = |it: char| {
        if is_code(it, &mut quote) { Some(it.to_ascii_lowercase()).filter(|it| !it.is_whitespace()) } else { Some(it) }
    };
    let code: String = code.chars().filter_map(squeeze).collect();
    code.split(';').filter(|part| !part.is_empty()).map(|part| format!("{mark} {part}")).collect()
}

/// Whether the next character stands outside strings.
fn is_code(character: char, quote: &mut Option<char>) -> bool {
    if matches!(character, '\'' | '"') && quote.is_none_or(|open| open == character) {
        *quote = quote.xor(Some(character));
    }
    quote.is_none()
}
