use crate::*;

/// Each as its kind's first letters and its name, under those that hold it.
fn listed(language: &str, text: &str) -> Vec<String> {
    let outline = Outline::of(language, text).unwrap();
    let describe = |own: &Definition| {
        let mut names: Vec<_> = outline.around(own.signature.start).map(|outer| outer.name.as_str()).collect();
        names.reverse();
        format!("{} {}", &format!("{:?}", own.kind)[..2], names.join("/"))
    };
    outline.definitions.iter().map(describe).collect()
}

#[test]
fn each_language_gives_its_functions_types_and_tests() {
    let script = "import a from 'a';\nclass Queue { push(job) {} }\nexport const drain = async () => {};\n\
                  describe('queue', () => { it.skip('drains', () => {}); });\n";
    let of_script = ["Ty Queue", "Fu Queue/push", "Fu drain", "Mo queue", "Te queue/drains"];
    let cases: [(&str, &str, &[&str]); 9] = [
        ("js", script, &of_script),
        ("ts", script, &of_script),
        (
            "tsx",
            "import a from 'a';\ninterface Props {}\nfunction Card(p: Props) { return <b/>; }",
            &["Ty Props", "Fu Card"],
        ),
        (
            "py",
            "import os\nclass Queue:\n    def push(self): pass\ndef test_push(): pass\n",
            &["Ty Queue", "Fu Queue/push", "Te test_push"],
        ),
        (
            "go",
            "package q\nimport \"os\"\ntype Queue struct{}\nfunc (q Queue) Push() {}\nfunc TestPush(t T) {}\nfunc Testify() {}\n",
            &["Ty Queue", "Fu Push", "Te TestPush", "Fu Testify"],
        ),
        (
            "rs",
            "use a::b;\nimpl Queue { fn push() {} }\nmod tests {\n#[tokio::test]\nfn pushes() {}\n#[cfg(test)]\nfn help() {} }",
            &["Ty Queue", "Fu Queue/push", "Mo tests", "Te tests/pushes", "Fu tests/help"],
        ),
        (
            "java",
            "import a.B;\nclass Queue { void push() {}\n@Test void pushes() {} }",
            &["Ty Queue", "Fu Queue/push", "Te Queue/pushes"],
        ),
        (
            "c",
            "#include <a.h>\nstruct queue { int n; };\nchar *push(struct queue *q) { return 0; }",
            &["Ty queue", "Fu push"],
        ),
        (
            "swift",
            "import A\nstruct Queue {\nfunc push() {}\n@Test func pushes() {}\n}",
            &["Ty Queue", "Fu Queue/push", "Te Queue/pushes"],
        ),
    ];
    for (language, text, wanted) in cases {
        assert_eq!(listed(language, text), wanted, "{language}");
        assert_eq!(Outline::of(language, text).unwrap().imports.len(), 1, "{language}");
    }
}

#[test]
fn a_definition_takes_in_the_comments_and_attributes_right_above_it() {
    let cases = [
        ("rs", "/// Apart.\n\n«/// Adds.\n#[inline]\nfn push() {}»"),
        ("py", "limit = 1  # Beside.\n«@cache\ndef push(): pass»"),
        ("ts", "«// Adds.\nexport const push = () => {}»;"),
        ("go", "package q\n\n«// Queue holds.\ntype Queue struct{}»"),
    ];
    for (language, marked) in cases {
        let text = marked.replace(['«', '»'], "");

        let range = Outline::of(language, &text).unwrap().definitions[0].range.clone();

        assert_eq!(format!("{}«{}»{}", &text[..range.start], &text[range.clone()], &text[range.end..]), marked);
    }
}

#[test]
fn words_in_comments_and_strings_are_no_references() {
    let text = "def push(job):  # soon\n    return send(job, 'later')\n";

    let outline = Outline::of("py", text).unwrap();

    let names: Vec<_> = outline.references.iter().map(|range| &text[range.clone()]).collect();
    assert_eq!(names, ["push", "job", "send", "job"]);
    assert!(outline.is_in_comment(text.find("soon").unwrap()));
}

#[test]
fn what_cannot_be_parsed_has_no_outline_or_no_definition() {
    assert!(Outline::of("rb", "def push; end").is_none());
    assert!(Outline::of("py", &"x = 1\n".repeat(MAX_PARSED_BYTES / 5)).is_none());
    assert_eq!(listed("rs", "fn whole() {}\nfn open() { let = ; }\n"), ["Fu whole"]);
    assert!(Outline::of("js", &"(".repeat(200_000)).is_none_or(|outline| outline.definitions.is_empty()));
}
