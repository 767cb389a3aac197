//! A cone program, and the call to Clarabel.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultInfo, DefaultSettings, DefaultSolver, IPSolver, SupportedConeT};

/// With more entries than this, a solve is long enough to be worth stopping halfway.
const LONG: usize = 100_000;
const POLL: Duration = Duration::from_millis(50);

/// Minimise `squares · x² / 2 + costs · x`, with `offsets + entries · x` in `cones`.
#[derive(Default)]
pub struct Program {
    pub squares: Vec<f64>,
    pub costs: Vec<f64>,
    pub offsets: Vec<f64>,
    /// Row, column and value.
    pub entries: Vec<(usize, usize, f64)>,
    pub cones: Vec<SupportedConeT<f64>>,
}

/// Where the solver stopped, for whatever reason: only a check says what that is worth.
pub struct Point {
    pub primal: Vec<f64>,
    pub dual: Vec<f64>,
}

impl Program {
    /// Adds an unknown, and returns its column.
    pub fn unknown(&mut self, square: f64, cost: f64) -> usize {
        self.squares.push(square);
        self.costs.push(cost);
        self.costs.len() - 1
    }

    pub fn row(&mut self, offset: f64, terms: &[(usize, f64)]) {
        let row = self.offsets.len();
        self.offsets.push(offset);
        self.entries.extend(terms.iter().map(|&(column, value)| (row, column, value)));
    }

    /// `None` if it is stopped.
    pub fn solve(&self, tolerance: f64, should_stop: &dyn Fn() -> bool) -> Option<Point> {
        if should_stop() {
            return None;
        }
        let stop = Arc::new(AtomicBool::new(false));
        if self.entries.len() < LONG {
            return self.run(tolerance, stop);
        }
        // Clarabel's callback can't borrow, so this thread asks on its behalf.
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let flag = Arc::clone(&stop);
            scope.spawn(move || sender.send(self.run(tolerance, flag)).is_ok());
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(point) => return point.filter(|_| !stop.load(Ordering::Relaxed)),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return None,
                    Err(_) => stop.fetch_or(should_stop(), Ordering::Relaxed),
                };
            }
        })
    }

    fn run(&self, tolerance: f64, stop: Arc<AtomicBool>) -> Option<Point> {
        let count = self.costs.len();
        let squares = self.squares.iter().enumerate().map(|(index, &value)| (index, index, value));
        let negated = self.entries.iter().map(|&(row, column, value)| (row, column, -value));
        let settings = DefaultSettings {
            verbose: false,
            max_iter: 100,
            tol_feas: tolerance,
            tol_gap_abs: tolerance,
            tol_gap_rel: tolerance,
            ..DefaultSettings::default()
        };
        let mut solver = DefaultSolver::new(
            &matrix(count, count, squares),
            &self.costs,
            &matrix(self.offsets.len(), count, negated),
            &self.offsets,
            &self.cones,
            settings,
        )
        .ok()?;
        solver.set_termination_callback(move |_: &DefaultInfo<f64>| stop.load(Ordering::Relaxed));
        solver.solve();
        Some(Point { primal: solver.solution.x, dual: solver.solution.z })
    }
}

fn matrix(
    rows: usize,
    columns: usize,
    entries: impl Iterator<Item = (usize, usize, f64)>,
) -> CscMatrix<f64> {
    let mut entries: Vec<_> = entries.filter(|entry| entry.2 != 0.0).collect();
    entries.sort_by_key(|&(row, column, _)| (column, row));
    let starts = (0..=columns).map(|column| entries.partition_point(|entry| entry.1 < column));
    let (places, values) = entries.iter().map(|&(row, _, value)| (row, value)).unzip();
    CscMatrix::new(rows, columns, starts.collect(), places, values)
}
