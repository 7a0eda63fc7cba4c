//! The menu bar, the Dock, links, right-clicks and the other things that a system's users reach for.

use egui::{Color32, ViewportCommand};
use mindle_typeset::look::Theme;

use super::*;
use crate::actions::{UiAction, entries};
use crate::desktop::{DesktopEvent, Preferences};

impl Reader {
    fn item(&self, action: UiAction) -> (bool, Option<bool>) {
        let item = self.desktop.menus.lock().items[entries().position(|entry| entry.action == action).unwrap()];
        (item.is_enabled, item.is_checked)
    }

    pub(super) fn right_click(&mut self, pos: Pos2) {
        self.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            let button = PointerButton::Secondary;
            let modifiers = Modifiers::NONE;
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.settle();
    }

    fn right_click_on(&mut self, label: &str) {
        self.right_click(self.harness.get_all_by_label(label).last().unwrap().rect().center());
    }

    fn copied_by(&mut self, label: &str) -> String {
        self.harness.get_by_label(label).click();
        self.harness.step();
        let commands = self.harness.output().platform_output.commands.clone();
        self.settle();
        let [egui::OutputCommand::CopyText(text)] = &commands[..] else { panic!("{commands:?}") };
        text.clone()
    }

    fn names_of_tabs(&self, window: usize) -> Vec<String> {
        self.viewer().windows[window].tabs.iter().map(|tab| tab.name()).collect()
    }

    fn with_tabs(names: &[&str]) -> Self {
        let mut reader = Self::open(PLAN);
        for name in names {
            open_in(&reader.session, &reader.put(name, PLAN));
        }
        reader.settle();
        reader
    }

    fn drag_tab(&mut self, name: &str, to: Pos2) {
        let from = self.harness.get_by_role_and_label(egui::accesskit::Role::Tab, name).rect().center();
        self.button(from, true);
        for step in 1..=10u8 {
            self.harness.event(Event::PointerMoved(from.lerp(to, f32::from(step) / 10.0)));
            self.harness.step();
        }
        self.button(to, false);
        self.settle();
    }
}

#[test]
fn the_menu_bar_acts_on_the_page_and_leaves_a_fields_keys_to_the_field() {
    let mut reader = Reader::on_a_mac(PLAN);
    reader.drag("Backups", "Backups");
    reader.hears(DesktopEvent::Chosen(UiAction::Note));
    reader.write("First words");

    reader.hears(DesktopEvent::Chosen(UiAction::SelectAll));
    reader.write("Others");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].note, "Others");
    assert_eq!(reader.selected(), "");
}

#[test]
fn menu_items_dim_and_tick_and_the_recent_files_are_listed() {
    let mut reader = Reader::on_a_mac(PLAN);
    let actions = [UiAction::Highlight, UiAction::NextChange, UiAction::NextFile, UiAction::ToggleOutline];
    assert_eq!(
        actions.map(|action| reader.item(action)),
        [(false, None), (false, None), (false, None), (true, Some(false))]
    );

    reader.rewrite(&PLAN.replace("100", "60"));
    reader.drag("Backups", "Backups");
    reader.press(COMMAND, Key::I);

    assert_eq!(
        actions.map(|action| reader.item(action)),
        [(true, None), (true, None), (false, None), (true, Some(true))]
    );
    assert_eq!(reader.desktop.menus.lock().recent, [reader.path.clone()]);
}

#[test]
fn a_recent_file_opens_from_the_menu_in_the_window() {
    let mut reader = Reader::with_tabs(&["other.md"]);
    reader.press(COMMAND, Key::W);

    for label in ["Menu", "File", "Open Recent", "other.md"] {
        reader.choose(label);
    }

    assert_eq!(reader.names_of_tabs(0), ["plan.md", "other.md"]);
}

