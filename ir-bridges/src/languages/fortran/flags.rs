//! What the options of gfortran say about a file: its source form, its line length, and whether it is preprocessed.

use rwc_matcher::project::CompilerFlags;

use super::SourceForm;

/// The line length for `none` and for 0.
const UNLIMITED_LINE_LENGTH: u16 = 10_000;

pub fn find_source_form(flags: &CompilerFlags) -> Option<SourceForm> {
    flags.options.iter().rev().find_map(|option| match option.as_str() {
        "-ffixed-form" | "-xf77" | "-xf77-cpp-input" => Some(SourceForm::Fixed),
        "-ffree-form" => Some(SourceForm::Free),
        _ => None,
    })
}

pub fn find_line_length(flags: &CompilerFlags, form: SourceForm) -> Option<u16> {
    let prefix = match form {
        SourceForm::Fixed => "-ffixed-line-length-",
        SourceForm::Free => "-ffree-line-length-",
    };
    let value = flags.options.iter().rev().find_map(|option| option.strip_prefix(prefix))?;
    Some(value.parse().ok().filter(|&length| length > 0).unwrap_or(UNLIMITED_LINE_LENGTH))
}

/// `None` if the extension of the file decides.
pub fn is_preprocessed(flags: &CompilerFlags) -> Option<bool> {
    flags.options.iter().rev().find_map(|option| match option.as_str() {
        "-cpp" | "-xf77-cpp-input" | "-xf95-cpp-input" => Some(true),
        "-nocpp" | "-xf77" | "-xf95" => Some(false),
        _ => None,
    })
}
