//! Pictures, folds and code on the page.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::*;

#[test]
fn a_local_image_takes_its_size_however_its_path_is_written_and_follows_its_file() {
    let mut reader = Reader::open("");
    reader.put("my pics/a.svg", &svg(200, 100));
    let source =
        "![one](my%20pics/a.svg)\n\n![two](<my pics/a.svg>)\n\n<img alt=three src='/my pics/a.svg?raw=1' width=100>";

    reader.rewrite(source);
    assert_eq!(["one", "two", "three"].map(|name| reader.rect_of(name).width()), [200.0, 200.0, 100.0]);

    reader.put("my pics/a.svg", &svg(5000, 100));
    reader.rewrite(&format!("{source}\n"));
    assert_eq!(reader.rect_of("one").width().round(), reader.body().width());
}

#[test]
fn an_image_is_drawn_when_it_appears_and_again_when_it_is_overwritten() {
    let mut reader = Reader::open("![chart](out/chart.svg)");

    for width in [200, 300] {
        reader.put("out/chart.svg", &svg(width, 100));
        reader.until(|reader| reader.rect_of("chart").width() == width as f32);
    }
}

#[test]
fn a_web_image_is_fetched_only_when_it_is_clicked() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut reader = Reader::open(&format!("![logo](http://{}/logo.svg)", server.local_addr().unwrap()));
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
    server.set_nonblocking(false).unwrap();

    reader.click_at(reader.rect_of("logo").center(), 1);

    let mut stream = server.accept().unwrap().0;
    assert!(stream.read(&mut [0; 2000]).unwrap() > 0);
    write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", svg(300, 200)).unwrap();
    drop(stream);
    reader.until(|reader| reader.rect_of("logo").width() == 300.0);
}

#[test]
fn a_note_on_a_formula_or_a_diagram_quotes_its_source() {
    let mut reader = Reader::open("So $a^2 + b^2$ holds.\n\n```mermaid\nflowchart LR\n  A --> B\n```\n");

    for words in ["a^2", "flowchart"] {
        reader.click_at(reader.rect_of(words).center(), 1);
        reader.press(SHIFTED, Key::H);
    }

    let quotes: Vec<_> = reader.stored().into_iter().map(|note| note.anchor.text).collect();
    assert_eq!(quotes, ["$a^2 + b^2$", "flowchart LR\n  A --> B"]);
}

#[test]
fn a_diagram_zooms_from_the_keyboard_and_escape_returns_to_the_page() {
    let mut reader = Reader::open("```mermaid\nflowchart LR\n  A --> B\n```\n");
    reader.find("flowchart");

    reader.press(COMMAND, Key::Enter);
    assert!(reader.shows("Zoom in"));

    reader.press(Modifiers::NONE, Key::Escape);
    assert!(!reader.shows("Zoom in") && reader.shows("flowchart"));
}

#[test]
fn what_cannot_be_drawn_shows_its_source_and_the_reason() {
    let nested = format!("{}x{}", "{".repeat(20_000), "}".repeat(20_000));
    let reader = Reader::open(&format!("$\\nonsense$ ![a](absent.png)\n\n```math\n{nested}\n```"));

    let problem = |index: usize| reader.body().sheet().blocks[index].layout.asides[0].1.clone();
    assert!(problem(0).contains("nonsense") && problem(0).contains("absent.png: the file does not exist"));
    assert!(problem(1).starts_with("Cannot draw this formula"));
    assert!(reader.rect_of("non").right() < reader.rect_of("sense").right());
}

#[test]
fn a_fold_opens_for_a_click_for_find_and_for_a_note_and_stays_open_through_a_reload() {
    let fold = |name: &str| format!("<details><summary>{name}</summary>\n\nInside **{name}** it is.\n\n</details>\n\n");
    let source = ["one", "two", "three"].map(fold).concat();
    let mut reader = Reader::open(&source);
    reader.agent_notes("Inside three", "Look");
    let open = |reader: &Reader| ["Inside one", "Inside two", "Inside three"].map(|words| reader.is_in_view(words));
    assert_eq!(open(&reader), [false; 3]);

    reader.click_at(reader.rect_of("one").center(), 1);
    reader.find("inside two");
    assert_eq!(open(&reader), [true, true, false]);
    reader.press(COMMAND, Key::CloseBracket);
    reader.choose("Fold one");
    reader.rewrite(&format!("# New\n\n{source}"));

    assert_eq!(open(&reader), [false, true, true]);
}

#[test]
fn the_copy_button_takes_a_whole_long_listing() {
    let code: String = (0..500).map(|number| format!("line {number}\n")).collect();
    let mut reader = Reader::open(&format!("```\n{code}```"));

    reader.harness.get_by_label("Copy code").click_accesskit();
    reader.harness.step();

    assert_eq!(
        reader.harness.output().platform_output.commands,
        [egui::OutputCommand::CopyText(code.trim_end().into())]
    );
}

#[test]
fn text_beyond_the_view_is_in_the_accessibility_tree() {
    let reader = Reader::open(&long_document());

    assert!(!reader.is_in_view("Paragraph 200 ") && reader.shows("Paragraph 200 "));
}

#[test]
fn a_comment_is_a_mark_until_it_is_clicked_or_changes() {
    let source = |number| format!("Ship it. <!-- and drop the {number} tables that nobody has asked about -->");
    let width = |reader: &Reader| reader.rect_of(&reader.tab().view().document.reading()[9..]).width();
    let mut reader = Reader::open(&source(3));
    assert!(width(&reader) < 100.0);

    reader.click_at(reader.rect_of("<!--").center(), 1);
    assert!(width(&reader) > 300.0);

    let mut reader = Reader::open(&source(3));
    reader.rewrite(&source(30));
    assert!(width(&reader) > 300.0);
}

#[test]
fn a_box_in_code_stays_aligned_beside_symbols_and_wide_letters() {
    let reader = Reader::open("```\n│ abcdefg │A\n│ ✓ 日 🎉 │B\n```");

    assert!((reader.rect_of("A").left() - reader.rect_of("B").left()).abs() < 0.5);
}

#[test]
fn a_tab_in_code_goes_to_the_next_stop() {
    let reader = Reader::open("```\nx\tA\nxyz\tB\n    C\nwxyz\tD\n\t\tE\n```");

    let [a, b, c, d, e] = ["A", "B", "C", "D", "E"].map(|letter| reader.rect_of(letter).left().round());
    assert_eq!([a, b, d], [c, c, e]);
}
