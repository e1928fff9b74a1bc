//! The language in which a compiler reads an input.

use std::ffi::OsStr;

use rwc_bridges::languages::fortran::SourceForm;

use super::{CommandLine, Input};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceLanguage {
    C,
    Cpp,
    Fortran(SourceForm),
}

impl SourceLanguage {
    /// The name in a rule file.
    pub fn get_name(self) -> &'static str {
        match self {
            SourceLanguage::C => "c",
            SourceLanguage::Cpp => "cpp",
            SourceLanguage::Fortran(_) => "fortran",
        }
    }
}

impl CommandLine {
    /// `compiler` has the words that start the compiler. Returns `None` if `input` is a header, assembly, an object, or
    /// already preprocessed.
    pub fn find_language(&self, input: &Input, compiler: &[String]) -> Option<SourceLanguage> {
        let is_cpp_compiler = compiler.iter().any(|word| word.rsplit('/').next().is_some_and(is_cpp_program));
        let extension = input.path.extension().unwrap_or_default().as_encoded_bytes();
        let has_fixed_extension = matches!(&extension.to_ascii_lowercase()[..], b"f" | b"for" | b"ftn" | b"fpp");
        let default_form = if has_fixed_extension { SourceForm::Fixed } else { SourceForm::Free };
        let language = match (input.named_language.as_deref().map(OsStr::as_encoded_bytes), extension) {
            (None, b"c") if is_cpp_compiler => SourceLanguage::Cpp,
            (Some(b"c"), _) | (None, b"c") => SourceLanguage::C,
            (Some(b"c++"), _) | (None, b"cc" | b"cp" | b"cxx" | b"cpp" | b"CPP" | b"c++" | b"C") => SourceLanguage::Cpp,
            (Some(b"f77" | b"f77-cpp-input"), _) => self.select_fortran_form(SourceForm::Fixed),
            (Some(b"f95" | b"f95-cpp-input"), _) => self.select_fortran_form(default_form),
            (None, _) if has_fixed_extension => self.select_fortran_form(default_form),
            (None, b"f90" | b"f95" | b"f03" | b"f08" | b"F90" | b"F95" | b"F03" | b"F08") => {
                self.select_fortran_form(default_form)
            }
            _ => return None,
        };
        let preprocessed_option = self.find_option(&["-fpreprocessed", "-fno-preprocessed"]);
        preprocessed_option.is_none_or(|option| option.name == "-fno-preprocessed").then_some(language)
    }

    fn select_fortran_form(&self, default_form: SourceForm) -> SourceLanguage {
        SourceLanguage::Fortran(match self.find_option(&["-ffixed-form", "-ffree-form"]) {
            Some(option) if option.name == "-ffixed-form" => SourceForm::Fixed,
            Some(_) => SourceForm::Free,
            None => default_form,
        })
    }
}

fn is_cpp_program(name: &str) -> bool {
    !name.starts_with('-') && (name.contains("++") || name.ends_with("cxx"))
}
