//! Sessions on a store in memory, with a host whose tasks end in any order.

mod host;
mod interleaving;
mod scenarios;