#[test]
fn on_a_mac_the_last_window_is_put_away_with_its_tabs_and_comes_back() {
    let mut reader = Reader::on_a_mac(PLAN);
    let close = |reader: &mut Reader| {
        let root = reader.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        root.events.push(egui::ViewportEvent::Close);
        let commands = reader.commands_of_a_frame();
        assert!(
            commands.contains(&ViewportCommand::CancelClose) && commands.contains(&ViewportCommand::Visible(false))
        );
    };

    close(&mut reader);
    assert!(reader.session.read(&reader.path, Access::Agent(&agent())).is_ok());
    assert!(reader.hears(DesktopEvent::Reopen).contains(&ViewportCommand::Visible(true)));

    close(&mut reader);
    let other = reader.put("other.md", PLAN);
    assert!(reader.hears(DesktopEvent::Open(other.clone())).contains(&ViewportCommand::Visible(true)));
    assert_eq!(reader.tab().view().path, other);

    close(&mut reader);
    reader.desktop.asked.lock().clear();
    reader.session.handle(person(), Request::RaiseWindow).unwrap();
    assert!(reader.commands_of_a_frame().contains(&ViewportCommand::Visible(true)));
    assert_eq!(*reader.desktop.asked.lock(), ["unhide"]);
}

#[test]
fn the_badge_counts_what_waits_on_the_person() {
    let mut reader = Reader::on_a_mac(PLAN);
    let id = reader.agent_notes("Backups", "Which?");
    reader.add_note("gateway", "Mine");
    reader.agent_does(Action::change(id, Change::Delete { message: None }));

    assert_eq!(*reader.desktop.asked.lock(), ["badge 1", "badge 0"]);
}

#[test]
fn the_systems_accent_and_reduced_motion_are_followed() {
    let mut reader = Reader::open(&long_document());
    let green = Color32::from_rgb(0, 110, 0);
    reader.hears(DesktopEvent::Preferences(Preferences { accent: Some(green), reduces_motion: true }));
    assert_eq!(reader.viewer().shared.theme.accent, green);
    reader.press(SHIFTED, Key::T);
    reader.press(SHIFTED, Key::T);
    assert_eq!(reader.viewer().shared.theme, &Theme::SEPIA);

    reader.harness.key_press(Key::PageDown);
    reader.harness.step();
    let at_once = reader.tab().page.top_offset(0);
    reader.settle();

    assert!(at_once > 0 && at_once == reader.tab().page.top_offset(0));
}

#[test]
fn a_right_click_takes_the_word_under_it_and_keeps_a_selection() {
    let mut reader = Reader::on_a_mac(PLAN);
    reader.right_click(reader.rect_of("gateway").center());
    reader.choose("Look Up “gateway”");
    assert_eq!(*reader.desktop.asked.lock(), ["look up gateway"]);

    reader.drag("Backups", "night");
    reader.right_click(reader.rect_of("every").center());
    reader.choose("Highlight");

    assert_eq!(reader.stored()[0].anchor.text, "Backups run every night");
}

#[test]
fn a_right_click_on_a_link_a_card_a_tab_and_a_file_offers_what_is_theirs() {
    let mut reader = Reader::open("See [the runbook](sub/runbook.md).\n\nBackups.\n");
    reader.right_click(reader.rect_of("runbook").center());
    assert!(!reader.shows("Look Up"));
    assert_eq!(reader.copied_by("Copy Link Address"), "sub/runbook.md");

    reader.agent_notes("Backups", "Which?");
    reader.right_click_on("Which?");
    reader.choose("Delete");
    assert!(reader.stored().is_empty());

    open_in(&reader.session, &reader.put("other.md", PLAN));
    reader.settle();
    reader.right_click_on("plan.md");
    reader.choose("Close Other Tabs");
    assert_eq!(reader.names_of_tabs(0), ["plan.md"]);

    reader.press(SHIFTED, Key::F);
    reader.until_it_shows("data");
    reader.right_click_on("data");
    reader.choose("Show in Folder");
    reader.until_it_shows("Nothing reveals data");
}

#[test]
fn a_copied_link_leads_back_to_its_line_or_its_note() {
    let mut reader = Reader::open_named("a b&c.md", &format!("Near.\n\n{}", long_document()), Some("reader"));
    reader.right_click(reader.rect_of("Near").center());
    let to_line = reader.copied_by("Copy Link to This Line");
    let id = reader.agent_notes("Paragraph 300", "Which?");
    reader.command("Next Note");
    reader.right_click_on("Which?");
    let to_note = reader.copied_by("Copy link");
    reader.press(COMMAND, Key::W);

    reader.hears(DesktopEvent::Link(to_line));
    assert_eq!(reader.selected(), "Near.");
    reader.hears(DesktopEvent::Link(to_note));
    assert!(reader.current_file().notes.attention.focused == Some(id) && reader.is_in_view("Paragraph 300"));
}

