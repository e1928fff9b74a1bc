//! Writes the output bytes.
//!
//! `writer` copies the source and writes each region in it (`region`), one token (`tokens`) and one boundary
//! (`boundary`) at a time. They write to `output`, which handles lines, indentation and token separation. Its `buffer`
//! records which bytes are copies of the source, from which the patches are derived.

mod boundary;
mod buffer;
mod layout;
mod mapped_output;
mod output;
mod pragma_text;
mod region;
mod source_copy;
mod tokens;
mod writer;

pub use buffer::Buffer;
pub use mapped_output::{CopiedSpan, InsertedBreak, MappedOutput};
pub use writer::{IndentationStep, UnalignedRegion, WriteReport, Writer};
