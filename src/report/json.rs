//! One JSON object a line.

use std::borrow::Cow;
use std::path::Path;

use rwc_matcher::diagnostics::{Finding, Level, Location};
use serde::Serialize;

use super::names::level_name;
use super::text::put;

#[derive(Serialize)]
struct Record<'a> {
    file: Cow<'a, str>,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    rule: &'a str,
    level: &'static str,
    /// The code of the violation, if this is a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<Cow<'a, str>>,
}

pub fn write(out: &mut Vec<u8>, path: &Path, finding: &Finding, level: Level, code: Option<&'static str>) {
    let Location { start, end, .. } = finding.location;
    let record = Record {
        file: path.to_string_lossy(),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
        rule: &finding.rule,
        level: level_name(level),
        code,
        message: &finding.message,
        replacement: finding.replacement.as_deref().map(String::from_utf8_lossy),
    };
    write_line(out, &record);
}

/// JSON allows some control characters to stand raw. Here none does.
pub fn write_line(mut out: &mut Vec<u8>, value: &impl Serialize) {
    const STARTS_OF_RAW_CONTROLS: [u8; 2] = [0x7f, 0xc2];
    let start = out.len();
    _ = serde_json::to_writer(&mut *out, value);
    if STARTS_OF_RAW_CONTROLS.iter().any(|byte| out[start..].contains(byte)) {
        for character in String::from_utf8_lossy(&out.split_off(start)).chars() {
            match character.is_control() {
                true => put!(out, "\\u{:04x}", u32::from(character)),
                false => put!(out, "{character}"),
            }
        }
    }
    out.push(b'\n');
}
