//! Messages in memory, and from readers.

use std::io::{self, Read, Seek, SeekFrom};

use crate::error::Error;
use crate::stream::Absorb;

/// A message, which is pushed into a scheme's hash.
pub(crate) enum Message<'a> {
    Bytes(&'a [u8]),
    /// Hands over the whole message each time that it is called, and may differ each time.
    Pieces(&'a mut dyn FnMut(Absorb) -> Result<(), Error>),
}

impl Message<'_> {
    pub(crate) fn feed(&mut self, absorb: Absorb) -> Result<(), Error> {
        match self {
            Self::Bytes(bytes) => absorb(bytes),
            Self::Pieces(feed) => feed(absorb)?,
        }
        Ok(())
    }
}

/// Large enough to make system calls cheap, and small enough to stay in the L2 cache.
const MAX_BUFFER_LEN: usize = 64 * 1024;

fn absorb_rest(reader: &mut dyn Read, absorb: Absorb) -> io::Result<()> {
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

/// The rest of `reader`, for a single pass.
pub(crate) fn once(mut reader: impl Read) -> impl FnMut(Absorb) -> Result<(), Error> {
    move |absorb| Ok(absorb_rest(&mut reader, absorb)?)
}

/// The rest of `reader`, which goes back only for a second pass.
pub(crate) fn rewinding(mut reader: impl Read + Seek) -> impl FnMut(Absorb) -> Result<(), Error> {
    let mut start = None;
    move |absorb| {
        match start.take() {
            None => start = Some(reader.stream_position()),
            Some(position) => start = Some(Ok(reader.seek(SeekFrom::Start(position?))?)),
        }
        Ok(absorb_rest(&mut reader, absorb)?)
    }
}
