//! Puts into words what a rule does at one place. Whether it fires is taken from a real run of all rules; the trials of
//! its arms say why.

use std::path::Path;

use rwc_matcher::diagnostics::{Finding, Outcome, Problem, ProblemKind};
use rwc_matcher::inspect::explain::{Attempt, Cause, Mismatch, Scene, Trial, Verdict};
use rwc_matcher::ir::{Pattern, RuleFile};
use rwc_matcher::term::Span;
use rwc_rulelang::{ArmMap, Place, RuleMap};

use crate::report::excerpt::{code, located, marked};
use crate::report::names::{format_location, level_name};
use crate::report::text::{BOLD, Colour, visible_on_one_line};

pub struct Explainer<'e> {
    pub scene: &'e Scene<'e>,
    pub outcome: &'e Outcome,
    pub path: &'e Path,
    pub text: &'e [u8],
    pub colour: Colour,
}

pub struct Explanation {
    pub name: String,
    pub fires: bool,
    /// Whether any code here is like the beginning of one of its patterns.
    pub is_near: bool,
    pub text: String,
}

/// One arm, and where it was written.
struct Arm<'a> {
    rule: &'a str,
    /// Whether a strategy runs it.
    is_step: bool,
    pattern: &'a Pattern,
    map: &'a ArmMap,
    file: &'a rwc_rulelang::Source,
}

