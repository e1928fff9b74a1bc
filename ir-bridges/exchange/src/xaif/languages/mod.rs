//! The [`Vocabulary`](super::Vocabulary) of each language that can be exported as XAIF.

mod c;
mod fortran;
