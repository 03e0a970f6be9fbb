//! A test of a user's own [`Store`].

use std::sync::Barrier;
use std::time::Duration;
use std::{panic, thread};

use zeroize::Zeroizing;

use super::store::Store;
use crate::error::{Error, ErrorKind};

const RACERS: usize = 4;
const UPDATES_EACH: usize = 10;

/// About the size of the largest state, that of HSS with eight tall levels.
const LONG: usize = 1 << 20;

/// Tests that a [`Store`] keeps the rules of the trait. The error names the first rule that it breaks.
///
/// Each call of `connect` must give another handle to one store, as another replica would get it: with
/// a connection of its own, for example. That store must be empty. It is left holding text that is no key.
///
/// The check races the handles on several threads. It cannot see whether a write outlives a loss of
/// power, or whether a lock keeps out other processes and machines.
///
/// ```
/// # use sphincs::*;
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("scratch.key");
/// check_store(|| Ok(FileStore::new(&path)))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_store<S: Store + Send>(
    mut connect: impl FnMut() -> Result<S, Error>,
) -> Result<(), Error> {
    let stores = &mut (0..RACERS).map(|_| connect()).collect::<Result<Vec<S>, Error>>()?;
    check_empty(&mut stores[0])?;
    check_racing_creates(stores)?;
    check_updates(stores)?;
    check_racing_updates(stores)
}

fn require(is_kept: bool, rule: &str) -> Result<(), Error> {
    match is_kept {
        true => Ok(()),
        false => Err(Error::input(format!("the store breaks a rule: {rule}"))),
    }
}

fn fails_with<T>(result: Result<T, Error>, kind: ErrorKind) -> bool {
    result.is_err_and(|error| error.kind() == kind)
}

fn text(len: usize) -> Zeroizing<Vec<u8>> {
    Zeroizing::new(b"This is no key.\n".iter().copied().cycle().take(len).collect())
}

fn all_hold(stores: &mut [impl Store], contents: &[u8]) -> Result<bool, Error> {
    stores.iter_mut().try_fold(true, |all, store| Ok(all && *store.load()? == contents))
}

/// Runs `work` on every store at once. It also gets the store's position.
fn race<S: Send, T: Send>(stores: &mut [S], work: impl Fn(&mut S, usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(stores.len()), &work);
    thread::scope(|scope| {
        let racers = Vec::from_iter(stores.iter_mut().enumerate().map(|(position, store)| {
            scope.spawn(move || {
                start.wait();
                work(store, position)
            })
        }));
        let results = racers.into_iter().map(|racer| racer.join());
        results.map(|result| result.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}

fn check_empty(store: &mut impl Store) -> Result<(), Error> {
    let rule = "the store must start empty, and `load` must then fail with `NoKey`";
    require(fails_with(store.load(), ErrorKind::NoKey), rule)?;
    let updated = store.update(|_| Ok(text(1)));
    require(
        fails_with(updated, ErrorKind::NoKey),
        "`update` of an empty store must fail with `NoKey`",
    )
}

fn check_racing_creates(stores: &mut [impl Store + Send]) -> Result<(), Error> {
    let contents = |position| text(100 + position);
    let results = race(stores, |store, position| store.create(&contents(position)));
    let winners = Vec::from_iter((0..RACERS).filter(|&position| results[position].is_ok()));
    if winners.is_empty() {
        return results.into_iter().collect();
    }
    require(winners.len() == 1, "only one `create` may succeed")?;
    let are_refused =
        results.into_iter().flat_map(Result::err).all(|error| error.kind() == ErrorKind::KeyExists);
    require(are_refused, "`create` must fail with `KeyExists` if the store has a key")?;
    let rule = "every handle must load what the successful `create` stored";
    require(all_hold(stores, &contents(winners[0]))?, rule)
}

fn check_updates(stores: &mut [impl Store]) -> Result<(), Error> {
    let rule = "every handle must load exactly what the last `update` stored, up to 1 MiB";
    for (position, len) in [LONG, 10].into_iter().enumerate() {
        stores[position].update(|_| Ok(text(len)))?;
        require(all_hold(stores, &text(len))?, rule)?;
    }

    let refused = stores[0].update(|_| Err(Error::new(ErrorKind::Exhausted, "a test")));
    let is_kept = fails_with(refused, ErrorKind::Exhausted) && all_hold(stores, &text(10))?;
    require(is_kept, "if `change` fails, `update` must return its error and store nothing")?;

    stores[0].adopt(|old, _| Ok(text(old.len() + 1)))?;
    require(all_hold(stores, &text(11))?, "`adopt` must be an update too")?;
    stores.iter_mut().try_for_each(Store::check)
}

/// Each update adds a byte, so the length counts those that were not lost.
fn check_racing_updates(stores: &mut [impl Store + Send]) -> Result<(), Error> {
    let slowly_grow = |old: &[u8]| {
        thread::sleep(Duration::from_millis(2));
        Ok(text(old.len() + 1))
    };
    let before = stores[0].load()?.len();
    let results =
        race(stores, |store, _| (0..UPDATES_EACH).try_for_each(|_| store.update(slowly_grow)));
    results.into_iter().collect::<Result<(), Error>>()?;
    let rule = "an `update` must start from what the last one stored, and keep all others waiting";
    require(all_hold(stores, &text(before + RACERS * UPDATES_EACH))?, rule)
}
