//! The source form and line length of a file. They follow from the options, else from the extension, unless the text
//! cannot be in that form. Fixed-form code that runs past the last column is an error, never cut off in silence.

use std::path::Path;

use bstr::ByteSlice;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::term::Span;

use super::prescan::line::{Class, Lines};
use crate::languages::fortran::form::{Format, SourceForm};

/// Shorter lines would leave no room for code beside their margins.
const SHORTEST_LINE: u16 = 40;

pub fn format(text: &[u8], form: SourceForm, line_length: Option<u16>) -> Result<Format, SyntaxError> {
    let format = Format::standard(form);
    match line_length {
        Some(..SHORTEST_LINE) => {
            let message = format!("the line length must be at least {SHORTEST_LINE}");
            Err(SyntaxError { span: Span::default(), message })
        }
        Some(length) => Ok(Format { line_length: length.into(), ..format }),
        None if format.is_fixed() => reject_long_lines(text, format).map(|()| format),
        None => Ok(format),
    }
}

/// Lines that only one form allows vote for it, so that one stray line does not overrule the extension.
pub fn form_of(path: &Path, text: &[u8]) -> SourceForm {
    const DECISIVE_LEAD: i32 = 8;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let named_fixed = ["f", "for", "ftn", "fpp", "f77"].iter().any(|fixed| extension == *fixed);
    let (mut lead_of_free, mut continued) = (0i32, false);
    for line in text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).lines() {
        match vote(line, &mut continued) {
            Some(SourceForm::Free) if !named_fixed => return SourceForm::Free,
            Some(SourceForm::Free) => lead_of_free += 1,
            Some(SourceForm::Fixed) => lead_of_free -= 1,
            None => {}
        }
        if lead_of_free.abs() >= DECISIVE_LEAD {
            break;
        }
    }
    if lead_of_free < 0 || (lead_of_free == 0 && named_fixed) { SourceForm::Fixed } else { SourceForm::Free }
}

/// The only form in which the line can stand. `continued` says whether the code line before it ends in `&`.
fn vote(line: &[u8], continued: &mut bool) -> Option<SourceForm> {
    let indent = line.iter().position(|byte| !byte.is_ascii_whitespace())?;
    let code = line[..line.find_byte(b'!').unwrap_or(line.len())].trim_ascii_end();
    if code.is_empty() || (line[indent] == b'#' && indent != 5) || line[indent..].starts_with(b"/*") {
        return None;
    }
    let is_remark = match code {
        [b'*', ..] => !*continued,
        [b'c' | b'C', rest @ ..] => {
            let is_variable = matches!(rest.trim_ascii_start(), [b'=' | b'(' | b'%' | b'[' | b':' | b'&', ..]);
            !*continued
                && !is_variable
                && !rest.first().is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_')
        }
        _ => false,
    };
    if is_remark {
        return Some(SourceForm::Fixed);
    }
    let was_continued = std::mem::replace(continued, code.ends_with(b"&") && code.len() > 6);
    let label_field = code.iter().take(5).take_while(|&&byte| byte != b'\t');
    match line[0] {
        b'c' | b'C' | b'*' => None,
        b'd' | b'D' if matches!(line.get(1), Some(b' ' | b'\t' | b'0'..=b'9')) => None,
        _ if label_field.into_iter().any(|byte| !matches!(byte, b' ' | b'0'..=b'9')) => Some(SourceForm::Free),
        _ if indent == 5 && !line.starts_with(b"\t") && b"&$*+.>".contains(&line[5]) => {
            (!was_continued).then_some(SourceForm::Fixed)
        }
        _ => (was_continued && indent > 5).then_some(SourceForm::Free),
    }
}

fn reject_long_lines(text: &[u8], format: Format) -> Result<(), SyntaxError> {
    for line in Lines::new(text, format) {
        let Class::Code(fields) = line.class else { continue };
        let (code, rest) = (&text[fields.code], text[Span::new(fields.code.end, line.span.end)].trim_ascii_end());
        if !rest.is_empty() && !is_sequence_field(rest) && !has_comment(code) {
            let message = "code runs past column 72; pass `--line-length 132` if it is compiled with long lines, \
                           or `--line-length 72` if the rest of the line is to be ignored";
            return Err(SyntaxError { span: Span::new(fields.code.end, line.span.end), message: message.into() });
        }
    }
    Ok(())
}

/// Whether the text after column 72 numbers the card, is a comment, or continues the line for free form's sake.
fn is_sequence_field(rest: &[u8]) -> bool {
    let is_plain = rest.iter().all(|byte| byte.is_ascii_alphanumeric() || b" ._-#$/".contains(byte));
    let is_numbered = rest.len() >= 3 && rest.last().is_some_and(u8::is_ascii_digit);
    matches!(rest.trim_ascii_start(), [b'!' | b'&', ..])
        || (is_plain && (rest.len() == 8 || ((is_numbered || rest.starts_with(b"  ")) && rest.len() < 12)))
}

fn has_comment(code: &[u8]) -> bool {
    let mut quote = None;
    code.iter().any(|&byte| {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'!'
    })
}
