//! The modules of each crate import one way.
//!
//! Within a folder, each child is one node with all that is beneath it, and the folder's own file
//! is another. No import may close a circle between them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

fn read_modules(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_own = ["lib", "main", "mod"].contains(&&*name);
        let child = [module, &[name]].concat();
        if path.is_dir() {
            read_modules(&path, &child, found);
        } else {
            let module = if is_own { module.to_vec() } else { child };
            found.insert(module, fs::read_to_string(path).unwrap());
        }
    }
}

/// The paths that `tokens` begin with, such as `a::{b, c::d}`.
fn paths(tokens: &mut &[&str]) -> Vec<Module> {
    let first = *tokens.split_off_first().unwrap();
    if first == "{" {
        let mut all = Vec::new();
        while tokens[0] != "}" {
            all.extend(paths(tokens));
            while ![",", "}"].contains(&tokens[0]) {
                tokens.split_off_first();
            }
            *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
        }
        tokens.split_off_first();
        return all;
    }
    let Some(rest) = tokens.strip_prefix(&["::"]) else { return vec![vec![first.into()]] };
    *tokens = rest;
    paths(tokens).into_iter().map(|path| [vec![first.into()], path].concat()).collect()
}

/// The paths from the crate's root that the code of `module` names, without its tests. In a module
/// within the file, `super` is the file itself.
fn imports(module: &[String], source: &str, children: &[&str]) -> Vec<Module> {
    let code = source.split("#[cfg(test)]\nmod tests").next().unwrap();
    let lines = code.lines().filter(|line| !line.starts_with("    use super::"));
    let mut spaced =
        String::from_iter(lines.flat_map(|line| [line.split("//").next().unwrap(), " "]));
    for mark in ["::", "{", "}", ",", ";", "(", ")", "<", ">", "&", "!"] {
        spaced = spaced.replace(mark, &format!(" {mark} "));
    }
    let tokens = Vec::from_iter(spaced.split_whitespace());
    let starts = (1..tokens.len() - 1).filter(|&i| {
        let is_ours =
            ["crate", "super", "self"].contains(&tokens[i]) || children.contains(&tokens[i]);
        is_ours && tokens[i + 1] == "::" && !["::", "in"].contains(&tokens[i - 1])
    });
    let absolute = |path: Module| {
        let mut absolute = module.to_vec();
        for name in path {
            match &*name {
                "crate" => absolute.clear(),
                "super" => _ = absolute.pop(),
                "self" => {}
                _ => absolute.push(name),
            }
        }
        absolute
    };
    starts.flat_map(|i| paths(&mut &tokens[i..])).map(absolute).collect()
}

/// The imports that lie on circles, or between two of them.
fn circles(modules: &BTreeMap<Module, String>) -> BTreeSet<[String; 2]> {
    let mut edges = BTreeSet::new();
    for (module, source) in modules {
        let children = modules.keys().filter_map(|other| match other.strip_prefix(&**module)? {
            [name] => Some(&**name),
            _ => None,
        });
        for mut target in imports(module, source, &Vec::from_iter(children)) {
            while !modules.contains_key(&target) {
                target.pop();
            }
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            let node = |path: &Module| path[..path.len().min(shared + 1)].join("::");
            if *module != target {
                let own_file = |path: &Module| if path.len() == shared { "::self" } else { "" };
                edges.insert([module, &target].map(|path| node(path) + own_file(path)));
            }
        }
    }
    loop {
        let before = edges.clone();
        let has = |side: usize, node: &String| before.iter().any(|edge| edge[side] == *node);
        edges.retain(|[from, to]| has(1, from) && has(0, to));
        if edges == before {
            return edges;
        }
    }
}

#[test]
fn no_crate_has_a_circle() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    for folder in fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path()) {
        let mut modules = BTreeMap::new();
        read_modules(&folder.join("src"), &[], &mut modules);
        assert_eq!(circles(&modules), BTreeSet::new(), "{}", folder.display());
    }
}

#[test]
fn a_circle_is_found_through_children_lists_and_reexports() {
    let circles = |sources: [&str; 4]| {
        let names: [&[&str]; 4] = [&[], &["a"], &["a", "x"], &["b"]];
        let names = names.map(|path| Vec::from_iter(path.iter().map(|name| name.to_string())));
        circles(&names.into_iter().zip(sources.map(|source| format!("; {source}"))).collect()).len()
    };
    assert_eq!(circles(["pub use a::A;", "pub use self::x::A;", "use crate::b::B;", ";"]), 0);
    assert_eq!(circles([";", ";", "crate::b::f();", "use crate::{a::{self, A}, b};"]), 2);
    assert_eq!(circles([";", "pub use x::A;", "use super::B;", ";"]), 2);
    assert_eq!(circles(["pub use b::B;", ";", ";", "use crate::B;"]), 2);
}
