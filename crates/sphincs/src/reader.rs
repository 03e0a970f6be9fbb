//! Messages that come from readers.

use std::io::{self, Read, Seek, SeekFrom};

use sphincs_core::flow::{Failure, Feed, Message};

use crate::Error;

/// Large enough to make system calls cheap, and small enough to stay in the L2 cache.
const MAX_BUFFER_LEN: usize = 64 * 1024;

fn play(reader: &mut dyn Read, absorb: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    // It starts small, because clearing it would cost more than hashing a short message.
    let mut buffer = vec![0; 512];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(len) => {
                absorb(&buffer[..len]);
                if len == buffer.len() {
                    buffer.resize(MAX_BUFFER_LEN, 0);
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// Runs `work` on the message that `play` plays, and reports its failure rather than the scheme's.
fn with_message<R>(
    mut play: impl FnMut(&mut dyn FnMut(&[u8])) -> io::Result<()>,
    work: impl FnOnce(&mut dyn Message) -> Result<R, Error>,
) -> Result<R, Error> {
    let mut failure = None;
    let result = work(&mut Feed::new(|absorb| {
        play(absorb).map_err(|error| {
            failure = Some(error);
            Failure::Unreadable
        })
    }));
    failure.map_or(result, |error| Err(error.into()))
}

/// Runs `work`, which makes a single pass, on the rest of `reader`.
pub(crate) fn once<R>(
    mut reader: impl Read,
    work: impl FnOnce(&mut dyn Message) -> Result<R, Error>,
) -> Result<R, Error> {
    with_message(|absorb| play(&mut reader, absorb), work)
}

/// Runs `work` on the rest of `reader`, going back only for a second pass.
pub(crate) fn rewinding<R>(
    mut reader: impl Read + Seek,
    work: impl FnOnce(&mut dyn Message) -> Result<R, Error>,
) -> Result<R, Error> {
    let mut start = None;
    let replay = |absorb: &mut dyn FnMut(&[u8])| {
        match start.take() {
            None => start = Some(reader.stream_position()),
            Some(position) => start = Some(Ok(reader.seek(SeekFrom::Start(position?))?)),
        }
        play(&mut reader, absorb)
    };
    with_message(replay, work)
}
