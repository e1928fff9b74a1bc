//! The metadata of a file that a replacement must preserve or check: mode, owner, access list and identity.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

/// A file that will get the attributes of another is private until then. Any other file gets its mode from the umask.
pub fn create_options(is_private: bool) -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(if is_private { 0o600 } else { 0o666 });
    options
}

/// Copies the attributes that this user may set. Only root can change the owner.
pub fn copy_attributes(original: &File, metadata: &Metadata, copy: &File) -> io::Result<()> {
    #[cfg(unix)]
    if fchown(copy, Some(metadata.uid()), Some(metadata.gid())).is_err() {
        _ = fchown(copy, None, Some(metadata.gid()));
    }
    #[cfg(target_os = "linux")]
    copy_extended_attributes(original, copy);
    copy.set_permissions(metadata.permissions())
}

pub fn is_unchanged(before: &Metadata, after: &Metadata) -> bool {
    #[cfg(unix)]
    if before.ino() != after.ino() {
        return false;
    }
    before.len() == after.len() && before.modified().ok() == after.modified().ok()
}

pub fn has_other_hard_links(metadata: &Metadata) -> bool {
    cfg_select! {
        unix => { metadata.nlink() > 1 }
        _ => { false }
    }
}

/// Fails if this user cannot create a file in `directory`.
pub fn check_directory_access(directory: &Path) -> io::Result<()> {
    #[cfg(unix)]
    rustix::fs::access(directory, rustix::fs::Access::WRITE_OK)?;
    Ok(())
}

/// An access list is an extended attribute. Without it, the group bits of the mode would grant the whole group the
/// rights of the list's most privileged user.
#[cfg(target_os = "linux")]
fn copy_extended_attributes(original: &File, copy: &File) {
    use rustix::buffer::spare_capacity;
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fsetxattr};

    /// The kernel's limit for the list of names, and for one value.
    const MAX_BYTES: usize = 64 << 10;
    let mut names = Vec::with_capacity(MAX_BYTES);
    _ = flistxattr(original, spare_capacity(&mut names));
    for name in names.split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let mut value = Vec::with_capacity(MAX_BYTES);
        if fgetxattr(original, name, spare_capacity(&mut value)).is_ok() {
            _ = fsetxattr(copy, name, &value, XattrFlags::empty());
        }
    }
}
