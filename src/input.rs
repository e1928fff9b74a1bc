//! Reads what other programs have written for rwc: exported documents, compilation databases and lists of files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use rwc_matcher::lines::BYTE_ORDER_MARK;

/// A document is about twenty times the size of its source.
const MOST_BYTES: u64 = 1 << 30;

/// Without its byte order mark. `-` stands for standard input.
pub fn read_data(path: &Path) -> Result<Vec<u8>> {
    let too_large = || format!("it is larger than the limit of {} GiB", MOST_BYTES >> 30);
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        ensure!(size <= MOST_BYTES, too_large());
        bytes.reserve(size as usize);
        file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    }
    ensure!(bytes.len() as u64 <= MOST_BYTES, too_large());
    ensure!(!is_wide(&bytes), "it is in UTF-16, not in UTF-8; save it so");
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    Ok(bytes)
}

/// Windows' shells write UTF-16. Zero bytes alone do not tell, since they also separate the paths of a list.
fn is_wide(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] | [b'{' | b'[' | b'<', 0, ..])
}
