//! What tells a file from every copy of it.

use std::fs::File;
use std::io;

/// Two numbers that a file keeps for life, and that a copy does not get.
///
/// On Unix they are its inode number and its creation time. The number alone is given again to a
/// later file, and the time alone is shared by files that are made within a few milliseconds. The
/// device's number is left out, as it changes when a disk is plugged in again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FileId(pub(crate) [u64; 2]);

impl FileId {
    #[cfg(target_os = "linux")]
    pub(super) fn of(file: &File) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;

        use rustix::fs::{AtFlags, StatxFlags, fstatfs, statx};

        // The standard library has no creation time with musl, and every build must agree.
        let created = match statx(file, c"", AtFlags::EMPTY_PATH, StatxFlags::BTIME) {
            Ok(facts) if facts.stx_mask & StatxFlags::BTIME.bits() != 0 => {
                let time = facts.stx_btime;
                (time.tv_sec as u64).wrapping_mul(SECOND).wrapping_add(time.tv_nsec.into())
            }
            Ok(_) | Err(rustix::io::Errno::NOSYS) => 0,
            Err(error) => return Err(error.into()),
        };
        Ok(Self::on_linux(fstatfs(file)?.f_type as u32, file.metadata()?.ino(), created))
    }

    /// `created` is in nanoseconds, or zero if the file system keeps no such time.
    #[cfg(target_os = "linux")]
    fn on_linux(file_system: u32, inode: u64, created: u64) -> Self {
        match file_system {
            // These have no inodes, and Linux makes up new numbers at each mount. Their times count
            // hundredths of a second in a time zone, which may change by quarters of an hour.
            FAT | EXFAT => Self([0, created % (15 * 60 * SECOND) / (SECOND / 100)]),
            _ => Self([inode, created]),
        }
    }

    #[cfg(all(unix, not(target_os = "linux")))]
    pub(super) fn of(file: &File) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;

        let metadata = file.metadata()?;
        let created = metadata.created().ok();
        let created = created.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        Ok(Self([metadata.ino(), created.unwrap_or_default().as_nanos() as u64]))
    }

    /// Windows copies a creation time, and hands it on to the next file of the same name. But a
    /// volume keeps its serial number, and NTFS gives no file's number again.
    #[cfg(not(unix))]
    pub(super) fn of(file: &File) -> io::Result<Self> {
        Ok(Self(super::platform::inode(file)?.id))
    }
}

#[cfg(target_os = "linux")]
const SECOND: u64 = 1_000_000_000;

/// The types that `statfs` gives.
#[cfg(target_os = "linux")]
const FAT: u32 = 0x4d44;
#[cfg(target_os = "linux")]
const EXFAT: u32 = 0x2011_bab0;

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    const EXT4: u32 = 0xef53;
    const CREATED: u64 = 1_790_000_000 * SECOND;

    #[test]
    fn a_file_differs_from_one_with_only_its_number_or_only_its_time() {
        let file = FileId::on_linux(EXT4, 12, CREATED);
        assert_ne!(file, FileId::on_linux(EXT4, 12, CREATED + 1));
        assert_ne!(file, FileId::on_linux(EXT4, 13, CREATED));
    }

    #[test]
    fn a_file_on_fat_stays_itself_under_a_new_number_and_in_another_time_zone() {
        for fat in [FAT, EXFAT] {
            let file = FileId::on_linux(fat, 12, CREATED);
            assert_eq!(file, FileId::on_linux(fat, 99, CREATED + 345 * 60 * SECOND));
            assert_ne!(file, FileId::on_linux(fat, 12, CREATED + SECOND / 100));
        }
    }
}
