use super::*;

#[test]
fn a_suggestion_replaces_the_passages_source_though_the_file_changed_while_it_was_typed() {
    let mut scene = Scene::new(PLAN);
    let document = scene.pins.document().clone();
    let range = document.find("allows 100 requests a").remove(0);
    let id = Id::random();
    let target = Target::Selection { document, range };
    scene.rewrite(&PLAN.replace("every night", "hourly"));

    let body = MessageBody { suggestion: Some("allows a".into()), ..MessageBody::default() };
    scene.edit(&reader(), |editor| editor.annotate(id, &target, &body)).unwrap();

    assert_eq!(scene.note(id).suggestion.as_ref().unwrap().replaces, "allows **100 requests** a");
}

#[test]
fn an_orphan_comes_back_with_its_passage_however_many_saves_later() {
    for quote in ["run every night", "Backups", "night."] {
        let mut scene = Scene::new(PLAN);
        let id = scene.annotate(quote, "?");
        let without = PLAN.replace("\nBackups run every night.\n", "");

        for source in [without.clone(), without.replace("100", "60"), without.replace("100", "30")] {
            scene.rewrite(&source);
            assert_eq!(scene.passage(id), None);
        }
        scene.rewrite(&PLAN.replace("100", "30"));

        assert_eq!(scene.passage(id), Some(quote));
    }
}

#[test]
fn an_orphan_is_looked_for_only_in_text_that_is_new_and_has_its_words() {
    let document = |source: &str| Arc::new(Document::from_markdown(source.into()));
    let before = "Backups run every night.\n\nOne.\n\nThe rest stays.\n";
    let may_bring = |new: &str, quote: &str| {
        Edit::new(document(before), document(&before.replace("One.", new))).new_words().may_hold(quote)
    };

    assert!(!may_bring("Two.", "Backups run every night"));
    assert!(!may_bring("Night is when backups start, run after run.", "Backups run every night"));
    assert!(may_bring("Backups now run every day.", "Backups run every night"));
    assert!(may_bring("备份每晚运行。", "每晚运行") && may_bring("a => b", "=>"));
}
