//! `rwc new`: writes a rule file and its first golden test, which passes. It overwrites nothing.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rwc_project::change_set::FileUpdate;

use crate::paths::{RULE_EXTENSION, TESTS_EXTENSION, is_rule_file};
use crate::report::text::shown_path;
use crate::report::{Console, FileReport, Status};
use crate::write::write_files;

#[derive(clap::Args)]
pub struct Options {
    /// The rule file to write, such as rules/safe-copy
    name: PathBuf,
    /// The language of the rule
    #[arg(short, long, value_enum, default_value = "c")]
    language: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    C,
    Fortran,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    let (language, extension, arm, input) = match options.language {
        Template::C => ("c", "c", "`old($x)` => `renewed($x)`", "void example(int n) {\n    old(n + 1);\n}\n"),
        Template::Fortran => (
            "fortran",
            "f90",
            "`call old($x)` => `call renewed($x)`",
            "subroutine example(n)\n  call old(n + 1)\nend subroutine\n",
        ),
    };
    let path =
        if is_rule_file(&options.name) { options.name } else { options.name.with_added_extension(RULE_EXTENSION) };
    let stem = path.file_stem().filter(|_| is_rule_file(&path)).context("NAME must end in the name of a file")?;
    let name = stem.to_string_lossy().replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let rules_named = |name: &str| {
        format!("language {language};\n\n/// Say here why the old code should go.\nrule {name} {{\n    {arm}\n}}\n")
    };
    // A file's name may be a keyword, or start with a digit.
    let rules = Some(rules_named(&name)).filter(|rules| compiles(rules));
    let rules = rules.unwrap_or_else(|| rules_named(&format!("rule_{name}")));
    let tests = path.with_extension(TESTS_EXTENSION);
    let files = [
        (path.clone(), rules),
        (tests.join(format!("basic.in.{extension}")), input.to_owned()),
        (tests.join(format!("basic.out.{extension}")), input.replace("old", "renewed")),
    ];
    for (path, _) in &files {
        ensure!(path.symlink_metadata().is_err(), "{} exists already; choose another name", shown_path(path));
    }
    fs::create_dir_all(&tests).with_context(|| format!("cannot create {}", shown_path(&tests)))?;
    let updates = files.map(|(path, text)| FileUpdate { path, old: None, new: Some(text.into_bytes()) });
    write_files(&updates, &tests, &mut FileReport::default())?;
    updates.iter().for_each(|update| console.result(format!("{}\n", shown_path(&update.path)).as_bytes()));
    console.summary(format_args!("Edit these, and run `rwc test {}`.", shown_path(&path)));
    Ok(Status::Success)
}

fn compiles(rules: &str) -> bool {
    let source = rwc_rulelang::Source::new("", rules);
    rwc_rulelang::compile(&source, &crate::workspace::languages::all(), |_| true, &rwc_project::file_system::read_file)
        .is_ok()
}
