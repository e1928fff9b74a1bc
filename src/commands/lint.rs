//! `rwc lint`: reports rules that never run, that collide, or that no test covers.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rwc_matcher::diagnostics::Level;

use crate::config::Config;
use crate::report::{Console, Format, Reporter, Status, format_count};
use crate::rule_tools::lint;
use crate::workspace::rules::Rules;

#[derive(clap::Args)]
pub struct Options {
    /// Rule files, folders of them or std: packs [default: those of rwc.toml]
    #[arg(value_name = "RULES")]
    rules: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also note rules that only their guards keep from colliding
    #[arg(long)]
    guarded: bool,
}

pub fn run(options: Options, console: &mut Console) -> Result<Status> {
    ensure!(options.format != Format::Sarif, "`rwc lint` writes no SARIF log; use `--format json` or `github`");
    let rules = if options.rules.is_empty() { Config::nearest()?.rules } else { options.rules };
    ensure!(
        !rules.is_empty(),
        "no rules given; name a .rw file, a folder of them or a std: pack, or list them in rwc.toml"
    );
    let files = Rules::Paths(rules).files()?;
    let mut remarks = lint::remarks(&files)?;
    remarks.retain(|remark| options.guarded || remark.finding.level > Level::Note);
    let (reporter, mut out) = (Reporter::new(options.format, &Default::default(), console), Vec::new());
    for of_file in remarks.chunk_by(|left, right| left.file.path == right.file.path) {
        let (file, findings) = (&of_file[0].file, of_file.iter().map(|remark| &remark.finding));
        reporter.list(&mut out, &file.path, Some(&file.text), findings);
    }
    console.result(&out);
    console.summary(format!("{}, {}", format_count(files.len(), "rule file"), format_count(remarks.len(), "finding")));
    Ok(if remarks.is_empty() { Status::Success } else { Status::Negative })
}
