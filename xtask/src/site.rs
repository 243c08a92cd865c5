//! Turns Trunk's output into the site: adds the weights, names files by their content, and fills
//! in the blanks of `index.html` and `sw.js`.

use std::collections::BTreeMap;
use std::fs;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use data_encoding::{BASE64, HEXLOWER};
use libdeflater::{CompressionLvl, Compressor, crc32};
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use xshell::Shell;

use crate::{host, weights};

const PAGE: &str = "index.html";
const SERVICE_WORKER: &str = "sw.js";
const BINARIES: [&str; 6] = ["page", "worker", "worker_relaxed", "decoder", "words", "gpu"];
/// Some hosts take no file over 25 MiB.
const PART_BYTES: usize = 16 << 20;
/// Deflate, with no name or time.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// A site's files, by relative URL.
type Files = BTreeMap<String, Vec<u8>>;

/// The packed weights of each network that could be had, by its name in the page's manifest.
type Weights = BTreeMap<&'static str, Vec<u8>>;

pub fn finish(sh: &Shell, folder: &Path) -> Result<()> {
    let packed = weights::pack_all(sh)?;
    let mut files = Files::new();
    for path in host::files(folder, |_| true)? {
        let url = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        files.insert(url, fs::read(&path)?);
        fs::remove_file(path)?;
    }
    for (url, content) in assemble(files, packed)? {
        fs::write(folder.join(url), content)?;
    }
    Ok(())
}

