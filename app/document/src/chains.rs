//! A multimap from hashed keys to their positions in a list, built in one pass.

pub struct Chains {
    /// For each bucket, the first position in it.
    heads: Vec<u32>,
    /// For each position, its key and the next position in its bucket.
    links: Vec<(u32, u32)>,
}

const END: u32 = u32::MAX;

impl Chains {
    pub fn new(keys: impl Iterator<Item = u32>) -> Self {
        let mut links: Vec<_> = keys.map(|key| (key, END)).collect();
        let mut heads = vec![END; (links.len() / 2).next_power_of_two()];
        for (position, (key, next)) in links.iter_mut().enumerate().rev() {
            let bucket = bucket(*key, heads.len());
            *next = std::mem::replace(&mut heads[bucket], position as u32);
        }
        Self { heads, links }
    }

    /// In order.
    pub fn positions(&self, key: u32) -> impl Iterator<Item = usize> + Clone {
        let link = |position: u32| (position != END).then_some(position as usize);
        let first = link(self.heads[bucket(key, self.heads.len())]);
        std::iter::successors(first, move |&position| link(self.links[position].1))
            .filter(move |&position| self.links[position].0 == key)
    }
}

fn bucket(key: u32, count: usize) -> usize {
    ((u64::from(key.wrapping_mul(0x9E37_79B1)) * count as u64) >> 32) as usize
}
