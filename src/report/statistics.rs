//! Counts what a run did, for its summary and its exit status.

use std::ops::AddAssign;
use std::time::Duration;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// The run worked, and found findings, a failed case, or no match.
    Negative = 1,
    Failed = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunStatistics {
    pub files: usize,
    pub rewritten_files: usize,
    pub rewrites: usize,
    /// The findings that are not rewrites.
    pub findings: usize,
    pub refusals: usize,
    pub undecided_matches: usize,
    /// The pieces of unparsed code that may hide a match.
    pub unparsed_regions: usize,
    pub failures: usize,
    /// The rewrites that the compiler has checked, if it was asked to.
    pub verified: Option<usize>,
}

impl RunStatistics {
    /// The status of a run that fails only if a file does.
    pub fn get_status(&self, is_negative: bool) -> Status {
        match (self.failures, is_negative) {
            (1.., _) => Status::Failed,
            (0, true) => Status::Negative,
            (0, false) => Status::Success,
        }
    }

    /// One line. `rewrite_noun` says whether the rewrites were made.
    pub fn format_summary(&self, rewrite_noun: &str, duration: Duration) -> String {
        let mut rewrites = format_count(self.rewrites, rewrite_noun);
        if self.rewritten_files > 0 {
            rewrites += &format!(" in {}", format_count(self.rewritten_files, "file"));
        }
        let mut parts = vec![format_count(self.files, "file"), rewrites];
        parts.extend(self.verified.map(|count| format!("{count} checked by the compiler")));
        parts.push(format_count(self.refusals, "refusal"));
        let optional_counts = [
            (self.findings, "finding"),
            (self.undecided_matches, "undecided match"),
            (self.unparsed_regions, "unparsed region"),
            (self.failures, "error"),
        ];
        parts.extend(
            optional_counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| format_count(count, noun)),
        );
        format!("{}, {} ms", parts.join(", "), duration.as_millis())
    }
}

impl AddAssign for RunStatistics {
    fn add_assign(&mut self, other: RunStatistics) {
        self.files += other.files;
        self.rewritten_files += other.rewritten_files;
        self.rewrites += other.rewrites;
        self.findings += other.findings;
        self.refusals += other.refusals;
        self.undecided_matches += other.undecided_matches;
        self.unparsed_regions += other.unparsed_regions;
        self.failures += other.failures;
        self.verified = [self.verified, other.verified].into_iter().flatten().reduce(|left, right| left + right);
    }
}

pub fn format_count(count: usize, noun: &str) -> String {
    let suffix = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{suffix}")
}
