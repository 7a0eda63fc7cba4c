//! What a note or a reply carries beyond the first format.
//!
//! It lies among the unknown keys, which every reader keeps, so a value of another shape refuses no file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::values::{Timestamp, Unknown};

const ACCEPTED: &str = "accepted";

const BRANCH: &str = "branch";
const CHOICES: &str = "choices";
const FOR_PEOPLE: &str = "forPeople";
const IMPORTED_AT: &str = "importedAt";
const IMPORTED_FROM: &str = "importedFrom";
const REGION: &str = "region";

/// A part of a PDF's page, in whole points from its top left corner. The note's quote is a line beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    /// Left, top, right and bottom.
    pub rect: [i32; 4],
    /// Where that line started, so that the region can move with it.
    pub line_at: [i32; 2],
    /// The path of a picture of it, on the machine where the note was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

pub trait Extras {
    /// The name of the file that it came from, whose word for its author is all that there is.
    fn imported_from(&self) -> Option<&str>;
    fn set_imported_from(&mut self, name: &str);
    /// When a note that was written elsewhere came to its branch.
    fn imported_at(&self) -> Option<Timestamp>;
    fn set_imported_at(&mut self, time: Timestamp);
    fn region(&self) -> Option<Region>;
    fn set_region(&mut self, region: Option<&Region>);
    /// The short answers that its question offers.
    fn choices(&self) -> Vec<&str>;
    fn set_choices(&mut self, choices: &[String]);
    /// Agents are not shown it.
    fn is_for_people(&self) -> bool;
    fn set_for_people(&mut self, is_for_people: bool);
    /// The git branch whose code it is on. Only notes in the data folder have one.
    fn branch(&self) -> Option<&str>;
    fn set_branch(&mut self, name: &str);
    /// When an agent resolved it, if a person has accepted that answer. A later answer has another time.
    fn accepted(&self) -> Option<Timestamp>;
    fn set_accepted(&mut self, resolved_at: Option<Timestamp>);
}

impl Extras for Unknown {
    fn branch(&self) -> Option<&str> {
        self.get(BRANCH)?.as_str()
    }

    fn set_branch(&mut self, name: &str) {
        self.insert(BRANCH.to_owned(), name.into());
    }

    fn accepted(&self) -> Option<Timestamp> {
        Timestamp::deserialize(self.get(ACCEPTED)?).ok()
    }

    fn set_accepted(&mut self, resolved_at: Option<Timestamp>) {
        match resolved_at.and_then(|time| serde_json::to_value(time).ok()) {
            Some(time) => self.insert(ACCEPTED.to_owned(), time),
            None => self.remove(ACCEPTED),
        };
    }
    fn imported_from(&self) -> Option<&str> {
        self.get(IMPORTED_FROM)?.as_str()
    }

    fn set_imported_from(&mut self, name: &str) {
        self.insert(IMPORTED_FROM.to_owned(), name.into());
    }

    fn imported_at(&self) -> Option<Timestamp> {
        Timestamp::deserialize(self.get(IMPORTED_AT)?).ok()
    }

    fn set_imported_at(&mut self, time: Timestamp) {
        self.insert(IMPORTED_AT.to_owned(), serde_json::json!(time));
    }

    fn region(&self) -> Option<Region> {
        Region::deserialize(self.get(REGION)?).ok()
    }

    fn set_region(&mut self, region: Option<&Region>) {
        match region.and_then(|region| serde_json::to_value(region).ok()) {
            Some(region) => self.insert(REGION.to_owned(), region),
            None => self.remove(REGION),
        };
    }

    fn choices(&self) -> Vec<&str> {
        self.get(CHOICES).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    fn set_choices(&mut self, choices: &[String]) {
        if !choices.is_empty() {
            self.insert(CHOICES.to_owned(), choices.into());
        }
    }

    fn is_for_people(&self) -> bool {
        !self.is_empty() && self.get(FOR_PEOPLE) == Some(&Value::Bool(true))
    }

    fn set_for_people(&mut self, is_for_people: bool) {
        if is_for_people {
            self.insert(FOR_PEOPLE.to_owned(), true.into());
        } else {
            self.remove(FOR_PEOPLE);
        }
    }
}
