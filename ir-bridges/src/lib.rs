//! Bridges between source code and terms, and what they share: kinds, printing, scopes, types and flow.

pub mod analysis;
pub mod kinds;
pub mod languages;
pub mod pragmas;
pub mod preprocessor;
pub mod print;
pub mod slots;
pub mod validate;

use crate::languages::c_family::cpp;
use crate::languages::{c_family, fortran, inspire, term};
use rwc_matcher::bridge::Language;

/// All languages that come with rwc.
pub fn languages() -> Vec<Language> {
    languages_with(fortran::Fortran::default())
}

/// The same, with Fortran's options set.
pub fn languages_with(fortran: fortran::Fortran) -> Vec<Language> {
    vec![
        Language::new(c_family::C.clone()).with_builtins(c_family::register_builtins),
        Language::new(cpp::CPP).with_builtins(c_family::register_builtins),
        Language::new(fortran).with_builtins(fortran::register_builtins),
        Language::new(inspire::Ir).with_builtins(inspire::register_builtins),
        Language::new(term::PlainTerms::default()),
    ]
}
