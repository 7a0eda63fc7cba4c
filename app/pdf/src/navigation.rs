//! A PDF's outline, its pages' printed labels, and where its links lead.

use std::collections::{HashMap, HashSet};

use hayro::hayro_syntax::Pdf as File;
use hayro::hayro_syntax::object::{Array, Dict, Object, ObjectIdentifier};

use crate::area::Area;
use crate::objects::{annotations, name, shown_area, text};

const MAX_HEADINGS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub page: usize,
    pub left: Option<f32>,
    pub top: Option<f32>,
}

pub struct Heading {
    pub title: String,
    /// From 0.
    pub depth: usize,
    pub target: Target,
}

pub enum Link {
    Within(Target),
    Outside(String),
}

#[derive(Default)]
pub struct Navigation {
    pub outline: Vec<Heading>,
    /// One for each page, or none at all.
    pub labels: Vec<String>,
    pages: HashMap<ObjectIdentifier, usize>,
    named: HashMap<Vec<u8>, Target>,
}

impl Navigation {
    pub(crate) fn of(file: &File) -> Self {
        let pages = file.pages().iter().enumerate().filter_map(|(index, page)| Some((page.raw().obj_id()?, index)));
        let mut navigation = Self { pages: pages.collect(), ..Self::default() };
        let Some(root) = file.xref().get::<Dict<'_>>(file.xref().root_id()) else { return navigation };

        let older = root.get::<Dict<'_>>("Dests").unwrap_or_default();
        let mut named: Vec<_> = older.keys().filter_map(|key| Some((key.to_vec(), older.get(&*key)?))).collect();
        let tree = root.get::<Dict<'_>>("Names").and_then(|names| names.get("Dests"));
        for (key, value) in leaves(tree, "Names") {
            named.extend(key.into_string().map(|key| (key.as_bytes().to_vec(), value)));
        }
        let named = named.into_iter().filter_map(|(key, value)| Some((key, navigation.target(file, value)?)));
        navigation.named = named.collect();
        navigation.outline = navigation.read_outline(file, &root);
        navigation.labels = labels(&root, file.pages().len());
        navigation
    }

    /// The page that is printed with that label, and then the one with that number.
    pub fn pages_called(&self, label: &str, count: usize) -> Vec<usize> {
        let mut pages = Vec::from_iter(self.labels.iter().position(|own| own.eq_ignore_ascii_case(label)));
        let number = label.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
        pages.extend(number.map(|number| number - 1));
        pages.dedup();
        pages
    }

    pub(crate) fn link_at(&self, file: &File, page: usize, [x, y]: [f32; 2]) -> Option<(Area, Link)> {
        let page = file.pages().get(page)?;
        for dict in annotations(page).iter().filter(|dict| name(dict, "Subtype") == "Link") {
            let Some(area) = dict.get("Rect").map(|rect| shown_area(page, rect)) else { continue };
            if (area[0]..=area[2]).contains(&x) && (area[1]..=area[3]).contains(&y) {
                return Some((area, self.link(file, dict)?));
            }
        }
        None
    }

