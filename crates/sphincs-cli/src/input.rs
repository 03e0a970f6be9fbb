//! Small inputs that are read whole: keys, seeds, passphrases and signatures.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use sphincs::Zeroizing;

use crate::failure::{About, Failure, Result};

const MAX_LEN: u64 = 16 << 20;

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `path` with `suffix` added to its name.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Fails if standard input is asked to be more than one thing.
pub fn one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result {
    match paths.into_iter().filter(|path| is_standard(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::new("only one input can come from standard input")),
    }
}

/// The contents of `path`, or nothing if there are over 16 MiB.
pub fn read_bounded(path: &Path) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
    let (source, len): (Box<dyn Read>, _) = if is_standard(path) {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = File::open(path)?;
        let len = file.metadata()?.len();
        (Box::new(file), len)
    };
    if len > MAX_LEN {
        return Ok(None);
    }
    // Room for the largest key, so that growing leaves no copy of a secret behind.
    let mut contents =
        Zeroizing::new(Vec::with_capacity(if len == 0 { 4 << 20 } else { len as usize + 1 }));
    source.take(MAX_LEN + 1).read_to_end(&mut contents)?;
    Ok((contents.len() as u64 <= MAX_LEN).then_some(contents))
}

/// The contents of `path`, which should be `what`.
pub fn read(path: &Path, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    let too_large = || Failure::new(format!("this is over 16 MiB, too large to be {what}"));
    read_bounded(path).about(path)?.ok_or_else(too_large).about(path)
}

/// The public bytes that `file` holds as hex or base64, or else as they are. Real signatures and
/// raw keys are never all text.
pub fn binary(file: &[u8]) -> Vec<u8> {
    let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let body = marks.iter().find_map(|mark| file.strip_prefix(*mark)).unwrap_or(file);
    // Dropping zeros turns UTF-16 into ASCII.
    let text: Vec<_> =
        body.iter().copied().filter(|byte| *byte != 0 && !byte.is_ascii_whitespace()).collect();
    let decoded =
        str::from_utf8(&text).ok().filter(|text| text.len() >= file.len() / 8).and_then(|text| {
            let unpadded = text.trim_end_matches('=');
            (hex::decode(text).ok())
                .or(Base64Unpadded::decode_vec(unpadded).ok())
                .or(Base64UrlUnpadded::decode_vec(unpadded).ok())
        });
    decoded.unwrap_or_else(|| file.to_vec())
}
