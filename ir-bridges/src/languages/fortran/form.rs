//! How the lines of a file are laid out: their source form and their length.

use std::str::FromStr;

use rwc_matcher::term::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceForm {
    Fixed,
    Free,
}

impl FromStr for SourceForm {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<SourceForm, Self::Err> {
        match name {
            "fixed" => Ok(SourceForm::Fixed),
            "free" => Ok(SourceForm::Free),
            _ => Err("the source form is `fixed` or `free`"),
        }
    }
}

/// How the lines of a file are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub form: SourceForm,
    /// The last column of code. Fixed form ignores what follows; in free form it only limits new lines.
    pub line_length: usize,
}

impl Format {
    pub const FREE: Format = Format::standard(SourceForm::Free);

    pub const fn standard(form: SourceForm) -> Format {
        let line_length = match form {
            SourceForm::Fixed => 72,
            SourceForm::Free => 132,
        };
        Format { form, line_length }
    }

    #[inline]
    pub fn is_fixed(self) -> bool {
        self.form == SourceForm::Fixed
    }
}

impl From<Format> for Dialect {
    fn from(format: Format) -> Dialect {
        Dialect((format.line_length as u32) << 1 | u32::from(format.is_fixed()))
    }
}

impl From<Dialect> for Format {
    fn from(Dialect(bits): Dialect) -> Format {
        let form = if bits & 1 == 1 { SourceForm::Fixed } else { SourceForm::Free };
        if bits >> 1 == 0 { Format::standard(form) } else { Format { form, line_length: bits as usize >> 1 } }
    }
}
