//! Runs what the README and the book show. Each page has a scratch folder, which starts with the sample project.
//!
//! - A block with `file=PATH` after its language is written to that path.
//! - In a `console` block, each `$ command` runs, and must print what follows it. A line `...` stands for any lines.
//! - A block that is written to `rwc.toml` must be valid settings.
//! - Any other `rw` block must compile, as C's rules if it names no language.
//! - No other block may show a command of rwc.
//!
//! A page ends at a command that needs a program which is not installed.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Project, REPOSITORY, has_tool};

/// What a command may need beyond a shell and its usual tools, by a word in it.
const TOOLS: [(&str, &str); 8] = [
    ("make", "make"),
    ("python3", "python3"),
    ("git", "git"),
    ("gfortran", "gfortran"),
    ("fc", "gfortran"),
    ("c++", "g++"),
    ("cc", "gcc"),
    ("--verify", "gcc"),
];

#[test]
fn every_page_shows_what_really_happens() {
    let chapters = ignore::Walk::new(Path::new(REPOSITORY).join("book/src")).map(|entry| entry.unwrap().into_path());
    let pages = chapters.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let commands: usize = pages.chain([Path::new(REPOSITORY).join("README.md")]).map(|page| run_page(&page)).sum();
    assert!(commands > 0);
}

/// With `BLESS=1`, this writes the pages.
#[test]
fn the_pages_of_kinds_and_built_ins_are_what_the_binary_prints() {
    let project = Project::empty();
    let languages: Vec<_> = rwc_bridges::languages().iter().map(|language| language.bridge.name()).collect();
    for (page, option) in [("kinds.md", ""), ("builtins.md", "--builtins")] {
        let path: PathBuf = [REPOSITORY, "book/src", page].iter().collect();
        let text = fs::read_to_string(&path).unwrap();
        let mut wanted = text.split("\n## ").next().unwrap().to_owned();
        for language in &languages {
            wanted += &format!(
                "\n## {language}\n\n{}",
                project.rwc(&format!("kinds {language} {option}")).assert_exit_code(0).stdout
            );
        }
        if std::env::var_os("BLESS").is_some() {
            fs::write(&path, &wanted).unwrap();
        } else {
            assert!(text == wanted, "{page} is out of date; run `BLESS=1 cargo test the_pages_of_kinds`");
        }
    }
}

/// Returns the number of commands.
fn run_page(page: &Path) -> usize {
    println!("page: {}", page.display());
    let (project, text, mut commands) = (Project::empty(), fs::read_to_string(page).unwrap(), 0);
    project.shell(&format!("mkdir tests && cp -r '{REPOSITORY}/tests/sample' tests")).assert_exit_code(0);
    for block in Regex::new(r"(?ms)^```([^\n`]*)\n(.*?)^```$").unwrap().captures_iter(&text) {
        let (info, body) = (&block[1], &block[2]);
        if let Some((_, path)) = info.split_once("file=") {
            project.write(path, body);
            if path == "rwc.toml" {
                project.rwc("parse --stats tests/sample --allow-empty").assert_exit_code(0);
            }
        } else if info == "console" {
            for session in format!("\n{body}").split("\n$ ").skip(1) {
                let words: Vec<_> = session.lines().next().unwrap().split([' ', '"']).collect();
                if !TOOLS.iter().all(|(word, tool)| !words.contains(word) || has_tool(tool)) {
                    return commands;
                }
                run_command(&project, session);
                commands += 1;
            }
        } else if body.starts_with("language ") || (info == "rw" && !body.starts_with("{{#include")) {
            let heading = if body.starts_with("language ") { "" } else { "language c;\n" };
            project.write("example.rw", format!("{heading}{body}"));
            project.rwc("rules example.rw").assert_exit_code(0);
        } else {
            let is_command = |line: &str| line.starts_with("rwc ") || line.starts_with("$ ");
            assert!(!body.lines().any(is_command), "only a `console` block is run:\n{body}");
        }
    }
    commands
}

fn run_command(project: &Project, session: &str) {
    let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
    let actual = project.shell(&format!("exec 2>&1; {}", command.replace("cargo run --release --", "rwc"))).stdout;
    let actual: String = actual.to_string().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    let times = Regex::new(r"\d+ ms$").unwrap();
    let line_pattern = |line: &str| match line.trim_end() {
        "..." => r"(.*\n)*".to_owned(),
        line => format!("{}\n", times.replace(&regex::escape(line), r"\d+ ms")),
    };
    let pattern = format!("^{}$", expected.lines().map(line_pattern).collect::<String>());
    assert!(
        Regex::new(&pattern).unwrap().is_match(&actual),
        "$ {command}\nis shown as\n{expected}\nbut prints\n{actual}"
    );
}
