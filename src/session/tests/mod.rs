//! Sessions on a store in memory, with a host whose tasks end in any order.

mod boxes;
mod closer_look;
mod host;
mod interleaving;
mod scenarios;
mod tuning;
