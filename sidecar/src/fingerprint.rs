use std::hash::Hasher;

use fnv::FnvHasher;

/// FNV-1a, which unlike the standard hasher is the same in every release, and in the Swift app.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
