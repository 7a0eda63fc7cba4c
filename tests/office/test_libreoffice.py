"""LibreOffice opens what Mindle exports, a colleague works in it there, and Mindle imports what it saves."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

MINDLE = Path(os.environ["MINDLE_BIN"]).resolve() / "mindle"
EVERYTHING = Path(__file__).parent.parent / "fixtures" / "everything.md"
PLAN = """# Limits

The gateway allows **100 requests** a minute before it answers 429.[^why]

## Storage

- Counters live in Redis and expire after two minutes.
- Backups run every night.

| Plan | Burst |
|---|---|
| Free | twenty |

```sh
curl --retry 3
```

[^why]: The database sets this limit.
"""


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def items_of(collection):
    enumeration = collection.createEnumeration()
    while enumeration.hasMoreElements():
        yield enumeration.nextElement()


def find(document, words):
    search = document.createSearchDescriptor()
    search.SearchString = words
    return document.findFirst(search)


class LibreOffice(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        address = f"pipe,name={home.name};urp;"
        command = ["soffice", "--headless", "--norestore", f"--accept={address}"]
        cls.enterClassContext(subprocess.Popen(command, env={"HOME": str(home), "PATH": os.environ["PATH"]}))
        local = uno.getComponentContext()
        resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
        deadline = time.monotonic() + 120
        while True:
            try:
                context = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
                break
            except NoConnectException:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
        cls.desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        cls.addClassCleanup(cls.desktop.terminate)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "plan.md").write_text(PLAN)
        self.question = self.mindle("annotate", "plan.md", "--text", "live in Redis", "--note", "Why **not** memory?")
        self.mindle("reply", "plan.md", self.question, "There are several gateways.")
        settled = self.mindle("annotate", "plan.md", "--text", "twenty", "--note", "Enough?")
        self.mindle("resolve", "plan.md", settled)

    def mindle(self, *arguments):
        environment = {"MINDLE_HOME": str(self.folder / "home"), "MINDLE_USER": "writer"}
        command = [MINDLE, *arguments]
        done = subprocess.run(command, env=environment, cwd=self.folder, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def open_export(self, name="plan.md"):
        self.mindle("export", name, "--format", "docx", "--status", "all", "-o", "out.docx")
        address = (self.folder / "out.docx").as_uri()
        document = self.desktop.loadComponentFromURL(address, "_blank", 0, properties(Hidden=True))
        self.addCleanup(document.close, True)
        return document

    def send_back(self, document, name="plan.md"):
        document.storeToURL((self.folder / "back.docx").as_uri(), properties(FilterName="MS Word 2007 XML"))
        return json.loads(self.mindle("import", name, "back.docx", "--json"))

    def notes(self, name="plan.md"):
        return json.loads(self.mindle("list", name, "--json", "--status", "all"))["annotations"]

    def comment(self, document, place, text):
        comment = document.createInstance("com.sun.star.text.textfield.Annotation")
        comment.Author = "editor"
        comment.Content = text
        place.Text.insertTextContent(place, comment, bool(place.String))

    def test_it_sees_styles_and_comments_on_their_passages(self):
        document = self.open_export()

        self.assertEqual(find(document, "Storage").ParaStyleName, "Heading 2")
        self.assertEqual(find(document, "Backups").NumberingIsNumber, True)
        self.assertEqual(document.TextTables.getByIndex(0).getCellByName("A2").String, "Free")
        self.assertIn("The database sets", document.Footnotes.getByIndex(0).String)
        comments = {(it.Author, it.Content, it.Resolved) for it in items_of(document.TextFields)}
        self.assertEqual(
            comments,
            {
                ("writer", "Why not memory?", False),
                ("writer", "There are several gateways.", False),
                ("writer", "Enough?", True),
            },
        )

    def test_saving_again_keeps_every_thread(self):
        document = self.open_export()
        (self.folder / "fresh.md").write_text(PLAN)

        self.assertEqual(self.send_back(document), {"added": 0, "known": 3, "orphaned": 0})
        self.assertEqual(self.send_back(document, "fresh.md"), {"added": 3, "known": 0, "orphaned": 0})
        threads = [(it["location"]["source"], it["status"], len(it["thread"])) for it in self.notes("fresh.md")]
        self.assertEqual(threads, [("live in Redis", "open", 1), ("twenty", "resolved", 0)])

    def test_its_comments_replies_and_tracked_changes_come_back_onto_edited_text(self):
        document = self.open_export()
        self.comment(document, find(document, "Redis").End, "Then say so.")
        self.comment(document, find(document, "every night"), "Where to?")
        self.comment(document, find(document, "--retry"), "With a pause?")
        document.RecordChanges = True
        find(document, "100").String = "250"
        (self.folder / "plan.md").write_text("A new first paragraph.\n\n" + PLAN.replace("Backups", "Full backups"))

        self.assertEqual(self.send_back(document), {"added": 4, "known": 3, "orphaned": 0})

        notes = {it["location"]["source"]: it for it in self.notes()}
        self.assertEqual(notes["live in Redis"]["thread"][-1]["text"], "Then say so.")
        self.assertEqual((notes["every night"]["note"], notes["every night"]["held"]), ("Where to?", True))
        self.assertEqual(notes["--retry"]["note"], "With a pause?")
        self.assertEqual(notes["100"]["suggestion"], "250")
        self.assertEqual(self.send_back(document)["added"], 0)

    def test_diagrams_and_formulas_are_pictures_that_keep_their_source(self):
        (self.folder / "all.md").write_text(EVERYTHING.read_text() + "\n$$a^2$$\n\n```mermaid\ngraph LR\nA-->B\n```\n")

        pictures = self.open_export("all.md").GraphicObjects
        descriptions = " ".join(pictures.getByIndex(index).Description for index in range(pictures.Count))

        self.assertIn("a^2", descriptions)
        self.assertIn("A-->B", descriptions)
