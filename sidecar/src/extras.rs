//! What a note or a reply carries beyond the first format.
//!
//! It lies among the unknown keys, which every reader keeps, so a value of another shape refuses no file.

use serde_json::Value;

use crate::values::Unknown;

const CHOICES: &str = "choices";
const FOR_PEOPLE: &str = "forPeople";

pub trait Extras {
    /// The short answers that its question offers.
    fn choices(&self) -> Vec<&str>;
    fn set_choices(&mut self, choices: &[String]);
    /// Agents are not shown it.
    fn is_for_people(&self) -> bool;
    fn set_for_people(&mut self, is_for_people: bool);
}

impl Extras for Unknown {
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
