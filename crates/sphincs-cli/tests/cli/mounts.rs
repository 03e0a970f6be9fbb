//! A key's binding on real file systems. Each script mounts them where only it can see them.

use crate::support::{LMS, Shell};

fn with_own_mounts(shell: &Shell, script: &str) -> String {
    shell.write("script", script);
    shell.ok("unshare --mount bash -euo pipefail script").stderr
}

#[test]
#[ignore = "needs root"]
fn root_a_key_signs_through_bind_mounts() {
    let shell = Shell::with_key(LMS);
    with_own_mounts(
        &shell,
        "mkdir folder; touch file; mount --bind . folder; mount --bind k file
         for key in folder/k file k; do sphincs sign -k $key m; done",
    );
    assert_eq!(shell.json("sphincs inspect k --json")[0]["next_index"], 3);
}

#[test]
#[ignore = "needs root"]
fn root_a_key_signs_on_a_disk_that_comes_back_as_another_device() {
    let shell = Shell::new();
    with_own_mounts(
        &shell,
        &format!(
            "mkdir stick; truncate -s 8M image; mkfs.ext4 -q -I 256 image
             first=$(losetup -f --show image); second=$(losetup -f --show image)
             trap 'losetup -d $first $second' EXIT
             mount $first stick; sphincs keygen -a {LMS} -o stick/k; sphincs sign -k stick/k m
             device=$(stat -c %d stick/k); umount stick
             mount $second stick; test $(stat -c %d stick/k) != $device
             sphincs sign -k stick/k m; sphincs verify -p stick/k.pub m"
        ),
    );
}

/// A container's image is the lower folder of an overlay, where a file keeps its number.
#[test]
#[ignore = "needs root"]
fn root_a_key_in_a_containers_image_refuses() {
    let said = with_own_mounts(
        &Shell::new(),
        &format!(
            "mkdir disk; mount -t tmpfs none disk; cd disk; mkdir image upper work root
             sphincs keygen -qa {LMS} -o image/k 2> /dev/null; sleep 0.02
             mount -t overlay none -o lowerdir=image,upperdir=upper,workdir=work root
             sphincs sign -k root/k ../m || test $? = 2"
        ),
    );
    assert!(said.contains("root/k: this is a copy"), "{said}");
}
