//! Random work on a file that is open in a tab and in a set at once, against a model of what each line should be.

use mindle_library::{Grain, Traced};
use mindle_review::Viewed;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Lines that may change, far enough apart that each is a change of its own.
const SLOTS: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Step {
    AgentEdits(usize),
    /// It edits the line of the oldest open note, and clears that.
    AgentAnswers,
    /// These three act on the change that so many presses of Next Change lead to.
    Keep(usize),
    Revert(usize),
    Note(usize),
    Edit(usize),
    Undo,
    SwitchTab,
    Restart,
}

#[derive(Clone, PartialEq)]
struct Slot {
    on_disk: String,
    /// What the person has last kept or written.
    seen: String,
}

/// What Undo would do next.
enum Undone {
    /// With the notes that it had reopened.
    Slot(usize, Slot, Vec<Id>),
    Note(Id),
}

struct Model {
    slots: Vec<Slot>,
    /// With their slots, and whether they are open.
    notes: Vec<(Id, usize, bool)>,
    /// For the tab and for the set, as far back as nothing else has touched what the steps did.
    undo: [Vec<Undone>; 2],
    is_in_set: bool,
    words_used: usize,
    /// All that the person has ever kept or written.
    ever_seen: Vec<String>,
}

/// A change's words before and after, and the notes that it answers.
type Told = (String, String, Vec<Id>);

fn first_word(slot: usize) -> String {
    format!("first{slot}")
}

fn word_in(line: &str) -> String {
    line.split_whitespace().last().unwrap().to_owned()
}

impl Model {
    fn new() -> Self {
        let slots = (0..SLOTS).map(|slot| Slot { on_disk: first_word(slot), seen: first_word(slot) }).collect();
        Self {
            slots,
            notes: Vec::new(),
            undo: Default::default(),
            is_in_set: true,
            words_used: 0,
            ever_seen: (0..SLOTS).map(first_word).collect(),
        }
    }

    fn text(&self) -> String {
        let lines = |(index, slot): (usize, &Slot)| {
            format!("slot_{index} = {}\n\ndef part_{index}():\n    return {index}\n\n", slot.on_disk)
        };
        self.slots.iter().enumerate().map(lines).collect()
    }

    fn new_word(&mut self) -> String {
        self.words_used += 1;
        format!("word{}x", self.words_used)
    }

    /// Steps on a slot that someone else has written since are not expected to be undone.
    fn forget_steps(&mut self, tab: usize, is_touched: impl Fn(&Undone) -> bool) {
        let last = self.undo[tab].iter().rposition(is_touched);
        self.undo[tab].drain(..last.map_or(0, |index| index + 1));
    }

    fn set_by_person(&mut self, index: usize, word: String, reopened: Vec<Id>) {
        self.set_open(&reopened, true);
        let own = usize::from(self.is_in_set);
        self.ever_seen.push(word.clone());
        self.forget_steps(1 - own, |step| matches!(step, Undone::Slot(slot, ..) if *slot == index));
        let earlier = std::mem::replace(&mut self.slots[index], Slot { on_disk: word.clone(), seen: word });
        self.undo[own].push(Undone::Slot(index, earlier, reopened));
    }

    fn set_open(&mut self, ids: &[Id], is_open: bool) {
        for note in self.notes.iter_mut().filter(|(id, ..)| ids.contains(id)) {
            note.2 = is_open;
        }
    }

    fn agent_edits(&mut self, reader: &mut Reader, index: usize) {
        self.slots[index].on_disk = self.new_word();
        for tab in 0..2 {
            self.forget_steps(tab, |step| matches!(step, Undone::Slot(slot, ..) if *slot == index));
        }
        reader.agent_saves("a.py", &self.text());
    }

    /// Returns the slot of the change that is then the current one, and the word that it shows as removed.
    fn step_to_change(&self, reader: &mut Reader, presses: usize) -> Option<(usize, String)> {
        self.slots.iter().find(|slot| slot.seen != slot.on_disk)?;
        for _ in 0..=presses {
            reader.press(COMMAND, Key::J);
        }
        let text = reader.current_file().shown_text().unwrap();
        let (lines, _) = text.stops.sources_of(&text.body, text.stops.current.unwrap());
        Some((lines.after["slot_".len()..][..1].parse().unwrap(), word_in(lines.before)))
    }

    fn take(&mut self, mut reader: Reader, step: Step) -> Reader {
        match step {
            Step::AgentEdits(index) => self.agent_edits(&mut reader, index),
            Step::AgentAnswers if let Some(note) = self.notes.iter_mut().find(|(.., is_open)| *is_open) => {
                note.2 = false;
                let (id, index, _) = *note;
                self.agent_edits(&mut reader, index);
                act(
                    &reader.session,
                    Actor::Agent(agent()),
                    &reader.path.join("a.py"),
                    Action::change(id, Change::Resolve { on_behalf_of: None }),
                );
                for tab in 0..2 {
                    self.forget_steps(tab, |step| matches!(step, Undone::Note(own) if *own == id));
                }
            }
            Step::Keep(presses) if let Some((index, _)) = self.step_to_change(&mut reader, presses) => {
                reader.key(COMMAND, Key::Y);
                self.set_by_person(index, self.slots[index].on_disk.clone(), Vec::new());
            }
            Step::Revert(presses) if let Some((index, removed)) = self.step_to_change(&mut reader, presses) => {
                let stops = &reader.current_file().shown_text().unwrap().stops;
                let mut reopened = stops.all[stops.current.unwrap()].notes().collect::<Vec<_>>();
                reopened.retain(|id| self.notes.contains(&(*id, index, false)));
                reader.key(COMMAND, Key::U);
                self.set_by_person(index, removed, reopened);
            }
            Step::Note(presses) if let Some((index, _)) = self.step_to_change(&mut reader, presses) => {
                reader.find(&self.slots[index].on_disk);
                reader.send_note("Why?");
                let id = reader.notes_on("a.py").last().unwrap().id;
                self.notes.push((id, index, true));
                self.undo[usize::from(self.is_in_set)].push(Undone::Note(id));
            }
            Step::Edit(index) if !reader.tab().page.files.all.is_empty() => {
                let word = self.new_word();
                reader.replace_words(&self.slots[index].on_disk, &word);
                self.set_by_person(index, word, Vec::new());
            }
            Step::Undo if let Some(undone) = self.undo[usize::from(self.is_in_set)].pop() => {
                reader.key(COMMAND, Key::Z);
                match undone {
                    Undone::Slot(index, earlier, reopened) => {
                        self.slots[index] = earlier;
                        self.set_open(&reopened, false);
                    }
                    Undone::Note(id) => self.notes.retain(|(other, ..)| *other != id),
                }
            }
            Step::SwitchTab => {
                reader.key(Modifiers::CTRL, Key::Tab);
                self.is_in_set = !self.is_in_set;
            }
            Step::Restart => {
                reader = reader.relaunch(|_, _| ());
                self.undo = Default::default();
            }
            _ => {}
        }
        reader.take_in_the_page();
        reader
    }

