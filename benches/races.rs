//! Measures the figures of the book's page on speed. It needs Linux, GNU time, and for the races `ast-grep`.
//!
//! ```text
//! cargo bench -- LINUX [WORKLOAD...]
//! cargo bench -- GCC cpp
//! ```
//!
//! LINUX is an unpacked kernel source tree. The workloads are `one-call`, `no-word`, `many-rules`, `start-up` and
//! `watch`. GCC is that of GCC 12, on which `cpp` runs the first three. To measure another build, set `RWC` to its path.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;
use serde_json::json;

const WORKLOADS: [&str; 5] = ["one-call", "no-word", "many-rules", "start-up", "watch"];

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (tree, picked) = arguments.split_first().context("usage: cargo bench -- LINUX [WORKLOAD...]")?;
    let scratch = tempfile::tempdir()?;
    let folders = ["kernel", "mm", "fs", "net"].map(|part| Path::new(tree).join(part)).into();
    let rwc = env::var("RWC").unwrap_or(env!("CARGO_BIN_EXE_rwc").to_owned());
    let bench = Bench { rwc, language: "c", folders, scratch: scratch.path() };
    let picked: Vec<&str> =
        if picked.is_empty() { WORKLOADS.into() } else { picked.iter().map(String::as_str).collect() };
    for workload in picked {
        println!("{workload}");
        match workload {
            "one-call" => bench.race(&[one_call()])?,
            "no-word" => bench.race(&[no_word()])?,
            "many-rules" => bench.race(&renames(bench.called_names()?))?,
            "cpp" => bench.race_on_cpp(Path::new(tree))?,
            "start-up" => bench.start_up()?,
            "watch" => bench.watch()?,
            _ => bail!("there is no workload {workload}; there are {WORKLOADS:?}"),
        }
    }
    Ok(())
}

struct Bench<'a> {
    rwc: String,
    language: &'static str,
    folders: Vec<PathBuf>,
    scratch: &'a Path,
}

/// In the notation of ast-grep, which also needs to be told the kind of the node.
struct Rewrite {
    old: String,
    new: String,
    kind: &'static str,
}

#[derive(PartialEq, PartialOrd)]
struct Cost {
    cpu_seconds: f64,
    wall_seconds: f64,
    megabytes: f64,
    matches: usize,
}

