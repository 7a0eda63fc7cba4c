//! The two sides of a comparison.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Before,
    #[default]
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn other(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

/// Something of the earlier text, and the same of the later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pair<T> {
    pub before: T,
    pub after: T,
}

impl<T> Pair<T> {
    pub fn new(before: T, after: T) -> Self {
        Self { before, after }
    }

    pub fn from_fn(mut of_side: impl FnMut(Side) -> T) -> Self {
        Self::new(of_side(Side::Before), of_side(Side::After))
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(convert(self.before), convert(self.after))
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair::new(&self.before, &self.after)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.before, &self.after].into_iter()
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }
}
