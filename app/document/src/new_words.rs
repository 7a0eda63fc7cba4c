//! The words that an edit has brought, to tell quickly whether a lost passage can have come back with it.

use rustc_hash::FxHashSet;

use crate::anchor::{pairs, tokenize};

#[derive(Default)]
pub struct NewWords {
    tokens: FxHashSet<u32>,
    pairs: FxHashSet<u32>,
}

impl NewWords {
    pub(crate) fn add(&mut self, text: &str) {
        let tokens = tokenize(text);
        self.tokens.extend(tokens.iter().map(|token| token.key));
        self.pairs.extend(pairs(&tokens).map(|(pair, _)| pair));
    }

    /// It errs towards yes: half the words will do, if a few of them also stand together.
    pub fn may_hold(&self, quote: &str) -> bool {
        let mut tokens = tokenize(quote);
        if tokens.iter().any(|token| token.is_word()) {
            tokens.retain(|token| token.is_word());
        }
        let present = tokens.iter().filter(|token| self.tokens.contains(&token.key)).count();
        let together = pairs(&tokens).filter(|(pair, _)| self.pairs.contains(pair)).count();
        2 * present >= tokens.len() && together >= tokens.len() / 4
    }
}