    /// Of a link or a heading. One that would start a program or a script leads nowhere.
    fn link(&self, file: &File, dict: &Dict<'_>) -> Option<Link> {
        let Some(action) = dict.get::<Dict<'_>>("A") else {
            return self.target(file, dict.get("Dest")?).map(Link::Within);
        };
        match name(&action, "S").as_str() {
            "GoTo" => self.target(file, action.get("D")?).map(Link::Within),
            "URI" => Some(Link::Outside(text(&action, "URI"))),
            _ => None,
        }
    }

    fn target(&self, file: &File, destination: Object<'_>) -> Option<Target> {
        let array = match destination {
            Object::Name(name) => return self.named.get(&*name).copied(),
            Object::String(name) => return self.named.get(name.as_bytes()).copied(),
            Object::Dict(dict) => dict.get::<Array<'_>>("D")?,
            other => other.into_array()?,
        };
        let page = *self.pages.get(&array.raw_iter().next()?.as_obj_ref()?.into())?;
        let mut rest = array.iter::<Object<'_>>().skip(1);
        let kind = rest.next()?.into_name()?;
        let numbers: Vec<_> = rest.map(|number| number.into_f32().map(f64::from)).collect();
        let number = |index: usize| numbers.get(index).copied().flatten();
        let (x, y) = match kind.as_str() {
            "XYZ" => (number(0), number(1)),
            "FitH" | "FitBH" => (None, number(0)),
            "FitR" => (number(0), number(3)),
            _ => (None, None),
        };
        let [left, top, ..] = shown_area(&file.pages()[page], [x, y, x, y].map(Option::unwrap_or_default));
        Some(Target { page, left: x.map(|_| left), top: y.map(|_| top) })
    }

    fn read_outline(&self, file: &File, root: &Dict<'_>) -> Vec<Heading> {
        let first = root.get::<Dict<'_>>("Outlines").and_then(|outline| outline.get::<Dict<'_>>("First"));
        let mut waiting = Vec::from_iter(first.map(|item| (item, 0)));
        let mut seen = HashSet::new();
        let mut outline = Vec::new();
        while let Some((item, depth)) = waiting.pop() {
            if !seen.insert(item.obj_id()) || seen.len() > MAX_HEADINGS {
                continue;
            }
            if let Some(Link::Within(target)) = self.link(file, &item) {
                let title = text(&item, "Title").split_whitespace().take(40).collect::<Vec<_>>().join(" ");
                outline.push(Heading { title, depth, target });
            }
            waiting.extend(item.get("Next").map(|next| (next, depth)));
            waiting.extend(item.get("First").map(|child| (child, depth + 1)));
        }
        outline
    }
}

/// The keys and values of a tree of names or numbers, in order.
fn leaves<'a>(tree: Option<Dict<'a>>, key: &str) -> Vec<(Object<'a>, Object<'a>)> {
    let mut waiting = Vec::from_iter(tree);
    let mut seen = HashSet::new();
    let mut leaves = Vec::new();
    while let Some(node) = waiting.pop() {
        if !seen.insert(node.data().as_ptr()) {
            continue;
        }
        let items = node.get::<Vec<Object<'_>>>(key).unwrap_or_default();
        leaves.extend(items.as_chunks::<2>().0.iter().map(|[key, value]| (key.clone(), value.clone())));
        waiting.extend(node.get::<Vec<Dict<'_>>>("Kids").unwrap_or_default().into_iter().rev());
    }
    leaves
}

fn labels(root: &Dict<'_>, count: usize) -> Vec<String> {
    let ranges = leaves(root.get("PageLabels"), "Nums").into_iter();
    let ranges: Vec<_> =
        ranges.filter_map(|(first, style)| Some((first.into_i32()? as usize, style.into_dict()?))).collect();
    let mut labels = Vec::new();
    for page in (0..count).filter(|_| !ranges.is_empty()) {
        let Some((first, style)) = ranges[..ranges.partition_point(|(first, _)| *first <= page)].last() else {
            labels.push((page + 1).to_string());
            continue;
        };
        let number = usize::from(style.get::<u16>("St").unwrap_or(1)).max(1) + page.saturating_sub(*first);
        let letters = || char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26).min(8));
        let numeral = match name(style, "S").as_str() {
            "D" => number.to_string(),
            "r" => roman(number),
            "R" => roman(number).to_uppercase(),
            "a" => letters(),
            "A" => letters().to_uppercase(),
            _ => String::new(),
        };
        labels.push(text(style, "P").chars().take(30).collect::<String>() + &numeral);
    }
    labels
}

fn roman(mut number: usize) -> String {
    let signs = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut numeral = String::new();
    for (sign, value) in signs.into_iter().zip([1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]) {
        numeral += &sign.repeat(number / value);
        number %= value;
    }
    numeral
}
