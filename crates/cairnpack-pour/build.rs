//! Makes a digest of the engine's source, which tells runs of one engine from those of another.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

fn add(path: &Path, digest: &mut Sha256) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add(path, digest))?;
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        // Line by line, so that a checkout with other line ends has the same digest.
        fs::read_to_string(path)?.lines().for_each(|line| digest.update(line));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut digest = Sha256::new();
    // Outside a checkout, the other crates are published ones, which the version names.
    let others =
        ["check", "collide", "core", "geom"].map(|name| format!("../cairnpack-{name}/src"));
    for folder in others.iter().map(Path::new).chain([Path::new("src")]).filter(|own| own.is_dir())
    {
        add(folder, &mut digest)?;
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    println!("cargo::rustc-env=PHYSICS_DIGEST={:.16x}", digest.finalize());
    Ok(())
}