impl Explainer<'_> {
    /// The file and the rule come with their indices.
    pub fn rule(
        &self,
        (index, file): (usize, &RuleFile),
        (number, map): (usize, &RuleMap),
        is_skipped: bool,
    ) -> Explanation {
        let (rule, attempts, is_step) = (&file.rules[number], self.scene.attempts(index, number), file.main.is_some());
        let own = self.outcome.findings.iter().filter(|finding| finding.rule == rule.name && !is_skipped);
        let touching = own.filter(|finding| self.scene.touches(finding.location.span));
        let (here, around): (Vec<_>, Vec<_>) = touching.partition(|finding| self.scene.concerns(finding.location.span));
        let trials = || attempts.iter().flat_map(Attempt::trials);
        let is_changed = |trial: &Trial| {
            matches!(trial.verdict, Verdict::Rewrites(_)) && self.rewrites_at(trial.span).next().is_some()
        };
        let (fires, Place { source, span }) = (!here.is_empty(), &map.name);
        let answer = match fires {
            true => "fires",
            // The steps of a traversal make one edit, which is listed under only one of their rules.
            false if is_step && !is_skipped && trials().any(is_changed) => "may fire",
            false => "does not fire",
        };
        let heading = self.colour.paint(BOLD, format!("Rule `{}` {answer} here", rule.name));
        let mut text = format!("{heading} ({})\n", format_location(&source.path, located(&source.text, *span)));
        if is_skipped {
            text += "  `skip` in rwc.toml names it.\n";
        } else if attempts.is_empty() {
            text += "  There is no code at this place.\n";
        }
        let arms = rule.arms.iter().zip(&map.arms);
        let arms = arms.map(|(written, map)| Arm {
            rule: &rule.name,
            is_step,
            pattern: &written.arm.pattern,
            map,
            file: source,
        });
        text += &self.arms(&arms.collect::<Vec<_>>(), &attempts);
        for finding in around.iter().filter(|_| !fires) {
            text += &format!(
                "  It fires at {}, on code that includes this place.\n",
                format_location(self.path, finding.location)
            );
        }
        if is_step && !(fires && trials().any(Trial::wins)) {
            text += "  It runs under `strategy main`, which may first change this code, or not try the rule here.\n";
        }
        let comes_near = |attempt: &Attempt| !matches!(attempt, Attempt::Missed(Mismatch { progress: 0 | 1, .. }));
        let is_near = fires || !around.is_empty() || attempts.iter().any(comes_near);
        Explanation { name: rule.name.to_string(), fires, is_near, text }
    }

    /// What stands in the way of all rules.
    pub fn obstacles(&self) -> Vec<String> {
        let unparsed = self.scene.unparsed().map(|span| {
            format!("This code could not be parsed, so no rule matches in it.\n{}", self.in_source(span, ""))
        });
        let failures = self.outcome.problems.iter().filter(|problem| problem.kind == ProblemKind::Failed);
        unparsed
            .chain(failures.map(|failure| format!("No rule fires in this file.\n{}", self.problem(failure))))
            .collect()
    }

    /// Once an arm has won at a place, it is of no interest what the later ones would do.
    fn arms(&self, arms: &[Arm], attempts: &[Attempt]) -> String {
        let (mut text, mut won) = (String::new(), Vec::new());
        for (index, (arm, attempt)) in arms.iter().zip(attempts).enumerate() {
            let name = if arms.len() == 1 { "It".to_owned() } else { format!("Arm {}", index + 1) };
            if let (Attempt::Missed(mismatch), []) = (attempt, &won[..]) {
                text += &format!("  {name} does not match.\n{}", self.mismatch(arm, mismatch));
            }
            let open = attempt.trials().iter().filter(|trial| !won.contains(&trial.span));
            text.extend(open.map(|trial| format!("  {name} {}", self.trial(arm, trial))));
            won.extend(attempt.trials().iter().filter(|trial| trial.wins()).map(|trial| trial.span));
        }
        text
    }

    fn mismatch(&self, arm: &Arm, mismatch: &Mismatch) -> String {
        let places = arm.map.places(arm.pattern, mismatch.part);
        let whole = Place { source: arm.file.clone(), span: arm.map.pattern };
        let innermost = places.last().copied().unwrap_or(&whole);
        let is_in_arm = |place: &&&Place| place.source.path == whole.source.path && whole.span.contains(place.span);
        let outer = places
            .iter()
            .take_while(is_in_arm)
            .last()
            .filter(|outer| !is_in_arm(&&innermost) && ***outer != *innermost);
        let (wanted, found) = match mismatch.cause {
            Cause::Differs if mismatch.progress == 0 && matches!(mismatch.part, Pattern::Node(..) | Pattern::Or(_)) => {
                ("nothing here is of this kind".to_owned(), None)
            }
            Cause::Differs => ("this part fails".to_owned(), Some("on this")),
            Cause::Missing => ("nothing matches this part".to_owned(), Some("in this, or after it")),
            Cause::Surplus => ("this has no room for more".to_owned(), Some("but there is this")),
            Cause::Unequal(variable, earlier) => {
                let earlier = earlier.map_or("other code".to_owned(), |span| code(&self.text[span]));
                (format!("${} is already {earlier}", arm.map.variables[variable.0 as usize]), Some("but this differs"))
            }
        };
        let mut text: String =
            outer.iter().map(|outer| self.in_rules(&outer.source, outer.span, "in this named pattern")).collect();
        text += &self.in_rules(&innermost.source, innermost.span, &wanted);
        text.extend(
            mismatch.span.zip(found).map(|(span, found)| {
                self.in_source(span, if span.is_empty() { "but it is absent here" } else { found })
            }),
        );
        text
    }

    fn trial(&self, arm: &Arm, trial: &Trial) -> String {
        let mut values = Vec::new();
        for (variable, value) in &trial.bindings {
            let name = &arm.map.variables[variable.0 as usize];
            values.extend((!name.is_empty()).then(|| format!("    ${name} = {}\n", code(value))));
        }
        let (summary, details) = match &trial.verdict {
            Verdict::Stopped { from_last, operands, undecided } => {
                let condition = arm.map.conditions.iter().nth_back(*from_last);
                for (span, value) in condition.iter().flat_map(|condition| &condition.operands).zip(operands) {
                    let written = visible_on_one_line(&arm.file.text[span.range()]);
                    values.extend(value.iter().map(|value| format!("    {written} = {}\n", code(value))));
                }
                let reason = undecided.as_ref().map(|reason| visible_on_one_line(reason.as_bytes()));
                let span = condition.map_or(arm.map.pattern, |condition| condition.span);
                let summary = if undecided.is_some() {
                    "matches, but its guard is undecided."
                } else {
                    "matches, but its guard is false."
                };
                (summary, self.in_rules(arm.file, span, reason.as_deref().unwrap_or("this is false")))
            }
            Verdict::Undecided(reason) => ("matches, but is undecided.", indented(reason)),
            Verdict::Failed(reason) => ("matches, but fails.", indented(reason)),
            Verdict::Suppressed => ("matches, but an `rwc: ignore` comment keeps it away.", String::new()),
            Verdict::NotCode => {
                ("matches, but this is not code: it is unparsed, or a macro pastes or quotes it.", String::new())
            }
            Verdict::Reports => self.fate(arm, trial.span, None),
            Verdict::Rewrites(result) => self.fate(arm, trial.span, Some(result)),
        };
        format!("{summary}\n{}{}{details}", self.in_source(trial.span, ""), values.concat())
    }

    /// What has become of a match in the real run.
    fn fate(&self, arm: &Arm, span: Span, result: Option<&[u8]>) -> (&'static str, String) {
        let Outcome { findings, problems, .. } = self.outcome;
        let is_here = |other: Span| {
            // A rewrite of an expression may take its statement's place.
            let is_its_statement = || self.text[Span::new(span.end, other.end)].trim_ascii() == b";";
            other == span || (other.start == span.start && other.contains(span) && is_its_statement())
        };
        let own = findings.iter().find(|finding| *finding.rule == *arm.rule && is_here(finding.location.span));
        if let Some(finding) = own {
            return (
                "matches.",
                indented(&match &finding.replacement {
                    Some(new) if new.is_empty() => "The code is deleted.".to_owned(),
                    Some(new) => format!("The code becomes {}.", code(new)),
                    None => format!("{}: {}", level_name(finding.level), finding.message),
                }),
            );
        }
        let names_rule = |problem: &&Problem| problem.message.contains(&format!("`{}`", arm.rule));
        let refusals = || problems.iter().filter(|problem| problem.kind == ProblemKind::Refused).filter(names_rule);
        let comes_first = |other: Span| other.contains(span) || (other.start < span.start && other.overlaps(span));
        let mut doubts = problems.iter().filter(|problem| problem.kind == ProblemKind::Undecided);
        if let Some(refusal) = refusals().find(|problem| problem.location.span.overlaps(span)) {
            ("matches, but the edit is refused.", self.problem(refusal))
        } else if result.is_some_and(|result| self.text[span] == *result) {
            ("matches, but its result is the code that is there.", String::new())
        } else if let Some(doubt) = doubts.find(|problem| problem.location.span == span) {
            ("matches, but an earlier arm or rule is undecided, so nothing is rewritten.", self.problem(doubt))
        } else if let Some(change) = self.rewrites_at(span).next().filter(|_| arm.is_step) {
            let label = format!("the change is listed under `{}`", change.rule);
            ("matches, in code that the run changes.", self.in_source(change.location.span, &label))
        } else if let Some(winner) = self.rewrites_at(span).rfind(|finding| comes_first(finding.location.span)) {
            let summary = match winner.location.span == span {
                true => "matches, but an earlier rule takes the place.",
                false => "matches, but an outer rewrite does not carry this code over.",
            };
            (summary, self.in_source(winner.location.span, &format!("`{}` rewrites this", winner.rule)))
        } else if let Some(refusal) = refusals().next() {
            ("matches, but the edit falls with another one that is refused.", self.problem(refusal))
        } else {
            (
                "matches, but the run leaves this code as it is.",
                result.map(|result| indented(&format!("Its result is {}.", code(result)))).unwrap_or_default(),
            )
        }
    }

    /// Outermost first.
    fn rewrites_at(&self, span: Span) -> impl DoubleEndedIterator<Item = &Finding> {
        self.outcome
            .findings
            .iter()
            .filter(move |finding| finding.replacement.is_some() && finding.location.span.overlaps(span))
    }

    fn problem(&self, problem: &Problem) -> String {
        indented(&format!("{}: {}", format_location(self.path, problem.location), problem.message))
    }

    fn in_source(&self, span: Span, label: &str) -> String {
        marked(self.path, self.text, span, label, self.colour)
    }

    fn in_rules(&self, file: &rwc_rulelang::Source, span: Span, label: &str) -> String {
        marked(&file.path, &file.text, span, label, self.colour)
    }
}

fn indented(line: &str) -> String {
    format!("    {}\n", visible_on_one_line(line.as_bytes()))
}
