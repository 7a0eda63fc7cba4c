//! Word numbers lists itself, from definitions that each list names.

const LEVELS: usize = 9;
const BULLETS: usize = 1;
/// For the boxes of tasks, which are bullets of their own.
const OPEN_BOXES: usize = 2;
const TICKED_BOXES: usize = 3;
const FIRST_ORDERED: usize = 4;
pub const INDENT: usize = 420;

#[derive(Default)]
pub struct Numbering {
    /// The level and the first number of each ordered list.
    lists: Vec<(usize, u64)>,
    /// At each level, the list that is going on and its last number.
    current: [Option<(usize, u64)>; LEVELS],
}

impl Numbering {
    /// The properties of an item's first paragraph.
    pub fn item(&mut self, depth: usize, number: Option<u64>, checked: Option<bool>) -> String {
        let level = depth.min(LEVELS - 1);
        let before = self.current[level];
        self.current[level..].fill(None);
        let id = match (checked, number) {
            (Some(true), _) => TICKED_BOXES,
            (Some(false), _) => OPEN_BOXES,
            (None, None) => BULLETS,
            (None, Some(number)) => {
                let going_on = before.filter(|(_, last)| last + 1 == number).map(|(id, _)| id);
                let id = going_on.unwrap_or_else(|| self.start(level, number));
                self.current[level] = Some((id, number));
                id
            }
        };
        format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>"#)
    }

    fn start(&mut self, level: usize, number: u64) -> usize {
        self.lists.push((level, number));
        FIRST_ORDERED + self.lists.len() - 1
    }

    pub fn xml(&self) -> String {
        let mut xml = String::new();
        for (id, sign) in [(BULLETS, "•"), (OPEN_BOXES, "☐"), (TICKED_BOXES, "☒"), (FIRST_ORDERED, "")] {
            xml += &format!(r#"<w:abstractNum w:abstractNumId="{id}">"#);
            for level in 0..LEVELS {
                let (format, text) =
                    if sign.is_empty() { ("decimal", format!("%{}.", level + 1)) } else { ("bullet", sign.into()) };
                xml += &format!(
                    r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{}" w:hanging="{INDENT}"/></w:pPr></w:lvl>"#,
                    INDENT * (level + 1)
                );
            }
            xml += "</w:abstractNum>";
        }
        for id in [BULLETS, OPEN_BOXES, TICKED_BOXES] {
            xml += &format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#);
        }
        for (id, (level, first)) in (FIRST_ORDERED..).zip(&self.lists) {
            xml += &format!(
                r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{FIRST_ORDERED}"/><w:lvlOverride w:ilvl="{level}"><w:startOverride w:val="{first}"/></w:lvlOverride></w:num>"#
            );
        }
        xml
    }
}
