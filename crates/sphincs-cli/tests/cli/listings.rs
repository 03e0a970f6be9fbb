use crate::support::{FAST, Shell};

#[test]
fn algorithms_groups_round_2_for_people_and_lists_all_for_programs() {
    let shell = Shell::new();
    let table = shell.ok("sphincs algorithms").stdout;
    assert_eq!(table.lines().filter(|line| line.contains("superseded by FIPS 205")).count(), 10);
    assert!(table.contains("gravity-s allows only 1,024 signatures per key"));
    assert!(table.lines().count() < 70 && table.contains("lms-F-nN-hH-wW"));
    assert_eq!(table.lines().filter(|line| line.ends_with("stateful")).count(), 11);
    assert_eq!(table.lines().filter(|line| line.ends_with(" draft")).count(), 6);
    let all = shell.json("sphincs algorithms --json --backend portable");
    assert!(all.len() == 225 && all.iter().all(|algorithm| algorithm["backend"] == "portable"));
    assert_eq!(all[0]["signature_bytes"], 7856);
}

#[test]
fn speed_prints_an_object_for_each_algorithm() {
    let lines = Shell::new()
        .json(&format!("sphincs speed --json --threads 1 -a {FAST} -a xmssmt-sha2-20-4-256"));
    assert_eq!(lines.len(), 2);
    for line in lines {
        let fields: Vec<_> = line.as_object().unwrap().keys().collect();
        assert_eq!(
            fields,
            [
                "algorithm",
                "backend",
                "threads",
                "keygen_us",
                "sign_us",
                "sign_cached_us",
                "verify_us",
                "cpu"
            ]
        );
        assert!(fields[2..7].iter().all(|field| line[field].as_f64().unwrap() > 0.0));
        assert!(!line["cpu"].as_str().unwrap().is_empty());
    }
}

#[test]
fn speed_times_what_each_pattern_matches_in_the_order_given() {
    let lines =
        Shell::new().json("sphincs speed --json -a 'SPHINCS-256-s*' -a 'slh-dsa-sha?-128f'");
    let names = Vec::from_iter(lines.iter().map(|line| &line["algorithm"]));
    assert_eq!(names, ["sphincs-256-sha256", "sphincs-256-simpira", "slh-dsa-sha2-128f"]);
}

