//! The languages of the command line: all bridges, with OpenMP and OpenACC in force.

use rwc_bridges::languages::fortran::Fortran;
use rwc_matcher::bridge::Language;
use rwc_rulelang::with_standard_pragmas;

use super::rules::standard;

pub fn all() -> Vec<Language> {
    with(Fortran::default())
}

/// The same, with Fortran's options set.
pub fn with(fortran: Fortran) -> Vec<Language> {
    let languages = rwc_bridges::languages_with(fortran).into_iter();
    languages.map(|language| with_standard_pragmas(language, standard::read)).collect()
}
