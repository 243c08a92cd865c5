//! Packs MobileNetV4's safetensors file as the site ships it, onto standard output.

use std::io::{self, Write};
use std::{env, fs};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let source = env::args_os().nth(1).context("usage: pack SAFETENSORS > PACKED")?;
    let packed = coppice::vision::pack_mobilenet(&fs::read(source)?)?;
    Ok(io::stdout().write_all(&packed)?)
}
