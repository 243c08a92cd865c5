//! Sessions on a store in memory, with a host whose tasks end in any order.

mod closer_look;
mod host;
mod interleaving;
mod scenarios;
mod tuning;
