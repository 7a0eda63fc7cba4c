//! Several rounds on one file: what the page is compared with, and which note each change answers.

use mindle_library::Basis;

use super::*;

const LEASE: &str =
    "# Jobs\n\nA worker holds a lease of 30 seconds.\n\nRetries stop after 8 attempts.\n\nLogs are kept.\n";

impl Reader {
    /// Each as `old>new`.
    fn changes(&self) -> Vec<String> {
        let Some(changes) = &self.tab().view().changes else { return Vec::new() };
        changes.hunks().iter().map(|hunk| changes.sides(hunk).join(">")).collect()
    }

    fn ask_for_changes(&mut self) {
        self.agent_asks_for_review();
        self.press(SHIFTED, Key::R);
    }
}

#[test]
fn after_a_verdict_the_page_shows_only_what_is_new_also_after_a_restart() {
    let mut reader = Reader::open(LEASE);
    reader.rewrite(&LEASE.replace("30", "90").replace("8", "3"));
    reader.ask_for_changes();

    reader.rewrite(&LEASE.replace("30", "45").replace("8", "3"));

    assert_eq!(reader.changes(), ["90>45"]);
    let mut reader = reader.relaunch(|_, _| ());
    assert_eq!(reader.changes(), ["90>45"]);
    act(&reader.session, Actor::Window("reader".into()), &reader.path, Action::CompareWith(Basis::Accepted));
    reader.settle();
    assert_eq!(reader.changes(), ["30>45", "8>3"]);
}