impl Bench<'_> {
    /// Both sides print every match, with its replacement, as JSON.
    fn race(&self, rewrites: &[Rewrite]) -> Result<()> {
        let (ours, theirs) = (self.write_rules(rewrites)?, self.scratch.join("rules.yml"));
        let documents: Vec<_> =
            rewrites.iter().enumerate().map(|(index, rewrite)| rewrite.for_ast_grep(index, self.language)).collect();
        fs::write(&theirs, documents.join("\n---\n"))?;
        let own = self.least_cost(3, &[&self.rwc, "check", "--format", "json"], &ours)?;
        if Command::new("ast-grep").arg("--version").output().is_err() {
            println!("  ast-grep is not installed");
            return Ok(());
        }
        let peer = self.least_cost(1, &["ast-grep", "scan", "--json=stream", "--rule"], &theirs)?;
        println!("  ratio of CPU times: {:.0}", peer.cpu_seconds / own.cpu_seconds);
        Ok(())
    }

    /// The three races on the front ends for C++ and Go, and on the analyser.
    fn race_on_cpp(&self, gcc: &Path) -> Result<()> {
        let entries =
            ["gcc/cp", "gcc/go", "gcc/analyzer"].into_iter().flat_map(|part| ignore::Walk::new(gcc.join(part)));
        let paths = entries.flatten().map(ignore::DirEntry::into_path);
        let folders = paths.filter(|path| path.extension().is_some_and(|extension| extension == "cc")).collect();
        let bench = Bench { rwc: self.rwc.clone(), language: "cpp", folders, scratch: self.scratch };
        bench.race(&[Rewrite::new("build_int_cst($A, $B)", "build_int_at($A, $B, 0)", "call_expression")])?;
        bench.race(&[no_word()])?;
        bench.race(&renames(bench.called_names()?))
    }

    fn least_cost(&self, runs: usize, command: &[&str], rules: &Path) -> Result<Cost> {
        let (figures, mut costs) = (self.scratch.join("figures"), Vec::new());
        for _ in 0..runs {
            let mut timed = Command::new("time");
            timed.args(["-qf", "%U %S %e %M", "-o"]).arg(&figures).args(command).arg(rules).args(&self.folders);
            let matches = timed.output().context("cannot run GNU time")?.stdout.lines().count();
            let figures: Vec<f64> = fs::read_to_string(&figures)?.split_whitespace().flat_map(str::parse).collect();
            let [user, system, wall_seconds, kilobytes] = figures[..] else { bail!("time gave {figures:?}") };
            costs.push(Cost { cpu_seconds: user + system, wall_seconds, megabytes: kilobytes / 1024.0, matches });
        }
        let least =
            costs.into_iter().reduce(|least, cost| if cost < least { cost } else { least }).context("no run")?;
        let (Cost { cpu_seconds, wall_seconds, megabytes, matches }, name) = (&least, command[0].rsplit('/').next());
        let name = name.unwrap_or_default();
        println!("  {name:9}{cpu_seconds:7.2} s CPU{wall_seconds:7.2} s wall{megabytes:5.0} MB{matches:7} matches");
        Ok(least)
    }

    /// The whole process, from its start to its end, on a file of one line.
    fn start_up(&self) -> Result<()> {
        let source = self.scratch.join("small.c");
        fs::write(&source, "void f(int n) { function_0(n, 1); }\n")?;
        for (count, runs) in [(1, 200), (1000, 20)] {
            let rules = self.write_rules(&renames((0..count).map(|index| format!("function_{index}")).collect()))?;
            let run = |_| {
                let started = Instant::now();
                Command::new(&self.rwc).arg("check").args([&rules, &source]).output().map(|_| started.elapsed())
            };
            println!("  {count:4} rules: {}", spread((0..runs).map(run).collect::<Result<_, _>>()?));
        }
        Ok(())
    }

    /// The time from saving a copy of `kernel/fork.c` to the summary, with all the folders loaded.
    fn watch(&self) -> Result<()> {
        let (edited, text) = (self.scratch.join("edited.c"), fs::read_to_string(self.folders[0].join("fork.c"))?);
        fs::write(&edited, &text)?;
        let mut command = Command::new(&self.rwc);
        command.arg("watch").arg(self.write_rules(&[one_call()])?).args(&self.folders).arg(&edited);
        let mut watch = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let lines = BufReader::new(watch.stderr.take().context("no pipe")?).lines().map_while(Result::ok);
        let (mut summaries, mut times) = (lines.filter(|line| line.starts_with("checked ")), Vec::new());
        summaries.next().context("the watch has ended")?;
        for edit in 1..=1000 {
            let (new, started) = (edited.with_extension("new"), Instant::now());
            fs::write(&new, format!("void *edit(void) {{ return kzalloc({edit}, 0); }}\n{text}"))?;
            fs::rename(&new, &edited)?;
            summaries.next().context("the watch has ended")?;
            times.push(started.elapsed());
            if [10, 100, 1000].contains(&edit) {
                let status = fs::read_to_string(format!("/proc/{}/status", watch.id()))?;
                let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or_default();
                println!("  memory after {edit:4} edits: {}", resident.trim());
            }
        }
        println!("  from saving to the summary: {}", spread(times));
        Ok(watch.kill().and_then(|()| watch.wait()).map(drop)?)
    }

    fn write_rules(&self, rewrites: &[Rewrite]) -> Result<PathBuf> {
        let rules: String = rewrites.iter().enumerate().map(|(index, rewrite)| rewrite.for_rwc(index)).collect();
        let path = self.scratch.join("rules.rw");
        fs::write(&path, format!("language {};\n{rules}", self.language))?;
        Ok(path)
    }

    /// Up to 500 functions, evenly picked from those that are called between 10 and 200 times at the start of a line.
    fn called_names(&self) -> Result<Vec<String>> {
        let (call, mut counts) =
            (Regex::new(r"(?-u)(?:\t|  )([A-Za-z]\w*_\w+) ?\(")?, BTreeMap::<String, usize>::new());
        for entry in self.folders.iter().flat_map(ignore::Walk::new) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "c" || extension == "cc") {
                for found in call.captures_iter(&fs::read(path)?) {
                    *counts.entry(String::from_utf8_lossy(&found[1]).into()).or_default() += 1;
                }
            }
        }
        counts.retain(|name, count| (10..=200).contains(count) && name != "static_assert");
        let step = (counts.len() / 500).max(1);
        Ok(counts.into_keys().step_by(step).take(500).collect())
    }
}

impl Rewrite {
    fn new(old: impl Into<String>, new: impl Into<String>, kind: &'static str) -> Rewrite {
        Rewrite { old: old.into(), new: new.into(), kind }
    }

    fn for_rwc(&self, index: usize) -> String {
        format!("rule r{index} {{ `{}` => `{}` }}\n", self.old, self.new).replace("$$$A", "$A...")
    }

    fn for_ast_grep(&self, index: usize, language: &str) -> String {
        let pattern = json!({ "context": format!("void f() {{ {}; }}", self.old), "selector": self.kind });
        json!({ "id": format!("r{index}"), "language": language, "rule": { "pattern": pattern }, "fix": self.new })
            .to_string()
    }
}

fn one_call() -> Rewrite {
    Rewrite::new("kzalloc($A, $B)", "kzalloc_at($A, $B, 0)", "call_expression")
}

fn no_word() -> Rewrite {
    Rewrite::new("$A = $A + $B", "$A += $B", "assignment_expression")
}

fn renames(names: Vec<String>) -> Vec<Rewrite> {
    let rename = |name| Rewrite::new(format!("{name}($$$A)"), format!("new_{name}($$$A)"), "call_expression");
    names.into_iter().map(rename).collect()
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    format!("median {median:.1?}, 95th percentile {slow:.1?}")
}
