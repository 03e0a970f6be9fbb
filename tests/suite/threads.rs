//! Signing waits for no pool.

use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use sphincs::{Runtime, Signer};

use crate::support::{is_valid, key};

#[test]
fn signing_finishes_while_every_thread_of_the_pool_waits_for_it() {
    let key = key("slh-dsa-sha2-128f").with_runtime(&Runtime::default().threads(3));
    let signed = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let barrier = Arc::clone(&signed);
    rayon::spawn_broadcast(move |_| _ = barrier.wait());
    let (done, wait) = mpsc::channel();
    let signer = key.clone();
    std::thread::spawn(move || done.send(signer.sign(b"m")));
    let signature = wait.recv_timeout(Duration::from_secs(60));
    signed.wait();
    assert!(is_valid(&key.verifying_key(), b"m", signature.unwrap().as_bytes()));
}

#[test]
fn zero_threads_means_those_of_the_current_pool() {
    let pool = ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let runtime = pool.install(|| Runtime::default().threads(0));
    assert!(format!("{runtime:?}").contains("threads: 5"));
}
