//! From logical statements to terms. Files and fragments go through the same parser.
//!
//! Parsing a file fails only at a directive that breaks its declared grammar. What else cannot be read becomes an `opaque` node of one statement or one condition.

mod again;
mod control;
mod cursor;
mod declaration;
mod definition;
pub(crate) mod detect;
mod directive;
mod expression;
mod fragment;
mod io;
mod literal;
mod macros;
mod nesting;
mod pragma;
pub mod prescan;
mod specification;
mod statement;
mod unit;

use rustc_hash::FxHashSet;
use rwc_matcher::bridge::SyntaxError;
use rwc_matcher::pragma::Pragmas;
use rwc_matcher::term::{Span, TreeBuilder};

use super::form::Format;
pub use again::parse_again;
use cursor::Parser;
pub use fragment::{READINGS, parse_fragment};
pub use literal::canonical_string;
use nesting::Nesting;
use prescan::{Prescanner, Sort};

/// Adds the items and the trivia of `section`.
pub fn parse_section(
    text: &[u8],
    section: Span,
    format: Format,
    pragmas: &Pragmas,
    out: &mut TreeBuilder,
) -> Result<(), SyntaxError> {
    parse_statements(&text[..section.end as usize], section.start as usize, format, false, pragmas, out)
}

fn parse_statements(
    text: &[u8],
    start: usize,
    format: Format,
    is_fragment: bool,
    pragmas: &Pragmas,
    out: &mut TreeBuilder,
) -> Result<(), SyntaxError> {
    /// Each reading may find more headings without an `end`. The last one trusts none, so it finds none.
    const READINGS: usize = 5;
    let mark = out.mark();
    let mut unmatched = Some(FxHashSet::default());
    for reading in 1..=READINGS {
        let known = unmatched.as_ref().map(FxHashSet::len);
        let mut nesting = Nesting::new(Parser::new(text, out, format.is_fixed(), is_fragment), unmatched, pragmas);
        read_statements(&mut Prescanner::new(text, format, start), &mut nesting, pragmas, reading == 1);
        nesting.finish(mark)?;
        if nesting.unmatched.as_ref().map(FxHashSet::len) == known {
            break;
        }
        unmatched = nesting.unmatched.filter(|_| reading + 1 < READINGS);
        out.rewind(mark);
    }
    Ok(())
}

/// Reads up to the end of the text, or to a pause.
fn read_statements(prescanner: &mut Prescanner, nesting: &mut Nesting, pragmas: &Pragmas, adds_trivia: bool) {
    loop {
        let Parser { statement, out, .. } = &mut nesting.parser;
        let mut trivia = |kind, span| {
            if adds_trivia {
                out.trivia(kind, span);
            }
        };
        if !prescanner.next(statement, &mut trivia) {
            return;
        }
        nesting.parser.position = 0;
        if nesting.parser.statement.sort == Sort::Preprocessor
            && definition::read(&mut nesting.parser, pragmas).is_some()
        {
            nesting.extend_block();
        } else {
            nesting.add();
        }
    }
}
