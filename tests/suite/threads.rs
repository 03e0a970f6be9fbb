//! Signing waits for no pool.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use sphincs::{Runtime, Signer, SigningKey};
use sphincs_hashes::loan;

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

#[test]
fn a_free_pool_helps_and_a_panic_on_its_thread_reaches_the_caller() {
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let outcome = pool.install(|| {
        let caller = std::thread::current().id();
        let (helped, wait) = mpsc::channel();
        let wait = Mutex::new(Some(wait));
        // The caller stays in its first report until a helper has made one.
        let runtime = Runtime::default().threads(2).progress(move |_, _| {
            if std::thread::current().id() != caller {
                helped.send(()).unwrap();
                panic!("from a helper");
            }
            if let Some(wait) = wait.lock().unwrap().take() {
                wait.recv_timeout(Duration::from_secs(60)).unwrap();
            }
        });
        catch_unwind(AssertUnwindSafe(|| SigningKey::generate_with(Default::default(), &runtime)))
    });
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"from a helper"));
}

#[test]
fn a_loan_is_waited_for_while_it_runs_and_does_nothing_afterwards() {
    let runs = AtomicUsize::new(0);
    let begun = Barrier::new(2);
    let work = || {
        begun.wait();
        std::thread::sleep(Duration::from_millis(50));
        runs.fetch_add(1, Relaxed);
    };
    let late = loan::lend(&work, |loan| {
        let early = loan.clone();
        std::thread::spawn(move || early.run());
        begun.wait();
        loan.clone()
    });
    assert_eq!(runs.load(Relaxed), 1);
    late.run();
    assert_eq!(runs.load(Relaxed), 1);
}
