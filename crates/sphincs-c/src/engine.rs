//! A SHA-256 that the caller lends.

use core::ffi::{c_int, c_void};

use sphincs::stream::Sha256Engine;

/// A SHA-256 engine with one hash in progress. Each function returns 0 if it succeeded.
#[repr(C)]
pub struct sphincs_sha256 {
    /// Starts a hash, and abandons any that is in progress.
    start: Option<unsafe extern "C" fn(state: *mut c_void) -> c_int>,
    /// Takes the next bytes, which may have any alignment.
    update: Option<unsafe extern "C" fn(state: *mut c_void, bytes: *const u8, len: usize) -> c_int>,
    /// Pads the hash, and writes the 32 bytes of its digest.
    finish: Option<unsafe extern "C" fn(state: *mut c_void, digest: *mut u8) -> c_int>,
    /// The first argument of each function.
    state: *mut c_void,
}

/// A `sphincs_sha256` that has all its functions. Once one has failed, none is called again.
pub(crate) struct Engine {
    start: unsafe extern "C" fn(*mut c_void) -> c_int,
    update: unsafe extern "C" fn(*mut c_void, *const u8, usize) -> c_int,
    finish: unsafe extern "C" fn(*mut c_void, *mut u8) -> c_int,
    state: *mut c_void,
    works: bool,
}

impl Engine {
    /// # Safety
    ///
    /// `lent` is null, or its fields are as their comments say for as long as the result lives.
    pub(crate) unsafe fn new(lent: *const sphincs_sha256) -> Option<Self> {
        // SAFETY: the caller promises it.
        let sphincs_sha256 { start, update, finish, state } = *unsafe { lent.as_ref() }?;
        Some(Self { start: start?, update: update?, finish: finish?, state, works: true })
    }
}

impl Sha256Engine for Engine {
    type State = ();

    fn start(&mut self) {
        // SAFETY: the caller of `new` vouches for the function.
        self.works = self.works && unsafe { (self.start)(self.state) } == 0;
    }

    fn update(&mut self, (): &mut (), bytes: &[u8]) {
        // Some drivers refuse an empty buffer.
        if self.works && !bytes.is_empty() {
            // SAFETY: as in `start`, and the function reads only within `bytes`.
            self.works = unsafe { (self.update)(self.state, bytes.as_ptr(), bytes.len()) } == 0;
        }
    }

    fn finish(&mut self, (): ()) -> Option<[u8; 32]> {
        let mut digest = [0; 32];
        // SAFETY: as in `start`, and the function writes only within `digest`.
        self.works = self.works && unsafe { (self.finish)(self.state, digest.as_mut_ptr()) } == 0;
        self.works.then_some(digest)
    }
}
