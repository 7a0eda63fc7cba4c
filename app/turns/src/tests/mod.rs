mod runs;
mod store;
