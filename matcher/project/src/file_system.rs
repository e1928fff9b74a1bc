//! Reads files as bytes, and rejects those that cannot be source text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rwc_matcher::term::Text;
use xxhash_rust::xxh3::xxh3_64;

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// A file with a zero byte among this many leading bytes is binary.
const BINARY_DETECTION_BYTES: usize = 8000;

/// The database reads files only through this trait.
pub trait FileSystem: Send + Sync {
    fn read_file(&self, path: &Path) -> io::Result<Text>;

    /// False for a pipe or a device, which could block when it is opened.
    fn is_regular_file(&self, path: &Path) -> bool;

    fn is_symlink(&self, path: &Path) -> bool;

    /// The type of `path` itself, without following a symbolic link.
    fn get_file_type(&self, path: &Path) -> io::Result<FileType>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    Absent,
    Regular,
    Other,
}

/// The file system of the operating system.
pub struct Disk;

impl FileSystem for Disk {
    fn read_file(&self, path: &Path) -> io::Result<Text> {
        read_file(path)
    }

    fn is_regular_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn get_file_type(&self, path: &Path) -> io::Result<FileType> {
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_file() => Ok(FileType::Regular),
            Ok(_) => Ok(FileType::Other),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(FileType::Absent),
            Err(error) => Err(error),
        }
    }

    fn is_symlink(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}

/// Detects that a text has changed, without keeping the text. Journals store it, so its algorithm must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn of(text: &[u8]) -> Fingerprint {
        Fingerprint(xxh3_64(text))
    }
}

pub fn changed_on_disk() -> io::Error {
    io::Error::other("it changed on disk during the run; run again")
}

pub fn read_file(path: &Path) -> io::Result<Text> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_into(file, Vec::with_capacity(size as usize))
}

pub fn read_stream(stream: impl Read) -> io::Result<Text> {
    read_into(stream, Vec::new())
}

fn read_into(stream: impl Read, mut text: Vec<u8>) -> io::Result<Text> {
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut text)?;
    check_size(text.len() as u64)?;
    let cause = match text[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "it is in UTF-32; save it as UTF-8",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            "it is in UTF-16; save it as UTF-8"
        }
        _ if text[..text.len().min(BINARY_DETECTION_BYTES)].contains(&0) => {
            "it is binary (it has a zero byte); exclude it"
        }
        _ => return Ok(Text::new(text)),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        let cause = format!("it is larger than the limit of {} MiB; split it or exclude it", MAX_FILE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}
