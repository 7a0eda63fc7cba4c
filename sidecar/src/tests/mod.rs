mod format;
mod merge;
mod store;

use proptest::test_runner::{Config, RngSeed};

use crate::{Anchor, Annotation, Author, Id, Message, Sidecar};

const SWIFT: &str = include_str!("../../../tests/fixtures/sidecars/swift.json");
const FORMAT_1: &str = include_str!("../../../tests/fixtures/sidecars/format-1.json");

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn parse(text: &str) -> Sidecar {
    Sidecar::parse(text.as_bytes()).unwrap()
}

fn note(text: &str) -> Annotation {
    let anchor = Anchor { text: "a passage".into(), ..Anchor::default() };
    Annotation::new(Id::random(), Author::person("reader"), anchor, text.into())
}

fn reply(text: &str) -> Message {
    Message::new(Id::random(), Author::agent(Some("codex".into())), text.into())
}
