//! Which inputs a command has, and those that are read whole: keys, seeds, passphrases,
//! signatures and manifests.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sphincs::{Signature, Zeroizing};

use crate::failure::{About, Failure, Result};
use crate::streams;

pub const MAX_LEN: usize = 16 << 20;

/// Over a million files.
pub const MAX_MANIFEST_LEN: usize = 256 << 20;

/// More characters than a signature has in hex, unless it is padded and opens over 4,000 secrets.
const MAX_ENCODED_LEN: usize = 5 << 20;

/// `path` with `suffix` added to its name.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Parts `files` into messages and the signatures of those, which a glob brings along. A folder is
/// no signature, and has none. Paths start from `base`.
pub fn messages_and_signatures<'a>(
    base: &Path,
    files: &'a [PathBuf],
) -> (Vec<&'a PathBuf>, Vec<&'a PathBuf>) {
    let named = files.iter().filter(|file| !streams::is_standard(file));
    let signed: HashMap<_, _> = named.map(|file| (suffixed(file, ".sig"), file)).collect();
    let is_folder = |path: &Path| base.join(path).is_dir();
    files.iter().partition(|&file| {
        signed.get(file).is_none_or(|message| is_folder(message) || is_folder(file))
    })
}

/// Fails if two inputs are one stream, of which the first would leave nothing for the second.
pub fn check_streams<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result {
    let mut has_stdin = false;
    let mut pipes = HashSet::new();
    for path in paths {
        if streams::is_stdin(path) && std::mem::replace(&mut has_stdin, true) {
            return Err(Failure::new("only one input can come from standard input"));
        }
        if streams::pipe(path).is_some_and(|pipe| !pipes.insert(pipe)) {
            return Err(Failure::new("only one input can come from this pipe")).about(path);
        }
    }
    Ok(())
}

/// An empty buffer that takes `len` bytes without moving, which would leave a secret behind.
pub fn room_for(len: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(len)?;
    Ok(buffer.into())
}

/// The contents of `path`, or nothing if there are over 16 MiB.
pub fn read_bounded(path: &Path) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
    read_up_to(path, MAX_LEN)
}

/// The contents of `path`, or nothing if there are over `max_len` bytes.
fn read_up_to(path: &Path, max_len: usize) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
    let file = streams::open(path)?;
    // There a signer's lock makes reading fail.
    #[cfg(windows)]
    let _ = streams::is_regular(&file).then(|| file.lock_shared());
    read_open(&file, max_len)
}

/// Likewise for a `file` that is open.
pub fn read_open(file: &File, max_len: usize) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
    let len = if streams::is_regular(file) { file.metadata()?.len() } else { 0 };
    if len > max_len as u64 {
        return Ok(None);
    }
    let mut room = (len as usize).max(4096) + 1;
    let mut contents = room_for(room)?;
    loop {
        file.take((room - contents.len()) as u64).read_to_end(&mut contents)?;
        if contents.len() < room {
            return Ok(Some(contents));
        }
        if room > max_len {
            return Ok(None);
        }
        room = (16 * room).min(max_len + 1);
        let mut larger = room_for(room)?;
        larger.extend_from_slice(&contents);
        contents = larger;
    }
}

/// The contents of the public file `path`, if they can be read and still have `len` bytes.
pub fn read_whole(path: &Path, len: u64) -> Option<Vec<u8>> {
    let mut contents = Vec::with_capacity(len as usize + 1);
    streams::open(path).ok()?.take(len + 1).read_to_end(&mut contents).ok()?;
    (contents.len() as u64 == len).then_some(contents)
}

/// The contents of `path`, which should be `what`.
pub fn read(path: &Path, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    let too_large = || Failure::new(format!("this is over 16 MiB, too large to be {what}"));
    read_bounded(path).about(path)?.ok_or_else(too_large).about(path)
}

/// The bytes of a manifest.
pub fn read_manifest(path: &Path) -> Result<Vec<u8>> {
    let too_large = || Failure::new("this is over 256 MiB, too large to be a manifest");
    let contents = read_up_to(path, MAX_MANIFEST_LEN).about(path)?;
    Ok(std::mem::take(&mut *contents.ok_or_else(too_large).about(path)?))
}

/// [`read`], for a `flag` that may have been given the secret itself, in whatever form. So only the
/// name of a file that exists is repeated.
pub fn read_secret(path: &Path, what: &str, flag: &str) -> Result<Zeroizing<Vec<u8>>> {
    match path.symlink_metadata() {
        Err(error) if !streams::is_standard(path) => Err(Failure::new(format!(
            "the file of {flag}: {error}; give the name of a file that holds {what}"
        ))),
        _ => read(path, what),
    }
}

/// The public bytes that `file` holds as hex or base64, if it does. Real signatures and raw keys are
/// never all text.
fn decoded(file: &[u8]) -> Option<Vec<u8>> {
    let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let body = marks.iter().find_map(|mark| file.strip_prefix(*mark)).unwrap_or(file);
    // Dropping zeros turns UTF-16 into ASCII.
    let visible = body.iter().copied().filter(|byte| *byte != 0 && !byte.is_ascii_whitespace());
    if !body.is_ascii() || !(file.len() / 8..=MAX_ENCODED_LEN).contains(&visible.clone().count()) {
        return None;
    }
    let text = String::from_iter(visible.map(char::from));
    hex::decode(&text).ok().or_else(|| text.parse::<Signature>().ok().map(Vec::from))
}

/// The public bytes that `file` holds as hex or base64, or else as they are.
pub fn binary(mut file: Zeroizing<Vec<u8>>) -> Vec<u8> {
    decoded(&file).unwrap_or_else(|| std::mem::take(&mut file))
}

/// A signature, as bytes, base64 or hex.
pub fn read_signature(path: &Path) -> Result<Signature> {
    let too_large =
        || Failure::invalid_signature("this is over 16 MiB, too large to be a signature");
    let file = read_bounded(path).about(path)?.ok_or_else(too_large).about(path)?;
    Ok(binary(file).into())
}
