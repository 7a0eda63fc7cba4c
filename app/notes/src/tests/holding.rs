use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_mention_in_a_held_reply_assigns_when_it_is_sent() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "Which?");
    scene.events.clear();

    scene.reply(&reader(), id, held("You, @codex"));
    assert_eq!((scene.note(id).assignee(), &scene.events[..]), (None, &[][..]));

    scene.edit(&reader(), |editor| editor.send_held(|_| true)).unwrap();
    assert_eq!(scene.note(id).assignee(), Some("codex"));
    assert_eq!(scene.events, [EventKind::Assigned, EventKind::ThreadReply]);
}

#[test]
fn a_held_edit_is_kept_from_agents_until_it_is_sent() {
    let mut scene = Scene::new(PLAN);
    let id = scene.annotate("gateway", "First");
    scene.events.clear();

    for text in ["Second", "Third"] {
        scene.change(&reader(), id, Change::Edit { message: None, text: held(text) }).unwrap();
    }
    assert_eq!([&scene.note(id).note, &scene.note(id).sent().unwrap().note], ["Third", "First"]);

    scene.edit(&reader(), |editor| editor.send_held(|_| true)).unwrap();
    assert_eq!(scene.note(id).sent().unwrap().note, "Third");
    assert_eq!(scene.events, [EventKind::Edited]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_that_is_typed_while_holding_leaves_until_send(
        steps in prop::collection::vec((0..4, prop::sample::select(vec!["Why?", "@codex", "Ask @agent."])), 1..8),
    ) {
        let mut scene = Scene::new(PLAN);
        let id = scene.annotate("gateway", "Which?");
        let message = Some(scene.reply(&reader(), id, "Well?"));
        let sent = scene.sidecar.annotations.clone();
        scene.events.clear();

        for (step, text) in steps {
            match step {
                0 => {
                    scene.annotate("Backups", held(text));
                }
                1 => {
                    scene.reply(&reader(), id, held(text));
                }
                2 => scene.change(&reader(), id, Change::Edit { message: None, text: held(text) }).unwrap(),
                _ => scene.change(&reader(), id, Change::Edit { message, text: held(text) }).unwrap(),
            }
        }
        prop_assert!(scene.events.is_empty());
        prop_assert_eq!(&scene.sidecar.sent().annotations, &sent);
        prop_assert_eq!(note_revision(scene.note(id)), note_revision(&sent[0]));

        scene.edit(&reader(), |editor| editor.send_held(|_| true)).unwrap();
        prop_assert!(!scene.events.is_empty() && !scene.sidecar.annotations.iter().any(Annotation::has_held));
    }
}
