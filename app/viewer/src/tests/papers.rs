//! Getting around a PDF, and notes on its regions.

use egui::{Event, Key, Modifiers, Pos2};
use mindle_session::Access;

use super::{COMMAND, Reader, SHIFTED};

fn article() -> Reader {
    Reader::open_named("article.pdf", include_str!("../../../../tests/fixtures/article.pdf"), Some("reader"))
}

fn go_to_page(reader: &mut Reader, name: &str) {
    reader.press(COMMAND | Modifiers::ALT, Key::G);
    reader.write(name);
    reader.press(Modifiers::NONE, Key::Enter);
}

fn on_page(reader: &Reader, page: usize, [x, y]: [f32; 2]) -> Pos2 {
    reader.body().papers().find(|paper| paper.page == page).unwrap().rect_of([x, y, x, y]).min
}

#[test]
fn the_outline_and_a_printed_label_lead_to_their_places() {
    let mut reader = article();
    reader.press(COMMAND, Key::I);
    reader.choose("Works cited");
    assert!(reader.is_in_view("References") && !reader.is_in_view("Later work"));

    go_to_page(&mut reader, "1");
    assert!(reader.is_in_view("its oldest jobs"));
    go_to_page(&mut reader, "I");
    assert!(reader.is_in_view("Preface"));
    go_to_page(&mut reader, "3");
    assert!(reader.is_in_view("Later work"));
    go_to_page(&mut reader, "4");
    assert!(reader.shows("from 1 to 3"));
}

#[test]
fn a_citation_shows_its_target_and_back_returns_from_there() {
    let mut reader = article();
    let citation = reader.rect_of("[1]").center();
    reader.harness.event(Event::PointerMoved(citation));
    reader.settle();
    assert!(reader.shows("Preview of page 3"));

    reader.click_at(citation, 1);
    assert!(reader.is_in_view("A study of bursts") && !reader.shows("Preview of page"));
    reader.press(COMMAND, Key::ArrowLeft);
    assert_eq!(reader.rect_of("[1]").center(), citation);
}

#[test]
fn a_selection_across_pages_leaves_out_the_running_heads() {
    let mut reader = article();
    reader.find("must shed");
    reader.drag("must shed", "its oldest jobs");

    assert_eq!(reader.copied(), "must shed its oldest jobs");
    reader.press(SHIFTED, Key::H);
    assert!(reader.stored().iter().any(|note| note.anchor.text == "must shed its oldest jobs"));
}

#[test]
fn a_drag_over_a_figure_gives_the_agent_its_page_rectangle_and_picture() {
    let mut reader = article();
    go_to_page(&mut reader, "1");
    reader.button(on_page(&reader, 1, [80.0, 150.0]), true);
    reader.button(on_page(&reader, 1, [300.0, 320.0]), false);
    reader.settle();
    assert_eq!(reader.selected(), "");
    reader.choose("Note");
    reader.write("Which is which?");
    reader.press(Modifiers::NONE, Key::Enter);

    let view = reader.session.read(&reader.path, Access::Agent(&super::agent())).unwrap();
    let note = mindle_exchange::annotation(&view, view.notes().next().unwrap());
    assert_eq!(note["location"]["page"], 2);
    assert_eq!(note["location"]["region"].to_string(), "[80,150,300,320]");
    assert!(note["location"]["source"].as_str().unwrap().starts_with("Figure 1"));
    let picture = image::open(note["pictures"][0].as_str().unwrap()).unwrap().into_rgb8();
    let [red, green, _] = picture.get_pixel(picture.width() * 70 / 220, picture.height() / 2).0;
    assert!(red > 190 && green < 50, "{red}, {green}");

    reader.press(Modifiers::NONE, Key::Escape);
    reader.press(Modifiers::NONE, Key::Escape);
    assert!(reader.shows("On a region of page 1") && reader.current_file().notes.attention.focused.is_none());
    reader.click_at(on_page(&reader, 1, [200.0, 200.0]), 1);
    assert_eq!(reader.current_file().notes.attention.focused.map(|id| id.to_string()).as_deref(), note["id"].as_str());
}
