//! The emulated board has no SHA-256 engine, so the host is one, on the console. Like the simplest
//! chips, it has one hash in progress.

use cortex_m_semihosting::{nr::open, syscall};
use sphincs::stream::Sha256Engine;

pub struct Engine {
    input: usize,
    output: usize,
}

/// Each request is a word: one of these, or the number of bytes that follow.
const START: u32 = u32::MAX;
const FINISH: u32 = u32::MAX - 1;

impl Engine {
    pub fn open() -> Self {
        // SAFETY: the host reads only the name, whose length is given.
        let console = |mode| unsafe { syscall!(OPEN, c":tt".as_ptr(), mode, 3) };
        Self { input: console(open::R), output: console(open::W_TRUNC) }
    }

    fn send(&self, bytes: &[u8]) {
        // SAFETY: the host reads only within `bytes`.
        unsafe { syscall!(WRITE, self.output, bytes.as_ptr(), bytes.len()) };
    }
}

impl Sha256Engine for Engine {
    type State = ();

    fn start(&mut self) {
        self.send(&START.to_le_bytes());
    }

    fn update(&mut self, (): &mut (), bytes: &[u8]) {
        self.send(&(bytes.len() as u32).to_le_bytes());
        self.send(bytes);
    }

    fn finish(&mut self, (): ()) -> Option<[u8; 32]> {
        self.send(&FINISH.to_le_bytes());
        let mut digest = [0; 32];
        // SAFETY: the host writes only within `digest`.
        let unfilled = unsafe { syscall!(READ, self.input, digest.as_mut_ptr(), digest.len()) };
        (unfilled == 0).then_some(digest)
    }
}
