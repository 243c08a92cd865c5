//! A drop with a GPU, and every way of ending on the processor. A software adapter plays the GPU.

use std::path::PathBuf;
use std::time::Duration;

use coppice_browser::Result;
use ndarray::{Array2, Axis};

use crate::files::{Disk, jpeg};
use crate::pages::Page;
use crate::pages::scripts::{in_workers, pause_reading_after};

const IMAGES: usize = 14;
/// Enough to be worth a GPU on two cores. All but a few are empty, since the adapter is slow.
const FILES: usize = 560;
const VERDICT: &str = "localStorage['coppice-gpu-seconds-mobilenetv4-small-224']";
/// The software adapter shares the cores with the other tests.
const PATIENCE: Duration = Duration::from_secs(300);

/// In the page: a real adapter seems to be there, `progress` gathers what the bar says, and
/// `wasDropped` tells whether the page has let go of the GPU.
const PAGE: &str = "navigator.gpu.requestAdapter = async () => ({ info: {} });
    window.progress = '';
    window.wasDropped = false;
    const remember = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, value) {
        wasDropped ||= key.includes('gpu') && !value;
        remember.call(this, key, value);
    };
    new MutationObserver(() => {
        progress += document.querySelector('[role=progressbar]')?.ariaValueText;
    }).observe(document, { subtree: true, attributeFilter: ['aria-valuetext'] });";

/// In workers: the adapter seems real, the processor far slower, and `jobs` counts the GPU's jobs.
const WORKERS: &str = "
    Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { get: () => false });
    let jobs = 0;
    addEventListener('message', ({ data }) => {
        const now = performance.now.bind(performance);
        if (data[0] === 'run trial') performance.now = () => 1e5 * now();
        if (data[0] === 'describe on gpu') jobs += 1;
    });
    const wrap = (kind, name, replace) => {
        const original = kind.prototype[name];
        kind.prototype[name] = function (...given) {
            return replace((...changed) => original.apply(this, changed), given, this);
        };
    };";

fn folder(disk: &Disk) -> Result<PathBuf> {
    for number in 0..FILES {
        let content = if number < IMAGES { jpeg(number) } else { Vec::new() };
        disk.write(&format!("card/{number}.jpg"), content)?;
    }
    Ok(disk.path("card"))
}

/// Each row has a length of one.
fn features(page: &Page) -> Result<Array2<f32>> {
    let file = page.export("Features")?.download("Download .npy")?.bytes;
    let values = file[file.len() - 4 * IMAGES * 1280..].as_chunks().0.iter().copied();
    let rows = Array2::from_shape_vec((IMAGES, 1280), values.map(f32::from_le_bytes).collect())?;
    Ok(&rows / &rows.pow2().sum_axis(Axis(1)).sqrt().insert_axis(Axis(1)))
}

fn has_gpu_code(page: &Page) -> bool {
    page.server.served().iter().any(|(path, _)| path.starts_with("gpu-"))
}

/// Reads the folder while `fault` acts on the GPU's worker, and checks the features. Tells whether
/// the bar ever named the GPU, and whether the page kept it throughout.
fn read_with(fault: &str, expected: &Array2<f32>) -> Result<(bool, bool)> {
    let (disk, workers) = (Disk::new()?, in_workers(&format!("{WORKERS} {fault}")));
    let mut page = Page::with_webgpu(&format!("{PAGE} {workers} {}", pause_reading_after(0)))?;
    page.set_patience(PATIENCE);
    page.drop_folder(folder(&disk)?)?;
    page.tab.wait_until(&format!("{VERDICT} !== undefined"))?;
    page.tab.eval("readOn()")?;
    page.wait_until_read()?;

    assert_eq!(page.labels()?.paths().len(), IMAGES);
    let cosines = (features(&page)? * expected).sum_axis(Axis(1));
    assert!(cosines.iter().all(|&cosine| cosine > 0.9999), "{cosines}");
    assert!(has_gpu_code(&page));
    let holds = |condition: &str| anyhow::Ok(page.tab.eval(condition)? == true);
    Ok((holds("progress.includes('on the GPU')")?, holds("!wasDropped")?))
}

#[test]
fn a_gpu_gives_the_processors_features_or_hands_back_all_its_work() -> Result<()> {
    let (disk, page) = (Disk::new()?, Page::with_webgpu("")?);
    page.read(folder(&disk)?)?;
    assert!(!has_gpu_code(&page), "a software adapter is worth no download");
    let expected = features(&page)?;
    page.finish()?;
    drop(page);

    assert_eq!(read_with("", &expected)?, (true, true));
    for fault in [
        // A driver that miscompiles.
        "wrap(GPUDevice, 'createShaderModule',
            (create, [{ code }]) => create({ code: code.replace('+= weights', '-= weights') }))",
        "wrap(GPUDevice, 'popErrorScope', async () => new GPUOutOfMemoryError('full'))",
        // The page's adapter was real, and the worker's is not.
        "Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { get: () => true })",
    ] {
        assert_eq!(read_with(fault, &expected)?, (false, false), "{fault}");
    }
    for fault in [
        "wrap(GPUDevice, 'createCommandEncoder', (create, given, device) => {
            if (jobs > 1) device.destroy();
            return create(...given);
        })",
        // Work that is rejected leaves the last pictures' features in the buffer.
        "wrap(GPUComputePassEncoder, 'dispatchWorkgroups', (run, given) => run(...(jobs > 1 ? [1e6] : given)))",
        // A driver that aborts work and reports nothing.
        "wrap(GPUQueue, 'submit', (submit, given) => jobs > 1 || submit(...given))",
        "wrap(GPUBuffer, 'mapAsync', (map, given) => jobs > 0 ? new Promise(() => {}) : map(...given))",
    ] {
        assert!(!read_with(fault, &expected)?.1, "{fault}");
    }
    Ok(())
}
