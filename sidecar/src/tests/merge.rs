use proptest::prelude::*;

use super::*;
use crate::{ReactionKind, Status, merge, revert};

fn changed(base: &Sidecar, change: impl FnOnce(&mut Vec<Annotation>)) -> Sidecar {
    let mut sidecar = base.clone();
    change(&mut sidecar.annotations);
    sidecar
}

#[test]
fn a_deletion_is_honoured_unless_the_other_side_replied() {
    let base = parse(SWIFT);
    let deleted = changed(&base, Vec::clear);
    let replied = changed(&base, |notes| {
        notes[1].thread.push(reply("wait"));
        notes[2].labels.push("nit".into());
    });

    assert_eq!(merge(&base, &deleted, &replied).annotations, [replied.annotations[1].clone()]);
}

#[test]
fn two_rewordings_of_one_note_are_both_kept() {
    let base = parse(SWIFT);
    let ours = changed(&base, |notes| notes[0].note = "Per key?".into());
    let theirs = changed(&base, |notes| notes[0].note = "Per address?".into());

    assert_eq!(merge(&base, &ours, &theirs).annotations[0].note, "Per address?\n\nPer key?");
}

#[test]
fn reactions_merge_inside_a_message() {
    let base = parse(SWIFT);
    let toggle = |alias, kind| {
        changed(&base, |notes| {
            notes[0].thread[0].reactions.toggle(&Author::person(alias), kind);
        })
    };

    let merged = merge(&base, &toggle("reader", ReactionKind::Heart), &toggle("writer", ReactionKind::Laugh));

    let reactions = &merged.annotations[0].thread[0].reactions;
    assert_eq!(reactions.iter().map(|reaction| reaction.kind.as_str()).collect::<Vec<_>>(), ["laugh"]);
}

#[test]
fn reverting_takes_back_one_step_and_leaves_later_ones() {
    let before = note("first wording");
    let after = Annotation { note: "second wording".into(), ..before.clone() };
    let mut current = after.clone();
    current.thread.push(reply("seen"));

    let reverted = revert(Some(&before), Some(&after), Some(&current)).unwrap();

    assert_eq!((reverted.note.as_str(), &reverted.thread), ("first wording", &current.thread));
    assert_eq!(revert(None, Some(&after), Some(&after)), None);
    assert_eq!(revert(None, Some(&after), Some(&current)), Some(current));
}

type Step = (u8, prop::sample::Index, String);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..8u8, any::<prop::sample::Index>(), "[a-c]{1,3}"), 0..8)
}

fn played(base: &Sidecar, steps: &[Step]) -> Sidecar {
    changed(base, |notes| {
        for (kind, index, text) in steps {
            if *kind == 0 || notes.is_empty() {
                notes.push(note(text));
                continue;
            }
            let index = index.index(notes.len());
            let target = &mut notes[index];
            match kind {
                1 => {
                    notes.remove(index);
                }
                2 => target.thread.push(reply(text)),
                3 => {
                    target.thread.pop();
                }
                4 => target.note.clone_from(text),
                5 => target.reactions.toggle(&Author::person(text), ReactionKind::Heart),
                6 => target.assignment.assignee = Some(text.clone()),
                _ => target.resolution.status = Some(if text.len() == 1 { Status::Wontfix } else { Status::Resolved }),
            }
        }
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bytes_built_from_the_last_write_are_those_built_afresh(writes in prop::collection::vec(steps(), 1..4)) {
        let folder = tempfile::tempdir().unwrap();
        let store = crate::Store::at(folder.path().join("notes"));
        std::fs::write(store.path(), parse(SWIFT).to_bytes()).unwrap();
        let mut known = std::sync::Arc::default();

        for steps in writes {
            let written = store.update_knowing(&known, |found, sidecar| {
                *sidecar = played(found, &steps);
                Ok::<_, crate::Error>(())
            });
            known = written.unwrap().1;

            prop_assert_eq!(std::fs::read(store.path()).unwrap(), known.sidecar.to_bytes());
        }
    }

    #[test]
    fn either_order_gives_the_same_notes(ours in steps(), theirs in steps()) {
        let base = parse(SWIFT);
        let ours = played(&base, &ours);
        let theirs = played(&base, &theirs);

        prop_assert_eq!(merge(&base, &ours, &theirs), merge(&base, &theirs, &ours));
    }

    #[test]
    fn merging_with_itself_or_with_the_base_changes_nothing(steps in steps()) {
        let base = parse(SWIFT);
        let side = played(&base, &steps);

        prop_assert_eq!(merge(&base, &side, &side).to_bytes(), side.to_bytes());
        prop_assert_eq!(&merge(&base, &side, &base), &side);
    }

    #[test]
    fn every_added_note_and_reply_is_kept(ours in steps(), theirs in steps()) {
        let ids = |sidecar: &Sidecar| -> Vec<Id> {
            let replies = sidecar.annotations.iter().flat_map(|note| note.thread.iter().map(|reply| reply.id));
            sidecar.annotations.iter().map(|note| note.id).chain(replies).collect()
        };
        let base = parse(SWIFT);
        let ours = played(&base, &ours);
        let theirs = played(&base, &theirs);

        let merged = ids(&merge(&base, &ours, &theirs));

        for added in ids(&ours).into_iter().chain(ids(&theirs)).filter(|id| !ids(&base).contains(id)) {
            prop_assert_eq!(merged.iter().filter(|id| **id == added).count(), 1);
        }
    }
}