#[test]
fn a_link_opens_no_folder_and_reaches_no_host_before_a_yes() {
    let mut reader = Reader::open(PLAN);
    let secret = reader.put("private/README.md", "Secret");
    reader.hears(DesktopEvent::Link(format!("mindle://open?path={}", secret.with_file_name("").display())));
    assert!(reader.session.read(&secret, Access::Agent(&agent())).is_err());

    let site = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    site.set_nonblocking(true).unwrap();
    let link = format!("mindle://open?url=http://{}/plan.md", site.local_addr().unwrap());
    reader.hears(DesktopEvent::Link(link.clone()));
    reader.press(Modifiers::NONE, Key::Enter);
    reader.choose("Cancel");
    assert!(site.accept().is_err());

    reader.hears(DesktopEvent::Link(link));
    reader.harness.get_by_label("Open it").click();
    reader.until(|_| site.accept().is_ok());
}

#[test]
fn each_document_keeps_its_own_size_of_text_from_keys_and_pinches() {
    let mut reader = Reader::with_tabs(&["other.md"]);
    let usual = reader.rect_of("Backups").width();
    let growth = |reader: &Reader| (100.0 * reader.rect_of("Backups").width() / usual / 10.0).round() * 10.0;
    reader.press(COMMAND, Key::Plus);
    reader.harness.event(Event::PointerMoved(reader.rect_of("Backups").center()));
    for _ in 0..5 {
        reader.harness.event(Event::Zoom(1.02));
        reader.settle();
    }
    assert_eq!(growth(&reader), 120.0);

    reader.press(SHIFTED, Key::OpenCurlyBracket);
    assert_eq!(growth(&reader), 100.0);
    let mut reader = reader.relaunch(|_, _| ());
    reader.press(SHIFTED, Key::CloseBracket);
    assert_eq!(growth(&reader), 120.0);
    reader.press(COMMAND, Key::Num0);
    assert_eq!(growth(&reader), 100.0);
}

#[test]
fn a_tab_is_dragged_to_another_place() {
    let mut reader = Reader::with_tabs(&["b.md", "c.md"]);
    let first = reader.harness.get_by_role_and_label(egui::accesskit::Role::Tab, "plan.md").rect();

    reader.drag_tab("c.md", first.left_center());

    assert_eq!(reader.names_of_tabs(0), ["c.md", "plan.md", "b.md"]);
}

#[test]
fn help_opens_the_manual_whose_pages_link_to_each_other() {
    let mut reader = Reader::open(PLAN);
    reader.command("Mindle Help");
    reader.until(|reader| reader.tab().view().name() == "Help.md");

    reader.click_at(reader.rect_of("Answer notes with an agent").center(), 1);

    assert!(reader.is_in_view("Install"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_misspelt_word_offers_the_checkers_guesses_and_code_is_left_alone() {
    let mut reader = Reader::open(PLAN);
    *reader.desktop.real.lock() = Some(crate::desktop::System::new(&reader.harness.ctx));
    reader.drag("Backups", "Backups");
    reader.press(SHIFTED, Key::N);
    let text = "recieve\n`recieve` it.";
    reader.write(text);
    reader.until(|reader| crate::desktop::Desktop::misspellings(&*reader.desktop, text).len() == 2);
    let field = reader.harness.get_by_label("Ask a question, or ask for a change").rect();

    reader.right_click(field.min + egui::vec2(25.0, 28.0));
    assert!(!reader.shows("receive"));
    reader.right_click(field.min + egui::vec2(20.0, 8.0));
    reader.choose("receive");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].note, "receive\n`recieve` it.");
}

#[test]
fn cut_and_paste_in_the_menu_bar_are_for_a_field_alone() {
    let mut reader = Reader::on_a_mac(PLAN);
    let asks_for = |reader: &mut Reader, event, command| {
        reader.desktop.events.lock().push(event);
        reader.harness.step();
        reader.harness.output().viewport_output.values().any(|viewport| viewport.commands.contains(&command))
    };
    assert!(!asks_for(&mut reader, DesktopEvent::Paste, egui::ViewportCommand::RequestPaste));

    reader.hears(DesktopEvent::Chosen(UiAction::Note));

    assert!(asks_for(&mut reader, DesktopEvent::Paste, egui::ViewportCommand::RequestPaste));
    assert!(asks_for(&mut reader, DesktopEvent::Cut, egui::ViewportCommand::RequestCut));
}
