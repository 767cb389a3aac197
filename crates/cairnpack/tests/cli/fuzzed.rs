//! The fuzzers' seeds, among which is everything that they have found.

#[path = "../../../../fuzz/src/lib.rs"]
pub mod targets;

#[test]
fn every_seed_is_read_soundly_or_refused() {
    let mut count = 0;
    for target in crate::checkout().join("fuzz/seeds").read_dir().unwrap().flatten() {
        for seed in target.path().read_dir().unwrap().flatten() {
            println!("{}", seed.path().display());
            targets::run(
                target.file_name().to_str().unwrap(),
                &std::fs::read(seed.path()).unwrap(),
            );
            count += 1;
        }
    }
    assert!(count >= 20);
}
