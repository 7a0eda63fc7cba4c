mod anchors;
mod changes;
mod markdown;
mod meaning;
mod quotes;
mod rewrites;
mod sections;

use proptest::test_runner::{Config, RngSeed};

use crate::{Document, Layer, Passage};

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn parse(source: &str) -> Document {
    Document::from_markdown(source.to_owned())
}

/// The document without its «marks», and the reading text between them.
fn marked(source: &str) -> (Document, Passage) {
    let range = source.find('«').unwrap()..source.find('»').unwrap() - '«'.len_utf8();
    let document = parse(&source.replace(['«', '»'], ""));
    let passage = Passage::reading(document.reading_range(&Passage { layer: Layer::Source, range }));
    (document, passage)
}

/// The source with «marks» around a passage.
fn with_marks(document: &Document, passage: Option<&Passage>) -> String {
    let mut source = document.source().to_owned();
    if let Some(range) = passage.map(|passage| document.source_range(passage)) {
        source.insert(range.end.0, '»');
        source.insert(range.start.0, '«');
    }
    source
}
