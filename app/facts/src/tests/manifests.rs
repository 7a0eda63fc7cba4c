//! New dependencies.

use super::*;

#[test]
fn a_new_name_is_stated_at_its_line_and_a_new_version_is_not() {
    for (name, before, added, line) in [
        ("package.json", "{\"dependencies\": {\n+\"left\": \"1.0\"}}", "\"@a/pad\": \"2\",\n", 2),
        ("Cargo.toml", "[target.'cfg(unix)'.dev-dependencies]\nleft = \"1.0\"\n+", "pad.workspace = true\n", 3),
        ("pyproject.toml", "[dependency-groups]\ndev = [\n\"left>=1.0\",\n+]\n", "\"pad[all]\",\n", 4),
        ("pyproject.toml", "[tool.poetry.dependencies]\nleft = \"1.0\"\n+", "pad = { version = \"2\" }\n", 3),
        ("requirements-dev.txt", "left==1.0\r\n+", "pad\r\n", 2),
        ("go.mod", "module a\n\nrequire (\n\ta.org/left v1.0\n+)\n", "\ta.org/pad v2\n\ta.org/far v1 // indirect\n", 5),
        ("build.gradle", "implementation 'a.org:left:1.0'\n+", "testImplementation(\"a.org:pad:2\")\n", 2),
        (
            "Package.swift",
            ".package(url: \"https://a.org/left\", from: \"1.0\"),\n+",
            ".package(url: \"https://a.org/pad.git\")\n",
            2,
        ),
    ] {
        let after = before.replace('+', added).replace("1.0", "1.5");

        assert_eq!(stated(&[(name, &before.replace('+', ""), &after)]), [format!("dependency_added {name}:{line}")]);
    }
}

#[test]
fn a_script_a_lock_file_and_a_name_that_changes_its_list_are_no_dependencies() {
    let before = r#"{"devDependencies": {"pad": "1"}}"#;
    let after = r#"{"scripts": {"lint": "x"}, "dependencies": {"pad": "1"}}"#;

    assert_eq!(stated(&[("package.json", before, after), ("package-lock.json", "{}", after)]), NOTHING);
}

#[test]
fn a_manifest_that_does_not_parse_gives_no_facts_and_says_so() {
    let facts = facts_of(&[("Cargo.toml", "", "[dependencies\npad = \"1\"\n")]);

    assert_eq!((facts.all.len(), facts.unexamined[0].path.to_str()), (0, Some("Cargo.toml")));
}
