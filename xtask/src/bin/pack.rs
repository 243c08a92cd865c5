//! Packs a network's safetensors file as the site ships it, onto standard output.

use std::io::{self, Write};
use std::{env, fs};

use anyhow::{Result, bail};
use coppice::vision::{pack_dinov2, pack_mobilenet};

fn main() -> Result<()> {
    let packed = match &env::args_os().collect::<Vec<_>>()[..] {
        [_, network, source] if network == "mobilenet" => pack_mobilenet(&fs::read(source)?)?,
        [_, network, source] if network == "dinov2" => pack_dinov2(&fs::read(source)?)?,
        _ => bail!("usage: pack mobilenet|dinov2 SAFETENSORS > PACKED"),
    };
    Ok(io::stdout().write_all(&packed)?)
}
