//! Keys that hash-sigs and pyhsslms have made and signed with.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::support::Shell;

pub static OLD_KEYS: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/vectors/old-keys.json");
    let file = std::fs::read(path).unwrap();
    serde_json::from_slice::<Value>(&file).unwrap()["keys"].as_object().unwrap().clone()
});

/// The `secret` or the `public` file of the key `name`.
pub fn old_file(name: &str, half: &str) -> Vec<u8> {
    hex::decode(OLD_KEYS[name][half].as_str().unwrap()).unwrap()
}

/// The arguments that import `old.prv`, which has the key `name`, as `k`.
pub fn importing(name: &str) -> String {
    let program = OLD_KEYS[name]["program"].as_str().unwrap();
    format!("import --from {program} old.prv -p old.pub -o k")
}

impl Shell {
    /// Also has the key `name`, as `old.prv` and `old.pub`.
    pub fn with_old_key(name: &str) -> Self {
        let shell = Self::new();
        shell.write("old.prv", old_file(name, "secret"));
        shell.write("old.pub", old_file(name, "public"));
        shell
    }

    /// Signs `m` with the key `k`, verifies that, and gives the signature's index.
    pub fn next_index(&self, options: &str) -> u64 {
        self.ok(&format!("sphincs sign -k k m {options}"));
        self.json("sphincs verify -p k.pub m --json")[0]["index"].as_u64().unwrap()
    }
}
