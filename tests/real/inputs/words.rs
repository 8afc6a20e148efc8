//! Counts words in threads, survives a panic, and runs a child.
use std::collections::BTreeMap;
use std::{panic, process, thread};

fn count_words(seed: u64) -> usize {
    let mut counts = BTreeMap::new();
    for number in 0..20_000 {
        *counts.entry(format!("word{}", number * seed % 5003)).or_insert(0) += 1;
    }
    counts.len()
}

fn main() {
    let threads: Vec<_> = (1..5).map(|seed| thread::spawn(move || count_words(seed))).collect();
    let sizes: Vec<_> = threads.into_iter().map(|each| each.join().unwrap()).collect();
    panic::set_hook(Box::new(|_| {}));
    let has_panicked = panic::catch_unwind(|| sizes[sizes.len()]).is_err();
    let child = process::Command::new("/bin/echo").arg("child").output().unwrap();
    println!("{:?} {} {:?}", sizes, has_panicked, child);
}
