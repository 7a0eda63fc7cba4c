use super::*;

fn group_of(listed: &Listed<'_>) -> String {
    listed
        .change
        .repeat
        .as_ref()
        .map_or(String::new(), |repeat| format!("#{} of {}", repeat.group.number, repeat.group.count))
}

#[test]
fn a_rename_is_one_group_across_files_and_a_line_with_anything_more_stays_out() {
    let before = "user = load(id)\nif load(id).age >= 18:\n    serve()\nstay()\nprint(load(other))\n";
    let after = before.replace("load", "fetch").replace(">= 18", ">= 0");

    let project = Project::of(&[("a.py", before, &after), ("b.py", "def load(id):\n", "def fetch(id):\n")]);

    assert_eq!(
        project.listed(group_of),
        [
            "a.py replaced load > fetch #1 of 3",
            "a.py replaced load > fetch",
            "a.py replaced 18 > 0",
            "a.py replaced load > fetch #1 of 3",
            "b.py replaced load > fetch #1 of 3",
        ]
    );
    let told = project.told();
    let folded: Vec<_> = told
        .iter()
        .flat_map(|told| &told.changes)
        .map(|change| change.repeat.as_ref().map(|repeat| repeat.is_folded))
        .collect();
    assert_eq!(folded, [Some(false), None, Some(true), Some(true)]);
}

#[test]
fn in_prose_the_same_words_three_times_are_a_group_and_twice_are_not() {
    let before = "The worker starts.\n\nEach worker has a lease.\n\nNo worker keeps a lease for long.\n";

    let project = Project::of(&[("a.md", before, &before.replace("worker", "runner").replace("lease", "lock"))]);

    let groups: Vec<_> = project.told()[0].changes.iter().map(|change| change.repeat.is_some()).collect();
    assert_eq!(groups, [true, true, false, true, false]);
}
