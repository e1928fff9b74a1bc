//! Source text in backticks. `read` has the language's own bridge parse it, with marks in place of its holes;
//! `pattern` and `result` lower that tree; `open` carries over the specifiers that a pattern does not mention.

mod open;
mod pattern;
mod read;
mod result;
