//! A kept tree as the base of a later round.

use super::*;

struct Round {
    kept: KeptTree,
    objects: TempDir,
}

impl Project {
    fn keep(&self) -> Round {
        let objects = tempfile::Builder::new().prefix("a:b").tempdir().unwrap();
        let set = self.branch();
        let tree = set.keep(objects.path(), None).unwrap();
        let (fork, commit) = (set.scope.fork.map(|fork| fork.commit), set.scope.commit);
        Round { kept: KeptTree { tree, name: "then".to_owned(), fork, commit, at: 0 }, objects }
    }

    fn since(&self, round: &Round) -> ChangeSet {
        let wanted = Wanted {
            base: Some(End::Kept(&round.kept)),
            kept_objects: vec![round.objects.path().to_owned()],
            ..Wanted::default()
        };
        ChangeSet::of(&self.data, &self.root, &wanted, None).unwrap()
    }

    fn replace(&self, name: &str, old: &str, new: &str) {
        self.write(name, &fs::read_to_string(self.root.join(name)).unwrap().replace(old, new));
    }
}

fn text_of(set: &ChangeSet, side: &Option<crate::Side>) -> String {
    String::from_utf8(set.blobs().unwrap().read(&side.as_ref().unwrap().id).unwrap()).unwrap()
}

#[test]
fn a_later_round_has_only_the_new_work_however_the_branch_has_been_rewritten() {
    let squash = ["merge main", "reset --soft main", "commit --message=Squashed"];
    for rewriting in
        [&["rebase main"][..], &["merge main"], &squash, &["rebase main", "commit --amend --message=Other"]]
    {
        let project = Project::new(&[]);
        project.replace("src/old name.py", "two", "first round");
        project.add("seen.py");
        let round = project.keep();
        project.run(&["checkout main"]);
        project.replace("src/old name.py", "eight", "trunk");
        project.git(&["mv", "src/old name.py", "src/moved.py"]);
        project.add("theirs.py");
        project.run(&["checkout work"]);
        project.run(rewriting);
        project.replace("src/moved.py", "five", "second round");
        project.run(&["reflog expire --expire=now --expire-unreachable=now main HEAD", "gc --prune=now"]);
        let before = bytes_under(&project.root.join(".git"));

        let set = project.since(&round);

        assert_eq!(listed(&set), ["then → working tree", "~src/moved.py"], "{rewriting:?}");
        assert_eq!(text_of(&set, &set.paths[0].before), LONG.replace("two", "first round").replace("eight", "trunk"));
        assert!(bytes_under(&project.root.join(".git")) == before);
    }
}

#[test]
fn a_round_outlives_its_commits() {
    let project = Project::new(&[]);
    project.add("first.py");
    let round = project.keep();

    project.write("first.py", "Amended\n");
    project.run(&["commit --all --amend --message=Other", "reflog expire --expire=now --all", "gc --prune=now"]);

    let set = project.since(&round);
    assert_eq!(text_of(&set, &set.paths[0].before), "first.py");
}

#[test]
fn a_conflict_is_shown_against_the_base_also_where_the_rounds_work_was_dropped() {
    for (strategy, settled) in [("theirs", "mine"), ("ours", "trunk")] {
        let project = Project::new(&[]);
        let name = "src/old name.py";
        project.write(name, &LONG.replace("one", "clean").replace("seven", "mine"));
        project.commit();
        let round = project.keep();
        project.run(&["checkout main"]);
        project.replace(name, "seven", "trunk");
        project.commit();
        project.run(&["checkout work", &format!("rebase -X{strategy} main")]);

        let set = project.since(&round);

        let [changed] = &set.paths[..] else { panic!("{:?}", listed(&set)) };
        let sides = [&changed.before, &changed.after, &changed.conflict.as_ref().unwrap().of_round]
            .map(|side| text_of(&set, side));
        assert_eq!(sides, ["trunk", settled, "mine"].map(|word| LONG.replace("one", "clean").replace("seven", word)));
    }
}

#[test]
fn a_commit_since_the_round_that_the_working_tree_hides_is_named_and_what_was_uncommitted_then_is_not() {
    let project = Project::new(&[]);
    project.write("gone.txt", "Uncommitted all along\n");
    project.write("plan.md", "Reviewed\n");
    let round = project.keep();

    project.write("plan.md", "Slipped in\n");
    project.run(&["commit plan.md --message=Step"]);
    project.write("plan.md", "Reviewed\n");

    let set = project.since(&round);
    assert_eq!(listed(&set)[1..], [""; 0]);
    assert_eq!(set.not_shown, [crate::NotShown { path: project.root.join("plan.md"), why: Omission::Committed }]);
}
