//! Packs a network's published files as the site ships them, onto standard output.

use std::io::{self, Write};
use std::{env, fs};

use anyhow::{Result, bail};
use coppice::vision::{
    SiglipText, Vocabulary, pack_dinov2, pack_mobilenet, pack_siglip, pack_siglip_text,
};

const USAGE: &str = "usage: pack mobilenet|dinov2|siglip SAFETENSORS > PACKED
       pack siglip-text|vocabulary SAFETENSORS SENTENCEPIECE > PACKED";

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    let name = arguments.next().unwrap_or_default();
    let files = arguments.map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let packed = match (name.to_str(), &files[..]) {
        (Some("mobilenet"), [weights]) => pack_mobilenet(weights)?,
        (Some("dinov2"), [weights]) => pack_dinov2(weights)?,
        (Some("siglip"), [weights]) => pack_siglip(weights)?,
        (Some("siglip-text"), [weights, tokens]) => pack_siglip_text(weights, tokens)?,
        (Some("vocabulary"), [weights, tokens]) => {
            Vocabulary::pack(&mut SiglipText::new(&mut &pack_siglip_text(weights, tokens)?[..])?)
        }
        _ => bail!(USAGE),
    };
    Ok(io::stdout().write_all(&packed)?)
}
