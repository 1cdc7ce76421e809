//! Our side of change_points.py: `change_points SERIES.json` times the method on lists of costs.

use std::error::Error;

use core_metrics::change_points::find;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a JSON file")?;
    let series: Vec<Vec<f64>> = serde_json::from_slice(&std::fs::read(path)?)?;
    // As `sbst bench changes` calls it.
    let search = |costs: &Vec<f64>| find(&Vec::from_iter(costs.iter().map(|it| it.ln())), 0.005);
    let mut least = f64::INFINITY;
    for _ in 0..5 {
        let (found, seconds) =
            sbst_peers::timed(|| series.iter().map(search).collect::<Result<Vec<_>, _>>());
        found?;
        least = least.min(seconds);
    }
    println!("{least}");
    Ok(())
}
