//! Our side of `benchmarks/stand_towers.py`.
//!
//! It reads a JSON list of towers on standard input, and prints their verdicts and the mean
//! seconds that one takes, from its cells to its checked verdict. With `--margins` it adds those.

use std::time::Instant;

use cairnpack_stand::Tower;
use serde::Deserialize;

/// The list is gone through for at least so many seconds.
const SECONDS: f64 = 0.5;

#[derive(Deserialize)]
struct Block {
    cells: Vec<[i32; 3]>,
    mass: f64,
}

#[derive(Deserialize)]
struct Blocks {
    blocks: Vec<Block>,
}

fn built(blocks: &Blocks) -> cairnpack_core::Result<Tower> {
    let mut tower = Tower::new();
    blocks.blocks.iter().try_for_each(|block| tower.push(&block.cells, block.mass))?;
    Ok(tower)
}

/// On Linux.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let towers: Vec<Blocks> = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let (start, mut verdicts) = (Instant::now(), Vec::new());
    let mut rounds = 0;
    while rounds == 0 || start.elapsed().as_secs_f64() < SECONDS {
        verdicts = towers
            .iter()
            .map(|own| Ok(built(own)?.verdict()))
            .collect::<cairnpack_core::Result<_>>()?;
        rounds += 1;
    }
    let seconds = start.elapsed().as_secs_f64() / (rounds * towers.len()) as f64;
    let wanted = towers.iter().filter(|_| std::env::args().any(|flag| flag == "--margins"));
    let margins =
        wanted.map(|own| Ok(built(own)?.margin())).collect::<cairnpack_core::Result<Vec<_>>>()?;
    println!(
        "{}",
        serde_json::json!({"verdicts": verdicts, "seconds": seconds, "margins": margins, "megabytes": peak_megabytes()})
    );
    Ok(())
}
