//! The two hashes of a long message's second pass, side by side.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::mpsc;

use rayon::ThreadPoolBuilder;
use sphincs::{Error, ErrorKind, Options, Runtime, Signature, SigningKey};

use crate::support::key;

const LEN: usize = (3 << 20) + 77;

fn message() -> Vec<u8> {
    (0..LEN).map(|i| (i % 251) as u8).collect()
}

/// Reads in uneven pieces. Once rewound, it gives each and its position to `on_second_pass`.
struct Reader<F> {
    message: Cursor<Vec<u8>>,
    is_rewound: bool,
    on_second_pass: F,
}

impl<F: FnMut(usize, &mut [u8]) -> io::Result<()>> Read for Reader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.message.position() as usize;
        let most = buffer.len().min(1 + position * 7 % 90_001);
        let len = self.message.read(&mut buffer[..most])?;
        if self.is_rewound {
            (self.on_second_pass)(position, &mut buffer[..len])?;
        }
        Ok(len)
    }
}

impl<F> Seek for Reader<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.is_rewound |= self.message.position() > 0;
        self.message.seek(to)
    }
}

/// Signs from one thread of a pool of two.
fn sign(
    key: &SigningKey,
    threads: usize,
    on_second_pass: impl FnMut(usize, &mut [u8]) -> io::Result<()> + Send,
) -> Result<Signature, Error> {
    let reader = Reader { message: Cursor::new(message()), is_rewound: false, on_second_pass };
    ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| {
        let key = key.clone().with_runtime(&Runtime::default().threads(threads));
        key.sign_reader(reader, &Options::default().deterministic())
    })
}

fn in_memory(key: &SigningKey) -> Signature {
    key.sign_with(&message(), &Options::default().deterministic()).unwrap()
}

#[test]
fn a_reader_gives_the_signature_of_its_bytes() {
    for name in
        ["slh-dsa-sha2-128f", "slh-dsa-sha2-192f", "slh-dsa-shake-128f", "sphincs-256-haraka"]
    {
        let key = &key(name);
        for threads in [1, 2] {
            assert_eq!(sign(key, threads, |_, _| Ok(())).unwrap(), in_memory(key), "{name}");
        }
    }
}

#[test]
fn a_changed_bit_or_a_failed_read_releases_nothing() {
    let key = &key("slh-dsa-sha2-128f");
    for threads in [1, 2] {
        for spot in [0, LEN / 2, LEN - 1] {
            let flip = |position: usize, piece: &mut [u8]| {
                piece.get_mut(spot.wrapping_sub(position)).into_iter().for_each(|byte| *byte ^= 1);
                Ok(())
            };
            assert_eq!(sign(key, threads, flip).unwrap_err().kind(), ErrorKind::MessageChanged);
        }
        let fail = |position, _: &mut [u8]| match position < LEN / 2 {
            true => Ok(()),
            false => Err(io::Error::other("gone")),
        };
        assert_eq!(sign(key, threads, fail).unwrap_err().kind(), ErrorKind::Io);
    }
}

#[test]
fn a_reader_may_wait_for_the_pool_that_helps() {
    let key = &key("slh-dsa-sha2-128f");
    let wait_for_pool = |_, _: &mut [u8]| {
        let (done, wait) = mpsc::channel();
        rayon::spawn(move || done.send(()).unwrap());
        wait.recv().map_err(io::Error::other)
    };
    assert_eq!(sign(key, 2, wait_for_pool).unwrap(), in_memory(key));
}
