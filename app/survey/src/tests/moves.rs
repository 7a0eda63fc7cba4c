use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const NAMES: [&str; 7] = ["alder", "birch", "cedar", "damson", "elder", "fir", "gorse"];

fn functions(names: &[&str]) -> String {
    names.iter().map(|name| function(name)).collect()
}

#[test]
fn a_function_that_moves_to_another_file_is_one_change_at_each_end_and_its_edit_another() {
    let moved = function("birch").replace("limit", "100");
    let project = Project::of(&[
        ("a.go", &functions(&NAMES[..3]), &functions(&["alder", "cedar"])),
        ("b.go", "", &format!("package b\n\n{moved}")),
    ]);

    assert_eq!(
        project.listed(|_| String::new()),
        [
            "a.go moved func birch(queue Queue) error {",
            "b.go inserted > package b",
            "b.go moved func birch(queue Queue) error {",
            "b.go replaced limit > 100",
        ]
    );
}

#[test]
fn a_function_that_moves_within_its_file_and_is_indented_anew_is_one_change() {
    let method = "def drain(queue):\n    for job in queue.pending_jobs():\n        job.run_to_completion()\n";
    let rest = "class Worker:\n    name = 'the only worker'\n    retries = 3\n    patience = 10\n    is_busy = False\n";
    let indented: String = method.lines().map(|line| format!("    {line}\n")).collect();

    let project = Project::of(&[("a.py", &format!("{method}{rest}"), &format!("{rest}{indented}"))]);

    assert_eq!(
        project.listed(|listed| listed.change.moved().unwrap().is_indented_anew().to_string()),
        ["a.py moved def drain(queue): true"]
    );
}

#[test]
fn a_copy_and_lines_that_are_only_indented_in_their_place_have_not_moved() {
    let body = "fetch_every_job(queue)\nreport_every_job(queue)\narchive_every_job(queue)\n";
    let wrapped = format!("if ready:\n{}", body.lines().map(|line| format!("    {line}\n")).collect::<String>());

    let project = Project::of(&[
        ("a.py", body, &wrapped),
        ("b.go", &function("fir"), &functions(&["fir", "elder"])),
        ("c.go", "", &function("fir")),
    ]);

    assert!(project.told().iter().flat_map(|told| &told.changes).all(|change| !change.is_move()));
}

#[test]
fn a_section_that_moves_to_another_document_is_one_change() {
    let section = "## Storage\n\nJobs live in one table, which a nightly task trims.\n\n```sh\ntrim --all\n```\n\n";
    let (start, end) = ("# Plan\n\nWe build a queue.\n\n", "## Risks\n\nNone so far.\n");
    let project = Project::of(&[
        ("plan.md", &format!("{start}{section}{end}"), &format!("{start}{end}")),
        ("store.md", "# Store\n\n", &format!("# Store\n\n{}", section.replace("nightly", "weekly"))),
    ]);

    assert_eq!(
        project.listed(|_| String::new()),
        ["plan.md moved ## Storage", "store.md moved ## Storage", "store.md replaced nightly > weekly"]
    );
}

#[test]
fn indentation_that_changes_beside_other_changes_is_listed() {
    let project = Project::of(&[("a.go", "one()\n\ttwo()\n\tthree()\n", "first()\n\t\ttwo()\n\t\tthree()\n")]);
    let told = project.told().remove(0);

    let lines: Vec<_> = told
        .list(&project.files[0].1)
        .map(|listed| listed.lines(&project.files[0].1, mindle_document::Side::After)[0])
        .collect();

    assert_eq!(lines, [1, 2, 3]);
}