    fn check(&self, reader: &Reader) {
        let path = reader.path.join("a.py");
        assert_eq!(reader.file("a.py").unwrap(), self.text(), "the disk");
        let stored: Vec<_> = reader.notes_on("a.py").iter().map(|note| (note.id, note.is_open())).collect();
        assert_eq!(stored, Vec::from_iter(self.notes.iter().map(|&(id, _, is_open)| (id, is_open))), "the notes");
        let differing = |before: &dyn Fn(usize) -> String| {
            let pairs = self.slots.iter().enumerate().map(|(index, slot)| (before(index), slot.on_disk.clone()));
            Vec::from_iter(pairs.filter(|(before, after)| before != after))
        };
        let words =
            |changes: &[Told]| Vec::from_iter(changes.iter().map(|(before, after, _)| (before.clone(), after.clone())));
        let (unseen, of_branch) = (differing(&|index| self.slots[index].seen.clone()), differing(&first_word));

        let (in_tab, in_set) = (in_window(reader, &path), in_window(reader, &reader.path));
        assert_eq!(words(&in_tab), unseen, "the tab");
        // A set cannot tell on which branch something was kept in a tab, so once that is written over, it goes back further.
        assert_eq!(
            Vec::from_iter(in_set.iter().map(|change| &change.1)),
            Vec::from_iter(unseen.iter().map(|change| &change.1)),
            "the set"
        );
        assert!(in_set.iter().all(|(before, ..)| self.ever_seen.contains(before)), "what the set compares with");
        assert_eq!(
            in_tool(&reader.session.compare_file(&path, Access::Person, [None, None]).unwrap().1),
            in_tab,
            "get_changes of the file"
        );
        let mut folder = reader.session.changes_in(&reader.path, Access::Person, &Default::default(), None).unwrap();
        let of_folder: Vec<_> =
            (0..folder.count()).flat_map(|index| in_tool(&folder.file(index).comparison.unwrap())).collect();
        assert_eq!(words(&of_folder), of_branch, "get_changes of the folder");
        if words(&in_set) == of_branch {
            assert_eq!(of_folder, in_set, "the ties of get_changes");
        }
    }
}

fn in_window(reader: &Reader, tab: &Path) -> Vec<Told> {
    let files = &reader.viewer().windows[0].tabs.at(tab).unwrap().page.files.all;
    let Some(comparison) =
        files.first().filter(|file| file.row.viewed != Viewed::Yes).and_then(|file| file.row.comparison())
    else {
        return Vec::new();
    };
    let told = |stop: &mindle_library::Stop| {
        let mindle_document::Pick::Lines(lines) = &stop.pick else { panic!("code changes by lines") };
        (
            word_in(&comparison.texts.before.source()[lines.before.clone()]),
            word_in(&comparison.texts.after.source()[lines.after.clone()]),
            Vec::from_iter(std::collections::BTreeSet::from_iter(stop.notes())),
        )
    };
    comparison.stops(Grain::Lines).iter().map(told).collect()
}

fn in_tool(traced: &Traced) -> Vec<Told> {
    let told = |change: serde_json::Value| {
        let mut notes: Vec<Id> = serde_json::from_value(change["notes"].clone()).unwrap();
        notes.sort();
        (change["before"].as_str().unwrap().to_owned(), change["after"].as_str().unwrap().to_owned(), notes)
    };
    mindle_exchange::changes(Path::new(""), traced).map(told).collect()
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..SLOTS).prop_map(Step::AgentEdits),
        2 => Just(Step::AgentAnswers),
        2 => (0..2usize).prop_map(Step::Keep),
        2 => (0..2usize).prop_map(Step::Revert),
        2 => (0..2usize).prop_map(Step::Note),
        1 => (0..SLOTS).prop_map(Step::Edit),
        3 => Just(Step::Undo),
        3 => Just(Step::SwitchTab),
        1 => Just(Step::Restart),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, max_shrink_iters: 25, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_window_the_tool_and_the_disk_agree_after_each_step(steps in proptest::collection::vec(any_step(), 1..40)) {
        let mut model = Model::new();
        let mut reader = Project::with(&[("a.py", &model.text())]).review();
        reader.go_to_tab("a.py");
        reader.go_to_set();

        for step in steps {
            reader = model.take(reader, step);
            model.check(&reader);
        }
    }
}
