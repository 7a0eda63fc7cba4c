//! Runs the release build beside its baselines, and prints a table. `scripts/bench` builds and starts it.

mod agents;
mod branches;
mod client;
mod corpus;
mod documents;
mod endurance;
mod exchange;
mod frames;
mod lab;
mod launch;
mod overview;
mod pages;
mod placing;
mod process;
mod project;
mod report;
mod screen;
mod sets;
mod survey;
mod threads;
mod turns;
mod whole_review;

use anyhow::{Result, bail};

use crate::lab::Lab;

type Part = fn(&Lab) -> Result<()>;

const PARTS: [(&str, Part); 25] = [
    ("launch", launch::run),
    ("second", launch::second),
    ("pdf", launch::pdf),
    ("exchange", exchange::run),
    ("frames", frames::run),
    ("pages", pages::run),
    ("placing", placing::run),
    ("sets", sets::run),
    ("set-frames", sets::frames),
    ("branches", branches::run),
    ("survey", survey::run),
    ("review", whole_review::run),
    ("threads", threads::run),
    ("overview", overview::run),
    ("turns", turns::run),
    ("project", project::run),
    ("wake", agents::wake),
    ("helper", agents::helper),
    ("search", agents::search),
    ("reading", documents::reading),
    ("versions", documents::versions),
    ("return", endurance::return_to_wake),
    ("idle", endurance::idle),
    ("rounds", endurance::rounds),
    ("endurance", endurance::run),
];

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).collect::<Vec<_>>();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("There is no part {unknown:?}. Name some of these, or none for all: {}.", names.join(", "));
    }
    let lab = Lab::new()?;
    report::header();
    let mut chosen = PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|part| part == name));
    chosen.try_for_each(|(_, part)| part(&lab))
}
