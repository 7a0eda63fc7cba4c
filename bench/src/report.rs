//! Samples, and the rows of the table.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Samples {
    sorted: Vec<f64>,
    unit: &'static str,
}

#[derive(Clone, Copy)]
pub enum Goal {
    Times(f64),
    TimesFaster(f64),
    More(f64),
    Under(f64),
}

impl Samples {
    pub fn new(values: impl IntoIterator<Item = f64>, unit: &'static str) -> Self {
        let mut sorted = Vec::from_iter(values);
        sorted.sort_by(f64::total_cmp);
        Self { sorted, unit }
    }

    pub fn times(times: impl IntoIterator<Item = Duration>) -> Self {
        Self::new(times.into_iter().map(|time| time.as_secs_f64() * 1000.0), "ms")
    }

    pub fn at(&self, share: f64) -> f64 {
        self.sorted[((self.sorted.len() - 1) as f64 * share).round() as usize]
    }

    pub fn less(&self, other: &Self) -> Self {
        Self::new(self.sorted.iter().map(|value| value - other.at(0.5)), self.unit)
    }
}

/// The median, and the quartiles if there are several.
impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| self.at(share));
        let digits = usize::from(median.abs() < 100.0 && median.fract() != 0.0)
            + usize::from(median.abs() < 10.0 && median.fract() != 0.0);
        write!(f, "{median:.digits$} {}", self.unit)?;
        if self.sorted.len() > 1 { write!(f, " ({low:.digits$}–{high:.digits$})") } else { Ok(()) }
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed(), result)
}

pub fn header() {
    println!("| what | Mindle | baseline | result | goal | |\n|---|---|---|---|---|---|");
}

pub fn row(what: &str, ours: &Samples, baseline: Option<&Samples>, goal: Goal) {
    let own = ours.at(0.5);
    let other = baseline.map_or(0.0, |baseline| baseline.at(0.5));
    let unit = ours.unit;
    let (result, goal, is_met) = match goal {
        Goal::Times(most) => (format!("{:.2}x", own / other), format!("{most}x"), own <= most * other),
        Goal::TimesFaster(least) => {
            (format!("{:.1}x faster", other / own), format!("{least}x faster"), own * least <= other)
        }
        Goal::More(most) => (format!("{:+.1} {unit}", own - other), format!("+{most} {unit}"), own - other <= most),
        Goal::Under(most) => (String::new(), format!("{most} {unit}"), own <= most),
    };
    let baseline = baseline.map(Samples::to_string).unwrap_or_default();
    println!("| {what} | {ours} | {baseline} | {result} | {goal} | {} |", if is_met { "met" } else { "**missed**" });
}
