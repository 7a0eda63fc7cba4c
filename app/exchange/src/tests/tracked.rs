//! Accepting every imported suggestion gives a document that reads as the colleague's does, and leaves the rest alone.

use mindle_document::{BlockKind, ContainerKind, Document, Splice};
use mindle_notes::Place;

use super::*;

const BY: &str = r#"w:author="editor" w:date="2026-05-04T09:00:00Z""#;

/// In `text`, `{+…+}` is inserted and `{-…-}` is deleted.
fn runs(text: &str) -> String {
    let run = |tag: &str, words: &str| {
        format!(r#"<w:r><w:{tag} xml:space="preserve">{}</w:{tag}></w:r>"#, crate::pieces::xml_escaped(words))
    };
    let pieces = text.split(['{', '}']).filter(|piece| !piece.is_empty());
    let as_xml = |piece: &str| match (
        piece.strip_prefix('+').and_then(|rest| rest.strip_suffix('+')),
        piece.strip_prefix('-').and_then(|rest| rest.strip_suffix('-')),
    ) {
        (Some(words), _) => format!("<w:ins {BY}>{}</w:ins>", run("t", words)),
        (_, Some(words)) => format!("<w:del {BY}>{}</w:del>", run("delText", words)),
        _ => run("t", piece),
    };
    pieces.map(as_xml).collect()
}

/// `end` is `ins` or `del` if its end is tracked.
fn paragraph(style: &str, text: &str, end: &str) -> String {
    let style = match style {
        "" => String::new(),
        "Bullet" | "Number" => format!(
            r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{}"/></w:numPr>"#,
            style.len() + usize::from(style == "Number")
        ),
        _ => format!(r#"<w:pStyle w:val="{style}"/>"#),
    };
    let end = if end.is_empty() { String::new() } else { format!("<w:rPr><w:{end} {BY}/></w:rPr>") };
    format!("<w:p><w:pPr>{style}{end}</w:pPr>{}</w:p>", runs(text))
}

fn row(cells: &[&str], tracked: &str) -> String {
    let properties = if tracked.is_empty() { String::new() } else { format!("<w:trPr><w:{tracked} {BY}/></w:trPr>") };
    let cells: String = cells.iter().map(|cell| format!("<w:tc>{}</w:tc>", paragraph("", cell, tracked))).collect();
    format!("<w:tr>{properties}{cells}</w:tr>")
}

/// Paragraphs with no style, each on a line. `¶+` and `¶-` end one whose end is tracked.
fn plain(lines: &str) -> String {
    let one = |line: &str| match line.rsplit_once('¶') {
        Some((text, sign)) => paragraph("", text, if sign == "+" { "ins" } else { "del" }),
        None => paragraph("", line, ""),
    };
    lines.split('\n').map(one).collect()
}

/// The source after each suggestion has been accepted by itself, and the notes that are no suggestions.
fn accepted(source: &str, body: &str, is_from_the_end: bool) -> (String, Vec<String>) {
    let project = Project::with(source);
    let file = docx_of(&[("document", body)]);
    let found = project.find(&file).unwrap();
    assert_eq!(found.untracked, None);
    let mut notes = found.additions.notes.clone();
    if !notes.is_empty() {
        project.import(&file);
    }
    if is_from_the_end {
        notes.reverse();
    }
    let mut said = Vec::new();
    for note in notes {
        let Some(suggestion) = note.suggestion else {
            said.push(plain_words(&note.note));
            continue;
        };
        let view = project.view();
        let Place::Passage { source, .. } = view.note(note.id).unwrap().place else {
            panic!("{suggestion:?} has no place")
        };
        assert_eq!(view.document.source_text(source), suggestion.replaces);
        let splice = Splice { range: source.start.0..source.end.0, text: suggestion.text };
        std::fs::write(&project.path, splice.applied_to(view.document.source())).unwrap();
    }
    assert_eq!(project.find(&file).unwrap().additions.count(), 0);
    (std::fs::read_to_string(&project.path).unwrap(), said)
}

#[track_caller]
fn check(source: &str, body: &str, expected: &str) {
    assert_eq!(accepted(source, body, false), (expected.to_owned(), Vec::new()));
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(accepted(&crlf(source), body, true), (crlf(expected), Vec::new()));
}

#[test]
fn words_and_spaces_come_as_they_were_typed() {
    for (source, tracked, expected) in [
        ("It takes 80 days.\n", "It takes {+1+}80 days.", "It takes 180 days.\n"),
        ("The logs, the keys.\n", "The logs{-,-}{+ and+} the keys.", "The logs and the keys.\n"),
        ("Run it every day.\n", "Run it every{- -}day.", "Run it everyday.\n"),
        ("A runbook helps.\n", "A run{+ +}book helps.", "A run book helps.\n"),
        ("It is **very big** now.\n", "It is {-very -}big now.", "It is **big** now.\n"),
        ("It is **very big** now.\n", "It is {-very big -}now.", "It is now.\n"),
        ("See [the rota](r.md) and go.\n", "See the rota{+ today+} and go.", "See [the rota](r.md) today and go.\n"),
        ("See [the rota](r.md) and go.\n", "See the {-rota and -}go.", "See [the](r.md) go.\n"),
        ("Call `a_b` first.\n", "Call a_b{+c_+} first.", "Call `a_bc_` first.\n"),
        ("Two times three.\n", "Two {-times-}{+*+} three.", "Two \\* three.\n"),
        ("Steps follow.\n", "{+1. +}Steps follow.", "1\\. Steps follow.\n"),
        ("> One line\n> and <b>the</b> next.\n", "One {-line and -}the next{+!+}{-.-}", "> One <b>the</b> next!\n"),
    ] {
        check(source, &plain(tracked), expected);
    }
}

#[test]
fn paragraphs_come_and_go_with_the_markers_of_their_neighbours() {
    for (source, tracked, expected) in [
        ("- One\n- Three\n", "One\n{+Two+}¶+\nThree", "- One\n- Two\n- Three\n"),
        ("1. One\n\n2. Two\n", "One\nTwo¶+\n{+Three+}", "1. One\n\n2. Two\n\n3. Three\n"),
        ("1. One\n2. Two\n", "{-One-}¶-\nTwo", "1. Two\n"),
        ("- [x] Done\n", "Done¶+\n{+Next+}", "- [x] Done\n- [ ] Next\n"),
        ("Small.\n\n## Risks\n", "Small.\n{+Short.+}¶+\nRisks", "Small.\n\nShort.\n\n## Risks\n"),
        ("First.\n\nLast.\n", "First.\n{+Middle.+}\nLast.", "First.\n\nMiddle.\n\nLast.\n"),
        ("> Go **now. Or wait**.\n", "Go now.¶+\n Or wait.", "> Go **now.**\n>\n> **Or wait**.\n"),
        ("Go now.\n\nOr *wait*.\n", "Go now.{+ +}¶-\nOr wait.", "Go now. Or *wait*.\n"),
        ("Title\n=====\n\nGone.\n\n---\n\nStays.\n", "{-Title-}¶-\n{-Gone.-}\n\nStays.", "\n\n---\n\nStays.\n"),
        ("One.\n\nTwo.\n", "One.¶-\n\n¶+\nTwo.", "One.\n\nTwo.\n"),
        ("One.\n\nTwo.\n", "One.¶-\n{-Two.-}", "One.\n"),
    ] {
        check(source, &plain(tracked), expected);
    }
    let body = paragraph("SourceCode", "make", "ins")
        + &paragraph("SourceCode", "{+make *+}", "ins")
        + &paragraph("Heading2", "{+Next+}", "");
    check("> ```sh\n> make\n> ```\n", &body, "> ```sh\n> make\n> make *\n> ```\n\n## Next\n");
}

#[test]
fn rows_and_cells_keep_their_table_whole() {
    let source = "| Team | Month |\n|:--|--:|\n| Sales |  |\n| Billing | June |\n";
    let table = |rows: [String; 3]| format!("<w:tbl>{}</w:tbl>", rows.concat());
    let head = || row(&["Team", "Month"], "");

    let body = table([
        head() + &row(&["{+A | B+}", ""], "ins"),
        row(&["Sales", "{+May+}"], ""),
        row(&["{-Billing-}", "{-June-}"], "del"),
    ]);
    check(source, &body, "| Team | Month |\n|:--|--:|\n| A \\| B |  |\n| Sales | May |\n");
    let body = table([head(), row(&["Sales", ""], ""), row(&["{-Billing-}", "{-June-}"], "")]);
    check(source, &body, "| Team | Month |\n|:--|--:|\n| Sales |  |\n|  |  |\n");
    let new = format!("<w:tbl>{}{}</w:tbl>", row(&["{+Key+}"], "ins"), row(&["{+Value+}"], "ins"));
    check(
        "Above.\n\nBelow.\n",
        &[plain("Above."), new, plain("Below.")].concat(),
        "Above.\n\n| Key |\n|---|\n| Value |\n\nBelow.\n",
    );

    let body = table([row(&["{-Team-}", "{-Month-}"], "del"), row(&["Sales", ""], ""), row(&["Billing", "June"], "")]);
    assert_eq!(accepted(source, &body, false), (source.to_owned(), vec!["Deleted “Team | Month”.".to_owned()]));
}

#[test]
fn tracked_formatting_is_a_note_and_an_edit_that_was_not_tracked_is_said() {
    let bold = format!(
        "<w:r><w:rPr><w:b/><w:rPrChange {BY}><w:rPr><w:i/></w:rPr></w:rPrChange></w:rPr><w:t>never</w:t></w:r>"
    );
    let body = format!("<w:p>{}{bold}{}</w:p>", runs("Keys are "), runs(" logged."));
    assert_eq!(accepted("Keys are *never* logged.\n", &body, false).1, ["Changed the formatting: bold, not italic."]);

    let import = Project::with("It stays.\n\nKeys are always logged.\n")
        .find(&docx_of(&[("document", &(plain("It stays.") + &body))]))
        .unwrap();
    assert!(import.untracked.unwrap().contains("in 1 paragraph, by edits that were not tracked"));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Body,
    Heading,
    Bullet,
    Number,
    Quote,
    Row,
}

/// What the colleague does to a block. A number picks one of its words.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Deed {
    Nothing,
    Prefix(usize),
    Insert(usize),
    Replace(usize),
    Drop(usize),
    Delete,
    AddBefore,
    AddAfter,
    Split(usize),
    JoinNext,
}

/// Each block has the kind that a reader sees, and its words.
fn outline(source: &str) -> Vec<(Kind, String)> {
    let document = Document::from_markdown(source.to_owned());
    let kind_of = |block| match (block, document.containers(block).next().map(|container| &container.kind)) {
        (mindle_document::Block { kind: BlockKind::Heading(_), .. }, _) => Kind::Heading,
        (mindle_document::Block { kind: BlockKind::Row(_), .. }, _) => Kind::Row,
        (_, Some(ContainerKind::Item { number: Some(_), .. })) => Kind::Number,
        (_, Some(ContainerKind::Item { .. })) => Kind::Bullet,
        (_, Some(_)) => Kind::Quote,
        _ => Kind::Body,
    };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    document.blocks().iter().map(|block| (kind_of(block), words(&document.reading()[block.text.clone()]))).collect()
}

/// The source, the colleague's file, how that reads, and the lines of the source that they have not touched.
#[derive(Default)]
struct Scene {
    source: String,
    body: String,
    expected: Vec<(Kind, String)>,
    untouched: Vec<String>,
    is_joining: bool,
}

impl Scene {
    fn add_block(&mut self, kind: Kind, number: usize, marks: usize, deed: Deed) {
        let words = ["a", "b", "c", "d"].map(|letter| format!("{letter}{number}x"));
        let [a, b, c, d] = &words;
        let inline =
            [format!("{a} {b} {c} {d}"), format!("{a} **{b} {c}** {d}"), format!("*{a}* [{b} {c}](l.md) `{d}`")][marks]
                .clone();
        let (lead, style) = match kind {
            Kind::Heading => ("## ", "Heading2"),
            Kind::Bullet => ("- ", "Bullet"),
            Kind::Number => ("1. ", "Number"),
            Kind::Quote => ("> ", "Quote"),
            Kind::Body | Kind::Row => ("", ""),
        };
        let line = if kind == Kind::Row { format!("| {inline} | e{number}x |") } else { format!("{lead}{inline}") };
        self.source += &line;
        if deed != Deed::Delete && matches!(deed, Deed::Nothing | Deed::AddBefore | Deed::AddAfter) && !self.is_joining
        {
            self.untouched.push(line);
        }
        let mut tracked = words.clone();
        match deed {
            Deed::Prefix(at) => tracked[at] = format!("{{+un+}}{}", words[at]),
            Deed::Insert(at) => tracked[at] += &format!("{{+ n{number}x,+}}"),
            Deed::Replace(at) => tracked[at] = format!("{{-{}-}}{{+n{number}x+}}", words[at]),
            _ => {}
        }
        let text = match deed {
            Deed::Drop(3) => format!("{a} {b} {c}{{- {d}-}}"),
            Deed::Drop(at) => tracked.join(" ").replace(&format!("{} ", words[at]), &format!("{{-{} -}}", words[at])),
            Deed::Delete => format!("{{-{}-}}", words.join(" ")),
            _ => tracked.join(" "),
        };
        let new = format!("{{+n{number}x new+}}");
        let written: Vec<(String, &str)> = match deed {
            Deed::Delete => vec![(text, "del")],
            Deed::AddBefore => vec![(new, "ins"), (text, "")],
            Deed::AddAfter if kind == Kind::Row || marks == 0 => vec![(text, ""), (new, "ins")],
            Deed::AddAfter => vec![(text, "ins"), (new, "")],
            Deed::Split(at) if kind != Kind::Row => {
                vec![(words[..at].join(" "), "ins"), (format!(" {}", words[at..].join(" ")), "")]
            }
            Deed::JoinNext => vec![(text + "{+ +}", "del")],
            _ => vec![(text, "")],
        };
        for (text, end) in written {
            let last_cell = match end {
                "ins" => format!("{{+f{number}x+}}"),
                "del" => format!("{{-e{number}x-}}"),
                _ => format!("e{number}x"),
            };
            self.body += &if kind == Kind::Row { row(&[&text, &last_cell], end) } else { paragraph(style, &text, end) };
            let all = if kind == Kind::Row { format!("{text} {last_cell}") } else { text };
            let read: String = all
                .split(['{', '}'])
                .filter(|piece| !piece.starts_with('-'))
                .map(|piece| piece.trim_matches('+'))
                .collect();
            if self.is_joining {
                self.expected.last_mut().unwrap().1 += &format!(" {}", read.trim());
            } else if deed != Deed::Delete {
                self.expected.push((kind, read.trim().to_owned()));
            }
            self.is_joining = deed == Deed::JoinNext;
        }
    }

    fn of(sections: &[(Kind, Vec<(usize, Deed)>)]) -> Self {
        let mut scene = Self::default();
        for (section, (kind, blocks)) in sections.iter().enumerate() {
            if *kind == Kind::Row {
                scene.source += &format!("| h{section}x | i{section}x |\n|---|---|\n");
                scene.body += &format!("<w:tbl>{}", row(&[&format!("h{section}x"), &format!("i{section}x")], ""));
                scene.expected.push((Kind::Row, format!("h{section}x i{section}x")));
            }
            for (index, &(marks, deed)) in blocks.iter().enumerate() {
                let can_join = *kind != Kind::Row
                    && blocks.get(index + 1).is_some_and(|(_, next)| !matches!(next, Deed::Delete | Deed::AddBefore));
                let deed = if deed == Deed::JoinNext && !can_join { Deed::Nothing } else { deed };
                scene.add_block(*kind, 10 * section + index, marks, deed);
                scene.source += match kind {
                    _ if index + 1 == blocks.len() => "\n\n",
                    Kind::Bullet | Kind::Number | Kind::Row => "\n",
                    Kind::Quote => "\n>\n",
                    Kind::Body | Kind::Heading => "\n\n",
                };
            }
            scene.body += if *kind == Kind::Row { "</w:tbl><w:p/>" } else { "" };
        }
        scene.source += "The end.\n";
        scene.body += &plain("The end.");
        scene.expected.push((Kind::Body, "The end.".to_owned()));
        scene
    }
}

fn sections() -> impl Strategy<Value = Vec<(Kind, Vec<(usize, Deed)>)>> {
    let kind =
        prop::sample::select(vec![Kind::Body, Kind::Heading, Kind::Bullet, Kind::Number, Kind::Quote, Kind::Row]);
    let deed = (0..12usize, 0..4usize).prop_map(|(deed, at)| match deed {
        0 => Deed::Prefix(at),
        1 => Deed::Insert(at),
        2 => Deed::Replace(at),
        3 => Deed::Drop(at),
        4 => Deed::Delete,
        5 => Deed::AddBefore,
        6 => Deed::AddAfter,
        7 => Deed::Split(at.max(1)),
        8 => Deed::JoinNext,
        _ => Deed::Nothing,
    });
    prop::collection::vec((kind, prop::collection::vec((0..3usize, deed), 1..4)), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 300, ..seeded(200) })]

    #[test]
    fn accepting_every_suggestion_gives_what_the_colleague_saw(sections in sections(), is_from_the_end in any::<bool>()) {
        let scene = Scene::of(&sections);

        let (result, said) = accepted(&scene.source, &scene.body, is_from_the_end);

        prop_assert_eq!((outline(&result), said), (scene.expected, Vec::new()), "{}\n→\n{}", scene.source, result);
        prop_assert!(scene.untouched.iter().all(|line| result.lines().any(|own| own == line)), "{}\n→\n{}", scene.source, result);
    }
}