/// Three files of functions, and what becomes of them when some are moved, edited, indented, removed or added.
fn revision() -> impl Strategy<Value = Vec<(String, Pair<String>)>> {
    let step = (0..NAMES.len(), 0..7u8, 0..3usize, any::<prop::sample::Index>());
    (prop::collection::vec(0..3usize, NAMES.len()), prop::collection::vec(step, 1..6), any::<[bool; 3]>()).prop_map(
        |(homes, steps, lacks_end)| {
            let mut files = [const { Vec::new() }; 3];
            for (name, home) in NAMES.iter().zip(homes) {
                files[home].push((*name, function(name)));
            }
            let joined = |files: &[Vec<(&str, String)>; 3], index: usize| {
                let text: String = files[index].iter().map(|(_, text)| &**text).collect();
                if lacks_end[index] { text.trim_end().to_owned() } else { text }
            };
            let before = files.clone();
            for (name, kind, to, place) in steps {
                let own = files.iter_mut().find_map(|file| file.extract_if(.., |(own, _)| *own == NAMES[name]).next());
                let text = own.map_or_else(|| function(NAMES[name]), |(_, text)| text);
                let text = match kind {
                    0 => continue,
                    1 => text.replace("limit", "100"),
                    2 => text.replace("\n\t", "\n\t\t"),
                    3 => text.replacen("\treturn nil\n", "", 1),
                    _ => text,
                };
                let at = place.index(files[to].len() + 1);
                files[to].insert(at, (NAMES[name], text));
            }
            (0..3)
                .map(|index| (format!("{index}.go"), Pair::new(joined(&before, index), joined(&files, index))))
                .collect()
        },
    )
}

fn survey_of(texts: &[(String, Pair<String>)]) -> Vec<Told> {
    Project::of(&texts.iter().map(|(name, pair)| (&**name, &*pair.before, &*pair.after)).collect::<Vec<_>>()).told()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn keeping_or_reverting_every_change_of_every_file_in_any_order_arrives_at_the_other_texts(
        start in revision(),
        order in prop::collection::vec(any::<prop::sample::Index>(), 60),
        is_revert: bool,
    ) {
        let mut texts = start.clone();
        for choice in order {
            let told = survey_of(&texts);
            let all: Vec<_> = told.iter().enumerate().flat_map(|(file, told)| told.changes.iter().map(move |change| (file, change))).collect();
            if !all.is_empty() {
                let (file, change) = choice.get(&all);
                act(&mut texts, *file, change, is_revert);
            }
        }
        for ((_, now), (_, then)) in texts.iter().zip(&start) {
            let wanted = if is_revert { &then.before } else { &then.after };
            prop_assert_eq!([&now.before, &now.after], [wanted, wanted]);
        }
    }

    #[test]
    fn no_differing_byte_goes_unshown(texts in revision()) {
        for ((_, pair), told) in texts.iter().zip(survey_of(&texts)) {
            let lines = told.lines.as_ref().unwrap();
            let runs: Vec<_> = lines.runs.iter().map(|run| lines.bytes_of(run)).collect();
            let splices = mindle_document::Splices::of(pair.as_ref().map(String::as_str), &runs);
            prop_assert_eq!(&Splice::apply_all(splices.keeping, &pair.before), &pair.after);
            for run in 0..runs.len() {
                prop_assert!(told.left_within_file.contains(&run) || told.changes.iter().any(|change| change.index == run));
            }
            for moved in told.changes.iter().filter_map(Change::moved) {
                let edits = (0..moved.edits.len()).map(|edit| Splice::taking(&moved.edits[edit].before, moved.sides_of(edit)[1]));
                prop_assert_eq!(&Splice::apply_all(edits.collect(), &moved.unedited), &moved.texts.after);
            }
        }
    }
}

#[test]
fn a_function_moves_with_its_first_line_however_much_that_is_edited() {
    let body = "    used = read_all_the_ids(package)\n    highest = max(used, default=0)\n    return first_free_after(highest)\n";
    let (old, new) = (format!("def _next(self):\n{body}"), format!("def free_id(comments: Comments) -> int:\n{body}"));

    let told = Project::of(&[("a.py", &old, ""), ("b.py", "", &new)]).told();

    assert_eq!(told[0].changes.len(), 1);
    assert_eq!(told[0].changes[0].moved().unwrap().texts, Pair::new(old, new));
}
