//! Identifies the files of a translation unit, and offsets in them.

/// An index into the header cache, or one of the constants in this module.
pub type FileId = u32;

/// The file that rules run on.
pub const MAIN_FILE: FileId = u32::MAX;
/// The pseudo-file that contains the C compiler's predefined macros.
pub const PREDEFINED_FILE: FileId = u32::MAX - 1;
/// The pseudo-file that contains the `-D` and `-U` options.
pub const COMMAND_LINE_FILE: FileId = u32::MAX - 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: FileId,
    pub offset: u32,
}

impl Location {
    /// The end of the translation unit.
    pub const END: Location = Location::in_main_file(u32::MAX);

    pub const fn in_main_file(offset: u32) -> Location {
        Location { file: MAIN_FILE, offset }
    }
}