fn assemble(mut files: Files, weights: Weights) -> Result<Files> {
    let page = String::from_utf8(take(&mut files, PAGE)?)?;
    let service_worker = String::from_utf8(take(&mut files, SERVICE_WORKER)?)?;

    let mut weight_urls = BTreeMap::new();
    for (name, packed) in &weights {
        let parts = packed
            .chunks(PART_BYTES)
            .map(|part| add_hashed(&mut files, name, "bin", huffman_coded(part)));
        weight_urls.insert(*name, Vec::from_iter(parts));
    }
    let sizes = weight_urls.values().flatten().map(|url| (url, files[url].len()));
    let mut assets = json!({ "weights": weight_urls, "sizes": Value::from_iter(sizes) });
    for name in BINARIES {
        // Trunk puts a hash into the page's names, and none into the workers'.
        let is_script =
            |url: &&String| url.ends_with(".js") && url.split(['-', '.']).next() == Some(name);
        let url = files.keys().find(is_script).cloned().unwrap_or(format!("{name}.js"));
        let script = take(&mut files, &url)?;
        let wasm = take(&mut files, &url.replace(".js", "_bg.wasm"))?;
        // The page's own script is imported as it is.
        let script = match name {
            "page" => add_hashed(&mut files, name, "js", script),
            _ => add_compressed(&mut files, name, &script)?,
        };
        assets[name] =
            json!({ "script": script, "wasm": add_compressed(&mut files, name, &wasm)? });
    }
    let page = fill(&page, "{{assets}}", &assets.to_string())?;

    let hashes: Value = files.iter().map(|(url, content)| (url, base64_hash(content))).collect();
    let id = short_hash(format!("{page}{service_worker}{hashes}").as_bytes());
    let urls = |name: &str| json!([assets[name]["script"], assets[name]["wasm"]]);
    let later_weights = weight_urls.iter().filter(|(name, _)| **name != "mobilenet");
    let mut optional =
        Vec::from_iter(later_weights.flat_map(|(_, urls)| urls).map(|url| json!(url)));
    for name in ["words", "gpu"] {
        optional.extend(["script", "wasm"].map(|file| assets[name][file].clone()));
    }
    let build = json!({
        "id": id, "hashes": hashes, "plain": urls("worker"), "relaxed": urls("worker_relaxed"),
        "words": urls("words"), "gpu": urls("gpu"), "optional": optional,
    });
    let build = Value::from(build.to_string()).to_string();
    files.insert(SERVICE_WORKER.into(), fill(&service_worker, r#""{{build}}""#, &build)?.into());
    files.insert(PAGE.into(), fill(&page, "{{build id}}", &id)?.into());
    Ok(files)
}

fn take(files: &mut Files, url: &str) -> Result<Vec<u8>> {
    files.remove(url).with_context(|| format!("Trunk wrote no {url}"))
}

fn add_hashed(files: &mut Files, stem: &str, ending: &str, content: Vec<u8>) -> String {
    let url = format!("{stem}-{}.{ending}", short_hash(&content));
    files.insert(url.clone(), content);
    url
}

/// Plain hosts compress nothing, so the page unpacks these itself. Under `.gz`, some hosts would
/// have the browser do it first.
fn add_compressed(files: &mut Files, stem: &str, content: &[u8]) -> Result<String> {
    let mut compressor = Compressor::new(CompressionLvl::best());
    let mut file = vec![0; compressor.gzip_compress_bound(content.len())];
    let length = compressor.gzip_compress(content, &mut file)?;
    file.truncate(length);
    Ok(add_hashed(files, stem, "bin", file))
}

/// A gzip file that codes each byte alone. Weights do not repeat, and the chance matches that an
/// ordinary compressor finds in them cost more than they save.
fn huffman_coded(content: &[u8]) -> Vec<u8> {
    let flags = create_comp_flags_from_zip_params(6, -15, CompressionStrategy::HuffmanOnly as i32);
    let mut file = GZIP_HEADER.to_vec();
    let mut compressor = Box::new(CompressorOxide::new(flags));
    compress_to_output(&mut compressor, content, TDEFLFlush::Finish, |piece| {
        file.extend_from_slice(piece);
        true
    });
    file.extend([crc32(content), content.len() as u32].map(u32::to_le_bytes).concat());
    file
}

fn fill(template: &str, blank: &str, value: &str) -> Result<String> {
    ensure!(template.matches(blank).count() == 1, "the site must have {blank} exactly once");
    Ok(template.replace(blank, value))
}

fn base64_hash(content: &[u8]) -> String {
    BASE64.encode(&Sha256::digest(content))
}

fn short_hash(content: &[u8]) -> String {
    HEXLOWER.encode(&Sha256::digest(content)[..8])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trunk_output() -> Files {
        let mut files = Files::from([
            (PAGE.into(), include_bytes!("../../index.html").into()),
            (SERVICE_WORKER.into(), include_bytes!("../../public/sw.js").into()),
            ("icon.svg".into(), "<svg/>".into()),
        ]);
        for url in
            BINARIES.iter().flat_map(|name| [format!("{name}.js"), format!("{name}_bg.wasm")])
        {
            files.insert(url.clone(), url.into());
        }
        files
    }

    fn assets(site: &Files) -> Value {
        let page = str::from_utf8(&site[PAGE]).unwrap();
        let (_, rest) = page.split_once(r#"id="assets">"#).unwrap();
        serde_json::from_str(rest.split("</script>").next().unwrap()).unwrap()
    }

    #[test]
    fn the_page_names_files_that_the_site_has() {
        let large = "0".repeat(PART_BYTES) + "rest";
        let weights =
            Weights::from([("mobilenet", "weights".into()), ("dinov2", large.clone().into())]);
        let site = assemble(trunk_output(), weights).unwrap();
        let assets = assets(&site);
        let unpacked = |url: &Value| {
            std::io::read_to_string(flate2::read::GzDecoder::new(&site[url.as_str().unwrap()][..]))
                .unwrap()
        };
        assert_eq!(unpacked(&assets["weights"]["mobilenet"][0]), "weights");
        let parts: Vec<_> =
            assets["weights"]["dinov2"].as_array().unwrap().iter().map(unpacked).collect();
        assert!(parts.len() == 2 && parts.concat() == large);
        assert_eq!(unpacked(&assets["decoder"]["wasm"]), "decoder_bg.wasm");
        assert!(!site.contains_key("decoder_bg.wasm"));
    }

    #[test]
    fn a_site_without_weights_says_so() {
        let site = assemble(trunk_output(), Weights::default()).unwrap();
        assert_eq!(assets(&site)["weights"], json!({}));
    }

    #[test]
    fn a_change_to_any_file_makes_a_new_build() {
        let before = assemble(trunk_output(), Weights::default()).unwrap();
        assert_eq!(before, assemble(trunk_output(), Weights::default()).unwrap());
        for url in trunk_output().keys() {
            let mut files = trunk_output();
            files.get_mut(url).unwrap().push(b'\n');
            let after = assemble(files, Weights::default()).unwrap();
            assert_ne!(before[SERVICE_WORKER], after[SERVICE_WORKER], "{url}");
            assert_ne!(before[PAGE], after[PAGE], "{url}");
        }
    }
}