#[test]
fn speed_times_nothing_if_a_pattern_matches_no_whole_name() {
    for pattern in ["sphincs-512-*", "256-*", "*-sha"] {
        let command = format!("sphincs speed -a {FAST} -a '{pattern}'");
        let refused = Shell::new().fails(2, &command, "no algorithm matches this pattern");
        assert_eq!(refused.stdout, "");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn speed_names_the_cpu_as_the_system_does() {
    let shell = Shell::new();
    let known = shell.ok("sed -n '/^model name/{s/[^:]*://p;q}' /proc/cpuinfo").stdout;
    let table = shell.ok(&format!("sphincs speed -a {FAST}")).stdout;
    assert!(table.starts_with(&format!("CPU: {}\nALGORITHM ", known.trim())), "{table}");
    assert_eq!(shell.json(&format!("sphincs speed -a {FAST} --json"))[0]["cpu"], known.trim());
}

#[test]
fn params_shows_lists_and_names_even_if_they_are_refused() {
    let shell = Shell::new();
    let set = &shell.json("sphincs params show n=16,h=63,d=21,a=9,k=21,w=16 --json")[0];
    assert_eq!(
        [&set["signature_bytes"], &set["paper_cost"], &set["security_bits"]],
        [16_144, 248_388, 128]
    );
    assert!(
        shell
            .ok("sphincs params show n=16,h=63,d=21,a=9,k=10,w=16")
            .stdout
            .contains("weaker than its stated level")
    );
    shell.fails(2, "sphincs params show n=16,h=63,d=20,a=9,k=21,w=16", "d must divide h");
}

#[test]
fn params_counts_the_calls_of_f_and_h_for_every_stateless_family() {
    let shell = Shell::new();
    for (name, expected) in [
        ("sphincs-256-chacha", [32_160, 2_143, 451_456, 91_251, 11_912, 1_235]),
        ("gravity-s", [32_931_840, 2_195_455, 97_696, 67_680, 1_014, 377]),
        ("gravity-m", [1_053_818_880, 70_254_591, 290_656, 80_538, 6_962, 896]),
        ("gravity-l", [526_909_440, 35_127_295, 387_136, 86_967, 9_928, 1_064]),
        ("slh-dsa-sha2-128s", [268_800, 511, 1_938_944, 60_907, 3_689, 231]),
    ] {
        let set = &shell.json(&format!("sphincs params show {name} --json"))[0];
        let fields = ["keygen_f", "keygen_h", "sign_f", "sign_h", "verify_f", "verify_h"];
        assert_eq!(fields.map(|field| &set[format!("{field}_calls")]), expected, "{name}");
        assert!(set["usable"] == true && set["predicted_sign_us"].as_f64().unwrap() > 0.0);
    }
    let weak = shell.ok("sphincs params show custom-gravity-k8-h5-d1-c10-q10").stdout;
    assert!(weak.contains("refused: ") && weak.contains("3,328 to 6,240 bytes"), "{weak}");
    shell.fails(2, "sphincs params show custom-gravity-k24", "written like custom-gravity-");
}

#[test]
fn what_the_search_finds_signs() {
    let shell = Shell::new();
    let front = shell.json("sphincs params search --signatures-log2 16 --max-size 6000 --hash shake --svg front.svg --json");
    let name = front.last().unwrap()["algorithm"].as_str().unwrap();
    shell.ok(&format!("sphincs keygen -a {name} -o k; sphincs sign -k k m; sphincs verify -p k.pub m; grep 'FIPS 205' front.svg"));
    assert_eq!(shell.json("sphincs inspect k --json")[0]["signatures_log2"], 16);
    assert!(
        shell.ok("sphincs params search --max-size 100").stderr.contains("within the limits: 0")
    );
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let shell = Shell::new();
    for command in [
        "",
        "keygen",
        "sign",
        "verify",
        "pubkey",
        "passphrase",
        "split",
        "inspect",
        "algorithms",
        "speed",
        "params show",
        "params search",
        "completions",
    ] {
        assert!(
            shell.ok(&format!("sphincs {command} --help")).stdout.contains("Example"),
            "{command}"
        );
    }
    assert!(shell.ok("sphincs completions bash").stdout.contains("--passphrase-env"));
}

#[test]
fn the_search_lists_only_sets_for_the_signatures_asked_for_and_says_what_it_raised() {
    let shell = Shell::new();
    let search = |bits| {
        shell.ok(&format!("sphincs params search --signatures-log2 20 --security {bits} -q"))
    };
    let at_level = search(128);
    assert!(at_level.stdout.lines().count() > 9 && at_level.stderr.is_empty());
    assert!(at_level.stdout.lines().skip(1).all(|line| line.contains("-q20 ")));
    for bits in [1, 112] {
        let raised = search(bits);
        assert_eq!(raised.stdout, at_level.stdout);
        assert!(raised.stderr.contains(&format!("from {bits} to 128 bits")));
    }
    assert!(shell.ok("sphincs params search -n 24").stderr.contains("from 128 to 192 bits"));
    shell.fails(2, "sphincs params search --security 0", "at least 1 bit");
}

#[test]
fn bash_completes_algorithms_and_hashes_and_other_shells_list_them() {
    let shell = Shell::new();
    let complete = |line: &str| {
        let script = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _sphincs sphincs "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let start = "set +eu; source <(sphincs completions bash)";
        shell.ok(&format!("{start}; COMP_WORDS=(sphincs {line}); {script}")).stdout
    };
    assert_eq!(
        complete("keygen -a hash-slh-dsa-sha2-19"),
        "hash-slh-dsa-sha2-192s hash-slh-dsa-sha2-192f\n"
    );
    assert_eq!(complete("verify --algorithm grav"), "gravity-s gravity-m gravity-l\n");
    assert_eq!(complete("sign --prehash sha3"), "sha3-256 sha3-384 sha3-512\n");
    assert_eq!(complete("sign --backend port"), "portable\n");
    assert_eq!(complete("params search --hash haraka-r"), "haraka-robust\n");
    for other in ["zsh", "fish"] {
        let script = shell.ok(&format!("sphincs completions {other}")).stdout;
        assert!(script.contains("slh-dsa-shake-256f") && script.contains("sha2-512"), "{other}");
    }
}
